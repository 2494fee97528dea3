"""Finding an island, the disks that lasting contacts and bonds join, and taking its measure."""

from typing import NamedTuple

import numpy as np

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record, Table, record, table
from liberty.core.lasting.linking import is_movable, remove_link
from liberty.core.lasting.rolling import touch_now
from liberty.core.lasting.solver import ATOM, ROW
from liberty.core.lasting.springs import spring_force, spring_stiffness
from liberty.core.lasting.tick_length import (
    FEW_SPRINGS,
    SHORTEST,
    SMALL_ISLAND,
    Needs,
    coasting_tick,
    forced_tick,
    turning_tick,
)
from liberty.core.log.writer import now_of
from liberty.core.model.clock import INF, between
from liberty.core.model.links import is_bond, is_spring, link_shift, next_link, other_end, slack_of
from liberty.core.model.paths import angle_at, start_of, state_at
from liberty.core.model.state import CONTACT, GHOST, REST, TICKED
from liberty.core.shapes.shape import Touch, touch_point
from liberty.core.world import World

# The rest of what a tick knows of an atom.
PLACE = record(
    disk="i8",  # NONE for a piece
    x="f8",
    y="f8",
    angle="f8",
    spin="f8",
    vx="f8",  # before a solve
    vy="f8",
    rim="f8",
    lead="f8",
    kick="f8",  # for how long the forces act at this tick
    stiffness="f8",  # the sums over its bonds, each over its mass
    damping="f8",
    tautness="f8",
    holds="i8",  # whether it must hold the next tick itself
)

# The rest of what it knows of a link.
TIE = record(
    link="i8",  # NONE once it has ended
    a="i8",
    b="i8",
    nx="f8",
    ny="f8",
    gap="f8",  # or a bond's stretch
    curvature="f8",
    opening="f8",  # the speeds before the tick
    passing="f8",
    kick="f8",
    implicit="f8",  # the share of a spring that is solved implicitly
    is_stiff="i8",  # whether the tick is too long to follow it
    breaks="i8",
)

CENSUS = record(
    disks="i8",
    atoms="i8",
    ties="i8",
    rows="i8",
    plain="i8",
    bonds="i8",
    guards="i8",
    anchored="i8",  # whether it is linked to something immovable
    stirred="i8",  # whether that moves, or a force varies, or a link has just ended
    jolted="i8",  # whether this tick of a large island is early, or of a new length
    cold="i8",  # rigid rows that are at their first tick
    resting="i8",  # whether no disk is faster than the forces make it in a tick
    slowest="f8",  # the lowest of the springs' squared angular frequencies
)

# A lasting contact ends after it has carried nothing for this many natural ticks.
IDLE_TICKS = 8.0


class Island(NamedTuple):
    census: Table
    pace: Table  # one row of REST, for the island as a whole
    atoms: Table
    places: Table
    ties: Table
    rows: Table
    sources: Table  # each row's tie


def new_island(size: int) -> Island:
    """Room for `size` links, and as many disks."""
    per_atom = table(ATOM, 2 * size), table(PLACE, 2 * size)
    per_link = table(TIE, size), table(ROW, size), np.zeros(size, np.int64)
    return Island(table(CENSUS, 1), table(REST, 1), *per_atom, *per_link)


@inline
def _row_of(world: World, island: Island, disk: int) -> int:
    row = wide(world.queue.agenda[disk].member)
    return row if 0 <= row < island.census[0].disks and island.places[row].disk == disk else NONE


@inline
def _enrol(world: World, island: Island, disk: int) -> None:
    census = island.census[0]
    island.places[census.disks].disk = disk
    world.queue.agenda[disk].member = census.disks
    census.disks += 1


@inline
def find_island(world: World, island: Island, disk: int) -> bool:
    """Lists the disks and links that connect to a disk. False if there is no room for them."""
    census, done = island.census[0], 0
    census.disks = census.ties = 0
    _enrol(world, island, disk)
    while done < census.disks:
        disk = island.places[done].disk
        row = wide(world.rests[disk].first_link)
        while row >= 0:
            if max(census.ties, census.disks) == len(island.ties):
                return False
            other = other_end(world.links[row], disk)
            is_inside = is_movable(world, other)
            if is_inside and _row_of(world, island, other) == NONE:
                _enrol(world, island, other)
            if not is_inside or _row_of(world, island, other) > done:
                island.ties[census.ties].link = row
                census.ties += 1
            row = next_link(world.links[row], disk)
        done += 1
    return True


