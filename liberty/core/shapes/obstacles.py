"""Finding the pieces of obstacles near a path: a flat tree of boxes over the walls."""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import outline
from liberty.core.compile.tables import NONE, Table, record, table
from liberty.core.model.state import PLANE, RING, WALL

# A box by its centre and half sizes. Nodes lie in depth-first order; `skip` leaves the subtree.
NODE = record(x="f8", y="f8", half_x="f8", half_y="f8", skip="i4", piece="i4")

# So few walls are listed one after another, with no node above them.
LEAF_SIZE = 4


class Obstacles(NamedTuple):
    pieces: Table
    nodes: Table
    near: Table  # the planes and rings, which are always near, then room for the walls found
    fences: int  # how many planes and rings there are


def index_obstacles(pieces: Table) -> Obstacles:
    fences = np.flatnonzero(np.isin(pieces["form"], (PLANE, RING)))
    near = np.zeros(len(pieces), np.int32)
    near[: len(fences)] = fences
    return Obstacles(pieces, _build_tree(pieces), near, len(fences))


def _build_tree(pieces: Table) -> Table:
    """Splits the walls at the centre of their midpoints' longer extent, again and again."""
    ends = np.array([[pieces["x"], pieces["y"]], [pieces["end_x"], pieces["end_y"]]])
    low, high = ends.min(axis=0).T, ends.max(axis=0).T
    middle = 0.5 * (low + high)
    leaves = np.hstack([middle, 0.5 * (high - low)]).tolist()
    nodes: list[tuple] = []

    def add(walls: Table, depth: int) -> None:
        if len(walls) <= LEAF_SIZE:
            for wall in walls.tolist():
                nodes.append((*leaves[wall], len(nodes) + 1, wall))
            return
        row = len(nodes)
        nodes.append(())
        least, most = middle[walls].min(axis=0), middle[walls].max(axis=0)
        axis = np.argmax(most - least)
        left = middle[walls, axis] < 0.5 * (least[axis] + most[axis])
        if depth > 64 or not left.any():
            left = np.arange(len(walls)) < len(walls) // 2
        add(walls[left], depth + 1)
        add(walls[~left], depth + 1)
        lower, upper = low[walls].min(axis=0), high[walls].max(axis=0)
        nodes[row] = (*(0.5 * (lower + upper)), *(0.5 * (upper - lower)), len(nodes), NONE)

    add(np.flatnonzero(pieces["form"] == WALL), 0)
    tree = table(NODE, len(nodes))
    tree[:] = nodes
    return tree


@outline
def pieces_near(
    obstacles: Obstacles, x: float, y: float, dx: float, dy: float, reach: float, most: int
) -> int:
    """Lists in `near` the pieces that may be within `reach` of the line from (x, y) by (dx, dy).

    Returns their number, and stops once it has `most` walls.
    """
    count, row = obstacles.fences, 0
    middle_x, middle_y = x + 0.5 * dx, y + 0.5 * dy
    length = np.sqrt(dx * dx + dy * dy)
    span_x, span_y = 0.5 * abs(dx) * (1.0 + 1e-9), 0.5 * abs(dy) * (1.0 + 1e-9)
    while row < len(obstacles.nodes) and count < obstacles.fences + most:
        node = obstacles.nodes[row]
        apart_x = max(abs(node.x - middle_x) - (node.half_x + span_x), 0.0)
        apart_y = max(abs(node.y - middle_y) - (node.half_y + span_y), 0.0)
        aside = abs((node.x - x) * dy - (node.y - y) * dx)
        width = node.half_x * abs(dy) + node.half_y * abs(dx) + reach * length
        if (apart_x * apart_x + apart_y * apart_y > reach * reach) | (aside > width * (1 + 1e-9)):
            row = node.skip
            continue
        if node.piece >= 0:
            obstacles.near[count] = node.piece
            count += 1
        row += 1
    return count
