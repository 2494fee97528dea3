"""The two solves of a tick: the true velocities, then a push that only removes overlap."""

import numpy as np

from liberty.core.compile.decorators import inline, outline
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.lasting.island import Island
from liberty.core.lasting.solver import apply, chord_speed, opening_speed, passing_speed, solve
from liberty.core.lasting.springs import spring_energy, spring_force, spring_stiffness
from liberty.core.model.clock import INF
from liberty.core.model.links import is_spring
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
    census = island.census[0]
    lanes = LANES if census.ties >= 16 * LANES else 1
    length, census.rows = (census.ties + lanes - 1) // lanes, 0
    for group in range(3):
        census.plain = census.rows
        for step in range(length):
            for index in range(step, census.ties, length):
                row = island.ties[index].link
                if row != NONE and links[row].kind != GHOST:
                    link = links[row]
                    if group == (link.kind == CONTACT) * (1 + (link.friction > 0.0)):
                        island.sources[census.rows] = index
                        census.rows += 1


@inline
def _rigid(row: Record, aim: float, least: float, most: float) -> None:
    row.mass, row.aim, row.least, row.most = 1.0 / row.weight, aim, least, most
    row.bias = row.softness = row.swing = 0.0


@inline
def _contact_row(
    island: Island, row: Record, tie: Record, link: Record, tick: float, slack: float
) -> None:
    atoms = island.atoms
    _rigid(row, -max(tie.gap, 0.0) / tick, 0.0, INF)
    if tie.curvature < 0.0:  # a step along a ring must end on it, or it would lose speed
        swing = -1.0 / (tie.curvature * tick)
        row.aim += swing - chord_speed(swing, passing_speed(atoms, row))
    row.grip_mass = 1.0 / (row.weight + atoms[row.a].rim_mobility + atoms[row.b].rim_mobility)
    row.friction = link.friction
    # Coulomb's law can allow both standing and collapsing. From rest, impulses are projected
    # onto the friction cone instead of clipped, which finds a way to stand if there is one.
    bracing = link.friction * row.mass / (row.grip_mass + link.friction * link.friction * row.mass)
    row.bracing = bracing if island.census[0].resting else 0.0
    if row.bracing > 0.0 and link.force > 0.0 and tie.gap < HAIRLINE * slack:
        row.aim = max(row.aim, 0.0)  # in the cone a gap is leave to slip, again at every tick


@inline
def _rod_row(row: Record, tie: Record, link: Record, tick: float) -> None:
    """The step keeps the present distance, or a slack rope within its length."""
    distance, strength = link.length + tie.gap, link.breaks_at * max(tie.kick, tick)
    _rigid(row, -distance / tick, -strength, strength if link.kind == ROD else 0.0)
    row.swing = (distance if link.kind == ROD else max(distance, link.length)) / tick


@inline
def _spring_row(island: Island, row: Record, tie: Record, link: Record, tick: float) -> None:
    """A soft spring is leapfrog and keeps its energy. A stiff one is implicit and stable."""
    a, b = island.places[tie.a], island.places[tie.b]
    phase2 = tick * tick * (a.stiffness + b.stiffness)
    tie.implicit = max(1.0 - 1.0 / phase2, 0.0) + EXTRA_DRAG * max(1.0 - RIGID / phase2, 0.0)
    tie.is_stiff = phase2 > 1.0
    if tie.is_stiff:  # over a short kick it would not be implicit, and show the solver's error
        tie.kick = max(tie.kick, STIFF_KICK * tick)
    if island.census[0].jolted:
        tie.implicit = max(tie.implicit, JOLTED)
    damped = max(1.0 - 1.0 / (tick * (a.damping + b.damping)), 0.5)
    force = spring_force(link, tie.gap) + link.damping * (1.0 - damped) * tie.opening
    drag = tie.kick * (
        tie.implicit * tick * spring_stiffness(link, tie.gap) + link.damping * damped
    )
    row.softness = 1.0 / (1.0 + drag * row.weight)
    row.mass, row.bias = drag * row.softness, -tie.kick * force * row.softness
    row.aim = row.swing = 0.0
    row.least, row.most = -link.breaks_at * tie.kick, link.breaks_at * tie.kick


@inline
def _fill_rows(island: Island, links: Table, tick: float, slack: float) -> None:
    atoms, places, rows = island.atoms, island.places, island.rows[: island.census[0].rows]
    for index in range(len(rows)):
        row, tie = rows[index], island.ties[island.sources[index]]
        link = links[tie.link]
        row.a, row.b, row.nx, row.ny = tie.a, tie.b, tie.nx, tie.ny
        row.weight = atoms[tie.a].mobility + atoms[tie.b].mobility
        tie.kick = max(places[tie.a].kick, places[tie.b].kick)
        # The last forces are the first guess, but for springs, which that would make ring.
        warm = tie.kick if not is_spring(link) else 0.0
        row.impulse, row.grip = warm * link.force, warm * link.friction_force
        island.census[0].cold += not is_spring(link) and link.kick == 0.0
        if link.kind == CONTACT:
            _contact_row(island, row, tie, link, tick, slack)
        elif not is_spring(link):
            _rod_row(row, tie, link, tick)
        else:
            _spring_row(island, row, tie, link, tick)
    for row in rows:
        apply(atoms, row, row.impulse, row.grip)


