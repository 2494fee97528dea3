"""The second solve of a tick, a split impulse: a *push* out of overlap that never becomes speed."""

import numpy as np

from liberty.core.constraints.rows import add_row, opening_speed, set_law
from liberty.core.constraints.solver import solve
from liberty.core.language import Record, Table, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.lasting.ticks.gain import MOST_GAIN
from liberty.core.lasting.ticks.island import TickedIsland, lead_at
from liberty.core.lasting.ticks.rows import sweeps_for
from liberty.core.lasting.ticks.springs import stretch_after
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, length
from liberty.core.model.links import is_rigid_on_ticks
from liberty.core.model.state import CONTACT, ROPE, State
from liberty.core.model.tolerances import HAIRLINE

# It leaves contacts this many slops deep, so that they stay closed.
RESTING_DEPTH = 0.25
# In a tick it removes this share of the rest, but no more than so many slops. For a contact, that
# limit is for a natural tick, or the short ticks of a shock would throw a pile apart.
PUSH_SHARE, MOST_PUSH = 0.2, 0.1


@inline
def _excess_of(island: TickedIsland, constraint: Record, link: Record, opening: float) -> float:
    """How much too deep a contact will be at the next tick, or how much too long a bond is."""
    time, near = island.totals.duration, 0.5 * HAIRLINE * link.slop
    if link.kind == CONTACT:
        bulge = 0.5 * min(constraint.curvature, 0.0) * constraint.passing2 * time
        return -(constraint.gap + (opening + bulge) * time) - RESTING_DEPTH * link.slop
    if link.is_stiff:
        return stretch_after(constraint, opening, lead_at(island, constraint)) - link.stretch
    if link.kind == ROPE:
        return (constraint.gap + opening * time if constraint.gap < 0.0 else constraint.gap) - near
    return constraint.gap - min(max(constraint.gap, -near), near)


@inline
def _fill_rows(island: TickedIsland, links: Table, natural: float) -> float:
    """In place of the first solve's. Returns the worst excess."""
    system, time, worst = island.system, island.totals.duration, 0.0
    count, system.head.rows, system.head.frictions, system.head.tables = system.head.rows, 0, 0, 0
    for index in range(count):
        constraint = island.constraints[island.sources[index]]
        link = links[constraint.link]
        if constraint.breaks or not (link.kind == CONTACT or is_rigid_on_ticks(link)):
            continue
        excess = _excess_of(
            island, constraint, link, opening_speed(system.bodies, system.rows[index])
        )
        most = MOST_PUSH * link.slop / (natural if link.kind == CONTACT else island.shared.tick)
        speed = min(PUSH_SHARE * abs(excess) / time, most)
        row = add_row(system, constraint.a, constraint.b, constraint.normal)
        if link.kind == CONTACT:
            set_law(row, speed if excess > 0.0 else excess / time, 0.0, 0.0, INF)
        elif link.kind == ROPE:
            set_law(row, -speed if excess > 0.0 else -excess / time, 0.0, -INF, 0.0)
        else:
            set_law(row, -np.sign(excess) * speed, 0.0, -INF, INF)
            excess = abs(excess)
        worst = max(worst, excess)
    system.head.smooth = system.head.rows
    return worst


@inline
def _limit(island: TickedIsland) -> None:
    """A lever may have made the push large, and while it lasts it shows in the kinetic energy."""
    bodies, square, work, allowed = island.system.bodies[: island.totals.disks], 0.0, 0.0, 0.0
    slow = island.totals.slow
    for row in range(len(bodies)):
        push, scratch, mass = (
            bodies[row].velocity,
            island.scratch[row],
            1.0 / bodies[row].inverse_mass,
        )
        square, work = square + mass * dot(push, push), work + mass * dot(push, scratch.velocity)
        moving = 0.5 * (MOST_GAIN * dot(scratch.velocity, scratch.velocity) + slow * slow)
        allowed += mass * (length(scratch.pull) * island.shared.slop + moving)
    if allowed > 0.0 and abs(work) + 0.5 * square > allowed:
        share = 2.0 * allowed / (abs(work) + np.sqrt(work * work + 2.0 * allowed * square))
        for body in bodies:
            body.velocity = share * body.velocity


@outline
def solve_push(state: State, island: TickedIsland, tolerance: float) -> None:
    """Moves the velocities to the scratch, and leaves the push in the bodies. Spoils the rows."""
    totals, system = island.totals, island.system
    worst = _fill_rows(
        island, state.links, min(island.shared.natural_tick, state.settings.max_tick)
    )
    for index in range(system.head.bodies):
        body, scratch = system.bodies[index], island.scratch[index]
        scratch.velocity, body.velocity = body.velocity, zero(body.velocity)
        if index < totals.disks:
            scratch.spin = (
                body.spin if scratch.turns else scratch.spin + scratch.kick * scratch.twist
            )
    if worst > tolerance * totals.duration and not totals.is_leaving:
        solve(system, sweeps_for(island), totals.is_direct, tolerance)
        _limit(island)
