"""How a ticked disk takes a hit between ticks.

Its velocity is true only at the end of its lead, and its energy is counted there. So an impulse now
also works against its forces and springs for that long, and the hit is adjusted to make up for it.
"""

from liberty.core.changes import change_load
from liberty.core.language import Record, Vector, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.log.entries import BOND_LOAD
from liberty.core.maths.clock import between
from liberty.core.maths.geometry import Separation, dot, separation_from
from liberty.core.model.links import first_link, is_spring, link_shift, next_link
from liberty.core.model.paths import path_at
from liberty.core.model.springs import spring_energy, spring_force, spring_stiffness
from liberty.core.model.state import TICKED, State
from liberty.core.response.cluster import is_movable_disk
from liberty.core.world import World


@inline
def lead_now(state: State, disk: int) -> float:
    status = state.status[disk]
    age = between(state.motions[disk].start, state.clock.now)
    return status.lead - age if status.mode == TICKED else 0.0


@inline
def _is_followed(link: Record) -> bool:
    return is_spring(link) and not link.is_stiff and link.kick > 0.0


@outline
def _separation_ahead(state: State, link: Record, lead: float) -> Separation:
    a, b = path_at(state, link.a, state.clock.now), path_at(state, link.b, state.clock.now)
    line = (b.position - a.position) + lead * (b.velocity - a.velocity)
    return separation_from(line + link_shift(state, link), link.length)


@outline
def _springs_ahead(state: State, disk: int, direction: Vector) -> tuple[Vector, float]:
    """Their force on a disk at the end of its lead, and their stiffness in a direction."""
    lead, row = lead_now(state, disk), first_link(state, disk)
    force, stiffness = zero(direction), 0.0
    while row >= 0:
        link = state.links[row]
        if _is_followed(link):
            apart = _separation_ahead(state, link, lead)
            along, tension = dot(apart.normal, direction), spring_force(link, apart.gap)
            force += (tension if link.a == disk else -tension) * apart.normal
            stiffness += spring_stiffness(link, apart.gap) * along * along
            stiffness += tension * apart.curvature * (1.0 - along * along)
        row = next_link(link, disk)
    return force, max(stiffness, 0.0)


@inline
def yielding_of(state: State, member: Record, direction: Vector) -> tuple[Vector, float]:
    """By how much a member's velocity is above its true one now, and its inverse mass too low."""
    disk, inverse_mass = member.disk, member.inverse_mass
    if not (is_movable_disk(member) and state.status[disk].mode == TICKED):
        return zero(direction), 0.0
    own, lead = state.contact_states[disk], lead_now(state, disk)
    if own.bonds == 0:
        return own.push + lead * own.pull, 0.0
    force, stiffness = _springs_ahead(state, disk, direction)
    ahead = own.push + lead * (own.pull + force * inverse_mass)
    return ahead, lead * lead * stiffness * inverse_mass * inverse_mass


@outline
def recount_springs(world: World, disk: int) -> None:
    """Logs the energy of a ticked disk's springs after a hit."""
    state, row = world.state, first_link(world.state, disk)
    while row >= 0:
        link = state.links[row]
        if _is_followed(link):
            link.stretch = _separation_ahead(state, link, lead_now(state, disk)).gap
            energy = spring_energy(link, link.stretch)
            change_load(world, BOND_LOAD, link.bond, 0.0 - link.force, energy)
        row = next_link(link, disk)
