"""Scanning the cells round a disk, eight slots at a time, for those that it may meet first.

For each row of slots, a *sighting* gives times before which those disks cannot be met. A time
below 0 is for a disk that may be touching now.
"""

from typing import Any, NamedTuple

from liberty.core.compile.decorators import inline, outline, unsigned, wide
from liberty.core.compile.f32x8 import (
    Singles,
    eight,
    filled,
    greater,
    holds,
    least,
    lesser,
    root,
    store,
    unless,
)
from liberty.core.compile.simd import bits
from liberty.core.compile.tables import Table
from liberty.core.model.clock import INF, Time
from liberty.core.search.cells.proxies import (
    RANGE,
    ROUNDING,
    Sketch,
    about_epoch,
    beats_since_epoch,
    draw,
    draw_in,
    error_at,
    seen_from,
)
from liberty.core.search.cells.slots import SLOTS, Lattice, cell_at, continuation

# The sightings of a usual scan. They fill the bits of one integer.
BLOCK = 9
# Dividing by this turns a miss into a time beyond any horizon, and keeps the sign of a touch.
TINY = 1e-30

Three = tuple[Any, Any, Any]


class Viewer(NamedTuple):
    """The disk that scans, in every lane. Its place is given apart, from each cell's centre."""

    vx: Singles
    vy: Singles
    bend_x: Singles
    bend_y: Singles
    radius: Singles
    t: Singles  # beats since the epoch
    horizon2: Singles
    disk: int
    partner: int  # which is left out


@inline
def _viewer(own: Sketch, radius: float, t: float, horizon: float, pair: tuple[int, int]) -> Viewer:
    return Viewer(
        filled(own.vx), filled(own.vy), filled(own.bend_x), filled(own.bend_y), filled(radius),
        filled(t), filled(horizon * horizon), pair[0], pair[1],
    )  # fmt: skip


@inline
def _sight(lattice: Lattice, index: int, row: int, x: Singles, y: Singles, own: Viewer) -> int:
    """Starts a sighting with the terms of each slot's squared gap. Returns the cell's next row."""
    cell, sighting = lattice.cells[unsigned(row)], lattice.sightings[unsigned(index)]
    vx, vy, reach = eight(cell.vx), eight(cell.vy), own.radius + eight(cell.radius)
    if len(lattice.bends):
        bend = lattice.bends[unsigned(row)]
        bend_x, bend_y = eight(bend.x), eight(bend.y)
        vx, vy = vx + own.t * bend_x, vy + own.t * bend_y
        dx, dy = (x - eight(cell.x)) - own.t * vx, (y - eight(cell.y)) - own.t * vy
        vx, vy = (own.vx - vx) - own.t * bend_x, (own.vy - vy) - own.t * bend_y
        # Up to the horizon, (reach + bent·t²)² is at most reach² + (what is taken off here)·t².
        bent = abs(bend_x - own.bend_x) + abs(bend_y - own.bend_y)
        speed2 = (vx * vx + vy * vy) - bent * ((reach + reach) + bent * own.horizon2)
    else:
        dx, dy = (x - eight(cell.x)) - own.t * vx, (y - eight(cell.y)) - own.t * vy
        vx, vy = own.vx - vx, own.vy - vy
        speed2 = vx * vx + vy * vy
    excess, parting = dx * dx + (dy * dy - reach * reach), dx * vx + dy * vy
    # It is rounded up, so that cancellation can only make a time earlier.
    discriminant = parting * parting * (1.0 + ROUNDING) - speed2 * excess
    is_left_out = holds(cell.disk, own.disk) | holds(cell.disk, own.partner)
    store(sighting.times, unless(excess, is_left_out))
    store(sighting.parting, parting)
    store(sighting.discriminant, discriminant)
    sighting.row = row
    return continuation(cell)


@inline
def _finish_sightings(sightings: Table, first: int, count: int) -> float:
    """Finds the first roots of excess + 2·parting·t + speed2·t², and returns the least.

    In a loop of their own, the slow roots and divisions overlap.
    """
    earliest = filled(INF)
    for index in range(count):
        sighting = sightings[unsigned(first + index)]
        closing = root(eight(sighting.discriminant)) - eight(sighting.parting)
        times = eight(sighting.times) / greater(closing, TINY)
        store(sighting.times, times)
        earliest = lesser(times, earliest)
    return least(earliest)


@inline
def _sight_three(
    lattice: Lattice, first: int, row: int, columns: Three, x: Three, y: Singles, own: Viewer
) -> int:
    start = row * lattice.layout[0].columns
    more = _sight(lattice, first, start + columns[0], x[0], y, own)
    more |= _sight(lattice, first + 1, start + columns[1], x[1], y, own)
    return more | _sight(lattice, first + 2, start + columns[2], x[2], y, own)


