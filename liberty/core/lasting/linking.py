"""Making and ending links, and taking disks into and out of islands."""

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record
from liberty.core.lasting.tick_length import natural_tick
from liberty.core.log.entries import BREAK, MODE, VELOCITY
from liberty.core.log.writer import change, mark_dirty, now_of, write
from liberty.core.model.clock import Time, after, is_before
from liberty.core.model.links import is_bond, next_link, slack_of, turns_for
from liberty.core.model.paths import state_at
from liberty.core.model.state import ASLEEP, CONTACT, GHOST, TICKED, WALL
from liberty.core.world import World

# A contact that starts deeper than this many slacks, as input may, is held there, not pushed out.
DEEP = 1.1


@inline
def is_movable(world: World, disk: int) -> bool:
    return disk >= 0 and world.paths.motions[disk].inverse_mass > 0.0


@inline
def has_links_free(world: World, wanted: int) -> bool:
    return world.journal.clock[0].links_used + wanted <= len(world.links)


@outline
def add_link(world: World, kind: int, a: int, b: int, piece: int, image: int) -> int:
    clock, links = world.journal.clock[0], world.links
    row = clock.free_link if clock.free_link >= 0 else clock.links_used
    link = links[row]
    if clock.free_link >= 0:
        clock.free_link = link.next_a
    else:
        clock.links_used += 1
    link.kind, link.a, link.b, link.piece, link.bond = kind, a, b, piece, NONE
    link.turns_x, link.turns_y = turns_for(world.paths, a, b, image)
    link.length = link.force = link.friction_force = link.kick = link.idle = 0.0
    link.friction = link.stiffness = link.damping = link.breaks_at = 0.0
    link.next_a = link.next_b = NONE
    if is_movable(world, a):
        link.next_a, world.rests[a].first_link = world.rests[a].first_link, row
        world.rests[a].bonds += is_bond(link)
    if is_movable(world, b):
        link.next_b, world.rests[b].first_link = world.rests[b].first_link, row
        world.rests[b].bonds += is_bond(link)
    return row


@inline
def add_contact(
    world: World, a: int, b: int, piece: int, image: int, gap: float, friction: float
) -> None:
    link = world.links[add_link(world, wide(CONTACT), a, b, piece, image)]
    slack = slack_of(world.paths.settings[0])
    link.friction, link.length = friction, gap if gap < -DEEP * slack else 0.0
    if piece >= 0 and world.obstacles.pieces[piece].form == WALL:
        # A point has no depth to sink in, so it is held a little off the wall.
        link.length += slack * (world.paths.motions[a].radius == 0.0)


@inline
def _unthread(world: World, disk: int, row: int) -> None:
    links, rest = world.links, world.rests[disk]
    following = next_link(links[row], disk)
    if rest.first_link == row:
        rest.first_link = following
    else:
        before = wide(rest.first_link)
        while next_link(links[before], disk) != row:
            before = next_link(links[before], disk)
        if links[before].a == disk:
            links[before].next_a = following
        else:
            links[before].next_b = following
    rest.bonds -= is_bond(links[row])
    rest.wakes = 1  # the island may have come apart here


@outline
def remove_link(world: World, row: int) -> None:
    """Its disks must start new segments at this instant, since their predictions change."""
    link, clock = world.links[row], world.journal.clock[0]
    for disk in (wide(link.a), wide(link.b)):
        if is_movable(world, disk):
            _unthread(world, disk, row)
    link.a = link.b = link.piece = link.bond = NONE
    link.next_a, clock.free_link = clock.free_link, row


@inline
def due_of(rest: Record) -> Time:
    return rest.due_high, rest.due_low


@inline
def tick_now(world: World, disk: int) -> None:
    """Has a ticked disk's island tick now, unless it already has."""
    rest, now = world.rests[disk], now_of(world.journal)
    if (rest.ticked_high, rest.ticked_low) != now:
        rest.due_high, rest.due_low = now
        rest.wakes = 1
        mark_dirty(world.journal, disk)


@outline
def activate(world: World, disk: int, partner: int) -> None:
    """Makes a movable disk a ticked one, in step with `partner` if that is a ticked disk.

    One that wakes first ticks half a tick later, so that a shock can pass. The rest of its island
    wakes then, or when it is hit.
    """
    paths, rest, now = world.paths, world.rests[disk], now_of(world.journal)
    mode, settings = paths.status[disk].mode, paths.settings[0]
    if mode == TICKED:
        return
    if mode != ASLEEP:
        _, _, vx, vy = state_at(paths, disk, now)
        rest.natural_tick = natural_tick(paths, disk, now, np.sqrt(vx * vx + vy * vy))
        rest.tick = min(rest.natural_tick, settings.max_tick)
        rest.calm_tick = rest.fine_tick = rest.push_x = rest.push_y = 0.0
        rest.leader, rest.rows, rest.guards, rest.calm, rest.coarse = disk, 0, 0, 0, 0
    due = after(now, 0.5 * rest.tick)
    in_step = partner >= 0 and paths.status[partner].mode == TICKED
    if in_step and is_before(due_of(world.rests[partner]), after(now, rest.tick)):
        due = due_of(world.rests[partner])
    if in_step and mode != ASLEEP:
        theirs = world.rests[partner]
        rest.leader, rest.natural_tick = theirs.leader, min(rest.natural_tick, theirs.natural_tick)
    rest.due_high, rest.due_low = due
    rest.wakes, rest.still = 1, 0.0
    change(paths, world.journal, MODE, disk, TICKED, 0.0)
    if mode != ASLEEP and not in_step:
        tick_now(world, disk)


@outline
def renew(world: World, disk: int) -> None:
    """Starts a new segment on the same path, after one of the disk's links has come or gone."""
    if is_movable(world, disk):
        activate(world, disk, wide(NONE))
        _, _, vx, vy = state_at(world.paths, disk, now_of(world.journal))
        change(world.paths, world.journal, VELOCITY, disk, vx, vy)


@outline
def end_link(world: World, row: int) -> None:
    """Removes a link between ticks. That takes up to four notes."""
    a, b = wide(world.links[row].a), wide(world.links[row].b)
    remove_link(world, row)
    renew(world, a)
    renew(world, b)


@inline
def count_links(world: World, disk: int) -> int:
    count, row = 0, wide(world.rests[disk].first_link if disk >= 0 else NONE)
    while row >= 0:
        count, row = count + 1, next_link(world.links[row], disk)
    return count


@outline
def break_bond(world: World, row: int) -> None:
    """Its ends also stop passing through their neighbours, so that the pieces can push apart."""
    link = world.links[row]
    ends = (wide(link.a), wide(link.b))
    write(world.journal, BREAK, link.bond, float(link.a), float(link.b))
    if link.bond >= 0:
        world.loads[link.bond].force, world.loads[link.bond].energy = np.nan, 0.0
    end_link(world, row)
    for disk in ends:
        row = wide(world.rests[disk].first_link)
        while row >= 0:
            following = next_link(world.links[row], disk)
            if world.links[row].kind == GHOST:
                end_link(world, row)
            row = following
