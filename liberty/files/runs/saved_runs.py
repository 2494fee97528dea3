"""Writing and reading `.liberty` files, as docs/saved-runs.md describes them."""

import io
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from liberty.atomic import replacing
from liberty.core.compile.tables import Table, table
from liberty.core.log.entries import NOTE
from liberty.core.model.state import PHYSICS_REVISION, STATE, State
from liberty.errors import FileFormatError, SceneError, StallError, TimeError
from liberty.files.runs import container
from liberty.files.runs import header as run_header
from liberty.files.runs.checks import check_chapter, most_rows
from liberty.files.runs.container import damaged
from liberty.files.runs.header import ChapterEntry, Direction, Failure, Header
from liberty.scene.checks import show
from liberty.scene.formats import scene_json
from liberty.scene.plan import Plan
from liberty.scene.scene import Scene
from liberty.timeline.compare.audit import Claim
from liberty.timeline.history.chapter import (
    BEFORE_ALL,
    Chapter,
    earliest_double,
    just_before,
    same_bits,
)
from liberty.timeline.history.history import ZERO, Frontier, History
from liberty.timeline.timeline import Timeline

SCENE = "scene.json"
# A run is not saved under a name that promises another kind of file.
EXPORT_SUFFIXES = (".csv", ".tsv", ".xyz", ".gsd", ".html", ".gif", ".mp4", ".png", ".svg", ".json")


def _path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise SceneError(f"path must be the name of a file, got {show(path)}")
    return Path(os.path.expanduser(path))


# Writing


def check_target(path: Any) -> Path:
    target = _path(path)
    if target.suffix.lower() in EXPORT_SUFFIXES:
        raise SceneError(
            f"a run is not saved as {target.suffix}; name the file .liberty, "
            "or use Simulation.export or Scene.save"
        )
    return target


def save(timeline: Timeline, path: Any, history: str) -> None:
    if not isinstance(history, str) or history not in ("window", "all"):
        raise SceneError(f'history must be "window" or "all", got {show(history)}')
    with (
        replacing(check_target(path)) as temporary,
        temporary.open("wb") as stream,
        closing(container.Writer(stream, compress=True)) as writer,
    ):
        twin = timeline.copy()
        writer.text(SCENE, "".join(scene_json.pieces(twin.scene.to_dict())))
        _write(writer, twin, history)


def pack(timeline: Timeline) -> tuple[Scene, bytes]:
    """For pickle, which is much quicker than JSON with a large scene."""
    stream, twin = io.BytesIO(), timeline.copy()
    with closing(container.Writer(stream, compress=False)) as writer:
        _write(writer, twin, "window")
    return twin.scene, stream.getvalue()


def _write(writer: container.Writer, timeline: Timeline, history: str) -> None:
    """May replay, so it takes a copy of the timeline."""
    timeline.prune()
    directions = []
    for (own, _), folder in zip(timeline.directions(), ("forward", "backward"), strict=False):
        own.count_to_end()
        # A frozen run holds all that it ever can.
        chapters = _replayed(own) if history == "all" and not own.refusal else own.shelf
        entries = list(_write_chapters(writer, folder, chapters))
        directions.append(Direction(*own.frontier, own.shelf.stride, _failure_of(own), entries))
    memory, lookahead, max_bytes = (
        None if amount == math.inf else amount
        for amount in (timeline.memory, timeline.lookahead, timeline.max_bytes)
    )
    forward, backward = directions[0], directions[1] if timeline.backward else None
    header = Header(
        timeline.revision,
        history,
        timeline.playhead,
        memory,
        lookahead,
        max_bytes,
        forward,
        backward,
    )
    writer.text(run_header.NAME, run_header.to_text(header))


def _replayed(history: History) -> Iterator[Chapter]:
    """Every chapter up to the end of what is computed. The window lets each go again."""
    time, end = ZERO, history.end
    while time < end:
        chapter = history.chapter_at(time, just_before(end))
        yield chapter
        time = chapter.stop


def _write_chapters(
    writer: container.Writer, folder: str, chapters: Iterable[Chapter]
) -> Iterator[ChapterEntry]:
    """A table that is the same as in the checkpoint before is not written again."""
    written: dict[str, tuple[Table, str]] = {}
    for index, chapter in enumerate(chapters):
        members, notes = {}, None
        for name, values in chapter.state.items():
            if len(values):
                if name not in written or not same_bits(written[name][0], values):
                    written[name] = values, f"{folder}/{index}/{name}.npy"
                    writer.table(written[name][1], values)
                members[name] = written[name][1]
        if chapter.notes is not None:
            notes = f"{folder}/{index}/notes.npy"
            writer.table(notes, chapter.notes_within(BEFORE_ALL, just_before(chapter.stop)))
        span = chapter.start, chapter.stop
        yield ChapterEntry(chapter.number, *span, chapter.closed, chapter.lasting, members, notes)


def _failure_of(history: History) -> Failure | None:
    if history.failure is None:
        return None
    time, error = history.failure
    disks = list(error.disks) if isinstance(error, StallError) else []
    return Failure(time, isinstance(error, StallError), str(error), disks)


