"""Giving a disk its next event: a broad phase lists those that it may meet, a narrow phase solves.

The two are apart so that, after an impact, both disks' broad phases can come first.
"""

from collections.abc import Callable
from typing import NamedTuple

from liberty.core.compile import NONE, inline, outline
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

# Costs, in pair tests: of a prediction beside those, of an exact time, and of a renewal.
PREDICTION_WORK, EXACT_WORK, RENEWAL_WORK = 20, 4, 100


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
def broad_phase(
    world: World, side: int, disk: int, own: Event, parting: Parting, now: Time
) -> bool:
    """Lists whom a disk may meet before its `own` event. Says if any may be touching now."""
    search, loop = world.search, world.loop
    crowded = search.find(side, disk, parting.neighbour, parting.roundoff, wait_for(own, now), now)
    loop.predictions += 1
    loop.work += PREDICTION_WORK
    loop.tests += search.candidates[side].tests
    return crowded


@outline
def _list_further(world: World, side: int, disk: int, horizon: float, parting: Parting) -> int:
    """Lists the rest of those that may be met by `horizon`."""
    search, count = world.search, 0
    if search.candidates[side].covered < horizon:
        count = search.find_more(side, disk, horizon)
    found_for(search, side)[count] = parting.neighbour
    return count + (horizon > parting.time)


@inline
def _first_meeting(
    world: World, side: int, disk: int, event: Event, parting: Parting, now: Time, time_of: PairTime
) -> tuple[Event, float]:
    """`event`, or an earlier one with another disk; and the time until it."""
    candidates, found = world.search.candidates[side], found_for(world.search, side)
    count, covered = candidates.count, min(candidates.covered, parting.time)
    while True:
        world.loop.tests += EXACT_WORK * count
        for index in range(count):
            other, image = split_neighbour(found[index])
            time = time_of(world, disk, other, image, now)
            event = earlier(event, time, pair_key(disk, other, image), other)
        wait = wait_for(event, now)
        horizon = min(wait, candidates.stay)
        if horizon <= covered:
            return event, wait
        count, covered = _list_further(world, side, disk, horizon, parting), INF


@inline
def narrow_phase(
    world: World, side: int, disk: int, own: Event, parting: Parting, now: Time,
    pair_time: PairTime, piece_time: PieceTime,
) -> bool:  # fmt: skip
    """Posts the disk's next event. Says if an obstacle may be touching now."""
    state, stay, touching = world.state, world.search.candidates[side].stay, False
    event, wait = _first_meeting(world, side, disk, own, parting, now, pair_time)
    if not wait < stay:
        renewal = key_of(RENEWAL, disk, 0, OWN_IMAGE)
        event, wait = earlier(event, after(now, stay), renewal, NONE), stay
    if world.queue.pending[disk].near:
        if len(state.wraps) and may_cross_seam(world, disk, now, wait):
            event = seam_event(world, disk, event)
        if len(world.obstacles.pieces):
            event, touching = obstacle_event(world, disk, parting.roundoff, now, event, piece_time)
            world.loop.work += 4 * PREDICTION_WORK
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
    broad_phase(world, 0, disk, own, NO_PARTING, now)
    narrow_phase(world, 0, disk, own, NO_PARTING, now, pair_time, piece_time)
    return True
