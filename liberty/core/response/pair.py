"""The impulse at one contact: restitution, then friction, then rolling resistance."""

import numpy as np

from liberty.core.constraints.friction import (
    apply_friction,
    coulomb,
    rolling_radius,
    sliding_arms,
    slip_between,
    slip_response,
)
from liberty.core.language import NONE, Record, Table, Vector, inline, outline
from liberty.core.maths.axial import Axial, across, clipped, cross, size_of, turned
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, length

# Closing, or slipping, means faster than this share of the speeds about.
CLOSING = 1e-12


@inline
def bounce(line: Vector, velocity: Vector, inverse_masses: float, restitution: float) -> float:
    """The impulse on b, in units of `line`, when a moves at `velocity` relative to it."""
    approach = dot(velocity, line)
    return max((1.0 + restitution) * approach / (dot(line, line) * inverse_masses), 0.0)


@inline
def combined(first: float, second: float, default: float) -> float:
    """A contact's friction or the like from its two sides, each NaN if not stated."""
    if np.isnan(first):
        return default if np.isnan(second) else second
    return first if np.isnan(second) else min(first, second)


@inline
def set_material(contact: Record, a: Record, b: Record, scene: Record) -> None:
    contact.restitution = combined(a.restitution, b.restitution, scene.restitution)
    contact.friction = combined(a.friction, b.friction, scene.friction)
    contact.rolling_resistance = combined(
        a.rolling_resistance, b.rolling_resistance, scene.rolling_resistance
    )
    contact.tangential_restitution = combined(
        a.tangential_restitution, b.tangential_restitution, scene.tangential_restitution
    )


@inline
def closing_speed(members: Table, touch: Record) -> float:
    return dot(members[touch.a].velocity - members[touch.b].velocity, touch.normal)


@inline
def sliding_speed(members: Table, touch: Record) -> Axial:
    """Of a's centre past b's."""
    return cross(touch.normal, members[touch.a].velocity - members[touch.b].velocity)


@inline
def slip_of(members: Table, touch: Record) -> Axial:
    """Of a's surface past b's."""
    a, b = members[touch.a], members[touch.b]
    return slip_between(a, b, touch.normal, sliding_arms(a.radius, b.radius))


@inline
def impulse_of(touch: Record) -> Vector:
    """On b, with friction."""
    return touch.impulse * touch.normal + turned(touch.grip, touch.normal)


@inline
def mobility_of(members: Table, touch: Record) -> float:
    return members[touch.a].inverse_mass + members[touch.b].inverse_mass


@inline
def _push_apart(a: Record, b: Record, impulse: Vector) -> None:
    a.velocity -= impulse * a.inverse_mass
    b.velocity += impulse * b.inverse_mass


@inline
def turning_of(a: Record, b: Record) -> float:
    """By how much a tangential impulse of 1 changes the slip, through the two spins."""
    return a.inverse_inertia * a.radius * a.radius + b.inverse_inertia * b.radius * b.radius


@inline
def add_grip(a: Record, b: Record, touch: Record, grip: Axial) -> None:
    """To the spins. The velocities are the caller's to change."""
    touch.grip += grip
    a.spin -= grip * a.radius * a.inverse_inertia
    b.spin -= grip * b.radius * b.inverse_inertia


@inline
def rebound_share(touch: Record) -> float:
    """By what share a grip that has stopped the slip goes on, to turn it back."""
    grip = size_of(touch.grip)
    room = touch.friction * touch.impulse / grip - 1.0 if grip > 0.0 else INF
    return max(min(touch.tangential_restitution, room), 0.0)


@outline
def resist_rolling(members: Table, touch: Record) -> None:
    a, b = members[touch.a], members[touch.b]
    radius = rolling_radius(a.radius, INF if b.disk == NONE else b.radius)
    limit, mobility = (
        touch.rolling_resistance * touch.impulse * radius,
        a.inverse_inertia + b.inverse_inertia,
    )
    if mobility > 0.0:
        rolling = a.spin if b.disk == NONE else a.spin - b.spin
        twist = clipped(across(rolling, touch.normal) / mobility, limit)
        a.spin, b.spin = a.spin - twist * a.inverse_inertia, b.spin + twist * b.inverse_inertia


@inline
def grip_for(touch: Record, slip: Axial, mobility: float) -> Axial:
    """The further impulse that stops a slip, as far as Coulomb's law allows."""
    return coulomb(touch.grip, slip, mobility, touch.friction * touch.impulse) - touch.grip


@outline
def rub(members: Table, touch: Record) -> float:
    """Gives a contact its friction, and returns by how much that changed the slip."""
    a, b = members[touch.a], members[touch.b]
    arms = sliding_arms(a.radius, b.radius)
    mobility = slip_response(a, b, arms)
    grip = grip_for(touch, slip_of(members, touch), mobility)
    touch.grip += grip
    apply_friction(a, b, touch.normal, arms, grip)
    return size_of(grip) * mobility


@inline
def resolve_pair(members: Table, touch: Record, restitution: float) -> None:
    a, b = members[touch.a], members[touch.b]
    size = bounce(touch.line, a.velocity - b.velocity, mobility_of(members, touch), restitution)
    _push_apart(a, b, size * touch.line)
    touch.impulse = size * length(touch.line)
    if touch.friction > 0.0:
        rub(members, touch)
    if touch.tangential_restitution > 0.0:
        grip = rebound_share(touch) * touch.grip
        touch.grip += grip
        apply_friction(a, b, touch.normal, sliding_arms(a.radius, b.radius), grip)
    if touch.rolling_resistance > 0.0:
        resist_rolling(members, touch)


@inline
def is_finite(members: Table) -> bool:
    total = 0.0
    for member in members:
        total += dot(member.velocity, member.velocity) + size_of(member.spin)
    return total < INF
