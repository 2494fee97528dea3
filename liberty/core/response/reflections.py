"""The velocities after an impact: two bodies, or many by generalized reflections.

(Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on Simultaneous Impact", 2012.)
"""

import numpy as np

from liberty.core.compile.decorators import inline, outline
from liberty.core.compile.tables import Record, Table, record
from liberty.core.model.clock import INF

# A disk of a cluster. A fixed disk or a piece has a row, of inverse mass 0, for each contact.
MEMBER = record(
    disk="i8",  # NONE for a piece
    x="f8",
    y="f8",
    vx="f8",
    vy="f8",
    spin="f8",
    radius="f8",
    inverse_mass="f8",
    inverse_inertia="f8",
    before_vx="f8",  # at the start of a pass
    before_vy="f8",
    plastic_vx="f8",
    plastic_vy="f8",
    change_x="f8",
    change_y="f8",
    lasting="i8",  # how many of its contacts will last
)

TOUCH = record(
    rank="i8",
    a="i8",  # members
    b="i8",
    dx="f8",  # along the normal, but not rounded to unit length
    dy="f8",
    nx="f8",
    ny="f8",
    gap="f8",
    curvature="f8",
    restitution="f8",
    friction="f8",
    impulse="f8",  # in all
    grip="f8",  # the tangential impulse
    gained="f8",  # the impulse of this pass, and of its plastic part
    plastic="f8",
    share="f8",  # these five serve `_project`
    closing="f8",
    direction="f8",
    response="f8",
    active="i8",
    lasting="i8",
    abandoned="i8",  # set in the first row, from outside, when nobody waits for the answer
)

# Closing means faster than this share of the cluster's top speed.
CLOSING = 1e-12
# Projections are solved to this share of it: a few roundings.
SOLVED = 4e-15
# A direction that changes no speed by more than this share is one in which the disks are locked.
LOCKED = 1e-24
# A cluster that is held from two sides is jammed after this many visits to contacts, and so many
# more for each. One that is not always comes apart.
MAX_VISITS, VISITS_PER_TOUCH, ENDLESS = 20_000_000, 40_000, 2**62
ROUND_VISITS = 50  # the overhead of a round


@inline
def bounce(
    dx: float, dy: float, vx: float, vy: float, inverse_masses: float, restitution: float
) -> float:
    """The impulse on b, in units of (dx, dy), when a moves at (vx, vy) relative to it."""
    approach = vx * dx + vy * dy
    return max((1.0 + restitution) * approach / ((dx * dx + dy * dy) * inverse_masses), 0.0)


@inline
def combined(first: float, second: float, default: float) -> float:
    """A contact's restitution or friction from its two sides, each NaN if not stated."""
    if np.isnan(first):
        return default if np.isnan(second) else second
    return first if np.isnan(second) else min(first, second)


@inline
def closing_speed(members: Table, touch: Record) -> float:
    a, b = members[touch.a], members[touch.b]
    return (a.vx - b.vx) * touch.nx + (a.vy - b.vy) * touch.ny


@inline
def push_apart(a: Record, b: Record, x: float, y: float) -> None:
    a.vx, a.vy = a.vx - x * a.inverse_mass, a.vy - y * a.inverse_mass
    b.vx, b.vy = b.vx + x * b.inverse_mass, b.vy + y * b.inverse_mass


@inline
def _mobility(members: Table, touch: Record) -> float:
    return members[touch.a].inverse_mass + members[touch.b].inverse_mass


@outline
def _respond(members: Table, touches: Table) -> float:
    """What impulses `direction` do to the members and to the closing speeds; and its square."""
    for member in members:
        member.change_x = member.change_y = 0.0
    for touch in touches:
        if touch.direction != 0.0:
            a, b = members[touch.a], members[touch.b]
            x, y = touch.direction * touch.nx, touch.direction * touch.ny
            a.change_x, a.change_y = a.change_x - x, a.change_y - y
            b.change_x, b.change_y = b.change_x + x, b.change_y + y
    square = 0.0
    for member in members:
        x, y = member.change_x, member.change_y
        member.change_x, member.change_y = x * member.inverse_mass, y * member.inverse_mass
        square += x * member.change_x + y * member.change_y
    for touch in touches:
        a, b = members[touch.a], members[touch.b]
        touch.response = (b.change_x - a.change_x) * touch.nx + (b.change_y - a.change_y) * touch.ny
    return square


@inline
def _is_free(touch: Record, tolerance: float, widen: bool) -> bool:
    return touch.active and (touch.share > 0.0 or (widen and touch.closing > tolerance))


@outline
def _project(members: Table, touches: Table, tolerance: float) -> int:
    """Finds the least impulses, `share`, after which no active contact closes.

    Conjugate gradients, kept at or above 0, treat all contacts alike and bear redundant ones.
    Returns the steps taken, or -1 if there are no such impulses.
    """
    for touch in touches:
        touch.share, touch.direction, touch.closing = 0.0, 0.0, closing_speed(members, touch)
    last, widen, steps = INF, True, 0
    while steps < 100 + 10 * len(touches):
        size = worst = 0.0
        for touch in touches:
            if _is_free(touch, tolerance, widen):
                size += touch.closing * touch.closing / _mobility(members, touch)
                worst = max(worst, abs(touch.closing))
        if worst <= tolerance:
            if widen:
                break
            last, widen = INF, True
            continue
        scale = 0.0
        for touch in touches:
            mobility, carried = _mobility(members, touch), size / last * touch.direction
            free = _is_free(touch, tolerance, widen)
            touch.direction = touch.closing / mobility + carried if free else 0.0
            scale += touch.direction * touch.direction * mobility
        square = _respond(members, touches)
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
    return steps


