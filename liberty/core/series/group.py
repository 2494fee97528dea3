"""Finding a group, the disks that bonds and attraction join, and loading it into scratch tables.

Its series are by powers of t / unit. Velocities and accelerations keep the scene's own units.
"""

import numpy as np

from liberty.core.language import (
    NONE,
    VECTOR,
    Record,
    Struct,
    Table,
    Vector,
    inline,
    one,
    outline,
    record,
    rows,
    several,
    table,
)
from liberty.core.language.vectors import zero
from liberty.core.maths.geometry import is_zero, norm1
from liberty.core.maths.polynomials import ORDER, TERM
from liberty.core.model.forces import ATTRACTOR, DRAG, FORMULA, TABLE_FRICTION
from liberty.core.model.links import first_link, is_bond, link_shift, next_link, other_end
from liberty.core.model.outcomes import GOING, SHORT_OF_GROUP, UNFIT
from liberty.core.model.paths import charges_of, exposures_of, is_movable, is_present, path_at
from liberty.core.model.state import State

# A body with more disks or bonds than these stays on ticks.
MOST_BONDED, MOST_BONDS = 128, 640

NUMBERS, VECTORS = f"{ORDER + 1}f8", several(TERM, ORDER + 1)

# A disk of a group. A fixed disk or an attractor is one too, of inverse mass 0.
GROUP_MEMBER = record(
    disk="i8",  # NONE for an attractor
    inverse_mass="f8",
    position=VECTOR,  # at the start
    velocity=VECTOR,
    positions=VECTORS,
    velocities=VECTORS,
    pulls=VECTORS,  # its acceleration, but for what a table holds back
    applied=several(TERM, 4),  # the part of that from gravity and its own force
    first_pull=VECTOR,  # what the series gives at its two ends
    last_pull=VECTOR,
    strain="f8",  # the sum of the sizes of the parts of its pull
    noise="f8",  # how far the rounding in formulas may have moved that
    scratch="i8",  # its first row there
    free=VECTOR,  # what the rods are to constrain, and the result
    change=VECTOR,
    first_rod="i8",
    stiffness="f8",  # the sums over its springs, each over its mass
    damping="f8",
    deceleration="f8",  # from tables
    grip="i8",
    heading=VECTOR,
    speeds=NUMBERS,  # these two only on a table
    headings=VECTORS,
)

GROUP_BOND = record(
    link="i8",
    a="i8",  # members
    b="i8",
    shift=VECTOR,
    apart=VECTORS,  # from a to b
    distances=NUMBERS,
    tensions=NUMBERS,
    factors=NUMBERS,  # the tension over the distance
    strains=NUMBERS,  # for the inverse law: the stretch over the distance, and over its square
    eased=NUMBERS,
    first_tension="f8",
    ending="f8",  # the share of the step at which it would break
    normal=VECTOR,  # the rest is for rods and ropes
    is_tight="?",  # at its length, so that it may carry something
    is_taut="?",  # carrying it
    aim="f8",
    pull="f8",
)

# b draws a toward itself by on_a / d², and a draws b by on_b / d².
ATTRACTING_PAIR = record(
    a="i4", b="i4", field="i8", on_a="f8", on_b="f8", squares=NUMBERS, inverse_cubes=NUMBERS
)

# The series of one operation of a formula, or of a speed. In a step, its critical operand may move
# by `room` from where it was `first`.
SCRATCH = record(terms=NUMBERS, roundoff="f8", first="f8", room="f8")

# A row of the matrix of the taut rods, which has entries from column `first` to the diagonal.
MATRIX_ROW = record(bond="i8", first="i8", start="i8", value="f8")

GROUP_HEAD = record(
    members="i8",  # the rows that each table has, or would need
    bonds="i8",
    pairs="i8",
    scratch="i8",
    matrix="i8",
    bonded="i8",  # members
    rigid="i8",  # rods and ropes
    taut="i8",
    is_redundant="?",
    has_fields="?",  # but for attraction
    has_table="?",
    is_anchored="?",  # whether it has a member that is fixed
    is_stirred="?",  # whether that moves, or a force varies
    time="f8",
    unit="f8",
    order="i8",  # the last term of the positions
    sizes=NUMBERS,  # the largest of each term over the members, were no table holding them
    is_cut="?",  # whether an ending has cut the step short
    is_singular="?",
    strongest="f8",  # the largest pull of a field, with whom to blame for a singularity
    disk="i8",
    field="i8",
)


class Group(Struct):
    head: Record = one(GROUP_HEAD)
    members: Table = rows(GROUP_MEMBER)
    bonds: Table = rows(GROUP_BOND)
    pairs: Table = rows(ATTRACTING_PAIR)
    scratch: Table = rows(SCRATCH)
    matrix: Table = rows("f8")
    matrix_rows: Table = rows(MATRIX_ROW)
    places: Table = rows("i4")  # each disk's row among the members, if it is one


GROWING_TABLES = ("members", "bonds", "pairs", "scratch", "matrix")


def new_group(state: State, disks: int, sizes: dict[str, int]) -> Group:
    """With so many rows in the `GROWING_TABLES`, or else enough for one disk in all the fields."""
    least = dict.fromkeys(GROWING_TABLES, len(state.fields) + 2)
    sizes = least | {"scratch": len(state.operations) + len(state.fields) + 1} | sizes
    kinds = {name: Group.declared[name].stored(state.dimensions) for name in GROWING_TABLES}
    return Group(
        state.dimensions,
        head=table(GROUP_HEAD, 1),
        **{name: table(kinds[name], sizes[name]) for name in GROWING_TABLES},
        matrix_rows=table(MATRIX_ROW, sizes["bonds"]),
        places=np.zeros(disks, np.int32),
    )


