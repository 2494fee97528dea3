"""Keeping an island's books: it may never have more energy than it was given.

Each tick and each hit adds what it made, less the work done from outside, to the disks' `surplus`.
Losses make that negative, down to an allowance for the method's own ripple. A tick that leaves it
above 0 slows the island's motion within itself until the books balance.
"""

import numpy as np

from liberty.core.language import NONE, Record, Table, Vector, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.lasting.ticks.island import Island, constraints_if_bonded
from liberty.core.lasting.ticks.springs import energy_ahead
from liberty.core.maths.axial import Axial, cross, no_spin, product, turned
from liberty.core.maths.geometry import dot, length
from liberty.core.model.links import is_spring
from liberty.core.model.state import State
from liberty.core.model.tolerances import slack_of

# The allowance is the work of the forces over a slack, and this share of the energy of motion.
RIPPLE = 2e-3
# An angular momentum is matched to the root of this share. Disks on one line can't do better.
SOLVED = 1e-20


@inline
def _mean_velocity(island: Island, row: int) -> Vector:
    """Of an anchor, before and after this tick."""
    return 0.5 * (island.scratch[row].velocity + island.bodies[row].velocity)


@inline
def _work_of_anchors(island: Island) -> float:
    bodies, disks, work = island.bodies, island.totals.disks, 0.0
    for row in island.rows[: island.totals.rows]:
        impulse = row.impulse * row.normal + turned(row.grip, row.normal)
        if row.a >= disks:
            work += dot(impulse, _mean_velocity(island, row.a)) + product(
                row.grip, bodies[row.a].rim
            )
        if row.b >= disks:
            work += product(row.grip, bodies[row.b].rim) - dot(
                impulse, _mean_velocity(island, row.b)
            )
    for roller in island.rollers[: island.totals.rollers]:
        row = island.rows[roller.row]
        work += roller.of_a * product(roller.impulse, bodies[row.a].rim) * (row.a >= disks)
        work -= roller.of_b * product(roller.impulse, bodies[row.b].rim) * (row.b >= disks)
    return work


@inline
def _gain_of(body: Record, scratch: Record) -> float:
    """Of a disk at this tick, less the work of its own forces between the ends of its leads."""
    old, new = scratch.velocity, body.velocity
    moved = scratch.lead * (new - old) + scratch.kick * old
    gain = (0.5 * dot(new - old, new + old) - dot(scratch.pull, moved)) / body.mobility
    if body.rim_mobility > 0.0:
        unforced = body.rim - scratch.rim - scratch.kick * scratch.twist
        gain += 0.5 * product(unforced, body.rim + scratch.rim) / body.rim_mobility
    return gain


@outline
def _gain(island: Island, links: Table) -> float:
    """With the bodies' present velocities. Also gives each spring's constraint its `energy`."""
    gain = 0.0
    for row in range(island.totals.disks):
        gain += _gain_of(island.bodies[row], island.scratch[row])
    for constraint in constraints_if_bonded(island):
        if constraint.link != NONE and is_spring(links[constraint.link]):
            constraint.energy = energy_ahead(island, constraint, links[constraint.link])
            gain += constraint.energy - links[constraint.link].energy
    return gain


@inline
def _spin_for(island: Island, centre: Vector, wanted: Axial) -> Axial:
    """The spin with that angular momentum. Conjugate gradients take a step for each of its axes."""
    spin, direction, first = no_spin(centre), wanted, product(wanted, wanted)
    square = first
    for _ in range(2 * len(centre) - 3):
        response = no_spin(centre)
        for row in range(island.totals.disks):
            arm = island.scratch[row].position - centre
            response += cross(arm, turned(direction, arm)) / island.bodies[row].mobility
        if not (square > SOLVED * first and product(direction, response) > 0.0):
            break
        step, last = square / product(direction, response), square
        spin, wanted = spin + step * direction, wanted - step * response
        square = product(wanted, wanted)
        direction = wanted + (square / last) * direction
    return spin


