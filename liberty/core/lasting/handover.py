"""The event loop of a scene with lasting contact or bonds: exact motion, and what it hands over."""

from liberty.core.compile.decorators import entry, inline, wide
from liberty.core.lasting.hits import hit
from liberty.core.lasting.island import Island
from liberty.core.lasting.linking import count_links, end_link
from liberty.core.lasting.rolling import roll_as_it_moves
from liberty.core.lasting.settling import settle
from liberty.core.lasting.tick import tick
from liberty.core.log.entries import MODE
from liberty.core.log.writer import GOING, HANDOVER, SHORT_OF_TAPE, change, has_room
from liberty.core.loop import cross, run
from liberty.core.model.events import DUE, SEAM, unpack
from liberty.core.model.links import next_link
from liberty.core.model.state import FREE, ROLLING, WALL
from liberty.core.world import World


@inline
def _cross_with_links(world: World, disk: int, image: int) -> int:
    """Beyond the seam a wall is another piece, so contacts with walls are found anew."""
    if not has_room(world.journal, 2 + 4 * count_links(world, disk)):
        return SHORT_OF_TAPE
    row = wide(world.rests[disk].first_link)
    while row >= 0:
        link = world.links[row]
        following = next_link(link, disk)
        if link.piece >= 0 and world.obstacles.pieces[link.piece].form == WALL:
            end_link(world, row)
        row = following
    if world.paths.status[disk].mode == ROLLING:
        change(world.paths, world.journal, MODE, disk, FREE, 0.0)
    cross(world, disk, image)
    return GOING


@inline
def _take_over(world: World, island: Island, rank: int) -> int:
    kind, disk, _, image = unpack(rank)
    if kind == SEAM:
        return _cross_with_links(world, disk, image)
    if kind != DUE:
        return hit(world, rank)
    if world.paths.status[disk].mode != ROLLING:
        return tick(world, island, disk)
    if not roll_as_it_moves(world, disk, wide(world.rests[disk].piece)):
        change(world.paths, world.journal, MODE, disk, FREE, 0.0)
    return GOING


@entry
def run_lasting(world: World, island: Island) -> int:
    """As `run`, but it never hands over."""
    desk, status = world.journal.desk[0], GOING
    while status == GOING:
        if desk.unsettled:
            status = settle(world)
            continue
        status = run(world)
        if status == HANDOVER:
            status = GOING if desk.unsettled else _take_over(world, island, desk.event)
    return status
