"""Gathering an impact island: the contact points that touch at an impact and connect to it."""

from liberty.core.language import NONE, Record, Vector, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.axial import no_spin
from liberty.core.maths.clock import INF, Time
from liberty.core.maths.geometry import dot, separation_from
from liberty.core.model.constraints import (
    first_constraint,
    is_bonded,
    is_rigid_at,
    next_constraint,
    other_end,
    pair_constraint,
    piece_constraint,
    turns_freely,
)
from liberty.core.model.devices import is_piston
from liberty.core.model.events import OBSTACLE, OWN_IMAGE, key_of, pair_key, unpack
from liberty.core.model.hulls import has_levers, is_levered
from liberty.core.model.kinds import intercepts_impact, radius_at, swelling_between
from liberty.core.model.materials import friction_between, restitution_between, set_material
from liberty.core.model.paths import (
    angle_at,
    is_movable,
    is_present,
    is_ticked,
    path_at,
    position_at,
    share_a_group,
)
from liberty.core.model.records.constraints import CENTRES, CONTACT
from liberty.core.model.state import State
from liberty.core.model.tolerances import (
    TOUCHING,
    roundoff_at,
    travel_roundoff,
)
from liberty.core.obstacles.index import cover_of, has_surfaces
from liberty.core.obstacles.measuring import acting_piece, curvature_along, separation_of
from liberty.core.predict.touching import pieces_around, touches_piece
from liberty.core.response.impact_island import PASSING, ImpactIsland, contact_points_of
from liberty.core.response.pair import closing_speed
from liberty.core.search.interface import neighbours_within, split_neighbour
from liberty.core.world import World, is_lasting, now_of


@outline
def describe_disk(state: State, member: Record, disk: int, now: Time) -> None:
    path, motion = path_at(state, disk, now), state.motions[disk]
    member.disk, member.position, member.velocity = disk, path.position, path.velocity
    member.piece, member.spin = NONE, angle_at(state, disk, now).slope
    member.radius, member.inverse_mass = radius_at(state, disk, now), motion.inverse_mass
    member.inverse_inertia = state.bodies[disk].inverse_inertia
    if not turns_freely(state, disk):
        member.spin, member.inverse_inertia = no_spin(path.velocity), 0.0


@inline
def member_row(world: World, disk: int) -> int:
    """Returns a movable disk's row among the members so far, or NONE."""
    row, island = world.queue.pending[disk].member, world.impact_island
    known = 0 <= row < island.head.members and island.members[row].disk == disk
    return row if known and is_movable(world.state, disk) else NONE


@inline
def _enrol_disk(world: World, disk: int) -> int:
    row, island = member_row(world, disk), world.impact_island
    if row == NONE:
        row = world.queue.pending[disk].member = island.head.members
        describe_disk(world.state, island.members[row], disk, now_of(world))
        island.head.members += 1
    return row


@inline
def _enrol_piece(island: ImpactIsland, piece: Record, row: int) -> int:
    member = island.members[island.head.members]
    member.disk, member.piece, member.velocity = NONE, row, piece.velocity
    member.spin, member.c2 = no_spin(piece.velocity), zero(piece.velocity)
    member.radius = member.inverse_mass = member.inverse_inertia = 0.0
    island.head.members += 1
    return island.head.members - 1


@outline
def _fill_contact_point(world: World, contact: Record) -> None:
    """Completes a contact point of which only the key is known, and enrols its two sides."""
    state, (kind, first, second, image) = world.state, unpack(contact.key)
    contact.a = _enrol_disk(world, first)
    a = world.impact_island.members[contact.a]
    if kind == OBSTACLE:
        place = a.position + contact.point if contact.has_levers else a.position
        second = acting_piece(state, world.obstacles, first, place, second)
        piece = world.obstacles.pieces[second]
        contact.b = _enrol_piece(world.impact_island, piece, second)
        apart = separation_of(state, world.obstacles, first, a.position, piece, now_of(world))
        contact.line = apart.normal
        set_material(contact, state.bodies[first], piece, state.settings)
    else:
        contact.b = _enrol_disk(world, second)
        b = world.impact_island.members[contact.b]
        line = (b.position - a.position) + state.images[image].shift
        apart = separation_from(line, a.radius + b.radius)
        contact.line = apart.normal if apart.curvature == 0.0 else line
        set_material(contact, state.bodies[first], state.bodies[second], state.settings)
        if len(state.laws):
            contact.restitution = restitution_between(state, first, second)
            contact.friction = friction_between(state, first, second)
    contact.swelling = swelling_between(state, first, NONE if kind == OBSTACLE else second)
    (contact.normal, contact.gap, contact.curvature), contact.heat = apart, 0.0
    contact.impulse, contact.friction_impulse, contact.fate = 0.0, no_spin(apart.normal), PASSING
    if kind == OBSTACLE and world.obstacles.pieces[second].device != NONE:
        world.devices.describe(world, contact)
    if kind == OBSTACLE and has_surfaces(state, world.obstacles):
        velocity = a.velocity - world.impact_island.members[contact.b].velocity
        contact.curvature = curvature_along(
            state, world.obstacles, world.obstacles.pieces[second], a.position, apart, velocity
        )
    contact.arm_a, contact.arm_b = a.radius, world.impact_island.members[contact.b].radius
    if contact.has_levers:
        world.impact_island.head.has_levers = True
        world.rigid.describe(world, contact)


