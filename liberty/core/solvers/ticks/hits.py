"""Events between ticks: an impact on a ticked or sleeping disk, or a constraint's guard.

In a pile each event is an impulse between two disks, so a shock travels as a chain of guard events.
A body that is held by rods or stiff springs takes the impulse as a whole, as a small body does.
"""

import numpy as np

from liberty.core.changes import change_in_pile, change_spin, change_velocity
from liberty.core.constraining import (
    BREAK_ENTRIES,
    activate,
    break_bond,
    constraint_of,
    tick_now,
    tick_within,
)
from liberty.core.impact.crush import is_pinned
from liberty.core.impact.fate import (
    age_of,
    count_impact,
    disks_met,
    is_crowded_at,
    rebound_at,
    sticking_force,
)
from liberty.core.impact.gather import describe_disk, gather_impact_island, gather_pair, has_rods
from liberty.core.impact.general import IMPACT_WORK, log_impact, resolve, resolve_contact
from liberty.core.impact.settling import make_lasting
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.log.entries import PILE_GUARD, VELOCITY
from liberty.core.log.writer import has_room
from liberty.core.maths.axial import no_spin
from liberty.core.maths.clock import INF, between
from liberty.core.maths.geometry import dot, length, separation_from
from liberty.core.model.constraints import (
    constraint_shift,
    count_constraints,
    first_constraint,
    has_unused_rows,
    is_bonded,
    strength_in_compression,
    strongest_jolt,
)
from liberty.core.model.events import GUARD, OWN_IMAGE, PAIR, key_of, unpack
from liberty.core.model.hulls import has_levers
from liberty.core.model.materials import make_smooth
from liberty.core.model.outcomes import (
    CRUSHED,
    GOING,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_CONSTRAINTS,
    SHORT_OF_IMPACT_ISLAND,
    SHORT_OF_LOG,
)
from liberty.core.model.paths import angle_at, either_is_ticked, is_ticked, on_series, velocity_at
from liberty.core.model.records.constraints import CONTACT
from liberty.core.model.state import State
from liberty.core.model.time_scales import slow_speed
from liberty.core.model.tolerances import CREEP, CRUSHING, size_of_disk, slop_between
from liberty.core.response.impact_island import (
    SETTLED,
    WILL_LAST,
    contact_points_of,
    is_movable_disk,
    members_of,
)
from liberty.core.response.pair import closing_speed, inverse_mass_of, is_finite
from liberty.core.solvers.ticks.step.tick_length import is_stormy
from liberty.core.solvers.ticks.yielding import recount_springs, yielding_of
from liberty.core.tally import tally
from liberty.core.world import RESTART, World, now_of

# A guard turns its constraint back at this many slow speeds, which clears the slop in a tick, or at
# its closing speed if that is less. A true rebound may be faster.
CLEARING = 4.0
# Room in the log for each contact point and each member of a hit.
CONTACT_ENTRIES, MEMBER_ENTRIES = 12, 4


@inline
def _describe_guard(world: World, constraint: Record) -> None:
    """Fills the impact island with a rod or rope, as a contact that closes toward its guard."""
    state = world.state
    contact = world.impact_island.contacts[0]
    members = world.impact_island.members
    describe_disk(state, members[0], constraint.a, now_of(world))
    describe_disk(state, members[1], constraint.b, now_of(world))
    line = (members[1].position - members[0].position) + constraint_shift(state, constraint)
    apart = separation_from(line, constraint.length)
    contact.key = key_of(PAIR, constraint.a, constraint.b, OWN_IMAGE)
    contact.a = 0
    contact.b = 1
    contact.gap, contact.swelling = apart.gap, 0.0
    contact.line = contact.normal = (-1.0 if apart.gap > 0.0 else 1.0) * apart.normal
    contact.restitution = contact.impulse = 0.0
    make_smooth(contact)
    contact.friction_impulse, head = no_spin(line), world.impact_island.head
    head.members, head.contacts, head.has_rods = 2, 1, False
    head.has_levers = contact.has_levers = False


@inline
def _goes_beyond_pair(state: State, pair: Table, contact: Record, slow: float) -> bool:
    """Whether more than the two disks take part in an impact.

    Two kinds of impact are left for the next tick to spread: a sticky one, and one with almost no
    rebound on a body that is costly to solve.
    """
    closing, goes = closing_speed(pair, contact), contact.has_levers and contact.has_twin
    goes = goes and constraint_of(state, contact) == NONE
    rebounds = contact.restitution * closing > CLEARING * slow
    sticks = sticking_force(state, contact)
    for member in pair:
        if on_series(state, member.disk):
            goes |= first_constraint(state, member.disk) != NONE
        elif is_bonded(state, member.disk) and sticks == 0.0:
            is_worth = rebounds or state.contact_states[member.disk].is_direct
            goes |= is_worth and has_rods(state, member.disk, closing)
    return goes


