"""Readying a group for its series: on its rods, with its ropes sorted out and its first pulls."""

import numpy as np

from liberty.core.language import Record, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.clock import INF, is_same
from liberty.core.maths.geometry import dot, is_zero, length, norm1
from liberty.core.model.links import is_spring, strength_in_compression
from liberty.core.model.outcomes import BROKEN, GOING, SHORT_OF_GROUP, SINGULAR, UNFIT
from liberty.core.model.paths import is_curving
from liberty.core.model.springs import spring_stiffness
from liberty.core.model.state import ROPE, State
from liberty.core.model.time_scales import natural_tick
from liberty.core.model.tolerances import CREEP, slack_of
from liberty.core.series.bonds import aim_rods, has_coincident_ends, is_harmonic, keep_rods
from liberty.core.series.expansion import first_forces, round_off_balance
from liberty.core.series.formulas import LOST
from liberty.core.series.group import Group, bonds_in, members_in
from liberty.core.series.rods import (
    CLEARLY,
    excess_of,
    find_tight,
    hold,
    mobility_of,
    restore_lengths,
    worst_stretch,
)
from liberty.core.series.table import choose_grip

# A velocity that has fallen to this share of the terms of its series has stopped.
STOPPED = 2.0**-48
# So has one that a table would stop within this share of the time, which the clock could not tell.
AT_ONCE = 2.0**-70
# Rods that are off by more roundings than this are not put right at once, but pulled in by ticks.
FAR_OFF = 2.0**16
# A body is too stiff if its springs' number × their fastest rate × its pace is above this.
STIFFEST = 1024.0
# Its pace is the time in which a disk of it moves by this many slacks, if its pulls are not faster.
PACE_SLACKS = 16.0
# Rods lock if one carries this many times what the whole body's motion and forces account for.
LOCKED = 1024.0


@inline
def _round_off_stop(state: State, member: Record) -> None:
    if norm1(member.velocity) < member.deceleration * AT_ONCE * abs(state.clock.now[0]):
        member.velocity = zero(member.velocity)
    if not is_curving(state, member.disk) or state.series[member.disk].order == 1:
        return
    series, size = state.series[member.disk], 0.0
    for power in range(2, series.order + 1):
        size += power * norm1(series.terms[power - 2].term)
    if norm1(member.velocity) * series.duration <= STOPPED * size:
        member.velocity = zero(member.velocity)


@inline
def _share_of_strength(link: Record, tension: float) -> float:
    return max(tension / link.breaks_at, -tension / strength_in_compression(link))


@outline
def mark_broken_by_blow(state: State, group: Group) -> bool:
    """Takes the rods' `pull` for impulses, which count as forces that last a natural tick.

    Of those that are beyond their strength, the worst break: they get an `ending` of 0.
    """
    worst = 0.0
    for bond in bonds_in(group):
        link, bond.ending = state.links[bond.link], 0.0  # for now, the share of its strength
        if bond.is_taut and link.breaks_at < INF:
            a, b = group.members[bond.a], group.members[bond.b]
            speed = max(
                length(a.velocity), length(b.velocity), abs(bond.pull) * mobility_of(group, bond)
            )
            disk = a.disk if a.inverse_mass > 0.0 else b.disk
            tick = min(natural_tick(state, disk, state.clock.now, speed), state.settings.max_tick)
            bond.ending = _share_of_strength(link, bond.pull / tick)
            worst = max(worst, bond.ending)
    for bond in bonds_in(group):
        bond.ending = 0.0 if worst > 1.0 and bond.ending >= (1.0 - 1e-9) * worst else INF
    return worst > 1.0


@inline
def _is_chattering(state: State, group: Group, size: float, lasted: float) -> bool:
    """Whether a rope has snapped taut with next to no room. Such snaps come ever faster."""
    for bond in bonds_in(group):
        if bond.is_taut and state.links[bond.link].kind == ROPE:
            speed = bond.pull * mobility_of(group, bond)
            if speed > CLEARLY * size and 0.0 < speed * lasted <= CREEP * slack_of(state.settings):
                return True
    return False


