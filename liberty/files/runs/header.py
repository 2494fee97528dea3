"""`run.json`, the table of contents of a saved run."""

import json
import math
import types
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, is_dataclass
from itertools import pairwise
from typing import Any, get_args, get_origin

from liberty.core.model.clock import Time
from liberty.errors import FileFormatError
from liberty.files.runs.container import damaged
from liberty.scene.checks import is_whole, show

NAME = "run.json"
KIND = "liberty saved run"
FORMAT = 1
# No time, count or amount in the header is larger.
LARGEST = 1e300


@dataclass
class ChapterEntry:
    number: int
    start: Time
    stop: Time
    closed: bool
    lasting: bool
    tables: dict[str, str]  # the member that holds each table of the checkpoint that has rows
    notes: str | None


@dataclass
class Failure:
    """A stall, or an edit that proved impossible."""

    time: Time
    is_stall: bool
    message: str
    disks: list[int]


@dataclass
class Direction:
    """The history from time 0 on, or that of the mirrored scene."""

    end: Time
    impacts: int
    segments: int
    stride: int
    failure: Failure | None
    chapters: list[ChapterEntry]

    def stored_spans(self) -> Iterator[tuple[Time, Time]]:
        """The starts and stops of the unbroken stretches that have their notes."""
        logged = [entry for entry in self.chapters if entry.notes and entry.start < entry.stop]
        start = None
        for entry, following in zip(logged, [*logged[1:], None], strict=False):
            start = start or entry.start
            if following is None or following.start != entry.stop:
                yield start, entry.stop
                start = None


@dataclass
class Header:
    physics_revision: int
    history: str
    playhead: float
    memory: float | None  # None is infinite
    lookahead: float | None
    max_bytes: float | None
    forward: Direction
    backward: Direction | None

    def directions(self) -> Iterator[tuple[Direction, float]]:
        """Each with the sign of its times."""
        yield self.forward, 1.0
        if self.backward:
            yield self.backward, -1.0


def to_text(header: Header) -> str:
    data = {"kind": KIND, "format": FORMAT, **asdict(header)}
    return json.dumps(data, allow_nan=False, separators=(",", ":"))


def from_json(data: Any) -> Header:
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise FileFormatError(f"this is not a saved run: its {NAME} is of another kind")
    version = data.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise FileFormatError(
            f"the run has format {show(version)}, and this release reads up to format {FORMAT}; "
            "upgrade Liberty"
        )
    if not is_whole(version) or version != FORMAT:
        raise damaged(f"the format must be {FORMAT}, got {show(version)}")
    header: Header = _typed(data, Header, NAME)
    if header.history not in ("window", "all"):
        raise damaged(f'history must be "window" or "all", got {show(header.history)}')
    for direction, _ in header.directions():
        _check_order(direction)
    return header


def _typed(value: Any, kind: Any, where: str) -> Any:
    """A value from JSON as the annotation `kind` describes it. Unknown keys are ignored."""
    outer, inner = get_origin(kind), get_args(kind)
    if outer is types.UnionType:
        return None if value is None else _typed(value, inner[0], where)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        parts = (_typed(value.get(f.name), f.type, f"{where}.{f.name}") for f in fields(kind))
        return kind(*parts)
    if outer is dict and isinstance(value, dict):
        return {key: _typed(item, inner[1], where) for key, item in value.items()}
    if isinstance(value, list) and (outer is list or (outer is tuple and len(value) == len(inner))):
        return outer(_typed(item, inner[0], where) for item in value)
    if kind is float and type(value) in (int, float) and abs(value) <= LARGEST:
        return float(value)
    if type(value) is kind and (kind in (str, bool) or (kind is int and 0 <= value <= LARGEST)):
        return value
    raise damaged(f"{where} cannot be {show(value)}")


def _check_order(direction: Direction) -> None:
    times = [(0.0, 0.0)]
    for entry in direction.chapters:
        times += [entry.start, entry.stop]
    times.append(direction.end)
    if direction.failure:
        times.append(direction.failure.time)
    is_sound = all(abs(low) <= math.ulp(high) for high, low in times)
    starts_differ = all(a.start < b.start for a, b in pairwise(direction.chapters))
    if not (is_sound and starts_differ and times == sorted(times)):
        raise damaged("its chapters are out of order")
    if [entry.start == (0, 0) for entry in direction.chapters[:1]] == [False]:
        raise damaged("its first checkpoint is missing")
    if any((entry.number == 0) != (entry.start == (0, 0)) for entry in direction.chapters):
        raise damaged("its chapters are misnumbered")
    if any(entry.closed and entry.start == entry.stop for entry in direction.chapters):
        raise damaged("a closed chapter is empty")
    if direction.stride < 1:
        raise damaged("stride must be at least 1")
