"""Giving a disk its next event: the search lists whom it may meet, and those times are solved.

The steps are apart so that, after an impact, each can be taken for both disks in turn.
"""

from collections.abc import Callable
from typing import NamedTuple

from liberty.core.compile import NONE, inline, outline
from liberty.core.compile.tables import prefetch
from liberty.core.maths.clock import INF, Time, after, is_before
from liberty.core.model.events import (
    NO_EVENT,
    OWN_IMAGE,
    RENEWAL,
    SEGMENT_END,
    Event,
    earlier,
    key_of,
    pair_key,
    unpack,
    wait_for,
)
from liberty.core.model.paths import is_curving, series_end
from liberty.core.model.state import ROLLING, TICKED, State
from liberty.core.predict.boundaries import PieceTime, may_cross_seam, obstacle_event, seam_event
from liberty.core.queue.calendar import post
from liberty.core.search.interface import found_for, split_neighbour
from liberty.core.world import World, now_of

PairTime = Callable[[World, int, int, int, Time], Time]

# Costs, in pair tests: of an exact time, of a look at the obstacles, and of a renewal.
EXACT_WORK, OBSTACLE_WORK, RENEWAL_WORK = 4, 80, 100
# Up to about so many disks stay in the CPU's nearer caches, and need no prefetching.
NEAR_DISKS = 3000


class Parting(NamedTuple):
    """A neighbour that a disk has just left, so that the search need not look at it."""

    neighbour: int
    time: float  # within which it cannot be met again
    roundoff: float  # of their impact: any other that is so near makes it one of many


NO_PARTING = Parting(NONE, INF, 0.0)


@inline
def segment_end(state: State, disk: int) -> Event:
    """The event at which a disk's segment ends by itself, if it does."""
    key = key_of(SEGMENT_END, disk, 0, OWN_IMAGE)
    if is_curving(state, disk):
        return earlier(NO_EVENT, series_end(state, disk), key, NONE)
    if len(state.ends) and state.status[disk].mode in (TICKED, ROLLING):
        return earlier(NO_EVENT, state.ends[disk].time, key, NONE)
    return NO_EVENT


@inline
def prefetch_ahead(world: World) -> None:
    """Comes after a search, while the CPU waits for the disks that it has listed."""
    if len(world.queue.pending) > NEAR_DISKS:
        world.search.prefetch()
        prefetch(world.log.entries, world.log.head.count, 4)


@inline
def first_meeting(
    world: World, side: int, disk: int, event: Event, now: Time, time_of: PairTime
) -> Event:
    """`event`, or an earlier one with a disk that the search has listed."""
    for neighbour in found_for(world.search, side)[: world.search.candidates[side].count]:
        other, image = split_neighbour(neighbour)
        time = time_of(world, disk, other, image, now)
        event = earlier(event, time, pair_key(disk, other, image), other)
    return event


@outline
def _look_further(
    world: World, side: int, disk: int, event: Event, horizon: float, parting: Parting, now: Time,
    time_of: PairTime,
) -> Event:  # fmt: skip
    """Likewise, with the rest of those that may be met by `horizon`."""
    search, candidates = world.search, world.search.candidates[side]
    count = search.find_more(side, disk, horizon) if candidates.covered < horizon else 0
    found_for(search, side)[count] = parting.neighbour
    candidates.count = count + (horizon > parting.time)
    return first_meeting(world, side, disk, event, now, time_of)


@inline
def post_next(
    world: World, side: int, disk: int, event: Event, parting: Parting, now: Time,
    pair_time: PairTime, piece_time: PieceTime,
) -> bool:  # fmt: skip
    """Posts the `first_meeting`, or what comes before. Says if an obstacle may be touching now."""
    state, loop, candidates = world.state, world.loop, world.search.candidates[side]
    stay, wait, touching = candidates.stay, wait_for(event, now), False
    if min(wait, stay) > min(candidates.covered, parting.time):
        event = _look_further(world, side, disk, event, min(wait, stay), parting, now, pair_time)
        wait = wait_for(event, now)
    loop.predictions += 1
    loop.tests += candidates.tests + EXACT_WORK * candidates.count
    if not wait < stay:
        renewal = key_of(RENEWAL, disk, 0, OWN_IMAGE)
        event, wait = earlier(event, after(now, stay), renewal, NONE), stay
    if world.queue.pending[disk].near:
        if len(state.wraps) and may_cross_seam(world, disk, now, wait):
            event = seam_event(world, disk, event)
        if len(world.obstacles.pieces):
            event, touching = obstacle_event(world, disk, parting.roundoff, now, event, piece_time)
            world.loop.work += OBSTACLE_WORK
    is_tick = len(state.ends) > 0 and unpack(event.key)[0] == SEGMENT_END
    if is_tick and not (state.ends[disk].is_queued or is_curving(state, disk)):
        event = NO_EVENT
    if is_before(event.time, now):
        event = Event(now, event.key, event.partner)
    post(world.queue, disk, event)
    return touching


@inline
def last_dirty(world: World) -> int:
    return int(world.dirty[world.loop.dirty - 1])


@inline
def predict_last_dirty(
    world: World, own: Event, pair_time: PairTime, piece_time: PieceTime
) -> bool:
    """Posts that disk's next event, which is `own` at the latest. False if the search is full."""
    loop, disk, now = world.loop, last_dirty(world), now_of(world)
    pending = world.queue.pending[disk]
    if pending.expired:
        loop.work += RENEWAL_WORK
        loop.renewals += 1
        if not world.search.renew(disk, now):
            return False
    loop.dirty -= 1
    pending.dirty = pending.expired = False
    world.search.find(0, disk, NONE, 0.0, wait_for(own, now), now)
    prefetch_ahead(world)
    event = first_meeting(world, 0, disk, own, now, pair_time)
    post_next(world, 0, disk, event, NO_PARTING, now, pair_time, piece_time)
    return True
