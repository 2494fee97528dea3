"""One tick of an island: forces, the solve, and a straight segment for each disk; or sleep."""

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record
from liberty.core.lasting.constraints import solve_push, solve_velocities
from liberty.core.lasting.island import Island, find_island, load_disks, load_ties, needs_of
from liberty.core.lasting.linking import break_bond, remove_link
from liberty.core.lasting.rolling import roll
from liberty.core.lasting.solver import opening_speed
from liberty.core.lasting.springs import spring_energy
from liberty.core.lasting.tick_length import Needs, choose_tick, is_stormy, slow_speed
from liberty.core.log.entries import BOND_LOAD, MODE, SPIN, STEP, TICK, VELOCITY
from liberty.core.log.writer import (
    GOING,
    OVERFLOWED,
    SHORT_OF_ISLAND,
    SHORT_OF_TAPE,
    change,
    has_room,
    now_of,
    write,
)
from liberty.core.model.clock import INF, after, between
from liberty.core.model.links import is_spring, slack_of
from liberty.core.model.paths import applied_terms
from liberty.core.model.state import ASLEEP, CONTACT, FREE, TICKED
from liberty.core.shapes.shape import TOUCHING, blur_at
from liberty.core.world import World

# A solve ends when no speed moves by this share of what the forces give in a tick.
CONVERGED = 1e-4
# However far the forces are ahead, they act for this share of a tick. It is less, though never 0,
# when ticks come faster than that, or the forces would run ever further ahead.
LEAST_KICK, NO_KICK = 1.0 / 16.0, 2.0**-30
# Ticks that differ by less than this share are alike.
REGULAR = 0.05
# An island sleeps once each disk has stayed within this many slacks for so many natural ticks.
STILL, STILL_TICKS = 0.25, 128.0
# And for so many radians of its slowest spring, which may just be turning.
STILL_PHASE = 4.0


@inline
def _accelerate(world: World, island: Island, row: int, duration: float) -> None:
    atom, place = island.atoms[row], island.places[row]
    x, y, angle = applied_terms(world.paths, place.disk, now_of(world.journal))
    atom.vx, atom.vy = atom.vx + 2.0 * x[0] * duration, atom.vy + 2.0 * y[0] * duration
    place.spin += 2.0 * angle[0] * duration
    if atom.rim_mobility > 0.0:
        atom.rim = place.spin * world.paths.motions[place.disk].radius
    island.census[0].stirred |= not x[1:] == y[1:] == angle[1:] == (0.0, 0.0, 0.0)
    place.vx, place.vy, place.rim = atom.vx, atom.vy, atom.rim


@inline
def _kick(world: World, island: Island, tick: float) -> None:
    """Gives each disk its forces up to the middle of the tick, or up to now if it is set free."""
    for row in range(island.census[0].disks):
        place = island.places[row]
        rest = world.rests[place.disk]
        waited = between((rest.ticked_high, rest.ticked_low), now_of(world.journal))
        least = min(LEAST_KICK * tick, max(0.5 * waited, NO_KICK * tick))
        place.kick = -place.lead if rest.first_link == NONE else max(0.5 * tick - place.lead, least)
        _accelerate(world, island, row, place.kick)
        place.lead += place.kick


@inline
def _keep_forces(world: World, island: Island, tick: float, tolerance: float) -> None:
    """Keeps each row's force for the next tick, notes the bonds', and marks those that break."""
    for index in range(island.census[0].rows):
        row, tie = island.rows[index], island.ties[island.sources[index]]
        link = world.links[tie.link]
        # After a short kick, a jolt is spread over a whole tick, or it would pass for a huge force.
        is_whole = is_spring(link) or tie.kick >= 0.5 * tick
        span, link.kick = tie.kick if is_whole else tick, tie.kick
        kept = 1.0 - tie.kick / span
        link.force = kept * link.force + row.impulse / span
        link.friction_force = kept * link.friction_force + row.grip / span
        if link.kind == CONTACT:
            link.idle = 0.0 if row.impulse * row.weight > tolerance else link.idle + tie.kick
            continue
        tie.breaks = row.impulse <= row.least or row.impulse >= row.most > 0.0
        if link.bond != NONE:
            load, energy = world.loads[link.bond], 0.0
            if is_spring(link) and tie.is_stiff:
                energy = 0.5 * link.force * link.force / link.stiffness
            elif is_spring(link):
                energy = spring_energy(
                    link, tie.gap + 0.5 * tick * opening_speed(island.atoms, row)
                )
            load.force, load.energy = 0.0 - link.force, energy
            write(world.journal, BOND_LOAD, link.bond, load.force, energy)


