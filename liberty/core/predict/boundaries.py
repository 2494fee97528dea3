"""When a disk meets an obstacle, or crosses a seam of the periodic region."""

from collections.abc import Callable
from typing import NamedTuple

from liberty.core.language import NONE, Record, inline, outline
from liberty.core.maths.clock import EPSILON, INF, NEVER, Time, after, is_before, later_of
from liberty.core.maths.geometry import Separation, dot, length
from liberty.core.maths.polynomials import Path, bend_within, projection, raised
from liberty.core.model.constraints import piece_constraint
from liberty.core.model.events import (
    OBSTACLE,
    OWN_IMAGE,
    SEAM,
    Event,
    earlier,
    key_of,
    renewal_at,
    wait_for,
)
from liberty.core.model.hulls import is_body, meets_by_levers
from liberty.core.model.kinds import growth_of, radius_at
from liberty.core.model.paths import (
    has_series,
    is_movable,
    is_ticked,
    jerk_of,
    path_at,
    position_at,
)
from liberty.core.model.state import SUPPORTED, State
from liberty.core.model.tolerances import (
    CREEP,
    LENIENCE,
    LENIENT_ROUNDOFFS,
    THIN_SHARE,
    TOUCHING,
    lenient_radius,
    roundoff_at,
)
from liberty.core.obstacles.index import cover_of, has_surfaces, pieces_near, shape_of
from liberty.core.obstacles.measuring import separation_at, shares_tip
from liberty.core.obstacles.shape import Shape, piece_roundoff, reach_for
from liberty.core.predict.pairs import finder_for
from liberty.core.roots.finder import gap_closing
from liberty.core.world import World

# A disk crosses a seam this share of the period beyond it, so that it cannot cross back at once.
OVERSHOOT = 4.0 * EPSILON

PieceTime = Callable[[World, int, int, Time], Time]


class Approach(NamedTuple):
    """How a disk approaches a piece."""

    start: Time  # the later of the disk's and the piece's
    path: Path  # the disk's, expanded about `start`
    reach: float
    gap: float
    roundoff: float
    deepest: float  # the lowest that the gap may ever be


@inline
def approach_along(world: World, disk: int, piece: Record, start: Time, path: Path) -> Approach:
    state, shape = world.state, shape_of(world.obstacles, piece)
    position = path.position if piece.device == NONE else position_at(state, disk, start)
    roundoff = roundoff_at(state.settings, position)
    reach = reach_for(shape, piece, radius_at(state, disk, start), roundoff)
    gap = shape.separation(piece, path.position, reach, start).gap
    deepest = THIN_SHARE * min(reach + gap, reach) - reach if shape.traits.is_thin else -INF
    return Approach(start, path, reach, gap, roundoff + piece_roundoff(piece), deepest)


@inline
def approach_to(world: World, disk: int, piece: Record) -> Approach:
    """Returns a disk's approach to a piece that has no device."""
    start = later_of(world.state.motions[disk].start, (piece.since, 0.0))
    return approach_along(world, disk, piece, start, path_at(world.state, disk, start))


@inline
def is_resolved(world: World, disk: int, start: Time, now: Time) -> bool:
    """Whether an impact at the start of an approach has been dealt with."""
    return world.queue.pending[disk].resolved >= world.loop.first_serial or is_before(start, now)


@inline
def touching_gap(world: World, approach: Approach) -> float:
    """Returns the gap within which the disk counts as touching the piece."""
    return TOUCHING * max(approach.reach, world.state.settings.length) + approach.roundoff


@inline
def gap_once_resolved(world: World, approach: Approach) -> float:
    """Returns the gap of a resolved contact's next impact, a little deeper than it is now."""
    touching = touching_gap(world, approach)
    return max(min(approach.gap, 0.0) - touching, approach.deepest)


@inline
def guard_gap(constraint: Record, allowed: float, gap: float, roundoff: float) -> float:
    """Returns a guard's gap: the slop beyond `allowed`, and always beyond the present `gap`."""
    return min(allowed - constraint.slop, gap - max(CREEP * constraint.slop, roundoff))


