"""The neighbour lists, which share one pool. If a is in b's list, b must be in a's."""

import numpy as np

from liberty.core.language import (
    NONE,
    Record,
    Struct,
    Table,
    Vector,
    inline,
    one,
    outline,
    record,
    rows,
)
from liberty.core.language.f64x4 import WIDTH, matches
from liberty.core.language.intrinsics import lowest_bit
from liberty.core.model.events import opposite
from liberty.core.model.state import State
from liberty.core.search.filter import WORD, first_bits, four_neighbours
from liberty.core.search.interface import neighbour_of, split_neighbour
from liberty.core.search.lists.skins import overlap_bits

POOL_HEAD = record(used="i8")
# A list's room is a multiple of this.
CHUNK = 16
# A disk that leaves a longer list, such as a peg's among many points, is not looked for in it. It
# only counts as departed, until `tidy` drops it.
LONG_LIST = 64


class Pool(Struct):
    head: Record = one(POOL_HEAD)
    neighbours: Table = rows("i4")
    marks: Table = rows("i4")  # scratch: for each disk, a bit for each image


@inline
def list_of(pool: Pool, skin: Record) -> Table:
    """Returns the pool from a skin's list on. Only the first `count` rows belong to the list."""
    return pool.neighbours[skin.first :]


@inline
def _make_room(pool: Pool, skin: Record, wanted: int) -> bool:
    """Moves a list that has no room for `wanted` neighbours to the end of the pool.

    False if full.
    """
    if wanted <= skin.room:
        return True
    head, room = pool.head, CHUNK * (1 + (wanted + wanted // 4) // CHUNK)
    if head.used + room > len(pool.neighbours):
        return False
    for index in range(skin.count):
        pool.neighbours[head.used + index] = pool.neighbours[skin.first + index]
    skin.first, skin.room = head.used, room
    head.used += room
    return True


@inline
def _strike(pool: Pool, skin: Record, neighbour: int) -> None:
    if skin.count > LONG_LIST:
        skin.departed += 1
        return
    listed, place, where = list_of(pool, skin), -CHUNK, 0
    while where == 0:  # the first match is always within the list
        place += CHUNK
        for step in range(0, CHUNK, WIDTH):
            where |= matches(listed, place + step, neighbour) << step
    skin.count -= 1
    listed[place + lowest_bit(where)] = listed[skin.count]


@inline
def empty_list(pool: Pool, skins: Table, disk: int) -> None:
    """Empties a disk's list, and removes the disk from its neighbours' lists."""
    skin = skins[disk]
    for neighbour in list_of(pool, skin)[: skin.count]:
        other, image = split_neighbour(neighbour)
        _strike(pool, skins[other], neighbour_of(disk, opposite(image)))
    skin.count, skin.level = 0, NONE


@inline
def _outside(
    state: State, skins: Table, listed: Table, count: int, centre: Vector, reach: float
) -> int:
    """Returns a bit for each of up to WORD neighbours whose skin does not overlap a circle."""
    inside = 0
    for step in range(0, min(count, WORD), WIDTH):
        disks, shift = four_neighbours(state, listed, step)
        inside |= overlap_bits(skins, disks, shift, centre, reach) << step
    return ~inside & first_bits(count)


@outline
def _drop_departed(pool: Pool, state: State, skins: Table, skin: Record) -> None:
    listed, kept = list_of(pool, skin), 0
    for word in range(0, skin.count, WORD):
        count = min(skin.count - word, WORD)
        outside = _outside(state, skins, listed[word:], count, skin.centre, skin.reach)
        for place in range(count):
            neighbour = listed[word + place]
            other, image = split_neighbour(neighbour)
            has_departed = (outside >> place | int(pool.marks[other]) >> image) & 1
            if not has_departed and skins[other].level != NONE:
                pool.marks[other] |= 1 << image
                listed[kept] = neighbour
                kept += 1
    for neighbour in listed[:kept]:
        pool.marks[split_neighbour(neighbour)[0]] = 0
    skin.count, skin.departed = kept, 0


@inline
def tidy(pool: Pool, state: State, skins: Table, disk: int) -> None:
    """Drops the departed disks from a list. Call it before a disk's own list is used."""
    if skins[disk].departed:
        _drop_departed(pool, state, skins, skins[disk])


@inline
def replace_list(
    pool: Pool, state: State, skins: Table, disk: int, centre: Vector, reach: float, new: Table
) -> bool:
    """Gives a disk a new skin and list, and updates the other lists. False if the pool ran out."""
    skin, count = skins[disk], len(new)
    if not _make_room(pool, skin, count):
        return False
    for neighbour in new:  # tidy them while this disk's skin still agrees with their lists
        other, _ = split_neighbour(neighbour)
        if 2 * skins[other].departed > skins[other].count:
            tidy(pool, state, skins, other)
    listed = list_of(pool, skin)
    for word in range(0, skin.count, WORD):
        lost = _outside(state, skins, listed[word:], skin.count - word, centre, reach)
        while lost:
            other, image = split_neighbour(listed[word + lowest_bit(lost)])
            _strike(pool, skins[other], neighbour_of(disk, opposite(image)))
            lost &= lost - 1
    for index in range(count):
        listed[index] = new[index]
    old_reach = skin.reach if skin.level != NONE else np.nan
    for word in range(0, count, WORD):
        gained = _outside(state, skins, listed[word:], count - word, skin.centre, old_reach)
        while gained:
            other, image = split_neighbour(listed[word + lowest_bit(gained)])
            theirs = skins[other]
            if not _make_room(pool, theirs, theirs.count + 1):
                return False
            list_of(pool, theirs)[theirs.count] = neighbour_of(disk, opposite(image))
            theirs.count += 1
            gained &= gained - 1
    skin.centre, skin.reach, skin.count = centre, reach, count
    return True
