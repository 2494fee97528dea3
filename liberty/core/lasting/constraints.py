"""The two solves of a tick: the true velocities, then a push that only removes overlap."""

import numpy as np

from liberty.core.compile import NONE, Record, Table, inline, outline
from liberty.core.compile.vectors import zero
from liberty.core.lasting.gauss_seidel import (
    apply,
    chord_speed,
    opening_speed,
    passing_speed,
    solve,
)
from liberty.core.lasting.island import Island, grips_of
from liberty.core.model.clock import INF
from liberty.core.model.geometry import cross, dot
from liberty.core.model.links import is_spring
from liberty.core.model.springs import (
    energy_from_force,
    spring_energy,
    spring_force,
    spring_stiffness,
)
from liberty.core.model.state import CONTACT, GHOST, ROD, ROPE

# A solve takes at most this many sweeps, or more if that is within ROW_VISITS.
SWEEPS, PUSH_SWEEPS, ROW_VISITS = 20, 10, 12_000
MOST_SWEEPS = 400
# A stack that is built at rest has no forces to start from, and falls if its first solve is rough.
FIRST_SWEEPS, FIRST_VISITS = 20_000, 5_000_000
# Neighbouring rows wait for each other's results, so rows are dealt out in this many lanes.
LANES = 4
# A spring that would go through over √RIGID radians in a tick is beyond what the sweeps can finish.
# It recovers from the stretch that this leaves more gently, or the recovery would add energy.
RIGID, EXTRA_DRAG = 25.0, 2.0
# A stiff spring acts for at least this share of a tick.
STIFF_KICK = 0.5
# Leapfrog heats up when its ticks are irregular. This implicit share at those outweighs that.
JOLTED = 0.5
# At rest, a loaded contact that is open by less than this many slacks counts as closed.
HAIRLINE = 0.1
# The push leaves contacts this deep, in slacks, so that they stay closed.
RESTING_DEPTH = 0.25
# In a tick it removes this share of the rest, but no more than so many slacks.
PUSH_SHARE, MOST_PUSH = 0.2, 0.1


@inline
def _deal_rows(island: Island, links: Table) -> None:
    """Orders the rows: bonds, then smooth contacts, then rough ones."""
    totals = island.totals
    lanes = LANES if totals.constraints >= 16 * LANES else 1
    length, totals.rows = (totals.constraints + lanes - 1) // lanes, 0
    for group in range(3):
        totals.plain = totals.rows
        for step in range(length):
            for index in range(step, totals.constraints, length):
                row = island.constraints[index].link
                if row != NONE and links[row].kind != GHOST:
                    link = links[row]
                    if group == (link.kind == CONTACT) * (1 + (link.friction > 0.0)):
                        island.sources[totals.rows] = index
                        totals.rows += 1


@inline
def _rigid(row: Record, aim: float, least: float, most: float) -> None:
    row.mass, row.aim, row.least, row.most = 1.0 / row.weight, aim, least, most
    row.bias = row.softness = row.swing = 0.0


@inline
def _contact_row(
    island: Island, row: Record, constraint: Record, link: Record, tick: float, slack: float
) -> None:
    bodies = island.bodies
    _rigid(row, -max(constraint.gap, 0.0) / tick, 0.0, INF)
    if constraint.curvature < 0.0:  # a step along a ring must end on it, or it would lose speed
        swing = -1.0 / (constraint.curvature * tick)
        row.aim += swing - chord_speed(swing, passing_speed(bodies, row))
    row.grip_mass = 1.0 / (row.weight + bodies[row.a].rim_mobility + bodies[row.b].rim_mobility)
    row.friction = link.friction
    # Coulomb's law can allow both standing and collapsing. From rest, impulses are projected
    # onto the friction cone instead of clipped, which finds a way to stand if there is one.
    bracing = link.friction * row.mass / (row.grip_mass + link.friction * link.friction * row.mass)
    row.bracing = bracing if island.totals.is_resting else 0.0
    if row.bracing > 0.0 and link.force > 0.0 and constraint.gap < HAIRLINE * slack:
        row.aim = max(row.aim, 0.0)  # in the cone a gap is leave to slip, again at every tick


