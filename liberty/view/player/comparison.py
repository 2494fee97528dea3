"""Finding, a stretch at a time, where the run that is shown parts from the other."""

from liberty.core.maths.clock import rounded_up
from liberty.timeline.compare.divergence import first_divergence
from liberty.timeline.timeline import Timeline
from liberty.view.player.wire import Message
from liberty.view.readings import Activity

# So many segments are compared at once.
STRETCH_SEGMENTS = 100_000


class Comparison:
    def __init__(self, timeline: Timeline, other: Timeline) -> None:
        self._runs = timeline, other
        self._versions: list[int] = []
        self._until: float | None = None  # they are the same up to and at this time
        self._found: Message | None = None

    def advance(self, limit: float) -> bool:
        """Compares some more of what has been computed up to `limit`. Says whether work is left."""
        own, other = self._runs
        self._forget_if_edited()
        ends = [run.failure[0] if run.failure else run.frontier for run in self._runs]
        goal, since = min(limit, *ends), self._until or 0.0
        if self._found or (self._until is not None and goal <= since):
            return False
        until = min(goal, since + Activity(own).length_of(STRETCH_SEGMENTS, since, 1))
        until = until if until > since else goal
        with own.lock, other.lock:
            found = first_divergence(own.forward, other.forward, (until, 0.0), (since, 0.0))
        self._until = until
        if found:
            self._found = {"time": rounded_up(found.time), "disk": found.disk, "event": found.event}
        return not found and until < goal

    def _forget_if_edited(self) -> None:
        if self._versions != (versions := [run.version for run in self._runs]):
            self._versions, self._until, self._found = versions, None, None

    def describe(self) -> Message:
        self._forget_if_edited()
        failure = self._runs[1].failure
        return {
            "sameUntil": self._until,
            "difference": self._found,
            "failure": failure and {"time": failure[0], "message": str(failure[1])},
        }
