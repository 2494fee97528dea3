"""Loading an island's disks and constraints for a tick."""

import numpy as np

from liberty.core.constraining import begin_ticks, follow_cover, remove_constraint, roughness_of
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.axial import cross, no_spin, planar_spin, product, size_of, turned
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import Separation, dot, is_zero, length, separation_from
from liberty.core.model.constraints import constraint_shift, is_bond, turns_freely
from liberty.core.model.hulls import has_levers, radius_of
from liberty.core.model.kinds import radius_at, swelling_between
from liberty.core.model.paths import (
    angle_at,
    applied_motion,
    is_movable,
    is_steady,
    on_series,
    path_at,
    position_at,
)
from liberty.core.model.records.constraints import CENTRES, CONTACT, PASS_THROUGH
from liberty.core.model.state import ASLEEP, State
from liberty.core.model.time_scales import bending_time, forced_tick, lead_now, slow_speed
from liberty.core.model.tolerances import size_between, slop_for
from liberty.core.obstacles.index import has_surfaces
from liberty.core.obstacles.measuring import (
    acting_piece,
    curvature_along,
    separation_of,
    wedging_of,
)
from liberty.core.solvers.ticks.step.island import (
    BOND,
    IDLE,
    ROUGH,
    SMOOTH,
    TickedIsland,
    prepared_if_bonded,
)
from liberty.core.solvers.ticks.step.tick_length import CALM_TICKS
from liberty.core.world import World, now_of

# A disk with more bonds than this is a hub.
HUB_BONDS = 18


@inline
def _load_disk(state: State, body: Record, scratch: Record, disk: int) -> None:
    now, motion = state.clock.now, state.motions[disk]
    path, angle = path_at(state, disk, now), angle_at(state, disk, now)
    scratch.disk, scratch.position, scratch.radius = (
        disk,
        path.position,
        radius_at(state, disk, now),
    )
    scratch.angle, scratch.spin, scratch.pull = angle.value, angle.slope, zero(path.position)
    scratch.stiffness = scratch.damping = scratch.drag = 0.0
    scratch.must_queue = scratch.is_rubbed = False
    scratch.last_lead, scratch.turns = lead_now(state, disk), turns_freely(state, disk)
    body.velocity, body.inverse_mass = path.velocity, motion.inverse_mass
    body.spin = angle.slope if scratch.turns else no_spin(path.velocity)
    body.inverse_inertia = state.bodies[disk].inverse_inertia * scratch.turns


@inline
def _merge(shared: Record, own: Record) -> None:
    """Merges a disk's state into its island's.

    The island takes the shortest ticks that its disks have had, and the counts of the largest
    island that they come from.
    """
    if own.calm_tick > 0.0:
        shared.calm_tick = min(shared.calm_tick, own.calm_tick)
        shared.tick = min(shared.tick, own.tick)
    shared.vibration = max(shared.vibration, own.vibration)
    shared.patience = max(shared.patience, own.patience)
    shared.wait = max(shared.wait, min(own.wait, own.patience))
    if own.rows >= shared.rows:
        shared.rows, shared.calm = own.rows, own.calm
        shared.ticked, shared.lead = own.ticked, own.lead


@inline
def _clear(world: World, island: TickedIsland) -> None:
    totals = island.totals
    shared = island.shared
    found = world.island.head
    head = island.system.head
    totals.disks, totals.constraints, totals.bonds = found.disks, found.constraints, found.bonds
    head.bodies, head.disks, head.is_symmetric = found.disks, found.disks, False
    totals.is_anchored = totals.is_stirred = totals.is_fresh = totals.is_leaving = (
        head.has_levers
    ) = False
    totals.has_fields = totals.has_drag = totals.is_drawn_together = totals.is_at_pulley = False
    shared.calm_tick = shared.tick = shared.still = totals.size = totals.smooth_tick = INF
    shared.calm = shared.rows = shared.wait = shared.patience = totals.guards = totals.sorts = 0
    shared.vibration, totals.contacts = 0.0, found.contacts


