"""Events between ticks: an impact on a ticked or sleeping disk, and a link reaching its guard.

Each is a two-body impulse. The island is not solved again, so a shock travels as guard events.
"""

from liberty.core.changes import break_bond, change_in_pile, change_spin, change_velocity
from liberty.core.impact.crush import is_pinned
from liberty.core.impact.fate import LONG_RATTLE, age_of, is_rattling, sticking_force, will_last
from liberty.core.impact.gather import describe_disk, gather_pair, gather_rods
from liberty.core.impact.general import IMPACT_WORK, log_impact
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.lasting.linking import end_link, tick_now, tick_within
from liberty.core.lasting.settling import make_lasting, take_in
from liberty.core.lasting.ticks.tick_length import is_stormy, slow_speed
from liberty.core.lasting.yielding import (
    adjusted_restitution,
    is_held_stiffly,
    is_yielding,
    lead_now,
    recount_springs,
)
from liberty.core.log.entries import PILE_GUARD, VELOCITY
from liberty.core.log.writer import has_room
from liberty.core.maths.axial import no_spin, product
from liberty.core.maths.clock import between
from liberty.core.maths.geometry import dot, separation_from
from liberty.core.model.events import GUARD, OBSTACLE, unpack
from liberty.core.model.links import (
    count_links,
    has_unused_rows,
    is_bonded,
    link_shift,
    pair_link,
    piece_link,
    strength_in_compression,
)
from liberty.core.model.outcomes import (
    BROKEN,
    CRUSHED,
    GOING,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_CLUSTER,
    SHORT_OF_LINKS,
    SHORT_OF_LOG,
)
from liberty.core.model.paths import angle_at, applied_motion, in_island, is_movable, on_series
from liberty.core.model.state import CONTACT, FREE, SERIES, State
from liberty.core.model.tolerances import CREEP, slack_of
from liberty.core.response.cluster import is_movable_disk, members_of
from liberty.core.response.pair import (
    closing_speed,
    impulse_of,
    is_finite,
    mobility_of,
    resolve_pair,
)
from liberty.core.world import World, now_of

# A lasting contact that is forced this many slacks deep is being crushed.
CRUSHING = 2.0


@inline
def _describe_guard(world: World, link: Record, key: int) -> None:
    """Fills the cluster with a rod or rope, as a contact that closes toward its guard."""
    state, touch, members = world.state, world.cluster.touches[0], world.cluster.members
    describe_disk(state, members[0], link.a, now_of(world))
    describe_disk(state, members[1], link.b, now_of(world))
    line = (members[1].position - members[0].position) + link_shift(state, link)
    apart = separation_from(line, link.length)
    touch.key, touch.a, touch.b, touch.gap = key, 0, 1, apart.gap
    touch.line = touch.normal = (-1.0 if apart.gap > 0.0 else 1.0) * apart.normal
    touch.restitution = touch.friction = touch.rolling_resistance = 0.0
    touch.grip = no_spin(line)
    world.cluster.head.members, world.cluster.head.has_rods = 2, False


@inline
def _find_link(world: World, key: int) -> int:
    """Fills the cluster with the event's two sides, and returns their link or NONE."""
    kind, first, second, image = unpack(key)
    if kind == GUARD:
        _describe_guard(world, world.state.links[second], key)
        return second
    gather_pair(world, key)
    if kind == OBSTACLE:
        return piece_link(world.state, first, second)
    return pair_link(world.state, first, second, image)


@inline
def _gather_body(world: World) -> bool:
    """Enrols all that rods join to a side that is on series. False if there is no room."""
    row = 0
    while row < world.cluster.head.members:
        disk = world.cluster.members[row].disk
        if on_series(world.state, disk) and not gather_rods(world, disk):
            return False
        row += 1
    return True


@inline
def _gain_of(state: State, member: Record) -> float:
    """Of a movable disk's energy, as the books of islands count it: without the push."""
    disk, change = member.disk, member.velocity - member.unstruck
    mean = 0.5 * (member.velocity + member.unstruck)
    if in_island(state, disk):
        pull = 2.0 * applied_motion(state, disk, state.clock.now)[0].c2
        mean -= state.contact_states[disk].push + lead_now(state, disk) * pull
    gain = dot(change, mean) / member.inverse_mass
    if member.inverse_inertia > 0.0:
        spin, old = member.spin, member.unstruck_spin
        gain += 0.5 * product(spin - old, spin + old) / member.inverse_inertia
    return gain


@inline
def _gain(state: State, members: Table, touch: Record) -> float:
    """What the hit has made, beyond the work of a side that is no movable disk."""
    impulse, gain = impulse_of(touch), 0.0
    for side in range(len(members)):
        member = members[side]
        if is_movable_disk(member):
            gain += _gain_of(state, member)
        else:
            gain += dot(impulse, member.velocity + member.unstruck) * (
                0.5 if side == touch.b else -0.5
            )
            gain -= product(touch.grip, member.spin) * member.radius
    return gain


