"""Deciding how the disks that a draft has touched move on: freely, on series, or on ticks."""

import numpy as np

from liberty.core.language import NONE, Table
from liberty.core.model.forces import ATTRACTION
from liberty.core.model.state import FREE, SERIES, is_lasting
from liberty.core.series.group import MOST_BONDED
from liberty.engine.drafting.draft import Draft, merged
from liberty.engine.drafting.fields import expose_later_disks, field_tables
from liberty.engine.drafting.linking import bonds_in, solids


def set_fields(draft: Draft, ids: list[int]) -> None:
    """Makes these the state's fields."""
    if ids or len(draft.tables["fields"]):
        for name, values in field_tables(draft.plan, ids, draft.tables).items():
            draft.replace(name, values)


def has_attraction(draft: Draft) -> bool:
    return ATTRACTION in draft.tables["fields"]["kind"]


def expose(draft: Draft, ids: Table, known: int) -> None:
    """Has the fields act on new disks. There were `known` rows before them."""
    if len(draft.tables["fields"]) == 0 or len(ids) == 0:
        return
    if has_attraction(draft) or ids[0] < known:
        set_fields(draft, draft.field_ids)
    else:
        expose_later_disks(draft, known)


def assign_modes(draft: Draft) -> None:
    """Comes after all edits. The engine sends to ticks whatever proves unfit for series."""
    if len(draft.tables["series"]) or (draft.is_recast and _has_use_for_series(draft)):
        for name in ("curves", "series"):
            if len(draft.tables[name]) == 0:
                draft.use(name)
        if len(draft.tables["tensions"]) < len(draft.tables["loads"]):
            draft.change("tensions", len(draft.tables["loads"]))
        disturb_attractions(draft)
    elif not is_lasting(draft.tables):
        return
    touched = merged(draft.touched)
    touched = touched[(draft.modes[touched] == FREE) | (draft.modes[touched] == SERIES)]
    is_bound = _is_bound(draft, touched)
    if len(draft.tables["series"]):
        draft.change("status")["mode"][touched] = np.where(is_bound, SERIES, FREE)
        draft.restart(touched)
    else:
        draft.tick_now(touched[is_bound])


def _is_bound(draft: Draft, disks: Table) -> Table:
    tables, is_bound = draft.tables, np.zeros(len(disks), bool)
    if len(tables["exposed"]):
        is_bound |= tables["exposed"]["count"][disks] > 0
    if is_lasting(tables):
        is_bound |= tables["contact_states"]["first_link"][disks] != NONE
    return is_bound


def _has_use_for_series(draft: Draft) -> bool:
    """A scene whose bodies are all large, and can never come apart, does not pay for them."""
    tables = draft.tables
    if len(tables["exposures"]) or tables["bodies"]["sticky"][draft.working.present()].any():
        return True
    links = bonds_in(draft)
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
    if len(charges):
        fields = charges["field"][np.isin(charges["disk"], merged(draft.touched))]
        draft.disturb(np.unique(charges["disk"][np.isin(charges["field"], fields)]))
