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

import numpy as np

from liberty.core.clock import INF, Time, between
from liberty.core.events import HOME
from liberty.core.jit import inline, outline, prefetch, prefetch_line, unsigned, wide
from liberty.core.paths import Path, Polynomial
from liberty.core.singles import EIGHT, holds
from liberty.core.tables import CACHE_LINE, NONE, Record, Table, record
from liberty.core.vectors import bits, lowest_bit

# A slot holds a sketch of a disk's path; `scan` gives the units. An empty one lies at FAR.
# The last lane is no slot: its `disk` is ~k if row k holds more of this cell, or else NONE.
CELL = record(x="8f4", y="8f4", vx="8f4", vy="8f4", radius="8f4", disk="8i4")
BEND = record(x="8f4", y="8f4")  # the terms in t², if any path has them
CELL_LINES = CELL.itemsize // CACHE_LINE
SLOTS = EIGHT - 1
ALL_SLOTS = 2**SLOTS - 1
FAR = 1e6

# For each row that the last scan read: the earliest times at which its disks may be met.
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

# A berth is at least this share of a cell's side larger than its cell, on every side.
LEAST_LEEWAY = 0.04
# A disk uses this share of its leeway. The rest covers rounding and the tolerance of touching.
USED_LEEWAY = 0.98
# A flowing lattice serves until it has grown so many times, and a berth in it while the quickest
# disk travels so many of its cells. Beyond that, single precision would not do.
MOST_GROWTH = LONGEST_STAY = 1e4


class Lattice(NamedTuple):
    """With no cells, the lists of `neighbours` are used instead."""

    layout: Table
    cells: Table  # row by row, and then the spare ones
    bends: Table
    berths: Table
    sightings: Table
    marks: Table  # scratch: a zero for each disk


@inline
def round_about(index: int, count: int) -> int:
    """An index that is at most one turn out of range, brought into it."""
    return index + count * (index < 0) - count * (index >= count)


@inline
def cell_at(layout: Record, berth: Record, right: int, up: int) -> int:
    row = round_about(berth.row + up, layout.rows)
    return row * layout.columns + round_about(berth.column + right, layout.columns)


@inline
def fetch_cells(lattice: Lattice, disk: int) -> None:
    """Asks the CPU for the cells round a disk, but for any across the lattice's edge."""
    berth, columns = lattice.berths[unsigned(disk)], lattice.layout[0].columns
    for up in (-1, 0, 1):
        first = (berth.row + up) * columns + berth.column - 1
        for line in range(3 * CELL_LINES):
            prefetch_line(lattice.cells, first, line)
        if len(lattice.bends):
            for right in range(3):
                prefetch(lattice.bends, first + right)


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
def _claim(lattice: Lattice, row: int, disk: int) -> bool:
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
def _vacate(lattice: Lattice, first: int, disk: int) -> None:
    row, lane = slot_of(lattice.cells, first, disk)
    cell, lane = lattice.cells[unsigned(row)], unsigned(lane)
    cell.disk[lane], cell.x[lane], cell.vx[lane], cell.vy[lane] = NONE, FAR, 0.0, 0.0
    if len(lattice.bends):
        lattice.bends[row].x[lane] = lattice.bends[row].y[lane] = 0.0
    if row != first:
        _release_empty_rows(lattice.cells, lattice.layout[0], first)


@inline
def _place_along(offset: float, size: float, count: int, wraps: bool) -> tuple[int, float]:
    """The index of the cell at an offset from the lattice's corner, and that of its centre."""
    cells = np.floor(offset / size)
    if wraps:
        cells = min(max(cells, 0.0), count - 1.0)
    index = int(cells)
    return index if 0 <= index < count else index % count, (cells + 0.5) * size


@inline
def age_and_scale(layout: Record, now: Time) -> tuple[float, float]:
    age = between((layout.laid_high, layout.laid_low), now)
    return age, 1.0 + age * layout.growth


