"""The interface of a neighbour search, and what all searches share.

After an impact two disks are predicted together, so that the CPU can overlap their waits. Each
has a *side*, 0 or 1, which names its half of the scratch tables.
"""

from typing import Any, NamedTuple

from liberty.core.language import (
    NONE,
    Plugin,
    Table,
    Vector,
    inline,
    outline,
    record,
    rows,
    virtual,
)
from liberty.core.language.tables import prefetch, prefetch_row
from liberty.core.language.vectors import zero
from liberty.core.maths.clock import FOREVER, Time
from liberty.core.model.events import IMAGE_BITS, IMAGE_MASK, opposite
from liberty.core.model.paths import has_series
from liberty.core.model.state import State
from liberty.core.obstacles.index import Obstacles, has_surfaces, pieces_near, shape_of
from liberty.core.queue.calendar import Queue

# What a search has found for one side.
CANDIDATES = record(
    padded=True,
    count="i8",
    covered="f8",  # the list is complete up to this time from now
    stay="f8",  # the time until the search must place the disk again
    tests="i8",  # the work that the search has done since this was last read, in pair tests
)

# Obstacles and seams near a disk are counted up to this many.
MANY_BOUNDARIES = 12
# The room that a search gives a disk is at least this many roundoffs of its coordinates.
ROOM_IN_ROUNDOFFS = 1e4
# Beyond about this many disks, not even the CPU's farther caches hold them.
FAR_DISKS = 20_000


class Upcoming(NamedTuple):
    """A guess at the disks that will be searched for."""

    soon: tuple[int, int]
    later: tuple[int, int, int, int]


class Search(Plugin):
    """A neighbour search.

    A *neighbour* is one integer for a disk and one of its periodic images.
    """

    state: State
    obstacles: Obstacles
    queue: Queue
    candidates: Table = rows(CANDIDATES)
    found: Table = rows("i4")  # neighbours; half of it for each side

    def __init__(self, most_found: int, state: State, **members: Any) -> None:
        members |= dict(state=state, candidates=2, found=2 * (most_found + 1))
        super().__init__(state.dimensions, **members)

    @virtual
    def renew(self, disk: int, now: Time) -> bool:
        """Places a disk where it is now, and sets its `near`. False if there is no room."""
        raise NotImplementedError

    @virtual
    def remove(self, disk: int) -> None:
        """Takes out a disk that has been placed."""
        raise NotImplementedError

    @virtual
    def find(
        self, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
    ) -> bool:
        """Lists on one side the disks that this one may meet first, within `horizon` and its stay.

        Returns whether any may be within `roundoff` now. The neighbour `skipped` is left out,
        unless it is NONE. This must be called for each new segment.
        """
        raise NotImplementedError

    @virtual
    def find_both(self, first: int, second: int, image: int, roundoff: float, now: Time) -> bool:
        """Does `find` on both sides with no horizon, for two disks that leave each other out."""
        crowded = self.find(0, first, neighbour_of(second, image), roundoff, FOREVER, now)
        skipped = neighbour_of(first, opposite(image))
        return self.find(1, second, skipped, roundoff, FOREVER, now) | crowded

    @virtual
    def find_more(self, side: int, disk: int, horizon: float) -> int:
        """Lists again, with all disks that may be met up to `horizon`. Returns their number."""
        return 0

    @virtual
    def prefetch(self, upcoming: Upcoming) -> None:
        """Prefetches what the next searches need.

        In a large scene it is called with each search.
        """


@inline
def neighbour_of(disk: int, image: int) -> int:
    return disk << IMAGE_BITS | image


@inline
def split_neighbour(neighbour: int) -> tuple[int, int]:
    return int(neighbour) >> IMAGE_BITS, int(neighbour) & IMAGE_MASK


@inline
def found_for(search: Search, side: int) -> Table:
    return search.found[side * (len(search.found) >> 1) :]


@inline
def neighbours_within(search: Search, disk: int, roundoff: float, now: Time) -> Table:
    """Returns all neighbours that may be within `roundoff` of a disk now, and perhaps others."""
    search.find(0, disk, NONE, roundoff, 0.0, now)
    return search.found[: search.candidates[0].count]


@outline
def _count_obstacles(obstacles: Obstacles, centre: Vector, reach: float, now: Time) -> int:
    near = pieces_near(obstacles, centre, zero(centre), reach, MANY_BOUNDARIES)
    count = len(near) - len(obstacles.unbounded)
    for row in obstacles.unbounded:
        piece = obstacles.pieces[row]
        gap = shape_of(obstacles, piece).separation(piece, centre, reach, now).gap
        count += gap <= 0.0 or piece.sway > 0.0
    return count


@inline
def count_boundaries(search: Search, centre: Vector, margin: float, reach: float, now: Time) -> int:
    """Counts the seams within `margin` of a point, and the pieces that may come within `reach`."""
    period, nears_seam = search.state.settings.period, False
    for axis in range(len(period)):
        is_near = (centre[axis] < margin) | (centre[axis] + margin > period[axis])
        nears_seam |= is_near & (period[axis] > 0.0)
    count = int(nears_seam)
    if len(search.obstacles.pieces):
        count += _count_obstacles(search.obstacles, centre, reach, now)
        if has_surfaces(search.state, search.obstacles):
            count += search.obstacles.surfaces.may_come_near(search.state, centre, reach)
    return min(count, MANY_BOUNDARIES)


@inline
def prefetch_series(state: State, disk: int) -> None:
    """Prefetches as many terms of a series as a disk in a gas usually has."""
    for line in range(4):
        prefetch(state.series, disk, line)


@inline
def prefetch_disks(search: Search, upcoming: Upcoming, places: Table) -> None:
    """Prefetches the rows of the `later` disks, including their rows in `places`."""
    state = search.state
    for disk in upcoming.later:
        prefetch(search.queue.pending, disk, 0)
        prefetch(state.motions, disk, 0)
        prefetch(places, disk, 0)
        if len(state.curves):
            prefetch_row(state.curves, disk)
        if has_series(state):
            prefetch_series(state, disk)
            prefetch_row(state.bodies, disk)
            prefetch(state.status, disk, 0)
            prefetch(state.progress, disk, 0)
            prefetch(state.target_ranges, disk, 0)
            prefetch(state.field_targets, disk, 0)  # this is its row if all disks are in one field