@inline
def gather_pair(world: World, key: int) -> None:
    """Fills the impact island with one contact point and its two sides."""
    island = world.impact_island
    island.head.members, island.head.contacts, island.contacts[0].key = 0, 1, key
    island.head.has_rods = island.head.has_ticked = island.head.has_levers = False
    island.contacts[0].has_levers = is_levered(world.state, key)
    if island.contacts[0].has_levers:
        world.rigid.pick(world, island.contacts[0])
    _fill_contact_point(world, island.contacts[0])


@outline
def has_rods(state: State, disk: int, speed: float) -> bool:
    row = first_constraint(state, disk) if is_bonded(state, disk) else NONE
    while row >= 0 and not is_rigid_at(state.constraints[row], speed):
        row = next_constraint(state.constraints[row], disk)
    return row >= 0


@inline
def _passes_shocks(world: World, disk: int) -> bool:
    """Whether an impact passes through a disk at once. In a pile it travels as guard events."""
    if not (is_lasting(world) and is_ticked(world.state, disk)):
        return True
    return world.impact_island.head.has_ticked and has_rods(
        world.state, disk, world.impact_island.head.closing
    )


@inline
def _takes_part(state: State, disk: int, constraint: int) -> bool:
    """Whether a contact takes part in the impact, given its constraint or NONE.

    A ticked disk's lasting contacts do not, because they have guards.
    """
    return constraint == NONE or (
        state.constraints[constraint].kind == CONTACT and not is_ticked(state, disk)
    )


@outline
def _gather_rods(world: World, disk: int) -> bool:
    """Enrols the other ends of a disk's rigid bonds. False if there is no room."""
    state, head, row = world.state, world.impact_island.head, first_constraint(world.state, disk)
    while row >= 0:
        constraint = state.constraints[row]
        head.has_rods |= is_rigid_at(constraint, head.closing)
        head.has_levers |= is_rigid_at(constraint, head.closing) and constraint.form != CENTRES
        if is_rigid_at(constraint, head.closing) and is_movable(state, other_end(constraint, disk)):
            if head.members - head.contacts >= len(world.impact_island.contacts):
                return False
            _enrol_disk(world, other_end(constraint, disk))
        row = next_constraint(constraint, disk)
    return True


@inline
def gather_rigid(world: World) -> bool:
    """Enrols all that rigid bonds hold to the members so far. False if there is no room."""
    island, row = world.impact_island, 0
    while row < island.head.members:
        member, row = island.members[row], row + 1
        if is_bonded(world.state, member.disk) and not _gather_rods(world, member.disk):
            return False
    return True


@inline
def gather_disk(world: World, disk: int) -> None:
    """Fills the impact island with one disk alone."""
    head = world.impact_island.head
    head.members, head.contacts, head.closing = 0, 0, INF
    head.has_rods = head.has_ticked = head.has_levers = False
    _enrol_disk(world, disk)


@inline
def _insert(island: ImpactIsland, key: int, start: int) -> bool:
    """Inserts a key among the contacts from `start` on. Returns False if there is no room.

    The keys are kept sorted, so that the search's order cannot affect the result.
    """
    contacts, place = island.contacts, island.head.contacts
    if key == contacts[0].key:
        return True
    if place == len(contacts):
        return False
    while place > start and contacts[place - 1].key > key:
        contacts[place].key = contacts[place - 1].key
        place -= 1
    contacts[place].key, contacts[island.head.contacts].has_levers = key, False
    island.head.contacts += 1
    return True


