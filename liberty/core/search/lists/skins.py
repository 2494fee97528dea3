"""A disk's skin: which others overlap it, and for how long the disk stays inside it."""

import numpy as np

from liberty.core.language import VECTOR, Record, Table, Vector, inline, outline, record
from liberty.core.language.f64x4 import Four, gather
from liberty.core.language.simd import bits
from liberty.core.maths.clock import FOREVER, INF
from liberty.core.maths.geometry import dot, norm1
from liberty.core.maths.polynomials import Path, bend_within

SKIN = record(
    padded=True,
    centre=VECTOR,
    reach="f8",  # its radius
    next_in_cell="i4",
    level="i4",  # NONE before it is first placed
    margin="f8",
    first="i4",  # where its list starts in the pool
    count="i4",
    room="i4",
    departed="i4",  # how many in its list have left it, or are there twice
)

# A disk uses this share of its margin. The rest covers rounding and the tolerance of touching.
USED_MARGIN = 0.99


@inline
def overlap_bits(skins: Table, disks: Four, shift: Vector, centre: Vector, reach: float) -> int:
    """Tests four skins for overlap with a circle.

    Every such test goes through here, and it rounds alike from both sides, so the lists stay
    symmetric.
    """
    apart = (gather(skins, disks, "centre") - centre) + shift
    reaches = gather(skins, disks, "reach") + reach
    return bits(dot(apart, apart) <= reaches * reaches)


@inline
def _exit_with(skin: Record, path: Path, bend: float) -> float:
    """Returns how long a disk that stays within bend·t² of a line surely stays in its skin.

    With margin m, it is inside while the line's squared distance is below m² - 2·m·bend·t².
    """
    offset, margin = path.position - skin.centre, USED_MARGIN * skin.margin
    room = margin * margin - dot(offset, offset)
    speed2 = dot(path.velocity, path.velocity) + 2.0 * margin * bend
    # This form needs no branch, and what it loses by cancellation is far below the unused margin.
    outward = dot(offset, path.velocity)
    root = np.sqrt(outward * outward + speed2 * max(room, 0.0))
    return max(root - outward, 0.0) * (1.0 / speed2) if speed2 > 0.0 else INF


@outline
def _exit_of_higher_path(skin: Record, path: Path, jerk: float, longest: float) -> float:
    """Returns a safe time in the skin for a path with terms beyond t².

    The bend depends on how far ahead one looks, so this seeks a horizon that agrees with its own
    exit time.
    """
    horizon, safe = longest, 0.0
    for _ in range(40):
        leaving = _exit_with(skin, path, bend_within(path, jerk, horizon))
        safe = max(safe, min(leaving, horizon))
        if 0.5 * horizon <= leaving and (leaving <= 2.0 * horizon or horizon == longest):
            break
        horizon = min(np.sqrt(horizon * leaving), longest) if leaving > 0.0 else 1e-20 * horizon
    return safe


@inline
def time_in_skin(skin: Record, path: Path, jerk: float, degree: int) -> float:
    """Returns for how long a disk on this path surely stays in its skin."""
    leaving = min(_exit_with(skin, path, norm1(path.c2)), FOREVER)
    return _exit_of_higher_path(skin, path, jerk, leaving) if degree > 2 or jerk > 0.0 else leaving
