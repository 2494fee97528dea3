"""Renewing a disk's shell or berth, and finding when the disk may leave a shell."""

import numpy as np

from liberty.core.compile.decorators import inline, outline, prefetch, wide
from liberty.core.compile.tables import Record
from liberty.core.model.clock import FOREVER, INF, Time
from liberty.core.model.paths import Polynomial, bend_within, state_at
from liberty.core.model.roots import quadratic_exit
from liberty.core.search.cells.homes import MOST_GROWTH, age_and_scale, leeway_of, move_berth
from liberty.core.search.lists.grid import (
    ANCHORED,
    ENOUGH,
    FEW,
    LEAST_MARGIN,
    MANY,
    POINT,
    SOLID,
    adopt_neighbours,
    find_neighbours,
    leave_grid,
    split_entry,
)
from liberty.core.shapes.obstacles import Obstacles, pieces_near
from liberty.core.shapes.shape import blur_at, touch_piece
from liberty.core.world import World

# A disk uses this share of its margin. The rest covers rounding and the tolerance of touching.
USED_MARGIN = 0.99
# For that, a margin is at least this many blurs of the coordinates.
MARGIN_IN_BLURS = 1e4
# The grid's largest cells are about this many starting margins wide.
LARGEST_MARGIN = 2.0**56


@inline
def least_margin(settings: Record, motion: Record) -> float:
    return LEAST_MARGIN * max(motion.radius, settings.length)


@outline
def _count_obstacles(obstacles: Obstacles, x: float, y: float, reach: float, now: Time) -> int:
    """How many pieces reach into a shell or may come to, counted up to about ENOUGH."""
    count = pieces_near(obstacles, x, y, 0.0, 0.0, reach, wide(ENOUGH)) - obstacles.fences
    for fence in range(obstacles.fences):
        piece = obstacles.pieces[obstacles.near[fence]]
        moves = piece.vx != 0.0 or piece.vy != 0.0
        count += moves or touch_piece(piece, x, y, reach, now).gap <= 0.0
    return count


@inline
def _nears_seam(period: float, coordinate: float, margin: float) -> bool:
    return (period > 0.0) & ((coordinate < margin) | (coordinate + margin > period))


@inline
def _count_boundaries(
    world: World, x: float, y: float, margin: float, reach: float, now: Time
) -> int:
    period_x, period_y = world.paths.settings[0].period_x, world.paths.settings[0].period_y
    near = wide(_nears_seam(period_x, x, margin) | _nears_seam(period_y, y, margin))
    if len(world.obstacles.pieces):
        near += _count_obstacles(world.obstacles, x, y, reach, now)
    return min(near, ENOUGH)


@outline
def renew_berth(world: World, disk: int, now: Time) -> bool:
    """Berths a disk where it is. False if the lattice cannot hold it."""
    paths, berth, layout = world.paths, world.lattice.berths[disk], world.lattice.layout[0]
    motion, settings = paths.motions[disk], paths.settings[0]
    x, y, _, _ = state_at(paths, disk, now)
    blur = blur_at(settings, x, y) + blur_at(settings, motion.x, motion.y)
    leeway, (_, scale) = leeway_of(layout, berth), age_and_scale(layout, now)
    if not (MARGIN_IN_BLURS * blur < scale * leeway and scale < MOST_GROWTH):
        return False
    if not move_berth(world.lattice, settings, disk, x, y, now):
        return False
    margin = 0.5 * max(layout.width, layout.height) + leeway
    reach = 1.5 * margin + motion.radius  # to beyond the berth's corners
    world.queue.agenda[disk].near = _count_boundaries(world, berth.x, berth.y, margin, reach, now)
    return True


@outline
def renew_shell(world: World, disk: int, now: Time) -> bool:
    """Centres a disk's shell on it, and finds its neighbours. False if the pool ran out."""
    paths, search, item = world.paths, world.search, world.queue.agenda[disk]
    shell, motion, settings = search.shells[disk], paths.motions[disk], paths.settings[0]
    if shell.margin == INF:
        item.near = len(world.obstacles.pieces) + len(paths.wraps) > 0
        return True
    x, y, vx, vy = state_at(paths, disk, now)
    sort = ANCHORED if motion.inverse_mass == 0.0 else POINT if motion.radius == 0.0 else SOLID
    usual, least = search.grid[0].margin, least_margin(settings, motion)
    margin = shell.margin
    if sort == ANCHORED and vx == 0.0 and vy == 0.0:
        margin = 1e-3 * least
    elif shell.level >= 0 and shell.count <= FEW and item.near < ENOUGH:
        margin = min(2.0 * margin, LARGEST_MARGIN * usual)
    elif shell.count > ENOUGH and margin > usual:
        margin *= 0.5
    blur = blur_at(settings, x, y) + blur_at(settings, motion.x, motion.y)
    leave_grid(search, disk)
    while True:
        margin = max(margin, MARGIN_IN_BLURS * blur)
        count = find_neighbours(search, settings, sort, x, y, motion.radius + margin)
        if count <= MANY or 0.5 * margin < max(least, MARGIN_IN_BLURS * blur):
            break
        margin *= 0.5
    shell.margin = margin
    for index in range(count):
        prefetch(paths.motions, split_entry(search.found[0, index])[0])
    item.near = _count_boundaries(world, x, y, margin, motion.radius + margin, now)
    return adopt_neighbours(search, disk, sort, x, y, motion.radius + margin, count)


@inline
def _exit_with(shell: Record, x: Polynomial, y: Polynomial, bend: float) -> float:
    """Within bend·t² of a line, it is inside while the line's distance² < m² - 2·m·bend·t²."""
    dx, dy, margin = x[0] - shell.x, y[0] - shell.y, USED_MARGIN * shell.margin
    room = margin * margin - (dx * dx + dy * dy)
    speed2 = x[1] * x[1] + y[1] * y[1] + 2.0 * margin * bend
    return quadratic_exit(max(room, 0.0), dx * x[1] + dy * y[1], speed2)


@outline
def _exit_of_higher_path(shell: Record, x: Polynomial, y: Polynomial, longest: float) -> float:
    """The bend depends on how far one looks, so this seeks a horizon that agrees with its exit."""
    horizon = longest = min(longest, FOREVER)
    safe = 0.0
    for _ in range(40):
        leaving = _exit_with(shell, x, y, bend_within(x, y, horizon))
        safe = max(safe, min(leaving, horizon))
        if 0.5 * horizon <= leaving and (leaving <= 2.0 * horizon or horizon == longest):
            break
        horizon = min(np.sqrt(horizon * leaving), longest) if leaving > 0.0 else 1e-20 * horizon
    return safe


@inline
def time_in_shell(shell: Record, x: Polynomial, y: Polynomial, has_jerk: bool) -> float:
    """For how long a disk on this path surely stays in its shell."""
    if shell.margin == INF:
        return INF
    leaving = _exit_with(shell, x, y, abs(x[2]) + abs(y[2]))
    return _exit_of_higher_path(shell, x, y, leaving) if has_jerk else leaving
