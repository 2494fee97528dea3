"""Asking the CPU for what the next events will read, in scenes too large for its caches."""

from liberty.core.compile.decorators import inline, prefetch, unsigned
from liberty.core.compile.tables import CACHE_LINE
from liberty.core.model.events import PAIR, unpack
from liberty.core.queue.batches import upcoming
from liberty.core.search.cells.slots import CELL, Lattice
from liberty.core.search.lists.grid import split_entry
from liberty.core.world import World

# Up to about so many disks stay in the nearer caches, and so many in the farther.
NEAR_DISKS, FAR_DISKS = 3000, 20_000
CELL_LINES = CELL.itemsize // CACHE_LINE


@inline
def _fetch_cells(lattice: Lattice, disk: int) -> None:
    """Asks the CPU for the cells round a disk, but for any across the lattice's edge."""
    berth, columns = lattice.berths[unsigned(disk)], lattice.layout[0].columns
    for up in (-1, 0, 1):
        first = (berth.row + up) * columns + berth.column - 1
        for line in range(3 * CELL_LINES):
            prefetch(lattice.cells, first, line)
        if len(lattice.bends):
            for right in range(3):
                prefetch(lattice.bends, first + right)


@inline
def _ends(world: World, disk: int) -> tuple[int, int]:
    kind, first, second, _ = unpack(world.queue.agenda[unsigned(disk)].rank)
    return first, second if kind == PAIR else first


@inline
def _fetch_upcoming(world: World) -> None:
    """Asks for the rows that the next events will read, each once its address is at hand."""
    lattice, search, queue = world.lattice, world.search, world.queue
    for ahead in (5, 6):
        for end in _ends(world, upcoming(queue, ahead)):
            prefetch(queue.agenda, end)
            prefetch(world.paths.motions, end)
            if len(world.paths.curves):
                prefetch(world.paths.curves, end)
            if len(lattice.cells):
                prefetch(lattice.berths, end)
            else:
                prefetch(search.shells, end)
    for end in _ends(world, upcoming(queue, 2)):
        if len(lattice.cells):
            _fetch_cells(lattice, end)
        else:
            prefetch(search.entries, search.shells[end].first)


@inline
def _fetch_neighbours(world: World, disk: int) -> None:
    """Asks for all at once what the two predictions after an impact would read in turn."""
    kind, first, second, _ = unpack(world.queue.agenda[disk].rank)
    if kind == PAIR:
        for end in (first, second):
            shell = world.search.shells[end]
            for index in range(min(shell.count, 16)):
                other, _ = split_entry(world.search.entries[unsigned(shell.first + index)])
                prefetch(world.paths.motions, other)


@inline
def fetch_ahead(world: World, disk: int) -> None:
    """Comes before the event of `disk` is handled."""
    if len(world.search.shells) > FAR_DISKS:
        _fetch_neighbours(world, disk)
    if len(world.queue.agenda) > NEAR_DISKS:
        _fetch_upcoming(world)
