"""The edits for those gestures that need to know the run, or that take several edits."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from liberty.core.language.tables import joined
from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.bonds import connected
from liberty.scene.editor import Editor
from liberty.scene.formats.from_dict import EDIT_METHODS
from liberty.scene.formats.to_dict import BOND_NOUNS
from liberty.scene.plan import BondKind, Floats, Ids
from liberty.timeline import queries
from liberty.timeline.queries import obstacles
from liberty.timeline.timeline import Timeline
from liberty.view.readings import bonds_at
from liberty.view.staging import drags_at, nearest_image

Vector = Sequence[float]


class Gestures:
    """All read the run as it is before the gesture, since its edits take effect together."""

    def __init__(self, timeline: Timeline, editor: Editor) -> None:
        self.timeline, self.plan, self.editor = timeline, timeline.plan, editor
        self.replaced: tuple[int, int] | None = None  # a disk, and the one that takes its place
        self._now = np.array([editor.time])
        self._cancel = bool(self.plan.edits) and self.plan.edits[-1].time > editor.time

    def make(self, do: str, **arguments: Any) -> None:
        own: dict[str, Callable[..., None]] = {
            "remove": self.remove,
            "remove_obstacle": self.remove_obstacle,
            "move": self.move,
            "replace": self.replace,
            "anchor": self.anchor,
            "set_drag": self.set_drag,
        }
        if do not in own and do not in EDIT_METHODS:
            raise SceneError(f"unknown edit {checks.show(do)}")
        (own.get(do) or getattr(self.editor, do))(**arguments)

    def remove(self, disk: int) -> None:
        if not np.isnan(self._states()[disk, 0]):
            self.editor.remove(disk, cancel=self._cancel)

    def remove_obstacle(self, id: int) -> None:
        if not np.isnan(obstacles.offsets(self.timeline, self._now)[0, id, 0]):
            self.editor.remove_obstacle(id, cancel=self._cancel)

    def set_drag(self, linear: float) -> None:
        for field in drags_at(self.plan, self.editor.time):
            self.editor.remove_field(field, cancel=self._cancel)
        if linear:
            self.editor.add_drag(linear)

    def anchor(self, disk: int, point: Vector, kind: str, **bond: Any) -> None:
        """Joins a disk to a new fixed point."""
        pivot = self.editor.add_disk(point, radius=0, fixed=True)
        self.make(f"add_{kind}", a=pivot, b=disk, **bond)

    def replace(self, disk: int, **changes: Any) -> None:
        """A disk's size, and whether it is fixed, never change. So one like it takes its place."""
        disks, time = self.plan.disks, self.editor.time
        x, y, angle, vx, vy, spin = self._state_of(disk).tolist()
        like = {name: getattr(disks, name)[disk].item() for name in ("radius", "mass", "fixed")}
        like |= {"angle": angle, "color": disks.colors.get(disk), "group": disks.group[disk]}
        for name in checks.MATERIALS:
            like[name] = None if np.isnan(value := getattr(disks, name)[disk]) else value
        like["sticky"] = True if disks.sticky[disk] == np.inf else disks.sticky[disk] or False
        like |= changes
        moves = {"velocity": (vx, vy), "spin": spin} if like["fixed"] == disks.fixed[disk] else {}
        held = bonds_at(self.timeline, time)
        chapter = queries.find_chapter(self.timeline, time)[1]
        links = chapter.checkpoint["links"]
        links = joined(links, chapter.roster.get("links", links[:0]))
        self.remove(disk)
        new = self.editor.add_disk((x, y), **like, **moves)
        self.replaced = disk, new
        for bond, a, b, _ in held[(held["a"] == disk) | (held["b"] == disk)].tolist():
            if bond >= 0:
                length = links["length"][links["bond"] == bond][0]
                self._bond_like(bond, b if a == disk else a, new, length)

    def _bond_like(self, bond: int, a: int, b: int, length: float) -> None:
        bonds = self.plan.bonds
        kind, limit = BondKind(bonds.kind[bond]), bonds.breaks_at[bond]
        like = {"breaks_at": limit if limit < np.inf else None}
        like |= {"torque": bonds.torque[bond]} if bonds.torque[bond] else {}
        like["length"] = None if kind == BondKind.ROD else length
        if kind < BondKind.ROD:
            like |= {"stiffness": bonds.stiffness[bond], "damping": bonds.damping[bond]}
            like["law"] = kind.name.lower()
        self.make(f"add_{BOND_NOUNS[kind]}", a=a, b=b, **like)

    def move(self, disk: int, position: Vector, velocity: Vector | None = None) -> None:
        """Carries a disk's body along, or swings it about the one fixed disk that it hangs from."""
        positions, velocities, _, _ = queries.state_parts(self._states())
        here, fixed = self._state_of(disk)[:2], self.plan.disks.fixed
        held = bonds_at(self.timeline, self.editor.time)
        ends = np.column_stack([held["a"], held["b"]])
        # The last kind is that of the rods that sticky disks form.
        is_spring = np.append(self.plan.bonds.kind, BondKind.ROD)[held["bond"]] < BondKind.ROD
        is_pinned = fixed[ends].any(axis=1)
        body = _connected(disk, ends[~is_pinned])
        tethers = ends[is_pinned & ~is_spring & np.isin(ends, body).any(axis=1)]
        pivots = np.setdiff1d(tethers, body)
        if len(pivots) == 1 and not fixed[disk]:
            pivot = positions[pivots[0]]
            arms = nearest_image(self.plan, np.vstack([here, position, *positions[body]]) - pivot)
            turn = _rotation(arms[0], arms[1])
            places, speeds = pivot + arms[2:] @ turn, velocities[body] @ turn
        else:
            body = _connected(disk, ends[~(is_pinned & is_spring)])
            places, speeds = positions[body] + (position - here), velocities[body]
        if velocity is not None and not fixed[body].any():
            speeds[:] = velocity
        self.editor.place(*((body, places, speeds) if len(body) > 1 else (disk, *places, *speeds)))

    def _states(self) -> Floats:
        return queries.states(self.timeline, self._now)[0]

    def _state_of(self, disk: int) -> Floats:
        if np.isnan(state := self._states()[disk]).any():
            raise SceneError(f"{self.plan.label(disk)} is not there at that time")
        return state


def _connected(disk: int, pairs: Ids) -> Ids:
    labels = connected(1 + pairs.max(initial=disk), *pairs.T)
    return np.flatnonzero(labels == labels[disk])


def _rotation(start: Floats, end: Floats) -> Floats:
    """The matrix that turns rows from the direction of `start` to that of `end`."""
    angle = np.arctan2(*end[::-1]) - np.arctan2(*start[::-1])
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
