"""Giving a group its next segments."""

import math

import numpy as np

from liberty.core.changes import apply, break_bond, change_load, change_mode, change_velocity
from liberty.core.impact.fate import is_rattling
from liberty.core.language import NONE, Record, Vector, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.log.entries import (
    BOND_LOAD,
    EXPANSION,
    POSITION,
    SERIES_TERM,
    TENSION_TERMS,
    VELOCITY,
)
from liberty.core.log.writer import has_room, write_numbers, write_vector
from liberty.core.maths.clock import EPSILON, INF, NEVER, after
from liberty.core.maths.geometry import is_zero, norm1
from liberty.core.maths.polynomials import ORDER
from liberty.core.model.links import count_links, first_link, is_spring, unthread
from liberty.core.model.outcomes import BROKEN, GOING, RATTLING, SHORT_OF_LOG, SINGULAR, UNFIT
from liberty.core.model.paths import free_mode, in_island, is_movable, on_series, velocity_at
from liberty.core.model.state import State
from liberty.core.model.tolerances import TOUCHING, slack_of
from liberty.core.series.endings import first_ending
from liberty.core.series.expansion import expand, lead_of
from liberty.core.series.group import Group, bonds_in, find_group, members_in
from liberty.core.series.loading import first_pulls, is_too_stiff, load_group
from liberty.core.series.steps import converged_step, holds_to_end, rail_step, regular_step
from liberty.core.world import World, now_of

# After an impact a series is made to last about this many times as long as the one before did.
BRIEF = 8.0
# A unit in which the terms overflow shrinks by this factor, but not below the least.
SHRINK, LEAST_UNIT = 2.0**-24, 1e-200
# Steps below this share of the time have shrunk without end; near a singular point, below the next.
NO_PROGRESS, AT_SINGULARITY = 2.0**-96, 2.0**-64
# A group is at rest if a whole step moves no disk by more than so many roundings, or slacks.
AT_REST, AT_REST_IN_SLACKS = 16.0 * EPSILON, 2.0**-30
# Coordinates count as at least this share of the scene's length, above the floor of `lead_of`.
NEAR_ORIGIN = 2.0**-36
# Costs of a term, in pair tests: for a disk, an operation, a pair and a bond.
DISK_WORK, OPERATION_WORK, PAIR_WORK, BOND_WORK = 6, 1, 8, 12


@inline
def _power_of_two(time: float) -> float:
    return np.ldexp(1.0, math.frexp(max(time, LEAST_UNIT))[1])


@inline
def _drift_of(group: Group) -> Vector:
    """The velocity that a group keeps at rest: that of its centre of mass, if nothing holds it."""
    mass, momentum = 0.0, zero(group.members[0].velocity)
    if group.head.is_anchored or group.head.has_fields:
        return momentum
    first = group.members[0].velocity
    for member in members_in(group):
        mass += 1.0 / member.inverse_mass
        momentum += (member.velocity - first) / member.inverse_mass
    return first + momentum / mass


@outline
def _comes_to_rest(state: State, group: Group, step: float) -> bool:
    """Whether all that is left is rounding about an equilibrium. If so, it takes that out."""
    head, drift = group.head, _drift_of(group)
    size = travel = steady = varying = 0.0
    if head.is_stirred or (
        lead_of(state, head, step) > state.settings.length and is_zero(drift) and not head.has_table
    ):
        return False
    for member in members_in(group):
        own, scale = norm1(member.velocity - drift) * head.unit * step, step
        for power in range(2, head.order + 1):
            scale *= step
            term = norm1(member.positions[power].term) * scale
            own, bend = own + term, term * power * (power - 1)
            steady, varying = (
                (max(steady, bend), varying) if power == 2 else (steady, max(varying, bend))
            )
        size, travel = max(size, norm1(member.position)), max(travel, own)
    room = AT_REST * (size + NEAR_ORIGIN * state.settings.length)
    if travel > min(room, AT_REST_IN_SLACKS * slack_of(state.settings)) or varying < 0.25 * steady:
        return False
    for member in members_in(group):
        member.velocity = drift
    head.order = 1
    return True


@outline
def _expand_in_range(state: State, group: Group, is_brief: bool) -> bool:
    head = group.head
    while not expand(state, group, is_brief):
        head.unit *= SHRINK
        if head.unit < LEAST_UNIT or first_pulls(state, group) != GOING:
            return False
    return True


@outline
def _exact_step(world: World, group: Group, step: float) -> float:
    """`step` is one over which the series converges. Gives 0 if it has shrunk without end."""
    state, head = world.state, group.head
    now, regular = abs(state.clock.now[0]) / head.unit, regular_step(state, group, 4.0 * step)
    if regular < 4.0 * step and regular <= AT_SINGULARITY * now:
        return 0.0
    step = min(step, regular)
    step = rail_step(state, group, step) if head.has_table else step
    if not step > NO_PROGRESS * now:
        return 0.0
    share = first_ending(state, group, world.series_roots, step)
    for bond in bonds_in(group):  # those that break together, as in a symmetric body, all do
        bond.ending = step * (share if bond.ending <= (1.0 + TOUCHING) * share else INF)
    for member in members_in(group):
        member.first_pull = member.pulls[0].term
    head.is_cut, step = share < INF, step * min(share, 1.0)
    while not holds_to_end(state, group, step):
        step *= 0.5
        if not step > NO_PROGRESS * now or step * head.unit < LEAST_UNIT:
            return 0.0
    return max(step, NO_PROGRESS * now, LEAST_UNIT / head.unit)


