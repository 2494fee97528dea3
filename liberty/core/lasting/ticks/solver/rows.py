"""The bodies and rows of a solve."""

import numpy as np

from liberty.core.language import AXIAL, VECTOR, Record, Table, inline, record
from liberty.core.maths.axial import Axial, cross, product
from liberty.core.maths.geometry import dot

# What a sweep reads of a disk. A fixed disk or a piece has one, of mobility 0, for each link.
SOLVER_BODY = record(
    velocity=VECTOR,
    rim=AXIAL,  # the speed of its rim from its spin
    mobility="f8",  # 1 / mass
    rim_mobility="f8",  # radius² / inertia
)

# A sweep moves `impulse` by mass·(aim - opening speed) + bias - softness·impulse.
ROW = record(
    a="u4",
    b="u4",
    normal=VECTOR,
    mass="f8",
    aim="f8",
    impulse="f8",
    weight="f8",  # the two mobilities' sum, which turns an impulse into a speed
    grip=AXIAL,  # the impulse of a contact's friction
    grip_mass="f8",
    friction="f8",
    bracing="f8",  # the share of a grip beyond Coulomb's limit that is met by pressing harder
    bias="f8",  # the rest is for bonds
    softness="f8",
    least="f8",
    most="f8",
    swing="f8",  # a rigid bond's length over the tick, or 0
)

# A table's hold on a body: an impulse of at most `most`, in any direction.
GRIP = record(body="i8", impulse=VECTOR, most="f8")

# A contact's resistance to rolling: a torque over its rolling radius, as an impulse on the rims.
ROLLER = record(
    row="i8",
    of_a="f8",  # the rolling radius over each disk's own
    of_b="f8",
    mass="f8",
    resistance="f8",
    impulse=AXIAL,
    moved=AXIAL,
    carried=AXIAL,
)


@inline
def opening_speed(bodies: Table, row: Record) -> float:
    return dot(bodies[row.b].velocity - bodies[row.a].velocity, row.normal)


@inline
def passing_speed(bodies: Table, row: Record) -> Axial:
    """Of a's centre past b's."""
    return cross(row.normal, bodies[row.a].velocity - bodies[row.b].velocity)


@inline
def chord_speed(swing: float, passing: Axial) -> float:
    """How far out, over the tick, a step ends that lands on a circle of `swing` times the tick."""
    return np.sqrt(max(swing * swing - product(passing, passing), 0.25 * swing * swing))