@inline
def _rebound_of_pair(state: State, pair: Table, contact: Record) -> float:
    """Returns how fast the ticked paths must part for the true ones to rebound correctly."""
    (of_a, more_a) = yielding_of(state, pair[contact.a], contact.normal)
    (of_b, more_b) = yielding_of(state, pair[contact.b], contact.normal)
    closing, inverse_mass = closing_speed(pair, contact), inverse_mass_of(pair, contact)
    true_closing = (
        (closing - dot(of_a - of_b, contact.normal))
        * inverse_mass
        / (inverse_mass + more_a + more_b)
    )
    return max((1.0 + contact.restitution) * true_closing - closing, 0.0)


@inline
def _part_at(world: World, contact: Record, rebound: float) -> None:
    """Adds an impulse between the two disks alone, and leaves any that their island has taken."""
    closing = closing_speed(world.impact_island.members, contact)
    pushed, rubbed = contact.impulse, contact.friction_impulse
    contact.friction_impulse = no_spin(contact.normal)
    resolve_contact(world, contact, rebound / closing if closing > 0.0 else 0.0)
    contact.impulse += pushed
    contact.friction_impulse += rubbed


@inline
def _turn_back(
    world: World, contact: Record, constraint: Record, rebound: float, slow: float
) -> bool:
    """Turns a constraint back at its guard. Returns True if it breaks."""
    members = world.impact_island.members
    closing, inverse_mass = closing_speed(members, contact), inverse_mass_of(members, contact)
    rebound, most = max(rebound, min(closing, CLEARING * slow)), INF
    contact.tangential_restitution = 0.0
    if constraint.kind != CONTACT:
        strength = (
            strength_in_compression(constraint) if contact.gap < 0.0 else constraint.breaks_at
        )
        most = strongest_jolt(constraint, strength, inverse_mass) * inverse_mass
    _part_at(world, contact, most - closing if closing > most else rebound)
    return closing > most


@outline
def _resolve_island(world: World) -> int:
    """Resolves the impact for the true velocities, and adds the changes to the ticked ones."""
    state = world.state
    members = members_of(world.impact_island)
    contacts = contact_points_of(world.impact_island)
    for member in members:
        ahead, more = yielding_of(state, member, contacts[0].normal)
        member.velocity = member.unstruck = member.velocity - ahead
        member.inverse_mass, member.unstruck_spin = member.inverse_mass + more, member.spin
    for contact in contacts:
        contact.restitution = 0.0 if sticking_force(state, contact) > 0.0 else contact.restitution
    outcome = resolve(world)
    for member in members[: len(members) if outcome == GOING else 0]:
        if is_movable_disk(member):
            inverse_mass = state.motions[member.disk].inverse_mass
            change = (member.velocity - member.unstruck) * (inverse_mass / member.inverse_mass)
            member.inverse_mass = inverse_mass
            member.velocity = velocity_at(state, member.disk, now_of(world)) + change
            if world.impact_island.head.has_levers and member.inverse_inertia > 0.0:
                turn = member.spin - member.unstruck_spin
                member.spin = angle_at(state, member.disk, now_of(world)).slope + turn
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
def _settle(world: World, contact: Record, slow: float) -> None:
    """Makes a ticked disk's contact a lasting one, if it parts too slowly for ticks to follow."""
    state, members = world.state, members_of(world.impact_island)
    first, second = disks_met(contact)
    if either_is_ticked(state, first, second):
        lasts = contact.fate == WILL_LAST or sticking_force(state, contact) > 0.0
        if (lasts or rebound_at(members, contact) < slow) and constraint_of(state, contact) == NONE:
            make_lasting(world, contact)
        contact.fate = SETTLED


@inline
def keep_in_slop(world: World, disk: int) -> None:
    """Brings a struck disk's tick forward, if a bond with lever arms would give way before it."""
    wait = world.rigid.time_in_slop(world, disk) if has_levers(world.state) else INF
    if wait < between(now_of(world), world.state.ends[disk].time):
        tick_within(world, disk, wait)


