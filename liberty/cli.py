"""The `liberty` command. See docs/command.md."""

import argparse
import csv
import errno
import inspect
import json
import math
import os
import re
import sys
import warnings
import webbrowser
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, NoReturn, TextIO

import numpy as np

from liberty.core.model.clock import last_double_before, rounded_up
from liberty.core.model.state import PHYSICS_REVISION
from liberty.determinism import verify
from liberty.errors import LibertyError, SceneError
from liberty.files.exports.export import SUFFIXES as DATA_SUFFIXES
from liberty.files.runs import saved_runs
from liberty.scene import checks
from liberty.scene.scene import Scene
from liberty.scenes._catalog import READY
from liberty.simulation import Simulation
from liberty.timeline import arguments, queries
from liberty.view.export import SUFFIXES as VIEW_SUFFIXES

# Exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141
# For how long a scene file is run if nothing says.
USUAL_DURATION = 10.0

LOADING_FLAGS = (
    "box",
    "gravity",
    "restitution",
    "friction",
    "periodic",
    "radius",
    "decimal",
    "frame",
)
# The flags that take several numbers, which may be parted by spaces as well as by commas.
LISTS = {"--box": 4, "--gravity": 2, "--periodic": 2}
NUMBERS = re.compile(r"([-+]?\.?\d[-+\d.e]*,?|none,?)+", re.IGNORECASE)
STATE_COLUMNS = ("time", "disk", "x", "y", "vx", "vy", "radius", "mass", "angle", "spin")

Options = argparse.Namespace


class UsageError(LibertyError):
    """The command line makes no sense."""


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. Whatever goes wrong takes one line."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            options = _parse(sys.argv[1:] if argv is None else list(argv))
            status = options.command(options)
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except KeyboardInterrupt:
        _say("interrupted")
        return INTERRUPTED
    except OSError as error:
        _say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        if error.errno == errno.ENOSPC and not error.filename:
            _discard_output()
    except MemoryError:
        _say("error: out of memory")
    except (LibertyError, ImportError, UnicodeError, Warning) as error:
        _say(f"error: {error}")
        return MISUSED if isinstance(error, UsageError) else FAILED
    return FAILED


def _say(message: str) -> None:
    print("liberty:", " ".join(message.splitlines()), file=sys.stderr)


