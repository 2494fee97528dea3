"""Answers from a timeline. None of them moves the playhead."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from liberty.core.compile import Table
from liberty.core.log.entries import BREAK
from liberty.core.log.playback import Playback
from liberty.core.log.spans import IMPACT_ROW, read_impacts
from liberty.core.log.states import (
    BOND_FORCES,
    ENERGIES,
    EVERYTHING,
    POSE,
    POSITIONS,
    TOTALS,
    VELOCITIES,
    read_states,
)
from liberty.core.maths.clock import HAIR, ZERO, Time, just_after, just_before, rounded_up
from liberty.core.model.state import ABSENT, HELD
from liberty.scene.plan import Floats, Ids
from liberty.timeline import arguments
from liberty.timeline.arguments import require_room
from liberty.timeline.history.chapter import BEFORE_ALL, Chapter, instants_of
from liberty.timeline.history.history import History
from liberty.timeline.queries.fields import field_energy
from liberty.timeline.queries.frames import Reading, read_frames
from liberty.timeline.timeline import Timeline, locked

BREAK_ROW = np.dtype([("time", "f8"), ("bond", "i8"), ("a", "i8"), ("b", "i8")])
IMPACT_BATCH = 16_384
EVERY_DISK = np.arange(0)
STATE_COLUMNS = {2: 6, 3: 9}


class Energy(NamedTuple):
    """The parts of the energy. `fields` has that of attractors, attraction and potentials."""

    kinetic: Any
    gravity: Any
    springs: Any
    fields: Any


def _reading(
    what: int, shape: tuple[int, int], work: int, disks: Ids = EVERY_DISK, unwrapped: bool = False
) -> Reading:
    def read(playback: Playback, times: Floats, low: float, rows: Ids, out: Floats) -> None:
        read_states(playback, times, low, rows, disks, what, unwrapped, out)

    return Reading(read, shape, work)


def _of_disks(
    timeline: Timeline, times: Floats, disks: Ids | None, what: int, unwrapped: bool = False
) -> Floats:
    ids = EVERY_DISK if disks is None else np.array(disks, np.int64)
    dimensions = timeline.plan.dimensions
    columns = STATE_COLUMNS[dimensions] if what == EVERYTHING else dimensions
    shape = (timeline.plan.count if disks is None else len(ids), columns)
    return read_frames(timeline, times, _reading(what, shape, shape[0], ids, bool(unwrapped)))


def _reverse(values: Floats, times: Floats) -> None:
    """Turns the mirrored run's velocities back."""
    if len(times) and times.min() < 0:
        values[times < 0] = 0.0 - values[times < 0]


def positions(
    timeline: Timeline, times: Floats, disks: Ids | None = None, *, unwrapped: bool = False
) -> Floats:
    return _of_disks(timeline, times, disks, POSITIONS, unwrapped)


def velocities(timeline: Timeline, times: Floats, disks: Ids | None = None) -> Floats:
    result = _of_disks(timeline, times, disks, VELOCITIES)
    _reverse(result, times)
    return result


def states(
    timeline: Timeline, times: Floats, disks: Ids | None = None, *, unwrapped: bool = False
) -> Floats:
    """By time and disk: the pose, the velocity and the spin."""
    result = _of_disks(timeline, times, disks, EVERYTHING, unwrapped)
    _reverse(result[..., POSE:], times)
    return result


