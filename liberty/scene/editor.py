"""Changes that happen at a given time."""

from __future__ import annotations  # so that `help` shows short signatures

import functools
import inspect
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import EllipsisType
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.adding import Color, Disk
from liberty.scene.building import Building
from liberty.scene.contents import Contents
from liberty.scene.disks import (
    NO_FORCE,
    check_acceleration,
    check_new_size,
    checked_color,
    checked_trait,
    disk_names,
    force_terms,
)
from liberty.scene.obstacles.geometry import check_periodic
from liberty.scene.plan import Edit, Ids, Plan

Disks = Disk | Sequence[Disk] | NDArray[Any] | slice
Class = TypeVar("Class", bound=type)


class EditKind(NamedTuple):
    label: str  # for the player's timeline
    bears_on_all: bool = False  # whether it may change the path of a disk that it does not name


# The one table of edits. Each has a function of its name in `engine/drafting/edits.py`, which takes
# the `Edit.values` that stand beside it here. The rest of what is added is in the plan's tables.
# Only `relabel` has no function: it is not among `Plan.changes`, so the engine never sees it.
EDITS = {
    "add_disks": EditKind("disks are added"),  # ids
    "add_obstacle": EditKind("an obstacle is added", bears_on_all=True),  # id
    "add_bonds": EditKind("bonds are added", bears_on_all=True),  # ids
    "add_field": EditKind("a field is added", bears_on_all=True),  # id
    "kick": EditKind("{disk} kicked"),  # disk, impulse; each one or an array
    "place": EditKind("{disk} placed"),  # disk, position or None, velocity or None
    "set_force": EditKind("{disk} given a force"),  # disk, force, with all its terms
    "set_disk": EditKind("{disk} changed"),  # disk, and only the traits that are given
    "relabel": EditKind("{disk} relabelled"),  # disk; name, color or both
    "set_gravity": EditKind("gravity is set", bears_on_all=True),  # gravity
    "set_restitution": EditKind("restitution is set", bears_on_all=True),  # restitution
    "set_friction": EditKind("friction is set", bears_on_all=True),  # friction
    "remove": EditKind("{disk} removed"),  # disk; and like the other removals, perhaps cancel
    "move_obstacle": EditKind("an obstacle is moved", bears_on_all=True),  # id, offset, velocity
    "remove_obstacle": EditKind("an obstacle is removed", bears_on_all=True),  # id
    "remove_field": EditKind("a field is removed", bears_on_all=True),  # id
    "cut": EditKind("a bond is cut", bears_on_all=True),  # bond
}


def label_of(edit: Edit, plan: Plan) -> str:
    if edit.do == "add_disks" and len(edit.values["ids"]) == 1:
        return f"{plan.label(int(edit.values['ids'][0]))} is added"
    ids = np.ravel(edit.values.get("disk", []))
    disk = f"{plan.label(int(ids[0]))} is" if len(ids) == 1 else f"{len(ids):,} disks are"
    return EDITS[edit.do].label.format(disk=disk)


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Of a method's `locals()`, the keywords that were not left out."""
    return {k: v for k, v in arguments.items() if k not in ("self", "disk") and v is not ...}


class HasContents(Protocol):
    _contents: Contents