@inline
def _spare_energy(island: Island, links: Table, creep: float) -> float:
    """How much energy a solve may add: what the springs hold. It is no matter unless one is rigid.

    Their stretch is partly the solver's error, so their last forces tell that. They may always
    recover at the speed `creep`.
    """
    census, spare, has_rigid = island.census[0], 0.0, False
    for index in range(census.rows):
        tie = island.ties[island.sources[index]]
        link = links[tie.link]
        if is_spring(link) and link.stiffness > 0.0:
            has_rigid |= tie.implicit > 1.0
            is_new = link.kick == 0.0
            spare += (
                spring_energy(link, tie.gap)
                if is_new
                else 0.5 * link.force * link.force / link.stiffness
            )
    for atom in island.atoms[: census.disks]:
        spare += 0.5 * creep * creep / atom.mobility
    return spare if has_rigid else INF


@inline
def _refuse_energy(island: Island, spare: float) -> None:
    """Scales the impulses down if an unfinished solve has added more energy than `spare`."""
    census, atoms, places = island.census[0], island.atoms, island.places
    rows, square, work = island.rows[: census.rows], 0.0, 0.0
    for index in range(census.disks):
        atom, old = atoms[index], places[index]
        dx, dy, turn = atom.vx - old.vx, atom.vy - old.vy, atom.rim - old.rim
        square += (dx * dx + dy * dy) / atom.mobility
        square += turn * turn / atom.rim_mobility if turn != 0.0 else 0.0
    for row in rows:
        a, b = places[row.a], places[row.b]
        vx, vy = b.vx - a.vx, b.vy - a.vy
        work += row.impulse * (max(row.aim, 0.0) - (vx * row.nx + vy * row.ny))
        work += row.grip * (vx * row.ny - vy * row.nx + a.rim + b.rim)
    if square > 2.0 * (work + spare):
        share = (work + np.sqrt(work * work + 2.0 * spare * square)) / square if square > 0 else 0.0
        for row in rows:
            apply(atoms, row, (share - 1.0) * row.impulse, (share - 1.0) * row.grip)
            row.impulse, row.grip = share * row.impulse, share * row.grip


@inline
def _sweeps(least: int, rows: int) -> int:
    return min(max(least, ROW_VISITS // max(rows, 1)), MOST_SWEEPS)


@outline
def solve_velocities(
    island: Island, links: Table, tick: float, slack: float, tolerance: float
) -> int:
    """Gives the atoms their velocities for the tick. Returns the number of rows visited."""
    census = island.census[0]
    census.cold = 0
    _deal_rows(island, links)
    _fill_rows(island, links, tick, slack)
    rows = island.rows[: census.rows]
    sweeps = _sweeps(SWEEPS, len(rows))
    if census.resting and 2 * census.cold > len(rows) > 0:
        sweeps = max(sweeps, min(FIRST_VISITS // len(rows), FIRST_SWEEPS))
    sweeps = solve(island.atoms, rows, census.plain, sweeps, tolerance)
    spare = _spare_energy(island, links, 0.25 * slack / tick) if census.bonds else 0.0
    if spare < INF:
        _refuse_energy(island, spare)
    return sweeps * len(rows)


@inline
def _push_speed(excess: float, slack: float, tick: float) -> float:
    return min(PUSH_SHARE * excess, MOST_PUSH * slack) / tick


@outline
def solve_push(island: Island, links: Table, tick: float, slack: float, tolerance: float) -> int:
    """Moves the velocities to the places, and leaves the push in the atoms. Spoils the rows."""
    census, atoms, count, worst = island.census[0], island.atoms, 0, 0.0
    for index in range(census.rows):
        tie = island.ties[island.sources[index]]
        kind, old, row = links[tie.link].kind, island.rows[index], island.rows[count]
        if is_spring(links[tie.link]):
            continue
        opening = opening_speed(atoms, old)
        row.a, row.b, row.nx, row.ny, row.weight = old.a, old.b, old.nx, old.ny, old.weight
        row.impulse = 0.0
        if kind == CONTACT:
            bulge = 0.5 * min(tie.curvature, 0.0) * tie.passing * tie.passing * tick
            excess = -(tie.gap + (opening + bulge) * tick) - RESTING_DEPTH * slack
            _rigid(
                row, _push_speed(excess, slack, tick) if excess > 0.0 else excess / tick, 0.0, INF
            )
        elif kind == ROPE:
            excess = tie.gap + opening * tick if tie.gap < 0.0 else tie.gap
            _rigid(
                row, -_push_speed(excess, slack, tick) if excess > 0 else -excess / tick, -INF, 0.0
            )
        else:
            excess = abs(tie.gap)
            _rigid(row, -np.sign(tie.gap) * _push_speed(excess, slack, tick), -INF, INF)
        count, worst = count + 1, max(worst, excess)
    for index in range(census.atoms):
        atom, place = atoms[index], island.places[index]
        place.vx, place.vy, place.rim, atom.vx, atom.vy = atom.vx, atom.vy, atom.rim, 0.0, 0.0
    if worst <= tolerance * tick:
        return 0
    return count * solve(atoms, island.rows[:count], count, _sweeps(PUSH_SWEEPS, count), tolerance)
