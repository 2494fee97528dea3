"""The lattice's tables, and the slots of a cell."""

from liberty.core.compile import (
    NONE,
    TIME,
    VECTOR,
    Record,
    Struct,
    Table,
    inline,
    one,
    outline,
    record,
    rows,
)
from liberty.core.compile.f32x8 import EIGHT, NUMBERS_X8, VECTORS_X8, holds, set_lane
from liberty.core.compile.intrinsics import lowest_bit
from liberty.core.compile.simd import bits
from liberty.core.compile.vectors import zero

PLANAR = VECTOR[2]

# A slot holds a proxy of a disk's path. An empty one lies at FAR.
# The last lane is no slot: its `disk` is ~k if row k holds more of this cell, or else NONE.
CELL = record(position=VECTORS_X8, velocity=VECTORS_X8, radius=NUMBERS_X8, disk="8i4")
CELL_CURVE = record(c2=VECTORS_X8)  # if any path is curved
SLOTS = EIGHT - 1
ALL_SLOTS = 2**SLOTS - 1
FAR = 1e6

# The centre of its cell, and how many sides beyond that cell the disk's own centre may go.
HOME = record(centre=PLANAR, leeway="f4", spread="i4", column="i4", row="i4")

LAYOUT = record(
    corner=PLANAR,
    size=PLANAR,  # of a cell
    side="f8",  # the least of those
    per_side="f8",
    sides=PLANAR,  # the size again, in sides
    columns="i8",
    rows="i8",
    widest="i8",  # the largest spread
    spare="i8",  # the first of a chain of unused rows, or 0
    laid=TIME,
    flow=PLANAR,  # the velocity of its corner
    growth="f8",  # the share of its first size that it gains in unit time
    epoch=TIME,  # the time that the proxies are expanded about
    time_unit="f8",  # theirs
    per_time_unit="f8",
    farthest="f8",  # bounds on their terms in 1, t and t²
    fastest="f8",
    sharpest="f8",
    written="i8",  # how many have been written since the epoch
    flows="?",
)


class Lattice(Struct):
    layout: Record = one(LAYOUT)
    cells: Table = rows(CELL)  # row by row, and then the spare ones
    curves: Table = rows(CELL_CURVE)
    homes: Table = rows(HOME)


@inline
def _round_about(index: int, count: int) -> int:
    """An index that is at most one turn out of range, brought into it."""
    return index + count * (index < 0) - count * (index >= count)


@inline
def cell_at(layout: Record, home: Record, right: int, up: int) -> int:
    row = _round_about(home.row + up, layout.rows)
    return row * layout.columns + _round_about(home.column + right, layout.columns)


@inline
def continuation(cell: Record) -> int:
    """The row that holds more of a cell, or 0."""
    return ~int(cell.disk[SLOTS])


@inline
def slot_of(cells: Table, row: int, disk: int) -> tuple[int, int]:
    """The row and lane of a disk that has a slot in this cell."""
    while True:
        lanes = bits(holds(cells[row].disk, disk))
        if lanes:
            return row, lowest_bit(lanes)
        row = continuation(cells[row])


@inline
def _free_slots(cell: Record) -> int:
    return bits(holds(cell.disk, NONE)) & ALL_SLOTS


@inline
def claim(lattice: Lattice, row: int, disk: int) -> bool:
    """Gives a disk a slot in a cell. False if the spare rows ran out."""
    cells, layout = lattice.cells, lattice.layout
    while _free_slots(cells[row]) == 0:
        if continuation(cells[row]) == 0:
            if layout.spare == 0:
                return False
            cells[row].disk[SLOTS], spare = ~layout.spare, cells[layout.spare]
            layout.spare, spare.disk[SLOTS] = continuation(spare), NONE
        row = continuation(cells[row])
    cells[row].disk[lowest_bit(_free_slots(cells[row]))] = disk
    return True


@outline
def _release_empty_rows(cells: Table, layout: Record, row: int) -> None:
    while continuation(cells[row]) > 0:
        following = continuation(cells[row])
        if _free_slots(cells[following]) == ALL_SLOTS:
            cells[row].disk[SLOTS] = cells[following].disk[SLOTS]
            cells[following].disk[SLOTS], layout.spare = ~layout.spare, following
        else:
            row = following


@inline
def vacate(lattice: Lattice, first: int, disk: int) -> None:
    row, lane = slot_of(lattice.cells, first, disk)
    cell, none = lattice.cells[row], zero(lattice.layout.size)
    cell.disk[lane] = NONE
    set_lane(cell, "position", lane, none + FAR)
    set_lane(cell, "velocity", lane, none)
    if len(lattice.curves):
        set_lane(lattice.curves[row], "c2", lane, none)
    if row != first:
        _release_empty_rows(lattice.cells, lattice.layout, first)
