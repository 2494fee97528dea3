"""A span of any length, as frames or impacts in batches of bounded size.

The playhead moves along, so the window follows as it does for `advance`.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from liberty.bars import wants_bar
from liberty.core.language import Table
from liberty.errors import LibertyError, SceneError
from liberty.scene import checks
from liberty.scene.plan import Floats, Ids
from liberty.timeline.queries import answers as queries
from liberty.timeline.queries.impact_rows import impact_batches
from liberty.timeline.queries.progress import time_bar
from liberty.timeline.timeline import Timeline

USUAL_SAMPLES = 100
MOST_SAMPLES = 10**9
# A batch of frames has about this many rows, 3 MB, unless one frame is larger.
BATCH_ROWS = 65_536
# The frames come in at least this many batches, so that the bar moves.
FEWEST_BATCHES = 100
# A last frame that misses `stop` by less than this share of a step does so only by rounding.
STEP_ROUNDING = 1e-9


class Frames(NamedTuple):
    """A batch of frames holds the state of n disks at k times.

    Attributes:
        times: The times, with the shape (k,).
        positions: The centres, with the shape (k, n, 2), or (k, n, 3) in three dimensions.
        velocities: The velocities, with the same shape as `positions`.
        angles: The angles in radians, with the shape (k, n). A sphere's angle is 0.
        spins: The angular velocities, with the shape (k, n), or (k, n, 3) in three dimensions.
    """

    times: Floats
    positions: Floats
    velocities: Floats
    angles: Floats
    spins: Floats


@dataclass(frozen=True)
class EvenTimes:
    """Times that are made only when a slice of them is asked for."""

    start: float
    length: float  # of `steps` steps; dividing last gives 0.3 rather than 0.30000000000000004
    steps: float
    count: int

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, part: slice) -> Floats:
        return self.start + np.arange(*part.indices(self.count)) * self.length / self.steps


def even_times(start: float, stop: float, step: Any = None, samples: Any = None) -> EvenTimes:
    """Times from `start` up to, but not at, `stop`. An empty span gives `start` alone."""
    if step is None:
        samples = USUAL_SAMPLES if samples is None else samples
        count = checks.whole(samples, "samples", 1, MOST_SAMPLES)
        return EvenTimes(start, stop - start, count, count if stop > start else 1)
    if samples is not None:
        raise SceneError("give step or samples, not both")
    step = checks.number(step, "step", checks.POSITIVE)
    steps = (stop - start) / step
    if steps > MOST_SAMPLES:
        raise SceneError(
            f"step {step!r} gives {steps:.3g} frames, and the limit is {MOST_SAMPLES:,}; raise it"
        )
    blur = STEP_ROUNDING + min(math.ulp(max(-start, stop)) / step, 0.5)
    count, rate = max(math.ceil(steps - blur), 1), 1 / step
    length, steps = (1.0, rate) if rate.is_integer() else (step, 1.0)
    return EvenTimes(start, length, steps, count)


class Passage:
    """One pass through a span, in time order."""

    def __init__(self, timeline: Timeline, start: float, stop: float, bar: Any) -> None:
        self.timeline, self._start, self._stop, self._bar = timeline, start, stop, bar

    def _finish_chapter(self, t: float) -> None:
        """Computing a chapter in one go costs far less than in a step for each query."""
        if t >= 0:
            with self.timeline.lock:
                self.timeline.forward.chapter_at((t, 0.0), (self._stop, 0.0))

    def reach(self, t: float) -> None:
        self.timeline.playhead = t
        if self._bar is not None:
            self._bar.update(max(t - self._start - self._bar.n, 0.0))

    def impacts(self, start: float, stop: float) -> Iterator[Table]:
        if start < stop:
            self._finish_chapter(max(math.nextafter(start, -math.inf), min(start, 0.0)))
        for batch in impact_batches(self.timeline, start, stop):
            if len(batch):
                self.reach(float(batch["time"][-1]))
                yield batch
        self.reach(stop)

    def velocities(self, t: float) -> Floats:
        self.reach(t)
        self._finish_chapter(t)
        return queries.velocities(self.timeline, np.array([t]))[0]

    def frames(
        self, times: Floats | EvenTimes, disks: Ids | None = None, unwrapped: bool = False
    ) -> Iterator[Frames]:
        rows = self.timeline.plan.count if disks is None else len(disks)
        size = max(min(BATCH_ROWS // (rows + 1), len(times) // FEWEST_BATCHES), 1)
        for first in range(0, len(times), size):
            part = times[first : first + size]
            self.timeline.playhead = float(part[-1])
            state = queries.states(self.timeline, part, disks, unwrapped=unwrapped)
            self.reach(float(part[-1]))
            self._finish_chapter(float(part[-1]))
            yield Frames(part, *queries.state_parts(state))


@contextmanager
def passage(
    timeline: Timeline, start: float, stop: float, progress: bool | None, label: str = "measuring"
) -> Iterator[Passage]:
    """As a query does, one that fails leaves the playhead where it was."""
    shown = wants_bar(None if progress is None else checks.flag(progress, "progress"))
    before, timeline.playhead = timeline.playhead, start
    try:
        with time_bar(stop - start, progress, label) if shown else nullcontext() as bar:
            yield Passage(timeline, start, stop, bar)
            if bar is not None:
                bar.update(stop - start - bar.n)
    except LibertyError:
        timeline.playhead = before
        raise
