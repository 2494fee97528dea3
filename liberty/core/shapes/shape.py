"""How a disk stands to another disk or to a piece of an obstacle, and when it will touch."""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import Record, Table
from liberty.core.model.clock import EPSILON, INF, Time, between
from liberty.core.model.paths import Polynomial
from liberty.core.model.roots import (
    CLOSINGS,
    MAX_DEGREE,
    circle_closings,
    line_closings,
    straight_entry,
)
from liberty.core.model.state import PLANE, RING, WALL

# Touching means within this share of the radius sum, plus the blur of the coordinates.
TOUCHING = 1e-12
# A coordinate is uncertain by this share of its size: a few roundings.
BLUR = 4.0 * EPSILON
# A wall keeps even a point this many blurs away, so that rounding cannot put it behind.
SKIN = 16.0


class Touch(NamedTuple):
    nx: float  # the unit normal, away from the first disk
    ny: float
    gap: float
    curvature: float  # sliding at speed u opens the gap by curvature·u²·t²/2


@inline
def blur_at(settings: Record, x: float, y: float) -> float:
    return BLUR * ((abs(x) + abs(y)) + (settings.period_x + settings.period_y))


@inline
def piece_blur(piece: Record) -> float:
    return BLUR * (abs(piece.x) + abs(piece.y) + piece.extent)


@inline
def reach_for(piece: Record, radius: float, blur: float) -> float:
    """The distance from a piece at which a disk touches it."""
    return max(radius, SKIN * (blur + piece_blur(piece))) if piece.form == WALL else radius


@inline
def touch_point(dx: float, dy: float, reach: float) -> Touch:
    """With a point at (dx, dy) from the disk's centre, which touches at `reach`."""
    distance = np.sqrt(dx * dx + dy * dy)
    if distance == 0.0:
        return Touch(1.0, 0.0, -reach, 0.0)
    return Touch(dx / distance, dy / distance, distance - reach, 1.0 / distance)


@inline
def plane_advance(piece: Record, time: Time) -> tuple[float, float]:
    """How far and how fast a plane has moved along its normal."""
    speed = piece.ux * piece.vx + piece.uy * piece.vy
    return speed * between((piece.since, 0.0), time), speed


@outline
def touch_piece(piece: Record, x: float, y: float, reach: float, time: Time) -> Touch:
    dx, dy = x - piece.x, y - piece.y
    if piece.form == PLANE:
        height = (dx * piece.ux + dy * piece.uy) - plane_advance(piece, time)[0]
        return Touch(-piece.ux, -piece.uy, height - reach, 0.0)
    if piece.form == RING:
        inner = touch_point(dx, dy, piece.extent - reach)
        return Touch(inner.nx, inner.ny, -inner.gap, -inner.curvature)
    along = dx * piece.ux + dy * piece.uy
    if along <= 0.0:
        return touch_point(-dx, -dy, reach)
    if along >= piece.extent:
        return touch_point(piece.end_x - x, piece.end_y - y, reach)
    height = dy * piece.ux - dx * piece.uy
    side = 1.0 if height >= 0.0 else -1.0
    return Touch(side * piece.uy, -side * piece.ux, side * height - reach, 0.0)


@inline
def offset(polynomial: Polynomial, value: float, slope: float) -> Polynomial:
    c0, c1, c2, c3, c4, c5 = polynomial
    return c0 + value, c1 + slope, c2, c3, c4, c5


@inline
def difference(p: Polynomial, q: Polynomial, shift: float) -> Polynomial:
    """p - q + shift. Swapping the sides and the shift's sign gives exactly the negative."""
    return (p[0] - q[0]) + shift, p[1] - q[1], p[2] - q[2], p[3] - q[3], p[4] - q[4], p[5] - q[5]


@inline
def projection(x: Polynomial, y: Polynomial, ux: float, uy: float) -> Polynomial:
    return (
        x[0] * ux + y[0] * uy,
        x[1] * ux + y[1] * uy,
        x[2] * ux + y[2] * uy,
        x[3] * ux + y[3] * uy,
        x[4] * ux + y[4] * uy,
        x[5] * ux + y[5] * uy,
    )


@inline
def value_at(c: Polynomial, t: float) -> float:
    return c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * (c[4] + t * c[5]))))


@inline
def line_closing(scratch: Table, gap: Polynomial) -> float:
    return scratch[CLOSINGS, 0] if line_closings(scratch, gap, wide(1)) else INF


@inline
def circle_closing(
    scratch: Table, x: Polynomial, y: Polynomial, radius: float, sign: float
) -> float:
    bent = (abs(x[2]) + abs(y[2])) + (abs(x[3]) + abs(y[3]))
    if sign > 0.0 and bent + (abs(x[4]) + abs(y[4])) + (abs(x[5]) + abs(y[5])) == 0.0:
        return straight_entry(x[0], y[0], x[1], y[1], radius)
    found = circle_closings(scratch, x, y, radius, sign, wide(1))
    return scratch[CLOSINGS, 0] if found else INF


@inline
def _wall_closing(
    scratch: Table, wall: Record, x: Polynomial, y: Polynomial, reach: float
) -> float:
    """The first closing on either face or either end, each only where it is the nearest part."""
    dx, dy = offset(x, -wall.x, 0.0), offset(y, -wall.y, 0.0)
    along, every, first = projection(dx, dy, wall.ux, wall.uy), wide(MAX_DEGREE), INF
    # The parts overlap a little, so that rounding leaves no crack between them.
    lap = SKIN * BLUR * (abs(dx[0]) + abs(dy[0]) + wall.extent)
    for side in (1.0, -1.0):
        height = projection(dx, dy, -side * wall.uy, side * wall.ux)
        for closing in range(line_closings(scratch, offset(height, -reach, 0.0), every)):
            t = scratch[CLOSINGS, closing]
            in_front = value_at(height, t) >= -lap * (t > 0.0)
            if in_front and -lap <= value_at(along, t) <= wall.extent + lap:
                first = min(first, t)
        if side < 0.0:
            dx, dy = offset(x, -wall.end_x, 0.0), offset(y, -wall.end_y, 0.0)
        for closing in range(circle_closings(scratch, dx, dy, reach, 1.0, every)):
            t = scratch[CLOSINGS, closing]
            inward = value_at(along, t) if side > 0.0 else wall.extent - value_at(along, t)
            if inward <= lap:
                first = min(first, t)
    return first


@outline
def piece_closing(
    scratch: Table, piece: Record, x: Polynomial, y: Polynomial, reach: float, start: Time
) -> float:
    """How long after `start` a disk on the path (x, y) comes within `reach` of a piece."""
    if piece.form == WALL:
        return _wall_closing(scratch, piece, x, y, reach)
    dx, dy = offset(x, -piece.x, 0.0), offset(y, -piece.y, 0.0)
    if piece.form == RING:
        return circle_closing(scratch, dx, dy, piece.extent - reach, -1.0)
    moved, speed = plane_advance(piece, start)
    height = offset(projection(dx, dy, piece.ux, piece.uy), -moved, -speed)
    return line_closing(scratch, offset(height, -reach, 0.0))
