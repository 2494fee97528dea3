"""Tables of disks, as spreadsheets write them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.adding import Adding
from liberty.scene.checks import show
from liberty.scene.formats.numerals import decimal_mark, read_number
from liberty.scene.formats.table_header import NUMBERS, Header, columns, split
from liberty.scene.plan import Floats

FLAGS = {
    **dict.fromkeys(("", "0", "false", "no", "n"), False),
    **dict.fromkeys(("1", "true", "yes", "y"), True),
}
# A spreadsheet would run text that starts with one of these, so exports put ' before it.
FORMULA_SIGNS = ("'=", "'+", "'-", "'@")

Row = tuple[int, list[str]]  # the line number and the cells


@dataclass
class Sheet:
    places: dict[str, int]
    rows: list[Row]
    mark: str | None = None

    def cells(self, column: str) -> list[str]:
        place = self.places.get(column)
        return ["" if place is None else cells[place] for _, cells in self.rows]

    def fault(self, row: int, column: str, message: object) -> SceneError:
        place = self.places[column] + 1
        return SceneError(f"line {self.rows[row][0]}, column {place} ({column}): {message}")

    def numbers(self, column: str, default: float | None) -> Any:
        """The default fills empty cells, and stands for the whole column if that is missing."""
        if column not in self.places:
            return default
        values = np.empty(len(self.rows))
        for row, cell in enumerate(self.cells(column)):
            try:
                if not cell and default is None:
                    raise SceneError("the cell is empty")
                values[row] = read_number(cell, self.mark) if cell else default
            except SceneError as error:
                raise self.fault(row, column, error) from None
        return values

    def pairs(self, x: str, y: str, default: float | None) -> Floats:
        values = np.empty((len(self.rows), 2))
        values[:, 0], values[:, 1] = self.numbers(x, default), self.numbers(y, default)
        return values

    def texts(self, column: str) -> list[str | None] | None:
        if column not in self.places:
            return None
        return [c[1:] if c.startswith(FORMULA_SIGNS) else c or None for c in self.cells(column)]

    def flags(self, column: str) -> Any:
        cells = self.cells(column)
        for row, cell in enumerate(cells):
            if cell.lower() not in FLAGS:
                raise self.fault(row, column, f"expected true or false, got {show(cell)}")
        return np.array([FLAGS[cell.lower()] for cell in cells], bool)


def _rows(lines: list[str], header: Header, places: dict[str, int]) -> Iterator[Row]:
    titles = [title.strip() for title in header.titles]
    width = len(titles)
    least = 1 + max(places[column] for column in NUMBERS if column in places)
    skipped = header.line + (2 if header.units else 1)
    body = lines[skipped:]
    if header.delimiter == " ":
        body = [line.strip() for line in body]
    reader = split([*body, ""], header.delimiter)
    end = skipped
    try:
        for raw in reader:
            number, end = end + 1, skipped + reader.line_num
            cells = [cell.strip() for cell in raw]
            if not any(cells) or cells[:width] == titles or _is_comment(cells, least):
                continue
            if end > len(lines):
                raise SceneError(f"line {number}: a quotation mark is never closed")
            if len(cells) < least or any(cells[width:]):
                hint = "is a value missing, or the file cut off?"
                if len(cells) > width:
                    hint = f"quote any cell that holds {show(header.delimiter)}"
                raise SceneError(
                    f"line {number}: expected {width} columns, got {len(cells)}; {hint}"
                )
            yield number, cells + [""] * (width - len(cells))
    except csv.Error as error:
        raise SceneError(f"line {end + 1}: {error}") from None


def _is_comment(cells: list[str], least: int) -> bool:
    """A colour or a name may start with # too, but it fills a whole row and has no space next."""
    if not cells[0].startswith("#"):
        return False
    return cells[0][1:2] in ("", " ") or len(cells) < least or not any(cells[1:])


def _keep_frame(sheet: Sheet, frame: int) -> None:
    """Keeps the disks that are present at one time of an exported table."""
    times = sheet.cells("time")
    frames = list(dict.fromkeys(times)) or [""]
    chosen = frames[checks.whole(frame, "frame", -len(frames), len(frames) - 1)]
    rows = zip(sheet.rows, times, sheet.cells("x"), strict=True)
    sheet.rows = [row for row, time, x in rows if time == chosen and x.lower() not in ("", "nan")]


def fill(
    scene: Adding, lines: list[str], header: Header,
    radius: float | None, decimal: str | None, frame: int,
) -> None:  # fmt: skip
    places = columns(header)
    if radius is None and not places.keys() & {"radius", "diameter"}:
        raise SceneError(
            f"line {header.line + 1}: there is no radius column; add one, or pass a radius"
        )
    sheet = Sheet(places, list(_rows(lines, header, places)))
    if {"time", "disk"} <= places.keys():
        _keep_frame(sheet, frame)
    else:
        checks.whole(frame, "frame", -1, 0)
    # Semicolons are the sign of a language in which 1.234 may be over a thousand.
    usual = None if header.delimiter == ";" else "."
    numeric = (cell for column in NUMBERS if column in places for cell in sheet.cells(column))
    sheet.mark = decimal or decimal_mark(numeric, usual)

    positions, velocities = sheet.pairs("x", "y", None), sheet.pairs("vx", "vy", 0.0)
    if "diameter" in places:
        radii = 0.5 * sheet.numbers("diameter", None if radius is None else 2 * radius)
    else:
        radii = sheet.numbers("radius", radius)
    arguments = {
        "mass": sheet.numbers("mass", 1.0),
        "angle": sheet.numbers("angle", 0.0),
        "spin": sheet.numbers("spin", 0.0),
        "fixed": sheet.flags("fixed"),
        "name": sheet.texts("name"),
        "color": sheet.texts("color"),
    }
    with checks.naming(lambda row: "the table" if row is None else f"line {sheet.rows[row][0]}"):
        scene.add_disks(positions, velocities, radius=radii, **arguments)