@inline
def _load_disk(world: World, island: Island, row: int, disk: int) -> None:
    paths, now = world.paths, now_of(world.journal)
    atom, place, motion = island.atoms[row], island.places[row], paths.motions[disk]
    place.disk, place.stiffness, place.damping, place.tautness, place.holds = disk, 0.0, 0.0, 0.0, 0
    place.x, place.y, atom.vx, atom.vy = state_at(paths, disk, now)
    place.angle, place.spin = angle_at(paths, disk, now)[:2]
    atom.rim, atom.mobility = place.spin * motion.radius, motion.inverse_mass
    atom.rim_mobility = world.bodies[disk].inverse_inertia * motion.radius * motion.radius
    place.lead = paths.status[disk].lead - between(start_of(motion), now)


@inline
def load_disks(world: World, island: Island) -> float:
    """Fills the atoms of the island's disks and gathers their pace. Returns the forced tick."""
    census, pace, paths = island.census[0], island.pace[0], world.paths
    census.atoms, census.guards, census.anchored, census.stirred = census.disks, 0, 0, 0
    pace.calm_tick = pace.fine_tick = pace.tick = tick = INF
    pace.calm = pace.coarse = pace.rows = 0
    for row in range(census.disks):
        atom, disk = island.atoms[row], island.places[row].disk
        rest = world.rests[disk]
        _load_disk(world, island, row, disk)
        atom.vx, atom.vy = atom.vx - rest.push_x, atom.vy - rest.push_y
        if rest.bonds > 0:  # or a solid would roll on its own atoms
            atom.rim = atom.rim_mobility = 0.0
        if paths.status[disk].mode != TICKED:  # it wakes with the disk whose tick this is
            island.places[row].lead = min(island.places[0].lead, 0.0)
        if row == 0 or len(paths.drives):
            tick = min(tick, forced_tick(paths, disk, now_of(world.journal)))
        census.guards += rest.guards
        if rest.calm_tick > 0.0:
            pace.calm_tick = min(pace.calm_tick, rest.calm_tick)
            pace.fine_tick, pace.tick = (
                min(pace.fine_tick, rest.fine_tick),
                min(pace.tick, rest.tick),
            )
            if rest.rows >= pace.rows:
                pace.rows, pace.calm, pace.coarse = rest.rows, rest.calm, rest.coarse
    return tick


@inline
def _reach_of(world: World, link: Record) -> float:
    if is_bond(link):
        return link.length
    return world.paths.motions[link.a].radius + world.paths.motions[link.b].radius


@outline
def link_touch(world: World, link: Record) -> Touch:
    """How a link's ends stand now. A bond's gap is its stretch."""
    if link.piece >= 0:
        return touch_now(world, wide(link.a), world.obstacles.pieces[link.piece])
    now, (shift_x, shift_y) = now_of(world.journal), link_shift(world.paths, link)
    a, b = (
        state_at(world.paths, wide(link.a), now),
        state_at(world.paths, wide(link.b), now),
    )
    return touch_point((b[0] - a[0]) + shift_x, (b[1] - a[1]) + shift_y, _reach_of(world, link))


@inline
def _atom_for(world: World, island: Island, disk: int, piece: int) -> int:
    """A link's end: one of the island's disks, or a new atom for something immovable."""
    if is_movable(world, disk):
        return wide(world.queue.agenda[disk].member)
    census = island.census[0]
    row, atom, place = census.atoms, island.atoms[census.atoms], island.places[census.atoms]
    if disk >= 0:
        _load_disk(world, island, row, disk)
    else:
        atom.vx, atom.vy = world.obstacles.pieces[piece].vx, world.obstacles.pieces[piece].vy
        atom.rim = atom.mobility = atom.rim_mobility = 0.0
        place.disk, place.stiffness, place.damping, place.tautness = NONE, 0.0, 0.0, 0.0
    place.kick, place.vx, place.vy, place.rim = 0.0, atom.vx, atom.vy, atom.rim
    census.atoms += 1
    census.anchored = 1
    census.stirred |= (atom.vx != 0.0) | (atom.vy != 0.0) | (atom.rim != 0.0)
    return row


@inline
def _has_ended(world: World, link: Record, gap: float, natural: float) -> bool:
    settings = world.paths.settings[0]
    if link.kind == GHOST:
        return gap > settings.length
    slack = slack_of(settings)
    is_idle = link.idle > IDLE_TICKS * min(natural, settings.max_tick) and gap > -0.5 * slack
    return link.kind == CONTACT and (gap - max(link.length, 0.0) > slack or is_idle)