@inline
def _apply_shares(members: Table, touches: Table, factor: float) -> None:
    """Factor 1 stops the closing and 2 reflects it. The energy is right even if `share` is not."""
    work = 0.0
    for touch in touches:
        touch.direction = touch.share
        work += touch.share * closing_speed(members, touch)
    square = _respond(members, touches)
    if square > 0.0 and work > 0.0:
        factor *= work / square
        for touch in touches:
            touch.gained += factor * touch.share
        for member in members:
            member.vx += factor * member.change_x
            member.vy += factor * member.change_y


@outline
def _part(members: Table, touches: Table, elastic: bool, visits: int) -> bool:
    """Reflects, or stops, the members until nothing closes. False if `visits` do not suffice."""
    top_speed = 0.0
    for member in members:
        member.vx, member.vy = member.before_vx, member.before_vy
        top_speed = max(top_speed, abs(member.vx), abs(member.vy))
    for touch in touches:
        touch.gained = 0.0
    # The first contact is the one that was predicted, and counts however slowly it closes.
    forced = closing_speed(members, touches[0]) > 0.0
    while visits > 0 and not touches[0].abandoned:
        closing = forced
        for touch in touches:
            touch.active = closing_speed(members, touch) > CLOSING * top_speed
            closing |= touch.active > 0
            touch.active |= not elastic
        if not closing:
            return True
        touches[0].active |= forced
        steps = _project(members, touches, SOLVED * top_speed)
        if steps < 0:
            return False
        _apply_shares(members, touches, 2.0 if elastic else 1.0)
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
def _resolve_normals(members: Table, touches: Table, visits: int) -> bool:
    lossless = True
    for member in members:
        member.before_vx, member.before_vy = member.vx, member.vy
    for touch in touches:
        lossless &= touch.restitution == 1.0
    if not _part(members, touches, lossless, visits):
        return False
    if not lossless:
        for member in members:
            member.plastic_vx, member.plastic_vy = member.vx, member.vy
        for touch in touches:
            touch.plastic = touch.gained
        # Reflections that lose energy and do not end soon come to the plastic answer.
        if visits < ENDLESS:
            visits = min(1000 * (ROUND_VISITS + len(touches)) * len(touches), visits)
        ended = _part(members, touches, not lossless, visits)
        share = _mean_restitution(touches) if ended else 0.0
        for member in members:
            member.vx = member.plastic_vx + share * (member.vx - member.plastic_vx)
            member.vy = member.plastic_vy + share * (member.vy - member.plastic_vy)
        for touch in touches:
            touch.gained = touch.plastic + share * (touch.gained - touch.plastic)
    for touch in touches:
        touch.impulse += touch.gained
    return True


@outline
def rub(members: Table, touch: Record) -> float:
    """Stops a contact's slip as far as Coulomb's law allows. Returns by how much it changed it."""
    a, b = members[touch.a], members[touch.b]
    slip = (a.vy - b.vy) * touch.nx - (a.vx - b.vx) * touch.ny
    slip += a.spin * a.radius + b.spin * b.radius
    turning = a.inverse_inertia * a.radius * a.radius + b.inverse_inertia * b.radius * b.radius
    mobility, limit = _mobility(members, touch) + turning, touch.friction * touch.impulse
    grip = min(max(touch.grip + slip / mobility, -limit), limit) - touch.grip
    touch.grip += grip
    push_apart(a, b, -grip * touch.ny, grip * touch.nx)
    a.spin -= grip * a.radius * a.inverse_inertia
    b.spin -= grip * b.radius * b.inverse_inertia
    return abs(grip) * mobility


@inline
def resolve_pair(members: Table, touch: Record, restitution: float) -> None:
    a, b = members[touch.a], members[touch.b]
    mobility = a.inverse_mass + b.inverse_mass
    size = bounce(touch.dx, touch.dy, a.vx - b.vx, a.vy - b.vy, mobility, restitution)
    push_apart(a, b, size * touch.dx, size * touch.dy)
    touch.impulse = size * np.sqrt(touch.dx * touch.dx + touch.dy * touch.dy)
    if touch.friction > 0.0:
        rub(members, touch)


@outline
def resolve_cluster(members: Table, touches: Table, is_periodic: bool) -> bool:
    """Gives the members their velocities after the impact. False if they are jammed."""
    immovable = 0
    for member in members:
        immovable += member.inverse_mass == 0.0
    can_jam = is_periodic or immovable > 1
    visits = MAX_VISITS + VISITS_PER_TOUCH * len(touches) if can_jam else ENDLESS
    if not _resolve_normals(members, touches, visits):
        return False
    first = 0.0
    for _ in range(200):
        changed = 0.0
        for touch in touches:
            if touch.friction > 0.0:
                changed = max(changed, rub(members, touch))
        first = max(first, changed)
        if changed <= SOLVED * first:
            break
    # Friction at one contact can close another.
    return first == 0.0 or _resolve_normals(members, touches, visits)
