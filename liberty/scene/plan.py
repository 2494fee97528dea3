"""A frozen, checked snapshot of a scene: all that the other layers read of it.

Arrays are read-only and may be shared between plans, or be broadcast views of one value.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]
Point = tuple[float, ...]  # a number for each axis

AXES = "xyz"

# Forces and torques have at most the coefficients of 1, t, t² and t³.
FORCE_TERMS = 4


@dataclass(frozen=True)
class Settings:
    """The arguments of `Scene`."""

    gravity: Point
    restitution: float
    friction: float
    periodic: tuple[float | None, ...]
    max_overlap: float
    max_tick: float | None
    rolling_resistance: float = 0.0
    tangential_restitution: float = 0.0
    dimensions: int = 2
    seed: int = 0


@dataclass(frozen=True)
class Disks:
    """A row for every disk ever added, in id order, as it was when added."""

    position: Floats  # (n, dimensions)
    velocity: Floats
    radius: Floats
    mass: Floats
    inertia: Floats  # the default is filled in; 0 for a point particle
    angle: Floats  # 0 in space
    spin: Floats  # (n,), or in space (n, 3)
    force: Floats  # (n, FORCE_TERMS, dimensions)
    torque: Floats  # (n, FORCE_TERMS), or in space as the force
    restitution: Floats  # each material is NaN where not stated
    friction: Floats
    rolling_resistance: Floats
    tangential_restitution: Floats
    wheel: NDArray[np.bool_]
    group: NDArray[Any]  # a whole number, text or None
    fixed: NDArray[np.bool_]
    sticky: Floats  # the force that breaks the bonds it forms: 0 if not sticky, inf for never
    initial: NDArray[np.bool_]  # False for a disk that an edit adds
    names: Mapping[int, str]  # only the disks that have one
    colors: Mapping[int, str]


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
    shake: Shake | None = None
    surface_speed: float = 0.0
    temperature: float | None = None
    absorbs: bool = False
    passes: str | None = None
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


class BondKind(IntEnum):
    LINEAR = 0
    INVERSE = 1
    ROD = 2
    ROPE = 3


@dataclass(frozen=True)
class Bonds:
    """A row for every bond ever added, in id order."""

    kind: Ids  # a BondKind
    a: Ids
    b: Ids
    length: Floats  # NaN for the distance at the time when the bond is made
    stiffness: Floats  # 0 for rods and ropes
    damping: Floats
    breaks_at: Floats  # inf for never
    torque: Floats
    initial: NDArray[np.bool_]


@dataclass(frozen=True, eq=False, kw_only=True)
class Field:
    """What all force fields have."""

    noun: ClassVar[str]  # as in the name of the method that adds it

    disks: Ids | None  # None for all
    initial: bool


@dataclass(frozen=True, eq=False)
class Drag(Field):
    noun = "drag"

    linear: float
    quadratic: float
    wind: Point | None


@dataclass(frozen=True, eq=False)
class Attractor(Field):
    noun = "attractor"

    center: Point
    strength: float


@dataclass(frozen=True, eq=False)
class Attraction(Field):
    noun = "attraction"

    strength: float
    charges: float | Floats | None  # one for each of `disks`; None for the masses


class Formulas(NamedTuple):
    force: tuple[str, ...]  # empty if there is a potential
    potential: str | None
    constants: tuple[tuple[str, float], ...]
    dimensions: int
    is_mirrored: bool = False  # whether the time and the velocity change their signs


@dataclass(frozen=True, eq=False)
class FormulaField(Field):
    noun = "field"

    formulas: Formulas


@dataclass(frozen=True, eq=False)
class TableFriction(Field):
    noun = "table_friction"

    deceleration: float


@dataclass(frozen=True, eq=False)
class Edit:
    """One call on an editor. `editor.EDITS` lists each `do`, with its `values`."""

    time: float
    do: str
    values: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Plan:
    settings: Settings
    disks: Disks
    obstacles: Sequence[Obstacle]  # in id order
    bonds: Bonds
    fields: Sequence[Field]  # in id order
    edits: Sequence[Edit]  # by time, then in call order

    @property
    def count(self) -> int:
        return len(self.disks.radius)

    @property
    def dimensions(self) -> int:
        return self.settings.dimensions

    def changes_of(self, setting: str) -> list[tuple[float, Any]]:
        """Each value that gravity, restitution or friction has, and since when."""
        later = [(e.time, e.values[setting]) for e in self.edits if e.do == f"set_{setting}"]
        return [(-np.inf, getattr(self.settings, setting)), *later]

    def setting_at(self, setting: str, time: float) -> Any:
        return [value for since, value in self.changes_of(setting) if since <= time][-1]

    def has_friction(self) -> bool:
        """Anywhere, at any time."""
        stated = [value for _, value in self.changes_of("friction")]
        stated += [obstacle.friction for obstacle in self.obstacles]
        return any(stated) or bool((self.disks.friction > 0).any())

    def label(self, disk: int) -> str:
        """How an error names a disk."""
        name = self.disks.names.get(disk)
        return f"disk {disk}" if name is None else f'disk {disk} ("{name}")'

    def field_label(self, number: int) -> str:
        return field_label(number, self.fields[number].noun)


def field_label(number: int, noun: str) -> str:
    return f"field {number}" if noun == "field" else f"{noun.replace('_', ' ')} (field {number})"
