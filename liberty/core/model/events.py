"""An event is (high, low, rank): its time, and one integer that says what happens.

Events sort as these tuples do, so ties go by kind and then by ids.
"""

from liberty.core.compile.decorators import inline, wide
from liberty.core.model.clock import INF, Time

Event = tuple[float, float, int]

SHELL = 0  # a disk needs a new shell or berth; the motion does not change
SEAM = 1  # a disk leaves the periodic region
DUE = 2  # a tick, or the end of a way of rolling
PAIR = 3
OBSTACLE = 4
GUARD = 5  # a rod or rope at the end of its slack

MAX_ID = 2**26 - 1
NO_EVENT = (INF, 0.0, 0)

# A periodic image is 3·(across_y + 1) + (across_x + 1), and this one is the region itself.
HOME = 4


@inline
def rank_of(kind: int, first: int, second: int, image: int) -> int:
    return (((kind << 26 | wide(first)) << 26 | wide(second)) << 4) | wide(image)


@inline
def pair_rank(disk: int, other: int, image: int) -> int:
    """The same from both sides: the lower id comes first."""
    seen_from_first = image if disk < other else opposite(image)
    return rank_of(wide(PAIR), min(disk, other), max(disk, other), seen_from_first)


@inline
def unpack(rank: int) -> tuple[int, int, int, int]:
    """The kind, the first disk, the second disk, piece or link, and the image."""
    return rank >> 56, (rank >> 30) & MAX_ID, (rank >> 4) & MAX_ID, rank & 15


@inline
def opposite(image: int) -> int:
    return 2 * HOME - image


@inline
def across(image: int) -> tuple[int, int]:
    return image % 3 - 1, image // 3 - 1


@inline
def precedes(first: Event, second: Event) -> bool:
    if first[0] != second[0]:
        return first[0] < second[0]
    return first[1] < second[1] if first[1] != second[1] else first[2] < second[2]


@inline
def earlier(event: Event, time: Time, rank: int) -> Event:
    """`event`, or the event of that time and rank if it comes first."""
    other = (time[0], time[1], rank)
    return other if precedes(other, event) else event
