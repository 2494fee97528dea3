"""A lone disk on a straight obstacle under constant force: exact segments, with no ticks.

It has no link. Its path runs along the obstacle, so their gap does not close. This is planar.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.changes import change_mode, change_parabola, change_spin, change_velocity
from liberty.core.compile import Record, Vector, inline, outline
from liberty.core.compile.vectors import zero
from liberty.core.lasting.linking import roughness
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
from liberty.core.model.state import ROLLING
from liberty.core.model.tolerances import roundoff_at, slack_of
from liberty.core.response.pair import CLOSING
from liberty.core.shapes.obstacles import separation_of, shape_of
from liberty.core.world import World, now_of


@inline
def separation_now(world: World, disk: int, piece: Record) -> Separation:
    state, now = world.state, now_of(world)
    return separation_of(state, world.obstacles, disk, position_at(state, disk, now), piece, now)


class Drive(NamedTuple):
    """Accelerations of a disk along the tangent, and of its rim, with what may hold them back."""

    pulling: float
    twisting: float
    lever: float  # how many times as much as the centre a force at the rim speeds that
    friction: float  # the most that each can give the centre
    resistance: float


@outline
def can_roll(world: World, disk: int, row: int) -> bool:
    """Whether a disk's path along the piece that it touches can be exact."""
    state, piece = world.state, world.obstacles.pieces[row]
    apart, (applied, twist) = (
        separation_now(world, disk, piece),
        applied_motion(state, disk, now_of(world)),
    )
    is_flat = apart.curvature == 0.0 and not shape_of(world.obstacles, piece).traits.is_concave
    is_alone = len(exposures_of(state, disk)) == 0 and not is_bonded(state, disk)
    return (
        is_flat and is_alone and is_steady(applied, twist) and dot(applied.c2, apart.normal) > 0.0
    )


@inline
def _against(speed: float, wanted: float, most: float) -> float:
    """Coulomb's law: all of `most` against a speed, or as much as is wanted to keep it at 0."""
    return min(max(wanted, -most), most) if speed == 0.0 else -most if speed > 0.0 else most


@inline
def _reactions(drive: Drive, slip: float, rim: float) -> tuple[float, float]:
    """What friction and rolling resistance give. Each is the best for the other."""
    pulling, twisting, lever, friction, resistance = drive
    rubbing, resisting = _against(slip, -pulling, friction), 0.0
    for _ in range(2):
        resisting = _against(rim, -twisting / lever - rubbing, resistance) if resistance else 0.0
        rubbing = _against(
            slip, -(pulling + twisting + lever * resisting) / (1.0 + lever), friction
        )
    return rubbing, resisting


@inline
def _time_to_0(speed: float, change: float, most: float) -> float:
    return -speed / change if most > 0.0 and speed * change < 0.0 else INF


@outline
def roll(world: World, disk: int, row: int, velocity: Vector, spin: float) -> None:
    """Sets a disk that `can_roll` rolling or sliding, until its slip or its spin has come to 0."""
    state, piece, now = world.state, world.obstacles.pieces[row], now_of(world)
    motion, normal = state.motions[disk], separation_now(world, disk, piece).normal
    (applied, twist), tangent, radius = (
        applied_motion(state, disk, now),
        perpendicular(normal),
        motion.radius,
    )
    pressing, (friction, resistance) = 2.0 * dot(applied.c2, normal), roughness(state, disk, piece)
    lever = state.bodies[disk].inverse_inertia * radius * radius / motion.inverse_mass
    pulling, twisting = 2.0 * dot(applied.c2, tangent), 2.0 * twist.c2 * radius
    drive = Drive(
        pulling, twisting, lever, friction * pressing, resistance * pressing * (lever > 0)
    )

    # A slip or a spin that is only rounding ends at once.
    speed, rim = dot(velocity - piece.velocity, tangent), spin * radius
    noise = norm1(motion.velocity) + np.sqrt(pressing * slack_of(state.settings)) + abs(rim)
    if drive.resistance > 0.0 and abs(rim) <= CLOSING * noise:
        rim = spin = 0.0
    slip = speed + rim
    if drive.friction > 0.0 and abs(slip) <= CLOSING * noise:
        speed = 0.0 if rim == 0.0 < drive.resistance else speed - slip / (1.0 + lever)
        slip, spin = 0.0, -speed / radius if lever > 0.0 else spin
    rubbing, resisting = _reactions(drive, slip, rim)
    ahead, turning = pulling + rubbing, twisting + lever * (rubbing + resisting)
    if rim == 0.0 and abs(resisting) < drive.resistance:
        ahead, turning = ahead if slip != 0.0 or abs(rubbing) == drive.friction else 0.0, 0.0
    duration = _time_to_0(slip, ahead + turning, drive.friction)
    duration = min(duration, _time_to_0(rim, turning, drive.resistance))
    travel, position = (
        Polynomial(0.0, speed, 0.5 * ahead, 0.0, 0.0, 0.0),
        position_at(state, disk, now),
    )
    roundoff, shape = roundoff_at(state.settings, position), shape_of(world.obstacles, piece)
    duration = min(duration, shape.time_alongside(piece, position, tangent, travel, roundoff))

    pending, loop = world.queue.pending[disk], world.loop
    resolved = pending.resolved
    change_mode(world, disk, ROLLING)
    change_velocity(world, VELOCITY, disk, piece.velocity + speed * tangent)
    change_parabola(world, disk, travel.c2 * tangent)
    if lever > 0.0 and len(state.turns):
        change_spin(world, disk, spin, 0.5 * turning / radius)
    if resolved < loop.first_serial:
        resolved = loop.serial = loop.serial + 1
    pending.resolved = resolved
    state.ends[disk].time, state.ends[disk].is_queued = after(now, duration), True
    state.contact_states[disk].piece, state.contact_states[disk].push = row, zero(velocity)


@inline
def roll_as_it_moves(world: World, disk: int, row: int) -> bool:
    state, now = world.state, now_of(world)
    if not can_roll(world, disk, row):
        return False
    roll(world, disk, row, velocity_at(state, disk, now), angle_at(state, disk, now).slope)
    return True
