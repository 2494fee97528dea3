"""Giving a disk its home cell, and finding when it may leave that."""

import numpy as np

from liberty.core.compile import NONE, Record, Vector, inline, outline
from liberty.core.compile.vectors import vector
from liberty.core.maths.clock import INF, Time, between
from liberty.core.maths.geometry import largest
from liberty.core.maths.polynomials import Path
from liberty.core.model.events import OWN_IMAGE
from liberty.core.search.cells.slots import Lattice, cell_at, claim, vacate

# A disk may go at least this share of a cell's side beyond its home cell, on every side.
LEAST_LEEWAY = 0.04
# It uses this share of its leeway. The rest covers rounding and the tolerance of touching.
USED_LEEWAY = 0.98
# A flowing lattice serves until it has grown so many times, and a home in it while the quickest
# disk travels so many of its cells. Beyond that, single precision would not do.
MOST_GROWTH = LONGEST_STAY = 1e4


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
    age = between(layout.laid, now)
    return age, 1.0 + age * layout.growth


@inline
def leave_home(lattice: Lattice, disk: int) -> None:
    home = lattice.homes[disk]
    if home.column != NONE:
        for up in range(-home.spread, home.spread + 1):
            for right in range(-home.spread, home.spread + 1):
                vacate(lattice, cell_at(lattice.layout, home, right, up), disk)
    home.column = NONE


@inline
def move_home(lattice: Lattice, period: Vector, disk: int, position: Vector, now: Time) -> bool:
    """Makes the cell of `position` a disk's home. False if the spare rows ran out."""
    layout, home = lattice.layout, lattice.homes[disk]
    offset = position - layout.corner
    if layout.flows:
        age, scale = age_and_scale(layout, now)
        offset = (offset - age * layout.flow) / scale
    leave_home(lattice, disk)
    rings = range(-home.spread, home.spread + 1)
    home.column, x = _place_along(offset[0], layout.size[0], layout.columns, period[0] > 0.0)
    home.row, y = _place_along(offset[1], layout.size[1], layout.rows, period[1] > 0.0)
    home.centre = layout.corner + vector(x, y)
    for up in rings:
        for right in rings:
            if not claim(lattice, cell_at(layout, home, right, up), disk):
                return False
    return True


@inline
def time_at_home(layout: Record, home: Record, path: Path, is_curved: bool, stray: float) -> float:
    """For how long a disk within `stray` sides of a line or parabola stays within its leeway."""
    leeway, time = USED_LEEWAY * ((home.leeway - stray) * layout.side), INF
    if is_curved:  # a third of the leeway is for straying from the tangent
        time = np.sqrt((1.0 / 3.0) * leeway / largest(abs(path.c2)))
        leeway *= 2.0 / 3.0
    offset, half = path.position - home.centre, 0.5 * layout.size + leeway
    for axis in range(len(offset)):
        speed = path.velocity[axis]
        ahead = half[axis] - np.copysign(1.0, speed) * offset[axis]
        time = min(time, ahead / abs(speed) if abs(offset[axis]) < half[axis] else 0.0)
    return time


@outline
def time_at_flowing_home(layout: Record, home: Record, path: Path, now: Time) -> float:
    age, scale = age_and_scale(layout, now)
    first_half = 0.5 * layout.size + USED_LEEWAY * (home.leeway * layout.side)
    flow = layout.flow + layout.growth * (home.centre - layout.corner)
    offset, velocity = path.position - (home.centre + age * flow), path.velocity - flow
    gain, half = abs(velocity) - first_half * layout.growth, first_half * scale
    time = LONGEST_STAY * scale * layout.time_unit
    for axis in range(len(offset)):
        if not abs(offset[axis]) < half[axis]:
            return 0.0
        if gain[axis] > 0.0:
            ahead = half[axis] - np.copysign(1.0, velocity[axis]) * offset[axis]
            time = min(time, ahead / gain[axis])
    return time


@inline
def _across(apart: int, count: int, period: float) -> int:
    return int(period > 0.0) * (int(2 * apart < -count) - int(2 * apart > count))


@inline
def image_beside(lattice: Lattice, period: Vector, disk: int, other: int) -> int:
    """The periodic image of `other` whose home is nearest to that of `disk`."""
    layout, own, theirs = lattice.layout, lattice.homes[disk], lattice.homes[other]
    right = _across(theirs.column - own.column, layout.columns, period[0])
    return OWN_IMAGE + right + 3 * _across(theirs.row - own.row, layout.rows, period[1])
