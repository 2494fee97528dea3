"""The event loop of exact motion. It allocates nothing, and returns when it needs anything."""

from liberty.core.compile.decorators import entry, inline
from liberty.core.impact.gather import in_island
from liberty.core.impact.general import impact, quick_impact
from liberty.core.log.entries import CROSS
from liberty.core.log.writer import (
    ARRIVED,
    BUDGET_SPENT,
    GOING,
    HANDOVER,
    SHORT_OF_NEIGHBOURS,
    change,
    mark_dirty,
    now_of,
    open_instant,
)
from liberty.core.model.clock import Time, is_before
from liberty.core.model.events import DUE, GUARD, MAX_ID, PAIR, SEAM, SHELL, across, unpack
from liberty.core.model.state import ROLLING, Paths
from liberty.core.predict.schedule import partner_in, schedule
from liberty.core.queue.batches import next_disk
from liberty.core.search.cells.slots import Lattice
from liberty.core.search.lists.skins import renew_berth, renew_shell
from liberty.core.search.prefetch import fetch_ahead
from liberty.core.world import World

RENEWAL_WORK = 100


@inline
def _predict_one(world: World) -> int:
    """Gives the last dirty disk its next event."""
    journal, desk, now = world.journal, world.journal.desk[0], now_of(world.journal)
    disk = journal.dirty[desk.dirty - 1] & MAX_ID
    if journal.agenda[disk].expired:
        desk.work += RENEWAL_WORK
        desk.renewals += 1
        uses_cells = len(world.lattice.cells) > 0
        if not (renew_berth(world, disk, now) if uses_cells else renew_shell(world, disk, now)):
            return SHORT_OF_NEIGHBOURS
    desk.dirty -= 1
    journal.agenda[disk].dirty = journal.agenda[disk].expired = 0
    schedule(world, disk, now)
    return GOING


@inline
def _is_stale(world: World, disk: int) -> bool:
    agenda = world.queue.agenda
    other = partner_in(world, disk, agenda[disk].rank)
    return other >= 0 and agenda[other].version != agenda[disk].seen


@inline
def _needs_islands(world: World, rank: int) -> bool:
    kind, first, second, _ = unpack(rank)
    if kind in (DUE, GUARD) or in_island(world.paths, first):
        return True
    if kind == SEAM:
        return world.paths.status[first].mode == ROLLING
    return kind == PAIR and in_island(world.paths, second)


@inline
def cross(world: World, disk: int, image: int) -> None:
    judged = world.queue.agenda[disk].judged
    across_x, across_y = across(image)
    change(world.paths, world.journal, CROSS, disk, across_x, across_y)
    world.queue.agenda[disk].judged = judged
    world.queue.agenda[disk].expired = 1


@inline
def _handle(world: World, disk: int, now: Time) -> int:
    """Handles a disk's event, which is the first in the queue."""
    rank = world.queue.agenda[disk].rank
    kind, _, _, image = unpack(rank)
    if kind == SHELL or _is_stale(world, disk):
        world.queue.agenda[disk].expired = kind == SHELL
        mark_dirty(world.journal, disk)
        return GOING
    status = open_instant(world.journal)
    if status != GOING:
        return status
    world.journal.desk[0].event = rank
    if len(world.rests) and _needs_islands(world, rank):
        mark_dirty(world.journal, disk)
        return HANDOVER
    if kind == SEAM:
        cross(world, disk, image)
        return GOING
    if kind == PAIR and quick_impact(world, rank, now):
        return GOING
    return _slow_impact(world, disk, rank)


@inline
def _slow_impact(world: World, disk: int, rank: int) -> int:
    # The quick path may have left events of its own, and a fixed disk's path does not change.
    kind, first, second, _ = unpack(rank)
    mark_dirty(world.journal, disk)
    if kind == PAIR and world.paths.motions[first + second - disk].inverse_mass > 0.0:
        mark_dirty(world.journal, first + second - disk)
    return impact(world, rank)


@inline
def _run(world: World) -> int:
    desk, clock = world.journal.desk[0], world.journal.clock[0]
    status = GOING
    while status == GOING:
        if desk.work + desk.tests >= desk.work_limit:
            return BUDGET_SPENT
        if desk.dirty > 0:
            status = _predict_one(world)
            continue
        disk = next_disk(world.queue)
        if disk < 0:
            return ARRIVED
        now = (world.queue.agenda[disk].high, world.queue.agenda[disk].low)
        if is_before((desk.limit_high, desk.limit_low), now):
            return ARRIVED
        clock.now_high, clock.now_low = now
        fetch_ahead(world, disk)
        status = _handle(world, disk, now)
    return status


@entry
def run(world: World) -> int:
    """Handles events up to the desk's limit, and says why it stopped."""
    paths = world.paths
    if len(paths.curves) or len(paths.turns) or len(world.rests):
        return _run(world)
    # The same loop again, with tables that the compiler can see are empty, sheds their branches.
    straight = Paths(
        paths.settings, paths.motions, paths.curves[:0], paths.turns[:0], paths.wraps,
        paths.status, paths.drives[:0],
    )  # fmt: skip
    lattice = world.lattice
    unbent = Lattice(lattice.layout, lattice.cells, lattice.bends[:0], *lattice[3:])
    return _run(World(straight, unbent, world.rests[:0], *world[3:]))
