"""When a disk next meets a partner, an obstacle or a seam.

Each time is a function of the two segments alone, measured from the later of their starts.

A contact that is closing at that start collides at once, unless it has been *judged*: an impact
has left it so, closing too slowly to matter. It then collides when it is a tolerance deeper.
"""

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.model.clock import (
    EPSILON,
    FOREVER,
    INF,
    Time,
    after,
    between,
    is_before,
    later_of,
)
from liberty.core.model.events import GUARD, HOME, OBSTACLE, SEAM, Event, earlier, rank_of
from liberty.core.model.links import guard_gap, link_shift, next_link, pair_link, piece_link
from liberty.core.model.paths import Polynomial, bend_within, path_at, start_of
from liberty.core.model.state import CONTACT, RING, ROD, ROPE, WALL, Paths
from liberty.core.shapes.obstacles import Obstacles, pieces_near
from liberty.core.shapes.shape import (
    TOUCHING,
    blur_at,
    circle_closing,
    difference,
    line_closing,
    offset,
    piece_blur,
    piece_closing,
    projection,
    reach_for,
    touch_piece,
)
from liberty.core.world import World

# Quick tests take disks to be larger by this share and by this many blurs, to cover rounding.
LENIENCE = 1e-6
LENIENT_BLURS = 64.0
# A disk crosses a seam this share of the period beyond it, so that it cannot cross back at once.
OVERSHOOT = 4.0 * EPSILON


@inline
def _relative_path(
    paths: Paths, a: int, b: int, shift: tuple[float, float]
) -> tuple[Time, Polynomial, Polynomial, float]:
    """The later start of two disks, b's path from a about it, and the blur of that."""
    start = later_of(start_of(paths.motions[a]), start_of(paths.motions[b]))
    (ax, ay), (bx, by) = path_at(paths, a, start), path_at(paths, b, start)
    settings = paths.settings[0]
    blur = blur_at(settings, ax[0], ay[0]) + blur_at(settings, bx[0], by[0])
    return start, difference(bx, ax, shift[0]), difference(by, ay, shift[1]), blur


@inline
def _is_judged(world: World, a: int, b: int, start: Time, now: Time) -> bool:
    motions, agenda = world.paths.motions, world.queue.agenda
    of_a = agenda[a if motions[a].inverse_mass > 0.0 else b].judged
    of_b = agenda[b if motions[b].inverse_mass > 0.0 else a].judged
    return is_before(start, now) or of_a == of_b >= world.journal.desk[0].first_serial


@inline
def pair_time(world: World, a: int, b: int, image: int, now: Time) -> Time:
    paths, shifts = world.paths, world.search.shifts
    reach = paths.motions[a].radius + paths.motions[b].radius
    if reach == 0.0 or paths.motions[a].inverse_mass + paths.motions[b].inverse_mass == 0.0:
        return INF, 0.0
    row = pair_link(paths, world.links, world.rests, a, b, image) if len(world.rests) else NONE
    if row >= 0 and world.links[row].kind != CONTACT:
        return INF, 0.0
    start, x, y, blur = _relative_path(paths, a, b, (shifts[image].x, shifts[image].y))
    if row >= 0:
        gap = np.sqrt(x[0] * x[0] + y[0] * y[0]) - reach
        reach += guard_gap(paths.settings[0], world.links[row].length, gap, blur)
    wait = circle_closing(world.scratch, x, y, reach, 1.0)
    if wait == 0.0 and _is_judged(world, a, b, start, now):
        deeper = np.sqrt(x[0] * x[0] + y[0] * y[0]) - (TOUCHING * reach + blur)
        wait = circle_closing(world.scratch, x, y, deeper, 1.0) if deeper > 0.0 else INF
    return after(start, wait)


@outline
def guard_event(
    paths: Paths, links: Table, scratch: Table, disk: int, row: int, event: Event
) -> Event:
    """`event`, or an earlier one at which a rod or rope in the chain from `row` is guarded."""
    while row >= 0:
        link = links[row]
        if link.kind == ROD or link.kind == ROPE:
            shift = link_shift(paths, link)
            start, x, y, blur = _relative_path(paths, wide(link.a), wide(link.b), shift)
            stretch = np.sqrt(x[0] * x[0] + y[0] * y[0]) - link.length
            outer = link.length - guard_gap(paths.settings[0], 0.0, -stretch, blur)
            inner = link.length + guard_gap(paths.settings[0], 0.0, stretch, blur)
            wait = circle_closing(scratch, x, y, outer, -1.0)
            if link.kind == ROD and inner > 0.0:
                wait = min(wait, circle_closing(scratch, x, y, inner, 1.0))
            event = earlier(event, after(start, wait), rank_of(GUARD, link.a, row, HOME))
        row = next_link(link, disk)
    return event


