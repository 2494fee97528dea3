"""Making an impact's contacts lasting ones, or bonds."""

from liberty.core.impact.fate import sticking_force, will_last
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.lasting.linking import DEEP, activate, add_contact, add_link, relink
from liberty.core.lasting.rolling import roll_as_it_moves, separation_now
from liberty.core.lasting.ticks.tick_length import slow_speed
from liberty.core.log.entries import JOIN
from liberty.core.log.writer import has_room, write_numbers
from liberty.core.maths.geometry import length
from liberty.core.model.events import OBSTACLE, OWN_IMAGE, unpack
from liberty.core.model.links import has_unused_rows, piece_link
from liberty.core.model.outcomes import GOING, SHORT_OF_LINKS, SHORT_OF_LOG
from liberty.core.model.paths import is_movable
from liberty.core.model.state import ROD, ROLLING, TICKED, State
from liberty.core.model.tolerances import slack_of
from liberty.core.response.cluster import PASSING, SETTLED, WILL_LAST, members_of, touches_of
from liberty.core.response.pair import closing_speed
from liberty.core.world import World


@outline
def take_in(world: World, disk: int, partner: int) -> None:
    """Makes a disk a ticked one. If it was rolling, it keeps its footing as a lasting contact."""
    state = world.state
    if not is_movable(state, disk):
        return
    if state.status[disk].mode == ROLLING:
        row = state.contact_states[disk].piece
        gap = separation_now(world, disk, world.obstacles.pieces[row]).gap
        add_contact(world, disk, NONE, row, OWN_IMAGE, gap)
    activate(world, disk, partner)


@outline
def make_lasting(world: World, touch: Record) -> None:
    state, (kind, first, second, image) = world.state, unpack(touch.key)
    other, piece = (NONE, second) if kind == OBSTACLE else (second, NONE)
    take_in(world, first, other)
    take_in(world, other, first)
    strength = sticking_force(state, touch)
    if strength > 0.0:
        rod = add_link(state, ROD, first, other, piece, image)
        rod.held, rod.breaks_at = length(touch.line), strength
        is_deep = touch.gap < -DEEP * slack_of(state.settings)
        rod.length = rod.held if is_deep else rod.held - touch.gap
        write_numbers(world.log, JOIN, NONE, float(first), float(other))
    elif kind != OBSTACLE or piece_link(state, first, piece) == NONE:
        add_contact(world, first, other, piece, image, touch.gap)
    relink(world, first)
    relink(world, other)


@inline
def _start_rolling(world: World, members: Table, touches: Table) -> None:
    """Disks whose only lasting contact is with a straight obstacle need no ticks."""
    for member in members:
        member.lasting = 0
    for touch in touches:
        members[touch.a].lasting += touch.fate == WILL_LAST
        members[touch.b].lasting += touch.fate == WILL_LAST
    for touch in touches:
        kind, disk, piece, _ = unpack(touch.key)
        is_lone = touch.fate == WILL_LAST and kind == OBSTACLE and members[touch.a].lasting == 1
        if is_lone and roll_as_it_moves(world, disk, piece):
            touch.fate = SETTLED


@inline
def _follows(state: State, members: Table, touch: Record) -> bool:
    """Whether a contact presses now that others hold, or lies slow against a ticked disk."""
    for end in (touch.a, touch.b):
        disk = members[end].disk
        if disk >= 0 and state.status[disk].mode == TICKED:
            slow = slow_speed(state.settings, state.contact_states[disk].natural_tick)
            if -closing_speed(members, touch) < slow:
                return True
    return will_last(state, members, touch)


@outline
def settle(world: World) -> int:
    """Takes up the contacts of the last cluster that will last, and those that then press too."""
    state, members, touches = world.state, members_of(world.cluster), touches_of(world.cluster)
    if not has_unused_rows(state, 2 * len(touches)):
        return SHORT_OF_LINKS
    if not has_room(world.log, 12 * len(touches)):
        return SHORT_OF_LOG
    _start_rolling(world, members, touches)
    is_done = False
    while not is_done:
        is_done = True
        for touch in touches:
            if touch.fate == WILL_LAST or (
                touch.fate == PASSING and _follows(state, members, touch)
            ):
                make_lasting(world, touch)
                touch.fate, is_done = SETTLED, False
    return GOING