@inline
def _go_on(world: World, is_guard: bool, closing: float, slow: float) -> None:
    """Logs the impacts and settles their contacts, once the disks have their new paths.

    A body that has been struck ticks again soon, so that the ticks follow its new rotation. Bonds
    with lever arms have no guards, so that is also what keeps them within their slop.
    """
    state = world.state
    members = members_of(world.impact_island)
    contacts = contact_points_of(world.impact_island)
    for contact in contacts[int(is_guard) :]:
        if contact.impulse > 0.0:
            log_impact(world, contact)
        is_bystander = contact.impulse == 0.0 and contact.key != contacts[0].key
        if not (is_bystander and sticking_force(state, contact) > 0.0):
            _settle(world, contact, slow)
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
    for member in members[: len(members) if has_levers(state) else 0]:
        if is_bonded(state, member.disk) and is_ticked(state, member.disk):
            keep_in_slop(world, member.disk)
    contacts[0].fate = SETTLED
    for member in members:
        if on_series(state, member.disk):
            world.impact_island.head.age = 0.0
            world.impact_island.head.restarted = 0
            world.loop.task = RESTART


@inline
def _has_room(world: World) -> int:
    state = world.state
    members = members_of(world.impact_island)
    contacts = contact_points_of(world.impact_island)
    entries = CONTACT_ENTRIES * len(contacts) + MEMBER_ENTRIES * len(members)
    for member in members:
        if is_bonded(state, member.disk):
            entries += BREAK_ENTRIES * count_constraints(state, member.disk)
    if not has_room(world.log, entries):
        return SHORT_OF_LOG
    return GOING if has_unused_rows(state, len(contacts)) else SHORT_OF_CONSTRAINTS


@inline
def _is_crushed(world: World, contact: Record, constraint: Record) -> int:
    # The constraint's own slop is the larger if one of its disks has shrunk since it was made.
    slop = max(slop_between(world.state, constraint.a, constraint.b), constraint.slop)
    if constraint.kind == CONTACT and contact.gap < constraint.length - CRUSHING * slop:
        return CRUSHED
    is_stuck = is_crowded_at(world.state, contact) and is_pinned(world, -slop)
    return RATTLING if is_stuck else GOING


@outline
def hit(world: World, key: int) -> int:
    """Handles an event between ticks. If it cannot, it returns why before any path has changed.

    After BROKEN the caller must try again at once, before the ends of the broken bond can meet and
    stick.
    """
    state, island, (kind, _, second, _) = world.state, world.impact_island, unpack(key)
    if kind == GUARD:
        _describe_guard(world, state.constraints[second])
    else:
        gather_pair(world, key)
    pair, contact = island.members[:2], island.contacts[0]
    row = second if kind == GUARD else constraint_of(state, contact)
    is_first = is_movable_disk(pair[0]) and is_ticked(state, pair[0].disk)
    insider, closing = pair[0 if is_first else 1].disk, closing_speed(pair, contact)
    own, travel = state.contact_states[insider], age_of(state, pair, contact) * closing
    slow = slow_speed(own)
    is_island = kind != GUARD and _goes_beyond_pair(state, pair, contact, slow)
    if is_island and not gather_impact_island(world, key, True):
        return SHORT_OF_IMPACT_ISLAND
    members, outcome, breaks = members_of(island), _has_room(world), False
    if outcome == GOING and row != NONE:
        outcome = _is_crushed(world, contact, state.constraints[row])
    if outcome == GOING and is_island:
        outcome = _resolve_island(world)
    if outcome != GOING:
        return outcome

    world.loop.work += IMPACT_WORK * len(members) // 2
    contact.restitution = 0.0 if sticking_force(state, contact) > 0.0 else contact.restitution
    rebound = 0.0 if is_island else _rebound_of_pair(state, members, contact)
    if row != NONE:
        breaks = _turn_back(world, contact, state.constraints[row], rebound, slow)
    elif not is_island:
        _part_at(world, contact, rebound)
    if count_impact(world, contact, travel):
        return RATTLING
    if not is_finite(members):
        return OVERFLOWED
    if row != NONE:
        pulls = kind == GUARD and contact.gap > 0.0
        tally(
            world,
            state.constraints[row],
            -contact.impulse if pulls else contact.impulse,
            contact.gap,
        )
    if world.loop.has_devices and kind != GUARD:
        world.devices.react(world, row == NONE)
    is_alone = not is_island or contact.impulse == 0.0
    if travel <= CREEP * own.slop and contact.heat < slow and is_alone:
        contact.fate = WILL_LAST
    _commit(world, members, row != NONE and own.in_pile)
    _go_on(world, row != NONE, closing, slow)
    if breaks:
        break_bond(world, row)
    elif row != NONE:
        _count_guard(world, insider)
    return GOING
