"""A line segment in the plane, from `origin` to `end`, which is `extent` along `direction`."""

import numpy as np

from liberty.core.compile import Table, Vector
from liberty.core.model.axial import cross
from liberty.core.model.clock import INF, Time
from liberty.core.model.geometry import (
    Separation,
    dot,
    norm1,
    perpendicular,
    separation_from,
)
from liberty.core.model.polynomials import Path, projection, raised, seen_from
from liberty.core.model.tolerances import ROUNDOFF
from liberty.core.roots.closed_forms import parabola_closing
from liberty.core.roots.finder import MOST_CLOSINGS, OUTSIDE, RootFinder
from liberty.core.shapes.shape import CLEARANCE, Piece, Shape, piece_roundoff


class Wall(Shape):
    is_thin = True

    @staticmethod
    def bounds(pieces: Table) -> tuple[Table, Table]:
        ends = pieces["origin"], pieces["end"]
        return np.minimum(*ends), np.maximum(*ends)

    def separation(self, piece: Piece, position: Vector, reach: float, time: Time) -> Separation:
        offset = position - piece.origin
        along = dot(offset, piece.direction)
        if along <= 0.0:
            return separation_from(-offset, reach)
        if along >= piece.extent:
            return separation_from(piece.end - position, reach)
        height = cross(piece.direction, offset)
        side = 1.0 if height >= 0.0 else -1.0
        return Separation(-side * perpendicular(piece.direction), side * height - reach, 0.0)

    def time_of_impact(
        self, piece: Piece, finder: RootFinder, path: Path, reach: float, start: Time
    ) -> float:
        """The first closing on either face or either end, each only where it is the nearest."""
        offset, first = seen_from(path, piece.origin), INF
        along = projection(offset, piece.direction)
        # The parts overlap a little, so that rounding leaves no crack between them.
        lap = CLEARANCE * ROUNDOFF * (norm1(offset.position) + piece.extent)
        for side in (1.0, -1.0):
            normal = side * perpendicular(piece.direction)
            height = projection(offset, normal)
            count = finder.gap_closings(raised(height, -reach, 0.0), normal, MOST_CLOSINGS)
            for t in finder.closings[:count]:
                in_front = finder.gap_at(height, normal, t) >= -lap * (t > 0.0)
                place = finder.gap_at(along, piece.direction, t)
                if in_front and -lap <= place <= piece.extent + lap:
                    first = min(first, t)
            from_tip = offset if side > 0.0 else seen_from(path, piece.end)
            count = finder.circle_closings(from_tip, reach, OUTSIDE, MOST_CLOSINGS)
            for t in finder.closings[:count]:
                place = finder.gap_at(along, piece.direction, t)
                if (place if side > 0.0 else piece.extent - place) <= lap:
                    first = min(first, t)
        return first

    def time_alongside(self, piece: Piece, path: Path, roundoff: float) -> float:
        """Until the centre is just beyond an end, where it no longer counts as on the face."""
        along, speed, c2, _, _, _ = projection(seen_from(path, piece.origin), piece.direction)
        beyond = CLEARANCE * (roundoff + piece_roundoff(piece))
        to_origin = parabola_closing(along + beyond, speed, c2)
        return min(to_origin, parabola_closing(piece.extent - along + beyond, -speed, -c2))
