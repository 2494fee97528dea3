"""Events between ticks: an impact on a ticked or sleeping disk, and a link reaching its guard.

In a pile each is an impulse between two disks, so a shock travels as guard events. A body that rods
or stiff springs hold takes it as a whole, as a small one does.
"""

import numpy as np

from liberty.core.changes import change_in_pile, change_spin, change_velocity
from liberty.core.impact.crush import is_pinned
from liberty.core.impact.fate import (
    age_of,
    disks_met,
    is_crowded_at,
    rebound_at,
    stalls_at,
    sticking_force,
)
from liberty.core.impact.gather import describe_disk, gather_cluster, gather_pair, has_rods
from liberty.core.impact.general import IMPACT_WORK, log_impact, resolve
from liberty.core.impact.settling import make_lasting
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.lasting.ticks.tick_length import is_stormy, slow_speed
from liberty.core.lasting.yielding import recount_springs, yielding_of
from liberty.core.linking import activate, break_bond, link_of, tick_now, tick_within
from liberty.core.log.entries import PILE_GUARD, VELOCITY
from liberty.core.log.writer import has_room
from liberty.core.maths.axial import no_spin
from liberty.core.maths.clock import INF, between
from liberty.core.maths.geometry import dot, length, separation_from
from liberty.core.model.events import GUARD, OWN_IMAGE, PAIR, key_of, unpack
from liberty.core.model.links import (
    count_links,
    first_link,
    has_unused_rows,
    is_bonded,
    link_shift,
    strength_in_compression,
    strongest_jolt,
)
from liberty.core.model.outcomes import (
    CRUSHED,
    GOING,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_CLUSTER,
    SHORT_OF_LINKS,
    SHORT_OF_LOG,
)
from liberty.core.model.paths import angle_at, is_ticked, on_series, velocity_at
from liberty.core.model.state import CONTACT, State
from liberty.core.model.tolerances import CREEP, CRUSHING, size_of_disk, slop_between
from liberty.core.response.cluster import (
    SETTLED,
    WILL_LAST,
    is_movable_disk,
    members_of,
    touches_of,
)
from liberty.core.response.pair import closing_speed, is_finite, mobility_of, resolve_pair
from liberty.core.tally import tally
from liberty.core.world import RESTART, World, now_of

# A guard turns its link back at no less than so many slow speeds, which clears the slop in a tick.
CLEARING = 4.0


@inline
def _describe_guard(world: World, link: Record) -> None:
    """Fills the cluster with a rod or rope, as a contact that closes toward its guard."""
    state, touch, members = world.state, world.cluster.touches[0], world.cluster.members
    describe_disk(state, members[0], link.a, now_of(world))
    describe_disk(state, members[1], link.b, now_of(world))
    line = (members[1].position - members[0].position) + link_shift(state, link)
    apart = separation_from(line, link.length)
    touch.key, touch.a, touch.b, touch.gap = (
        key_of(PAIR, link.a, link.b, OWN_IMAGE),
        0,
        1,
        apart.gap,
    )
    touch.line = touch.normal = (-1.0 if apart.gap > 0.0 else 1.0) * apart.normal
    touch.restitution = touch.friction = touch.rolling_resistance = touch.impulse = 0.0
    touch.grip, head = no_spin(line), world.cluster.head
    head.members, head.touches, head.has_rods = 2, 1, False


@inline
def _goes_beyond_pair(state: State, pair: Table, touch: Record, slow: float) -> bool:
    """Whether more than the two disks take part.

    The next tick spreads a sticky one, and one with next to no rebound in a body that is costly.
    """
    closing, goes = closing_speed(pair, touch), False
    rebounds, sticks = touch.restitution * closing > CLEARING * slow, sticking_force(state, touch)
    for member in pair:
        if on_series(state, member.disk):
            goes |= first_link(state, member.disk) != NONE
        elif is_bonded(state, member.disk) and sticks == 0.0:
            is_worth = rebounds or state.contact_states[member.disk].is_direct
            goes |= is_worth and has_rods(state, member.disk, closing)
    return goes


