"""What counts as touching. No tolerance is absolute: each is a share of the scene's own lengths."""

from liberty.core.language import Record, Vector, inline
from liberty.core.language.vectors import total
from liberty.core.maths.clock import EPSILON
from liberty.core.maths.geometry import norm1

# Touching means within this share of the radius sum, plus the roundoff of the coordinates.
TOUCHING = 1e-12
# A coordinate is uncertain by this share of its size: a few roundings.
ROUNDOFF = 4.0 * EPSILON
# Tests that only rule contacts out take disks to be larger by this share, and so many roundoffs.
LENIENCE, LENIENT_ROUNDOFFS = 1e-6, 64.0
# Each guard event may deepen an overlap by this share of the slack, so that time moves on.
CREEP = 1e-6


@inline
def roundoff_at(settings: Record, position: Vector) -> float:
    return ROUNDOFF * (norm1(position) + total(settings.period))


@inline
def travel_roundoff(settings: Record, motion: Record, position: Vector) -> float:
    """The uncertainty of a disk that has come to `position` along its present segment."""
    return roundoff_at(settings, motion.position) + roundoff_at(settings, position)


@inline
def lenient_radius(settings: Record, motion: Record, position: Vector, roundoff: float) -> float:
    roundoff += travel_roundoff(settings, motion, position)
    return motion.radius * (1.0 + LENIENCE) + LENIENT_ROUNDOFFS * roundoff


@inline
def slack_of(settings: Record) -> float:
    """How far a lasting contact may overlap, and a rod stretch."""
    return settings.max_overlap * settings.length