@inline
def load_disks(world: World, island: TickedIsland) -> None:
    """Fills the bodies of the island that has just been found, and what they share."""
    state, totals, shared, system = world.state, island.totals, island.shared, island.system
    _clear(world, island)
    for row in range(totals.disks):
        body, scratch, disk = system.bodies[row], island.scratch[row], int(world.island.disks[row])
        own = state.contact_states[disk]
        if on_series(state, disk):  # it joins the ticks with the rest of its island
            begin_ticks(state, disk)
        _load_disk(state, body, scratch, disk)
        body.velocity = scratch.velocity = body.velocity - own.split_velocity
        if has_levers(state):
            scratch.spin = scratch.spin - own.split_spin
            body.spin = scratch.spin if scratch.turns else body.spin
        if state.status[disk].mode == ASLEEP:  # it wakes with the disk whose tick this is
            scratch.last_lead = min(island.scratch[0].last_lead, 0.0)
        totals.size = min(totals.size, radius_of(state, disk) if scratch.radius > 0.0 else INF)
        totals.guards, shared.still = totals.guards + own.guards, min(shared.still, own.still)
        system.head.is_symmetric |= own.bonds > HUB_BONDS
        totals.is_fresh |= own.calm_tick == 0.0
        _merge(shared, own)
    totals.size = totals.size if totals.size < INF else state.settings.length
    shared.slop = slop_for(state, totals.size)


@inline
def _load_torques(state: State, island: TickedIsland) -> float:
    """Adds the torques on bonds to the disks' pulls, and returns the tick that they need."""
    bodies, most = island.system.bodies, 0.0
    for prepared in prepared_if_bonded(island):
        if prepared.sort == BOND and state.constraints[prepared.constraint].torque != 0.0:
            constraint, normal = state.constraints[prepared.constraint], prepared.normal
            force = turned(
                planar_spin(normal, constraint.torque / (constraint.length + prepared.gap)), normal
            )
            for end, sign in ((prepared.a, -1.0), (prepared.b, 1.0)):
                island.scratch[end].pull += (sign * bodies[end].inverse_mass) * force
                most = max(most, bodies[end].inverse_mass * length(force))
    return bending_time(island.shared.slop, most)


@inline
def load_forces(state: State, island: TickedIsland) -> float:
    """Gives the disks their own forces and gravity, and returns the tick that those need."""
    tick = INF
    for row in range(island.totals.disks):
        scratch = island.scratch[row]
        applied, twist = applied_motion(state, scratch.disk, state.clock.now)
        scratch.pull, scratch.twist = 2.0 * applied.c2, 2.0 * twist.c2
        if row == 0 or len(state.drives):
            tick = min(tick, forced_tick(state, scratch.disk, island.shared.slop))
            island.totals.is_stirred |= not is_steady(applied, twist)
    return min(tick, _load_torques(state, island))


@inline
def _reach_of(state: State, constraint: Record) -> float:
    if is_bond(constraint):
        return constraint.length
    now = state.clock.now
    return radius_at(state, constraint.a, now) + radius_at(state, constraint.b, now)


@outline
def constraint_separation(world: World, constraint: Record) -> Separation:
    """Returns the present separation of a constraint's ends. A bond's gap is its stretch."""
    state, now = world.state, now_of(world)
    position = position_at(state, constraint.a, now)
    if constraint.piece >= 0:
        piece = world.obstacles.pieces[constraint.piece]
        return separation_of(state, world.obstacles, constraint.a, position, piece, now)
    line = position_at(state, constraint.b, now) - position
    return separation_from(line + constraint_shift(state, constraint), _reach_of(state, constraint))


