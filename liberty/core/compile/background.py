"""Compiling in other processes, while this one interprets or waits."""

import contextlib
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextvars import ContextVar

import cloudpickle

from liberty.bars import REFRESH, new_bar
from liberty.core.compile import cache
from liberty.core.compile.units import Unit
from liberty.core.compile.worker import GREETING

# After this many seconds of interpreting in all, the kernels that were interpreted get compiled.
PATIENCE = 0.5
# Each worker takes up to half a gigabyte.
MOST_WORKERS = 2
# An idle worker stays for this many seconds, since the next unit can reuse its compiled helpers.
LINGER = 3.0
START = "import sys; sys.path[:] = sys.argv[1:]; import liberty.core.compile.worker as w; w.serve()"

_deadline = ContextVar("deadline", default=math.inf)


class StillCompilingError(Exception):
    pass


@contextlib.contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Makes a call that would wait longer for the compiler raise `StillCompilingError`."""
    token = _deadline.set(time.perf_counter() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


class Compiler:
    """Compiles units in the background. Each of its threads drives one `worker` process."""

    def __init__(self) -> None:
        self.interpreted = 0.0  # seconds
        self._asked: set[Unit] = set()
        self._queue: list[Unit] = []
        self._awaited: set[Unit] = set()
        self._threads = self._idle = 0
        self._news = threading.Condition()

    @property
    def is_busy(self) -> bool:
        return self._threads > self._idle

    @property
    def asked(self) -> list[Unit]:
        return list(self._asked)

    def note(self, units: Sequence[Unit], seconds: float) -> None:
        """Records the time that was spent interpreting because these units were missing."""
        with self._news:
            self.interpreted += seconds
            self._queue += [unit for unit in units if unit not in self._asked]
            self._asked.update(units)
            if self._queue and (self.interpreted > PATIENCE or self._awaited):
                self._news.notify_all()
                while self._threads < min(MOST_WORKERS, len(self._queue)):
                    threading.Thread(target=self._work, name="liberty", daemon=True).start()
                    self._threads += 1

    def wait_for(self, units: Sequence[Unit], progress: bool | None = None) -> None:
        with self._news:
            self._awaited.update(units)
        self.note(units, 0.0)
        layout = "{desc}: |{bar}| {n} of {total} parts [{elapsed}]"
        with new_bar(len(units), progress, "compiling, once", bar_format=layout, miniters=0) as bar:
            while (done := sum(unit.is_ready() for unit in units)) < len(units):
                if time.perf_counter() > _deadline.get():
                    raise StillCompilingError
                bar.update(done - bar.n)
                time.sleep(REFRESH / 4)
            bar.update(done - bar.n)

    def _next(self, dimensions: int) -> Unit | None:
        """Picks the next unit, preferably for these dimensions, since such units share helpers."""
        with self._news:
            self._idle += 1
            self._news.wait_for(lambda: self._queue, LINGER)
            self._idle -= 1
            if not self._queue:
                self._threads -= 1
                return None
            unit = max(self._queue, key=lambda u: (u in self._awaited, u.dimensions == dimensions))
            self._queue.remove(unit)
            return unit

    def _work(self) -> None:
        worker, dimensions = None, 1 + self._threads
        while unit := self._next(dimensions):
            dimensions = unit.dimensions or dimensions
            try:
                with cache.turn(unit.name):
                    code = cache.read(unit.name)
                if code is None:
                    is_new, worker = worker is None, worker or _start()
                    code = _compiled_by(worker, unit, is_new)
                unit.code = code
            except Exception:  # the thread that needs the unit compiles it, and sees the error
                _end(worker)
                unit.has_failed, worker = True, None
        _end(worker)


def _start() -> subprocess.Popen[bytes]:
    """Starts a worker in a session of its own, so that neither Ctrl-C nor Ctrl-Z reaches it."""
    return subprocess.Popen(
        [sys.executable, "-c", START, *map(os.path.abspath, sys.path)],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        start_new_session=True,
    )  # fmt: skip


def _end(worker: subprocess.Popen[bytes] | None) -> None:
    if worker:
        with contextlib.suppress(OSError), worker:
            worker.kill()


def _compiled_by(worker: subprocess.Popen[bytes], unit: Unit, is_new: bool) -> bytes:
    assert worker.stdin and worker.stdout
    request = cloudpickle.dumps((cache.SOURCE_HASH, unit.name, unit.function, unit.signature))
    pickle.dump(request, worker.stdin)
    worker.stdin.flush()
    if is_new:
        next(line for line in worker.stdout if line.endswith(GREETING))
    return pickle.load(worker.stdout)


compiler = Compiler()
if hasattr(os, "register_at_fork"):  # a forked process has none of the threads
    os.register_at_fork(after_in_child=compiler.__init__)  # type: ignore[misc]
