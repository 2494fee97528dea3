"""The search by neighbour lists, and how it sizes each skin."""

from liberty.core.language import Record, Table, inline, one, record
from liberty.core.language.tables import prefetch
from liberty.core.maths.clock import Time
from liberty.core.maths.geometry import is_zero
from liberty.core.model.paths import jerk_of, path_at, share_a_group
from liberty.core.model.state import State
from liberty.core.model.tolerances import travel_roundoff
from liberty.core.search.filter import filter_list
from liberty.core.search.interface import (
    MANY_BOUNDARIES,
    ROOM_IN_ROUNDOFFS,
    Search,
    Upcoming,
    count_boundaries,
    prefetch_disks,
    split_neighbour,
)
from liberty.core.search.lists.grid import (
    ANCHORED,
    Grid,
    enter_grid,
    find_overlapping,
    leave_grid,
    sort_of,
)
from liberty.core.search.lists.pool import Pool, empty_list, list_of, replace_list, tidy
from liberty.core.search.lists.skins import time_in_skin

USUAL = record(
    margin="f8",  # the margin that every skin starts with
    enough="i8",  # with more neighbours a grown skin shrinks; with twice as many, any skin does
)

# A skin grows if it has at most this many neighbours.
FEW = 1
# No skin's margin shrinks below this share of its disk's radius, or it would be renewed too often.
LEAST_MARGIN = 0.3
# The grid's largest cells are about this many usual margins wide.
LARGEST_MARGIN = 2.0**56


@inline
def _next_margin(skin: Record, usual: Record, boundaries: int) -> float:
    if skin.level >= 0 and skin.count <= FEW and boundaries < MANY_BOUNDARIES:
        return min(2.0 * skin.margin, LARGEST_MARGIN * usual.margin)
    is_too_wide = skin.count > usual.enough and skin.margin > usual.margin
    return 0.5 * skin.margin if is_too_wide else skin.margin


@inline
def _outside_group(state: State, disk: int, found: Table) -> int:
    """Keeps only the neighbours outside a disk's collision group, and returns their number."""
    kept = 0
    for neighbour in found:
        found[kept] = neighbour
        kept += not share_a_group(state, disk, split_neighbour(neighbour)[0])
    return kept


class NeighbourLists(Search):
    grid: Grid
    pool: Pool
    usual: Record = one(USUAL)

    def renew(self, disk: int, now: Time) -> bool:
        state, grid, pending = self.state, self.grid, self.queue.pending[disk]
        skin, motion, path = grid.skins[disk], state.motions[disk], path_at(state, disk, now)
        centre, radius = path.position, motion.radius
        sort, grid.hashing.visited = sort_of(grid, state, disk), 0
        least = LEAST_MARGIN * max(radius, state.settings.length)
        safe = ROOM_IN_ROUNDOFFS * travel_roundoff(state.settings, motion, centre)
        if sort & ANCHORED and is_zero(path.velocity):
            margin = 1e-3 * least
        else:
            margin = _next_margin(skin, self.usual, pending.near)
            margin = max(margin, min(least, self.usual.margin))  # an edit may have set it moving
        tidy(self.pool, state, grid.skins, disk)
        leave_grid(grid, disk)
        while True:
            margin = max(margin, safe)
            count = find_overlapping(grid, state, sort, centre, radius + margin, self.found)
            count = _outside_group(state, disk, self.found[:count]) if len(state.groups) else count
            if count <= 2 * self.usual.enough or 0.5 * margin < max(least, safe):
                break
            margin *= 0.5
        self.candidates[0].tests += grid.hashing.visited
        found, skin.margin = self.found[:count], margin
        for neighbour in found:
            other, _ = split_neighbour(neighbour)
            prefetch(state.motions, other, 0)
            prefetch(self.pool.neighbours, grid.skins[other].first, 0)
        pending.near = count_boundaries(self, centre, margin, radius + margin, now)
        if not replace_list(self.pool, state, grid.skins, disk, centre, radius + margin, found):
            return False
        enter_grid(grid, disk, sort)
        return True

    def remove(self, disk: int) -> None:
        tidy(self.pool, self.state, self.grid.skins, disk)
        leave_grid(self.grid, disk)
        empty_list(self.pool, self.grid.skins, disk)

    def find(
        self, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
    ) -> bool:
        state, skin = self.state, self.grid.skins[disk]
        tidy(self.pool, state, self.grid.skins, disk)
        path, listed = path_at(state, disk, now), list_of(self.pool, skin)
        stay = time_in_skin(skin, path, jerk_of(state, disk), state.settings.degree)
        self.candidates[side].stay = stay
        return filter_list(
            self, side, disk, path, listed, skin.count, skipped, roundoff, min(horizon, stay), now
        )

    def prefetch(self, upcoming: Upcoming) -> None:
        prefetch_disks(self, upcoming, self.grid.skins)
        for disk in upcoming.soon:
            prefetch(self.pool.neighbours, self.grid.skins[disk].first, 0)
