"""Writes the messages that static/data/wire.js reads: JSON, with arrays as binary buffers."""

import base64
import json
import math
import struct
import zlib
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

Message = dict[str, Any]

# What each kind of array is sent as, if it is not float32.
_TYPES = {"f": "<f8", "i": "<i4", "u": "u1", "b": "u1"}
# So many bytes are encoded at once, so that Ctrl-C answers. Base64 needs a multiple of three.
CHUNK = 3 * 2**18


def pack(message: Message) -> tuple[Message, list[bytes]]:
    """Takes the arrays, flattened, out of a message, and spells out infinities and NaN."""
    buffers: list[bytes] = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            kind = np.dtype("<f4" if value.dtype == np.float32 else _TYPES[value.dtype.kind])
            buffers.append(value.astype(kind, copy=False).tobytes())
            return {"$array": len(buffers) - 1, "type": kind.name}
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

    return plain(message), buffers


def byte_size(value: Any) -> int:
    """About the bytes that the arrays within `value` take once packed."""
    if isinstance(value, np.ndarray):
        return value.size * 4 if value.dtype.kind == "i" else value.nbytes
    return sum(map(byte_size, value.values())) if isinstance(value, Mapping) else 0


def seal(message: Message) -> str:
    """A whole message as base64, in which no name or colour can be mistaken for markup."""
    content, buffers = pack(message)
    header = json.dumps({"message": content, "sizes": [len(part) for part in buffers]}).encode()
    parts, squeezer = [struct.pack("<I", len(header)), header, *buffers], zlib.compressobj(1)
    data = b"".join([*map(squeezer.compress, chain(*map(_chunks, parts))), squeezer.flush()])
    return "".join(base64.b64encode(chunk).decode() for chunk in _chunks(data))


def _chunks(data: bytes) -> Iterator[memoryview]:
    return (memoryview(data)[start : start + CHUNK] for start in range(0, len(data), CHUNK))
