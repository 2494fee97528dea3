"""The search by cells."""

import numpy as np

from liberty.core.compile import Table, Vector, inline, outline, rows
from liberty.core.compile.f32x8 import filled
from liberty.core.compile.intrinsics import assume, lowest_bit
from liberty.core.compile.simd import bits
from liberty.core.compile.tables import prefetch, prefetch_row
from liberty.core.compile.vectors import negatives
from liberty.core.maths.clock import FOREVER, INF, Time, between
from liberty.core.maths.geometry import largest
from liberty.core.maths.polynomials import Path
from liberty.core.model.paths import first_path, has_series, jerk_of, on_series, path_at
from liberty.core.model.tolerances import LENIENCE, LENIENT_ROUNDOFFS, travel_roundoff
from liberty.core.search.cells.filter import (
    Bounds,
    Query,
    bounds_in_block,
    first_two,
    time_bounds,
)
from liberty.core.search.cells.homes import (
    MOST_GROWTH,
    corner_and_stay,
    leave_home,
    leeway_of,
    move_home,
    scale_at,
)
from liberty.core.search.cells.lattice import (
    Lattice,
    block_at,
    cell_near,
    cells_within,
    image_beside,
    may_be_endless,
)
from liberty.core.search.cells.proxies import (
    STRAY,
    error_at,
    in_frame,
    keep_epoch_near,
    proxy_of,
    speed_of,
    time_since_epoch,
    write_proxy,
)
from liberty.core.search.cells.slots import continuation
from liberty.core.search.interface import (
    FAR_DISKS,
    ROOM_IN_ROUNDOFFS,
    Search,
    Upcoming,
    count_boundaries,
    found_for,
    neighbour_of,
    prefetch_disks,
    prefetch_series,
    split_neighbour,
)


class CellList(Search):
    """Where its branches are alike, the compiler knows in the second that all is straight."""

    lattice: Lattice
    marks: Table = rows("i1")  # scratch: a zero for each disk

    def renew(self, disk: int, now: Time) -> bool:
        state, lattice, layout = self.state, self.lattice, self.lattice.layout
        motion, path, home = state.motions[disk], path_at(state, disk, now), lattice.homes[disk]
        safe = ROOM_IN_ROUNDOFFS * travel_roundoff(state.settings, motion, path.position)
        leeway = leeway_of(layout, home, motion.radius * layout.per_side) * layout.side
        scale = scale_at(lattice, now)
        if not (safe < scale * leeway and scale < MOST_GROWTH):
            return False
        if not move_home(lattice, disk, in_frame(lattice, path, now).position, scale):
            return False
        margin = 0.5 * largest(layout.sides) * layout.side + leeway
        reach = np.sqrt(len(home.centre)) * margin + motion.radius
        if len(lattice.flow) or may_be_endless(layout, home):
            self.queue.pending[disk].near = len(self.obstacles.pieces) + len(state.wraps) > 0
        else:
            self.queue.pending[disk].near = count_boundaries(self, home.centre, margin, reach, now)
        return True

    def remove(self, disk: int) -> None:
        leave_home(self.lattice, disk)

    def find(
        self, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
    ) -> bool:
        if len(self.state.curves) | len(self.lattice.curves) | len(self.lattice.flow):
            return _find(self, side, disk, skipped, roundoff, horizon, now)
        _assume_straight(self)
        return _find(self, side, disk, skipped, roundoff, horizon, now)

    def find_both(self, first: int, second: int, image: int, roundoff: float, now: Time) -> bool:
        if len(self.state.curves) | len(self.lattice.curves) | len(self.lattice.flow):
            return _find_both(self, first, second, roundoff, now)
        _assume_straight(self)
        return _find_both(self, first, second, roundoff, now)

    def find_more(self, side: int, disk: int, horizon: float) -> int:
        _list_all(self, side, disk, disk, 0.0, horizon, self.state.clock.now)
        return self.candidates[side].count

    def prefetch(self, upcoming: Upcoming) -> None:
        prefetch_disks(self, upcoming, self.lattice.homes)
        if len(self.marks) > FAR_DISKS:
            for disk in upcoming.soon:
                _prefetch_block(self, disk)


@inline
def _assume_straight(search: CellList) -> None:
    assume(len(search.state.curves) == 0)
    assume(len(search.lattice.curves) == 0)
    assume(len(search.lattice.flow) == 0)


@inline
def _prefetch_block(search: CellList, disk: int) -> None:
    """That at the corner to which it is nearest."""
    lattice, motion, home = search.lattice, search.state.motions[disk], search.lattice.homes[disk]
    position = motion.position + between(motion.start, search.state.clock.now) * motion.velocity
    for step in block_at(lattice, home, negatives(position - home.centre)):
        prefetch_row(lattice.cells, home.cell + step.rows)
        if len(lattice.curves):
            prefetch_row(lattice.curves, home.cell + step.rows)


@inline
def _query_for(
    search: CellList, disk: int, path: Path, skipped: int, roundoff: float, horizon: float,
    now: Time,
) -> Query:  # fmt: skip
    """`roundoff` includes the disk's own."""
    state, lattice, layout = search.state, search.lattice, search.lattice.layout
    home, own = lattice.homes[disk], proxy_of(state, lattice, disk, in_frame(lattice, path, now))
    corner, stay = corner_and_stay(lattice, state.settings.period, home, own, now)
    if on_series(state, disk):
        straying = 0.99 * np.cbrt(STRAY * layout.side / jerk_of(state, disk))
        stay = min(stay, straying * layout.per_time_unit)
    t = time_since_epoch(layout, now)
    ahead = min(stay, horizon * layout.per_time_unit) if horizon < FOREVER else stay
    radius = own.radius * (1.0 + LENIENCE) + LENIENT_ROUNDOFFS * layout.per_side * roundoff
    radius += error_at(lattice, home, own, t, ahead)
    return Query(disk, skipped, block_at(lattice, home, corner), own, radius, t, ahead, stay)


