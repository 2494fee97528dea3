"""Changes that happen at a given time."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.adding import Disk
from liberty.scene.building import Building
from liberty.scene.contents import Contents
from liberty.scene.disks import NO_FORCE, check_acceleration, force_terms
from liberty.scene.obstacles.geometry import check_periodic
from liberty.scene.plan import Edit, Plan, Point


class EditKind(NamedTuple):
    label: str  # for the player's timeline
    bears_on_all: bool = False  # whether it may change the path of a disk that it does not name


# The one table of edits. Each has a function of its name in `engine/drafting/edits.py`, which takes
# the `Edit.values` that stand beside it here. The rest of what is added is in the plan's tables.
EDITS = {
    "add_disks": EditKind("disks are added"),  # ids
    "add_obstacle": EditKind("an obstacle is added", bears_on_all=True),  # id
    "add_bonds": EditKind("bonds are added", bears_on_all=True),  # ids
    "add_field": EditKind("a field is added", bears_on_all=True),  # id
    "kick": EditKind("{disk} is kicked"),  # disk, impulse
    "place": EditKind("{disk} is placed"),  # disk, position or None, velocity or None
    "set_force": EditKind("the force on {disk} is set"),  # disk, force, with all its terms
    "set_gravity": EditKind("gravity is set", bears_on_all=True),  # gravity
    "remove": EditKind("{disk} is removed"),  # disk
    "move_obstacle": EditKind("an obstacle is moved", bears_on_all=True),  # id, offset, velocity
    "remove_obstacle": EditKind("an obstacle is removed", bears_on_all=True),  # id
    "remove_field": EditKind("a field is removed", bears_on_all=True),  # id
    "cut": EditKind("a bond is cut", bears_on_all=True),  # bond
}


def label_of(edit: Edit, plan: Plan) -> str:
    if edit.do == "add_disks" and len(edit.values["ids"]) == 1:
        return f"{plan.label(int(edit.values['ids'][0]))} is added"
    disk = plan.label(edit.values["disk"]) if "disk" in edit.values else ""
    return EDITS[edit.do].label.format(disk=disk)


class HasContents(Protocol):
    _contents: Contents


class Editor(Building):
    """What `at(time)` returns: every call on it takes effect at that time.

    Edits at one time apply in call order, before that instant's impacts. A disk is given by its id
    or its name.
    """

    def __init__(
        self, scene: HasContents, time: float, changed: Callable[[float], object] | None = None
    ) -> None:
        """`changed(time)` follows each call. If it raises, the call is taken back."""
        super().__init__(scene._contents, checks.edit_time(time), changed)

    def __repr__(self) -> str:
        return f"<Editor at t = {self._time!r}>"

    @property
    def time(self) -> float:
        return self._time

    def _naming(self, do: str, disk: int | None = None) -> AbstractContextManager[None]:
        of = "" if disk is None else f" of {self._contents.label(disk)}"
        return checks.naming(f"{do}{of} at t = {self._time!r}")

    def _disk(self, do: str, disk: Disk) -> int:
        with self._naming(do):
            return self._contents.disk_at(disk, self._time)

    def _vectors(self, **given: ArrayLike | None) -> list[Point | None]:
        return [
            None if value is None else checks.vector(value, what, self._dimensions)
            for what, value in given.items()
        ]

    def kick(self, disk: Disk, impulse: ArrayLike) -> None:
        """Adds `impulse` / mass to the disk's velocity. A fixed disk feels nothing."""
        disk = self._disk("kick", disk)
        with self._naming("kick", disk):
            impulse = checks.vector(impulse, "impulse", self._dimensions)
            mass = self._contents.disks.columns["mass"][disk]
            check_acceleration(impulse, mass, "impulse / mass")
        self._record("kick", disk=disk, impulse=impulse)

    def place(
        self, disk: Disk, position: ArrayLike | None = None, velocity: ArrayLike | None = None
    ) -> None:
        """Sets the disk's position, its velocity, or both."""
        disk = self._disk("place", disk)
        with self._naming("place", disk):
            if position is None and velocity is None:
                raise SceneError("give a position, a velocity or both")
            position, velocity = self._vectors(position=position, velocity=velocity)
        self._record("place", disk=disk, position=position, velocity=velocity)

    def set_force(self, disk: Disk, force: ArrayLike | None) -> None:
        """Replaces the disk's force, as in `add_disk`. Its t counts from now; None is no force."""
        disk = self._disk("set_force", disk)
        with self._naming("set_force", disk):
            terms = NO_FORCE[self._dimensions]
            if force is not None:
                terms = force_terms(force, "force", None, self._dimensions)
            check_acceleration(terms, self._contents.disks.columns["mass"][disk], "force / mass")
        self._record("set_force", disk=disk, force=np.array(terms))

    def set_gravity(self, gravity: ArrayLike) -> None:
        """Replaces the scene's gravity."""
        with self._naming("set_gravity"):
            gravity = checks.vector(gravity, "gravity", self._dimensions)
        self._record("set_gravity", gravity=gravity)

    def remove(self, disk: Disk) -> None:
        """Removes a disk and its bonds. It keeps its id, and its rows in results are NaN."""
        self._record("remove", disk=self._disk("remove", disk))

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

    def remove_obstacle(self, id: int) -> None:
        """Removes a wall, a gate or any other obstacle."""
        with self._naming("remove_obstacle"):
            obstacle = self._contents.obstacle_at(id, self._time)
        self._record("remove_obstacle", id=obstacle)

    def remove_field(self, id: int) -> None:
        """Removes a drag, an attractor, an attraction, a formula's field or a table's friction."""
        with self._naming("remove_field"):
            field = self._contents.field_at(id, self._time)
        self._record("remove_field", id=field)

    def cut(self, bond: int) -> None:
        """Removes a spring, a rod or a rope."""
        with self._naming("cut"):
            bond = self._contents.bond_at(bond, self._time)
        self._record("cut", bond=bond)
