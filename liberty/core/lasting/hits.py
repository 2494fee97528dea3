"""Events between ticks: an impact on a ticked or sleeping disk, and a link reaching its guard.

Each is a two-body impulse. The island is not solved again, so a shock travels as guard events.
"""

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record
from liberty.core.impact.gather import describe_disk, gather, in_island
from liberty.core.impact.general import (
    IMPACT_WORK,
    age_of,
    is_finite,
    is_rattling,
    note_impact,
    sticking_force,
    will_last,
)
from liberty.core.lasting.island import link_touch
from liberty.core.lasting.linking import (
    break_bond,
    count_links,
    due_of,
    end_link,
    has_links_free,
    is_movable,
    tick_now,
)
from liberty.core.lasting.settling import make_lasting, take_in
from liberty.core.lasting.tick_length import is_stormy, slow_speed
from liberty.core.log.entries import SPIN, VELOCITY
from liberty.core.log.writer import (
    CRUSHED,
    GOING,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_LINKS,
    SHORT_OF_TAPE,
    change,
    has_room,
    now_of,
)
from liberty.core.model.clock import INF, between
from liberty.core.model.events import GUARD, OBSTACLE, unpack
from liberty.core.model.links import (
    CREEP,
    is_bond,
    is_spring,
    link_shift,
    next_link,
    pair_link,
    piece_link,
    slack_of,
)
from liberty.core.model.paths import angle_at
from liberty.core.model.state import CONTACT, FREE
from liberty.core.response.reflections import closing_speed, resolve_pair
from liberty.core.shapes.shape import touch_point
from liberty.core.world import World

# A lasting contact that is forced this many slacks deep is being crushed.
CRUSHING = 2.0
# A contact is unloaded if its last impulse gave less than this share of a slow speed.
UNLOADED = 0.01


@inline
def _describe_guard(world: World, link: Record, rank: int) -> None:
    """Fills the cluster with a rod or rope, as a contact that closes toward its guard."""
    now, touch, members = now_of(world.journal), world.touches[0], world.members
    describe_disk(world.paths, world.bodies, members[0], wide(link.a), now)
    describe_disk(world.paths, world.bodies, members[1], wide(link.b), now)
    shift_x, shift_y = link_shift(world.paths, link)
    dx, dy = (members[1].x - members[0].x) + shift_x, (members[1].y - members[0].y) + shift_y
    shape = touch_point(dx, dy, link.length)
    side = -1.0 if shape.gap > 0.0 else 1.0
    touch.rank, touch.a, touch.b = rank, 0, 1
    touch.dx = touch.nx = side * shape.nx
    touch.dy = touch.ny = side * shape.ny
    touch.restitution = touch.friction = touch.grip = 0.0


@inline
def _find_link(world: World, rank: int) -> int:
    """Fills the cluster with the event's two sides, and returns their link or NONE."""
    kind, first, second, image = unpack(rank)
    if kind == GUARD:
        _describe_guard(world, world.links[second], rank)
        return second
    gather(world, rank, False)
    if kind == OBSTACLE:
        return piece_link(world.links, world.rests, first, second)
    return pair_link(world.paths, world.links, world.rests, first, second, image)


@outline
def _let_go_of_idle_contacts(world: World, disk: int, slow: float) -> None:
    """So that a hung cradle passes an impact on from ball to ball, not through the solver."""
    slack, row = slack_of(world.paths.settings[0]), wide(world.rests[disk].first_link)
    while row >= 0:
        link = world.links[row]
        following = next_link(link, disk)
        load = link.force * link.kick * world.paths.motions[disk].inverse_mass
        is_idle = link.kind == CONTACT and load <= UNLOADED * slow and link.length == 0.0
        if is_idle and link_touch(world, link).gap > -0.5 * slack:
            end_link(world, row)
        row = following


@inline
def _true_velocities(world: World) -> int:
    """Takes the push out of the two members' velocities. Returns a disk of theirs in an island."""
    insider = NONE
    for member in world.members[:2]:
        if member.disk >= 0 and in_island(world.paths, member.disk):
            rest, insider = world.rests[member.disk], member.disk
            member.vx, member.vy = member.vx - rest.push_x, member.vy - rest.push_y
            if rest.bonds > 0:
                member.spin = member.inverse_inertia = 0.0
    return insider


