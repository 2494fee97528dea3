"""The priority queue: each disk's one pending event, filed in a calendar by its day.

`batches` takes days out of the calendar. Events that are posted for those days later, and crowds
that are too large for a batch, go into a heap.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import inline, outline, unsigned, wide
from liberty.core.compile.tables import NONE, Record, Table, record, table
from liberty.core.model.clock import INF
from liberty.core.model.events import Event, precedes

AGENDA = record(
    padded=True,
    high="f8",
    low="f8",
    rank="i8",
    judged="i8",  # the last impact that settled all of this disk's contacts
    version="i4",  # rises with each new segment
    seen="i4",  # the partner's version when the event was predicted
    bucket="i4",  # or IN_HEAP or IN_BATCH, or NONE when not queued
    previous="i4",  # in the bucket; or the place in the heap
    next="i4",
    member="i4",  # its row in the cluster or island being solved
    dirty="i1",  # whether it waits for a new prediction
    expired="i1",  # and, before that, for a new shell or berth
    near="i1",  # roughly how many obstacles and seams that reaches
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


class Queue(NamedTuple):
    """`agenda` and `buckets` end in spare rows. Writing to those for NONE saves branches."""

    agenda: Table
    buckets: Table
    heap: Table
    batch: Table
    taken: Table  # scratch: disks
    keys: Table  # scratch
    calendar: Table


def new_queue(disks: int) -> Queue:
    return Queue(
        agenda=table(
            AGENDA, disks + 1, bucket=NONE, previous=NONE, next=NONE, judged=NONE, member=NONE
        ),
        buckets=np.full((1 << (2 * disks + 8).bit_length()) - IN_BATCH, NONE, np.int32),
        heap=np.zeros(disks, np.int32),
        batch=np.full(2 * BATCH, disks, np.int32),
        taken=np.zeros(disks + 1, np.int32),
        keys=np.zeros(BATCH, np.int32),
        calendar=table(CALENDAR, 1),
    )


@inline
def year_of(queue: Queue) -> int:
    """The number of days before the buckets repeat: a power of two."""
    return len(queue.buckets) + IN_BATCH


@inline
def event_of(item: Record) -> Event:
    return item.high, item.low, item.rank


@inline
def day_of(calendar: Record, high: float) -> int:
    # The low part is left out so that rounding cannot put a later event on an earlier day.
    return int(min(max((high - calendar.origin) * calendar.days_per_time, 0.0), LAST_DAY))


@outline
def _settle(queue: Queue, disk: int, place: int) -> None:
    """Puts a disk into the heap's empty `place`, or wherever the order moves that."""
    agenda, heap, heaped = queue.agenda, queue.heap, queue.calendar[0].heaped
    event = event_of(agenda[disk])
    while place > 0 and precedes(event, event_of(agenda[heap[(place - 1) >> 1]])):
        heap[place] = heap[(place - 1) >> 1]
        agenda[heap[place]].previous = place
        place = (place - 1) >> 1
    while 2 * place + 1 < heaped:
        child = 2 * place + 1
        if child + 1 < heaped:
            child += precedes(event_of(agenda[heap[child + 1]]), event_of(agenda[heap[child]]))
        if not precedes(event_of(agenda[heap[child]]), event):
            break
        heap[place] = heap[child]
        agenda[heap[place]].previous = place
        place = child
    heap[place] = disk
    agenda[disk].previous = place


@inline
def _add_to_heap(queue: Queue, disk: int) -> None:
    calendar = queue.calendar[0]
    queue.agenda[disk].bucket = IN_HEAP
    calendar.heaped += 1
    calendar.effort += calendar.heaped > 8
    _settle(queue, disk, calendar.heaped - 1)


@inline
def withdraw(queue: Queue, disk: int) -> None:
    item, calendar = queue.agenda[unsigned(disk)], queue.calendar[0]
    previous, following = wide(item.previous), wide(item.next)
    if item.bucket == IN_HEAP:
        calendar.heaped -= 1
        if previous < calendar.heaped:
            _settle(queue, wide(queue.heap[calendar.heaped]), previous)
    else:
        queue.agenda[previous].next, queue.agenda[following].previous = following, previous
        queue.buckets[item.bucket | ~(previous >> 63)] = following  # only if it was the first
        calendar.filed -= item.bucket >= 0


@inline
def file_event(queue: Queue, disk: int) -> None:
    item, calendar = queue.agenda[unsigned(disk)], queue.calendar[0]
    if item.high == INF:
        item.bucket = item.previous = item.next = NONE
        return
    day = day_of(calendar, item.high)
    if day <= calendar.today:
        _add_to_heap(queue, disk)
    else:
        bucket = day & (year_of(queue) - 1)
        item.bucket, item.previous, item.next = bucket, NONE, queue.buckets[unsigned(bucket)]
        queue.agenda[item.next].previous = queue.buckets[unsigned(bucket)] = disk
        calendar.filed += 1


@inline
def post(queue: Queue, disk: int, event: Event) -> None:
    """Makes `event` the disk's pending one."""
    withdraw(queue, disk)
    item = queue.agenda[unsigned(disk)]
    item.high, item.low, item.rank = event
    file_event(queue, disk)
