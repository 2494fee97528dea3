"""Solving for what rods and ropes carry.

The one question is: which pulls along the taut ones turn the members' `free` vectors into such that
each rod lengthens at the rate `aim`? The vectors may be moves, velocities or accelerations.

The matrix is factored as L·D·Lᵀ. Bonds are listed as a search from one disk finds them, so each row
has entries only near the diagonal.
"""

import numpy as np

from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.maths.clock import EPSILON, INF
from liberty.core.maths.geometry import dot, length, norm1
from liberty.core.model.links import is_rigid
from liberty.core.model.state import ROD, State
from liberty.core.model.tolerances import TOUCHING, roundoff_at
from liberty.core.series.group import Group, bonds_in, members_in

# A pivot below this share of its diagonal shows that rods are redundant. The diagonal is then
# raised by as much, which shares the load evenly. Further passes take out the error that it makes.
SOFTNESS = 2.0**-30
PASSES = 12
# A rope counts as pushed, or as stretching, beyond this share of the vectors about.
CLEARLY = 2.0**-40
# Rods that miss their lengths by more than this many roundoffs cannot all be met.
UNMET = 64.0


@inline
def line_of(group: Group, bond: Record) -> tuple[float, float]:
    """Sets a bond's normal from its members' first positions. Gives the distance and their size."""
    a, b = group.members[bond.a].positions[0].term, group.members[bond.b].positions[0].term
    line = (b - a) + bond.shift
    distance = length(line)
    bond.normal = line / distance
    return distance, norm1(a) + norm1(b)


@outline
def find_tight(state: State, group: Group) -> bool:
    """Makes the rods, and the ropes that are at their length, taut. False if there is no room."""
    head = group.head
    head.rigid = head.matrix = 0
    for member in members_in(group):
        member.positions[0].term, member.first_rod = member.position, NONE
    for bond in bonds_in(group):
        link = state.links[bond.link]
        if is_rigid(link):
            distance, _ = line_of(group, bond)
            near = TOUCHING * link.held + 4.0 * _roundoff_of(state, group, bond)
            bond.is_taut = bond.is_tight = link.kind == ROD or distance >= link.held - near
            head.matrix += head.rigid - _first_column(group, bond, head.rigid) + 1
            head.rigid += 1
    return head.matrix <= len(group.matrix)


@inline
def _roundoff_of(state: State, group: Group, bond: Record) -> float:
    a, b = group.members[bond.a], group.members[bond.b]
    return roundoff_at(state.settings, a.position) + roundoff_at(state.settings, b.position)


@inline
def _first_column(group: Group, bond: Record, row: int) -> int:
    """The first row that shares a movable disk with this one. Rows must come in order."""
    first = row
    for end in (bond.a, bond.b):
        member = group.members[end]
        if member.inverse_mass > 0.0:
            member.first_rod = row if member.first_rod == NONE else member.first_rod
            first = min(first, member.first_rod)
    return first


@inline
def _coupling(group: Group, bond: Record, other: Record) -> float:
    """By how much a pull of 1 in one rod shortens the other."""
    at_a = int(bond.a == other.a) - int(bond.a == other.b)
    at_b = int(bond.b == other.b) - int(bond.b == other.a)
    if at_a == 0 and at_b == 0:
        return 0.0
    mobility = at_a * group.members[bond.a].inverse_mass + at_b * group.members[bond.b].inverse_mass
    return mobility * dot(bond.normal, other.normal)


@inline
def _entries(group: Group, row: int) -> Table:
    own = group.matrix_rows[row]
    return group.matrix[own.start : own.start + row - own.first + 1]


@inline
def _eliminate(group: Group, row: int) -> bool:
    """Makes a row of L, and its entry of 1 / D. False if that is as good as singular."""
    rows, entries = group.matrix_rows, _entries(group, row)
    first, bond = rows[row].first, group.bonds[rows[row].bond]
    for column in range(first, row):
        theirs, start = _entries(group, column), rows[column].first
        value = _coupling(group, bond, group.bonds[rows[column].bond])
        for inner in range(max(first, start), column):
            value -= entries[inner - first] * theirs[inner - start]
        entries[column - first] = value
    diagonal = _coupling(group, bond, bond)
    pivot = diagonal * (1.0 + SOFTNESS) if group.head.is_redundant else diagonal
    for column in range(first, row):
        share = entries[column - first] * _entries(group, column)[column - rows[column].first]
        pivot, entries[column - first] = pivot - share * entries[column - first], share
    entries[row - first] = 1.0 / pivot
    return group.head.is_redundant or pivot > SOFTNESS * diagonal


