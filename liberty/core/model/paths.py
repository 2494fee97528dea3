"""Evaluating a disk's present segment, and starting its next one.

The engine and the reader of the history share these functions, so they agree to the bit.
The arithmetic is part of the format of saved runs.
"""

from liberty.core.compile.decorators import inline, outline
from liberty.core.compile.tables import Record
from liberty.core.model.clock import Time, between
from liberty.core.model.state import FREE, Paths

# The coefficients of 1, t, …, t⁵.
Polynomial = tuple[float, float, float, float, float, float]
Path = tuple[Polynomial, Polynomial]  # x and y
Higher = tuple[float, float, float, float]
Kinematics = tuple[float, float, float, float]  # x, y, vx, vy


@outline
def shifted(polynomial: Polynomial, t: float) -> Polynomial:
    """The same polynomial, expanded about `t`."""
    c0, c1, c2, c3, c4, c5 = polynomial
    return (
        c0 + t * (c1 + t * (c2 + t * (c3 + t * (c4 + t * c5)))),
        c1 + t * (2.0 * c2 + t * (3.0 * c3 + t * (4.0 * c4 + t * (5.0 * c5)))),
        c2 + t * (3.0 * c3 + t * (6.0 * c4 + t * (10.0 * c5))),
        c3 + t * (4.0 * c4 + t * (10.0 * c5)),
        c4 + t * (5.0 * c5),
        c5,
    )


@inline
def start_of(motion: Record) -> Time:
    return motion.start_high, motion.start_low


@inline
def path_at(paths: Paths, disk: int, time: Time) -> Path:
    """The disk's x and y as polynomials about `time`."""
    motion = paths.motions[disk]
    t = between(start_of(motion), time)
    if len(paths.curves) == 0:
        x = (motion.x + t * motion.vx, motion.vx, 0.0, 0.0, 0.0, 0.0)
        y = (motion.y + t * motion.vy, motion.vy, 0.0, 0.0, 0.0, 0.0)
        return x, y
    curve = paths.curves[disk]
    if paths.settings[0].degree <= 2:
        x0 = motion.x + t * (motion.vx + t * curve.x2)
        y0 = motion.y + t * (motion.vy + t * curve.y2)
        x = (x0, motion.vx + t * (2.0 * curve.x2), curve.x2, 0.0, 0.0, 0.0)
        y = (y0, motion.vy + t * (2.0 * curve.y2), curve.y2, 0.0, 0.0, 0.0)
        return x, y
    x = (motion.x, motion.vx, curve.x2, curve.x3, curve.x4, curve.x5)
    y = (motion.y, motion.vy, curve.y2, curve.y3, curve.y4, curve.y5)
    return shifted(x, t), shifted(y, t)


@inline
def path_at_start(paths: Paths, disk: int) -> Path:
    motion = paths.motions[disk]
    if len(paths.curves) == 0:
        return (motion.x, motion.vx, 0.0, 0.0, 0.0, 0.0), (motion.y, motion.vy, 0.0, 0.0, 0.0, 0.0)
    curve = paths.curves[disk]
    x = (motion.x, motion.vx, curve.x2, curve.x3, curve.x4, curve.x5)
    return x, (motion.y, motion.vy, curve.y2, curve.y3, curve.y4, curve.y5)


@inline
def state_at(paths: Paths, disk: int, time: Time) -> Kinematics:
    x, y = path_at(paths, disk, time)
    return x[0], y[0], x[1], y[1]


@inline
def angle_at(paths: Paths, disk: int, time: Time) -> Polynomial:
    """The disk's angle as a polynomial about `time`."""
    if len(paths.turns) == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    turn = paths.turns[disk]
    angle = (turn.angle, turn.spin, turn.angle2, turn.angle3, turn.angle4, turn.angle5)
    return shifted(angle, between(start_of(paths.motions[disk]), time))


@inline
def bend_within(x: Polynomial, y: Polynomial, horizon: float) -> float:
    """A number B such that the path stays within B·t² of its tangent up to `horizon`."""
    higher = abs(x[4]) + abs(y[4]) + horizon * (abs(x[5]) + abs(y[5]))
    return abs(x[2]) + abs(y[2]) + horizon * (abs(x[3]) + abs(y[3]) + horizon * higher)


@outline
def _integrated(acceleration: Higher, constant: float, t: float) -> Higher:
    """The terms in t² to t⁵ that follow from an acceleration, expanded about `t`."""
    c0, c1, c2, c3 = acceleration
    about = shifted((c0, c1, c2, c3, 0.0, 0.0), t)
    return 0.5 * (about[0] + constant), about[1] / 6.0, about[2] / 12.0, about[3] / 20.0


@inline
def applied_terms(paths: Paths, disk: int, time: Time) -> tuple[Higher, Higher, Higher]:
    """The higher terms of x, y and angle, about `time`, under gravity, force and torque alone."""
    settings = paths.settings[0]
    if len(paths.drives) == 0:
        x = (0.5 * settings.gravity_x, 0.0, 0.0, 0.0)
        y = (0.5 * settings.gravity_y, 0.0, 0.0, 0.0)
        return x, y, (0.0, 0.0, 0.0, 0.0)
    drive = paths.drives[disk]
    t, age = between((drive.since, 0.0), time), between((drive.born, 0.0), time)
    return (
        _integrated((drive.x0, drive.x1, drive.x2, drive.x3), settings.gravity_x, t),
        _integrated((drive.y0, drive.y1, drive.y2, drive.y3), settings.gravity_y, t),
        _integrated((drive.angle0, drive.angle1, drive.angle2, drive.angle3), 0.0, age),
    )


@outline
def fit_curve(paths: Paths, disk: int) -> None:
    """Sets the segment's higher terms: those of the applied forces if it is free, or else 0."""
    x = y = angle = (0.0, 0.0, 0.0, 0.0)
    if paths.status[disk].mode == FREE:
        x, y, angle = applied_terms(paths, disk, start_of(paths.motions[disk]))
    if len(paths.curves):
        curve = paths.curves[disk]
        curve.x2, curve.x3, curve.x4, curve.x5 = x
        curve.y2, curve.y3, curve.y4, curve.y5 = y
    if len(paths.turns):
        turn = paths.turns[disk]
        turn.angle2, turn.angle3, turn.angle4, turn.angle5 = angle


@inline
def restart(paths: Paths, disk: int, now: Time) -> None:
    """Starts a new segment where the present one is at `now`."""
    if len(paths.turns):
        angle = angle_at(paths, disk, now)
        paths.turns[disk].angle, paths.turns[disk].spin = angle[0], angle[1]
    motion = paths.motions[disk]
    motion.x, motion.y, motion.vx, motion.vy = state_at(paths, disk, now)
    motion.start_high, motion.start_low = now
    if paths.settings[0].degree > 2 and paths.status[disk].mode == FREE:
        fit_curve(paths, disk)


@inline
def cross_seam(paths: Paths, disk: int, across_x: int, across_y: int) -> None:
    """Moves a disk that has left the periodic region back in. Each `across` is -1, 0 or 1."""
    motion, wrap, settings = paths.motions[disk], paths.wraps[disk], paths.settings[0]
    motion.x -= across_x * settings.period_x
    motion.y -= across_y * settings.period_y
    wrap.x += across_x
    wrap.y += across_y
