"""Adding and removing bonds and lasting contacts in a draft. Links are picked by masks."""

import math

import numpy as np

from liberty.core.language import NONE, Table, table
from liberty.core.language.tables import joined
from liberty.core.maths.clock import NEVER
from liberty.core.model.links import thread_all
from liberty.core.model.state import ABSENT, CONTACT, FIXED, GHOST, INVERSE, LINK, ROD, Tables
from liberty.engine.drafting.draft import Draft
from liberty.engine.working import blank
from liberty.errors import SceneError
from liberty.scene.bonds import connected
from liberty.scene.plan import Ids, Plan


def _in_use(draft: Draft) -> Table:
    links = draft.tables["links"]
    return links[links["a"] != NONE]


def _store(draft: Draft, links: Table) -> None:
    """Makes these the state's links, with each disk's chain in the order of the rows."""
    draft.make_lasting()
    draft.change("link_pool")["stamps"] = len(links)
    draft.replace("links", blank("links", draft.plan.dimensions))
    draft.change("links", len(links))[:] = links
    draft.tables["links"]["stamp"] = np.arange(len(links))[::-1]
    thread_all(draft.tables)


def add_links(draft: Draft, added: Table) -> None:
    old = _in_use(draft)
    links = joined(old, added)
    links["held"][len(old) :], links["due"][len(old) :] = added["length"], NEVER
    links["slop"][len(old) :] = _slops(draft, added)
    _store(draft, links)


def _slops(draft: Draft, links: Table) -> Table:
    """As `slop_between` gives them."""
    settings, radii = draft.tables["settings"][0], np.append(draft.tables["motions"]["radius"], 0.0)
    radii[radii == 0] = np.inf
    sizes = np.minimum(radii[links["a"]], radii[links["b"]])
    if np.isinf(sizes).any():
        sizes[np.isinf(sizes)] = draft.least_size()
    return settings.max_overlap * sizes


def links_of(draft: Draft, disks: Ids) -> Table:
    links = draft.tables["links"]
    return np.isin(links["a"], disks) | np.isin(links["b"], disks)


def movable_ends(draft: Draft, links: Table) -> Table:
    ends = np.unique(np.concatenate([links["a"], links["b"]]))
    ends = ends[ends != NONE]
    return ends[draft.modes[ends] != FIXED]


def disturb_ends(draft: Draft, chosen: Table) -> None:
    draft.disturb(movable_ends(draft, draft.tables["links"][chosen]))


def drop_links(draft: Draft, chosen: Table) -> None:
    links = draft.tables["links"]
    in_use = links["a"] != NONE
    if (chosen & in_use).any():
        disturb_ends(draft, chosen)
        if len(bonds := links["bond"][chosen & in_use & (links["bond"] != NONE)]):
            draft.change("loads")[bonds] = (math.nan, 0.0)
            draft.loaded.append(bonds.astype(np.int64))
        _store(draft, links[in_use & ~chosen])


def tie(draft: Draft, links: Table) -> Table:
    """Ties links to the nearest periodic image, and returns the distances between their ends.

    Their disks must have started segments now.
    """
    a, b, positions = links["a"], links["b"], draft.tables["motions"]["position"]
    squares = np.zeros(len(links))
    for axis, period in enumerate(draft.plan.settings.periodic):
        apart = positions[b, axis] - positions[a, axis]
        if period:
            across, crossings = -np.rint(apart / period), draft.tables["wraps"]["crossings"]
            links["periods"][:, axis] = across + crossings[a, axis] - crossings[b, axis]
            apart += across * period
        squares += apart * apart
    return np.sqrt(squares)


def retie(draft: Draft, disks: Ids) -> None:
    """Ties the bonds of disks that have been moved to the nearest images again."""
    own = links_of(draft, disks)
    if own.any() and any(draft.plan.settings.periodic):
        links, draft.is_loggable = draft.change("links"), False
        tied = links[own]
        tie(draft, tied)
        links[own] = tied