@outline
def factor(group: Group) -> None:
    """Comes after the normals have changed, or which bonds are taut."""
    head, start = group.head, 0
    head.taut, head.is_redundant = 0, False
    for member in members_in(group):
        member.first_rod = NONE
    for index in range(head.bonds):
        if group.bonds[index].is_taut:
            row = group.matrix_rows[head.taut]
            row.bond, row.first = index, _first_column(group, group.bonds[index], head.taut)
            row.start, start = start, start + head.taut - row.first + 1
            head.taut += 1
    done = 0
    while done < head.taut:
        is_sound = _eliminate(group, done)
        done, head.is_redundant = done + 1 if is_sound else 0, head.is_redundant or not is_sound


@inline
def excess_of(group: Group, bond: Record) -> float:
    """By how much the members' `change` lengthens a rod beyond its aim."""
    return dot(group.members[bond.b].change - group.members[bond.a].change, bond.normal) - bond.aim


@inline
def _solve(group: Group) -> None:
    """Turns each row's `value` from an excess into the pull that removes it, and applies that."""
    rows = group.matrix_rows[: group.head.taut]
    for row in range(len(rows)):
        entries, first, value = _entries(group, row), rows[row].first, rows[row].value
        for column in range(first, row):
            value -= entries[column - first] * rows[column].value
        rows[row].value = value
    for row in range(len(rows)):
        rows[row].value *= _entries(group, row)[row - rows[row].first]
    for row in range(len(rows) - 1, -1, -1):
        entries, first, pull = _entries(group, row), rows[row].first, rows[row].value
        for column in range(first, row):
            rows[column].value -= entries[column - first] * pull
        bond = group.bonds[rows[row].bond]
        a, b = group.members[bond.a], group.members[bond.b]
        bond.pull += pull
        a.change += (pull * a.inverse_mass) * bond.normal
        b.change -= (pull * b.inverse_mass) * bond.normal


@outline
def constrain(group: Group) -> float:
    """Sets the members' `change` and the bonds' `pull`. Returns the size of the vectors about."""
    rows, size, last = group.matrix_rows[: group.head.taut], 0.0, INF
    for member in members_in(group):
        member.change = member.free
        size = max(size, norm1(member.free))
    for row in rows:
        bond = group.bonds[row.bond]
        bond.pull, size = 0.0, max(size, abs(bond.aim))
    for _ in range(PASSES):
        worst = 0.0
        for row in rows:
            row.value = excess_of(group, group.bonds[row.bond])
            worst = max(worst, abs(row.value))
        if worst <= 2.0 * EPSILON * size or not worst < 0.5 * last:
            break
        _solve(group)
        last = worst
    return size


@inline
def mobility_of(group: Group, bond: Record) -> float:
    return group.members[bond.a].inverse_mass + group.members[bond.b].inverse_mass


@inline
def is_pushed(group: Group, bond: Record, size: float) -> bool:
    return bond.pull * mobility_of(group, bond) < -CLEARLY * size


@outline
def hold(state: State, group: Group) -> float:
    """As `constrain`, but also finds which tight ropes are taut. NaN if it finds no answer.

    Turning the first wrong one over, again and again, is Murty's rule.
    """
    for _ in range(16 + 8 * group.head.rigid):
        size, is_right = constrain(group), True
        for bond in bonds_in(group):
            if is_right and bond.is_tight and state.links[bond.link].kind != ROD:
                if bond.is_taut:
                    is_right = not is_pushed(group, bond, size)
                else:
                    is_right = not excess_of(group, bond) > CLEARLY * size
                bond.is_taut ^= not is_right
        if is_right:
            return size
        factor(group)
    return np.nan


@inline
def worst_stretch(state: State, group: Group) -> float:
    """Aims each taut rod at its length, from the first positions. Gives the worst, in roundoffs."""
    worst = 0.0
    for bond in bonds_in(group):
        if bond.is_taut:
            held, (distance, size) = state.links[bond.link].held, line_of(group, bond)
            bond.aim = held - distance
            worst = max(worst, abs(bond.aim) / (EPSILON * (size + held)))
    return worst


@outline
def restore_lengths(state: State, group: Group) -> bool:
    """Moves the members by what rounding has added to their rods. False if they cannot be met."""
    for _ in range(4):
        worst = worst_stretch(state, group)
        factor(group)
        for member in members_in(group):
            member.free = 0.0 * member.position
        constrain(group)
        for member in members_in(group):
            member.position = member.positions[0].term = member.position + member.change
        if worst <= UNMET:
            return True
    return False
