"""Giving an island its next segments."""

import math

import numpy as np

from liberty.core.constraining import (
    END_ENTRIES,
    break_bond,
    end_constraint,
    entries_to_break,
    follow_cover,
)
from liberty.core.constraints.islands import constraints_of, disks_of, find_island
from liberty.core.language import NONE, Record, inline, outline
from liberty.core.log.writer import has_room
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import norm1
from liberty.core.model.outcomes import (
    BROKEN,
    GOING,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_LOG,
    SHRINKING,
    SINGULAR,
    UNFIT,
)
from liberty.core.model.paths import is_ticked, on_series
from liberty.core.model.state import State
from liberty.core.model.tolerances import TOUCHING, size_of_disk
from liberty.core.obstacles.index import has_surfaces
from liberty.core.progress import (
    AT_SINGULARITY,
    NO_PROGRESS,
    clear_count,
    count_event,
    is_crowded,
    is_zeno,
    shrinks_without_end,
)
from liberty.core.solvers.series.endings import first_ending
from liberty.core.solvers.series.expansion import expand, integrate, travel_in
from liberty.core.solvers.series.gathering import gather_island
from liberty.core.solvers.series.island import SeriesIsland, constraints_in, members_in
from liberty.core.solvers.series.leaps import leap_step
from liberty.core.solvers.series.loading import first_pulls, load_island
from liberty.core.solvers.series.projection import DISTURBED
from liberty.core.solvers.series.steady import accelerates_uniformly, try_rest, uniform_duration
from liberty.core.solvers.series.steps import (
    check_at_end,
    converged_step,
    heading_step,
    rail_step,
    regular_step,
)
from liberty.core.solvers.series.stiffness import stiff_below
from liberty.core.solvers.series.writing import entries_for, write_island, write_motion
from liberty.core.tally import tally
from liberty.core.world import World

# After an impact, a series is made to last about this many times as long as the one before did.
BRIEF = 8.0
# If terms overflow, the unit of time is multiplied by SHRINK, but never goes below LEAST_UNIT.
SHRINK, LEAST_UNIT = 2.0**-24, 1e-200
# A segment is small if it moves its disks by less than SMALL times their size. An island with
# contacts or ropes can go to ticks instead. Its segment is too brief if its pace would move it by
# less than TOO_BRIEF times its size. That counts as SEGMENT_COUNT Zeno events, since it costs as
# much as that many impacts.
SMALL, TOO_BRIEF, SEGMENT_COUNT = 2.0**-4, 2.0**-12, 8
# Beyond this, a position leaves no room for the terms of its series.
LARGEST = 2.0**1000
# Costs of a term, in pair tests: for a disk, an operation, a pair and a bond.
DISK_WORK, OPERATION_WORK, PAIR_WORK, BOND_WORK = 6, 1, 8, 12


@inline
def _power_of_two(time: float) -> float:
    return np.ldexp(1.0, math.frexp(max(time, LEAST_UNIT))[1])


@outline
def _expand_in_range(state: State, island: SeriesIsland, is_brief: bool) -> bool:
    head = island.head
    while not expand(state, island, is_brief):
        head.unit *= SHRINK
        if head.unit < LEAST_UNIT or first_pulls(state, island) != GOING:
            return False
    return True


@outline
def _exact_step(world: World, island: SeriesIsland, step: float) -> float:
    """Returns for how long the series is exact, or 0 if the steps have shrunk without end.

    The series must converge over `step`.
    """
    state, head = world.state, island.head
    now, regular = abs(state.clock.now[0]) / head.unit, regular_step(state, island, 4.0 * step)
    if regular < 4.0 * step and regular <= AT_SINGULARITY * now:
        return 0.0
    step = min(step, regular)
    step = rail_step(island, step) if head.has_table else step
    step = heading_step(island, step) if head.frictions else step
    if not step > NO_PROGRESS * now:
        return 0.0
    share = first_ending(state, island, world.series_roots, step)
    for bond in constraints_in(island):  # bonds that break together, as in a symmetric body, all do
        bond.ending = step * (share if bond.ending <= (1.0 + TOUCHING) * share else INF)
    for member in members_in(island):
        member.first_pull, member.first_twist = member.pulls[0].term, member.twists[0].term
    head.is_cut, step = share < INF, step * min(share, 1.0)
    while not check_at_end(state, island, step):
        step *= 0.5
        if not step > NO_PROGRESS * now or step * head.unit < LEAST_UNIT:
            return 0.0
    return max(step, NO_PROGRESS * now, LEAST_UNIT / head.unit)


