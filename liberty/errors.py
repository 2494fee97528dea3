"""The errors and the warnings that Liberty raises."""

import sys
import traceback
import warnings
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any


class LibertyError(Exception):
    """The base of every error that Liberty raises on purpose."""


class SceneError(LibertyError, ValueError):
    """A scene, an edit or a setting is invalid."""

    _row: int | None = None  # of an array argument, if only one is at fault


class TimeError(LibertyError, ValueError):
    """A time or a span cannot be answered."""


class StallError(LibertyError):
    """The motion cannot go on: `disks` are jammed at `time`. All before it stays readable."""

    def __init__(self, message: str, time: float = float("nan"), disks: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.time = time
        self.disks = tuple(disks)


class FileFormatError(LibertyError):
    """A saved run is damaged, too new, or not a saved run at all."""


class SweepError(LibertyError):
    """Cases failed. `failures` has their errors by index, and `results` has None for them."""

    def __init__(
        self, message: str, results: Iterable[Any] = (), failures: Mapping[int, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.results = list(results)
        self.failures: dict[int, BaseException] = dict(failures or {})


class OverlapWarning(UserWarning):
    """Disks overlap deeply where they are placed."""


class RevisionWarning(UserWarning):
    """A saved run of another physics revision goes on under the present one."""


def warn(message: str, category: type[Warning]) -> None:
    """Points at the user's line, however deep inside Liberty it is called."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    names = (frame.f_globals.get("__name__", "") for frame in frames)
    inside = takewhile(lambda name: name.startswith(("liberty.", "contextlib")), names)
    warnings.warn(message, category, stacklevel=1 + sum(1 for _ in inside))
