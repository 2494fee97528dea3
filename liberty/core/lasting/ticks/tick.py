"""One tick of an island: forces, the solve, the books, and a straight segment for each disk."""

import numpy as np

from liberty.core.changes import (
    break_bond,
    change_in_pile,
    change_load,
    change_mode,
    change_spin,
    change_velocity,
)
from liberty.core.language import NONE, Record, inline, outline
from liberty.core.language.vectors import total, zero
from liberty.core.lasting.linking import end_link, remove_link
from liberty.core.lasting.rolling import start_rolling
from liberty.core.lasting.ticks.balance import balance
from liberty.core.lasting.ticks.clear import note_clear_contacts
from liberty.core.lasting.ticks.constraints import solve_velocities
from liberty.core.lasting.ticks.devices import lead_devices, load_devices, step_pistons
from liberty.core.lasting.ticks.exits import lone_roll, may_roll, offer_to_series
from liberty.core.lasting.ticks.fields import keep_grips, load_fields, load_grips
from liberty.core.lasting.ticks.island import (
    Island,
    constraints_if_bonded,
    find_island,
    is_pile,
    load_constraints,
    load_disks,
    rollers_of,
    span_of,
)
from liberty.core.lasting.ticks.needs import needs_of
from liberty.core.lasting.ticks.push import solve_push
from liberty.core.lasting.ticks.sleep import drift_of, falls_asleep
from liberty.core.lasting.ticks.springs import undone_speed
from liberty.core.lasting.ticks.tick_length import Needs, choose_tick, is_stormy, slow_speed
from liberty.core.log.entries import BOND_LOAD, PILE_STEP, STEP, TICK, VELOCITY
from liberty.core.log.writer import has_room, write_numbers
from liberty.core.maths.axial import Axial, no_spin, size_of
from liberty.core.maths.clock import INF, after, between, is_before
from liberty.core.maths.geometry import dot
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
from liberty.core.model.state import ASLEEP, CONTACT, SERIES, TICKED, State
from liberty.core.model.tolerances import slack_of
from liberty.core.world import World, now_of

# A solve ends when no speed moves by this share of what the forces give in a tick.
CONVERGED = 1e-4
# However far the forces are ahead, they act for this share of a tick. It is less, though never 0,
# when ticks come faster than that, or the forces would run ever further ahead.
LEAST_KICK, NO_KICK = 1.0 / 16.0, 2.0**-30


@outline
def tick(world: World, island: Island, disk: int) -> int:
    """Ticks the island of a disk, or returns why it cannot."""
    state, totals, now = world.state, island.totals, now_of(world)
    if not find_island(world, island, disk):
        return SHORT_OF_ISLAND
    if not has_room(world.log, 4 * totals.disks + 6 * totals.constraints + 8):
        return SHORT_OF_LOG
    forced = own = load_disks(state, island)
    offer = offer_to_series(world, island) if len(state.series) else UNFIT
    if offer != GOING and offer != UNFIT:
        return offer
    totals.is_leaving = offer == GOING
    load_constraints(world, island)
    if len(state.devices):
        forced = load_devices(world, island, forced)
    if len(state.exposures):
        forced = load_fields(world, island, forced)
    if np.isnan(forced):
        return SINGULAR
    slow = slow_speed(state.settings, state.contact_states[disk].natural_tick)
    rolls = may_roll(world, island, slow)
    totals.is_leaving |= rolls

    is_plain = forced == own < INF and len(state.drives) == 0 and not totals.has_fields
    needs = needs_of(state, island, forced, is_plain)
    lead = _choose_stretch(state, island, needs)
    if not is_before(now, after(now, totals.duration)):
        return OVERFLOWED
    _kick(state, island, lead)
    load_grips(state, island)
    if len(state.devices):
        lead_devices(world, island)
    _solve(world, island, needs)
    keep_grips(state, island)
    if not _is_finite(island):
        return OVERFLOWED

    sleeps = not totals.is_leaving and falls_asleep(state, island, needs, totals.duration)
    if not (rolls and _starts_rolling(world, island, slow)):
        totals.is_leaving &= not rolls
        _step_disks(world, island, sleeps)
        note_clear_contacts(world, island)
    if len(state.devices):
        step_pistons(world, island)
    for constraint in constraints_if_bonded(island):
        if sleeps and constraint.link != NONE:
            state.links[constraint.link].give = 0.0
        if constraint.breaks:
            break_bond(world, constraint.link, end_link)
    return GOING