def state_parts(values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The positions, velocities, angles and spins among `states`. A sphere's angle is 0."""
    if values.shape[-1] == STATE_COLUMNS[2]:
        return values[..., :2], values[..., 3:5], values[..., 2], values[..., 5]
    return values[..., :3], values[..., 3:6], 0.0 * values[..., 0] + 0.0, values[..., 6:]


def _totals(timeline: Timeline, times: Floats) -> Floats:
    reading = _reading(TOTALS, (1, ENERGIES + timeline.plan.dimensions), timeline.plan.count)
    return read_frames(timeline, times, reading)[:, 0]


def energy(timeline: Timeline, times: Floats) -> tuple[Floats, Energy]:
    """The total, and its parts."""
    total, *parts = _totals(timeline, times)[:, :ENERGIES].T.copy()
    fields = field_energy(timeline, times)
    return total + fields, Energy(*parts, fields)  # type: ignore[call-arg]


def momentum(timeline: Timeline, times: Floats) -> Floats:
    result = _totals(timeline, times)[:, ENERGIES:].copy()
    _reverse(result, times)
    return result


def bond_forces(timeline: Timeline, times: Floats) -> Floats:
    count = len(timeline.plan.bonds.a)
    return read_frames(timeline, times, _reading(BOND_FORCES, (count, 1), count))[..., 0]


@locked
def find_chapter(timeline: Timeline, t: float) -> tuple[History, Chapter, Time]:
    """The history and chapter that answer a time, and that time as they count it."""
    history, time = timeline.locate(t)
    return history, history.chapter_at(time), time


@locked
def modes(timeline: Timeline, t: float) -> Ids:
    _, chapter, time = find_chapter(timeline, t)
    status = timeline.cursor.at(chapter, time).state.status
    known, result = status["mode"], np.full(timeline.plan.count, ABSENT)
    result[: len(known)] = known
    timeline.cursor.keep()
    return result


def has_lasting_contact(timeline: Timeline, time: float) -> bool:
    return bool(np.isin(modes(timeline, time), HELD).any())


class Stretch(NamedTuple):
    """The part of a chapter from just after `since` up to and at `until`."""

    chapter: Chapter
    since: Time
    until: Time


def stretches(timeline: Timeline, history: History, since: Time, until: Time) -> Iterator[Stretch]:
    """The chapters from just after `since` up to `until`, each computed when its turn comes."""
    time = max(just_after(since), ZERO)
    while time <= until:
        with timeline.lock:
            time = history.past_sliver(time, until)
            chapter = history.chapter_at(time, until)
        last = min(until, just_before(chapter.stop))
        yield Stretch(chapter, since, last)
        since, time = last, chapter.stop


def reported_within(start: float, stop: float) -> tuple[Time, Time]:
    """(since, until) for the events that are reported at start <= time < stop, from 0 on."""
    since = (math.nextafter(start, -math.inf), 0.0) if start > 0 else BEFORE_ALL
    return since, (math.nextafter(stop, -math.inf), 0.0)


@locked
def _impacts_of(timeline: Timeline, stretch: Stretch, backward: bool) -> Iterator[Table]:
    # The caller may ask other things between batches, so the whole stretch is read at once.
    playback, batches = timeline.cursor.at(stretch.chapter, stretch.since), []
    kind = IMPACT_ROW[timeline.plan.dimensions]
    while True:
        batch = np.empty(min(IMPACT_BATCH, len(playback.log) // 2 + 1), kind)
        count = read_impacts(playback, stretch.until, backward, batch)
        batches.append(batch[:count])
        if count < len(batch):
            break
    timeline.cursor.keep()
    return (batch for batch in batches if len(batch))


def _past_batches(timeline: Timeline, start: float, stop: float) -> Iterator[Table]:
    """In time order, but for the rows of one time."""
    history = timeline.history_for(start)
    since = (-stop, -HAIR) if stop < 0 else ZERO
    until = (math.nextafter(-start, math.inf), -HAIR)
    # Chapters of the past come in the wrong order: their limits are found first.
    limits = [stretch[1:] for stretch in stretches(timeline, history, since, until)]
    for since, until in reversed(limits):
        for stretch in stretches(timeline, history, since, until):
            for batch in reversed(list(_impacts_of(timeline, stretch, True))):
                yield batch[batch["time"] < min(stop, 0)][::-1]


def _in_order(batches: Iterator[Table], kind: np.dtype) -> Iterator[Table]:
    """Sorts the rows of each time by their disks, wherever the batches part them."""
    rest = np.empty(0, kind)
    for batch in batches:
        rows = np.concatenate([rest, batch])
        rows = rows[np.lexsort((rows["b"], rows["a"], rows["time"]))]
        done, rest = np.split(
            rows, np.searchsorted(rows["time"], rows["time"][-1:]).tolist() or [0]
        )
        yield done
    yield rest


def impact_batches(timeline: Timeline, start: float, stop: float) -> Iterator[Table]:
    """The impacts at start <= time < stop, in time order, in arrays of bounded size."""
    if start < min(stop, 0):
        kind = IMPACT_ROW[timeline.plan.dimensions]
        yield from _in_order(_past_batches(timeline, start, stop), kind)
    if stop > max(start, 0):
        for stretch in stretches(timeline, timeline.forward, *reported_within(start, stop)):
            yield from _impacts_of(timeline, stretch, False)


def collected(batches: Iterator[Table], kind: np.dtype, what: str) -> Table:
    parts, size = [np.empty(0, kind)], 0
    for batch in batches:
        size += batch.nbytes
        require_room(2 * size, what)
        parts.append(batch.copy())
    return np.concatenate(parts)


def impacts(timeline: Timeline, start: float, stop: float) -> Table:
    kind = IMPACT_ROW[timeline.plan.dimensions]
    size = 2 * kind.itemsize  # in its batch and in the result
    computed = sum(history.frontier.impacts for history, _ in timeline.directions())
    if size * computed > arguments.MAX_RESULT:
        starts, stops, counts, _ = timeline.activity()
        known = int(counts[(starts >= start) & (stops < stop)].sum())
        require_room(size * known, f"{known:,} impacts")
    return collected(impact_batches(timeline, start, stop), kind, "these impacts")


def impacts_so_far(timeline: Timeline, t: float) -> int:
    """How many impacts lie between time 0 and `t`, by what a query at `t` has seen."""
    _, chapter, time = find_chapter(timeline, t)
    return chapter.counted_to(just_after(time)).impacts


def _breaks_of(stretch: Stretch) -> Table:
    log = stretch.chapter.log_within(stretch.since, stretch.until)
    places = np.flatnonzero(log["kind"] == BREAK)
    instants, times = instants_of(log)
    times = times[np.searchsorted(instants, places) - 1].tolist()
    rows = [
        (rounded_up((time.real, time.imag)), entry.subject, entry.first, entry.second)
        for entry, time in zip(log[places], times, strict=True)
    ]
    return np.array(rows, BREAK_ROW)


def breaks(timeline: Timeline, start: float, stop: float) -> Table:
    timeline.history_for(start)
    parts = stretches(timeline, timeline.forward, *reported_within(start, stop))
    return collected(map(_breaks_of, parts), BREAK_ROW, "these breaks")
