"""One tick of an island: forces, the solve, and a straight segment for each disk."""

import numpy as np

from liberty.core.changes import break_bond, change_load, change_mode, change_spin, change_velocity
from liberty.core.compile import NONE, Record, inline, outline
from liberty.core.compile.vectors import total, zero
from liberty.core.lasting.constraints import solve_push, solve_velocities
from liberty.core.lasting.fields import keep_grips, load_fields, load_grips
from liberty.core.lasting.gauss_seidel import opening_speed
from liberty.core.lasting.island import (
    Island,
    constraints_of,
    find_island,
    load_constraints,
    load_disks,
)
from liberty.core.lasting.linking import end_link, remove_link
from liberty.core.lasting.needs import needs_of
from liberty.core.lasting.release import release
from liberty.core.lasting.rolling import roll
from liberty.core.lasting.sleep import drift_of, falls_asleep
from liberty.core.lasting.tick_length import Needs, choose_tick, is_stormy, slow_speed
from liberty.core.log.entries import BOND_LOAD, STEP, TICK, VELOCITY
from liberty.core.log.writer import has_room, write_numbers
from liberty.core.model.clock import INF, after, between, is_before
from liberty.core.model.geometry import cross, dot, perpendicular
from liberty.core.model.links import is_spring
from liberty.core.model.outcomes import (
    GOING,
    OVERFLOWED,
    SHORT_OF_ISLAND,
    SHORT_OF_LOG,
    SINGULAR,
    UNFIT,
)
from liberty.core.model.paths import applied_motion, free_mode, is_attracted, is_steady
from liberty.core.model.springs import energy_from_force, spring_energy
from liberty.core.model.state import ASLEEP, CONTACT, TICKED, State
from liberty.core.model.tolerances import TOUCHING, roundoff_at, slack_of
from liberty.core.world import World, now_of

# A solve ends when no speed moves by this share of what the forces give in a tick.
CONVERGED = 1e-4
# However far the forces are ahead, they act for this share of a tick. It is less, though never 0,
# when ticks come faster than that, or the forces would run ever further ahead.
LEAST_KICK, NO_KICK = 1.0 / 16.0, 2.0**-30
# Ticks that differ by less than this share are alike.
REGULAR = 0.05


@outline
def tick(world: World, island: Island, disk: int) -> int:
    """Ticks the island of a disk, or returns why it cannot."""
    state, totals, shared, now = world.state, island.totals, island.shared, now_of(world)
    own = state.contact_states[disk]
    if not find_island(world, island, disk):
        return SHORT_OF_ISLAND
    if not has_room(world.log, 4 * totals.disks + 6 * totals.constraints + 8):
        return SHORT_OF_LOG
    forced = load_disks(state, island)
    outcome = release(world, island) if len(state.series) else UNFIT
    if outcome != UNFIT:
        return outcome
    load_constraints(world, island)
    if len(state.exposures):
        forced = load_fields(world, island, forced)
    if np.isnan(forced):
        return SINGULAR
    if _starts_rolling(world, island, slow_speed(state.settings, own.natural_tick)):
        return GOING

    needs = needs_of(state, island, forced)
    _choose_length(state, island, needs, between(own.ticked, now))
    if not is_before(now, after(now, shared.tick)):
        return OVERFLOWED
    _kick(state, island, shared.tick)
    load_grips(state, island)
    _solve(world, island, needs, shared.tick)
    keep_grips(state, island)
    if not _is_finite(island):
        return OVERFLOWED

    shared.rows = totals.rows
    _step_disks(world, island, falls_asleep(state, island, needs, shared.tick))
    for constraint in constraints_of(island):
        if constraint.breaks:
            break_bond(world, constraint.link, end_link)
    return GOING