@outline
def _gap_if_covered(world: World, disk: int, row: int, approach: Approach) -> float:
    """Returns the gap at which a disk meets a piece that it touches: 0, unless that is covered.

    A covered piece counts only once it is deeper than its cover may be. If it merely shares the
    edge or the corner on which a series holds the disk, the series ends before that.
    """
    state, obstacles, start = world.state, world.obstacles, approach.start
    cover = cover_of(state, obstacles, disk, row, start)
    if cover == row:
        return 0.0
    position, piece = position_at(state, disk, start), obstacles.pieces[row]
    theirs = separation_at(
        state, obstacles, obstacles.pieces[cover], position, approach.reach, start
    )
    if is_supported_by(state, disk, cover):
        own = separation_at(state, obstacles, piece, position, approach.reach, start)
        if shares_tip(state, obstacles, piece, position, own, theirs.normal, start):
            return -INF
    touching = touching_gap(world, approach)
    gap, held = (
        min(theirs.gap, approach.gap, 0.0),
        piece_constraint(state, disk, cover) if is_ticked(state, disk) else NONE,
    )
    if held != NONE:
        return guard_gap(state.constraints[held], state.constraints[held].length, gap, touching)
    return gap - touching


@inline
def covered_gap(world: World, disk: int, row: int, approach: Approach) -> float:
    """Returns 0, or a gap below that if the piece is covered, which may be minus infinity."""
    if not has_surfaces(world.state, world.obstacles):
        return 0.0
    touching = touching_gap(world, approach)
    return _gap_if_covered(world, disk, row, approach) if approach.gap <= touching else 0.0


@inline
def time_at_gap(
    world: World, disk: int, piece: Record, approach: Approach, gap: float, now: Time
) -> Time:
    """Returns when a disk's gap to a piece closes to the value `gap`."""
    if gap == -INF:
        return NEVER
    shape, start, path = shape_of(world.obstacles, piece), approach.start, approach.path
    reach, growth = approach.reach + max(gap, approach.deepest), growth_of(world.state, disk)
    finder = finder_for(world, NONE, disk, start)
    wait = shape.time_of_impact(piece, finder, path, reach, growth, start)
    if wait == 0.0 and is_resolved(world, disk, start, now):
        reach = approach.reach + gap_once_resolved(world, approach)
        finder = finder_for(world, NONE, disk, start)
        wait = shape.time_of_impact(piece, finder, path, reach, growth, start)
    return after(start, wait)


@inline
def is_supported_by(state: State, disk: int, row: int) -> bool:
    """Whether a disk rests on a piece.

    Its series then keeps it there, so no impact is predicted.
    """
    is_supported = has_series(state) and state.status[disk].mode == SUPPORTED
    return is_supported and piece_constraint(state, disk, row) != NONE


@inline
def piece_time(world: World, disk: int, row: int, now: Time) -> Time:
    piece = world.obstacles.pieces[row]
    if is_supported_by(world.state, disk, row):
        return NEVER
    approach = approach_to(world, disk, piece)
    return time_at_gap(world, disk, piece, approach, covered_gap(world, disk, row, approach), now)


@inline
def stays_clear(
    shape: Shape, piece: Record, apart: Separation, path: Path, bend: float, horizon: float
) -> bool:
    """Whether the gap stays open up to `horizon`, by a parabola that bounds it from below.

    This spares most pieces the exact solve.
    """
    closing = dot(path.velocity - piece.velocity, apart.normal)
    if shape.traits.is_concave and shape.traits.is_thin:  # another part of it may be nearer soon
        closing = length(path.velocity)
    elif shape.traits.is_concave:
        speed2 = dot(path.velocity, path.velocity)
        bend += INF if apart.curvature == 0.0 else -apart.curvature * speed2
    return apart.gap > max(0.0, horizon * (closing + horizon * bend) * (1.0 + LENIENCE))


