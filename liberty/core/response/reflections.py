"""The impulses at many contacts at once, by generalized reflections.

(Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on Simultaneous Impact", 2012.)
"""

from liberty.core.language import Record, Table, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.maths.axial import Axial, product, size_of, turned
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import dot, largest
from liberty.core.response.cluster import Cluster, members_of, touches_of
from liberty.core.response.pair import (
    CLOSING,
    add_grip,
    closing_speed,
    grip_for,
    mobility_of,
    rebound_share,
    resist_rolling,
    rub,
    slip_of,
    turning_of,
)

# Projections are solved to this share of the cluster's top speed: a few roundings.
SOLVED, SOLVED_WITH_RODS = 4e-15, 1e-13
# A direction that changes no speed by more than this share is one in which the disks are locked.
LOCKED = 1e-24
# A cluster that is held from two sides is jammed after this many visits to contacts, and so many
# more for each. One that is not always comes apart.
MAX_VISITS, VISITS_PER_TOUCH, ENDLESS = 20_000_000, 40_000, 2**62
# With rods each step is a solve, so it is given up after about so many. Ticks then take over.
ROD_STEPS = 1000
ROUND_VISITS = 50  # the overhead of a round
FRICTION_SWEEPS = 200


@inline
def _constrained(cluster: Cluster) -> float:
    """Leaves in the members' `change` what their rods allow, and returns its square."""
    cluster.rods.constrain(cluster)
    square = 0.0
    for member in members_of(cluster):
        if member.inverse_mass > 0.0:
            square += dot(member.change, member.change) / member.inverse_mass
    return square


@outline
def _respond(cluster: Cluster) -> float:
    """What impulses `direction` do to the members and to the closing speeds; and its square."""
    members, touches = members_of(cluster), touches_of(cluster)
    for member in members:
        member.change = zero(member.change)
    for touch in touches:
        if touch.direction != 0.0:
            impulse = touch.direction * touch.normal
            members[touch.a].change -= impulse
            members[touch.b].change += impulse
    square = 0.0
    for member in members:
        impulse = member.change
        member.change = impulse * member.inverse_mass
        square += dot(impulse, member.change)
    if cluster.head.has_rods:
        square = _constrained(cluster)
    for touch in touches:
        touch.response = dot(members[touch.b].change - members[touch.a].change, touch.normal)
    return square


@inline
def _is_free(touch: Record, tolerance: float, widen: bool) -> bool:
    return touch.is_active and (touch.share > 0.0 or (widen and touch.closing > tolerance))


@outline
def _project(cluster: Cluster, tolerance: float) -> int:
    """Finds the least impulses, `share`, after which no active contact closes.

    Conjugate gradients, kept at or above 0, treat all contacts alike and bear redundant ones.
    Returns the steps taken, or -1 if there are no such impulses.
    """
    members, touches = members_of(cluster), touches_of(cluster)
    for touch in touches:
        touch.share, touch.direction, touch.closing = 0.0, 0.0, closing_speed(members, touch)
    last, widen, steps, most = (
        INF,
        True,
        0,
        100 + (1 if cluster.head.has_rods else 10) * len(touches),
    )
    while steps < most:
        size = worst = 0.0
        for touch in touches:
            if _is_free(touch, tolerance, widen):
                size += touch.closing * touch.closing / mobility_of(members, touch)
                worst = max(worst, abs(touch.closing))
        if worst <= tolerance:
            if widen:
                break
            last, widen = INF, True
            continue
        scale = 0.0
        for touch in touches:
            mobility, carried = mobility_of(members, touch), size / last * touch.direction
            free = _is_free(touch, tolerance, widen)
            touch.direction = touch.closing / mobility + carried if free else 0.0
            scale += touch.direction * touch.direction * mobility
        square = _respond(cluster)
        best = length = size / square if square > LOCKED * scale else INF
        for touch in touches:
            if touch.direction < 0.0:
                length = min(length, touch.share / -touch.direction)
        if length == INF:
            return -1
        for touch in touches:
            blocked = touch.direction < 0.0 and touch.share / -touch.direction <= length
            touch.share = 0.0 if blocked else touch.share + length * touch.direction
            touch.closing -= length * touch.response
        last, widen, steps = size if length == best else INF, False, steps + 1
    return -1 if cluster.head.has_rods and steps == most else steps


@inline
def _apply_shares(cluster: Cluster, factor: float) -> None:
    """Factor 1 stops the closing and 2 reflects it. The energy is right even if `share` is not."""
    members, touches, work = members_of(cluster), touches_of(cluster), 0.0
    for touch in touches:
        touch.direction = touch.share
        work += touch.share * closing_speed(members, touch)
    square = _respond(cluster)
    if square > 0.0 and work > 0.0:
        factor *= work / square
        for touch in touches:
            touch.gained += factor * touch.share
        for member in members:
            member.velocity += factor * member.change