@inline
def _lone_query(
    search: CellList, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
) -> Query:
    state, path = search.state, path_at(search.state, disk, now)
    keep_epoch_near(state, search.lattice, speed_of(search.lattice, path, now), now)
    roundoff += travel_roundoff(state.settings, state.motions[disk], path.position)
    return _query_for(search, disk, path, skipped, roundoff, horizon, now)


@inline
def _list_first(search: CellList, side: int, query: Query, bounds: Bounds) -> bool:
    """Lists the one with the least bound. False if that will not do."""
    lattice, layout, candidates = search.lattice, search.lattice.layout, search.candidates[side]
    neighbour, earliest, following = first_two(lattice, query, bounds)
    other, is_due = split_neighbour(neighbour)[0], earliest <= query.horizon
    prefetch(search.state.motions, other, 0)
    prefetch(search.queue.pending, other, 0)
    if has_series(search.state):
        prefetch_series(search.state, other)
    found_for(search, side)[0] = neighbour
    candidates.count = is_due
    candidates.tests += bounds.rows
    candidates.covered, candidates.stay = (
        following * layout.time_unit,
        query.stay * layout.time_unit,
    )
    homes = lattice.homes
    if layout.widest and (homes[query.disk].spread or (is_due and homes[other].spread)):
        return False
    return min(earliest, following) > 0.0


@inline
def _find(
    search: CellList, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
) -> bool:
    other = split_neighbour(skipped)[0] if skipped >= 0 else disk
    query = _lone_query(search, disk, other, roundoff, horizon, now)
    is_clear = _list_first(search, side, query, bounds_in_block(search.lattice, query))
    write_proxy(search.lattice, disk, query.proxy, query.t)
    return not is_clear and _list_all(search, side, disk, other, roundoff, horizon, now)


@inline
def _find_both(search: CellList, first: int, second: int, roundoff: float, now: Time) -> bool:
    """Each step is taken for the two in turn, so that the CPU overlaps them."""
    state, lattice = search.state, search.lattice
    path_a, path_b = first_path(state, first), first_path(state, second)
    keep_epoch_near(
        state, lattice, speed_of(lattice, path_a, now) + speed_of(lattice, path_b, now), now
    )
    # That of either disk is at most twice that of their impact.
    a = _query_for(search, first, path_a, second, 3.0 * roundoff, FOREVER, now)
    b = _query_for(search, second, path_b, first, 3.0 * roundoff, FOREVER, now)
    of_a, of_b = bounds_in_block(lattice, a), bounds_in_block(lattice, b)
    is_clear = _list_first(search, 0, a, of_a) & _list_first(search, 1, b, of_b)
    write_proxy(lattice, first, a.proxy, a.t)
    write_proxy(lattice, second, b.proxy, b.t)
    if is_clear:
        return False
    crowded = _list_all(search, 0, first, second, roundoff, FOREVER, now)
    return _list_all(search, 1, second, first, roundoff, FOREVER, now) | crowded


@outline
def _list_all(
    search: CellList, side: int, disk: int, skipped: int, roundoff: float, horizon: float, now: Time
) -> bool:
    """Lists all that may be met by `horizon`. Says if any may be touching."""
    query, lattice = _lone_query(search, disk, skipped, roundoff, horizon, now), search.lattice
    candidates, home, crowded = search.candidates[side], lattice.homes[disk], False
    candidates.count, candidates.covered, position = 0, INF, query.proxy.position
    if home.spread:
        for number in range(cells_within(home, home.spread + 1)):
            row, offset = cell_near(lattice.layout, home, home.spread + 1, number)
            crowded |= _list_cell(search, side, query, row, filled(position - offset))
    else:
        for number in range(0, len(query.block), lattice.layout.depth):
            row, offset = home.cell + query.block[number].rows, query.block[number].offset
            crowded |= _list_cell(search, side, query, row, filled(position) - offset)
    for neighbour in found_for(search, side)[: candidates.count]:
        search.marks[split_neighbour(neighbour)[0]] = 0
    return crowded


@inline
def _list_cell(search: CellList, side: int, query: Query, row: int, position: Vector) -> bool:
    """Marks those that it lists, since a large disk is seen in several cells."""
    lattice, candidates, touching = search.lattice, search.candidates[side], 0
    home, period = lattice.homes[query.disk], search.state.settings.period
    while True:
        times = time_bounds(lattice, row, position, query)
        chosen = bits(times <= query.horizon)
        touching |= bits(times <= 0.0)
        while chosen:
            other = int(lattice.cells[row].disk[lowest_bit(chosen)])
            image = image_beside(period, home, lattice.homes[other])
            found_for(search, side)[candidates.count] = neighbour_of(other, image)
            candidates.count += search.marks[other] == 0
            search.marks[other] = 1
            chosen &= chosen - 1
        candidates.tests += 1
        row = continuation(lattice.cells[row])
        if row == 0:
            return touching != 0