@inline
def _find_disks(world: World, row: int, roundoff: float, start: int) -> bool:
    """Adds the keys of a member's contacts with disks, except those with earlier members."""
    state = world.state
    member = world.impact_island.members[row]
    now = now_of(world)
    has_room = True
    for neighbour in neighbours_within(world.search, member.disk, roundoff, now):
        other, image = split_neighbour(neighbour)
        line = (position_at(state, other, now) - member.position) + state.images[image].shift
        radii = member.radius + radius_at(state, other, now)
        reach = radii * (1.0 + TOUCHING) + roundoff
        is_touching = dot(line, line) <= reach * reach and radii > 0.0
        is_touching = is_touching and not share_a_group(state, member.disk, other)
        if (
            is_touching
            and _passes_shocks(world, other)
            and not 0 <= member_row(world, other) <= row
        ):
            key, held = (
                pair_key(member.disk, other, image),
                pair_constraint(state, member.disk, other, image),
            )
            # A pair that could react is left to an impact of its own.
            may_react = held == NONE and intercepts_impact(state, member.disk, other)
            if _takes_part(state, member.disk, held) and not may_react:
                has_room &= _insert(world.impact_island, key, start)
    return has_room


@inline
def _leans_on(world: World, disk: int, position: Vector, row: int, roundoff: float) -> bool:
    if not touches_piece(world, disk, position, row, roundoff):
        return False
    return world.obstacles.pieces[row].device == NONE or world.devices.reflects(world, disk, row)


@inline
def _is_gathered(island: ImpactIsland, key: int) -> bool:
    is_there = False
    for contact in contact_points_of(island):
        is_there |= contact.key == key
    return is_there


@inline
def _find_pieces(world: World, member: Record, roundoff: float, start: int) -> bool:
    state, obstacles, disk, position = world.state, world.obstacles, member.disk, member.position
    has_room = True
    for row in pieces_around(world, disk, position, roundoff):
        key = key_of(OBSTACLE, disk, int(row), OWN_IMAGE)
        is_known = is_piston(state, obstacles.pieces[row]) and _is_gathered(
            world.impact_island, key
        )
        is_known |= not _takes_part(state, disk, piece_constraint(state, disk, int(row)))
        if is_known or not _leans_on(world, disk, position, int(row), roundoff):
            continue
        if cover_of(state, obstacles, disk, int(row), now_of(world)) == row:
            has_room &= _insert(world.impact_island, key, start)
    return has_room


@outline
def _find_on_piston(world: World, row: int, roundoff: float, start: int) -> bool:
    """Adds the contacts of a free piston, which passes an impact on to all that touch it."""
    state, has_room = world.state, True
    for disk in range(len(state.motions)):
        if is_present(state, disk) and is_movable(state, disk) and not is_ticked(state, disk):
            key = key_of(OBSTACLE, disk, row, OWN_IMAGE)
            place = position_at(state, disk, now_of(world))
            if _leans_on(world, disk, place, row, roundoff):
                has_room &= _is_gathered(world.impact_island, key) or _insert(
                    world.impact_island, key, start
                )
    return has_room


@inline
def _fill_from(world: World, start: int) -> bool:
    """Makes contact points of the keys from `start` on. Returns False if there is no room."""
    island = world.impact_island
    may_spread = has_levers(world.state) and island.head.contacts > start
    if may_spread and not world.rigid.spread(world, start):
        return False
    for contact in island.contacts[start : island.head.contacts]:
        _fill_contact_point(world, contact)
    return True


@inline
def gather_impact_island(world: World, key: int, has_ticked: bool) -> bool:
    """Gathers all that exact disks and rods connect to a contact. False if there is no room."""
    state, island, head = world.state, world.impact_island, world.impact_island.head
    gather_pair(world, key)
    head.closing = closing_speed(island.members, island.contacts[0])
    first_roundoff, row, head.has_ticked = 0.0, 0, has_ticked
    for member in island.members[:2]:
        if member.disk >= 0:
            motion = state.motions[member.disk]
            first_roundoff += travel_roundoff(state.settings, motion, member.position)
    if island.contacts[0].has_levers and island.contacts[0].has_twin:
        island.contacts[1].key, head.contacts = key, 2
        if not _fill_from(world, 1):
            return False
    while row < head.members:
        member, start = island.members[row], head.contacts
        if member.disk == NONE and member.inverse_mass > 0.0:
            if not _find_on_piston(world, member.piece, first_roundoff, start):
                return False
        elif member.inverse_mass > 0.0 and _passes_shocks(world, member.disk):
            roundoff = first_roundoff + roundoff_at(state.settings, member.position)
            is_near = world.queue.pending[member.disk].near > 0
            if not _find_disks(world, row, roundoff, start):
                return False
            if is_near and not _find_pieces(world, member, roundoff, start):
                return False
        if not _fill_from(world, start):
            return False
        if is_bonded(state, member.disk) and not _gather_rods(world, member.disk):
            return False
        row += 1
    return True
