"""The sweeps of a solve.

After each, every impulse is carried on by a share of its earlier moves. The bodies get that at
once, from sums of their own, and a row when the next sweep comes to it.
"""

from typing import NamedTuple

from liberty.core.language import AXIAL, VECTOR, Record, Table, inline, outline, planar, record
from liberty.core.language.f64x4 import F64x4, in_four, lanes_sum, scatter
from liberty.core.language.simd import bits, greater, lesser, root
from liberty.core.language.vectors import zero
from liberty.core.lasting.ticks.solver.packs import ends_at, fill, four, push_apart, rub, share_out
from liberty.core.maths.axial import Axial, across, clipped, cross, no_spin, product, size_of
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, length

# A body's motion before the last sweep, its momentum in the sweeps, and its motion with no rows.
TRAIL = record(
    last=VECTOR, last_rim=AXIAL, carried=VECTOR, carried_rim=AXIAL, free=VECTOR, free_rim=AXIAL
)


class System(NamedTuple):
    bodies: Table
    rows: Table
    plain: int  # so many of the rows come first, and have no friction
    grips: Table
    rollers: Table
    is_symmetric: bool  # plain sweeps go there and back; round a hub, one-way ones let errors grow
    packs: Table  # the rest is scratch
    trails: Table
    waits: Table


class Moves(NamedTuple):
    """Of a sweep, in each lane."""

    square: F64x4  # their weighted sum
    largest: F64x4  # as a speed


@inline
def _sweep_plain(bodies: Table, pack: Record, share: float, is_back: bool, moves: Moves) -> Moves:
    a, b, old = ends_at(bodies, pack.a), ends_at(bodies, pack.b), pack.impulse
    if not is_back:
        more = share * pack.carried
        old, pack.carried = old + more, more + pack.moved
    aim = pack.aim
    if bits(pack.swing > 0.0):  # as `chord_speed`
        passing, square = cross(pack.normal, a.velocity - b.velocity), pack.swing * pack.swing
        aim = aim + root(greater(square - product(passing, passing), 0.25 * square))
    impulse = old + pack.mass * (aim - dot(b.velocity - a.velocity, pack.normal))
    impulse = lesser(greater(impulse + (pack.bias - pack.softness * old), pack.least), pack.most)
    moved = impulse - old
    pack.impulse, pack.moved = impulse, pack.moved + moved if is_back else moved
    push_apart(bodies, pack, a, b, moved * pack.normal)
    speed = abs(moved) * pack.weight
    return Moves(moves.square + speed * abs(moved), greater(moves.largest, speed))


@planar
def _sizes(a: Axial) -> F64x4:
    return abs(a)


@_sizes.spatial
def _(a: Axial) -> F64x4:
    return root(dot(a, a))


@planar
def _limited(a: Axial, most: F64x4) -> Axial:
    """As `clipped`, in each lane."""
    return lesser(greater(a, -most), most)


@_limited.spatial
def _(a: Axial, most: F64x4) -> Axial:
    return a * lesser(most / root(dot(a, a)), 1.0)


@inline
def _sweep_rough(bodies: Table, pack: Record, share: float, moves: Moves) -> Moves:
    """Contacts with Coulomb friction. On disks the two directions do not affect each other."""
    a, b, normal = ends_at(bodies, pack.a), ends_at(bodies, pack.b), pack.normal
    more, more_grip = share * pack.carried, share * pack.grip_carried
    pack.carried, pack.grip_carried = more + pack.moved, more_grip + pack.grip_moved
    old, old_grip, closing = pack.impulse + more, pack.grip + more_grip, a.velocity - b.velocity
    impulse = old + pack.mass * (pack.aim + dot(closing, normal))
    grip = old_grip + pack.grip_mass * (cross(normal, closing) + across(a.rim + b.rim, normal))
    if bits(pack.bracing > 0.0):
        impulse = impulse + pack.bracing * greater(_sizes(grip) - pack.friction * impulse, 0.0)
    impulse = greater(impulse, 0.0)
    grip = _limited(grip, pack.friction * impulse)
    moved, grip_moved = impulse - old, grip - old_grip
    pack.impulse, pack.grip, pack.moved, pack.grip_moved = impulse, grip, moved, grip_moved
    rub(bodies, pack, a, b, moved, grip_moved)
    square = (moved * moved + product(grip_moved, grip_moved)) * pack.weight
    speed = (abs(moved) + _sizes(grip_moved)) * pack.weight
    return Moves(moves.square + square, greater(moves.largest, speed))


@inline
def _twist(system: System, roller: Record, impulse: Axial) -> None:
    a, b = system.bodies[system.rows[roller.row].a], system.bodies[system.rows[roller.row].b]
    a.rim -= impulse * roller.of_a * a.rim_mobility
    b.rim += impulse * roller.of_b * b.rim_mobility


