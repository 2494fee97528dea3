"""Whether an island leaves the ticks: for series if it touches nothing, or to roll if it is alone.

Its last tick then applies its forces only up to now, and is balanced as any other is.
"""

from liberty.core.compile import NONE, Record, inline, outline
from liberty.core.lasting.rolling import can_roll
from liberty.core.lasting.ticks.island import Island, constraints_of, held_now, link_separation
from liberty.core.model.clock import NEVER
from liberty.core.model.links import is_rigid, is_spring
from liberty.core.model.outcomes import GOING, UNFIT
from liberty.core.model.paths import is_attracted
from liberty.core.model.state import CONTACT, ROPE
from liberty.core.model.tolerances import TOUCHING, roundoff_at, slack_of
from liberty.core.world import World

# Bonds must be within this many slacks of their lengths. Series keep rods as they are then.
NEAR_LENGTH = 0.05
# After each offer an island waits twice as many ticks until the next, up to so many.
MOST_PATIENCE = 64


@inline
def _is_bare(world: World, island: Island) -> bool:
    """Whether it is a body or an attraction that touches nothing, and has had no force ahead."""
    state = world.state
    for constraint in constraints_of(island):
        if state.links[constraint.link].kind == CONTACT:
            return False
    for scratch in island.scratch[: island.totals.disks]:
        if scratch.lead > 0.0:
            return False
    return island.totals.constraints > 0 or is_attracted(state, island.scratch[0].disk)


@inline
def _holds_length(world: World, link: Record) -> bool:
    near, link.due = NEAR_LENGTH * slack_of(world.state.settings), NEVER
    if is_spring(link):
        return abs(held_now(world.state, link) - link.length) <= near
    if is_rigid(link):
        stretch = link_separation(world, link).gap
        link.held = link.length + (max(stretch, 0.0) if link.kind == ROPE else stretch)
    return not is_rigid(link) or abs(link.held - link.length) <= near


@outline
def offer_to_series(world: World, island: Island) -> int:
    """GOING if it is taken, UNFIT if it is to tick on, or what is short."""
    state, wait, patience = world.state, 0, 0
    if not _is_bare(world, island):
        return UNFIT
    for scratch in island.scratch[: island.totals.disks]:
        own = state.contact_states[scratch.disk]
        wait, patience = max(wait, min(own.wait, own.patience)), max(patience, own.patience)
    outcome, is_ready = UNFIT, wait == 0
    for constraint in constraints_of(island):
        is_ready = is_ready and _holds_length(world, state.links[constraint.link])
    if is_ready:
        outcome = world.series.offer(world, island.scratch[0].disk)
        if outcome != GOING and outcome != UNFIT:
            return outcome
        patience = min(2 * patience + 1, MOST_PATIENCE)
        wait = patience + 1
    for scratch in island.scratch[: island.totals.disks]:
        own = state.contact_states[scratch.disk]
        own.wait, own.patience = max(wait - 1, 0), patience
    return outcome


@inline
def starts_rolling(world: World, island: Island, slow: float) -> bool:
    """Whether it is a lone disk that leans on one obstacle, where its path can be exact."""
    totals, scratch, footing = island.totals, island.scratch[0], island.constraints[0]
    if totals.disks != 1 or totals.constraints != 1 or footing.link == NONE or scratch.lead > 0.0:
        return False
    link, settings = world.state.links[footing.link], world.state.settings
    touching = TOUCHING * settings.length + roundoff_at(settings, scratch.position)
    is_seated = (
        -0.5 * slack_of(settings) <= footing.gap <= touching and abs(footing.opening) <= slow
    )
    is_leaning = is_seated and link.piece != NONE and link.force > 0.0
    return is_leaning and can_roll(world, scratch.disk, link.piece)
