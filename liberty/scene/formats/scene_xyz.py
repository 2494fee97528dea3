"""A frame of an XYZ file, plain or extended: a count, a comment, and a line for each particle."""

import re

import numpy as np

from liberty.errors import SceneError, warn
from liberty.scene import checks
from liberty.scene.formats.particles import (
    Columns,
    Particles,
    chosen_frame,
    numbers_in,
    refuse_tilt,
)

SUFFIXES = (".xyz", ".extxyz")
PLAIN = "species:S:1:pos:R:3"
# Each quantity, with its width and the names that programs give it.
NAMES = {
    "position": (3, "pos", "position", "positions"),
    "velocity": (3, "velo", "vel", "velocity", "velocities"),
    "momentum": (3, "momenta"),
    "spin": (3, "spin", "angular_velocity", "omega"),
    "planar spin": (1, "spin"),
    "radius": (1, "radius", "radii"),
    "diameter": (1, "diameter"),
    "mass": (1, "mass", "masses"),
    "angle": (1, "angle"),
    "fixed": (1, "fixed"),
}
LONGEST_COMMENT = 100_000

_COUNT = re.compile(r"\s*([0-9]{1,15})\s*")
_PAIR = re.compile(r"""\b(\w+)\s*=\s*("[^"]*"|'[^']*'|\{[^{}]*\}|\[[^=]*\]|\S+)""")
_PROPERTIES = re.compile(r"([^:]+:[SRIL]:[0-9]{1,4}(:|$))+", re.IGNORECASE)


def _keys(comment: str) -> dict[str, str]:
    pairs = _PAIR.findall(comment[:LONGEST_COMMENT])
    return {key.lower(): re.sub(r"""["'{}\[\],]""", " ", value).strip() for key, value in pairs}


def _head(lines: list[str]) -> list[str]:
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    return [*lines[start : start + 3], "", ""][:3] if _COUNT.fullmatch(lines[start]) else [""] * 3


def is_extended(lines: list[str]) -> bool:
    return bool(_keys(_head(lines)[1]).keys() & {"lattice", "properties"})


def is_plain(lines: list[str], suffix: str) -> bool:
    """A particle file starts with a count too, but has nine numbers in a line."""
    count, _, first = _head(lines)
    cells = first.split()
    return (len(cells) >= 4 and cells[0][0].isalpha()) or bool(
        count and suffix in SUFFIXES and len(cells) != 9
    )


def _frames(lines: list[str]) -> list[tuple[int, int]]:
    """The line of each one's comment, and its count."""
    frames, line = [], 0
    while line < len(lines):
        if count := _COUNT.fullmatch(lines[line]):
            frames.append((line + 1, int(count[1])))
            line += int(count[1]) + 1
        elif lines[line].strip():
            raise SceneError(
                f"line {line + 1}: expected the count of the next frame, got "
                f"{checks.show(lines[line].strip())}; is the count before it too low?"
            )
        line += 1
    return frames


def _places(properties: str, line: int) -> tuple[dict[str, range], int]:
    """The columns of each quantity that is there, and how many there are in all."""
    if not _PROPERTIES.fullmatch(properties):
        raise SceneError(
            f"line {line}: Properties must be like {PLAIN}, got {checks.show(properties)}"
        )
    parts, places, first = properties.lower().split(":"), {}, 0
    for name, width in zip(parts[::3], map(int, parts[2::3]), strict=False):
        for quantity, (usual, *names) in NAMES.items():
            if name in names and width == usual:
                places[quantity] = range(first, first + width)
        first += width
    if "position" not in places:
        raise SceneError(f"line {line}: Properties has no pos:R:3")
    return places, first


def _is_true(word: str) -> bool:
    return word.lower() in ("t", "true", "1")


def _add_region(found: Particles, keys: dict[str, str], line: int) -> None:
    cell = numbers_in(keys["lattice"], 9, "Lattice", line).reshape(3, 3)
    corner = numbers_in(keys.get("origin", "0 0 0"), 3, "Origin", line)
    wraps = [_is_true(word) for word in keys.get("pbc", "T").split()]
    if len(wraps) not in (1, 3):
        raise SceneError(f'line {line}: pbc must be like "T T F", got {checks.show(keys["pbc"])}')
    sides, is_periodic = np.diagonal(cell), np.resize(wraps, 3) & cell.any(axis=1)
    tilts = (cell - np.diag(sides))[is_periodic]
    refuse_tilt(tilts[tilts != 0])
    found.positions = found.positions - corner * is_periodic
    found.periods = [
        abs(side) if wraps else None for side, wraps in zip(sides, is_periodic, strict=True)
    ]
    found.dimensions = 3 if is_periodic[2] else found.dimensions
    found.walls = (corner, corner + sides) if _is_true(keys.get("walled", "")) else None


def read(lines: list[str], frame: int, decimal: str | None) -> Particles:
    frames = _frames(lines)
    comment, count = frames[chosen_frame(frame, len(frames))]
    keys, line = _keys("".join(lines[comment : comment + 1])), comment + 1
    places, width = _places(keys.get("properties", PLAIN), line)
    table, none = Columns(lines, comment + 1, count, width, decimal), [None] * 3
    flags = places.pop("fixed", None)
    one = {name: table.numbers(columns[0]) for name, columns in places.items() if len(columns) == 1}
    found = Particles(
        table.vectors(places["position"]),
        table.vectors(places.get("velocity", none)),
        table.vectors(places.get("spin", [None, None, *places.get("planar spin", [None])])),
        radius=one.get("radius", 0.5 * one["diameter"] if "diameter" in one else None),
        others={name: one[name] for name in ("mass", "angle") if name in one},
        lines=table.lines,
        dimensions=3 if keys.get("dimensions") == "3" else None,
        gravity=numbers_in(keys.get("gravity", "0 0 0"), 3, "Gravity", line),
    )
    if flags:
        found.others["fixed"] = np.array(
            [_is_true(cells[flags[0]]) for _, cells in table.rows], bool
        )
    if "momentum" in places and "velocity" not in places:
        if "mass" in one:
            found.velocities = table.vectors(places["momentum"]) / one["mass"][:, None]
        else:
            warn("ignored the momenta, since the file gives no masses", UserWarning)
    if "lattice" in keys:
        _add_region(found, keys, line)
    return found
