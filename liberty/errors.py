"""The errors and the warnings that Liberty raises."""

import sys
import traceback
import warnings
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any


class LibertyError(Exception):
    """This is the base class of Liberty's own errors, so catching it catches them all."""


class SceneError(LibertyError, ValueError):
    """A scene, a scene file, an edit or an argument is invalid.

    The message names the thing and the value at fault. This error is also a `ValueError`.
    """

    _row: int | None = None  # of an array argument, if only one is at fault


class TimeError(LibertyError, ValueError):
    """A time or a span of time can't be answered.

    For example, it is not finite, or it is negative in a scene that can't be run backward. This
    error is also a `ValueError`.
    """


class StallError(LibertyError):
    """The motion can't go on, for example because disks are jammed.

    All times before the stall can still be asked for.

    Attributes:
        time (float): The time at which the run stalls.
        disks (tuple[int, ...]): The ids of the disks that are involved.
    """

    def __init__(self, message: str, time: float = float("nan"), disks: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.time = time
        self.disks = tuple(disks)


class FileFormatError(LibertyError):
    """A saved run is damaged, is too new for this version, or is not a saved run at all."""


class SweepError(LibertyError):
    """Some cases of a `sweep` failed. The error holds the results of the others.

    Attributes:
        results (list): The results in the order of the cases, with None for each that failed.
        failures: A dict from the index of each failed case to its exception.
    """

    def __init__(
        self, message: str, results: Iterable[Any] = (), failures: Mapping[int, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.results = list(results)
        self.failures: dict[int, BaseException] = dict(failures or {})


class OverlapWarning(UserWarning):
    """Disks overlap deeply where they are placed. The message names the worst pair."""


class RevisionWarning(UserWarning):
    """A run that was saved under another revision of the physics goes on under the present one.

    What is computed from then on may differ from what the older version would have given.
    """


def warn(message: str, category: type[Warning]) -> None:
    """Points at the user's line, however deep inside Liberty it is called."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    names = (frame.f_globals.get("__name__", "") for frame in frames)
    inside = takewhile(lambda name: name.startswith(("liberty.", "contextlib")), names)
    warnings.warn(message, category, stacklevel=1 + sum(1 for _ in inside))
