"""When a pair with lever arms next meets.

The search starts when the circles round the two things first touch, and goes on in *windows* of a
few radians. Windows lie on a grid that starts there, so a time of impact depends on the segments
alone, and not on when it was asked for.
"""

import numpy as np

from liberty.core.hulls.advancement import FEATURE_BITS, Goal, Trial, first_closing, time_to_travel
from liberty.core.hulls.convex import pairing_of
from liberty.core.hulls.poses import Pair, jerks_within, poses_at, window_for
from liberty.core.language import NONE, inline, outline
from liberty.core.maths.clock import (
    FOREVER,
    INF,
    NEVER,
    Time,
    after,
    between,
    is_before,
    later_of,
)
from liberty.core.maths.geometry import dot, length
from liberty.core.maths.polynomials import difference, is_straight
from liberty.core.model.constraints import pair_constraint
from liberty.core.model.devices import is_selective, start_beside
from liberty.core.model.events import PAIR, Event, earlier, renewal_at, unpack
from liberty.core.model.paths import is_curving, path_at, series_end
from liberty.core.model.records.constraints import CONTACT
from liberty.core.model.records.hulls import CONVEX, HALF_PLANE
from liberty.core.model.state import State
from liberty.core.model.tolerances import CREEP, CRUSHING, lenient_radius, slop_for
from liberty.core.obstacles.index import shape_of
from liberty.core.predict.boundaries import is_resolved
from liberty.core.predict.pairs import (
    RelativeMotion,
    are_resolved,
    entry_time,
    finder_for,
    reach_of,
)
from liberty.core.rigid.touching import distance_between, is_on_series, next_lasting, pair_for
from liberty.core.world import World, now_of

# The search pauses after this many windows, and goes on at their end.
WINDOWS = 8
# The cost of a step of the search, in pair tests.
STEP_WORK = 40
# Circles have parted once their squared distance is this many times their squared reach.
SURELY_CLEAR = 1.0 + 2.0**-10


@inline
def _start_of(state: State, pair: Pair) -> Time:
    if pair.b.disk == NONE:
        return start_beside(state, pair.a.disk, state.pieces[pair.b.piece])
    return later_of(state.motions[pair.a.disk].start, state.motions[pair.b.disk].start)


@inline
def _end_of(state: State, pair: Pair) -> Time:
    end = NEVER
    for disk in (pair.a.disk, pair.b.disk):
        if is_curving(state, disk) and is_before(series_end(state, disk), end):
            end = series_end(state, disk)
    return end


@inline
def _wait_for_circles(world: World, pair: Pair, time: Time) -> float:
    """Returns how long after `time` a pair's circles touch, or 0 if that is not known."""
    state, a, b = world.state, pair.a.disk, pair.b.disk
    path = path_at(state, a, time)
    reach = lenient_radius(state, a, path.position, 0.0)
    if b != NONE:
        other = path_at(state, b, time)
        reach += lenient_radius(state, b, other.position, 0.0)
        motion = RelativeMotion(time, difference(other, path, pair.b.shift), 0.0)
        return (
            entry_time(world, a, b, motion, reach) if length(motion.path.position) > reach else 0.0
        )
    piece = world.obstacles.pieces[pair.b.piece]
    shape = shape_of(world.obstacles, piece)
    if piece.device != NONE or shape.separation(piece, path.position, reach, time).gap <= 0.0:
        return 0.0
    return shape.time_of_impact(piece, finder_for(world, NONE, a, time), path, reach, 0.0, time)


@inline
def _time_to_part(state: State, pair: Pair, now: Time) -> float:
    """Returns a time after which a pair's circles stay apart, if they move in straight lines."""
    a, b = pair.a.disk, pair.b.disk
    if b == NONE or is_curving(state, a) or is_curving(state, b):
        return INF
    own, other = path_at(state, a, now), path_at(state, b, now)
    path = difference(other, own, pair.b.shift)
    square = dot(path.velocity, path.velocity)
    if not (is_straight(path) and square > 0.0):
        return INF
    reach = lenient_radius(state, a, own.position, 0.0)
    reach += lenient_radius(state, b, other.position, 0.0)
    room = SURELY_CLEAR * reach * reach - dot(path.position, path.position)
    along = dot(path.position, path.velocity)
    return (np.sqrt(max(along * along + square * room, 0.0)) - along) / square


@inline
def _plain_goal(world: World, pair: Pair, start: Time, is_first: bool) -> Goal:
    """Returns the goal of the pairings that have no lasting contact, for a window from `start`."""
    state, a, now, slop = world.state, pair.a.disk, now_of(world), slop_for(world.state, pair.size)
    if pair.b.disk != NONE:
        is_new = not (is_first and are_resolved(world, a, pair.b.disk, start, now))
        return Goal(0.0, 0.0, 0, 0, is_new, False, -INF, slop)
    row = state.pieces[pair.b.piece].device
    is_new = not (is_first and is_resolved(world, a, start, now))
    passing = -INF
    if row != NONE and is_selective(state.devices[row]):
        passes = is_first and world.devices.passes(world, a, pair.b.piece, start)
        passing = CREEP * slop if passes else -CRUSHING * slop
    return Goal(0.0, 0.0, 0, 0, is_new, row != NONE and state.devices[row].absorbs, passing, slop)


