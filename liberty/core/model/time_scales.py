"""The natural tick: the time in which a disk's forces or its speed make a difference."""

import numpy as np

from liberty.core.language import Record, inline, outline
from liberty.core.maths.axial import size_of
from liberty.core.maths.clock import FOREVER, INF, Time
from liberty.core.maths.geometry import length, norm1
from liberty.core.model.paths import applied_motion
from liberty.core.model.state import State
from liberty.core.model.tolerances import slack_of

# With no force and no speed nothing sets a time scale, and a tick lasts one unit of time.
IDLE_TICK = 1.0


@outline
def forced_tick(state: State, disk: int, now: Time) -> float:
    """The time in which the applied forces take a disk an eighth of the slack from its tangent."""
    path, angle = applied_motion(state, disk, now)
    radius, reach = state.motions[disk].radius, slack_of(state.settings) / 8.0
    tick = np.sqrt(reach / (length(path.c2) + radius * size_of(angle.c2)))
    third = norm1(path.c3) + radius * size_of(angle.c3)
    fourth = norm1(path.c4) + radius * size_of(angle.c4)
    fifth = norm1(path.c5) + radius * size_of(angle.c5)
    if third + fourth + fifth > 0.0:
        tick = min(tick, FOREVER)
        while tick * tick * (tick * (third + tick * (fourth + tick * fifth))) > reach:
            tick *= 0.5
    return tick


@inline
def coasting_tick(settings: Record, speed: float) -> float:
    return min(settings.length / speed, FOREVER / 4.0) if speed > 0.0 else IDLE_TICK


@inline
def natural_tick(state: State, disk: int, now: Time, speed: float) -> float:
    tick = forced_tick(state, disk, now)
    return tick if tick < INF else coasting_tick(state.settings, speed)
