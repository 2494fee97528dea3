"""The arguments that measurements share."""

from typing import Any

import numpy as np

from liberty.errors import SceneError, TimeError
from liberty.querying import Disks
from liberty.scene import checks
from liberty.scene.plan import Floats, Ids
from liberty.simulation import Simulation
from liberty.timeline import arguments
from liberty.timeline.queries.streams import USUAL_SAMPLES, even_times
from liberty.timeline.timeline import Timeline

MOST_BLOCKS = 10_000
MOST_BINS = 100_000
MOST_SAMPLES = 10**7


def timeline_of(sim: Any) -> Timeline:
    if not isinstance(sim, Simulation):
        raise SceneError(
            f"a measurement needs a Simulation, got {type(sim).__name__}; "
            "liberty.Simulation(scene) makes one"
        )
    return sim._timeline


def lasting_span(start: Any, stop: Any) -> tuple[float, float]:
    start, stop = arguments.span(start, stop)
    if start == stop:
        raise TimeError(f"stop must be after start, got {start!r} for both")
    return start, stop


def block_count(blocks: Any, error: Any) -> int:
    checks.flag(error, "error")
    return checks.whole(blocks, "blocks", 2, MOST_BLOCKS)


def chosen_disks(sim: Simulation, disks: Disks) -> Ids:
    """Those that the user names, or else all that are not fixed."""
    ids, _ = sim._disks(disks)
    return np.flatnonzero(~sim._timeline.plan.disks.fixed) if ids is None else ids


def sample_times(start: Any, stop: Any, samples: Any, blocks: int, error: bool) -> Floats:
    """`start` alone if there is no `stop`."""
    start, stop = arguments.span(start, start if stop is None else stop)
    samples = USUAL_SAMPLES if samples is None else samples
    times = even_times(start, stop, samples=checks.whole(samples, "samples", 1, MOST_SAMPLES))[:]
    if error and len(times) < blocks:
        raise SceneError(
            f"an error needs a span with a sample for each of its {blocks} blocks, got "
            f"{len(times)}; give a stop, more samples or fewer blocks"
        )
    return times


def rising(values: Any, what: str, fewest: int, rules: checks.Rules = checks.AT_LEAST_0) -> Floats:
    array = checks.obey(checks.array(values, what), what, rules)
    if array.ndim != 1 or not fewest <= len(array) <= MOST_BINS or (np.diff(array) <= 0).any():
        raise SceneError(
            f"{what} must be a count, or a list of {fewest} to {MOST_BINS:,} rising numbers, "
            f"got {checks.show(values)}"
        )
    return array


def count_or_edges(bins: Any) -> int | Floats:
    if checks.is_many(bins):
        return rising(bins, "bins", 2)
    return checks.whole(bins, "bins", 1, MOST_BINS)
