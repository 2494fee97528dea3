"""How long a tick is. It follows from the island's own state, so nobody tunes a step."""

from typing import NamedTuple

import numpy as np

from liberty.core.language import Record, inline, outline
from liberty.core.lasting.ticks.springs import FOLLOWED_PHASE
from liberty.core.maths.clock import INF
from liberty.core.model.tolerances import slack_of

# Guard events can shorten a tick to this share of the natural one.
SHORTEST = 2.0**-10
# A tick doubles after so many with few guard events: about one for so many rows, or fewer.
CALM_TICKS, CALM_ROWS = 8, 8
# In a tick a spring goes through this many radians, and a bond or ring contact turns by these.
SPRING_PHASE = 0.03
TURN = 0.03
# In an island of more disks than this, that would cost too much. They may turn by more.
SMALL_ISLAND, ROUGH_TURN = 16, 0.25
# An island of n links may shorten its tick to n over this many of it, to follow its springs.
MANY_LINKS = 1024
# It goes down to this share at any size, if that follows them roughly, which keeps their energy.
ROUGH_PHASE, ROUGHLY_AFFORDABLE = 0.8 * FOLLOWED_PHASE, 1.0 / 8.0


class Needs(NamedTuple):
    """What an island's disks and links ask of its tick."""

    natural: float
    quiet: float  # the longest, if it is a pile that hardly moves; or else 0
    forced: bool  # whether any force or torque is applied
    links: int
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
    sag: float, radius: float, speed2: float, acceleration: float, is_small: bool
) -> float:
    """For going round at this radius: a small angle, and a chord that stays within half `sag`."""
    # With the speed that a fall by the radius gives, a pendulum's tick varies little.
    speed = np.sqrt(speed2 + acceleration * radius * is_small)
    return min((TURN if is_small else ROUGH_TURN) * radius, 2.0 * np.sqrt(sag * radius)) / speed


@inline
def _spring_tick(settings: Record, needs: Needs, longest: float) -> float:
    """A small island follows its springs closely, and a big mesh stays cheap."""
    scale, period = min(longest, settings.length / needs.vibration), 1.0 / np.sqrt(needs.fastest)
    share = needs.links / MANY_LINKS
    if ROUGH_PHASE * period < min(share, ROUGHLY_AFFORDABLE) * scale:
        return INF
    return min(max(share * scale, SPRING_PHASE * period), ROUGH_PHASE * period)


@outline
def choose_tick(settings: Record, shared: Record, needs: Needs, guards: int) -> None:
    """Updates `shared`, which holds the shortest ticks that the island's disks have had so far."""
    longest = min(max(needs.natural, needs.quiet), settings.max_tick)
    calm_tick = shared.calm_tick
    shared.calm = shared.calm + 1 if guards <= 2 + shared.rows // CALM_ROWS else 0
    if is_stormy(guards, shared.rows):
        calm_tick = 0.5 * min(calm_tick, shared.tick)
    elif shared.calm >= CALM_TICKS:
        calm_tick, shared.calm = 2.0 * calm_tick, 0
    shared.calm_tick = min(max(calm_tick, SHORTEST * min(needs.natural, longest)), longest)

    fine = min(_spring_tick(settings, needs, longest), needs.turning, needs.stable)
    shared.natural_tick, shared.tick = needs.natural, min(shared.calm_tick, fine)
