"""The second solve of a tick: a *push* that moves disks out of overlap, and never becomes speed."""

import numpy as np

from liberty.core.language import Record, Table, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.lasting.ticks.constraints import rigid_row, sweeps_for
from liberty.core.lasting.ticks.island import Island, system_of
from liberty.core.lasting.ticks.solver.rows import opening_speed
from liberty.core.lasting.ticks.solver.sweeps import solve
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot
from liberty.core.model.links import is_spring
from liberty.core.model.state import CONTACT, ROPE

PUSH_SWEEPS = 16
# The push leaves contacts this deep, in slacks, so that they stay closed.
RESTING_DEPTH = 0.25
# In a tick it removes this share of the rest, but no more than so many slacks in a natural one.
PUSH_SHARE, MOST_PUSH = 0.2, 0.1


@inline
def _excess_of(
    constraint: Record, link: Record, opening: float, time: float, slack: float
) -> float:
    """How much too deep a contact will be after that time, or how much too long a bond."""
    if link.kind == CONTACT:
        bulge = 0.5 * min(constraint.curvature, 0.0) * constraint.passing2 * time
        return -(constraint.gap + (opening + bulge) * time) - RESTING_DEPTH * slack
    if is_spring(link):
        return link.held + link.give * time - link.length
    is_slack = link.kind == ROPE and constraint.gap < 0.0
    return constraint.gap + opening * time if is_slack else constraint.gap


@inline
def _is_pushed(constraint: Record, link: Record) -> bool:
    is_soft = is_spring(link) and not link.is_stiff and link.held == link.length
    return not (is_soft or constraint.breaks)


@inline
def _fill_rows(island: Island, links: Table, slack: float, natural: float) -> tuple[int, float]:
    """In place of the first solve's. Returns their number, and the worst excess."""
    totals, time, count, worst = island.totals, island.totals.duration, 0, 0.0
    for index in range(totals.rows):
        constraint = island.constraints[island.sources[index]]
        link, old, row = links[constraint.link], island.rows[index], island.rows[count]
        if not _is_pushed(constraint, link):
            continue
        excess = _excess_of(constraint, link, opening_speed(island.bodies, old), time, slack)
        row.a, row.b, row.normal, row.weight = old.a, old.b, old.normal, old.weight
        row.impulse, island.sources[count] = 0.0, island.sources[index]
        speed = min(PUSH_SHARE * abs(excess) / time, MOST_PUSH * slack / natural)
        if link.kind == CONTACT:
            rigid_row(row, speed if excess > 0.0 else excess / time, 0.0, INF)
        elif link.kind == ROPE:
            rigid_row(row, -speed if excess > 0.0 else -excess / time, -INF, 0.0)
        else:
            rigid_row(row, -np.sign(excess) * speed, -INF, INF)
            excess = abs(excess)
        count, worst = count + 1, max(worst, excess)
    return count, worst


@inline
def _limit(island: Island, allowance: float) -> None:
    """The push shows in the kinetic energy while it lasts, and a lever may have made it large."""
    bodies, square, work = island.bodies[: island.totals.disks], 0.0, 0.0
    for row in range(len(bodies)):
        push = bodies[row].velocity
        square += dot(push, push) / bodies[row].mobility
        work += dot(push, island.scratch[row].velocity) / bodies[row].mobility
    if allowance > 0.0 and abs(work) + 0.5 * square > allowance:
        share = 2.0 * allowance / (abs(work) + np.sqrt(work * work + 2.0 * allowance * square))
        for body in bodies:
            body.velocity = share * body.velocity


@outline
def solve_push(island: Island, links: Table, slack: float, natural: float, tolerance: float) -> int:
    """Moves the velocities to the scratch, and leaves the push in the bodies. Spoils the rows."""
    totals, bodies = island.totals, island.bodies
    count, worst = _fill_rows(island, links, slack, natural)
    for index in range(totals.bodies):
        body, scratch = bodies[index], island.scratch[index]
        scratch.velocity, scratch.rim, body.velocity = body.velocity, body.rim, zero(body.velocity)
    if worst <= tolerance * totals.duration or totals.is_leaving:
        return 0
    rows, sweeps = island.rows[:count], sweeps_for(PUSH_SWEEPS, count)
    sweeps = solve(system_of(island, count, count, 0, 0), sweeps, tolerance)
    _limit(island, totals.allowance)
    for index in range(count if totals.bonds else 0):
        link = links[island.constraints[island.sources[index]].link]
        link.give += opening_speed(bodies, rows[index]) if is_spring(link) else 0.0
    return count * sweeps
