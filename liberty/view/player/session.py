"""Answers the requests of a live player (static/data/kernel.js). It knows nothing of Jupyter."""

import time as clock
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from liberty.core.compile.background import StillCompilingError, waiting_at_most
from liberty.errors import LibertyError, OverlapWarning, SceneError
from liberty.scene import checks
from liberty.scene.formats.from_dict import EDIT_METHODS
from liberty.timeline import queries
from liberty.timeline.queries.answers import STATE_COLUMNS
from liberty.timeline.timeline import Timeline
from liberty.view import staging
from liberty.view.look import check_span, check_time, choose_look, option
from liberty.view.player import describe
from liberty.view.player.clips import CLIP_SEGMENTS, Cutter, Wish
from liberty.view.player.wire import Message
from liberty.view.readings import Activity

# Seconds of computing for one request. Other cells wait about this long for their turn.
BUDGET = 0.04
# Seconds spent at the start on seeing where the disks go, so as to frame them.
PREVIEW_BUDGET = 0.5
PREVIEW_SAMPLES = 24
# Seconds of playback that the preview, and the timeline at first, cover.
PREVIEW_SECONDS = 4
SPAN_SECONDS = 20
# Exact motion is worth this many times the bytes of sampled frames.
FRAME_WORTH = 5


def last_readable(timeline: Timeline, time: float) -> float:
    """`time`, or the last moment before the run's failure if that comes first."""
    timeline.prepare(time, time, np.inf)
    if timeline.failure and time >= timeline.failure[0] > 0:
        return float(np.nextafter(timeline.failure[0], -np.inf))
    return time


