"""Handling any impact of disks that are not ticked."""

from liberty.core.changes import apply, change_spin, change_velocity, void_predictions
from liberty.core.impact.crush import is_crushed_by_device
from liberty.core.impact.fate import (
    age_of,
    count_impact,
    is_collapse,
    judge_contacts,
    sticking_force,
)
from liberty.core.impact.gather import gather_impact_island
from liberty.core.impact.pinch import try_turn_back
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.log.entries import HIT, HIT_SPIN, LEVER, VELOCITY
from liberty.core.log.writer import (
    IMPACT_ENTRIES,
    has_room,
    write_axial,
    write_impact,
    write_vector,
)
from liberty.core.model.events import sides_of
from liberty.core.model.outcomes import (
    BROKEN,
    GOING,
    JAMMED,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_IMPACT_ISLAND,
    SHORT_OF_LEVERS,
    SHORT_OF_LOG,
)
from liberty.core.model.paths import angle_at, on_series, velocity_at
from liberty.core.model.state import FREE, HELD, SERIES, State
from liberty.core.predict.pairs import only_grazes
from liberty.core.response.impact_island import (
    WILL_LAST,
    contact_points_of,
    is_movable_disk,
    members_of,
    take_back,
)
from liberty.core.response.pair import closing_speed, is_finite, resists_turning, resolve_pair
from liberty.core.response.reflections import resolve_island
from liberty.core.world import RESTART, SETTLE, World, now_of

# The cost of a contact, in pair tests.
IMPACT_WORK = 100
# Room in the log for a member's velocity and spin, and for what a device adds.
MEMBER_ENTRIES = 3


@inline
def log_impact(world: World, contact: Record) -> None:
    first, other, piece, _ = sides_of(contact.key)
    obstacle = NONE if piece == NONE else world.obstacles.pieces[piece].obstacle
    write_impact(world.log, first, other, obstacle, contact.normal, contact.impulse)
    if contact.has_levers:
        write_vector(world.log, LEVER, first, contact.point)
    world.state.clock.impacts += 1


@inline
def _is_binary(state: State, members: Table, contacts: Table) -> bool:
    """Whether this is a binary impact: two free disks, without friction.

    Their new velocities then give the normal and the impulse, so the log needs nothing more.
    """
    binary = len(contacts) == 1 and contacts[0].impulse > 0.0
    binary = binary and contacts[0].friction == 0.0 and not resists_turning(contacts[0])
    for member in members:
        binary = binary and is_movable_disk(member)
        binary = binary and state.status[member.disk].mode in (FREE, SERIES)
    return binary


@inline
def _commit_binary_with_levers(world: World, members: Table, contact: Record) -> None:
    """Logs a binary impact of bodies. Its spins' entries have room for the point of contact."""
    for row in range(2):
        change_velocity(world, HIT + row, members[row].disk, members[row].velocity)
    for row in range(2):
        entry = write_axial(world.log, HIT_SPIN, members[row].disk, members[row].spin)
        entry.second = contact.point[row]
        apply(world, entry)
        world.queue.pending[members[row].disk].resolved = world.loop.serial


@inline
def commit(world: World, members: Table, contacts: Table) -> None:
    """Gives the members their new paths, and logs the impacts."""
    state, now = world.state, now_of(world)
    is_binary = not world.impact_island.head.has_rods and _is_binary(state, members, contacts)
    state.clock.impacts += is_binary
    world.loop.serial += 1
    if is_binary and contacts[0].has_levers:
        _commit_binary_with_levers(world, members, contacts[0])
        return
    for row in range(len(members)):
        member, disk = members[row], members[row].disk
        if not is_movable_disk(member):
            continue
        turned = member.inverse_inertia > 0.0 and member.spin != angle_at(state, disk, now).slope
        # The predicted pair always gets new segments, or the same impact would be predicted again.
        if row < 2 or turned or member.velocity != velocity_at(state, disk, now):
            change_velocity(world, HIT + row if is_binary else VELOCITY, disk, member.velocity)
        if turned:
            change_spin(world, disk, member.spin)
        void_predictions(world, disk)
        world.queue.pending[disk].resolved = world.loop.serial
    for contact in contacts:
        if contact.impulse > 0.0 and not is_binary:
            log_impact(world, contact)


