"""Numbers as people and spreadsheets write them, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Iterable

from liberty.errors import SceneError
from liberty.scene.checks import show

# Longer than any double written out in full.
LONGEST = 1100

_PLAIN = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_SIMPLE = re.compile(r"-?[0-9.,]+")
_EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "\u200b": None, "D": "e", "d": "e"})
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9][0-9]{{0,2}}([ '{other}])(?:[0-9]{{2,3}}\1)*[0-9]{{3}}(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}


def _tidy(text: str) -> str:
    if _SIMPLE.fullmatch(text):
        return text
    # Only wide digits and spaces are folded: folding all would turn 10² into 102.
    text = "".join(
        unicodedata.normalize("NFKC", sign) if sign.isspace() or sign > "\uff00" else sign
        for sign in text
    )
    text = text.translate(_SIGNS).strip()
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1]
    if text.endswith("-"):
        return "-" + text[:-1]
    return text.removeprefix("'")


def _value(text: str, mark: str) -> float | None:
    """The number, if `text` is one with this decimal mark."""
    if grouped := _GROUPED[mark].fullmatch(text):
        text = text.replace(grouped[1], "")
    if mark == ",":
        text = text.replace(".", "?").replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else None


def decimal_mark(cells: Iterable[str], usual: str | None) -> str | None:
    """The mark that the cells prove, `usual` if they prove none, and None if they use both."""
    marks: set[str] = set()
    for cell in cells:
        # Once the point is proved, only a cell with a comma can tell anything new.
        if len(cell) <= LONGEST and ("," in cell or ("." in cell and "." not in marks)):
            text = _tidy(cell)
            fitting = [mark for mark in ".," if _value(text, mark) is not None]
            if len(fitting) == 1:
                marks.update(fitting)
            elif fitting and "," in text:
                usual = None
    return usual if not marks else marks.pop() if len(marks) == 1 else None


def read_number(cell: str, mark: str | None) -> float:
    """`mark` decides only where a cell can be read in two ways, as 1,234 can."""
    if len(cell) <= LONGEST:
        if mark == "." and _PLAIN.fullmatch(cell):
            return float(cell)
        text = _tidy(cell)
        if mark is None and _EITHER.fullmatch(text):
            raise SceneError(
                f"{show(cell)} can be {_value(text, '.')!r} or {_value(text, ',')!r}; "
                'say which with decimal="." or decimal=","'
            )
        for attempt in ",." if mark == "," else ".,":
            if (value := _value(text, attempt)) is not None:
                return value
    raise SceneError(f"expected a number, got {show(cell)}")
