"""Rebuilding what the checkpoints of saved runs leave out."""

from bisect import bisect_right

import numpy as np

from liberty.core.compile import NONE, Table, table
from liberty.core.compile.tables import copied
from liberty.core.maths.clock import ZERO, Time
from liberty.core.model.links import thread_all
from liberty.core.model.state import (
    ROD,
    SOLVER_TABLES,
    Tables,
    is_lasting,
)
from liberty.engine.drafting import edits
from liberty.engine.drafting.disks import describe_bodies, describe_groups, describe_sizes
from liberty.engine.drafting.draft import Draft, blank, counted_modes, derive_settings, empty_tables
from liberty.engine.drafting.fields import field_tables
from liberty.engine.drafting.pieces import add_pieces
from liberty.scene.plan import Ids, Plan

GIVEN_TABLES = ("bodies", "groups", "pieces", "devices", "conditions")


class Blueprint:
    """What the scene alone says of its checkpoints. They must be asked for in time order."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._done = plan, 0
        draft = Draft(empty_tables(plan), plan, ZERO)
        add_pieces(draft, [number for number, item in enumerate(plan.obstacles) if item.initial])
        self._is_added = np.zeros(plan.count, bool)
        self._add_disks(draft, np.flatnonzero(plan.disks.initial))
        self._tables = draft.tables
        self._fields = [number for number, field in enumerate(plan.fields) if field.initial]

    def tables_at(self, start: Time) -> Tables:
        """With the settings and `GIVEN_TABLES` after the edits at `start`, and blank motions."""
        due = bisect_right(self.plan.edits, start, key=lambda edit: (edit.time, 0.0))
        for edit in self.plan.edits[self._done : due]:
            if edit.do == "add_disks" or edit.do.endswith("_obstacle"):
                draft = Draft(self._tables, self.plan, (edit.time, 0.0))
                apply = self._add_disks if edit.do == "add_disks" else getattr(edits, edit.do)
                apply(draft, **edit.values)
                self._tables = self._tables | {n: draft.tables[n] for n in GIVEN_TABLES}
            elif edit.do == "add_field":
                self._fields.append(edit.values["id"])
            elif edit.do == "remove_field":
                self._fields = [number for number in self._fields if number != edit.values["id"]]
        self._done = due
        dimensions, fresh = self.plan.dimensions, ("clock", *SOLVER_TABLES)
        tables = self._tables | {name: blank(name, dimensions) for name in fresh}
        tables["clock"]["now"], tables["clock"]["edits"] = start, due
        tables |= {name: copied(tables[name]) for name in ("settings", "devices")}
        tables["motions"] = blank("motions", dimensions, len(tables["bodies"]))
        describe_sizes(tables["motions"], self.plan.disks, np.flatnonzero(self._is_added))
        return tables

    def complete(self, tables: Tables) -> None:
        """Derives the rest, once all that a file holds of the last checkpoint is filled in."""
        tables |= field_tables(self.plan, self._fields, counted_modes(tables))
        derive_settings(tables)
        if is_lasting(tables):
            thread_all(tables)

    def _add_disks(self, draft: Draft, ids: Ids) -> None:
        self._is_added[ids] = True
        bodies = draft.change("bodies", int(ids.max(initial=NONE)) + 1)
        describe_bodies(bodies, self.plan.disks, ids)
        if len(ids):
            describe_groups(draft, ids)


def sticky_rods(tables: Tables, a: Ids, b: Ids) -> Table:
    sticky = tables["bodies"]["sticky"]
    breaks_at = np.minimum(sticky[a], sticky[b])
    kind = tables["links"].dtype
    return table(kind, len(a), a=a, b=b, kind=ROD, piece=NONE, bond=NONE, breaks_at=breaks_at)