@inline
def _rebound_of_pair(state: State, pair: Table, touch: Record) -> float:
    """The speed at which their present paths must part, for the true ones to rebound rightly."""
    (of_a, more_a), (of_b, more_b) = (
        yielding_of(state, pair[touch.a], touch.normal),
        yielding_of(state, pair[touch.b], touch.normal),
    )
    closing, mobility = closing_speed(pair, touch), mobility_of(pair, touch)
    true_closing = (
        (closing - dot(of_a - of_b, touch.normal)) * mobility / (mobility + more_a + more_b)
    )
    return max((1.0 + touch.restitution) * true_closing - closing, 0.0)


@inline
def _part_at(members: Table, touch: Record, rebound: float) -> None:
    closing, before = closing_speed(members, touch), touch.impulse
    resolve_pair(members, touch, rebound / closing if closing > 0.0 else 0.0)
    touch.impulse += before


@inline
def _turn_back(members: Table, touch: Record, link: Record, rebound: float, slow: float) -> bool:
    """Turns a link back at its guard. True if it breaks."""
    closing, mobility = closing_speed(members, touch), mobility_of(members, touch)
    rebound, most = max(rebound, min(closing, CLEARING * slow)), INF
    touch.tangential_restitution = 0.0
    if link.kind != CONTACT:
        strength = strength_in_compression(link) if touch.gap < 0.0 else link.breaks_at
        most = strongest_jolt(link, strength, mobility) * mobility
    _part_at(members, touch, most - closing if closing > most else rebound)
    return closing > most


@outline
def _resolve_cluster(world: World) -> int:
    """The impact is that of the true velocities, and its changes are added to the present ones."""
    state, members, touches = world.state, members_of(world.cluster), touches_of(world.cluster)
    for member in members:
        ahead, more = yielding_of(state, member, touches[0].normal)
        member.velocity = member.unstruck = member.velocity - ahead
        member.inverse_mass += more
    for touch in touches:
        touch.restitution = 0.0 if sticking_force(state, touch) > 0.0 else touch.restitution
    outcome = resolve(world)
    for member in members[: len(members) if outcome == GOING else 0]:
        if is_movable_disk(member):
            inverse_mass = state.motions[member.disk].inverse_mass
            change = (member.velocity - member.unstruck) * (inverse_mass / member.inverse_mass)
            member.inverse_mass = inverse_mass
            member.velocity = velocity_at(state, member.disk, now_of(world)) + change
    return outcome


@inline
def _commit(world: World, members: Table, in_pile: bool) -> None:
    state = world.state
    for side in range(len(members)):
        member, disk = members[side], members[side].disk
        if not is_movable_disk(member):
            continue
        if is_ticked(state, disk):
            activate(world, disk, members[1 - side].disk if side < 2 else NONE)
        if in_pile and change_in_pile(world, PILE_GUARD, disk, member.velocity, member.spin):
            continue
        change_velocity(world, VELOCITY, disk, member.velocity)
        if (
            member.inverse_inertia > 0.0
            and member.spin != angle_at(state, disk, now_of(world)).slope
        ):
            change_spin(world, disk, member.spin)
    for member in members:
        if is_bonded(state, member.disk) and is_ticked(state, member.disk):
            recount_springs(world, member.disk)


@inline
def _count_guard(world: World, disk: int) -> None:
    leader = world.state.contact_states[world.state.contact_states[disk].leader]
    leader.guards += 1
    if is_stormy(leader.guards, leader.rows):
        tick_now(world, disk)


@inline
def _settle(world: World, touch: Record, slow: float) -> None:
    """A contact with a ticked disk lasts if it parts too slowly for ticks to follow."""
    state, members = world.state, members_of(world.cluster)
    first, second = disks_met(touch)
    if is_ticked(state, first) or (second != NONE and is_ticked(state, second)):
        lasts = touch.fate == WILL_LAST or sticking_force(state, touch) > 0.0
        if (lasts or rebound_at(members, touch) < slow) and link_of(state, touch.key) == NONE:
            make_lasting(world, touch)
        touch.fate = SETTLED


