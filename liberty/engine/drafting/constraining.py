"""Adding and removing bonds and lasting contacts in a draft. Constraints are picked by masks."""

import math

import numpy as np

from liberty.core.language import NONE, Table, table
from liberty.core.language.tables import joined
from liberty.core.maths.clock import NEVER
from liberty.core.model.constraints import thread_all
from liberty.core.model.records.constraints import (
    CENTRES,
    CONSTRAINT,
    CONTACT,
    DRIVING,
    INVERSE,
    LOAD,
    MAIN,
    PASS_THROUGH,
    ROD,
)
from liberty.core.model.state import ABSENT, FIXED, Tables
from liberty.engine.drafting.anchors import fasten, main_form, other_rows, tie_anchors
from liberty.engine.drafting.draft import Draft
from liberty.engine.working import blank
from liberty.errors import SceneError
from liberty.scene.plan import BondKind, Ids, Plan, connected


def _in_use(draft: Draft) -> Table:
    constraints = draft.tables["constraints"]
    return constraints[constraints["a"] != NONE]


def _store(draft: Draft, constraints: Table) -> None:
    """Makes these the state's constraints, with each disk's chain in the order of the rows."""
    draft.make_lasting()
    draft.change("constraint_pool")["stamps"] = len(constraints)
    draft.replace("constraints", blank("constraints", draft.plan.dimensions))
    draft.change("constraints", len(constraints))[:] = constraints
    draft.tables["constraints"]["stamp"] = np.arange(len(constraints))[::-1]
    thread_all(draft.tables)


def add_constraints(draft: Draft, added: Table) -> None:
    old = _in_use(draft)
    constraints = joined(old, added)
    constraints["held"][len(old) :], constraints["due"][len(old) :] = added["length"], NEVER
    constraints["slop"][len(old) :] = _slops(draft, added)
    _store(draft, constraints)


def _slops(draft: Draft, constraints: Table) -> Table:
    """Returns each constraint's slop, as `slop_between` would give it."""
    settings = draft.tables["settings"][0]
    radii = np.append(draft.sizes_of(np.arange(draft.count)), 0.0)
    radii[radii == 0] = np.inf
    sizes = np.minimum(radii[constraints["a"]], radii[constraints["b"]])
    if np.isinf(sizes).any():
        sizes[np.isinf(sizes)] = draft.least_size()
    return settings.max_overlap * sizes


def constraints_of(draft: Draft, disks: Ids) -> Table:
    constraints = draft.tables["constraints"]
    return np.isin(constraints["a"], disks) | np.isin(constraints["b"], disks)


def movable_ends(draft: Draft, constraints: Table) -> Table:
    ends = np.unique(np.concatenate([constraints["a"], constraints["b"]]))
    ends = ends[ends != NONE]
    return ends[draft.modes[ends] != FIXED]


def disturb_ends(draft: Draft, chosen: Table) -> None:
    draft.disturb(movable_ends(draft, draft.tables["constraints"][chosen]))


def drop_constraints(draft: Draft, chosen: Table) -> None:
    constraints = draft.tables["constraints"]
    in_use = constraints["a"] != NONE
    if (chosen & in_use).any():
        disturb_ends(draft, chosen)
        if len(bonds := constraints["bond"][chosen & in_use & (constraints["bond"] != NONE)]):
            draft.change("loads")[bonds] = table(LOAD, 1, force=math.nan)
            draft.loaded.append(bonds.astype(np.int64))
        _store(draft, constraints[in_use & ~chosen])


def tie(draft: Draft, constraints: Table) -> Table:
    """Ties constraints to the nearest periodic image, and returns the distances between their ends.

    Their disks must have started segments at this instant.
    """
    a, b, positions = constraints["a"], constraints["b"], draft.tables["motions"]["position"]
    squares = np.zeros(len(constraints))
    for axis, period in enumerate(draft.plan.settings.periodic):
        apart = positions[b, axis] - positions[a, axis]
        if period:
            across, crossings = -np.rint(apart / period), draft.tables["wraps"]["crossings"]
            constraints["periods"][:, axis] = across + crossings[a, axis] - crossings[b, axis]
            apart += across * period
        squares += apart * apart
    return np.sqrt(squares)


def retie(draft: Draft, disks: Ids) -> None:
    """Ties the bonds of disks that have been moved to the nearest images again."""
    own = constraints_of(draft, disks)
    if own.any() and any(draft.plan.settings.periodic):
        constraints, draft.is_loggable = draft.change("constraints"), False
        tied = constraints[own]
        tie(draft, tied)
        constraints[own] = tied
        has_anchors = (constraints["form"] != CENTRES) & (constraints["bond"] != NONE)
        for row in np.flatnonzero(own & has_anchors).tolist():
            tie_anchors(draft, constraints[row])


def refit(draft: Draft, disks: Ids) -> None:
    """Updates the slops and chains of disks that have been resized, pinned or freed."""
    constraints, own = draft.change("constraints"), constraints_of(draft, disks)
    constraints["slop"][own] = _slops(draft, constraints[own])
    # No solver sees a bond between two fixed disks, so it would keep its last load.
    bonds = constraints[own & (constraints["bond"] != NONE)]
    is_fixed = np.append(draft.modes == FIXED, True)
    idle = bonds["bond"][is_fixed[bonds["a"]] & is_fixed[bonds["b"]]]
    draft.change("loads")[idle] = table(LOAD, 1)
    if len(draft.tables["tensions"]):
        draft.change("tensions")["terms_used"][idle[idle < len(draft.tables["tensions"])]] = 0
    _store(draft, _in_use(draft))


