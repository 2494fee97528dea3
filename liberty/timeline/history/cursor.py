"""Keeping a place in a chapter, so that times asked in order cost no playing of its log again."""

import numpy as np

from liberty.core.compile import table
from liberty.core.compile.tables import raw, resized
from liberty.core.log.playback import CURSOR, Playback, seek
from liberty.core.maths.clock import Time
from liberty.core.model.state import SOLVER_TABLES, Tables, live_tables, state_of
from liberty.timeline.history.chapter import Chapter


class Cursor:
    def __init__(self) -> None:
        self.tables: Tables = {}  # those that the playback works on
        self._checkpoint: Tables | None = None
        self._lasting = False
        self._copies: Tables = {}
        self._playback: Playback | None = None
        self._is_whole = False

    def open(self, chapter: Chapter, time: Time) -> Playback:
        """A playback of the chapter that has not passed `time`. Say `keep` when done with it."""
        assert chapter.log is not None
        playback, is_whole, self._is_whole = self._playback, self._is_whole, False
        is_same = self._checkpoint is chapter.checkpoint and self._lasting == chapter.lasting
        if playback is None or not (is_whole and is_same):
            return self._rewind(chapter)
        if playback.cursor.now > time or playback.cursor.entry > len(chapter.log):
            return self._rewind(chapter)
        if playback.log is not chapter.log:
            playback.log = chapter.log
        return playback

    def keep(self) -> None:
        """Says that the playback is whole. One that Ctrl-C cut short is never gone on with."""
        self._is_whole = True

    def at(self, chapter: Chapter, time: Time) -> Playback:
        """A playback that has played all up to and at `time`."""
        playback = self.open(chapter, time)
        seek(playback, time)
        return playback

    def _rewind(self, chapter: Chapter) -> Playback:
        assert chapter.log is not None
        tables, playback, self._playback = dict(chapter.checkpoint), self._playback, None
        for name in live_tables(tables, chapter.lasting):
            if name not in SOLVER_TABLES:
                tables[name] = self._copy_of(name, tables)
        if playback is None:
            state, cursor = state_of(tables), table(CURSOR, 1)
            playback = Playback(state.dimensions, state=state, log=chapter.log, cursor=cursor)
        else:
            playback.log = chapter.log
            for name, values in tables.items():
                if values is not self.tables[name]:
                    setattr(playback.state, name, values)
        playback.cursor.entry, playback.cursor.now = 0, (-np.inf, 0.0)
        self.tables, self._checkpoint, self._lasting = tables, chapter.checkpoint, chapter.lasting
        self._playback = playback
        return playback

    def _copy_of(self, name: str, tables: Tables) -> np.ndarray:
        own = self._copies.get(name)
        if own is None or len(own) != len(tables[name]):
            own = self._copies[name] = resized(tables[name], len(tables[name]))
        elif len(own):
            raw(own)[:] = raw(tables[name])
        return own
