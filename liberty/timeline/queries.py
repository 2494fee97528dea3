"""Answers from a timeline. None of them moves the playhead."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from liberty.core import reading as core
from liberty.core.clock import HAIR, Time
from liberty.core.state import ABSENT
from liberty.core.tables import Table
from liberty.core.tape import BREAK, HIT, IMPACT
from liberty.errors import StallError, TimeError
from liberty.scene.plan import Floats, Ids
from liberty.timeline import arguments
from liberty.timeline.arguments import require_room
from liberty.timeline.chapter import (
    BEFORE_ALL,
    Chapter,
    earliest_double,
    instants_of,
    just_after,
    just_before,
)
from liberty.timeline.history import ZERO, History
from liberty.timeline.timeline import Timeline, locked

BREAK_ROW = np.dtype([("time", "f8"), ("bond", "i8"), ("a", "i8"), ("b", "i8")])
IMPACT_BATCH = 16_384
# One call into the core writes at most about this many rows, so that Ctrl-C answers.
ROWS_PER_CALL = 4_000_000
# Beyond this time a free path may overflow with no event to notice it, so results are checked.
FAR_TIME = 1e15
EVERY_DISK, FIRST_ROW = np.arange(0), np.arange(1)


@contextmanager
def _quietly(history: History, timeline: Timeline) -> Iterator[None]:
    """Words a stall before time 0 as such, and mutes the core's arithmetic when not compiled."""
    try:
        with timeline.lock, np.errstate(all="ignore"):
            yield
    except StallError as error:
        if history is timeline.forward:
            raise
        message = str(error).replace("at t = ", "at t = -").replace("Earlier", "Later")
        raise StallError(message, -error.time, error.disks) from None


class _Request(NamedTuple):
    """The last arguments of `read_states`."""

    disks: Ids
    what: int
    unwrapped: bool
    out: Floats


def _read_one(timeline: Timeline, times: Floats, request: _Request) -> None:
    history, time = timeline.locate(times.item())
    with _quietly(history, timeline):
        reading = timeline.reader.open(history.chapter_at(time), time)
        core.read_states(reading, np.abs(times), time[1], FIRST_ROW, *request)
        timeline.reader.keep(reading)


def _read_many(timeline: Timeline, times: Floats, request: _Request) -> None:
    order = np.argsort(times, kind="stable")
    zero = int(np.searchsorted(times[order], 0.0))
    rows_each = timeline.plan.count if request.what == core.TOTALS else request.out.shape[1]
    most = 1 + ROWS_PER_CALL // (1 + rows_each)
    for rows in (order[:zero][::-1].copy(), order[zero:]):
        if len(rows) == 0:
            continue
        (history, (_, low)), ascending, done = timeline.locate(times[rows[0]]), abs(times[rows]), 0
        with _quietly(history, timeline):
            while done < len(rows):
                first = (float(ascending[done]), low)
                chapter = history.chapter_at(first, (float(ascending[-1]), low))
                last = chapter.stop[0]
                last = last if low < chapter.stop[1] else math.nextafter(last, -math.inf)
                end = min(int(np.searchsorted(ascending, last, "right")), done + most)
                reading = timeline.reader.open(chapter, first)
                core.read_states(reading, ascending[done:end], low, rows[done:end], *request)
                timeline.reader.keep(reading)
                done = end


def _read(
    timeline: Timeline,
    times: Floats,
    disks: Ids,
    what: int,
    unwrapped: bool,
    shape: tuple[int, int],
) -> Floats:
    if len(times) == 1:
        read, latest = _read_one, abs(times.item())
    else:
        read, latest = _read_many, float(np.abs(times).max(initial=0.0))
        size = 8 * len(times) * math.prod(shape)
        require_room(size, f"{len(times):,} times of {shape[0]:,} rows")
    out = np.empty((len(times), *shape))
    read(timeline, times, _Request(disks, what, unwrapped, out))
    if latest > FAR_TIME and np.isinf(out).any():
        raise TimeError(f"by |t| = {latest!r} the motion is beyond the range of floating point")
    return out


def _of_disks(
    timeline: Timeline, times: Floats, disks: Ids | None, what: int, unwrapped: bool = False
) -> Floats:
    ids = EVERY_DISK if disks is None else np.array(disks, np.int64)
    shape = (
        timeline.plan.count if disks is None else len(ids),
        6 if what == core.EVERYTHING else 2,
    )
    return _read(timeline, times, ids, what, bool(unwrapped), shape)


def _reverse(values: Floats, times: Floats) -> None:
    """Turns the mirrored run's velocities back."""
    if len(times) and times.min() < 0:
        values[times < 0] = 0.0 - values[times < 0]


def positions(
    timeline: Timeline, times: Floats, disks: Ids | None = None, *, unwrapped: bool = False
) -> Floats:
    return _of_disks(timeline, times, disks, core.POSITIONS, unwrapped)


def velocities(timeline: Timeline, times: Floats, disks: Ids | None = None) -> Floats:
    result = _of_disks(timeline, times, disks, core.VELOCITIES)
    _reverse(result, times)
    return result


def states(
    timeline: Timeline, times: Floats, disks: Ids | None = None, *, unwrapped: bool = False
) -> Floats:
    """(times, disks, 6): x, y, angle, vx, vy, spin."""
    result = _of_disks(timeline, times, disks, core.EVERYTHING, unwrapped)
    _reverse(result[..., 3:], times)
    return result


def _totals(timeline: Timeline, times: Floats) -> Floats:
    return _read(timeline, times, EVERY_DISK, core.TOTALS, True, (1, 3))[:, 0]


def energy(timeline: Timeline, times: Floats) -> Floats:
    return _totals(timeline, times)[:, 0].copy()


