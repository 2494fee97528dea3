"""Turning the scene's obstacles into the core's pieces."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from liberty.core.language import NONE, Table
from liberty.core.language.tables import without
from liberty.core.maths.elementary import sin_cos
from liberty.core.model.state import MATERIAL
from liberty.core.shapes import arc, ellipse, plane, ring, wall
from liberty.engine.drafting.devices import add_device, drop_device, needs_device
from liberty.engine.drafting.draft import Draft
from liberty.errors import SceneError
from liberty.scene.obstacles.geometry import sides_of
from liberty.scene.plan import (
    Arc,
    Box,
    Ellipse,
    Gate,
    Obstacle,
    Outline,
    Plan,
    Plane,
    Point,
    Ring,
    Wall,
    pivot_of,
)

Fields = dict[str, Any]


def _direction(vector: Iterable[float]) -> tuple[list[float], float]:
    """Returns a unit vector and the length, using only operations that round alike on every CPU."""
    parts = list(vector)
    scale = math.ldexp(1.0, math.frexp(max(map(abs, parts)))[1])
    parts, square = [part / scale for part in parts], 0.0
    for part in parts:
        square += part * part
    return [part / math.sqrt(square) for part in parts], math.sqrt(square) * scale


def _way(angle: float) -> tuple[float, float]:
    return sin_cos(angle)[::-1]


def _plane(point: Point, normal: Iterable[float]) -> Fields:
    return dict(form=plane.Plane.form, origin=point, direction=_direction(normal)[0])


def _parts_of(obstacle: Obstacle, shifts: Table) -> Iterator[Fields]:
    """Yields the fields of an obstacle's pieces.

    `shifts` are the offsets of the periodic images.
    """
    match obstacle:
        case Plane(point, normal):
            yield _plane(point, normal) | dict(velocity=obstacle.velocity)
        case Box(lower, upper):
            axes = np.eye(len(lower), dtype=int)
            yield from (_plane(lower, axis) for axis in axes.tolist())
            yield from (_plane(upper, axis) for axis in (-axes).tolist())
        case Ring(center, radius):
            yield dict(form=ring.Ring.form, origin=center, extent=radius)
        case Wall() | Gate() | Outline():
            for start, end in sides_of(obstacle):
                direction, extent = _direction(b - a for a, b in zip(start, end, strict=True))
                own = dict(form=wall.Wall.form, direction=direction, extent=extent)
                yield from (own | dict(origin=start + shift, end=end + shift) for shift in shifts)
        case Arc(center, radius, start):
            half = 0.5 * obstacle.span
            own = dict(
                form=arc.Arc.form, direction=_way(start + half), end=_way(half), extent=radius
            )
            yield from (own | dict(origin=center + shift) for shift in shifts)
        case Ellipse(center, (a, b), angle):
            (x, y), longer = _way(angle), max(a, b)
            own = dict(form=ellipse.Ellipse.form, extent=longer, end=(min(a, b) / longer, 0.0))
            own["direction"] = (x, y) if a >= b else (-y, x)
            yield from (own | dict(origin=center + shift) for shift in shifts)


def _is_whole(obstacle: Obstacle) -> bool:
    """Whether an obstacle has no periodic images."""
    return isinstance(obstacle, Plane | Box | Ring)


def _shifts(plan: Plan) -> Table:
    along = [(0.0, -period, period) if period else (0.0,) for period in plan.settings.periodic]
    return np.stack(np.meshgrid(*along), axis=-1).reshape(-1, len(along))


def add_pieces(draft: Draft, obstacles: Iterable[int]) -> None:
    rows, shifts = [], _shifts(draft.plan)
    for number in obstacles:
        obstacle = draft.plan.obstacles[number]
        draft.arrived.append(number)
        stated = {name: getattr(obstacle, name) for name in MATERIAL}
        common = {name: math.nan if value is None else value for name, value in stated.items()}
        common |= dict(
            obstacle=number, since=draft.time, device=NONE, is_gate=isinstance(obstacle, Gate)
        )
        common["is_belt"] = bool(obstacle.surface_speed)
        common["sway"] = math.inf if any(obstacle.velocity or ()) else 0.0
        # A piece in a periodic image turns about that image of the pivot.
        pivots = itertools.cycle(pivot_of(obstacle) + shifts[: 1 if _is_whole(obstacle) else None])
        rows += [piece | common | dict(pivot=next(pivots)) for piece in _parts_of(obstacle, shifts)]
    start = len(draft.tables["pieces"])
    added = draft.change("pieces", start + len(rows))[start:]
    for field in added.dtype.names or () if rows else ():
        none = np.zeros(added.dtype[field].shape)
        added[field] = [row.get(field, none) for row in rows]
    if (added["friction"] > 0).any():
        draft.use("turns")
    numbers, firsts = np.unique(added["obstacle"], return_index=True)
    for number, own in zip(
        numbers, np.split(start + np.arange(len(rows)), firsts[1:]), strict=False
    ):
        if needs_device(draft.plan.obstacles[number]):
            add_device(draft, own)


def pieces_of(draft: Draft, id: int) -> Table:
    (rows,) = (draft.tables["pieces"]["obstacle"] == id).nonzero()
    if len(rows) == 0:
        raise SceneError(f"obstacle {id} is not there at that time")
    return rows


def drop_pieces(draft: Draft, rows: Table) -> None:
    """Removes one obstacle's pieces, on which no disk may rest.

    The other pieces keep their order, because it breaks ties between events.
    """
    device = draft.tables["pieces"][rows[0]].device
    draft.replace("pieces", without(draft.tables["pieces"], rows))
    later = draft.change("constraints")["piece"]
    later[later > rows[-1]] -= len(rows)
    if device != NONE:
        drop_device(draft, device)
