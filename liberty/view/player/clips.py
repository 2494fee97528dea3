"""Cuts the timeline into clips for the player: segments, or frames where those are too dense.

A clip holds start <= time < stop. static/data/clip.js evaluates it.
"""

import math
from dataclasses import dataclass

import numpy as np

from liberty.scene.obstacles.region import moving_obstacles
from liberty.scene.plan import Floats
from liberty.timeline import queries
from liberty.timeline.queries import obstacles, probe
from liberty.timeline.queries.fields import field_pulls
from liberty.timeline.queries.segments import segments as read_segments
from liberty.timeline.timeline import Timeline
from liberty.view.player.wire import Message
from liberty.view.readings import Activity, bonds_at
from liberty.view.staging import is_bonded, is_loaded

# A disk's bytes in a frame: its position in doubles, the rest in floats, and its mode.
FRAME_BYTES = {2: 33, 3: 37}
# About the bytes of a segment with its share of the impacts.
SEGMENT_BYTES = 70
# A series in a field weighs as much as so many such segments.
SERIES_WEIGHT = 5
# The segments in a clip, unless its disks alone need more. This bounds the kernel's time for one.
CLIP_SEGMENTS = 40_000
# Frames are taken from a stretch of this many times as many segments, which are not sent.
FRAME_STRIDE = 4
# The samples in a clip: at most this many, and this many rows in all.
MAX_SAMPLES = 120
MAX_SAMPLE_ROWS = 120_000
# Seconds for replaying to the moment that energy drift is measured from.
BASELINE_BUDGET = 0.2
# Times before 0 are shown up to this share of the way to a stall.
SHORT_OF_A_STALL = 1 - 1e-12


@dataclass(frozen=True)
class Wish:
    """A clip from `at` onward or backward, of any length up to `reach`.

    It may have frames `step` apart in place of segments, unless that is 0. The forces of bonds,
    contacts and fields are sampled every `load_step`, or only at the start if that is 0.
    """

    at: float
    direction: int
    reach: float
    step: float
    load_step: float
    contacts: bool

    def cut_to(self, length: float) -> tuple[float, float]:
        """The span of at most that length, never empty, and on one side of time 0."""
        length = min(length, self.reach)
        if self.direction > 0:
            stop = max(self.at + length, math.nextafter(self.at, math.inf))
            return self.at, min(stop, 0.0) if self.at < 0 else stop
        start = min(self.at - length, math.nextafter(self.at, -math.inf))
        return max(start, 0.0) if self.at > 0 else start, self.at


