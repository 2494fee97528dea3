"""Time as the sum of two doubles, so that a late impact is as precise as an early one."""

import math

import numpy as np

from liberty.core.language import inline

# (high, low), with `high` the nearest double. Tuples of this form sort as the times do.
Time = tuple[float, float]

INF = math.inf
EPSILON = 2.0**-52
# As a low part, this puts a time just beside its high part, nearer than any event can be.
HAIR = 5e-324
# Stands in for an endless duration where infinity would make NaN. No query goes this far.
FOREVER = 1e120

ZERO: Time = (0.0, 0.0)
NEVER: Time = (INF, 0.0)


@inline
def after(time: Time, duration: float) -> Time:
    if not duration < FOREVER:
        return NEVER
    total = time[0] + duration
    share = total - time[0]
    low = ((time[0] - (total - share)) + (duration - share)) + time[1]
    high = total + low
    return high, low - (high - total)


@inline
def between(start: Time, stop: Time) -> float:
    return (stop[0] - start[0]) + (stop[1] - start[1])


@inline
def is_before(first: Time, second: Time) -> bool:
    return (first[0] < second[0]) | ((first[0] == second[0]) & (first[1] < second[1]))


@inline
def is_same(first: Time, second: Time) -> bool:
    return (first[0] == second[0]) & (first[1] == second[1])


@inline
def later_of(first: Time, second: Time) -> Time:
    return second if is_before(first, second) else first


@inline
def rounded_up(time: Time) -> float:
    """Returns the smallest double that is not before `time`."""
    return float(np.nextafter(time[0], INF) if time[1] > 0.0 else time[0])


@inline
def rounded_down(time: Time) -> float:
    return float(np.nextafter(time[0], -INF) if time[1] < 0.0 else time[0])


def just_before(time: Time) -> Time:
    return time[0], math.nextafter(time[1], -INF)


def just_after(time: Time) -> Time:
    return time[0], math.nextafter(time[1], INF) + 0.0


def last_double_before(time: Time) -> float:
    return rounded_down(just_before(time))
