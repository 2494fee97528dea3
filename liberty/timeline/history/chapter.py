"""A chapter of the timeline: a checkpoint, and the log of what followed."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from liberty.core.language import Table
from liberty.core.log import entries
from liberty.core.maths.clock import Time, just_before
from liberty.core.model.state import PHYSICS_REVISION, Tables, is_lasting, live_tables
from liberty.engine.working import with_contact_paths

# The bytes that Python spends on a chapter, apart from its arrays' contents.
OVERHEAD = 2900
BEFORE_ALL: Time = (-1.0, 0.0)


class Frontier(NamedTuple):
    """Everything before `stop` has been computed at some time, with these counts."""

    stop: Time
    impacts: int
    segments: int


@dataclass(eq=False)
class Chapter:
    """The checkpoint is from after the edits at `start`, and before the events there.

    With its log, a chapter answers the times from `start` up to, but not at, `stop`.
    """

    number: int
    start: Time
    stop: Time
    checkpoint: Tables
    log: Table | None = None
    log_bytes: int = 0  # of the buffer that holds the log
    closed: bool = False  # whether the engine has nothing to add to it
    lasting: bool = False  # whether the log may speak of lasting contact or bonds
    grown_tables: Tables = field(default_factory=dict)  # as of `stop`, if the log has edits
    # These two differ from their defaults only in a chapter from a file.
    resumable: bool = True  # whether the checkpoint has all that the engine needs
    revision: int = PHYSICS_REVISION  # the physics that is needed to compute it again

    @property
    def is_archived(self) -> bool:
        return self.revision != PHYSICS_REVISION

    def opening(self) -> Tables:
        """The tables that its log is played onto."""
        return with_contact_paths(self.checkpoint) if self.lasting else self.checkpoint

    def covers(self, time: Time) -> bool:
        return self.log is not None and self.start <= time < self.stop

    def without_log(self) -> "Chapter":
        return replace(self, log=None, log_bytes=0, stop=self.start, closed=False, grown_tables={})

    def cut_at(self, time: Time, disks: int, closed: bool) -> "Chapter":
        """Cuts the chapter short, for a plan of this many disks that differs from `time` on."""
        grown_tables = self.grown_tables
        if grown_tables and len(grown_tables["bodies"]) > disks:
            rows = np.searchsorted(grown_tables["field_targets"]["disk"], disks)
            sizes = {"bodies": disks, "target_ranges": disks, "field_targets": rows}
            grown_tables = {
                name: values[: sizes.get(name)] for name, values in grown_tables.items()
            }
        return replace(self, stop=min(self.stop, time), grown_tables=grown_tables, closed=closed)

    def continues(self, earlier: "Chapter") -> bool:
        """Whether a playback of `earlier` can go on with this. A buffer's entries never change."""
        assert self.log is not None and earlier.log is not None
        is_alike = (self.lasting, bool(self.grown_tables)) == (
            earlier.lasting,
            bool(earlier.grown_tables),
        )
        is_same = self.log is earlier.log or self.log.base is earlier.log.base is not None
        return is_alike and is_same and self.checkpoint is earlier.checkpoint

    def before_events_at(self, time: Time) -> "Chapter":
        """Returns the chapter with its log only up to the edits at `time`."""
        assert self.log is not None
        count = len(self.log_within(BEFORE_ALL, just_before(time)))
        instant = (just_before(time), time)
        of_edits = np.count_nonzero(is_of_edit(self.log_within(*instant)))
        return replace(self, log=self.log[: count + (1 + of_edits if of_edits else 0)])

    def log_within(self, since: Time, until: Time) -> Table:
        """Returns the entries from just after `since` up to and at `until`."""
        assert self.log is not None
        places, times = instants_of(self.log)
        limits = np.searchsorted(times, [complex(*since), complex(*until)], "right")
        first, last = np.append(places, len(self.log))[limits]
        return self.log[first:last]

    def counted_to(self, stop: Time) -> Frontier:
        """Returns the counts from time 0 up to, but not at, a time no later than its own stop."""
        log, (_, impacts, segments) = self.log_within(BEFORE_ALL, just_before(stop)), self.first
        kinds = log["kind"]
        impacts += int(np.count_nonzero((kinds == entries.HIT) | (kinds == entries.IMPACT)))
        # A disk starts one segment in an instant, however many entries speak of it.
        starting = np.flatnonzero(entries.starts_segment(kinds))  # type: ignore[arg-type]
        instants = np.cumsum(kinds == entries.INSTANT)[starting] - 1
        disks = log["subject"][starting]
        first = np.unique(instants << 32 | disks, return_index=True)[1]
        times = log["time"][kinds == entries.INSTANT][instants[first]]
        starts = self.checkpoint["motions"]["start"]
        is_new = (times != starts[np.minimum(disks[first], len(starts) - 1)]).any(axis=1)
        is_new &= ~is_of_edit(log)[starting[first]]
        segments += int(is_new.sum() + log["first"][kinds == entries.EDIT].sum())
        return Frontier(stop, impacts, segments)

    @property
    def first(self) -> Frontier:
        return frontier_at(self.start, self.checkpoint)


def frontier_at(stop: Time, tables: Tables) -> Frontier:
    clock = tables["clock"][0]
    return Frontier(stop, clock.impacts, clock.segments)


def instants_of(log: Table) -> tuple[Table, Table]:
    """Returns where each instant starts, and its time as a complex number, for sorting."""
    places = np.flatnonzero(log["kind"] == entries.INSTANT)
    return places, log["time"][places].view(complex)[:, 0]


def is_of_edit(log: Table) -> Table:
    """Returns a mask of the entries that belong to edits."""
    starts, steps = np.flatnonzero(log["kind"] == entries.EDIT), np.zeros(len(log) + 1, np.int8)
    steps[starts] = 1
    steps[starts + 1 + log["subject"][starts]] -= 1
    return np.cumsum(steps[:-1], dtype=np.int8) > 0


def weight_of(checkpoint: Tables) -> int:
    """Returns the bytes of a checkpoint that it cannot share with the one before."""
    own = live_tables(checkpoint, is_lasting(checkpoint))
    return OVERHEAD + sum(checkpoint[name].nbytes for name in own)