def refit(draft: Draft, disks: Ids) -> None:
    """Gives new slops and chains to the links of disks that have been resized, pinned or freed."""
    links, own = draft.change("links"), links_of(draft, disks)
    links["slop"][own] = _slops(draft, links[own])
    # No solver sees a bond between two fixed disks, so it would keep its last load.
    bonds = links[own & (links["bond"] != NONE)]
    idle = bonds["bond"][(draft.modes[bonds["a"]] == FIXED) & (draft.modes[bonds["b"]] == FIXED)]
    draft.change("loads")[idle] = (0.0, 0.0)
    if len(draft.tables["tensions"]):
        draft.change("tensions")["terms_used"][idle[idle < len(draft.tables["tensions"])]] = 0
    _store(draft, _in_use(draft))


def roughen(draft: Draft, chosen: Table) -> None:
    """Has the contacts among these links follow the materials of their two sides."""
    links = draft.change("links")
    contacts = chosen & (links["kind"] == CONTACT)
    forces = {"friction": "friction_force", "rolling_resistance": "rolling_force"}
    for material, force in forces.items():
        links[material][contacts] = combined(draft.tables, material, links[contacts])
        links[force][links[material] == 0] = 0.0  # the solver would start from it


def combined(tables: Tables, material: str, contacts: Table) -> Table:
    """The value of a material for each contact."""
    # The last row of each stands for NONE.
    disks, pieces = (np.append(tables[name][material], np.nan) for name in ("bodies", "pieces"))
    stated = np.fmin(disks[contacts["a"]], np.fmin(disks[contacts["b"]], pieces[contacts["piece"]]))
    return np.where(np.isnan(stated), tables["settings"][material], stated)


def bond_links(plan: Plan, ids: Ids) -> Table:
    """Rows for some of the scene's bonds, as it gives them."""
    links = table(LINK[plan.dimensions], len(ids), piece=NONE, bond=ids)
    for field in ("a", "b", "kind", "length", "stiffness", "damping", "breaks_at", "torque"):
        links[field] = getattr(plan.bonds, field)[ids]
    return links


def add_bonds(draft: Draft, ids: Ids) -> None:
    if len(ids) == 0:
        return
    added = bond_links(draft.plan, ids)
    ends = np.unique(np.concatenate([added["a"], added["b"]]))
    gone = ends[(ends >= draft.count) | (draft.modes[np.minimum(ends, draft.count - 1)] == ABSENT)]
    if len(gone):
        raise SceneError(f"{draft.plan.label(int(gone[0]))} is not there at that time")
    draft.restart(ends)
    distances = tie(draft, added)
    added["length"] = np.where(np.isnan(added["length"]), distances, added["length"])
    pointless = np.isin(added["kind"], (ROD, INVERSE)) | (added["torque"] != 0)
    pointless &= added["length"] == 0
    if pointless.any():
        raise SceneError(f"bond {ids[pointless][0]} needs a length above 0, but its ends coincide")
    draft.change("loads", int(ids.max()) + 1)["force"][ids] = 0.0
    add_links(draft, added)
    draft.disturb(movable_ends(draft, added))
    draft.bonded.append(ends)
    draft.loaded.append(ids)
    draft.new_bonds.append(added)


def bonds_in(draft: Draft) -> Table:
    links = draft.tables["links"]
    return links[(links["a"] != NONE) & (links["kind"] < GHOST)]


def solids(draft: Draft, links: Table) -> Table:
    """A label for each disk, the same for those that these links connect."""
    return connected(draft.count, links["a"], links["b"])


def in_one_solid(draft: Draft, a: Table, b: Table) -> Table:
    if len(bonds := bonds_in(draft)) == 0:
        return a == b
    labels = solids(draft, bonds)
    return labels[a] == labels[b]


def add_ghosts(draft: Draft, a: Table, b: Table) -> None:
    """Lets pairs that overlap in one solid pass through each other, if no bond says so already."""
    links = _in_use(draft)
    links = links[links["kind"] <= GHOST]
    low, high = np.minimum(links["a"], links["b"]), np.maximum(links["a"], links["b"])
    keys = np.setdiff1d(a * draft.count + b, low.astype(np.int64) * draft.count + high)
    added = table(links.dtype, len(keys), piece=NONE, bond=NONE, kind=GHOST)
    added["a"], added["b"] = np.divmod(keys, draft.count)
    added["length"] = tie(draft, added)
    add_links(draft, added)
