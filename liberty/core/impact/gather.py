"""Gathering the contacts that touch at an impact and connect to it."""

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.log.writer import now_of
from liberty.core.model.clock import Time
from liberty.core.model.events import HOME, OBSTACLE, pair_rank, rank_of, unpack
from liberty.core.model.paths import angle_at, state_at
from liberty.core.model.state import ASLEEP, TICKED, Paths
from liberty.core.predict.pairs import LENIENCE, lenient_radius
from liberty.core.response.reflections import combined
from liberty.core.search.interface import list_nearby
from liberty.core.search.lists.grid import split_entry
from liberty.core.shapes.obstacles import pieces_near
from liberty.core.shapes.shape import (
    TOUCHING,
    Touch,
    blur_at,
    piece_blur,
    reach_for,
    touch_piece,
    touch_point,
)
from liberty.core.world import World


@inline
def in_island(paths: Paths, disk: int) -> bool:
    return paths.status[disk].mode == TICKED or paths.status[disk].mode == ASLEEP


@inline
def travel_blur(paths: Paths, disk: int, x: float, y: float) -> float:
    """The uncertainty of a disk that has come to (x, y) along its present segment."""
    motion, settings = paths.motions[disk], paths.settings[0]
    return blur_at(settings, motion.x, motion.y) + blur_at(settings, x, y)


@outline
def describe_disk(paths: Paths, bodies: Table, member: Record, disk: int, now: Time) -> None:
    member.disk = disk
    member.x, member.y, member.vx, member.vy = state_at(paths, disk, now)
    member.spin = angle_at(paths, disk, now)[1]
    member.radius = paths.motions[disk].radius
    member.inverse_mass = paths.motions[disk].inverse_mass
    member.inverse_inertia = bodies[disk].inverse_inertia


@inline
def _describe_piece(member: Record, piece: Record) -> None:
    member.disk, member.vx, member.vy = NONE, piece.vx, piece.vy
    member.spin = member.radius = member.inverse_mass = member.inverse_inertia = 0.0


@inline
def _row_of(world: World, disk: int) -> int:
    """A movable disk's row among the members so far, or NONE."""
    row = wide(world.queue.agenda[disk].member)
    known = 0 <= row < world.journal.desk[0].members and world.members[row].disk == disk
    return row if known and world.paths.motions[disk].inverse_mass > 0.0 else NONE


@inline
def _enrol(world: World, disk: int, now: Time) -> int:
    row, desk = _row_of(world, disk), world.journal.desk[0]
    if row == NONE:
        row = world.queue.agenda[disk].member = desk.members
        describe_disk(world.paths, world.bodies, world.members[row], disk, now)
        desk.members += 1
    return row


@inline
def _touch_with_piece(paths: Paths, piece: Record, member: Record, now: Time) -> Touch:
    motion = paths.motions[member.disk]
    reach = reach_for(piece, motion.radius, blur_at(paths.settings[0], motion.x, motion.y))
    return touch_piece(piece, member.x, member.y, reach, now)


@inline
def fill_touch(world: World, touch: Record, now: Time) -> None:
    """Completes a contact of which only the rank is known, enrolling its two sides."""
    kind, first, second, image = unpack(touch.rank)
    settings, desk, body = world.paths.settings[0], world.journal.desk[0], world.bodies[first]
    touch.a = _enrol(world, first, now)
    a = world.members[touch.a]
    if kind == OBSTACLE:
        piece = world.obstacles.pieces[second]
        touch.b = desk.members
        desk.members += 1
        _describe_piece(world.members[touch.b], piece)
        shape = _touch_with_piece(world.paths, piece, a, now)
        touch.dx, touch.dy = shape.nx, shape.ny
        restitution, friction = piece.restitution, piece.friction
    else:
        touch.b = _enrol(world, second, now)
        b = world.members[touch.b]
        touch.dx = (b.x - a.x) + world.search.shifts[image].x
        touch.dy = (b.y - a.y) + world.search.shifts[image].y
        shape = touch_point(touch.dx, touch.dy, a.radius + b.radius)
        if shape.curvature == 0.0:
            touch.dx, touch.dy = shape.nx, shape.ny
        restitution, friction = world.bodies[second].restitution, world.bodies[second].friction
    touch.nx, touch.ny, touch.gap, touch.curvature = shape
    touch.restitution = combined(body.restitution, restitution, settings.restitution)
    touch.friction = combined(body.friction, friction, settings.friction)
    touch.impulse = touch.grip = 0.0
    touch.lasting = 0


@inline
def _insert(world: World, rank: int, start: int) -> bool:
    """Adds a rank to the contacts from `start` on, in order, whatever order the search had."""
    desk, touches = world.journal.desk[0], world.touches
    if rank == touches[0].rank:
        return True
    if desk.touches == len(touches):
        return False
    place = desk.touches
    while place > start and touches[place - 1].rank > rank:
        touches[place].rank = touches[place - 1].rank
        place -= 1
    touches[place].rank = rank
    desk.touches += 1
    return True


@inline
def _find_touches(world: World, row: int, blur: float, now: Time) -> bool:
    """Adds the ranks of a member's contacts, but for those with earlier members."""
    paths, search, member = world.paths, world.search, world.members[row]
    disk, settings, start = member.disk, paths.settings[0], world.journal.desk[0].touches
    room = True
    blur += blur_at(settings, member.x, member.y)
    for index in range(list_nearby(world, wide(disk), blur, now)):
        other, image = split_entry(search.found[0, index])
        x, y, _, _ = state_at(paths, other, now)
        dx, dy = (x - member.x) + search.shifts[image].x, (y - member.y) + search.shifts[image].y
        radii = member.radius + paths.motions[other].radius
        reach = radii * (1.0 + TOUCHING) + blur
        touches = dx * dx + dy * dy <= reach * reach and radii > 0.0
        if touches and not in_island(paths, other) and not 0 <= _row_of(world, other) <= row:
            room &= _insert(world, pair_rank(disk, other, image), start)
    if world.queue.agenda[disk].near:
        reach = lenient_radius(settings, paths.motions[disk], member.x, member.y, blur)
        reach += LENIENCE * settings.length
        obstacles, every = world.obstacles, len(world.obstacles.pieces)
        for index in range(pieces_near(obstacles, member.x, member.y, 0.0, 0.0, reach, every)):
            piece = obstacles.pieces[obstacles.near[index]]
            tolerance = TOUCHING * member.radius + blur + piece_blur(piece)
            if _touch_with_piece(paths, piece, member, now).gap <= tolerance:
                room &= _insert(world, rank_of(OBSTACLE, disk, obstacles.near[index], HOME), start)
    return room


@inline
def gather(world: World, rank: int, spread: bool) -> bool:
    """Fills `members` and `touches`, the predicted contact first. False if they are too short.

    With `spread`, that is all that touches and connects to it through free disks.
    """
    desk, now = world.journal.desk[0], now_of(world.journal)
    desk.members, desk.touches = 0, 1
    world.touches[0].rank = rank
    filled, row, blur = 0, 0, 0.0
    while True:
        while filled < desk.touches:
            fill_touch(world, world.touches[filled], now)
            filled += 1
        if row == desk.members or not spread:
            return True
        if row == 0:
            for member in world.members[:2]:
                if member.disk >= 0:
                    blur += travel_blur(world.paths, member.disk, member.x, member.y)
        if world.members[row].inverse_mass > 0.0 and not _find_touches(world, row, blur, now):
            return False
        row += 1
