"""The tables of a saved run, format 2. Nothing here may change without a new format.

They hold what playback needs, and what any physics needs to go on. The scene gives the rest.
"""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Stored = dict[str, NDArray[Any]]  # tables by name; one with no rows is left out

_PAIR = ("<f8", (2,))  # a vector, or a time as (high, low)


def _table(**columns: Any) -> np.dtype:
    return np.dtype(list(columns.items()))


CHECKPOINT = {
    "globals": _table(
        gravity=_PAIR, degree="<i8", length="<f8", impacts="<i8", segments="<i8", rattle="<i8"
    ),
    "motions": _table(start=_PAIR, position=_PAIR, velocity=_PAIR),
    "modes": _table(mode="i1", lead="<f8"),
    "curves": _table(t2=_PAIR, t3=_PAIR, t4=_PAIR, t5=_PAIR),
    "series": _table(duration="<f8", order="<i8", jerk="<f8", terms=("<f8", (19, 2))),
    "turns": _table(angle="<f8", spin="<f8", t2="<f8", t3="<f8", t4="<f8", t5="<f8"),
    "wraps": _table(periods=("<i4", (2,))),
    "forces": _table(
        since="<f8", t0=_PAIR, t1=_PAIR, t2=_PAIR, t3=_PAIR, born="<f8", angular=("<f8", (4,))
    ),
    "loads": _table(force="<f8", energy="<f8"),
    "tensions": _table(count="<i8", terms=("<f8", (18,))),
    "links": _table(kind="i1", a="<i4", b="<i4", bond="<i8", length="<f8", periods=("<i4", (2,))),
}
LOG = _table(kind="u1", subject="<i4", first="<f8", second="<f8")


class Mode(IntEnum):
    ABSENT = 0
    FREE = 1
    TICKED = 2
    ASLEEP = 3
    ROLLING = 4
    FIXED = 5
    SERIES = 6


class LinkKind(IntEnum):
    LINEAR = 0
    INVERSE = 1
    ROD = 2
    ROPE = 3
    GHOST = 4


class EntryKind(IntEnum):
    INSTANT = 0
    HIT = 1
    STRUCK = 2
    STEP = 3
    VELOCITY = 4
    CROSS = 5
    MODE = 6
    SPIN = 7
    PARABOLA = 8
    TICK = 9
    IMPACT = 10
    PARTNER = 11
    BOND_LOAD = 12
    BREAK = 13
    EXPANSION = 14
    POSITION = 15
    SERIES_TERM = 16
    TENSION_TERMS = 17
    JOIN = 18
