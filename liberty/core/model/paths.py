"""Evaluating a disk's present segment, and starting its next one.

The engine and the playback of the log share these functions, so they agree to the bit.
The arithmetic is part of the format of saved runs.
"""

from typing import Any

from liberty.core.compile import Vector, inline, outline
from liberty.core.compile.vectors import with_component, zero
from liberty.core.model.clock import Time, between
from liberty.core.model.geometry import largest, norm1
from liberty.core.model.polynomials import Path, Polynomial, line, parabola, shifted
from liberty.core.model.state import ASLEEP, FREE, TICKED, State

NO_TURN = Polynomial(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@inline
def is_movable(state: State, disk: int) -> bool:
    """False for NONE too."""
    return disk >= 0 and state.motions[disk].inverse_mass > 0.0


@inline
def in_island(state: State, disk: int) -> bool:
    return state.status[disk].mode == TICKED or state.status[disk].mode == ASLEEP


@inline
def path_at(state: State, disk: int, time: Time) -> Path:
    """The disk's path, expanded about `time`."""
    motion = state.motions[disk]
    position, velocity, t = motion.position, motion.velocity, between(motion.start, time)
    if len(state.curves) == 0:
        return line(position + t * velocity, velocity)
    curve = state.curves[disk]
    if state.settings.degree <= 2:
        c2 = curve.c2
        return parabola(position + t * (velocity + t * c2), velocity + t * (2.0 * c2), c2)
    return Path(*shifted((position, velocity, curve.c2, curve.c3, curve.c4, curve.c5), t))


@inline
def position_at(state: State, disk: int, time: Time) -> Vector:
    return path_at(state, disk, time).position


@inline
def velocity_at(state: State, disk: int, time: Time) -> Vector:
    return path_at(state, disk, time).velocity


@inline
def angle_at(state: State, disk: int, time: Time) -> Polynomial:
    """The disk's angle, expanded about `time`. Its slope is the spin."""
    if len(state.turns) == 0:
        return NO_TURN
    turn, t = state.turns[disk], between(state.motions[disk].start, time)
    return Polynomial(*shifted((turn.angle, turn.spin, turn.c2, turn.c3, turn.c4, turn.c5), t))


@inline
def _integrated(acceleration: tuple[Any, ...], constant: Any, t: float) -> tuple[Any, ...]:
    """The terms, about `t`, of the motion from rest under an acceleration and a constant one."""
    c0, c1, c2, c3, none, _ = shifted(acceleration, t)
    return none, none, 0.5 * (c0 + constant), c1 / 6.0, c2 / 12.0, c3 / 20.0


@inline
def applied_motion(state: State, disk: int, time: Time) -> tuple[Path, Polynomial]:
    """The path and the angle, from rest at `time`, under gravity, force and torque alone."""
    gravity = state.settings.gravity
    none = zero(gravity)
    if len(state.drives) == 0:
        return parabola(none, none, 0.5 * gravity), NO_TURN
    drive, angular = state.drives[disk], state.drives[disk].angular
    linear = drive.linear0, drive.linear1, drive.linear2, drive.linear3, none, none
    turning = angular[0], angular[1], angular[2], angular[3], 0.0, 0.0
    return (
        Path(*_integrated(linear, gravity, between((drive.since, 0.0), time))),
        Polynomial(*_integrated(turning, 0.0, between((drive.born, 0.0), time))),
    )


@inline
def is_steady(path: Path, angle: Polynomial) -> bool:
    """Whether the accelerations are constant."""
    turning = abs(angle.c3) + abs(angle.c4) + abs(angle.c5)
    return norm1(abs(path.c3) + abs(path.c4) + abs(path.c5)) + turning == 0.0


@outline
def fit_curve(state: State, disk: int) -> None:
    """Sets the segment's higher terms: those of the applied forces if it is free, or else 0."""
    none = zero(state.settings.gravity)
    path, angle = line(none, none), NO_TURN
    if state.status[disk].mode == FREE:
        path, angle = applied_motion(state, disk, state.motions[disk].start)
    if len(state.curves):
        curve = state.curves[disk]
        curve.c2, curve.c3, curve.c4, curve.c5 = path.c2, path.c3, path.c4, path.c5
    if len(state.turns):
        turn = state.turns[disk]
        turn.c2, turn.c3, turn.c4, turn.c5 = angle.c2, angle.c3, angle.c4, angle.c5


@inline
def restart(state: State, disk: int, now: Time) -> None:
    """Starts a new segment where the present one is at `now`."""
    motion, status = state.motions[disk], state.status[disk]
    if len(state.turns):
        angle = angle_at(state, disk, now)
        state.turns[disk].angle, state.turns[disk].spin = angle.value, angle.slope
    if status.mode == TICKED:
        status.lead -= between(motion.start, now)
    path = path_at(state, disk, now)
    motion.position, motion.velocity, motion.start = path.position, path.velocity, now
    if state.settings.degree > 2 and status.mode == FREE:
        fit_curve(state, disk)


@inline
def wrapped(position: Vector, period: Vector) -> Vector:
    """A position that may lie just beyond a seam, brought into 0 <= coordinate < period."""
    if largest(abs(position - 0.5 * period) - 0.5 * period) < 0.0:
        return position
    for axis in range(len(position)):
        coordinate, size = position[axis], period[axis]
        if size > 0.0 and not 0.0 <= coordinate < size:
            coordinate += size if coordinate < 0.0 else -size
            position = with_component(position, axis, coordinate if coordinate < size else 0.0)
    return position
