"""Berthing a disk in the lattice, and finding when it may leave its berth."""

import numpy as np

from liberty.core.compile.decorators import inline, outline, unsigned, wide
from liberty.core.compile.tables import NONE, Record
from liberty.core.model.clock import INF, Time, between
from liberty.core.model.events import HOME
from liberty.core.model.paths import Path, Polynomial
from liberty.core.search.cells.slots import Lattice, cell_at, claim, vacate

# A berth is at least this share of a cell's side larger than its cell, on every side.
LEAST_LEEWAY = 0.04
# A disk uses this share of its leeway. The rest covers rounding and the tolerance of touching.
USED_LEEWAY = 0.98
# A flowing lattice serves until it has grown so many times, and a berth in it while the quickest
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
                vacate(lattice, cell_at(layout, berth, right, up), disk)
    column, across = _place_along(x, layout.width, layout.columns, settings.period_x > 0.0)
    row, along = _place_along(y, layout.height, layout.rows, settings.period_y > 0.0)
    berth.column, berth.row = column, row
    berth.x, berth.y = layout.left + across, layout.bottom + along
    for up in rings:
        for right in rings:
            if not claim(lattice, cell_at(layout, berth, right, up), disk):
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
    layout = lattice.layout[0]
    own, theirs = lattice.berths[unsigned(disk)], lattice.berths[unsigned(other)]
    across_x = _across(wide(theirs.column - own.column), layout.columns, settings.period_x)
    return HOME + across_x + 3 * _across(wide(theirs.row - own.row), layout.rows, settings.period_y)
