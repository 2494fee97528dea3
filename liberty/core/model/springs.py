"""The two spring laws. With d the distance and L the length, the stretch is d - L."""

from liberty.core.language import Record, inline
from liberty.core.maths.elementary import log
from liberty.core.model.state import LINEAR

# The inverse law is cut off at this share of the length, where it has grown 10⁸-fold.
CLOSEST = 1e-4


@inline
def _ratio(link: Record, stretch: float) -> float:
    return max(1.0 + stretch / link.length, CLOSEST)


@inline
def spring_force(link: Record, stretch: float) -> float:
    """The tension: k(d - L), or by the inverse law k(d - L)(L/d)²."""
    if link.kind == LINEAR:
        return link.stiffness * stretch
    ratio = _ratio(link, stretch)
    return link.stiffness * stretch / (ratio * ratio)


@inline
def spring_stiffness(link: Record, stretch: float) -> float:
    """The slope of the force, or k where it is less."""
    if link.kind == LINEAR:
        return link.stiffness
    ratio = _ratio(link, stretch)
    return link.stiffness * max((2.0 - ratio) / (ratio * ratio * ratio), 1.0)


@inline
def spring_energy(link: Record, stretch: float) -> float:
    if link.kind == LINEAR:
        return 0.5 * link.stiffness * stretch * stretch
    ratio = _ratio(link, stretch)
    return link.stiffness * link.length * link.length * (log(ratio) - (ratio - 1.0) / ratio)
