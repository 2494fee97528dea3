"""What the loop, the impacts and the solvers call when a piece has a device."""

from liberty.core.changes import change_velocity
from liberty.core.devices.conditions import gives_way, goes_through
from liberty.core.devices.heat import heat
from liberty.core.devices.meeting import piece_event
from liberty.core.devices.pistons import drive
from liberty.core.language import NONE, Record, Table, Vector, inline, rows
from liberty.core.log.entries import ABSORPTION, VELOCITY
from liberty.core.log.writer import has_room, write_numbers
from liberty.core.maths.axial import turned
from liberty.core.maths.clock import Time
from liberty.core.model.devices import (
    arm_from_pivot,
    is_piston,
    is_thermal,
    offset_at,
    thermal_speed,
)
from liberty.core.model.events import Event, unpack
from liberty.core.model.materials import make_smooth
from liberty.core.model.outcomes import GOING, ORDINARY, SHORT_OF_LOG
from liberty.core.model.paths import position_at, velocity_at
from liberty.core.model.tolerances import travel_roundoff
from liberty.core.model.turning import is_spinning, spin_of, swerve_of
from liberty.core.obstacles.measuring import rim_of
from liberty.core.predict.touching import pieces_around, touches_piece
from liberty.core.removal import entries_to_remove, remove_disk
from liberty.core.response.impact_island import ContactPoint, contact_points_of, members_of
from liberty.core.world import Devices, World, now_of


class ObstacleDevices(Devices):
    values: Table = rows("f8")  # scratch for the longest condition

    def piece_event(
        self, world: World, disk: int, row: int, reach: float, event: Event
    ) -> tuple[Event, bool]:
        return piece_event(world, self.values, disk, row, reach, event)

    def intercept(self, world: World) -> int:
        state, (_, disk, row, _), now = world.state, unpack(world.loop.event), now_of(world)
        device = world.obstacles.pieces[row].device
        if device != NONE and goes_through(world, self.values, disk, row, now):
            change_velocity(world, VELOCITY, disk, velocity_at(state, disk, now))
            return GOING
        if device == NONE or not state.devices[device].absorbs:
            device = _absorber_beside(world, self.values, disk)
        if device == NONE:
            return ORDINARY
        if not has_room(world.log, entries_to_remove(state, disk)):
            return SHORT_OF_LOG
        write_numbers(world.log, ABSORPTION, disk, float(state.devices[device].obstacle), 0.0)
        remove_disk(world, disk)
        return GOING

    def reflects(self, world: World, disk: int, row: int) -> bool:
        absorbs = world.state.devices[world.obstacles.pieces[row].device].absorbs
        return not (absorbs or goes_through(world, self.values, disk, row, now_of(world)))

    def passes(self, world: World, disk: int, row: int, time: Time) -> bool:
        return goes_through(world, self.values, disk, row, time)

    def gives_way(self, world: World, disk: int, row: int, slow: float) -> bool:
        return gives_way(world, self.values, disk, row, slow)

    def describe(self, world: World, contact: ContactPoint) -> None:
        state, members, now = world.state, world.impact_island.members, now_of(world)
        member = members[contact.b]
        piece = world.obstacles.pieces[member.piece]
        device = state.devices[piece.device]
        _, member.velocity, member.c2, _, _, _ = offset_at(state, device, now)
        member.spin = rim_of(
            state, world.obstacles, piece, members[contact.a].position, contact.normal, now
        )
        member.radius, member.inverse_mass = 1.0, device.inverse_mass
        if is_spinning(device):
            disk = members[contact.a]
            arm = arm_from_pivot(state, piece, disk.position, now)
            member.spin, member.radius = spin_of(arm, device), -disk.radius
            member.velocity += turned(member.spin, arm)
            member.c2 += swerve_of(member.spin, arm, disk.velocity - member.velocity)
        has_temperature = is_thermal(device)
        if has_temperature or is_piston(state, piece):
            contact.tangential_restitution = 0.0
            make_smooth(contact)
        contact.restitution = 1.0 if has_temperature else contact.restitution
        contact.heat = thermal_speed(state, device, members[contact.a].disk)
        if is_piston(state, piece):
            _share_member(world, contact)

    def react(self, world: World, heats: bool) -> None:
        state = world.state
        members = members_of(world.impact_island)
        pieces = world.obstacles.pieces
        for contact in contact_points_of(world.impact_island):
            row = members[contact.b].piece
            # The disk whose event this is has met the wall, even if it only rests on it.
            has_met = contact.impulse > 0.0 or contact.key == world.loop.event
            if heats and has_met and row != NONE and pieces[row].device != NONE:
                device = state.devices[pieces[row].device]
                if is_thermal(device):
                    heat(world, contact, device)
        for member in members:
            if member.disk == NONE and member.inverse_mass > 0.0:
                drive(world, member.piece, member.velocity)

    def drive(self, world: World, row: int, velocity: Vector) -> None:
        drive(world, row, velocity)


@inline
def _absorber_beside(world: World, values: Table, disk: int) -> int:
    """Returns the device of an absorber that a disk touches as it meets another piece, or NONE."""
    state, now, first = world.state, now_of(world), NONE
    position = position_at(state, disk, now)
    roundoff = travel_roundoff(state.settings, state.motions[disk], position)
    for row in pieces_around(world, disk, position, roundoff):
        device = world.obstacles.pieces[row].device
        if device != NONE and state.devices[device].absorbs and (first == NONE or device < first):
            is_touching = touches_piece(world, disk, position, int(row), roundoff)
            if is_touching and not goes_through(world, values, disk, int(row), now):
                first = device
    return first


@inline
def _share_member(world: World, contact: Record) -> None:
    """Makes a free piston a single member of the impact island, however many disks touch it."""
    members, row = world.impact_island.members, 0
    while members[row].piece != members[contact.b].piece:
        row += 1
    world.impact_island.head.members -= row != contact.b
    contact.b = row