@inline
def _rigid_motion(island: Island) -> tuple[Vector, Vector, Axial]:
    """The centre of mass, its velocity, and the spin that has the island's angular momentum."""
    disks, origin = island.totals.disks, island.scratch[0].position
    mass, moment, momentum = 0.0, zero(origin), zero(origin)
    for row in range(disks):
        own = 1.0 / island.bodies[row].mobility
        mass, moment = mass + own, moment + own * (island.scratch[row].position - origin)
        momentum += own * island.bodies[row].velocity
    centre, drift, turning = origin + moment / mass, momentum / mass, no_spin(origin)
    for row in range(disks):
        body, arm = island.bodies[row], island.scratch[row].position - centre
        turning += cross(arm, body.velocity - drift) / body.mobility
    return centre, drift, _spin_for(island, centre, turning)


@inline
def _slow_down(island: Island, share: float) -> None:
    for row in range(island.totals.disks):
        body, scratch = island.bodies[row], island.scratch[row]
        body.velocity -= share * scratch.surplus_velocity
        body.rim -= share * scratch.surplus_rim


@outline
def _take_out(island: Island, links: Table, excess: float, is_whole: bool) -> None:
    """Slows the motion beside the rigid one, or the whole, by as little as takes out `excess`."""
    centre, drift, spin = _rigid_motion(island)
    for row in range(island.totals.disks):
        body, scratch = island.bodies[row], island.scratch[row]
        rigid = drift + turned(spin, scratch.position - centre)
        scratch.surplus_velocity = body.velocity if is_whole else body.velocity - rigid
        scratch.surplus_rim = body.rim
    # The gain is a parabola in the share that is taken out.
    first = _gain(island, links)
    _slow_down(island, 0.5)
    halfway = _gain(island, links) - first
    _slow_down(island, 0.5)
    whole = _gain(island, links) - first
    fall, bend = whole - 4.0 * halfway, 2.0 * whole - 4.0 * halfway
    root = np.sqrt(max(fall * fall - 4.0 * bend * excess, 0.0))
    share = min(2.0 * excess / (fall + root), 0.5 * fall / bend, 1.0)
    _slow_down(island, (share if min(fall, bend) > 0.0 else 0.0) - 1.0)


@outline
def _shed_stress(island: Island, links: Table, excess: float) -> None:
    """A solve that has not converged can leave stress in stiff springs that no motion paid for."""
    stored = 0.0
    for constraint in constraints_if_bonded(island):
        if constraint.link != NONE and links[constraint.link].is_stiff:
            stored += constraint.energy
    shed = 1.0 - np.sqrt(1.0 - excess / stored) if excess < stored else 0.0
    for constraint in constraints_if_bonded(island):
        if constraint.link != NONE and links[constraint.link].is_stiff:
            link = links[constraint.link]
            link.give -= shed * link.force / (link.stiffness * island.totals.duration)
            link.force -= shed * link.force


@inline
def _allowance(state: State, island: Island) -> float:
    weight = motion = 0.0
    for row in range(island.totals.disks):
        body = island.bodies[row]
        weight += length(island.scratch[row].pull) / body.mobility
        motion += 0.5 * dot(body.velocity, body.velocity) / body.mobility
    return weight * slack_of(state.settings) + RIPPLE * motion


@outline
def balance(state: State, island: Island) -> None:
    """Comes after the solve, while the scratch has the velocities from before the tick."""
    totals, links = island.totals, state.links
    owed = totals.surplus - (_work_of_anchors(island) if totals.is_stirred else 0.0)
    surplus = owed + _gain(island, links)
    for is_whole in (False, True):
        if surplus > 0.0 and (totals.is_anchored or totals.has_fields or not is_whole):
            _take_out(island, links, surplus, is_whole)
            surplus = owed + _gain(island, links)
    totals.allowance = _allowance(state, island)
    if surplus > totals.allowance:
        _shed_stress(island, links, surplus)
        surplus = owed + _gain(island, links)
    totals.surplus = max(surplus, -totals.allowance)
