"""The closed curves that walls, outlines, arcs and ellipses make together, in the plane."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from liberty.scene.obstacles.geometry import trace
from liberty.scene.plan import Arc, Ellipse, Floats, Obstacle, Outline, Wall
from liberty.scene.shapes import norm

# Ends that are within this share of the curves' size are joined.
JOINED = 1e-9


class Curve(NamedTuple):
    obstacles: list[int]
    points: Floats
    area: float  # that it sweeps about the origin, anticlockwise
    length: float

    def reversed(self) -> "Curve":
        return self._replace(points=self.points[::-1], area=-self.area)


def _perimeter(a: float, b: float) -> float:
    """Of an ellipse, by the arithmetic-geometric mean."""
    squares, weight = 0.5 * (a * a + b * b), 1.0
    for _ in range(10):
        squares -= weight * (0.5 * (a - b)) ** 2
        a, b, weight = 0.5 * (a + b), math.sqrt(a * b), 2 * weight
    return math.tau * squares / a


def _swept(points: Floats) -> float:
    (x, y), (next_x, next_y) = points[:-1].T, points[1:].T
    return 0.5 * float((x * next_y - y * next_x).sum())


def _curve(number: int, shape: Obstacle, offset: Floats) -> Curve:
    points = trace(shape) + offset
    if isinstance(shape, Arc):
        bulge = 0.5 * shape.radius**2 * (shape.span - math.sin(shape.span))
        return Curve([number], points, _swept(points[[0, -1]]) + bulge, shape.radius * shape.span)
    if isinstance(shape, Ellipse):
        a, b = shape.semi_axes
        return Curve([number], points, math.pi * a * b, _perimeter(a, b))
    return Curve([number], points, _swept(points), float(norm(np.diff(points, axis=0)).sum()))


def _loops(curves: list[Curve]) -> list[Curve]:
    ends = np.array([curve.points[[0, -1]] for curve in curves])
    near = JOINED * np.ptp(np.concatenate([curve.points for curve in curves]), axis=0).max()
    loops = []
    for first, curve in enumerate(curves):
        chain = [] if np.isnan(ends[first, 0, 0]) else [curve]
        ends[first] = np.nan
        while chain and math.dist(chain[-1].points[-1], curve.points[0]) > near:
            found = np.argwhere(np.abs(ends - chain[-1].points[-1]).max(axis=2) <= near)
            if len(found) != 1:  # an open end, or a fork
                chain = []
                continue
            index, end = found[0]
            chain.append(curves[index].reversed() if end else curves[index])
            ends[index] = np.nan
        if chain:
            numbers, points, areas, lengths = zip(*chain, strict=True)
            joined = [number for own in numbers for number in own], np.concatenate(points)
            loops.append(Curve(*joined, abs(sum(areas)), sum(lengths)))
    return loops


def widest_loop(placed: Mapping[int, tuple[Obstacle, Floats]]) -> Curve | None:
    """Of obstacles by id, each with its offset."""
    curves = [
        _curve(number, shape, offset)
        for number, (shape, offset) in placed.items()
        if isinstance(shape, Wall | Outline | Arc | Ellipse) and shape.passes is None
    ]
    return max(_loops(curves), key=lambda loop: loop.area, default=None) if curves else None


def distances_to(points: Floats, positions: Floats) -> Floats:
    """From the line through some points."""
    least = np.full(len(positions), math.inf)
    for start, way in zip(points, np.diff(points, axis=0), strict=False):
        share = np.clip((positions - start) @ way / (way @ way or 1.0), 0, 1)
        least = np.minimum(least, norm(positions - start - share[:, None] * way))
    return least


def area_between(points: Floats, axis: int, low: float, high: float) -> float:
    """Of what the closed line through some points holds between two coordinates."""
    along, across = points[:, axis], points[:, 1 - axis]
    first, last = np.clip(along[:-1], low, high), np.clip(along[1:], low, high)
    share = (0.5 * (first + last) - along[:-1]) / np.where(first == last, np.inf, np.diff(along))
    return abs(float((last - first) @ (across[:-1] + share * np.diff(across))))
