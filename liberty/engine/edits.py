"""Applying a scene's first contents, and its edits, to a state."""

from collections.abc import Callable

import numpy as np

from liberty.core.compile.tables import Table
from liberty.core.model.state import ABSENT, CONTACT, FIXED, FREE, GONE, ROLLING
from liberty.engine import linking
from liberty.engine.draft import Draft
from liberty.engine.pieces import pieces_of
from liberty.errors import SceneError
from liberty.scene.plan import FORCE_TERMS, Edit, Floats, Ids, Point

_DISK_TABLES = ("motions", "status", "bodies")
_OPTIONAL_DISK_TABLES = ("curves", "turns", "wraps", "drives", "rests")


def add_first_contents(draft: Draft) -> None:
    plan = draft.plan
    add_obstacles(draft, [number for number, item in enumerate(plan.obstacles) if item.initial])
    add_disks(draft, np.flatnonzero(plan.disks.initial))
    linking.add_bonds(draft, np.flatnonzero(plan.bonds.initial))


def apply_edit(draft: Draft, edit: Edit) -> None:
    try:
        _EDITS[edit.do](draft, **edit.values)
    except SceneError as error:
        raise SceneError(f"{edit.do} at t = {edit.time!r}: {error}") from None
    draft.change("clock")["edits"] += 1


def add_disks(draft: Draft, ids: Ids) -> None:
    if len(ids) == 0:
        return
    given, settings = draft.plan.disks, draft.state["settings"][0]
    in_use = [name for name in _OPTIONAL_DISK_TABLES if len(draft.state[name])]
    for name in (*_DISK_TABLES, *in_use):
        draft.change(name, int(ids.max()) + 1)
    motions, bodies, fixed = draft.change("motions"), draft.change("bodies"), given.fixed[ids]
    _put(draft, ids, given.position[ids])
    motions["vx"][ids], motions["vy"][ids] = given.velocity[ids].T
    motions["start_high"][ids], motions["radius"][ids] = draft.time, given.radius[ids]
    motions["inverse_mass"][ids] = np.where(fixed, 0.0, 1.0 / given.mass[ids])
    turnable = ids[~fixed & (given.inertia[ids] > 0)]
    bodies["inverse_inertia"][turnable] = 1.0 / given.inertia[turnable]
    for field in ("mass", "restitution", "friction", "sticky"):
        bodies[field][ids] = getattr(given, field)[ids]
    draft.change("status")["mode"][ids] = np.where(fixed, FIXED, FREE)
    draft.change("clock")["segments"] += len(ids)

    rough = settings.friction > 0 or (draft.state["pieces"]["friction"] > 0).any()
    if rough or (given.friction[ids] > 0).any() or given.angle[ids].any() or given.spin[ids].any():
        turns = draft.use("turns")
        turns["angle"][ids], turns["spin"][ids] = given.angle[ids], given.spin[ids]
    if settings.gravity_x or settings.gravity_y:
        _raise_degree(draft, 2)
    if _any_row(given.force, ids):
        _drive(draft, ids, "x", given.force[ids, :, 0] / given.mass[ids, None])
        _drive(draft, ids, "y", given.force[ids, :, 1] / given.mass[ids, None])
        draft.use("drives")["since"][ids] = draft.time
    if _any_row(given.torque, ids):
        draft.use("turns")
        _drive(draft, ids, "angle", given.torque[ids] * bodies["inverse_inertia"][ids, None])
        draft.use("drives")["born"][ids] = draft.time
    draft.restart(ids)


def _any_row(column: Floats, ids: Ids) -> bool:
    """Whether these rows are not all 0, without copying a column that is one value throughout."""
    return bool(column[0].any() if column.strides[0] == 0 else column[ids].any())


def _put(draft: Draft, ids: Ids, positions: Floats) -> None:
    for axis, values, period in zip("xy", positions.T, draft.plan.settings.periodic, strict=True):
        if period:
            wraps, values = np.divmod(values, period)
            if np.abs(wraps).max() >= 2**30:
                label = draft.plan.label(int(ids[np.abs(wraps).argmax()]))
                raise SceneError(f"{label} lies over a billion periods from the periodic region")
            draft.use("wraps")[axis][ids] = wraps
        draft.change("motions")[axis][ids] = values
    draft.placed.append(ids)


