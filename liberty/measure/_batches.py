"""Impacts and frames for users' own measurements."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from numpy.typing import NDArray

from liberty.measure._arguments import timeline_of
from liberty.querying import Disks
from liberty.scene import checks
from liberty.scene.plan import Floats
from liberty.simulation import Simulation
from liberty.timeline import arguments
from liberty.timeline.queries.streams import Frames, even_times, passage


class Frame(NamedTuple):
    time: float
    positions: Floats
    velocities: Floats
    angles: Floats
    spins: Floats


def impact_batches(
    sim: Simulation, start: float, stop: float, *, progress: bool | None = None
) -> Iterator[NDArray[Any]]:
    """The rows of `sim.impacts(start, stop)`, in time order, in arrays of about 1 MB at most.

    Where one batch ends and the next begins depends on the history's settings.
    """
    timeline, (start, stop) = timeline_of(sim), arguments.span(start, stop)

    def batches() -> Iterator[NDArray[Any]]:
        with passage(timeline, start, stop, progress) as run:
            yield from run.impacts(start, stop)

    return batches()


def frame_batches(
    sim: Simulation,
    start: float,
    stop: float,
    step: float | None = None,
    *,
    samples: int | None = None,
    disks: Disks = None,
    unwrapped: bool = False,
    progress: bool | None = None,
) -> Iterator[Frames]:
    """Like `frames`, several at a time: `times` is `(k,)`, `positions` `(k, n, 2)`, and so on."""
    timeline, (start, stop) = timeline_of(sim), arguments.span(start, stop)
    times, (ids, disk) = even_times(start, stop, step, samples), sim._disks(disks)
    checks.flag(unwrapped, "unwrapped")

    def batches() -> Iterator[Frames]:
        with passage(timeline, start, stop, progress) as run:
            for batch in run.frames(times, ids, unwrapped):
                yield Frames(batch.times, *(column[:, disk] for column in batch[1:]))

    return batches()


def frames(
    sim: Simulation,
    start: float,
    stop: float,
    step: float | None = None,
    *,
    samples: int | None = None,
    disks: Disks = None,
    unwrapped: bool = False,
    progress: bool | None = None,
) -> Iterator[Frame]:
    """The state at each `step`, or at `samples` even times (100), with start <= time < stop.

    Each frame has a `time`, and `positions`, `velocities`, `angles` and `spins` as the queries
    of those names give them. A sphere's angle is 0.
    """
    batches = frame_batches(
        sim, start, stop, step, samples=samples, disks=disks, unwrapped=unwrapped, progress=progress
    )
    return (
        Frame(*row)
        for batch in batches
        for row in zip(batch.times.tolist(), *batch[1:], strict=True)
    )