@outline
def _end_marked(world: World, island: SeriesIsland) -> int:
    """Ends the constraints whose `ending` is 0. Returns BROKEN, unless the log is short of room.

    Ends that touch are being pulled apart, so they are marked as resolved. Otherwise they could
    meet by rounding, and sticky ones would join and break without end.
    """
    state, entries = world.state, 2 * island.head.members
    for bond in constraints_in(island):
        entries += (
            entries_to_break(state, state.constraints[bond.constraint]) if bond.ending == 0.0 else 0
        )
    if not has_room(world.log, entries):
        return SHORT_OF_LOG
    for member in members_in(island):
        if island.head.is_projected and member.inverse_mass > 0.0:
            write_motion(world, member)
    for bond in constraints_in(island):
        tally(world, state.constraints[bond.constraint], -bond.jolt, 0.0)
        if bond.ending == 0.0 and bond.side < 0.0:
            end_constraint(world, bond.constraint)
        elif bond.ending == 0.0:
            break_bond(world, bond.constraint)
    world.loop.serial += 1
    for member in members_in(island):
        if member.inverse_mass > 0.0:
            world.queue.pending[member.disk].resolved = world.loop.serial
    return BROKEN


@inline
def _marks_opened(world: World, island: SeriesIsland) -> bool:
    """Marks the contacts on selective pieces that let their disks through now. True if any do."""
    is_any = False
    for bond in constraints_in(island):
        bond.ending, disk = INF, island.members[bond.a].disk
        if bond.piece != NONE and world.obstacles.pieces[bond.piece].device != NONE:
            slow = DISTURBED * island.head.pace
            if world.devices.gives_way(world, disk, bond.piece, slow):
                bond.ending, is_any = 0.0, True
    return is_any


@outline
def _follow_covers(world: World) -> int:
    """Moves the island's contacts on to their covers. Returns BROKEN if that has ended one."""
    for row in constraints_of(world.island):
        if world.state.constraints[row].piece != NONE and not follow_cover(world, int(row)):
            if not has_room(world.log, END_ENTRIES):
                return SHORT_OF_LOG
            end_constraint(world, int(row))
            return BROKEN
    return GOING


@inline
def _find_and_load(world: World, island: SeriesIsland, disk: int, unit: float) -> int:
    state, head = world.state, island.head
    find_island(state, world.island, disk)
    outcome = _follow_covers(world) if has_surfaces(state, world.obstacles) else GOING
    outcome = gather_island(world, island) if outcome == GOING else outcome
    if outcome != GOING:
        return outcome
    for other in disks_of(world.island):
        may_chatter = head.may_chatter or (
            head.constraints > 0 and state.bodies[other].sticky > 0.0
        )
        if is_ticked(state, other) or (may_chatter and is_crowded(state, other)):
            return UNFIT
    if not has_room(world.log, entries_for(head)):
        return SHORT_OF_LOG
    least = AT_SINGULARITY * abs(state.clock.now[0])
    head.unit = _power_of_two(max(unit, least)) if unit > 0.0 else 1.0
    outcome = load_island(state, island)
    if outcome == GOING and head.has_conditions and _marks_opened(world, island):
        outcome = BROKEN
    return _end_marked(world, island) if outcome == BROKEN else outcome


@inline
def _is_brief(head: Record, duration: float) -> bool:
    return bool(head.may_chatter and duration * head.pace < TOO_BRIEF * head.length)


