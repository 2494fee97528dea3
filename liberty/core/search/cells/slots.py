"""Which disks may meet, where they are spread evenly: a lattice of cells with a few slots each.

A disk has a *berth*: the cell that its centre was last found in, with some leeway round it. It
takes a slot there and, if it is large, in `spread` rings of cells about it. Disks in their berths
can touch only if they have slots in the same or adjacent cells. The lattice repeats, so along an
axis that does not wrap, distant disks may share a cell; that only costs tests.

In open space the lattice may *flow*: drift and grow with a cloud, so that few disks change cells.
Places are then given as they were when it was laid.

None of this feeds the motion, and all of it can be thrown away and rebuilt.
"""

from typing import NamedTuple

from liberty.core.compile.decorators import inline, outline, unsigned, wide
from liberty.core.compile.f32x8 import EIGHT, holds
from liberty.core.compile.simd import bits, lowest_bit
from liberty.core.compile.tables import NONE, Record, Table, record

# A slot holds a sketch of a disk's path; `sketches` gives the units. An empty one lies at FAR.
# The last lane is no slot: its `disk` is ~k if row k holds more of this cell, or else NONE.
CELL = record(x="8f4", y="8f4", vx="8f4", vy="8f4", radius="8f4", disk="8i4")
BEND = record(x="8f4", y="8f4")  # the terms in t², if any path has them
SLOTS = EIGHT - 1
ALL_SLOTS = 2**SLOTS - 1
FAR = 1e6

# For a row that a scan has read: the earliest times at which its disks may be met, and scratch.
SIGHTING = record(
    padded=True, times="8f4", row="i8", unused="3i8", parting="8f4", discriminant="8f4"
)

# The centre of its cell, and how many sides beyond that cell its own centre may go.
BERTH = record(x="f8", y="f8", leeway="f4", spread="i4", column="i4", row="i4")

LAYOUT = record(
    left="f8",
    bottom="f8",
    width="f8",  # of a cell
    height="f8",
    per_side="f8",  # a side is the lesser of those
    sides_wide="f8",
    sides_high="f8",
    columns="i8",
    rows="i8",
    widest="i8",  # the largest spread
    spare="i8",  # the first of a chain of unused rows, or 0
    flows="i8",
    laid_high="f8",
    laid_low="f8",
    flow_x="f8",  # the velocity of its corner
    flow_y="f8",
    growth="f8",  # the share of its first size that it gains in unit time
    epoch_high="f8",  # the time that the sketches are expanded about
    epoch_low="f8",
    beat="f8",  # their unit of time
    per_beat="f8",
    farthest="f8",  # bounds on their terms in 1, t and t²
    fastest="f8",
    sharpest="f8",
    sketched="i8",  # how many have been drawn since the epoch
)


class Lattice(NamedTuple):
    """With no cells, the lists of `neighbours` are used instead."""

    layout: Table
    cells: Table  # row by row, and then the spare ones
    bends: Table
    berths: Table
    sightings: Table  # half for each side
    marks: Table  # scratch: a zero for each disk


@inline
def _round_about(index: int, count: int) -> int:
    """An index that is at most one turn out of range, brought into it."""
    return index + count * (index < 0) - count * (index >= count)


@inline
def cell_at(layout: Record, berth: Record, right: int, up: int) -> int:
    row = _round_about(berth.row + up, layout.rows)
    return row * layout.columns + _round_about(berth.column + right, layout.columns)


@inline
def continuation(cell: Record) -> int:
    """The row that holds more of a cell, or 0."""
    return ~wide(cell.disk[SLOTS])


@inline
def slot_of(cells: Table, row: int, disk: int) -> tuple[int, int]:
    """The row and lane of a disk that has a slot in this cell."""
    while True:
        lanes = bits(holds(cells[unsigned(row)].disk, disk))
        if lanes:
            return row, lowest_bit(lanes)
        row = continuation(cells[unsigned(row)])


@inline
def _free_slots(cell: Record) -> int:
    return bits(holds(cell.disk, NONE)) & ALL_SLOTS


@inline
def claim(lattice: Lattice, row: int, disk: int) -> bool:
    """Gives a disk a slot in a cell. False if the spare rows ran out."""
    cells, layout = lattice.cells, lattice.layout[0]
    while _free_slots(cells[unsigned(row)]) == 0:
        if continuation(cells[row]) == 0:
            if layout.spare == 0:
                return False
            cells[row].disk[SLOTS], spare = ~layout.spare, cells[layout.spare]
            layout.spare, spare.disk[SLOTS] = continuation(spare), NONE
        row = continuation(cells[row])
    cell = cells[unsigned(row)]
    cell.disk[unsigned(lowest_bit(_free_slots(cell)))] = disk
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
    cell, lane = lattice.cells[unsigned(row)], unsigned(lane)
    cell.disk[lane], cell.x[lane], cell.vx[lane], cell.vy[lane] = NONE, FAR, 0.0, 0.0
    if len(lattice.bends):
        lattice.bends[row].x[lane] = lattice.bends[row].y[lane] = 0.0
    if row != first:
        _release_empty_rows(lattice.cells, lattice.layout[0], first)
