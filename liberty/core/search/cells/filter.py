"""Testing the cells round a disk, eight slots at a time, for those that it may meet first.

For each row of slots it finds *time bounds*, before which those disks cannot be met. A bound
below 0 is for a disk that may be touching now. Times here are in the proxies' unit.
"""

from typing import Any, NamedTuple

from liberty.core.compile import Table, Vector, inline, outline, record
from liberty.core.compile.f32x8 import (
    NUMBERS_X8,
    F32x8,
    filled,
    greater,
    holds,
    least,
    lesser,
    root,
    unless,
)
from liberty.core.compile.simd import bits
from liberty.core.compile.vectors import vector
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, norm1
from liberty.core.search.cells.proxies import (
    RANGE,
    ROUNDING,
    Proxy,
    about_epoch,
    cell_offset,
    write_slot,
    write_slots,
)
from liberty.core.search.cells.slots import SLOTS, Lattice, cell_at, continuation

# For a row of the cells: its time bounds, and scratch.
BOUNDS = record(
    padded=True,
    times=NUMBERS_X8,
    row="i8",
    unused="3i8",
    parting=NUMBERS_X8,
    discriminant=NUMBERS_X8,
)

# A cell and those adjacent. Their slots fill the bits of one integer.
USUAL_CELLS = 9
# Dividing by this turns a miss into a time beyond any horizon, and keeps the sign of a touch.
TINY = 1e-30

Three = tuple[Any, Any, Any]


class Query(NamedTuple):
    """The disk that looks for partners."""

    disk: int
    skipped: int  # a disk that is left out
    proxy: Proxy
    radius: float  # with room for rounding
    t: float  # since the epoch
    horizon: float


@inline
def _start_bounds(lattice: Lattice, bounds: Any, row: int, position: Vector, own: Query) -> int:
    """Finds the terms of each slot's squared gap. Returns the cell's next row.

    `position` is the disk's, measured from this cell.
    """
    cell, t = lattice.cells[row], own.t
    velocity, reach = cell.velocity, own.radius + cell.radius
    if len(lattice.curves):
        c2 = lattice.curves[row].c2
        velocity += t * c2
        apart = (position - cell.position) - t * velocity
        velocity = (own.proxy.velocity - velocity) - t * c2
        # Up to the horizon, (reach + bend·t²)² is at most reach² + (what is taken off here)·t².
        bend, horizon2 = norm1(c2 - own.proxy.c2), own.horizon * own.horizon
        speed2 = dot(velocity, velocity) - bend * ((reach + reach) + bend * horizon2)
    else:
        apart = (position - cell.position) - t * velocity
        velocity = own.proxy.velocity - velocity
        speed2 = dot(velocity, velocity)
    excess, parting = dot(apart, apart) - reach * reach, dot(apart, velocity)
    is_left_out = holds(cell.disk, own.disk) | holds(cell.disk, own.skipped)
    bounds.times, bounds.parting, bounds.row = unless(excess, is_left_out), parting, row
    # It is rounded up, so that cancellation can only make a time earlier.
    bounds.discriminant = parting * parting * (1.0 + ROUNDING) - speed2 * excess
    return continuation(cell)


@inline
def _finish_bounds(every: Table, count: int) -> float:
    """Finds the first roots of excess + 2·parting·t + speed2·t², and returns the least.

    In a loop of their own, the slow roots and divisions overlap.
    """
    earliest = filled(INF)
    for index in range(count):
        bounds = every[index]
        closing = root(bounds.discriminant) - bounds.parting
        bounds.times = times = bounds.times / greater(closing, filled(TINY))
        earliest = lesser(times, earliest)
    return least(earliest)


@inline
def _around(index: int, count: int) -> Three:
    return (index if index else count) - 1, index, 0 if index + 1 == count else index + 1


@inline
def _start_three(
    lattice: Lattice, out: Table, row: int, columns: Three, x: Three, y: F32x8, own: Query
) -> int:
    start = row * lattice.layout.columns
    more = _start_bounds(lattice, out[0], start + columns[0], vector(x[0], y), own)
    more |= _start_bounds(lattice, out[1], start + columns[1], vector(x[1], y), own)
    return more | _start_bounds(lattice, out[2], start + columns[2], vector(x[2], y), own)


@inline
def _start_nine(lattice: Lattice, out: Table, own: Query) -> bool:
    """For the usual cells. False if any has more than one row."""
    layout, home = lattice.layout, lattice.homes[own.disk]
    columns, (below, row, above) = (
        _around(home.column, layout.columns),
        _around(home.row, layout.rows),
    )
    x, y = filled(own.proxy.position[0]), filled(own.proxy.position[1])
    xs, height = (x + layout.sides[0], x, x - layout.sides[0]), layout.sides[1]
    more = _start_three(lattice, out, below, columns, xs, y + height, own)
    more |= _start_three(lattice, out[3:], row, columns, xs, y, own)
    more |= _start_three(lattice, out[6:], above, columns, xs, y - height, own)
    return more == 0


@outline
def _filter_any(lattice: Lattice, out: Table, own: Query) -> tuple[int, float]:
    layout, home, count = lattice.layout, lattice.homes[own.disk], 0
    rings = range(-home.spread - 1, home.spread + 2)
    for up in rings:
        for right in rings:
            seen = own.proxy.position - cell_offset(layout, right, up)
            position, row = (
                vector(filled(seen[0]), filled(seen[1])),
                cell_at(layout, home, right, up),
            )
            while True:
                row = _start_bounds(lattice, out[count], row, position, own)
                count += 1
                if row == 0:
                    break
    write_slots(lattice, own.disk, about_epoch(lattice, own.proxy, own.t))
    return count, _finish_bounds(out, count)


@inline
def filter_cells(lattice: Lattice, out: Table, own: Query) -> tuple[int, float]:
    """Writes the disk's own proxy, and into `out` the time bounds of all near it.

    Returns the number of rows, and the earliest bound. They hold up to the query's horizon.
    """
    home = lattice.homes[own.disk]
    if home.spread > 0 or not _start_nine(lattice, out, own):
        return _filter_any(lattice, out, own)
    earliest = _finish_bounds(out, USUAL_CELLS)
    first = home.row * lattice.layout.columns + home.column
    write_slot(lattice, first, own.disk, about_epoch(lattice, own.proxy, own.t))
    return USUAL_CELLS, earliest


@inline
def slots_between(every: Table, count: int, since: float, until: float) -> int:
    """A bit for each slot of up to USUAL_CELLS rows, set if its bound is in (since, until]."""
    chosen, until = 0, until if until < RANGE else INF
    for step in range(USUAL_CELLS):
        times = every[step].times
        within = times <= until if since == -INF else (times <= until) & (times > since)
        # The last lane spills into the next row's first bit. At worst that adds a test.
        chosen |= bits(within) << (SLOTS * step)
    return chosen & ((1 << (SLOTS * min(count, USUAL_CELLS))) - 1)


@inline
def disk_in_slot(lattice: Lattice, every: Table, bit: int) -> int:
    """The disk of one of those bits, or NONE for an empty slot."""
    step = bit * 37 >> 8  # bit // SLOTS, but quicker
    return int(lattice.cells[every[step].row].disk[bit - SLOTS * step])
