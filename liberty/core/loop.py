"""The event loop. What concerns lasting contact or bonds it leaves, as a task, to the solver."""

from liberty.core.changes import cross_seam, mark_dirty, open_instant
from liberty.core.compile import inline, kernel
from liberty.core.compile.intrinsics import assume
from liberty.core.impact.general import impact
from liberty.core.impact.quick import quick_impact
from liberty.core.model.clock import is_before
from liberty.core.model.events import OBSTACLE, PAIR, RENEWAL, SEAM, unpack
from liberty.core.model.outcomes import (
    ARRIVED,
    BUDGET_SPENT,
    GOING,
    SHORT_OF_NEIGHBOURS,
    SHORT_OF_SOLVER,
)
from liberty.core.model.paths import in_island, is_movable
from liberty.core.model.state import FREE, ROLLING, State
from liberty.core.predict.boundaries import piece_time
from liberty.core.predict.pairs import pair_time
from liberty.core.predict.schedule import last_dirty, predict_last_dirty, segment_end
from liberty.core.queue.batches import next_disk
from liberty.core.queue.calendar import is_stale
from liberty.core.world import (
    HANDLE,
    NO_TASK,
    PREDICT,
    World,
    has_solver,
    is_budget_spent,
    now_of,
)

# Up to about so many disks stay in the CPU's nearer caches, and need no prefetching.
NEAR_DISKS = 3000


@kernel
def run(world: World) -> int:
    """Handles events up to the loop's limit, and returns the outcome that stopped it."""
    if len(world.state.curves) | len(world.state.contact_states):
        return _run(world)
    # In this second copy the compiler drops the branches for curves and for the solver.
    assume(len(world.state.curves) == 0)
    assume(not has_solver(world))
    return _run(world)


@inline
def _run(world: World) -> int:
    outcome = GOING
    while outcome == GOING:
        if world.loop.task != NO_TASK:
            outcome = world.solver.take_over(world) if has_solver(world) else SHORT_OF_SOLVER
        elif is_budget_spent(world):
            outcome = BUDGET_SPENT
        elif world.loop.dirty > 0:
            outcome = _predict(world)
        else:
            outcome = _next_event(world)
    return outcome


@inline
def _predict(world: World) -> int:
    """Gives one dirty disk its next event."""
    state, disk = world.state, last_dirty(world)
    if has_solver(world) and state.status[disk].mode not in (FREE, ROLLING):
        world.loop.task = PREDICT
        return GOING
    has_room = predict_last_dirty(world, segment_end(state, disk), pair_time, piece_time)
    return GOING if has_room else SHORT_OF_NEIGHBOURS


@inline
def _next_event(world: World) -> int:
    """Moves the clock to the first event in the queue, and handles it unless it is void."""
    disk = next_disk(world.queue)
    if disk < 0 or is_before(world.loop.limit, world.queue.pending[disk].time):
        return ARRIVED
    pending = world.queue.pending[disk]
    world.state.clock.now = pending.time
    if len(world.queue.pending) > NEAR_DISKS:
        world.search.prefetch(disk)
    pending.expired = unpack(pending.key)[0] == RENEWAL
    if pending.expired or is_stale(world.queue, disk):
        mark_dirty(world, disk)
        return GOING
    outcome = open_instant(world)
    return _handle(world, disk, pending.key) if outcome == GOING else outcome


@inline
def _handle(world: World, disk: int, key: int) -> int:
    kind, first, second, image = unpack(key)
    world.loop.event = key
    if has_solver(world) and not _is_exact(world.state, key):
        mark_dirty(world, disk)
        world.loop.task = HANDLE
        return GOING
    if kind == SEAM:
        cross_seam(world, disk, image)
        return GOING
    if kind == PAIR and quick_impact(world, key, now_of(world)):
        return GOING
    # The quick path may have left events of its own, and a fixed disk's path does not change.
    mark_dirty(world, disk)
    if kind == PAIR and is_movable(world.state, first + second - disk):
        mark_dirty(world, first + second - disk)
    return impact(world, key)


@inline
def _is_exact(state: State, key: int) -> bool:
    """Whether an event is a seam or an impact that no link has a part in."""
    kind, first, second, _ = unpack(key)
    if in_island(state, first):
        return False
    if kind == SEAM:
        return state.status[first].mode != ROLLING
    return kind == OBSTACLE or (kind == PAIR and not in_island(state, second))