@inline
def members_in(group: Group) -> Table:
    return group.members[: group.head.members]


@inline
def bonds_in(group: Group) -> Table:
    return group.bonds[: group.head.bonds]


@inline
def pairs_in(group: Group) -> Table:
    return group.pairs[: group.head.pairs]


@inline
def add_pull(member: Record, k: int, pull: Vector) -> None:
    member.pulls[k].term += pull
    if k == 0:
        member.strain += norm1(pull)


@inline
def place_of(group: Group, disk: int) -> int:
    row = group.places[disk]
    return row if row < len(members_in(group)) and group.members[row].disk == disk else NONE


@inline
def scratch_rows(field: Record) -> int:
    """How many a field takes for each disk. A formula's last is for the speed."""
    if field.kind == FORMULA:
        return field.count + 1
    return int(field.kind == DRAG and field.quadratic > 0.0)


@inline
def clear_group(state: State, group: Group) -> None:
    head = group.head
    head.members = head.bonds = head.pairs = head.scratch = head.matrix = 0
    head.bonded = head.rigid = head.taut = 0
    head.has_fields = head.has_table = head.is_anchored = head.is_singular = False
    head.is_stirred, head.time, head.unit = False, state.clock.now[0], 1.0
    head.strongest, head.field = 0.0, NONE


@inline
def _add_member(group: Group, disk: int, position: Vector, velocity: Vector) -> Record:
    """Beyond the table's end, the last row is spoilt and the count goes on."""
    head = group.head
    member = group.members[min(head.members, len(group.members) - 1)]
    member.disk, member.position, member.velocity = disk, position, velocity
    member.inverse_mass = member.deceleration = 0.0
    head.members += 1
    return member


@outline
def enrol(state: State, group: Group, disk: int) -> int:
    row = place_of(group, disk)
    if row == NONE:
        row = group.places[disk] = group.head.members
        path = path_at(state, disk, state.clock.now)
        member = _add_member(group, disk, path.position, path.velocity)
        member.inverse_mass = state.motions[disk].inverse_mass
        group.head.is_anchored |= member.inverse_mass == 0.0
        group.head.is_stirred |= member.inverse_mass == 0.0 and not is_zero(path.velocity)
    return row


@inline
def _add_pair(group: Group, a: int, b: int, field: int, on_a: float, on_b: float) -> None:
    pair = group.pairs[min(group.head.pairs, len(group.pairs) - 1)]
    pair.a, pair.b, pair.field, pair.on_a, pair.on_b = a, b, field, on_a, on_b
    group.head.pairs += 1


@outline
def add_fields(state: State, group: Group, row: int, disk: int) -> None:
    """Takes in those that act on a member by itself."""
    head, member = group.head, group.members[row]
    member.scratch = head.scratch
    for exposure in exposures_of(state, disk):
        field = state.fields[exposure.field]
        head.scratch += scratch_rows(field)
        head.has_fields |= field.kind in (DRAG, ATTRACTOR, FORMULA, TABLE_FRICTION)
        head.is_stirred |= field.varies
        if field.kind == ATTRACTOR:
            _add_pair(group, row, head.members, exposure.field, field.strength, 0.0)
            _add_member(group, NONE, field.vector, zero(field.vector))
        elif field.kind == TABLE_FRICTION and field.strength > 0.0:
            member.deceleration, head.has_table = member.deceleration + field.strength, True


@inline
def _add_attractions(state: State, group: Group, row: int, disk: int) -> None:
    for own in exposures_of(state, disk):
        for other in charges_of(state, own):
            if not is_present(state, other.disk):
                continue
            place, mobility = (
                enrol(state, group, other.disk),
                state.motions[other.disk].inverse_mass,
            )
            if place > row or mobility == 0.0:
                force = state.fields[own.field].strength * own.charge * other.charge
                on_own = force * state.motions[disk].inverse_mass
                _add_pair(group, row, place, own.field, on_own, force * mobility)


@inline
def _add_bonds(state: State, group: Group, row: int, disk: int) -> None:
    head, chained = group.head, first_link(state, disk)
    head.bonded += chained >= 0 and state.contact_states[disk].bonds > 0
    while chained >= 0:
        link = state.links[chained]
        other = other_end(link, disk)
        if is_bond(link) and (enrol(state, group, other) > row or not is_movable(state, other)):
            bond = group.bonds[min(head.bonds, len(group.bonds) - 1)]
            bond.link, bond.a, bond.b = chained, group.places[link.a], group.places[link.b]
            bond.shift, bond.is_tight, bond.is_taut = link_shift(state, link), False, False
            head.bonds += 1
        chained = next_link(link, disk)


@inline
def is_short(group: Group) -> bool:
    head = group.head
    is_crowded = head.members > len(group.members) or head.bonds > len(group.bonds)
    return is_crowded or head.pairs > len(group.pairs) or head.scratch > len(group.scratch)


@outline
def gather_group(state: State, group: Group, is_whole: bool) -> int:
    """Takes in all that connects to the members so far: with their fields, or only by bonds."""
    head, row = group.head, 0
    while row < head.members and not is_short(group):
        disk = group.members[row].disk
        if is_movable(state, disk):
            _add_bonds(state, group, row, disk)
        if is_movable(state, disk) and is_whole:
            add_fields(state, group, row, disk)
            _add_attractions(state, group, row, disk)
        if is_whole and (head.bonded > MOST_BONDED or head.bonds > MOST_BONDS):
            return UNFIT
        row += 1
    return SHORT_OF_GROUP if is_short(group) else GOING


@inline
def find_group(state: State, group: Group, disk: int) -> int:
    clear_group(state, group)
    enrol(state, group, disk)
    return gather_group(state, group, True)