@inline
def _count_segment(world: World, head: Record, disk: int, step: float, lasted: float) -> int:
    """Counts a segment toward a stall. The one before has run to its end, after `lasted`."""
    state, travel = world.state, travel_in(head, step)
    is_zeno_event = head.is_cut and is_zeno(state.settings, head.length, travel)
    # With lever arms, a long series may be cut by an impact at its very start, again and again.
    is_brief = _is_brief(head, lasted if head.has_levers else step * head.unit)
    if head.has_levers and lasted * head.pace > SMALL * head.length:
        clear_count(world, disk)  # a linkage takes brief segments at each pose that nearly locks
    if count_event(world, disk, NONE, SEGMENT_COUNT if is_brief else int(is_zeno_event)):
        return RATTLING
    if head.has_fields or head.pairs:
        is_small = travel < SMALL * size_of_disk(state, disk)
        if shrinks_without_end(world, disk, is_small):
            return SHRINKING
    for other in disks_of(world.island):
        if head.constraints and not (head.is_cut or is_brief):
            state.contact_states[other].patience = max(state.contact_states[other].patience - 1, 0)
    return GOING


@inline
def _next_step(
    world: World, island: SeriesIsland, is_new: bool, is_brief: bool
) -> tuple[int, float]:
    """Returns an outcome, and the number of units for which the series hold."""
    state, head = world.state, island.head
    head.is_leaping = False
    head.is_cut, head.stiff_below = False, stiff_below(state, island) if head.constraints else 0.0
    if accelerates_uniformly(island):
        integrate(island, 0)
        duration = uniform_duration(state, island)
        head.is_cut, head.sizes[1], head.sizes[3] = duration < INF, head.pace * head.unit, 0.0
        return GOING, max(duration, NO_PROGRESS * abs(state.clock.now[0]), LEAST_UNIT) / head.unit
    if not _expand_in_range(state, island, is_brief):
        return SINGULAR if head.field != NONE else UNFIT, 0.0
    each = DISK_WORK * head.members + OPERATION_WORK * head.scratch + PAIR_WORK * head.pairs
    world.loop.work += head.order * (each + BOND_WORK * head.constraints + head.matrix)
    step = converged_step(head)
    if try_rest(state, island, step):
        return GOING, INF
    step = leap_step(state, island, step) if head.has_levers and head.rigid else step
    step = 0.0 if is_new and head.stiff_below > 0.0 else _exact_step(world, island, step)
    head.stiff_below = 0.0
    if step == 0.0:
        return UNFIT if head.constraints and not head.is_singular else SINGULAR, 0.0
    return GOING, step


@outline
def restart_island(world: World, island: SeriesIsland, disk: int, age: float) -> int:
    """Gives a disk's island its next segments.

    `age` is that of the disk's last segment if an impact ended it, and otherwise 0. After UNFIT the
    island is left with segments that end now, and so are any disks that it has let go.
    """
    state, head, lasted = world.state, island.head, world.state.series[disk].duration
    outcome = BROKEN
    while outcome == BROKEN:
        if not on_series(state, disk):
            return GOING
        outcome = _find_and_load(world, island, disk, state.series[disk].duration + BRIEF * age)
    if outcome != GOING:
        return outcome
    if not norm1(island.members[0].position) < LARGEST:
        return OVERFLOWED
    outcome, step = _next_step(world, island, lasted == 0.0, age > 0.0)
    if outcome == GOING and lasted > 0.0:
        outcome = _count_segment(world, head, disk, step, lasted)
    # Impacts on one part of a mechanism can open its other contacts, which then strike in turn.
    is_chatter = head.has_levers and age > 0.0 and _is_brief(head, age)
    if outcome == GOING and is_chatter and count_event(world, disk, NONE, SEGMENT_COUNT):
        return RATTLING
    if outcome == GOING:
        write_island(world, island, step)
    return outcome
