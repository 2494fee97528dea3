"""The heat that a thermal wall gives."""

from itertools import pairwise
from typing import Literal, overload

import numpy as np

from liberty.measure import _arguments, _blocks
from liberty.measure._blocks import Estimate
from liberty.scene import checks
from liberty.simulation import Simulation
from liberty.timeline.queries.obstacles import heat_given
from liberty.timeline.queries.streams import passage


@overload
def heat_flux(
    sim: Simulation, start: float, stop: float, obstacle: int, *, error: Literal[False] = ...,
    blocks: int = ..., progress: bool | None = ...,
) -> float: ...  # fmt: skip
@overload
def heat_flux(
    sim: Simulation, start: float, stop: float, obstacle: int, *, error: Literal[True],
    blocks: int = ..., progress: bool | None = ...,
) -> Estimate: ...  # fmt: skip
def heat_flux(
    sim: Simulation,
    start: float,
    stop: float,
    obstacle: int,
    *,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> float | Estimate:
    """The energy that an obstacle gives the disks as heat in unit time: a float, or an `Estimate`.

    It is below 0 for one that cools them, and 0 for one that has no `temperature`.
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    start, stop = _arguments.lasting_span(start, stop)
    with checks.naming("heat_flux"):
        obstacle = timeline.scene._contents.obstacle_at(obstacle, np.inf)
    edges, totals = _blocks.block_edges(start, stop, blocks), np.zeros(blocks)
    with passage(timeline, start, stop, progress) as run:
        for block, span in enumerate(pairwise(edges.tolist())):
            for reached, heat in heat_given(timeline, *span, obstacle):
                totals[block] += heat
                run.reach(max(reached, span[0]))
        run.reach(stop)
    return _blocks.number(totals, np.diff(edges), error)