@inline
def _drift(island: Island) -> tuple[float, float]:
    """The velocity that an island keeps in its sleep: that of its centre of mass, unless held."""
    mass = momentum_x = momentum_y = 0.0
    for row in range(island.census[0].disks):
        place, own = island.places[row], 1.0 / island.atoms[row].mobility
        mass += own
        momentum_x, momentum_y = momentum_x + own * place.vx, momentum_y + own * place.vy
    return (0.0, 0.0) if island.census[0].anchored else (momentum_x / mass, momentum_y / mass)


@inline
def _is_asleep(world: World, island: Island, needs: Needs, tick: float) -> bool:
    """Also keeps each disk's time of standing still."""
    census, settings, now = island.census[0], world.paths.settings[0], now_of(world.journal)
    reach = STILL * slack_of(settings)
    still, motionless, (drift_x, drift_y) = INF, not needs.forced, _drift(island)
    for row in range(census.disks):
        place, push = island.places[row], island.atoms[row]
        rest, radius = world.rests[place.disk], world.paths.motions[place.disk].radius
        dx, dy, turn = place.x - rest.pose_x, place.y - rest.pose_y, place.angle - rest.pose_angle
        speed = abs(place.vx - drift_x) + abs(place.vy - drift_y) + abs(place.spin * radius)
        is_near = max(dx * dx + dy * dy, turn * turn * radius * radius) <= reach * reach
        if is_near and speed * tick <= reach and rest.still > 0.0:
            rest.still += between((rest.ticked_high, rest.ticked_low), now)
        else:
            rest.pose_x, rest.pose_y, rest.pose_angle = place.x, place.y, place.angle
            rest.still = 1e-300
        still = min(still, rest.still)
        speed += abs(push.vx) + abs(push.vy)
        motionless &= speed * tick <= blur_at(settings, place.x, place.y)
    wait = max(STILL_TICKS * needs.natural, STILL_PHASE / np.sqrt(census.slowest))
    return not census.stirred and (motionless or (census.anchored > 0 and still >= wait))


@inline
def _starts_rolling(world: World, island: Island, slow: float) -> bool:
    """Takes a lone disk that leans on one obstacle out of the ticks, if its path can be exact."""
    census, place, tie = island.census[0], island.places[0], island.ties[0]
    if census.disks != 1 or census.ties != 1 or tie.link == NONE:
        return False
    link, settings = world.links[tie.link], world.paths.settings[0]
    touching = TOUCHING * settings.length + blur_at(settings, place.x, place.y)
    is_seated = -0.5 * slack_of(settings) <= tie.gap <= touching
    if link.piece == NONE or link.force <= 0.0 or not is_seated or abs(tie.opening) > slow:
        return False
    vx, vy, spin = island.atoms[0].vx, island.atoms[0].vy, place.spin
    radius = world.paths.motions[place.disk].radius
    # From the middle of the last tick to now it had the forces of that tick.
    x, y, angle = applied_terms(world.paths, place.disk, now_of(world.journal))
    rubbing = link.friction_force * island.atoms[0].mobility
    vx -= place.lead * (2.0 * x[0] + rubbing * tie.ny)
    vy -= place.lead * (2.0 * y[0] - rubbing * tie.nx)
    twisting = link.friction_force * radius * world.bodies[place.disk].inverse_inertia
    spin -= place.lead * (2.0 * angle[0] - twisting)
    if abs(vx * tie.ny - vy * tie.nx) + abs(spin * radius) < 10.0 * CONVERGED * slow:
        vx = vy = spin = 0.0  # all that is left is the solver's error
    if not roll(world, place.disk, wide(link.piece), vx, vy, spin):
        return False
    remove_link(world, tie.link)
    return True


@inline
def _share_pace(rest: Record, pace: Record, leader: int) -> None:
    rest.natural_tick, rest.calm_tick, rest.fine_tick = (
        pace.natural_tick,
        pace.calm_tick,
        pace.fine_tick,
    )
    rest.tick, rest.calm, rest.coarse, rest.rows = pace.tick, pace.calm, pace.coarse, pace.rows
    rest.leader, rest.guards = leader, 0


