"""The player as a notebook widget."""

import asyncio
import base64
import contextlib
import math
import threading
import weakref
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import anywidget
import traitlets
from IPython import get_ipython
from IPython.display import publish_display_data

from liberty.scene import checks
from liberty.timeline.timeline import Timeline
from liberty.view.look import check_time, option
from liberty.view.pictures.stills import poster
from liberty.view.player import wire
from liberty.view.player.bundle import bundle, style
from liberty.view.player.describe import PALETTE
from liberty.view.player.followers import Followers
from liberty.view.player.session import Session

USUAL_HEIGHT = 440

# JupyterLab shows an error for a widget whose kernel is gone, and ignores the picture beside it.
# This style, which follows the widget as an output of its own, puts the picture in its place.
_STAND_IN = """<style data-liberty="{id}">
.jp-OutputArea-child:has([data-liberty="{id}"]) {{ display: none; }}
.jp-OutputArea-child:has(+ * [data-liberty="{id}"]) .jp-OutputArea-output:not(:has(*)) {{
  height: {height}px; font-size: 0; background: url({picture}) left / contain no-repeat;
}}
</style>"""

_open_players: "weakref.WeakSet[Player]" = weakref.WeakSet()


def _tell_of_changes() -> None:
    """Runs after each cell and each widget's message, so players learn of what others did."""
    for player in list(_open_players):
        player._tell_of_change()


def _running_loop() -> asyncio.AbstractEventLoop | None:
    with contextlib.suppress(RuntimeError):
        return asyncio.get_running_loop()
    return None


class Player(anywidget.AnyWidget):
    """A player is a notebook widget that plays, rewinds and edits a simulation.

    Get one from `Simulation.show`. Click it and press `?` to see its keys.

    Attributes:
        time (float): The time that the player shows. It can be read, set, observed, and linked to
            another widget with `ipywidgets.link`.

    Examples:
        >>> sim = liberty.Simulation(liberty.scenes.cradle())
        >>> player = sim.show()
        >>> player.time = 2.5
        >>> sim.playhead
        2.5
        >>> player.close()
    """

    _esm = bundle("widget.js")
    _css = style()

    time = traitlets.Float(0.0).tag(sync=True)
    _appearance = traitlets.Dict().tag(sync=True)
    _poster = traitlets.Unicode().tag(sync=True)
    _followed = traitlets.Bool(False).tag(sync=True)

    def __init__(self, timeline: Timeline, **options: Any) -> None:
        height = checks.whole(option(options, "height", USUAL_HEIGHT), "height", 120, 4000)
        self._session = session = Session(timeline, options)
        self._thread, self._loop = threading.current_thread(), _running_loop()
        self._told, self._followers = self._standing(), Followers(timeline.playhead)
        self._stale_from = math.inf  # as the views have been told since one last asked
        look = replace(session.look, bounds=session.bounds, against=None)
        self._picture = poster(timeline, look, session.previewed, height)
        super().__init__(
            time=timeline.playhead,
            _appearance={"height": height, "theme": session.look.theme, "palette": PALETTE},
            _poster=f"data:image/png;base64,{base64.b64encode(self._picture).decode()}",
        )
        self.on_msg(lambda _, request, buffers: self._in_turn(lambda: self._answer(request)))
        self._followed = False
        _open_players.add(self)
        self._watcher = self._tell_of_edit  # the runs hold it only weakly
        for run in filter(None, (timeline, session.against)):
            run.watchers.add(self._watcher)
        if shell := get_ipython():
            shell.events.register("post_execute", _tell_of_changes)

    def __repr__(self) -> str:
        return f"<Liberty player at t = {self.time!r}>"

    @traitlets.validate("time")
    def _check_time(self, proposal: Any) -> float:
        time = check_time(proposal.value, "time")
        if self._followers.is_echo(time):
            return self.time
        self._in_turn(lambda: setattr(self._session.timeline, "playhead", time))
        return time

    def observe(self, handler: Any, names: Any = traitlets.All, type: Any = "change") -> None:
        """Has a function called whenever the player's time, or another of its traits, changes.

        Args:
            handler: The function to call. It gets a dict whose items "old" and "new" are the
                values.
            names: The name of the trait to watch, such as "time", or a list of names. The default
                is all.
            type: The kind of notification, as in the traitlets library.

        Examples:
            >>> player = liberty.Simulation(liberty.scenes.cradle()).show()
            >>> player.observe(lambda change: print("now at", change["new"]), "time")
            >>> player.time = 2
            now at 2.0
            >>> player.close()
        """
        super().observe(handler, names, type)
        if self in _open_players and (names is traitlets.All or "time" in names):
            self._followed = True
            self._followers.note(handler)

    def close(self) -> None:
        """Closes the player, so that the notebook no longer keeps it and its simulation in memory.

        Examples:
            >>> sim = liberty.Simulation(liberty.scenes.cradle())
            >>> sim.show().close()
            >>> sim.energy(1)  # the simulation can still be used
            0.5
        """
        _open_players.discard(self)
        super().close()

    def _in_turn(self, work: Callable[[], None]) -> None:
        """Some front ends deliver messages on another thread while a cell uses the simulation."""
        if self._loop is None or threading.current_thread() is self._thread:
            work()
        else:
            self._loop.call_soon_threadsafe(work)

    def _standing(self) -> tuple[float, ...]:
        timeline = self._session.timeline
        return timeline.frontier, timeline.memory, timeline.lookahead

    def _tell_of_edit(self, time: float) -> None:
        """At once, since the cell that has made it may run on for long."""
        if time < self._stale_from and self in _open_players:
            self._stale_from = time
            self.send({"kind": "changed", "since": time, "version": self._session.version})

    def _tell_of_change(self) -> None:
        if threading.current_thread() is self._thread and self._told != self._standing():
            self._told = self._standing()
            self.send({"kind": "changed"})

    def _answer(self, request: wire.Message) -> None:
        if "view" not in request:
            return
        timeline = self._session.timeline
        self._session.setup["time"] = self.time
        try:
            reply = self._session.answer(request)
        except BaseException as error:
            # The player must not wait for ever, even for a request that was interrupted.
            self.send({"view": request["view"], "id": request["id"], "error": repr(error)})
            raise
        self._stale_from = math.inf
        self.send(*wire.pack(reply))
        # Other views hear of an edit, but need not of each step of the frontier.
        for player in list(_open_players):
            if player._session.timeline is timeline:
                player._told = player._standing()

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"image/png": base64.b64encode(self._picture).decode()}, metadata

    def _ipython_display_(self) -> None:
        publish_display_data(*self._repr_mimebundle_())
        height = self._appearance["height"]
        stand_in = _STAND_IN.format(id=self.model_id, height=height, picture=self._poster)
        publish_display_data({"text/html": stand_in, "text/plain": ""})


def show(timeline: Timeline, **options: Any) -> Player:
    return Player(timeline, **options)
