"""Any impact of disks that are not ticked."""

from liberty.core.changes import change_spin, change_velocity, void_predictions
from liberty.core.impact.crush import is_crushed_by_device
from liberty.core.impact.fate import age_of, is_collapse, judge_contacts, stalls_at, sticking_force
from liberty.core.impact.gather import gather_cluster
from liberty.core.impact.pinch import turns_back
from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.log.entries import HIT, VELOCITY
from liberty.core.log.writer import has_room, write_impact
from liberty.core.model.events import OBSTACLE, unpack
from liberty.core.model.outcomes import (
    BROKEN,
    GOING,
    JAMMED,
    OVERFLOWED,
    RATTLING,
    SHORT_OF_CLUSTER,
    SHORT_OF_LOG,
)
from liberty.core.model.paths import angle_at, on_series, velocity_at
from liberty.core.model.state import FREE, HELD, SERIES, State
from liberty.core.predict.pairs import only_grazes
from liberty.core.response.cluster import (
    WILL_LAST,
    is_movable_disk,
    members_of,
    take_back,
    touches_of,
)
from liberty.core.response.pair import closing_speed, is_finite, resolve_pair
from liberty.core.response.reflections import resolve_cluster
from liberty.core.world import RESTART, SETTLE, World, now_of

# The cost of a contact, in pair tests.
IMPACT_WORK = 100


@inline
def log_impact(world: World, touch: Record) -> None:
    kind, first, second, _ = unpack(touch.key)
    other, obstacle = second, NONE
    if kind == OBSTACLE:
        other, obstacle = NONE, world.obstacles.pieces[second].obstacle
    write_impact(world.log, first, other, obstacle, touch.normal, touch.impulse)
    world.state.clock.impacts += 1


@inline
def _is_lone(state: State, members: Table, touches: Table) -> bool:
    """Whether the two new velocities tell the normal and the impulse, so the log needs no more."""
    lone = len(touches) == 1 and touches[0].impulse > 0.0
    lone = lone and touches[0].friction == touches[0].rolling_resistance == 0.0
    for member in members:
        lone = lone and is_movable_disk(member)
        lone = lone and state.status[member.disk].mode in (FREE, SERIES)
    return lone


@inline
def _commit(world: World, members: Table, touches: Table) -> None:
    state, now = world.state, now_of(world)
    is_lone = not world.cluster.head.has_rods and _is_lone(state, members, touches)
    state.clock.impacts += is_lone
    world.loop.serial += 1
    for row in range(len(members)):
        member, disk = members[row], members[row].disk
        if not is_movable_disk(member):
            continue
        turned = member.inverse_inertia > 0.0 and member.spin != angle_at(state, disk, now).slope
        # The predicted pair always starts anew, or the same prediction would come again.
        if row < 2 or turned or member.velocity != velocity_at(state, disk, now):
            change_velocity(world, HIT + row if is_lone else VELOCITY, disk, member.velocity)
        if turned:
            change_spin(world, disk, member.spin)
        void_predictions(world, disk)
        world.queue.pending[disk].resolved = world.loop.serial
    for touch in touches:
        if touch.impulse > 0.0 and not is_lone:
            log_impact(world, touch)


@inline
def resolve(world: World) -> int:
    """Gives the cluster's members their velocities. If bodies or lasting contacts lock each other,
    all its contacts last, and the solvers find what gives way."""
    state, cluster, members = world.state, world.cluster, members_of(world.cluster)
    if cluster.head.touches == 1 and not cluster.head.has_rods:
        resolve_pair(members, cluster.touches[0], cluster.touches[0].restitution)
        return GOING
    is_held = cluster.head.has_rods
    for member in members:
        member.unstruck, member.unstruck_spin = member.velocity, member.spin
        is_held |= is_movable_disk(member) and state.status[member.disk].mode in HELD
    if cluster.head.has_rods:
        outcome = world.series.resolve(world)
    else:
        outcome = GOING if resolve_cluster(cluster, len(state.wraps) > 0) else JAMMED
    if outcome != JAMMED or not is_held:
        return outcome
    take_back(cluster)
    for touch in touches_of(cluster):
        touch.fate = WILL_LAST
    return GOING


@inline
def _pass_by(world: World, pair: Table) -> None:
    """A graze changes no path, and must not be predicted again."""
    world.loop.serial += 1
    for member in pair:
        if is_movable_disk(member):
            world.queue.pending[member.disk].resolved = world.loop.serial


@outline
def impact(world: World, key: int) -> int:
    """Handles the event, or returns why it cannot before any path has changed."""
    state = world.state
    if not gather_cluster(world, key, False):
        return SHORT_OF_CLUSTER
    members, touches = members_of(world.cluster), touches_of(world.cluster)
    world.loop.work += IMPACT_WORK * len(touches)
    if not has_room(world.log, 3 * len(members) + 3 * len(touches)):
        return SHORT_OF_LOG
    predicted, is_graze = touches[0], only_grazes(world, key)
    is_pinched = len(touches) > 1 and turns_back(members, touches, is_graze)
    if is_graze and not is_pinched:
        _pass_by(world, members[:2])
        return GOING
    age = age_of(state, members, predicted)
    travel = age * closing_speed(members, predicted)
    if world.loop.has_apparatus and is_crushed_by_device(world, travel):
        return RATTLING
    for touch in touches:
        if sticking_force(state, touch) > 0.0:
            touch.fate, touch.restitution = WILL_LAST, 0.0
    outcome = GOING if is_pinched else resolve(world)
    if outcome != GOING:
        return GOING if outcome == BROKEN else outcome
    if stalls_at(world, predicted, travel):
        return RATTLING
    if not is_finite(members):
        return OVERFLOWED
    world.cluster.head.age, world.cluster.head.restarted = age, 0
    if world.loop.has_apparatus:
        world.apparatus.react(world, True)
    if is_collapse(state, predicted, age, travel):
        predicted.fate = WILL_LAST
    _commit(world, members, touches)
    for member in members:
        if on_series(state, member.disk):
            world.loop.task = RESTART
    if world.loop.task != RESTART and judge_contacts(state, members, touches):
        world.loop.task = SETTLE
    return GOING
