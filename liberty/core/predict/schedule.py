"""Giving a disk its next event: the search lists what it may meet, and those times are solved.

The steps are separate functions, so that after an impact each step can be taken for both disks in
turn.
"""

from collections.abc import Callable
from typing import NamedTuple

from liberty.core.language import NONE, inline, outline
from liberty.core.language.tables import prefetch
from liberty.core.maths.clock import (
    EPSILON,
    FOREVER,
    INF,
    NEVER,
    Time,
    after,
    between,
    is_before,
    is_same,
)
from liberty.core.maths.polynomials import is_straight
from liberty.core.model.events import (
    NO_EVENT,
    OWN_IMAGE,
    PAIR,
    RENEWAL,
    SEGMENT_END,
    Event,
    earlier,
    is_of_pair,
    key_of,
    opposite,
    pair_key,
    renewal_at,
    unpack,
    wait_for,
)
from liberty.core.model.hulls import has_levers, is_levered
from liberty.core.model.kinds import acts_from_afar, swelling_between
from liberty.core.model.paths import has_series, is_curving, series_end
from liberty.core.model.state import TICKED, State
from liberty.core.predict.boundaries import PieceTime, may_cross_seam, obstacle_event, seam_event
from liberty.core.predict.pairs import reach_of, relative_motion
from liberty.core.queue.calendar import post
from liberty.core.queue.days import upcoming
from liberty.core.roots.closed_forms import straight_closing
from liberty.core.roots.finder import OUTSIDE
from liberty.core.search.interface import Upcoming, found_for, neighbour_of, split_neighbour
from liberty.core.world import World, is_lasting, now_of

PairTime = Callable[[World, int, int, int, Time], Time]

# Costs, in pair tests: of an exact time, of a look at the obstacles, and of a renewal.
EXACT_WORK, OBSTACLE_WORK, RENEWAL_WORK = 4, 80, 100
# Up to about this many disks stay in the CPU's nearer caches, and need no prefetching.
NEAR_DISKS = 3000


class Parting(NamedTuple):
    """A neighbour that a disk has just left, so that the search need not look at it."""

    neighbour: int
    time: float  # the two cannot meet again within this time
    roundoff: float  # that of their impact; a third body this near takes part in it


NO_PARTING = Parting(NONE, INF, 0.0)


@inline
def segment_end(state: State, disk: int) -> Event:
    """Returns the event at which a disk's segment ends by itself, if it does."""
    key = key_of(SEGMENT_END, disk, 0, OWN_IMAGE)
    if is_curving(state, disk):
        return earlier(NO_EVENT, series_end(state, disk), key, NONE)
    if len(state.ends) and state.status[disk].mode == TICKED:
        return earlier(NO_EVENT, state.ends[disk].time, key, NONE)
    return NO_EVENT


@inline
def _disks_ahead(world: World, ahead: int) -> tuple[int, int]:
    """Guesses the disks of the event that is this many places ahead in the queue."""
    kind, first, second, _ = unpack(world.queue.pending[upcoming(world.queue, ahead)].key)
    return first, second if is_of_pair(kind) else first


@inline
def prefetch_ahead(world: World) -> None:
    """Prefetches for coming events.

    Call it after a search, while the CPU waits for that one's disks.
    """
    if len(world.queue.pending) <= NEAR_DISKS:
        return
    if world.loop.dirty > 6:
        soon, later = int(world.dirty[world.loop.dirty - 3]), int(world.dirty[world.loop.dirty - 6])
        world.search.prefetch(Upcoming((soon, soon), (later, later, later, later)))
    else:
        (a, b), (c, d) = _disks_ahead(world, 5), _disks_ahead(world, 6)
        world.search.prefetch(Upcoming(_disks_ahead(world, 2), (a, b, c, d)))
        prefetch(world.log.entries, world.log.head.count, 4)


@inline
def _with_partner(found: Event, old: Event, disk: int, other: int) -> Event:
    """Makes an event that a pair has given belong to one of its disks."""
    if found.key == old.key and is_same(found.time, old.time):
        return old
    is_renewal = unpack(found.key)[0] == RENEWAL
    return renewal_at(found.time, disk) if is_renewal else Event(found.time, found.key, other)


@inline
def _first_meeting(
    world: World, side: int, disk: int, event: Event, parting: Parting, now: Time, time_of: PairTime
) -> tuple[Event, float]:
    """Returns `event` or an earlier impact with another disk, and the time until it."""
    candidates, found = world.search.candidates[side], found_for(world.search, side)
    count, covered = candidates.count, min(candidates.covered, parting.time)
    while True:
        world.loop.tests += EXACT_WORK * count
        for neighbour in found[:count]:
            other, image = split_neighbour(neighbour)
            key = pair_key(disk, other, image)
            if acts_from_afar(world.state) and not world.queue.pending[other].dirty:
                event = world.laws.next_pair_event(world, key, other, event)
            if not is_levered(world.state, key):
                event = earlier(event, time_of(world, disk, other, image, now), key, other)
            elif not world.queue.pending[other].dirty:  # or that is about to predict for itself
                found_event = world.rigid.next_event(world, key, candidates.stay, event)
                event = _with_partner(found_event, event, disk, other)
        wait = wait_for(event, now)
        horizon = min(wait, candidates.stay)
        if horizon <= covered:
            return event, wait
        count = world.search.find_more(side, disk, horizon) if candidates.covered < horizon else 0
        found[count] = parting.neighbour
        count, covered = count + (horizon > parting.time), INF


