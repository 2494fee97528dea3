"""A quick, lenient test of which neighbours a disk may meet, four at a time.

It only spares exact predictions, so its roundings never reach the motion.
"""

from liberty.core.compile.decorators import inline, prefetch, unsigned, wide
from liberty.core.compile.f64x4 import WIDTH, Four, Lanes, columns, matches
from liberty.core.compile.simd import bits, lowest_bit
from liberty.core.model.clock import Time
from liberty.core.model.events import HOME
from liberty.core.model.paths import Path, Polynomial
from liberty.core.model.state import Paths
from liberty.core.predict.pairs import LENIENCE
from liberty.core.search.lists.grid import BLOCK, entry_of, first_bits, four_entries, split_entry
from liberty.core.world import World


@inline
def _higher_terms(
    c2: Lanes, c3: Lanes, c4: Lanes, c5: Lanes, t: Lanes, own: Polynomial, horizon: float
) -> tuple[Lanes, Lanes, Lanes]:
    """What terms in t² to t⁵ add to a position and a velocity, and their bend from `own`."""
    position = t * t * (c2 + t * (c3 + t * (c4 + t * c5)))
    velocity = t * (2.0 * c2 + t * (3.0 * c3 + t * (4.0 * c4 + t * (5.0 * c5))))
    bend = abs(c4 + t * (5.0 * c5) - own[4]) + horizon * abs(c5 - own[5])
    bend = abs(c3 + t * (4.0 * c4 + t * (10.0 * c5)) - own[3]) + horizon * bend
    bend = abs(c2 + t * (3.0 * c3 + t * (6.0 * c4 + t * (10.0 * c5))) - own[2]) + horizon * bend
    return position, velocity, bend


@inline
def _test_four(
    paths: Paths, disks: Four, shift: tuple[Lanes, Lanes], path: Path, radius: float,
    now: Time, horizon: float,
) -> tuple[int, int]:  # fmt: skip
    """The bits of those that may touch now, and of those that may by `horizon`."""
    x, y = path
    their_x, their_y, vx, vy = columns(paths.motions, disks, 0)
    high, low, their_radius, _ = columns(paths.motions, disks, 1)
    t = (now[0] - high) + (now[1] - low)
    dx, dy = (their_x + t * vx - x[0]) + shift[0], (their_y + t * vy - y[0]) + shift[1]
    vx, vy, reach = vx - x[1], vy - y[1], radius + their_radius * (1.0 + LENIENCE)
    if len(paths.curves):
        x2, y2, x3, y3 = columns(paths.curves, disks, 0)
        if paths.settings[0].degree <= 2:
            along_x = t * t * x2, 2.0 * t * x2, abs(x2 - x[2])
            along_y = t * t * y2, 2.0 * t * y2, abs(y2 - y[2])
        else:
            x4, y4, x5, y5 = columns(paths.curves, disks, 1)
            along_x = _higher_terms(x2, x3, x4, x5, t, x, horizon)
            along_y = _higher_terms(y2, y3, y4, y5, t, y, horizon)
        dx, dy, vx, vy = dx + along_x[0], dy + along_y[0], vx + along_x[1], vy + along_y[1]
        # Up to the horizon, (reach + bend·t²)² is at most reach² + (what is taken off here)·t².
        bend = along_x[2] + along_y[2]
        speed2 = (vx * vx + vy * vy) - bend * (2.0 * reach + bend * horizon * horizon)
    else:
        speed2 = vx * vx + vy * vy
    # The least of excess + 2·parting·t + speed2·t² is at the horizon, or on the way.
    excess, parting, run = (dx * dx + dy * dy) - reach * reach, dx * vx + dy * vy, speed2 * horizon
    at_end = excess + horizon * (run + 2.0 * parting) <= 0.0
    is_deep = speed2 * excess <= parting * parting * (1.0 + 1e-12)
    on_the_way = (parting < 0.0) & (run + parting >= 0.0) & is_deep
    return bits(excess <= 0.0), bits(at_end | on_the_way)


@inline
def sift(
    world: World, side: int, disk: int, path: Path, radius: float, partner: int,
    now: Time, horizon: float,
) -> tuple[int, bool]:  # fmt: skip
    """Lists in `found` the neighbours that may be met by `horizon`, and returns their number.

    Also says whether any may be touching now. The entry `partner` is left out.
    """
    search, count, crowded = world.search, 0, 0
    first, size = wide(search.shells[disk].first), search.shells[disk].count
    for block in range(0, size, BLOCK):
        touching = chosen = 0
        for step in range(0, min(size - block, BLOCK), WIDTH):
            start = first + block + step
            disks, shift_x, shift_y = four_entries(search, search.entries, start)
            touches, meets = _test_four(
                world.paths, disks, (shift_x, shift_y), path, radius, now, horizon
            )
            itself = matches(search.entries, start, entry_of(disk, HOME))
            others = ~(itself | matches(search.entries, start, partner))
            touching |= (touches & others) << step
            chosen |= ((touches | meets) & others) << step
        crowded |= touching & first_bits(size - block)
        chosen &= first_bits(size - block)
        while chosen:
            place = unsigned(first + block + lowest_bit(chosen))
            search.found[unsigned(side), unsigned(count)] = search.entries[place]
            prefetch(world.queue.agenda, split_entry(search.entries[place])[0])
            count += 1
            chosen &= chosen - 1
    return count, crowded != 0
