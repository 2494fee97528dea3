"""What the cells' slots hold: each disk's path in single precision, as a *sketch*.

A sketch is measured from its cell's centre and expanded about a common epoch. Its units are the
cell's side and the *beat*: the time in which the quickest disk crossed a cell at the epoch.
Sketches only spare exact predictions, so their roundings never reach the motion.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import inline, outline, unsigned, wide
from liberty.core.compile.tables import NONE, Record
from liberty.core.model.clock import Time, between
from liberty.core.model.paths import Path, path_at
from liberty.core.model.state import ABSENT, Paths
from liberty.core.search.cells.slots import Lattice, cell_at, slot_of

# Single precision is trusted to this share of the largest term: some sixteen roundings.
ROUNDING = 1e-6
# The epoch is moved up once the terms may have grown to so many sides, if the sketches have
# been drawn so many times each.
MOST_DRIFT, DRAWINGS = 50.0, 16
# Speeds and times beyond this many units could leave the range of single precision.
RANGE = 1e9
LONGEST_BEAT = 1e100


class Sketch(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    bend_x: float  # the terms in t²
    bend_y: float
    radius: float


@inline
def beats_since_epoch(layout: Record, now: Time) -> float:
    return between((layout.epoch_high, layout.epoch_low), now) * layout.per_beat


@inline
def sketch_of(lattice: Lattice, disk: int, path: Path, radius: float) -> Sketch:
    """A path in the lattice's units, but still about the time that it is given for."""
    layout, berth, (x, y) = lattice.layout[0], lattice.berths[unsigned(disk)], path
    length = layout.per_side
    speed, is_curved = length * layout.beat, len(lattice.bends) > 0
    return Sketch(
        (x[0] - berth.x) * length,
        (y[0] - berth.y) * length,
        x[1] * speed,
        y[1] * speed,
        x[2] * speed * layout.beat if is_curved else 0.0,
        y[2] * speed * layout.beat if is_curved else 0.0,
        radius * length,
    )


@inline
def about_epoch(lattice: Lattice, own: Sketch, t: float) -> Sketch:
    """A sketch of `t` beats after the epoch, ready to be drawn."""
    layout = lattice.layout[0]
    x, y, vx, vy = own.x - t * own.vx, own.y - t * own.vy, own.vx, own.vy
    if len(lattice.bends):
        x, y = x + t * t * own.bend_x, y + t * t * own.bend_y
        vx, vy = vx - 2.0 * t * own.bend_x, vy - 2.0 * t * own.bend_y
        layout.sharpest = max(layout.sharpest, abs(own.bend_x) + abs(own.bend_y))
    layout.fastest = max(layout.fastest, abs(vx) + abs(vy))
    if layout.flows:
        layout.farthest = max(layout.farthest, abs(x) + abs(y))
    layout.sketched += 1
    return Sketch(x, y, vx, vy, own.bend_x, own.bend_y, own.radius)


@inline
def seen_from(layout: Record, own: Sketch, right: int, up: int) -> Sketch:
    """The same, measured from the centre of another cell."""
    x, y = own.x - right * layout.sides_wide, own.y - up * layout.sides_high
    return Sketch(x, y, own.vx, own.vy, own.bend_x, own.bend_y, own.radius)


@inline
def draw_in(lattice: Lattice, first: int, disk: int, own: Sketch) -> None:
    """Writes a disk's slot in the cell that starts at row `first`."""
    row, place = slot_of(lattice.cells, first, disk)
    cell, lane = lattice.cells[unsigned(row)], unsigned(place)
    cell.x[lane], cell.y[lane], cell.vx[lane], cell.vy[lane] = own.x, own.y, own.vx, own.vy
    cell.radius[lane] = own.radius
    if len(lattice.bends):
        bend = lattice.bends[unsigned(row)]
        bend.x[lane], bend.y[lane] = own.bend_x, own.bend_y


@outline
def draw(lattice: Lattice, disk: int, own: Sketch) -> None:
    """Writes all of a disk's slots."""
    layout, berth = lattice.layout[0], lattice.berths[disk]
    for up in range(-berth.spread, berth.spread + 1):
        for right in range(-berth.spread, berth.spread + 1):
            seen = seen_from(layout, own, wide(right), wide(up))
            draw_in(lattice, cell_at(layout, berth, wide(right), wide(up)), disk, seen)


@outline
def _begin_epoch(paths: Paths, lattice: Lattice, now: Time) -> None:
    layout, rate = lattice.layout[0], 1.0 / LONGEST_BEAT
    for disk in range(len(paths.motions)):
        if paths.status[disk].mode != ABSENT:
            x, y = path_at(paths, disk, now)
            falling = np.sqrt((abs(x[2]) + abs(y[2])) * layout.per_side)
            rate = max(rate, (abs(x[1]) + abs(y[1])) * layout.per_side, falling)
    layout.epoch_high, layout.epoch_low = now
    layout.beat, layout.per_beat, layout.fastest, layout.sharpest = 1.0 / rate, rate, 1.0, 0.0
    for disk in range(len(paths.motions)):
        if lattice.berths[disk].column != NONE:
            own = sketch_of(lattice, disk, path_at(paths, disk, now), paths.motions[disk].radius)
            draw(lattice, disk, about_epoch(lattice, own, 0.0))
    layout.sketched = 0


@inline
def _drift(layout: Record, t: float) -> float:
    return t * (layout.fastest + t * layout.sharpest)


@inline
def error_at(layout: Record, own: Sketch, t: float, horizon: float) -> float:
    """How far the distance between two sketches may be off, up to `horizon` beats after `t`."""
    size = _drift(layout, t) + 20.0 * (layout.widest + 1)  # which covers any travel within berths
    if layout.flows:
        speed = layout.fastest + abs(own.vx) + abs(own.vy)
        size += layout.farthest + abs(own.x) + abs(own.y) + speed * horizon
    return ROUNDING * size


@inline
def keep_epoch_near(paths: Paths, lattice: Lattice, path: Path, now: Time) -> None:
    """Comes before any look along a new path, since it may change the unit of the sightings."""
    if len(lattice.cells) == 0:
        return
    layout, (x, y) = lattice.layout[0], path
    drift, speed = _drift(layout, beats_since_epoch(layout, now)), abs(x[1]) + abs(y[1])
    if len(lattice.bends):
        speed += (abs(x[2]) + abs(y[2])) * layout.beat
    is_due = drift > MOST_DRIFT and layout.sketched > DRAWINGS * len(lattice.berths)
    if is_due or not drift + speed * layout.beat * layout.per_side < RANGE:
        _begin_epoch(paths, lattice, now)