@inline
def _step_disks(world: World, island: Island, sleeps: bool) -> None:
    paths, journal, pace = world.paths, world.journal, island.pace[0]
    now, noted_lead, drift = now_of(journal), np.nan, _drift(island) if sleeps else (0.0, 0.0)
    for row in range(island.census[0].disks):
        place, push, disk = island.places[row], island.atoms[row], island.places[row].disk
        rest, spin = world.rests[disk], place.spin
        mode = FREE if rest.first_link == NONE else ASLEEP if sleeps else TICKED
        if push.rim_mobility > 0.0 and place.rim != spin * paths.motions[disk].radius:
            spin = place.rim / paths.motions[disk].radius
        if mode != paths.status[disk].mode:
            change(paths, journal, MODE, disk, mode, 0.0)
        rest.push_x, rest.push_y = (push.vx, push.vy) if mode == TICKED else (0.0, 0.0)
        if mode == TICKED:
            if place.lead != noted_lead:
                noted_lead = place.lead
                write(journal, TICK, 0, noted_lead, 0.0)
            change(paths, journal, STEP, disk, place.vx + push.vx, place.vy + push.vy)
            paths.status[disk].lead = place.lead
        else:
            vx, vy = (place.vx, place.vy) if mode == FREE else drift
            change(paths, journal, VELOCITY, disk, vx, vy)
            spin = spin if mode == FREE else 0.0
        if len(paths.turns) and spin != paths.turns[disk].spin:
            change(paths, journal, SPIN, disk, spin, 0.0)
        _share_pace(rest, pace, island.places[0].disk)
        rest.ticked_high, rest.ticked_low = now
        rest.due_high, rest.due_low = after(now, pace.tick)
        rest.wakes = row == 0 or place.holds > 0


@inline
def _is_finite(island: Island) -> bool:
    total = 0.0
    for row in range(island.census[0].disks):
        place, push = island.places[row], island.atoms[row]
        total += place.vx * place.vx + place.vy * place.vy + abs(place.rim) + abs(push.vx + push.vy)
    return total < INF


@outline
def tick(world: World, island: Island, disk: int) -> int:
    journal, settings = world.journal, world.paths.settings[0]
    census, pace = island.census[0], island.pace[0]
    if not find_island(world, island, disk):
        return SHORT_OF_ISLAND
    if not has_room(journal, 4 * census.disks + 6 * census.ties + 8):
        return SHORT_OF_TAPE
    forced = load_disks(world, island)
    load_ties(world, island)
    slow = slow_speed(settings, world.rests[disk].natural_tick)
    if _starts_rolling(world, island, slow):
        return GOING
    needs = needs_of(world, island, forced)
    if not is_stormy(census.guards, pace.rows):
        journal.clock[0].rattle = max(journal.clock[0].rattle - census.guards, 0)
    last, rest = pace.tick, world.rests[disk]
    choose_tick(settings, pace, needs, census.guards)
    waited = between((rest.ticked_high, rest.ticked_low), now_of(journal))
    is_regular = max(abs(waited - last), abs(pace.tick - last)) <= REGULAR * pace.tick
    census.jolted = not (is_regular or needs.is_small or waited == INF)
    if not after(now_of(journal), pace.tick) > now_of(journal):
        return OVERFLOWED
    _kick(world, island, pace.tick)
    longest = min(needs.natural, settings.max_tick)
    tolerance = (
        CONVERGED * 0.25 * slack_of(settings) / needs.natural * min(pace.tick / needs.natural, 1.0)
    )
    visits = solve_velocities(island, world.links, pace.tick, slack_of(settings), tolerance)
    _keep_forces(world, island, pace.tick, tolerance)
    tolerance = 100.0 * CONVERGED * 0.25 * slack_of(settings) / longest
    visits += solve_push(island, world.links, pace.tick, slack_of(settings), tolerance)
    if not _is_finite(island):
        return OVERFLOWED
    journal.desk[0].work += 2 * visits + 20 * (census.disks + census.ties)
    pace.rows = census.rows
    for tie in island.ties[: census.ties]:
        census.stirred |= tie.breaks
    _step_disks(world, island, _is_asleep(world, island, needs, pace.tick))
    for tie in island.ties[: census.ties]:
        if tie.breaks:
            break_bond(world, tie.link)
    return GOING
