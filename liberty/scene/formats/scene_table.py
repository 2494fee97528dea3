"""Tables of disks, as spreadsheets write them."""

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import Any

import numpy as np

from liberty.errors import SceneError, warn
from liberty.scene import checks
from liberty.scene.checks import show
from liberty.scene.formats.frames import chosen_frame
from liberty.scene.formats.numerals import decimal_mark, read_number
from liberty.scene.formats.table_header import (
    FRAME_COLUMNS,
    NUMBERS,
    SPATIAL,
    Header,
    columns,
    split,
)
from liberty.scene.formats.text import MOST_LINES, Text
from liberty.scene.plan import AXES, Floats

FLAGS = {
    **dict.fromkeys(("", "0", "false", "no", "n"), False),
    **dict.fromkeys(("1", "true", "yes", "y"), True),
}
# A spreadsheet would run text that starts with one of these, so exports put ' before it.
FORMULA_SIGNS = ("'=", "'+", "'-", "'@")
# A last row with one of these in a cell sums up the others.
TOTALS = {"total", "totals", "grand total", "subtotal", "sum", "σ", "mean", "average"}
TOTALS |= {
    "summe",
    "gesamt",
    "ergebnis",
    "somme",
    "suma",
    "totale",
    "totaal",
    "итого",
    "合计",
    "合計",
}

# No text file has this.
END = "\0"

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

    def vectors(self, form: str, axes: int) -> Floats:
        """From the column of each axis. Only x and y must be there, and only they and z filled."""
        values = np.empty((len(self.rows), axes))
        for axis, column in enumerate(form.format(letter) for letter in AXES[:axes]):
            is_needed = column in AXES and column in self.places
            values[:, axis] = self.numbers(column, None if is_needed else 0.0)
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


def _rows(text: Text, header: Header, places: dict[str, int]) -> Iterator[Row]:
    titles = [title.strip() for title in header.titles]
    width = len(titles)
    least = 1 + max(places[column] for column in NUMBERS if column in places)
    skipped = end = header.line + header.height
    body = islice(text.lines(), skipped, None)
    # The last line is one that only a quotation mark can draw into another row.
    reader = split(
        chain(map(str.strip, body) if header.delimiter == " " else body, [END]), header.delimiter
    )
    try:
        for raw in reader:
            number, end = end + 1, skipped + reader.line_num
            cells = [cell.strip() for cell in raw]
            if (
                raw == [END]
                or not any(cells)
                or cells[:width] == titles
                or _is_comment(cells, least)
            ):
                continue
            if raw[-1].endswith(END):
                raise SceneError(f"line {number}: a quotation mark is never closed")
            if cells[places["x"] : places["x"] + 1] in (["..."], [".."]):
                raise SceneError(f'line {number}: "..." stands for rows that were not printed')
            if (len(cells) < least and not _is_total(cells)) or any(cells[width:]):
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


def _is_total(cells: list[str]) -> bool:
    return any(cell.casefold().rstrip(": ") in TOTALS for cell in cells)


def _drop_totals(sheet: Sheet) -> None:
    while len(sheet.rows) > 1 and _is_total(sheet.rows[-1][1]):
        warn(f"skipped line {sheet.rows.pop()[0]}, which holds totals and no disk", UserWarning)


def _dimensions(sheet: Sheet, wanted: int | None) -> int:
    """A table whose z and vz are all 0 is planar, unless it has a spin vector."""
    present = [column for column in SPATIAL if column in sheet.places]
    if wanted == 2 and present:
        warn(
            f"ignored the columns {', '.join(present)}, since the arguments are planar", UserWarning
        )
    return wanted or 2 + any(c.startswith("spin") or sheet.numbers(c, 0.0).any() for c in present)


