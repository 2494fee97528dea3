"""An impact among free disks: solving it, noting it, and seeing which contacts will last."""

from liberty.core.compile.decorators import inline, outline, wide
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.impact.gather import gather, travel_blur
from liberty.core.log.entries import HIT, MODE, SPIN, STRUCK, VELOCITY
from liberty.core.log.writer import (
    GOING,
    HANDOVER,
    JAMMED,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_CLUSTER,
    SHORT_OF_TAPE,
    change,
    has_room,
    now_of,
    void_predictions,
    write,
    write_impact,
)
from liberty.core.model.clock import INF, Time, between
from liberty.core.model.events import OBSTACLE, opposite, unpack
from liberty.core.model.links import CREEP, slack_of
from liberty.core.model.paths import angle_at, path_at, path_at_start, start_of, state_at
from liberty.core.model.state import FREE, ROLLING, Paths
from liberty.core.predict.schedule import decide, look
from liberty.core.response.reflections import bounce, closing_speed, resolve_cluster, resolve_pair
from liberty.core.search.cells.proxies import keep_epoch_near
from liberty.core.search.lists.grid import entry_of
from liberty.core.world import World

# A lossy bounce that would rise by less than this share of the slack is the last one.
LAST_BOUNCE = 1.0 / 8.0
# The quick path takes only rebounds above this share of the speeds: those surely part.
CLEAR_REBOUND = 1e-9
# So many cramped impacts are no coincidence.
LONG_RATTLE = 1000
IMPACT_WORK = 100


@inline
def _set_motion(motion: Record, x: float, y: float, vx: float, vy: float, start: Time) -> None:
    motion.x, motion.y, motion.vx, motion.vy = x, y, vx, vy
    motion.start_high, motion.start_low = start


@inline
def _schedule_pair(world: World, rank: int, parted: float, blur: float, now: Time) -> bool:
    """Posts the next events of two disks that have just met. False if they may not be alone."""
    _, first, second, image = unpack(rank)
    paths, crowded = world.paths, False
    of_first, of_second = entry_of(first, opposite(image)), entry_of(second, image)
    for disk in (first, second):
        keep_epoch_near(paths, world.lattice, path_at_start(paths, disk), now)
    for side in range(2):
        disk, partner = (second, of_first) if side else (first, of_second)
        crowded |= look(world, side, disk, path_at_start(paths, disk), partner, blur, now)
    for side in range(2):
        disk, partner = (second, of_first) if side else (first, of_second)
        crowded = crowded or decide(world, side, disk, partner, parted, blur, now)
    return not crowded


@inline
def quick_impact(world: World, rank: int, now: Time) -> bool:
    """Handles the usual impact, of two plain disks that touch nothing else, or returns False.

    It gives the bits that `impact` would. Whether the two are alone shows only when their
    neighbours are sifted for the next events, so it goes ahead, and takes that back if not.
    """
    paths, journal, settings = world.paths, world.journal, world.paths.settings[0]
    _, first, second, image = unpack(rank)
    a, b = paths.motions[first], paths.motions[second]
    if not (settings.plain and a.inverse_mass > 0.0 and b.inverse_mass > 0.0):
        return False
    if len(world.rests) and not paths.status[first].mode == paths.status[second].mode == FREE:
        return False
    (ax, ay), (bx, by) = path_at(paths, first, now), path_at(paths, second, now)
    dx = (bx[0] - ax[0]) + world.search.shifts[image].x
    dy = (by[0] - ay[0]) + world.search.shifts[image].y
    vx, vy = ax[1] - bx[1], ay[1] - by[1]
    closing = (vx * dx + vy * dy) / (a.radius + b.radius)
    rebound = settings.restitution * closing
    age = min(between(start_of(a), now), between(start_of(b), now))
    pressing = 2.0 * (abs(ax[2] - bx[2]) + abs(ay[2] - by[2]))
    if not (
        (rebound > CLEAR_REBOUND * (abs(ax[1]) + abs(ay[1]) + abs(bx[1]) + abs(by[1])))
        & (age * closing > 2.0 * settings.cramped)
        & (rebound * rebound > pressing * slack_of(settings))
    ):
        return False

    size = bounce(dx, dy, vx, vy, a.inverse_mass + b.inverse_mass, settings.restitution)
    x, y = size * dx, size * dy
    blur = travel_blur(paths, first, ax[0], ay[0]) + travel_blur(paths, second, bx[0], by[0])
    old_a, old_b = (a.x, a.y, a.vx, a.vy, start_of(a)), (b.x, b.y, b.vx, b.vy, start_of(b))
    _set_motion(a, ax[0], ay[0], ax[1] - x * a.inverse_mass, ay[1] - y * a.inverse_mass, now)
    _set_motion(b, bx[0], by[0], bx[1] + x * b.inverse_mass, by[1] + y * b.inverse_mass, now)
    journal.desk[0].serial += 1
    for disk in (first, second):
        journal.agenda[disk].version += 1
        journal.agenda[disk].judged = journal.desk[0].serial
    # They part at the speed `rebound`, and only `pressing` can bring them back.
    parted = rebound / pressing if pressing > 0.0 else INF
    if len(paths.curves) and settings.degree > 2:
        parted = 0.0
    if not _schedule_pair(world, rank, parted, blur, now):
        _set_motion(a, *old_a)
        _set_motion(b, *old_b)
        return False

    write(journal, HIT, first, a.vx, a.vy)
    write(journal, STRUCK, second, b.vx, b.vy)
    clock = journal.clock[0]
    clock.impacts += 1
    clock.segments += 2
    clock.rattle = max(clock.rattle - 1, 0)
    return True


