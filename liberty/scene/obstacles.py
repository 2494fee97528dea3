"""Checks the arguments of the four kinds of obstacle."""

from typing import Any

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.checks import SMALLEST
from liberty.scene.plan import AXES, Box, Plane, Point, Ring, Settings, Wall


def _periods(settings: Settings) -> list[tuple[int, float]]:
    return [(axis, period) for axis, period in enumerate(settings.periodic) if period is not None]


def _check_inside(lower: Point, upper: Point, settings: Settings) -> None:
    for axis, period in _periods(settings):
        if lower[axis] < 0 or upper[axis] > period:
            raise SceneError(
                f"it must lie inside the periodic region, from {AXES[axis]} = 0 to {period!r}, "
                f"but spans {lower[axis]!r} to {upper[axis]!r}"
            )


def wall(settings: Settings, start: Any, end: Any, **common: Any) -> Wall:
    checks.require_plane(settings.dimensions, "use a plane or a box")
    start, end = checks.vector(start, "start", 2), checks.vector(end, "end", 2)
    if max(abs(end[0] - start[0]), abs(end[1] - start[1])) < SMALLEST:
        raise SceneError(
            f"start and end must differ, got {start} and {end}; for a point, use a fixed disk"
        )
    for axis, period in _periods(settings):
        for point in (start, end):
            if not -0.5 * period <= point[axis] <= 1.5 * period:
                raise SceneError(
                    f"it must lie within half a period of the periodic region, from {AXES[axis]} = "
                    f"{-0.5 * period!r} to {1.5 * period!r}, but ends at {point}"
                )
    return Wall(start, end, **common)


def plane(settings: Settings, point: Any, normal: Any, velocity: Any, **common: Any) -> Plane:
    point = checks.vector(point, "point", settings.dimensions)
    normal = checks.vector(normal, "normal", settings.dimensions)
    if max(map(abs, normal)) < SMALLEST:
        raise SceneError(
            f"normal must not be zero, got {normal}; point it to the side of the disks"
        )
    for axis, _ in _periods(settings):
        if normal[axis] != 0:
            raise SceneError(
                f"normal must have no part along the periodic {AXES[axis]} axis, got {normal}"
                + "; use a wall instead" * (settings.dimensions == 2)
            )
    velocity = checks.vector_or_0(velocity, "velocity", settings.dimensions)
    return Plane(point, normal, velocity, **common)


def box(settings: Settings, lower: Any, upper: Any, **common: Any) -> Box:
    lower, upper = corners(lower, upper, settings.dimensions)
    _check_inside(lower, upper, settings)
    return Box(lower, upper, **common)


def corners(lower: Any, upper: Any, dimensions: int) -> tuple[Point, Point]:
    lower = checks.vector(lower, "lower", dimensions)
    upper = checks.vector(upper, "upper", dimensions)
    if min(high - low for low, high in zip(lower, upper, strict=True)) < SMALLEST:
        raise SceneError(f"lower must be below upper along each axis, got {lower} and {upper}")
    return lower, upper


def ring(settings: Settings, center: Any, radius: Any, **common: Any) -> Ring:
    center = checks.vector(center, "center", settings.dimensions)
    radius = checks.number(radius, "radius", checks.POSITIVE)
    _check_inside(tuple(x - radius for x in center), tuple(x + radius for x in center), settings)
    return Ring(center, radius, **common)
