"""Adding and removing bonds and lasting contacts in a draft."""

import math

import numpy as np

from liberty.core.compile.tables import NONE, Table, table
from liberty.core.model.state import ABSENT, FIXED, GHOST, INVERSE, LINK, ROD
from liberty.engine.draft import Draft
from liberty.errors import SceneError
from liberty.scene.plan import Ids


def _in_use(draft: Draft) -> Table:
    links = draft.state["links"]
    return links[: draft.state["clock"]["links_used"][0]]["a"] != NONE


def _store(draft: Draft, links: Table) -> None:
    """Makes these the state's links, and threads each movable disk's chain through them."""
    draft.state["links"] = table(LINK, 0)
    stored = draft.change("links", len(links))
    stored[:] = links
    clock, rests = draft.change("clock")[0], draft.use("rests")
    clock.links_used, clock.free_link = len(links), NONE
    # Ends are numbered 2·row for a and 2·row + 1 for b.
    owners = np.column_stack([links["a"], links["b"]]).ravel()
    ends = np.flatnonzero((owners != NONE) & (draft.modes[owners] != FIXED))
    ends = ends[np.argsort(owners[ends], kind="stable")]
    is_first = np.diff(owners[ends], prepend=NONE) != 0
    following = np.full(len(owners), NONE)
    following[ends[:-1]] = np.where(is_first[1:], NONE, ends[1:] // 2)
    stored["next_a"], stored["next_b"] = following[0::2], following[1::2]
    rests["first_link"] = NONE
    rests["first_link"][owners[ends[is_first]]] = ends[is_first] // 2
    bonded = owners[ends[links["kind"][ends // 2] < GHOST]]
    rests["bonds"] = np.bincount(bonded, minlength=len(rests))


def _append(draft: Draft, added: Table) -> None:
    in_use = np.flatnonzero(_in_use(draft))
    links = table(LINK, len(in_use) + len(added))
    links[: len(in_use)], links[len(in_use) :] = draft.state["links"][in_use], added
    _store(draft, links)


def _movable_ends(draft: Draft, links: Table) -> Table:
    ends = np.unique(np.concatenate([links["a"], links["b"]]))
    ends = ends[ends != NONE]
    return ends[draft.modes[ends] != FIXED]


def disturb_ends(draft: Draft, chosen: Table) -> None:
    """Wakes the disks of the links that the mask `chosen` picks."""
    links = draft.state["links"][: len(_in_use(draft))]
    draft.disturb(_movable_ends(draft, links[chosen[: len(links)] & _in_use(draft)]))


def drop_links(draft: Draft, chosen: Table) -> None:
    in_use = _in_use(draft)
    chosen = chosen[: len(in_use)] & in_use
    if chosen.any():
        links = draft.state["links"][: len(in_use)]
        disturb_ends(draft, chosen)
        bonds = links["bond"][chosen & (links["bond"] != NONE)]
        draft.change("loads")[bonds] = (math.nan, 0.0)
        _store(draft, links[in_use & ~chosen])


def _tie(draft: Draft, links: Table) -> Table:
    """Ties links to the nearest periodic image, and returns the distances between their ends."""
    motions, squares = draft.state["motions"], np.zeros(len(links))
    for axis, period in zip("xy", draft.plan.settings.periodic, strict=True):
        apart = motions[axis][links["b"]] - motions[axis][links["a"]]
        if period:
            across, wraps = -np.rint(apart / period), draft.state["wraps"][axis]
            links[f"turns_{axis}"] = across + wraps[links["a"]] - wraps[links["b"]]
            apart += across * period
        squares += apart * apart
    return np.sqrt(squares)


def retie(draft: Draft, disk: int) -> None:
    """Ties the bonds of a disk that has been moved to the nearest images again."""
    links = draft.change("links")
    rows = np.flatnonzero((links["a"] != NONE) & ((links["a"] == disk) | (links["b"] == disk)))
    rows = rows[rows < len(_in_use(draft))]
    own = links[rows]
    _tie(draft, own)
    links[rows] = own


def add_bonds(draft: Draft, ids: Ids) -> None:
    if len(ids) == 0:
        return
    given = draft.plan.bonds
    added = table(LINK, len(ids), piece=NONE, bond=ids)
    for field in ("a", "b", "kind", "length", "stiffness", "damping", "breaks_at"):
        added[field] = getattr(given, field)[ids]
    ends = np.unique(np.concatenate([added["a"], added["b"]]))
    gone = ends[(ends >= draft.count) | (draft.modes[np.minimum(ends, draft.count - 1)] == ABSENT)]
    if len(gone):
        raise SceneError(f"{draft.plan.label(int(gone[0]))} is not there at that time")
    draft.restart(ends)
    distances = _tie(draft, added)
    added["length"] = np.where(np.isnan(added["length"]), distances, added["length"])
    pointless = np.isin(added["kind"], (ROD, INVERSE)) & (added["length"] == 0)
    if pointless.any():
        raise SceneError(f"bond {ids[pointless][0]} needs a length above 0, but its ends coincide")
    draft.change("loads", int(ids.max()) + 1)["force"][ids] = 0.0
    _append(draft, added)
    draft.tick_now(_movable_ends(draft, added))
    draft.bonded.append(ends)


def cut(draft: Draft, bond: int) -> None:
    """A bond that has already broken, or gone with its disk, stays so."""
    links = draft.state["links"]
    chosen = links["bond"] == bond
    ends = _movable_ends(draft, links[chosen & (links["a"] != NONE)])
    ghosts = (links["kind"] == GHOST) & (np.isin(links["a"], ends) | np.isin(links["b"], ends))
    drop_links(draft, chosen | ghosts)


def solids(draft: Draft) -> Table:
    """A label for each disk, the same for those that bonds connect."""
    links = draft.state["links"][np.flatnonzero(_in_use(draft))]
    links = links[links["kind"] < GHOST]
    labels = np.arange(draft.count)
    while (labels[links["a"]] != labels[links["b"]]).any():
        of_a, of_b = labels[links["a"]], labels[links["b"]]
        np.minimum.at(labels, np.maximum(of_a, of_b), np.minimum(of_a, of_b))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return labels


def add_ghosts(draft: Draft, a: Table, b: Table) -> None:
    """Lets pairs that overlap in one solid pass through each other, if no bond says so already."""
    links = draft.state["links"][np.flatnonzero(_in_use(draft))]
    links = links[links["kind"] <= GHOST]
    low, high = np.minimum(links["a"], links["b"]), np.maximum(links["a"], links["b"])
    keys = np.setdiff1d(a * draft.count + b, low.astype(np.int64) * draft.count + high)
    added = table(LINK, len(keys), piece=NONE, bond=NONE, kind=GHOST)
    added["a"], added["b"] = np.divmod(keys, draft.count)
    added["length"] = _tie(draft, added)
    _append(draft, added)
