"""Cuts the timeline into clips for the player: segments, or frames where those are too dense.

A clip holds start <= time < stop.
"""

import math
from dataclasses import dataclass

import numpy as np

from liberty.scene.plan import Floats
from liberty.timeline import queries
from liberty.timeline.timeline import Timeline
from liberty.view.player import tables
from liberty.view.player.wire import Message
from liberty.view.readings import SHORT_OF_A_STALL, Activity, has_motion_at
from liberty.view.staging import is_loaded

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


@dataclass(frozen=True)
class Wish:
    """A clip from `at` onward or backward, of any length up to `reach`.

    It may have frames `step` apart in place of segments, unless that is 0. The forces of bonds,
    contacts and fields, and the energy if it is wished for, are sampled every `load_step`, or only
    at the start if that is 0.
    """

    at: float
    direction: int
    reach: float
    step: float
    load_step: float
    contacts: bool = False
    energy: bool = False

    def cut_to(self, length: float) -> tuple[float, float]:
        """The span of at most that length, never empty, and on one side of time 0."""
        length = min(length, self.reach)
        if self.direction > 0:
            stop = max(self.at + length, math.nextafter(self.at, math.inf))
            return self.at, min(stop, 0.0) if self.at < 0 else stop
        start = min(self.at - length, math.nextafter(self.at, -math.inf))
        return max(start, 0.0) if self.at > 0 else start, self.at