@outline
def post_next(
    world: World, side: int, disk: int, own: Event, parting: Parting, now: Time,
    pair_time: PairTime, piece_time: PieceTime,
) -> bool:  # fmt: skip
    """Posts the disk's next event, `own` at the latest. True if an obstacle may be touching now."""
    state, stay, touching = world.state, world.search.candidates[side].stay, False
    event, wait = _first_meeting(world, side, disk, own, parting, now, pair_time)
    if not wait < stay:
        renewal = renewal_at(after(now, stay), disk)
        event, wait = earlier(event, renewal.time, renewal.key, NONE), stay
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
def usual_event(
    world: World, side: int, disk: int, parting: Parting, now: Time
) -> tuple[Event, float]:
    """Returns a disk's event with its only candidate, if a square root is enough to find that.

    It is NO_EVENT if there is no candidate, and comes `now` if this shortcut does not apply. The
    second result is a time within which the disk that it has parted from cannot come first.
    """
    state, count = world.state, world.search.candidates[side].count
    if count > 1 or is_lasting(world) or has_series(state) or has_levers(state):
        return Event(now if count else NEVER, 0, NONE), parting.time
    if acts_from_afar(state):
        return world.laws.usual_event(
            world, side, disk, NONE if parting.time else parting.neighbour
        )
    if count == 0:
        return NO_EVENT, parting.time
    other, image = split_neighbour(found_for(world.search, side)[0])
    motion = relative_motion(state, disk, other, state.images[image].shift)
    path, reach = motion.path, reach_of(state, disk, other)
    growth, wait = swelling_between(state, disk, other) if reach > 0.0 else 0.0, INF
    if is_straight(path):
        wait = straight_closing(path.position, path.velocity, reach, growth, OUTSIDE)
    time = after(motion.start, wait) if wait < FOREVER else now
    return Event(time, pair_key(disk, other, image), other), parting.time


@inline
def post_usual(world: World, side: int, disk: int, event: Event, parted: float, now: Time) -> bool:
    """Does for most disks what `post_next` would, given their `usual_event`. False if it cannot.

    It counts the prediction either way.
    """
    candidates, pending = world.search.candidates[side], world.queue.pending[disk]
    wait, stay, covered = between(now, event.time), candidates.stay, min(candidates.covered, parted)
    world.loop.predictions += 1
    world.loop.tests += candidates.tests
    candidates.tests = 0
    if not (wait > 0.0 and min(wait, stay) <= covered):
        return False
    if pending.near and (
        len(world.obstacles.pieces) or may_cross_seam(world, disk, now, min(wait, stay))
    ):
        return False
    if wait < stay:
        post(world.queue, disk, event)
        pending.idle_until = (
            0.0 if pending.near else now[0] + min(covered, stay) - 4.0 * EPSILON * now[0]
        )
    else:
        post(world.queue, disk, renewal_at(after(now, stay), disk))
    return True


@inline
def last_dirty(world: World) -> int:
    return int(world.dirty[world.loop.dirty - 1])


@inline
def _parting_of(world: World, disk: int) -> Parting:
    """Returns the neighbour that a disk on a series has just met.

    That pair is solved for only once, by whichever of the two is predicted last.
    """
    (kind, a, b, image), pending = unpack(world.loop.event), world.queue.pending
    has_met = is_curving(world.state, disk) and kind == PAIR and disk in (a, b)
    if not (has_met and pending[a].resolved == pending[b].resolved == world.loop.serial):
        return NO_PARTING
    neighbour = neighbour_of(b, image) if disk == a else neighbour_of(a, opposite(image))
    return Parting(neighbour, INF if pending[a + b - disk].dirty else -INF, 0.0)


@inline
def predict_last_dirty(
    world: World, own: Event, pair_time: PairTime, piece_time: PieceTime
) -> bool:
    """Posts the last dirty disk's next event, `own` at the latest. False if the search is full."""
    loop, disk, now = world.loop, last_dirty(world), now_of(world)
    pending = world.queue.pending[disk]
    if pending.expired:
        loop.work += RENEWAL_WORK
        loop.renewals += 1
        if not world.search.renew(disk, now):
            return False
    loop.dirty -= 1
    pending.dirty = pending.expired = False
    parting = _parting_of(world, disk)
    world.search.find(0, disk, parting.neighbour, 0.0, wait_for(own, now), now)
    prefetch_ahead(world)
    event, parted = Event(now, 0, NONE), INF
    if own.time[0] == INF:
        event, parted = usual_event(world, 0, disk, NO_PARTING, now)
    if not post_usual(world, 0, disk, event, parted, now):
        post_next(world, 0, disk, own, parting, now, pair_time, piece_time)
    return True
