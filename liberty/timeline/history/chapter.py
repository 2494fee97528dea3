"""A chapter of the timeline, and the shelf that keeps chapters within a number of bytes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sortedcontainers import SortedDict

from liberty.core.compile.tables import Table, raw
from liberty.core.log.entries import INSTANT
from liberty.core.model.clock import Time
from liberty.core.model.state import State, changing_tables

# What Python spends on a chapter beside its arrays' contents.
OVERHEAD = 3000
BEFORE_ALL: Time = (-1.0, 0.0)


@dataclass(eq=False)
class Chapter:
    """A checkpoint from just before the events at `start`, and the notes of what followed.

    With its notes it answers the times from `start` up to, but not at, `stop`.
    """

    number: int
    start: Time
    stop: Time
    state: State
    notes: Table | None = None
    tape_bytes: int = 0  # of the buffer that holds the notes
    closed: bool = False  # whether the next chapter starts at `stop`
    lasting: bool = False  # whether the notes may speak of lasting contact or bonds

    def covers(self, time: Time) -> bool:
        return self.notes is not None and self.start <= time < self.stop

    def without_notes(self) -> "Chapter":
        return replace(self, notes=None, tape_bytes=0, stop=self.start, closed=False)

    def notes_within(self, since: Time, until: Time) -> Table:
        """The notes from just after `since` up to and at `until`."""
        assert self.notes is not None
        places, times = instants_of(self.notes)
        limits = np.searchsorted(times, [complex(*since), complex(*until)], "right")
        first, last = np.append(places, len(self.notes))[limits]
        return self.notes[first:last]


def instants_of(notes: Table) -> tuple[Table, Table]:
    """Where each instant starts, and its time as a complex number: those sort as times do."""
    places = np.flatnonzero(notes["kind"] == INSTANT)
    times = np.empty(len(places), complex)
    times.real, times.imag = notes["first"][places], notes["second"][places]
    return places, times


def same_bits(first: Table, second: Table) -> bool:
    return first is second or np.array_equal(raw(first), raw(second))


def just_before(time: Time) -> Time:
    return time[0], math.nextafter(time[1], -math.inf)


def just_after(time: Time) -> Time:
    return time[0], math.nextafter(time[1], math.inf) + 0.0


def earliest_double(time: Time) -> float:
    """The smallest double that is not before `time`."""
    return math.nextafter(time[0], math.inf) if time[1] > 0 else time[0]


def last_double_before(time: Time) -> float:
    return time[0] if time[1] > 0 else math.nextafter(time[0], -math.inf)


def weight_of(state: State) -> int:
    """The bytes of a checkpoint that it cannot share with the one before."""
    return OVERHEAD + sum(state[name].nbytes for name in changing_tables(state))


class Shelf:
    """Chapters by their start. A checkpoint outlives its notes if `stride` divides its number."""

    def __init__(self) -> None:
        self.chapters = SortedDict()
        self.logged = SortedDict()  # those with notes
        self.stride = 1
        self.bytes = 0
        self.bare_bytes = 0  # of the checkpoints without notes
        self._users: dict[int, int] = {}  # how many checkpoints share each table

    def __iter__(self) -> Iterator[Chapter]:
        return iter(self.chapters.values())

    def at(self, time: Time) -> Chapter | None:
        """The last chapter that starts no later than `time`."""
        place = self.chapters.bisect_right(time)
        return self.chapters.peekitem(place - 1)[1] if place else None

    def put(self, chapter: Chapter) -> None:
        held = self.chapters.get(chapter.start)
        self.chapters[chapter.start] = chapter
        if chapter.notes is not None:
            self.logged[chapter.start] = chapter
        else:
            self.logged.pop(chapter.start, None)
        self._count(chapter, 1)
        if held:
            self._count(held, -1)
        if not (held and held.state is chapter.state):
            self._count_tables(chapter.state, 1)
            self._count_tables(held.state if held else {}, -1)

    def remove(self, chapter: Chapter) -> None:
        self.logged.pop(chapter.start, None)
        del self.chapters[chapter.start]
        self._count(chapter, -1)
        self._count_tables(chapter.state, -1)

    def overwrite(self, chapter: Chapter) -> None:
        """Also removes chapters that start inside this one: a loaded run's may end elsewhere."""
        for start in list(self.chapters.irange(chapter.start, chapter.stop, (False, False))):
            self.remove(self.chapters[start])
        self.put(chapter)

    def drop_notes(self, chapter: Chapter) -> None:
        if chapter.number % self.stride:
            self.remove(chapter)
        else:
            self.put(chapter.without_notes())

    def thin(self) -> bool:
        """Keeps only every other checkpoint, from now on too. False if only the first is left."""
        bare = [chapter for chapter in self if chapter.notes is None and chapter.number > 0]
        if bare:
            self.stride *= 2
        for chapter in bare:
            if chapter.number % self.stride:
                self.remove(chapter)
        return bool(bare)

    def recount(self) -> None:
        """Makes all else agree with `chapters` again, after an interruption."""
        chapters = list(dict.values(self.chapters))
        self.chapters, self.logged, self._users = SortedDict(), SortedDict(), {}
        self.bytes = self.bare_bytes = 0
        for chapter in chapters:
            self.put(chapter)

    def _count(self, chapter: Chapter, sign: int) -> None:
        self.bytes += sign * (OVERHEAD + chapter.tape_bytes)
        if chapter.notes is None:
            self.bare_bytes += sign * weight_of(chapter.state)

    def _count_tables(self, state: State, sign: int) -> None:
        for values in state.values():
            users = self._users.pop(id(values), 0) + sign
            if users:
                self._users[id(values)] = users
            if users == (sign > 0):  # its first user has come, or its last has gone
                self.bytes += sign * values.nbytes
