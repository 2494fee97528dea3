"""The temperature of translation, with k = 1."""

from __future__ import annotations  # so that `help` shows short signatures

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.measure import _arguments, _blocks
from liberty.querying import Disks
from liberty.scene.plan import Floats, Ids, Obstacle, Plane, Wall
from liberty.simulation import Simulation
from liberty.timeline import arguments
from liberty.timeline.queries.obstacles import surroundings
from liberty.timeline.queries.streams import passage
from liberty.timeline.timeline import Timeline


def _lies_along(obstacle: Obstacle, axis: int, period: float) -> bool:
    if isinstance(obstacle, Wall):
        start, end = obstacle.start, obstacle.end
        return start[1 - axis] == end[1 - axis] and abs(end[axis] - start[axis]) >= period
    return isinstance(obstacle, Plane) and obstacle.normal[axis] == 0


class Thermometer:
    def __init__(self, timeline: Timeline, disks: Ids | None = None) -> None:
        plan = self.plan = timeline.plan
        self.around = surroundings(timeline)
        self.fixed = np.flatnonzero(plan.disks.fixed)
        self.chosen = None if disks is None else np.isin(np.arange(plan.count), disks)
        frictions = [value for _, value in plan.changes_of("friction")]
        self.grips = any(frictions) or bool((plan.disks.friction > 0).any())

    def _conserves(self, axis: int, t: float, velocities: Floats) -> bool:
        """Whether the axis wraps, and nothing that stands still can take momentum along it."""
        period = self.plan.settings.periodic[axis]
        if not period or not np.isnan(velocities[self.fixed, 0]).all():
            return False
        return all(
            _lies_along(item, axis, period)
            and item.temperature is None
            and not (self.grips if item.friction is None else item.friction)
            for item in self.around.obstacles(t).values()
        )

    def read(self, t: float, velocities: Floats) -> tuple[float, int]:
        """The temperature, NaN if nothing is free to move, and how many disks it is that of."""
        movable = ~(np.isnan(velocities[:, 0]) | self.plan.disks.fixed)
        masses = self.plan.disks.mass[movable]
        chosen = slice(None) if self.chosen is None else self.chosen[movable]
        count, twice_energy, freedoms = len(masses[chosen]), 0.0, 0.0
        for axis in range(self.plan.dimensions if count else 0):
            speeds = velocities[:, axis][movable]
            freedoms += count
            if self._conserves(axis, t, velocities):
                speeds = speeds - (masses * speeds).sum() / masses.sum()
                # The drift takes one degree of freedom, from each disk by its share of the mass.
                freedoms -= masses[chosen].sum() / masses.sum()
            twice_energy += (masses * speeds * speeds)[chosen].sum()
        return float(twice_energy / freedoms) if freedoms > 0 else math.nan, count


def temperature(
    sim: Simulation,
    t: ArrayLike,
    stop: float | None = None,
    *,
    disks: Disks = None,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> Any:
    """kT, from the kinetic energy of translation: a float, or an array for many times.

    With `stop` it is the mean from `t` to `stop`, and `error=True` gives an `Estimate`. The drift
    that a periodic region conserves is discounted. Fixed and absent disks don't count.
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
                    values[row] = thermometer.read(time, run.velocities(time))[0]
        return float(values[0]) if is_single else values

    start, stop = _arguments.lasting_span(t, stop)
    totals, weights = np.zeros((2, blocks))
    with passage(timeline, start, stop, progress) as run:
        for part in _blocks.slices(timeline.plan, _blocks.block_edges(start, stop, blocks)):
            value, _ = thermometer.read(part.middle, run.velocities(part.middle))
            if not math.isnan(value):
                totals[part.block] += value * part.length
                weights[part.block] += part.length
        run.reach(stop)
    return _blocks.number(totals, weights, error)
