"""Checking a loaded chapter. The core has no bounds checks, and checksums only catch accidents.

These checks make a chapter safe to read and to run on from. `verify` tells if it is true.
"""

from bisect import bisect_right
from typing import Any

import numpy as np

from liberty.core.compile.tables import NONE, Table
from liberty.core.log import entries as tape
from liberty.core.model.state import (
    ABSENT,
    ASLEEP,
    CONTACT,
    FIXED,
    FREE,
    GONE,
    RING,
    ROLLING,
    TICKED,
    State,
)
from liberty.files.runs.container import damaged
from liberty.scene.plan import FORCE_TERMS, Plan
from liberty.timeline.history.chapter import Chapter, instants_of

ALWAYS_PER_DISK = ("motions", "status", "bodies")
PER_DISK_IF_USED = ("curves", "turns", "wraps", "drives", "rests")
# A box has four pieces, and a wall one in each periodic image.
PIECES_PER_OBSTACLE = 9
# To play these, the reader needs its own copy of more of the checkpoint.
LASTING_NOTES = (tape.STEP, tape.MODE, tape.BEND, tape.BOND_LOAD, tape.BREAK)


def most_rows(name: str, plan: Plan) -> float:
    """The longest that a table of a checkpoint can be in this scene."""
    if name in ALWAYS_PER_DISK + PER_DISK_IF_USED:
        return plan.count
    limits = {"loads": len(plan.bonds.a), "pieces": PIECES_PER_OBSTACLE * len(plan.obstacles)}
    return {"settings": 1, "clock": 1, **limits}.get(name, np.inf)


def check_chapter(chapter: Chapter, plan: Plan) -> None:
    state = chapter.state
    with np.errstate(all="ignore"):
        _check_shapes(state)
        _check_settings(state, plan)
        _check_clock(chapter, plan)
        _check_disks(chapter, plan)
        _check_pieces(state["pieces"], plan)
        _check_links(state)
        _check_rests(state)
        if chapter.notes is not None:
            _check_notes(chapter, chapter.notes)


def _require(holds: Any, problem: str) -> None:
    if not np.all(holds):
        raise damaged(problem)


def _within(values: Table, least: float, most: float, what: str) -> None:
    """Both limits are allowed."""
    wrong = values[~((values >= least) & (values <= most))]
    if len(wrong):
        raise damaged(f"{what} must be from {least} to {most}, got {wrong[0]}")


def _finite(values: Table, name: str, *but: str) -> None:
    for field in values.dtype.names or ():
        _require(field in but or np.isfinite(values[field]), f"{name}.{field} is not finite")


def _check_shapes(state: State) -> None:
    count = len(state["motions"])
    allowed = {"settings": (1,), "clock": (1,)}
    allowed |= dict.fromkeys(ALWAYS_PER_DISK, (count,))
    for name, rows in (allowed | dict.fromkeys(PER_DISK_IF_USED, (0, count))).items():
        _require(len(state[name]) in rows, f"{name} has {len(state[name])} rows, not {rows[-1]}")


def _check_settings(state: State, plan: Plan) -> None:
    settings, given = state["settings"][0], plan.settings
    _finite(state["settings"], "settings", "max_tick")
    expected = {
        "period_x": given.periodic[0] or 0.0,
        "period_y": given.periodic[1] or 0.0,
        "restitution": given.restitution,
        "friction": given.friction,
        "max_overlap": given.max_overlap,
        "max_tick": given.max_tick or np.inf,
    }
    for field, value in expected.items():
        _require(settings[field] == value, f"settings.{field} is not the scene's")
    _require(settings.length > 0 and settings.cramped > 0, "a length in settings is not above 0")
    _within(state["settings"]["degree"], 1, FORCE_TERMS + 1, "settings.degree")
    needed = {"wraps": any(given.periodic), "curves": settings.degree > 1}
    for name, is_needed in needed.items():
        _require(not is_needed or len(state[name]) == len(state["motions"]), f"{name} is missing")