@inline
def _sweep_rollers(system: System, packs: Table, share: float) -> tuple[float, float]:
    """Returns the two parts of `Moves`."""
    bodies, square, largest = system.bodies, 0.0, 0.0
    for pack in packs[: len(packs) if len(system.rollers) else 0]:
        scatter(system.rows, four(pack.rows), "impulse", pack.impulse)
    for roller in system.rollers:
        row, more = system.rows[roller.row], share * roller.carried
        old, roller.carried = roller.impulse + more, more + roller.moved
        rolling = roller.of_a * bodies[row.a].rim - roller.of_b * bodies[row.b].rim
        impulse = old + roller.mass * across(rolling, row.normal)
        roller.impulse = clipped(impulse, roller.resistance * row.impulse)
        moved = roller.moved = roller.impulse - old
        _twist(system, roller, moved)
        square += product(moved, moved) / roller.mass
        largest = max(largest, size_of(moved) / roller.mass)
    return square, largest


@inline
def _sweep_grips(system: System) -> float:
    """They are not carried on. Returns the largest move."""
    largest = 0.0
    for grip in system.grips:
        body, trail = system.bodies[grip.body], system.trails[grip.body]
        impulse = grip.impulse - body.velocity / body.mobility
        size = length(impulse)
        impulse = impulse * (grip.most / size) if size > grip.most else impulse
        change, grip.impulse = (impulse - grip.impulse) * body.mobility, impulse
        body.velocity += change
        trail.last += change
        trail.free += change
        largest = max(largest, length(change))
    return largest


@inline
def _carry(system: System, share: float) -> None:
    for index in range(len(system.bodies)):
        body, trail = system.bodies[index], system.trails[index]
        more, more_rim = share * trail.carried, share * trail.carried_rim
        trail.carried = more + (body.velocity - trail.last)
        trail.carried_rim = more_rim + (body.rim - trail.last_rim)
        body.velocity = trail.last = body.velocity + more
        body.rim = trail.last_rim = body.rim + more_rim


@outline
def _apply_all(system: System, plain: Table, rough: Table) -> None:
    """Gives the free bodies all impulses. Unlike the sweeps, this keeps momentum to rounding."""
    bodies = system.bodies
    for index in range(len(bodies)):
        bodies[index].velocity, bodies[index].rim = (
            system.trails[index].free,
            system.trails[index].free_rim,
        )
    for pack in plain:
        a, b = ends_at(bodies, pack.a), ends_at(bodies, pack.b)
        push_apart(bodies, pack, a, b, pack.impulse * pack.normal)
    for pack in rough:
        rub(bodies, pack, ends_at(bodies, pack.a), ends_at(bodies, pack.b), pack.impulse, pack.grip)
    for roller in system.rollers:
        _twist(system, roller, roller.impulse)


@inline
def _begin(system: System) -> tuple[Table, Table]:
    """Returns the plain packs and the rough ones."""
    bodies, rows, packs, trails = system.bodies, system.rows, system.packs, system.trails
    for index in range(len(bodies)):
        trails[index].free, trails[index].free_rim = bodies[index].velocity, bodies[index].rim
        system.waits[index] = 0
    plain = share_out(rows, 0, system.plain, packs, 0, system.waits)
    count = share_out(rows, system.plain, len(rows), packs, plain, system.waits)
    for index in range(count):
        fill(packs[index], bodies, rows, index >= plain)
    for roller in system.rollers:
        roller.moved = roller.carried = no_spin(rows[roller.row].normal)
    _apply_all(system, packs[:plain], packs[plain:count])
    for index in range(len(bodies)):
        trail, velocity = trails[index], bodies[index].velocity
        trail.last, trail.last_rim = velocity, bodies[index].rim
        trail.carried, trail.carried_rim = zero(velocity), no_spin(velocity)
    return packs[:plain], packs[plain:count]


@inline
def _sweep(system: System, plain: Table, rough: Table, share: float, tolerance: float) -> float:
    """Returns the weighted square of the moves, or -1 if none is above the tolerance."""
    bodies, gripped, moves = system.bodies, _sweep_grips(system), Moves(in_four(0.0), in_four(0.0))
    for pack in plain:
        moves = _sweep_plain(bodies, pack, share, False, moves)
    for index in range(len(plain) if system.is_symmetric else 0):
        moves = _sweep_plain(bodies, plain[len(plain) - 1 - index], share, True, moves)
    for pack in rough:
        moves = _sweep_rough(bodies, pack, share, moves)
    square, largest = _sweep_rollers(system, system.packs[: len(plain) + len(rough)], share)
    is_done = max(gripped, largest) <= tolerance and not bits(moves.largest > tolerance)
    return -1.0 if is_done else square + lanes_sum(moves.square)


@outline
def solve(system: System, most_sweeps: int, tolerance: float) -> int:
    """Sweeps until no speed moves by `tolerance`, and returns how many it took.

    The impulses that the rows come with are a first guess, which the bodies have not had yet.
    """
    plain, rough = _begin(system)
    sweeps, share, last = 0, 0.0, INF
    while True:
        square, sweeps = _sweep(system, plain, rough, share, tolerance), sweeps + 1
        if square < 0.0 or sweeps >= most_sweeps:
            break
        # The last sweeps are plain ones, so that every impulse ends within its bounds.
        share, last = square / last if square < last and sweeps < most_sweeps - 1 else 0.0, square
        _carry(system, share)
    _apply_all(system, plain, rough)
    for pack in system.packs[: len(plain) + len(rough)]:
        scatter(system.rows, four(pack.rows), "impulse", pack.impulse)
    for pack in rough:
        scatter(system.rows, four(pack.rows), "grip", pack.grip)
    return sweeps
