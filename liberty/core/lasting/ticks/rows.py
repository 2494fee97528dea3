"""The solve for an island's true velocities: a row for each contact, rod, rope and spring."""

import numpy as np

from liberty.core.constraints.friction import rolling_arms, sliding_arms, slip_response
from liberty.core.constraints.rows import add_friction, add_row, frictions_of, set_law
from liberty.core.constraints.solver import solve
from liberty.core.language import NONE, Record, inline, outline
from liberty.core.lasting.ticks.island import BOND, ROUGH, SMOOTH, TickedIsland, lead_at, span_of
from liberty.core.lasting.ticks.springs import RIGID_SHARE, keep_stretch, spring_law
from liberty.core.maths.axial import across
from liberty.core.maths.clock import INF, between
from liberty.core.model.links import (
    is_rigid_on_ticks,
    is_spring,
    share_of_strength,
    strength_in_compression,
    strongest_jolt,
)
from liberty.core.model.state import CONTACT, ROD, ROPE, State
from liberty.core.model.tolerances import HAIRLINE
from liberty.core.response.pair import combined
from liberty.core.tally import tally
from liberty.core.world import World

# A solve takes at most this many sweeps, or more if that is within ROW_VISITS and no direct solve
# may follow. Before one that rigid bonds will need, it takes only the last.
SWEEPS, ROW_VISITS, FEW_SWEEPS = 20, 12_000, 3
# A stack that is built at rest has no forces to start from, and falls if its first solve is rough.
FIRST_SWEEPS, FIRST_VISITS = 20_000, 5_000_000
# Neighbouring rows wait for each other's results, so rows are dealt out in up to so many lanes.
LANES = 16


