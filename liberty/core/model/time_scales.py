"""The natural tick: the time in which a disk's forces or its speed make a difference."""

import numpy as np

from liberty.core.language import inline, outline
from liberty.core.maths.axial import size_of
from liberty.core.maths.clock import FOREVER, INF
from liberty.core.maths.geometry import length, norm1
from liberty.core.model.paths import applied_motion
from liberty.core.model.state import State
from liberty.core.model.tolerances import slop_for

# With no force and no speed nothing sets a time scale, and a tick lasts one unit of time.
IDLE_TICK = 1.0
# Springs are judged against the time in which a disk moves by so many slops.
SQUEEZING_SLOPS = 16.0


@outline
def forced_tick(state: State, disk: int, slop: float) -> float:
    """The time in which the applied forces take a disk an eighth of the slop from its tangent."""
    path, angle = applied_motion(state, disk, state.clock.now)
    radius, reach = state.motions[disk].radius, slop / 8.0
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
def coasting_tick(size: float, speed: float) -> float:
    return min(size / speed, FOREVER / 4.0) if speed > 0.0 else IDLE_TICK


@inline
def squeezing_time(slop: float, speed: float) -> float:
    return SQUEEZING_SLOPS * slop / speed if speed > 0.0 else INF


@inline
def natural_tick(state: State, disk: int, size: float, speed: float) -> float:
    tick = forced_tick(state, disk, slop_for(state, size))
    return tick if tick < INF else coasting_tick(size, speed)
