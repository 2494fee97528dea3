"""Finding the scene or the saved run that a command line names."""

import inspect
from pathlib import Path
from typing import Any

from liberty.cli.common import Options, UsageError
from liberty.errors import SceneError
from liberty.files.runs import saved_runs
from liberty.scene import checks
from liberty.scene.scene import Scene
from liberty.scenes._catalog import READY
from liberty.simulation import Simulation

# For how long a scene file is run if nothing says.
USUAL_DURATION = 10.0

LOADING_FLAGS = (
    "dimensions",
    "box",
    "gravity",
    "restitution",
    "friction",
    "periodic",
    "radius",
    "decimal",
    "frame",
    "encoding",
)


def source_of(options: Options) -> tuple[Scene | Path, float]:
    """A scene or the path of a saved run, and for how long a scene is run by default."""
    name = options.scene
    flags = {key: value for key in LOADING_FLAGS if (value := getattr(options, key)) is not None}
    if name in READY and not Path(name).is_file():
        return _ready_scene(name, options.settings, flags), READY[name].duration
    if not Path(name).expanduser().exists():
        hint = checks.suggestion(name, READY) or "; `liberty scenes` lists the ready ones"
        raise SceneError(f"there is no file or ready scene {name}{hint}")
    if options.settings:
        raise UsageError(f"unexpected {options.settings[0]}: only a ready scene takes arguments")
    if not saved_runs.is_saved_run(name):
        return Scene.load(name, **flags), USUAL_DURATION
    if flags:
        raise UsageError(f"--{next(iter(flags))} cannot change a saved run")
    return Path(name), USUAL_DURATION


def _ready_scene(name: str, settings: list[str], flags: dict[str, Any]) -> Scene:
    given, known = dict(flags), inspect.signature(READY[name].build).parameters
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise UsageError(f"a scene's argument is written NAME=VALUE, got {setting}")
        given[key] = _value(text)
    for key in given:
        if key not in known:
            hint = checks.suggestion(key, known) or f"; it takes {', '.join(known) or 'none'}"
            raise UsageError(f"the ready scene {name} has no argument {key}{hint}")
    return READY[name].build(**given)


def _value(text: str) -> Any:
    """A number, true or false. Any other text is left for the scene to refuse by name."""
    try:
        return int(text) if text.lstrip("+-").isdigit() else _whole_if_it_is(float(text))
    except ValueError:
        return {"true": True, "false": False}.get(text.lower(), text)


def _whole_if_it_is(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def simulation_of(options: Options) -> tuple[Simulation, float]:
    """The run, and its end unless the command line gives one."""
    source, duration = source_of(options)
    if isinstance(source, Scene):
        return Simulation(source), duration
    sim = Simulation.load(source)
    return sim, sim.playhead or sim._timeline.frontier or duration
