"""What the cells' slots hold: each disk's path in single precision, its *proxy*.

A proxy is measured from its cell's centre and expanded about a common epoch. Its units are the
cell's side, and the time in which the quickest disk crossed a cell at the epoch.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.compile import NONE, Record, Vector, inline, outline
from liberty.core.compile.f32x8 import set_lane
from liberty.core.compile.vectors import vector
from liberty.core.maths.clock import Time, between
from liberty.core.maths.geometry import norm1
from liberty.core.maths.polynomials import Path
from liberty.core.model.paths import on_series, path_at
from liberty.core.model.state import ABSENT, State
from liberty.core.search.cells.slots import Lattice, cell_at, slot_of

# Single precision is trusted to this share of the largest term: some sixteen roundings.
ROUNDING = 1e-6
# The epoch is moved up once the terms may have grown to so many sides, if the proxies have
# been written so many times each.
MOST_DRIFT, WRITINGS = 50.0, 16
# Speeds and times beyond this many units could leave the range of single precision.
RANGE = 1e9
LONGEST_TIME_UNIT = 1e100
# A disk on a series may stray from its proxy by this share of a side. Then it gets a new one.
STRAY = 0.005


class Proxy(NamedTuple):
    position: Vector
    velocity: Vector
    c2: Vector
    radius: float


@inline
def time_since_epoch(layout: Record, now: Time) -> float:
    return between(layout.epoch, now) * layout.per_time_unit


@inline
def stray_of(state: State, disk: int) -> float:
    return STRAY if on_series(state, disk) else 0.0


@inline
def proxy_of(state: State, lattice: Lattice, disk: int, path: Path) -> Proxy:
    """A path in the lattice's units, but still about the time that it is given for."""
    layout = lattice.layout
    length, speed = layout.per_side, layout.per_side * layout.time_unit
    position = (path.position - lattice.homes[disk].centre) * length
    radius = state.motions[disk].radius * length + stray_of(state, disk)
    return Proxy(position, path.velocity * speed, path.c2 * speed * layout.time_unit, radius)


@inline
def about_epoch(lattice: Lattice, own: Proxy, t: float) -> Proxy:
    """A proxy of `t` units after the epoch, ready to be written."""
    layout, position, velocity = lattice.layout, own.position - t * own.velocity, own.velocity
    if len(lattice.curves):
        position, velocity = position + t * t * own.c2, velocity - 2.0 * t * own.c2
        layout.sharpest = max(layout.sharpest, norm1(own.c2))
    layout.fastest = max(layout.fastest, norm1(velocity))
    if layout.flows:
        layout.farthest = max(layout.farthest, norm1(position))
    layout.written += 1
    return Proxy(position, velocity, own.c2, own.radius)


@inline
def cell_offset(layout: Record, right: int, up: int) -> Vector:
    return vector(float(right), float(up)) * layout.sides


@inline
def write_slot(lattice: Lattice, first: int, disk: int, own: Proxy) -> None:
    """Writes a disk's slot in the cell that starts at row `first`."""
    row, lane = slot_of(lattice.cells, first, disk)
    set_lane(lattice.cells[row], "position", lane, own.position)
    set_lane(lattice.cells[row], "velocity", lane, own.velocity)
    set_lane(lattice.cells[row], "radius", lane, own.radius)
    if len(lattice.curves):
        set_lane(lattice.curves[row], "c2", lane, own.c2)


@outline
def write_slots(lattice: Lattice, disk: int, own: Proxy) -> None:
    layout, home = lattice.layout, lattice.homes[disk]
    for up in range(-home.spread, home.spread + 1):
        for right in range(-home.spread, home.spread + 1):
            position = own.position - cell_offset(layout, right, up)
            seen = Proxy(position, own.velocity, own.c2, own.radius)
            write_slot(lattice, cell_at(layout, home, right, up), disk, seen)


@outline
def _begin_epoch(state: State, lattice: Lattice, now: Time) -> None:
    layout, rate = lattice.layout, 1.0 / LONGEST_TIME_UNIT
    for disk in range(len(state.motions)):
        if state.status[disk].mode != ABSENT:
            path = path_at(state, disk, now)
            falling = np.sqrt(norm1(path.c2) * layout.per_side)
            rate = max(rate, norm1(path.velocity) * layout.per_side, falling)
    layout.epoch, layout.time_unit, layout.per_time_unit = now, 1.0 / rate, rate
    layout.fastest, layout.sharpest = 1.0, 0.0
    for disk in range(len(state.motions)):
        if lattice.homes[disk].column != NONE:
            own = proxy_of(state, lattice, disk, path_at(state, disk, now))
            write_slots(lattice, disk, about_epoch(lattice, own, 0.0))
    layout.written = 0


@inline
def _drift(layout: Record, t: float) -> float:
    return t * (layout.fastest + t * layout.sharpest)


@inline
def error_at(layout: Record, own: Proxy, t: float, horizon: float) -> float:
    """How far the distance between two proxies may be off, up to `horizon` units after `t`."""
    size = _drift(layout, t) + 20.0 * (layout.widest + 1)  # which covers any travel within homes
    if layout.flows:
        speed = layout.fastest + norm1(own.velocity)
        size += layout.farthest + norm1(own.position) + speed * horizon
    return ROUNDING * size


@inline
def keep_epoch_near(state: State, lattice: Lattice, path: Path, now: Time) -> None:
    """Comes before a new path is turned into a proxy."""
    layout = lattice.layout
    drift, speed = _drift(layout, time_since_epoch(layout, now)), norm1(path.velocity)
    if len(lattice.curves):
        speed += norm1(path.c2) * layout.time_unit
    is_due = drift > MOST_DRIFT and layout.written > WRITINGS * len(lattice.homes)
    if is_due or not drift + speed * layout.time_unit * layout.per_side < RANGE:
        _begin_epoch(state, lattice, now)