@inline
def _body_for(world: World, island: TickedIsland, disk: int, piece: int) -> int:
    """Returns the body of a constraint's end. An immovable end gets a new body."""
    if is_movable(world.state, disk):
        return int(world.island.places[disk])
    head, totals = island.system.head, island.totals
    body, scratch = island.system.bodies[head.bodies], island.scratch[head.bodies]
    if disk >= 0:
        _load_disk(world.state, body, scratch, disk)
    else:
        body.velocity = (
            world.obstacles.pieces[piece].velocity if piece >= 0 else zero(body.velocity)
        )
        scratch.disk, scratch.radius = NONE, 1.0
        body.spin, body.inverse_mass, body.inverse_inertia = no_spin(body.velocity), 0.0, 0.0
        scratch.stiffness = scratch.damping = 0.0
    scratch.lead, scratch.kick, scratch.piece, scratch.velocity = 0.0, 0.0, NONE, body.velocity
    head.bodies, totals.is_anchored = head.bodies + 1, True
    totals.is_stirred |= size_of(body.spin) > 0.0 or not is_zero(body.velocity)
    return head.bodies - 1


@inline
def _has_ended(world: World, constraint: Record, gap: float, own: Record) -> bool:
    """Whether a constraint is over. `own` is the state of any one of the island's disks."""
    state, slop = world.state, constraint.slop
    if constraint.kind == PASS_THROUGH:
        return gap > size_between(state, constraint.a, constraint.b)
    is_on_device = constraint.piece >= 0 and world.obstacles.pieces[constraint.piece].device != NONE
    if is_on_device and world.devices.gives_way(
        world, constraint.a, constraint.piece, slow_speed(own)
    ):
        return True
    is_idle = constraint.idle > CALM_TICKS * min(own.natural_tick, state.settings.max_tick)
    is_idle &= gap > -0.5 * slop
    # A body's contact is taken up before it closes, and so may be wider open for one tick.
    is_early = constraint.form != CENTRES and constraint.kick == 0.0 and gap < INF
    is_open = gap - max(constraint.length, 0.0) > slop and not is_early
    return constraint.kind == CONTACT and (is_open or is_idle)


@inline
def measure_speeds(bodies: Table, prepared: Record) -> None:
    velocity = bodies[prepared.b].velocity - bodies[prepared.a].velocity
    prepared.opening, passing = (
        dot(velocity, prepared.normal),
        cross(velocity, prepared.normal),
    )
    prepared.passing2 = product(passing, passing)


@inline
def measure_curvature(
    world: World, island: TickedIsland, prepared: Record, apart: Separation
) -> None:
    """Sets a piece's curvature to that along the disk's way."""
    piece, bodies = world.obstacles.pieces[prepared.piece], island.system.bodies
    position = island.scratch[prepared.a].position
    velocity = bodies[prepared.a].velocity - bodies[prepared.b].velocity
    prepared.curvature = curvature_along(
        world.state, world.obstacles, piece, position, apart, velocity
    )


@inline
def _measure_centres(
    world: World, island: TickedIsland, prepared: Record, constraint: Record
) -> None:
    state, a, b = world.state, island.scratch[prepared.a], island.scratch[prepared.b]
    if constraint.piece >= 0:
        apart = constraint_separation(world, constraint)
    else:
        line = (b.position - a.position) + constraint_shift(state, constraint)
        apart = separation_from(line, _reach_of(state, constraint))
    prepared.normal, prepared.gap, prepared.curvature = apart
    prepared.arm_a, prepared.arm_b = a.radius, b.radius
    prepared.radius_a, prepared.radius_b = a.radius, INF if constraint.b == NONE else b.radius
    measure_speeds(island.system.bodies, prepared)
    if constraint.piece >= 0 and has_surfaces(state, world.obstacles):
        measure_curvature(world, island, prepared, apart)


