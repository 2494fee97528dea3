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
from liberty.timeline.queries.outlines import outlines
from liberty.timeline.queries.segments import segments
from liberty.timeline.timeline import Function, Timeline

Disks = int | str | Sequence[int | str] | NDArray[Any] | slice | None
Times = Sequence[float] | NDArray[Any]

MODE_NAMES = np.full(SERIES + 1, "exact", "U6")
MODE_NAMES[[TICKED, ASLEEP, ABSENT]] = "ticked", "asleep", "absent"


class Segment(NamedTuple):
    """A segment is one piece of a disk's path, given as a polynomial in time.

    Attributes:
        start: The time at which the piece begins.
        end: The time at which it ends.
        coefficients: An array of shape (k, 3), whose row i multiplies `(t - start)**i`. The columns
            are x, y and the angle, or x, y and z in three dimensions.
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
        """Returns the positions of the disks' centres.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.
            unwrapped: If True, a disk in a periodic region is followed across the edges, and is not
                wrapped back into the region.

        Returns:
            An array of shape (n, 2) for one time, or (k, n, 2) for k times. A single id or name
                drops the axis of length n. In three dimensions the last axis has length 3. A disk's
                values are NaN while it is absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> ball = scene.add_disk((0, 0), (2, 0), radius=1)
            >>> sim = liberty.Simulation(scene)
            >>> sim.positions(1.5).tolist()
            [[3.0, 0.0]]
            >>> sim.positions([1, 2], ball).tolist()
            [[2.0, 0.0], [4.0, 0.0]]
        """
        times, ids, rows = self._rows(t, disks)
        return queries.positions(self._timeline, times, ids, unwrapped=unwrapped)[rows]

    @query
    def velocities(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Returns the velocities of the disks' centres.

        At the very time of an impact or an edit, it gives the velocity after it.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.

        Returns:
            An array of shape (n, 2) for one time, or (k, n, 2) for k times. A single id or name
                drops the axis of length n. In three dimensions the last axis has length 3. A disk's
                values are NaN while it is absent.

        Examples:
            >>> scene = liberty.Scene(gravity=(0, -10))
            >>> ball = scene.add_disk((0, 0), (2, 0), radius=1)
            >>> liberty.Simulation(scene).velocities(3, ball).tolist()
            [2.0, -30.0]
        """
        times, ids, rows = self._rows(t, disks)
        return queries.velocities(self._timeline, times, ids)[rows]

    @query
    def angles(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Returns the disks' angles, in radians anticlockwise.

        Angles are not wrapped, so they count whole turns too. Spheres have no angles, so in three
        dimensions this raises a `SceneError`.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.

        Returns:
            An array of shape (n,) for one time, or (k, n) for k times. A single id or name drops
                the axis of length n. A disk's value is NaN while it is absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> top = scene.add_disk((0, 0), radius=1, spin=2)
            >>> liberty.Simulation(scene).angles([1, 10], top).tolist()
            [2.0, 20.0]
        """
        with checks.naming("angles"):
            checks.require_plane(self._timeline.plan.dimensions, "only a sphere's spin is kept")
        times, ids, rows = self._rows(t, disks)
        return queries.state_parts(queries.states(self._timeline, times, ids))[2][rows].copy()

    @query
    def spins(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Returns the disks' angular velocities, in radians per unit time.

        In a plane a positive spin is anticlockwise. In three dimensions each spin is a vector, so
        the result has a further last axis of length 3.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.

        Returns:
            An array of shape (n,) for one time, or (k, n) for k times. A single id or name drops
                the axis of length n. A disk's value is NaN while it is absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> top = scene.add_disk((0, 0), radius=1, inertia=2, torque=1)
            >>> liberty.Simulation(scene).spins([2, 4], top).tolist()
            [1.0, 2.0]
        """
        times, ids, rows = self._rows(t, disks)
        return queries.state_parts(queries.states(self._timeline, times, ids))[3][rows].copy()

    @query
    def radii(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Returns the disks' radii at a time, which `set_disk` may have changed.

        A rigid body's radius is the distance by which its outline is rounded, so it is 0 for one
        with sharp corners.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.

        Returns:
            An array of shape (n,) for one time, or (k, n) for k times. A single id or name drops
                the axis of length n. A disk's value is NaN while it is absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> ball = scene.add_disk((0, 0), radius=1)
            >>> scene.at(2).set_disk(ball, radius=3)
            >>> liberty.Simulation(scene).radii([1, 2], ball).tolist()
            [1.0, 3.0]
        """
        times, ids, rows = self._rows(t, disks)
        return queries.traits(self._timeline, times, ids, "radius")[rows]

    @overload
    def outlines(self, t: ArrayLike, disks: int | np.integer | str) -> Floats: ...  # type: ignore[overload-overlap]
    @overload
    def outlines(self, t: ArrayLike, disks: Disks = ...) -> list[Floats]: ...
    @query
    def outlines(self, t: ArrayLike, disks: Disks | np.integer = None) -> Floats | list[Floats]:
        """Returns the corners of rigid bodies, in the scene's coordinates.

        The corners run anticlockwise. A capsule has two, which are the ends of its segment, and a
        disk has none. The body is all within its radius of this outline. In a periodic region the
        corners stay together around the body's position, so some may lie beyond an edge. In three
        dimensions this raises a `SceneError`.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one body, or a list, a boolean mask or a slice of several. The
                default is all disks and bodies.

        Returns:
            A list with an array for each, or the array alone for a single id or name. For c corners
                its shape is (c, 2) for one time, or (k, c, 2) for k times. A body's corners are NaN
                while it is absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> crate = scene.add_rectangle((0, 0), (4, 2), (1, 0))
            >>> liberty.Simulation(scene).outlines(2, crate).tolist()
            [[0.0, -1.0], [4.0, -1.0], [4.0, 1.0], [0.0, 1.0]]
        """
        with checks.naming("outlines"):
            checks.require_plane(self._timeline.plan.dimensions, "spheres have no corners")
        times, ids, (time, disk) = self._rows(t, cast(Disks, disks))
        return [corners[time] for corners in outlines(self._timeline, times, ids)][disk]

    @query
    def masses(self, t: ArrayLike, disks: Disks = None) -> Floats:
        """Returns the disks' masses at a time, which `set_disk` may have changed.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.

        Returns:
            An array of shape (n,) for one time, or (k, n) for k times. A single id or name drops
                the axis of length n. A disk's value is NaN while it is absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> ball = scene.add_disk((0, 0), radius=1)
            >>> scene.at(2).set_disk(ball, mass=5)
            >>> liberty.Simulation(scene).masses([1, 2], ball).tolist()
            [1.0, 5.0]
        """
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
        """Returns the total kinetic and potential energy.

        It counts the disks that can move and free pistons. A force that is given to a disk or a
        piston, or as a field's `force`, has no potential energy, so its work changes the total.

        Args:
            t: One time, or a list of k times in any order.
            parts: If True, the energy is split into its parts.

        Returns:
            A float for one time, or an array of shape (k,) for k times. With `parts=True` it is a
                named tuple of those, with the fields `kinetic`, `gravity`, `springs` and `fields`.

        Examples:
            >>> scene = liberty.Scene(gravity=(0, -10))
            >>> ball = scene.add_disk((0, 20), radius=1)
            >>> sim = liberty.Simulation(scene)
            >>> sim.energy([0, 1]).tolist()
            [200.0, 200.0]
            >>> sim.energy(1, parts=True)
            Energy(kinetic=50.0, gravity=150.0, springs=0.0, fields=0.0)
        """
        times, time = self._times(t, 12)
        total, each = queries.energy(self._timeline, times)
        results: list[Any] = [
            float(values[0]) if time == 0 else values for values in (total, *each)
        ]
        return queries.Energy(*results[1:]) if checks.flag(parts, "parts") else results[0]

    @query
    def momentum(self, t: ArrayLike) -> Floats:
        """Returns the total momentum of the disks that can move and of free pistons.

        Args:
            t: One time, or a list of k times in any order.

        Returns:
            An array of shape (2,) for one time, or (k, 2) for k times. In three dimensions the last
                axis has length 3.

        Examples:
            >>> scene = liberty.Scene()
            >>> pair = scene.add_disks([(0, 0), (4, 0)], [(2, 0), (0, 0)], radius=1)
            >>> liberty.Simulation(scene).momentum([0, 5]).tolist()  # before and after the impact
            [[2.0, 0.0], [2.0, 0.0]]
        """
        times, time = self._times(t)
        return queries.momentum(self._timeline, times)[time]

    @query
    def bond_forces(self, t: ArrayLike) -> Floats:
        """Returns the tension in each spring, rod and rope, and the force in each joint.

        A tension is positive when the bond pulls, and negative when it pushes. For a hinge, a
        slider or a weld the value is the size of the force. The rods that sticky disks form have no
        id, so only `bonds` lists them.

        Args:
            t: One time, or a list of k times in any order.

        Returns:
            An array of shape (m,) for m bonds at one time, or (k, m) for k times. A bond's value is
                NaN while it is absent or broken.

        Examples:
            >>> scene = liberty.Scene(gravity=(0, -10))
            >>> chain = scene.add_chain((0, 0), (0, -3), 4, radius=0.1, anchor="start")
            >>> liberty.Simulation(scene).bond_forces(1).round(9).tolist()
            [30.0, 20.0, 10.0]
        """
        times, time = self._times(t)
        return queries.bond_forces(self._timeline, times)[time]

    @query
    def obstacle_offsets(self, t: ArrayLike) -> Floats:
        """Returns how far each obstacle has moved from where it was made.

        Args:
            t: One time, or a list of k times in any order.

        Returns:
            An array of shape (m, 2) for m obstacles at one time, or (k, m, 2) for k times. In three
                dimensions the last axis has length 3. An obstacle's values are NaN while it is
                absent.

        Examples:
            >>> scene = liberty.Scene()
            >>> lift = scene.add_plane((0, 0), (0, 1), velocity=(0, 2))
            >>> liberty.Simulation(scene).obstacle_offsets(3).tolist()
            [[0.0, 6.0]]
        """
        plan = self._timeline.plan
        times, time = self._times(t, 5 * plan.dimensions * len(plan.obstacles))
        return obstacles.offsets(self._timeline, times)[time]

    @query
    def contacts(self, t: float) -> NDArray[Any]:
        """Lists the lasting contacts, in which a disk rests, rolls or slides on something.

        A body that lies flat on something touches it at two points, and has a row for each. Each
        row has these fields.

        - `a` and `b` are the ids of the disks, and `b` is -1 for a contact with an obstacle.
        - `obstacle` is the obstacle's id, or -1 for a contact between disks.
        - `point` is where they touch, and `normal` is the unit vector that points away from `a`.
        - `force` is the normal force, which pushes the two apart.
        - `friction` is the force on `b` along the normal turned anticlockwise by 90°. In three
          dimensions it is a vector.

        Args:
            t: One time.

        Returns:
            A NumPy structured array with a row for each contact.

        Examples:
            >>> scene = liberty.Scene(gravity=(0, -10))
            >>> floor = scene.add_plane((0, 0), (0, 1))
            >>> ball = scene.add_disk((0, 1), radius=1, mass=2)
            >>> liberty.Simulation(scene).contacts(1)["force"].round(6).tolist()
            [20.0]
        """
        return probe.contacts(self._timeline, self._time(t))

    @query
    def bonds(self, t: float) -> NDArray[Any]:
        """Lists the bonds that are whole at a time, including those that sticky disks have formed.

        Args:
            t: One time.

        Returns:
            A NumPy structured array with a row for each bond. The field `bond` is its id, or -1 if
                sticky disks formed it. `a` and `b` are its disks, and `b` is -1 for the ground.
                `force` is as in `bond_forces`.

        Examples:
            >>> scene = liberty.Scene()
            >>> pair = scene.add_disks([(0, 0), (4, 0)], [(2, 0), (0, 0)], radius=1, sticky=True)
            >>> liberty.Simulation(scene).bonds(2)[["bond", "a", "b"]].tolist()
            [(-1, 0, 1)]
        """
        return probe.bonds(self._timeline, self._time(t))

    @query
    def modes(self, t: ArrayLike, disks: Disks = None) -> NDArray[np.str_]:
        """Tells how each disk's motion is being computed.

        - "exact" means that the path is solved to the rounding of the numbers. A fixed disk is
          always exact.
        - "ticked" means that the disk advances in short time steps, with a bounded error.
        - "asleep" means that the disk has come to rest, and costs nothing until it is disturbed.
        - "absent" means that the disk has not been added yet, or has been removed.

        Args:
            t: One time, or a list of k times in any order.
            disks: The id or name of one disk, or a list, a boolean mask or a slice of several. The
                default is all disks.

        Returns:
            An array of those words, of shape (n,) for one time, or (k, n) for k times. A single id
                or name drops the axis of length n.

        Examples:
            >>> scene = liberty.Scene()
            >>> ball = scene.add_disk((0, 0), (2, 0), radius=1)
            >>> scene.at(2).remove(ball)
            >>> liberty.Simulation(scene).modes([1, 3], ball).tolist()
            ['exact', 'absent']
        """
        times, ids, index = self._rows(t, disks)
        codes = np.zeros((len(times), self._timeline.plan.count), np.int8)
        for row in np.argsort(times, kind="stable"):
            codes[row] = queries.modes(self._timeline, float(times[row]))
        return MODE_NAMES[codes if ids is None else codes[:, ids]][index]

    @query
    def fingerprint(self, t: float) -> str:
        """Returns a short text that identifies the exact state of all disks at a time.

        Two runs have the same fingerprint only if the position, angle, velocity and spin of every
        disk that is present agree to the last bit.

        Args:
            t: One time.

        Returns:
            The SHA-256 hash of those numbers as little-endian doubles, in 64 hexadecimal digits.

        Examples:
            >>> scene = liberty.scenes.cradle()
            >>> first, second = liberty.Simulation(scene), liberty.Simulation(scene)
            >>> first.fingerprint(5) == second.fingerprint(5)
            True
        """
        state = queries.states(self._timeline, np.array([self._time(t)]))[0]
        present = state[~np.isnan(state[:, 0])]
        return hashlib.sha256((present + 0.0).astype("<f8").tobytes()).hexdigest()

    # What happened in a span: start <= time < stop

    @query
    def impacts(
        self, start: float, stop: float, *, disks: Disks = None, obstacle: int | None = None,
        flat: bool = False,
    ) -> NDArray[Any]:  # fmt: skip
        """Lists the impacts in a span of time.

        There is a row for each contact that took an impulse. The steady forces on a disk that rests
        on something are not impacts, and `contacts` gives those. Each row has these fields.

        - `time` is when the impact happened.
        - `a` and `b` are the ids of the disks. `b` is the higher id, or -1 for an obstacle.
        - `obstacle` is the obstacle's id, or -1 for an impact between disks.
        - `point` is where they touched, and `normal` is the unit vector that points away from `a`.
        - `impulse` is the size of the momentum that was passed along the normal.

        Args:
            start: The beginning of the span, which is included.
            stop: The end of the span, which is not included.
            disks: Keeps only the rows that involve one of these disks, given by id, name, mask or
                slice.
            obstacle: Keeps only the rows that involve the obstacle with this id.
            flat: If True, each vector is split into fields such as `point_x` and `point_y`, which
                `pandas.DataFrame` needs.

        Returns:
            A NumPy structured array with a row for each impact, in order of time.

        Examples:
            >>> scene = liberty.Scene()
            >>> pair = scene.add_disks([(0, 0), (4, 0)], [(2, 0), (0, 0)], radius=1)
            >>> liberty.Simulation(scene).impacts(0, 5)[["time", "a", "b", "impulse"]].tolist()
            [(1.0, 0, 1, 2.0)]
        """
        watch = None if disks is None and obstacle is None else self._watch(disks, obstacle)
        rows = queries.impacts(self._timeline, *self._span(start, stop), watch)
        return flattened(rows) if flat else rows

    @query
    def next_impact(
        self, after: float, *, disks: Disks = None, obstacle: int | None = None,
        until: float | None = None,
    ) -> np.void | None:  # fmt: skip
        """Finds the first impact after a given time, and computes no further than that.

        Args:
            after: The time after which to look. An impact at exactly this time does not count.
            disks: Keeps only the rows that involve one of these disks, given by id, name, mask or
                slice.
            obstacle: Keeps only the rows that involve the obstacle with this id.
            until: The last time to look at. The default is `after` plus the simulation's
                `lookahead`.

        Returns:
            One row with the fields that `impacts` gives, or None if there is no impact by `until`.

        Examples:
            >>> scene = liberty.Scene()
            >>> pair = scene.add_disks([(0, 0), (4, 0)], [(2, 0), (0, 0)], radius=1)
            >>> sim = liberty.Simulation(scene)
            >>> sim.next_impact(0)["time"].item()
            1.0
            >>> print(sim.next_impact(1))
            None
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
        """Lists the disks that cross a gate, pass through a selective wall or are absorbed.

        A disk crosses or passes when its centre does, and is absorbed when it touches.

        Args:
            start: The beginning of the span, which is included.
            stop: The end of the span, which is not included.
            disks: Keeps only the rows that involve one of these disks, given by id, name, mask or
                slice.
            obstacle: Keeps only the rows that involve the obstacle with this id.
            flat: If True, each vector is split into fields such as `point_x` and `point_y`, which
                `pandas.DataFrame` needs.

        Returns:
            A NumPy structured array in order of time. Its fields are `time`, `disk`, `obstacle`,
                and the `point` and `velocity` of the disk's centre.

        Examples:
            >>> scene = liberty.Scene(gravity=(0, -10))
            >>> ball = scene.add_disk((0, 0), radius=1)
            >>> gate = scene.add_gate((-1, -5), (1, -5))
            >>> rows = liberty.Simulation(scene).crossings(0, 2)
            >>> rows["time"].tolist(), rows["velocity"].tolist()
            ([1.0], [[0.0, -10.0]])
        """
        ids, obstacle = self._disks(disks)[0], self._obstacle(obstacle)
        rows = obstacles.crossings(self._timeline, *self._span(start, stop))
        rows = rows if ids is None else rows[np.isin(rows["disk"], ids)]
        rows = rows if obstacle is None else rows[rows["obstacle"] == obstacle]
        return flattened(rows) if flat else rows

    @query
    def breaks(self, start: float, stop: float) -> NDArray[Any]:
        """Lists the bonds that break in a span of time.

        Args:
            start: The beginning of the span, which is included.
            stop: The end of the span, which is not included.

        Returns:
            A NumPy structured array in order of time. Its fields are `time`, `bond`, and the bond's
                disks `a` and `b`. `bond` is -1 for a rod that sticky disks formed, and `b` is -1
                for the ground.

        Examples:
            >>> scene = liberty.Scene()
            >>> pivot = scene.add_disk((0, 0), radius=0.1, fixed=True)
            >>> bob = scene.add_disk((1, 0), radius=0.1, force=[(0, 0), (2, 0)])  # a pull of 2t
            >>> rod = scene.add_rod(pivot, bob, breaks_at=6)
            >>> liberty.Simulation(scene).breaks(0, 5)["time"].round(6).tolist()
            [3.0]
        """
        return queries.breaks(self._timeline, *self._span(start, stop))

    @query
    def segments(self, disk: int | str, start: float, stop: float) -> list[Segment]:
        """Returns a disk's path as a list of polynomials in time.

        Args:
            disk: The id or name of the disk.
            start: The beginning of the span, which is included.
            stop: The end of the span, which is not included.

        Returns:
            The `Segment` of each piece of the path that overlaps the span, in order of time. The
                last one ends at `stop` or before.

        Examples:
            >>> scene = liberty.Scene(gravity=(0, -10))
            >>> ball = scene.add_disk((0, 0), (2, 0), radius=1)
            >>> (flight,) = liberty.Simulation(scene).segments(ball, 0, 1)
            >>> flight.coefficients.tolist()  # x = 2t and y = -5t²
            [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, -5.0, 0.0]]
        """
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
