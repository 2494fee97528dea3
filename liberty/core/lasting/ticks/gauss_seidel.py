"""Solving an island's rows: Gauss-Seidel sweeps with conjugate-gradient momentum.

A row is one contact or bond. Its impulse pushes its two bodies apart along the normal.
"""

import numpy as np

from liberty.core.compile import AXIAL, VECTOR, Record, Table, Vector, inline, outline, record
from liberty.core.maths.axial import (
    Axial,
    across,
    clipped,
    cross,
    no_spin,
    product,
    size_of,
    turned,
)
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, length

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
    moved="f8",  # by the last sweep
    carried="f8",  # the momentum of the sweeps
    weight="f8",  # the two mobilities' sum, which turns an impulse into a speed
    grip=AXIAL,  # the same for a contact's friction
    grip_moved=AXIAL,
    grip_carried=AXIAL,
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
def _push_apart(a: Record, b: Record, impulse: Vector) -> None:
    a.velocity -= impulse * a.mobility
    b.velocity += impulse * b.mobility


@inline
def apply(bodies: Table, row: Record, impulse: float, grip: Axial) -> None:
    a, b = bodies[row.a], bodies[row.b]
    _push_apart(a, b, impulse * row.normal + turned(grip, row.normal))
    a.rim, b.rim = a.rim - grip * a.rim_mobility, b.rim - grip * b.rim_mobility


@inline
def apply_torque(bodies: Table, row: Record, roller: Record, impulse: Axial) -> None:
    a, b = bodies[row.a], bodies[row.b]
    a.rim -= impulse * roller.of_a * a.rim_mobility
    b.rim += impulse * roller.of_b * b.rim_mobility


@inline
def _apply_normal(bodies: Table, row: Record, impulse: float) -> None:
    _push_apart(bodies[row.a], bodies[row.b], impulse * row.normal)


@inline
def chord_speed(swing: float, passing: Axial) -> float:
    """How far out, over the tick, a step ends that lands on a circle of `swing` times the tick."""
    return np.sqrt(max(swing * swing - product(passing, passing), 0.25 * swing * swing))


@inline
def _sweep_plain(bodies: Table, rows: Table, is_symmetric: bool) -> tuple[float, float]:
    """Rows without friction. Returns the weighted square of the moves, and the largest in speed."""
    square = largest = 0.0
    for visit in range(len(rows) * (1 + is_symmetric)):
        is_back = visit >= len(rows)
        row = rows[2 * len(rows) - 1 - visit if is_back else visit]
        aim = row.aim
        if row.swing > 0.0:
            aim += chord_speed(row.swing, passing_speed(bodies, row))
        impulse = row.impulse + row.mass * (aim - opening_speed(bodies, row))
        impulse = min(max(impulse + (row.bias - row.softness * row.impulse), row.least), row.most)
        moved = impulse - row.impulse
        row.impulse, row.moved = impulse, row.moved + moved if is_back else moved
        _apply_normal(bodies, row, moved)
        square += moved * moved * row.weight
        largest = max(largest, abs(moved) * row.weight)
    return square, largest


@inline
def _sweep_rough(bodies: Table, rows: Table) -> tuple[float, float]:
    """Contacts with Coulomb friction. On disks the two directions do not affect each other."""
    square = largest = 0.0
    for row in rows:
        rims = across(bodies[row.a].rim + bodies[row.b].rim, row.normal)
        slip = passing_speed(bodies, row) + rims
        impulse = row.impulse + row.mass * (row.aim - opening_speed(bodies, row))
        grip = row.grip + row.grip_mass * slip
        if row.bracing > 0.0:
            impulse += row.bracing * max(size_of(grip) - row.friction * impulse, 0.0)
        impulse = max(impulse, 0.0)
        grip = clipped(grip, row.friction * impulse)
        moved, grip_moved = impulse - row.impulse, grip - row.grip
        row.impulse, row.grip, row.moved, row.grip_moved = impulse, grip, moved, grip_moved
        apply(bodies, row, moved, grip_moved)
        square += (moved * moved + product(grip_moved, grip_moved)) * row.weight
        largest = max(largest, (abs(moved) + size_of(grip_moved)) * row.weight)
    return square, largest


@inline
def _sweep_rollers(bodies: Table, rows: Table, rollers: Table) -> tuple[float, float]:
    square = largest = 0.0
    for roller in rollers:
        row = rows[roller.row]
        rolling = roller.of_a * bodies[row.a].rim - roller.of_b * bodies[row.b].rim
        impulse = roller.impulse + roller.mass * across(rolling, row.normal)
        impulse = clipped(impulse, roller.resistance * row.impulse)
        moved = roller.moved = impulse - roller.impulse
        roller.impulse = impulse
        apply_torque(bodies, row, roller, moved)
        square += product(moved, moved) / roller.mass
        largest = max(largest, size_of(moved) / roller.mass)
    return square, largest


@inline
def _sweep_grips(bodies: Table, grips: Table) -> float:
    largest = 0.0
    for grip in grips:
        body = bodies[grip.body]
        impulse = grip.impulse - body.velocity / body.mobility
        size = length(impulse)
        impulse = impulse * (grip.most / size) if size > grip.most else impulse
        change, grip.impulse = (impulse - grip.impulse) * body.mobility, impulse
        body.velocity += change
        largest = max(largest, length(change))
    return largest


@inline
def _carry(bodies: Table, rows: Table, plain: int, rollers: Table, share: float) -> None:
    for roller in rollers:
        more = share * roller.carried
        roller.impulse, roller.carried = roller.impulse + more, more + roller.moved
        apply_torque(bodies, rows[roller.row], roller, more)
    for row in rows[:plain]:
        more = share * row.carried
        row.impulse, row.carried = row.impulse + more, more + row.moved
        _apply_normal(bodies, row, more)
    for row in rows[plain:]:
        more, more_grip = share * row.carried, share * row.grip_carried
        row.impulse, row.carried = row.impulse + more, more + row.moved
        row.grip, row.grip_carried = row.grip + more_grip, more_grip + row.grip_moved
        apply(bodies, row, more, more_grip)


@outline
def solve(
    bodies: Table,
    rows: Table,
    plain: int,
    grips: Table,
    rollers: Table,
    sweeps: int,
    tolerance: float,
    is_symmetric: bool,
) -> int:
    """Sweeps until no speed moves by `tolerance`, and returns how many it took.

    The first `plain` rows have no friction. The bodies must already have the rows' impulses.
    Symmetric sweeps go there and back. Round a hub, one-way ones let errors grow at each tick.
    """
    for row in rows:
        row.carried, row.grip_carried = 0.0, no_spin(row.normal)
    for roller in rollers:
        roller.carried = no_spin(rows[roller.row].normal)
    last = INF
    for sweep in range(sweeps):
        gripped = _sweep_grips(bodies, grips)
        square, largest = _sweep_plain(bodies, rows[:plain], is_symmetric)
        rough_square, rough_largest = _sweep_rough(bodies, rows[plain:])
        rolling_square, rolling_largest = _sweep_rollers(bodies, rows, rollers)
        if max(gripped, largest, rough_largest, rolling_largest) <= tolerance:
            return sweep + 1
        square += rough_square + rolling_square
        # The last sweeps are plain ones, so that every impulse ends within its bounds.
        if sweep < sweeps - 2:
            _carry(bodies, rows, plain, rollers, square / last if square < last else 0.0)
        last = square
    return sweeps