def roughen(draft: Draft, chosen: Table) -> None:
    """Updates the contacts among these constraints to the materials of their two sides."""
    constraints = draft.change("constraints")
    contacts = chosen & (constraints["kind"] == CONTACT)
    for material in ("friction", "rolling_resistance", "twist_resistance"):
        constraints[material][contacts] = materials_of(
            draft.tables, material, constraints[contacts]
        )
    # The solver would otherwise start from these forces.
    resistance = constraints["rolling_resistance"] + constraints["twist_resistance"]
    constraints["friction_force"][constraints["friction"] == 0] = 0.0
    constraints["rolling_force"][resistance == 0] = 0.0


def materials_of(tables: Tables, material: str, contacts: Table) -> Table:
    """Returns the value of a material for each contact."""
    # The row that is appended to each array stands for NONE.
    disks, pieces = (np.append(tables[name][material], np.nan) for name in ("bodies", "pieces"))
    stated = np.fmin(disks[contacts["a"]], np.fmin(disks[contacts["b"]], pieces[contacts["piece"]]))
    if len(tables["laws"]) and material == "friction":
        kinds = np.append(tables["kinds"]["number"], 0).astype(np.int64)
        by_law = tables["laws"][material][
            kinds[contacts["a"]] * len(tables["species"]) + kinds[contacts["b"]]
        ]
        stated = np.where(np.isnan(by_law), stated, by_law)
    return np.where(np.isnan(stated), tables["settings"][material], stated)


def bond_constraints(plan: Plan, ids: Ids) -> Table:
    """Returns the constraints for some of the scene's bonds, as the scene gives them.

    Of a joint, that is only the main constraint.
    """
    constraints = table(CONSTRAINT[plan.dimensions], len(ids), piece=NONE, bond=ids)
    for field in ("a", "b", "kind", "length", "stiffness", "damping", "breaks_at", "torque"):
        constraints[field] = getattr(plan.bonds, field)[ids]
    for row in np.flatnonzero(np.not_equal(plan.bonds.joint[ids], np.array(None))).tolist():
        kind = int(constraints["kind"][row])
        constraints["form"][row] = main_form(kind, plan.bonds.joint[ids[row]])
        if kind >= BondKind.HINGE:
            constraints["kind"][row], constraints["length"][row] = ROD, math.nan
    return constraints


def add_bonds(draft: Draft, ids: Ids) -> None:
    if len(ids) == 0:
        return
    added = bond_constraints(draft.plan, ids)
    ends = np.unique(np.concatenate([added["a"], added["b"]]))
    ends = ends[ends != NONE]
    gone = ends[(ends >= draft.count) | (draft.modes[np.minimum(ends, draft.count - 1)] == ABSENT)]
    if len(gone):
        raise SceneError(f"{draft.plan.label(int(gone[0]))} is not there at that time")
    draft.restart(ends)
    distances = tie(draft, added)
    for row in np.flatnonzero(added["form"] != CENTRES).tolist():
        distances[row] = fasten(draft, added[row])
    added["length"] = np.where(np.isnan(added["length"]), distances, added["length"])
    pointless = np.isin(added["kind"], (ROD, INVERSE)) | (added["torque"] != 0)
    pointless &= added["length"] == 0
    if pointless.any():
        raise SceneError(f"bond {ids[pointless][0]} needs a length above 0, but its ends coincide")
    draft.change("loads", int(ids.max()) + 1)["force"][ids] = 0.0
    add_constraints(draft, joined(added, other_rows(draft.plan, draft.tables, added)))
    draft.disturb(movable_ends(draft, added))
    draft.bonded.append(ends)
    draft.loaded.append(ids)
    draft.new_bonds.append(added)


def set_motor(draft: Draft, bond: int, speed: float | None) -> None:
    """If the joint has broken or gone, nothing changes."""
    constraints = _in_use(draft)
    main = constraints[(constraints["bond"] == bond) & (constraints["role"] == MAIN)]
    if len(main):
        draft.disturb(movable_ends(draft, main))
        draft.change("anchors")["speed"][bond] = math.nan if speed is None else speed
        _store(draft, constraints[(constraints["bond"] != bond) | (constraints["role"] != DRIVING)])
        rows = other_rows(draft.plan, draft.tables, main)
        rows["force"] = rows["kick"] = 0.0
        add_constraints(draft, rows[rows["role"] == DRIVING])


def bonds_in(draft: Draft) -> Table:
    constraints = draft.tables["constraints"]
    return constraints[(constraints["a"] != NONE) & (constraints["kind"] < PASS_THROUGH)]


def solids(draft: Draft, constraints: Table) -> Table:
    """Returns a label for each disk, which is the same for disks that these constraints connect."""
    return connected(draft.count, constraints["a"], constraints["b"])


def in_one_solid(draft: Draft, a: Table, b: Table) -> Table:
    if len(bonds := bonds_in(draft)) == 0:
        return a == b
    labels = solids(draft, bonds)
    return labels[a] == labels[b]


def add_pass_throughs(draft: Draft, a: Table, b: Table) -> None:
    """Lets overlapping pairs in one solid pass through each other, unless a bond already does."""
    constraints = _in_use(draft)
    constraints = constraints[constraints["kind"] <= PASS_THROUGH]
    low = np.minimum(constraints["a"], constraints["b"])
    high = np.maximum(constraints["a"], constraints["b"])
    keys = np.setdiff1d(a * draft.count + b, low.astype(np.int64) * draft.count + high)
    added = table(constraints.dtype, len(keys), piece=NONE, bond=NONE, kind=PASS_THROUGH)
    added["a"], added["b"] = np.divmod(keys, draft.count)
    added["length"] = tie(draft, added)
    add_constraints(draft, added)