@inline
def _starts_rolling(world: World, island: Island, slow: float) -> bool:
    """Takes a lone disk that leans on one obstacle out of the ticks, if its path can be exact."""
    state, totals, scratch, footing = (
        world.state,
        island.totals,
        island.scratch[0],
        island.constraints[0],
    )
    if totals.disks != 1 or totals.constraints != 1 or footing.link == NONE:
        return False
    link, settings, disk = state.links[footing.link], state.settings, scratch.disk
    touching = TOUCHING * settings.length + roundoff_at(settings, scratch.position)
    is_seated = -0.5 * slack_of(settings) <= footing.gap <= touching
    if link.piece == NONE or link.force <= 0.0 or not is_seated or abs(footing.opening) > slow:
        return False
    # From the middle of the last tick to now it had the forces of that tick.
    body, radius = island.bodies[0], state.motions[disk].radius
    applied, twist = applied_motion(state, disk, now_of(world))
    rubbing = link.friction_force * body.mobility * perpendicular(footing.normal)
    twisting = link.friction_force * radius * state.bodies[disk].inverse_inertia
    velocity = body.velocity - scratch.lead * (2.0 * applied.c2 - rubbing)
    spin = scratch.spin - scratch.lead * (2.0 * twist.c2 - twisting)
    if abs(cross(velocity, footing.normal)) + abs(spin * radius) < 10.0 * CONVERGED * slow:
        velocity, spin = zero(velocity), 0.0  # all that is left is the solver's error
    if not roll(world, disk, link.piece, velocity, spin):
        return False
    remove_link(state, footing.link)
    return True


@inline
def _choose_length(state: State, island: Island, needs: Needs, waited: float) -> None:
    totals, shared, last = island.totals, island.shared, island.shared.tick
    if not is_stormy(totals.guards, shared.rows):
        state.clock.rattle = max(state.clock.rattle - totals.guards, 0)
    choose_tick(state.settings, shared, needs, totals.guards)
    is_regular = max(abs(waited - last), abs(shared.tick - last)) <= REGULAR * shared.tick
    totals.is_jolted = not (is_regular or needs.is_small or waited == INF)


@inline
def _accelerate(state: State, island: Island, row: int, duration: float) -> None:
    body, scratch = island.bodies[row], island.scratch[row]
    applied, twist = applied_motion(state, scratch.disk, state.clock.now)
    body.velocity += 2.0 * applied.c2 * duration
    if len(state.exposures):
        body.velocity += scratch.pull * duration
    scratch.spin += 2.0 * twist.c2 * duration
    if body.rim_mobility > 0.0:
        body.rim = scratch.spin * state.motions[scratch.disk].radius
    island.totals.is_stirred |= not is_steady(applied, twist)
    scratch.velocity, scratch.rim = body.velocity, body.rim


@inline
def _is_loose(state: State, disk: int) -> bool:
    return state.contact_states[disk].first_link == NONE and not is_attracted(state, disk)


@inline
def _kick(state: State, island: Island, tick: float) -> None:
    """Gives each disk its forces up to the middle of the tick, or up to now if it is set free."""
    for row in range(island.totals.disks):
        scratch = island.scratch[row]
        own, lead = state.contact_states[scratch.disk], scratch.lead
        waited = between(own.ticked, state.clock.now)
        least = min(LEAST_KICK * tick, max(0.5 * waited, NO_KICK * tick))
        scratch.kick = -lead if _is_loose(state, scratch.disk) else max(0.5 * tick - lead, least)
        _accelerate(state, island, row, scratch.kick)
        scratch.lead += scratch.kick


@inline
def _solve(world: World, island: Island, needs: Needs, tick: float) -> None:
    """Leaves the true velocities in the scratch, and the push in the bodies."""
    links, settings, totals = world.state.links, world.state.settings, island.totals
    slack, natural = slack_of(settings), needs.natural
    tolerance = CONVERGED * 0.25 * slack / natural * min(tick / natural, 1.0)
    visits = solve_velocities(island, links, tick, slack, tolerance)
    _keep_forces(world, island, tick, tolerance)
    tolerance = 100.0 * CONVERGED * 0.25 * slack / min(natural, settings.max_tick)
    visits += solve_push(island, links, tick, slack, tolerance)
    world.loop.work += 2 * visits + 20 * (totals.disks + totals.constraints)


