"""The interface of a form of obstacle."""

from typing import Annotated, ClassVar

import numpy as np

from liberty.core.compile import Plugin, Record, Table, Vector, inline, one, record, table, virtual
from liberty.core.model.clock import INF, Time
from liberty.core.model.geometry import Separation, norm1
from liberty.core.model.polynomials import Path
from liberty.core.model.state import PIECE
from liberty.core.model.tolerances import ROUNDOFF
from liberty.core.roots.finder import RootFinder

Piece = Annotated[Record, PIECE]

TRAITS = record(is_thin="?", is_concave="?")

# A thin piece keeps even a point this many roundoffs away, so that rounding cannot put it behind.
CLEARANCE = 16.0


class Shape(Plugin):
    """A subclass is a form. It gets a number, `form`, which its pieces carry.

    `reach` is the distance from the piece at which a disk's centre touches it.
    """

    forms: ClassVar[list[type["Shape"]]] = []
    form: ClassVar[int]
    # Whether it has no inside, so that disks meet it from both sides.
    is_thin: ClassVar[bool] = False
    # Whether it may curve toward a disk that passes.
    is_concave: ClassVar[bool] = False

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
    def time_alongside(self, piece: Piece, path: Path, roundoff: float) -> float:
        """For how long a disk that rolls on this parabola stays on this flat part."""
        return INF


@inline
def piece_roundoff(piece: Record) -> float:
    return ROUNDOFF * (norm1(piece.origin) + piece.extent)


@inline
def reach_for(shape: Shape, piece: Record, radius: float, roundoff: float) -> float:
    if shape.traits.is_thin:
        return max(radius, CLEARANCE * (roundoff + piece_roundoff(piece)))
    return radius
