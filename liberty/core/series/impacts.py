"""An impact on bodies. Their rods are rigid in it, as are the ropes that it pulls."""

from liberty.core.language import NONE, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.axial import no_spin
from liberty.core.model.outcomes import GOING, SHORT_OF_GROUP
from liberty.core.model.paths import on_series
from liberty.core.model.state import ROPE, State
from liberty.core.response.cluster import (
    WILL_LAST,
    Cluster,
    Rods,
    is_movable_disk,
    members_of,
    touches_of,
)
from liberty.core.response.pair import impulse_of
from liberty.core.response.reflections import resolve_cluster
from liberty.core.series.group import (
    Group,
    bonds_in,
    clear_group,
    enrol,
    gather_group,
    members_in,
    place_of,
)
from liberty.core.series.loading import mark_broken_by_blow
from liberty.core.series.restart import break_marked
from liberty.core.series.rods import constrain, factor, find_tight, is_pushed
from liberty.core.world import World


class GroupRods(Rods):
    group: Group

    def constrain(self, cluster: Cluster) -> None:
        _constrain_cluster(self.group, cluster)


@outline
def _constrain_cluster(group: Group, cluster: Cluster) -> float:
    for own in members_in(group):
        own.free = zero(own.position)
    for member in members_of(cluster):
        if is_movable_disk(member) and place_of(group, member.disk) != NONE:
            group.members[place_of(group, member.disk)].free = member.change
    size = constrain(group)
    for member in members_of(cluster):
        if is_movable_disk(member) and place_of(group, member.disk) != NONE:
            member.change = group.members[place_of(group, member.disk)].change
    return size


@inline
def _load_bodies(state: State, group: Group, cluster: Cluster) -> bool:
    clear_group(state, group)
    for member in members_of(cluster):
        member.unstruck, member.unstruck_spin = member.velocity, member.spin
        if on_series(state, member.disk):
            enrol(state, group, member.disk)
    if gather_group(state, group, False) != GOING or not find_tight(state, group):
        return False
    for bond in bonds_in(group):
        bond.aim = 0.0
    return True


@inline
def _take_back(cluster: Cluster) -> None:
    for member in members_of(cluster):
        member.velocity, member.spin = member.unstruck, member.unstruck_spin
    for touch in touches_of(cluster):
        touch.impulse, touch.grip = 0.0, no_spin(touch.normal)


@inline
def _lets_go_of_ropes(state: State, group: Group, cluster: Cluster) -> bool:
    """Finds the rods' impulses. The ropes that would have had to push go slack."""
    members, lets_go = members_of(cluster), False
    for member in members:
        member.change = zero(member.change)
    for touch in touches_of(cluster):
        impulse = impulse_of(touch)
        members[touch.a].change -= impulse * members[touch.a].inverse_mass
        members[touch.b].change += impulse * members[touch.b].inverse_mass
    size = _constrain_cluster(group, cluster)
    for bond in bonds_in(group):
        if bond.is_taut and state.links[bond.link].kind == ROPE and is_pushed(group, bond, size):
            bond.is_taut, lets_go = False, True
    return lets_go


@outline
def resolve_with_rods(world: World, group: Group) -> int:
    """If the rods lock the contacts, these last, and ticks find what gives way."""
    state, cluster = world.state, world.cluster
    if not _load_bodies(state, group, cluster):
        return SHORT_OF_GROUP
    while True:
        factor(group)
        if not resolve_cluster(cluster, len(state.wraps) > 0):
            _take_back(cluster)
            for touch in touches_of(cluster):
                touch.fate = WILL_LAST
            return GOING
        if not _lets_go_of_ropes(state, group, cluster):
            return break_marked(world, group) if mark_broken_by_blow(state, group) else GOING
        _take_back(cluster)
