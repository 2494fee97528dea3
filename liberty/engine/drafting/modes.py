"""Deciding how the disks that a draft has touched move on: freely, on series, or on ticks."""

import numpy as np

from liberty.core.compile import NONE, Table
from liberty.core.model.state import ABSENT, FREE, SERIES, is_lasting
from liberty.core.series.group import MOST_BONDED
from liberty.engine.drafting.draft import Draft, counted_modes
from liberty.engine.drafting.fields import field_tables
from liberty.engine.drafting.linking import bonds_in, solids


def set_fields(draft: Draft, ids: list[int]) -> None:
    """Makes these the state's fields. It must also follow the adding or removing of disks."""
    if ids or len(draft.tables["fields"]):
        draft.tables |= field_tables(draft.plan, ids, counted_modes(draft.tables))


def assign_modes(draft: Draft) -> None:
    """Comes after all edits. The engine sends to ticks whatever proves unfit for series."""
    if len(draft.tables["series"]) or _has_use_for_series(draft):
        for name in ("curves", "series"):
            if len(draft.tables[name]) == 0:
                draft.use(name)
        if len(draft.tables["tensions"]) < len(draft.tables["loads"]):
            draft.change("tensions", len(draft.tables["loads"]))
        disturb_attractions(draft)
    elif not is_lasting(draft.tables):
        return
    touched = np.flatnonzero(_is_touched(draft) & np.isin(draft.modes, (FREE, SERIES)))
    is_bound = _is_bound(draft, touched)
    if len(draft.tables["series"]):
        draft.change("status")["mode"][touched] = np.where(is_bound, SERIES, FREE)
        draft.restart(touched)
    else:
        draft.tick_now(touched[is_bound])


def _is_touched(draft: Draft) -> Table:
    return (draft.tables["motions"]["start"] == draft.now).all(axis=1)


def _is_bound(draft: Draft, disks: Table) -> Table:
    tables, is_bound = draft.tables, np.zeros(len(disks), bool)
    if len(tables["exposed"]):
        is_bound |= tables["exposed"]["count"][disks] > 0
    if is_lasting(tables):
        is_bound |= tables["contact_states"]["first_link"][disks] != NONE
    return is_bound


def _has_use_for_series(draft: Draft) -> bool:
    """A scene whose bodies are all large, and can never come apart, does not pay for them."""
    tables, links = draft.tables, bonds_in(draft)
    if len(tables["exposures"]) or tables["bodies"]["sticky"][draft.modes != ABSENT].any():
        return True
    if len(links) == 0 or np.isfinite(links["breaks_at"]).any():
        return len(links) > 0
    # Bodies that share only a fixed disk are apart.
    is_movable = tables["motions"]["inverse_mass"] > 0
    labels = solids(draft, links[is_movable[links["a"]] & is_movable[links["b"]]])
    bonded = np.flatnonzero(tables["contact_states"]["bonds"])
    return bool((np.bincount(labels)[labels[bonded]] <= MOST_BONDED).any())


def disturb_attractions(draft: Draft) -> None:
    """What happens to one of their disks changes the pull on all."""
    charges = draft.tables["charges"]
    fields = charges["field"][_is_touched(draft)[charges["disk"]]]
    if len(fields):
        draft.disturb(np.unique(charges["disk"][np.isin(charges["field"], fields)]))
