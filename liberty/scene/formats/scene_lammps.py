"""A frame of a LAMMPS text dump: sections that each start with a line `ITEM: …`."""

import numpy as np

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.formats.particles import (
    Columns,
    Particles,
    chosen_frame,
    numbers_in,
    refuse_tilt,
)
from liberty.scene.plan import AXES, Floats

MARK = "ITEM:"
# The endings of the columns of coordinates: unwrapped or wrapped, and then each of those scaled.
COORDINATES = ("u", "", "su", "s")
# As a frame that names no columns has them.
USUAL_COLUMNS = ["id", "type", "xs", "ys", "zs"]

Section = tuple[int, list[str]]  # the line after its title, counted from 0, and the title's rest


def _sections(lines: list[str], frame: int) -> dict[str, Section]:
    """Those of one frame. Where a title comes again, the next frame starts."""
    frames: list[dict[str, Section]] = []
    for index, line in enumerate(lines):
        if MARK in line and len(words := line.split()) > 1 and words[0] == MARK:
            if not frames or words[1] in frames[-1]:
                frames.append({})
            frames[-1][words[1]] = index + 1, words[2:]
    sections = frames[chosen_frame(frame, len(frames))]
    for title in ("NUMBER OF ATOMS", "BOX BOUNDS", "ATOMS"):
        if title.split()[0] not in sections:
            raise SceneError(
                f"the frame has no {MARK} {title}; if it is cut off, pass an earlier one"
            )
    return sections


def _box(lines: list[str], section: Section) -> tuple[Floats, Floats, list[bool]]:
    """Its lower corner, its sides, and which of them wrap."""
    first, words = section
    width = 4 if "abc" in words else 3 if "xy" in words else 2
    texts = enumerate([*lines[first : first + 3], "", "", ""][:3], first + 1)
    rows = np.array([numbers_in(text, width, "the box", line) for line, text in texts])
    flags = [word for word in words if len(word) == 2 and word[0] in "pfsm"]
    wraps = [flag == "pp" for flag in flags] if len(flags) == 3 else [True] * 3
    if width == 4:
        refuse_tilt(rows[:, :3][~np.eye(3, dtype=bool)])
        return rows[:, 3], np.diagonal(rows), wraps
    refuse_tilt(rows[:, 2:].ravel())
    return rows[:, 0], rows[:, 1] - rows[:, 0], wraps


def _positions(
    table: Columns, places: dict[str, int], lower: Floats, sides: Floats, wraps: list[bool]
) -> Floats:
    positions = np.zeros((len(table.rows), 3))
    for axis, name in enumerate(AXES):
        ending = next((ending for ending in COORDINATES if name + ending in places), None)
        if ending is None and name != "z":
            raise SceneError(
                f"the atoms have none of the columns {name}, {name}s, {name}u and {name}su"
            )
        if ending is not None:
            values = table.numbers(places[name + ending])
            positions[:, axis] = lower[axis] + values * sides[axis] if "s" in ending else values
            if "u" not in ending and f"i{name}" in places and wraps[axis]:
                positions[:, axis] += table.numbers(places[f"i{name}"]) * sides[axis]
    return positions


def read(lines: list[str], frame: int, decimal: str | None) -> Particles:
    sections = _sections(lines, frame)
    line = sections["NUMBER"][0]
    count = numbers_in("".join(lines[line : line + 1]), 1, "the number of atoms", line + 1)[0]
    if count < 0 or not count.is_integer():
        raise SceneError(
            f"line {line + 1}: the number of atoms must be whole, got {checks.show(count)}"
        )
    (lower, sides, wraps), (first, titles) = _box(lines, sections["BOX"]), sections["ATOMS"]
    places = {title: place for place, title in enumerate(titles or USUAL_COLUMNS)}
    table = Columns(lines, first, int(count), len(titles or USUAL_COLUMNS), decimal)
    after = "".join(lines[first + int(count) :][:1]).strip()
    if after and not after.startswith(MARK):
        raise SceneError(
            f"line {first + int(count) + 1}: there are more atoms than the {count:.0f} stated"
        )
    if "id" in places:
        order = np.argsort(table.numbers(places["id"]), kind="stable")
        table.rows = [table.rows[row] for row in order]
    one = {
        name: table.numbers(places[name])
        for name in ("radius", "diameter", "mass")
        if name in places
    }
    found = Particles(
        _positions(table, places, lower, sides, wraps),
        table.vectors([places.get(f"v{axis}") for axis in AXES]),
        table.vectors([places.get(f"omega{axis}") for axis in AXES]),
        radius=one.get("radius", 0.5 * one["diameter"] if "diameter" in one else None),
        others={"mass": one.get("mass", 1.0)},
        lines=table.lines,
    )
    # A run in the plane has a thin periodic z axis, which is none of the scene's.
    found.dimensions = found.own_dimensions()
    wraps[2] &= found.dimensions == 3
    found.positions -= lower * wraps
    found.periods = [side if wrap else None for side, wrap in zip(sides, wraps, strict=True)]
    return found
