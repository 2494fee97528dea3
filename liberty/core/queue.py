"""The priority queue: each disk's one pending event, in a calendar.

A few days at a time are taken out of the calendar and sorted into a *batch*. Events that are
posted for those days later, and crowds that are too large for a batch, go into a heap.
The length of a day follows the rate of events. It changes the cost, never the order.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.clock import FOREVER, INF
from liberty.core.events import Event, precedes
from liberty.core.jit import inline, outline, prefetch, unsigned, wide
from liberty.core.singles import EIGHT, count_below
from liberty.core.tables import NONE, Record, Table, record, table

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
EVENTS_PER_DAY = 1.0
# A batch has room for 2**BATCH_BITS events, and spans days enough for about half as many.
BATCH_BITS, BATCH_DAYS = 6, 24
BATCH = 2**BATCH_BITS
# Beyond this many steps an event, a new day length is worth refiling everything.
TOLERATED_EFFORT = 6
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
def _year(queue: Queue) -> int:
    """The number of days before the buckets repeat: a power of two."""
    return len(queue.buckets) + IN_BATCH


@inline
def event_of(item: Record) -> Event:
    return item.high, item.low, item.rank


@inline
def _day(calendar: Record, high: float) -> int:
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
def _file(queue: Queue, disk: int) -> None:
    item, calendar = queue.agenda[unsigned(disk)], queue.calendar[0]
    if item.high == INF:
        item.bucket = item.previous = item.next = NONE
        return
    day = _day(calendar, item.high)
    if day <= calendar.today:
        _add_to_heap(queue, disk)
    else:
        bucket = day & (_year(queue) - 1)
        item.bucket, item.previous, item.next = bucket, NONE, queue.buckets[unsigned(bucket)]
        queue.agenda[item.next].previous = queue.buckets[unsigned(bucket)] = disk
        calendar.filed += 1


@inline
def post(queue: Queue, disk: int, event: Event) -> None:
    """Makes `event` the disk's pending one."""
    withdraw(queue, disk)
    item = queue.agenda[unsigned(disk)]
    item.high, item.low, item.rank = event
    _file(queue, disk)


@outline
def _fit_days(queue: Queue) -> None:
    """Takes the length of a day from the recent rate of events, and files them all anew."""
    agenda, calendar = queue.agenda, queue.calendar[0]
    first = INF
    for disk in range(len(agenda)):
        if agenda[disk].bucket != NONE:
            first = min(first, agenda[disk].high)
    if calendar.origin < first < INF:
        rate = (calendar.taken + 1) / (first - calendar.origin)
        calendar.days_per_time = min(rate / EVENTS_PER_DAY, 1e200)
    calendar.origin, calendar.today, calendar.heaped, calendar.filed = min(first, FOREVER), 0, 0, 0
    queue.buckets[:] = NONE
    for disk in range(len(agenda)):
        if agenda[disk].bucket != NONE:
            _file(queue, disk)
    calendar.taken = calendar.effort = calendar.batched = calendar.served = 0


@inline
def _take_days(queue: Queue, days: int) -> int:
    """Empties the next buckets into `taken`, and returns how many disks they held."""
    calendar, taken, count = queue.calendar[0], queue.taken, 0
    for day in range(calendar.today + 1, calendar.today + 1 + days):
        bucket = unsigned(day & (_year(queue) - 1))
        taken[unsigned(count)] = head = queue.buckets[bucket]
        queue.buckets[bucket] = NONE
        count += head >= 0
        prefetch(queue.agenda, queue.buckets[unsigned((day + days) & (_year(queue) - 1))])
    # All chains are walked together, without branches, so that their loads overlap.
    walked = 0
    while walked < count:
        taken[unsigned(count)] = following = queue.agenda[unsigned(taken[unsigned(walked)])].next
        count += following >= 0
        walked += 1
    calendar.today += days
    calendar.filed -= count
    calendar.effort += days + count
    return count


@inline
def _sort_batch(queue: Queue, count: int) -> None:
    """Orders the first disks of `taken` by their keys, without branches, and then exactly."""
    agenda, batch, keys = queue.agenda, queue.batch, queue.keys
    for index in range(count):
        key, place = keys[unsigned(index)], 0
        for part in range(0, BATCH, EIGHT):
            place += count_below(keys, part, key)
        batch[unsigned(place)] = queue.taken[unsigned(index)]
    for index in range(1, count):
        disk, place = batch[unsigned(index)], index
        item = agenda[unsigned(disk)]
        while place > 0:
            before = agenda[unsigned(batch[unsigned(place - 1)])]
            is_tied = (item.high == before.high) & (
                (item.low != before.low) | (item.rank != before.rank)
            )
            if not ((item.high < before.high) | is_tied) or not precedes(
                event_of(item), event_of(before)
            ):
                break
            batch[place], batch[place - 1] = batch[place - 1], disk
            place -= 1


@outline
def _next_batch(queue: Queue) -> None:
    calendar, taken = queue.calendar[0], queue.taken
    first_day, days, count = calendar.today + 1, min(1 + len(taken) // 16, BATCH_DAYS), 0
    held = _take_days(queue, days)
    queue.keys[:] = 2**31 - 1
    for index in range(held):
        disk = wide(taken[unsigned(index)])
        item = queue.agenda[unsigned(disk)]
        if held > BATCH or _day(calendar, item.high) > calendar.today:
            _file(queue, disk)
            continue
        item.bucket, item.previous, item.next = IN_BATCH, NONE, NONE
        moment = (item.high - calendar.origin) * calendar.days_per_time - first_day
        queue.keys[unsigned(count)] = (
            int(min(max(moment, 0.0), days) * 2.0**19) << BATCH_BITS | count
        )
        taken[unsigned(count)] = disk
        count += 1
    _sort_batch(queue, count)
    calendar.batched, calendar.served = count, 0


@inline
def upcoming(queue: Queue, ahead: int) -> int:
    """A guess at a disk whose event is so many places ahead. It may be the spare row."""
    return wide(queue.batch[unsigned(queue.calendar[0].served + ahead)])


@inline
def _is_withdrawn(queue: Queue, place: int) -> bool:
    is_gone = queue.agenda[unsigned(queue.batch[unsigned(place)])].bucket != IN_BATCH
    return is_gone & (place < queue.calendar[0].batched)


@inline
def next_disk(queue: Queue) -> int:
    """The disk whose event comes first, or NONE. The event stays in the queue."""
    calendar, agenda = queue.calendar[0], queue.agenda
    calendar.taken += 1
    calendar.effort += 2 * TOLERATED_EFFORT * (calendar.heaped > 16)
    while True:
        place = calendar.served
        for _ in range(2):  # the last event, and as often as not its partner's
            place += _is_withdrawn(queue, place)
        while _is_withdrawn(queue, place):
            place += 1
        calendar.served, disk = place, wide(queue.batch[unsigned(place)])
        year, waiting = _year(queue), place < calendar.batched
        if calendar.effort > TOLERATED_EFFORT * calendar.taken + year or calendar.taken > 16 * year:
            _fit_days(queue)
        elif calendar.heaped > 0:
            top = wide(queue.heap[0])
            return (
                disk if waiting and precedes(event_of(agenda[disk]), event_of(agenda[top])) else top
            )
        elif waiting:
            return disk
        elif calendar.filed > 0:
            _next_batch(queue)
        else:
            return NONE
