"""Which disks may meet: neighbour lists, renewed through a hierarchy of hashed grids.

Each disk's centre stays within `margin` of a point, so the disk stays inside a circle, its
*shell*. Two disks are in each other's lists exactly while their shells overlap. A shell that
finds little grows and a crowded one shrinks, so open space and dense piles both cost little.
None of this feeds the motion, and all of it can be thrown away and rebuilt.
"""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import inline, prefetch, unsigned, wide
from liberty.core.compile.f64x4 import WIDTH, Four, Lanes, columns, matches
from liberty.core.compile.simd import bits, lowest_bit
from liberty.core.compile.tables import NONE, Record, Table, record
from liberty.core.model.events import HOME, MAX_ID, opposite

SHELL = record(
    x="f8",
    y="f8",
    reach="f8",  # the shell's radius
    next_in_cell="i4",
    level="i4",  # NONE before it is first listed
    margin="f8",
    first="i4",  # its list is entries[first : first + count]; an entry is 16·disk + image
    count="i4",
    room="i4",
    cell="i4",
    next_in_level="i4",
    previous_in_level="i4",
)

# Shells of about one size. Points and fixed disks have their own, since they ignore their like.
LEVEL = record(
    limit="f8",  # the largest reach that belongs here
    reach="f8",  # the largest that has been here
    cells_per_length="f8",
    left="f8",  # a box round all the centres that have been here
    right="f8",
    bottom="f8",
    top="f8",
    population="i4",
    first="i4",
    listed="i4",  # row k names the k-th level that has been used
)
SIZES = 48
SOLID, POINT, ANCHORED = 0, 1, 2

# Where a periodic image lies. It is padded so that it can be read into lanes.
SHIFT = record(x="f8", y="f8", unused="2f8")
Circle = tuple[float, float, float]
# So many entries are tested into the bits of one integer.
BLOCK = 60

GRID = record(margin="f8", stride="i8", entries="i8", levels="i8")

# A shell grows if it has at most FEW neighbours. It shrinks above MANY, or above ENOUGH if grown.
FEW, ENOUGH, MANY = 1, 12, 24
# No shell shrinks below this share of its disk's radius: it would be renewed too often.
LEAST_MARGIN = 0.3
FARTHEST_CELL = 2.0**40


class Search(NamedTuple):
    shells: Table
    entries: Table
    cells: Table
    levels: Table
    grid: Table
    shifts: Table
    found: Table  # scratch: a row of entries for each side
    visits: Table  # scratch: disks


@inline
def _id(disk: int) -> int:
    """The same number, in a form that the compiler knows is no negative index."""
    return wide(disk) & MAX_ID


@inline
def entry_of(disk: int, image: int) -> int:
    return wide(disk) * 16 + image


@inline
def split_entry(entry: int) -> tuple[int, int]:
    return (wide(entry) >> 4) & MAX_ID, wide(entry) & 15


@inline
def four_entries(search: Search, entries: Table, start: int) -> tuple[Four, Lanes, Lanes]:
    """The disks of four entries, and the shifts of their images."""
    a, b = split_entry(entries[unsigned(start)]), split_entry(entries[unsigned(start + 1)])
    c, d = split_entry(entries[unsigned(start + 2)]), split_entry(entries[unsigned(start + 3)])
    shift_x, shift_y, _, _ = columns(search.shifts, (a[1], b[1], c[1], d[1]), 0)
    return (a[0], b[0], c[0], d[0]), shift_x, shift_y


@inline
def first_bits(count: int) -> int:
    return (1 << min(count, BLOCK)) - 1


@inline
def _overlap_bits(
    search: Search, disks: Four, shift_x: Lanes, shift_y: Lanes, circle: Circle
) -> int:
    """The one test of whether shells overlap. It rounds alike from both sides."""
    x, y, reach, _ = columns(search.shells, disks, 0)
    dx, dy, apart = (x - circle[0]) + shift_x, (y - circle[1]) + shift_y, reach + circle[2]
    return bits(dx * dx + dy * dy <= apart * apart)


