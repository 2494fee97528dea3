"""Checks what an obstacle is made of and what it does: move, turn, heat, absorb and select."""

from collections.abc import Mapping
from typing import Any

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.checks import POSITIVE, SIZE, show
from liberty.scene.formulas.programs import condition_of
from liberty.scene.plan import Box, Ellipse, Gate, Obstacle, Plane, Settings, Shake


def _shake(value: Any, dimensions: int) -> Shake:
    if not isinstance(value, Mapping) or set(value) != set(Shake._fields):
        raise SceneError(
            f'shake must be like {{"amplitude": {(0,) * (dimensions - 1) + (0.1,)}, '
            f'"angular_frequency": 20}}, got {show(value)}'
        )
    return Shake(
        checks.vector(value["amplitude"], "the amplitude of shake", dimensions),
        checks.number(value["angular_frequency"], "the angular_frequency of shake", POSITIVE),
    )


def _condition(text: Any) -> str:
    if not isinstance(text, str):
        raise SceneError(f'passes must be a condition such as "vx > 0", got {show(text)}')
    with checks.naming("passes"):
        condition_of(text)
    return str(text)


_ONLY_IN_A_PLANE = "an obstacle can turn only in a plane; in 3 dimensions, give no spin or pivot"


def checked_spin(value: Any, settings: Settings) -> float:
    if settings.dimensions != 2 and (checks.is_many(value) or checks.number(value, "spin")):
        raise SceneError(_ONLY_IN_A_PLANE)
    return checks.number(value, "spin") + 0.0  # -0.0 becomes 0.0


def _pivot(value: Any, dimensions: int) -> tuple[float, ...]:
    if dimensions != 2:
        raise SceneError(_ONLY_IN_A_PLANE)
    return checks.vector(value, "pivot", 2)


def check_can_turn(obstacle: Obstacle, settings: Settings) -> None:
    if isinstance(obstacle, Gate):
        raise SceneError("a gate cannot turn; give it no spin or pivot")
    if isinstance(obstacle, Ellipse):
        raise SceneError("an ellipse cannot turn; use an outline")
    if obstacle.passes is not None:
        raise SceneError("it cannot both turn and let disks pass; choose one")
    if isinstance(obstacle, Plane) and obstacle.mass is not None:
        raise SceneError("a free piston cannot turn; use a rectangle on a hinge")
    if isinstance(obstacle, Plane | Box) and any(settings.periodic):
        raise SceneError(f"a {obstacle.noun} cannot turn in a periodic scene; use walls")


def behaviour_of(given: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """The fields that all obstacles have, from those arguments that are given."""
    dimensions = settings.dimensions
    readers = {
        "velocity": lambda value: checks.vector(value, "velocity", dimensions),
        "shake": lambda value: _shake(value, dimensions),
        "passes": _condition,
        "spin": lambda value: checked_spin(value, settings),
        "pivot": lambda value: _pivot(value, dimensions),
    }
    own: dict[str, Any] = {
        name: read(given[name]) for name, read in readers.items() if given.get(name) is not None
    }
    for name, rules in {**checks.MATERIALS, "temperature": SIZE}.items():
        own[name] = checks.optional(given.get(name), name, rules)
    own["surface_speed"] = checks.number(given.get("surface_speed", 0.0), "surface_speed")
    own["absorbs"] = checks.flag(given.get("absorbs", False), "absorbs")
    if own["surface_speed"]:
        with checks.naming("surface_speed"):
            checks.require_plane(dimensions, "give a plane a velocity along itself")
    if own["absorbs"] and own["temperature"] is not None:
        raise SceneError("it cannot both absorb disks and give them a temperature; choose one")
    return own
