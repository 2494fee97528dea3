"""Sharing out the slots of a cell, which is a chain of rows."""

import numpy as np

from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.language.f32x8 import EIGHT, holds, set_lane
from liberty.core.language.intrinsics import lowest_bit
from liberty.core.language.simd import bits
from liberty.core.language.vectors import zero
from liberty.core.search.cells.lattice import Lattice

SLOTS = EIGHT - 1
ALL_SLOTS = 2**SLOTS - 1


@inline
def continuation(cell: Record) -> int:
    """The row that holds more of a cell, or 0."""
    return ~int(cell.disk[SLOTS])


@inline
def row_and_lane(slot: int) -> tuple[int, int]:
    return slot >> 3, slot & 7


@inline
def slot_of(cells: Table, row: int, disk: int) -> int:
    """Of a disk that has one in the cell that starts at `row`."""
    while True:
        lanes = bits(holds(cells[row].disk, disk))
        if lanes:
            return EIGHT * row + lowest_bit(lanes)
        row = continuation(cells[row])


@inline
def _free_slots(cell: Record) -> int:
    return bits(holds(cell.disk, NONE)) & ALL_SLOTS


@inline
def claim(lattice: Lattice, row: int, disk: int) -> int:
    """Gives a disk a slot in a cell, and returns that; or NONE if the spare rows ran out."""
    cells, layout = lattice.cells, lattice.layout
    while _free_slots(cells[row]) == 0:
        if continuation(cells[row]) == 0:
            if layout.spare == 0:
                return NONE
            cells[row].disk[SLOTS], spare = ~layout.spare, cells[layout.spare]
            layout.spare, spare.disk[SLOTS] = continuation(spare), NONE
        row = continuation(cells[row])
    lane = lowest_bit(_free_slots(cells[row]))
    cells[row].disk[lane] = disk
    return EIGHT * row + lane


@outline
def _release(lattice: Lattice, row: int, spare: int) -> None:
    """Takes a row out of the cell that starts at `row`."""
    cells, layout = lattice.cells, lattice.layout
    while continuation(cells[row]) != spare:
        row = continuation(cells[row])
    cells[row].disk[SLOTS] = cells[spare].disk[SLOTS]
    cells[spare].disk[SLOTS], layout.spare = ~layout.spare, spare


@inline
def vacate(lattice: Lattice, first: int, slot: int) -> None:
    """Frees a slot of the cell that starts at row `first`."""
    row, lane = row_and_lane(slot)
    cell = lattice.cells[row]
    is_last = row >= lattice.layout.first_spare and _free_slots(cell) | 1 << lane == ALL_SLOTS
    cell.disk[lane] = NONE
    set_lane(cell, "position", lane, zero(lattice.layout.sides) + np.nan)
    if is_last:
        _release(lattice, first, row)
