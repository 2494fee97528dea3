"""How often disks meet, and how far they go between."""

from itertools import pairwise
from typing import Literal, overload

import numpy as np

from liberty.measure import _arguments, _blocks
from liberty.measure._blocks import Estimate
from liberty.querying import Disks
from liberty.scene import checks
from liberty.scene.shapes import norm
from liberty.simulation import Simulation
from liberty.timeline.queries.streams import Passage, passage


@overload
def impact_rate(
    sim: Simulation, start: float, stop: float, *, obstacles: bool = ...,
    error: Literal[False] = ..., blocks: int = ..., progress: bool | None = ...,
) -> float: ...  # fmt: skip
@overload
def impact_rate(
    sim: Simulation, start: float, stop: float, *, obstacles: bool = ..., error: Literal[True],
    blocks: int = ..., progress: bool | None = ...,
) -> Estimate: ...  # fmt: skip
def impact_rate(
    sim: Simulation,
    start: float,
    stop: float,
    *,
    obstacles: bool = True,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> float | Estimate:
    """The whole scene's impacts per unit time, each counted once: a float, or an `Estimate`.

    `obstacles=False` counts only those between two disks.
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    start, stop = _arguments.lasting_span(start, stop)
    obstacles = checks.flag(obstacles, "obstacles")
    edges, counts = _blocks.block_edges(start, stop, blocks), np.zeros(blocks)
    with passage(timeline, start, stop, progress) as run:
        for block, span in enumerate(pairwise(edges.tolist())):
            for batch in run.impacts(*span):
                counts[block] += len(batch) if obstacles else np.count_nonzero(batch["b"] >= 0)
    return _blocks.number(counts, np.full(blocks, (stop - start) / blocks), error)


def _flights_ended(
    run: Passage, start: float, stop: float, chosen: np.ndarray, obstacles: bool
) -> int:
    total = 0
    for batch in run.impacts(start, stop):
        b = batch["b"]
        total += int(np.count_nonzero(chosen.take(batch["a"]) & ((b >= 0) | obstacles)))
        total += int(np.count_nonzero(chosen.take(b)))
    return total


@overload
def mean_free_path(
    sim: Simulation, start: float, stop: float, *, disks: Disks = ..., obstacles: bool = ...,
    error: Literal[False] = ..., blocks: int = ..., progress: bool | None = ...,
) -> float: ...  # fmt: skip
@overload
def mean_free_path(
    sim: Simulation, start: float, stop: float, *, disks: Disks = ..., obstacles: bool = ...,
    error: Literal[True], blocks: int = ..., progress: bool | None = ...,
) -> Estimate: ...  # fmt: skip
def mean_free_path(
    sim: Simulation,
    start: float,
    stop: float,
    *,
    disks: Disks = None,
    obstacles: bool = False,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> float | Estimate:
    """The distance that a disk goes between impacts with other disks: a float, or an `Estimate`.

    A fixed disk ends a flight, and an obstacle only with `obstacles=True`. With no impact the
    answer is infinite.
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    start, stop = _arguments.lasting_span(start, stop)
    obstacles = checks.flag(obstacles, "obstacles")
    chosen = np.zeros(timeline.plan.count + 1, bool)  # the last is for the id -1
    chosen[_arguments.chosen_disks(sim, disks, start, stop)] = True
    distances, flights = np.zeros((2, blocks))
    with passage(timeline, start, stop, progress) as run:
        for part in _blocks.slices(timeline.plan, _blocks.block_edges(start, stop, blocks)):
            flights[part.block] += _flights_ended(run, part.start, part.middle, chosen, obstacles)
            speeds = norm(run.velocities(part.middle))[chosen[:-1]]
            distances[part.block] += np.nansum(speeds) * part.length
            flights[part.block] += _flights_ended(run, part.middle, part.stop, chosen, obstacles)
    return _blocks.number(distances, flights, error)
