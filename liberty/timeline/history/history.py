"""The run of one plan from time 0 on: computing chapters, replaying them and letting them go."""

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from liberty.core.compile.tables import resized
from liberty.core.log import writer as journal
from liberty.core.log.entries import NOTE
from liberty.core.model.clock import HAIR, Time
from liberty.core.model.state import State
from liberty.core.shapes.obstacles import Obstacles
from liberty.engine.draft import Draft, empty_state
from liberty.engine.edits import add_first_contents, apply_edit
from liberty.engine.engine import Engine
from liberty.engine.placement import start_engine
from liberty.engine.stalls import stall_error
from liberty.errors import LibertyError, SceneError, StallError
from liberty.scene.plan import Plan
from liberty.timeline.history.chapter import Chapter, Shelf, just_after, just_before, weight_of

ZERO: Time = (0.0, 0.0)

# A chapter's notes weigh this many times its checkpoint. More saves memory; less speeds a query.
NOTES_PER_CHECKPOINT = 2.2
# Shorter chapters than this would show Python's price.
USUAL_NOTES = 32_768
FEWEST_NOTES = 64
# Shares of the bytes: for one chapter's notes, for checkpoints without notes, for computing ahead.
TAPE_SHARE, BARE_SHARE, AHEAD_SHARE = 1 / 8, 1 / 2, 1 / 4


class Frontier(NamedTuple):
    """All before `stop` has been computed at some time, with so many impacts and segments."""

    stop: Time
    impacts: int
    segments: int


def frontier_at(stop: Time, state: State) -> Frontier:
    clock = state["clock"]
    return Frontier(stop, clock["impacts"].item(), clock["segments"].item())


def least_bytes(state: State) -> int:
    """Room for the first checkpoint, two more, and the notes of two chapters."""
    checkpoints = sum(values.nbytes for values in state.values()) + 3 * weight_of(state)
    return math.ceil((checkpoints + 4 * FEWEST_NOTES * NOTE.itemsize) / (1 - 2.5 * TAPE_SHARE))


