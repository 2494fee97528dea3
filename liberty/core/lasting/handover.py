"""Doing the tasks that the event loop hands over."""

from liberty.core.changes import change_mode, cross_seam
from liberty.core.language import NONE, inline
from liberty.core.lasting.guards import predict_dirty
from liberty.core.lasting.hits import hit
from liberty.core.lasting.linking import activate, end_link
from liberty.core.lasting.rolling import roll_as_it_moves
from liberty.core.lasting.settling import settle
from liberty.core.lasting.ticks.island import Island
from liberty.core.lasting.ticks.tick import tick
from liberty.core.log.writer import has_room
from liberty.core.model.events import SEAM, SEGMENT_END, unpack
from liberty.core.model.links import count_links, first_link, next_link
from liberty.core.model.outcomes import GOING, SHORT_OF_LOG
from liberty.core.model.state import FREE, ROLLING, SERIES
from liberty.core.shapes.obstacles import shape_of
from liberty.core.world import NO_TASK, PREDICT, SETTLE, Solver, World


class ContactSolver(Solver):
    island: Island

    def take_over(self, world: World) -> int:
        loop = world.loop
        if loop.task == PREDICT:
            outcome = predict_dirty(world)
        elif loop.task == SETTLE:
            outcome = settle(world)
        else:
            outcome = _handle(world, self.island, loop.event)
        if outcome == GOING:
            loop.task = NO_TASK
        return outcome


@inline
def _handle(world: World, island: Island, key: int) -> int:
    kind, disk, _, image = unpack(key)
    if kind == SEAM:
        return _cross_with_links(world, disk, image)
    if kind != SEGMENT_END:
        return hit(world, key)
    if world.state.status[disk].mode == SERIES:  # its group is not fit for that
        activate(world, disk, NONE)
        return GOING
    if world.state.status[disk].mode != ROLLING:
        return tick(world, island, disk)
    if not roll_as_it_moves(world, disk, world.state.contact_states[disk].piece):
        change_mode(world, disk, FREE)
    return GOING


@inline
def _cross_with_links(world: World, disk: int, image: int) -> int:
    """Beyond the seam a thin obstacle is another piece, so contacts with those are found anew."""
    state, obstacles = world.state, world.obstacles
    if not has_room(world.log, 2 + 4 * count_links(state, disk)):
        return SHORT_OF_LOG
    row = first_link(state, disk)
    while row >= 0:
        piece, following = state.links[row].piece, next_link(state.links[row], disk)
        if piece >= 0 and shape_of(obstacles, obstacles.pieces[piece]).traits.is_thin:
            end_link(world, row)
        row = following
    if state.status[disk].mode == ROLLING:
        change_mode(world, disk, FREE)
    cross_seam(world, disk, image)
    return GOING
