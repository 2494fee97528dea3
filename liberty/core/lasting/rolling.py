"""A lone disk on a straight obstacle under constant force: exact segments, with no ticks.

It has no link. Its path runs along the obstacle, so their gap does not close.
"""

import numpy as np

from liberty.core.compile.decorators import inline, outline
from liberty.core.compile.tables import Record
from liberty.core.log.entries import BEND, MODE, SPIN, VELOCITY
from liberty.core.log.writer import change, now_of
from liberty.core.model.clock import INF, after
from liberty.core.model.links import slack_of
from liberty.core.model.paths import angle_at, applied_terms, state_at
from liberty.core.model.roots import parabola_closing
from liberty.core.model.state import RING, ROLLING, WALL
from liberty.core.response.reflections import CLOSING, combined
from liberty.core.shapes.shape import SKIN, Touch, blur_at, piece_blur, reach_for, touch_piece
from liberty.core.world import World


@inline
def friction_with(world: World, disk: int, piece: Record) -> float:
    return combined(world.bodies[disk].friction, piece.friction, world.paths.settings[0].friction)


@inline
def touch_now(world: World, disk: int, piece: Record) -> Touch:
    now, motion = now_of(world.journal), world.paths.motions[disk]
    x, y, _, _ = state_at(world.paths, disk, now)
    reach = reach_for(piece, motion.radius, blur_at(world.paths.settings[0], motion.x, motion.y))
    return touch_piece(piece, x, y, reach, now)


@inline
def _time_on_wall(
    wall: Record, along: float, speed: float, acceleration: float, blur: float
) -> float:
    """Until the centre is just beyond an end, where it no longer counts as on the face."""
    beyond = SKIN * (blur + piece_blur(wall))
    to_start = parabola_closing(along + beyond, speed, 0.5 * acceleration)
    return min(
        to_start, parabola_closing(wall.extent - along + beyond, -speed, -0.5 * acceleration)
    )


@outline
def roll(world: World, disk: int, row: int, vx: float, vy: float, spin: float) -> bool:
    """Sets a disk rolling or sliding on the piece that it touches, if its path can be exact."""
    paths, journal, now = world.paths, world.journal, now_of(world.journal)
    piece, motion = world.obstacles.pieces[row], paths.motions[disk]
    touch, (ax, ay, turn) = touch_now(world, disk, piece), applied_terms(paths, disk, now)
    is_constant = ax[1:] == ay[1:] == turn[1:] == (0.0, 0.0, 0.0)
    pressing = 2.0 * (ax[0] * touch.nx + ay[0] * touch.ny)
    if piece.form == RING or touch.curvature != 0.0 or not is_constant or not pressing > 0.0:
        return False

    # Accelerations along the tangent. Friction's, `rubbing`, speeds the rim `lever` times as much.
    tx, ty, radius = -touch.ny, touch.nx, motion.radius
    lever = world.bodies[disk].inverse_inertia * radius * radius / motion.inverse_mass
    speed = (vx - piece.vx) * tx + (vy - piece.vy) * ty
    pulling = 2.0 * (ax[0] * tx + ay[0] * ty)
    slip, slipping = speed + spin * radius, pulling + 2.0 * turn[0] * radius
    most, duration = friction_with(world, disk, piece) * pressing, INF
    # Friction ends at once a slip that is only rounding.
    noise = abs(motion.vx) + abs(motion.vy) + np.sqrt(pressing * slack_of(paths.settings[0]))
    if most > 0.0 and abs(slip) <= CLOSING * (noise + abs(spin * radius)):
        speed -= slip / (1.0 + lever)
        spin = -speed / radius if lever > 0.0 else spin
        rubbing = min(max(-slipping / (1.0 + lever), -most), most)
    else:
        rubbing = -most if slip > 0.0 else most
        change_of_slip = slipping + (1.0 + lever) * rubbing
        if most > 0.0 and slip * change_of_slip < 0.0:
            duration = -slip / change_of_slip
    acceleration = pulling + rubbing
    if piece.form == WALL:
        x, y, _, _ = state_at(paths, disk, now)
        along, way = (
            (x - piece.x) * piece.ux + (y - piece.y) * piece.uy,
            tx * piece.ux + ty * piece.uy,
        )
        blur = blur_at(paths.settings[0], x, y)
        duration = min(duration, _time_on_wall(piece, along, way * speed, way * acceleration, blur))

    judged, rest = journal.agenda[disk].judged, world.rests[disk]
    change(paths, journal, MODE, disk, ROLLING, 0.0)
    change(paths, journal, VELOCITY, disk, piece.vx + speed * tx, piece.vy + speed * ty)
    change(paths, journal, BEND, disk, 0.5 * acceleration * tx, 0.5 * acceleration * ty)
    if lever > 0.0 and len(paths.turns):
        change(paths, journal, SPIN, disk, spin, turn[0] + 0.5 * lever * rubbing / radius)
    if judged < journal.desk[0].first_serial:
        judged = journal.desk[0].serial = journal.desk[0].serial + 1
    journal.agenda[disk].judged = judged
    rest.due_high, rest.due_low = after(now, duration)
    rest.piece, rest.wakes, rest.push_x, rest.push_y = row, 1, 0.0, 0.0
    return True


@inline
def roll_as_it_moves(world: World, disk: int, row: int) -> bool:
    now = now_of(world.journal)
    _, _, vx, vy = state_at(world.paths, disk, now)
    return roll(world, disk, row, vx, vy, angle_at(world.paths, disk, now)[1])