def _discard_output() -> None:
    """Python flushes at exit, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


# Reading the command line


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="liberty", description="Disks in the plane with no time step.")
    parser.add_argument("--version", action="version", version=_version())
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Any, takes_scene: bool = True) -> argparse.ArgumentParser:
        words = function.__doc__
        own = commands.add_parser(
            function.__name__[1:], help=words, description=words, allow_abbrev=False
        )
        own.set_defaults(command=function)
        if takes_scene:
            _add_scene_arguments(own)
        return own

    add = command(_run).add_argument
    add("--at", type=float, action="append", default=[], metavar="T", help="print the state as CSV")
    add("--plot", metavar="FILE", help="draw the last --at, or else the end, as .png or .svg")
    add("--export", metavar="FILE", action="append", default=[], help="write the run, by suffix")
    add("--save", metavar="FILE", help="write a saved run, a .liberty file")
    add("--history", choices=("window", "all"), default="window", help="how much --save stores")
    add("--memory", type=float, metavar="SECONDS", help="how far back the window reaches")
    add = command(_view).add_argument
    add("-o", "--output", metavar="FILE", help="the page; by default NAME.html in this folder")
    add("--no-open", action="store_true", help="only write the page")
    command(_verify)
    command(_info, takes_scene=False).add_argument("file", help="a saved run or a scene file")
    command(_scenes, takes_scene=False)
    return parser


def _add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", help="a scene file, a table, a saved run, or a name from `liberty scenes`")
    add("settings", nargs="*", default=[], metavar="NAME=VALUE", help="a ready scene's arguments")
    add("--until", type=float, metavar="T", help="the time to run to")
    add = parser.add_argument_group("what a file leaves open").add_argument
    add("--box", type=_numbers, metavar="W,H", help="add a box: W,H or X0,Y0,X1,Y1")
    add("--gravity", type=_numbers, metavar="GX,GY")
    add("--restitution", type=float, metavar="E")
    add("--friction", type=float, metavar="MU")
    add("--periodic", type=_numbers, metavar="LX,LY", help="either may be none")
    add("--radius", type=float, metavar="R", help="for a table that gives none")
    add("--decimal", choices=(".", ","), metavar="MARK", help="a table's decimal mark: . or ,")
    add("--frame", type=int, metavar="N", help="which frame of a trajectory; by default the last")


def _version() -> str:
    try:
        return f"liberty {metadata.version('liberty')}, physics revision {PHYSICS_REVISION}"
    except metadata.PackageNotFoundError:
        return f"liberty, not installed, physics revision {PHYSICS_REVISION}"


def _numbers(text: str) -> list[float | None]:
    try:
        parts = text.strip("()[] ").replace(",", " ").lower().split()
        return [None if part == "none" else float(part) for part in parts]
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs numbers such as 0,-9.81, got {text!r}") from None


def _with_numbers_attached(words: list[str]) -> list[str]:
    """Turns `--gravity -1 0` into `--gravity=-1,0`, since argparse takes -1e3 for a flag."""
    joined: list[str] = []
    room = 0
    for word in words:
        if room and NUMBERS.fullmatch(word):
            joined[-1] += ("," if "=" in joined[-1] else "=") + word
            room -= 1
        else:
            joined.append(word)
            room = LISTS.get(word, int(word.startswith("--") and "=" not in word))
    return joined


def _parse(words: list[str]) -> Options:
    parser = _parser()
    options, rest = parser.parse_known_args(_with_numbers_attached(words) or ["--help"])
    for word in rest:  # NAME=VALUE may also follow a flag
        if word.startswith("-") or "settings" not in options:
            raise UsageError(f"unknown argument {word}; see liberty {words[0]} --help")
        options.settings.append(word)
    if getattr(options, "until", None) is not None:
        arguments.one_time("--until", options.until)
    return options


# Finding the scene


def _source(options: Options) -> tuple[Scene | Path, float]:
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


def _simulation(options: Options) -> tuple[Simulation, float]:
    """The run, and its end unless the command line gives one."""
    source, duration = _source(options)
    if isinstance(source, Scene):
        return Simulation(source), duration
    sim = Simulation.load(source)
    return sim, sim.playhead or sim._timeline.frontier or duration


def _check_output(path: str, source: str, flag: str, suffixes: Sequence[str] = ()) -> None:
    """What can be known is said before a long run, not after it."""
    target = Path(path).expanduser()
    if suffixes and target.suffix.lower() not in suffixes:
        raise UsageError(f"{flag} must end in one of {' '.join(suffixes)}, got {path}")
    if target.is_dir() or not os.access(target.parent, os.W_OK) or not target.parent.is_dir():
        raise OSError(f"cannot write {path}: it must be a file in a folder that can be written to")
    if flag != "--save" and target.exists() and Path(source).exists() and target.samefile(source):
        raise UsageError(f"{flag} would overwrite the scene, {source}; choose another name")


# The commands


def _run(options: Options) -> int:
    """Simulate a scene, and print its impacts, energy drift, speed and fingerprint."""
    times = [arguments.one_time("--at", time) for time in options.at]
    if options.plot:
        _check_output(options.plot, options.scene, "--plot", (".png", ".svg"))
    if options.save:
        _check_output(str(saved_runs.check_target(options.save)), options.scene, "--save")
    for path in options.export:
        _check_output(path, options.scene, "--export", DATA_SUFFIXES + VIEW_SUFFIXES)
    sim, until = _simulation(options)
    until = max(times, key=abs, default=until) if options.until is None else options.until
    if options.memory is not None:
        sim.memory = options.memory
    _summarise(sim, until, sys.stderr if times else sys.stdout)
    if options.save:
        sim.save(options.save, history=options.history)
    if options.plot:
        moment = times[-1] if times else until
        sim.export(options.plot, moment, moment)
    for path in options.export:
        sim.export(path, min(until, 0.0), max(until, 0.0))
    if times:
        _print_states(sim, times)
    return 0


def _summarise(sim: Simulation, until: float, out: TextIO) -> None:
    before = sim.energy(0)
    sim.advance(until)
    history = sim._timeline.history_for(until)
    drift = sim.energy(until) - before
    relative = f"{drift / abs(before):+.2e} of" if before else f"{drift:+.2e} from"
    speed = history.simulated / history.seconds if history.simulated else None
    rows = {
        "disks": sim._timeline.plan.count,
        "time": repr(until),
        "impacts": queries.impacts_so_far(sim._timeline, until),
        "energy drift": f"{relative} {before:.12g}",
        "speed": f"{speed:.4g} simulated seconds per second" if speed else "nothing was computed",
        "fingerprint": sim.fingerprint(until),
    }
    _print_rows(rows, out)


def _print_rows(rows: dict[str, Any], out: TextIO) -> None:
    for label, value in rows.items():
        print(f"{label + ':':14}{value}", file=out)


def _print_states(sim: Simulation, times: list[float]) -> None:
    """A row for each present disk, with every bit. `Scene.load` reads it back."""
    disks, writer = sim._timeline.plan.disks, csv.writer(sys.stdout, lineterminator="\n")
    states = queries.states(sim._timeline, np.array(times)) + 0.0
    writer.writerow(STATE_COLUMNS)
    for time, state in zip(times, states, strict=True):
        x, y, angle, vx, vy, spin = state.T
        table = np.column_stack([x, y, vx, vy, disks.radius, disks.mass, angle, spin])
        present = np.flatnonzero(~np.isnan(x)).tolist()
        writer.writerows([time, disk, *table[disk].tolist()] for disk in present)


def _view(options: Options) -> int:
    """Write a page that plays a scene, and open it in the browser."""
    page = options.output or f"{Path(options.scene).stem}.html"
    _check_output(page, options.scene, "--output", (".html",))
    sim, until = _simulation(options)
    until = until if options.until is None else options.until
    sim.export(page, min(until, 0.0), max(until, 0.0))
    print(page, flush=True)
    if not (options.no_open or webbrowser.open(Path(page).expanduser().resolve().as_uri())):
        _say(f"found no browser; open {page} yourself")
    return 0


def _verify(options: Options) -> int:
    """Check a saved run against a recomputation, or a scene against reruns; exit with 0 or 1."""
    source, duration = _source(options)
    is_open_ended = options.until is None and isinstance(source, Scene)
    result = verify(source, duration if is_open_ended else options.until)
    print(result)
    return 0 if result else FAILED


def _info(options: Options) -> int:
    """Describe a saved run or a scene file, without computing anything."""
    if saved_runs.is_saved_run(options.file):
        with saved_runs.opened(options.file) as run:
            rows = _about_scene(run.scene) | _about_run(run)
    else:
        rows = _about_scene(Scene.load(options.file))
    _print_rows(
        rows | {"size": f"{Path(options.file).expanduser().stat().st_size} bytes"}, sys.stdout
    )
    return 0


def _about_scene(scene: Scene) -> dict[str, Any]:
    settings = {key: getattr(scene, key) for key in ("gravity", "restitution", "friction")}
    return scene._contents.sizes()._asdict() | settings | {"periodic": scene.periodic or "no"}


def _about_run(run: saved_runs.SavedRun) -> dict[str, Any]:
    header, stored, ends, checkpoints = run.header, [], [], 0
    for direction, sign in header.directions():
        checkpoints += len(direction.chapters)
        ends.append(sign * max(last_double_before(direction.end), 0.0) + 0.0)
        for start, stop in direction.stored_spans():
            span = sign * rounded_up(start) + 0.0, sign * last_double_before(stop) + 0.0
            stored.append(sorted(span))
    others = (run.other_revision(direction) for direction, _ in header.directions())
    other = next((revision for revision in others if revision is not None), None)
    remark = f"; beyond the stored times, lasting contact goes on under revision {PHYSICS_REVISION}"
    rows = {
        "format": header.format,
        "physics": f"revision {header.physics_revision}"
        if other is None
        else f"revision {other}{remark}",
        "computed": f"t = {min(0.0, *ends):.12g} to {ends[0]:.12g}",
        "impacts": header.forward.impacts,
        "segments": header.forward.segments,
        "history": header.history,
        "stored": ", ".join(f"t = {a:.12g} to {b:.12g}" for a, b in sorted(stored)) or "nothing",
        "checkpoints": checkpoints,
        "playhead": repr(header.playhead),
        "memory": math.inf if header.memory is None else header.memory,
    }
    failure = header.forward.failure
    return rows | ({"ends early": " ".join(failure.message.split())} if failure else {})


def _scenes(options: Options) -> int:
    """List the ready scenes, with their arguments."""
    for name, ready in READY.items():
        parameters = inspect.signature(ready.build).parameters.values()
        print(f"{name:19}{ready.summary}")
        print(f"{'':19}  {' '.join(f'{p.name}={json.dumps(p.default)}' for p in parameters)}")
    return 0