@inline
def _entries_outside(search: Search, start: int, count: int, circle: Circle) -> int:
    """The bits of those of up to BLOCK entries whose shells do not overlap a circle."""
    inside = 0
    for step in range(0, min(count, BLOCK), WIDTH):
        disks, shift_x, shift_y = four_entries(search, search.entries, start + step)
        inside |= _overlap_bits(search, disks, shift_x, shift_y, circle) << step
    return ~inside & first_bits(count)


@inline
def _cell_along(level: Record, coordinate: float) -> int:
    scaled = min(max(coordinate * level.cells_per_length, -FARTHEST_CELL), FARTHEST_CELL)
    return int(scaled + FARTHEST_CELL)


@inline
def _cell(search: Search, level: int, column: int, row: int) -> int:
    return (column + row * search.grid[0].stride + level * 7919) & (len(search.cells) - 1)


@inline
def _visit(search: Search, row: int, x: float, y: float, span: float) -> int:
    """Lists in `visits` all disks of a level whose shells are centred within `span` of (x, y)."""
    level, visits, count = search.levels[row], search.visits, 0
    if max(level.left - x, x - level.right, level.bottom - y, y - level.top) > span:
        return 0
    left, right = _cell_along(level, x - span), _cell_along(level, x + span)
    bottom, top = _cell_along(level, y - span), _cell_along(level, y + span)
    side = float(max(right - left, top - bottom) + 1)
    if side * side > level.population:
        disk = level.first
        while disk >= 0:
            visits[count] = disk
            count += 1
            disk = search.shells[disk].next_in_level
        return count
    # All chains are walked together, without branches, so that their loads overlap.
    for cell_row in range(bottom, top + 1):
        for column in range(left, right + 1):
            head = search.cells[_cell(search, row, column, cell_row)]
            visits[_id(count)] = head
            count += head >= 0
            prefetch(search.shells, head)
    walked = 0
    while walked < count:
        following = search.shells[_id(visits[_id(walked)])].next_in_cell
        visits[_id(count)] = following
        count += following >= 0
        prefetch(search.shells, following)
        walked += 1
    return count


@inline
def _keep_overlapping(
    search: Search, visited: int, level: int, image: int, circle: Circle, count: int
) -> int:
    """Adds to the `count` entries in `found` the visited disks of a level that overlap a circle."""
    visits, shift = search.visits, search.shifts[image]
    for lane in range(WIDTH):  # the last lanes read past the end
        visits[_id(visited + lane)] = 0
    for block in range(0, visited, BLOCK):
        inside = 0
        for step in range(0, min(visited - block, BLOCK), WIDTH):
            at = _id(block + step)
            disks = (_id(visits[at]), _id(visits[at + 1]), _id(visits[at + 2]), _id(visits[at + 3]))
            inside |= _overlap_bits(search, disks, shift.x, shift.y, circle) << step
        inside &= first_bits(visited - block)
        while inside:
            disk = _id(visits[unsigned(block + lowest_bit(inside))])
            search.found[0, unsigned(count)] = entry_of(disk, image)
            count += search.shells[disk].level == level
            prefetch(search.entries, search.shells[disk].first)
            inside &= inside - 1
    return count


