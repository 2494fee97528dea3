"""Averages over blocks of time, and their standard errors."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from liberty.errors import TimeError
from liberty.scene.plan import Floats, Plan

BLOCKS = 20
# An average over time looks at up to this many moments, and at about this many velocities.
MOST_MOMENTS = 500
MOST_VELOCITIES = 2_000_000


class Estimate(NamedTuple):
    """An estimate is a measured value with its standard error.

    Measurements return one when they are given `error=True`. The error can be trusted if the run is
    steady and each block of time outlasts its correlations.

    Attributes:
        value: The mean over the whole span.
        error: The standard error of that mean, in the same unit.

    Examples:
        >>> print(liberty.measure.Estimate(3.14159, 0.012))
        3.142 ± 0.012
    """

    value: float
    error: float

    def __str__(self) -> str:
        if not (0 < self.error < math.inf and 0 < abs(self.value) < math.inf):
            return f"{self.value:g} ± {self.error:g}"
        # The value ends at the error's second digit.
        digits = math.floor(math.log10(abs(self.value))) - math.floor(math.log10(self.error)) + 2
        parts = f"{self.value:#.{min(max(digits, 2), 17)}g}", f"{self.error:#.2g}"
        return " ± ".join(part.rstrip(".") for part in parts)


def ratio(totals: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Σ totals / Σ weights over the blocks on the first axis, and its standard error.

    With equal weights, that is the scatter of the blocks' values over √blocks. It is NaN where
    fewer than two blocks have any weight.
    """
    with np.errstate(all="ignore"):
        weight, count = weights.sum(axis=0), len(totals)
        value = totals.sum(axis=0) / weight
        misses = (totals - value * weights) / weight
        error = np.hypot.reduce(misses, axis=0) * np.sqrt(np.divide(count, count - 1))
    return value, np.where(np.count_nonzero(weights, axis=0) > 1, error, np.nan)


def number(totals: Floats, weights: Floats, error: bool) -> float | Estimate:
    estimate = Estimate(*map(float, ratio(totals, weights)))
    return estimate if error else estimate.value


def curve(x: Floats, totals: Floats, weights: Floats, error: bool) -> tuple[Floats, ...]:
    return (x, *ratio(totals, weights))[: 3 if error else 2]


def block_edges(start: float, stop: float, blocks: int) -> Floats:
    edges = np.linspace(start, stop, blocks + 1)
    if (np.diff(edges) <= 0).any():
        raise TimeError(f"the span from {start!r} to {stop!r} is too short for {blocks} blocks")
    return edges


class Slice(NamedTuple):
    """A part of a block, with no edit inside, for which the state at `middle` stands."""

    block: int
    start: float
    middle: float
    stop: float

    @property
    def length(self) -> float:
        return self.stop - self.start


def slices(plan: Plan, edges: Floats, steady: bool = False) -> Iterator[Slice]:
    """They depend on the plan alone. If what is sampled is `steady`, one for each block will do."""
    moments = min(MOST_MOMENTS, MOST_VELOCITIES // (plan.count + 1))
    parts = 1 if steady else max(moments // (len(edges) - 1), 1)
    edits = np.array([edit.time for edit in plan.changes])
    for block, (first, last) in enumerate(pairwise(edges.tolist())):
        inside = edits[(first < edits) & (edits < last)]
        cuts = np.union1d(np.linspace(first, last, parts + 1), inside)
        for start, stop in pairwise(cuts.tolist()):
            middle = 0.5 * (start + stop)
            yield Slice(block, start, middle if middle < stop else start, stop)
