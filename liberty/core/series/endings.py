"""What ends a series before its time: a speed of 0, a start from rest, a break, a rope's change.

Each function returns the share of the step at which that happens, or infinity.
"""

from liberty.core.language import Record, Table, Vector, inline, outline
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, length
from liberty.core.model.forces import DRAG, FORMULA, SPEED
from liberty.core.model.links import is_spring, strength_in_compression
from liberty.core.model.paths import exposures_of
from liberty.core.model.state import ROPE, State
from liberty.core.model.tolerances import ROUNDOFF, TOUCHING
from liberty.core.roots.finder import INSIDE, RootFinder
from liberty.core.roots.series import plain_closings, round_closings
from liberty.core.series.fields import program_of
from liberty.core.series.group import Group, bonds_in, members_in, scratch_rows
from liberty.core.series.recurrences import size_within
from liberty.core.series.table import CURVING, ON_RAIL, STUCK, SURELY_GOES

# A rope goes slack once it pushes with this share of its loads. That changes velocities by the
# square of it, and leaves no doubt which way the rope goes.
SURELY_SLACK = 2.0**-27


@outline
def _closing(
    finder: RootFinder, terms: Table, last: int, step: float, sign: float, first: float
) -> float:
    """Of `first` plus `sign` times the terms from 1 to `last`."""
    gap, scale = finder.derivatives[0].terms, sign
    gap[0] = first
    for power in range(1, last + 1):
        scale *= step
        gap[power] = terms[power] * scale
    return finder.closings[0] if plain_closings(finder, last, 1) else INF


@outline
def _exit(finder: RootFinder, vectors: Table, last: int, step: float, radius: float) -> float:
    """Of a series of vectors from a circle about 0."""
    scale = 1.0
    for power in range(last + 1):
        finder.path[power].term, scale = vectors[power].term * scale, scale * step
    return finder.closings[0] if round_closings(finder, last, radius, INSIDE, 1) else INF


@inline
def _stop(finder: RootFinder, speeds: Table, last: int, step: float) -> float:
    return _closing(finder, speeds, last, step, 1.0, speeds[0])


@inline
def _uses_speed(program: Table) -> bool:
    uses = False
    for operation in program:
        uses |= operation.code == SPEED
    return uses


@inline
def _first_stop(
    state: State, group: Group, finder: RootFinder, member: Record, step: float
) -> float:
    """Of the speeds in a member's drags and formulas."""
    scratch, first = group.scratch[member.scratch :], INF
    for exposure in exposures_of(state, member.disk):
        field = state.fields[exposure.field]
        rows = scratch_rows(field)
        if field.kind == FORMULA and not _uses_speed(program_of(state, field)):
            pass
        elif rows and field.kind in (DRAG, FORMULA):
            first = min(first, _stop(finder, scratch[rows - 1].terms, group.head.order - 2, step))
        scratch = scratch[rows:]
    return first


@inline
def _on_table(finder: RootFinder, member: Record, order: int, step: float) -> float:
    if member.grip == STUCK:
        return _exit(finder, member.pulls, order - 2, step, member.deceleration * (1 + SURELY_GOES))
    if member.grip == ON_RAIL:
        heading: Vector = member.heading
        for power in range(order):
            member.speeds[power] = dot(member.velocities[power].term, heading)
        return _stop(finder, member.speeds, order - 1, step)
    return _stop(finder, member.speeds, order - 2, step) if member.grip == CURVING else INF


@inline
def _break(finder: RootFinder, link: Record, tensions: Table, last: int, step: float) -> float:
    if link.breaks_at == INF:
        return INF
    pulled = _closing(finder, tensions, last, step, -1.0, link.breaks_at - tensions[0])
    room = strength_in_compression(link) + tensions[0]
    return min(pulled, _closing(finder, tensions, last, step, 1.0, room))


@inline
def _slackening(group: Group, finder: RootFinder, bond: Record, step: float) -> float:
    a, b, last = group.members[bond.a], group.members[bond.b], group.head.order - 2
    load = (a.strain + b.strain) / (a.inverse_mass + b.inverse_mass)
    margin = SURELY_SLACK * (load + size_within(bond.tensions, 0, last, step))
    return _closing(finder, bond.tensions, last, step, 1.0, max(bond.tensions[0], 0.0) + margin)


@inline
def _snap(group: Group, finder: RootFinder, link: Record, bond: Record, step: float) -> float:
    """A rope that has just gone slack gets a tolerance, or rounding would snap it at once."""
    a, b, order = group.members[bond.a], group.members[bond.b], group.head.order
    bond.apart[order].term = b.positions[order].term - a.positions[order].term
    share = _exit(finder, bond.apart, order, step, link.held)
    if share < INF and bond.is_tight:
        rounding = TOUCHING * link.held + ROUNDOFF * (length(a.position) + length(b.position))
        reach = max(length(bond.apart[0].term), link.held) + rounding
        return _exit(finder, bond.apart, order, step, reach)
    return share


@outline
def first_ending(state: State, group: Group, finder: RootFinder, step: float) -> float:
    """Also sets each bond's `ending`."""
    head, first = group.head, INF
    for member in members_in(group):
        if head.has_fields and member.inverse_mass > 0.0:
            first = min(first, _first_stop(state, group, finder, member, step))
            first = min(first, _on_table(finder, member, head.order, step))
    for bond in bonds_in(group):
        link, bond.ending = state.links[bond.link], INF
        if is_spring(link) or bond.is_taut:
            bond.ending = _break(finder, link, bond.tensions, head.order - 2, step)
        if link.kind == ROPE and bond.is_taut:
            first = min(first, _slackening(group, finder, bond, step))
        elif link.kind == ROPE:
            first = min(first, _snap(group, finder, link, bond, step))
        first = min(first, bond.ending)
    return first
