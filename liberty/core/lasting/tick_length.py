"""How long a tick is. It follows from the island's own state, so nobody tunes a step."""

from typing import NamedTuple

import numpy as np

from liberty.core.compile import Record, inline, outline
from liberty.core.model.clock import INF
from liberty.core.model.tolerances import slack_of

# Guard events can shorten a tick to this share of the natural one.
SHORTEST = 2.0**-10
# A tick doubles after so many with few guard events.
CALM_TICKS = 8
# In a tick a spring goes through this many radians, and a bond or ring contact turns by these.
SPRING_PHASE = 0.03
TURN = 0.03
# An island of more disks than this loses energy anyway, and may turn by more.
SMALL_ISLAND, ROUGH_TURN = 16, 0.25
# An island with this many springs is no longer shortened for them: they go implicit instead.
MANY_SPRINGS = 1024
# So few springs are followed unless that needs a tick below this share of the natural one.
FEW_SPRINGS, AFFORDABLE = 4, 2.0**-13
# A fine tick is kept through so many ticks at which it could double, since each change of
# length shifts a pendulum's energy a little. It is let go at once if it is far too short.
STEADY_TICKS = 2048
FAR_TOO_SHORT = 16.0


class Needs(NamedTuple):
    """What an island's disks and links ask of its tick."""

    natural: float
    forced: bool  # whether any force or torque is applied
    is_small: bool
    springs: int
    fastest: float  # the highest of the springs' squared angular frequencies
    vibration: float  # the highest speed that a spring's energy amounts to
    turning: float  # the longest tick that follows bonds and rings round
    stable: float  # the longest that taut bonds bear sideways


@inline
def slow_speed(settings: Record, natural: float) -> float:
    """What the forces give a disk in one natural tick. Slower rebounds count as rest."""
    return 0.25 * slack_of(settings) / min(natural, settings.max_tick)


@inline
def is_stormy(guards: int, rows: int) -> bool:
    return guards > 16 + rows // 2


@inline
def turning_tick(
    settings: Record, radius: float, speed2: float, acceleration: float, is_small: bool
) -> float:
    """For going round at this radius: a small angle, and a chord that stays within the slack."""
    if not is_small:
        return ROUGH_TURN * radius / np.sqrt(speed2)
    # With the speed that a fall by the radius gives, a pendulum keeps one tick length.
    speed = np.sqrt(speed2 + acceleration * radius)
    return min(TURN * radius, 2.0 * np.sqrt(slack_of(settings) * radius)) / speed


@inline
def _spring_tick(settings: Record, needs: Needs, longest: float) -> float:
    """A few springs are followed closely, and a big mesh stays cheap."""
    if needs.springs == 0:
        return INF
    resolved = SPRING_PHASE / np.sqrt(needs.fastest)
    scale = min(longest, settings.length / needs.vibration)
    if needs.springs <= FEW_SPRINGS and resolved >= AFFORDABLE * scale:
        return resolved
    return max(resolved, longest * needs.springs / MANY_SPRINGS)


@outline
def choose_tick(settings: Record, shared: Record, needs: Needs, guards: int) -> None:
    """Updates `shared`, which holds the shortest ticks that the island's disks have had so far."""
    longest = min(needs.natural, settings.max_tick)
    calm_tick = shared.calm_tick
    shared.calm = shared.calm + 1 if guards <= 2 + shared.rows // 16 else 0
    if is_stormy(guards, shared.rows):
        calm_tick = 0.5 * min(calm_tick, shared.tick)
    elif shared.calm >= CALM_TICKS:
        calm_tick, shared.calm = 2.0 * calm_tick, 0
    shared.calm_tick = min(max(calm_tick, SHORTEST * longest), longest)

    allowed = min(_spring_tick(settings, needs, longest), needs.turning)
    shared.coarse = shared.coarse + 1 if allowed >= 2.0 * shared.fine_tick else 0
    if allowed < shared.fine_tick:
        shared.fine_tick = 0.75 * allowed
    elif (
        shared.coarse >= (STEADY_TICKS if needs.is_small else CALM_TICKS)
        or allowed >= FAR_TOO_SHORT * shared.fine_tick
    ):
        shared.fine_tick, shared.coarse = 0.75 * allowed, 0
    shared.natural_tick = needs.natural
    shared.tick = min(shared.calm_tick, shared.fine_tick, needs.stable)
