"""The obstacles with devices that an island rests on: belts, turning or shaken ones, pistons.

A disk moves in a straight line until the next tick, so such an obstacle is given its mean velocity
over that time. A free piston is one more body in the solve.
"""

from liberty.core.language import NONE, Record, inline, outline
from liberty.core.maths.axial import size_of, turned
from liberty.core.maths.clock import after
from liberty.core.maths.geometry import dot, is_zero, length
from liberty.core.model.devices import (
    arm_from_pivot,
    condition_of,
    is_piston,
    is_shaken,
    offset_at,
    travel_at,
    velocity_of,
)
from liberty.core.model.records.forces import CLOCK_TIME
from liberty.core.model.time_scales import CLOSE_PHASE, STABLE_PHASE, bending_time
from liberty.core.model.turning import is_spinning, spin_of, swerve_of
from liberty.core.obstacles.index import has_surfaces
from liberty.core.obstacles.measuring import rim_of
from liberty.core.solvers.ticks.step.island import TickedIsland, prepared_of
from liberty.core.solvers.ticks.step.loading import (
    constraint_separation,
    measure_curvature,
    measure_speeds,
)
from liberty.core.world import World, now_of


@inline
def _piece_of(world: World, prepared: Record) -> int:
    """Returns the constraint's piece if that has a device, and otherwise NONE."""
    row = prepared.piece if prepared.constraint != NONE else NONE
    return row if row != NONE and world.obstacles.pieces[row].device != NONE else NONE


@inline
def _tick_for(world: World, device: Record, slop: float) -> float:
    """Returns the time in which a device strays from a straight line by an eighth of the slop.

    A falling disk's tick follows the same rule.
    """
    bend = length(travel_at(world.state, device, now_of(world)).c2)
    bend += 0.5 * length(device.amplitude) * device.frequency * device.frequency
    tick = bending_time(slop, 2.0 * bend)
    return min(tick, STABLE_PHASE / device.frequency) if is_shaken(device) else tick


@inline
def _first_body_of(island: TickedIsland, row: int) -> int:
    body = island.totals.disks
    while island.scratch[body].piece != row:
        body += 1
    return body


@outline
def _load_spin(world: World, island: TickedIsland, prepared: Record) -> float:
    """Gives a piece that turns in space its motion at a disk. Returns the tick that this needs.

    The turning bends the disk's path past the piece, which counts as part of the curvature.
    """
    state, piece, bodies = world.state, world.obstacles.pieces[prepared.piece], island.system.bodies
    device, body, disk = state.devices[piece.device], bodies[prepared.b], island.scratch[prepared.a]
    arm = island.scratch[prepared.b].position = arm_from_pivot(
        state, piece, disk.position, now_of(world)
    )
    body.spin, prepared.arm_b = spin_of(arm, device), -disk.radius
    carried = turned(body.spin, arm)
    body.velocity = island.scratch[prepared.b].velocity = body.velocity + carried
    measure_speeds(bodies, prepared)
    apart = constraint_separation(world, state.constraints[prepared.constraint])
    measure_curvature(world, island, prepared, apart)
    swerve = swerve_of(body.spin, arm, bodies[prepared.a].velocity - body.velocity)
    bend = prepared.curvature * prepared.passing2 + 2.0 * dot(swerve, prepared.normal)
    prepared.passing2 += dot(carried, carried)
    prepared.curvature = bend / prepared.passing2 if prepared.passing2 > 0.0 else 0.0
    return min(CLOSE_PHASE / device.spin, bending_time(island.shared.slop, abs(bend)))


@outline
def load_devices(world: World, island: TickedIsland, forced: float) -> float:
    """Completes the devices' solver bodies.

    Returns `forced`, or a shorter tick if they need one.
    """
    state, now = world.state, now_of(world)
    for prepared in prepared_of(island):
        row = _piece_of(world, prepared)
        if row == NONE:
            continue
        piece, disk = world.obstacles.pieces[row], island.scratch[prepared.a]
        device, island.scratch[prepared.b].piece = state.devices[piece.device], row
        if is_piston(state, piece):
            prepared.b = _first_body_of(island, row)
        body, scratch = island.system.bodies[prepared.b], island.scratch[prepared.b]
        body.velocity, body.inverse_mass = velocity_of(state, piece, now), device.inverse_mass
        scratch.velocity = body.velocity
        if not prepared.has_levers:
            body.spin = rim_of(state, world.obstacles, piece, disk.position, prepared.normal, now)
            measure_speeds(island.system.bodies, prepared)
        if is_spinning(device):
            forced = min(forced, _load_spin(world, island, prepared))
        elif has_surfaces(state, world.obstacles):
            apart = constraint_separation(world, state.constraints[prepared.constraint])
            measure_curvature(world, island, prepared, apart)
        is_driven = is_shaken(device) or is_piston(state, piece) or size_of(body.spin) > 0.0
        island.totals.is_stirred |= is_driven or not is_zero(body.velocity)
        for operation in condition_of(state, device):
            island.totals.is_stirred |= operation.code == CLOCK_TIME
        forced = min(forced, _tick_for(world, device, island.shared.slop))
    return forced


@outline
def lead_devices(world: World, island: TickedIsland) -> None:
    """Gives the devices their mean velocities until the next tick, whose time must be known."""
    state, totals, now = world.state, island.totals, now_of(world)
    for index in range(totals.disks, island.system.head.bodies):
        body, scratch = island.system.bodies[index], island.scratch[index]
        if scratch.piece == NONE:
            continue
        device = state.devices[world.obstacles.pieces[scratch.piece].device]
        here = offset_at(state, device, now)
        if is_shaken(device):
            there = offset_at(state, device, after(now, totals.duration))
            body.velocity = (there.position - here.position) / totals.duration
        else:
            body.velocity = here.velocity + totals.duration * here.c2
        if is_spinning(device):
            body.velocity += turned(body.spin, scratch.position)


@outline
def step_pistons(world: World, island: TickedIsland) -> None:
    """Gives the free pistons their new velocities, which include the split impulse for good."""
    state, totals = world.state, island.totals
    for index in range(totals.disks, island.system.head.bodies):
        body, scratch = island.system.bodies[index], island.scratch[index]
        if body.inverse_mass > 0.0:
            device = state.devices[world.obstacles.pieces[scratch.piece].device]
            sag = totals.duration * travel_at(state, device, now_of(world)).c2
            world.devices.drive(world, scratch.piece, scratch.velocity + body.velocity - sag)
