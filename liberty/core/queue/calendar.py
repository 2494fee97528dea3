"""A calendar queue: each disk's one pending event is filed in a bucket by its day.

`batches` takes days out of the calendar. Events that are posted for those days later, and crowds
that are too large for a batch, go into a heap.
"""

import numpy as np

from liberty.core.compile import (
    NONE,
    TIME,
    Record,
    Struct,
    Table,
    inline,
    one,
    outline,
    record,
    rows,
    table,
)
from liberty.core.maths.clock import INF
from liberty.core.model.events import Event, precedes

# A disk's pending event. The rest of its cache line holds what is read with it.
PENDING = record(
    padded=True,
    time=TIME,
    key="i8",
    resolved="i8",  # the serial of the last impact that settled all of this disk's contacts
    version="i4",  # rises with each new segment
    partner="i4",
    partner_version="i4",  # when the event was predicted
    bucket="i4",  # or IN_HEAP or IN_BATCH, or NONE when not queued
    previous="i4",  # in the bucket; or the place in the heap
    next="i4",
    member="i4",  # its row in the cluster or island being solved
    dirty="?",  # whether it waits for a new prediction
    expired="?",  # and, before that, for the search to place it anew
    near="i1",  # roughly how many obstacles and seams it can reach from that place
)

CALENDAR = record(
    origin="f8",
    days_per_time="f8",
    today="i8",  # the last day that has been taken out
    batched="i8",
    served="i8",  # the batch's events before this one are done
    heaped="i8",
    filed="i8",  # events in buckets
    taken="i8",  # events since the day was last fitted
    effort="i8",  # and the steps that they took
)

IN_HEAP, IN_BATCH = -2, -3
BATCH_BITS = 6
BATCH = 2**BATCH_BITS
LAST_DAY = 2.0**60


class Queue(Struct):
    """`pending` and `buckets` end in spare rows. Writing to those for NONE saves branches."""

    pending: Table = rows(PENDING)
    buckets: Table = rows("i4")
    heap: Table = rows("i4")
    batch: Table = rows("i4")
    taken: Table = rows("i4")  # scratch: disks
    moments: Table = rows("i4")  # scratch: what a batch is sorted by
    calendar: Record = one(CALENDAR)


def new_queue(dimensions: int, disks: int) -> Queue:
    blank = dict.fromkeys(("partner", "bucket", "previous", "next", "resolved", "member"), NONE)
    return Queue(
        dimensions,
        pending=table(PENDING, disks + 1, **blank),
        buckets=np.full((1 << (2 * disks + 8).bit_length()) - IN_BATCH, NONE, np.int32),
        heap=np.zeros(disks, np.int32),
        batch=np.full(2 * BATCH, disks, np.int32),
        taken=np.zeros(disks + 1, np.int32),
        moments=np.zeros(BATCH, np.int32),
        calendar=table(CALENDAR, 1),
    )


@inline
def _or_spare(rows: Table, row: int) -> int:
    """A row as it is, or for a negative one a spare row."""
    return row + len(rows) if row < 0 else row


@inline
def year_of(queue: Queue) -> int:
    """The number of days before the buckets repeat: a power of two."""
    return len(queue.buckets) + IN_BATCH


@inline
def day_of(calendar: Record, event: Record) -> int:
    # The low part is left out so that rounding cannot put a later event on an earlier day.
    days = (event.time[0] - calendar.origin) * calendar.days_per_time
    return int(min(max(days, 0.0), LAST_DAY))


@inline
def comes_before(event: Record, other: Record) -> bool:
    return precedes(event.time, event.key, other.time, other.key)


@outline
def _sift(queue: Queue, disk: int, place: int) -> None:
    """Puts a disk into the heap's empty `place`, or wherever the order moves that."""
    pending, heap, heaped = queue.pending, queue.heap, queue.calendar.heaped
    while place > 0 and comes_before(pending[disk], pending[heap[(place - 1) >> 1]]):
        heap[place] = heap[(place - 1) >> 1]
        pending[heap[place]].previous = place
        place = (place - 1) >> 1
    while 2 * place + 1 < heaped:
        child = 2 * place + 1
        if child + 1 < heaped:
            child += comes_before(pending[heap[child + 1]], pending[heap[child]])
        if not comes_before(pending[heap[child]], pending[disk]):
            break
        heap[place] = heap[child]
        pending[heap[place]].previous = place
        place = child
    heap[place] = disk
    pending[disk].previous = place


@inline
def _add_to_heap(queue: Queue, disk: int) -> None:
    calendar = queue.calendar
    queue.pending[disk].bucket = IN_HEAP
    calendar.heaped += 1
    calendar.effort += calendar.heaped > 8
    _sift(queue, disk, calendar.heaped - 1)


@inline
def _withdraw(queue: Queue, disk: int) -> None:
    pending, calendar = queue.pending, queue.calendar
    bucket, previous, following = pending[disk].bucket, pending[disk].previous, pending[disk].next
    if bucket == IN_HEAP:
        calendar.heaped -= 1
        if previous < calendar.heaped:
            _sift(queue, queue.heap[calendar.heaped], previous)
    else:
        pending[_or_spare(pending, previous)].next = following
        pending[_or_spare(pending, following)].previous = previous
        headed = bucket | ~(previous >> 63)  # NONE unless it was the first
        queue.buckets[_or_spare(queue.buckets, headed)] = following
        calendar.filed -= bucket >= 0


@inline
def file_event(queue: Queue, disk: int) -> None:
    event, calendar = queue.pending[disk], queue.calendar
    if event.time[0] == INF:
        event.bucket = event.previous = event.next = NONE
        return
    day = day_of(calendar, event)
    if day <= calendar.today:
        _add_to_heap(queue, disk)
    else:
        bucket = day & (year_of(queue) - 1)
        following = int(queue.buckets[bucket])
        event.bucket, event.previous, event.next = bucket, NONE, following
        queue.pending[_or_spare(queue.pending, following)].previous = queue.buckets[bucket] = disk
        calendar.filed += 1


@inline
def post(queue: Queue, disk: int, event: Event) -> None:
    """Makes `event` the disk's pending one."""
    _withdraw(queue, disk)
    own = queue.pending[disk]
    own.time, own.key, own.partner = event
    own.partner_version = queue.pending[_or_spare(queue.pending, event.partner)].version
    file_event(queue, disk)


@inline
def is_stale(queue: Queue, disk: int) -> bool:
    """Whether the partner of a disk's event has started a new segment since it was predicted."""
    own = queue.pending[disk]
    return queue.pending[_or_spare(queue.pending, own.partner)].version != own.partner_version
