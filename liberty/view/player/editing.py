"""A player's edits: each gesture is tried out before it is kept, and undo stops where it began."""

import math
import re

from liberty.errors import LibertyError, SceneError
from liberty.scene.editor import label_of
from liberty.timeline.timeline import Timeline
from liberty.view.player.gestures import Gestures
from liberty.view.player.wire import Message

# Seconds of computing for seeing that a run still gets to its last edit, and then that it goes on.
EDITS_BUDGET, TRIAL_BUDGET = 4.0, 0.15
MOST_LABELS = 3
# An error's way out is for someone who has made the edit, and a refused one has not been made.
_ADVICE = re.compile(r"(: (move|give) |\. [A-Z]).*", re.DOTALL)


class Editing:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self._contents = timeline, timeline.scene._contents
        self._shown = self._contents.edits.copy()

    @property
    def can_undo(self) -> bool:
        edits, shown = self._contents.edits, self._shown
        return len(edits) > len(shown) or bool(edits and edits[-1] is not shown[len(edits) - 1])

    def undo(self) -> str:
        if not self.can_undo:
            raise SceneError("Nothing is left to undo: this is the scene that was shown.")
        words = self._last_call()
        self.timeline.undo()
        return f"Undone: {words}"

    def redo(self) -> str:
        if not self.timeline.undone:
            raise SceneError("There is nothing to redo.")
        self.timeline.redo()
        return f"Redone: {self._last_call()}"

    def make(self, time: float, edits: list[Message], until: float) -> None:
        """Refuses a gesture that stops the run by `until`, or by its last edit."""
        timeline, calls, undone = self.timeline, len(self._contents.calls), self.timeline.undone[:]
        editor = timeline.at(time)
        with editor._call():
            gestures = Gestures(timeline, editor)
            for edit in edits:
                gestures.make(**edit)
        if len(self._contents.calls) == calls:
            return
        until = max(until, timeline.plan.edits[-1].time)
        if (failure := self._failure(time, until)) is None:
            return
        (when, error), _ = failure, timeline.undo()
        old = self._failure(when, until)
        if old and (old[0] <= when or not isinstance(error, SceneError)):
            return timeline.redo()
        timeline.undone[:] = undone
        why = "" if when == time and isinstance(error, SceneError) else ", since the run would stop"
        raise SceneError(f"Not done{why}: {_ADVICE.sub('', str(error))}.")

    def _failure(self, surely: float, hopefully: float) -> tuple[float, LibertyError] | None:
        """The run's, if it is met on the way to the first time, or soon after to the second."""
        timeline = self.timeline
        timeline.prepare(surely, surely, math.inf)
        for edit in timeline.plan.edits[-1:]:
            timeline.prepare(edit.time, edit.time, EDITS_BUDGET)
        timeline.prepare(hopefully, hopefully, TRIAL_BUDGET)
        return timeline.failure if timeline.failure and timeline.failure[0] <= hopefully else None

    def _last_call(self) -> str:
        call, plan = self._contents.calls[-1], self.timeline.plan
        edits = self._contents.edits[call.before.edits :]
        labels = list(dict.fromkeys(label_of(edit, plan) for edit in edits))
        more = ["more"] * (len(labels) > MOST_LABELS)
        return f"{', and '.join(labels[:MOST_LABELS] + more)} at t = {call.time:.7g}."
