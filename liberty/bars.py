"""Progress bars."""

import sys
from typing import Any

# Work that is done sooner than this, in seconds, shows no bar unless one is asked for.
PATIENCE = 1.0
REFRESH = 0.1

_are_hidden = False


def hide_bars() -> None:
    """For a sweep's workers, whose bars would draw over the sweep's own."""
    global _are_hidden
    _are_hidden = True


def wants_bar(progress: bool | None) -> bool:
    """By default there is a bar where someone is watching: on a terminal or in a notebook."""
    if progress is not None:
        return bool(progress)
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    return (is_terminal or "ipykernel" in sys.modules) and not _are_hidden


def new_bar(total: float, progress: bool | None, label: str, **look: Any) -> Any:
    """A tqdm bar. One that was asked for shows at once, and stays."""
    from tqdm.auto import tqdm

    look |= {"delay": 0 if progress else PATIENCE, "leave": bool(progress)}
    return tqdm(total=total, desc=label, disable=not (wants_bar(progress) and total > 0), **look)