@inline
def find_neighbours(
    search: Search, settings: Record, sort: int, x: float, y: float, reach: float
) -> int:
    """Lists in `found` the entries whose shells overlap a circle."""
    count = 0
    for used in range(search.grid[0].levels):
        row = wide(search.levels[used].listed)
        if search.levels[row].population == 0 or (sort != SOLID and row // SIZES == sort):
            continue
        span = (reach + search.levels[row].reach) * (1.0 + 1e-6)
        wraps_x, wraps_y = settings.period_x > 0.0, settings.period_y > 0.0
        left, right = int(wraps_x & (x < span)), int(wraps_x & (x + span > settings.period_x))
        below, above = int(wraps_y & (y < span)), int(wraps_y & (y + span > settings.period_y))
        for across_y in range(-below, above + 1):
            for across_x in range(-left, right + 1):
                image = HOME + 3 * across_y + across_x
                shift = search.shifts[image]
                visited = _visit(search, row, x - shift.x, y - shift.y, span)
                count = _keep_overlapping(search, visited, row, image, (x, y, reach), count)
    return count


@inline
def leave_grid(search: Search, disk: int) -> None:
    shells, shell = search.shells, search.shells[disk]
    if shell.level == NONE:
        return
    before = search.cells[shell.cell]
    if before == disk:
        search.cells[shell.cell] = shell.next_in_cell
    else:
        while shells[before].next_in_cell != disk:
            before = shells[before].next_in_cell
        shells[before].next_in_cell = shell.next_in_cell
    level = search.levels[shell.level]
    level.population -= 1
    if shell.previous_in_level >= 0:
        shells[shell.previous_in_level].next_in_level = shell.next_in_level
    else:
        level.first = shell.next_in_level
    if shell.next_in_level >= 0:
        shells[shell.next_in_level].previous_in_level = shell.previous_in_level


@inline
def _enter_grid(search: Search, disk: int, sort: int) -> None:
    shell, grid = search.shells[disk], search.grid[0]
    row = wide(shell.level) if shell.level >= 0 else sort * SIZES + SIZES // 3
    while row < (sort + 1) * SIZES - 1 and shell.reach > search.levels[row].limit:
        row += 1
    while row > sort * SIZES and shell.reach <= search.levels[row - 1].limit:
        row -= 1
    level = search.levels[row]
    if level.reach == 0.0:
        search.levels[grid.levels].listed = row
        grid.levels += 1
    level.reach = max(level.reach, shell.reach)
    level.left, level.right = min(level.left, shell.x), max(level.right, shell.x)
    level.bottom, level.top = min(level.bottom, shell.y), max(level.top, shell.y)
    level.population += 1
    shell.level, shell.previous_in_level, shell.next_in_level = row, NONE, level.first
    if level.first >= 0:
        search.shells[level.first].previous_in_level = disk
    level.first = disk
    shell.cell = _cell(search, row, _cell_along(level, shell.x), _cell_along(level, shell.y))
    shell.next_in_cell = search.cells[shell.cell]
    search.cells[shell.cell] = disk


@inline
def _make_room(search: Search, shell: Record, wanted: int) -> bool:
    """Moves a list that is too short for `wanted` entries to the end of the pool."""
    if wanted <= shell.room:
        return True
    grid, room = search.grid[0], 16 * (1 + (wanted + wanted // 4) // 16)
    if grid.entries + room > len(search.entries):
        return False
    for index in range(shell.count):
        search.entries[grid.entries + index] = search.entries[shell.first + index]
    shell.first, shell.room = grid.entries, room
    grid.entries += room
    return True


@inline
def _strike(search: Search, shell: Record, entry: int) -> None:
    place, where = wide(shell.first), 0
    while where == 0:  # a list's room is a multiple of 16, and its first match is a true one
        for step in range(0, 16, WIDTH):
            where |= matches(search.entries, place + step, entry) << step
        place += 16
    shell.count -= 1
    last = search.entries[unsigned(shell.first + shell.count)]
    search.entries[unsigned(place - 16 + lowest_bit(where))] = last


@inline
def adopt_neighbours(
    search: Search, disk: int, sort: int, x: float, y: float, reach: float, count: int
) -> bool:
    """Gives a disk a new shell and the list in `found`. False if the pool ran out."""
    shell, entries = search.shells[disk], search.entries
    if not _make_room(search, shell, count):
        return False
    first = wide(shell.first)
    for block in range(0, shell.count, BLOCK):
        lost = _entries_outside(search, first + block, shell.count - block, (x, y, reach))
        while lost:
            other, image = split_entry(entries[unsigned(first + block + lowest_bit(lost))])
            _strike(search, search.shells[other], entry_of(disk, opposite(image)))
            lost &= lost - 1
    for index in range(count):
        entries[unsigned(first + index)] = search.found[0, index]
    old = (shell.x, shell.y, shell.reach if shell.level != NONE else np.nan)
    for block in range(0, count, BLOCK):
        gained = _entries_outside(search, first + block, count - block, old)
        while gained:
            other, image = split_entry(entries[unsigned(first + block + lowest_bit(gained))])
            theirs = search.shells[other]
            if not _make_room(search, theirs, theirs.count + 1):
                return False
            entries[unsigned(theirs.first + theirs.count)] = entry_of(disk, opposite(image))
            theirs.count += 1
            gained &= gained - 1
    shell.x, shell.y, shell.reach, shell.count = x, y, reach, count
    _enter_grid(search, disk, sort)
    return True
