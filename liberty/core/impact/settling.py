"""Making an impact's contacts lasting ones, or bonds."""

from liberty.core.impact.fate import sticking_force
from liberty.core.language import NONE, Record, outline
from liberty.core.linking import DEEP, activate, add_contact, add_link, link_of, relink
from liberty.core.log.entries import JOIN
from liberty.core.log.writer import has_room, write_numbers
from liberty.core.maths.geometry import length
from liberty.core.model.events import OBSTACLE, unpack
from liberty.core.model.links import has_unused_rows
from liberty.core.model.outcomes import GOING, SHORT_OF_LINKS, SHORT_OF_LOG
from liberty.core.model.paths import is_movable, is_ticked
from liberty.core.model.state import ROD
from liberty.core.response.cluster import SETTLED, WILL_LAST, touches_of
from liberty.core.world import World


@outline
def make_lasting(world: World, touch: Record) -> None:
    """If either side is ticked, both are then."""
    state, (kind, first, second, image) = world.state, unpack(touch.key)
    other, strength = NONE if kind == OBSTACLE else second, sticking_force(state, touch)
    if is_ticked(state, first) or (other != NONE and is_ticked(state, other)):
        for disk, partner in ((first, other), (other, first)):
            if is_movable(state, disk):
                activate(world, disk, partner)
    if strength > 0.0:
        rod = add_link(state, ROD, first, other, NONE, image)
        rod.held, rod.breaks_at = length(touch.line), strength
        rod.length = rod.held if touch.gap < -DEEP * rod.slop else rod.held - touch.gap
        write_numbers(world.log, JOIN, NONE, float(first), float(other))
    else:
        add_contact(world, touch)
    relink(world, first)
    relink(world, other)


@outline
def settle(world: World) -> int:
    """Takes up the contacts of the last cluster that will last."""
    state, touches = world.state, touches_of(world.cluster)
    if not has_unused_rows(state, len(touches)):
        return SHORT_OF_LINKS
    if not has_room(world.log, 8 * len(touches)):
        return SHORT_OF_LOG
    for touch in touches:
        row = link_of(state, touch.key)
        if touch.fate == WILL_LAST and row == NONE:
            make_lasting(world, touch)
        elif touch.fate == WILL_LAST:
            state.links[row].is_new = True
        touch.fate = SETTLED
    return GOING
