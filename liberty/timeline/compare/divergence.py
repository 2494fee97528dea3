"""Finding the first instant at which two histories part."""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.tables import NONE, Table, raw, table
from liberty.core.log import entries as tape
from liberty.core.log import replay as core
from liberty.core.model.clock import Time
from liberty.core.model.state import ABSENT
from liberty.errors import LibertyError, StallError
from liberty.scene.plan import Floats, Plan
from liberty.timeline.history.chapter import Chapter, just_before
from liberty.timeline.history.history import ZERO, History
from liberty.timeline.history.reader import Reader

TERMS = 6  # of a path, from 1 to t⁵

# What a note says has happened to its disk. The first that is found names the event.
_EVENTS = {
    tape.HIT: "impact",
    tape.STRUCK: "impact",
    tape.IMPACT: "impact",
    tape.PARTNER: "impact",
    tape.STEP: "tick",
    tape.MODE: "contact",
    tape.VELOCITY: "contact",
    tape.CROSS: "seam",
}
_EDITS_OF_THE_SCENE = ("set_gravity", "add_obstacle", "remove_obstacle", "add_bonds", "cut")


class Parting(NamedTuple):
    time: Time
    disk: int | None
    event: str


def first_other_instant(first: Table, second: Table) -> Time | None:
    """The first instant at which two stretches of notes are not the same, bit for bit."""
    common = min(len(first), len(second))
    unequal = raw(first[:common]) != raw(second[:common])
    if not unequal.any() and len(first) == len(second):
        return None
    place = int(unequal.argmax()) // tape.NOTE.itemsize if unequal.any() else common
    candidates = []
    for notes in (first, second):
        if place < len(notes):
            instant = notes[np.flatnonzero(notes["kind"][: place + 1] == tape.INSTANT)[-1]]
            candidates.append((float(instant.first), float(instant.second)))
    return min(candidates)


def paths_at(reader: Reader, chapter: Chapter, time: Time, count: int) -> Floats:
    """A row for each disk that settles its path from `time` on, however it came to be there.

    The row holds its segment's terms and start, and its turns round a periodic region. A disk at
    rest gets no start, since that changes no later bit. An absent disk is NaN.
    """
    reading = reader.at(chapter, time)
    paths, known = reading.paths, len(reading.paths.motions)
    rows, terms = table(core.SEGMENT_ROW, known), np.empty((known, TERMS, 3))
    with np.errstate(all="ignore"):
        core.read_segments(reading, time, np.zeros(known, np.int64), rows, terms)
    result = np.full((count, 3 * TERMS + 4), np.nan)
    moves = terms[:, 1:].any(axis=(1, 2))
    wraps = [paths.wraps[axis] if len(paths.wraps) else np.zeros(known) for axis in "xy"]
    columns = [terms.reshape(known, 3 * TERMS), rows["high"] * moves, rows["low"] * moves, *wraps]
    present = np.flatnonzero(rows["mode"] != ABSENT)
    result[present] = np.column_stack(columns)[present]
    reader.keep(reading)
    return result


def unequal_disks(first: Floats, second: Floats) -> Table:
    return np.flatnonzero(~((first == second) | (np.isnan(first) & np.isnan(second))).all(axis=1))


def first_parting(first: History, second: History, until: Time) -> Parting | None:
    """Equal paths and then equal notes give equal paths, so the paths need few comparisons."""
    histories, readers = (first, second), (Reader(), Reader())
    count, time = max(first.plan.count, second.plan.count), ZERO
    while time <= until:
        for history in histories:
            history.reach(time, np.inf, until)
        failures = [h.failure[1] for h in histories if h.failure and h.failure[0] <= time]
        if failures:
            return _parting_by_failure(time, failures)
        chapters = [history.chapter_at(time, until) for history in histories]
        paths = [paths_at(r, c, time, count) for r, c in zip(readers, chapters, strict=True)]
        if len(disks := unequal_disks(*paths)):
            return Parting(time, int(disks[0]), _event(histories, chapters, time, int(disks[0])))
        stop = min(chapter.stop for chapter in chapters)
        notes = [chapter.notes_within(time, just_before(stop)) for chapter in chapters]
        time = first_other_instant(*notes) or stop
    return None


def _parting_by_failure(time: Time, failures: list[LibertyError]) -> Parting | None:
    """Two runs that end at the same instant are the same wherever they are."""
    if len(failures) == 2:
        return None
    if isinstance(failures[0], StallError):
        return Parting(time, min(failures[0].disks, default=None), "stall")
    return Parting(time, None, "impossible edit")


def _edits_of(plan: Plan, time: Time, disk: int) -> list[tuple[str, str]]:
    """The edits at a time that may bear on a disk: each one's name, and its values in full."""
    return [
        (edit.do, repr([np.asarray(value).tolist() for value in edit.values.values()]))
        for edit in plan.edits
        if (edit.time, 0.0) == time
        and (
            edit.do in _EDITS_OF_THE_SCENE
            or disk in np.atleast_1d(edit.values.get("disk", edit.values.get("ids", NONE)))
        )
    ]


def _event(histories: tuple[History, ...], chapters: list[Chapter], time: Time, disk: int) -> str:
    """An edit that only one run has; or else what the notes say; or else any edit."""
    ours, theirs = (_edits_of(history.plan, time, disk) for history in histories)
    names = [edit[0] for edit in ours + theirs if ours.count(edit) != theirs.count(edit)]
    for chapter in chapters:
        notes = chapter.notes_within(just_before(time), time)
        kinds = notes["kind"][notes["subject"] == disk]
        names += [event for kind, event in _EVENTS.items() if kind in kinds]
    names += [name for name, _ in ours] + ["start" if time == ZERO else "contact"]
    return names[0]
