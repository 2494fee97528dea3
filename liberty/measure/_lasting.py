"""Finding lasting contact and bonds, whose forces are not among the impacts."""

import math

import numpy as np

from liberty.core.language import NONE, Table
from liberty.core.log.entries import INSTANT, MODE
from liberty.core.maths.clock import rounded_up
from liberty.core.model.state import FIXED, GHOST, HELD, SERIES
from liberty.errors import SceneError
from liberty.timeline import queries
from liberty.timeline.queries import probe
from liberty.timeline.timeline import Timeline

Finding = tuple[float, int]  # the time and the disk


def _held(modes: Table, bonds: Table) -> Table:
    is_held = np.isin(modes, HELD)
    is_held[bonds["a"]] = is_held[bonds["b"]] = True
    return np.flatnonzero(is_held & (modes != FIXED))


def _in_stretch(stretch: queries.Stretch) -> Finding | None:
    chapter, since, until = stretch
    if not chapter.lasting:
        return None
    # An edit that starts a chapter changes modes with no entry.
    links = chapter.checkpoint["links"]
    links = links[(links["a"] != NONE) & (links["kind"] < GHOST)]
    held = _held(chapter.checkpoint["status"]["mode"], links)
    if len(held) and since < chapter.start:
        return rounded_up(chapter.start), int(held[0])
    log = chapter.log
    assert log is not None
    places = np.flatnonzero((log["kind"] == MODE) & np.isin(log["first"], HELD))
    instants = np.flatnonzero(log["kind"] == INSTANT)
    times = log["time"][instants[np.searchsorted(instants, places) - 1]]
    for time, disk in zip(map(tuple, times.tolist()), log["subject"][places].tolist(), strict=True):
        if since < time <= until:
            return rounded_up(time), disk
    return None


def _first_held(timeline: Timeline, near: float, far: float) -> Finding | None:
    """Looks from `near` away from time 0, up to but not at `far`."""
    last = math.nextafter(far, near)
    if not queries.find_chapter(timeline, last)[1].lasting:
        return None
    modes = queries.modes(timeline, near)
    bonds = probe.bonds(timeline, near) if SERIES in modes else np.empty(0, probe.BOND_ROW)
    if len(held := _held(modes, bonds)):
        return near, int(held[0])
    history = timeline.history_for(min(near, far))
    for stretch in queries.stretches(timeline, history, (abs(near), 0.0), (abs(last), 0.0)):
        if found := _in_stretch(stretch):
            return (-found[0] if far < 0 else found[0]), found[1]
    return None


def refuse_lasting(timeline: Timeline, start: float, stop: float) -> None:
    """Raises if a disk has a bond or a lasting contact at some start <= time < stop."""
    found = _first_held(timeline, min(stop, 0.0), start) if start < min(stop, 0) else None
    if not found and stop > max(start, 0):
        found = _first_held(timeline, max(start, 0.0), stop)
    if not found:
        return
    (time, disk), plan = found, timeline.plan
    whole = ~np.isnan(queries.bond_forces(timeline, np.array([time]))[0])
    bonds = np.flatnonzero(whole & ((plan.bonds.a == disk) | (plan.bonds.b == disk)))
    state = f"has bond {bonds[0]}" if len(bonds) else "is in lasting contact"
    if not len(bonds) and plan.disks.sticky[disk]:
        state = "has a sticky bond or is in lasting contact"
    raise SceneError(
        f"pressure counts only impacts, not bonds or lasting contact, but {plan.label(disk)} "
        f"{state} at t = {time!r}; measure a span without them, or read the forces from "
        "sim.contacts and sim.bonds"
    )
