"""Whether an island leaves the ticks: for series if it touches nothing, or to roll if it is alone.

Its last tick then applies its forces only up to now, and is balanced as any other is.
"""

import numpy as np

from liberty.core.language import NONE, Record, Vector, inline, outline
from liberty.core.lasting.rolling import Roll, can_roll, roll_of
from liberty.core.lasting.ticks.island import Island, constraints_of, held_now, link_separation
from liberty.core.maths.axial import Axial
from liberty.core.maths.clock import NEVER, is_same
from liberty.core.model.links import is_rigid, is_spring
from liberty.core.model.outcomes import GOING, UNFIT
from liberty.core.model.paths import is_attracted
from liberty.core.model.springs import spring_energy
from liberty.core.model.state import CONTACT, ROPE, State
from liberty.core.model.tolerances import TOUCHING, roundoff_at, slack_of
from liberty.core.world import World, now_of

# Rods must be within this many slacks of their lengths. Series keep them as they are then.
NEAR_LENGTH = 0.05
# After each offer an island waits twice as many ticks until the next, up to so many.
MOST_PATIENCE = 64
# A slip of this share of what the forces give in a tick is only the solver's error.
UNSOLVED = 1e-3


@inline
def _is_bare(world: World, island: Island) -> bool:
    """Whether it is a body or an attraction that touches nothing, and has had no force ahead."""
    state = world.state
    for constraint in constraints_of(island):
        if state.links[constraint.link].kind == CONTACT:
            return False
    for scratch in island.scratch[: island.totals.disks]:
        if scratch.lead > 0.0 or is_same(state.contact_states[scratch.disk].ticked, now_of(world)):
            return False
    return island.totals.constraints > 0 or is_attracted(state, island.scratch[0].disk)


@inline
def _unpaid_energy(state: State, link: Record, stretch: float) -> float:
    """What a spring gains once it counts its stretch from its true length again."""
    counted = spring_energy(link, stretch - (held_now(state, link) - link.length))
    return spring_energy(link, stretch) - counted


@inline
def _are_bonds_ready(world: World, island: Island) -> bool:
    state, near, unpaid = world.state, NEAR_LENGTH * slack_of(world.state.settings), 0.0
    for constraint in constraints_of(island):
        link = state.links[constraint.link]
        link.due, stretch = NEVER, link_separation(world, link).gap
        if link.is_stiff:
            return False
        if is_spring(link):
            unpaid += _unpaid_energy(state, link, stretch)
        elif is_rigid(link):
            stretch = max(stretch, 0.0) if link.kind == ROPE else stretch
            if abs(stretch) > near:
                return False
            link.held = link.length + stretch
    return unpaid <= max(-island.totals.surplus, 0.0)


@outline
def offer_to_series(world: World, island: Island) -> int:
    """GOING if it is taken, UNFIT if it is to tick on, or what is short."""
    state, wait, patience = world.state, 0, 0
    if not _is_bare(world, island):
        return UNFIT
    for scratch in island.scratch[: island.totals.disks]:
        own = state.contact_states[scratch.disk]
        wait, patience = max(wait, min(own.wait, own.patience)), max(patience, own.patience)
    outcome = UNFIT
    if wait == 0 and _are_bonds_ready(world, island):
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
def may_roll(world: World, island: Island, slow: float) -> bool:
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
    if not (is_leaning and can_roll(world, scratch.disk, link.piece)):
        return False
    return not np.isnan(
        lone_roll(world, island, island.bodies[0].velocity, scratch.spin, slow).duration
    )


@inline
def lone_roll(world: World, island: Island, velocity: Vector, spin: Axial, slow: float) -> Roll:
    piece = world.state.links[island.constraints[0].link].piece
    return roll_of(world, island.scratch[0].disk, piece, velocity, spin, UNSOLVED * slow)
