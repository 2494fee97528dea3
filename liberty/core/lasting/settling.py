"""Making an impact's contacts lasting ones, or bonds."""

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.impact.general import sticking_force, will_last
from liberty.core.lasting.linking import (
    activate,
    add_contact,
    add_link,
    has_links_free,
    is_movable,
    renew,
)
from liberty.core.lasting.rolling import friction_with, roll_as_it_moves, touch_now
from liberty.core.lasting.tick_length import slow_speed
from liberty.core.log.writer import GOING, SHORT_OF_LINKS, SHORT_OF_TAPE, has_room, now_of
from liberty.core.model.events import HOME, OBSTACLE, unpack
from liberty.core.model.links import piece_link
from liberty.core.model.state import ROD, ROLLING, TICKED
from liberty.core.response.reflections import closing_speed
from liberty.core.world import World

# What has become of a contact of the cluster, in its field `lasting`.
PASSING, WANTED, SETTLED = 0, 1, 2


@outline
def take_in(world: World, disk: int, partner: int) -> None:
    """Makes a disk a ticked one. If it was rolling, it keeps its footing as a lasting contact."""
    if not is_movable(world, disk):
        return
    if world.paths.status[disk].mode == ROLLING:
        row = wide(world.rests[disk].piece)
        piece, none = world.obstacles.pieces[row], wide(NONE)
        gap = touch_now(world, disk, piece).gap
        add_contact(world, disk, none, row, wide(HOME), gap, friction_with(world, disk, piece))
    activate(world, disk, partner)


@outline
def make_lasting(world: World, touch: Record) -> None:
    kind, first, second, image = unpack(touch.rank)
    other, piece = (NONE, second) if kind == OBSTACLE else (second, NONE)
    take_in(world, first, other)
    take_in(world, other, first)
    strength = sticking_force(world.bodies, touch)
    if strength > 0.0:
        rod = world.links[add_link(world, wide(ROD), first, other, piece, image)]
        rod.length = np.sqrt(touch.dx * touch.dx + touch.dy * touch.dy)
        rod.breaks_at = strength
    elif kind != OBSTACLE or piece_link(world.links, world.rests, first, piece) == NONE:
        add_contact(world, first, other, piece, image, touch.gap, touch.friction)
    renew(world, first)
    renew(world, other)


@inline
def _start_rolling(world: World, touches: Table) -> None:
    """Disks whose only lasting contact is with a straight obstacle need no ticks."""
    members = world.members[: world.journal.desk[0].members]
    for member in members:
        member.lasting = 0
    for touch in touches:
        members[touch.a].lasting += touch.lasting
        members[touch.b].lasting += touch.lasting
    for touch in touches:
        kind, disk, piece, _ = unpack(touch.rank)
        is_lone = touch.lasting and kind == OBSTACLE and members[touch.a].lasting == 1
        if is_lone and roll_as_it_moves(world, disk, piece):
            touch.lasting = SETTLED


@inline
def _follows(world: World, touch: Record) -> bool:
    """Whether a contact presses now that others hold, or lies slow against a ticked disk."""
    for end in (touch.a, touch.b):
        disk = world.members[end].disk
        if disk >= 0 and world.paths.status[disk].mode == TICKED:
            slow = slow_speed(world.paths.settings[0], world.rests[disk].natural_tick)
            if -closing_speed(world.members, touch) < slow:
                return True
    return will_last(world, touch, now_of(world.journal))


@outline
def settle(world: World) -> int:
    """Takes up the contacts that the last cluster wanted to last, and those that then press too."""
    desk = world.journal.desk[0]
    touches = world.touches[: desk.touches]
    if not has_links_free(world, 2 * len(touches)):
        return SHORT_OF_LINKS
    if not has_room(world.journal, 10 * len(touches)):
        return SHORT_OF_TAPE
    _start_rolling(world, touches)
    while desk.unsettled:
        desk.unsettled = 0
        for touch in touches:
            if touch.lasting == WANTED or (touch.lasting == PASSING and _follows(world, touch)):
                make_lasting(world, touch)
                touch.lasting, desk.unsettled = SETTLED, 1
    return GOING