class History:
    """One engine serves all times: it is moved to a checkpoint when a time lies elsewhere."""

    def __init__(self, plan: Plan, max_bytes: float) -> None:
        self.plan = plan
        self.max_bytes = max_bytes  # decides where chapters end, so it never changes
        self.budget = max_bytes
        self.shelf = Shelf()
        self.frontier = Frontier(ZERO, 0, 0)
        self.failure: tuple[Time, LibertyError] | None = None
        # If set, nothing can be recomputed, so nothing is dropped, and this is raised instead.
        self.refusal: LibertyError | None = None
        # Notes outside these spans are dropped; when bytes run short, those far from `focus`.
        self.wanted: list[tuple[float, float]] = [(0.0, math.inf)]
        self.focus = (0.0, 0.0)
        self.simulated = self.seconds = 0.0
        self.warns = True
        self._engine: Engine | None = None
        self._open: Chapter | None = None  # the chapter that the engine writes
        self._obstacles: Obstacles | None = None

    def copy(self) -> "History":
        """The two share their chapters, which never change, but no engine."""
        twin = copy.copy(self)
        twin._engine = twin._open = twin._obstacles = None
        twin.shelf = copy.copy(self.shelf)
        twin.shelf.recount()
        return twin

    def release(self) -> None:
        """Lets the engine go, and with it the claim on the chapter that it writes."""
        self._engine = self._open = None

    def make_room(self, size: float) -> None:
        """Gives up so many bytes to the other direction of time, if it can."""
        if not self.refusal:
            with self._recovering():
                self.release()
                self._fit_budget((), self.shelf.bytes - size)

    def begin(self) -> None:
        """Makes the first chapter. A scene that is impossible at time 0 raises here."""
        with self._recovering():
            self._seek(ZERO)
        if self.failure:
            raise copy.copy(self.failure[1])

    def chapter_at(self, time: Time, ahead: Time | None = None) -> Chapter:
        """The chapter that answers `time`. If it has to be computed, so it is up to `ahead`."""
        ahead = max(time, ahead or time)
        chapter = self.shelf.at(time)
        if chapter and chapter.covers(time) and (chapter.closed or ahead < chapter.stop):
            return chapter
        if chapter and chapter.covers(time) and self.refusal:
            return chapter
        self.reach(time, math.inf, ahead)
        chapter = self.shelf.at(time)
        if chapter and chapter.covers(time):
            return chapter
        assert self.failure is not None
        raise copy.copy(self.failure[1])

    def reach(self, time: Time, deadline: float, ahead: Time | None = None) -> bool:
        """Works until `time` is covered or a failure is in the way (True), or until `deadline`."""
        ahead = ahead or time
        while not self._has_reached(time, ahead):
            if self.refusal:
                raise copy.copy(self.refusal)
            with self._recovering():
                self._seek(time)
                if self._engine:
                    self._step(ahead)
                    self.prune(time)
            if perf_counter() >= deadline:
                return self._has_reached(time, ahead)
        return True

    def cover(self, start: Time, stop: Time, deadline: float) -> bool:
        """Like `reach` for a whole span, or for as much of it as the bytes allow."""
        self.focus = (start[0], stop[0])
        while True:
            end, size = self.covered_from(start, stop)
            failed = self.failure is not None and self.failure[0] <= end
            if end > stop or failed or size >= AHEAD_SHARE * self.budget:
                return True
            arrived = self.reach(end, deadline, stop)
            new_end, _ = self.covered_from(start, stop)
            if new_end < end:  # the bytes hold no more: the span's start had to go
                return True
            if not arrived or perf_counter() >= deadline:
                return new_end > stop

    def covered_from(self, time: Time, limit: Time) -> tuple[Time, int]:
        """The first time from `time` on that is not covered, if before `limit`, and the bytes."""
        chapter, size = self.shelf.at(time), 0
        while chapter and chapter.covers(time) and time <= limit:
            size += (chapter.tape_bytes + weight_of(chapter.state)) * chapter.closed
            time, chapter = chapter.stop, self.shelf.logged.get(chapter.stop)
        return time, size

    def covered_until(self, time: Time) -> Time:
        """The start of the covered span that holds `time`."""
        for start in self.shelf.logged.irange(maximum=time, reverse=True):
            if self.shelf.logged[start].stop < time:
                break
            time = start
        return time

    @property
    def end(self) -> Time:
        """All before this has been computed at some time."""
        logged = self.shelf.logged
        return max(self.frontier.stop, logged.peekitem()[1].stop if logged else ZERO)

    def count_to_end(self) -> None:
        """An edit cuts a chapter short. Only a replay of it tells the counts at the cut."""
        while self.frontier.stop < self.end and not self.refusal:
            if self.failure and self.failure[0] < self.end:  # the chapter came from an altered file
                return
            with self._recovering():
                last = just_before(self.end)
                self._seek(last)
                self._step(last)

    @property
    def working_at(self) -> float:
        return self._open.stop[0] if self._open else 0.0

    def rewrite(self, plan: Plan, time: float) -> None:
        """Takes up a plan that differs from the present one only from `time` on."""
        cut = (time, 0.0)
        with self._recovering():
            for start in list(self.shelf.chapters.irange(minimum=cut)):
                self.shelf.remove(self.shelf.chapters[start])
            last = self.shelf.at(cut)
            # An engine that stopped at the cut may be in the midst of that instant's events.
            if self._open and self._open.stop >= cut:
                self.release()
            if last and last.notes is not None and last.stop >= cut and last is not self._open:
                self.shelf.put(replace(last, stop=cut, closed=False))
            if self.failure and self.failure[0] >= cut:
                self.failure = None
            if self.frontier.stop >= cut:
                self.frontier = (
                    frontier_at(last.start, last.state) if last else Frontier(ZERO, 0, 0)
                )
            self.plan = plan

    def prune(self, keep: Time) -> None:
        """Drops notes that are not wanted or do not fit, but not those that answer `keep`."""
        if not self.refusal:
            with self._recovering():
                kept = (self._open, self.shelf.at(keep))
                self._drop_unwanted(kept)
                self._fit_budget(kept, self.budget)

    def _drop_unwanted(self, kept: tuple[Chapter | None, ...]) -> None:
        low = -math.inf  # of the gap before each wanted span
        for high, next_low in (*sorted(self.wanted), (math.inf, math.inf)):
            for start in list(self.shelf.logged.irange((low, math.inf), (high, 0.0))):
                chapter = self.shelf.logged[start]
                if chapter.stop[0] < high and chapter not in kept:
                    self.shelf.drop_notes(chapter)
            low = max(low, next_low)

    def _fit_budget(self, kept: tuple[Chapter | None, ...], budget: float) -> None:
        shelf = self.shelf
        while shelf.bare_bytes > BARE_SHARE * self.budget and shelf.thin():
            pass
        while shelf.bytes > budget:
            farthest = self._farthest(kept)
            if farthest:
                shelf.drop_notes(farthest)
            elif not shelf.thin():
                break

    def _farthest(self, kept: tuple[Chapter | None, ...]) -> Chapter | None:
        logged = self.shelf.logged.values()
        ends = [chapter for chapter in (*logged[:3], *logged[-3:]) if chapter not in kept]
        low, high = self.focus
        return max(ends, key=lambda c: max(low - c.stop[0], c.start[0] - high), default=None)

    def _has_reached(self, time: Time, ahead: Time) -> bool:
        if self.failure and self.failure[0] <= time:
            return True
        chapter = self.shelf.at(time)
        if not (chapter and chapter.covers(time)):
            return False
        failed = self.failure is not None and self.failure[0] <= chapter.stop
        return chapter.closed or ahead < chapter.stop or failed

    @contextmanager
    def _recovering(self) -> Iterator[None]:
        """Ctrl-C can land between any two lines. The chapters stay true; the rest is redone."""
        try:
            yield
        except BaseException:
            self.release()
            self.shelf.recount()
            raise

    def _seek(self, time: Time) -> None:
        """Puts the engine at the latest point from which it can run to `time`."""
        nearest = self.shelf.at(time)
        if nearest is None:
            draft = Draft(empty_state(self.plan), self.plan, 0.0)
            self._edit(draft, 0)
        elif not (self._open and nearest.start <= self._open.start <= time):
            self._engine = None  # frees its memory first
            self._begin(nearest.number, Engine(nearest.state, self._obstacles), nearest.state)

    def _begin(self, number: int, engine: Engine, state: State) -> None:
        wanted = max(NOTES_PER_CHECKPOINT * weight_of(state) / NOTE.itemsize, USUAL_NOTES)
        allowed = max(TAPE_SHARE * self.max_bytes / NOTE.itemsize, FEWEST_NOTES)
        engine.new_tape(int(min(wanted, allowed)))
        self._engine, self._obstacles = engine, engine.world.obstacles
        self._open = Chapter(number, engine.now, engine.now, state)
        self._shelve(engine.now, closed=False)

    def _shelve(self, stop: Time, closed: bool) -> None:
        """Records how far the open chapter has come, unless the shelf's copy goes further."""
        engine, chapter = self._engine, self._open
        assert engine and chapter
        stop, notes, size = max(stop, chapter.stop), engine.notes, engine.tape.nbytes
        if closed and notes.nbytes < 0.9 * size:
            notes, size = resized(notes, len(notes)), notes.nbytes
        lasting = len(engine.state["rests"]) > 0
        self._open = Chapter(
            chapter.number, chapter.start, stop, chapter.state, notes, size, closed, lasting
        )
        held = self.shelf.chapters.get(chapter.start)
        if closed or held is None or held.notes is None or (held.stop <= stop and not held.closed):
            self.shelf.overwrite(self._open)
        if stop >= self.frontier.stop:
            self.frontier = frontier_at(stop, engine.state)

    def _step(self, target: Time) -> None:
        engine, chapter = self._engine, self._open
        assert engine and chapter
        edits, done = self.plan.edits, int(engine.state["clock"]["edits"][0])
        edit_time = edits[done].time if done < len(edits) else math.inf
        limit = min(target, (edit_time, -HAIR))
        began, work = perf_counter(), engine.run(limit)
        stop = just_after(limit) if work == journal.ARRIVED else engine.now
        at_edit = work == journal.ARRIVED and (edit_time, 0.0) <= target
        self._shelve(stop, closed=at_edit or work == journal.CHAPTER_FULL)
        if at_edit:
            self._edit(Draft(engine.checkpoint(), self.plan, edit_time), chapter.number + 1)
        elif work == journal.CHAPTER_FULL:
            self._begin(chapter.number + 1, engine, engine.checkpoint())
        elif work >= journal.JAMMED:
            self._fail(stop, stall_error(engine, work, self.plan))
        self.simulated += max(stop[0] - chapter.stop[0], 0.0)
        self.seconds += perf_counter() - began

    def _edit(self, draft: Draft, number: int) -> None:
        """Opens the chapter that starts with all the edits at the draft's time."""
        self.release()
        edits = self.plan.edits
        try:
            if number == 0:
                add_first_contents(draft)
            while (done := draft.state["clock"]["edits"][0]) < len(edits):
                if edits[done].time != draft.time:
                    break
                apply_edit(draft, edits[done])
            is_first_visit = self.frontier.stop <= (draft.time, 0.0)
            state, engine = start_engine(draft, self._obstacles, self.warns and is_first_visit)
        except SceneError as error:
            self._fail((draft.time, 0.0), error)
        else:
            self._begin(number, engine, state)

    def _fail(self, time: Time, error: SceneError | StallError) -> None:
        self.failure = time, error.with_traceback(None)
        self.release()
