"""A function for each of `scene.editor.EDITS`, of the same name, that applies it to a draft.

Call `draft.disturb` on disks before changing their motion, and write only to tables from
`draft.change`, since checkpoints share the others. A table such as `turns` is empty until a
scene needs it, and `draft.use` turns it on.
"""

import numpy as np

from liberty.core.compile import NONE, Table
from liberty.core.model.state import ABSENT, CONTACT, FIXED, GHOST, ROLLING, is_lasting
from liberty.engine.drafting import devices, disks, linking
from liberty.engine.drafting.draft import Draft
from liberty.engine.drafting.fields import disks_in
from liberty.engine.drafting.modes import disturb_attractions, set_fields
from liberty.engine.drafting.pieces import add_pieces
from liberty.errors import SceneError
from liberty.scene.plan import Floats, Ids, Point

add_bonds = linking.add_bonds


def add_disks(draft: Draft, ids: Ids) -> None:
    disks.add_disks(draft, ids)
    set_fields(draft, draft.field_ids)


def add_obstacle(draft: Draft, id: int) -> None:
    add_pieces(draft, [id])
    if draft.plan.obstacles[id].absorbs:
        set_fields(draft, draft.field_ids)


def move_obstacle(draft: Draft, id: int, offset: Point | None, velocity: Point | None) -> None:
    rows = _pieces_of(draft, id)
    _disturb_those_on(draft, rows, lets_go=offset is not None)
    devices.move(draft, rows, offset, velocity)
    draft.arrived += [] if offset is None else [id]


def remove_obstacle(draft: Draft, id: int) -> None:
    rows = _pieces_of(draft, id)
    draft.change("pieces")["form"][rows] = NONE
    _disturb_those_on(draft, rows, lets_go=True)


def _pieces_of(draft: Draft, id: int) -> Table:
    pieces = draft.tables["pieces"]
    rows = np.flatnonzero((pieces["obstacle"] == id) & (pieces["form"] != NONE))
    if len(rows) == 0:
        raise SceneError(f"obstacle {id} is not there at that time")
    return rows


def _disturb_those_on(draft: Draft, rows: Table, lets_go: bool) -> None:
    if is_lasting(draft.tables):
        is_on_it = np.isin(draft.tables["contact_states"]["piece"], rows)
        draft.disturb(np.flatnonzero((draft.modes == ROLLING) & is_on_it))
        change = linking.drop_links if lets_go else linking.disturb_ends
        change(draft, np.isin(draft.tables["links"]["piece"], rows))


def add_field(draft: Draft, id: int) -> None:
    set_fields(draft, [*draft.field_ids, id])
    draft.disturb(disks_in(draft.tables, id))


def remove_field(draft: Draft, id: int) -> None:
    if id not in draft.field_ids:
        raise SceneError(f"field {id} is not there at that time")
    draft.disturb(disks_in(draft.tables, id))
    set_fields(draft, [other for other in draft.field_ids if other != id])


def kick(draft: Draft, disk: int, impulse: Point) -> None:
    ids = _present(draft, disk)
    if draft.modes[disk] != FIXED:
        draft.disturb(ids)
        mass = draft.tables["bodies"][disk].mass
        draft.change("motions")["velocity"][disk] += np.divide(impulse, mass)


def place(draft: Draft, disk: int, position: Point | None, velocity: Point | None) -> None:
    ids, own = _present(draft, disk), linking.links_of(draft, disk)
    draft.disturb(ids)
    linking.disturb_ends(draft, own)
    if position is not None:
        linking.drop_links(draft, own & (draft.tables["links"]["kind"] == CONTACT))
        disks.put(draft, ids, np.array([position]))
        linking.retie(draft, disk)
    if velocity is not None:
        draft.change("motions")["velocity"][disk] = velocity
        if is_lasting(draft.tables):
            draft.change("contact_states")["push"][disk] = 0.0


def set_force(draft: Draft, disk: int, force: Floats) -> None:
    ids = _present(draft, disk)
    if draft.modes[disk] != FIXED:
        draft.disturb(ids)
        disks.accelerate(draft, ids, force[None] / draft.tables["bodies"][disk].mass)
        draft.restart(ids)


def set_gravity(draft: Draft, gravity: Point) -> None:
    movable = np.flatnonzero((draft.modes != ABSENT) & (draft.modes != FIXED))
    draft.disturb(movable)
    devices.restart_devices(draft, np.flatnonzero(draft.tables["devices"]["inverse_mass"]))
    draft.change("settings")["gravity"] = gravity
    if any(gravity):
        disks.raise_degree(draft, 2)
    draft.restart(movable)


def remove(draft: Draft, disk: int) -> None:
    ids, segments = _present(draft, disk), draft.tables["clock"][0].segments
    draft.restart(ids)
    draft.change("clock")["segments"] = segments  # an end is no segment
    draft.change("status")["mode"][disk] = ABSENT
    if len(draft.tables["series"]):
        draft.restart(ids)
    disturb_attractions(draft)
    set_fields(draft, draft.field_ids)
    linking.drop_links(draft, linking.links_of(draft, disk))


def cut(draft: Draft, bond: int) -> None:
    """A bond that has already broken, or gone with its disk, stays so."""
    links = draft.tables["links"]
    chosen = links["bond"] == bond
    ends = linking.movable_ends(draft, links[chosen])
    ghosts = (links["kind"] == GHOST) & (np.isin(links["a"], ends) | np.isin(links["b"], ends))
    linking.drop_links(draft, chosen | ghosts)


def _present(draft: Draft, disk: int) -> Table:
    if disk >= draft.count or draft.modes[disk] == ABSENT:
        raise SceneError(f"{draft.plan.label(disk)} is not there at that time")
    return np.array([disk])
