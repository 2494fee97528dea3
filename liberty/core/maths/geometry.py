"""Products and lengths of vectors, and how far a point is from touching another."""

from typing import Any, NamedTuple

import numpy as np

from liberty.core.language import Vector, inline
from liberty.core.language.vectors import total, vector, with_component, zero


class Separation(NamedTuple):
    """The normal, gap and curvature between a disk and another disk or an obstacle."""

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
    """Returns the sum of the components' sizes, which is a cheap upper bound on the length."""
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
    """Returns |a|²|b|² - (a·b)², the squared area of their parallelogram, without cancellation."""
    result = 0.0
    for second in range(1, len(a)):
        for first in range(second):
            area = a[first] * b[second] - a[second] * b[first]
            result += area * area
    return result


@inline
def perpendicular(a: Vector) -> Vector:
    """Turns a planar vector anticlockwise by 90°."""
    return vector(-a[1], a[0])


@inline
def rotated(a: Vector, rotation: Vector) -> Vector:
    """Turns a planar vector by the angle whose cosine and sine are in `rotation`."""
    return rotation[0] * a + rotation[1] * perpendicular(a)


@inline
def squeezed(a: Vector, direction: Vector, share: float) -> Vector:
    """Scales the part of `a` along a unit vector by `share`."""
    return a + ((share - 1.0) * dot(a, direction)) * direction


@inline
def separation_from(point: Vector, reach: float) -> Separation:
    """Returns a disk's separation from a point, which it touches at the distance `reach`.

    The point is given relative to the disk's centre.
    """
    distance = length(point)
    if distance == 0.0:
        return Separation(with_component(zero(point), 0, 1.0), -reach, 0.0)
    return Separation(point / distance, distance - reach, 1.0 / distance)
