"""Keeping a place in a chapter, so that times asked in order cost no replaying of notes."""

import numpy as np

from liberty.core.compile.tables import Table, plain, raw, resized, table
from liberty.core.log.replay import CURSOR, Reading, play_until
from liberty.core.model.clock import Time
from liberty.core.model.state import Paths, State, paths_of
from liberty.timeline.history.chapter import Chapter


class Reader:
    def __init__(self) -> None:
        self._checkpoint: State | None = None
        self._lasting = False
        self._copies: State = {}
        self._cursor = table(CURSOR, 1)
        self._place = plain(self._cursor)
        self._tables: tuple[Paths, Table, Table] | None = None  # a reading, but for its notes

    def open(self, chapter: Chapter, time: Time) -> Reading:
        """A reading of the chapter that has not passed `time`. Hand it back with `keep`."""
        assert chapter.notes is not None
        tables, self._tables = self._tables, None
        note, high, low, _ = self._place.item()
        same = self._checkpoint is chapter.state and self._lasting == chapter.lasting
        if not (tables and same and (high, low) <= time and note <= len(chapter.notes)):
            tables = self._rewind(chapter)
        return Reading(*tables, chapter.notes, self._cursor)

    def keep(self, reading: Reading) -> None:
        """Says that the reading is whole. One that Ctrl-C cut short is never used again."""
        self._tables = reading.paths, reading.bodies, reading.loads

    def at(self, chapter: Chapter, time: Time) -> Reading:
        """A reading that has played all up to and at `time`."""
        reading = self.open(chapter, time)
        with np.errstate(all="ignore"):
            play_until(reading, time)
        return reading

    def _rewind(self, chapter: Chapter) -> tuple[Paths, Table, Table]:
        state, names = dict(chapter.state), ["motions", "turns", "wraps"]
        if chapter.lasting or state["settings"]["degree"][0] > 2:
            names += ["curves", "status", "loads"]
        for name in names:
            own = self._copies.get(name)
            if own is None or len(own) != len(state[name]):
                own = self._copies[name] = resized(state[name], len(state[name]))
            elif len(own):
                raw(own)[:] = raw(state[name])
            state[name] = own
        self._cursor[0] = (0, -np.inf, 0.0, 0.0)
        self._checkpoint, self._lasting = chapter.state, chapter.lasting
        return paths_of(state), state["bodies"], state["loads"]
