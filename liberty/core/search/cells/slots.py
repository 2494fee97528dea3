"""Sharing out the slots of a cell, which is a chain of rows."""

import numpy as np

from liberty.core.language import NONE, Record, inline, outline
from liberty.core.language.f32x8 import EIGHT, holds, set_lane
from liberty.core.language.intrinsics import lowest_bit
from liberty.core.language.simd import bits
from liberty.core.language.vectors import zero
from liberty.core.search.cells.lattice import Lattice

ALL_SLOTS = 2**EIGHT - 1


@inline
def row_and_lane(slot: int) -> tuple[int, int]:
    return slot >> 3, slot & 7


@inline
def slot_of(lattice: Lattice, row: int, disk: int) -> int:
    """Returns a disk's slot in the cell that starts at `row`. The disk must have one there."""
    while True:
        lanes = bits(holds(lattice.cells[row].disk, disk))
        if lanes:
            return EIGHT * row + lowest_bit(lanes)
        row = int(lattice.following[row])


@inline
def _free_slots(cell: Record) -> int:
    return bits(holds(cell.disk, NONE))


@inline
def claim(lattice: Lattice, row: int, disk: int) -> int:
    """Gives a disk a slot in a cell and returns it, or NONE if the spare rows ran out."""
    cells, following, layout = lattice.cells, lattice.following, lattice.layout
    while _free_slots(cells[row]) == 0:
        if following[row] == 0:
            spare = following[row] = layout.spare
            if spare == 0:
                return NONE
            layout.spare, following[spare] = following[spare], 0
        row = int(following[row])
    lane = lowest_bit(_free_slots(cells[row]))
    cells[row].disk[lane] = disk
    return EIGHT * row + lane


@outline
def _release(lattice: Lattice, row: int, spare: int) -> None:
    """Takes the row `spare` out of the cell that starts at `row`."""
    following, layout = lattice.following, lattice.layout
    while following[row] != spare:
        row = int(following[row])
    following[row] = following[spare]
    following[spare], layout.spare = layout.spare, spare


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
