"""The lasting contacts and bonds at a time. They are not on the tape, so the engine is rerun."""

import copy
from weakref import WeakKeyDictionary

import numpy as np

from liberty.core.compile.tables import NONE, Table
from liberty.core.lasting.contacts import CONTACT_ROW, list_contacts
from liberty.core.log import writer as journal
from liberty.core.model.clock import Time
from liberty.core.model.state import GHOST, State
from liberty.engine.engine import Engine
from liberty.timeline.history.history import USUAL_NOTES
from liberty.timeline.queries.answers import find_chapter
from liberty.timeline.timeline import Timeline

BOND_ROW = np.dtype([("bond", "i8"), ("a", "i8"), ("b", "i8"), ("force", "f8")])

# Each timeline's last probe: the checkpoint that it started from, its time, and its engine.
_probes: WeakKeyDictionary[Timeline, tuple[State, Time, Engine]] = WeakKeyDictionary()


def _engine_at(timeline: Timeline, t: float) -> Engine | None:
    """An engine that has run up to and at `t`, or None if nothing lasts in that chapter."""
    history, chapter, time = find_chapter(timeline, t)
    if not chapter.lasting:
        return None
    if history.refusal:
        raise copy.copy(history.refusal)
    last = _probes.pop(timeline, None)
    engine = (
        last[2] if last and last[0] is chapter.state and last[1] <= time else Engine(chapter.state)
    )
    engine.new_tape(USUAL_NOTES)
    while (status := engine.run(time)) != journal.ARRIVED:
        assert status < journal.JAMMED, "the chapter has passed this time"
        engine.new_tape(USUAL_NOTES)
    _probes[timeline] = chapter.state, time, engine
    return engine


def contacts(timeline: Timeline, t: float) -> Table:
    engine = _engine_at(timeline, t)
    if engine is None:
        return np.empty(0, CONTACT_ROW)
    found = np.empty(len(engine.world.links) + len(engine.world.rests), CONTACT_ROW)
    with np.errstate(all="ignore"):
        found = found[: list_contacts(engine.world, (abs(t), 0.0), found)]
    return found[np.lexsort([*found["normal"].T, found["obstacle"], found["b"], found["a"]])]


def bonds(timeline: Timeline, t: float) -> Table:
    engine = _engine_at(timeline, t)
    if engine is None:
        return np.empty(0, BOND_ROW)
    links = engine.world.links[: engine.state["clock"]["links_used"][0]]
    links = links[(links["a"] != NONE) & (links["kind"] < GHOST)]
    found = np.empty(len(links), BOND_ROW)
    for field in ("bond", "a", "b"):
        found[field] = links[field]
    found["force"] = 0.0 - links["force"]
    return found[np.lexsort([found["b"], found["a"], found["bond"], found["bond"] == NONE])]
