"""Where obstacles are at a time, and what they pass over as they turn and shake."""

import itertools
import math
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from liberty.scene.arrays import norm
from liberty.scene.obstacles.angles import obstacle_turns
from liberty.scene.obstacles.geometry import swept, trace
from liberty.scene.obstacles.turned import TurnedBox, rotated, turned
from liberty.scene.plan import (
    PLACES,
    Box,
    Floats,
    Mesh,
    Obstacle,
    Outline,
    Plan,
    Plane,
    Point,
    Ring,
    pivot_of,
)
from liberty.view.surfaces.edges import unit_rows
from liberty.view.surfaces.sketches import sketches_of


class Pose(NamedTuple):
    """An obstacle as it was made, which has turned about its pivot and has then moved."""

    id: int
    shape: Obstacle
    angle: Any  # in space a rotation vector
    offset: Floats

    def carried(self, points: Floats, pivot: Point) -> Floats:
        """Where points of the obstacle are. Its pivot takes long to find in a large mesh."""
        if np.any(self.angle):
            points = pivot + rotated(points - pivot, self.angle)
        return points + self.offset

    def posed(self) -> Obstacle:
        """A new obstacle in that place, which does all that the old one did."""
        shape = self.shape
        if np.any(self.angle):
            common: dict[str, Any] = common_traits(shape) | {"pivot": pivot_of(shape)}
            shape = replace(turned(shape, self.angle), **common)
        return _moved(shape, self.offset)


def common_traits(shape: Obstacle) -> dict[str, Any]:
    """All but its geometry."""
    return {field.name: getattr(shape, field.name) for field in fields(Obstacle)}


def unit(vector: Point) -> Point:
    return tuple(part / math.hypot(*vector) for part in vector)


def _moved(shape: Obstacle, offset: Floats) -> Obstacle:
    places = {name: value for name, value in vars(shape).items() if name in PLACES}
    changes: dict[str, Any] = {
        name: tuple(np.add(value, offset).tolist())
        for name, value in places.items()
        if isinstance(value, tuple)  # an arc's start is an angle
    }
    if isinstance(shape, Plane):
        changes["normal"] = unit(shape.normal)
    if isinstance(shape, Mesh):
        changes["vertices"] = shape.vertices + offset
    return replace(shape, **changes)


def outline_of(box: Box) -> Outline:
    """Its four sides, anticlockwise, as they lie if it has turned."""
    (left, bottom), (right, top), pivot = box.lower, box.upper, pivot_of(box)
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    if isinstance(box, TurnedBox):
        corners = pivot + rotated(corners - pivot, box.angle)
    return Outline(tuple(map(tuple, corners.tolist())), True, pivot=pivot)


def corners_of(bounds: tuple[float, ...]) -> Floats:
    return np.array(list(itertools.product(*np.reshape(bounds, (2, -1)).T)))


def swept_points(plan: Plan, poses: list[Pose]) -> Floats:
    """Points that span all that these obstacles pass over. A plane has none."""
    poses = [pose for pose in poses if not isinstance(pose.shape, Plane)]
    if plan.dimensions == 2:
        spans = [_swept_in_plane(pose.posed()) for pose in poses]
    else:
        spans = _swept_in_space(plan, poses)
    points = [np.empty((0, plan.dimensions))]
    for pose, span in zip(poses, spans, strict=True):
        sway = pose.shape.shake.amplitude if pose.shape.shake else 0.0
        points += [span - sway, span + sway]
    return np.concatenate(points)


def _swept_in_plane(shape: Obstacle) -> Floats:
    is_askew = isinstance(shape, TurnedBox) or shape.spin
    edge = outline_of(shape) if isinstance(shape, Box) and is_askew else shape
    return swept(edge) if shape.spin else trace(edge)


def _swept_in_space(plan: Plan, poses: list[Pose]) -> list[Floats]:
    sketches, turns, spans = sketches_of(plan), obstacle_turns(plan), []
    for pose in poses:
        shape, radius = pose.shape, 0.0
        if isinstance(shape, Box):
            points, pivot = corners_of(shape.lower + shape.upper), pivot_of(shape)
        elif isinstance(shape, Ring):
            points, pivot, radius = np.array([shape.center]), pivot_of(shape), shape.radius
        else:
            points, pivot = sketches[pose.id].vertices, sketches[pose.id].pivot
        spins = [turn.spin for turn in turns.get(pose.id, []) if any(turn.spin)]
        center = pivot + pose.offset
        arms = _circled(pose.carried(points, pivot) - center, spins)
        spans.append(center + np.array([arms.min(axis=0) - radius, arms.max(axis=0) + radius]))
    return spans


def _circled(arms: Floats, spins: list[Point]) -> Floats:
    """Points that span the circles that these go round. About several axes they may go anywhere."""
    if not spins:
        return arms
    axis, *others = unit_rows(np.array(spins))
    if not all(np.allclose(np.cross(axis, other), 0) for other in others):
        return np.outer((-1, 1), np.full(3, norm(arms).max()))
    centers = np.outer(arms @ axis, axis)
    reach = np.outer(norm(arms - centers), np.sqrt(np.maximum(1 - axis * axis, 0)))
    return np.vstack([centers - reach, centers + reach])
