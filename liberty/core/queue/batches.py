"""Serving the queue's events in order: a few days at a time are sorted into a *batch*.

The length of a day follows the rate of events. It changes the cost, never the order.
"""

from liberty.core.compile.decorators import inline, outline, prefetch, unsigned, wide
from liberty.core.compile.f32x8 import EIGHT, count_below
from liberty.core.compile.tables import NONE, Record
from liberty.core.model.clock import INF
from liberty.core.model.events import precedes
from liberty.core.queue.calendar import (
    BATCH,
    BATCH_BITS,
    IN_BATCH,
    Queue,
    day_of,
    event_of,
    file_event,
    year_of,
)

EVENTS_PER_DAY = 1.0
# With their partners' events, so many days fill about half of a batch.
BATCH_DAYS = 24
# Beyond this many steps an event, a new day length is worth refiling everything.
TOLERATED_EFFORT = 6
# A key is the time in a batch in these parts of a day, and then the event's number: 30 bits.
KEYS_PER_DAY = 2.0**19
NO_KEY = 2**31 - 1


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
    calendar.origin = first if first < INF else calendar.origin
    calendar.today = calendar.heaped = calendar.filed = 0
    queue.buckets[:] = NONE
    for disk in range(len(agenda)):
        if agenda[disk].bucket != NONE:
            file_event(queue, disk)
    calendar.taken = calendar.effort = calendar.batched = calendar.served = 0


@inline
def _take_days(queue: Queue, days: int) -> int:
    """Empties the next buckets into `taken`, and returns how many disks they held."""
    calendar, taken, count = queue.calendar[0], queue.taken, 0
    for day in range(calendar.today + 1, calendar.today + 1 + days):
        bucket = unsigned(day & (year_of(queue) - 1))
        taken[unsigned(count)] = head = queue.buckets[bucket]
        queue.buckets[bucket] = NONE
        count += head >= 0
        prefetch(queue.agenda, queue.buckets[unsigned((day + days) & (year_of(queue) - 1))])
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
def _comes_first(item: Record, other: Record) -> bool:
    """As `precedes`, but with no branch on the usual tie, of one event that two disks hold."""
    differs = (item.low != other.low) | (item.rank != other.rank)
    is_doubtful = (item.high < other.high) | ((item.high == other.high) & differs)
    return is_doubtful and precedes(event_of(item), event_of(other))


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
        while place > 0 and _comes_first(item, agenda[unsigned(batch[unsigned(place - 1)])]):
            batch[place], batch[place - 1] = batch[place - 1], disk
            place -= 1


@outline
def _next_batch(queue: Queue) -> None:
    calendar, taken = queue.calendar[0], queue.taken
    # Few disks get shorter batches, or most new events would fall inside them.
    first_day, days, count = calendar.today + 1, min(1 + len(taken) // 16, BATCH_DAYS), 0
    held = _take_days(queue, days)
    queue.keys[:] = NO_KEY
    for index in range(held):
        disk = wide(taken[unsigned(index)])
        item = queue.agenda[unsigned(disk)]
        if held > BATCH or day_of(calendar, item.high) > calendar.today:
            file_event(queue, disk)
            continue
        item.bucket, item.previous, item.next = IN_BATCH, NONE, NONE
        moment = (item.high - calendar.origin) * calendar.days_per_time - first_day
        key = int(min(max(moment, 0.0), days) * KEYS_PER_DAY)
        queue.keys[unsigned(count)] = key << BATCH_BITS | count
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
        year, waiting = year_of(queue), place < calendar.batched
        if calendar.effort > TOLERATED_EFFORT * calendar.taken + year or calendar.taken > 16 * year:
            _fit_days(queue)
        elif calendar.heaped > 0:
            top = wide(queue.heap[0])
            is_first = waiting and precedes(event_of(agenda[disk]), event_of(agenda[top]))
            return disk if is_first else top
        elif waiting:
            return disk
        elif calendar.filed > 0:
            _next_batch(queue)
        else:
            return NONE
