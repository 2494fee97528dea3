"""The methods that add disks and bonds, which a scene and its editors share."""

from __future__ import annotations  # so that `help` shows short signatures

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.bonds import bond_rows
from liberty.scene.contents import FROM_THE_START, Call, Contents, disk_label
from liberty.scene.disks import disk_names, disk_rows
from liberty.scene.plan import Edit, Ids

Disk = int | np.integer | str
Color = str | Sequence[float]


class Adding:
    """Adds to `contents` at `time`. Whatever is added at a real time is recorded as an edit."""

    def __init__(
        self, contents: Contents, time: float, changed: Callable[[float], object] | None = None
    ) -> None:
        self._contents = contents
        self._time = time
        self._changed = changed
        self._in_call = False

    @property
    def _dimensions(self) -> int:
        return self._contents.settings.dimensions

    @contextmanager
    def _call(self) -> Iterator[None]:
        """All inside happens as a whole or not at all, and is one step for undo."""
        if self._in_call:
            yield
            return
        contents = self._contents
        before, calls = contents.sizes(), len(contents.calls)
        try:
            self._in_call = True
            yield
            self._in_call = False
            if len(contents.edits) > before.edits:
                contents.calls.append(Call(self._time, before, contents.sizes()))
                if self._changed is not None:
                    self._changed(self._time)
        except BaseException:
            self._in_call = False
            is_told = len(contents.calls) > calls
            contents.shrink(before)
            if is_told and self._changed is not None:
                self._changed(self._time)
            raise

    def _record(self, do: str, **values: Any) -> None:
        for value in values.values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        with self._call():
            self._contents.add_edit(Edit(self._time, do, values))

    def _record_rows(self, do: str, first: int, count: int) -> None:
        if count and self._time != FROM_THE_START:
            self._record(do, ids=np.arange(first, first + count, dtype=np.int64))

    # Disks

    def add_disk(
        self, position: ArrayLike, velocity: ArrayLike | None = None, *, radius: float,
        mass: float = 1.0, force: ArrayLike | None = None, torque: ArrayLike | None = None,
        angle: float = 0.0, spin: ArrayLike = 0.0, inertia: float | None = None,
        restitution: float | None = None, friction: float | None = None, fixed: bool = False,
        sticky: bool | float = False, name: str | None = None, color: Color | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        wheel: bool = False, group: int | str | None = None,
    ) -> int:  # fmt: skip
        """Adds a disk and returns its id. Radius 0 is a point particle, which doesn't spin.

        `force` is (fx, fy), or up to four such pairs: the coefficients of 1, t, t² and t³. `torque`
        is a number or a list likewise. `inertia` defaults to ½mr². A `fixed` disk keeps its
        velocity whatever happens. Two `sticky` disks that meet are joined by a rod; a number in
        place of True is the pull that breaks it. A `wheel` turns by friction even if it is bonded.
        Disks of one `group`, which is a whole number or text, never meet each other.

        In three dimensions `spin` and `torque` are vectors too, and `inertia` defaults to ⅖mr².
        """
        return self._add_disks(locals(), None)

    def add_disks(
        self, positions: ArrayLike, velocities: ArrayLike | None = None, *, radius: ArrayLike,
        mass: ArrayLike = 1.0, force: ArrayLike | None = None, torque: ArrayLike | None = None,
        angle: ArrayLike = 0.0, spin: ArrayLike = 0.0, inertia: ArrayLike | None = None,
        restitution: ArrayLike | None = None, friction: ArrayLike | None = None,
        fixed: ArrayLike = False, sticky: ArrayLike = False,
        name: Sequence[str | None] | None = None, color: Any = None,
        rolling_resistance: ArrayLike | None = None,
        tangential_restitution: ArrayLike | None = None, wheel: ArrayLike = False,
        group: Any = None,
    ) -> Ids:  # fmt: skip
        """Adds a disk for each row of `positions`, (n, 2) or (n, 3), and returns their ids.

        Every other argument is one value for all, or has the disk as its first axis: `force` is
        (2,), (n, 2) or (n, k, 2), and `torque` a number, (n,) or (n, k). See `add_disk`.
        """
        given: dict[str, Any] = dict(locals(), velocity=velocities)
        with checks.naming("add_disks"):
            given["position"] = checks.points(positions, "positions", self._dimensions)
        count = len(given["position"])
        return self._add_disks(given, count) + np.arange(count, dtype=np.int64)

    add_sphere, add_spheres = add_disk, add_disks

    def _add_disks(self, given: dict[str, Any], count: int | None) -> int:
        contents = self._contents
        first = contents.disks.count
        rows: dict[str, Any] = {"name": None}

        def subject(row: int | None) -> str:
            if count is None:
                return disk_label(first, rows["name"])
            if row is None:
                return "add_disks"
            names = rows["name"]
            return disk_label(first + row, names[row] if checks.is_many(names) else names)

        with checks.naming(subject):
            rows["name"] = disk_names(given["name"], count, contents.ids_by_name)
            rows |= disk_rows(given, count, contents.settings)
        added = 1 if count is None else count
        with self._call():
            contents.add_disks(rows, added, self._time)
            self._record_rows("add_disks", first, added)
        return first

    # Bonds

    def add_spring(
        self, a: Disk, b: Disk, *, stiffness: float, damping: float = 0.0,
        length: float | None = None, law: str = "linear", breaks_at: float | None = None,
        torque: float = 0.0,
    ) -> int:  # fmt: skip
        """Joins two disks, given by id or name, with a spring, and returns its bond id.

        At distance d the law "linear" pulls with k(d - L), and "inverse" with k(d - L)(L/d)².
        `length` defaults to the distance when the bond is made. `breaks_at` is a force. In a
        plane, `torque` turns the bond by opposite forces on its two ends.
        """
        return self._add_bond("spring", locals())

    def add_rod(
        self, a: Disk, b: Disk, *, length: float | None = None, breaks_at: float | None = None,
        torque: float = 0.0,
    ) -> int:  # fmt: skip
        """Holds two disks at a fixed distance, and returns the bond id. See `add_spring`."""
        return self._add_bond("rod", locals())

    def add_rope(
        self, a: Disk, b: Disk, *, length: float | None = None, breaks_at: float | None = None
    ) -> int:
        """Keeps two disks within a distance, and returns the bond id. See `add_spring`."""
        return self._add_bond("rope", locals())

    def add_springs(
        self, a: ArrayLike, b: ArrayLike, *, stiffness: ArrayLike, damping: ArrayLike = 0.0,
        length: ArrayLike | None = None, law: str = "linear", breaks_at: ArrayLike | None = None,
        torque: ArrayLike = 0.0,
    ) -> Ids:  # fmt: skip
        """Joins a[i] to b[i] and returns the bond ids. All but `law` is one value or a list."""
        return self._add_bonds("spring", locals())

    def add_rods(
        self, a: ArrayLike, b: ArrayLike, *, length: ArrayLike | None = None,
        breaks_at: ArrayLike | None = None, torque: ArrayLike = 0.0,
    ) -> Ids:  # fmt: skip
        """Joins a[i] to b[i] and returns the bond ids. Each argument is one value or a list."""
        return self._add_bonds("rod", locals())

    def add_ropes(
        self, a: ArrayLike, b: ArrayLike, *,
        length: ArrayLike | None = None, breaks_at: ArrayLike | None = None,
    ) -> Ids:  # fmt: skip
        """Joins a[i] to b[i] and returns the bond ids. Each argument is one value or a list."""
        return self._add_bonds("rope", locals())

    def _add_bond(self, noun: str, given: dict[str, Any], count: int | None = None) -> int:
        contents = self._contents
        first = contents.bonds.count

        def subject(row: int | None) -> str:
            if count is not None and row is None:
                return f"add_{noun}s"
            return f"{noun} (bond {first + (row or 0)})"

        with checks.naming(subject):
            rows = bond_rows(noun, given, count)
            if np.any(rows["torque"]):
                checks.require_plane(self._dimensions, "leave out the torque")
            for end in "ab":
                many = count is not None and checks.is_many(given[end])
                rows[end] = contents.bond_ends(given[end], self._time, many)
            checks.refuse(rows["a"] == rows["b"], "a disk cannot be bonded to itself", rows["a"])
        added = 1 if count is None else count
        with self._call():
            contents.add_bonds(rows, added, self._time)
            self._record_rows("add_bonds", first, added)
        return first

    def _add_bonds(self, noun: str, given: dict[str, Any]) -> Ids:
        counts = [len(given[end]) for end in "ab" if checks.is_many(given[end])] or [1]
        if counts[0] != counts[-1]:
            raise SceneError(
                f"add_{noun}s: a and b must have one length, got {counts[0]} and {counts[1]}"
            )
        return self._add_bond(noun, given, counts[0]) + np.arange(counts[0], dtype=np.int64)