@inline
def _deal_rows(island: TickedIsland) -> int:
    """Orders the rows: bonds, then smooth contacts, then rough ones. Returns their number."""
    totals, count = island.totals, 0
    lanes = min(max(totals.constraints // LANES, 1), LANES)
    length = (totals.constraints + lanes - 1) // lanes
    for sort in (BOND, SMOOTH, ROUGH):
        island.system.head.smooth = count
        for step in range(length if totals.sorts >> sort & 1 else 0):
            for index in range(step, totals.constraints, length):
                island.sources[count] = index
                count += island.constraints[index].sort == sort
    return count


@inline
def _set_turning(state: State, island: TickedIsland, constraint: Record, link: Record) -> None:
    """Forces may be far ahead, after a hit has cut a tick short. The paths never are.

    A rigid bond counts as having turned as far as it will. So it does no work, however uneven
    the ticks are.
    """
    totals, lead = island.totals, lead_at(island, constraint)
    bend = 0.0 if totals.is_plastic else constraint.curvature * constraint.passing2
    constraint.to_turn = min(lead, totals.lead) * bend
    is_even = lead > totals.lead
    if is_rigid_on_ticks(link):
        mover = link.a if constraint.a < totals.disks else link.b
        age = between(state.motions[mover].start, state.clock.now)
        constraint.most_turned = max(age, totals.duration) * bend
        is_even |= link.kick > 0.0 and not totals.is_leaving
    constraint.turned = constraint.to_turn if is_even else (constraint.kick - lead) * bend


@inline
def _restitution_of(world: World, constraint: Record, link: Record) -> float:
    state = world.state
    if constraint.piece != NONE:
        other = world.obstacles.pieces[constraint.piece].restitution
    else:
        other = state.bodies[link.b].restitution
    return combined(state.bodies[link.a].restitution, other, state.settings.restitution)


@inline
def _contact_row(world: World, island: TickedIsland, row: Record, constraint: Record) -> None:
    """The step may close the gap, but go no deeper. A contact that is too fast for that rebounds.

    One that opens as fast may be turned back likewise, or the others' rebounds would make energy.
    """
    totals, link = island.totals, world.state.links[constraint.link]
    aim, opening = (
        -max(constraint.gap, 0.0) / totals.duration,
        constraint.opening - constraint.turned,
    )
    if abs(opening) > totals.slow and not totals.is_plastic:
        restitution, totals.rebounds = _restitution_of(world, constraint, link), True
        aim = (1.0 - restitution) * aim - restitution * opening
    set_law(row, aim - constraint.to_turn, 0.0, 0.0, INF)


@inline
def _add_friction(island: TickedIsland, index: int, constraint: Record, link: Record) -> None:
    """Coulomb's law can allow both standing and collapsing. From rest, impulses are projected
    onto the friction cone instead of clipped, which finds a way to stand if there is one."""
    row, a, b = (
        island.system.rows[index],
        island.scratch[constraint.a],
        island.scratch[constraint.b],
    )
    guess, coefficient = (
        constraint.kick * across(link.friction_force, row.normal),
        constraint.friction,
    )
    friction = add_friction(
        island.system, index, sliding_arms(a.radius, b.radius), coefficient, guess
    )
    if island.totals.is_resting:
        pressing = coefficient * row.mass
        friction.bracing = pressing / (friction.mass + coefficient * pressing)
        if link.force > 0.0 and constraint.gap < HAIRLINE * link.slop:
            # In the cone a gap is leave to slip, again at every tick.
            row.aim += max(constraint.gap, 0.0) / island.totals.duration


@inline
def _add_roller(island: TickedIsland, index: int, constraint: Record, link: Record) -> None:
    bodies, a, b = island.system.bodies, island.scratch[constraint.a], island.scratch[constraint.b]
    arms = rolling_arms(a.radius, INF if link.b == NONE else b.radius)
    if slip_response(bodies[constraint.a], bodies[constraint.b], arms) > 0.0:
        guess = constraint.kick * across(link.rolling_force, constraint.normal)
        add_friction(island.system, index, arms, constraint.rolling_resistance, guess)


@inline
def _within(value: float, most: float) -> float:
    return min(max(value, -most), most)


@inline
def _aims_straight(island: TickedIsland) -> bool:
    """Whether rods and ropes only stop their stretching, with no regard to their turning."""
    return island.totals.is_leaving or island.totals.is_plastic


@inline
def _rod_aim(island: TickedIsland, constraint: Record) -> float:
    """For the step to end along the tangent. What the last one missed that by is turned back, as a
    stiff spring would turn it, and so keeps its energy. Any more comes from a plastic jolt."""
    missed, most = constraint.opening - constraint.turned, island.totals.slow
    most = 0.0 if _aims_straight(island) else most + 2.0 * constraint.most_turned
    damped = (2.0 - 1.0 / RIGID_SHARE) * _within(missed, min(island.totals.slow, most))
    return damped - constraint.to_turn - _within(missed, most)


@inline
def _rope_aim(island: TickedIsland, constraint: Record, link: Record) -> float:
    """The step of a slack one ends within its length."""
    if link.force < 0.0 and constraint.gap > -HAIRLINE * link.slop:
        return _rod_aim(island, constraint)
    time, distance = island.totals.duration, link.length + constraint.gap
    square = max(distance, link.length) * max(distance, link.length)
    aside = 0.0 if _aims_straight(island) else constraint.passing2 * time * time
    return (np.sqrt(max(square - aside, 0.25 * square)) - distance) / time


@inline
def _bond_row(island: TickedIsland, row: Record, constraint: Record, link: Record) -> None:
    """A rigid one bears its strength for the tick, and a jolt besides."""
    span, compliance = span_of(island, link, constraint.kick), 0.0
    pulled, pushed = link.breaks_at * span, strength_in_compression(link) * span
    if is_rigid_on_ticks(link) and link.breaks_at < INF:
        jolt = strongest_jolt(link, link.breaks_at, row.weight)
        pulled, pushed = pulled + jolt, pushed + jolt
    if link.kind == ROD:
        aim = _rod_aim(island, constraint)
    elif link.kind == ROPE:
        aim, pushed = _rope_aim(island, constraint, link), 0.0
    else:
        aim, compliance = spring_law(island, constraint, link)
    if compliance < INF:
        set_law(row, aim, compliance, -pulled, pushed)
    else:
        set_law(row, 0.0, 0.0, 0.0, 0.0)


@inline
def _fill_rows(world: World, island: TickedIsland, count: int) -> None:
    """The last forces are the first guess."""
    system, links, totals = island.system, world.state.links, island.totals
    system.head.rows = system.head.frictions = totals.cold = resisted = 0
    for index in range(count):
        constraint = island.constraints[island.sources[index]]
        link, row = (
            links[constraint.link],
            add_row(system, constraint.a, constraint.b, constraint.normal),
        )
        constraint.kick = max(island.scratch[constraint.a].kick, island.scratch[constraint.b].kick)
        row.impulse = constraint.kick * link.force
        _set_turning(world.state, island, constraint, link)
        totals.cold += not is_spring(link) and link.kick == 0.0
        resisted += constraint.rolling_resistance > 0.0
        if link.kind == CONTACT:
            _contact_row(world, island, row, constraint)
        else:
            _bond_row(island, row, constraint, link)
        if constraint.sort == ROUGH:
            _add_friction(island, index, constraint, link)
    for index in range(count if resisted else 0):
        constraint = island.constraints[island.sources[index]]
        if constraint.rolling_resistance > 0.0:
            _add_roller(island, index, constraint, links[constraint.link])


@inline
def sweeps_for(island: TickedIsland) -> int:
    if island.totals.is_direct:
        return FEW_SWEEPS if island.totals.rigid else SWEEPS
    return max(SWEEPS, ROW_VISITS // max(island.system.head.rows, 1))


@outline
def solve_velocities(world: World, island: TickedIsland, tolerance: float) -> float:
    """Gives the bodies their velocities for the tick, and returns the residual."""
    totals, count = island.totals, _deal_rows(island)
    _fill_rows(world, island, count)
    sweeps = sweeps_for(island)
    if totals.is_resting and 2 * totals.cold > count > 0 == totals.rigid:
        sweeps = max(sweeps, min(FIRST_VISITS // count, FIRST_SWEEPS))
    residual = solve(island.system, sweeps, totals.is_direct, tolerance)
    for index in range(count):
        constraint, impulse = (
            island.constraints[island.sources[index]],
            island.system.rows[index].impulse,
        )
        link = world.state.links[constraint.link]
        span = span_of(island, link, constraint.kick)
        constraint.force = (1.0 - constraint.kick / span) * link.force + impulse / span
    return residual


@inline
def _keep_bond(island: TickedIsland, row: Record, constraint: Record, link: Record) -> None:
    """It breaks at its bound, or once it has been beyond its strength for two ticks."""
    is_over = share_of_strength(link, -link.force) >= 1.0
    is_at_bound = row.impulse <= row.least < 0.0 or row.impulse >= row.most > 0.0
    constraint.breaks, link.is_overloaded = is_at_bound or (is_over and link.is_overloaded), is_over
    island.totals.is_stirred |= constraint.breaks
    if is_spring(link):
        keep_stretch(island, row, constraint, link)


@outline
def keep_forces(world: World, island: TickedIsland, tolerance: float) -> None:
    """Of a solve that has been accepted."""
    state, system, island.shared.vibration = world.state, island.system, 0.0
    for friction in frictions_of(system):
        constraint = island.constraints[island.sources[friction.row]]
        link = state.links[constraint.link]
        span = span_of(island, link, constraint.kick)
        if friction.centres > 0.0:
            link.friction_force += (friction.impulse - constraint.kick * link.friction_force) / span
        else:
            link.rolling_force += (friction.impulse - constraint.kick * link.rolling_force) / span
        island.scratch[constraint.a].is_rubbed |= constraint.force > 0.0
        island.scratch[constraint.b].is_rubbed |= constraint.force > 0.0
    for index in range(system.head.rows):
        row, constraint = system.rows[index], island.constraints[island.sources[index]]
        link = state.links[constraint.link]
        link.force = constraint.force
        tally(world, link, row.impulse, constraint.gap)
        if link.kind == CONTACT:
            link.idle = 0.0 if row.impulse * row.weight > tolerance else link.idle + constraint.kick
        else:
            _keep_bond(island, row, constraint, link)
        link.kick = constraint.kick
