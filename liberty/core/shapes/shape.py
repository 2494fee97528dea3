"""The interface of a form of obstacle."""

from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from liberty.core.language import Plugin, Record, Table, Vector, inline, one, record, table, virtual
from liberty.core.language.vectors import vector, zero
from liberty.core.maths.clock import INF, Time
from liberty.core.maths.geometry import Separation, norm1, perpendicular
from liberty.core.maths.polynomials import Path, projection
from liberty.core.model.state import PIECE
from liberty.core.model.tolerances import ROUNDOFF
from liberty.core.roots.finder import RootFinder

Piece = Annotated[Record, PIECE]

TRAITS = record(is_thin="?", is_concave="?")

# A thin piece keeps even a point this many roundoffs away, so that rounding cannot put it behind.
CLEARANCE = 16.0


class Edge(NamedTuple):
    """A disk's centre stays on a patch until it has gone `room` against the direction `inward`."""

    inward: Vector
    room: float


class Patch(NamedTuple):
    """A part of a piece that is flat, round or elliptic.

    When a disk moves by d, the normal changes by -curvature·d before it is made a unit vector
    again. On an ellipse, d is first squeezed along an axis.
    """

    curvature: float
    axis: Vector
    squeeze: float
    first: Edge
    second: Edge
    is_tip: bool


@inline
def no_edge(like: Vector) -> Edge:
    return Edge(zero(like), INF)


@inline
def round_patch(apart: Separation, first: Edge, second: Edge, is_tip: bool) -> Patch:
    return Patch(apart.curvature, apart.normal, 1.0, first, second, is_tip)


class Shape(Plugin):
    """A subclass is a form. It gets a number, `form`, which its pieces carry.

    `reach` is the distance from the piece at which a disk's centre touches it. Positions and paths
    are in the frame of the piece's device, if it has one.
    """

    forms: ClassVar[list[type["Shape"]]] = []
    form: ClassVar[int]
    # Whether it has no inside, so that disks meet it from both sides.
    is_thin: ClassVar[bool] = False
    # Whether it may curve toward a disk that passes.
    is_concave: ClassVar[bool] = False
    is_for_points: ClassVar[bool] = False

    traits: Record = one(TRAITS)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.form = len(Shape.forms)
        Shape.forms.append(cls)

    def __init__(self, dimensions: int) -> None:
        traits = table(TRAITS, 1, is_thin=self.is_thin, is_concave=self.is_concave)
        super().__init__(dimensions, traits=traits)

    @staticmethod
    def bounds(pieces: Table) -> tuple[Table, Table] | None:
        """The lower and upper corners of a box round each piece. With none, it is always near."""
        return None

    @staticmethod
    def largest_radius(pieces: Table) -> Table:
        """A disk must be smaller than this to fit."""
        return np.full(len(pieces), INF)

    @virtual
    def separation(self, piece: Piece, position: Vector, reach: float, time: Time) -> Separation:
        """How a disk at `position` stands to the piece."""
        raise NotImplementedError

    @virtual
    def time_of_impact(
        self, piece: Piece, finder: RootFinder, path: Path, reach: float, start: Time
    ) -> float:
        """How long after `start`, about which the path is expanded, the gap closes; or infinity."""
        raise NotImplementedError

    @virtual
    def patch(self, piece: Piece, position: Vector, apart: Separation) -> Patch:
        """The smooth part of it that is nearest to a disk, given their `separation`."""
        return round_patch(apart, no_edge(position), no_edge(position), False)

    @virtual
    def sense(self, piece: Piece, position: Vector, normal: Vector) -> float:
        """The share of its surface's own speed that goes along the normal turned by 90°."""
        return 1.0

    # Only forms that disks may go through need the rest.

    @virtual
    def time_of_entry(self, piece: Piece, finder: RootFinder, path: Path, reach: float) -> float:
        """As `time_of_impact`, for a disk that overlaps it and must first get clear."""
        return INF

    @virtual
    def height(self, piece: Piece, position: Vector) -> float:
        """The signed distance from the line or the circle that the piece lies on."""
        return 0.0

    @virtual
    def time_across(self, piece: Piece, finder: RootFinder, path: Path, side: float) -> float:
        """When that height, which has the sign `side`, closes."""
        return INF


@inline
def lap_for(piece: Record, offset: Vector) -> float:
    """The parts of a piece overlap by this much, so that rounding leaves no crack between them."""
    return CLEARANCE * ROUNDOFF * (norm1(offset) + piece.extent)


@inline
def place_on(finder: RootFinder, path: Path, direction: Vector, t: float) -> Vector:
    """Planar: how far a path has come along a direction, and across it."""
    along = finder.gap_at(projection(path, direction), direction, t)
    across = perpendicular(direction)
    return vector(along, finder.gap_at(projection(path, across), across, t))


@inline
def piece_roundoff(piece: Record) -> float:
    return ROUNDOFF * (norm1(piece.origin) + piece.extent)


@inline
def reach_for(shape: Shape, piece: Record, radius: float, roundoff: float) -> float:
    if shape.traits.is_thin:
        return max(radius, CLEARANCE * (roundoff + piece_roundoff(piece)))
    return radius