@inline
def _around(index: int, count: int) -> Three:
    return (index if index else count) - 1, index, 0 if index + 1 == count else index + 1


@inline
def _sight_nine(lattice: Lattice, first: int, x: Singles, y: Singles, own: Viewer) -> bool:
    """The usual scan, of a cell and those adjacent. False if any has more than one row."""
    layout, berth = lattice.layout[0], lattice.berths[unsigned(own.disk)]
    columns = _around(wide(berth.column), layout.columns)
    below, row, above = _around(wide(berth.row), layout.rows)
    xs, height = (x + layout.sides_wide, x, x - layout.sides_wide), layout.sides_high
    more = _sight_three(lattice, first, below, columns, xs, y + height, own)
    more |= _sight_three(lattice, first + 3, row, columns, xs, y, own)
    more |= _sight_three(lattice, first + 6, above, columns, xs, y - height, own)
    return more == 0


@outline
def _scan_any(
    lattice: Lattice,
    first: int,
    pair: tuple[int, int],
    sketch: Sketch,
    radius: float,
    t: float,
    horizon: float,
) -> tuple[int, float]:
    layout, berth, count = lattice.layout[0], lattice.berths[pair[0]], wide(0)
    own = _viewer(sketch, radius, t, horizon, pair)
    rings = range(-berth.spread - 1, berth.spread + 2)
    for up in rings:
        for right in rings:
            seen = seen_from(layout, sketch, wide(right), wide(up))
            x, y = filled(seen.x), filled(seen.y)
            row = cell_at(layout, berth, wide(right), wide(up))
            while True:
                row = _sight(lattice, first + count, row, x, y, own)
                count += 1
                if row == 0:
                    break
    draw(lattice, pair[0], about_epoch(lattice, sketch, t))
    return count, _finish_sightings(lattice.sightings, first, count) * layout.beat


@inline
def _first_sighting(lattice: Lattice, side: int) -> int:
    return side * (len(lattice.sightings) >> 1)


@outline
def scan(
    lattice: Lattice, side: int, pair: tuple[int, int], sketch: Sketch, radius: float,
    now: Time, horizon: float,
) -> tuple[int, float]:  # fmt: skip
    """Draws the path of the first disk of `pair`, and sights all near it but for the second.

    Returns the number of sightings and the earliest time in them. They hold up to `horizon`.
    """
    layout, berth = lattice.layout[0], lattice.berths[unsigned(pair[0])]
    first = _first_sighting(lattice, side)
    t, horizon = beats_since_epoch(layout, now), min(horizon * layout.per_beat, RANGE)
    radius = radius * layout.per_side + error_at(layout, sketch, t, horizon)
    is_usual = berth.spread == 0
    if is_usual:
        own, x, y = _viewer(sketch, radius, t, horizon, pair), filled(sketch.x), filled(sketch.y)
        # The branches are alike, but in each the compiler knows whether there are bends.
        if len(lattice.bends):
            is_usual = _sight_nine(lattice, first, x, y, own)
        else:
            is_usual = _sight_nine(lattice, first, x, y, own)
    if not is_usual:
        return _scan_any(lattice, first, pair, sketch, radius, t, horizon)
    earliest = _finish_sightings(lattice.sightings, first, wide(BLOCK))
    home = berth.row * layout.columns + berth.column
    draw_in(lattice, home, pair[0], about_epoch(lattice, sketch, t))
    return BLOCK, earliest * layout.beat


@inline
def sighted_bits(
    lattice: Lattice, side: int, block: int, sightings: int, since: float, until: float
) -> int:
    """A bit for each slot of BLOCK sightings, set if its time is in (since, until]."""
    per_beat, chosen = lattice.layout[0].per_beat, 0
    until = until * per_beat if until * per_beat < RANGE else INF
    first = _first_sighting(lattice, side) + block
    for step in range(BLOCK):
        times = eight(lattice.sightings[unsigned(first + step)].times)
        within = times <= until if since == -INF else (times <= until) & (times > since * per_beat)
        # The last lane spills into the next sighting's first bit. At worst that adds a test.
        chosen |= bits(within) << (SLOTS * step)
    return chosen & ((1 << (SLOTS * min(sightings - block, BLOCK))) - 1)


@inline
def sighted_disk(lattice: Lattice, side: int, block: int, bit: int) -> int:
    """The disk of one of those bits, or NONE for an empty slot."""
    step = bit * 37 >> 8  # bit // SLOTS, but quicker
    row = lattice.sightings[unsigned(_first_sighting(lattice, side) + block + step)].row
    return wide(lattice.cells[unsigned(row)].disk[unsigned(bit - SLOTS * step)])
