"""Applying the edits that are due to a draft, and starting an engine on it."""

import numpy as np

from liberty.core.compile import NONE
from liberty.core.maths.clock import ZERO
from liberty.core.model.state import Tables
from liberty.core.shapes.obstacles import Obstacles
from liberty.engine.drafting import edits, linking, placement
from liberty.engine.drafting.draft import Draft, empty_tables
from liberty.engine.drafting.modes import assign_modes, set_fields
from liberty.engine.drafting.pieces import add_pieces
from liberty.engine.engine import Engine
from liberty.errors import SceneError
from liberty.scene.plan import Plan


def first_draft(plan: Plan) -> Draft:
    """The scene of time 0, before its edits."""
    draft = Draft(empty_tables(plan), plan, ZERO)
    add_pieces(draft, [number for number, item in enumerate(plan.obstacles) if item.initial])
    edits.add_disks(draft, np.flatnonzero(plan.disks.initial))
    edits.add_bonds(draft, np.flatnonzero(plan.bonds.initial))
    set_fields(draft, [number for number, field in enumerate(plan.fields) if field.initial])
    return draft


def _apply_due_edits(draft: Draft) -> None:
    every = draft.plan.edits
    while (done := draft.tables["clock"][0].edits) < len(every):
        edit = every[done]
        if (edit.time, 0.0) != draft.now:
            break
        try:
            getattr(edits, edit.do)(draft, **edit.values)
        except SceneError as error:
            raise SceneError(f"{edit.do} at t = {edit.time!r}: {error}") from None
        draft.change("clock")["edits"] += 1


def start_engine(draft: Draft, obstacles: Obstacles | None, warn: bool) -> tuple[Tables, Engine]:
    """The checkpoint after the draft's edits, and an engine for it. All they placed is checked."""
    _apply_due_edits(draft)
    assign_modes(draft)
    tables = draft.finish()
    placed = placement.placed_disks(draft)
    placement.refuse_shared_centres(draft, placed)
    placement.refuse_disks_for_points(draft)
    engine = Engine(tables, obstacles)
    if not (draft.placed or draft.bonded or draft.arrived):
        return tables, engine
    overlaps = engine.overlaps(placement.TYPED_TOUCH)
    a, b, with_disk = overlaps["a"], overlaps["b"], overlaps["b"] != NONE
    labels = linking.solids(draft, linking.bonds_in(draft))
    in_solid = with_disk & (labels[a] == labels[b])
    has_arrived = np.append(np.isin(tables["pieces"]["obstacle"], draft.arrived), False)
    is_new = placed[a] | np.where(with_disk, placed[b], has_arrived[overlaps["piece"]])
    placement.check_containers(draft, overlaps[is_new & ~with_disk])
    if warn:
        placement.warn_of_hidden_belts(draft)
        placement.warn_of_overlaps(draft, overlaps[is_new & ~in_solid])
    if in_solid.any() and draft.bonded:
        linking.add_ghosts(draft, a[in_solid], b[in_solid])
        engine = Engine(draft.tables, engine.world.obstacles)
    return draft.tables, engine
