"""The tables that a clip is made of. static/data/clip.js reads them."""

import numpy as np

from liberty.scene.obstacles.region import moving_obstacles
from liberty.scene.plan import Floats
from liberty.timeline import queries
from liberty.timeline.queries import obstacles, probe
from liberty.timeline.queries.fields import field_pulls
from liberty.timeline.queries.segments import segments as read_segments
from liberty.timeline.timeline import Timeline
from liberty.view.player.wire import Message
from liberty.view.readings import bonds_at
from liberty.view.staging import is_bonded


def segments(timeline: Timeline, start: float, stop: float) -> Message:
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
    return {
        "offsets": offsets,
        "starts": table.start - start,
        "until": until,
        "modes": table.mode.astype(np.uint8),
        "coefficients": table.coefficients[:, :, :width][is_sent],
        "firsts": width * np.append(0, np.cumsum(is_sent.sum(axis=1))),
        "width": width,
    }


def frames(timeline: Timeline, times: Floats) -> Message:
    states, axes = queries.states(timeline, times), timeline.plan.dimensions
    return {
        "times": times,
        "positions": states[..., :axes].copy(),
        "others": _single(states[..., axes:6]),
        "modes": np.array([queries.modes(timeline, time) for time in times.tolist()], np.uint8),
    }


def impacts(timeline: Timeline, start: float, stop: float) -> Message:
    rows = queries.impacts(timeline, start, stop)
    return {key: rows[key].copy() for key in ("time", "point")}


def _single(values: Floats) -> np.ndarray:
    """Single precision, for what only sets a colour, an arrow or a width."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def legs(timeline: Timeline, start: float, stop: float, sampled: Floats | None) -> Message:
    """The parabolas on which obstacles travel, from each time at which one changes, or a frame."""
    plan = timeline.plan
    ids, times = np.array(moving_obstacles(plan), np.int64), sampled
    if times is None:
        edits = [edit.time for edit in plan.edits if edit.do.endswith(("_obstacle", "_gravity"))]
        times = np.union1d([start, *edits], obstacles.piston_hits(timeline, start, stop))
    times = times[(times >= start) & (times < stop) & (len(ids) > 0)]
    # Before time 0 a hit is reported on its far side, so the parabola is read between two.
    middles = times if sampled is not None else times + 0.5 * np.diff(times, append=stop)
    middles = np.where(middles < stop, middles, times)
    terms = obstacles.motions(timeline, middles)[:, ids, 1:] if len(times) else times
    return {"ids": ids, "starts": times, "middles": middles, "terms": terms}


def breaks(timeline: Timeline, start: float, stop: float) -> Message:
    if not is_bonded(timeline.plan):
        return {"time": np.empty(0), "bond": np.empty(0, np.int64)}
    rows = queries.breaks(timeline, start, stop)
    return {"time": rows["time"].copy(), "bond": rows["bond"].copy()}


def loads(timeline: Timeline, times: Floats, with_contacts: bool) -> Message:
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
