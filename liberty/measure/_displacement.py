"""The mean squared displacement."""

from __future__ import annotations  # so that `help` shows short signatures

from collections import deque
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError, TimeError
from liberty.measure import _arguments, _blocks
from liberty.querying import Disks
from liberty.scene import checks
from liberty.scene.plan import Floats, Ids
from liberty.scene.shapes import norm
from liberty.simulation import Simulation
from liberty.timeline.queries.streams import Passage, passage

# By default there are origins for about this many displacements at each lag, within these limits.
USUAL_DISPLACEMENTS = 40_000
USUAL_ORIGINS = (20, 200)


def _lags(lags: Any, length: float) -> Floats:
    if not checks.is_many(lags):
        return np.linspace(0, length / 2, checks.whole(lags, "lags", 2, _arguments.MOST_BINS))
    given = _arguments.rising(lags, "lags", 1)
    if given[-1] > length * (1 + 1e-9):
        raise TimeError(f"lags must be at most the span's length, {length!r}, got {given[-1]}")
    return given


def _sums(run: Passage, ids: Ids, times: Floats, fits: np.ndarray) -> tuple[Floats, Floats]:
    """Σ displacement² and the number of disks, from times[origin, 0] to each later column."""
    origins, columns = np.nonzero(fits)
    order = np.argsort(times[fits], kind="stable")
    visits = zip(origins[order].tolist(), columns[order].tolist(), strict=True)
    last_columns = fits.sum(axis=1) - 1
    jumps = deque(
        edit
        for edit in run.timeline.plan.edits
        if edit.do == "place" and edit.values["position"] is not None
    )
    squares, counts = np.zeros((2, *times.shape))
    held: dict[int, Floats] = {}
    for batch in run.frames(times[fits][order], ids, unwrapped=True):
        for time, positions in zip(batch.times, batch.positions, strict=True):
            while jumps and jumps[0].time <= time:
                jumped = np.isin(ids, jumps.popleft().values["disk"])
                for earlier in held.values():
                    earlier[jumped] = np.nan
            origin, column = next(visits)
            if column == 0:
                held[origin] = positions.T.copy().T
            square = np.square(norm(positions - held[origin]))
            square = square[~np.isnan(square)]
            squares[origin, column], counts[origin, column] = square.sum(), len(square)
            if column == last_columns[origin]:
                del held[origin]
    return squares, counts


def mean_squared_displacement(
    sim: Simulation,
    start: float,
    stop: float,
    *,
    lags: int | ArrayLike = 51,
    origins: int | None = None,
    disks: Disks = None,
    error: bool = False,
    blocks: int = _blocks.BLOCKS,
    progress: bool | None = None,
) -> tuple[Floats, ...]:
    """Measures how far disks wander in a given time, as the mean of the squared distance.

    It averages `|x(t + lag) - x(t)|²` over the disks and over starting times t. In a diffusing gas
    this grows as 4·D·lag in a plane, where D is the diffusion coefficient. Disks are followed
    across the edges of a periodic region. A disk counts if it is present at both times, and is not
    moved by `place` between them.

    Args:
        sim: The simulation to measure.
        start: The beginning of the span of time.
        stop: The end of the span.
        lags: A rising list of time differences, or a number of evenly spaced ones from 0 to half
            the span.
        origins: How many evenly spaced starting times to use. The default is from 20 to 200, and is
            higher for fewer disks.
        disks: The disks to measure, as ids, names, a boolean mask or a slice. The default is all
            that are not fixed.
        error: If True, the standard error is returned too.
        blocks: The most blocks of time that the standard error is taken from. No block is shorter
            than the lag, so a lag of over half the span has an error of NaN.
        progress: True or False turns the progress bar on or off. By default long work shows one on
            a terminal or in a notebook.

    Returns:
        The arrays `(lags, msd)`, each with one value for each lag. With `error=True` a third array
            holds the standard errors.

    Examples:
        >>> scene = liberty.Scene()
        >>> ball = scene.add_disk((0, 0), (2, 0), radius=1)
        >>> sim = liberty.Simulation(scene)
        >>> lags, msd = liberty.measure.mean_squared_displacement(sim, 0, 10, lags=[1, 2, 3])
        >>> msd.round(9).tolist()
        [4.0, 16.0, 36.0]
    """
    timeline, blocks = _arguments.timeline_of(sim), _arguments.block_count(blocks, error)
    start, stop = _arguments.lasting_span(start, stop)
    ids, lags = _arguments.chosen_disks(sim, disks, start, stop), _lags(lags, stop - start)
    if origins is None:
        origins = int(np.clip(USUAL_DISPLACEMENTS // max(len(ids), 1), *USUAL_ORIGINS))
    origins = checks.whole(origins, "origins", 1, _arguments.MOST_SAMPLES)
    if origins * len(lags) > _arguments.MOST_SAMPLES:
        raise SceneError(
            f"{origins:,} origins times {len(lags):,} lags is more than the limit of "
            f"{_arguments.MOST_SAMPLES:,} samples; lower either"
        )
    times = np.linspace(start, stop, origins, endpoint=False)[:, None] + np.append(0.0, lags)
    fits = times <= stop + 1e-9 * (stop - start)
    with passage(timeline, start, stop, progress) as run:
        squares, counts = _sums(run, ids, np.minimum(times, stop), fits)
    values, errors = np.empty((2, len(lags)))
    for index, lag in enumerate(lags.tolist()):
        used = int(fits[:, index + 1].sum())
        parts = max(int(min(blocks, used, (stop - start) / lag if lag else blocks)), 1)
        firsts = np.arange(parts) * used // parts
        sums = (np.add.reduceat(table[:used, index + 1], firsts) for table in (squares, counts))
        values[index], errors[index] = _blocks.ratio(*sums)
    return (lags, values, errors) if error else (lags, values)
