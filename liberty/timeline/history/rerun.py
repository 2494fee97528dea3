"""Running the engine through a chapter again, for what the log does not hold: the links."""

from liberty.core.model import outcomes
from liberty.core.model.clock import Time, just_after
from liberty.core.model.state import Tables
from liberty.engine.engine import Engine
from liberty.engine.stalls import stall_error, stall_of
from liberty.timeline.history.archive import draft_from
from liberty.timeline.history.history import History
from liberty.timeline.history.retention import USUAL_ENTRIES


class Rerun:
    """It keeps its engine, so that times asked in order cost only the way between them."""

    def __init__(self) -> None:
        self._last: tuple[Tables, Time, Engine] | None = None

    def engine_at(self, history: History, time: Time) -> Engine | None:
        """An engine that has run up to and at `time`, or None if nothing lasts in that chapter."""
        if not history.chapter_at(time).lasting:
            return None
        chapter, last, self._last = history.resumable_chapter_at(time), self._last, None
        if chapter.is_archived:
            assert history.archive
            history.archive.warn(time)
            engine = Engine(draft_from(chapter, history.plan, just_after(time)).finish())
            _run(engine, history, engine.now)
            return engine
        goes_on = last and last[0] is chapter.checkpoint and last[1] <= time
        engine = last[2] if last and goes_on else Engine(chapter.checkpoint)
        _run(engine, history, time)
        self._last = chapter.checkpoint, time, engine
        return engine


def _run(engine: Engine, history: History, time: Time) -> None:
    engine.new_log(USUAL_ENTRIES)
    while (outcome := engine.run(time)) != outcomes.ARRIVED:
        if outcomes.is_stall(outcome):
            raise stall_error(history.plan, history.sign, engine.now, *stall_of(engine, outcome))
        engine.new_log(USUAL_ENTRIES)