@inline
def _goal_for(world: World, pair: Pair, a: int, b: int, plain: Goal) -> tuple[Goal, bool]:
    """Returns the goal of two parts, and whether they can meet at all.

    On ticks a lasting contact has a guard. A series keeps its contacts closed, and ends before
    they move to other features. So convex parts can then only come to lie flat on each other.
    """
    state, parts = world.state, world.rigid.geometry.parts
    row, held, held_on_b, count = next_lasting(state, pair, a, b, NONE), 0, 0, 0
    if row == NONE:
        return plain, True
    first = state.constraints[row]
    if not is_on_series(state, pair):
        floor, creep = first.length - first.slop, CREEP * first.slop
        return Goal(floor, creep, 0, 0, plain.is_new, False, -INF, plain.slop), True
    while row >= 0:
        held |= 1 << min(int(state.constraints[row].feature_a), FEATURE_BITS)
        held_on_b |= 1 << min(int(state.constraints[row].feature_b), FEATURE_BITS)
        count, row = count + 1, next_lasting(state, pair, a, b, row)
    own, other = parts[pair.a.first + a], parts[pair.b.first + b]
    may_tip = (first.feature_a & 1 and other.corners > 1) or (
        first.feature_b & 1 and own.corners > 1
    )
    may_meet = other.form not in (CONVEX, HALF_PLANE) or (count == 1 and may_tip)
    return Goal(0.0, 0.0, held, held_on_b, plain.is_new, False, -INF, plain.slop), bool(may_meet)


@outline
def _wait_in_window(
    world: World, pair: Pair, start: Time, span: float, horizon: float, is_first: bool
) -> float:
    state, geometry, first = world.state, world.rigid.geometry, INF
    jerks = jerks_within(state, pair, start, min(span, FOREVER))
    plain, poses = _plain_goal(world, pair, start, is_first), poses_at(state, pair, start)
    pairings = pair.a.parts * pair.b.parts
    for index in range(pairings):
        a, b, within = index // pair.b.parts, index % pair.b.parts, min(horizon, first)
        if pairings > 1:
            pairing = pairing_of(geometry, pair, a, b, poses)
            trial = Trial(poses, jerks, min(span, FOREVER), 0.0, 0.0, False)
            distance = distance_between(world, pairing, poses)
            if distance > 0.0 and time_to_travel(geometry, pairing, trial, distance) >= min(
                within, trial.span
            ):
                continue
        goal, may_meet = _goal_for(world, pair, a, b, plain)
        if may_meet:
            wait, steps = first_closing(
                state, geometry, pair, (a, b), goal, start, poses, span, jerks, within
            )
            first, world.loop.work = min(first, wait), world.loop.work + STEP_WORK * steps
    return first


@inline
def _can_meet(state: State, key: int) -> bool:
    kind, a, b, image = unpack(key)
    if kind != PAIR:
        return True
    row = pair_constraint(state, a, b, image) if reach_of(state, a, b) > 0.0 else NONE
    return reach_of(state, a, b) > 0.0 and (row == NONE or state.constraints[row].kind == CONTACT)


@outline
def next_event(world: World, key: int, stay: float, event: Event) -> Event:
    state, now = world.state, now_of(world)
    if not _can_meet(state, key):
        return event
    pair = pair_for(world, key)
    start, end = _start_of(state, pair), _end_of(state, pair)
    wait, last = _wait_for_circles(world, pair, start), min(between(now, event.time), stay)
    origin = after(start, wait)
    if origin[0] == INF or between(now, origin) > last:
        return event
    window, last = window_for(state, pair, origin), min(last, _time_to_part(state, pair, now))
    count = max(np.ceil(between(origin, now) / window) - 1.0, 0.0)
    for _ in range(WINDOWS):
        begin = after(origin, count * window) if count > 0.0 else origin
        if not is_before(begin, end) or between(now, begin) > last:
            return event
        skipped = np.floor(_wait_for_circles(world, pair, begin) / window) if count > 0.0 else 0.0
        if skipped == 0.0:
            span, horizon = min(window, between(begin, end)), last - between(now, begin)
            found = _wait_in_window(world, pair, begin, span, horizon, count == 0.0 and wait == 0.0)
            if found < INF or window == INF:
                return earlier(event, after(begin, found), key, NONE) if found < INF else event
        count += max(skipped, 1.0)
    renewal = renewal_at(after(origin, count * window), pair.a.disk)
    return earlier(event, renewal.time, renewal.key, NONE) if renewal.time[0] < INF else event
