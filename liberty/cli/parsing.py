"""Reading the command line."""

import argparse
import re
from typing import Any, NoReturn

from liberty import __version__
from liberty.cli import commands, compiling, describing
from liberty.cli.common import Options, UsageError
from liberty.core.model.state import PHYSICS_REVISION
from liberty.files.runs.saved_runs import HISTORIES
from liberty.timeline import arguments

# The flags that take several numbers, which may be parted by spaces as well as by commas.
LISTS = {"--box": 6, "--gravity": 3, "--periodic": 3}
VERSION = f"liberty {__version__}, physics revision {PHYSICS_REVISION}"
NUMBERS = re.compile(r"([-+]?\.?\d[-+\d.e]*,?|none,?)+", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="liberty", description="Disks and spheres with no time step.")
    parser.add_argument("--version", action="version", version=VERSION)
    parsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Any, takes_scene: bool = True) -> argparse.ArgumentParser:
        words = function.__doc__
        own = parsers.add_parser(
            function.__name__, help=words, description=words, allow_abbrev=False
        )
        own.set_defaults(command=function)
        if takes_scene:
            _add_scene_arguments(own)
        return own

    page_limit: dict[str, Any] = {"type": _count, "metavar": "N", "help": "for a page's motion"}
    add = command(commands.run).add_argument
    add("--at", type=float, action="append", default=[], metavar="T", help="print the state as CSV")
    add("--plot", metavar="FILE", help="draw the last --at, or else the end, as .png or .svg")
    add("--export", metavar="FILE", action="append", default=[], help="write the run, by suffix")
    add("--impacts", metavar="FILE", help="write a table of the impacts, as .csv, .tsv or .npz")
    add("--save", metavar="FILE", help="write a saved run, a .liberty file")
    add("--history", choices=HISTORIES, default="window", help="how much --save stores")
    add(
        "--save-every",
        type=float,
        default=60.0,
        metavar="SECONDS",
        help="of wall time; 60 by default",
    )
    add("--memory", type=float, metavar="SECONDS", help="how far back the window reaches")
    add("--max-bytes", "--max_bytes", **page_limit)
    add = command(commands.view).add_argument
    add("-o", "--output", metavar="FILE", help="the page; by default NAME.html in this folder")
    add("--no-open", action="store_true", help="only write the page")
    add("--max-bytes", "--max_bytes", **page_limit)
    command(commands.verify)
    command(describing.info, takes_scene=False).add_argument(
        "file", help="a saved run or a scene file"
    )
    command(describing.scenes, takes_scene=False)
    command(compiling.compile, takes_scene=False).add_argument(
        "--dimensions", type=int, choices=(2, 3), help="by default, both"
    )
    return parser


def _add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", help="a scene file, a table, a saved run, or a name from `liberty scenes`")
    add("settings", nargs="*", default=[], metavar="NAME=VALUE", help="a ready scene's arguments")
    add("--until", type=float, metavar="T", help="the time to run to")
    add = parser.add_argument_group("what a file leaves open").add_argument
    add("--dimensions", type=int, choices=(2, 3), help="by default, 3 if any z is not 0")
    add("--box", type=_numbers, metavar="W,H[,D]", help="add a box: its sides, or two corners")
    add("--gravity", type=_numbers, metavar="GX,GY[,GZ]")
    add("--restitution", type=float, metavar="E")
    add("--friction", type=float, metavar="MU")
    add("--periodic", type=_numbers, metavar="LX,LY[,LZ]", help="each may be none")
    add("--radius", type=float, metavar="R", help="gives or replaces the sizes in a data file")
    add("--decimal", choices=(".", ","), metavar="MARK", help="a table's decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="that of a text file, such as cp1251")
    add("--frame", type=int, metavar="N", help="which frame of a trajectory; by default the last")


def _count(text: str) -> int:
    try:
        return int(float(text))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"needs a number such as 2e8, got {text!r}") from None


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


def parse(words: list[str]) -> Options:
    parser = _parser()
    options, rest = parser.parse_known_args(_with_numbers_attached(words) or ["--help"])
    for word in rest:  # NAME=VALUE may also follow a flag
        if word.startswith("-") or "settings" not in options:
            raise UsageError(f"unknown argument {word}; see liberty {words[0]} --help")
        options.settings.append(word)
    if getattr(options, "until", None) is not None:
        arguments.one_time("--until", options.until)
    return options
