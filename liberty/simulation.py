"""`Simulation`: the public face of a run."""

import functools
import hashlib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liberty.errors import SceneError
from liberty.files.exports.columns import flattened
from liberty.files.runs import saved_runs
from liberty.scene import checks
from liberty.scene.editor import Editor
from liberty.scene.plan import Floats, Ids
from liberty.scene.scene import Scene
from liberty.timeline import arguments, queries
from liberty.timeline.queries import probe
from liberty.timeline.queries.progress import advance
from liberty.timeline.queries.segments import segments
from liberty.timeline.timeline import Function, Stats, Timeline

Disks = int | str | Sequence[int | str] | NDArray[Any] | slice | None


class Segment(NamedTuple):
    """One piece of a disk's path. Row k of `coefficients` is (x, y, angle) for (t - start)^k.

    In three dimensions it is (x, y, z).
    """

    start: float
    end: float
    coefficients: Floats


def _query(method: Function) -> Function:
    """A query moves the playhead to the last time that it asks for, unless it fails."""

    @functools.wraps(method)
    def ask(self: "Simulation", *args: Any, **keywords: Any) -> Any:
        timeline = self._timeline
        with timeline.lock:
            before = timeline.playhead
            try:
                return method(self, *args, **keywords)
            except BaseException:
                timeline.playhead = before
                raise

    return cast(Function, ask)


