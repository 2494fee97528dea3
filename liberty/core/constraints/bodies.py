"""A body as the solvers see it, and an equation between two bodies.

An equation has a Jacobian: a direction, and its moment about each body's centre. The Jacobian turns
the bodies' motion into one speed, and one impulse into changes of their motion. The same arithmetic
serves for accelerations and forces, and for small displacements.
"""

from typing import Any

from liberty.core.language import AXIAL, VECTOR, Record, Table, Vector, inline, record
from liberty.core.maths.axial import no_spin, product
from liberty.core.maths.geometry import dot

# Both inverses are 0 for something immovable.
BODY_FIELDS: dict[str, Any] = dict(
    velocity=VECTOR, spin=AXIAL, inverse_mass="f8", inverse_inertia="f8"
)
SOLVER_BODY = record(**BODY_FIELDS)

# An equation holds when its speed, plus `compliance` times its impulse, equals `aim`.
EQUATION = record(
    a="i8",
    b="i8",
    linear=VECTOR,  # for b; a has the opposite
    angular_a=AXIAL,
    angular_b=AXIAL,
    aim="f8",
    compliance="f8",
    impulse="f8",
    start="f8",  # the impulse before a solve
    value="f8",  # scratch
)


@inline
def set_along(equation: Record, a: int, b: int, normal: Vector, aim: float) -> None:
    """Sets up a rigid equation for the speed at which b leaves a, along their centre line."""
    equation.a, equation.b, equation.linear, equation.aim = a, b, normal, aim
    equation.angular_a = equation.angular_b = no_spin(normal)
    equation.compliance = equation.impulse = 0.0


@inline
def speed_of(bodies: Table, equation: Record) -> float:
    a, b = bodies[equation.a], bodies[equation.b]
    turning = product(equation.angular_a, a.spin) + product(equation.angular_b, b.spin)
    return dot(b.velocity - a.velocity, equation.linear) + turning


@inline
def apply_impulse(bodies: Table, equation: Record, impulse: float) -> None:
    a, b = bodies[equation.a], bodies[equation.b]
    a.velocity -= (impulse * a.inverse_mass) * equation.linear
    b.velocity += (impulse * b.inverse_mass) * equation.linear
    a.spin += (impulse * a.inverse_inertia) * equation.angular_a
    b.spin += (impulse * b.inverse_inertia) * equation.angular_b


@inline
def response(bodies: Table, equation: Record, cause: Record) -> float:
    """Returns the speed that a unit impulse in `cause` gives the equation."""
    total = 0.0
    for end, sign, angular in (
        (equation.a, -1.0, equation.angular_a),
        (equation.b, 1.0, equation.angular_b),
    ):
        if end in (cause.a, cause.b):
            body, is_first = bodies[end], end == cause.a
            along = dot(equation.linear, cause.linear) * (-sign if is_first else sign)
            turning = product(angular, cause.angular_a if is_first else cause.angular_b)
            total += along * body.inverse_mass + turning * body.inverse_inertia
    return total
