"""Turning the scene's obstacles into the core's pieces."""

import math
from collections.abc import Iterable, Iterator

from liberty.core.compile.tables import Table, table
from liberty.core.model.state import PIECE, PLANE, RING, WALL
from liberty.scene.plan import Box, Obstacle, Plan, Plane, Point, Ring, Wall


def _direction(x: float, y: float) -> tuple[float, float, float]:
    """A unit vector and the length, from operations that round alike on every CPU."""
    scale = math.ldexp(1.0, math.frexp(max(abs(x), abs(y)))[1])
    x, y = x / scale, y / scale
    length = math.sqrt(x * x + y * y)
    return x / length, y / length, length * scale


def _plane(point: Point, normal: Point, velocity: Point = (0.0, 0.0)) -> dict[str, float]:
    ux, uy, _ = _direction(*normal)
    return dict(form=PLANE, x=point[0], y=point[1], ux=ux, uy=uy, vx=velocity[0], vy=velocity[1])


def _shapes(obstacle: Obstacle, shifts: list[Point]) -> Iterator[dict[str, float]]:
    match obstacle:
        case Plane(point, normal, velocity):
            yield _plane(point, normal, velocity)
        case Box(lower, upper):
            yield from (_plane(lower, (1, 0)), _plane(lower, (0, 1)))
            yield from (_plane(upper, (-1, 0)), _plane(upper, (0, -1)))
        case Ring((x, y), radius):
            yield dict(form=RING, x=x, y=y, extent=radius)
        case Wall((x, y), (end_x, end_y)):
            ux, uy, extent = _direction(end_x - x, end_y - y)
            for dx, dy in shifts:
                ends = dict(x=x + dx, y=y + dy, end_x=end_x + dx, end_y=end_y + dy)
                yield dict(form=WALL, ux=ux, uy=uy, extent=extent, **ends)


def pieces_of(plan: Plan, ids: Iterable[int], time: float) -> Table:
    """The pieces of obstacles that are added at `time`."""
    along_x, along_y = ((0.0, -p, p) if p else (0.0,) for p in plan.settings.periodic)
    shifts = [(x, y) for y in along_y for x in along_x]
    rows = []
    for number in ids:
        obstacle = plan.obstacles[number]
        common = dict(
            obstacle=number,
            since=time,
            restitution=math.nan if obstacle.restitution is None else obstacle.restitution,
            friction=math.nan if obstacle.friction is None else obstacle.friction,
        )
        rows += [shape | common for shape in _shapes(obstacle, shifts)]
    pieces = table(PIECE, len(rows))
    for field in PIECE.names or ():
        pieces[field] = [row.get(field, 0) for row in rows]
    return pieces