@inline
def _log_member(world: World, head: Record, member: Record, step: float) -> None:
    disk, log, order = member.disk, world.log, head.order
    pending, motion = world.queue.pending[disk], world.state.motions[disk]
    resolved = pending.resolved
    if member.velocity != velocity_at(world.state, disk, now_of(world)):
        change_velocity(world, VELOCITY, disk, member.velocity)
    apply(world, write_numbers(log, EXPANSION, disk, step * head.unit, 0.0))
    if member.position != motion.position:
        apply(world, write_vector(log, POSITION, disk, member.position))
    while order > 1 and is_zero(member.positions[order].term):
        order -= 1
    scale = step
    for power in range(2, order + 1):
        scale *= step
        apply(world, write_vector(log, SERIES_TERM, disk, member.positions[power].term * scale))
    pending.resolved = resolved


@inline
def _log_bond(world: World, head: Record, bond: Record, step: float) -> None:
    """A spring's force and energy follow from its ends. Those of a rod or rope are logged."""
    state, link = world.state, world.state.links[bond.link]
    link.force, link.kick = -bond.first_tension, 0.0
    link.due = after(now_of(world), step * head.unit) if bond.ending == step else NEVER
    if link.bond == NONE or (is_spring(link) and state.loads[link.bond].energy == 0.0):
        return
    change_load(world, BOND_LOAD, link.bond, bond.first_tension, 0.0)
    scale, last = 1.0, head.order - 2 if bond.is_taut else 0
    for power in range(1, last + 1, 2):
        odd = bond.tensions[power] * (scale * step)
        scale *= step * step
        even = bond.tensions[power + 1] * scale if power < last else 0.0
        change_load(world, TENSION_TERMS, link.bond, odd, even)


@outline
def end_series_link(world: World, row: int) -> None:
    """Its ends' series end with it."""
    state, link = world.state, world.state.links[row]
    ends = (link.a, link.b)
    unthread(state, row)
    for disk in ends:
        if on_series(state, disk) and first_link(state, disk) == NONE:
            change_mode(world, disk, free_mode(state, disk))
        elif is_movable(state, disk):
            change_velocity(world, VELOCITY, disk, velocity_at(state, disk, now_of(world)))


@outline
def break_marked(world: World, group: Group) -> int:
    """Breaks the bonds whose `ending` is 0. Returns BROKEN, unless the log is short of room."""
    state, entries = world.state, 0
    for bond in bonds_in(group):
        link = state.links[bond.link]
        if bond.ending == 0.0:
            entries += 1 + 2 * (count_links(state, link.a) + count_links(state, link.b))
    if not has_room(world.log, entries):
        return SHORT_OF_LOG
    for bond in bonds_in(group):
        if bond.ending == 0.0:
            break_bond(world, bond.link, end_series_link)
    return BROKEN


@outline
def _break_under_load(world: World, group: Group) -> int:
    """Ends that touch are being pulled apart. Left unresolved, they could meet by rounding, and
    sticky ones would join and break without end."""
    if break_marked(world, group) != BROKEN:
        return SHORT_OF_LOG
    world.loop.serial += 1
    for bond in bonds_in(group):
        for end in (group.members[bond.a], group.members[bond.b]):
            if bond.ending == 0.0 and end.inverse_mass > 0.0:
                world.queue.pending[end.disk].resolved = world.loop.serial
    return BROKEN


@inline
def _find_and_load(world: World, group: Group, disk: int, lasted: float, wanted: float) -> int:
    state, head = world.state, group.head
    outcome = find_group(state, group, disk)
    if outcome != GOING:
        return outcome
    for member in members_in(group):
        if member.disk != NONE and in_island(state, member.disk):
            return UNFIT
    if not has_room(world.log, (ORDER + 3) * head.members + (ORDER // 2 + 1) * head.bonds):
        return SHORT_OF_LOG
    unit = max(lasted + wanted, AT_SINGULARITY * abs(state.clock.now[0]))
    head.unit = _power_of_two(unit) if lasted + wanted > 0.0 else 1.0
    outcome = load_group(state, group, lasted)
    return _break_under_load(world, group) if outcome == BROKEN else outcome


@outline
def restart_group(world: World, group: Group, disk: int, age: float) -> int:
    """`age` is that of the disk's last segment if an impact has ended it, or else 0.

    After BROKEN or UNFIT the group is left as it was, with segments that end now.
    """
    state, head, lasted = world.state, group.head, world.state.series[disk].duration
    outcome = _find_and_load(world, group, disk, lasted, BRIEF * age)
    if outcome != GOING:
        return outcome
    is_stiff = lasted == 0.0 and head.bonds > 0 and is_too_stiff(state, group)
    if not _expand_in_range(state, group, age > 0.0):
        return SINGULAR if head.field != NONE else UNFIT
    each = DISK_WORK * head.members + OPERATION_WORK * head.scratch + PAIR_WORK * head.pairs
    world.loop.work += head.order * (each + BOND_WORK * head.bonds + head.matrix)

    step, head.is_cut = converged_step(state, head), False
    if _comes_to_rest(state, group, step):
        step = INF
    elif is_stiff:
        return UNFIT
    else:
        step = _exact_step(world, group, step)
    if step == 0.0:
        return UNFIT if head.bonds and not head.is_singular else SINGULAR
    if lasted > 0.0 and is_rattling(state, lead_of(state, head, step) if head.is_cut else INF):
        return RATTLING
    for member in members_in(group):
        if member.inverse_mass > 0.0:
            _log_member(world, head, member, step)
            if lasted > 0.0 and len(state.contact_states):
                state.contact_states[member.disk].patience = 0
    for bond in bonds_in(group):
        _log_bond(world, head, bond, step)
    return GOING
