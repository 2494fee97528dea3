"""A lone disk on a straight obstacle under constant force: exact segments, with no ticks.

It has no link. Its path runs along the obstacle, so their gap does not close. This is planar.
"""

import numpy as np

from liberty.core.changes import change_mode, change_parabola, change_spin, change_velocity
from liberty.core.compile import Record, Vector, inline, outline
from liberty.core.compile.vectors import zero
from liberty.core.log.entries import VELOCITY
from liberty.core.model.clock import INF, after
from liberty.core.model.geometry import Separation, dot, norm1, perpendicular
from liberty.core.model.links import is_bonded
from liberty.core.model.paths import (
    angle_at,
    applied_motion,
    exposures_of,
    is_steady,
    position_at,
    velocity_at,
)
from liberty.core.model.polynomials import Polynomial
from liberty.core.model.state import ROLLING, State
from liberty.core.model.tolerances import roundoff_at, slack_of
from liberty.core.response.pair import CLOSING, combined
from liberty.core.shapes.obstacles import separation_of, shape_of
from liberty.core.world import World, now_of


@inline
def friction_with(state: State, disk: int, piece: Record) -> float:
    return combined(state.bodies[disk].friction, piece.friction, state.settings.friction)


@inline
def separation_now(world: World, disk: int, piece: Record) -> Separation:
    state, now = world.state, now_of(world)
    return separation_of(state, world.obstacles, disk, position_at(state, disk, now), piece, now)


@outline
def roll(world: World, disk: int, row: int, velocity: Vector, spin: float) -> bool:
    """Sets a disk rolling or sliding on the piece that it touches, if its path can be exact."""
    state, piece, now = world.state, world.obstacles.pieces[row], now_of(world)
    motion, shape = state.motions[disk], shape_of(world.obstacles, piece)
    apart, (applied, twist) = separation_now(world, disk, piece), applied_motion(state, disk, now)
    pressing = 2.0 * dot(applied.c2, apart.normal)
    is_flat = apart.curvature == 0.0 and not shape.traits.is_concave
    is_alone = len(exposures_of(state, disk)) == 0 and not is_bonded(state, disk)
    if not (is_flat and is_alone and is_steady(applied, twist) and pressing > 0.0):
        return False

    # Accelerations along the tangent. Friction's, `rubbing`, speeds the rim `lever` times as much.
    tangent, radius = perpendicular(apart.normal), motion.radius
    lever = state.bodies[disk].inverse_inertia * radius * radius / motion.inverse_mass
    speed, pulling = dot(velocity - piece.velocity, tangent), 2.0 * dot(applied.c2, tangent)
    slip, slipping = speed + spin * radius, pulling + 2.0 * twist.c2 * radius
    most, duration = friction_with(state, disk, piece) * pressing, INF
    # Friction ends at once a slip that is only rounding.
    noise = norm1(motion.velocity) + np.sqrt(pressing * slack_of(state.settings))
    if most > 0.0 and abs(slip) <= CLOSING * (noise + abs(spin * radius)):
        speed -= slip / (1.0 + lever)
        spin = -speed / radius if lever > 0.0 else spin
        rubbing = min(max(-slipping / (1.0 + lever), -most), most)
    else:
        rubbing = -most if slip > 0.0 else most
        change_of_slip = slipping + (1.0 + lever) * rubbing
        if most > 0.0 and slip * change_of_slip < 0.0:
            duration = -slip / change_of_slip
    travel = Polynomial(0.0, speed, 0.5 * (pulling + rubbing), 0.0, 0.0, 0.0)
    position = position_at(state, disk, now)
    roundoff = roundoff_at(state.settings, position)
    duration = min(duration, shape.time_alongside(piece, position, tangent, travel, roundoff))

    pending, loop = world.queue.pending[disk], world.loop
    resolved = pending.resolved
    change_mode(world, disk, ROLLING)
    change_velocity(world, VELOCITY, disk, piece.velocity + speed * tangent)
    change_parabola(world, disk, travel.c2 * tangent)
    if lever > 0.0 and len(state.turns):
        change_spin(world, disk, spin, twist.c2 + 0.5 * lever * rubbing / radius)
    if resolved < loop.first_serial:
        resolved = loop.serial = loop.serial + 1
    pending.resolved = resolved
    state.ends[disk].time, state.ends[disk].is_queued = after(now, duration), True
    state.contact_states[disk].piece, state.contact_states[disk].push = row, zero(velocity)
    return True


@inline
def roll_as_it_moves(world: World, disk: int, row: int) -> bool:
    state, now = world.state, now_of(world)
    return roll(world, disk, row, velocity_at(state, disk, now), angle_at(state, disk, now).slope)
