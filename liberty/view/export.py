"""Writes a stretch of a run as a page, a movie or a picture, chosen by the file's suffix."""

import os
from pathlib import Path
from typing import Any

from liberty.atomic import replacing
from liberty.errors import SceneError
from liberty.timeline.timeline import Timeline
from liberty.view.look import check_span

SUFFIXES = (".html", ".gif", ".mp4", ".png", ".svg")


def export(
    timeline: Timeline, path: str | os.PathLike[str], start: float, stop: float, **options: Any
) -> None:
    """A failure leaves no file, or the old one. The playhead ends where it was."""
    # Imported here, since others read SUFFIXES without wanting Matplotlib.
    from liberty.view.pictures import movies, stills
    from liberty.view.player import page

    writers = {
        ".html": page.write_page,
        ".gif": movies.write_gif,
        ".mp4": movies.write_mp4,
        ".png": stills.write_picture,
        ".svg": stills.write_picture,
    }
    suffix = Path(path).suffix.lower()
    if suffix not in writers:
        raise SceneError(f"cannot draw {os.fspath(path)!r}: end it in {', '.join(SUFFIXES)}")
    start, stop = check_span(start, stop, empty=suffix in (".png", ".svg"))
    if suffix == ".html" and options.get("title") is None:
        options["title"] = Path(path).stem
    playhead = timeline.playhead
    try:
        with replacing(path) as file, stills.without_latex():
            writers[suffix](timeline, file, start, stop, options)
    finally:
        timeline.playhead = playhead
