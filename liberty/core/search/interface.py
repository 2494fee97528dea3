"""Listing the disks near a disk as entries, whichever search is in use."""

from liberty.core.compile.decorators import inline, outline, prefetch, unsigned, wide
from liberty.core.compile.simd import lowest_bit
from liberty.core.compile.tables import Table
from liberty.core.model.clock import INF, Time
from liberty.core.model.events import HOME
from liberty.core.model.paths import path_at
from liberty.core.predict.pairs import lenient_radius
from liberty.core.search.cells.filter import BLOCK, scan, sighted_bits, sighted_disk
from liberty.core.search.cells.homes import image_beside
from liberty.core.search.cells.proxies import keep_epoch_near, sketch_of
from liberty.core.search.lists.grid import entry_of, split_entry
from liberty.core.world import World


@outline
def _without_repeats(marks: Table, found: Table, side: int, count: int) -> int:
    """A large disk is seen in several cells."""
    kept = 0
    for index in range(count):
        found[side, kept] = found[side, index]
        other, _ = split_entry(found[side, index])
        kept += marks[other] == 0
        marks[other] = 1
    for index in range(kept):
        marks[split_entry(found[side, index])[0]] = 0
    return kept


@inline
def list_sighted(world: World, side: int, disk: int, since: float, until: float) -> int:
    """Lists in `found` those that a side's scan sighted for after `since` and up to `until`."""
    lattice, found, settings = world.lattice, world.search.found, world.paths.settings[0]
    sightings = world.outlooks[unsigned(side)].sightings
    has_large = lattice.layout[0].widest > 0
    is_inland = not (has_large | (world.queue.agenda[unsigned(disk)].near > 0))
    count = block = 0
    while block < sightings:
        chosen = sighted_bits(lattice, side, block, sightings, since, until)
        while chosen:
            other = sighted_disk(lattice, side, block, lowest_bit(chosen))
            chosen &= chosen - 1
            if other < 0:
                continue
            prefetch(world.paths.motions, other)
            prefetch(world.queue.agenda, other)
            image = HOME if is_inland else image_beside(lattice, settings, disk, other)
            found[unsigned(side), unsigned(count)] = entry_of(other, image)
            count += 1
        block += BLOCK
    return _without_repeats(lattice.marks, found, side, count) if has_large else count


@outline
def list_nearby(world: World, disk: int, blur: float, now: Time) -> int:
    """Lists in `found[0]` all that may be within `blur` of a disk, and perhaps others."""
    paths, search, side = world.paths, world.search, wide(0)
    if len(world.lattice.cells) == 0:
        shell = search.shells[disk]
        for index in range(shell.count):
            search.found[side, index] = search.entries[shell.first + index]
        return wide(shell.count)
    x, y = path_at(paths, disk, now)
    keep_epoch_near(paths, world.lattice, (x, y), now)
    radius = lenient_radius(paths.settings[0], paths.motions[disk], x[0], y[0], blur)
    sketch = sketch_of(world.lattice, disk, (x, y), paths.motions[disk].radius)
    sightings, _ = scan(world.lattice, side, (disk, disk), sketch, radius, now, 0.0)
    world.outlooks[side].sightings = sightings
    return list_sighted(world, side, disk, -INF, 0.0)
