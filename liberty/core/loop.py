"""The event loop. It leaves anything that concerns ticks, or starts a series, to a solver."""

from liberty.core.changes import cross_seam, mark_dirty, open_instant
from liberty.core.constraining import redirect_to_cover
from liberty.core.impact.general import impact
from liberty.core.impact.quick import quick_impact
from liberty.core.language import NONE, inline, kernel, outline
from liberty.core.language.intrinsics import assume
from liberty.core.log.watch import is_watched
from liberty.core.maths.clock import between, is_before, rounded_up
from liberty.core.maths.geometry import norm1
from liberty.core.model.events import (
    OBSTACLE,
    PAIR,
    RENEWAL,
    SEAM,
    SEGMENT_END,
    STEP_IN,
    renewal_at,
    unpack,
)
from liberty.core.model.kinds import (
    acts_from_afar,
    has_laws,
    has_ranges,
    intercepts_impact,
)
from liberty.core.model.outcomes import (
    ARRIVED,
    BUDGET_SPENT,
    GOING,
    ORDINARY,
    RATTLING,
    SHORT_OF_LASTING,
    SHORT_OF_NEIGHBOURS,
    SHORT_OF_TICK_SOLVER,
)
from liberty.core.model.paths import is_movable, is_ticked, on_series
from liberty.core.model.state import FIXED, State
from liberty.core.model.tolerances import size_of_disk
from liberty.core.obstacles.index import has_surfaces
from liberty.core.predict.boundaries import piece_time
from liberty.core.predict.pairs import pair_time
from liberty.core.predict.schedule import last_dirty, predict_last_dirty, segment_end
from liberty.core.progress import count_event, is_zeno
from liberty.core.queue.calendar import is_stale, post
from liberty.core.queue.days import next_disk
from liberty.core.world import (
    CONTINUE,
    HANDLE,
    NO_TASK,
    PREDICT,
    SETTLE,
    World,
    is_budget_spent,
    is_lasting,
    now_of,
)


@kernel
def run(world: World) -> int:
    """Handles events up to the loop's limit, and returns the outcome that stopped it."""
    state = world.state
    if len(state.curves) | len(state.contact_states) | len(state.hulls) | has_ranges(state):
        return _run(world)
    # In this second copy of the loop, the compiler drops the branches for curves and solvers.
    assume(len(world.state.curves) == 0)
    assume(not is_lasting(world))
    assume(len(world.state.hulls) == 0)
    assume(not acts_from_afar(world.state))
    assume(len(world.state.growths) == 0)
    return _run(world)


@inline
def _run(world: World) -> int:
    outcome = GOING
    while outcome == GOING:
        if world.loop.task != NO_TASK:
            outcome = _hand_over(world)
        elif is_budget_spent(world):
            outcome = BUDGET_SPENT
        elif world.loop.dirty > 0:
            outcome = _predict(world)
        else:
            outcome = _next_event(world)
    return outcome


@inline
def _hand_over(world: World) -> int:
    if world.loop.task == SETTLE and not is_lasting(world):
        return SHORT_OF_LASTING
    if world.loop.task >= CONTINUE:
        return world.series.take_over(world)
    return world.ticks.take_over(world) if world.loop.has_tick_solver else SHORT_OF_TICK_SOLVER


@inline
def _may_have_guards(world: World, disk: int) -> bool:
    is_anchor = world.state.status[disk].mode == FIXED and world.loop.has_tick_solver
    return is_anchor or is_ticked(world.state, disk)


@inline
def _predict(world: World) -> int:
    """Gives one dirty disk its next event."""
    state, disk = world.state, last_dirty(world)
    if is_lasting(world) and _may_have_guards(world, disk):
        world.loop.task = PREDICT
        return GOING
    has_room = predict_last_dirty(world, segment_end(state, disk), pair_time, piece_time)
    return GOING if has_room else SHORT_OF_NEIGHBOURS


@outline
def _keep_watch(world: World) -> None:
    """After a watched impact, brings the loop's limit forward to that impact's reported time."""
    loop, log, reported = world.loop, world.log, (rounded_up(now_of(world)), 0.0)
    for place in range(loop.watched, log.head.count):
        if is_watched(world.watch, log.entries, place) and is_before(reported, loop.limit):
            loop.limit = reported
    loop.watched = log.head.count


