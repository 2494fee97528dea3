"""The options that say how a scene is drawn, in plots, movies and the player alike."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from liberty.errors import SceneError, TimeError
from liberty.scene import checks
from liberty.scene.plan import AXES, Plan
from liberty.view.space import USUAL_VIEW
from liberty.view.staging import Bounds, is_bonded

# Up to this many movable disks, each can be followed by its colour and its impacts can be counted.
FEW_DISKS = 16
# A view spans at least this share of the largest radius. A far larger circle takes ages to draw.
LEAST_VIEW = 1e-9


@dataclass(frozen=True)
class Look:
    color: str
    theme: str
    trails: float
    velocities: bool
    forces: bool
    spin: bool
    impacts: bool
    contacts: bool
    sleep: bool
    bonds: bool
    solids: bool
    images: bool
    legend: bool
    bounds: Bounds | None
    view: tuple[float, ...]  # these two only in space
    slab: tuple[int, float, float] | None  # an axis, and between what the centres lie along it


LOOK_OPTIONS = tuple(field.name for field in fields(Look))


def choose_look(
    plan: Plan, options: Mapping[str, Any], *, moving: bool, others: Iterable[str] = ()
) -> Look:
    """Checks the options, and fills in those that are missing or None to suit the scene.

    `others` are the further options that the caller reads itself.
    """
    known = (*LOOK_OPTIONS, *others)
    for name in options:
        if name not in known:
            way_out = checks.suggestion(name, known) or f"; the options are {', '.join(known)}"
            raise SceneError(f"unknown option {checks.show(name)}{way_out}")
    given = {name: value for name, value in options.items() if value is not None}
    disks = plan.disks
    few = (~disks.fixed).sum() <= FEW_DISKS
    rough = plan.settings.friction > 0 or bool((disks.friction > 0).any())
    rough = rough or any(obstacle.friction for obstacle in plan.obstacles)
    for name in {"view", "slab"} & given.keys() if plan.dimensions == 2 else ():
        raise SceneError(f"{name} is for scenes in 3 dimensions, and this one has 2")
    switches = {
        "velocities": False,
        "forces": False,
        "spin": bool(rough or disks.spin.any() or disks.torque.any()),
        "impacts": bool(moving and few),
        "contacts": False,
        "sleep": True,
        "bonds": True,
        "solids": True,
        "images": False,
        "legend": True,
    }
    color = "own" if few or disks.colors or is_bonded(plan) else "speed"
    return Look(
        color=_one_of(given.get("color", color), "color", ("speed", "mass", "own")),
        theme=_one_of(given.get("theme", "auto"), "theme", ("auto", "light", "dark")),
        trails=_trails(given.get("trails", 0.0)),
        bounds=_bounds(given["bounds"], plan) if "bounds" in given else None,
        view=_view(given.get("view", USUAL_VIEW)),
        slab=_slab(given["slab"]) if "slab" in given else None,
        **{name: checks.flag(given.get(name, usual), name) for name, usual in switches.items()},
    )


def _one_of(value: Any, what: str, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(f'"{choice}"' for choice in choices)
        raise SceneError(f"{what} must be one of {listed}, got {checks.show(value)}")
    return value


def _trails(value: Any) -> float:
    if value is False:
        return 0.0
    return checks.number(value, "trails, the time that a trail covers,", checks.AT_LEAST_0)


def _bounds(value: Any, plan: Plan) -> Bounds:
    dimensions = plan.dimensions
    if checks.is_many(value) and len(value) == 2:
        lower = checks.vector(value[0], "the lower corner of bounds", dimensions)
        upper = checks.vector(value[1], "the upper corner of bounds", dimensions)
        if all(map(operator.lt, lower, upper)):
            sides, radius = [*map(operator.sub, upper, lower)], plan.disks.radius.max(initial=0)
            if min(sides) < checks.SMALLEST or max(sides) < LEAST_VIEW * radius:
                raise SceneError(f"bounds with sides {sides} are too small to draw; widen them")
            return lower + upper
    form = "((left, bottom), (right, top))" if dimensions == 2 else "a lower and an upper corner"
    raise SceneError(f"bounds must be {form}, got {checks.show(value)}")


def _view(value: Any) -> tuple[float, ...]:
    if not checks.is_many(value) or len(value) != 2:
        raise SceneError(f"view must be (azimuth, elevation) in degrees, got {checks.show(value)}")
    return tuple(checks.number(angle, "each angle of view") for angle in value)


def _slab(value: Any) -> tuple[int, float, float]:
    if checks.is_many(value) and len(value) == 3:
        axis = AXES.index(_one_of(value[0], "the axis of slab", tuple(AXES)))
        low, high = (checks.number(end, "each end of slab") for end in value[1:])
        if low < high:
            return axis, low, high
    raise SceneError(f'slab must be (axis, low, high), as in ("z", 0, 2), got {checks.show(value)}')


def option(options: Mapping[str, Any], name: str, usual: Any) -> Any:
    value = options.get(name)
    return usual if value is None else value


def playback_rate(options: Mapping[str, Any], usual: float) -> float:
    rate = checks.number(option(options, "rate", usual), "rate")
    if abs(rate) < checks.SMALLEST:
        raise SceneError(f"rate is the simulated time for each second and can't be {rate!r}")
    return rate


def check_time(value: Any, what: str) -> float:
    try:
        return checks.number(value, what)
    except SceneError as error:
        raise TimeError(str(error)) from None


def check_span(start: Any, stop: Any, *, empty: bool = False) -> tuple[float, float]:
    start, stop = check_time(start, "start"), check_time(stop, "stop")
    if stop < start or (stop == start and not empty):
        raise TimeError(f"stop must be after start, got start {start!r} and stop {stop!r}")
    return start, stop