def _raise_degree(draft: Draft, degree: int) -> None:
    draft.use("curves")
    settings = draft.change("settings")[0]
    settings.degree = max(settings.degree, degree)


def _drive(draft: Draft, ids: Ids, axis: str, accelerations: Floats) -> None:
    for power in range(FORCE_TERMS):
        draft.use("drives")[f"{axis}{power}"][ids] = accelerations[:, power]
        if accelerations[:, power].any():
            _raise_degree(draft, power + 2)


def add_obstacles(draft: Draft, ids: list[int]) -> None:
    added, start = pieces_of(draft.plan, ids, draft.time), len(draft.state["pieces"])
    draft.change("pieces", start + len(added))[start:] = added
    if (added["friction"] > 0).any():
        draft.use("turns")


def _remove_obstacle(draft: Draft, id: int) -> None:
    pieces = draft.change("pieces")
    rows = np.flatnonzero((pieces["obstacle"] == id) & (pieces["form"] != GONE))
    if len(rows) == 0:
        raise SceneError(f"obstacle {id} is not there at that time")
    pieces["form"][rows] = GONE
    if len(draft.state["rests"]):
        rolling = (draft.modes == ROLLING) & np.isin(draft.state["rests"]["piece"], rows)
        draft.disturb(np.flatnonzero(rolling))
        linking.drop_links(draft, np.isin(draft.state["links"]["piece"], rows))


def _present(draft: Draft, disk: int) -> Table:
    if disk >= draft.count or draft.modes[disk] == ABSENT:
        raise SceneError(f"{draft.plan.label(disk)} is not there at that time")
    return np.array([disk])


def _kick(draft: Draft, disk: int, impulse: Point) -> None:
    ids = _present(draft, disk)
    if draft.modes[disk] != FIXED:
        draft.disturb(ids)
        motion, mass = draft.change("motions")[disk], draft.state["bodies"][disk].mass
        motion.vx += impulse[0] / mass
        motion.vy += impulse[1] / mass


def _place(draft: Draft, disk: int, position: Point | None, velocity: Point | None) -> None:
    ids, links = _present(draft, disk), draft.state["links"]
    draft.disturb(ids)
    own = (links["a"] == disk) | (links["b"] == disk)
    linking.disturb_ends(draft, own)
    if position is not None:
        linking.drop_links(draft, own & (links["kind"] == CONTACT))
        _put(draft, ids, np.array([position]))
        linking.retie(draft, disk)
    if velocity is not None:
        motion = draft.change("motions")[disk]
        motion.vx, motion.vy = velocity
        if len(draft.state["rests"]):
            rest = draft.change("rests")[disk]
            rest.push_x = rest.push_y = 0.0


def _set_force(draft: Draft, disk: int, force: Floats) -> None:
    ids = _present(draft, disk)
    if draft.modes[disk] != FIXED:
        draft.disturb(ids)
        for axis, terms in zip("xy", force.T, strict=True):
            _drive(draft, ids, axis, terms[None] / draft.state["bodies"][disk].mass)
        draft.use("drives")["since"][disk] = draft.time
        draft.restart(ids)


def _set_gravity(draft: Draft, gravity: Point) -> None:
    movable = np.flatnonzero((draft.modes != ABSENT) & (draft.modes != FIXED))
    draft.disturb(movable)
    settings = draft.change("settings")[0]
    settings.gravity_x, settings.gravity_y = gravity
    if any(gravity):
        _raise_degree(draft, 2)
    draft.restart(movable)


def _remove(draft: Draft, disk: int) -> None:
    ids, links = _present(draft, disk), draft.state["links"]
    segments = int(draft.state["clock"]["segments"][0])
    draft.restart(ids)
    draft.change("clock")["segments"] = segments  # an end is no segment
    draft.change("status")["mode"][disk] = ABSENT
    linking.drop_links(draft, (links["a"] == disk) | (links["b"] == disk))


_EDITS: dict[str, Callable[..., None]] = {
    "add_disks": add_disks,
    "add_obstacle": lambda draft, id: add_obstacles(draft, [id]),
    "add_bonds": linking.add_bonds,
    "kick": _kick,
    "place": _place,
    "set_force": _set_force,
    "set_gravity": _set_gravity,
    "remove": _remove,
    "remove_obstacle": _remove_obstacle,
    "cut": linking.cut,
}
