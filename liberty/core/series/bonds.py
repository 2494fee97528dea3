"""Term k of the forces in springs, rods and ropes."""

from liberty.core.language import Record, Vector, inline, outline
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, length, norm1
from liberty.core.model.links import is_spring
from liberty.core.model.state import LINEAR, State
from liberty.core.series.formulas import LOST
from liberty.core.series.group import Group, add_pull, bonds_in, members_in
from liberty.core.series.recurrences import along, quotient, scaled, square_root, squared
from liberty.core.series.rods import constrain


@inline
def is_harmonic(link: Record) -> bool:
    """Whether a spring's force is just k times the line between its ends, even where they meet."""
    is_bare = link.damping == 0.0 and link.breaks_at == INF
    return link.kind == LINEAR and link.length == 0.0 and is_bare


@inline
def _pull_together(group: Group, bond: Record, k: int, force: Vector) -> None:
    a, b = group.members[bond.a], group.members[bond.b]
    add_pull(a, k, a.inverse_mass * force)
    add_pull(b, k, -b.inverse_mass * force)


@inline
def _spring_tension(link: Record, bond: Record, rate: float, k: int) -> float:
    distances = bond.distances
    stretch = distances[k] - (link.length if k == 0 else 0.0)
    if link.kind != LINEAR:
        bond.strains[k] = quotient(stretch, distances, bond.strains, k)
        bond.eased[k] = quotient(bond.strains[k], distances, bond.eased, k)
        stretch = link.length * link.length * bond.eased[k]
    return link.stiffness * stretch + link.damping * (rate * distances[k + 1])


@inline
def _measure(state: State, group: Group, bond: Record, k: int) -> None:
    """The distances are kept a term ahead, since their slope is what damps."""
    a, b, apart = group.members[bond.a].positions, group.members[bond.b].positions, bond.apart
    if k == 0:
        apart[0].term = (b[0].term - a[0].term) + bond.shift
        bond.distances[0] = length(apart[0].term)
    apart[k + 1].term = b[k + 1].term - a[k + 1].term
    if is_spring(state.links[bond.link]):
        bond.distances[k + 1] = square_root(squared(apart, k + 1, 0), bond.distances, k + 1)


@outline
def add_springs(state: State, group: Group, k: int) -> None:
    """Also brings every bond's `apart` up to term k + 1. In two loops, more of the sums overlap."""
    rate = (k + 1) / group.head.unit
    for bond in bonds_in(group):
        _measure(state, group, bond, k)
    for bond in bonds_in(group):
        link, apart = state.links[bond.link], bond.apart
        if is_harmonic(link):
            _pull_together(group, bond, k, link.stiffness * apart[k].term)
        elif is_spring(link):
            bond.tensions[k] = _spring_tension(link, bond, rate, k)
            force = along(bond.tensions[k], bond.distances, apart, bond.factors, k)
            _pull_together(group, bond, k, force)


@inline
def has_coincident_ends(state: State, group: Group) -> bool:
    """Whether the direction of a spring is lost in rounding."""
    for bond in bonds_in(group):
        link, size = state.links[bond.link], norm1(group.members[bond.a].position)
        least = LOST * (size + link.length + state.settings.length)
        if is_spring(link) and not is_harmonic(link) and not bond.distances[0] > least:
            return True
    return False


@outline
def aim_rods(group: Group, k: int) -> None:
    """Readies the tight rods' solve for term k, so that term k + 2 of each squared length is 0."""
    unit = group.head.unit
    for bond in bonds_in(group):
        if bond.is_tight:
            bend = squared(bond.apart, k + 2, 1) * (0.5 * (k + 1) * (k + 2))
            bond.aim = -bend / unit / unit / dot(bond.apart[0].term, bond.normal)
        if bond.is_taut and k > 0:
            _pull_together(group, bond, k, scaled(bond.factors, bond.apart, k))
    for member in members_in(group):
        member.free = member.pulls[k].term


@outline
def keep_rods(group: Group, k: int) -> None:
    """Takes the result of that solve."""
    for bond in bonds_in(group):
        if bond.is_taut:
            bond.tensions[k] = bond.pull
            bond.factors[k] = bond.pull / dot(bond.apart[0].term, bond.normal)
    for member in members_in(group):
        member.pulls[k].term = member.change


@inline
def add_rods(group: Group, k: int) -> None:
    """Comes after all other forces."""
    aim_rods(group, k)
    constrain(group)
    keep_rods(group, k)
