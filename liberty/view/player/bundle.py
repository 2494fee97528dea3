"""Joins the player's JavaScript modules into one, since a widget and a page each take one text."""

import posixpath
import re
from functools import cache
from importlib import resources

STYLES = (
    "player.css",
    "drawing/stage.css",
    "cards/cards.css",
    "controls/time.css",
    "touch.css",
)
_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?!default)", re.MULTILINE)


def static_text(name: str) -> str:
    return (resources.files("liberty.view.player") / "static" / name).read_text(encoding="utf-8")


def style() -> str:
    return "".join(map(static_text, STYLES))


@cache
def bundle(entry: str) -> str:
    """`entry` after all that it imports. The modules share a scope, so their names must differ."""
    texts: list[str] = []
    seen = set()

    def include(name: str) -> None:
        if name not in seen:
            seen.add(name)
            text = static_text(name)
            for imported in _IMPORT.findall(text):
                include(posixpath.normpath(posixpath.join(posixpath.dirname(name), imported)))
            texts.append(_EXPORT.sub("", _IMPORT.sub("", text)))

    include(entry)
    return "\n".join(texts)