@inline
def _commit(world: World) -> None:
    paths, journal = world.paths, world.journal
    for side in range(2):
        member, disk = world.members[side], world.members[side].disk
        if not is_movable(world, disk):
            continue
        if paths.status[disk].mode != FREE:
            take_in(world, disk, world.members[1 - side].disk)
        world.rests[disk].push_x = world.rests[disk].push_y = 0.0
        change(paths, journal, VELOCITY, disk, member.vx, member.vy)
        if (
            member.inverse_inertia > 0.0
            and member.spin != angle_at(paths, disk, now_of(journal))[1]
        ):
            change(paths, journal, SPIN, disk, member.spin, 0.0)


@inline
def _guard(world: World, row: int, insider: int, closing: float, slow: float) -> bool:
    """Turns a link back at its guard, to clear the slack in a tick. True if it breaks."""
    link, touch, members = world.links[row], world.touches[0], world.members
    rebound = max(touch.restitution * closing, min(closing, 4.0 * slow))
    share, breaks = rebound / closing if closing > 0.0 else 0.0, False
    if link.kind != CONTACT:
        mobility = members[0].inverse_mass + members[1].inverse_mass
        most = link.breaks_at * world.rests[insider].tick * mobility
        breaks = closing > most
        share = most / closing - 1.0 if breaks else share
    resolve_pair(members, touch, share)
    return breaks


@inline
def _count_guard(world: World, disk: int) -> None:
    leader = world.rests[world.rests[disk].leader]
    leader.guards += 1
    if is_stormy(leader.guards, leader.rows):
        tick_now(world, disk)


@inline
def _is_held_stiffly(world: World, disk: int) -> bool:
    """Whether its bonds answer a blow within a tick: a rod, a rope, or springs that stiff."""
    stiffness, rest = 0.0, world.rests[disk]
    row = wide(rest.first_link)
    while row >= 0:
        link = world.links[row]
        if is_bond(link):
            stiffness += link.stiffness if is_spring(link) else INF
        row = next_link(link, disk)
    return 2.0 * stiffness * world.paths.motions[disk].inverse_mass * rest.tick * rest.tick > 1.0


@inline
def _after_impact(world: World, touch: Record, closing: float, travel: float, slow: float) -> None:
    slack, now = slack_of(world.paths.settings[0]), now_of(world.journal)
    if touch.impulse > 0.0:
        note_impact(world, touch)
    bonded = sticking_force(world.bodies, touch) > 0.0
    for member in world.members[:2]:
        bonded |= is_movable(world, member.disk) and world.rests[member.disk].bonds > 0
    is_slow = -closing_speed(world.members, touch) < slow or will_last(world, touch, now)
    if bonded or is_slow or travel <= CREEP * slack:
        make_lasting(world, touch)
    for member in world.members[:2]:
        is_held = bonded and is_movable(world, member.disk)
        is_far = is_held and closing * between(now, due_of(world.rests[member.disk])) > slack
        if is_far and _is_held_stiffly(world, member.disk):
            tick_now(world, member.disk)


@outline
def hit(world: World, rank: int) -> int:
    """Handles the event, or returns why it cannot before any path has changed."""
    paths, settings, now = world.paths, world.paths.settings[0], now_of(world.journal)
    row, members, touch = _find_link(world, rank), world.members[:2], world.touches[0]
    links = count_links(world, members[0].disk) + count_links(world, members[1].disk)
    if not has_room(world.journal, 24 + 4 * links):
        return SHORT_OF_TAPE
    if not has_links_free(world, 2):
        return SHORT_OF_LINKS
    world.journal.desk[0].work += IMPACT_WORK
    is_contact = row >= 0 and world.links[row].kind == CONTACT
    if is_contact and touch.gap < world.links[row].length - CRUSHING * slack_of(settings):
        return CRUSHED
    travel = age_of(paths, members, touch, now) * closing_speed(members, touch)
    if is_rattling(world, travel):
        return RATTLING
    insider = _true_velocities(world)
    closing, breaks = closing_speed(members, touch), False
    slow = slow_speed(settings, world.rests[insider].natural_tick)
    if row >= 0:
        breaks = _guard(world, row, insider, closing, slow)
    else:
        sticks = sticking_force(world.bodies, touch) > 0.0
        resolve_pair(members, touch, 0.0 if sticks else touch.restitution)
    if not is_finite(members):
        return OVERFLOWED
    _commit(world)
    if row == NONE:
        for member in members:
            is_bonded = is_movable(world, member.disk) and world.rests[member.disk].bonds > 0
            if is_bonded and closing > slow:
                _let_go_of_idle_contacts(world, member.disk, slow)
        _after_impact(world, touch, closing, travel, slow)
    elif breaks:
        break_bond(world, row)
    else:
        _count_guard(world, insider)
    return GOING
