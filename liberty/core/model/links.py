"""Lasting contacts and bonds are *links*. Each movable disk keeps its links in a chain.

A row joins the front of its chains, or of the chain of unused rows, and gets the next stamp.
So the stamps give every chain's order, on which the solver's roundings depend.
"""

import numpy as np

from liberty.core.language import NONE, Record, Table, Vector, inline, kernel
from liberty.core.language.vectors import zero
from liberty.core.maths.clock import INF
from liberty.core.model.paths import is_movable
from liberty.core.model.state import CONTACT, GHOST, INVERSE, ROD, ROPE, State, Tables, state_of

# Under a jolt, a rod or a rope breaks as if its full strength stretched it by this share.
BREAKING_STRAIN = 0.01
# Bonds whose jolts are within this share of the worst break together, as in a symmetric body.
AS_BAD = 1.0 - 1e-9


@inline
def is_spring(link: Record) -> bool:
    return link.kind <= INVERSE


@inline
def is_rigid(link: Record) -> bool:
    return link.kind == ROD or link.kind == ROPE


@inline
def is_bond(link: Record) -> bool:
    return link.kind < GHOST


@inline
def is_bonded(state: State, disk: int) -> bool:
    if len(state.contact_states) == 0 or not is_movable(state, disk):
        return False
    return state.contact_states[disk].bonds > 0


@inline
def turns_freely(state: State, disk: int) -> bool:
    """Whether its spin takes part in friction. A solid would otherwise roll on its own disks."""
    return state.bodies[disk].wheel or not is_bonded(state, disk)


@inline
def strength_in_compression(link: Record) -> float:
    """Sticky disks part only when they are pulled: pushed, they would rest on each other anyway."""
    return INF if link.bond == NONE else link.breaks_at


@inline
def is_rigid_on_ticks(link: Record) -> bool:
    return is_rigid(link) or link.is_stiff


@inline
def is_rigid_at(link: Record, speed: float) -> bool:
    """In an impact at that speed."""
    return is_rigid(link) or abs(speed) < link.rigid_below


@inline
def share_of_strength(link: Record, tension: float) -> float:
    return max(tension / link.breaks_at, -tension / strength_in_compression(link))


@inline
def strongest_jolt(link: Record, strength: float, inverse_masses: float) -> float:
    """The largest impulse that a rigid bond bears, where its two ends have those inverse masses.

    It would take up the energy of their relative motion as a stiff spring does.
    """
    return np.sqrt(strength * BREAKING_STRAIN * link.length / inverse_masses)


@inline
def share_of_jolt(link: Record, pull: float, inverse_masses: float) -> float:
    strength = link.breaks_at if pull > 0.0 else strength_in_compression(link)
    return abs(pull) / strongest_jolt(link, strength, inverse_masses) if strength < INF else 0.0


@inline
def other_end(link: Record, disk: int) -> int:
    return link.b if link.a == disk else link.a


# Periodic images


@inline
def periods_for(state: State, a: int, b: int, image: int) -> Vector:
    """A link's `periods`, if b's `image` lies beside a now. They hold as the disks cross seams."""
    across = state.images[image].across
    if len(state.wraps) == 0 or b == NONE:
        return zero(across)
    return across + state.wraps[a].crossings - state.wraps[b].crossings


@inline
def link_shift(state: State, link: Record) -> Vector:
    """What to add to b's position to bring it beside a."""
    period = state.settings.period
    if len(state.wraps) == 0:
        return zero(period)
    return (link.periods + state.wraps[link.b].crossings - state.wraps[link.a].crossings) * period


# Walking a chain


@inline
def first_link(state: State, disk: int) -> int:
    return state.contact_states[disk].first_link if len(state.contact_states) else NONE


@inline
def next_link(link: Record, disk: int) -> int:
    return link.next_a if link.a == disk else link.next_b


@inline
def count_links(state: State, disk: int) -> int:
    count, row = 0, first_link(state, disk) if disk >= 0 else NONE
    while row >= 0:
        count, row = count + 1, next_link(state.links[row], disk)
    return count


@inline
def pair_link(state: State, disk: int, other: int, image: int) -> int:
    """The bond between two disks, or their lasting contact in this image, or NONE."""
    owner = disk if is_movable(state, disk) else other
    row = first_link(state, owner)
    while row >= 0:
        link = state.links[row]
        if other_end(link, owner) == disk + other - owner:
            periods = periods_for(state, disk, other, image)
            if link.kind != CONTACT or link.periods == (periods if link.a == disk else -periods):
                break
        row = next_link(link, owner)
    return row


@inline
def piece_link(state: State, disk: int, piece: int) -> int:
    row = first_link(state, disk)
    while row >= 0 and state.links[row].piece != piece:
        row = next_link(state.links[row], disk)
    return row


# Changing the chains


@inline
def has_unused_rows(state: State, wanted: int) -> bool:
    return state.link_pool.used + wanted <= len(state.links)


@inline
def take_unused_row(state: State) -> int:
    pool, row = state.link_pool, state.link_pool.free
    if row >= 0:
        pool.free = state.links[row].next_a
        return row
    pool.used += 1
    return pool.used - 1


@inline
def _put_first(state: State, disk: int, row: int) -> int:
    """Returns the row that was first in the disk's chain."""
    if not is_movable(state, disk):
        return NONE
    own, following = state.contact_states[disk], first_link(state, disk)
    own.first_link = row
    own.bonds += is_bond(state.links[row])
    return following


@inline
def _join_chains(state: State, row: int) -> None:
    link, pool = state.links[row], state.link_pool
    if link.a == NONE:
        link.next_a, link.next_b, pool.free = pool.free, NONE, row
    else:
        link.next_a, link.next_b = _put_first(state, link.a, row), _put_first(state, link.b, row)


@inline
def thread(state: State, row: int) -> None:
    """Puts a link at the front of its disks' chains, or an unused row at the front of those."""
    state.links[row].stamp = state.link_pool.stamps
    state.link_pool.stamps += 1
    _join_chains(state, row)


@inline
def _take_out(state: State, disk: int, row: int) -> None:
    links, own = state.links, state.contact_states[disk]
    following = next_link(links[row], disk)
    own.bonds -= is_bond(links[row])
    if own.first_link == row:
        own.first_link = following
        return
    before = links[own.first_link]
    while next_link(before, disk) != row:
        before = links[next_link(before, disk)]
    if before.a == disk:
        before.next_a = following
    else:
        before.next_b = following


@inline
def unthread(state: State, row: int) -> None:
    """Ends a link, and leaves its row unused."""
    link = state.links[row]
    for disk in (link.a, link.b):
        if is_movable(state, disk):
            _take_out(state, disk, row)
    link.a = link.b = link.piece = link.bond = NONE
    thread(state, row)


@kernel
def _join_all(state: State, order: Table) -> None:
    state.link_pool.free, state.link_pool.used = NONE, len(order)
    for own in state.contact_states:
        own.first_link, own.bonds = NONE, 0
    for row in order:
        _join_chains(state, int(row))


def thread_all(tables: Tables) -> None:
    """Makes all chains anew from the stamps."""
    _join_all(state_of(tables), np.argsort(tables["links"]["stamp"], kind="stable"))
