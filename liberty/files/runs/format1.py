"""The migration from format 1, whose tables were the core's records of its release.

What the solver kept of lasting contact is left behind. It is computed again when it is needed.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from liberty.files.runs import header, schema
from liberty.files.runs.container import ZipReader, picked
from liberty.files.runs.header import ChapterEntry, Count, Direction, Header, Time

# Where each column of the present tables was. A vector's parts were fields of their own.
SOURCES = {
    "globals": {
        "gravity": "settings: gravity_x gravity_y",
        "degree": "settings: degree",
        "length": "settings: length",
        **{name: f"clock: {name}" for name in ("impacts", "segments")},
    },
    "motions": {
        "start": "motions: start_high start_low",
        "position": "motions: x y",
        "velocity": "motions: vx vy",
    },
    "modes": {"mode": "status: mode", "lead": "status: lead"},
    "curves": {f"t{k}": f"curves: x{k} y{k}" for k in (2, 3, 4, 5)},
    "turns": {
        "angle": "turns: angle",
        "spin": "turns: spin",
        **{f"t{k}": f"turns: angle{k}" for k in (2, 3, 4, 5)},
    },
    "wraps": {"periods": "wraps: x y"},
    "forces": {
        "since": "drives: since",
        **{f"t{k}": f"drives: x{k} y{k}" for k in (0, 1, 2, 3)},
        "born": "drives: born",
        "angular": "drives: angle0 angle1 angle2 angle3",
    },
    "loads": {"force": "loads: force", "energy": "loads: energy"},
    "links": {
        **{name: f"links: {name}" for name in ("kind", "a", "b", "bond", "length")},
        "periods": "links: turns_x turns_y",
    },
}
CONTACT, UNUSED = 5, -1  # the kind of a link that is no bond, and the `a` of an empty row


class _Chapter(Struct):
    number: Count
    start: Time
    stop: Time
    closed: bool
    lasting: bool
    tables: dict[str, str]
    notes: str | None


class _Direction(Direction):
    chapters: list[_Chapter]  # type: ignore[assignment]


class _Header(Header):
    forward: _Direction
    backward: _Direction | None


def migrated_header(data: Any) -> Header:
    old = header.parse(data, _Header)
    backward = old.backward and _direction(old.backward)
    if backward and backward.failure:  # it was worded in the mirrored run's own time
        message = backward.failure.message
        backward.failure.message = message.replace("at t = ", "at t = -").replace(
            "Earlier", "Later"
        )
    changes: dict[str, Any] = {"forward": _direction(old.forward), "backward": backward}
    return Header(**structs.asdict(old) | changes)


def _direction(old: _Direction) -> Direction:
    changes: dict[str, Any] = {"chapters": [*map(_chapter, old.chapters)]}
    return Direction(**structs.asdict(old) | changes)


def _chapter(old: _Chapter) -> ChapterEntry:
    starts_exact = "rests" not in old.tables
    lasting = old.lasting or not starts_exact
    return ChapterEntry(
        old.number, old.start, old.stop, old.closed, lasting, starts_exact,
        physics_revision=None, tables=old.tables, solver={}, log=old.notes,
    )  # fmt: skip


def migrated_checkpoint(
    reader: ZipReader, members: dict[str, str], most_rows: Callable[[str], float]
) -> schema.Stored:
    stored = {}
    for name, sources in SOURCES.items():
        tables = dict.fromkeys(source.partition(":")[0] for source in sources.values())
        if tables.keys() <= members.keys():
            old = {table: reader.table(members[table], most_rows(name)) for table in tables}
            stored[name] = _joined(name, old)
    if "links" in stored:
        links = stored["links"]
        stored["links"] = links[(links["a"] != UNUSED) & (links["kind"] != CONTACT)]
    return stored


def migrated_log(log: NDArray[Any]) -> NDArray[Any]:
    """A spin's second number, the term in t² of a rolling disk's angle, is an entry of its own."""
    places = np.flatnonzero((log["kind"] == schema.EntryKind.SPIN) & (log["second"] != 0))
    added = log[places]
    added["kind"], added["first"], added["second"] = schema.EntryKind.TURNING, added["second"], 0
    log = np.insert(log, places + 1, added)
    log["second"][log["kind"] == schema.EntryKind.SPIN] = 0
    return log


def _joined(name: str, old: dict[str, NDArray[Any]]) -> NDArray[Any]:
    kind = schema.CHECKPOINT[2][name]
    result = np.empty(min(map(len, old.values())), kind)
    for column, source in SOURCES[name].items():
        table, fields = source.split(": ")
        layout = np.dtype([(field, kind[column].base) for field in fields.split()])
        parts = picked(table, old[table][: len(result)], layout)
        result[column] = parts.view(kind[column].base).reshape(result[column].shape)
    return result