@outline
def _part(cluster: Cluster, elastic: bool, visits: int) -> bool:
    """Reflects, or stops, the members until nothing closes. False if `visits` do not suffice."""
    members, touches, top_speed = members_of(cluster), touches_of(cluster), 0.0
    for member in members:
        member.velocity = member.before
        top_speed = max(top_speed, largest(abs(member.before)))
    for touch in touches:
        touch.gained = 0.0
    # The contact that was predicted counts however slowly it closes.
    forced = closing_speed(members, touches[0]) > 0.0
    while visits > 0 and not cluster.head.is_abandoned:
        closing = forced
        for touch in touches:
            closes = closing_speed(members, touch) > CLOSING * top_speed
            closing, touch.is_active = closing or closes, closes or not elastic
        if not closing:
            return True
        touches[0].is_active |= forced
        steps = _project(
            cluster, (SOLVED_WITH_RODS if cluster.head.has_rods else SOLVED) * top_speed
        )
        if steps < 0:
            return False
        _apply_shares(cluster, 2.0 if elastic else 1.0)
        visits -= ROUND_VISITS + (2 + 2 * steps) * len(touches)
        forced = False
    return False


@inline
def _mean_restitution(touches: Table) -> float:
    """Weighted by impulse. Any one value in 0..1 for the whole cluster can only lose energy."""
    least, weight, excess = 1.0, 0.0, 0.0
    for touch in touches:
        least = min(least, touch.restitution)
    for touch in touches:
        weight += touch.gained
        excess += touch.gained * (touch.restitution - least)
    return min(least + excess / weight, 1.0) if weight > 0.0 else least


@outline
def _resolve_normals(cluster: Cluster, visits: int) -> bool:
    members, touches, lossless = members_of(cluster), touches_of(cluster), True
    for member in members:
        member.before = member.velocity
    for touch in touches:
        lossless &= touch.restitution == 1.0
    if not _part(cluster, lossless, visits):
        return False
    if not lossless:
        for member in members:
            member.plastic = member.velocity
        for touch in touches:
            touch.plastic = touch.gained
        # Reflections that lose energy and do not end soon come to the plastic answer.
        if visits < ENDLESS:
            visits = min(1000 * (ROUND_VISITS + len(touches)) * len(touches), visits)
        share = _mean_restitution(touches) if _part(cluster, True, visits) else 0.0
        for member in members:
            member.velocity = member.plastic + share * (member.velocity - member.plastic)
        for touch in touches:
            touch.gained = touch.plastic + share * (touch.gained - touch.plastic)
    for touch in touches:
        touch.impulse += touch.gained
    return True


@outline
def _respond_to_grip(cluster: Cluster, touch: Record, grip: Axial) -> float:
    """Leaves in the members' `change` what it does to them, and returns its square."""
    members, impulse = members_of(cluster), turned(grip, touch.normal)
    a, b = members[touch.a], members[touch.b]
    for member in members:
        member.change = zero(member.change)
    a.change, b.change = -a.inverse_mass * impulse, b.inverse_mass * impulse
    return _constrained(cluster) + turning_of(a, b) * product(grip, grip)


@outline
def _rub_with_rods(cluster: Cluster, touch: Record) -> float:
    """As `rub`, where the impulse moves whole bodies, and more easily one way than another."""
    members = members_of(cluster)
    slip = slip_of(members, touch)
    if size_of(slip) == 0.0:
        return 0.0
    mobility = _respond_to_grip(cluster, touch, slip / size_of(slip))
    if not mobility > LOCKED * mobility_of(members, touch):
        return 0.0
    grip = grip_for(touch, slip, mobility)
    square, work = _respond_to_grip(cluster, touch, grip), product(slip, grip)
    share = max(work / square, 0.0) if work < square > 0.0 else 1.0
    add_grip(members[touch.a], members[touch.b], touch, share * grip)
    for member in members:
        member.velocity += share * member.change
    return share * size_of(grip) * mobility


@outline
def _turn_slips_back(cluster: Cluster) -> None:
    """All by the least share that any allows, since only a common share is sure to add nothing."""
    members, touches, share = members_of(cluster), touches_of(cluster), INF
    for touch in touches:
        share = min(share, rebound_share(touch)) if size_of(touch.grip) > 0.0 else share
    if not 0.0 < share < INF:
        return
    for member in members:
        member.change = zero(member.change)
    for touch in touches:
        a, b, grip = members[touch.a], members[touch.b], share * touch.grip
        add_grip(a, b, touch, grip)
        a.change -= turned(grip * a.inverse_mass, touch.normal)
        b.change += turned(grip * b.inverse_mass, touch.normal)
    if cluster.head.has_rods:
        cluster.rods.constrain(cluster)
    for member in members:
        member.velocity += member.change


@outline
def resolve_cluster(cluster: Cluster, is_periodic: bool) -> bool:
    """Gives the members their velocities after the impact. False if they are jammed."""
    members, touches, immovable = members_of(cluster), touches_of(cluster), 0
    for member in members:
        immovable += member.inverse_mass == 0.0
    visits = (
        MAX_VISITS + VISITS_PER_TOUCH * len(touches) if is_periodic or immovable > 1 else ENDLESS
    )
    if cluster.head.has_rods:
        visits = ROD_STEPS * (ROUND_VISITS + 2 * len(touches))
    if not _resolve_normals(cluster, visits):
        return False
    first = 0.0
    for _ in range(FRICTION_SWEEPS):
        changed = 0.0
        for touch in touches:
            if touch.friction > 0.0 and cluster.head.has_rods:
                changed = max(changed, _rub_with_rods(cluster, touch))
            elif touch.friction > 0.0:
                changed = max(changed, rub(members, touch))
        first = max(first, changed)
        if changed <= SOLVED * first:
            break
    _turn_slips_back(cluster)
    for touch in touches:
        if touch.rolling_resistance > 0.0:
            resist_rolling(members, touch)
    # Friction at one contact can close another.
    return first == 0.0 or _resolve_normals(cluster, visits)
