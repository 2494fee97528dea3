"""What fields do to an island: their pulls, the tick that they ask for, and a table's grip."""

import numpy as np

from liberty.core.language import Record, Vector, inline, outline
from liberty.core.language.vectors import with_component, zero
from liberty.core.lasting.ticks.island import Island, grips_of
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, is_zero, length
from liberty.core.model.events import OWN_IMAGE, SEGMENT_END, key_of
from liberty.core.model.forces import ATTRACTION, TABLE_FRICTION
from liberty.core.model.paths import charges_of, exposures_of, is_movable, is_present, path_at
from liberty.core.model.state import State
from liberty.core.model.time_scales import coasting_tick
from liberty.core.model.tolerances import slack_of
from liberty.core.world import World, now_of

# In a tick, a field's own motion goes through at most this many radians, or e-foldings.
PHASE = 0.05
# A tick is halved at most so often to follow a force that varies, since that may be passing 0.
HALVINGS = 6


@inline
def _deceleration_of(state: State, disk: int) -> float:
    total = 0.0
    for exposure in exposures_of(state, disk):
        field = state.fields[exposure.field]
        total += field.strength if field.kind == TABLE_FRICTION else 0.0
    return total


@inline
def _attract(world: World, island: Island, scratch: Record, velocity: Vector) -> float:
    """Adds the pull of attraction. Returns the tick that follows the quickest passing disk."""
    state, totals, tick = world.state, island.totals, INF
    for own in exposures_of(state, scratch.disk):
        factor = (
            state.fields[own.field].strength * own.charge * state.motions[own.disk].inverse_mass
        )
        for other in charges_of(state, own):
            if other.disk == own.disk or not is_present(state, other.disk):
                continue
            path = path_at(state, other.disk, now_of(world))
            apart = path.position - scratch.position
            square = dot(apart, apart)
            scratch.pull += (factor * other.charge / (square * np.sqrt(square))) * apart
            tick = min(tick, PHASE * np.sqrt(square) / length(path.velocity - velocity))
            if not is_movable(state, other.disk):
                totals.has_fields = True
                totals.is_stirred |= not is_zero(path.velocity)
        world.loop.work += 4 * len(charges_of(state, own))
    return tick


@inline
def _own_tick(
    world: World, scratch: Record, velocity: Vector, pull: Vector, tick: float, varies: bool
) -> float:
    """Shortens a tick until it follows how a disk's fields change with place, speed and time."""
    disk, position, time = scratch.disk, scratch.position, now_of(world)[0]
    slack, series = slack_of(world.state.settings), world.series
    for axis in range(len(position)):
        nudge = with_component(zero(position), axis, slack)
        stiffness = (
            length(series.pull(world, disk, position + nudge, velocity, time) - pull) / slack
        )
        faster = series.pull(world, disk, position, velocity + nudge / tick, time)
        rate = np.sqrt(stiffness) + length(faster - pull) * tick / slack
        tick = PHASE / rate if rate * tick > PHASE else tick
    halvings = 0
    while varies:
        later = series.pull(world, disk, position, velocity, time + tick)
        change, size = length(later - pull), length(later) + length(pull)
        is_rough = change > PHASE * size and halvings < HALVINGS
        if not (is_rough or INF > change * tick * tick > 0.25 * slack):
            break
        tick, halvings = 0.5 * tick, halvings + (change * tick * tick <= 0.25 * slack)
    return tick


@outline
def load_fields(world: World, island: Island, forced: float) -> float:
    """Sets each disk's pull. Shortens the tick that the forces ask for; NaN if one is singular."""
    state, totals, slack = world.state, island.totals, slack_of(world.state.settings)
    is_pushed, tick = forced < INF, forced
    for row in range(totals.disks):
        scratch, disk = island.scratch[row], island.scratch[row].disk
        if len(exposures_of(state, disk)) == 0:
            continue
        # Its velocity belongs to the middle of its last tick.
        acceleration = state.contact_states[disk].acceleration
        velocity = island.bodies[row].velocity - scratch.lead * acceleration
        is_own = varies = False
        for exposure in exposures_of(state, disk):
            is_own |= state.fields[exposure.field].kind != ATTRACTION
            varies |= state.fields[exposure.field].varies
        totals.has_fields |= is_own
        totals.is_stirred |= varies
        pull = scratch.pull = world.series.pull(
            world, disk, scratch.position, velocity, now_of(world)[0]
        )
        own_tick = _attract(world, island, scratch, velocity)
        size = length(scratch.pull) + _deceleration_of(state, disk)
        if not size < INF:
            world.loop.event = key_of(SEGMENT_END, disk, 0, OWN_IMAGE)
            return np.nan
        own_tick = min(own_tick, forced, np.sqrt(0.25 * slack / size))
        if is_own and (own_tick < INF or varies):
            own_tick = (
                own_tick if own_tick < INF else coasting_tick(state.settings, length(velocity))
            )
            own_tick = _own_tick(world, scratch, velocity, pull, own_tick, varies)
        tick = min(tick, own_tick)
    totals.is_drawn_together = tick < INF and not (is_pushed or totals.has_fields)
    return tick


@inline
def load_grips(state: State, island: Island) -> None:
    """Comes after the kick. The last forces are the first guess."""
    totals = island.totals
    for row in range(totals.disks if totals.has_fields else 0):
        body, scratch = island.bodies[row], island.scratch[row]
        most = _deceleration_of(state, scratch.disk) * scratch.kick / body.mobility
        if most > 0.0:
            grip = island.grips[totals.grips]
            grip.body, grip.most = row, most
            grip.impulse = state.contact_states[scratch.disk].table_force * scratch.kick
            body.velocity += grip.impulse * body.mobility
            totals.grips += 1


@inline
def keep_grips(state: State, island: Island) -> None:
    for grip in grips_of(island):
        scratch = island.scratch[grip.body]
        state.contact_states[scratch.disk].table_force = grip.impulse / scratch.kick
