"""Long work with a progress bar."""

import sys
from time import perf_counter
from typing import Any

from liberty.timeline.queries.answers import find_chapter
from liberty.timeline.timeline import Timeline, locked

# Work that is done sooner than this, in seconds, shows no bar unless one is asked for.
PATIENCE = 1.0
REFRESH = 0.1


def wants_bar(progress: bool | None) -> bool:
    """By default there is a bar where someone is watching: on a terminal or in a notebook."""
    if progress is not None:
        return bool(progress)
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def time_bar(total: float, progress: bool | None, label: str = "simulating") -> Any:
    """A tqdm bar that counts simulated time."""
    from tqdm.auto import tqdm

    layout = "{desc}: {percentage:3.0f}%|{bar}| t = {n:.6g} of {total:.6g} [{elapsed}<{remaining}]"
    return tqdm(
        total=total,
        desc=label,
        bar_format=layout,
        delay=0 if progress else PATIENCE,
        disable=not (wants_bar(progress) and total > 0),
        leave=bool(progress),
    )


@locked
def advance(timeline: Timeline, t: float, progress: bool | None) -> None:
    history, time = timeline.locate(t)
    if wants_bar(progress) and (progress or not history.reach(time, perf_counter() + REFRESH)):
        with time_bar(abs(t), progress) as bar:
            while not history.reach(time, perf_counter() + REFRESH):
                bar.update(history.working_at - bar.n)
            bar.update(0 if history.fails_by(time) else abs(t) - bar.n)
    find_chapter(timeline, t)
