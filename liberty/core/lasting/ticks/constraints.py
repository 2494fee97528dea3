"""The solve for an island's true velocities: a row for each contact, rod, rope and spring."""

from liberty.core.language import NONE, Record, inline, outline
from liberty.core.lasting.ticks.island import BOND, ROUGH, SMOOTH, Island, system_of
from liberty.core.lasting.ticks.solver.rows import chord_speed, passing_speed
from liberty.core.lasting.ticks.solver.sweeps import solve
from liberty.core.lasting.ticks.springs import spring_row
from liberty.core.maths.axial import across
from liberty.core.maths.clock import INF
from liberty.core.model.links import is_spring, strength_in_compression
from liberty.core.model.state import CONTACT, ROD, State
from liberty.core.model.tolerances import slack_of
from liberty.core.response.pair import rolling_radius

# A solve takes at most this many sweeps, or more if that is within ROW_VISITS.
SWEEPS, ROW_VISITS = 20, 12_000
MOST_SWEEPS = 400
# A stack that is built at rest has no forces to start from, and falls if its first solve is rough.
FIRST_SWEEPS, FIRST_VISITS = 20_000, 5_000_000
# Neighbouring rows wait for each other's results, so rows are dealt out in up to so many
# lanes, which are at least so long.
LANES, LANE_LENGTH = 16, 16
# At rest, a loaded contact that is open by less than this many slacks counts as closed.
HAIRLINE = 0.1
# Rods whose tension asks for ticks below this share of the natural one shed that share of it.
SHED = 1.0 / 32.0


@inline
def _deal_rows(island: Island) -> None:
    """Orders the rows: bonds, then smooth contacts, then rough ones."""
    totals = island.totals
    lanes = min(max(totals.constraints // LANE_LENGTH, 1), LANES)
    length, totals.rows = (totals.constraints + lanes - 1) // lanes, 0
    for sort in (BOND, SMOOTH, ROUGH):
        totals.plain = totals.rows
        for step in range(length if totals.sorts >> sort & 1 else 0):
            for index in range(step, totals.constraints, length):
                island.sources[totals.rows] = index
                totals.rows += island.constraints[index].sort == sort


@inline
def rigid_row(row: Record, aim: float, least: float, most: float) -> None:
    row.mass, row.aim, row.least, row.most = 1.0 / row.weight, aim, least, most
    row.bias = row.softness = row.swing = 0.0


@inline
def _contact_row(
    island: Island, row: Record, constraint: Record, link: Record, slack: float
) -> None:
    bodies, duration = island.bodies, island.totals.duration
    rigid_row(row, -max(constraint.gap, 0.0) / duration, 0.0, INF)
    if constraint.curvature < 0.0:  # a step along a ring must end on it, or it would lose speed
        swing = -1.0 / (constraint.curvature * duration)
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
def _add_roller(state: State, island: Island, index: int, link: Record, kick: float) -> None:
    row, roller = island.rows[index], island.rollers[island.totals.rollers]
    own, other = (
        state.motions[link.a].radius,
        INF if link.b == NONE else state.motions[link.b].radius,
    )
    radius = rolling_radius(own, other)
    roller.of_a, roller.of_b = radius / own, radius / other
    mobility = roller.of_a * roller.of_a * island.bodies[row.a].rim_mobility
    mobility += roller.of_b * roller.of_b * island.bodies[row.b].rim_mobility
    if mobility > 0.0:
        roller.row, roller.mass, roller.resistance = index, 1.0 / mobility, link.rolling_resistance
        link.rolling_force = across(link.rolling_force, row.normal)
        roller.impulse = kick * link.rolling_force
        island.totals.rollers += 1


@inline
def _rod_row(totals: Record, row: Record, constraint: Record, link: Record) -> None:
    """The step keeps the present distance, or a slack rope within its length."""
    distance, time = link.length + constraint.gap, max(constraint.kick, totals.duration)
    most = strength_in_compression(link) * time if link.kind == ROD else 0.0
    rigid_row(row, -distance / totals.duration, -link.breaks_at * time, most)
    row.swing = (distance if link.kind == ROD else max(distance, link.length)) / totals.duration
    if totals.is_leaving:  # along the tangent, not the chord
        row.aim, row.swing = row.aim + row.swing, 0.0


@inline
def _trusted_share(island: Island) -> float:
    """Of the last forces. Rods that lock each other would hoard stress, or pile it up for ever."""
    tautness, duration = island.totals.tautness, island.totals.duration
    short = SHED * island.shared.natural_tick
    if tautness * short * short <= 1.0:
        return 1.0
    return min(1.0 - SHED, 1.0 / (tautness * duration * duration))


@inline
def _fill_rows(state: State, island: Island) -> None:
    bodies, scratch, rows = island.bodies, island.scratch, island.rows[: island.totals.rows]
    trusted = _trusted_share(island)
    for index in range(len(rows)):
        row, constraint = rows[index], island.constraints[island.sources[index]]
        link = state.links[constraint.link]
        row.a, row.b, row.normal = constraint.a, constraint.b, constraint.normal
        row.weight = bodies[constraint.a].mobility + bodies[constraint.b].mobility
        kick = constraint.kick = max(scratch[constraint.a].kick, scratch[constraint.b].kick)
        link.force *= trusted
        link.friction_force = across(trusted * link.friction_force, row.normal)
        row.impulse, row.grip = kick * link.force, kick * link.friction_force  # the first guess
        island.totals.cold += not is_spring(link) and link.kick == 0.0
        if link.kind == CONTACT:
            _contact_row(island, row, constraint, link, slack_of(state.settings))
        elif is_spring(link):
            spring_row(island, row, constraint, link)
        else:
            _rod_row(island.totals, row, constraint, link)
        if link.rolling_resistance > 0.0:
            _add_roller(state, island, index, link, kick)


@inline
def sweeps_for(least: int, rows: int) -> int:
    return min(max(least, ROW_VISITS // max(rows, 1)), MOST_SWEEPS)


@outline
def solve_velocities(state: State, island: Island, tolerance: float) -> int:
    """Gives the bodies their velocities for the tick. Returns the number of rows visited."""
    totals = island.totals
    totals.cold = totals.rollers = 0
    _deal_rows(island)
    _fill_rows(state, island)
    rows = island.rows[: totals.rows]
    sweeps = sweeps_for(SWEEPS, len(rows))
    if totals.is_resting and 2 * totals.cold > len(rows) > 0:
        sweeps = max(sweeps, min(FIRST_VISITS // len(rows), FIRST_SWEEPS))
    system = system_of(island, totals.rows, totals.plain, totals.grips, totals.rollers)
    return len(rows) * solve(system, sweeps, tolerance)