@inline
def _keep_forces(world: World, island: Island, tick: float, tolerance: float) -> None:
    """Keeps each row's force for the next tick, logs the bonds', and marks those that break."""
    for index in range(island.totals.rows):
        row, constraint = island.rows[index], island.constraints[island.sources[index]]
        link, kick = world.state.links[constraint.link], constraint.kick
        # After a short kick, a jolt is spread over a whole tick, or it would pass for a huge force.
        span = kick if is_spring(link) or kick >= 0.5 * tick else tick
        kept, link.kick = 1.0 - kick / span, kick
        link.force = kept * link.force + row.impulse / span
        link.friction_force = kept * link.friction_force + row.grip / span
        if link.kind == CONTACT:
            link.idle = 0.0 if row.impulse * row.weight > tolerance else link.idle + kick
            continue
        constraint.breaks = row.impulse <= row.least or row.impulse >= row.most > 0.0
        island.totals.is_stirred |= constraint.breaks
        if link.bond != NONE:
            energy = 0.0
            if is_spring(link) and constraint.is_stiff:
                energy = energy_from_force(link)
            elif is_spring(link):
                stretch = constraint.gap + 0.5 * tick * opening_speed(island.bodies, row)
                energy = spring_energy(link, stretch)
            change_load(world, BOND_LOAD, link.bond, 0.0 - link.force, energy)


@inline
def _is_finite(island: Island) -> bool:
    size = 0.0
    for row in range(island.totals.disks):
        scratch, push = island.scratch[row], island.bodies[row].velocity
        size += dot(scratch.velocity, scratch.velocity) + abs(scratch.rim) + abs(total(push))
    return size < INF


@inline
def _share(own: Record, shared: Record, leader: int) -> None:
    own.natural_tick, own.tick = shared.natural_tick, shared.tick
    own.calm_tick, own.fine_tick = shared.calm_tick, shared.fine_tick
    own.calm, own.coarse, own.rows = shared.calm, shared.coarse, shared.rows
    own.leader, own.guards = leader, 0


@inline
def _step_disks(world: World, island: Island, sleeps: bool) -> None:
    state, now, logged_lead = world.state, now_of(world), np.nan
    drift = drift_of(island) if sleeps else zero(island.shared.push)
    for row in range(island.totals.disks):
        body, scratch, disk = island.bodies[row], island.scratch[row], island.scratch[row].disk
        own, spin, radius = state.contact_states[disk], scratch.spin, state.motions[disk].radius
        is_loose = _is_loose(state, disk)
        mode = free_mode(state, disk) if is_loose else ASLEEP if sleeps else TICKED
        change = scratch.velocity - (state.motions[disk].velocity - own.push)
        is_regular = mode == state.status[disk].mode == TICKED and scratch.kick > 0.25 * own.tick
        own.acceleration = change / scratch.kick if is_regular else zero(change)
        if body.rim_mobility > 0.0 and scratch.rim != spin * radius:
            spin = scratch.rim / radius
        if mode != state.status[disk].mode:
            change_mode(world, disk, mode)
        own.push = body.velocity if mode == TICKED else zero(own.push)
        if mode == TICKED:
            if scratch.lead != logged_lead:
                logged_lead = scratch.lead
                write_numbers(world.log, TICK, 0, logged_lead, 0.0)
            change_velocity(world, STEP, disk, scratch.velocity + own.push)
            state.status[disk].lead = scratch.lead
        else:
            change_velocity(world, VELOCITY, disk, scratch.velocity if is_loose else drift)
            spin = spin if is_loose else 0.0
        if len(state.turns) and spin != state.turns[disk].spin:
            change_spin(world, disk, spin, 0.0)
        _share(own, island.shared, island.scratch[0].disk)
        own.ticked, state.ends[disk].time = now, after(now, island.shared.tick)
        state.ends[disk].is_queued = row == 0 or scratch.must_queue
