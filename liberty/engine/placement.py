"""Checking where a draft has put its disks."""

import sys
import traceback
import warnings
from itertools import takewhile

import numpy as np

from liberty.core.compile.tables import NONE, Table
from liberty.core.model.state import ABSENT, FIXED, RING, WALL, State
from liberty.core.shapes.obstacles import Obstacles
from liberty.engine import linking
from liberty.engine.draft import Draft
from liberty.engine.engine import Engine
from liberty.errors import OverlapWarning, SceneError

# Typed positions are rounded, so an overlap up to this share of the radius sum is touching.
TYPED_TOUCH = 1e-4
# A point particle may lie on its container's edge, give or take this share of the scene's length.
ON_EDGE = 1e-9


def start_engine(draft: Draft, obstacles: Obstacles | None, warn: bool) -> tuple[State, Engine]:
    """The finished state and an engine for it, once all that the draft placed has been checked."""
    state = draft.finish()
    placed = _mask(draft, draft.placed)
    _refuse_shared_centres(draft, placed)
    engine = Engine(state, obstacles)
    if not (draft.placed or draft.bonded or draft.first_new_piece < len(state["pieces"])):
        return state, engine
    overlaps = engine.overlaps(TYPED_TOUCH)
    a, b, with_disk = overlaps["a"], overlaps["b"], overlaps["b"] != NONE
    labels = linking.solids(draft)
    in_solid = with_disk & (labels[a] == labels[b])
    is_new = placed[a] | np.where(with_disk, placed[b], overlaps["piece"] >= draft.first_new_piece)
    _check_containers(draft, overlaps[is_new & ~with_disk])
    if warn:
        _warn(draft, overlaps[is_new & ~in_solid])
    if in_solid.any() and draft.bonded:
        linking.add_ghosts(draft, a[in_solid], b[in_solid])
        engine = Engine(draft.state, engine.world.obstacles)
    return draft.state, engine


def _mask(draft: Draft, groups: list[Table]) -> Table:
    mask = np.zeros(draft.count, bool)
    for disks in groups:
        mask[disks] = True
    return mask & (draft.modes != ABSENT)


def _at(draft: Draft) -> str:
    return f" at t = {draft.time!r}" if draft.time else ""


def _refuse_shared_centres(draft: Draft, placed: Table) -> None:
    """Disks that could meet need a direction in which to part."""
    if not placed.any():
        return
    motions = draft.state["motions"]
    # A disk on an older segment has moved off its start, unless it is at rest.
    is_there = (motions["start_high"] == draft.time) | ((motions["vx"] == 0) & (motions["vy"] == 0))
    if len(draft.state["curves"]):
        curves = draft.state["curves"]
        is_there &= (motions["start_high"] == draft.time) | (curves["x2"] == 0) & (
            curves["y2"] == 0
        )
    disks = np.flatnonzero(is_there & (draft.modes != ABSENT))
    centres = motions["x"][disks] + 1j * motions["y"][disks]
    order = np.argsort(centres, kind="stable")
    repeats = np.flatnonzero(centres[order][1:] == centres[order][:-1])
    for run in np.split(repeats, np.flatnonzero(np.diff(repeats) > 1) + 1) if len(repeats) else ():
        group = disks[order[run[0] : run[-1] + 2]]
        solid, movable = motions["radius"][group] > 0, draft.modes[group] != FIXED
        for row in np.flatnonzero(placed[group])[:1000]:
            meets = (solid | solid[row]) & (movable | movable[row]) & (group != group[row])
            if meets.any():
                first, second = sorted((int(group[row]), int(group[meets][0])))
                centre = (float(motions["x"][first]), float(motions["y"][first]))
                raise SceneError(
                    f"{draft.plan.label(first)} and {draft.plan.label(second)} have the same "
                    f"centre {centre}{_at(draft)}: move one of them"
                )


def _check_containers(draft: Draft, overlaps: Table) -> None:
    pieces = draft.state["pieces"][overlaps["piece"]]
    radii = draft.state["motions"]["radius"][overlaps["a"]]
    on_edge = ON_EDGE * draft.state["settings"]["length"][0]
    problems = {
        "has its centre on the wall, so it is on neither side of": (
            (pieces["form"] == WALL) & (overlaps["depth"] >= 1)
        ),
        "is too big for": (pieces["form"] == RING) & (radii >= pieces["extent"]),
        "has its centre outside": overlaps["distance"] < -on_edge,
    }
    for problem, found in problems.items():
        if found.any():
            disk, obstacle = int(overlaps["a"][found][0]), int(pieces["obstacle"][found][0])
            kind = type(draft.plan.obstacles[obstacle]).__name__.lower()
            raise SceneError(
                f"{draft.plan.label(disk)} {problem} obstacle {obstacle}, a {kind}{_at(draft)}: "
                "move the disk or the obstacle"
            )


def _warn(draft: Draft, overlaps: Table) -> None:
    overlaps = overlaps[
        draft.state["motions"]["radius"][overlaps["a"]] + (overlaps["b"] != NONE) > 0
    ]
    if len(overlaps) == 0:
        return
    worst = overlaps[np.argmax(overlaps["depth"])]
    other = (
        draft.plan.label(int(worst["b"]))
        if worst["b"] != NONE
        else f"obstacle {draft.state['pieces']['obstacle'][worst['piece']]}"
    )
    pairs = "1 pair overlaps" if len(overlaps) == 1 else f"{len(overlaps)} pairs overlap"
    warnings.warn(
        f"{pairs}{_at(draft)}; the worst is {draft.plan.label(int(worst['a']))} and {other}, by "
        f"{100 * worst['depth']:.3g}% of the radius sum. They will not go deeper.",
        OverlapWarning,
        stacklevel=_frames_inside() + 1,
    )


def _frames_inside() -> int:
    """How many of the callers are Liberty's own, so that a warning can point at the user's line."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
    names = (frame.f_globals.get("__name__", "") for frame in frames)
    return sum(1 for _ in takewhile(lambda name: name.startswith("liberty."), names))
