"""The one rule for progress.

An event is *Zeno* if its disks have come next to no way since their last one. Each such event
adds 1 to a count that the disks hand on among themselves, and any other event takes 1 off. When
the count has grown, the disks go on to a sturdier method: impacts become a lasting contact, and an
island on series goes to ticks. If it grows on even so, the run stalls.
"""

from liberty.core.language import Record, inline, outline
from liberty.core.model.paths import is_movable
from liberty.core.model.state import State
from liberty.core.world import World, now_of

# Steps below this share of the time have shrunk without end; near a singular point, below the next.
NO_PROGRESS, AT_SINGULARITY = 2.0**-96, 2.0**-64
# A few Zeno events may come by chance. As many as the second call for another method.
BY_CHANCE, CROWDED = 2, 1000
# Small segments are timed in lots of so many. They shrink without end if a lot takes less than
# this share of the time of an earlier one.
LOT, SHRUNK = 2**18, 0.25


@inline
def is_zeno(settings: Record, size: float, travel: float) -> bool:
    """`size` is that of the disks that met."""
    return travel <= settings.zeno_travel * (size / settings.length)


@inline
def is_crowded(state: State, disk: int) -> bool:
    return disk >= 0 and state.progress[disk].count > CROWDED


@inline
def clear_count(world: World, disk: int) -> None:
    world.loop.zeno_events -= world.state.progress[disk].count
    world.state.progress[disk].count = 0


@outline
def _count(world: World, a: int, b: int, change: int) -> bool:
    """Two disks pool their counts, and the one that had less takes them on.

    So the counts of a crowd that is being crushed soon come together, whichever disks meet.
    """
    state = world.state
    a, b = (a, b) if is_movable(state, a) else (b, a)
    holder = state.progress[a]
    if is_movable(state, b):
        giver = state.progress[b]
        holder, giver = (giver, holder) if holder.count > giver.count else (holder, giver)
        holder.count, giver.count = holder.count + giver.count, 0
    change = max(change, -holder.count)
    holder.count += change
    world.loop.zeno_events += change
    return holder.count > state.settings.most_zeno_events


@inline
def stalls(world: World, a: int, b: int, zeno_events: int) -> bool:
    """Counts an event of two disks, of which one may be NONE. True once too many were Zeno.

    `Zeno` is 0 if it is not, and else how many it counts for.
    """
    if not (zeno_events or world.loop.zeno_events):
        return False
    return _count(world, a, b, int(zeno_events) if zeno_events else -1)


@inline
def shrinks_without_end(world: World, disk: int, is_small: bool) -> bool:
    """Counts a series that has run its course, as those of an orbit do that decays onto a point."""
    own, now = world.state.progress[disk], now_of(world)[0]
    if not is_small:
        own.segments, own.since, own.longest = 0, 0.0, 0.0
        return False
    own.since, own.segments = own.since if own.segments else now, own.segments + 1
    if own.segments % LOT:
        return False
    span, own.since = now - own.since, now
    own.longest = max(own.longest, span)
    return span <= SHRUNK * own.longest
