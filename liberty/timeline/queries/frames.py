"""Reading a frame of values for each of some times.

A large query is shared among threads. Each writes its own frames, so the result does not depend on
the threads.
"""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from liberty.core.log.playback import Playback
from liberty.errors import TimeError
from liberty.scene.plan import Floats, Ids
from liberty.timeline.arguments import require_room
from liberty.timeline.history.chapter import Chapter
from liberty.timeline.history.cursor import Cursor
from liberty.timeline.history.history import History
from liberty.timeline.timeline import Timeline, locked

# One call into the core writes at most about this many rows, so that Ctrl-C answers.
ROWS_PER_CALL = 1_000_000
# A query of this many rows takes long enough for threads to pay.
ROWS_FOR_THREADS = 2_000_000
# Beyond this time a free path may overflow with no event to notice it, so results are checked.
FAR_TIME = 1e15
FIRST_ROW = np.arange(1)
# More threads than this would only wait for the memory.
THREADS = min(os.cpu_count() or 1, 4)

Task = Callable[[Cursor], None]


class Reading(NamedTuple):
    """What is read at each time."""

    # It takes the arguments of `read_states`, except those that say what to read.
    kernel: Callable[[Playback, Floats, float, Ids, Floats], None]
    shape: tuple[int, int]  # of a frame
    work: int  # for a frame, in rows


class _Request(NamedTuple):
    reading: Reading
    out: Floats


def _share(tasks: Iterable[Task]) -> None:
    """Runs the tasks, each with a cursor of its own. Only a few are fetched ahead of their turn."""
    cursors = [Cursor() for _ in range(THREADS)]
    running: deque[Future[None]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for index, task in enumerate(tasks):
            if len(running) == THREADS:
                running.popleft().result()
            running.append(pool.submit(task, cursors[index % THREADS]))
        for future in running:
            future.result()


def _read_part(
    chapter: Chapter, times: Floats, low: float, rows: Ids, request: _Request, cursor: Cursor
) -> None:
    """Reads ascending times of one chapter into their rows."""
    playback = cursor.open(chapter, (times.item(0), low))
    request.reading.kernel(playback, times, low, rows, request.out)
    cursor.keep()


def _parts(
    history: History, times: Floats, low: float, rows: Ids, request: _Request, most: int
) -> Iterator[Task]:
    """Splits ascending times by chapter, and computes each chapter when its turn comes."""
    done = 0
    while done < len(rows):
        chapter = history.chapter_at((times.item(done), low), (times.item(-1), low))
        last = chapter.stop[0]
        last = last if low < chapter.stop[1] else math.nextafter(last, -math.inf)
        end = min(int(np.searchsorted(times, last, "right")), done + most)
        yield partial(_read_part, chapter, times[done:end], low, rows[done:end], request)
        done = end


def _read_one(timeline: Timeline, times: Floats, request: _Request) -> None:
    history, time = timeline.locate(times.item())
    _read_part(
        history.chapter_at(time), np.abs(times), time[1], FIRST_ROW, request, timeline.cursor
    )


def _read_many(timeline: Timeline, times: Floats, request: _Request) -> None:
    order = np.argsort(times, kind="stable")
    zero = int(np.searchsorted(times[order], 0.0))
    rows_each = request.reading.work
    most = 1 + ROWS_PER_CALL // (1 + rows_each)
    for rows in (order[:zero][::-1].copy(), order[zero:]):
        if len(rows) == 0:
            continue
        history, (_, low) = timeline.locate(times[rows[0]])
        parts = _parts(history, np.abs(times[rows]), low, rows, request, most)
        if len(rows) * rows_each >= ROWS_FOR_THREADS:
            _share(parts)
        else:
            for part in parts:
                part(timeline.cursor)


@locked
def read_frames(timeline: Timeline, times: Floats, reading: Reading) -> Floats:
    shape = reading.shape
    if len(times) == 1:
        read, latest = _read_one, abs(times.item())
    else:
        read, latest = _read_many, float(np.abs(times).max(initial=0.0))
        size = 8 * len(times) * math.prod(shape)
        require_room(size, f"{len(times):,} times of {shape[0]:,} rows")
    out = np.empty((len(times), *shape))
    read(timeline, times, _Request(reading, out))
    if latest > FAR_TIME and np.isinf(out).any():
        raise TimeError(f"by |t| = {latest!r} the motion is beyond the range of floating point")
    return out
