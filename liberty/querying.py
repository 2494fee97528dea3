"""The queries of a `Simulation`: the state at a time, and what happened in a span."""

from __future__ import annotations  # so that `help` shows short signatures

import functools
import hashlib
import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liberty.core.log.watch import Watch
from liberty.core.model.state import ABSENT, ASLEEP, SERIES, TICKED
from liberty.errors import TimeError
from liberty.files.exports.columns import flattened
from liberty.scene import checks
from liberty.scene.plan import Floats, Ids
from liberty.timeline import arguments, queries
from liberty.timeline.queries import obstacles, probe
from liberty.timeline.queries.segments import segments
from liberty.timeline.timeline import Function, Timeline

Disks = int | str | Sequence[int | str] | NDArray[Any] | slice | None
Times = Sequence[float] | NDArray[Any]

MODE_NAMES = np.full(SERIES + 1, "exact", "U6")
MODE_NAMES[[TICKED, ASLEEP, ABSENT]] = "ticked", "asleep", "absent"


class Segment(NamedTuple):
    """One piece of a disk's path. Row k of `coefficients` is (x, y, angle) for (t - start)^k.

    In three dimensions it is (x, y, z).
    """

    start: float
    end: float
    coefficients: Floats


def query(method: Function) -> Function:
    """A query moves the playhead to the last time that it asks for, unless it fails."""

    @functools.wraps(method)
    def ask(self: Querying, *args: Any, **keywords: Any) -> Any:
        timeline = self._timeline
        with timeline.lock:
            before = timeline.playhead
            try:
                return method(self, *args, **keywords)
            except BaseException:
                timeline.playhead = before
                raise

    return cast(Function, ask)


