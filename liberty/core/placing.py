"""What edits need of the core: restarting disks, and finding what new ones overlap."""

import numpy as np

from liberty.core.compile.decorators import entry
from liberty.core.compile.tables import NONE, Table, record
from liberty.core.log.entries import VELOCITY, apply_note
from liberty.core.model.clock import Time
from liberty.core.model.paths import fit_curve, state_at
from liberty.core.model.state import ABSENT, FIXED, Paths
from liberty.core.search.interface import list_nearby
from liberty.core.search.lists.grid import split_entry
from liberty.core.shapes.obstacles import pieces_near
from liberty.core.shapes.shape import touch_piece
from liberty.core.world import World

# `depth` is a share of the radius sum; `distance` runs from the centre to a piece, and is negative
# outside a container. One of `b` and `piece` is NONE.
OVERLAP = record(a="i8", b="i8", piece="i8", image="i8", depth="f8", distance="f8")


@entry
def restart_disks(paths: Paths, disks: Table, now: Time) -> None:
    """Starts new segments with the same motion, and with the forces that apply now."""
    for disk in disks:
        _, _, vx, vy = state_at(paths, disk, now)
        apply_note(paths, now, VELOCITY, disk, vx, vy)
        fit_curve(paths, disk)


@entry
def find_overlaps(world: World, now: Time, least: float, out: Table) -> int:
    """Counts the overlaps deeper than `least`, and writes as many as fit into `out`."""
    paths, search, obstacles = world.paths, world.search, world.obstacles
    count, last = 0, len(out) - 1
    for disk in range(len(paths.motions)):
        mode, own = paths.status[disk].mode, paths.motions[disk].radius
        if mode == ABSENT:
            continue
        x, y, _, _ = state_at(paths, disk, now)
        for index in range(list_nearby(world, disk, 0.0, now)):
            other, image = split_entry(search.found[0, index])
            if other <= disk or mode == paths.status[other].mode == FIXED:
                continue
            their_x, their_y, _, _ = state_at(paths, other, now)
            dx = (their_x - x) + search.shifts[image].x
            dy = (their_y - y) + search.shifts[image].y
            depth = 1.0 - np.sqrt(dx * dx + dy * dy) / (own + paths.motions[other].radius)
            if depth > least:
                row = out[min(count, last)]
                row.a, row.b, row.piece, row.image, row.depth = disk, other, NONE, image, depth
                count += 1
        if mode == FIXED or not world.queue.agenda[disk].near:
            continue
        for index in range(pieces_near(obstacles, x, y, 0.0, 0.0, own, len(obstacles.pieces))):
            piece = obstacles.near[index]
            distance = touch_piece(obstacles.pieces[piece], x, y, 0.0, now).gap
            depth = 1.0 if distance == 0.0 else 1.0 - distance / own
            if depth > least:
                row = out[min(count, last)]
                row.a, row.b, row.piece, row.depth, row.distance = (
                    disk,
                    NONE,
                    piece,
                    depth,
                    distance,
                )
                count += 1
    return count
