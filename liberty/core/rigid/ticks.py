"""What the solver of ticks calls for constraints with lever arms."""

import numpy as np

from liberty.core.constraining import DEEP, add_constraint, copy_features
from liberty.core.constraints.equations import opening_between
from liberty.core.hulls.convex import pairing_of
from liberty.core.hulls.features import features_of
from liberty.core.hulls.poses import Pair, Pose, flush_margin, poses_at
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.language.vectors import vector
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import length
from liberty.core.model.events import OWN_IMAGE
from liberty.core.model.hulls import is_body
from liberty.core.model.records.constraints import CENTRES, CONTACT, DRIVING, HEIGHT, PULLEY
from liberty.core.model.time_scales import CLOSE_PHASE
from liberty.core.model.tolerances import HAIRLINE
from liberty.core.rigid.jacobians import (
    friction_arms,
    load_bond,
    load_features,
    measure_now,
    moving_at,
    pose_of_end,
    rolling_radius_of,
    surface_of,
    uses_rotation,
    write_levers,
)
from liberty.core.rigid.touching import TICKED_MARGIN, matched_touches, next_lasting, pair_at
from liberty.core.solvers.ticks.step.island import Prepared, TickedIsland, TickLevers
from liberty.core.world import World, now_of


class LeversOnTicks(TickLevers):
    def renew(self, world: World, tick: float) -> bool:
        state, found = world.state, world.island.head
        before = found.constraints
        for row in world.island.constraints[:before]:
            constraint = state.constraints[row]
            if constraint.kind == CONTACT and constraint.form != CENTRES:
                pair = pair_at(world, constraint)
                if next_lasting(state, pair, constraint.part_a, constraint.part_b, NONE) == row:
                    _renew_pairing(world, pair, int(row), tick, before + found.contacts)
        found.contacts += found.constraints - before
        return found.constraints > before

    def measure(self, world: World, island: TickedIsland, prepared: Prepared) -> None:
        constraint, bodies = world.state.constraints[prepared.constraint], island.system.bodies
        prepared.longest, prepared.tautness, prepared.passing2 = INF, 0.0, 1.0
        if constraint.kind == CONTACT:
            _measure_contact(world, island, prepared, constraint)
        else:
            _measure_bond(world, island, prepared, constraint)
        prepared.opening = opening_between(bodies[prepared.a], bodies[prepared.b], prepared)


@inline
def _is_closing(touch: Record, first: Record, tick: float) -> bool:
    """Whether a point with no lasting contact is deep, or would be clearly deeper in two ticks.

    Before the first tick nothing moves yet, so then it need only touch.
    """
    gap = touch.gap - max(first.length, 0.0)
    later = gap + 2.0 * tick * touch.opening
    margin = HAIRLINE * first.slop if first.kick > 0.0 else -HAIRLINE * first.slop
    return gap < -0.5 * first.slop or later < min(gap, 0.0) - margin


@inline
def _add_twin(world: World, first: Record, touch: Record) -> None:
    state, found = world.state, world.island.head
    world.island.constraints[found.constraints] = (
        state.constraint_pool.free
        if state.constraint_pool.free >= 0
        else state.constraint_pool.used
    )
    found.constraints += 1
    twin = add_constraint(state, CONTACT, first.a, first.b, first.piece, OWN_IMAGE)
    copy_features(twin, touch)
    twin.periods, twin.slop = first.periods, first.slop
    twin.friction, twin.rolling_resistance = first.friction, first.rolling_resistance
    twin.length = touch.gap if touch.gap < -DEEP * twin.slop else max(first.length, 0.0)


@inline
def _touches_of(world: World, pair: Pair, first: Record) -> Table:
    """Lists a pairing's points on the axis that closes least, unless that is beyond the guard."""
    poses = poses_at(world.state, pair, now_of(world))
    pairing = pairing_of(world.rigid.geometry, pair, first.part_a, first.part_b, poses)
    touches = matched_touches(world, pair, pairing, poses, TICKED_MARGIN * first.slop, INF)
    for touch in touches:
        if touch.gap < first.length - first.slop:
            return matched_touches(world, pair, pairing, poses, flush_margin(pair, poses), INF)
    return touches


@outline
def _renew_pairing(world: World, pair: Pair, row: int, tick: float, most: int) -> None:
    """A contact that has no point left gets the feature NONE, and so ends at this tick."""
    state, first = world.state, world.state.constraints[row]
    touches, a, b = _touches_of(world, pair, first), int(first.part_a), int(first.part_b)
    while row >= 0:
        state.constraints[row].feature_a, row = NONE, next_lasting(state, pair, a, b, row)
    for touch in touches:
        if touch.constraint != NONE:
            copy_features(state.constraints[touch.constraint], touch)
        elif _is_closing(touch, first, tick) and world.island.head.constraints < most:
            _add_twin(world, first, touch)


