"""Finds the header of a table, and what each of its columns means."""

import csv
import difflib
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from liberty.errors import SceneError, warn
from liberty.scene.checks import show
from liberty.scene.plan import AXES

# The header must be among this many lines that are not blank.
MOST_TITLE_LINES = 100
MOST_COLUMNS = 1000
DELIMITERS = "\t;,| "

PLANAR = ("x", "y", "vx", "vy", "radius", "diameter", "mass", "angle", "spin")
SPATIAL = ("z", "vz", "spin_x", "spin_y", "spin_z")
NUMBERS = PLANAR + SPATIAL
TEXTS = ("name", "color", "fixed")
# `time` and `disk` tell the frames of an exported table apart.
COLUMNS = (*NUMBERS, *TEXTS, "time", "disk")
ALIASES = {
    **{column.replace("_", ""): column for column in COLUMNS},
    **{form.format(axis): axis for axis in AXES for form in ("pos{}", "position{}", "{}position")},
    **{form.format(a): "v" + a for a in AXES for form in ("vel{}", "velocity{}", "{}velocity")},
    "colour": "color",
}
ROW_NUMBERS = ("", "id", "index", "unnamed:0", "no", "row")

_UNIT = re.compile(r"[(\[]([^(\[]*)[)\]]$")

_UNIT_ALONE = re.compile(
    r"[-:=]*|(?!nan|inf|n/a|na$|null|none)([^\W\d]|°|1/).{0,19}", re.IGNORECASE
)


class Header(NamedTuple):
    line: int  # counted from 0
    delimiter: str
    titles: list[str]
    units: list[str] | None = None  # the next line, if that holds units or a rule


def split(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _key(title: str) -> str:
    return re.sub(r"[\s_.#*'\ufeff\u200b-]", "", _UNIT.sub("", title.strip()[:200])).lower()


def find_header(lines: list[str]) -> Header | None:
    """The first line that names both x and y; the one with most known titles if titles do too."""
    found: list[tuple[int, int, Header]] = []
    filled = (index for index, line in enumerate(lines) if line.strip(DELIMITERS + "\n"))
    for index in islice(filled, MOST_TITLE_LINES):
        for delimiter in DELIMITERS:
            try:
                titles = next(split([lines[index][: 100 * MOST_COLUMNS].strip(" \n")], delimiter))
            except csv.Error:
                continue
            known = {ALIASES.get(_key(title)) for title in titles[:MOST_COLUMNS]} - {None}
            if {"x", "y"} <= known:
                found.append((len(known), -index, Header(index, delimiter, titles)))
    # A sentence such as "x and y in metres" parts at spaces, so spaces come last.
    best = max(found, key=lambda item: (item[2].delimiter != " ", *item[:2]), default=None)
    return _with_units(best[2], lines) if best else None


def _with_units(header: Header, lines: list[str]) -> Header:
    below = "".join(lines[header.line + 1 : header.line + 2])[: 100 * MOST_COLUMNS].strip(" \n")
    units = [cell.strip(" ()[]") for cell in next(split([below], header.delimiter))]
    cells = zip(header.titles, units, strict=False)
    numeric = [unit for title, unit in cells if ALIASES.get(_key(title)) in NUMBERS]
    if len(numeric) > 1 and all(map(_UNIT_ALONE.fullmatch, numeric)) and any(numeric):
        return header._replace(units=units)
    return header


def columns(header: Header) -> dict[str, int]:
    """The place of each known column."""
    if len(header.titles) > MOST_COLUMNS:
        raise SceneError(f"the table has more than the limit of {MOST_COLUMNS} columns")
    places: dict[str, int] = {}
    unknown: list[tuple[int, str]] = []
    for place, title in enumerate(header.titles):
        if (column := ALIASES.get(_key(title))) in places:
            raise SceneError(
                f"line {header.line + 1}: columns {places[column] + 1} and {place + 1} both give "
                f"{column}; keep one"
            )
        if column is not None:
            places[column] = place
        elif _key(title) not in ROW_NUMBERS:
            unknown.append((place, title))
    if "radius" in places and "diameter" in places:
        raise SceneError(f"line {header.line + 1}: give radius or diameter, not both")
    _check_units(header, places)
    _report_unknown(header, unknown, places)
    return places


def _check_units(header: Header, places: dict[str, int]) -> None:
    """Units in brackets are not converted, so they must agree."""
    first: dict[str, str] = {}
    for column, place in places.items():
        title = header.titles[place].strip()
        if header.units and place < len(header.units) and header.units[place].strip("-:="):
            title += f" ({header.units[place]})"
        if not (match := _UNIT.search(title[:200])):
            continue
        unit = match[1].strip().lower()
        if column.startswith(("angle", "spin")) and not unit.startswith(("rad", "1/")):
            raise SceneError(f"line {header.line + 1}: {show(title)} must be in radians")
        if column in ("x", "y", "z", "vx", "vy", "vz", "radius", "diameter"):
            first.setdefault(re.split(r"[/ ·*]", unit)[0], title)
    if len(first) > 1:
        one, other = map(show, islice(first.values(), 2))
        raise SceneError(
            f"line {header.line + 1}: {one} and {other} have different units; convert them to one"
        )


def _report_unknown(header: Header, unknown: list[tuple[int, str]], places: dict[str, int]) -> None:
    expected = NUMBERS if "z" in places else PLANAR
    missing = [column for column in (*expected, "color") if column not in places]
    for place, title in unknown:
        key = _key(title)
        close = difflib.get_close_matches(key, missing, n=1, cutoff=0.75)
        close += [
            c for c in missing if key == {"radius": "r", "mass": "m"}.get(c) or key[::-1] == c
        ]
        if close:
            raise SceneError(
                f"line {header.line + 1}, column {place + 1}: unknown column {show(title)}; "
                f'did you mean "{close[0]}"?'
            )
    if unknown:
        titles = ", ".join(show(title) for _, title in unknown[:10])
        known = ", ".join(NUMBERS + TEXTS)
        warn(f"ignored the columns {titles}; a table may have {known}", UserWarning)