class Session:
    def __init__(self, timeline: Timeline, options: Mapping[str, Any]) -> None:
        self.timeline = timeline
        others = ("rate", "span", "play", "height")
        self.look = choose_look(timeline.plan, options, moving=True, others=others)
        self.setup = self._describe_setup(options)
        self._cutter = Cutter(timeline, FRAME_WORTH)

    def _describe_setup(self, options: Mapping[str, Any]) -> Message:
        timeline, plan = self.timeline, self.timeline.plan
        span, now = options.get("span"), timeline.playhead
        if span is not None:
            span = check_span(*checks.vector(span, "span", 2))
            now = now if span[0] <= now <= span[1] else span[0]
        now = last_readable(timeline, now)
        timeline.playhead = now
        if timeline.failure and timeline.failure[0] <= now:
            preview = np.zeros((1, plan.count, STATE_COLUMNS[plan.dimensions]))
            preview[0, :, : plan.dimensions] = plan.disks.position
        else:
            preview = queries.states(timeline, np.array([now]))
        rate = describe.describe_setup(timeline, self.look, options, now, preview)["rate"]
        end = wanted = now + PREVIEW_SECONDS * abs(rate)
        if not timeline.prepare(now, end, PREVIEW_BUDGET) or timeline.failure:
            end = min(end, timeline.window[1], timeline.failure[0] if timeline.failure else end)
        if end > now:
            samples = min(PREVIEW_SAMPLES, 1 + 10**6 // (plan.count + 1))
            preview = queries.states(timeline, np.linspace(now, end, samples, endpoint=False))
        setup = describe.describe_setup(timeline, self.look, options, now, preview)
        length = SPAN_SECONDS * abs(setup["rate"])
        start = 0.0 if 0 <= now < 0.8 * length else now - length / 4
        play = checks.flag(option(options, "play", False), "play")
        if end < wanted and not self.look.bounds:
            setup["unframed"] = {"start": end, "stop": wanted, "stray": staging.STRAY}
        return setup | {"span": span or (start, start + length), "play": play}

    @property
    def bounds(self) -> staging.Bounds:
        return self.setup["bounds"]

    def answer(self, request: Mapping[str, Any]) -> Message:
        """The reply, with the run's status, and with the scene if the player's is out of date."""
        timeline = self.timeline
        reply: Message = {key: request.get(key) for key in ("view", "id", "playhead")}
        try:
            # A view that only asks for news leaves the playhead to the one that is in use.
            if request.get("playhead") is not None and request["kind"] != "status":
                timeline.playhead = check_time(request["playhead"], "the playhead")
            with warnings.catch_warnings(record=True) as caught, waiting_at_most(BUDGET):
                warnings.simplefilter("always", OverlapWarning)
                reply |= self._dispatch(request)
            if caught:
                reply["note"] = str(caught[0].message)
        except StillCompilingError:
            reply |= {"pending": "computing", "working": True}
        except LibertyError as error:
            # The status tells of a stall, and does so for as long as it holds.
            if not timeline.failure or str(error) != str(timeline.failure[1]):
                reply["error"] = str(error)
        if request.get("version") != timeline.version:
            reply["scene"] = describe.describe_scene(timeline)
        return reply | {"status": describe.describe_status(timeline)}

    def _dispatch(self, request: Mapping[str, Any]) -> Message:
        match request["kind"]:
            case "hello":
                return {"setup": self.setup}
            case "status":
                return {}
            case "ahead":
                return {"working": self.timeline.look_ahead(BUDGET)}
            case "clip":
                return self._clip(request)
            case "impact":
                return self._find_impact(request)
            case "edit":
                return self._edit(request["time"], request["edits"])
            case "undo":
                self.timeline.undo()
                return {}
            case "setting" if request["name"] in ("memory", "lookahead"):
                setattr(self.timeline, request["name"], float(request["value"]))
                return {}
        raise SceneError(f"unknown request {checks.show(request['kind'])}")

    def _clip(self, request: Mapping[str, Any]) -> Message:
        cutter = self._cutter
        at, reach, step, load_step = (
            check_time(request[name], name) for name in ("at", "reach", "step", "loadStep")
        )
        wish = Wish(at, request["direction"], reach, step, load_step, request["contacts"])
        new = at >= self.timeline.frontier or at < Activity(self.timeline).times[0]
        began = clock.perf_counter()
        clip = cutter.cut(wish, BUDGET)
        if clip is None:
            return {"pending": "computing" if new else "replaying"}
        # Wall time decides only where clips end, never what is in them.
        spent = clock.perf_counter() - began
        cutter.effort = min(max(cutter.effort * min(3 * BUDGET / spent, 1.5), 0.05), 1.0)
        return {"clip": clip}

    def _find_impact(self, request: Mapping[str, Any]) -> Message:
        """Searches one stretch beyond `searched`. `found` is None if there is no such impact."""
        timeline = self.timeline
        after, searched, reach = (
            check_time(request[name], name) for name in ("after", "searched", "reach")
        )
        direction = request["direction"]
        failure = timeline.failure[0] if timeline.failure else np.inf
        if searched >= failure if direction > 0 else searched <= 0 <= after:
            return {"found": None}
        if searched + direction * reach > timeline.frontier:
            timeline.prepare(timeline.frontier, searched + reach, BUDGET / 4)
        length = Activity(timeline).length_of(CLIP_SEGMENTS / 8, searched, direction)
        if direction > 0 and searched < timeline.frontier:
            length = min(length, timeline.frontier - searched)
        start, stop = Wish(searched, direction, reach, 0, 0, False).cut_to(length)
        if not timeline.prepare(start, stop, BUDGET):
            return {}
        stop = min(stop, timeline.failure[0]) if timeline.failure else stop
        times = queries.impacts(timeline, start, stop)["time"]
        times = times[direction * (times - after) > 0]
        if len(times):
            return {"found": times[0 if direction > 0 else -1]}
        return {"searched": stop if direction > 0 else start}

    def _edit(self, time: float, edits: list[Message]) -> Message:
        """Makes the edits of one gesture, which one undo takes back."""
        editor = self.timeline.at(time)
        with self.timeline.lock, editor._call():
            for edit in edits:
                arguments = dict(edit)
                if (do := arguments.pop("do")) not in EDIT_METHODS:
                    raise SceneError(f"unknown edit {checks.show(do)}")
                getattr(editor, do)(**arguments)
        return {}