class Cutter:
    """`frame_worth` is how many bytes of segments a frame must save, for each byte of its own.

    The motion of the run that this one is shown `against` comes along as ghosts.
    """

    def __init__(self, timeline: Timeline, against: Timeline | None, frame_worth: float) -> None:
        self.timeline, self.against = timeline, against
        self.frame_worth = frame_worth
        self.effort = 1.0  # scales the size of a clip, for callers that must answer promptly
        self._baselines: dict[tuple[int, float], float] = {}

    def aim(self, playhead: float) -> None:
        """Has both runs keep their windows there."""
        self.timeline.playhead = playhead
        if self.against and has_motion_at(self.against, playhead):
            self.against.playhead = playhead

    def cut(self, wish: Wish, budget: float) -> Message | None:
        """The clip, or None if `budget` seconds of computing were not enough: ask again."""
        timeline, plan, other = self.timeline, self.timeline.plan, self.against
        runs = [timeline]
        if other and has_motion_at(other, wish.cut_to(0)[0]):
            runs.append(other)
        known = min(_compute_toward(run, wish, budget) for run in runs)
        if other and other.failure and len(runs) == 1 and wish.direction < 0 < wish.at:
            known = min(known, wish.at - other.failure[0])
        if not known > 0:
            return None
        length, step = self._pace(runs, wish, known)
        load_step = max(wish.load_step, step)
        loaded = wish.contacts or wish.energy or is_loaded(plan)
        if loaded and load_step:
            length = min(length, load_step * self._samples(plan.count + len(plan.bonds.a)))
        start, stop = wish.cut_to(length)
        last = _grid(start, stop, step)[-1] if step and not loaded else stop
        if not all(run.prepare(start, last, budget) for run in runs):
            return None
        stop = min([stop, *(run.failure[0] for run in runs if run.failure)])
        if not start < stop:
            return None
        clip = _motion(timeline, start, stop, step)
        clip["ghosts"] = _motion(runs[1], start, stop, step) if len(runs) > 1 else None
        return clip | self._readings(clip, load_step if loaded else None, wish.contacts)

    def _pace(self, runs: list[Timeline], wish: Wish, known: float) -> tuple[float, float]:
        """A clip's length, and the step between its frames, which is 0 for segments."""
        plan, activities = self.timeline.plan, [Activity(run) for run in runs]
        count, weight = sum(run.plan.count for run in runs), SERIES_WEIGHT if plan.fields else 1
        segments = max(self.effort * CLIP_SEGMENTS / weight / len(runs), 4 * plan.count)

        def length_of(segments: float) -> float:
            return min(known, *(a.length_of(segments, wish.at, wish.direction) for a in activities))

        start, stop = wish.cut_to(length := length_of(segments))
        rate = sum(a.between(a.segments, start, stop) for a in activities) / (stop - start)
        frame_bytes = FRAME_BYTES[plan.dimensions] * max(count, 8)
        if rate * wish.step * weight * SEGMENT_BYTES <= self.frame_worth * frame_bytes:
            return length, 0.0
        length = min(length_of(FRAME_STRIDE * segments), wish.step * self._samples(count / 2))
        return wish.step * max(length // wish.step, 1), wish.step

    def _samples(self, rows_each: float) -> int:
        return int(min(max(self.effort * MAX_SAMPLE_ROWS / (rows_each + 1), 1), MAX_SAMPLES))

    def _readings(self, clip: Message, load_step: float | None, with_contacts: bool) -> Message:
        """All of a clip but the disks' motion."""
        timeline, start, stop, step = self.timeline, clip["start"], clip["stop"], clip["step"]
        if step:
            times = clip["motion"]["times"]
            impacts = {"time": times[:0], "point": times[:0]}
            load_times = times[:: max(round(load_step / step), 1)] if load_step else times[:0]
        else:
            impacts = tables.impacts(timeline, start, stop)
            edits = [edit.time for edit in timeline.plan.edits if start < edit.time < stop]
            times = np.union1d(_grid(start, stop, load_step or 0.0), edits[:MAX_SAMPLES])
            load_times = times[:0] if load_step is None else times
            times = np.union1d(times, self._energy_times(start, stop, impacts["time"]))
        loads = tables.loads(timeline, load_times, with_contacts) | {"step": load_step or math.inf}
        return {
            "impacts": impacts,
            "loads": loads,
            "legs": tables.legs(timeline, start, stop, times if step else None),
            "breaks": tables.breaks(timeline, start, stop),
            "energy": self._energy(times),
        }

    def _energy_times(self, start: float, stop: float, impacts: Floats) -> Floats:
        """An even grid, the end, and both sides of the impacts if they are few."""
        count = self._samples(4 * self.timeline.plan.count)
        impacts = impacts if len(impacts) <= count else impacts[:0]
        befores = np.nextafter(np.append(impacts, stop), -np.inf)
        times = np.concatenate([_grid(start, stop, (stop - start) / count), impacts, befores])
        return times[times >= start]

    def _energy(self, times: Floats) -> Message:
        timeline = self.timeline
        total, parts = queries.energy(timeline, times)
        origins = np.array([0.0, *(edit.time for edit in timeline.plan.edits)])
        since = origins[np.maximum(np.searchsorted(origins, times, side="right") - 1, 0)]
        base = np.array([self._baseline(time) for time in since.tolist()])
        return {"times": times, "values": np.column_stack([total, *parts]), "base": base}

    def _baseline(self, time: float) -> float:
        timeline = self.timeline
        key = (timeline.version, time)
        if key not in self._baselines:
            known = {other: e for other, e in self._baselines.items() if other[0] == key[0]}
            ready = timeline.prepare(time, time, BASELINE_BUDGET)
            energy = float(queries.energy(timeline, np.array([time]))[0][0]) if ready else math.nan
            self._baselines = known | {key: energy}
        return self._baselines[key]


def _compute_toward(timeline: Timeline, wish: Wish, budget: float) -> float:
    """Computes into what is wished for, and says for what length from `at` it is known."""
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


def _grid(start: float, stop: float, step: float) -> Floats:
    """`start`, and the times every `step` after it that lie before `stop`."""
    count = math.ceil((stop - start) / step - 1e-6) if step else 1
    times = np.unique(start + step * np.arange(max(count, 1)))
    return times[times < stop]


def _motion(timeline: Timeline, start: float, stop: float, step: float) -> Message:
    if step:
        motion = tables.frames(timeline, _grid(start, stop, step))
    else:
        motion = tables.segments(timeline, start, stop)
    return {"start": start, "stop": stop, "step": step, "motion": motion}
