"""Giving an island that has no contact left back to series."""

from liberty.core.changes import change_mode, change_spin, change_velocity
from liberty.core.compile import inline, outline
from liberty.core.compile.vectors import zero
from liberty.core.lasting.island import Island, constraints_of, link_separation
from liberty.core.log.entries import VELOCITY
from liberty.core.model.clock import NEVER
from liberty.core.model.links import is_rigid
from liberty.core.model.outcomes import GOING, UNFIT
from liberty.core.model.paths import applied_motion, is_attracted
from liberty.core.model.state import CONTACT, ROPE, SERIES
from liberty.core.model.tolerances import slack_of
from liberty.core.world import World, now_of

# Rods must be within this many slacks of their lengths. Series keep them as they are then.
NEAR_LENGTH = 0.05
# After each offer an island waits twice as many ticks until the next, up to so many.
MOST_PATIENCE = 64


@inline
def _is_bare(world: World, island: Island) -> bool:
    """Whether it is a body or an attraction, and touches nothing."""
    state = world.state
    for constraint in constraints_of(island):
        if state.links[constraint.link].kind == CONTACT:
            return False
    return island.totals.constraints > 0 or is_attracted(state, island.scratch[0].disk)


@inline
def _holds_lengths(world: World, island: Island) -> bool:
    for constraint in constraints_of(island):
        link = world.state.links[constraint.link]
        link.due = NEVER
        if is_rigid(link):
            stretch = link_separation(world, link).gap
            stretch = max(stretch, 0.0) if link.kind == ROPE else stretch
            if abs(stretch) > NEAR_LENGTH * slack_of(world.state.settings):
                return False
            link.held = link.length + stretch
    return True


@inline
def _set_free(world: World, island: Island) -> None:
    """Each velocity belongs to the middle of the last tick, and is brought up to now."""
    state = world.state
    for row in range(island.totals.disks):
        scratch, disk = island.scratch[row], island.scratch[row].disk
        own = state.contact_states[disk]
        twist = applied_motion(state, disk, now_of(world))[1]
        velocity = island.bodies[row].velocity - scratch.lead * own.acceleration
        change_mode(world, disk, SERIES)
        change_velocity(world, VELOCITY, disk, velocity)
        if twist.c2 != 0.0:
            change_spin(world, disk, scratch.spin - 2.0 * scratch.lead * twist.c2, 0.0)
        own.push = own.acceleration = own.table_force = zero(velocity)
        own.calm_tick, own.guards = 0.0, 0


@outline
def release(world: World, island: Island) -> int:
    """GOING if it is on series now, UNFIT if it is to tick, or what is short."""
    state, wait, patience = world.state, 0, 0
    if not _is_bare(world, island):
        return UNFIT
    for scratch in island.scratch[: island.totals.disks]:
        own = state.contact_states[scratch.disk]
        wait, patience = max(wait, min(own.wait, own.patience)), max(patience, own.patience)
    outcome = UNFIT
    if wait == 0 and _holds_lengths(world, island):
        outcome = world.series.offer(world, island.scratch[0].disk)
        if outcome != GOING and outcome != UNFIT:
            return outcome
        wait = patience = min(2 * patience + 1, MOST_PATIENCE)
        wait += 1
    for scratch in island.scratch[: island.totals.disks]:
        own = state.contact_states[scratch.disk]
        own.wait, own.patience = max(wait - 1, 0), patience
    if outcome == GOING:
        _set_free(world, island)
    return outcome
