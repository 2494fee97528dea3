"""The options that say how a scene is drawn, in plots, movies and the player alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from liberty.errors import SceneError, TimeError
from liberty.scene import checks
from liberty.scene.plan import Plan
from liberty.view.staging import Bounds, is_bonded

# Up to this many movable disks, each can be followed by its colour and its impacts can be counted.
FEW_DISKS = 16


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
    rough = (disks.friction > 0).any() or any(
        item.friction for item in (plan.settings, *plan.obstacles)
    )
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
        bounds=_bounds(given["bounds"]) if "bounds" in given else None,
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


def _bounds(value: Any) -> Bounds:
    if checks.is_many(value) and len(value) == 2:
        left, bottom = checks.vector(value[0], "the lower corner of bounds", 2)
        right, top = checks.vector(value[1], "the upper corner of bounds", 2)
        if left < right and bottom < top:
            return left, bottom, right, top
    raise SceneError(f"bounds must be ((left, bottom), (right, top)), got {checks.show(value)}")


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