@inline
def age_of(paths: Paths, members: Table, touch: Record, now: Time) -> float:
    """The time since either movable side of a contact started its segment."""
    age = INF
    for row in (touch.a, touch.b):
        if members[row].inverse_mass > 0.0:
            age = min(age, between(start_of(paths.motions[members[row].disk]), now))
    return age


@inline
def is_rattling(world: World, travel: float) -> bool:
    """Counts an impact that came after this much travel. True once too many were cramped."""
    clock, settings = world.journal.clock[0], world.paths.settings[0]
    clock.rattle = clock.rattle + 1 if travel <= settings.cramped else max(clock.rattle - 1, 0)
    return clock.rattle > settings.rattle_limit


@inline
def is_finite(members: Table) -> bool:
    total = 0.0
    for member in members:
        total += member.vx * member.vx + member.vy * member.vy + abs(member.spin)
    return total < INF


@outline
def _pressing(paths: Paths, members: Table, touch: Record, now: Time) -> float:
    """The acceleration with which a contact's gap closes, on the present segments."""
    a, b = members[touch.a], members[touch.b]
    sliding = (a.vy - b.vy) * touch.nx - (a.vx - b.vx) * touch.ny
    pressing = -touch.curvature * sliding * sliding
    for member, sign in ((a, 2.0), (b, -2.0)):
        if member.inverse_mass > 0.0:
            x, y = path_at(paths, member.disk, now)
            pressing += sign * (x[2] * touch.nx + y[2] * touch.ny)
    return pressing


@inline
def sticking_force(bodies: Table, touch: Record) -> float:
    """The force that breaks the bond which this contact forms, or 0 if it forms none."""
    kind, first, second, _ = unpack(touch.rank)
    return 0.0 if kind == OBSTACLE else min(bodies[first].sticky, bodies[second].sticky)


@inline
def will_last(world: World, touch: Record, now: Time) -> bool:
    pressing = _pressing(world.paths, world.members, touch, now)
    rebound = max(-closing_speed(world.members, touch), 0.0)
    settings = world.paths.settings[0]
    height = LAST_BOUNCE * slack_of(settings)
    if touch.restitution == 1.0:
        # An elastic bounce is kept unless it is far too low to see, or would end in a stall.
        is_rattle = world.journal.clock[0].rattle > LONG_RATTLE
        height = min(height, settings.cramped) if is_rattle else CREEP * slack_of(settings)
    return pressing > 0.0 and rebound * rebound <= 2.0 * pressing * height


@inline
def note_impact(world: World, touch: Record) -> None:
    kind, first, second, _ = unpack(touch.rank)
    other, obstacle = second, NONE
    if kind == OBSTACLE:
        other, obstacle = NONE, wide(world.obstacles.pieces[second].obstacle)
    write_impact(world.journal, first, other, obstacle, (touch.nx, touch.ny), touch.impulse)


@inline
def _commit(world: World, members: Table, touches: Table, now: Time) -> None:
    paths, journal = world.paths, world.journal
    lone = len(touches) == 1 and touches[0].impulse > 0.0
    for member in members:
        lone = lone and member.inverse_mass > 0.0 and paths.status[member.disk].mode == FREE
    lone = lone and touches[0].friction == 0.0
    journal.clock[0].impacts += lone
    journal.desk[0].serial += 1
    for row in range(len(members)):
        member, disk = members[row], members[row].disk
        if member.inverse_mass == 0.0:
            continue
        if paths.status[disk].mode == ROLLING:
            change(paths, journal, MODE, disk, FREE, 0.0)
        turned = member.spin != angle_at(paths, disk, now)[1]
        # The predicted pair always starts anew, or the same prediction would come again.
        if row < 2 or turned or (member.vx, member.vy) != state_at(paths, disk, now)[2:]:
            change(paths, journal, HIT + row if lone else VELOCITY, disk, member.vx, member.vy)
        if turned:
            change(paths, journal, SPIN, disk, member.spin, 0.0)
        void_predictions(journal, disk)
        journal.agenda[disk].judged = journal.desk[0].serial
    for touch in touches:
        if touch.impulse > 0.0 and not lone:
            note_impact(world, touch)


@outline
def impact(world: World, rank: int) -> int:
    """Handles any impact of free, rolling and fixed disks. If it fails, no path has changed."""
    desk, now, settings = world.journal.desk[0], now_of(world.journal), world.paths.settings[0]
    if not gather(world, rank, True):
        return SHORT_OF_CLUSTER
    members, touches = world.members[: desk.members], world.touches[: desk.touches]
    desk.work += IMPACT_WORK * len(touches)
    if not has_room(world.journal, 3 * len(members) + 2 * len(touches)):
        return SHORT_OF_TAPE
    predicted = touches[0]
    age = age_of(world.paths, members, predicted, now)
    travel = age * closing_speed(members, predicted)
    if is_rattling(world, travel):
        return RATTLING
    for touch in touches:
        touch.lasting = sticking_force(world.bodies, touch) > 0.0
        if touch.lasting:
            touch.restitution = 0.0
    if len(touches) == 1:
        resolve_pair(members, predicted, predicted.restitution)
    elif not resolve_cluster(members, touches, len(world.paths.wraps) > 0):
        return JAMMED
    if not is_finite(members):
        return OVERFLOWED
    _commit(world, members, touches, now)
    # Lossy impacts that follow each other with no room between are a collapse.
    if predicted.restitution < 1.0 and age > 0.0 and travel <= CREEP * slack_of(settings):
        predicted.lasting = True
    for touch in touches:
        touch.lasting |= will_last(world, touch, now)
        desk.unsettled |= touch.lasting
    return HANDOVER if desk.unsettled else GOING
