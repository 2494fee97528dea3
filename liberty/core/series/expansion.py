"""Computing a group's series in turn: term k of the pulls gives term k + 2 of the paths."""

from liberty.core.language import Record, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.clock import EPSILON, INF, Time
from liberty.core.maths.geometry import norm1
from liberty.core.maths.polynomials import ORDER
from liberty.core.model.paths import applied_motion
from liberty.core.model.state import State
from liberty.core.series.bonds import add_rods, add_springs
from liberty.core.series.fields import add_attractions, add_own_fields
from liberty.core.series.group import Group, members_in
from liberty.core.series.table import CURVING, acceleration_of, add_friction

# The last two terms of a series are at most this share of the largest of the first three.
TRUNCATION = 2.0**-55
# No series is judged by fewer terms than this.
LEAST_ORDER = 8
# Pulls that cancel to within this share of their parts are balanced.
BALANCED = 4.0 * EPSILON


@inline
def _load_applied(state: State, head: Record, member: Record, time: Time) -> None:
    path, _ = applied_motion(state, member.disk, time)
    applied, unit = member.applied, head.unit
    applied[0].term, applied[1].term = 2.0 * path.c2, 6.0 * path.c3 * unit
    applied[2].term = 12.0 * path.c4 * unit * unit
    applied[3].term = 20.0 * path.c5 * unit * unit * unit
    head.is_stirred |= norm1(abs(path.c3) + abs(path.c4) + abs(path.c5)) > 0.0


@outline
def add_forces(state: State, group: Group, k: int) -> None:
    """Term k of all but rods and tables. The velocities must be known up to that term."""
    head = group.head
    share = head.unit / (k + 1)
    for member in members_in(group):
        member.positions[k + 1].term = member.velocities[k].term * share
        is_applied = k < len(member.applied) and member.inverse_mass > 0.0
        member.pulls[k].term = member.applied[k].term if is_applied else zero(member.position)
        if k == 0:
            member.strain, member.noise = norm1(member.pulls[0].term), 0.0
        if head.has_fields and member.inverse_mass > 0.0:
            add_own_fields(state, group, member, k)
    if head.pairs:
        add_attractions(group, k)
    if head.bonds:
        add_springs(state, group, k)


@inline
def first_forces(state: State, group: Group, time: Time) -> None:
    """Term 0 of those, from the first terms of the positions and velocities."""
    group.head.time = time[0]
    for member in members_in(group):
        if member.inverse_mass > 0.0:
            _load_applied(state, group.head, member, time)
    add_forces(state, group, 0)


@inline
def add_tables(group: Group, k: int) -> None:
    for member in members_in(group):
        if member.grip == CURVING:
            add_friction(member, k)


@inline
def round_off_balance(group: Group) -> None:
    """Or a body that hangs at rest would tremble for ever, as would a fall at terminal speed."""
    for member in members_in(group):
        if norm1(member.pulls[0].term) > BALANCED * member.strain:
            return
    for member in members_in(group):
        member.pulls[0].term = zero(member.position)


@inline
def _integrate(group: Group, k: int) -> None:
    head, largest = group.head, 0.0
    share, next_share = head.unit / (k + 1), head.unit / (k + 2)
    for member in members_in(group):
        member.velocities[k + 1].term = acceleration_of(member, k) * share
        member.positions[k + 2].term = member.velocities[k + 1].term * next_share
        size = norm1(member.pulls[k].term)
        largest = largest if size <= largest else size  # which keeps a NaN
        if not largest < INF:
            break
    head.order, head.sizes[k + 2] = k + 2, largest * share * next_share


@inline
def lead_of(state: State, head: Record, step: float) -> float:
    """Roughly how far the members go in a step. It is never 0, so that a late force is not lost."""
    sizes, least = head.sizes, EPSILON * state.settings.length
    return max(step * max(sizes[1], step * max(sizes[2], step * sizes[3])), least)


@inline
def is_converged(state: State, head: Record, step: float) -> bool:
    last = max(head.sizes[head.order - 1], step * head.sizes[head.order])
    for _ in range(head.order - 1):
        last *= step
    return last <= TRUNCATION * lead_of(state, head, step)


@outline
def expand(state: State, group: Group, is_brief: bool) -> bool:
    """Goes on from the first pulls. If `is_brief`, it stops at the order that suffices for a unit.

    False if a term has overflowed.
    """
    head = group.head
    head.sizes[1] = 0.0
    for member in members_in(group):
        head.sizes[1] = max(head.sizes[1], norm1(member.positions[1].term))
    for k in range(ORDER - 1):
        if k > 0:
            add_forces(state, group, k)
            if head.taut:
                add_rods(group, k)
        if head.has_table:
            add_tables(group, k)
        _integrate(group, k)
        if not head.sizes[k + 2] < INF:
            return False
        if is_brief and k + 2 >= LEAST_ORDER and is_converged(state, head, 1.0):
            break
    return True