def _check_clock(chapter: Chapter, plan: Plan) -> None:
    clock = chapter.state["clock"][0]
    _require((clock.now_high, clock.now_low) == chapter.start, "the clock is not at the start")
    done = bisect_right(plan.edits, chapter.start, key=lambda edit: (edit.time, 0.0))
    _require(clock.edits == done, "clock.edits is not the number of the scene's edits so far")
    _require(clock.impacts >= 0 and clock.segments >= 0, "a count in clock is below 0")


def _check_disks(chapter: Chapter, plan: Plan) -> None:
    state = chapter.state
    for name in ("motions", "curves", "turns", "drives", "status"):
        _finite(state[name], name)
    _finite(state["bodies"], "bodies", "restitution", "friction", "sticky")
    modes = state["status"]["mode"]
    _within(modes, ABSENT, FIXED, "status.mode")
    disks = np.flatnonzero(modes != ABSENT)
    motions, given = state["motions"][disks], plan.disks
    fixed, mass = given.fixed[disks], given.mass[disks]
    _require((modes[disks] == FIXED) == fixed, "the fixed disks are not the scene's")
    _require(motions["radius"] == given.radius[disks], "the radii are not the scene's")
    _require(state["bodies"]["mass"][disks] == mass, "the masses are not the scene's")
    _require(motions["inverse_mass"] == np.where(fixed, 0, 1 / mass), "an inverse mass is wrong")
    _within(motions["start_high"], 0.0, chapter.start[0], "motions.start_high")
    _require(abs(motions["start_low"]) <= np.spacing(motions["start_high"]), "a time is malformed")
    for axis, period in zip("xy", plan.settings.periodic, strict=True):
        if period:
            _within(motions[axis], -period, 2 * period, f"motions.{axis}")


def _check_pieces(pieces: Table, plan: Plan) -> None:
    _finite(pieces, "pieces", "restitution", "friction")
    _within(pieces["form"], GONE, RING, "pieces.form")
    _within(pieces["obstacle"], 0, len(plan.obstacles) - 1, "pieces.obstacle")


def _check_links(state: State) -> None:
    links, clock, modes = state["links"], state["clock"][0], state["status"]["mode"]
    _require(clock.links_used == len(links), "clock.links_used is not the number of links")
    _require(len(state["rests"]) or not len(links), "there are links, but no rests")
    for field in ("a", "b"):
        _within(links[field], NONE, len(modes) - 1, f"links.{field}")
    for rows in (links["next_a"], links["next_b"], state["clock"]["free_link"]):
        _within(rows, NONE, len(links) - 1, "a row number of a link")
    is_used = links["a"] != NONE
    used = links[is_used]
    _finite(used, "links", "breaks_at")
    _within(used["kind"], 0, CONTACT, "links.kind")
    _within(used["piece"], NONE, len(state["pieces"]) - 1, "links.piece")
    _within(used["bond"], NONE, len(state["loads"]) - 1, "links.bond")
    with_disk = used["b"] != NONE
    _require(with_disk != (used["piece"] != NONE), "a link has no second end, or two")
    _require(with_disk | (used["kind"] == CONTACT), "a bond ends on an obstacle")
    _require(used["a"] != used["b"], "a link joins a disk to itself")
    ends = np.concatenate([used["a"], used["b"][with_disk]])
    _require(modes[ends] != ABSENT, "a link ends on an absent disk")
    if len(state["rests"]):
        _check_chains(state, np.bincount(ends[modes[ends] != FIXED], minlength=len(modes)))
    free, row = len(links) - len(used), int(clock.free_link)
    while row != NONE:
        _require(free > 0 and not is_used[row], "the chain of unused links is broken")
        free, row = free - 1, int(links["next_a"][row])