class Cutter:
    """`frame_worth` is how many bytes of segments a frame must save, for each byte of its own."""

    def __init__(self, timeline: Timeline, frame_worth: float) -> None:
        self.timeline = timeline
        self.frame_worth = frame_worth
        self.effort = 1.0  # scales the size of a clip, for callers that must answer promptly
        self._baselines: dict[tuple[int, float], float] = {}

    def cut(self, wish: Wish, budget: float) -> Message | None:
        """The clip, or None if `budget` seconds of computing were not enough: ask again."""
        timeline, plan = self.timeline, self.timeline.plan
        known = self._compute_toward(wish, budget)
        if not known > 0:
            return None
        activity = Activity(timeline)
        weight = SERIES_WEIGHT if plan.fields else 1
        segments = max(self.effort * CLIP_SEGMENTS / weight, 4 * plan.count)
        length = min(known, activity.length_of(segments, wish.at, wish.direction))
        start, stop = wish.cut_to(length)
        per_frame = activity.between(activity.segments, start, stop) * wish.step / (stop - start)
        frame_bytes = FRAME_BYTES[plan.dimensions] * max(plan.count, 8)
        sampled = per_frame * weight * SEGMENT_BYTES > self.frame_worth * frame_bytes
        step = wish.step if sampled else 0.0
        load_step = max(wish.load_step, step)
        loaded = wish.contacts or is_loaded(plan)
        if sampled:
            length = activity.length_of(FRAME_STRIDE * segments, wish.at, wish.direction)
            length = min(length, known, step * self._samples(plan.count / 2))
            length = step * max(length // step, 1)
        if loaded and load_step:
            length = min(length, load_step * self._samples(plan.count + len(plan.bonds.a)))
        start, stop = wish.cut_to(length)
        times = _grid(start, stop, step)
        if not timeline.prepare(start, times[-1] if sampled and not loaded else stop, budget):
            return None
        if timeline.failure:
            stop = min(stop, timeline.failure[0])
            times = times[times < stop]
        if not start < stop:
            return None
        clip: Message = {"start": start, "stop": stop, "step": step}
        if sampled:
            clip |= _frames(timeline, times)
            load_times = times[:: max(round(load_step / step), 1)]
        else:
            clip |= _segments(timeline, start, stop)
            edits = [edit.time for edit in plan.edits if start < edit.time < stop]
            load_times = np.union1d(_grid(start, stop, load_step), edits[:MAX_SAMPLES])
            times = self._energy_times(load_times, clip)
        clip["loads"] = _loads(timeline, load_times if loaded else times[:0], wish.contacts)
        clip["loads"]["step"] = load_step or math.inf
        clip["legs"] = _legs(timeline, start, stop, times if sampled else None)
        clip["breaks"] = _breaks(timeline, start, stop)
        clip["energy"] = self._energy(times)
        return clip

    def _samples(self, rows_each: float) -> int:
        return int(min(max(self.effort * MAX_SAMPLE_ROWS / (rows_each + 1), 1), MAX_SAMPLES))

    def _compute_toward(self, wish: Wish, budget: float) -> float:
        """Computes into what is wished for, and says for what length from `at` it is known."""
        timeline = self.timeline
        start, stop = wish.cut_to(wish.reach)
        if start >= 0:
            if stop > timeline.frontier:
                timeline.prepare(max(start, timeline.frontier), stop, budget)
            # An edit sets the frontier back further than what is still in memory.
            held = timeline.forward.covered_from((start, 0.0), (stop, 0.0))[0][0]
            first, last = 0.0, max(timeline.frontier, held if held > start else 0.0)
            last = timeline.failure[0] if timeline.failure else last
        else:
            if start < (first := Activity(timeline).times[0]):
                timeline.prepare(start, min(stop, first), budget)
            first, last = Activity(timeline).times[0], 0.0
            first *= SHORT_OF_A_STALL if timeline.backward and timeline.backward.failure else 1.0
        if not first <= wish.at <= last:
            return 0.0
        return last - wish.at if wish.direction > 0 else wish.at - first

    def _energy_times(self, times: Floats, clip: Message) -> Floats:
        """Adds an even grid, and the impacts if they are few: that is when energy changes."""
        count = self._samples(4 * self.timeline.plan.count)
        grid = _grid(clip["start"], clip["stop"], (clip["stop"] - clip["start"]) / count)
        impacts = clip["impacts"]["time"]
        return np.union1d(np.append(times[:count], grid), impacts if len(impacts) <= count else [])

    def _energy(self, times: Floats) -> Message:
        timeline = self.timeline
        value = queries.energy(timeline, times)[0]
        origins = np.array([0.0, *(edit.time for edit in timeline.plan.edits)])
        since = origins[np.maximum(np.searchsorted(origins, times, side="right") - 1, 0)]
        base = np.array([self._baseline(time) for time in since.tolist()])
        return {"times": times, "value": value, "base": base}

    def _baseline(self, time: float) -> float:
        timeline = self.timeline
        key = (timeline.version, time)
        if key not in self._baselines:
            known = {other: e for other, e in self._baselines.items() if other[0] == key[0]}
            ready = timeline.prepare(time, time, BASELINE_BUDGET)
            energy = float(queries.energy(timeline, np.array([time]))[0][0]) if ready else math.nan
            self._baselines = known | {key: energy}
        return self._baselines[key]


def _grid(start: float, stop: float, step: float) -> Floats:
    """`start`, and the times every `step` after it that lie before `stop`."""
    count = math.ceil((stop - start) / step - 1e-6) if step else 1
    times = np.unique(start + step * np.arange(max(count, 1)))
    return times[times < stop]


def _segments(timeline: Timeline, start: float, stop: float) -> Message:
    table = read_segments(timeline, start, stop)
    count = timeline.plan.count
    offsets = np.searchsorted(table.disk, np.arange(count + 1))
    until = np.full(count, np.inf)
    last = offsets[1:][np.diff(offsets) > 0] - 1
    removed = last[table.end[last] < stop]
    until[table.disk[removed]] = table.end[removed] - start
    width = 3 if table.coefficients[:, :, 2].any() else 2
    # A segment is sent up to its last term that is not 0.
    is_sent = np.cumsum(np.count_nonzero(table.coefficients[:, ::-1], axis=2), axis=1)[:, ::-1] > 0
    is_sent[:, 0] = True
    impacts = queries.impacts(timeline, start, stop)
    motion = {
        "offsets": offsets,
        "starts": table.start - start,
        "until": until,
        "modes": table.mode.astype(np.uint8),
        "coefficients": table.coefficients[:, :, :width][is_sent],
        "firsts": width * np.append(0, np.cumsum(is_sent.sum(axis=1))),
        "width": width,
    }
    return {"motion": motion, "impacts": {key: impacts[key].copy() for key in ("time", "point")}}


def _frames(timeline: Timeline, times: Floats) -> Message:
    states, axes = queries.states(timeline, times), timeline.plan.dimensions
    motion = {
        "times": times,
        "positions": states[..., :axes].copy(),
        "others": _single(states[..., axes:6]),
        "modes": np.array([queries.modes(timeline, time) for time in times.tolist()], np.uint8),
    }
    return {"motion": motion, "impacts": {"time": times[:0], "point": times[:0]}}


def _single(values: Floats) -> np.ndarray:
    """Single precision, for what only sets a colour, an arrow or a width."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def _legs(timeline: Timeline, start: float, stop: float, frames: Floats | None) -> Message:
    """The parabolas on which obstacles travel, from each time at which one changes, or a frame."""
    plan = timeline.plan
    ids, times = np.array(moving_obstacles(plan), np.int64), frames
    if times is None:
        edits = [edit.time for edit in plan.edits if edit.do.endswith(("_obstacle", "_gravity"))]
        times = np.union1d([start, *edits], obstacles.piston_hits(timeline, start, stop))
    times = times[(times >= start) & (times < stop) & (len(ids) > 0)]
    # Before time 0 a hit is reported on its far side, so the parabola is read between two.
    middles = times if frames is not None else times + 0.5 * np.diff(times, append=stop)
    middles = np.where(middles < stop, middles, times)
    terms = obstacles.motions(timeline, middles)[:, ids, 1:] if len(times) else times
    return {"ids": ids, "starts": times, "middles": middles, "terms": terms}


def _breaks(timeline: Timeline, start: float, stop: float) -> Message:
    if not is_bonded(timeline.plan):
        return {"time": np.empty(0), "bond": np.empty(0, np.int64)}
    breaks = queries.breaks(timeline, start, stop)
    return {"time": breaks["time"].copy(), "bond": breaks["bond"].copy()}


def _loads(timeline: Timeline, times: Floats, with_contacts: bool) -> Message:
    bonded = is_bonded(timeline.plan)
    bonds, contacts = [], []
    for time in times.tolist():
        bonds.append(bonds_at(timeline, time) if bonded else None)
        touching = with_contacts and queries.has_lasting_contact(timeline, time)
        contacts.append(probe.contacts(timeline, time) if touching else None)
    return {
        "times": times,
        "pulls": _single(field_pulls(timeline, times)) if timeline.plan.fields else None,
        "bonds": _stack(bonds, ("bond", "a", "b", "force")) if bonded else None,
        "contacts": _stack(contacts, ("a", "b", "normal", "force")) if with_contacts else None,
    }


def _stack(samples: list[np.ndarray | None], columns: tuple[str, ...]) -> Message:
    """One table of all the samples' rows, with where each sample begins."""
    tables = [sample for sample in samples if sample is not None]
    stacked: Message = {"offsets": np.cumsum([0, *(0 if s is None else len(s) for s in samples)])}
    for name in columns:
        column = np.concatenate([table[name] for table in tables] or [np.empty(0)])
        stacked[name] = _single(column) if column.dtype.kind == "f" else column
    return stacked