class Querying:
    _timeline: Timeline

    # The state at a time

    @query
    def positions(self, t: ArrayLike, disks: Disks = None, *, unwrapped: bool = False) -> Floats:
        """Centres: `(n, 2)` for one time, `(len(t), n, 2)` for many. One disk drops its axis.

        `disks` takes ids or names. A disk is NaN while it is absent. At an impact, this and
        every other query gives the value after it. `unwrapped` undoes periodic wrapping.
        """
        times, ids, rows = self._rows(t, disks)
        return queries.positions(self._timeline, times, ids, unwrapped=unwrapped)[rows]

    @query
    def velocities(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Velocities, shaped as `positions` are."""
        times, ids, rows = self._rows(t, disks)
        return queries.velocities(self._timeline, times, ids)[rows]

    @query
    def angles(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Angles in radians, anticlockwise and not wrapped: `(n,)` or `(len(t), n)`."""
        with checks.naming("angles"):
            checks.require_plane(self._timeline.plan.dimensions, "only a sphere's spin is kept")
        times, ids, rows = self._rows(t, disks)
        return queries.state_parts(queries.states(self._timeline, times, ids))[2][rows].copy()

    @query
    def spins(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Angular velocities, shaped as `angles` are; in three dimensions, as `positions` are."""
        times, ids, rows = self._rows(t, disks)
        return queries.state_parts(queries.states(self._timeline, times, ids))[3][rows].copy()

    @query
    def radii(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Radii, which `set_disk` may change, shaped as `angles` are."""
        times, ids, rows = self._rows(t, disks)
        return queries.traits(self._timeline, times, ids, "radius")[rows]

    @query
    def masses(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Masses, which `set_disk` may change, shaped as `angles` are."""
        times, ids, rows = self._rows(t, disks)
        return queries.traits(self._timeline, times, ids, "mass")[rows]

    @overload
    def energy(self, t: float, *, parts: Literal[False] = ...) -> float: ...
    @overload
    def energy(self, t: Times, *, parts: Literal[False] = ...) -> Floats: ...
    @overload
    def energy(self, t: float | Times, *, parts: Literal[True]) -> queries.Energy: ...
    @query
    def energy(self, t: ArrayLike, *, parts: bool = False) -> float | Floats | queries.Energy:
        """The kinetic and potential energy: a float, or one for each time.

        `parts=True` gives a named tuple of such: `kinetic`, `gravity`, `springs` and `fields`. The
        last counts attractors, attraction and potentials, but no field that is given as a force.
        """
        times, time = self._times(t, 12)
        total, each = queries.energy(self._timeline, times)
        results: list[Any] = [
            float(values[0]) if time == 0 else values for values in (total, *each)
        ]
        return queries.Energy(*results[1:]) if checks.flag(parts, "parts") else results[0]

    @query
    def momentum(self, t: ArrayLike) -> Floats:
        """The momentum of movable disks and free pistons: `(2,)` or `(len(t), 2)`."""
        times, time = self._times(t)
        return queries.momentum(self._timeline, times)[time]

    @query
    def bond_forces(self, t: ArrayLike) -> Floats:
        """Each bond's tension, NaN while it is absent or broken: `(m,)` or `(len(t), m)`."""
        times, time = self._times(t)
        return queries.bond_forces(self._timeline, times)[time]

    @query
    def obstacle_offsets(self, t: ArrayLike) -> Floats:
        """How far each obstacle is from where it was made: `(m, 2)` or `(len(t), m, 2)`.

        An obstacle is NaN while it is absent.
        """
        plan = self._timeline.plan
        times, time = self._times(t, 5 * plan.dimensions * len(plan.obstacles))
        return obstacles.offsets(self._timeline, times)[time]

    @query
    def contacts(self, t: float) -> NDArray[Any]:
        """The lasting contacts: `a`, `b`, `obstacle`, `point` and `normal` as in `impacts`.

        `force` pushes the two apart. `friction` acts on `b`: along the normal turned by 90°, or in
        three dimensions as a vector.
        """
        return probe.contacts(self._timeline, self._time(t))

    @query
    def bonds(self, t: float) -> NDArray[Any]:
        """The whole bonds: `bond` (-1 for one that sticky disks formed), `a`, `b` and `force`."""
        return probe.bonds(self._timeline, self._time(t))

    @query
    def modes(self, t: ArrayLike, disks: Disks = None) -> NDArray[np.str_]:
        """For each disk "exact", "ticked", "asleep" or "absent", in the shape that `angles` has.

        A ticked disk advances in short straight steps, with a bounded error. A fixed one is exact.
        """
        times, ids, index = self._rows(t, disks)
        codes = np.zeros((len(times), self._timeline.plan.count), np.int8)
        for row in np.argsort(times, kind="stable"):
            codes[row] = queries.modes(self._timeline, float(times[row]))
        return MODE_NAMES[codes if ids is None else codes[:, ids]][index]

    @query
    def fingerprint(self, t: float) -> str:
        """SHA-256 of each present disk's pose, velocity and spin, as little-endian doubles."""
        state = queries.states(self._timeline, np.array([self._time(t)]))[0]
        present = state[~np.isnan(state[:, 0])]
        return hashlib.sha256((present + 0.0).astype("<f8").tobytes()).hexdigest()

    # What happened in a span: start <= time < stop

    @query
    def impacts(
        self, start: float, stop: float, *, disks: Disks = None, obstacle: int | None = None,
        flat: bool = False,
    ) -> NDArray[Any]:  # fmt: skip
        """A structured array in time order, with a row for each contact that took an impulse.

        Its fields are `time`, `a`, `b` (above `a`, or -1 for an obstacle), `obstacle` (-1 for a
        disk), `point`, `normal` (away from `a`) and `impulse` (the size of the normal part).
        `flat` splits the pairs into `point_x`, `point_y` and so on, as `pandas.DataFrame` needs.
        `disks` keeps only the rows with one of those, and `obstacle` only those on that one.
        """
        watch = None if disks is None and obstacle is None else self._watch(disks, obstacle)
        rows = queries.impacts(self._timeline, *self._span(start, stop), watch)
        return flattened(rows) if flat else rows

    @query
    def next_impact(
        self, after: float, *, disks: Disks = None, obstacle: int | None = None,
        until: float | None = None,
    ) -> np.void | None:  # fmt: skip
        """The first row of `impacts` with after < time <= until, or None.

        It computes no further than that impact. `until` is by default `lookahead` beyond `after`.
        """
        timeline, watch = self._timeline, self._watch(disks, obstacle)
        timeline.playhead = after = arguments.one_time("after", after)
        ahead = min(after + timeline.lookahead, arguments.LATEST)
        until = ahead if until is None else arguments.one_time("until", until)
        if until < after:
            raise TimeError(f"until must not be before after, got {until!r} and {after!r}")
        found = queries.next_impact(timeline, after, until, watch)
        timeline.playhead = until if found is None else float(found["time"])
        return found

    @query
    def crossings(
        self, start: float, stop: float, *, disks: Disks = None, obstacle: int | None = None,
        flat: bool = False,
    ) -> NDArray[Any]:  # fmt: skip
        """A row, in time order, for each disk that crosses a gate, passes a wall or is absorbed.

        Its fields are `time`, `disk`, `obstacle`, and the centre's `point` and `velocity`. A disk
        crosses or passes when its centre does, and is absorbed when it touches. The options are
        those of `impacts`.
        """
        ids, obstacle = self._disks(disks)[0], self._obstacle(obstacle)
        rows = obstacles.crossings(self._timeline, *self._span(start, stop))
        rows = rows if ids is None else rows[np.isin(rows["disk"], ids)]
        rows = rows if obstacle is None else rows[rows["obstacle"] == obstacle]
        return flattened(rows) if flat else rows

    @query
    def breaks(self, start: float, stop: float) -> NDArray[Any]:
        """The bonds that broke, in time order: `time`, `bond`, and its disks `a` and `b`."""
        return queries.breaks(self._timeline, *self._span(start, stop))

    @query
    def segments(self, disk: int | str, start: float, stop: float) -> list[Segment]:
        """The pieces of a disk's path that overlap the span. The last ends at `stop` or before."""
        ids = np.array([self._timeline.scene._disk_id(disk)])
        start, stop = self._span(start, stop)
        if start == stop:
            return []
        found = segments(self._timeline, start, stop, ids)
        rows = zip(found.start.tolist(), found.end.tolist(), found.coefficients, strict=True)
        return [Segment(start, end, _without_zero_rows(terms)) for start, end, terms in rows]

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
        contents = self._timeline.scene._contents
        if disks is None:
            return None, slice(None)
        if isinstance(disks, str) or not (isinstance(disks, slice) or hasattr(disks, "__len__")):
            return np.array([contents.disk_id(disks)]), 0
        return contents.chosen(disks), slice(None)

    def _obstacle(self, given: int | None) -> int | None:
        contents = self._timeline.scene._contents
        return None if given is None else contents.obstacle_at(given, math.inf)

    def _watch(self, disks: Disks, obstacle: int | None) -> Watch:
        obstacle = self._obstacle(obstacle)
        return queries.watch_for(self._timeline.plan, self._disks(disks)[0], obstacle)


def _without_zero_rows(coefficients: Floats) -> Floats:
    """Keeps the terms in 1 and t, and the higher ones up to the last that is in use."""
    used = np.flatnonzero(coefficients.any(axis=1))
    return coefficients[: max(2, used[-1] + 1 if len(used) else 0)].copy()
