"""Tables: NumPy arrays of records, or of plain numbers.

To NumPy a vector field is a further axis, so `motions["position"]` has the shape (n, 2) or (n, 3).
On one row, `motions[disk].position` is a `Vector`.
"""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liberty.core.language.fields import Field, field_of, for_each_space, in_space

Table = NDArray[Any]
Record = Any  # one row of a table; its fields are attributes

CACHE_LINE = 64
NONE = -1  # in place of a row number


def record(*, padded: bool = False, also: Mapping[str, tuple[str, Any]] = {}, **given: Any) -> Any:
    """A record type, or one for each space. A padded one fills whole cache lines.

    `also` adds other views of the same bytes: for each name, where it starts and what it is.
    """
    kinds = [*given.values(), *(field for _, field in also.values())]
    if any(isinstance(kind, dict) for kind in kinds):
        return for_each_space(lambda dimensions: _record(given, also, padded, dimensions))
    return _record(given, also, padded, NONE)


def _record(given: Mapping[str, Any], also: Mapping[str, Any], padded: bool, space: int) -> Any:
    fields = {name: field_of(in_space(field, space)) for name, field in given.items()}
    ends = np.cumsum([0, *(field.stored.itemsize for field in fields.values())]).tolist()
    offsets, size = dict(zip(fields, ends, strict=False)), ends[-1]
    for name, (start, field) in also.items():
        fields[name], offsets[name] = field_of(in_space(field, space)), offsets[start]
        size = max(size, offsets[name] + fields[name].stored.itemsize)
    layout = {
        "names": list(fields),
        "formats": [field.stored for field in fields.values()],
        "offsets": list(offsets.values()),
        "itemsize": -(-size // CACHE_LINE) * CACHE_LINE if padded else size,
    }
    attributes = {name: _attribute(name, field) for name, field in fields.items()}
    row = type("Record", (np.void,), {"declared_fields": fields, **attributes})
    return np.dtype((row, np.dtype(layout)))  # type: ignore[call-overload]


def _attribute(name: str, field: Field) -> property:
    def write(row: Any, value: Any) -> None:
        row[name] = value

    return property(lambda row: field.read(row[name]), write)


def table(kind: Any, rows: int, /, **values: Any) -> Table:
    """Makes a table that starts on a cache line. It is all zeros, except for the given fields."""
    result, _ = allocate(np.dtype(kind), rows)
    for field, value in values.items() if rows else ():
        result[field] = value
    return result


def table_of(kind: Any, rows: Sequence[Mapping[str, Any]]) -> Table:
    """Makes a table from rows that each name the same fields."""
    columns = {field: [row[field] for row in rows] for field in rows[0]} if rows else {}
    return table(kind, len(rows), **columns)


def allocate(kind: np.dtype, rows: int) -> tuple[Table, int]:
    """Returns a table of zeros that starts on a cache line, and its address."""
    if rows == 0:
        return np.empty(0, kind), 0
    memory = np.zeros(rows * kind.itemsize + CACHE_LINE, np.uint8)
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory.data))  # quicker than `memory.ctypes`
    skipped = -start % CACHE_LINE
    return np.ndarray(rows, kind, memory, skipped), start + skipped


def raw(source: Table) -> NDArray[np.uint8]:
    """The bytes of a table. NumPy copies these far faster than it copies records."""
    return source.view(np.uint8)


def copied(source: Table) -> Table:
    """Makes a quick copy for storage. Unlike `table`, it need not start on a cache line."""
    return np.ndarray(len(source), source.dtype, raw(source).copy()) if source.size else source


def resized(source: Table, rows: int, **values: Any) -> Table:
    """Makes a copy with `rows` rows. Any new rows are as `table` makes them."""
    result = table(source.dtype, rows, **values)
    kept = min(rows, len(source))
    if kept:
        raw(result[:kept])[:] = raw(source[:kept])
    return result


def joined(first: Table, second: Table) -> Table:
    """Concatenates two tables. `numpy.concatenate` would drop the padding of records."""
    result = resized(first, len(first) + len(second))
    result[len(first) :] = second
    return result


def without(source: Table, rows: Table) -> Table:
    kept = np.delete(source, rows)
    return resized(kept.view(source.dtype), len(kept))


def same_bits(first: Table, second: Table) -> bool:
    return first is second or np.array_equal(raw(first), raw(second))


def prefetch(table: Table, row: int, line: int) -> None:
    """Asks the CPU for a cache line that will be needed soon, counted from the start of a row.

    It is safe with any row and line, even outside the table.
    """


def prefetch_row(table: Table, row: int) -> None:
    """Prefetches all the cache lines of a row."""
