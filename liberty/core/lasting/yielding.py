"""How a ticked body's springs take a hit between ticks.

A disk's velocity is true only at the end of its lead, and its springs' energy is counted there. So
an impulse now also works against them, and the restitution is adjusted to make up for that.
"""

from liberty.core.changes import change_load
from liberty.core.language import Record, Table, Vector, inline, outline
from liberty.core.log.entries import BOND_LOAD
from liberty.core.maths.clock import between
from liberty.core.maths.geometry import Separation, dot, separation_from
from liberty.core.model.links import (
    first_link,
    is_bond,
    is_bonded,
    is_spring,
    link_shift,
    next_link,
)
from liberty.core.model.paths import applied_motion, path_at
from liberty.core.model.springs import spring_energy, spring_force, spring_stiffness
from liberty.core.model.state import TICKED, State
from liberty.core.response.pair import closing_speed, mobility_of
from liberty.core.world import World


@inline
def lead_now(state: State, disk: int) -> float:
    status = state.status[disk]
    age = between(state.motions[disk].start, state.clock.now)
    return status.lead - age if status.mode == TICKED else 0.0


@outline
def is_held_stiffly(state: State, disk: int) -> bool:
    """Whether its bonds answer a blow within a tick: a rod, a rope, or a spring that stiff."""
    is_stiff, row = False, first_link(state, disk)
    while row >= 0:
        link = state.links[row]
        is_stiff |= is_bond(link) and (link.is_stiff or not is_spring(link))
        row = next_link(link, disk)
    return is_stiff


@inline
def is_yielding(state: State, disk: int) -> bool:
    """Whether a disk is ticked, and held only by springs that its ticks follow."""
    is_ticked = is_bonded(state, disk) and state.status[disk].mode == TICKED
    return is_ticked and not is_held_stiffly(state, disk)


@outline
def _separation_ahead(state: State, link: Record, lead: float) -> Separation:
    a, b = path_at(state, link.a, state.clock.now), path_at(state, link.b, state.clock.now)
    line = (b.position - a.position) + lead * (b.velocity - a.velocity)
    return separation_from(line + link_shift(state, link), link.held)


@inline
def _resistance(state: State, disk: int, direction: Vector) -> tuple[float, float]:
    """A disk's acceleration in a direction at the end of its lead, and its stiffness over mass."""
    lead, row, force, stiffness = lead_now(state, disk), first_link(state, disk), 0.0, 0.0
    while row >= 0:
        link = state.links[row]
        if is_spring(link):
            apart = _separation_ahead(state, link, lead)
            along = dot(apart.normal, direction) * (1.0 if link.a == disk else -1.0)
            tension = spring_force(link, apart.gap)
            force += tension * along
            stiffness += spring_stiffness(link, apart.gap) * along * along
            stiffness += tension * apart.curvature * (1.0 - along * along)
        row = next_link(link, disk)
    mobility = state.motions[disk].inverse_mass
    applied = 2.0 * dot(applied_motion(state, disk, state.clock.now)[0].c2, direction)
    return force * mobility + applied, max(stiffness, 0.0) * mobility


@outline
def adjusted_restitution(state: State, members: Table, touch: Record) -> float:
    closing, mobility = closing_speed(members, touch), mobility_of(members, touch)
    true_closing, true_mobility = closing, mobility
    for row, sign in ((touch.a, 1.0), (touch.b, -1.0)):
        disk = members[row].disk
        if is_yielding(state, disk):
            lead = lead_now(state, disk)
            pull, stiffness = _resistance(state, disk, sign * touch.normal)
            true_closing -= lead * pull
            true_mobility += lead * lead * stiffness * members[row].inverse_mass
    share = (true_closing / closing) * (mobility / true_mobility) if closing > 0.0 else 1.0
    return touch.restitution if share == 1.0 else max((1.0 + touch.restitution) * share - 1.0, 0.0)


@outline
def recount_springs(world: World, disk: int) -> float:
    """Logs the energy of a yielding disk's springs after a hit, and returns by how much it rose."""
    state, row, gain = world.state, first_link(world.state, disk), 0.0
    while row >= 0:
        link = state.links[row]
        if is_spring(link) and link.kick > 0.0:
            energy = spring_energy(link, _separation_ahead(state, link, lead_now(state, disk)).gap)
            gain, link.energy = gain + (energy - link.energy), energy
            change_load(world, BOND_LOAD, link.bond, 0.0 - link.force, energy)
        row = next_link(link, disk)
    return gain