@inline
def load_ties(world: World, island: Island) -> None:
    """Measures the links, and ends the contacts that have parted or long carried nothing."""
    census, atoms, places = island.census[0], island.atoms, island.places
    natural = world.rests[places[0].disk].natural_tick
    for tie in island.ties[: census.ties]:
        link = world.links[tie.link]
        tie.breaks = 0
        tie.a = _atom_for(world, island, wide(link.a), wide(link.piece))
        tie.b = _atom_for(world, island, wide(link.b), wide(link.piece))
        a, b = places[tie.a], places[tie.b]
        if link.piece >= 0:
            tie.nx, tie.ny, tie.gap, tie.curvature = link_touch(world, link)
        else:
            shift_x, shift_y = link_shift(world.paths, link)
            shape = touch_point(
                (b.x - a.x) + shift_x, (b.y - a.y) + shift_y, _reach_of(world, link)
            )
            tie.nx, tie.ny, tie.gap, tie.curvature = shape
        vx, vy = atoms[tie.b].vx - atoms[tie.a].vx, atoms[tie.b].vy - atoms[tie.a].vy
        tie.opening, tie.passing = vx * tie.nx + vy * tie.ny, vx * tie.ny - vy * tie.nx
        if _has_ended(world, link, tie.gap, natural):
            remove_link(world, tie.link)
            tie.link, a.holds, b.holds, census.stirred = NONE, 1, 1, 1
        elif link.kind == CONTACT:
            if link.length < 0.0:  # a deep contact that has risen may not sink back
                link.length = min(max(link.length, tie.gap), 0.0)
            tie.gap -= link.length


@inline
def _sum_bonds(world: World, island: Island) -> None:
    # Guards bound what a rod can do, so it need not shorten the tick without end.
    shortest = SHORTEST * world.rests[island.places[0].disk].natural_tick
    most = 1.0 / (shortest * shortest)
    for tie in island.ties[: island.census[0].ties]:
        if tie.link == NONE or not is_bond(world.links[tie.link]):
            continue
        link = world.links[tie.link]
        stiffness = spring_stiffness(link, tie.gap) if is_spring(link) else 0.0
        force = spring_force(link, tie.gap) if is_spring(link) and link.kick == 0.0 else link.force
        tautness = abs(force) / max(link.length + tie.gap, link.length, 1e-300)
        for end in (tie.a, tie.b):
            place, mobility = island.places[end], island.atoms[end].mobility
            place.stiffness += stiffness * mobility
            place.damping += link.damping * mobility
            place.tautness += min(tautness * mobility, INF if is_spring(link) else most)


@outline
def needs_of(world: World, island: Island, forced: float) -> Needs:
    """`forced` is the tick that the applied forces ask for, or infinity."""
    census, settings, places = island.census[0], world.paths.settings[0], island.places
    _sum_bonds(world, island)
    speed2 = fastest = vibration2 = tautness = 0.0
    for row in range(census.atoms):
        atom = island.atoms[row]
        speed2 = max(speed2, atom.vx * atom.vx + atom.vy * atom.vy + atom.rim * atom.rim)
        tautness = max(tautness, places[row].tautness)
    acceleration = 0.25 * slack_of(settings) / (forced * forced)
    is_small = census.disks <= SMALL_ISLAND
    springs, turning, census.slowest, census.bonds = 0, INF, INF, 0
    for tie in island.ties[: census.ties]:
        if tie.link == NONE:
            continue
        link, radius = world.links[tie.link], 0.0
        if is_spring(link) and link.stiffness > 0.0:
            frequency2 = places[tie.a].stiffness + places[tie.b].stiffness
            springs, fastest = springs + 1, max(fastest, frequency2)
            census.slowest = min(census.slowest, frequency2)
            vibration2 = max(vibration2, tie.opening * tie.opening + frequency2 * tie.gap * tie.gap)
        if is_bond(link):
            census.bonds += 1
            radius = max(link.length, link.length + tie.gap, settings.length * (is_spring(link)))
        elif tie.curvature < 0.0:
            radius = -1.0 / tie.curvature
        if radius > 0.0:
            relative2 = tie.passing * tie.passing + tie.opening * tie.opening
            turning = min(
                turning, turning_tick(settings, radius, relative2, acceleration, is_small)
            )
    speed, vibration = np.sqrt(speed2), np.sqrt(vibration2)
    census.resting = speed <= acceleration * forced
    swiftness = max(speed, vibration if springs <= FEW_SPRINGS or speed == 0.0 else 0.0)
    natural = forced if forced < INF else coasting_tick(settings, swiftness)
    stable = 1.0 / np.sqrt(tautness)
    return Needs(natural, forced < INF, is_small, springs, fastest, vibration, turning, stable)