@inline
def _seam_event(paths: Paths, scratch: Table, disk: int, event: Event) -> Event:
    settings, start = paths.settings[0], start_of(paths.motions[disk])
    x, y = path_at(paths, disk, start)
    for step in (-3, -1, 1, 3):
        period, path = (settings.period_x, x) if abs(step) == 1 else (settings.period_y, y)
        if period > 0.0:
            inward = projection(path, path, -1.0 if step > 0 else 1.0, 0.0)
            gap = offset(inward, period * (OVERSHOOT + (step > 0)), 0.0)
            time = after(start, line_closing(scratch, gap))
            event = earlier(event, time, rank_of(SEAM, disk, 0, HOME + step))
    return event


@inline
def _piece_time(
    paths: Paths, scratch: Table, piece: Record, allowed: float, disk: int, judged: bool, now: Time
) -> Time:
    """`allowed` is the gap of the disk's lasting contact with the piece, or NaN if it has none."""
    motion, settings = paths.motions[disk], paths.settings[0]
    start = later_of(start_of(motion), (piece.since, 0.0))
    x, y = path_at(paths, disk, start)
    blur = blur_at(settings, x[0], y[0])
    reach = reach_for(piece, motion.radius, blur)
    gap = touch_piece(piece, x[0], y[0], reach, start).gap
    blur += piece_blur(piece)
    # No guard lets a centre through a wall.
    deepest = 0.75 * min(reach + gap, reach) - reach if piece.form == WALL else -INF
    depth = 0.0 if np.isnan(allowed) else max(guard_gap(settings, allowed, gap, blur), deepest)
    wait = piece_closing(scratch, piece, x, y, reach + depth, start)
    if wait == 0.0 and (judged or is_before(start, now)):
        depth = max(min(gap, 0.0) - (TOUCHING * max(reach, settings.length) + blur), deepest)
        wait = piece_closing(scratch, piece, x, y, reach + depth, start)
    return after(start, wait)


@inline
def horizon_to(event: Event, now: Time) -> float:
    return min(between(now, (event[0], event[1])), FOREVER)


@inline
def lenient_radius(settings: Record, motion: Record, x: float, y: float, blur: float) -> float:
    blur += blur_at(settings, x, y) + blur_at(settings, motion.x, motion.y)
    return motion.radius * (1.0 + LENIENCE) + LENIENT_BLURS * blur


@inline
def _may_leave(period: float, coordinate: Polynomial, horizon: float, bend: float) -> bool:
    half = 0.5 * period
    farthest = max(abs(coordinate[0] - half), abs(coordinate[0] - half + horizon * coordinate[1]))
    return (period > 0.0) & (farthest + bend * horizon * horizon > half * (1.0 - LENIENCE))


@inline
def may_meet_boundary(world: World, disk: int, now: Time, horizon: float) -> bool:
    if len(world.obstacles.pieces):
        return True
    (x, y), settings = path_at(world.paths, disk, now), world.paths.settings[0]
    bend = bend_within(x, y, horizon) if len(world.paths.curves) else 0.0
    along_x = _may_leave(settings.period_x, x, horizon, bend)
    return along_x | _may_leave(settings.period_y, y, horizon, bend)


@outline
def boundary_event(
    paths: Paths,
    obstacles: Obstacles,
    links: Table,
    rests: Table,
    scratch: Table,
    disk: int,
    judged: bool,
    blur: float,
    now: Time,
    event: Event,
) -> tuple[Event, bool]:
    """`event`, or an earlier one at a seam or obstacle; and whether one may be touching now."""
    motion, settings, touching = paths.motions[disk], paths.settings[0], False
    if len(paths.wraps):
        event = _seam_event(paths, scratch, disk, event)
    if len(obstacles.pieces) == 0 or motion.inverse_mass == 0.0:
        return event, touching
    x, y = path_at(paths, disk, now)
    radius = lenient_radius(settings, motion, x[0], y[0], blur) + LENIENCE * settings.length
    horizon = horizon_to(event, now)
    bend = bend_within(x, y, horizon)
    sweep = radius + bend * horizon * horizon
    every = len(obstacles.pieces)
    count = pieces_near(obstacles, x[0], y[0], x[1] * horizon, y[1] * horizon, sweep, every)
    for index in range(count):
        row = wide(obstacles.near[index])
        piece = obstacles.pieces[row]
        touch = touch_piece(piece, x[0], y[0], radius + LENIENT_BLURS * piece_blur(piece), now)
        touching |= touch.gap <= 0.0
        # The gap stays above a parabola, so most pieces need no solving.
        closing = (x[1] - piece.vx) * touch.nx + (y[1] - piece.vy) * touch.ny
        turning = bend
        if piece.form == RING:
            turning += (
                INF if touch.curvature == 0.0 else -touch.curvature * (x[1] * x[1] + y[1] * y[1])
            )
        if touch.gap > max(0.0, horizon * (closing + horizon * turning) * (1.0 + LENIENCE)):
            continue
        link = piece_link(links, rests, disk, row) if len(rests) else NONE
        allowed = links[link].length if link >= 0 else np.nan
        time = _piece_time(paths, scratch, piece, allowed, disk, judged, now)
        event = earlier(event, time, rank_of(OBSTACLE, disk, row, HOME))
        horizon = horizon_to(event, now)
    return event, touching
