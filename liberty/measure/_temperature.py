"""The temperature of translation, with k = 1."""

from __future__ import annotations  # so that `help` shows short signatures

import math
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.measure import _arguments, _blocks
from liberty.measure._blocks import Estimate
from liberty.querying import Disks, Times
from liberty.scene.plan import Floats
from liberty.simulation import Simulation
from liberty.timeline import arguments
from liberty.timeline.queries.streams import passage
from liberty.timeline.queries.thermometer import Thermometer


@overload
def temperature(
    sim: Simulation, t: float, stop: float | None = ..., *, disks: Disks = ...,
    error: Literal[False] = ..., blocks: int = ..., progress: bool | None = ...,
) -> float: ...  # fmt: skip
@overload
def temperature(
    sim: Simulation, t: float, stop: float, *, disks: Disks = ..., error: Literal[True],
    blocks: int = ..., progress: bool | None = ...,
) -> Estimate: ...  # fmt: skip
@overload
def temperature(
    sim: Simulation, t: Times, stop: None = ..., *, disks: Disks = ..., error: Literal[False] = ...,
    blocks: int = ..., progress: bool | None = ...,
) -> Floats: ...  # fmt: skip
def temperature(
    sim: Simulation,
    t: ArrayLike,
    stop: float | None = None,
    *,
    disks: Disks = None,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> float | Estimate | Floats:
    """kT, from the kinetic energy of translation: a float, or an array for many times.

    With `stop` it is the mean from `t` to `stop`, and `error=True` gives an `Estimate`. The drift
    that a periodic region conserves is discounted, and so are the degrees of freedom that rods
    take away. Fixed and absent disks don't count.
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    thermometer = Thermometer(timeline, sim._disks(disks)[0])
    if stop is None:
        if error:
            raise SceneError("an error needs a span: temperature(sim, start, stop, error=True)")
        times, is_single = arguments.times(t)
        values, order = np.empty(len(times)), np.argsort(times)
        if len(times):
            with passage(timeline, times.min(), times.max(), progress) as run:
                for row, time in zip(order, times[order].tolist(), strict=True):
                    values[row] = thermometer.read(time, run.velocities(time))
        return float(values[0]) if is_single else values

    start, stop = _arguments.lasting_span(t, stop)
    totals, weights = np.zeros((2, blocks))
    with passage(timeline, start, stop, progress) as run:
        for part in _blocks.slices(timeline.plan, _blocks.block_edges(start, stop, blocks)):
            value = thermometer.read(part.middle, run.velocities(part.middle))
            if not math.isnan(value):
                totals[part.block] += value * part.length
                weights[part.block] += part.length
        run.reach(stop)
    return _blocks.number(totals, weights, error)