@inline
def move_berth(
    lattice: Lattice, settings: Record, disk: int, x: float, y: float, now: Time
) -> bool:
    """Berths a disk in the cell of (x, y). False if the spare rows ran out."""
    layout, berth = lattice.layout[0], lattice.berths[disk]
    x, y = x - layout.left, y - layout.bottom
    if layout.flows:
        age, scale = age_and_scale(layout, now)
        x, y = (x - age * layout.flow_x) / scale, (y - age * layout.flow_y) / scale
    rings = range(-berth.spread, berth.spread + 1)
    if berth.column != NONE:
        for up in rings:
            for right in rings:
                _vacate(lattice, cell_at(layout, berth, right, up), disk)
    column, across = _place_along(x, layout.width, layout.columns, settings.period_x > 0.0)
    row, along = _place_along(y, layout.height, layout.rows, settings.period_y > 0.0)
    berth.column, berth.row = column, row
    berth.x, berth.y = layout.left + across, layout.bottom + along
    for up in rings:
        for right in rings:
            if not _claim(lattice, cell_at(layout, berth, right, up), disk):
                return False
    return True


@inline
def leeway_of(layout: Record, berth: Record) -> float:
    return berth.leeway * min(layout.width, layout.height)


@inline
def _time_within(offset: float, speed: float, half: float) -> float:
    ahead = half - np.copysign(1.0, speed) * offset
    return ahead / abs(speed) if abs(offset) < half else 0.0


@inline
def time_in_berth(layout: Record, berth: Record, path: Path, is_curved: bool) -> float:
    """For how long a disk on a line or parabola surely stays in its berth."""
    (x, y), leeway, time = path, USED_LEEWAY * leeway_of(layout, berth), INF
    if is_curved:  # a third of the leeway is for straying from the tangent
        time = np.sqrt((1.0 / 3.0) * leeway / max(abs(x[2]), abs(y[2])))
        leeway *= 2.0 / 3.0
    across = _time_within(x[0] - berth.x, x[1], 0.5 * layout.width + leeway)
    return min(time, across, _time_within(y[0] - berth.y, y[1], 0.5 * layout.height + leeway))


@inline
def _time_within_growing(
    path: Polynomial, centre: float, speed: float, half: float, age: float, growth: float
) -> float:
    """Along one axis, for a berth that had this centre and half size when the lattice was laid."""
    offset, speed = path[0] - (centre + age * speed), path[1] - speed
    gain, half = abs(speed) - half * growth, half * (1.0 + age * growth)
    if not abs(offset) < half:
        return 0.0
    return (half - np.copysign(1.0, speed) * offset) / gain if gain > 0.0 else INF


@outline
def time_in_flowing_berth(layout: Record, berth: Record, path: Path, now: Time) -> float:
    leeway, growth = USED_LEEWAY * leeway_of(layout, berth), layout.growth
    age, scale = age_and_scale(layout, now)
    vx = layout.flow_x + growth * (berth.x - layout.left)
    vy = layout.flow_y + growth * (berth.y - layout.bottom)
    return min(
        _time_within_growing(path[0], berth.x, vx, 0.5 * layout.width + leeway, age, growth),
        _time_within_growing(path[1], berth.y, vy, 0.5 * layout.height + leeway, age, growth),
        LONGEST_STAY * scale * layout.beat,
    )


@inline
def _across(apart: int, count: int, period: float) -> int:
    return (period > 0.0) * (int(2 * apart < -count) - int(2 * apart > count))


@inline
def image_beside(lattice: Lattice, settings: Record, disk: int, other: int) -> int:
    """The periodic image of `other` whose berth is nearest to that of `disk`."""
    layout, own, theirs = (
        lattice.layout[0],
        lattice.berths[unsigned(disk)],
        lattice.berths[unsigned(other)],
    )
    across_x = _across(wide(theirs.column - own.column), layout.columns, settings.period_x)
    return HOME + across_x + 3 * _across(wide(theirs.row - own.row), layout.rows, settings.period_y)