@inline
def _go_on(world: World, is_guard: bool, closing: float, slow: float) -> None:
    """Comes once the new paths are there. A struck body ticks soon, to follow its new turning."""
    state, members, touches = world.state, members_of(world.cluster), touches_of(world.cluster)
    for touch in touches[int(is_guard) :]:
        if touch.impulse > 0.0:
            log_impact(world, touch)
        is_bystander = touch.impulse == 0.0 and touch.key != touches[0].key
        if not (is_bystander and sticking_force(state, touch) > 0.0):
            _settle(world, touch, slow)
    fastest = closing
    for member in members[: len(members) if len(members) > 2 else 0]:
        fastest = max(fastest, length(member.velocity - members[0].velocity))
    for member in members[:2]:
        if is_bonded(state, member.disk) and is_ticked(state, member.disk):
            slop = state.contact_states[member.disk].slop
            reach = np.sqrt(slop * size_of_disk(state, member.disk))
            is_far = fastest * between(now_of(world), state.ends[member.disk].time) > reach
            if (
                is_far
                and has_rods(state, member.disk, closing)
                and (len(members) > 2 or not is_guard)
            ):
                tick_within(world, member.disk, slop / fastest)
    touches[0].fate = SETTLED
    for member in members:
        if on_series(state, member.disk):
            world.cluster.head.age, world.cluster.head.restarted, world.loop.task = 0.0, 0, RESTART


@inline
def _has_room(world: World) -> int:
    state, members, touches = world.state, members_of(world.cluster), touches_of(world.cluster)
    entries = 12 * len(touches) + 4 * len(members)
    for member in members:
        entries += 5 * count_links(state, member.disk) if is_bonded(state, member.disk) else 0
    if not has_room(world.log, entries):
        return SHORT_OF_LOG
    return GOING if has_unused_rows(state, len(touches)) else SHORT_OF_LINKS


@inline
def _is_crushed(world: World, touch: Record, link: Record) -> int:
    slop = slop_between(world.state, link.a, link.b)
    if link.kind == CONTACT and touch.gap < link.length - CRUSHING * slop:
        return CRUSHED
    is_stuck = is_crowded_at(world.state, touch) and is_pinned(world, -slop)
    return RATTLING if is_stuck else GOING


@outline
def hit(world: World, key: int) -> int:
    """Handles the event, or returns why it cannot before any path has changed.

    After BROKEN it is to be tried again, before the ends of the broken bond can meet and stick.
    """
    state, cluster, (kind, _, second, _) = world.state, world.cluster, unpack(key)
    row = second if kind == GUARD else link_of(state, key)
    if kind == GUARD:
        _describe_guard(world, state.links[row])
    else:
        gather_pair(world, key)
    pair, touch = cluster.members[:2], cluster.touches[0]
    is_first = is_movable_disk(pair[0]) and is_ticked(state, pair[0].disk)
    insider, closing = pair[0 if is_first else 1].disk, closing_speed(pair, touch)
    own, travel = state.contact_states[insider], age_of(state, pair, touch) * closing
    slow = slow_speed(own)
    is_cluster = kind != GUARD and _goes_beyond_pair(state, pair, touch, slow)
    if is_cluster and not gather_cluster(world, key, True):
        return SHORT_OF_CLUSTER
    members, outcome, breaks = members_of(cluster), _has_room(world), False
    if outcome == GOING and row != NONE:
        outcome = _is_crushed(world, touch, state.links[row])
    if outcome == GOING and is_cluster:
        outcome = _resolve_cluster(world)
    if outcome != GOING:
        return outcome

    world.loop.work += IMPACT_WORK * len(members) // 2
    touch.restitution = 0.0 if sticking_force(state, touch) > 0.0 else touch.restitution
    rebound = 0.0 if is_cluster else _rebound_of_pair(state, members, touch)
    if row != NONE:
        breaks = _turn_back(members, touch, state.links[row], rebound, slow)
    elif not is_cluster:
        _part_at(members, touch, rebound)
    if stalls_at(world, touch, travel):
        return RATTLING
    if not is_finite(members):
        return OVERFLOWED
    if row != NONE:
        pulls = kind == GUARD and touch.gap > 0.0
        tally(world, state.links[row], -touch.impulse if pulls else touch.impulse, touch.gap)
    if world.loop.has_apparatus and kind != GUARD:
        world.apparatus.react(world, row == NONE)
    is_plain = not is_cluster or touch.impulse == 0.0
    if travel <= CREEP * own.slop and touch.heat < slow and is_plain:
        touch.fate = WILL_LAST
    _commit(world, members, row != NONE and own.in_pile)
    _go_on(world, row != NONE, closing, slow)
    if breaks:
        break_bond(world, row)
    elif row != NONE:
        _count_guard(world, insider)
    return GOING