# Reading


class SavedRun:
    """An open file. Its chapters are read, and checked, one at a time."""

    def __init__(self, stream: IO[bytes], scene: Scene | None = None) -> None:
        self._reader = container.Reader(stream)
        if run_header.NAME not in self._reader:
            raise FileFormatError(
                f"this is not a saved run, or it is damaged: no {run_header.NAME}"
            )
        self.header = run_header.from_json(self._reader.json(run_header.NAME))
        self.is_foreign = self.header.physics_revision != PHYSICS_REVISION
        with _blaming_the_file():
            self.scene = Scene.from_dict(self._reader.json(SCENE)) if scene is None else scene

    def empty_timeline(self) -> Timeline:
        """A timeline with the saved settings that has computed nothing."""
        header = self.header
        amounts = (header.memory, header.lookahead, header.max_bytes)
        with _blaming_the_file():
            timeline = Timeline(self.scene, *(math.inf if x is None else x for x in amounts))
            timeline.playhead = header.playhead
            if header.backward:
                timeline.history_for(-1.0)
        return timeline

    def timeline(self) -> Timeline:
        header, timeline = self.header, self.empty_timeline()
        if self.is_foreign:
            container.require_memory(self._reader.unpacked_bytes, "a run of other physics, whole,")
            timeline.freeze(header.physics_revision)
        if header.history == "all":
            past = header.backward.end[0] if header.backward else 0.0
            timeline.pin(-past, header.forward.end[0])
        for direction, sign in header.directions():
            history = timeline.history_for(sign)
            chapters, history.frontier, history.failure = self._claim(direction, history.plan)
            history.shelf.stride = direction.stride
            for chapter in chapters:
                history.shelf.put(chapter)
                # The playhead's own chapter is kept; no earlier one has that claim.
                is_due = chapter.stop > (sign * header.playhead, 0.0)
                history.prune((sign * header.playhead if is_due else -1.0, 0.0))
        return timeline

    def claims(self) -> dict[float, Claim]:
        """What the file says of each direction of time, by its sign."""
        timeline = self.empty_timeline()
        return {
            sign: self._claim(direction, timeline.history_for(sign).plan)
            for direction, sign in self.header.directions()
        }

    def _claim(self, direction: Direction, plan: Plan) -> Claim:
        chapters = self._chapters(direction, plan)
        frontier = Frontier(direction.end, direction.impacts, direction.segments)
        if (failure := direction.failure) is None:
            return Claim(chapters, frontier, None)
        stall = StallError(failure.message, earliest_double(failure.time), failure.disks)
        error = stall if failure.is_stall else SceneError(failure.message)
        return Claim(chapters, frontier, (failure.time, error))

    def _chapters(self, direction: Direction, plan: Plan) -> Iterator[Chapter]:
        state: State = {name: table(kind, 0) for name, kind in STATE.items()}
        before: dict[str, str] = {}
        for entry in direction.chapters:
            if not self.is_foreign and (unknown := entry.tables.keys() - STATE.keys()):
                raise damaged(f"a checkpoint has the unknown table {show(min(unknown))}")
            state = {
                name: self._table(entry.tables.get(name), kind, most_rows(name, plan))
                if entry.tables.get(name) != before.get(name)
                else state[name]
                for name, kind in STATE.items()
            }
            before = entry.tables
            chapter = Chapter(entry.number, entry.start, entry.start, state)
            if entry.notes is not None:
                notes = self._table(entry.notes, NOTE, math.inf)
                chapter = replace(chapter, notes=notes, tape_bytes=notes.nbytes, stop=entry.stop)
                chapter.closed, chapter.lasting = entry.closed, entry.lasting
            try:
                check_chapter(chapter, plan)
            except FileFormatError as error:
                raise FileFormatError(
                    f"{error}, in the chapter at t = {entry.start[0]!r}"
                ) from None
            yield chapter

    def _table(self, member: str | None, kind: np.dtype, most: float) -> Table:
        if member is None:
            return table(kind, 0)
        return self._reader.table(member, kind, lenient=self.is_foreign, most=most)


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (SceneError, TimeError) as error:
        raise damaged(str(error)) from None


@contextmanager
def opened(path: Any) -> Iterator[SavedRun]:
    """Any `FileFormatError` names the file."""
    try:
        with _path(path).open("rb") as stream:
            yield SavedRun(stream)
    except FileFormatError as error:
        raise FileFormatError(f"{os.fspath(path)}: {error}") from None


def is_saved_run(path: Any) -> bool:
    """By its name, or else by the first bytes of a ZIP file."""
    if _path(path).suffix.lower() == ".liberty":
        return True
    if not _path(path).is_file():  # a pipe can be read only once
        return False
    with _path(path).open("rb") as stream:
        return stream.read(4) == b"PK\x03\x04" and SCENE.encode() in stream.read(64)


def load(path: Any) -> Timeline:
    with opened(path) as run:
        return run.timeline()


def unpack(scene: Scene, data: bytes) -> Timeline:
    return SavedRun(io.BytesIO(data), scene).timeline()
