"""Giving a disk its next event: a `look` for those that it may meet, and then exact times.

The two steps are apart so that, after an impact, the CPU can overlap the waits of both disks.
Each disk then has a *side*, 0 or 1, which names its half of the scratch tables.
"""

from liberty.core.compile.decorators import inline, outline, unsigned, wide
from liberty.core.compile.tables import NONE
from liberty.core.model.clock import FOREVER, INF, Time, after, is_before
from liberty.core.model.events import (
    DUE,
    GUARD,
    HOME,
    NO_EVENT,
    PAIR,
    SHELL,
    Event,
    earlier,
    pair_rank,
    rank_of,
    unpack,
)
from liberty.core.model.links import other_end
from liberty.core.model.paths import Path, path_at
from liberty.core.model.state import ROLLING, TICKED
from liberty.core.predict.pairs import (
    boundary_event,
    guard_event,
    horizon_to,
    lenient_radius,
    may_meet_boundary,
    pair_time,
)
from liberty.core.queue.calendar import event_of, post
from liberty.core.search.cells.filter import scan
from liberty.core.search.cells.homes import time_in_berth, time_in_flowing_berth
from liberty.core.search.cells.proxies import keep_epoch_near, sketch_of
from liberty.core.search.interface import list_sighted
from liberty.core.search.lists.filter import sift
from liberty.core.search.lists.grid import split_entry
from liberty.core.search.lists.skins import time_in_shell
from liberty.core.world import World

# The cost of a prediction beside its pair tests, in pair tests.
PREDICTION_WORK = 20
# And that of an exact time.
EXACT_WORK = 4
# A sighted time is a little early, so the true one is nearly always within this factor of it.
CLOSE_BEHIND = 1.03


@inline
def partner_in(world: World, disk: int, rank: int) -> int:
    """The other disk of one of a disk's events, or NONE."""
    kind, first, second, _ = unpack(rank)
    if kind == GUARD:
        return other_end(world.links[second], disk)
    return first + second - disk if kind == PAIR else NONE


@inline
def _stay(world: World, disk: int, path: Path, now: Time) -> float:
    """For how long the disk's shell or berth surely holds it."""
    lattice, is_curved = world.lattice, len(world.paths.curves) > 0
    if len(lattice.cells):
        layout, berth = lattice.layout[0], lattice.berths[unsigned(disk)]
        if layout.flows:
            return time_in_flowing_berth(layout, berth, path, now)
        return time_in_berth(layout, berth, path, is_curved)
    has_jerk = is_curved and world.paths.settings[0].degree > 2
    return time_in_shell(world.search.shells[unsigned(disk)], path[0], path[1], has_jerk)


@inline
def _lasting_event(world: World, disk: int) -> Event:
    if not (len(world.rests) and world.paths.status[disk].mode in (TICKED, ROLLING)):
        return NO_EVENT
    rest = world.rests[disk]
    event = earlier(NO_EVENT, (rest.due_high, rest.due_low), rank_of(DUE, disk, 0, HOME))
    if rest.bonds == 0 or not world.journal.desk[0].guarded:
        return event
    return guard_event(world.paths, world.links, world.scratch, disk, wide(rest.first_link), event)


@inline
def look(
    world: World, side: int, disk: int, path: Path, partner: int, blur: float, now: Time
) -> bool:
    """Fills a side's outlook. Says whether any disk may be within `blur` now.

    The entry `partner`, unless it is NONE, is left out.
    """
    paths, outlook, desk = world.paths, world.outlooks[unsigned(side)], world.journal.desk[0]
    outlook.stay = horizon = min(_stay(world, disk, path, now), FOREVER)
    if len(world.rests):
        outlook.high, outlook.low, outlook.rank = event = _lasting_event(world, disk)
        horizon = min(horizon, horizon_to(event, now))
    motion = paths.motions[unsigned(disk)]
    radius = lenient_radius(paths.settings[0], motion, path[0][0], path[1][0], blur)
    desk.predictions += 1
    desk.work += PREDICTION_WORK
    if len(world.lattice.cells) == 0:
        outlook.count, crowded = sift(world, side, disk, path, radius, partner, now, horizon)
        outlook.covered = INF
        desk.tests += world.search.shells[unsigned(disk)].count
        return crowded
    pair = (disk, split_entry(partner)[0] if partner >= 0 else disk)
    sketch = sketch_of(world.lattice, disk, path, motion.radius)
    outlook.sightings, first = scan(world.lattice, side, pair, sketch, radius, now, horizon)
    outlook.covered = min(max(first * CLOSE_BEHIND, 0.0), horizon)
    outlook.count = list_sighted(world, side, disk, -INF, outlook.covered)
    desk.tests += outlook.sightings
    return first <= 0.0


