"""Products and lengths of vectors, and how far a point is from touching another."""

from typing import Any, NamedTuple

import numpy as np

from liberty.core.language import Vector, inline
from liberty.core.language.vectors import total, vector, with_component, zero


class Separation(NamedTuple):
    """How a disk stands to another disk or to an obstacle."""

    normal: Vector  # of unit length, away from the disk
    gap: float
    curvature: float  # sliding at speed u opens the gap by curvature·u²·t²/2


@inline
def dot(a: Vector, b: Vector) -> Any:
    return total(a * b)


@inline
def length(a: Vector) -> float:
    return np.sqrt(total(a * a))


@inline
def norm1(a: Vector) -> Any:
    """The sum of the components' sizes: a cheap bound on the length."""
    return total(abs(a))


@inline
def largest(a: Vector) -> float:
    result = a[0]
    for axis in range(1, len(a)):
        result = max(result, a[axis])
    return result


@inline
def smallest(a: Vector) -> float:
    result = a[0]
    for axis in range(1, len(a)):
        result = min(result, a[axis])
    return result


@inline
def is_zero(a: Vector) -> bool:
    return a == zero(a)


@inline
def squared_area(a: Vector, b: Vector) -> float:
    """Of the parallelogram on two vectors: |a|²|b|² - (a·b)², but without the cancellation."""
    result = 0.0
    for second in range(1, len(a)):
        for first in range(second):
            area = a[first] * b[second] - a[second] * b[first]
            result += area * area
    return result


@inline
def perpendicular(a: Vector) -> Vector:
    """Planar: turned anticlockwise by 90°."""
    return vector(-a[1], a[0])


@inline
def squeezed(a: Vector, direction: Vector, share: float) -> Vector:
    """With only that share left of its part along a unit vector."""
    return a + ((share - 1.0) * dot(a, direction)) * direction


@inline
def separation_from(point: Vector, reach: float) -> Separation:
    """From a point that is given relative to the disk's centre, and that touches at `reach`."""
    distance = length(point)
    if distance == 0.0:
        return Separation(with_component(zero(point), 0, 1.0), -reach, 0.0)
    return Separation(point / distance, distance - reach, 1.0 / distance)
