"""The pair correlation g(r)."""

from __future__ import annotations  # so that `help` shows short signatures

import math

import numpy as np
from numpy.typing import ArrayLike

from liberty.core.language import kernel
from liberty.errors import SceneError
from liberty.measure import _arguments, _blocks
from liberty.measure._blocked import Obstructions
from liberty.measure._neighbours import Cells, with_images
from liberty.measure._walls import closed_region
from liberty.querying import Disks
from liberty.scene import checks
from liberty.scene.obstacles.region import BALL, Region
from liberty.scene.plan import Floats, Ids, Plan
from liberty.simulation import Simulation
from liberty.timeline.queries.obstacles import surroundings
from liberty.timeline.queries.streams import passage

# By default the bins reach this many mean spacings, or this share of a container's width.
USUAL_SPACINGS = 5
USUAL_WIDTH_SHARE = 0.25


@kernel
def count_pairs(points: Floats, runs: Ids, squared_edges: Floats, counts: Floats) -> None:
    """Each run is a centre, a range of other points, and the number of bins that it counts in."""
    for run in range(len(runs)):
        centre, bins = runs[run, 0], runs[run, 3]
        for other in range(runs[run, 1], runs[run, 2]):
            square = 0.0
            for axis in range(points.shape[1]):
                apart = points[other, axis] - points[centre, axis]
                square += apart * apart
            if other != centre and squared_edges[0] <= square < squared_edges[bins]:
                low, size = 0, bins
                while size > 1:
                    half = size >> 1
                    low += half * (squared_edges[low + half] <= square)
                    size -= half
                counts[low] += 1.0


def _histogram(points: Floats, usable: Ids, edges: Floats) -> Floats:
    """Counts the points around each of the first ones, in as many bins as `usable` gives it."""
    cells, counts = Cells(points, edges[-1]), np.zeros(len(edges) - 1)
    for centres, low, high in cells.runs(np.flatnonzero(cells.order < len(usable))):
        runs = np.column_stack([centres, low, high, usable[cells.order[centres]]])
        count_pairs.compiled(cells.points, runs, edges * edges, counts)
    return counts


def _edges(bins: int | Floats, reach: float | None, plan: Plan, region: Region, n: int) -> Floats:
    limit = 0.5 * min(period or math.inf for period in plan.settings.periodic)
    if isinstance(bins, int):
        sizes = zip(region.upper - region.lower, plan.settings.periodic, strict=True)
        widths = [USUAL_WIDTH_SHARE * size for size, period in sizes if not period]
        spacing = (region.volume / max(n, 1)) ** (1 / plan.dimensions)
        usual = min(USUAL_SPACINGS * spacing, limit, *widths)
        bins = np.linspace(0, reach or usual, bins + 1)
    elif reach:
        raise SceneError("give max_distance or the edges of the bins, not both")
    if bins[-1] > limit:
        raise SceneError(f"distances must be at most half the period, {limit!r}, got {bins[-1]}")
    return bins


def pair_correlation(
    sim: Simulation,
    start: float,
    stop: float | None = None,
    *,
    bins: int | ArrayLike = 100,
    max_distance: float | None = None,
    samples: int | None = None,
    disks: Disks = None,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> tuple[Floats, ...]:
    """`(r, g)`: the bins' centres, and the density of centres at that distance over the mean.

    It is taken at `start`, or at `samples` even times (100) up to `stop`. `bins` is a count, or
    the edges. In a container, a disk counts only out to its distance from the walls. Room that
    obstacles and fixed disks take up is left out.
    `error=True` adds a third array, the standard errors.
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    times = _arguments.sample_times(start, stop, samples, blocks, error)
    reach = checks.optional(max_distance, "max_distance", checks.POSITIVE)
    plan, ids = timeline.plan, np.unique(_arguments.sampled_disks(sim, disks, times))
    around = surroundings(timeline)
    first = closed_region(around, float(times[0]), "pair_correlation")
    edges = _edges(_arguments.count_or_edges(bins), reach, plan, first, len(ids))
    found, expected = np.zeros((2, blocks, len(edges) - 1))
    obstructions = Obstructions(timeline, around, ids)
    with passage(timeline, times[0], times[-1], progress) as run:
        frames = (row for b in run.frames(times, ids) for row in zip(*b[:2], strict=True))
        for index, (time, positions) in enumerate(frames):
            present, block = ~np.isnan(positions[:, 0]), index * blocks // len(times)
            points = positions[present]
            if len(points) < 2:
                continue
            # Centres stay a radius from the walls.
            inset = float(plan.disks_at(time).radius[ids[present]].mean())
            region = closed_region(around, float(time), "pair_correlation", inset)
            usable = np.searchsorted(edges[1:], region.clearance(points), "right")
            pairs = _histogram(with_images(points, plan, edges[-1]), usable, edges)
            centres = len(points) - np.cumsum(np.bincount(usable, minlength=len(edges)))[:-1]
            shells = centres * BALL[plan.dimensions] * np.diff(edges**plan.dimensions)
            blocked, each, _ = obstructions.at(float(time), inset, region.lower, region.upper)
            if len(blocked):
                both = with_images(np.concatenate([points, blocked]), plan, edges[-1])
                shells -= each * (_histogram(both, usable, edges) - pairs)
            found[block] += pairs
            expected[block] += (len(points) - 1) * shells / (region.volume - each * len(blocked))
    return _blocks.curve(0.5 * (edges[:-1] + edges[1:]), found, expected, error)
