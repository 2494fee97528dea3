"""Checking the times and amounts that users give."""

import contextlib
import math
import numbers
import os
from pathlib import Path
from typing import Any

import numpy as np

from liberty.errors import SceneError, TimeError
from liberty.scene.checks import show
from liberty.scene.plan import Floats

LATEST = 1e100
# One result may take this share of the machine's memory, or FALLBACK_BYTES if that is unknown.
RESULT_SHARE = 0.5
FALLBACK_BYTES = 8 * 2**30
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# The bytes that a query spends on each time, apart from its result: copies, and their order.
BYTES_PER_TIME = 32


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, (bool, np.timedelta64))


def _plain(value: Any) -> Any:
    """Converts a NumPy number to Python's, since a narrow one would overflow in the comparisons."""
    is_single = isinstance(value, (np.ndarray, np.generic)) and value.ndim == 0
    return value.item() if is_single and value.dtype.kind in "fiu" else value


def amount(name: str, value: Any) -> float:
    """Checks and returns a number from 0 to infinity."""
    value = _plain(value)
    if not (_is_number(value) and value >= 0):
        raise SceneError(f"{name} must be a number of at least 0, got {show(value)}")
    return float(value) if value < 1e300 else math.inf


def one_time(name: str, value: Any) -> float:
    if type(value) is float and abs(value) <= LATEST:
        return value + 0.0
    value = _plain(value)
    if not (_is_number(value) and abs(value) <= LATEST):
        raise TimeError(f"{name} must be a finite number, within ±{LATEST:g}, got {show(value)}")
    return float(value) + 0.0


def times(value: Any, numbers_each: int = 0) -> tuple[Floats, bool]:
    """Returns an array of times, and whether the value was a single one.

    They are refused before they are read if a result of `numbers_each` numbers for each would not
    fit in memory.
    """
    if isinstance(value, (float, int, str, numbers.Real)) or getattr(value, "ndim", 1) == 0:
        return np.array([one_time("t", value)]), True
    if hasattr(value, "__len__"):
        try:
            count = len(value)
        except OverflowError:  # a range too long for `len`
            count = (value.stop - value.start) // value.step
        require_room(count * (BYTES_PER_TIME + 8 * numbers_each), f"the result for {count:,} times")
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.ndim != 1 or array.dtype.kind not in "fiu":
        raise TimeError(f"t must be a number or a flat list of numbers, got {show(value)}")
    array = array.astype(float) + 0.0
    for wrong in np.flatnonzero(~(np.abs(array) <= LATEST))[:1]:
        one_time(f"t[{wrong}]", float(array[wrong]))
    return array, False


def span(start: Any, stop: Any) -> tuple[float, float]:
    start, stop = one_time("start", start), one_time("stop", stop)
    if stop < start:
        raise TimeError(f"stop must not be before start, got start {start!r} and stop {stop!r}")
    return start, stop


def _machine_bytes() -> int:
    try:
        size = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError, OSError):
        size = int(FALLBACK_BYTES / RESULT_SHARE)
    for path in CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # no container, or no limit
            size = min(size, int(Path(path).read_text()))
    return size


MAX_RESULT = RESULT_SHARE * _machine_bytes()


def require_room(size: float, what: str) -> None:
    if size > MAX_RESULT:
        raise TimeError(
            f"{what} would take {size / 2**30:,.1f} GiB of memory, and one result may take "
            f"{MAX_RESULT / 2**30:.1f} GiB: ask for fewer times or disks, or a shorter span"
        )