def momentum(timeline: Timeline, times: Floats) -> Floats:
    result = _totals(timeline, times)[:, 1:].copy()
    _reverse(result, times)
    return result


def bond_forces(timeline: Timeline, times: Floats) -> Floats:
    shape = (len(timeline.plan.bonds.a), 1)
    return _read(timeline, times, EVERY_DISK, core.BOND_FORCES, False, shape)[..., 0]


def find_chapter(timeline: Timeline, t: float) -> tuple[History, Chapter, Time]:
    """The history and chapter that answer a time, and that time as they count it."""
    history, time = timeline.locate(t)
    with _quietly(history, timeline):
        return history, history.chapter_at(time), time


@locked
def modes(timeline: Timeline, t: float) -> Ids:
    _, chapter, time = find_chapter(timeline, t)
    reading = timeline.reader.at(chapter, time)
    known, result = reading.paths.status["mode"], np.full(timeline.plan.count, ABSENT)
    result[: len(known)] = known
    timeline.reader.keep(reading)
    return result


class Stretch(NamedTuple):
    """The part of a chapter from just after `since` up to and at `until`."""

    chapter: Chapter
    since: Time
    until: Time


def stretches(timeline: Timeline, history: History, since: Time, until: Time) -> Iterator[Stretch]:
    """The chapters from just after `since` up to `until`, each computed when its turn comes."""
    time = max(just_after(since), ZERO)
    while time <= until:
        with _quietly(history, timeline):
            chapter = history.chapter_at(time, until)
        last = min(until, just_before(chapter.stop))
        yield Stretch(chapter, since, last)
        since, time = last, chapter.stop


def _reported_within(start: float, stop: float) -> tuple[Time, Time]:
    """(since, until) for the events that are reported at start <= time < stop, from 0 on."""
    since = (math.nextafter(start, -math.inf), 0.0) if start > 0 else BEFORE_ALL
    return since, (math.nextafter(stop, -math.inf), 0.0)


@locked
def _impacts_of(timeline: Timeline, stretch: Stretch, backward: bool) -> Iterator[Table]:
    # The caller may ask other things between batches, so the whole stretch is read at once.
    reading, batches = timeline.reader.at(stretch.chapter, stretch.since), []
    while True:
        batch = np.empty(min(IMPACT_BATCH, len(reading.notes) // 2 + 1), core.IMPACT_ROW)
        with np.errstate(all="ignore"):
            count = core.read_impacts(reading, stretch.until, backward, batch)
        batches.append(batch[:count])
        if count < len(batch):
            break
    timeline.reader.keep(reading)
    return (batch for batch in batches if len(batch))


def impact_batches(timeline: Timeline, start: float, stop: float) -> Iterator[Table]:
    """The impacts at start <= time < stop, in time order, in arrays of bounded size."""
    if start < min(stop, 0):
        history = timeline.history_for(start)
        since = (-stop, -HAIR) if stop < 0 else ZERO
        until = (math.nextafter(-start, math.inf), -HAIR)
        # Chapters of the past come in the wrong order: their limits are found first.
        limits = [stretch[1:] for stretch in stretches(timeline, history, since, until)]
        for since, until in reversed(limits):
            for stretch in stretches(timeline, history, since, until):
                for batch in reversed(list(_impacts_of(timeline, stretch, True))):
                    batch = batch[batch["time"] < min(stop, 0)][::-1]
                    yield batch[np.lexsort((batch["b"], batch["a"], batch["time"]))]
    if stop > max(start, 0):
        for stretch in stretches(timeline, timeline.forward, *_reported_within(start, stop)):
            yield from _impacts_of(timeline, stretch, False)


def collected(batches: Iterator[Table], kind: np.dtype, what: str) -> Table:
    parts, size = [np.empty(0, kind)], 0
    for batch in batches:
        size += batch.nbytes
        require_room(2 * size, what)
        parts.append(batch.copy())
    return np.concatenate(parts)


def impacts(timeline: Timeline, start: float, stop: float) -> Table:
    size = 2 * core.IMPACT_ROW.itemsize  # in its batch and in the result
    computed = sum(history.frontier.impacts for history, _ in timeline.directions())
    if size * computed > arguments.MAX_RESULT:
        starts, stops, counts, _ = timeline.activity()
        known = int(counts[(starts >= start) & (stops < stop)].sum())
        require_room(size * known, f"{known:,} impacts")
    return collected(impact_batches(timeline, start, stop), core.IMPACT_ROW, "these impacts")


def impacts_so_far(timeline: Timeline, t: float) -> int:
    """How many impacts lie between time 0 and `t`, by what a query at `t` has seen."""
    _, chapter, time = find_chapter(timeline, t)
    kinds = chapter.notes_within(BEFORE_ALL, time)["kind"]
    return int(chapter.state["clock"]["impacts"][0] + np.isin(kinds, (HIT, IMPACT)).sum())


def _breaks_of(stretch: Stretch) -> Table:
    notes = stretch.chapter.notes_within(stretch.since, stretch.until)
    places = np.flatnonzero(notes["kind"] == BREAK)
    instants, times = instants_of(notes)
    times = times[np.searchsorted(instants, places) - 1].tolist()
    rows = [
        (earliest_double((time.real, time.imag)), note.subject, note.first, note.second)
        for note, time in zip(notes[places], times, strict=True)
    ]
    return np.array(rows, BREAK_ROW)


def breaks(timeline: Timeline, start: float, stop: float) -> Table:
    timeline.history_for(start)
    parts = stretches(timeline, timeline.forward, *_reported_within(start, stop))
    return collected(map(_breaks_of, parts), BREAK_ROW, "these breaks")