@outline
def _put_on_rods(state: State, group: Group, lasted: float) -> int:
    """A rope that snaps taut, or a rod that a kick would stretch, takes a plastic impulse."""
    if worst_stretch(state, group) > FAR_OFF or not restore_lengths(state, group):
        return UNFIT
    for member in members_in(group):
        member.free = member.velocity
    for bond in bonds_in(group):
        bond.aim = 0.0
    size = hold(state, group)
    if np.isnan(size) or _is_chattering(state, group, size, lasted):
        return UNFIT
    for bond in bonds_in(group):
        if bond.is_taut and abs(excess_of(group, bond)) > CLEARLY * size:
            return UNFIT
        bond.is_tight = bond.is_tight and excess_of(group, bond) >= -CLEARLY * size
    if mark_broken_by_blow(state, group):
        return BROKEN
    for member in members_in(group):
        if not (is_zero(member.velocity) and norm1(member.change) <= LOST * size):
            member.velocity = member.change
    return GOING


@inline
def _is_locked(state: State, group: Group) -> bool:
    """As a chain is that is pulled straight. It would quiver ever faster, on ever shorter steps."""
    forces = motion = 0.0
    for member in members_in(group):
        if member.inverse_mass > 0.0:
            forces += length(member.free) / member.inverse_mass
            motion += dot(member.velocity, member.velocity) / member.inverse_mass
    for bond in bonds_in(group):
        accounted = forces + motion / state.links[bond.link].held
        if bond.is_taut and abs(bond.pull) > LOCKED * accounted:
            return True
    return False


@outline
def first_pulls(state: State, group: Group) -> int:
    """Term 0 of all pulls, in the head's `unit`."""
    head = group.head
    for member in members_in(group):
        member.positions[0].term, member.velocities[0].term = member.position, member.velocity
    first_forces(state, group, state.clock.now)
    if head.is_singular or has_coincident_ends(state, group):
        return SINGULAR if head.is_singular else UNFIT
    if head.rigid:
        aim_rods(group, 0)
        if np.isnan(hold(state, group)) or _is_locked(state, group):
            return UNFIT
        keep_rods(group, 0)
    round_off_balance(group)
    for member in members_in(group):
        choose_grip(member, state.settings.length)
    return GOING


@inline
def _mark_broken_by_force(state: State, group: Group) -> bool:
    breaks = False
    for bond in bonds_in(group):
        link = state.links[bond.link]
        carries = bond.is_taut or (is_spring(link) and not is_harmonic(link))
        bond.first_tension = bond.tensions[0] if carries else 0.0
        is_due = _share_of_strength(link, bond.first_tension) >= 1.0 or is_same(
            link.due, state.clock.now
        )
        bond.ending = 0.0 if is_due and link.breaks_at < INF else INF
        breaks |= bond.ending == 0.0
    return breaks


@outline
def load_group(state: State, group: Group, lasted: float) -> int:
    """Comes after `find_group`. `lasted` is the duration of a segment that has run to its end.

    If it returns BROKEN, the bonds that break have an `ending` of 0.
    """
    head = group.head
    for member in members_in(group):
        if head.has_fields and member.inverse_mass > 0.0:
            _round_off_stop(state, member)
    if head.bonds and not find_tight(state, group):
        return SHORT_OF_GROUP
    if head.rigid and head.has_table:  # what the table holds and what the rods do is undecided
        return UNFIT
    outcome = _put_on_rods(state, group, lasted) if head.rigid else GOING
    outcome = first_pulls(state, group) if outcome == GOING else outcome
    return BROKEN if outcome == GOING and _mark_broken_by_force(state, group) else outcome


@outline
def is_too_stiff(state: State, group: Group) -> bool:
    """Whether its springs would cost many segments, yet hardly stretch. Needs the first pulls."""
    members, springs, rate, pace = group.members, 0, 0.0, INF
    slack = slack_of(state.settings)
    for member in members_in(group):
        member.stiffness = member.damping = 0.0
        if member.inverse_mass > 0.0:
            pull = max(length(member.pulls[0].term), length(member.applied[0].term))
            pace = min(pace, np.sqrt(0.25 * slack / pull))
        pace = min(pace, PACE_SLACKS * slack / length(member.velocity))
    for bond in bonds_in(group):
        link = state.links[bond.link]
        if is_spring(link):
            stiffness = spring_stiffness(link, length(bond.apart[0].term) - link.length)
            for end in (members[bond.a], members[bond.b]):
                end.stiffness += stiffness * end.inverse_mass
                end.damping += link.damping * end.inverse_mass
            springs += 1
    for bond in bonds_in(group):
        a, b = members[bond.a], members[bond.b]
        rate = max(rate, np.sqrt(a.stiffness + b.stiffness) + (a.damping + b.damping))
    return springs > 0 and springs * rate * pace > STIFFEST