class Simulation:
    """The timeline of a scene. Any time can be asked for, in any order, and gives the same bits.

    `memory` is how many simulated seconds before the playhead stay ready, and `lookahead` how
    far beyond it `look_ahead` computes. `max_bytes` caps the history, and wins over both. None
    of them changes the motion. The scene is copied.

    >>> scene = Scene()
    >>> ball = scene.add_disk((0, 0), (2, 0), radius=1)
    >>> Simulation(scene).positions(1.5, ball).tolist()
    [3.0, 0.0]
    """

    def __init__(
        self,
        scene: Scene,
        *,
        memory: float = 60.0,
        lookahead: float = 15.0,
        max_bytes: float = 512 * 2**20,
    ) -> None:
        if not isinstance(scene, Scene):
            raise SceneError(
                f"Simulation needs a Scene, got {type(scene).__name__}; Scene.load reads a file"
            )
        self._timeline = Timeline(scene.copy(), memory, lookahead, max_bytes)
        self._timeline.start()

    def __repr__(self) -> str:
        timeline = self._timeline
        return f"<Simulation of {timeline.plan.count} disks at t = {timeline.playhead:g}>"

    # The state at a time

    @_query
    def positions(self, t: ArrayLike, disks: Disks = None, *, unwrapped: bool = False) -> Floats:
        """Centres: `(n, 2)` for one time, `(len(t), n, 2)` for many. One disk drops its axis.

        `disks` takes ids or names. A disk is NaN while it is absent. At an impact, this and
        every other query gives the value after it. `unwrapped` undoes periodic wrapping.
        """
        times, ids, rows = self._rows(t, disks)
        return queries.positions(self._timeline, times, ids, unwrapped=unwrapped)[rows]

    @_query
    def velocities(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Velocities, shaped as `positions` are."""
        times, ids, rows = self._rows(t, disks)
        return queries.velocities(self._timeline, times, ids)[rows]

    @_query
    def angles(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Angles in radians, anticlockwise and not wrapped: `(n,)` or `(len(t), n)`."""
        with checks.naming("angles"):
            checks.require_plane(self._timeline.plan.dimensions, "only a sphere's spin is kept")
        times, ids, rows = self._rows(t, disks)
        return queries.state_parts(queries.states(self._timeline, times, ids))[2][rows].copy()

    @_query
    def spins(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Angular velocities, shaped as `angles` are; in three dimensions, as `positions` are."""
        times, ids, rows = self._rows(t, disks)
        return queries.state_parts(queries.states(self._timeline, times, ids))[3][rows].copy()

    @_query
    def energy(self, t: ArrayLike, *, parts: bool = False) -> Any:
        """The kinetic and potential energy: a float, or one for each time.

        `parts=True` gives a named tuple of such: `kinetic`, `gravity`, `springs` and `fields`. The
        last counts attractors, attraction and potentials, but no field that is given as a force.
        """
        times, time = self._times(t, 12)
        total, each = queries.energy(self._timeline, times)
        results = [float(values[0]) if time == 0 else values for values in (total, *each)]
        return queries.Energy(*results[1:]) if checks.flag(parts, "parts") else results[0]

    @_query
    def momentum(self, t: ArrayLike) -> Floats:
        """The momentum of the disks that are not fixed: `(2,)` or `(len(t), 2)`."""
        times, time = self._times(t)
        return queries.momentum(self._timeline, times)[time]

    @_query
    def bond_forces(self, t: ArrayLike) -> Floats:
        """Each bond's tension, NaN while it is absent or broken: `(m,)` or `(len(t), m)`."""
        times, time = self._times(t)
        return queries.bond_forces(self._timeline, times)[time]

    @_query
    def contacts(self, t: float) -> NDArray[Any]:
        """The lasting contacts: `a`, `b`, `obstacle`, `point` and `normal` as in `impacts`.

        `force` pushes the two apart. `friction` acts on `b`: along the normal turned by 90°, or in
        three dimensions as a vector.
        """
        return probe.contacts(self._timeline, self._time(t))

    @_query
    def bonds(self, t: float) -> NDArray[Any]:
        """The whole bonds: `bond` (-1 for one that sticky disks formed), `a`, `b` and `force`."""
        return probe.bonds(self._timeline, self._time(t))

    @_query
    def fingerprint(self, t: float) -> str:
        """SHA-256 of each present disk's pose, velocity and spin, as little-endian doubles."""
        state = queries.states(self._timeline, np.array([self._time(t)]))[0]
        present = state[~np.isnan(state[:, 0])]
        return hashlib.sha256((present + 0.0).astype("<f8").tobytes()).hexdigest()

    # What happened in a span: start <= time < stop

    @_query
    def impacts(self, start: float, stop: float, *, flat: bool = False) -> NDArray[Any]:
        """A structured array in time order, with a row for each contact that took an impulse.

        Its fields are `time`, `a`, `b` (above `a`, or -1 for an obstacle), `obstacle` (-1 for a
        disk), `point`, `normal` (away from `a`) and `impulse` (the size of the normal part).
        `flat` splits the pairs into `point_x`, `point_y` and so on, as `pandas.DataFrame` needs.
        """
        rows = queries.impacts(self._timeline, *self._span(start, stop))
        return flattened(rows) if flat else rows

    @_query
    def breaks(self, start: float, stop: float) -> NDArray[Any]:
        """The bonds that broke, in time order: `time`, `bond`, and its disks `a` and `b`."""
        return queries.breaks(self._timeline, *self._span(start, stop))

    @_query
    def segments(self, disk: int | str, start: float, stop: float) -> list[Segment]:
        """The pieces of a disk's path that overlap the span. The last ends at `stop` or before."""
        ids = np.array([self._timeline.scene._disk_id(disk)])
        start, stop = self._span(start, stop)
        if start == stop:
            return []
        found = segments(self._timeline, start, stop, ids)
        rows = zip(found.start.tolist(), found.end.tolist(), found.coefficients, strict=True)
        return [Segment(start, end, _without_zero_rows(terms)) for start, end, terms in rows]

    # The playhead and the window

    @_query
    def advance(self, t: float, *, progress: bool | None = None) -> None:
        """Computes up to `t` and moves the playhead there.

        Long work shows a progress bar on a terminal or in a notebook, unless `progress` is False.
        """
        advance(self._timeline, self._time(t), progress)

    def look_ahead(self, budget: float | None = None) -> bool:
        """Computes toward `playhead + lookahead` for about `budget` seconds of wall time at most.

        Says whether work is left. It stops quietly at a stall.
        """
        return self._timeline.look_ahead(budget)

    @property
    def playhead(self) -> float:
        """The last time asked for. Setting it computes nothing."""
        return self._timeline.playhead

    @playhead.setter
    def playhead(self, t: float) -> None:
        self._timeline.playhead = t

    @property
    def memory(self) -> float:
        """For how many simulated seconds before the playhead segments are kept. Settable."""
        return self._timeline.memory

    @memory.setter
    def memory(self, seconds: float) -> None:
        self._timeline.memory = seconds

    @property
    def lookahead(self) -> float:
        """How many simulated seconds beyond the playhead `look_ahead` computes. Settable."""
        return self._timeline.lookahead

    @lookahead.setter
    def lookahead(self, seconds: float) -> None:
        self._timeline.lookahead = seconds

    @property
    def max_bytes(self) -> float:
        """The most that the history may hold."""
        return self._timeline.max_bytes

    @property
    def window(self) -> tuple[float, float]:
        """`(oldest, newest)`: the span around the playhead that is answered without computing."""
        return self._timeline.window

    @property
    def stats(self) -> Stats:
        """`impacts` and `segments` up to the furthest time computed, `bytes` held, and `speed`."""
        return self._timeline.stats

    # Edits

    def at(self, time: float) -> Editor:
        """The scene's editor on this run. All before `time` keeps its bits."""
        return self._timeline.at(time)

    def undo(self) -> None:
        """Takes back the last edit made."""
        self._timeline.undo()

    @property
    def scene(self) -> Scene:
        """A copy of the scene with its edits. `Simulation(sim.scene)` repeats this run."""
        return self._timeline.scene.copy()

    # Copies and saved runs

    def copy(self) -> Self:
        """An independent run with the same past. It is cheap: the two share what is computed."""
        return self._around(self._timeline.copy())

    def save(
        self, path: str | PathLike[str], *, history: Literal["window", "all"] = "window"
    ) -> None:
        """Writes the scene, the checkpoints, and the window's segments or all computed so far.

        A failure leaves any old file whole.
        """
        saved_runs.save(self._timeline, path, history)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Opens a saved run. It goes on to the same bits as the run that was saved."""
        return cls._around(saved_runs.load(path))

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Scene, bytes]:
        return saved_runs.pack(self._timeline)

    def __setstate__(self, packed: tuple[Scene, bytes]) -> None:
        self._timeline = saved_runs.unpack(*packed)

    @classmethod
    def _around(cls, timeline: Timeline) -> Self:
        sim = object.__new__(cls)
        sim._timeline = timeline
        return sim

    # Pictures and files

    @_query
    def plot(
        self, t: float, ax: Any = None, *, color: str | None = None, trails: float = 0.0,
        bounds: ArrayLike | None = None, theme: str = "auto", **layers: Any,
    ) -> Any:  # fmt: skip
        """Draws the state at `t` on Matplotlib axes, new ones by default, and returns them.

        `color` is "speed", "mass" or "own"; `trails` is the time that a trail covers; `bounds` is
        ((left, bottom), (right, top)); `theme` is "auto", "light" or "dark". The layers are
        `velocities`, `forces`, `spin`, `impacts`, `contacts` (force chains), `sleep`, `bonds`,
        `solids`, `images` and `legend`. What is left out is chosen to suit the scene.
        In space, `view` is (azimuth, elevation) in degrees, and `slab` is like ("z", 0, 2).
        """
        from liberty.view.pictures.plot import plot

        look = {"color": color, "trails": trails, "bounds": bounds, "theme": theme}
        return plot(self._timeline, self._time(t), ax, **look, **layers)

    def show(
        self, *, rate: float | None = None, span: tuple[float, float] | None = None,
        play: bool = False, height: int | None = None, **look: Any,
    ) -> Any:  # fmt: skip
        """The player, as a notebook widget whose `time` can be read, set and linked.

        `rate` is the simulated time for each second of playback, `span` is what the timeline shows
        at first, and `height` is the scene's in pixels. The other options are those of `plot`.
        """
        from liberty.view.player.widget import show

        return show(self._timeline, rate=rate, span=span, play=play, height=height, **look)

    def export(self, path: str | PathLike[str], start: float, stop: float, **options: Any) -> None:
        """Writes a span to a file of the kind that its suffix names.

        Data: .csv, .tsv, .npz, .xyz and .gsd hold frames at each `step`, or at `samples` even
        times (100), with the options `disks`, `unwrapped` and `progress`. With `what="impacts"`,
        the first three hold the impacts. Pictures: .html, .gif, .mp4, .png and .svg.
        """
        from liberty.files.exports import export as data
        from liberty.view import export as pictures

        if not isinstance(path, str | PathLike):
            raise SceneError(f"path must be the name of a file, got {type(path).__name__}")
        path, span = Path(path), arguments.span(start, stop)
        if path.suffix.lower() in data.SUFFIXES:
            data.export(self._timeline, path, *span, options, lambda disks: self._disks(disks)[0])
        elif path.suffix.lower() in pictures.SUFFIXES:
            pictures.export(self._timeline, path, *span, **options)
        else:
            raise data.unknown_suffix(path, data.SUFFIXES + pictures.SUFFIXES)

    # Reading arguments

    def _time(self, t: float) -> float:
        self._timeline.playhead = time = arguments.one_time("t", t)
        return time

    def _rows(self, t: ArrayLike, disks: Disks) -> tuple[Floats, Ids | None, Any]:
        """The times, the ids, and the index that drops the axis of a single one of either."""
        ids, disk = self._disks(disks)
        plan = self._timeline.plan
        times, time = self._times(t, plan.dimensions * (plan.count if ids is None else len(ids)))
        return times, ids, (time, disk)

    def _times(self, t: ArrayLike, numbers_each: int = 3) -> tuple[Floats, int | slice]:
        times, is_single = arguments.times(t, numbers_each)
        if len(times):
            self._timeline.playhead = float(times[-1])
        return times, 0 if is_single else slice(None)

    def _span(self, start: float, stop: float) -> tuple[float, float]:
        start, stop = arguments.span(start, stop)
        self._timeline.playhead = stop
        return start, stop

    def _disks(self, disks: Disks) -> tuple[Ids | None, int | slice]:
        scene = self._timeline.scene
        if disks is None:
            return None, slice(None)
        if isinstance(disks, slice):
            return np.arange(scene.count)[disks], slice(None)
        if isinstance(disks, str) or not hasattr(disks, "__len__"):
            return np.array([scene._disk_id(disks)]), 0
        if isinstance(disks, np.ndarray) and disks.dtype == bool and disks.shape == (scene.count,):
            return np.flatnonzero(disks), slice(None)
        return scene._contents.disk_ids(disks), slice(None)


def _without_zero_rows(coefficients: Floats) -> Floats:
    """Keeps the terms in 1 and t, and the higher ones up to the last that is in use."""
    used = np.flatnonzero(coefficients.any(axis=1))
    return coefficients[: max(2, used[-1] + 1 if len(used) else 0)].copy()
