"""The engine's desk: how it writes notes, and its list of disks that need a new prediction."""

from typing import NamedTuple

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Table, record
from liberty.core.log.entries import IMPACT, INSTANT, MODE, PARTNER, apply_note
from liberty.core.model.clock import Time
from liberty.core.model.paths import start_of
from liberty.core.model.state import Paths

# Why the engine returned.
GOING = 0  # only between its own functions
ARRIVED = 1
BUDGET_SPENT = 2
CHAPTER_FULL = 3
HANDOVER = 4  # the next step is one of lasting contact
SHORT_OF_TAPE = 5
SHORT_OF_NEIGHBOURS = 6
SHORT_OF_CLUSTER = 7
SHORT_OF_LINKS = 8
SHORT_OF_ISLAND = 9
JAMMED = 10  # this and the rest are stalls
RATTLING = 11
CRUSHED = 12
OVERFLOWED = 13

DESK = record(
    limit_high="f8",  # events after this time wait
    limit_low="f8",
    noted_high="f8",  # the last instant on the tape
    noted_low="f8",
    notes="i8",
    chapter_notes="i8",  # a chapter ends at the first new instant after this many
    dirty="i8",
    work="i8",  # roughly in pair tests, but without `tests`
    work_limit="i8",
    predictions="i8",
    renewals="i8",
    tests="i8",  # in predictions
    serial="i8",  # counts impacts, for `judged`
    first_serial="i8",  # of this instant
    members="i8",  # the size of the last cluster
    touches="i8",
    unsettled="i8",  # whether some of its contacts are yet to be made lasting
    guarded="i8",  # whether there are, or may come to be, any rods or ropes
    event="i8",  # the rank of the event being handled
)


class Journal(NamedTuple):
    clock: Table
    desk: Table
    notes: Table
    dirty: Table
    agenda: Table


@inline
def now_of(journal: Journal) -> Time:
    return journal.clock[0].now_high, journal.clock[0].now_low


@inline
def has_room(journal: Journal, notes: int) -> bool:
    return journal.desk[0].notes + notes <= len(journal.notes)


@inline
def write(journal: Journal, kind: int, subject: int, first: float, second: float) -> None:
    desk = journal.desk[0]
    note = journal.notes[desk.notes]
    note.kind, note.subject, note.first, note.second = kind, subject, first, second
    desk.notes += 1


@inline
def open_instant(journal: Journal) -> int:
    """Readies the tape for an event now. A full chapter ends here, before anything happens."""
    desk, now = journal.desk[0], now_of(journal)
    is_new = (desk.noted_high != now[0]) | (desk.noted_low != now[1])
    if is_new and desk.notes >= desk.chapter_notes:
        return CHAPTER_FULL
    if not has_room(journal, 8):
        return SHORT_OF_TAPE
    if is_new:
        write(journal, INSTANT, 0, now[0], now[1])
        desk.noted_high, desk.noted_low = now
        desk.first_serial = desk.serial + 1
    return GOING


@inline
def write_impact(
    journal: Journal, a: int, b: int, obstacle: int, normal: tuple[float, float], impulse: float
) -> None:
    write(journal, IMPACT, a, normal[0], normal[1])
    write(journal, PARTNER, b, impulse, float(obstacle))
    journal.clock[0].impacts += 1


@inline
def mark_dirty(journal: Journal, disk: int) -> None:
    if not journal.agenda[disk].dirty:
        journal.agenda[disk].dirty = 1
        journal.dirty[journal.desk[0].dirty] = disk
        journal.desk[0].dirty += 1


@inline
def void_predictions(journal: Journal, disk: int) -> None:
    journal.agenda[disk].version += 1
    journal.agenda[disk].judged = NONE
    mark_dirty(journal, disk)


@outline
def _change(
    paths: Paths, journal: Journal, kind: int, disk: int, first: float, second: float
) -> None:
    now = now_of(journal)
    if kind <= MODE:
        journal.clock[0].segments += start_of(paths.motions[disk]) != now
        void_predictions(journal, disk)
    write(journal, kind, disk, first, second)
    apply_note(paths, now, kind, disk, first, second)


@inline
def change(
    paths: Paths, journal: Journal, kind: int, disk: int, first: float, second: float
) -> None:
    """Changes a disk's path now, and notes that on the tape."""
    # The casts let all callers share one compiled `_change`.
    _change(paths, journal, wide(kind), wide(disk), float(first), float(second))
