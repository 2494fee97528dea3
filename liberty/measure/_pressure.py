"""Pressure, from the impacts' virial or from the impulses on the walls."""

import math
from typing import Any

import numpy as np

from liberty.core.language import Table
from liberty.errors import SceneError
from liberty.measure import _arguments, _blocks
from liberty.measure._lasting import refuse_lasting
from liberty.measure._temperature import Thermometer
from liberty.scene import checks
from liberty.scene.obstacles.region import Region, Surroundings
from liberty.scene.plan import Attraction, Plan
from liberty.simulation import Simulation
from liberty.timeline.mirror import why_irreversible
from liberty.timeline.queries.streams import Passage, passage

METHODS = ("virial", "walls")

# An obstacle lies on the boundary if it is within this share of the coordinates from that.
FLUSH = 1e-12


def closed_region(around: Surroundings, t: float, what: str, inset: float = 0.0) -> Region:
    if region := around.room(t, inset):
        return region
    way_out = "; give area=... for any other shape" if what == "pressure" else ""
    raise SceneError(
        f"{what} needs a periodic region, a box, a ring, or a closed shape of planes, walls and "
        f"arcs around the disks, and at t = {t:g} the scene has none{way_out}"
    )


def _keeps_temperature(plan: Plan, around: Surroundings) -> bool:
    disks = plan.disks
    driven = any(plan.settings.gravity) or disks.force.any() or disks.velocity[disks.fixed].any()
    return not (driven or plan.fields or around.moves or plan.edits or why_irreversible(plan))


def _outward(batch: Table, region: Region) -> float:
    """The impulse on a region's walls, and on any obstacle that lies flush with them."""
    hits = batch[batch["obstacle"] >= 0]
    counts = np.isin(hits["obstacle"], region.walls)
    if not counts.all():
        blur = FLUSH * np.abs([region.lower, region.upper]).max()
        counts[~counts] = np.abs(region.clearance(hits["point"][~counts])) <= blur
    return float(hits["impulse"][counts].sum())


class _Gauge:
    """Gives the pressure times the length of one slice of time after another."""

    def __init__(self, run: Passage, thermometer: Thermometer, area: float | None) -> None:
        self.run, self.thermometer, self.area = run, thermometer, area
        self.radii = np.append(run.timeline.plan.disks.radius, 0.0)  # the last is for the id -1

    def _virial(self, batch: Table) -> float:
        arms = self.radii.take(batch["a"]) + self.radii.take(batch["b"])
        return float((arms * batch["impulse"]).sum())

    def by_virial(self, part: _blocks.Slice) -> float:
        run, area = self.run, self.area
        if area is None:
            region = closed_region(self.thermometer.around, part.middle, "pressure")
            area = region.volume - region.islands
        virial = sum(map(self._virial, run.impacts(part.start, part.middle)))
        heat, count = self.thermometer.read(part.middle, run.velocities(part.middle))
        virial += sum(map(self._virial, run.impacts(part.middle, part.stop)))
        kinetic = 0.0 if math.isnan(heat) else count * heat * part.length
        return (kinetic + virial / run.timeline.plan.dimensions) / area

    def by_walls(self, part: _blocks.Slice) -> float:
        region = closed_region(self.thermometer.around, part.middle, "pressure")
        if region.wall_area == 0:
            raise SceneError(
                f'at t = {part.middle:g} there are no outer walls; use method="virial"'
            )
        batches = self.run.impacts(part.start, part.stop)
        return sum(_outward(batch, region) for batch in batches) / region.wall_area


def pressure(
    sim: Simulation,
    start: float,
    stop: float,
    *,
    method: str | None = None,
    area: float | None = None,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> Any:
    """The mean force per length over a span: a float, or an `Estimate` with `error=True`.

    `method="walls"`, the default in a container, is the impulse on it per time and length.
    `"virial"`, the default otherwise, is (N·kT + Σ impulse · (r₁ + r₂) / (2 · time)) / area.
    `area` replaces the region's own. A span with bonds or lasting contact is refused.
    In three dimensions it is a force per area, the 2 is a 3, and `area` is the volume.
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    start, stop = _arguments.lasting_span(start, stop)
    area = checks.optional(area, "area", checks.POSITIVE)
    if method is not None and not (isinstance(method, str) and method in METHODS):
        raise SceneError(f'method must be "virial" or "walls", got {checks.show(method)}')
    if method == "walls" and area:
        raise SceneError('area is for method="virial"; the walls give their own length')
    plan, edges = timeline.plan, _blocks.block_edges(start, stop, blocks)
    thermometer, totals = Thermometer(timeline), np.zeros(blocks)
    around = thermometer.around
    with passage(timeline, start, stop, progress) as run:
        refuse_lasting(timeline, start, math.nextafter(start, math.inf))
        by_walls = method == "walls"
        if not (method or area):
            by_walls = closed_region(around, start, "pressure").wall_area > 0
        if not by_walls and any(isinstance(field, Attraction) for field in plan.fields):
            raise SceneError('the virial counts only impacts, not attraction; use method="walls"')
        gauge = _Gauge(run, thermometer, area)
        steady = not around.moves if by_walls else _keeps_temperature(plan, around)
        for part in _blocks.slices(plan, edges, steady):
            totals[part.block] += gauge.by_walls(part) if by_walls else gauge.by_virial(part)
            refuse_lasting(timeline, part.start, part.stop)
    return _blocks.number(totals, np.diff(edges), error)
