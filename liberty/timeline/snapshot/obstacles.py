"""The obstacles of a snapshot, where they have come to and as they move on."""

import math
from dataclasses import fields, replace
from itertools import product
from typing import Any

import numpy as np

from liberty.errors import SceneError
from liberty.scene.formats.to_dict import obstacle_entry
from liberty.scene.obstacles.geometry import is_about_own_axis
from liberty.scene.obstacles.turned import Turning, turned
from liberty.scene.plan import PLACES, Box, Floats, Mesh, Obstacle, Outline, Shake, pivot_of
from liberty.scene.scene import Scene
from liberty.timeline.queries.obstacles import motions
from liberty.timeline.snapshot.shifting import shifted_formula
from liberty.timeline.timeline import Timeline

# A phase within this many radians of a whole half turn counts as that.
ROUNDING = 1e-9
# Of corners whose numbers have a bit for each axis, which is set at the upper end.
BOX_FACES = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)


def add_obstacles(scene: Scene, timeline: Timeline, t: float) -> None:
    plan, turning = timeline.plan, Turning(timeline.plan)
    for id, (_, offset, velocity, _) in enumerate(motions(timeline, np.array([t]))[0]):
        if np.isnan(offset[0]):
            continue
        obstacle = plan.obstacles[id]
        if id in turning.ids:
            obstacle = _turned(obstacle, id, *turning.at(id, t))
        obstacle = replace(
            obstacle,
            velocity=tuple(velocity.tolist()) if velocity.any() else None,
            shake=obstacle.shake and _shake(obstacle.shake, id, t),
            passes=obstacle.passes and shifted_formula(obstacle.passes, t),
        )
        getattr(scene, f"add_{obstacle.noun}")(**_moved(obstacle, offset))


def _moved(obstacle: Obstacle, offset: Floats) -> dict[str, Any]:
    given = obstacle_entry(0, obstacle, lambda _, __, array: array)
    del given["id"]
    return given | {name: given[name] + offset for name in PLACES if np.ndim(given.get(name, 0))}


def _turned(obstacle: Obstacle, id: int, angle: Any, spin: Any) -> Obstacle:
    obstacle = replace(obstacle, spin=spin if np.any(spin) else 0.0, pivot=pivot_of(obstacle))
    # Rounding would tilt a turntable, which a periodic scene does not allow.
    if not np.any(angle) or is_about_own_axis(obstacle, angle):
        return obstacle
    if isinstance(obstacle, Box):  # whose sides lie along the axes
        if obstacle.surface_speed:
            raise SceneError(f"obstacle {id} is a box that has turned and has a surface_speed")
        obstacle = _sides_of(obstacle)
    return turned(obstacle, angle)


def _sides_of(box: Box) -> Outline | Mesh:
    shared = {field.name: getattr(box, field.name) for field in fields(Obstacle)}
    if len(box.lower) == 3:
        corners = np.array(list(product(*zip(box.lower, box.upper, strict=True))))
        triangles = [half for a, b, c, d in BOX_FACES for half in ((a, b, c), (a, c, d))]
        return Mesh(corners, np.array(triangles), **shared)
    (left, bottom), (right, top) = box.lower, box.upper
    return Outline(((left, bottom), (right, bottom), (right, top), (left, top)), True, **shared)


def _shake(shake: Shake, id: int, t: float) -> Shake:
    """A new scene's shaking starts at the middle of its swing."""
    half = math.pi / shake.angular_frequency
    halves = round(t / half)
    if any(shake.amplitude) and abs(t - halves * half) * shake.angular_frequency > ROUNDING:
        raise SceneError(
            f"obstacle {id} is shaken, and is not at the middle of its swing; take a time when it "
            f"is, such as {math.ceil(t / half) * half!r}"
        )
    return shake._replace(amplitude=tuple((-1) ** (halves % 2) * x + 0.0 for x in shake.amplitude))
