"""A lone disk on a straight obstacle under constant force: exact segments, with no ticks.

It has no link. Its path runs along the obstacle, so their gap does not close.
In space it is a parabola only while friction and rolling resistance each keep their direction.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.changes import change_mode, change_parabola, change_spin, change_velocity
from liberty.core.language import NONE, Record, Vector, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.lasting.linking import roughness
from liberty.core.log.entries import VELOCITY
from liberty.core.maths.axial import (
    Axial,
    across,
    clipped,
    cross,
    is_along,
    no_spin,
    product,
    size_of,
    turned,
)
from liberty.core.maths.clock import INF, after
from liberty.core.maths.geometry import Separation, dot, norm1
from liberty.core.maths.polynomials import parabola
from liberty.core.model.devices import in_frame_of, is_piston, is_shaken, velocity_of
from liberty.core.model.links import is_bonded
from liberty.core.model.paths import (
    angle_at,
    applied_motion,
    exposures_of,
    is_steady,
    position_at,
    velocity_at,
)
from liberty.core.model.state import ROLLING
from liberty.core.model.tolerances import roundoff_at, slack_of
from liberty.core.response.pair import CLOSING
from liberty.core.shapes.obstacles import rim_of, separation_of, shape_of
from liberty.core.world import World, now_of


@inline
def separation_now(world: World, disk: int, piece: Record) -> Separation:
    state, now = world.state, now_of(world)
    return separation_of(state, world.obstacles, disk, position_at(state, disk, now), piece, now)


class Drive(NamedTuple):
    """Accelerations of a disk along the obstacle, and of its rim, with what may hold them back."""

    pulling: Axial
    twisting: Axial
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
    is_pressed = is_steady(applied, twist) and dot(applied.c2, apart.normal) > 0.0
    is_accelerated = is_piston(state, piece) or (
        piece.device != NONE and is_shaken(state.devices[piece.device])
    )
    return is_flat and is_alone and is_pressed and not is_accelerated


@outline
def _surface_velocity(world: World, disk: int, piece: Record, normal: Vector) -> Vector:
    state, now = world.state, now_of(world)
    if piece.device == NONE:
        return piece.velocity
    rim = rim_of(state, world.obstacles, piece, position_at(state, disk, now), normal, now)
    return velocity_of(state, piece, now) - turned(rim, normal)


@inline
def _against(speed: Axial, wanted: Axial, most: float) -> Axial:
    """Coulomb's law: all of `most` against a speed, or as much as is wanted to keep it at 0."""
    return clipped(wanted, most) if size_of(speed) == 0.0 else speed / size_of(speed) * -most


@inline
def _reactions(drive: Drive, slip: Axial, rim: Axial) -> tuple[Axial, Axial]:
    """What friction and rolling resistance give. Each is the best for the other."""
    pulling, twisting, lever, friction, resistance = drive
    rubbing, resisting = _against(slip, -pulling, friction), 0.0 * rim
    for _ in range(2):
        if resistance > 0.0:
            resisting = _against(rim, -twisting / lever - rubbing, resistance)
        wanted = -(pulling + twisting + lever * resisting) / (1.0 + lever)
        rubbing = _against(slip, wanted, friction)
    return rubbing, resisting


@inline
def _time_to_0(speed: Axial, change: Axial, most: float) -> float:
    slowing = most > 0.0 and product(speed, change) < 0.0
    return size_of(speed) / size_of(change) if slowing else INF


@inline
def _holds(reaction: Axial, speed: Axial, most: float) -> bool:
    return size_of(speed) == 0.0 and size_of(reaction) < (1.0 - CLOSING) * most


class Roll(NamedTuple):
    """Speeds along the obstacle, of the centre and of the rim, and their rates of change."""

    speed: Axial
    rim: Axial
    ahead: Axial
    turning: Axial
    duration: float  # until the slip or the spin has come to 0; NaN if this is no parabola


