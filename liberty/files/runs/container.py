"""A ZIP file of JSON texts and NumPy tables, which is written and read one member at a time."""

import json
import math
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from liberty.errors import FileFormatError
from liberty.timeline import arguments

# So many bytes are compressed or read at once, so that Ctrl-C answers.
CHUNK = 2**20
# Doubles that are nearly random gain little from more effort.
COMPRESSION_LEVEL = 1
# Deflate cannot shrink anything further than this.
BEST_RATIO = 1032
# Parsed JSON takes up to about this many times the room of its text.
JSON_GROWTH = 20

# All that the standard library and NumPy raise for bytes that make no sense.
_NONSENSE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, tokenize.TokenError, EOFError, OSError),
    *(RuntimeError, ValueError, TypeError, OverflowError, SyntaxError, LookupError),
)


def damaged(problem: str) -> FileFormatError:
    return FileFormatError(f"the file is damaged: {problem}")


class ZipWriter:
    """No member carries a date, so the same contents give the same bytes."""

    def __init__(self, stream: IO[bytes], *, compress: bool) -> None:
        method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        self._zip = zipfile.ZipFile(stream, "w", method, compresslevel=COMPRESSION_LEVEL)

    def __enter__(self) -> "ZipWriter":
        return self

    def __exit__(self, kind: Any, error: BaseException | None, _: Any) -> None:
        """After Ctrl-C a member may be half open, and closing would raise an error of its own."""
        try:
            if error is None:
                self._zip.close()
        finally:
            self._zip.fp = None

    def text(self, name: str, text: str) -> None:
        data = text.encode("ascii")
        with self._member(name, len(data)) as member:
            _write_in_chunks(member, memoryview(data))

    def table(self, name: str, values: NDArray[Any]) -> None:
        with self._member(name, values.nbytes) as member:
            npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(values))
            _write_in_chunks(member, values.view(np.uint8).data)

    def _member(self, name: str, size: int) -> IO[bytes]:
        return self._zip.open(name, "w", force_zip64=size > 2**30)


def _write_in_chunks(member: IO[bytes], data: memoryview) -> None:
    for start in range(0, len(data), CHUNK):
        member.write(data[start : start + CHUNK])


class ZipReader:
    """Believes no size before it has checked it. A member's CRC-32 is checked as it is read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._size = stream.seek(0, 2)
        try:
            self._zip = zipfile.ZipFile(stream)
        except _NONSENSE:
            stream.seek(0)
            if stream.read(2) == b"PK":
                raise damaged("its list of contents is unreadable; is it cut short?") from None
            raise FileFormatError("this is not a saved run; Scene.load reads scenes") from None

    def __contains__(self, name: str) -> bool:
        return name in self._zip.NameToInfo

    @property
    def unpacked_bytes(self) -> int:
        return sum(entry.file_size for entry in self._zip.infolist())

    def json(self, name: str) -> Any:
        with self._member(name, JSON_GROWTH) as (member, size):
            # Python hears Ctrl-C only when the parser calls back.
            return json.loads(member.read(size), object_hook=lambda entry: entry)

    def table(self, name: str, most: float = math.inf) -> NDArray[Any]:
        """A table as it was written, which may have up to `most` rows."""
        with self._member(name) as (member, size):
            if npy.read_magic(member) != (1, 0):
                raise damaged(f"{name} is not in version 1.0 of NumPy's format")
            shape, _, stored = npy.read_array_header_1_0(member)
            kinds = [stored[field].base.kind for field in stored.names or ()]
            if len(shape) != 1 or not kinds or not set(kinds) <= set("fiub"):
                raise damaged(f"{name} is not a table of numbers")
            size -= member.tell()
            if shape[0] * stored.itemsize != size:
                raise damaged(f"{name} claims {shape[0]:,} rows, but holds {size:,} bytes")
            if shape[0] > most:
                raise damaged(f"{name} claims {shape[0]:,} rows, but the scene allows {most:,}")
            data = np.empty(size, np.uint8)
            for start in range(0, size, CHUNK):
                room = data[start : start + CHUNK]
                room[:] = np.frombuffer(member.read(len(room)), np.uint8).reshape(len(room))
            return data.view(stored)

    @contextmanager
    def _member(self, name: str, growth: int = 1) -> Iterator[tuple[IO[bytes], int]]:
        if name not in self:
            raise damaged(f"{name} is missing")
        entry = self._zip.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(f"{name} is compressed by an unknown method")
        if entry.file_size > BEST_RATIO * min(entry.compress_size, self._size):
            raise damaged(f"{name} claims {entry.file_size:,} bytes, more than it can hold")
        require_memory(growth * entry.file_size, name)
        try:
            with self._zip.open(entry) as member:
                yield member, entry.file_size
        except _NONSENSE as error:
            raise damaged(f"{name} is unreadable ({' '.join(str(error).split())[:80]})") from None


def require_memory(size: float, what: str) -> None:
    if size > arguments.MAX_RESULT:
        raise FileFormatError(
            f"{what} would take {size / 2**30:,.1f} GiB of memory, too much for this machine"
        )


def picked(name: str, values: NDArray[Any], kind: np.dtype) -> NDArray[Any]:
    """The columns of a table that `kind` names, matched by name. All must be there."""
    if values.dtype == kind:
        return values
    require_memory(len(values) * kind.itemsize, name)
    result = np.empty(len(values), kind)
    for field in kind.names or ():
        if (
            field not in (values.dtype.names or ())
            or values.dtype[field].shape != kind[field].shape
        ):
            raise damaged(f"{name} lacks the column {field}")
        with np.errstate(all="ignore"):
            result[field] = values[field]
        if not np.array_equal(result[field], values[field], equal_nan=True):
            raise damaged(f"the column {field} of {name} is out of range")
    return result
