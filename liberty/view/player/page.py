"""The player and a stretch of a run, as one HTML file that needs no network."""

import html
import math
import string
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.timeline import queries
from liberty.timeline.queries.progress import time_bar
from liberty.timeline.timeline import Timeline
from liberty.view.look import choose_look, option, playback_rate
from liberty.view.player import describe, wire
from liberty.view.player.bundle import bundle, static_text, style
from liberty.view.player.clips import FRAME_BYTES, Cutter, Wish
from liberty.view.player.comparison import Comparison
from liberty.view.player.rounding import rounded
from liberty.view.player.wire import Message
from liberty.view.readings import Activity, has_failed_by
from liberty.view.staging import is_loaded, preview_count

USUAL_BYTES = 64 * 2**20
# As base64 this is within the longest string that browsers allow, 512 MiB.
MOST_BYTES = 360 * 2**20
# Shares of the bytes: for frames, and for the forces in bonds and contacts.
FRAME_SHARE = 0.7
LOAD_SHARE = 0.2
LOAD_BYTES = 20
# Fewer frames than this are no movie. More are of no use on a timeline that can't load more.
LEAST_FRAMES = 10
MOST_FRAMES = 7200
MOST_LOAD_SAMPLES = 1200
# Seconds of computing between looks at the size, which Ctrl-C does not wait for.
BUDGET = 0.5
# A page is refused if, at the pace of so many first segments, it would take more than the second.
TRIAL_SEGMENTS, MOST_SEGMENTS = 300_000, 1e10


def write_page(
    timeline: Timeline, file: Path, start: float, stop: float, options: Mapping[str, Any]
) -> None:
    plan = timeline.plan
    others = ("rate", "play", "title", "max_bytes", "charts")
    look = choose_look(plan, options, moving=True, others=others)
    describe.choose_charts(options, look)
    limit = checks.whole(option(options, "max_bytes", USUAL_BYTES), "max_bytes", 1, MOST_BYTES)
    play = checks.flag(option(options, "play", True), "play")
    playback_rate(options, 1.0)
    timeline.playhead = start
    first = queries.states(timeline, np.array([start]))
    clips, states, notice = _record(timeline, look.against, start, stop, limit)
    end = clips[-1]["stop"]
    if end <= stop:
        warnings.warn(f"the page ends early: {timeline.failure[1]}", stacklevel=5)  # type: ignore[index]
    if notice:
        warnings.warn(f"{notice} Export a shorter span, or raise max_bytes.", stacklevel=5)
    setup = describe.describe_setup(
        timeline, look, options, start, np.concatenate([first, *states])
    )
    compared = look.against and _compare(timeline, look.against, stop)
    recording = {
        "setup": setup | {"span": (start, end), "play": play, "notice": notice},
        "scene": describe.describe_scene(timeline, look.against),
        "status": _status(timeline, clips, failed=end <= stop) | {"comparison": compared},
        "clips": clips,
    }
    text = string.Template(static_text("page.html")).substitute(
        title=html.escape(setup["title"]),
        style=style(),
        script=bundle("page.js"),
        recording=wire.seal(recording),
    )
    file.write_text(text, encoding="utf-8", errors="replace")


def _compare(timeline: Timeline, other: Timeline, stop: float) -> Message:
    comparison = Comparison(timeline, other)
    while comparison.advance(max(stop, 0.0)):
        pass
    return comparison.describe()


