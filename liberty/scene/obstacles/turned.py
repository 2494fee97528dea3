"""Where obstacles that turn are at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from liberty.scene.plan import (
    Arc,
    Box,
    Floats,
    Obstacle,
    Outline,
    Plan,
    Plane,
    Point,
    Ring,
    Wall,
    pivot_of,
)


@dataclass(frozen=True)
class TurnedBox(Box):
    """Its corners are as they were made, and it is turned from there about its pivot."""

    angle: float


def rotated(vectors: Any, angles: Any) -> Floats:
    """The last axis of `vectors` holds x and y. The other axes broadcast against `angles`."""
    (x, y), cosine, sine = np.moveaxis(np.asarray(vectors), -1, 0), np.cos(angles), np.sin(angles)
    return np.stack([cosine * x - sine * y, sine * x + cosine * y], axis=-1)


def turned(obstacle: Obstacle, angle: float) -> Obstacle:
    """The obstacle, turned about its pivot."""
    pivot = pivot_of(obstacle)

    def moved(point: Point) -> Point:
        return tuple((pivot + rotated(np.subtract(point, pivot), angle)).tolist())

    match obstacle:
        case Wall(start, end):
            return replace(obstacle, start=moved(start), end=moved(end))
        case Plane(point, normal):
            return replace(obstacle, point=moved(point), normal=tuple(rotated(normal, angle)))
        case Ring(center):
            return replace(obstacle, center=moved(center))
        case Arc(center, _, start, stop):
            return replace(obstacle, center=moved(center), start=start + angle, stop=stop + angle)
        case Outline(vertices):
            return replace(obstacle, vertices=tuple(map(moved, vertices)))
        case Box(lower, upper):
            return TurnedBox(lower, upper, angle, pivot=pivot)
    raise TypeError(obstacle)


class Turning:
    """The spin of each obstacle that ever turns, as the scene and its edits set it."""

    def __init__(self, plan: Plan) -> None:
        spins = {number: [(0.0, item.spin)] for number, item in enumerate(plan.obstacles)}
        for edit in plan.changes:
            if edit.do == "add_obstacle":
                spins[edit.values["id"]] = [(edit.time, plan.obstacles[edit.values["id"]].spin)]
            elif edit.do == "move_obstacle" and "spin" in edit.values:
                spins[edit.values["id"]].append((edit.time, edit.values["spin"]))
        self._spins = {n: own for n, own in spins.items() if any(spin for _, spin in own)}
        self.ids = self._spins.keys()

    def at(self, number: int, t: float) -> tuple[float, float]:
        """The angle and the spin of one of `ids`."""
        angle, ((since, spin), *later) = 0.0, self._spins[number]
        for time, new_spin in later:
            if time <= t:
                angle, since, spin = angle + spin * (time - since), time, new_spin
        return angle + spin * (t - since), spin