@inline
def _commit(world: World, members: Table, in_pile: bool) -> None:
    state = world.state
    for side in range(len(members)):
        member, disk = members[side], members[side].disk
        if not is_movable(state, disk):
            continue
        if state.status[disk].mode not in (FREE, SERIES):
            take_in(world, disk, members[1 - side].disk)
        if in_pile and change_in_pile(world, PILE_GUARD, disk, member.velocity, member.spin):
            continue
        change_velocity(world, VELOCITY, disk, member.velocity)
        if (
            member.inverse_inertia > 0.0
            and member.spin != angle_at(state, disk, now_of(world)).slope
        ):
            change_spin(world, disk, member.spin)


@inline
def _turn_back(members: Table, touch: Record, link: Record, tick: float, slow: float) -> bool:
    """Turns a link back at its guard, to clear the slack in a tick. True if it breaks."""
    closing = closing_speed(members, touch)
    rebound = max(touch.restitution * closing, min(closing, 4.0 * slow))
    share, breaks = rebound / closing if closing > 0.0 else 0.0, False
    touch.tangential_restitution = 0.0
    if link.kind != CONTACT:
        strength = strength_in_compression(link) if touch.gap < 0.0 else link.breaks_at
        most = strength * tick * mobility_of(members, touch)
        breaks = closing > most
        share = most / closing - 1.0 if breaks else share
    resolve_pair(members, touch, share)
    return breaks


@inline
def _count_guard(world: World, disk: int) -> None:
    leader = world.state.contact_states[world.state.contact_states[disk].leader]
    leader.guards += 1
    if is_stormy(leader.guards, leader.rows):
        tick_now(world, disk)


@inline
def _is_stiff_side(state: State, disk: int) -> bool:
    """Such a disk cannot rebound alone. Its contact lasts, so that a tick moves its whole body."""
    return is_bonded(state, disk) and in_island(state, disk) and is_held_stiffly(state, disk)


@inline
def _after_impact(world: World, members: Table, closing: float, travel: float, slow: float) -> None:
    state, touch, slack = world.state, world.cluster.touches[0], slack_of(world.state.settings)
    is_held = sticking_force(state, touch) > 0.0
    for member in members:
        is_held |= _is_stiff_side(state, member.disk)
    if touch.impulse > 0.0:
        log_impact(world, touch)
    is_slow = -closing_speed(members, touch) < slow or will_last(state, members, touch)
    if is_held or is_slow or travel <= CREEP * slack:
        make_lasting(world, touch)
    for member in members:
        if not _is_stiff_side(state, member.disk):
            continue
        if closing * between(now_of(world), state.ends[member.disk].time) > slack:
            tick_within(world, member.disk, 0.25 * slack / closing)


@inline
def _bounce(world: World, members: Table, touch: Record) -> int:
    restitution, sticks = touch.restitution, sticking_force(world.state, touch) > 0.0
    touch.restitution = 0.0 if sticks else adjusted_restitution(world.state, members, touch)
    outcome = world.series.resolve(world) if world.cluster.head.has_rods else GOING
    if not world.cluster.head.has_rods:
        resolve_pair(members, touch, touch.restitution)
    touch.restitution = restitution
    return outcome


@outline
def hit(world: World, key: int) -> int:
    """Handles the event, or returns why it cannot before any path has changed."""
    state, settings, row = world.state, world.state.settings, _find_link(world, key)
    if not _gather_body(world):
        return SHORT_OF_CLUSTER
    members, touch = members_of(world.cluster), world.cluster.touches[0]
    links = count_links(state, members[0].disk) + count_links(state, members[1].disk)
    if not has_room(world.log, 24 + 5 * links + len(members)):
        return SHORT_OF_LOG
    if not has_unused_rows(state, 2):
        return SHORT_OF_LINKS
    world.loop.work += IMPACT_WORK
    is_contact = row >= 0 and state.links[row].kind == CONTACT
    if is_contact and touch.gap < state.links[row].length - CRUSHING * slack_of(settings):
        return CRUSHED
    if state.clock.rattle > LONG_RATTLE and is_pinned(world, -slack_of(settings)):
        return RATTLING
    travel = age_of(state, members, touch) * closing_speed(members, touch)
    is_first = is_movable(state, members[0].disk) and in_island(state, members[0].disk)
    insider = members[0 if is_first else 1].disk
    for member in members:
        member.unstruck, member.unstruck_spin = member.velocity, member.spin
    own, closing, breaks = state.contact_states[insider], closing_speed(members, touch), False
    slow = slow_speed(settings, own.natural_tick)
    if row >= 0:
        breaks = _turn_back(members, touch, state.links[row], own.tick, slow)
    else:
        outcome = _bounce(world, members, touch)
        if outcome != GOING:
            return GOING if outcome == BROKEN else outcome
    if is_rattling(state, travel):
        return RATTLING
    if not is_finite(members):
        return OVERFLOWED
    gain = _gain(state, members, touch)
    if world.loop.has_apparatus and unpack(key)[0] == OBSTACLE:
        world.apparatus.react(world, row == NONE)
    _commit(world, members, is_contact and own.in_pile)
    for member in members[:2]:
        gain += recount_springs(world, member.disk) if is_yielding(state, member.disk) else 0.0
    own.surplus += gain

    if row == NONE:
        _after_impact(world, members[:2], closing, travel, slow)
    elif breaks:
        break_bond(world, row, end_link)
    else:
        _count_guard(world, insider)
    return GOING
