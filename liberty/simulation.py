"""`Simulation`: the public face of a run."""

from __future__ import annotations  # so that `help` shows short signatures

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liberty.errors import SceneError
from liberty.files.runs import saved_runs
from liberty.querying import Querying, query
from liberty.querying import Segment as Segment
from liberty.scene.checks import naming_calls
from liberty.scene.editor import Editor
from liberty.scene.scene import Scene
from liberty.timeline import arguments
from liberty.timeline.queries.progress import advance
from liberty.timeline.timeline import Stats, Timeline
from liberty.view.options import ExportOptions, LookOptions, ShowOptions, showing_options

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from liberty.view.player.widget import Player


@naming_calls
class Simulation(Querying):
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

    # The playhead and the window

    @query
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

    def redo(self) -> None:
        """Makes the last undone edit again. A new edit forgets those that were undone."""
        self._timeline.redo()

    @property
    def scene(self) -> Scene:
        """A copy of the scene with its edits. `Simulation(sim.scene)` repeats this run."""
        with self._timeline.lock:
            return self._timeline.scene.copy()

    # Copies and saved runs

    def copy(self) -> Self:
        """An independent run with the same past. It is cheap: the two share what is computed."""
        return self._around(self._timeline.copy())

    def save(
        self,
        path: str | PathLike[str],
        *,
        history: Literal["window", "all", "checkpoints"] = "window",
    ) -> None:
        """Writes the scene, the checkpoints, and the window's segments or all computed so far.

        `history="checkpoints"` stores no segments and few checkpoints, which makes a small file.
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

    @query
    @showing_options
    def plot(self, t: float, ax: Axes | None = None, **look: Unpack[LookOptions]) -> Axes:
        """Draws the state at `t` on Matplotlib axes, new ones by default, and returns them.

        `color` is "speed", "mass", "own" or a number for each disk. `against` is another run, drawn
        as ghosts, and `follow` a disk to centre on. `trails` is the time that a trail covers;
        `bounds` is ((left, bottom), (right, top)); `theme` is "auto", "light" or "dark". The
        layers are `velocities`, `forces`, `spin`, `impacts`, `contacts` (force chains), `sleep`,
        `bonds`, `solids`, `images` and `legend`. What is left out is chosen to suit the scene.
        In space, `view` is (azimuth, elevation) in degrees, and `slab` is like ("z", 0, 2).
        """
        from liberty.view.pictures.plot import plot

        return plot(self._timeline, self._time(t), ax, **look)

    @query
    @showing_options
    def render(
        self, t: ArrayLike, *, width: int | None = None, height: int | None = None,
        **look: Unpack[LookOptions],
    ) -> NDArray[np.uint8]:  # fmt: skip
        """Raw RGB frames: `(height, width, 3)` for one time, and with a first axis for many.

        `bounds` maps exactly onto the array's edges, and row 0 is the top. There is no clock,
        legend or margin, and disks have their true size. By default the bounds hold the scene at
        all the times, and the longer side has 512 pixels. The options are those of `plot`.

        >>> scene = Scene()
        >>> ball = scene.add_disk((0.25, 0.75), radius=0.1, color="red")
        >>> frame = Simulation(scene).render(0, width=64, bounds=((0, 0), (1, 1)))
        >>> frame.shape, frame[16, 16].tolist()
        ((64, 64, 3), [255, 0, 0])
        """
        from liberty.view.pictures.frames import render

        times, time = self._times(t)
        return render(self._timeline, times, width, height, look)[time]

    @showing_options
    def show(self, **options: Unpack[ShowOptions]) -> Player:
        """The player, as a notebook widget whose `time` can be read, set and linked.

        `rate` is the simulated time for each second of playback, `span` is what the timeline shows
        at first, and `height` is the scene's in pixels. `charts` lists any of "energy", "momentum",
        "angular momentum", "temperature", "position", "speed", "distance" (with `against`) and
        {"name": function of t}. `save` names a .json file that gets the scene after each gesture.
        The other options are those of `plot`.
        """
        from liberty.view.player.widget import show

        return show(self._timeline, **options)

    @showing_options
    def export(
        self, path: str | PathLike[str], start: float, stop: float, **options: Unpack[ExportOptions]
    ) -> None:
        """Writes a span to a file of the kind that its suffix names.

        Data: .csv, .tsv, .npz, .xyz and .gsd hold frames at each `step`, or at `samples` even
        times (100), with the options `disks`, `unwrapped` and `progress`. With `what="impacts"` or
        `"crossings"`, the first three hold those. Pictures: .html, .gif, .mp4, .png and .svg.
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
