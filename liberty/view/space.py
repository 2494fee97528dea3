"""Seeing three dimensions: the direction of the view, and the faces of containers."""

import itertools
from typing import NamedTuple

import numpy as np

from liberty.scene.plan import Box, Floats, Obstacle, Plan, Plane

# Degrees about the vertical, and above the level.
USUAL_VIEW = (-60.0, 22.0)
# A polygon is cut this share of the frame's size beyond a side, so that rounding drops none.
ROUNDING = 1e-9


class Face(NamedTuple):
    corners: Floats
    normal: Floats  # toward the disks
    owner: Obstacle | None  # None for a seam


def upright(plan: Plan) -> Floats:
    """Two level axes and the vertical, which is z unless gravity lies nearer to another."""
    pull = np.abs(plan.settings.gravity)
    axis = 2 - int(pull[::-1].argmax())
    sign = -1.0 if plan.settings.gravity[axis] > 0 else 1.0
    return np.roll(np.eye(3), 2 - axis, axis=0) * [[1.0], [sign], [sign]]


def view_axes(plan: Plan, view: tuple[float, float]) -> Floats:
    """The directions to the right, upward and toward the viewer. A plane is seen as it is."""
    if plan.dimensions == 2:
        return np.eye(2)
    (cos, flat), (sin, rise) = np.cos(np.radians(view)), np.sin(np.radians(view))
    level = [(-sin, cos, 0), (-rise * cos, -rise * sin, flat), (flat * cos, flat * sin, rise)]
    return np.array(level) @ upright(plan)


def corners_of(bounds: tuple[float, ...]) -> Floats:
    return np.array(list(itertools.product(*np.reshape(bounds, (2, -1)).T)))


def _box_sides(lower: Floats, upper: Floats, axes: list[int]) -> list[tuple[Floats, Floats]]:
    ways = np.eye(3)[axes]
    return [(lower, way) for way in ways] + [(upper, -way) for way in ways]


def _cut(polygon: Floats, point: Floats, normal: Floats, margin: float) -> Floats:
    heights, kept = (polygon - point) @ normal + margin, []
    for a, b in zip(range(len(polygon)), np.roll(range(len(polygon)), -1), strict=True):
        kept += [polygon[a]] if heights[a] >= 0 else []
        if heights[a] * heights[b] < 0:
            kept.append(
                polygon[a] + (polygon[b] - polygon[a]) * heights[a] / (heights[a] - heights[b])
            )
    return np.reshape(kept, (-1, 3))


def faces_of(plan: Plan, obstacles: list[Obstacle], bounds: tuple[float, ...]) -> list[Face]:
    """What planes, boxes and seams leave of each other within the frame."""
    lower, upper = np.reshape(bounds, (2, 3))
    periods = np.array([period or 0.0 for period in plan.settings.periodic])
    sides = _box_sides(np.zeros(3), periods, np.flatnonzero(periods).tolist())
    owners: list[Obstacle | None] = [None] * len(sides)
    size = float(np.linalg.norm(upper - lower))
    for shape in obstacles:
        if isinstance(shape, Plane):
            sides.append((np.array(shape.point), np.array(shape.normal)))
        elif isinstance(shape, Box):
            sides += _box_sides(np.array(shape.lower), np.array(shape.upper), [0, 1, 2])
        owners += [shape] * (len(sides) - len(owners))
    faces, middle = [], 0.5 * (lower + upper)
    for index, (point, normal) in enumerate(sides):
        along = np.linalg.svd(normal[None])[2][1:] * size
        foot = middle - normal * ((middle - point) @ normal)
        polygon = foot + np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) @ along
        for side in sides + _box_sides(lower, upper, [0, 1, 2]):
            polygon = _cut(polygon, *side, ROUNDING * size)
        faces += [Face(polygon, normal, owners[index])] if len(polygon) else []
    return faces