@inline
def _is_timer_first(world: World, disk: int) -> bool:
    """Whether a timer is due by the limit, and no later than this disk's event."""
    alarm = world.loop.alarm
    is_later = disk >= 0 and is_before(world.queue.pending[disk].time, alarm)
    return not (is_later or is_before(world.loop.limit, alarm))


@inline
def _next_event(world: World) -> int:
    """Moves the clock to the first event in the queue, and handles it unless it is void."""
    if world.loop.has_watch:
        _keep_watch(world)
    disk = next_disk(world.queue)
    if has_laws(world.state) and _is_timer_first(world, disk):
        world.state.clock.now = world.loop.alarm
        return world.laws.fire_timer(world, world.loop.alarmed)
    if disk < 0 or is_before(world.loop.limit, world.queue.pending[disk].time):
        return ARRIVED
    pending = world.queue.pending[disk]
    world.state.clock.now = pending.time
    pending.expired = unpack(pending.key)[0] == RENEWAL
    if pending.expired or is_stale(world.queue, disk):
        if pending.idle_until > pending.time[0]:
            post(world.queue, disk, renewal_at((pending.idle_until, 0.0), disk))
        else:
            mark_dirty(world, disk)
        return GOING
    outcome = open_instant(world)
    return _handle(world, disk, pending.key) if outcome == GOING else outcome


@inline
def _handle(world: World, disk: int, key: int) -> int:
    kind, first, second, image = unpack(key)
    world.loop.event = key
    if kind == SEGMENT_END and on_series(world.state, disk):
        mark_dirty(world, disk)
        world.loop.task = CONTINUE
        return GOING
    if kind == OBSTACLE and has_surfaces(world.state, world.obstacles):
        key = redirect_to_cover(world, key)
        if key == NONE:
            return GOING
    if kind == OBSTACLE and world.loop.has_devices:
        mark_dirty(world, disk)
        outcome = world.devices.intercept(world)
        if outcome != ORDINARY:
            return outcome
    if len(world.state.laws) and _is_by_law(world.state, key):
        outcome = world.laws.react(world) if kind == PAIR else world.laws.cross_step(world)
        if outcome != ORDINARY:
            return outcome
    if is_lasting(world) and not _is_exact(world.state, key):
        mark_dirty(world, disk)
        world.loop.task = HANDLE
        return GOING
    if kind == SEAM:
        return _cross(world, disk, image)
    if kind == PAIR and quick_impact(world, key, now_of(world)):
        return GOING
    # The quick path may have posted events, and a fixed disk's path does not change in an impact.
    # So the disks are marked dirty here.
    mark_dirty(world, disk)
    if kind == PAIR and is_movable(world.state, first + second - disk):
        mark_dirty(world, first + second - disk)
    return impact(world, key)


@inline
def _cross(world: World, disk: int, image: int) -> int:
    """Takes a disk across a seam.

    A field may push toward the seam from both sides and make crossings ever faster, so these count
    toward a stall.
    """
    state, motion = world.state, world.state.motions[disk]
    is_pulled = on_series(state, disk) and state.series[disk].duration > 0.0
    travel = between(motion.start, now_of(world)) * norm1(motion.velocity)
    size = size_of_disk(state, disk)
    if is_pulled and count_event(world, disk, NONE, is_zeno(state.settings, size, travel)):
        return RATTLING
    cross_seam(world, disk, image)
    return GOING


@inline
def _is_by_law(state: State, key: int) -> bool:
    """Whether an event is at a step, or is an impact that could be a reaction."""
    kind, first, second, _ = unpack(key)
    return kind >= STEP_IN or (kind == PAIR and intercepts_impact(state, first, second))


@inline
def _is_exact(state: State, key: int) -> bool:
    """Whether an event is a seam crossing or an impact, and involves no ticked disk."""
    kind, first, second, _ = unpack(key)
    if is_ticked(state, first):
        return False
    return kind in (SEAM, OBSTACLE) or (kind == PAIR and not is_ticked(state, second))
