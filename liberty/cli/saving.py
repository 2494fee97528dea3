"""Running with `--save`, so that an interruption or a kill loses little."""

import math
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from types import FrameType

from liberty.bars import REFRESH
from liberty.cli.common import Options, say
from liberty.core.maths.clock import last_double_before
from liberty.errors import LibertyError
from liberty.simulation import Simulation
from liberty.timeline.queries.progress import time_bar

# Saving at intervals takes at most about this share of the time.
SAVING_SHARE = 0.1


class Terminated(KeyboardInterrupt):
    """By SIGTERM."""


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    def interrupt(number: int, frame: FrameType | None) -> None:
        raise Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _save(sim: Simulation, until: float, options: Options) -> None:
    """With the playhead at the end, which is where a run of the file goes on to."""
    sim.playhead = until
    sim.save(options.save, history=options.history)


def _advance(sim: Simulation, until: float, options: Options) -> None:
    sim.playhead = until
    history, time = sim._timeline.locate(until)
    due = perf_counter() + options.save_every
    with time_bar(abs(until), None) as bar:
        while not history.reach(time, perf_counter() + REFRESH):
            bar.update(history.working_at - bar.n)
            history.compile_if_far(time)
            if (began := perf_counter()) >= due:
                _save(sim, until, options)
                due = perf_counter() + max(
                    options.save_every, (perf_counter() - began) / SAVING_SHARE
                )
    sim.advance(until)


def run_and_save(sim: Simulation, until: float, options: Options) -> None:
    """What has been computed is saved whatever stops the run."""
    with _interrupted_by_sigterm():
        try:
            _advance(sim, until, options)
            _save(sim, until, options)
        except (KeyboardInterrupt, LibertyError):
            _save(sim, until, options)
            reached = max(last_double_before(sim._timeline.history_for(until).end), 0.0)
            say(f"saved up to t = {math.copysign(reached, until):.6g} in {options.save}")
            raise