@outline
def obstacle_event(
    world: World, disk: int, roundoff: float, now: Time, event: Event, time_of: PieceTime
) -> tuple[Event, bool]:
    """Returns `event`, or an earlier impact with an obstacle.

    It also returns whether an obstacle may be within `roundoff` of the disk now.
    """
    state, obstacles, settings, touching = world.state, world.obstacles, world.state.settings, False
    if not is_movable(state, disk):
        return event, touching
    path, horizon = path_at(state, disk, now), wait_for(event, now)
    radius = lenient_radius(state, disk, path.position, roundoff)
    radius, growth = radius + LENIENCE * settings.length, max(growth_of(state, disk), 0.0)
    has_meshes = has_surfaces(state, obstacles)
    if has_meshes:
        longest = min(horizon, radius / growth) if growth > 0.0 else horizon
        longest = obstacles.surfaces.start_walk(state, disk, radius + growth * longest, longest)
        if longest < horizon:
            renewal = renewal_at(after(now, longest), disk)
            event, horizon = earlier(event, renewal.time, renewal.key, NONE), longest
    radius += growth * horizon
    bend = bend_within(path, jerk_of(state, disk), horizon)
    sweep, width = path.velocity * horizon, radius + bend * horizon * horizon
    near, index = pieces_near(obstacles, path.position, sweep, width, len(obstacles.pieces)), 0
    while index < len(near) or has_meshes:
        row = (
            int(near[index])
            if index < len(near)
            else obstacles.surfaces.walk(state, disk, radius, horizon)
        )
        if row == NONE:
            break
        piece, index = obstacles.pieces[row], index + 1
        shape = shape_of(obstacles, piece)
        reach = radius + LENIENT_ROUNDOFFS * piece_roundoff(piece)
        key = key_of(OBSTACLE, disk, row, OWN_IMAGE)
        if piece.device != NONE and meets_by_levers(state, disk, piece):
            event = world.rigid.next_event(world, key, INF, event)
            horizon = wait_for(event, now)
            continue
        if piece.device != NONE:
            event, touches = world.devices.piece_event(world, disk, row, reach, event)
            touching, horizon = touching | touches, wait_for(event, now)
            continue
        apart = shape.separation(piece, path.position, reach, now)
        touching |= apart.gap <= 0.0
        if stays_clear(shape, piece, apart, path, bend, horizon):
            continue
        if is_body(state, disk):
            event = world.rigid.next_event(world, key, INF, event)
        else:
            event = earlier(event, time_of(world, disk, row, now), key, NONE)
        horizon = wait_for(event, now)
    return event, touching


@inline
def may_cross_seam(world: World, disk: int, now: Time, horizon: float) -> bool:
    state, period, crosses = world.state, world.state.settings.period, False
    path, half = path_at(state, disk, now), 0.5 * period
    bend = bend_within(path, jerk_of(state, disk), horizon) if len(state.curves) else 0.0
    stray = bend * horizon * horizon
    at_first = abs(path.position - half)
    at_last = abs(path.position - half + horizon * path.velocity)
    for axis in range(len(period)):
        farthest = max(at_first[axis], at_last[axis]) + stray
        crosses |= (period[axis] > 0.0) & (farthest > half[axis] * (1.0 - LENIENCE))
    return crosses


@outline
def seam_event(world: World, disk: int, event: Event) -> Event:
    """Returns `event`, or an earlier crossing of a seam."""
    state, period, start = world.state, world.state.settings.period, world.state.motions[disk].start
    path, finder, stride = path_at(state, disk, start), finder_for(world, NONE, disk, start), 1
    for axis in range(len(period)):
        for step in (-stride, stride):
            if period[axis] > 0.0:
                inward = -state.images[OWN_IMAGE + step].across
                gap = raised(projection(path, inward), period[axis] * (OVERSHOOT + (step > 0)), 0.0)
                time = after(start, gap_closing(finder, gap, inward))
                event = earlier(event, time, key_of(SEAM, disk, 0, OWN_IMAGE + step), NONE)
        stride *= 3
    return event


@inline
def guarded_gap(world: World, disk: int, row: int, approach: Approach) -> float:
    """Returns the gap to a piece at which a disk has its next event: 0, unless it rests on it."""
    state = world.state
    constraint = piece_constraint(state, disk, row)
    if constraint < 0:
        return covered_gap(world, disk, row, approach)
    return guard_gap(
        state.constraints[constraint],
        state.constraints[constraint].length,
        approach.gap,
        approach.roundoff,
    )
