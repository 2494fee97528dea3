"""The temperature of translation, with k = 1."""

from __future__ import annotations  # so that `help` shows short signatures

import math
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.measure import _arguments, _blocks
from liberty.measure._blocks import Estimate
from liberty.measure._freedoms import Rods
from liberty.querying import Disks, Times
from liberty.scene.plan import Floats, Ids, Obstacle, Plane, Wall
from liberty.simulation import Simulation
from liberty.timeline import arguments
from liberty.timeline.queries.obstacles import surroundings
from liberty.timeline.queries.streams import passage
from liberty.timeline.timeline import Timeline

# Fewer degrees of freedom than this are none.
ROUNDING = 1e-9


def _lies_along(obstacle: Obstacle, axis: int, period: float) -> bool:
    if isinstance(obstacle, Wall):
        start, end = obstacle.start, obstacle.end
        return start[1 - axis] == end[1 - axis] and abs(end[axis] - start[axis]) >= period
    return isinstance(obstacle, Plane) and obstacle.normal[axis] == 0


class Thermometer:
    def __init__(self, timeline: Timeline, disks: Ids | None = None) -> None:
        plan = self.plan = timeline.plan
        self.around = surroundings(timeline)
        self.rods = Rods(timeline, follows_poses=disks is not None)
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

    def read(self, t: float, velocities: Floats) -> float:
        """The temperature, or NaN if nothing is free to move."""
        twice_energy, freedoms, _ = self._sums(t, velocities)
        taken = self.rods.taken(t)
        freedoms -= float(taken.sum() if self.chosen is None else taken[self.chosen].sum())
        return twice_energy / freedoms if freedoms > ROUNDING else math.nan

    def motion(self, t: float, velocities: Floats) -> float:
        """Σ m v², with the kT for each degree of freedom that the drift has taken."""
        twice_energy, freedoms, count = self._sums(t, velocities)
        drift = self.plan.dimensions * count - freedoms
        heat = self.read(t, velocities) if drift else 0.0
        return twice_energy + (0.0 if math.isnan(heat) else drift * heat)

    def _sums(self, t: float, velocities: Floats) -> tuple[float, float, int]:
        """Σ m v² beside the drift, its degrees of freedom but for rods, and the count of disks."""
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
        return float(twice_energy), float(freedoms), count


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