@inline
def _as_solved(pose: Pose, body: Record, turns: bool) -> Pose:
    """Returns a pose with the true motion, which has no split velocity in it."""
    return moving_at(pose, body.velocity, body.spin if turns else 0.0)


@inline
def _measure_contact(
    world: World, island: TickedIsland, prepared: Record, constraint: Record
) -> None:
    state, geometry, bodies = world.state, world.rigid.geometry, island.system.bodies
    pair = pair_at(world, constraint)
    jacobian = geometry.jacobian
    is_over = constraint.feature_a == NONE
    poses, constraint.feature_a = poses_at(state, pair, now_of(world)), max(constraint.feature_a, 0)
    pairing = pairing_of(geometry, pair, constraint.part_a, constraint.part_b, poses)
    own, other = features_of(geometry, pair, pairing, constraint)
    a, b = _as_solved(poses.a, bodies[prepared.a], is_body(state, constraint.a)), poses.b
    if constraint.b != NONE:
        b = _as_solved(b, bodies[prepared.b], is_body(state, constraint.b))
    load_features(jacobian, own, other)
    prepared.curvature = measure_now(geometry, a, b)
    normal, point = jacobian.normals[0].term, jacobian.offsets_a[0].term
    if jacobian.form == HEIGHT and jacobian.sign > 0.0:
        point += jacobian.apart[0].term - (own.radius + other.radius) * normal
    place = island.scratch[prepared.a].position + point - pair.size * normal
    surface = surface_of(world, prepared.piece, b, place, normal)
    write_levers(jacobian, prepared, surface.turns)
    prepared.gap = INF if is_over else jacobian.values[0]
    prepared.arm_a, prepared.arm_b = friction_arms(
        jacobian, vector(own.radius, other.radius), surface
    )
    prepared.radius_a, prepared.radius_b = rolling_radius_of(own), rolling_radius_of(other)
    if other.radius < 0.0 and prepared.curvature < 0.0:
        prepared.longest = np.sqrt(constraint.slop / -prepared.curvature)
    if constraint.b == NONE:
        bodies[prepared.b].velocity, bodies[prepared.b].spin = b.velocity, surface.spin
        if surface.turns:
            island.scratch[prepared.b].radius = length(point - b.position)
            prepared.longest = min(prepared.longest, CLOSE_PHASE / abs(surface.spin))


@inline
def _measure_bond(world: World, island: TickedIsland, prepared: Record, constraint: Record) -> None:
    """A tick follows a bond if neither its points nor its normal turn far in it."""
    state, geometry, jacobian = world.state, world.rigid.geometry, world.rigid.geometry.jacobian
    body_a, body_b = island.system.bodies[prepared.a], island.system.bodies[prepared.b]
    a = _as_solved(pose_of_end(state, constraint.a), body_a, True)
    b = _as_solved(pose_of_end(state, constraint.b), body_b, True)
    load_bond(state, jacobian, constraint)
    prepared.curvature = measure_now(geometry, a, b)
    write_levers(jacobian, prepared, 1.0)
    prepared.gap = 0.0 if constraint.role == DRIVING else jacobian.values[0] - constraint.length
    rate = length(jacobian.normals[1].term) if constraint.length > 0.0 else 0.0
    for is_b in (False, True):
        body, arm = (body_b, jacobian.on_b) if is_b else (body_a, jacobian.on_a)
        if uses_rotation(jacobian, is_b):
            rate = max(rate, abs(body.spin))
            prepared.tautness += body.inverse_inertia * length(arm)
        if not state.anchors[constraint.bond].is_joint and constraint.length > 0.0:
            prepared.tautness += body.inverse_mass / constraint.length
    sagging = np.sqrt(constraint.slop / np.float64(abs(prepared.curvature)))
    prepared.longest = min(
        CLOSE_PHASE / np.float64(rate), sagging if constraint.length > 0.0 else INF
    )
    for leg in range(2 if jacobian.form == PULLEY and prepared.gap > -constraint.slop else 0):
        lengths = jacobian.other_lengths if leg else jacobian.lengths
        island.totals.is_at_pulley |= lengths[0] < constraint.slop
        prepared.longest = min(prepared.longest, 0.5 * lengths[0] / np.float64(abs(lengths[1])))
    island.totals.is_stirred |= (
        constraint.role == DRIVING and state.anchors[constraint.bond].speed != 0.0
    )
