"""Checking stored chapters against a recomputation."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from liberty.core.compile.tables import table
from liberty.core.log.entries import NOTE
from liberty.core.model.clock import Time
from liberty.errors import LibertyError
from liberty.timeline.compare.divergence import first_other_instant, paths_at, unequal_disks
from liberty.timeline.history.chapter import Chapter, just_before, same_bits
from liberty.timeline.history.history import Frontier, History
from liberty.timeline.history.reader import Reader

Untruth = tuple[Time, str]


class Claim(NamedTuple):
    """All that a saved run says about one direction of time."""

    chapters: Iterable[Chapter]
    frontier: Frontier
    failure: tuple[Time, LibertyError] | None

    @staticmethod
    def of(history: History) -> "Claim":
        history.count_to_end()
        return Claim(list(history.shelf), history.frontier, history.failure)


def first_untruth(
    claim: Claim, fresh: History, until: Time, *, same_physics: bool
) -> Untruth | None:
    """The first time up to `until` at which `fresh` does not bear the claim out, and how."""
    end = min(until, just_before(claim.frontier.stop))
    for chapter in claim.chapters:
        if chapter.start > until:
            break
        untruth = _of_checkpoint(chapter, fresh, same_physics) or _of_notes(chapter, fresh, until)
        if untruth:
            return untruth
    if claim.failure and claim.failure[0] <= until:
        end = claim.failure[0]
    if end >= (0.0, 0.0):
        fresh.reach(end, math.inf)
    endings = [
        (failure[0], type(failure[1])) if failure and failure[0] <= end else None
        for failure in (claim.failure, fresh.failure)
    ]
    if endings[0] != endings[1]:
        return min(ending[0] for ending in endings if ending), "only one of them ends"
    # In the midst of an instant, the counts depend on where the work paused.
    stop = claim.frontier.stop
    if (
        stop[1] == math.ulp(0.0)
        and fresh.frontier.stop == stop
        and fresh.frontier != claim.frontier
    ):
        return end, "the counts of impacts and segments differ"
    return None


def _recomputed(fresh: History, time: Time, ahead: Time) -> Chapter | None:
    """The fresh chapter that holds `time`; none if the run has ended before."""
    fresh.reach(time, math.inf, ahead)
    chapter = fresh.shelf.at(time)
    return chapter if chapter and (chapter.covers(time) or chapter.start == time) else None


def _of_checkpoint(stored: Chapter, fresh: History, same_physics: bool) -> Untruth | None:
    """The tables are compared if a recomputed chapter starts there too, and else the paths."""
    time = stored.start
    chapter = _recomputed(fresh, time, time) or _recomputed(fresh, just_before(time), time)
    if chapter is None:
        return fresh.failure[0] if fresh.failure else time, "only one of them ends"
    # A checkpoint is from before the events of its instant, but after its edits.
    bare, count = replace(stored, notes=table(NOTE, 0)), fresh.plan.count
    paths = (paths_at(Reader(), c, just_before(time), count) for c in (bare, chapter))
    if len(disks := unequal_disks(*paths)):
        return time, f"{fresh.plan.label(int(disks[0]))} differs in the checkpoint"
    if same_physics and chapter.start == time:
        for name, values in stored.state.items():
            if not same_bits(values, chapter.state[name]):
                return time, f"the table {name} differs in the checkpoint"
    return None


def _of_notes(stored: Chapter, fresh: History, until: Time) -> Untruth | None:
    time, last = stored.start, min(until, just_before(stored.stop))
    while stored.notes is not None and time <= last:
        chapter = _recomputed(fresh, time, last)
        if chapter is None or not chapter.covers(time):
            return time, "only one of them ends"
        # An edit that the stored run lacks leaves no note, but the recomputed chapter ends there.
        if time > stored.start and _has_edit_between(stored, chapter):
            return time, "the stored run lacks the scene's edit"
        span = just_before(time), min(last, just_before(chapter.stop))
        instant = first_other_instant(stored.notes_within(*span), chapter.notes_within(*span))
        if instant:
            return instant, "the events differ"
        time = chapter.stop
    return None


def _has_edit_between(early: Chapter, late: Chapter) -> bool:
    return bool(early.state["clock"]["edits"][0] != late.state["clock"]["edits"][0])
