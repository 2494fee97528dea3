"""When a gap closes: the one solver behind every shape.

A gap *closes* where it becomes at most 0 while shrinking. That is at a root, or where an
overlap that was opening turns back. A polynomial is monotonic between the roots of its
derivative, so each derivative's roots bracket those of the one before.
"""

import numpy as np

from liberty.core.compile import (
    VECTOR,
    Record,
    Struct,
    Table,
    Vector,
    inline,
    one,
    outline,
    record,
    rows,
    table,
)
from liberty.core.compile.vectors import zero
from liberty.core.model.clock import EPSILON, FOREVER, INF
from liberty.core.model.geometry import dot, is_zero, squared_area
from liberty.core.model.polynomials import TERMS, Path, Polynomial, is_straight

MAX_DEGREE = 2 * (TERMS - 1)  # of the squared distance between two paths

OUTSIDE, INSIDE = 1.0, -1.0  # the side of a circle on which the gap is above 0

DERIVATIVE = record(terms=f"{MAX_DEGREE + 1}f8", roots=f"{MAX_DEGREE}f8")
PATH_TERM = record(term=VECTOR)
# `side` is 0 for a gap that is not the distance from a circle.
CIRCLE = record(side="f8", radius2="f8")


class RootFinder(Struct):
    """Scratch space."""

    derivatives: Table = rows(DERIVATIVE)  # the first is the gap itself
    path: Table = rows(PATH_TERM)
    circle: Record = one(CIRCLE)
    closings: Table = rows("f8")  # the answers


def new_root_finder() -> RootFinder:
    return RootFinder(
        derivatives=table(DERIVATIVE, MAX_DEGREE + 1),
        path=table(PATH_TERM, TERMS),
        circle=table(CIRCLE, 1),
        closings=np.zeros(MAX_DEGREE + 1),
    )


# Closed forms


@inline
def straight_entry(position: Vector, velocity: Vector, radius: float) -> float:
    """When a point on a straight path closes on a circle about the origin, from outside."""
    approach = -dot(position, velocity)
    if not approach > 0.0:
        return INF
    excess = dot(position, position) - radius * radius
    if excess <= 0.0:
        return 0.0
    # Equal to approach² - v²·excess, which would cancel for a small target far away.
    discriminant = dot(velocity, velocity) * (radius * radius) - squared_area(position, velocity)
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


# Higher degrees. `order` is that of a derivative, and `degree` that of the gap itself.


@inline
def _horner(terms: Table, degree: int, t: float) -> tuple[float, float]:
    value, slope = terms[degree], 0.0
    for power in range(degree - 1, -1, -1):
        slope = slope * t + value
        value = value * t + terms[power]
    return value, slope


