"""Picking out the impacts of some disks, or of one obstacle."""

from liberty.core.language import NONE, Record, Struct, Table, inline, one, record, rows
from liberty.core.log.entries import HIT, IMPACT

WATCH_HEAD = record(obstacle="i8")  # or NONE for any impact, also between disks


class Watch(Struct):
    head: Record = one(WATCH_HEAD)
    disks: Table = rows("i1")  # whether each disk is wanted; empty if all are


@inline
def is_watched(watch: Watch, log: Table, place: int) -> bool:
    """Whether an entry is the first of an impact that is wanted."""
    entry = log[place]
    if entry.kind != HIT and entry.kind != IMPACT:
        return False
    partner, wanted = log[place + 1], watch.head.obstacle
    if wanted != NONE and not (entry.kind == IMPACT and partner.second == wanted):
        return False
    if len(watch.disks) == 0 or watch.disks[entry.subject] != 0:
        return True
    return partner.subject != NONE and watch.disks[partner.subject] != 0