@inline
def _measure_wedging(world: World, island: TickedIsland, prepared: Record) -> None:
    """Makes one contact stand for a whole circle of them, if the disk is wedged.

    Their normal forces hold its centre from all sides, as friction with no lever arms would. Their
    friction resists any turning.
    """
    piece, own = world.obstacles.pieces[prepared.piece], island.scratch[prepared.a]
    normal, slope = wedging_of(world.state, world.obstacles, own.disk, own.position, piece)
    if slope > 0.0:
        secant = np.sqrt(1.0 + slope * slope)
        prepared.normal, prepared.curvature = normal, 0.0
        measure_speeds(island.system.bodies, prepared)
        prepared.rolling_resistance += secant * prepared.friction
        prepared.twist_resistance += slope * prepared.friction
        prepared.friction, prepared.arm_a, prepared.arm_b = slope, 0.0, 0.0


@inline
def _measure(world: World, island: TickedIsland, prepared: Record, constraint: Record) -> None:
    state, piece = world.state, constraint.piece
    prepared.a = _body_for(world, island, constraint.a, piece)
    position = island.scratch[prepared.a].position
    prepared.has_levers = constraint.form != CENTRES
    if piece >= 0:
        if prepared.has_levers and len(world.obstacles.belts):
            position += world.rigid.locate(world, prepared.constraint)[0]
        piece = acting_piece(state, world.obstacles, constraint.a, position, piece)
    prepared.b, prepared.piece = _body_for(world, island, constraint.b, piece), piece
    if prepared.has_levers:
        island.levers.measure(world, island, prepared)
    else:
        _measure_centres(world, island, prepared, constraint)
    prepared.friction, prepared.rolling_resistance = roughness_of(world, constraint, piece)
    prepared.twist_resistance = constraint.twist_resistance
    if piece >= 0 and has_surfaces(state, world.obstacles):
        _measure_wedging(world, island, prepared)
    of_contact = ROUGH if prepared.friction > 0.0 else SMOOTH
    prepared.sort = (
        of_contact if constraint.kind == CONTACT else BOND if is_bond(constraint) else IDLE
    )
    prepared.force, prepared.breaks, prepared.swelling = constraint.force, False, 0.0
    if constraint.kind == CONTACT:
        prepared.swelling = swelling_between(state, constraint.a, constraint.b)
        island.totals.is_stirred |= prepared.swelling != 0.0


@inline
def prepare_constraints(world: World, island: TickedIsland) -> None:
    """Measures the constraints, and ends the contacts that have parted or long carried nothing.

    A constraint's slop is reduced to the island's as soon as its overlap is shallow enough.
    """
    state, totals = world.state, island.totals
    own = state.contact_states[island.scratch[0].disk]
    for index in range(totals.constraints):
        prepared = island.prepared[index]
        prepared.constraint = world.island.constraints[index]
        constraint = state.constraints[prepared.constraint]
        is_at_seam = constraint.piece >= 0 and has_surfaces(state, world.obstacles)
        is_covered = is_at_seam and not follow_cover(world, prepared.constraint)
        _measure(world, island, prepared, constraint)
        totals.sorts |= 1 << prepared.sort
        if is_covered or _has_ended(world, constraint, prepared.gap, own):
            remove_constraint(state, prepared.constraint)
            prepared.constraint, prepared.sort, totals.is_stirred = NONE, IDLE, True
            island.scratch[prepared.a].must_queue = island.scratch[prepared.b].must_queue = True
            continue
        if constraint.kind == CONTACT:
            if constraint.length < 0.0:  # a deep contact that has risen may not sink back
                constraint.length = min(max(constraint.length, prepared.gap), 0.0)
            prepared.gap -= constraint.length
        elif constraint.kick == 0.0 or abs(prepared.gap) < abs(constraint.held - constraint.length):
            constraint.held = (
                constraint.length + prepared.gap
            )  # the nearest that it has come to its length
        used = -prepared.gap if constraint.kind == CONTACT else abs(prepared.gap)
        constraint.slop = min(constraint.slop, max(island.shared.slop, 2.0 * used))
