"""Arrays of records, the only data structure that the core knows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]
Record = Any  # one row of a table; its fields are attributes

CACHE_LINE = 64
NONE = -1  # in place of a row number


def record(*, padded: bool = False, **fields: str) -> np.dtype:
    """A record type. A padded one fills whole cache lines; any other has no gaps."""
    layout = np.dtype(list(fields.items()))
    size = -(-layout.itemsize // CACHE_LINE) * CACHE_LINE if padded else layout.itemsize
    spread = np.dtype({"names": list(fields), "formats": list(fields.values()), "itemsize": size})
    return np.dtype((np.record, spread))


def table(kind: np.dtype, rows: int, /, **values: Any) -> Table:
    """A table of zeros, but for the given fields, that starts on a cache line."""
    memory = np.zeros(rows * kind.itemsize + CACHE_LINE, np.uint8)
    result = np.ndarray(rows, kind, memory, -memory.ctypes.data % CACHE_LINE)
    for field, value in values.items():
        result[field] = value
    return result


def copied(source: Table) -> Table:
    """A quick copy, for keeping. It need not start on a cache line."""
    return np.frombuffer(raw(source).copy(), source.dtype) if source.size else source


def plain(source: Table) -> Record:
    """A view of the first row, read by subscript. That is far quicker than by attribute."""
    return source.view(np.dtype((np.void, source.dtype)))[0]


def raw(source: Table) -> NDArray[np.uint8]:
    """The bytes of a table. NumPy copies these far faster than it copies records."""
    return np.frombuffer(source, np.uint8) if source.size else np.empty(0, np.uint8)


def resized(source: Table, rows: int, **values: Any) -> Table:
    """A copy with `rows` rows; those beyond the source's are as `table` makes them."""
    result = table(source.dtype, rows, **values)
    kept = min(rows, len(source))
    if kept:
        raw(result[:kept])[:] = raw(source[:kept])
    return result