def _taking_turns(cls: Class) -> Class:
    """Has each public method hold the editor's lock, from its checks to its record."""

    def locked(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def in_turn(self: Editor, *args: Any, **keywords: Any) -> Any:
            with self._lock:
                return method(self, *args, **keywords)

        return in_turn

    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            setattr(cls, name, locked(method))
    return cls


@_taking_turns
class Editor(Building):
    """What `at(time)` returns: every call on it takes effect at that time.

    Edits at one time apply in call order, before that instant's impacts. A disk is given by its id
    or its name. `kick`, `place` and `remove` also take a list, a mask or a slice of disks.
    """

    def __init__(
        self,
        scene: HasContents,
        time: float,
        changed: Callable[[float], object] | None = None,
        lock: AbstractContextManager[Any] | None = None,
    ) -> None:
        """`changed(time)` follows each call. If it raises, the call is taken back."""
        super().__init__(scene._contents, checks.edit_time(time), changed)
        self._lock = lock or nullcontext()

    def __repr__(self) -> str:
        return f"<Editor at t = {self._time!r}>"

    @property
    def time(self) -> float:
        return self._time

    def _naming(self, do: str, disks: int | Ids | None = None) -> AbstractContextManager[None]:
        def subject(row: int | None) -> str:
            disk = disks
            if isinstance(disks, np.ndarray):
                disk = None if row is None else disks[row]
            of = "" if disk is None else f" of {self._contents.label(int(disk))}"
            return f"{do}{of} at t = {self._time!r}"

        return checks.naming(subject)

    def _disk(self, do: str, disk: Disk) -> int:
        with self._naming(do):
            return self._contents.disk_at(disk, self._time)

    def _disks(self, do: str, disks: Any) -> tuple[int | Ids, int | None]:
        """One id and None, or an array of ids and their number."""
        if not (checks.is_many(disks) or isinstance(disks, slice)):
            return self._disk(do, disks), None
        with self._naming(do):
            ids = self._contents.chosen(disks)
            for late in ids[self._contents.disks.columns["added"].view()[ids] > self._time][:1]:
                self._contents.disk_at(late, self._time)
            ordered = np.sort(ids)
            for repeated in ordered[1:][ordered[1:] == ordered[:-1]][:1].tolist():
                raise SceneError(f"{self._contents.label(repeated)} is listed more than once")
        return ids, len(ids)

    def _vectors(self, count: int | None = None, **given: ArrayLike | None) -> list[Any]:
        return [
            None if value is None else checks.vectors(value, what, count, self._dimensions)
            for what, value in given.items()
        ]

    def kick(self, disk: Disks, impulse: ArrayLike) -> None:
        """Adds `impulse` / mass to the disk's velocity. A fixed disk feels nothing.

        For several disks, `impulse` is one for all or has a row for each.
        """
        ids, count = self._disks("kick", disk)
        with self._naming("kick", ids):
            impulse = checks.vectors(impulse, "impulse", count, self._dimensions)
            check_acceleration(impulse, self._contents.least_mass(ids), "impulse / mass")
        if count != 0:
            self._record("kick", disk=ids, impulse=impulse)

    def place(
        self, disk: Disks, position: ArrayLike | None = None, velocity: ArrayLike | None = None
    ) -> None:
        """Sets the disk's position, its velocity, or both. See `kick` for several disks."""
        ids, count = self._disks("place", disk)
        with self._naming("place", ids):
            if position is None and velocity is None:
                raise SceneError("give a position, a velocity or both")
            position, velocity = self._vectors(count, position=position, velocity=velocity)
        if count != 0:
            self._record("place", disk=ids, position=position, velocity=velocity)

    def set_force(self, disk: Disk, force: ArrayLike | None) -> None:
        """Replaces the disk's force, as in `add_disk`. Its t counts from now; None is no force."""
        disk = self._disk("set_force", disk)
        with self._naming("set_force", disk):
            terms = NO_FORCE[self._dimensions]
            if force is not None:
                terms = force_terms(force, "force", None, self._dimensions)
            check_acceleration(terms, self._contents.least_mass(disk), "force / mass")
        self._record("set_force", disk=disk, force=np.array(terms))

    def set_disk(
        self, disk: Disk, *, radius: float | EllipsisType = ..., mass: float | EllipsisType = ...,
        fixed: bool | EllipsisType = ..., restitution: float | EllipsisType | None = ...,
        friction: float | EllipsisType | None = ...,
        rolling_resistance: float | EllipsisType | None = ...,
        tangential_restitution: float | EllipsisType | None = ...,
    ) -> None:  # fmt: skip
        """Changes the traits that are given. A material of None is no longer stated.

        The disk keeps its velocity, force, torque and bonds, and its inertia its shape factor.
        `fixed=True` stops a movable disk, and `fixed=False` frees one with the velocity it has.
        """
        given = _given(locals())
        disk = self._disk("set_disk", disk)
        with self._naming("set_disk", disk):
            if not given:
                raise SceneError("give a radius, a mass, fixed or a material")
            settings = self._contents.settings
            traits = {name: checked_trait(name, value, settings) for name, value in given.items()}
            if "radius" in traits or "mass" in traits:
                check_new_size(self._contents.plan(), disk, traits)
        self._record("set_disk", disk=disk, **traits)

    def relabel(
        self, disk: Disk, *, name: str | EllipsisType | None = ...,
        color: Color | EllipsisType | None = ...,
    ) -> None:  # fmt: skip
        """Replaces the disk's name, its colour or both, for all times. None clears one.

        The motion keeps its bits. A former name still stands for the disk, so no other can take it.
        """
        labels = _given(locals())
        disk, ids = self._disk("relabel", disk), self._contents.ids_by_name
        with self._naming("relabel", disk):
            if not labels:
                raise SceneError("give a name, a color or both")
            if "name" in labels:
                is_own = isinstance(name, str) and ids.get(name) == disk
                labels["name"] = disk_names(name, None, () if is_own else ids)
            if "color" in labels:
                labels["color"] = checked_color(color)
        self._record("relabel", disk=disk, **labels)

    def set_gravity(self, gravity: ArrayLike) -> None:
        """Replaces the scene's gravity."""
        with self._naming("set_gravity"):
            gravity = checks.vector(gravity, "gravity", self._dimensions)
        self._record("set_gravity", gravity=gravity)

    def set_restitution(self, restitution: float) -> None:
        """Replaces the scene's restitution, which holds where no disk or obstacle states one."""
        self._set_material("restitution", restitution)

    def set_friction(self, friction: float) -> None:
        """Replaces the scene's friction, for the contacts that already last too."""
        self._set_material("friction", friction)

    def _set_material(self, name: str, value: float) -> None:
        with self._naming(f"set_{name}"):
            value = checks.number(value, name, checks.MATERIALS[name])
        self._record(f"set_{name}", **{name: value})

    def _record_removal(self, do: str, cancel: bool, **subject: Any) -> None:
        self._record(do, **subject, **({"cancel": True} if checks.flag(cancel, "cancel") else {}))

    def remove(self, disk: Disks, *, cancel: bool = False) -> None:
        """Removes a disk and its bonds. It keeps its id, and its rows in results are NaN.

        `cancel` drops the edits and bonds that it has so far been given for later times.
        """
        ids, count = self._disks("remove", disk)
        if count != 0:
            self._record_removal("remove", cancel, disk=ids)

    def move_obstacle(
        self, id: int, offset: ArrayLike | None = None, velocity: ArrayLike | None = None
    ) -> None:
        """Sets how far an obstacle is from where it was made, its velocity, or both.

        Any shaking comes on top. A free piston takes only the parts along its normal.
        """
        with self._naming("move_obstacle"):
            number, contents = self._contents.obstacle_at(id, self._time), self._contents
            if offset is None and velocity is None:
                raise SceneError("give an offset, a velocity or both")
            offset, velocity = self._vectors(offset=offset, velocity=velocity)
            check_periodic(contents.obstacles[number], contents.settings, offset, velocity)
        self._record("move_obstacle", id=number, offset=offset, velocity=velocity)

    def remove_obstacle(self, id: int, *, cancel: bool = False) -> None:
        """Removes a wall, a gate or any other obstacle. See `remove`."""
        with self._naming("remove_obstacle"):
            obstacle = self._contents.obstacle_at(id, self._time)
        self._record_removal("remove_obstacle", cancel, id=obstacle)

    def remove_field(self, id: int, *, cancel: bool = False) -> None:
        """Removes a drag, an attractor, an attraction, a formula's field or a table's friction."""
        with self._naming("remove_field"):
            field = self._contents.field_at(id, self._time)
        self._record_removal("remove_field", cancel, id=field)

    def cut(self, bond: int) -> None:
        """Removes a spring, a rod or a rope."""
        with self._naming("cut"):
            bond = self._contents.bond_at(bond, self._time)
        self._record("cut", bond=bond)