@inline
def _rod_row(row: Record, constraint: Record, link: Record, tick: float) -> None:
    """The step keeps the present distance, or a slack rope within its length."""
    distance, strength = link.length + constraint.gap, link.breaks_at * max(constraint.kick, tick)
    _rigid(row, -distance / tick, -strength, strength if link.kind == ROD else 0.0)
    row.swing = (distance if link.kind == ROD else max(distance, link.length)) / tick


@inline
def _spring_row(island: Island, row: Record, constraint: Record, link: Record, tick: float) -> None:
    """A soft spring is leapfrog and keeps its energy. A stiff one is implicit and stable."""
    a, b = island.scratch[constraint.a], island.scratch[constraint.b]
    phase2 = tick * tick * (a.stiffness + b.stiffness)
    extra = EXTRA_DRAG * max(1.0 - RIGID / phase2, 0.0)
    constraint.implicit = max(1.0 - 1.0 / phase2, 0.0) + extra
    constraint.is_stiff = phase2 > 1.0
    if (
        constraint.is_stiff
    ):  # over a short kick it would not be implicit, and show the solver's error
        constraint.kick = max(constraint.kick, STIFF_KICK * tick)
    if island.totals.is_jolted:
        constraint.implicit = max(constraint.implicit, JOLTED)
    damped = max(1.0 - 1.0 / (tick * (a.damping + b.damping)), 0.5)
    force, stiffness = spring_force(link, constraint.gap), spring_stiffness(link, constraint.gap)
    force += link.damping * (1.0 - damped) * constraint.opening
    drag = constraint.kick * (constraint.implicit * tick * stiffness + link.damping * damped)
    row.softness = 1.0 / (1.0 + drag * row.weight)
    row.mass, row.bias = drag * row.softness, -constraint.kick * force * row.softness
    row.aim = row.swing = 0.0
    row.least, row.most = -link.breaks_at * constraint.kick, link.breaks_at * constraint.kick


@inline
def _fill_rows(island: Island, links: Table, tick: float, slack: float) -> None:
    bodies, scratch, rows = island.bodies, island.scratch, island.rows[: island.totals.rows]
    for index in range(len(rows)):
        row, constraint = rows[index], island.constraints[island.sources[index]]
        link = links[constraint.link]
        row.a, row.b, row.normal = constraint.a, constraint.b, constraint.normal
        row.weight = bodies[constraint.a].mobility + bodies[constraint.b].mobility
        constraint.kick = max(scratch[constraint.a].kick, scratch[constraint.b].kick)
        # The last forces are the first guess, but for springs, which that would make ring.
        warm = constraint.kick if not is_spring(link) else 0.0
        row.impulse, row.grip = warm * link.force, warm * link.friction_force
        island.totals.cold += not is_spring(link) and link.kick == 0.0
        if link.kind == CONTACT:
            _contact_row(island, row, constraint, link, tick, slack)
        elif not is_spring(link):
            _rod_row(row, constraint, link, tick)
        else:
            _spring_row(island, row, constraint, link, tick)
    for row in rows:
        apply(bodies, row, row.impulse, row.grip)


@inline
def _spare_energy(island: Island, links: Table, creep: float) -> float:
    """How much energy a solve may add: what the springs hold. It is no matter unless one is rigid.

    They may always recover at the speed `creep`.
    """
    totals, spare, has_rigid = island.totals, 0.0, False
    for index in range(totals.rows):
        constraint = island.constraints[island.sources[index]]
        link = links[constraint.link]
        if is_spring(link) and link.stiffness > 0.0:
            has_rigid |= constraint.implicit > 1.0
            is_new = link.kick == 0.0
            spare += spring_energy(link, constraint.gap) if is_new else energy_from_force(link)
    for body in island.bodies[: totals.disks]:
        spare += 0.5 * creep * creep / body.mobility
    return spare if has_rigid else INF


