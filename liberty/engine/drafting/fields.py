"""Turning the scene's fields into the core's tables, and finding whom each acts on."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from liberty.core.language import NONE, Table, table
from liberty.core.language.tables import table_of
from liberty.core.model.records import forces
from liberty.core.model.records.forces import FIELD_TARGET, FORCE_FIELD, OPERATION, TARGET_RANGE
from liberty.core.model.state import ABSENT, Tables
from liberty.engine.drafting.draft import Draft, removes_disks
from liberty.errors import SceneError
from liberty.scene.formulas.algebra import Operation
from liberty.scene.formulas.programs import programs_of
from liberty.scene.plan import (
    Attraction,
    Attractor,
    Drag,
    Field,
    FormulaField,
    Ids,
    Plan,
    TableFriction,
    Thermostat,
)

# A step's time and memory grow as the square of this: here a tenth of a second, and 50 MB.
MOST_ATTRACTING = 500


def operation_table(operations: Iterable[Operation]) -> Table:
    return table_of(OPERATION, [operation._asdict() for operation in operations])


def field_tables(plan: Plan, ids: Iterable[int], tables: Tables) -> Tables:
    """Returns all the state's tables for these fields, for the disks that have been added."""
    ids = [id for id in ids if not isinstance(plan.fields[id], Thermostat)]
    fields, operations = table(FORCE_FIELD[plan.dimensions], len(ids), id=ids), list[Any]()
    field_targets, charges = [table(FIELD_TARGET, 0)], [table(FIELD_TARGET, 0)]
    for row, number in enumerate(ids):
        field = plan.fields[number]
        for name, value in _description(field, operations).items():
            fields[name][row] = value
        field_targets.append(_field_targets(plan, number, tables))
        field_targets[-1]["field"] = row
        if isinstance(field, Attraction):
            fields["first"][row] = sum(map(len, charges))
            fields["count"][row] = len(field_targets[-1])
            charges.append(field_targets[-1])
    by_disk = _joined(field_targets)
    by_disk = _joined([by_disk[np.argsort(by_disk["disk"], kind="stable")]])
    counts = np.bincount(by_disk["disk"], minlength=len(tables["bodies"]) if ids else 0)
    return {
        "fields": fields,
        "operations": operation_table(operations),
        "field_targets": by_disk,
        "target_ranges": table(
            TARGET_RANGE, len(counts), first=np.cumsum(counts) - counts, count=counts
        ),
        "charges": _joined(charges),
    }


def add_later_targets(draft: Draft, first: int) -> None:
    """Adds the field targets of new rows from `first` on, as `field_tables` would.

    No field may be an attraction.
    """
    fields = [draft.plan.fields[id] for id in draft.field_ids]
    rows = [row for row, field in enumerate(fields) if field.disks is None and _has_strength(field)]
    later, start = np.arange(first, draft.count), len(draft.tables["field_targets"])
    counts = len(rows) * _feel_fields(later, draft.tables)
    target_ranges = draft.change("target_ranges", draft.count)[first:]
    target_ranges["first"], target_ranges["count"] = start + np.cumsum(counts) - counts, counts
    added = draft.change("field_targets", start + counts.sum())[start:]
    added["disk"], added["field"] = np.repeat(later, counts), np.resize(rows, len(added))


def _feel_fields(disks: Ids, tables: Tables) -> Table:
    """Returns a mask of the disks that have been added and are not fixed."""
    return tables["motions"]["inverse_mass"][disks] > 0


def disks_in(tables: Tables, number: int) -> Ids:
    """Returns the disks that the field with this id acts on."""
    field_targets = tables["field_targets"]
    return field_targets["disk"][tables["fields"]["id"][field_targets["field"]] == number]


def _joined(parts: list[Table]) -> Table:
    columns = {
        name: np.concatenate([part[name] for part in parts]) for name in FIELD_TARGET.names or ()
    }
    return table(FIELD_TARGET, sum(map(len, parts)), **columns)


def _description(field: Field, operations: list[Any]) -> dict[str, Any]:
    """Returns a field's row of `fields`, and appends its formulas to `operations`."""
    match field:
        case Drag(linear, quadratic, wind):
            return dict(kind=forces.DRAG, strength=linear, quadratic=quadratic, vector=wind or 0.0)
        case Attractor(center, strength):
            return dict(kind=forces.ATTRACTOR, strength=strength, vector=center)
        case Attraction(strength):
            return dict(kind=forces.ATTRACTION, strength=strength)
        case TableFriction(deceleration):
            return dict(kind=forces.TABLE_FRICTION, strength=deceleration)
    assert isinstance(field, FormulaField)
    (force, potential), first = programs_of(field.formulas), len(operations)
    dimensions = field.formulas.dimensions
    operations += force.operations + potential.operations
    return dict(
        kind=forces.FORMULA,
        first=first,
        count=len(force.operations),
        force=force.results[:dimensions],
        torque=force.results[dimensions:] or NONE,
        turns=bool(field.formulas.torque)
        or any(step.code == forces.SPIN for step in force.operations),
        first_of_potential=first + len(force.operations),
        count_of_potential=len(potential.operations),
        varies=any(operation.code == forces.CLOCK_TIME for operation in force.operations),
    )


def _field_targets(plan: Plan, number: int, tables: Tables) -> Table:
    """Returns a field's targets, in the order of the disks.

    A disk is left out if the field can neither move it nor be affected by it.
    """
    field = plan.fields[number]
    disks = np.arange(len(tables["bodies"])) if field.disks is None else field.disks
    charges, takes_part = np.zeros(len(disks)), _feel_fields(disks, tables)
    if isinstance(field, Attraction):
        charges += tables["bodies"]["mass"][disks] if field.charges is None else field.charges
        takes_part = (charges != 0) & (tables["bodies"]["mass"][disks] > 0)
        # A checkpoint may come before or after an absorption, so absorbed disks still count.
        if not removes_disks(tables):
            takes_part &= tables["status"]["mode"][disks] != ABSENT
    rows = np.flatnonzero(takes_part & _has_strength(field))
    rows = rows[np.argsort(disks[rows])]
    if isinstance(field, Attraction) and len(rows) > MOST_ATTRACTING:
        raise SceneError(
            f"{plan.field_label(number)} has {len(rows):,} disks, and the limit is "
            f"{MOST_ATTRACTING}, since its cost grows as their square; name fewer in `disks`"
        )
    return table(FIELD_TARGET, len(rows), disk=disks[rows], charge=charges[rows])


def _has_strength(field: Field) -> bool:
    match field:
        case Drag(linear, quadratic):
            return linear + quadratic > 0
        case Attractor(_, strength) | Attraction(strength) | TableFriction(strength):
            return strength != 0
    return True