def _check_chains(state: State, left: Table) -> None:
    """Each disk's chain must hold its links and end. `left` is how many each has."""
    links, rows = state["links"], state["rests"]["first_link"]
    _within(rows, NONE, len(links) - 1, "rests.first_link")
    disks = np.arange(len(rows))
    while len(disks):
        _require((rows != NONE) == (left > 0), "a disk's chain of links has the wrong length")
        disks, rows, left = disks[left > 0], rows[left > 0], left[left > 0] - 1
        a, b = links["a"][rows], links["b"][rows]
        _require((a == disks) | ((b == disks) & (a != NONE)), "a chain holds another's link")
        rows = np.where(a == disks, links["next_a"][rows], links["next_b"][rows])


def _check_rests(state: State) -> None:
    rests, modes = state["rests"], state["status"]["mode"]
    if len(rests) == 0:
        _require(
            ~np.isin(modes, (TICKED, ASLEEP, ROLLING)), "a disk is resting, but rests is empty"
        )
        return
    _within(rests["leader"], 0, len(rests) - 1, "rests.leader")
    _within(rests["piece"][modes == ROLLING], 0, len(state["pieces"]) - 1, "rests.piece")
    _require(len(state["curves"]) or ROLLING not in modes, "a disk rolls, but curves is empty")
    _within(rests["piece"], NONE, max(len(state["pieces"]) - 1, 0), "rests.piece")
    _within(rests["bonds"], 0, len(state["links"]), "rests.bonds")
    _within(rests["rows"], 0, 2**30, "rests.rows")
    for field in rests.dtype.names or ():
        _require(~np.isnan(rests[field]), f"rests.{field} is NaN")


def _check_notes(chapter: Chapter, notes: Table) -> None:
    if len(notes) == 0:
        return
    state, kinds, subjects = chapter.state, notes["kind"].copy(), notes["subject"].copy()
    last_disk, last_bond = len(state["motions"]) - 1, len(state["loads"]) - 1
    _within(kinds, tape.INSTANT, tape.BREAK, "notes.kind")
    _require(kinds[0] == tape.INSTANT, "the notes do not start with a time")
    _, times = instants_of(notes)
    in_order = np.isfinite(times).all() and (times[:-1] <= times[1:]).all()
    is_inside = complex(*chapter.start) <= times[0] and times[-1] < complex(*chapter.stop)
    _require(in_order and is_inside, "the times of the notes are out of order")
    for first, second in ((tape.HIT, tape.STRUCK), (tape.IMPACT, tape.PARTNER)):
        follows = np.append(kinds[1:] == second, False)
        _require((kinds == first) == follows, "an impact lacks one of its two notes")

    of_disks = ((kinds >= tape.HIT) & (kinds <= tape.BEND)) | (kinds == tape.IMPACT)
    _within(subjects[of_disks], 0, last_disk, "the disk of a note")
    _within(subjects[kinds == tape.PARTNER], NONE, last_disk, "the disk of a note")
    _within(subjects[kinds == tape.BOND_LOAD], 0, last_bond, "the bond of a note")
    _within(subjects[kinds == tape.BREAK], NONE, last_bond, "the bond of a note")
    last_obstacle = state["pieces"]["obstacle"].max(initial=NONE)
    _within(notes["second"][kinds == tape.PARTNER], NONE, last_obstacle, "the obstacle of a note")
    _within(notes["first"][kinds == tape.MODE], FREE, ROLLING, "the mode of a note")
    for field in ("first", "second"):
        _within(notes[field][kinds == tape.CROSS], -1, 1, "the direction of a crossing")
        _within(notes[field][kinds == tape.BREAK], 0, last_disk, "the disk of a break")

    occurs = np.bincount(kinds, minlength=tape.BREAK + 1) > 0
    for kind, name in ((tape.CROSS, "wraps"), (tape.SPIN, "turns"), (tape.BEND, "curves")):
        _require(len(state[name]) or not occurs[kind], f"a note needs {name}, which is empty")
    is_lasting = len(state["rests"]) or occurs[list(LASTING_NOTES)].any()
    _require(chapter.lasting or not is_lasting, "the chapter is not marked as lasting")
