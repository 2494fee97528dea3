"""When a gap closes: the one solver behind every shape.

A gap *closes* where it becomes at most 0 while shrinking. That is at a root, or where an
overlap that was opening turns back. A polynomial is monotonic between the roots of its
derivative, so each derivative's roots bracket those of the one before.
"""

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import Table
from liberty.core.model.clock import EPSILON, FOREVER, INF
from liberty.core.model.paths import Polynomial

MAX_DEGREE = 10  # the squared distance between two quintic paths

# Rows of the scratch array. Row k, up to MAX_DEGREE, holds the gap's k-th derivative.
_X = MAX_DEGREE + 1  # the path, for a squared distance
_Y = _X + 1
_CIRCLE = _Y + 1  # its sign (0 for a gap that is no squared distance) and the squared radius
_ROOTS = _CIRCLE + 1  # two rows, used by even and odd derivatives in turn
CLOSINGS = _ROOTS + 2  # the answers


def new_scratch() -> Table:
    return np.zeros((CLOSINGS + 1, MAX_DEGREE + 1))


@inline
def straight_entry(x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """When a point on a straight path closes on a circle about the origin, from outside."""
    approach = -(x * vx + y * vy)
    if not approach > 0.0:
        return INF
    excess = (x * x + y * y) - radius * radius
    if excess <= 0.0:
        return 0.0
    # Equal to approach² - v²·excess, which would cancel for a small target far away.
    miss = x * vy - y * vx
    discriminant = (vx * vx + vy * vy) * (radius * radius) - miss * miss
    return excess / (approach + np.sqrt(discriminant)) if discriminant > 0.0 else INF


@inline
def quadratic_exit(room: float, outward: float, speed2: float) -> float:
    """When room - 2·outward·t - speed2·t² closes, for speed2 of at least 0."""
    if not speed2 > 0.0:
        return INF
    if room <= 0.0 and outward >= 0.0:
        return 0.0
    root = np.sqrt(max(outward * outward + speed2 * room, 0.0))
    return room / (outward + root) if outward > 0.0 else (root - outward) / speed2


@inline
def parabola_closing(gap: float, slope: float, half_curvature: float) -> float:
    """When gap + slope·t + half_curvature·t² closes."""
    if half_curvature < 0.0:
        return quadratic_exit(gap, -0.5 * slope, -half_curvature)
    if not slope < 0.0:
        return INF
    if gap <= 0.0:
        return 0.0
    if half_curvature == 0.0:
        return gap / -slope
    discriminant = slope * slope - 4.0 * half_curvature * gap
    return 2.0 * gap / (np.sqrt(discriminant) - slope) if discriminant > 0.0 else INF


@inline
def _horner(scratch: Table, row: int, degree: int, t: float) -> tuple[float, float]:
    value, slope = scratch[row, degree], 0.0
    for power in range(degree - 1, -1, -1):
        slope = slope * t + value
        value = value * t + scratch[row, power]
    return value, slope


@outline
def _value_and_slope(scratch: Table, order: int, degree: int, t: float) -> tuple[float, float]:
    sign = scratch[_CIRCLE, 0]
    if order > 0 or sign == 0.0:
        return _horner(scratch, order, degree - order, t)
    # Squaring after evaluating keeps the digits that the expanded polynomial loses far away.
    x, vx = _horner(scratch, _X, degree // 2, t)
    y, vy = _horner(scratch, _Y, degree // 2, t)
    return sign * ((x * x + y * y) - scratch[_CIRCLE, 1]), 2.0 * sign * (x * vx + y * vy)


@outline
def _root(scratch: Table, order: int, degree: int, low: float, high: float, sign: float) -> float:
    """The root of a monotonic derivative that has `sign` at `low`, and the other at `high`."""
    value, slope = _value_and_slope(scratch, order, degree, low)
    curvature = _horner(scratch, order + 1, degree - order - 1, low)[1]
    step = min(abs(value / slope), np.sqrt(abs(2.0 * value / curvature)))
    if not 0.0 < step < INF:
        step = low if low > 0.0 else 1.0
    t = low + step
    if not t < high:
        t = 0.5 * (low + high)
    last_move = INF
    while t < FOREVER:
        value, slope = _value_and_slope(scratch, order, degree, t)
        if value * sign > 0.0:
            low = t
        else:
            high = t
        newton = t - value / slope
        move = abs(newton - t)
        if value == 0.0 or move <= EPSILON * t:
            return t
        if low < newton < min(high, low + 4.0 * step) and move < 0.5 * last_move:
            t, last_move = newton, move
        else:
            step *= 4.0
            t, last_move = min(low + step, 0.5 * (low + high)), INF
            if high < INF and not low < 0.5 * (low + high) < high:
                return high
    return INF


@inline
def _first_sign(scratch: Table, order: int, degree: int) -> float:
    """A derivative's sign just after 0."""
    for power in range(degree - order + 1):
        if scratch[order, power] != 0.0:
            return 1.0 if scratch[order, power] > 0.0 else -1.0
    return 0.0


@inline
def _value_at_end(scratch: Table, order: int, degree: int, end: float) -> float:
    if end == INF:
        return scratch[order, degree - order]
    return _value_and_slope(scratch, order, degree, end)[0]


@inline
def _quadratic_sign_changes(scratch: Table, order: int) -> int:
    c, b, a = scratch[order, 0], scratch[order, 1], scratch[order, 2]
    discriminant = b * b - 4.0 * a * c
    count = 0
    if discriminant > 0.0:
        half = -0.5 * (b + np.sqrt(discriminant) if b >= 0.0 else b - np.sqrt(discriminant))
        for root in (min(half / a, c / half), max(half / a, c / half)):
            if 0.0 < root < FOREVER:
                scratch[_ROOTS + order % 2, count] = root
                count += 1
    return count


@inline
def _sign_changes(scratch: Table, order: int, degree: int, turns: int) -> int:
    """Lists where a derivative changes sign, given the `turns` places where the next one does."""
    sign, low, count = _first_sign(scratch, order, degree), 0.0, 0
    for turn in range(turns + 1):
        high = scratch[_ROOTS + (order + 1) % 2, turn] if turn < turns else INF
        if _value_at_end(scratch, order, degree, high) * sign < 0.0:
            root = _root(scratch, order, degree, low, high, sign)
            if root == INF:
                break
            scratch[_ROOTS + order % 2, count] = root
            count += 1
            sign = -sign
        low = high
    return count


@outline
def _closings(scratch: Table, degree: int, wanted: int) -> int:
    """Lists up to `wanted` closings of the gap in row 0, whose degree is at least 3."""
    for order in range(1, degree):
        for power in range(degree - order + 1):
            scratch[order, power] = (power + 1) * scratch[order - 1, power + 1]
    turns = _quadratic_sign_changes(scratch, degree - 2)
    for order in range(degree - 3, 0, -1):
        turns = _sign_changes(scratch, order, degree, turns)
    shrinking, low, count = _first_sign(scratch, 1, degree) < 0.0, 0.0, 0
    for turn in range(turns + 1):
        high = scratch[_ROOTS + 1, turn] if turn < turns else INF
        if shrinking and count < wanted and _value_at_end(scratch, 0, degree, high) < 0.0:
            closed = _value_and_slope(scratch, 0, degree, low)[0] <= 0.0
            time = low if closed else _root(scratch, wide(0), degree, low, high, 1.0)
            scratch[CLOSINGS, count] = time
            count += 1
        shrinking, low = not shrinking, high
    return count


@inline
def _degree(polynomial: Polynomial) -> int:
    degree = 5
    while degree > 0 and polynomial[degree] == 0.0:
        degree -= 1
    return degree


@outline
def line_closings(scratch: Table, gap: Polynomial, wanted: int) -> int:
    """Lists in row CLOSINGS the first `wanted` closings of a gap, and returns how many it found."""
    degree = _degree(gap)
    if degree <= 2:
        scratch[CLOSINGS, 0] = parabola_closing(gap[0], gap[1], gap[2])
        return 1 if scratch[CLOSINGS, 0] < INF else 0
    for power in range(degree + 1):
        scratch[0, power] = gap[power]
    scratch[_CIRCLE, 0] = 0.0
    return _closings(scratch, degree, wanted)


@outline
def circle_closings(
    scratch: Table, x: Polynomial, y: Polynomial, radius: float, sign: float, wanted: int
) -> int:
    """Likewise for a path and a circle about the origin: outside it for sign 1, inside for -1."""
    degree = max(_degree(x), _degree(y))
    if degree <= 1:
        if sign > 0.0:
            time = straight_entry(x[0], y[0], x[1], y[1], radius)
        else:
            room = radius * radius - (x[0] * x[0] + y[0] * y[0])
            time = quadratic_exit(room, x[0] * x[1] + y[0] * y[1], x[1] * x[1] + y[1] * y[1])
        scratch[CLOSINGS, 0] = time
        return 1 if time < INF else 0
    for power in range(degree + 1):
        scratch[_X, power], scratch[_Y, power] = x[power], y[power]
    for power in range(2 * degree + 1):
        total = 0.0
        for part in range(max(0, power - degree), min(power, degree) + 1):
            rest = power - part
            total += scratch[_X, part] * scratch[_X, rest] + scratch[_Y, part] * scratch[_Y, rest]
        scratch[0, power] = sign * total
    scratch[_CIRCLE, 0], scratch[_CIRCLE, 1] = sign, radius * radius
    return _closings(scratch, 2 * degree, wanted)