@inline
def _refuse_energy(island: Island, spare: float) -> None:
    """Scales the impulses down if an unfinished solve has added more energy than `spare`."""
    totals, bodies, scratch = island.totals, island.bodies, island.scratch
    rows, square, work = island.rows[: totals.rows], 0.0, 0.0
    for index in range(totals.disks):
        body, old = bodies[index], scratch[index]
        change, turn = body.velocity - old.velocity, body.rim - old.rim
        square += dot(change, change) / body.mobility
        square += turn * turn / body.rim_mobility if turn != 0.0 else 0.0
    for row in rows:
        a, b = scratch[row.a], scratch[row.b]
        velocity = b.velocity - a.velocity
        work += row.impulse * (max(row.aim, 0.0) - dot(velocity, row.normal))
        work += row.grip * (cross(velocity, row.normal) + a.rim + b.rim)
    for grip in grips_of(island):
        work -= dot(grip.impulse, scratch[grip.body].velocity)
    if square > 2.0 * (work + spare):
        share = (work + np.sqrt(work * work + 2.0 * spare * square)) / square if square > 0 else 0.0
        for row in rows:
            apply(bodies, row, (share - 1.0) * row.impulse, (share - 1.0) * row.grip)
            row.impulse, row.grip = share * row.impulse, share * row.grip


@inline
def _sweeps(least: int, rows: int) -> int:
    return min(max(least, ROW_VISITS // max(rows, 1)), MOST_SWEEPS)


@outline
def solve_velocities(
    island: Island, links: Table, tick: float, slack: float, tolerance: float
) -> int:
    """Gives the bodies their velocities for the tick. Returns the number of rows visited."""
    totals = island.totals
    totals.cold = 0
    _deal_rows(island, links)
    _fill_rows(island, links, tick, slack)
    rows = island.rows[: totals.rows]
    sweeps = _sweeps(SWEEPS, len(rows))
    if totals.is_resting and 2 * totals.cold > len(rows) > 0:
        sweeps = max(sweeps, min(FIRST_VISITS // len(rows), FIRST_SWEEPS))
    sweeps = solve(island.bodies, rows, totals.plain, grips_of(island), sweeps, tolerance)
    spare = _spare_energy(island, links, 0.25 * slack / tick) if totals.bonds else 0.0
    if spare < INF:
        _refuse_energy(island, spare)
    return sweeps * len(rows)


@inline
def _push_speed(excess: float, slack: float, tick: float) -> float:
    return min(PUSH_SHARE * excess, MOST_PUSH * slack) / tick


@outline
def solve_push(island: Island, links: Table, tick: float, slack: float, tolerance: float) -> int:
    """Moves the velocities to the scratch, and leaves the push in the bodies. Spoils the rows."""
    totals, bodies, count, worst = island.totals, island.bodies, 0, 0.0
    for index in range(totals.rows):
        constraint = island.constraints[island.sources[index]]
        kind, old, row = links[constraint.link].kind, island.rows[index], island.rows[count]
        if is_spring(links[constraint.link]):
            continue
        opening = opening_speed(bodies, old)
        row.a, row.b, row.normal, row.weight = old.a, old.b, old.normal, old.weight
        row.impulse = 0.0
        if kind == CONTACT:
            bulge = (
                0.5
                * min(constraint.curvature, 0.0)
                * constraint.passing
                * constraint.passing
                * tick
            )
            excess = -(constraint.gap + (opening + bulge) * tick) - RESTING_DEPTH * slack
            aim = _push_speed(excess, slack, tick) if excess > 0.0 else excess / tick
            _rigid(row, aim, 0.0, INF)
        elif kind == ROPE:
            excess = constraint.gap + opening * tick if constraint.gap < 0.0 else constraint.gap
            aim = -_push_speed(excess, slack, tick) if excess > 0 else -excess / tick
            _rigid(row, aim, -INF, 0.0)
        else:
            excess = abs(constraint.gap)
            _rigid(row, -np.sign(constraint.gap) * _push_speed(excess, slack, tick), -INF, INF)
        count, worst = count + 1, max(worst, excess)
    for index in range(totals.bodies):
        body, scratch = bodies[index], island.scratch[index]
        scratch.velocity, scratch.rim, body.velocity = body.velocity, body.rim, zero(body.velocity)
    if worst <= tolerance * tick:
        return 0
    sweeps = _sweeps(PUSH_SWEEPS, count)
    return count * solve(bodies, island.rows[:count], count, island.grips[:0], sweeps, tolerance)
