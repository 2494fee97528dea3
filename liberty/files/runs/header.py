"""`run.json`, the table of contents of a saved run."""

import json
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from liberty.errors import FileFormatError
from liberty.files.runs.container import damaged
from liberty.scene.checks import is_whole, show

NAME = "run.json"
KIND = "liberty saved run"
FORMAT = 3

Number = Annotated[float, Meta(ge=-1e300, le=1e300)]
Count = Annotated[int, Meta(ge=0, le=2**62)]
Time = tuple[Number, Number]
Parsed = TypeVar("Parsed")


class ChapterEntry(Struct):
    number: Count
    start: Time
    stop: Time
    closed: bool
    lasting: bool  # whether the run has had a lasting contact or a bond by its stop
    starts_exact: bool  # whether it has had none by its start
    physics_revision: Count | None  # if another than the file's
    tables: dict[str, str]  # the member that holds each table of the checkpoint that has rows
    solver: dict[str, str]  # likewise for the solver's own tables
    log: str | None
    new_bonds: str | None = None  # the constraints of those that its log adds


class Failure(Struct):
    """A stall, or an edit that proved impossible."""

    time: Time
    is_stall: bool
    message: str
    disks: list[Count]


class Direction(Struct):
    """The history from time 0 on, or that of the mirrored scene."""

    end: Time
    impacts: Count
    segments: Count
    stride: Annotated[int, Meta(ge=1, le=2**62)]
    failure: Failure | None
    chapters: list[ChapterEntry]

    def stored_spans(self) -> Iterator[tuple[Time, Time]]:
        """The starts and stops of the unbroken stretches that have their logs."""
        logged = [entry for entry in self.chapters if entry.log and entry.start < entry.stop]
        start = None
        for entry, following in zip(logged, [*logged[1:], None], strict=False):
            start = start or entry.start
            if following is None or following.start != entry.stop:
                yield start, entry.stop
                start = None

    @property
    def is_exact(self) -> bool:
        """Whether it shows that nothing up to its end had a lasting contact or a bond."""
        shows_all = self.stride == 1 or any(entry.stop == self.end for entry in self.chapters)
        return shows_all and not any(entry.lasting for entry in self.chapters)


class Header(Struct):
    format: Count  # as it was written, before any migration
    physics_revision: Count
    history: Literal["window", "all", "checkpoints"]
    playhead: Number
    memory: Number | None  # None is infinite
    lookahead: Number | None
    max_bytes: Number | None
    forward: Direction
    backward: Direction | None

    def directions(self) -> Iterator[tuple[Direction, float]]:
        """Each with the sign of its times."""
        yield self.forward, 1.0
        if self.backward:
            yield self.backward, -1.0


def to_text(header: Header) -> str:
    data = {"kind": KIND, **msgspec.to_builtins(header)}
    return json.dumps(data, allow_nan=False, separators=(",", ":"))


def format_of(data: Any) -> int:
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise FileFormatError(f"this is not a saved run: its {NAME} is of another kind")
    version: Any = data.get("format")
    if not is_whole(version) or version < 1:
        raise damaged(f"the format must be a whole number from 1 up, got {show(version)}")
    if version > FORMAT:
        raise FileFormatError(
            f"the run has format {show(version)}, and this release reads up to format {FORMAT}; "
            "upgrade Liberty"
        )
    return version


def parse(data: Any, kind: type[Parsed]) -> Parsed:
    """Unknown keys are ignored."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise damaged(f"{NAME}: {error}") from None


def check_order(direction: Direction) -> None:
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