def _frames(
    firsts: list[Row], column: str, places: dict[str, int], decimal: str | None
) -> dict[str, Any]:
    """For each cell in that column, what its frame is sorted by. `firsts` has a row for each.

    The frames of an exported table keep their order, and so do any that are not numbers.
    """
    sheet = Sheet(places, firsts)
    sheet.rows = [
        row for row in firsts if not _is_total(row[1]) or row[1][places[column]][:1].isdigit()
    ]
    cells = sheet.cells(column)
    if "" in cells and len(cells) > 1:
        raise sheet.fault(cells.index(""), column, "the cell is empty")
    sheet.mark = decimal or decimal_mark(cells, ".") or "."
    with suppress(SceneError):
        if "disk" not in places:
            return dict(zip(cells, sheet.numbers(column, None).tolist(), strict=True))
    return {cell: order for order, cell in enumerate(cells)}


def _rows_of_frame(
    text: Text, header: Header, places: dict[str, int], column: str, decimal: str | None, frame: int
) -> list[Row]:
    """Without the disks that are absent from it. A tracker may list its frames in any order."""

    def labelled() -> Iterator[tuple[str, Row]]:
        for label, rows in groupby(_rows(text, header, places), lambda row: row[1][places[column]]):
            text.start_frame()
            yield from ((label, row) for row in rows)

    firsts: dict[str, Row] = {}
    for label, row in labelled():
        firsts.setdefault(label, row)
    keys = _frames([*firsts.values()], column, places, decimal)
    frames = sorted(set(keys.values())) or [0]
    key = frames[chosen_frame(frame, len(frames))]
    rows = list(
        islice((row for label, row in labelled() if keys.get(label) == key), MOST_LINES + 1)
    )
    if len(rows) > MOST_LINES:
        raise SceneError(f"the frame is beyond the limit of {MOST_LINES:,} lines")
    # Otherwise the column may mean something else, or the user may expect another frame.
    is_clear = column == "time" and (len(rows) > 1 or "disk" in places)
    is_clear |= column == "frame" and (frame < 0 or key == frame)
    if len(frames) > 1 and not is_clear:
        label = show(rows[0][1][places[column]])
        warn(
            f"the table has {len(frames):,} frames; read that with {column} = {label}", UserWarning
        )
    return [row for row in rows if row[1][places["x"]].lower() not in ("", "nan", "na")]


def read(
    new_scene: Callable[..., Any], settings: dict[str, Any], text: Text, header: Header,
    radius: float | None, decimal: str | None, frame: int,
) -> Any:  # fmt: skip
    places = columns(header)
    if radius is None and not places.keys() & {"radius", "diameter"}:
        raise SceneError(
            f"line {header.line + 1}: there is no radius column; add one, or pass a radius"
        )
    if by := next((column for column in FRAME_COLUMNS if column in places), None):
        sheet = Sheet(places, _rows_of_frame(text, header, places, by, decimal, frame))
    else:
        checks.whole(frame, "frame", -1, 0)
        sheet = Sheet(places, list(_rows(text, header, places)))
        _drop_totals(sheet)
    # Semicolons are the sign of a language in which 1.234 may be over a thousand.
    usual = None if header.delimiter == ";" else "."
    numeric = (cell for column in NUMBERS if column in places for cell in sheet.cells(column))
    sheet.mark = decimal or decimal_mark(numeric, usual)

    axes = _dimensions(sheet, settings.get("dimensions"))
    scene = new_scene(**settings | {"dimensions": axes})
    positions, velocities = sheet.vectors("{}", axes), sheet.vectors("v{}", axes)
    if axes == 3 and "spin" in places:
        raise SceneError("a sphere's spin takes the columns spin_x, spin_y and spin_z")
    if "diameter" in places:
        radii = 0.5 * sheet.numbers("diameter", None if radius is None else 2 * radius)
    else:
        radii = sheet.numbers("radius", radius)
    arguments = {
        "mass": sheet.numbers("mass", 1.0),
        "angle": sheet.numbers("angle", 0.0),
        "spin": sheet.numbers("spin", 0.0) if axes == 2 else sheet.vectors("spin_{}", 3),
        "fixed": sheet.flags("fixed"),
        "name": sheet.texts("name"),
        "color": sheet.texts("color"),
    }
    with checks.naming(lambda row: "the table" if row is None else f"line {sheet.rows[row][0]}"):
        scene.add_disks(positions, velocities, radius=radii, **arguments)
    return scene