@outline
def _look_further(world: World, side: int, disk: int, horizon: float, partner: int) -> int:
    """Lists the rest of those that may be met by `horizon`, and `partner` unless it is NONE."""
    covered, count = world.outlooks[side].covered, 0
    if covered < horizon:
        count = list_sighted(world, side, disk, covered, horizon)
    world.search.found[side, count] = partner
    return count + (partner >= 0)


@inline
def _first_meeting(
    world: World, side: int, disk: int, partner: int, parted: float, now: Time
) -> tuple[Event, float]:
    """The earliest event with another disk or of lasting contact, and the time until it."""
    outlook, found = world.outlooks[unsigned(side)], world.search.found
    event = event_of(outlook) if len(world.rests) else NO_EVENT
    count, covered = outlook.count, min(outlook.covered, parted)
    while True:
        world.journal.desk[0].tests += EXACT_WORK * count
        for index in range(count):
            other, image = split_entry(found[unsigned(side), unsigned(index)])
            if len(world.rests) and world.queue.agenda[unsigned(other)].dirty:
                continue  # it is about to look for itself, as all of an island do at a tick
            time = pair_time(world, disk, other, image, now)
            event = earlier(event, time, pair_rank(disk, other, image))
        wait = horizon_to(event, now)
        horizon = min(wait, outlook.stay)
        if horizon <= covered:
            return event, wait
        returning = partner if horizon > parted else NONE
        count, covered = _look_further(world, side, disk, horizon, returning), INF


@inline
def decide(
    world: World, side: int, disk: int, partner: int, parted: float, blur: float, now: Time
) -> bool:
    """Posts the next event of a disk that has looked. Says if an obstacle may be within `blur`.

    The entry `partner`, which the look left out, cannot be met within the time `parted`.
    """
    paths, desk, agenda = world.paths, world.journal.desk[0], world.queue.agenda
    item, stay, touching = agenda[unsigned(disk)], world.outlooks[unsigned(side)].stay, False
    event, wait = _first_meeting(world, side, disk, partner, parted, now)
    if not wait < stay:
        event, wait = earlier(event, after(now, stay), rank_of(SHELL, disk, 0, HOME)), stay
    if item.near and may_meet_boundary(world, disk, now, wait):
        event, touching = boundary_event(
            paths, world.obstacles, world.links, world.rests, world.scratch,
            disk, item.judged >= desk.first_serial, blur, now, event,
        )  # fmt: skip
        desk.work += 4 * PREDICTION_WORK
    if len(world.rests) and unpack(event[2])[0] == DUE and not world.rests[disk].wakes:
        event = NO_EVENT  # another disk of the island holds the tick
    if is_before((event[0], event[1]), now):
        event = (now[0], now[1], event[2])
    other = partner_in(world, disk, event[2])
    item.seen = agenda[unsigned(other if other >= 0 else disk)].version
    post(world.queue, disk, event)
    return touching


@inline
def schedule(world: World, disk: int, now: Time) -> None:
    """Posts the next event of one disk by itself."""
    path = path_at(world.paths, disk, now)
    keep_epoch_near(world.paths, world.lattice, path, now)
    look(world, wide(0), disk, path, wide(NONE), 0.0, now)
    decide(world, wide(0), disk, wide(NONE), INF, 0.0, now)
