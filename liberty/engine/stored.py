"""Checkpoints from saved runs: rebuilding what they leave out, and going on from other physics."""

from bisect import bisect_right

import numpy as np

from liberty.core.compile import NONE, Table, table
from liberty.core.compile.tables import copied
from liberty.core.model.clock import ZERO, Time
from liberty.core.model.links import thread_all
from liberty.core.model.state import (
    ASLEEP,
    FREE,
    GHOST,
    LINK,
    ROD,
    ROLLING,
    SOLVER_TABLES,
    TICKED,
    Tables,
    is_lasting,
)
from liberty.engine import edits, linking
from liberty.engine.disks import describe_bodies, describe_sizes
from liberty.engine.draft import Draft, blank, derive_settings, empty_tables
from liberty.engine.pieces import add_pieces
from liberty.scene.plan import Ids, Plan


class Blueprint:
    """What the scene alone says of its checkpoints. They must be asked for in time order."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._done = plan, 0
        draft = Draft(empty_tables(plan), plan, ZERO)
        add_pieces(draft, [number for number, item in enumerate(plan.obstacles) if item.initial])
        self._is_added = np.zeros(plan.count, bool)
        self._add_disks(draft, np.flatnonzero(plan.disks.initial))
        self._tables = draft.tables

    def tables_at(self, start: Time) -> Tables:
        """With the settings, bodies and pieces after the edits at `start`, and blank motions."""
        due = bisect_right(self.plan.edits, start, key=lambda edit: (edit.time, 0.0))
        for edit in self.plan.edits[self._done : due]:
            if edit.do == "add_disks" or edit.do.endswith("_obstacle"):
                draft = Draft(self._tables, self.plan, (edit.time, 0.0))
                apply = self._add_disks if edit.do == "add_disks" else getattr(edits, edit.do)
                apply(draft, **edit.values)
                self._tables = self._tables | {n: draft.tables[n] for n in ("bodies", "pieces")}
        self._done = due
        tables = self._tables | {name: blank(name) for name in ("clock", *SOLVER_TABLES)}
        tables["clock"]["now"], tables["clock"]["edits"] = start, due
        tables["settings"] = copied(tables["settings"])
        tables["motions"] = blank("motions", len(tables["bodies"]))
        describe_sizes(tables["motions"], self.plan.disks, np.flatnonzero(self._is_added))
        return tables

    def _add_disks(self, draft: Draft, ids: Ids) -> None:
        self._is_added[ids] = True
        bodies = draft.change("bodies", int(ids.max(initial=NONE)) + 1)
        describe_bodies(bodies, self.plan.disks, ids)


def complete(tables: Tables) -> None:
    """Derives the rest, once all that a file holds of a checkpoint has been filled in."""
    derive_settings(tables)
    if is_lasting(tables):
        thread_all(tables)


def sticky_rods(tables: Tables, a: Ids, b: Ids) -> Table:
    sticky = tables["bodies"]["sticky"]
    breaks_at = np.minimum(sticky[a], sticky[b])
    return table(LINK, len(a), a=a, b=b, kind=ROD, piece=NONE, bond=NONE, breaks_at=breaks_at)


def resumed(tables: Tables, plan: Plan, now: Time, breaks: Table, meetings: Table) -> Draft:
    """Starts anew from paths that a log has been played onto, as a scene starts from its disks.

    The bonds are the checkpoint's, less those that have broken since and with those that sticky
    disks have formed. Lasting contacts are not kept: the engine finds them again.

    `breaks` and `meetings` have a row for each break and each impact between two disks: its
    place in the log, and the two disks.
    """
    draft = Draft(tables | {name: blank(name) for name in SOLVER_TABLES}, plan, now)
    draft.make_lasting()
    held = np.flatnonzero(np.isin(draft.modes, (TICKED, ASLEEP, ROLLING)))
    draft.restart(held)
    status = draft.change("status")
    status["mode"][held], status["lead"][held] = FREE, 0.0
    draft.restart(held)

    links = tables["links"][tables["links"]["a"] != NONE]
    linking.add_links(draft, _unbroken(tables, links[links["kind"] <= GHOST], breaks))
    rods = sticky_rods(tables, *_stuck(tables, breaks, meetings).T)
    draft.restart(np.unique(np.concatenate([rods["a"], rods["b"]])))
    rods["length"] = linking.tie(draft, rods)
    linking.add_links(draft, rods)
    draft.tick_now(linking.movable_ends(draft, draft.tables["links"]))
    return draft


def _pairs(a: Table, b: Table) -> Table:
    """One number for each pair of disks, whichever comes first."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def _unbroken(tables: Tables, links: Table, breaks: Table) -> Table:
    """A break also ends the ghosts of its two disks."""
    is_gone = np.isin(_pairs(links["a"], links["b"]), _pairs(breaks[:, 1], breaks[:, 2]))
    of_scene = links["bond"] != NONE
    is_gone[of_scene] = np.isnan(tables["loads"]["force"][links["bond"][of_scene]])
    is_at_break = np.isin(links["a"], breaks[:, 1:]) | np.isin(links["b"], breaks[:, 1:])
    return links[~(is_gone | (is_at_break & (links["kind"] == GHOST)))]


def _stuck(tables: Tables, breaks: Table, meetings: Table) -> Table:
    """The pairs of sticky disks that have met, and not broken apart since."""
    is_sticky = (tables["bodies"]["sticky"][meetings[:, 1:]] > 0).all(axis=1)
    events = [(place, a, b, True) for place, a, b in meetings[is_sticky].tolist()]
    events += [(place, a, b, False) for place, a, b in breaks.tolist()]
    last = {(min(a, b), max(a, b)): sticks for _, a, b, sticks in sorted(events)}
    return np.array([pair for pair, sticks in last.items() if sticks], np.int64).reshape(-1, 2)
