"""Telling a linked slider's echo from a user's drag.

A slider that is displayed rounds what it is given to its step, and sends that back as a new value.
"""

import weakref
from collections import deque
from typing import Any

# So many times may be on their way back at once.
MOST_AWAITED = 100


class Followers:
    def __init__(self, time: float) -> None:
        self._sliders: weakref.WeakSet[Any] = weakref.WeakSet()
        self._awaited = deque([time], MOST_AWAITED)

    def note(self, observer: Any) -> None:
        """Takes up the widgets that have a step, if the observer is that of a link."""
        link = getattr(observer, "__self__", None)
        for end in (getattr(link, name, None) for name in ("source", "target")):
            if isinstance(end, tuple) and hasattr(end[0], "step"):
                self._sliders.add(end[0])

    def is_echo(self, time: float) -> bool:
        """Is to be asked of every time that is set."""
        # A widget holds this lock while it takes a value from the browser.
        senders = [each for each in self._sliders if getattr(each, "_property_lock", None)]
        for slider in senders:
            nearby = [abs(time - sent) <= 0.5001 * (slider.step or 0) for sent in self._awaited]
            if any(nearby):
                for _ in range(nearby.index(True)):
                    self._awaited.popleft()
                return True
        if senders:
            self._awaited.clear()
        self._awaited.append(time)
        return False
