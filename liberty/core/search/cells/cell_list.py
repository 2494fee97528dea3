"""The search by cells."""

import numpy as np

from liberty.core.compile import Table, inline, outline, record, rows
from liberty.core.compile.intrinsics import assume, lowest_bit
from liberty.core.compile.tables import CACHE_LINE, prefetch
from liberty.core.maths.clock import FOREVER, INF, Time
from liberty.core.maths.geometry import largest
from liberty.core.model.events import OWN_IMAGE
from liberty.core.model.paths import has_series, jerk_of, path_at, position_at
from liberty.core.model.tolerances import lenient_radius, travel_roundoff
from liberty.core.search.cells.filter import (
    BOUNDS,
    USUAL_CELLS,
    Query,
    disk_in_slot,
    filter_cells,
    slots_between,
)
from liberty.core.search.cells.homes import (
    MOST_GROWTH,
    age_and_scale,
    image_beside,
    leave_home,
    move_home,
    time_at_flowing_home,
    time_at_home,
)
from liberty.core.search.cells.proxies import (
    RANGE,
    error_at,
    keep_epoch_near,
    proxy_of,
    stray_of,
    time_since_epoch,
)
from liberty.core.search.cells.slots import CELL, Lattice
from liberty.core.search.interface import (
    ROOM_IN_ROUNDOFFS,
    Search,
    count_boundaries,
    found_for,
    neighbour_of,
    prefetch_disks,
    prefetch_series,
    split_neighbour,
    upcoming_disks,
)

# For each side: how many rows of time bounds it has, and their unit, which a new epoch changes.
FILTERED = record(rows="i8", per_time_unit="f8")

# A time bound is a little early, so the true time is nearly always within this factor of it.
CLOSE_BEHIND = 1.03
CELL_LINES = CELL.itemsize // CACHE_LINE


class CellList(Search):
    spaces = (2,)

    lattice: Lattice
    filtered: Table = rows(FILTERED)
    bounds: Table = rows(BOUNDS)  # half for each side
    marks: Table = rows("i1")  # scratch: a zero for each disk

    def renew(self, disk: int, now: Time) -> bool:
        state, layout, home = self.state, self.lattice.layout, self.lattice.homes[disk]
        motion, position = state.motions[disk], position_at(state, disk, now)
        safe = ROOM_IN_ROUNDOFFS * travel_roundoff(state.settings, motion, position)
        leeway, (_, scale) = home.leeway * layout.side, age_and_scale(layout, now)
        if not (safe < scale * leeway and scale < MOST_GROWTH):
            return False
        if not move_home(self.lattice, state.settings.period, disk, position, now):
            return False
        margin = 0.5 * largest(layout.size) + leeway
        reach = 1.5 * margin + motion.radius  # to beyond the corners
        self.queue.pending[disk].near = count_boundaries(self, home.centre, margin, reach, now)
        return True

    def remove(self, disk: int) -> None:
        leave_home(self.lattice, disk)

    def find(
        self, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
    ) -> bool:
        # The branches are alike, but in each the compiler knows whether paths are curved.
        if len(self.state.curves):
            assume(len(self.lattice.curves) != 0)
            return _find(self, side, disk, skipped, roundoff, horizon, now)
        assume(len(self.lattice.curves) == 0)
        return _find(self, side, disk, skipped, roundoff, horizon, now)

    def find_more(self, side: int, disk: int, horizon: float) -> int:
        return _list_between(self, side, disk, self.candidates[side].covered, horizon)

    def prefetch(self, disk: int) -> None:
        lattice = self.lattice
        prefetch_disks(self, lattice.homes)
        for end in upcoming_disks(self.queue, 2):
            home = lattice.homes[end]
            for up in (-1, 0, 1):  # the cells round it, but for any across the lattice's edge
                first = (home.row + up) * lattice.layout.columns + home.column - 1
                for line in range(3 * CELL_LINES):
                    prefetch(lattice.cells, first, line)
                if len(lattice.curves):
                    for right in range(3):
                        prefetch(lattice.curves, first + right, 0)


@inline
def _bounds_for(search: CellList, side: int) -> Table:
    return search.bounds[side * (len(search.bounds) >> 1) :]


@inline
def _find(
    search: CellList, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
) -> bool:
    state, lattice, layout = search.state, search.lattice, search.lattice.layout
    motion, home, path = state.motions[disk], lattice.homes[disk], path_at(state, disk, now)
    keep_epoch_near(state, lattice, path, now)
    stray = stray_of(state, disk)
    if layout.flows:
        stay = time_at_flowing_home(layout, home, path, now)
    else:
        stay = time_at_home(layout, home, path, len(lattice.curves) > 0, stray)
    if stray > 0.0:
        stay = min(stay, 0.99 * np.cbrt(stray * layout.side / jerk_of(state, disk)))
    horizon = min(horizon, stay)

    proxy, t = proxy_of(state, lattice, disk, path), time_since_epoch(layout, now)
    ahead = min(horizon * layout.per_time_unit, RANGE)
    radius = lenient_radius(state.settings, motion, path.position, roundoff) * layout.per_side
    radius += stray + error_at(layout, proxy, t, ahead)
    other = split_neighbour(skipped)[0] if skipped >= 0 else disk
    query = Query(disk, other, proxy, radius, t, ahead)
    count, earliest = filter_cells(lattice, _bounds_for(search, side), query)

    filtered, candidates = search.filtered[side], search.candidates[side]
    filtered.rows, filtered.per_time_unit = count, layout.per_time_unit
    candidates.stay, candidates.tests = min(stay, FOREVER), count
    candidates.covered = min(max(earliest * layout.time_unit * CLOSE_BEHIND, 0.0), horizon)
    candidates.count = _list_between(search, side, disk, -INF, candidates.covered)
    return earliest <= 0.0


@inline
def _list_between(search: CellList, side: int, disk: int, since: float, until: float) -> int:
    """Lists those whose time bounds are after `since` and up to `until`."""
    lattice, found, filtered = search.lattice, found_for(search, side), search.filtered[side]
    since = since if since == -INF else since * filtered.per_time_unit
    until *= filtered.per_time_unit
    has_large, period = lattice.layout.widest > 0, search.state.settings.period
    is_inland = not (has_large | (search.queue.pending[disk].near > 0))
    count = first = 0
    while first < filtered.rows:
        bounds = _bounds_for(search, side)[first:]
        chosen = slots_between(bounds, filtered.rows - first, since, until)
        while chosen:
            other = disk_in_slot(lattice, bounds, lowest_bit(chosen))
            chosen &= chosen - 1
            if other < 0:
                continue
            prefetch(search.state.motions, other, 0)
            prefetch(search.queue.pending, other, 0)
            if has_series(search.state):
                prefetch_series(search.state, other)
            image = OWN_IMAGE if is_inland else image_beside(lattice, period, disk, other)
            found[count] = neighbour_of(other, image)
            count += 1
        first += USUAL_CELLS
    return _without_repeats(search.marks, found[:count]) if has_large else count


@outline
def _without_repeats(marks: Table, found: Table) -> int:
    """A large disk is seen in several cells."""
    kept = 0
    for neighbour in found:
        other, _ = split_neighbour(neighbour)
        found[kept] = neighbour
        kept += int(marks[other] == 0)
        marks[other] = 1
    for neighbour in found[:kept]:
        marks[split_neighbour(neighbour)[0]] = 0
    return kept