@inline
def resolve_contact(world: World, contact: Record, restitution: float) -> None:
    if contact.has_levers:
        world.rigid.resolve_pair(world, contact, restitution)
    else:
        resolve_pair(members_of(world.impact_island), contact, restitution)


@inline
def resolve(world: World) -> int:
    """Gives the impact island's members their new velocities.

    If bodies or lasting contacts lock each other, all the contacts are marked as lasting, and the
    solvers find what gives way.
    """
    state, island, members = world.state, world.impact_island, members_of(world.impact_island)
    if island.head.contacts == 1 and not island.head.has_rods:
        resolve_contact(world, island.contacts[0], island.contacts[0].restitution)
        return GOING
    if island.head.has_levers and not world.rigid.load_friction(world):
        return SHORT_OF_LEVERS
    is_held = island.head.has_rods
    for member in members:
        member.unstruck, member.unstruck_spin = member.velocity, member.spin
        is_held |= is_movable_disk(member) and state.status[member.disk].mode in HELD
    if island.head.has_rods:
        outcome = world.series.resolve(world)
    else:
        outcome = GOING if resolve_island(island, len(state.wraps) > 0) else JAMMED
    if outcome == GOING and island.head.has_levers:
        world.rigid.rub(world)
    if outcome != JAMMED or not is_held:
        return outcome
    take_back(island)
    for contact in contact_points_of(island):
        contact.fate = WILL_LAST
    return GOING


@inline
def _pass_by(world: World, pair: Table) -> None:
    """Marks a graze as resolved. It changes no path, so it would otherwise be predicted again."""
    world.loop.serial += 1
    for member in pair:
        if is_movable_disk(member):
            world.queue.pending[member.disk].resolved = world.loop.serial


@outline
def impact(world: World, key: int) -> int:
    """Handles an impact. If it cannot, it returns the reason before any path has changed."""
    state = world.state
    if not gather_impact_island(world, key, False):
        return SHORT_OF_IMPACT_ISLAND
    members, contacts = members_of(world.impact_island), contact_points_of(world.impact_island)
    world.loop.work += IMPACT_WORK * len(contacts)
    if not has_room(world.log, MEMBER_ENTRIES * len(members) + IMPACT_ENTRIES * len(contacts)):
        return SHORT_OF_LOG
    predicted, is_graze = contacts[0], only_grazes(world, key)
    is_pinched = len(contacts) > 1 and try_turn_back(members, contacts, is_graze)
    if is_graze and not is_pinched:
        _pass_by(world, members[:2])
        return GOING
    age = age_of(state, members, predicted)
    travel = age * closing_speed(members, predicted)
    if world.loop.has_devices and is_crushed_by_device(world, travel):
        return RATTLING
    for contact in contacts:
        if sticking_force(state, contact) > 0.0:
            contact.fate, contact.restitution = WILL_LAST, 0.0
    outcome = GOING if is_pinched else resolve(world)
    if outcome != GOING:
        return GOING if outcome == BROKEN else outcome
    if count_impact(world, predicted, travel):
        return RATTLING
    if not is_finite(members):
        return OVERFLOWED
    world.impact_island.head.age, world.impact_island.head.restarted = age, 0
    if world.loop.has_devices:
        world.devices.react(world, True)
    if is_collapse(state, predicted, age, travel):
        predicted.fate = WILL_LAST
    commit(world, members, contacts)
    for member in members:
        if on_series(state, member.disk):
            world.loop.task = RESTART
    if world.loop.task != RESTART and judge_contacts(world, members, contacts):
        world.loop.task = SETTLE
    return GOING
