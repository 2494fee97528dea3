"""Reading the segments of a span, forward or before time 0."""

import math
from typing import NamedTuple

import numpy as np

from liberty.core.language import NONE, Table
from liberty.core.log.spans import SEGMENT_ROW, read_segments, terms_in
from liberty.core.log.states import POSE
from liberty.core.maths.clock import HAIR, Time, just_before
from liberty.core.model.state import ABSENT
from liberty.scene.plan import Floats, Ids
from liberty.timeline.arguments import require_room
from liberty.timeline.history.chapter import BEFORE_ALL
from liberty.timeline.history.history import History
from liberty.timeline.queries.answers import stretches
from liberty.timeline.timeline import Timeline, locked


class SegmentTable(NamedTuple):
    """Segments by disk, then time. Row k of `coefficients` is the pose for (t - start)^k."""

    disk: Ids
    start: Floats
    end: Floats
    mode: Ids
    coefficients: Floats

    def picked(self, rows: Table) -> "SegmentTable":
        columns: list[Table] = [column[rows] for column in self]
        return SegmentTable(*columns)


def _stored_segments(
    timeline: Timeline, history: History, since: Time, until: Time, disks: Ids | None
) -> tuple[Table, Floats]:
    """Each disk's segment at `since` and those that follow, sorted, with their exact starts."""
    all_rows, all_terms, size = [], [], 0
    for chapter, _, last in stretches(timeline, history, just_before(since), until):
        playback = timeline.cursor.at(chapter, since if chapter.start <= since else BEFORE_ALL)
        latest = np.full(timeline.plan.count, 0 if disks is None else NONE)
        latest[disks if disks is not None else []] = 0
        room = len(latest) + len(playback.log) - playback.cursor.entry
        rows = np.empty(room, SEGMENT_ROW)
        terms = np.empty((room, terms_in(playback.state), POSE))
        count = read_segments(playback, last, latest, rows, terms)
        timeline.cursor.keep()
        rows, terms = rows[:count], terms[:count]
        terms[:, 2:][~np.isfinite(terms[:, 2:])] = 0.0  # in tiny units of time, high ones overflow
        high, low = chapter.start
        is_new = (rows["high"] > high) | ((rows["high"] == high) & (rows["low"] >= low))
        keep = is_new | (chapter.start <= since)
        all_rows.append(rows[keep])
        used = np.flatnonzero(terms.any(axis=(0, 2))).max(initial=playback.state.settings.degree)
        all_terms.append(terms[keep, : used + 1])
        size += all_rows[-1].nbytes + all_terms[-1].nbytes
        require_room(4 * size, "these segments")
    width = max(terms.shape[1] for terms in all_terms)
    all_terms = [
        np.pad(terms, ((0, 0), (0, width - terms.shape[1]), (0, 0))) for terms in all_terms
    ]
    rows = np.concatenate(all_rows)
    order = np.argsort(rows["disk"], kind="stable")
    return rows[order], np.concatenate(all_terms)[order]


def _expand_about(coefficients: Floats, shifts: Floats) -> None:
    for low in range(coefficients.shape[1] - 1):
        for power in range(coefficients.shape[1] - 2, low - 1, -1):
            coefficients[:, power] += shifts[:, None] * coefficients[:, power + 1]


def _next_of_same_disk(disks: Ids, values: Floats, last: float) -> Floats:
    result = np.full(len(values), last)
    result[:-1] = np.where(disks[1:] == disks[:-1], values[1:], last)
    return result


def _forward_segments(
    timeline: Timeline, start: float, stop: float, disks: Ids | None
) -> SegmentTable:
    until = (max(math.nextafter(stop, -math.inf), start), 0.0)
    rows, terms = _stored_segments(timeline, timeline.forward, (start, 0.0), until, disks)
    starts = np.where(rows["low"] > 0, np.nextafter(rows["high"], math.inf), rows["high"])
    _expand_about(terms, (starts - rows["high"]) - rows["low"])
    ends = _next_of_same_disk(rows["disk"], starts, math.inf)
    keep = (ends > starts) & (rows["mode"] != ABSENT)
    found = SegmentTable(rows["disk"], starts, np.minimum(ends, stop), rows["mode"], terms)
    return found.picked(keep)


def _backward_segments(
    timeline: Timeline, start: float, stop: float, disks: Ids | None
) -> SegmentTable:
    """Those of the mirrored run, turned round. The earliest starts at `start`."""
    since = (-stop + 0.0, 0.0 if start < stop else -HAIR)
    history = timeline.history_for(start)
    rows, terms = _stored_segments(timeline, history, since, (-start, -HAIR), disks)
    ends = -np.where(rows["low"] < 0, np.nextafter(rows["high"], -math.inf), rows["high"]) + 0.0
    starts = _next_of_same_disk(rows["disk"], ends, start)
    _expand_about(terms, (-starts - rows["high"]) - rows["low"])
    terms[:, 1::2] *= -1.0
    keep = np.flatnonzero((ends > starts) & (rows["mode"] != ABSENT))[::-1]
    found = SegmentTable(rows["disk"], starts, np.minimum(ends, stop), rows["mode"], terms)
    return found.picked(keep)


@locked
def segments(
    timeline: Timeline, start: float, stop: float, disks: Ids | None = None
) -> SegmentTable:
    """All segments that overlap a span, with their ends clipped to `stop`."""
    if start >= 0:
        return _forward_segments(timeline, start, stop, disks)
    parts = [_backward_segments(timeline, start, min(stop, 0.0), disks)]
    parts += [_forward_segments(timeline, 0.0, stop, disks)] if stop > 0 else []
    width = max(part.coefficients.shape[1] for part in parts)
    for index, part in enumerate(parts):
        padding = ((0, 0), (0, width - part.coefficients.shape[1]), (0, 0))
        parts[index] = part._replace(coefficients=np.pad(part.coefficients, padding))
    joined = SegmentTable(*map(np.concatenate, zip(*parts, strict=True)))
    return joined.picked(np.argsort(joined.disk, kind="stable"))
