"""Obstacles, as a plan holds them."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from liberty.scene.arrays import Floats, Ids, Point
from liberty.scene.meshes.edges import rim_of
from liberty.scene.meshes.volume import enclosed_volume

# The arguments of obstacles that are places. An arc's `start` is an angle instead.
PLACES = ("start", "end", "point", "lower", "upper", "center", "vertices", "pivot")


class Shake(NamedTuple):
    amplitude: Point
    angular_frequency: float


@dataclass(frozen=True, kw_only=True)
class Obstacle:
    """What all obstacles have. Their geometry is kept as it was given, for the time of adding."""

    velocity: Point | None = None
    restitution: float | None = None
    friction: float | None = None
    rolling_resistance: float | None = None
    tangential_restitution: float | None = None
    twist_resistance: float | None = None
    shake: Shake | None = None
    surface_speed: float = 0.0
    temperature: float | None = None
    accommodation: float = 1.0
    absorbs: bool = False
    passes: str | None = None
    spin: Any = 0.0  # in space a `Point`, or 0.0 if that would be zero
    pivot: Point | None = None  # None for the one that `pivot_of` gives
    initial: bool = True

    @property
    def noun(self) -> str:
        return type(self).__name__.lower()


@dataclass(frozen=True)
class Wall(Obstacle):
    start: Point
    end: Point


@dataclass(frozen=True)
class Plane(Obstacle):
    """`normal` has any length above 0. With a `mass` it is a free piston."""

    point: Point
    normal: Point
    mass: float | None = None
    force: float | None = None


@dataclass(frozen=True)
class Box(Obstacle):
    lower: Point
    upper: Point


@dataclass(frozen=True)
class Ring(Obstacle):
    center: Point
    radius: float


@dataclass(frozen=True)
class Arc(Obstacle):
    center: Point
    radius: float
    start: float
    stop: float

    @property
    def span(self) -> float:
        """Its angle."""
        return min(self.stop - self.start + math.tau * (self.stop < self.start), math.tau)


@dataclass(frozen=True)
class Outline(Obstacle):
    vertices: tuple[Point, ...]
    closed: bool


@dataclass(frozen=True)
class Ellipse(Obstacle):
    center: Point
    semi_axes: Point
    angle: float


@dataclass(frozen=True)
class Gate(Obstacle):
    start: Point
    end: Point


@dataclass(frozen=True)
class Cylinder(Obstacle):
    """A tube or a funnel. At most one of its radii is 0."""

    start: Point
    end: Point
    radius: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Mesh(Obstacle):
    vertices: Floats
    triangles: Ids  # three rows of `vertices` each

    @property
    def corners(self) -> Floats:
        """By triangle, corner and axis."""
        return self.vertices[self.triangles]

    @cached_property
    def is_closed(self) -> bool:
        """Whether it has no rim: an even number of triangles meet at each edge."""
        return len(rim_of(self.triangles)) == 0

    @cached_property
    def volume(self) -> float:
        """That within an odd number of its shells, so that a shell inside another is a hollow.

        It is NaN if the mesh is not closed, or is found to cross itself.
        """
        return enclosed_volume(self.vertices, self.triangles) if self.is_closed else math.nan

    # Those that it would inherit ignore its shape.

    def __eq__(self, other: object) -> bool:
        pairs = ((getattr(self, own.name), getattr(other, own.name)) for own in fields(self))
        return type(other) is type(self) and all(
            a is b or (np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b)
            for a, b in pairs
        )

    def __hash__(self) -> int:
        return hash((super().__hash__(), self.vertices[0].sum(), len(self.triangles)))


@dataclass(frozen=True, eq=False)
class FlatGate(Mesh):
    """A gate in space. Its vertices are a flat polygon's, in order, and its triangles fill that."""

    @property
    def noun(self) -> str:
        return "gate"


def pivot_of(obstacle: Obstacle) -> Point:
    """The point that an obstacle turns about, where it was made. By default it is its middle."""
    if obstacle.pivot is not None:
        return obstacle.pivot
    match obstacle:
        case Wall(first, last) | Gate(first, last) | Box(first, last) | Cylinder(first, last):
            return tuple(0.5 * (a + b) for a, b in zip(first, last, strict=True))
        case Mesh(points):
            return tuple((0.5 * (points.min(axis=0) + points.max(axis=0))).tolist())
        case Outline(vertices):
            return tuple(math.fsum(axis) / len(vertices) for axis in zip(*vertices, strict=True))
        case Plane(point) | Ring(point) | Arc(point) | Ellipse(point):
            return point
    raise TypeError(obstacle)
