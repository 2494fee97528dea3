"""Setting up a process that runs the cases of a sweep."""

import contextlib
import sys
import threading
from typing import Any

from filelock import FileLock
from numba.core import event
from numba.core.registry import cpu_target

from liberty.core.compile.functions import cache_folder

COMPILER_LOCK, COMPILE = "numba:compiler_lock", "numba:compile"


class _Turns(event.Listener, threading.local):
    """Extends Numba's lock, which it holds from reading its cache to writing it, over processes.

    One process compiles. The others wait, and then find the result in the cache.
    """

    def __init__(self, lock: FileLock) -> None:
        self.lock, self.depth = lock, 0
        self.judged = self.refreshed = False

    def on_start(self, started: Any) -> None:
        if started.kind == COMPILER_LOCK:
            self.depth += 1
            if self.depth == 1:
                self.judged = False
                # Most of the time of a first look in the cache goes here, and needs no turn.
                if not self.refreshed:
                    self.refreshed = True
                    cpu_target.target_context.refresh()
                with contextlib.suppress(OSError, NotImplementedError):  # no locks on this disk
                    self.lock.acquire()
        elif not self.judged:
            self.judged = True
            # The user's own functions may have no cache, and then waiting would gain nothing.
            if not str(started.data["dispatcher"].py_func.__module__).startswith("liberty."):
                self.lock.release()

    def on_end(self, ended: Any) -> None:
        if ended.kind == COMPILER_LOCK:
            self.depth = max(self.depth - 1, 0)
            if self.depth == 0:
                self.lock.release()


_once = threading.Lock()
_listeners: list[_Turns] = []


def take_turns_compiling() -> None:
    """From now on this process compiles nothing that another with the same cache is compiling."""
    folder = cache_folder()
    with _once:
        if folder and not _listeners:
            _listeners.append(_Turns(FileLock(folder / "compiling.lock")))
            for kind in (COMPILER_LOCK, COMPILE):
                event.register(kind, _listeners[0])


class _NoTerminal:
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def isatty(self) -> bool:
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def hide_terminal() -> None:
    """Keeps the workers' progress bars from drawing over the sweep's."""
    if sys.stderr is not None:
        sys.stderr = _NoTerminal(sys.stderr)