@inline
def _choose_stretch(state: State, island: Island, needs: Needs) -> float:
    """Sets the time to the next tick, and returns how far ahead this one applies its forces.

    That is as far as they were behind, if the tick is on time, and then it keeps the energy.
    """
    totals, shared, last = island.totals, island.shared, island.shared.tick
    if not is_stormy(totals.guards, shared.rows):
        state.clock.rattle = max(state.clock.rattle - totals.guards, 0)
    choose_tick(state.settings, shared, needs, totals.guards)
    lead = min(0.5 * last, shared.tick) if last < INF else 0.5 * shared.tick
    totals.duration = lead + 0.5 * shared.tick
    return lead


@inline
def _is_loose(state: State, disk: int) -> bool:
    return state.contact_states[disk].first_link == NONE and not is_attracted(state, disk)


@inline
def _kick(state: State, island: Island, lead: float) -> None:
    """Gives each disk its forces up to `lead` from now, or up to now if it leaves the ticks."""
    totals, now = island.totals, state.clock.now
    for row in range(totals.disks):
        body, scratch, disk = island.bodies[row], island.scratch[row], island.scratch[row].disk
        waited = between(state.contact_states[disk].ticked, now)
        least = min(LEAST_KICK * totals.duration, max(0.5 * waited, NO_KICK * totals.duration))
        leaves = totals.is_leaving or _is_loose(state, disk)
        kick = scratch.kick = -scratch.lead if leaves else max(lead - scratch.lead, least)
        applied, twist = applied_motion(state, disk, now)
        totals.is_stirred |= not is_steady(applied, twist)
        scratch.velocity, scratch.rim = body.velocity, body.rim
        scratch.lead = lead if kick > least and not leaves else scratch.lead + kick
        scratch.pull += 2.0 * applied.c2
        body.velocity += kick * scratch.pull
        scratch.spin += kick * (2.0 * twist.c2)
        scratch.twist = 2.0 * twist.c2 * state.motions[disk].radius
        if body.rim_mobility > 0.0:
            body.rim = scratch.spin * state.motions[disk].radius


@inline
def _solve(world: World, island: Island, needs: Needs) -> None:
    """Leaves the true velocities in the scratch, and the push in the bodies."""
    state, totals, slack = world.state, island.totals, slack_of(world.state.settings)
    slow, natural = 0.25 * slack / needs.natural, min(needs.natural, state.settings.max_tick)
    tolerance = CONVERGED * slow * min(totals.duration / needs.natural, 1.0)
    visits = solve_velocities(state, island, tolerance)
    if not totals.is_leaving:
        _keep_forces(state, island, tolerance)
    balance(state, island)
    if totals.bonds and not totals.is_leaving:
        _log_loads(world, island)
    island.shared.rows = totals.rows
    tolerance = 100.0 * CONVERGED * slow_speed(state.settings, natural)
    visits += solve_push(island, state.links, slack, natural, tolerance)
    world.loop.work += 2 * visits + 20 * (totals.disks + totals.constraints)


@inline
def _keep_forces(state: State, island: Island, tolerance: float) -> None:
    """Keeps each row's force for the next tick, and marks the bonds that break."""
    for index in range(island.totals.rows):
        row, constraint = island.rows[index], island.constraints[island.sources[index]]
        link, kick = state.links[constraint.link], constraint.kick
        span = span_of(island, link, kick)
        kept, link.kick = 1.0 - kick / span, kick
        link.force = kept * link.force + row.impulse / span
        link.friction_force = kept * link.friction_force + row.grip / span
        if link.kind == CONTACT:
            link.idle = 0.0 if row.impulse * row.weight > tolerance else link.idle + kick
            continue
        link.give = undone_speed(island, row) if link.is_stiff else 0.0
        constraint.breaks = row.impulse <= row.least or row.impulse >= row.most > 0.0
        island.totals.is_stirred |= constraint.breaks
    for roller in rollers_of(island):
        link = state.links[island.constraints[island.sources[roller.row]].link]
        span = span_of(island, link, link.kick)
        link.rolling_force += (roller.impulse - link.kick * link.rolling_force) / span


