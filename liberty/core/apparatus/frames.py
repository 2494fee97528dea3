"""A disk's path in the frame of an obstacle that has a device.

Shaking is expanded as a series, one radian at a time. Each such radian is a *window*. Windows lie
on a fixed grid, so a time of impact does not depend on when it was asked for.
"""

import numpy as np

from liberty.core.language import Record, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.clock import INF, NEVER, ZERO, Time, between
from liberty.core.maths.polynomials import Path, difference
from liberty.core.model.devices import is_shaken, offset_at
from liberty.core.model.paths import is_curving, path_at
from liberty.core.model.state import State
from liberty.core.roots.finder import RootFinder


@outline
def window_at(device: Record, time: Time) -> tuple[Time, Time]:
    """Returns the start and the end of the window that holds a time."""
    if not is_shaken(device):
        return ZERO, NEVER
    rate, instant = device.frequency, time[0] if time[1] >= 0.0 else np.nextafter(time[0], -INF)
    count = np.floor(rate * instant)
    count += int((count + 1.0) / rate <= instant) - int(count / rate > instant)
    end = max((count + 1.0) / rate, np.nextafter(instant, INF))
    return (count / rate, 0.0), (float(end), 0.0)


@outline
def path_in_frame(state: State, disk: int, device: Record, time: Time) -> Path:
    path = path_at(state, disk, time)
    return difference(path, offset_at(state, device, time), zero(path.position))


@outline
def finder_in_frame(
    state: State, plain: RootFinder, series: RootFinder, disk: int, device: Record, start: Time
) -> RootFinder:
    """Returns the root finder for `path_in_frame`, from `start` to the end of its window."""
    if not (is_shaken(device) or is_curving(state, disk)):
        return plain
    series.follow_in_frame(state, disk, device, start, between(start, window_at(device, start)[1]))
    return series
