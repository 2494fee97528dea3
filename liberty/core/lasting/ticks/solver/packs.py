"""Gathering rows into packs, and the bodies of a pack into registers."""

from typing import NamedTuple

from liberty.core.language import Record, Table, Vector, inline, record
from liberty.core.language.f64x4 import (
    AXIALS_X4,
    NUMBERS_X4,
    VECTORS_X4,
    WIDTH,
    F64x4,
    Four,
    gather,
    scatter,
)
from liberty.core.maths.axial import Axial, turned

# The fields of four rows. Those of every row come first, then those with friction, then the rest.
# Lanes that are left over repeat the first, with no weight.
PACK = record(
    padded=True,
    a="4i4",
    b="4i4",
    normal=VECTORS_X4,
    mobility_a=NUMBERS_X4,
    mobility_b=NUMBERS_X4,
    weight=NUMBERS_X4,
    mass=NUMBERS_X4,
    aim=NUMBERS_X4,
    impulse=NUMBERS_X4,
    moved=NUMBERS_X4,  # by the last sweep
    carried=NUMBERS_X4,  # the momentum of the sweeps
    rim_mobility_a=NUMBERS_X4,
    rim_mobility_b=NUMBERS_X4,
    grip_mass=NUMBERS_X4,
    friction=NUMBERS_X4,
    bracing=NUMBERS_X4,
    grip=AXIALS_X4,
    grip_moved=AXIALS_X4,
    grip_carried=AXIALS_X4,
    rows="4i4",
    used="i8",
    padding="i8",
    bias=NUMBERS_X4,
    softness=NUMBERS_X4,
    least=NUMBERS_X4,
    most=NUMBERS_X4,
    swing=NUMBERS_X4,
    also={"weights": ("weight", "4f8")},
)

# A row may join any of the last so many packs.
OPEN_PACKS = 4


class Ends(NamedTuple):
    """The motion of the bodies at one end of a pack's rows."""

    bodies: Four
    velocity: Vector
    rim: Axial


@inline
def four(numbers: Table) -> Four:
    return int(numbers[0]), int(numbers[1]), int(numbers[2]), int(numbers[3])


@inline
def ends_at(bodies: Table, numbers: Table) -> Ends:
    ends = four(numbers)
    return Ends(ends, gather(bodies, ends, "velocity"), gather(bodies, ends, "rim"))


@inline
def push_apart(bodies: Table, pack: Record, a: Ends, b: Ends, impulse: Vector) -> None:
    scatter(bodies, a.bodies, "velocity", a.velocity - impulse * pack.mobility_a)
    scatter(bodies, b.bodies, "velocity", b.velocity + impulse * pack.mobility_b)


@inline
def rub(bodies: Table, pack: Record, a: Ends, b: Ends, impulse: F64x4, grip: Axial) -> None:
    push_apart(bodies, pack, a, b, impulse * pack.normal + turned(grip, pack.normal))
    scatter(bodies, a.bodies, "rim", a.rim - grip * pack.rim_mobility_a)
    scatter(bodies, b.bodies, "rim", b.rim - grip * pack.rim_mobility_b)


@inline
def share_out(rows: Table, first: int, last: int, packs: Table, count: int, waits: Table) -> int:
    """Adds packs for some rows, which keep their order at each body. Returns the new count.

    `waits` has, for each body, the first pack that its next row may join.
    """
    filling = count
    for index in range(first, last):
        row = rows[index]
        place = max(waits[row.a], waits[row.b], filling, count - OPEN_PACKS)
        while place < count and packs[place].used == WIDTH:
            place += 1
        pack = packs[place]
        used = pack.used if place < count else 0
        pack.rows[used], pack.a[used], pack.b[used], pack.used = index, row.a, row.b, used + 1
        waits[row.a] = waits[row.b] = place + 1
        filling += (place == filling) & (used + 1 == WIDTH)
        count = max(count, place + 1)
    return count


@inline
def fill(pack: Record, bodies: Table, rows: Table, is_rough: bool) -> None:
    for lane in range(pack.used, WIDTH):
        pack.rows[lane], pack.a[lane], pack.b[lane] = pack.rows[0], pack.a[0], pack.b[0]
    own, a, b = four(pack.rows), four(pack.a), four(pack.b)
    pack.normal, pack.weight = gather(rows, own, "normal"), gather(rows, own, "weight")
    pack.mass, pack.aim = gather(rows, own, "mass"), gather(rows, own, "aim")
    pack.mobility_a, pack.mobility_b = gather(bodies, a, "mobility"), gather(bodies, b, "mobility")
    pack.impulse = gather(rows, own, "impulse")
    pack.moved = pack.carried = 0.0 * pack.weight
    for lane in range(pack.used, WIDTH):
        pack.weights[lane] = 0.0
    if is_rough:
        pack.rim_mobility_a = gather(bodies, a, "rim_mobility")
        pack.rim_mobility_b = gather(bodies, b, "rim_mobility")
        pack.grip, pack.grip_mass = gather(rows, own, "grip"), gather(rows, own, "grip_mass")
        pack.friction, pack.bracing = gather(rows, own, "friction"), gather(rows, own, "bracing")
        pack.grip_moved = pack.grip_carried = 0.0 * pack.grip
    else:
        pack.bias, pack.softness = gather(rows, own, "bias"), gather(rows, own, "softness")
        pack.least, pack.most = gather(rows, own, "least"), gather(rows, own, "most")
        pack.swing = gather(rows, own, "swing")