@inline
def _log_loads(world: World, island: Island) -> None:
    for index in range(island.totals.plain):
        constraint = island.constraints[island.sources[index]]
        link = world.state.links[constraint.link]
        if link.bond != NONE:
            link.energy = constraint.energy if is_spring(link) else 0.0
            change_load(world, BOND_LOAD, link.bond, 0.0 - link.force, link.energy)


@inline
def _is_finite(island: Island) -> bool:
    size = abs(island.totals.surplus)
    for row in range(island.totals.disks):
        scratch, push = island.scratch[row], island.bodies[row].velocity
        size += dot(scratch.velocity, scratch.velocity) + size_of(scratch.rim) + abs(total(push))
    return size < INF


@inline
def _spin_of(state: State, island: Island, row: int) -> Axial:
    scratch, radius = island.scratch[row], state.motions[island.scratch[row].disk].radius
    is_turned = island.bodies[row].rim_mobility > 0.0 and scratch.rim != scratch.spin * radius
    return scratch.rim / radius if is_turned else scratch.spin


@inline
def _starts_rolling(world: World, island: Island, slow: float) -> bool:
    scratch, footing = island.scratch[0], island.constraints[0].link
    piece, spin = world.state.links[footing].piece, _spin_of(world.state, island, 0)
    roll = lone_roll(world, island, scratch.velocity, spin, slow)
    if np.isnan(roll.duration):
        return False
    start_rolling(world, scratch.disk, piece, roll, spin)
    remove_link(world.state, footing)
    return True


@inline
def _share(own: Record, island: Island, mobility: float) -> None:
    shared, totals = island.shared, island.totals
    own.natural_tick, own.tick, own.calm_tick = shared.natural_tick, shared.tick, shared.calm_tick
    own.calm, own.rows, own.leader, own.guards = shared.calm, shared.rows, island.scratch[0].disk, 0
    own.surplus = totals.surplus / (mobility * totals.mass)


@inline
def _step_disks(world: World, island: Island, sleeps: bool) -> None:
    state, totals, now, logged_lead = world.state, island.totals, now_of(world), np.nan
    drift = drift_of(island) if sleeps else zero(island.shared.push)
    for row in range(totals.disks):
        body, scratch, disk = island.bodies[row], island.scratch[row], island.scratch[row].disk
        own, spin = state.contact_states[disk], _spin_of(state, island, row)
        mode = SERIES if totals.is_leaving else ASLEEP if sleeps else TICKED
        mode = free_mode(state, disk) if _is_loose(state, disk) else mode
        change = scratch.velocity - (state.motions[disk].velocity - own.push)
        is_regular = mode == state.status[disk].mode == TICKED and scratch.kick > 0.25 * own.tick
        own.acceleration = change / scratch.kick if is_regular else zero(change)
        if mode != state.status[disk].mode:
            change_mode(world, disk, mode)
        own.push = body.velocity if mode == TICKED else zero(own.push)
        own.in_pile = mode == TICKED and is_pile(island)
        if mode == TICKED and scratch.lead != logged_lead:
            logged_lead = scratch.lead
            write_numbers(world.log, TICK, 0, logged_lead, 0.0)
        velocity = scratch.velocity + own.push if mode == TICKED else scratch.velocity
        velocity = drift if mode == ASLEEP else velocity
        spin = no_spin(drift) if mode == ASLEEP and size_of(own.pose_spin) == 0.0 else spin
        if own.in_pile and change_in_pile(world, PILE_STEP, disk, velocity, spin):
            own.push = state.motions[disk].velocity - scratch.velocity  # with the rounding
        else:
            change_velocity(world, STEP if mode == TICKED else VELOCITY, disk, velocity)
            if len(state.turns) and spin != state.turns[disk].spin:
                change_spin(world, disk, spin)
        if mode == TICKED:
            state.status[disk].lead = scratch.lead
        own.was_hit &= mode == TICKED
        _share(own, island, body.mobility)
        own.ticked, state.ends[disk].time = now, after(now, totals.duration)
        state.ends[disk].is_queued = row == 0 or scratch.must_queue
