"""Serving the queue's events in order: a few days at a time are sorted into a *batch*.

The length of a day follows the rate of events. It changes the cost, never the order.
"""

from liberty.core.compile import NONE, Record, Table, inline, outline
from liberty.core.compile.f32x8 import EIGHT, count_below
from liberty.core.compile.tables import prefetch
from liberty.core.maths.clock import INF
from liberty.core.queue.calendar import (
    BATCH,
    BATCH_BITS,
    IN_BATCH,
    Queue,
    comes_before,
    day_of,
    file_event,
    year_of,
)

EVENTS_PER_DAY = 1.0
# With their partners' events, so many days fill about half of a batch.
BATCH_DAYS = 24
# Beyond this many steps an event, a new day length is worth refiling everything.
TOLERATED_EFFORT = 6
# A moment is the time in a batch in these parts of a day, and then the event's number: 30 bits.
MOMENTS_PER_DAY = 2.0**19
NO_MOMENT = 2**31 - 1


@inline
def _fill(numbers: Table, value: int) -> None:
    for index in range(len(numbers)):
        numbers[index] = value


@outline
def _fit_days(queue: Queue) -> None:
    """Takes the length of a day from the recent rate of events, and files them all anew."""
    calendar, first = queue.calendar, INF
    for event in queue.pending:
        if event.bucket != NONE:
            first = min(first, event.time[0])
    if calendar.origin < first < INF:
        rate = (calendar.taken + 1) / (first - calendar.origin)
        calendar.days_per_time = min(rate / EVENTS_PER_DAY, 1e200)
    calendar.origin = first if first < INF else calendar.origin
    calendar.today = calendar.heaped = calendar.filed = 0
    _fill(queue.buckets, NONE)
    for disk in range(len(queue.pending)):
        if queue.pending[disk].bucket != NONE:
            file_event(queue, disk)
    calendar.taken = calendar.effort = calendar.batched = calendar.served = 0


@inline
def _take_days(queue: Queue, days: int) -> int:
    """Empties the next buckets into `taken`, and returns how many disks they held."""
    calendar, taken, count, last_day = queue.calendar, queue.taken, 0, year_of(queue) - 1
    for day in range(calendar.today + 1, calendar.today + 1 + days):
        taken[count] = head = int(queue.buckets[day & last_day])
        queue.buckets[day & last_day] = NONE
        count += head >= 0
        prefetch(queue.pending, queue.buckets[(day + days) & last_day], 0)
    # All chains are walked together, without branches, so that their loads overlap.
    walked = 0
    while walked < count:
        taken[count] = following = queue.pending[taken[walked]].next
        count += following >= 0
        walked += 1
    calendar.today += days
    calendar.filed -= count
    calendar.effort += days + count
    return count


@inline
def _must_swap(event: Record, other: Record) -> bool:
    """As `comes_before`, but with no branch on the usual tie, of one event that two disks hold."""
    (high, low), (other_high, other_low) = event.time, other.time
    differs = (low != other_low) | (event.key != other.key)
    is_doubtful = (high < other_high) | ((high == other_high) & differs)
    return is_doubtful and comes_before(event, other)


@inline
def _sort_batch(queue: Queue, count: int) -> None:
    """Orders the first disks of `taken` by their moments, without branches, and then exactly."""
    pending, batch, moments = queue.pending, queue.batch, queue.moments
    for index in range(count):
        place = 0
        for part in range(0, BATCH, EIGHT):
            place += count_below(moments, part, moments[index])
        batch[place] = queue.taken[index]
    for index in range(1, count):
        disk, place = batch[index], index
        while place > 0 and _must_swap(pending[disk], pending[batch[place - 1]]):
            batch[place], batch[place - 1] = batch[place - 1], disk
            place -= 1


@outline
def _next_batch(queue: Queue) -> None:
    calendar, taken = queue.calendar, queue.taken
    # Few disks get shorter batches, or most new events would fall inside them.
    first_day, days, count = calendar.today + 1, min(1 + len(taken) // 16, BATCH_DAYS), 0
    held = _take_days(queue, days)
    _fill(queue.moments[:BATCH], NO_MOMENT)
    for disk in taken[:held]:
        event = queue.pending[disk]
        if held > BATCH or day_of(calendar, event) > calendar.today:
            file_event(queue, disk)
            continue
        event.bucket, event.previous, event.next = IN_BATCH, NONE, NONE
        day = (event.time[0] - calendar.origin) * calendar.days_per_time - first_day
        queue.moments[count] = int(min(max(day, 0.0), days) * MOMENTS_PER_DAY) << BATCH_BITS | count
        taken[count] = disk
        count += 1
    _sort_batch(queue, count)
    calendar.batched, calendar.served = count, 0


@inline
def upcoming(queue: Queue, ahead: int) -> int:
    """A guess at a disk whose event is so many places ahead. It may be the spare row."""
    return int(queue.batch[queue.calendar.served + ahead])


@inline
def _is_withdrawn(queue: Queue, place: int) -> bool:
    is_gone = queue.pending[queue.batch[place]].bucket != IN_BATCH
    return is_gone & (place < queue.calendar.batched)


@inline
def next_disk(queue: Queue) -> int:
    """The disk whose event comes first, or NONE. The event stays in the queue."""
    calendar, pending = queue.calendar, queue.pending
    calendar.taken += 1
    calendar.effort += 2 * TOLERATED_EFFORT * (calendar.heaped > 16)
    while True:
        place = calendar.served
        for _ in range(2):  # the last event, and as often as not its partner's
            place += _is_withdrawn(queue, place)
        while _is_withdrawn(queue, place):
            place += 1
        calendar.served, disk = place, int(queue.batch[place])
        year, waiting = year_of(queue), place < calendar.batched
        if calendar.effort > TOLERATED_EFFORT * calendar.taken + year or calendar.taken > 16 * year:
            _fit_days(queue)
        elif calendar.heaped > 0:
            top = int(queue.heap[0])
            return disk if waiting and comes_before(pending[disk], pending[top]) else top
        elif waiting:
            return disk
        elif calendar.filed > 0:
            _next_batch(queue)
        else:
            return NONE