@inline
def _roll_under(drive: Drive, speed: Axial, rim: Axial, noise: float) -> Roll:
    """A slip or a spin that is only `noise` ends at once."""
    pulling, twisting, lever, friction, resistance = drive
    none = 0.0 * rim
    rim = none if resistance > 0.0 and size_of(rim) <= noise else rim
    slip = speed + rim
    if friction > 0.0 and size_of(slip) <= noise:
        speed = none if size_of(rim) == 0.0 < resistance else speed - slip / (1.0 + lever)
        slip, rim = none, -speed if lever > 0.0 else rim
    rubbing, resisting = _reactions(drive, slip, rim)
    ahead, turning = pulling + rubbing, twisting + lever * (rubbing + resisting)
    if _holds(resisting, rim, resistance):
        ahead, turning = none if _holds(rubbing, slip, friction) else ahead, none
    rounding = CLOSING * (size_of(pulling) + size_of(twisting) + (1.0 + lever) * friction)
    if not (
        is_along(rubbing, ahead + turning, rounding) and is_along(resisting, turning, rounding)
    ):
        return Roll(speed, rim, ahead, turning, np.nan)
    duration = min(
        _time_to_0(slip, ahead + turning, friction), _time_to_0(rim, turning, resistance)
    )
    return Roll(speed, rim, ahead, turning, duration)


@outline
def roll_of(world: World, disk: int, row: int, velocity: Vector, spin: Axial, error: float) -> Roll:
    """How a disk that `can_roll` would go on, with speeds that may be off by `error`."""
    state, piece = world.state, world.obstacles.pieces[row]
    motion, normal = state.motions[disk], separation_now(world, disk, piece).normal
    applied, twist = applied_motion(state, disk, now_of(world))
    pressing, (friction, resistance) = 2.0 * dot(applied.c2, normal), roughness(state, disk, piece)
    lever = state.bodies[disk].inverse_inertia * motion.radius * motion.radius / motion.inverse_mass
    pulling, twisting = cross(normal, 2.0 * applied.c2), across(2.0 * twist.c2, normal)
    most = friction * pressing, resistance * pressing * (lever > 0)
    drive, rim = Drive(pulling, twisting * motion.radius, lever, *most), spin * motion.radius
    size = norm1(motion.velocity) + np.sqrt(pressing * slack_of(state.settings)) + size_of(rim)
    speed = cross(normal, velocity - _surface_velocity(world, disk, piece, normal))
    return _roll_under(drive, speed, across(rim, normal), error + CLOSING * size)


@outline
def start_rolling(world: World, disk: int, row: int, roll: Roll, spin: Axial) -> None:
    """Of `spin`, it keeps the twist about the normal."""
    state, piece, now = world.state, world.obstacles.pieces[row], now_of(world)
    normal, radius = separation_now(world, disk, piece).normal, state.motions[disk].radius
    velocity, c2 = turned(roll.speed, normal), turned(0.5 * roll.ahead, normal)
    surface = _surface_velocity(world, disk, piece, normal)
    place = in_frame_of(state, piece, position_at(state, disk, now), now)
    path = parabola(place, velocity + (surface - velocity_of(state, piece, now)), c2)
    roundoff, shape = roundoff_at(state.settings, path.position), shape_of(world.obstacles, piece)
    duration = min(roll.duration, shape.time_alongside(piece, path, roundoff))

    pending, loop, turning = world.queue.pending[disk], world.loop, no_spin(normal)
    resolved = pending.resolved
    change_mode(world, disk, ROLLING)
    change_velocity(world, VELOCITY, disk, surface + velocity)
    if state.bodies[disk].inverse_inertia * radius > 0.0 and len(state.turns):
        twist = applied_motion(state, disk, now)[1].c2
        turning = 0.5 * roll.turning / radius + (twist - across(twist, normal))
        change_spin(world, disk, roll.rim / radius + (spin - across(spin, normal)))
    change_parabola(world, disk, c2, turning)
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
    spin = angle_at(state, disk, now).slope
    roll = roll_of(world, disk, row, velocity_at(state, disk, now), spin, 0.0)
    if not np.isnan(roll.duration):
        start_rolling(world, disk, row, roll, spin)
    return not np.isnan(roll.duration)
