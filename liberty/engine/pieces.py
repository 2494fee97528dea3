"""Turning the scene's obstacles into the core's pieces."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from liberty.core.compile import Table
from liberty.core.model.state import MATERIAL
from liberty.core.shapes import plane, ring, wall
from liberty.engine.draft import Draft
from liberty.scene.plan import Box, Obstacle, Plan, Plane, Point, Ring, Wall

Fields = dict[str, Any]


def _direction(vector: Iterable[float]) -> tuple[list[float], float]:
    """A unit vector and the length, from operations that round alike on every CPU."""
    parts = list(vector)
    scale = math.ldexp(1.0, math.frexp(max(map(abs, parts)))[1])
    parts, square = [part / scale for part in parts], 0.0
    for part in parts:
        square += part * part
    return [part / math.sqrt(square) for part in parts], math.sqrt(square) * scale


def _plane(point: Point, normal: Iterable[float]) -> Fields:
    return dict(form=plane.Plane.form, origin=point, direction=_direction(normal)[0])


def _pieces_of(obstacle: Obstacle, shifts: Table) -> Iterator[Fields]:
    """`shifts` lead to the periodic images."""
    match obstacle:
        case Plane(point, normal, velocity):
            yield _plane(point, normal) | dict(velocity=velocity)
        case Box(lower, upper):
            axes = np.eye(len(lower), dtype=int)
            yield from (_plane(lower, axis) for axis in axes.tolist())
            yield from (_plane(upper, axis) for axis in (-axes).tolist())
        case Ring(center, radius):
            yield dict(form=ring.Ring.form, origin=center, extent=radius)
        case Wall(start, end):
            direction, extent = _direction(b - a for a, b in zip(start, end, strict=True))
            common = dict(form=wall.Wall.form, direction=direction, extent=extent)
            yield from (common | dict(origin=start + shift, end=end + shift) for shift in shifts)


def _shifts(plan: Plan) -> Table:
    along = [(0.0, -period, period) if period else (0.0,) for period in plan.settings.periodic]
    return np.stack(np.meshgrid(*along), axis=-1).reshape(-1, len(along))


def add_pieces(draft: Draft, obstacles: Iterable[int]) -> None:
    rows, shifts = [], _shifts(draft.plan)
    for number in obstacles:
        obstacle = draft.plan.obstacles[number]
        stated = {name: getattr(obstacle, name) for name in MATERIAL}
        common = {name: math.nan if value is None else value for name, value in stated.items()}
        common |= dict(obstacle=number, since=draft.time)
        rows += [piece | common for piece in _pieces_of(obstacle, shifts)]
    start = len(draft.tables["pieces"])
    added = draft.change("pieces", start + len(rows))[start:]
    for field in added.dtype.names or () if rows else ():
        none = np.zeros(added.dtype[field].shape)
        added[field] = [row.get(field, none) for row in rows]
    if (added["friction"] > 0).any():
        draft.use("turns")
