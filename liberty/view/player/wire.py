"""Writes the messages that static/data/wire.js reads: JSON, with arrays as binary buffers."""

import json
import math
import struct
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

Message = dict[str, Any]

# What each kind of array is sent as, if it is not float32.
_TYPES = {"f": "<f8", "i": "<i4", "u": "u1", "b": "u1"}
# Of zlib. Higher levels take far longer, and gain little.
COMPRESSION = 5


def _without_arrays(message: Message) -> tuple[Message, list[np.ndarray]]:
    """Takes the arrays, flattened, out of a message, and spells out infinities and NaN."""
    arrays: list[np.ndarray] = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            kind = np.dtype("<f4" if value.dtype == np.float32 else _TYPES[value.dtype.kind])
            arrays.append(np.ascontiguousarray(value, kind).ravel())
            return {"$array": len(arrays) - 1, "type": kind.name}
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"$number": json.dumps(value)}
        if isinstance(value, str):
            return value.encode(errors="replace").decode()  # a lone surrogate can't be sent
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        return value

    return plain(message), arrays


def pack(message: Message) -> tuple[Message, list[bytes]]:
    """For a widget."""
    content, arrays = _without_arrays(message)
    return content, [array.tobytes() for array in arrays]


def seal(message: Message) -> str:
    """For a page: compressed, and in letters that can't be mistaken for markup.

    Each array is stored by the first bytes of all its numbers, then by the second, and so on.
    """
    content, arrays = _without_arrays(message)
    shapes = [(len(array), array.itemsize) for array in arrays]
    header = json.dumps({"message": content, "shapes": shapes}).encode()
    squeezer = zlib.compressobj(COMPRESSION)
    data = [squeezer.compress(struct.pack("<I", len(header)) + header)]
    for array in arrays:
        for plane in array.view(np.uint8).reshape(-1, array.itemsize).T:
            data += [squeezer.compress(plane.tobytes()), squeezer.flush(zlib.Z_BLOCK)]
    return _in_letters(b"".join([*data, squeezer.flush()]))


def _in_letters(data: bytes) -> str:
    """Five letters for four bytes, which is shorter than base64. The first tells the padding."""
    padding = -len(data) % 4
    words = np.frombuffer(data + bytes(padding), "<u4")
    digits = np.column_stack([(words // 85**power % 85).astype(np.uint8) for power in range(5)])
    digits = np.append(np.uint8(padding), digits) + ord("(")
    return digits.tobytes().replace(b"<", b"~").decode()