def _record(
    timeline: Timeline, against: Timeline | None, start: float, stop: float, limit: int
) -> tuple[list[Message], list[np.ndarray], str]:
    """Segments if they fit in `limit` bytes, else frames and a notice that says so."""
    count = timeline.plan.count + (against.plan.count if against else 0)
    each, cutter = FRAME_BYTES[timeline.plan.dimensions], Cutter(timeline, against, frame_worth=1)
    frames = min(int(FRAME_SHARE * limit / (each * max(count, 8))), MOST_FRAMES)
    step = 0.0
    while True:
        with time_bar(stop - start, None, "recording") as bar:
            if recorded := _cut_clips(cutter, start, stop, step, limit, bar):
                break
        if frames < LEAST_FRAMES:
            raise SceneError(
                f"{count:,} disks from t = {start:g} to {stop:g} don't fit in a page of "
                f"max_bytes = {limit:,}, even as {LEAST_FRAMES} frames; raise max_bytes (at most "
                f"{MOST_BYTES:,}), or export an .mp4 or a .png"
            )
        step = (stop - start) / frames
        frames = frames * 2 // 3
    clips, states = recorded
    notice = (
        f"The exact motion is too big for a page of {limit / 2**20:.3g} MiB, so where it is busy "
        f"it is sampled down to a frame every {step:.3g}."
    )
    return clips, states, notice if any(clip["step"] for clip in clips) else ""


def _refuse_endless(timeline: Timeline, stop: float) -> None:
    segments, reached = timeline.forward.frontier.segments, timeline.frontier
    if segments > TRIAL_SEGMENTS and segments * stop > MOST_SEGMENTS * reached > 0:
        raise SceneError(
            f"a page up to t = {stop:g} is out of reach: t = {reached:.3g} has already taken "
            f"{segments:,} segments. Export a shorter span."
        )


def _cut_clips(
    cutter: Cutter, start: float, stop: float, step: float, limit: int, bar: Any
) -> tuple[list[Message], list[np.ndarray]] | None:
    """Clips up to and including `stop` or to a failure, and some states; None if too big."""
    timeline, plan = cutter.timeline, cutter.timeline.plan
    rows = 3 * plan.count + len(plan.bonds.a) + 1
    samples = min(max(LOAD_SHARE * limit / (LOAD_BYTES * rows), 1), MOST_LOAD_SAMPLES)
    previews, load_step = np.linspace(start, stop, preview_count(plan)), (stop - start) / samples
    clips: list[Message] = []
    states, size, at, rounds = [], 0, start, False
    while at <= stop and not has_failed_by(timeline, at):
        _refuse_endless(timeline, stop)
        cutter.aim(at)
        # The last clip holds only `stop` itself, exactly.
        wish = Wish(at, 1, stop - at, step if at < stop else 0.0, load_step, contacts=True)
        if clip := cutter.cut(wish, BUDGET):
            if not is_loaded(plan) and not len(clip["loads"]["contacts"]["a"]):
                clip["loads"] |= {"times": np.empty(0), "contacts": None}
            clips.append(rounded(clip) if rounds else clip)
            size += wire.byte_size(clips[-1])
            if size > limit and not rounds:
                clips, rounds = [rounded(each) for each in clips], True
                size = sum(map(wire.byte_size, clips))
            if size > limit:
                return None
            times = previews[(previews >= at) & (previews < clip["stop"])]
            states += [queries.states(timeline, times)] if len(times) else []
            bar.update(min(clip["stop"], stop) - at)
            at = clip["stop"]
    return clips, states


def _status(timeline: Timeline, clips: list[Message], failed: bool) -> Message:
    """The status of the recorded stretch, not of the whole run."""
    start, stop = clips[0]["start"], clips[-1]["stop"]
    status = describe.describe_status(timeline)
    activity = Activity(timeline)
    impacts = segments = 0.0
    for clip in clips:
        if clip["step"]:
            impacts += activity.between(activity.impacts, clip["start"], clip["stop"])
            segments += activity.between(activity.segments, clip["start"], clip["stop"])
        else:
            impacts += len(clip["impacts"]["time"])
            segments += (clip["motion"]["starts"] >= (-math.inf if clip is clips[0] else 0)).sum()
    return status | {
        "frontier": stop,
        "window": (start, stop),
        "failure": status["failure"] if failed else None,
        "pastFailure": None,
        "impacts": impacts,
        "segments": segments,
        "isEstimated": any(clip["step"] for clip in clips),
    }
