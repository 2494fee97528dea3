"""The edits for those gestures that need to know the run, or that take several edits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from liberty.core.language import Table
from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.bonds import connected
from liberty.scene.editor import Editor
from liberty.scene.formats.from_dict import EDIT_METHODS
from liberty.scene.formats.to_dict import BOND_NOUNS, obstacle_entry
from liberty.scene.plan import BondKind, Floats, Ids
from liberty.timeline import queries
from liberty.timeline.queries import obstacles
from liberty.timeline.queries.bond_spans import bond_constraints
from liberty.timeline.timeline import Timeline
from liberty.view.palette import parse_color
from liberty.view.player.room import require_room
from liberty.view.readings import bonds_at
from liberty.view.staging import applied_forces, drags_at, moved, nearest_image

Vector = Sequence[float]
# By its noun and id: the obstacle or the bond that a gesture has put in its place.
Lineage = dict[tuple[str, int], int]
# The gestures that are methods here. Any other is a method of the editor.
OWN = (
    "add_disk", "anchor", "change_bond", "change_disk", "change_gravity", "change_obstacle",
    "move", "remove", "remove_obstacle", "set_drag",
)  # fmt: skip
# Two directions whose sum is shorter than this are opposite, but for rounding.
HALF_TURN = 1e-8


class Gestures:
    """All read the run as it is before the gesture, since its edits take effect together."""

    def __init__(self, timeline: Timeline, editor: Editor, lineage: Lineage) -> None:
        self._lineage = lineage
        self.timeline, self.plan, self.editor = timeline, timeline.plan, editor
        self.disks = self.plan.disks_at(editor.time)
        self.heirs: dict[str, tuple[int, int]] = {}  # an "obstacle" or a "bond", and its successor
        self.remark = ""  # on what has come out otherwise than it was asked for
        self.voided = 0  # later edits that stay in the scene, but now do nothing
        self._now = np.array([editor.time])
        self._cancel = bool(self.plan.edits) and self.plan.edits[-1].time > editor.time

    def make(self, do: str, **arguments: Any) -> None:
        if do not in OWN and do not in EDIT_METHODS:
            raise SceneError(f"unknown edit {checks.show(do)}")
        getattr(self if do in OWN else self.editor, do)(**arguments)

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

    def change_disk(self, disk: int, **changes: Any) -> None:
        """A vector has None for each part that stays."""
        position, velocity, _, _ = queries.state_parts(self._state_of(disk))
        if labels := {key: changes.pop(key) for key in ("name", "color") if key in changes}:
            if labels.get("color") and not parse_color(labels["color"]):
                raise SceneError(f"{checks.show(labels['color'])} is no colour; try red or #ff8800")
            self.editor.relabel(disk, **labels)
        if changes.keys() & {"position", "velocity"} and disk in self._held_by_rods():
            self.remark = (
                "A rod holds this disk, so it takes the nearest value that the rod allows."
            )
        if changes.get("fixed"):
            self.voided += self._count_later("kick", "disk", disk)
        if "position" in changes:
            self.move(disk, _merged(changes.pop("position"), position))
        if "velocity" in changes:
            self.editor.place(disk, velocity=_merged(changes.pop("velocity"), velocity))
        if "force" in changes:
            force = applied_forces(self.plan, self.editor.time)[disk]
            self.editor.set_force(disk, _merged(changes.pop("force"), force))
        if changes.get("radius", 0) > self.disks.radius[disk]:
            self._require_room(np.array([disk]), position[None], np.array([changes["radius"]]))
        if changes:
            self.editor.set_disk(disk, **changes)

    def change_gravity(self, gravity: Vector) -> None:
        self.editor.set_gravity(_merged(gravity, self.plan.setting_at("gravity", self.editor.time)))

    def change_obstacle(self, id: int, **changes: Any) -> None:
        """An obstacle never changes, so one like it takes its place."""
        motions = obstacles.motions(self.timeline, self._now)[0]
        id = self._latest("obstacle", id, motions[:, 0, 0])
        old, (_, offset, velocity, _) = self.plan.obstacles[id], motions[id]
        like = obstacle_entry(id, moved(old, offset)) | {"velocity": velocity.tolist()}
        like |= {key: _merged(value, like.get(key)) for key, value in changes.items()}
        del like["id"]
        self.remove_obstacle(id)
        self.heirs["obstacle"] = id, getattr(self.editor, f"add_{old.noun}")(**like)

    def change_bond(self, id: int, **changes: Any) -> None:
        """Likewise."""
        bonds, time = self.plan.bonds, self.editor.time
        id = self._latest("bond", id, queries.bond_forces(self.timeline, self._now)[0])
        constraints, kind = bond_constraints(self.timeline, time), BondKind(bonds.kind[id])
        constraint, places = (
            constraints[constraints["bond"] == id][0],
            queries.positions(self.timeline, self._now, unwrapped=True)[0],
        )
        periods = np.array([period or 0.0 for period in self.plan.settings.periodic])
        arm = places[constraint["b"]] - places[constraint["a"]] + constraint["periods"] * periods
        if (np.abs(arm) > periods / 2)[periods > 0].any():
            raise SceneError(f"bond {id} now spans over half a period, so a new one would not")
        like = {"a": bonds.a[id], "b": bonds.b[id], "length": constraint["length"]}
        like |= {"breaks_at": bonds.breaks_at[id]} if bonds.breaks_at[id] < np.inf else {}
        like |= {"torque": bonds.torque[id]} if bonds.torque[id] else {}
        if kind < BondKind.ROD:
            like |= {"stiffness": bonds.stiffness[id], "damping": bonds.damping[id]}
            like["law"] = kind.name.lower()
        length, distance = changes.get("length"), float(np.linalg.norm(arm))
        if length and (kind == BondKind.ROD or (kind == BondKind.ROPE and length < distance)):
            self._draw_apart(id, arm * (length / distance - 1))
        self.editor.cut(id)
        self.heirs["bond"] = id, getattr(self.editor, f"add_{BOND_NOUNS[kind]}")(**like | changes)
        self.voided += self._count_later("cut", "bond", id)

    def _draw_apart(self, bond: int, shift: Floats) -> None:
        """Moves all that hangs on a bond's second disk by `shift`, or the other side against it."""
        held, fixed = bonds_at(self.timeline, self.editor.time), self.disks.fixed
        ends = np.column_stack([held["a"], held["b"]])[
            (held["bond"] != bond) & (self._kinds(held) >= BondKind.ROD)
        ]
        a, b = self.plan.bonds.a[bond], self.plan.bonds.b[bond]
        for end, other, way in ((b, a, shift), (a, b, -shift)):
            body = _connected(end, ends)
            if other not in body and not fixed[body].any():
                places = queries.state_parts(self._states())[0][body] + way
                self._require_room(body, places, self.disks.radius[body])
                return self.editor.place(body, places)
        raise SceneError(f"other rods or pins hold both ends of bond {bond}; cut those first")

    def _kinds(self, held: Table) -> Ids:
        """Sticky disks form rods, whose id is -1."""
        return np.append(self.plan.bonds.kind, BondKind.ROD)[held["bond"]]

    def _held_by_rods(self) -> Ids:
        held = bonds_at(self.timeline, self.editor.time)
        rods = held[self._kinds(held) == BondKind.ROD]
        return np.append(rods["a"], rods["b"])

    def _count_later(self, do: str, key: str, id: int) -> int:
        later = [edit for edit in self.plan.edits if edit.do == do and edit.time > self.editor.time]
        return sum(id in np.ravel(edit.values[key]) for edit in later)

    def _latest(self, noun: str, id: int, values: Floats) -> int:
        """A quick typist's next value still names the one that the last has replaced."""
        while id < len(values) and np.isnan(values[id]) and (noun, id) in self._lineage:
            id = self._lineage[noun, id]
        if id >= len(values) or np.isnan(values[id]):
            raise SceneError(f"{noun} {id} is not there at that time")
        return id

    def add_disk(self, position: Vector, radius: float, **others: Any) -> None:
        new = self.editor.add_disk(position, radius=radius, **others)
        self._require_room(np.array([new]), np.array([position], float), np.array([radius]))

    def _require_room(self, disks: Ids, places: Floats, radii: Floats) -> None:
        require_room(self.timeline, self.editor.time, disks, places, radii)

    def move(self, disk: int, position: Vector, velocity: Vector | None = None) -> None:
        """Carries a disk's body along, or swings it about the one fixed disk that it hangs from."""
        positions, velocities, _, _ = queries.state_parts(self._states())
        here, fixed = queries.state_parts(self._state_of(disk))[0], self.disks.fixed
        held = bonds_at(self.timeline, self.editor.time)
        ends = np.column_stack([held["a"], held["b"]])
        is_spring = self._kinds(held) < BondKind.ROD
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
        self._require_room(body, places, self.disks.radius[body])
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


def _merged(given: Any, old: Any) -> Any:
    """A vector, or a list of such, with the old parts where it has None."""
    if not isinstance(given, list):
        return given
    return [was if new is None else _merged(new, was) for new, was in zip(given, old, strict=True)]


def _rotation(start: Floats, end: Floats) -> Floats:
    """The matrix that turns rows from the direction of `start` to that of `end`."""
    turn = np.eye(len(start))
    start, end = (way / (np.linalg.norm(way) or 1.0) for way in (start, end))
    if not (start.any() and end.any()):
        return turn
    middle = start + end
    if np.linalg.norm(middle) < HALF_TURN:
        middle = np.linalg.svd(start[None])[2][1]
    for mirror in (start, middle / np.linalg.norm(middle)):  # two reflections make a rotation
        turn = turn - 2 * np.outer(turn @ mirror, mirror)
    return turn