@outline
def _value_and_slope(finder: RootFinder, order: int, degree: int, t: float) -> tuple[float, float]:
    side = finder.circle.side
    if order > 0 or side == 0.0:
        return _horner(finder.derivatives[order].terms, degree - order, t)
    # Squaring after evaluating keeps the digits that the expanded polynomial loses far away.
    position = finder.path[degree // 2].term
    velocity = zero(position)
    for power in range(degree // 2 - 1, -1, -1):
        velocity = velocity * t + position
        position = position * t + finder.path[power].term
    gap = side * (dot(position, position) - finder.circle.radius2)
    return gap, 2.0 * side * dot(position, velocity)


@outline
def _root(
    finder: RootFinder, order: int, degree: int, low: float, high: float, sign: float
) -> float:
    """The root of a monotonic derivative that has `sign` at `low`, and the other at `high`."""
    value, slope = _value_and_slope(finder, order, degree, low)
    curvature = _horner(finder.derivatives[order + 1].terms, degree - order - 1, low)[1]
    step = min(abs(value / slope), np.sqrt(abs(2.0 * value / curvature)))
    if not 0.0 < step < INF:
        step = low if low > 0.0 else 1.0
    t = low + step
    if not t < high:
        t = 0.5 * (low + high)
    last_move = INF
    while t < FOREVER:
        value, slope = _value_and_slope(finder, order, degree, t)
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
def _first_sign(finder: RootFinder, order: int, degree: int) -> float:
    """A derivative's sign just after 0."""
    for term in finder.derivatives[order].terms[: degree - order + 1]:
        if term != 0.0:
            return 1.0 if term > 0.0 else -1.0
    return 0.0


@inline
def _value_at_end(finder: RootFinder, order: int, degree: int, end: float) -> float:
    if end == INF:
        return finder.derivatives[order].terms[degree - order]
    return _value_and_slope(finder, order, degree, end)[0]


@inline
def _quadratic_sign_changes(quadratic: Record) -> int:
    c, b, a = quadratic.terms[0], quadratic.terms[1], quadratic.terms[2]
    discriminant = b * b - 4.0 * a * c
    count = 0
    if discriminant > 0.0:
        half = -0.5 * (b + np.sqrt(discriminant) if b >= 0.0 else b - np.sqrt(discriminant))
        for root in (min(half / a, c / half), max(half / a, c / half)):
            if 0.0 < root < FOREVER:
                quadratic.roots[count] = root
                count += 1
    return count


@inline
def _sign_changes(finder: RootFinder, order: int, degree: int, turns: int) -> int:
    """Lists where a derivative changes sign, given the `turns` places where the next one does."""
    sign, low, count = _first_sign(finder, order, degree), 0.0, 0
    for turn in range(turns + 1):
        high = finder.derivatives[order + 1].roots[turn] if turn < turns else INF
        if _value_at_end(finder, order, degree, high) * sign < 0.0:
            root = _root(finder, order, degree, low, high, sign)
            if root == INF:
                break
            finder.derivatives[order].roots[count] = root
            count += 1
            sign = -sign
        low = high
    return count


@outline
def _closings(finder: RootFinder, degree: int, wanted: int) -> int:
    """Lists up to `wanted` closings of the finder's gap, whose degree is at least 3."""
    derivatives = finder.derivatives
    for order in range(1, degree):
        for power in range(degree - order + 1):
            derivatives[order].terms[power] = (power + 1) * derivatives[order - 1].terms[power + 1]
    turns = _quadratic_sign_changes(derivatives[degree - 2])
    for order in range(degree - 3, 0, -1):
        turns = _sign_changes(finder, order, degree, turns)
    shrinking, low, count = _first_sign(finder, 1, degree) < 0.0, 0.0, 0
    for turn in range(turns + 1):
        high = derivatives[1].roots[turn] if turn < turns else INF
        if shrinking and count < wanted and _value_at_end(finder, 0, degree, high) < 0.0:
            closed = _value_and_slope(finder, 0, degree, low)[0] <= 0.0
            finder.closings[count] = low if closed else _root(finder, 0, degree, low, high, 1.0)
            count += 1
        shrinking, low = not shrinking, high
    return count


# What callers use


@inline
def _only(finder: RootFinder, time: float) -> int:
    finder.closings[0] = time
    return 1 if time < INF else 0


@outline
def gap_closings(finder: RootFinder, gap: Polynomial, wanted: int) -> int:
    """Lists in `closings` the first `wanted` closings of a gap, and returns how many it found."""
    terms, degree = finder.derivatives[0].terms, TERMS - 1
    if gap.c3 == 0.0 and gap.c4 == 0.0 and gap.c5 == 0.0:
        return _only(finder, parabola_closing(gap.value, gap.slope, gap.c2))
    for power, term in enumerate(gap):
        terms[power] = term
    while terms[degree] == 0.0:
        degree -= 1
    finder.circle.side = 0.0
    return _closings(finder, degree, wanted)


@outline
def circle_closings(finder: RootFinder, path: Path, radius: float, side: float, wanted: int) -> int:
    """Likewise for a path and a circle, or a sphere, about the origin."""
    if is_straight(path):
        position, velocity = path.position, path.velocity
        if side == OUTSIDE:
            return _only(finder, straight_entry(position, velocity, radius))
        room = radius * radius - dot(position, position)
        return _only(finder, quadratic_exit(room, dot(position, velocity), dot(velocity, velocity)))
    terms, degree = finder.path, TERMS - 1
    for power, term in enumerate(path):
        terms[power].term = term
    while is_zero(terms[degree].term):
        degree -= 1
    for power in range(2 * degree + 1):
        total = 0.0
        for part in range(max(0, power - degree), min(power, degree) + 1):
            total += dot(terms[part].term, terms[power - part].term)
        finder.derivatives[0].terms[power] = side * total
    finder.circle.side, finder.circle.radius2 = side, radius * radius
    return _closings(finder, 2 * degree, wanted)


@inline
def gap_closing(finder: RootFinder, gap: Polynomial) -> float:
    """The first closing, or infinity."""
    return finder.closings[0] if gap_closings(finder, gap, 1) else INF


@inline
def circle_closing(finder: RootFinder, path: Path, radius: float, side: float) -> float:
    if side == OUTSIDE and is_straight(path):
        return straight_entry(path.position, path.velocity, radius)
    return finder.closings[0] if circle_closings(finder, path, radius, side, 1) else INF
