"""Lasting contacts and bonds are *constraints*. Each movable disk keeps its constraints in a chain.

A row joins the front of its chains, or of the chain of unused rows, and gets the next stamp.
So the stamps give every chain's order, on which the solver's roundings depend.
"""

import numpy as np

from liberty.core.language import NONE, Record, Table, Vector, inline, kernel
from liberty.core.language.vectors import zero
from liberty.core.maths.clock import INF
from liberty.core.model.paths import is_movable
from liberty.core.model.state import (
    CONTACT,
    INVERSE,
    PASS_THROUGH,
    ROD,
    ROPE,
    State,
    Tables,
    state_of,
)

# Under a jolt, a rod or a rope breaks as if its full strength stretched it by this share.
BREAKING_STRAIN = 0.01
# Bonds whose jolts are within this share of the worst break together, as in a symmetric body.
AS_BAD = 1.0 - 1e-9


@inline
def is_spring(constraint: Record) -> bool:
    return constraint.kind <= INVERSE


@inline
def is_rigid(constraint: Record) -> bool:
    return constraint.kind == ROD or constraint.kind == ROPE


@inline
def is_bond(constraint: Record) -> bool:
    return constraint.kind < PASS_THROUGH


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
def strength_in_compression(constraint: Record) -> float:
    """Sticky disks part only when they are pulled: pushed, they would rest on each other anyway."""
    return INF if constraint.bond == NONE else constraint.breaks_at


@inline
def is_rigid_on_ticks(constraint: Record) -> bool:
    return is_rigid(constraint) or constraint.is_stiff


@inline
def is_rigid_at(constraint: Record, speed: float) -> bool:
    """In an impact at that speed."""
    return is_rigid(constraint) or abs(speed) < constraint.rigid_below


@inline
def share_of_strength(constraint: Record, tension: float) -> float:
    return max(tension / constraint.breaks_at, -tension / strength_in_compression(constraint))


@inline
def strongest_jolt(constraint: Record, strength: float, inverse_masses: float) -> float:
    """The largest impulse that a rigid bond bears, where its two ends have those inverse masses.

    It would take up the energy of their relative motion as a stiff spring does.
    """
    return np.sqrt(strength * BREAKING_STRAIN * constraint.length / inverse_masses)


@inline
def share_of_jolt(constraint: Record, pull: float, inverse_masses: float) -> float:
    strength = constraint.breaks_at if pull > 0.0 else strength_in_compression(constraint)
    return (
        abs(pull) / strongest_jolt(constraint, strength, inverse_masses) if strength < INF else 0.0
    )


@inline
def other_end(constraint: Record, disk: int) -> int:
    return constraint.b if constraint.a == disk else constraint.a


# Periodic images


@inline
def periods_for(state: State, a: int, b: int, image: int) -> Vector:
    """A constraint's `periods`, if b's `image` lies beside a now.

    They hold as the disks cross seams.
    """
    across = state.images[image].across
    if len(state.wraps) == 0 or b == NONE:
        return zero(across)
    return across + state.wraps[a].crossings - state.wraps[b].crossings


@inline
def constraint_shift(state: State, constraint: Record) -> Vector:
    """What to add to b's position to bring it beside a."""
    period = state.settings.period
    if len(state.wraps) == 0:
        return zero(period)
    return (
        constraint.periods
        + state.wraps[constraint.b].crossings
        - state.wraps[constraint.a].crossings
    ) * period


# Walking a chain


@inline
def first_constraint(state: State, disk: int) -> int:
    return state.contact_states[disk].first_constraint if len(state.contact_states) else NONE


@inline
def next_constraint(constraint: Record, disk: int) -> int:
    return constraint.next_a if constraint.a == disk else constraint.next_b


@inline
def count_constraints(state: State, disk: int) -> int:
    count, row = 0, first_constraint(state, disk) if disk >= 0 else NONE
    while row >= 0:
        count, row = count + 1, next_constraint(state.constraints[row], disk)
    return count


@inline
def pair_constraint(state: State, disk: int, other: int, image: int) -> int:
    """The bond between two disks, or their lasting contact in this image, or NONE."""
    owner = disk if is_movable(state, disk) else other
    row = first_constraint(state, owner)
    while row >= 0:
        constraint = state.constraints[row]
        if other_end(constraint, owner) == disk + other - owner:
            periods = periods_for(state, disk, other, image)
            if constraint.kind != CONTACT or constraint.periods == (
                periods if constraint.a == disk else -periods
            ):
                break
        row = next_constraint(constraint, owner)
    return row


@inline
def piece_constraint(state: State, disk: int, piece: int) -> int:
    row = first_constraint(state, disk)
    while row >= 0 and state.constraints[row].piece != piece:
        row = next_constraint(state.constraints[row], disk)
    return row


# Changing the chains


@inline
def has_unused_rows(state: State, wanted: int) -> bool:
    return state.constraint_pool.used + wanted <= len(state.constraints)


@inline
def take_unused_row(state: State) -> int:
    pool, row = state.constraint_pool, state.constraint_pool.free
    if row >= 0:
        pool.free = state.constraints[row].next_a
        return row
    pool.used += 1
    return pool.used - 1


@inline
def _put_first(state: State, disk: int, row: int) -> int:
    """Returns the row that was first in the disk's chain."""
    if not is_movable(state, disk):
        return NONE
    own, following = state.contact_states[disk], first_constraint(state, disk)
    own.first_constraint = row
    own.bonds += is_bond(state.constraints[row])
    return following


@inline
def _join_chains(state: State, row: int) -> None:
    constraint, pool = state.constraints[row], state.constraint_pool
    if constraint.a == NONE:
        constraint.next_a, constraint.next_b, pool.free = pool.free, NONE, row
    else:
        constraint.next_a, constraint.next_b = (
            _put_first(state, constraint.a, row),
            _put_first(state, constraint.b, row),
        )


@inline
def thread(state: State, row: int) -> None:
    """Puts a constraint at the front of its disks' chains, or an unused row at the front of those."""
    state.constraints[row].stamp = state.constraint_pool.stamps
    state.constraint_pool.stamps += 1
    _join_chains(state, row)


@inline
def _take_out(state: State, disk: int, row: int) -> None:
    constraints, own = state.constraints, state.contact_states[disk]
    following = next_constraint(constraints[row], disk)
    own.bonds -= is_bond(constraints[row])
    if own.first_constraint == row:
        own.first_constraint = following
        return
    before = constraints[own.first_constraint]
    while next_constraint(before, disk) != row:
        before = constraints[next_constraint(before, disk)]
    if before.a == disk:
        before.next_a = following
    else:
        before.next_b = following


@inline
def unthread(state: State, row: int) -> None:
    """Ends a constraint, and leaves its row unused."""
    constraint = state.constraints[row]
    for disk in (constraint.a, constraint.b):
        if is_movable(state, disk):
            _take_out(state, disk, row)
    constraint.a = constraint.b = constraint.piece = constraint.bond = NONE
    thread(state, row)


@kernel
def _join_all(state: State, order: Table) -> None:
    state.constraint_pool.free, state.constraint_pool.used = NONE, len(order)
    for own in state.contact_states:
        own.first_constraint, own.bonds = NONE, 0
    for row in order:
        _join_chains(state, int(row))


def thread_all(tables: Tables) -> None:
    """Makes all chains anew from the stamps."""
    _join_all(state_of(tables), np.argsort(tables["constraints"]["stamp"], kind="stable"))
