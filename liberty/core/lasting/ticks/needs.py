"""Taking an island's measure: what its speeds, springs and rods ask of the next tick."""

import numpy as np

from liberty.core.language import NONE, inline, outline
from liberty.core.lasting.ticks.island import Island, constraints_of, is_pile
from liberty.core.lasting.ticks.tick_length import SHORTEST, SMALL_ISLAND, Needs, turning_tick
from liberty.core.maths.axial import product
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot
from liberty.core.model.links import is_bond, is_rigid, is_spring
from liberty.core.model.springs import spring_force, spring_stiffness
from liberty.core.model.state import CONTACT, State
from liberty.core.model.time_scales import coasting_tick
from liberty.core.model.tolerances import slack_of

# In a natural tick a moving obstacle squeezes a weightless body by at most so many slacks.
SQUEEZE = 0.5
# A pile's tick may be up to so many natural ones, if its root mean square speed covers no more
# than so many slacks in that time.
QUIETEST, CREEPING = 3.0, 1.0


@inline
def _sum_bonds(state: State, island: Island) -> None:
    # Guards bound what a rod can do, so it need not shorten the tick without end.
    shortest = SHORTEST * state.contact_states[island.scratch[0].disk].natural_tick
    most, island.totals.tautness = 1.0 / (shortest * shortest), 0.0
    for constraint in constraints_of(island):
        if constraint.link == NONE or not is_bond(state.links[constraint.link]):
            continue
        link, stretch = state.links[constraint.link], constraint.gap
        stiffness = spring_stiffness(link, stretch) if is_spring(link) else 0.0
        force = spring_force(link, stretch) if is_spring(link) and link.kick == 0.0 else link.force
        tautness = abs(force) / max(link.length + stretch, link.length, 1e-300)
        for end in (constraint.a, constraint.b):
            scratch, mobility = island.scratch[end], island.bodies[end].mobility
            scratch.stiffness += stiffness * mobility
            scratch.damping += link.damping * mobility
            scratch.tautness += min(tautness * mobility, INF if is_spring(link) else most)
            if not is_spring(link):
                island.totals.tautness = max(island.totals.tautness, tautness * mobility)


@inline
def _squeezing_speed(state: State, island: Island) -> float:
    """The highest speed at which something that cannot be stopped moves against a contact."""
    speed = 0.0
    for constraint in constraints_of(island):
        if constraint.link == NONE or state.links[constraint.link].kind != CONTACT:
            continue
        driver = max(constraint.a, constraint.b)
        if driver >= island.totals.disks:
            speed = max(speed, abs(dot(island.bodies[driver].velocity, constraint.normal)))
    return speed


@inline
def _quiet_tick(state: State, island: Island, natural: float) -> float:
    """Weight that is carried bends no path, so a pile that only creeps can take longer ticks."""
    disks, speed2 = island.totals.disks, 0.0
    for body in island.bodies[:disks]:
        speed2 += dot(body.velocity, body.velocity) + product(body.rim, body.rim)
    return min(CREEPING * slack_of(state.settings) / np.sqrt(speed2 / disks), QUIETEST * natural)


@outline
def needs_of(state: State, island: Island, forced: float, is_plain: bool) -> Needs:
    """`forced` is the tick that the forces ask for, or infinity. Plain forces are gravity alone."""
    totals, settings, scratch = island.totals, state.settings, island.scratch
    _sum_bonds(state, island)
    speed2 = fastest = vibration2 = tautness = 0.0
    for row in range(totals.bodies):
        body = island.bodies[row]
        speed2 = max(speed2, dot(body.velocity, body.velocity) + product(body.rim, body.rim))
        tautness = max(tautness, scratch[row].tautness)
    acceleration = 0.25 * slack_of(settings) / (forced * forced)
    is_small = totals.disks <= SMALL_ISLAND
    turning, totals.slowest, totals.bonds, rigid = INF, INF, 0, 0
    for constraint in constraints_of(island):
        if constraint.link == NONE:
            continue
        link, gap, radius = state.links[constraint.link], constraint.gap, 0.0
        opening2 = constraint.opening * constraint.opening
        if is_spring(link) and link.stiffness > 0.0:
            frequency2 = scratch[constraint.a].stiffness + scratch[constraint.b].stiffness
            fastest = max(fastest, frequency2)
            totals.slowest = min(totals.slowest, frequency2)
            vibration2 = max(vibration2, opening2 + frequency2 * gap * gap)
        if is_bond(link):
            totals.bonds, rigid = totals.bonds + 1, rigid + is_rigid(link)
            radius = max(link.length, link.length + gap, settings.length * is_spring(link))
        elif constraint.curvature < 0.0:
            radius = -1.0 / constraint.curvature
        if radius > 0.0:
            relative2 = constraint.passing2 + opening2
            sag = INF if is_spring(link) else slack_of(settings)
            longest = turning_tick(sag, radius, relative2, acceleration, is_small)
            turning = min(turning, longest)
    speed, vibration = np.sqrt(speed2), np.sqrt(vibration2)
    totals.is_resting = speed <= acceleration * forced
    swiftness = max(speed, vibration if is_small or speed == 0.0 else 0.0)
    natural = forced if forced < INF else coasting_tick(settings, swiftness)
    if forced == INF and rigid == totals.constraints and turning < INF:
        natural = max(natural, turning)  # nothing in it can happen sooner
    if forced == INF and fastest > 0.0:  # with no force, a squeeze is what loads the springs
        natural = min(natural, SQUEEZE * slack_of(settings) / _squeezing_speed(state, island))
    quiet = _quiet_tick(state, island, natural) if is_plain and is_pile(island) else 0.0
    stable = 1.0 / np.sqrt(tautness)
    return Needs(
        natural, quiet, forced < INF, totals.constraints, fastest, vibration, turning, stable
    )
