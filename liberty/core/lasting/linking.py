"""Making and ending links, and taking disks into islands."""

from liberty.core.changes import change_mode, change_velocity, mark_dirty
from liberty.core.language import NONE, Record, inline, outline
from liberty.core.language.vectors import zero
from liberty.core.log.entries import VELOCITY
from liberty.core.maths.axial import no_spin
from liberty.core.maths.clock import NEVER, after, is_before, is_same
from liberty.core.maths.geometry import length
from liberty.core.model.devices import is_piston
from liberty.core.model.links import is_bonded, periods_for, take_unused_row, thread, unthread
from liberty.core.model.paths import is_attracted, is_movable, velocity_at
from liberty.core.model.state import ASLEEP, CONTACT, SERIES, TICKED, State
from liberty.core.model.time_scales import natural_tick
from liberty.core.model.tolerances import slack_of
from liberty.core.response.pair import combined
from liberty.core.shapes.obstacles import shape_of
from liberty.core.world import World, now_of

# A contact that starts deeper than this many slacks, as input may, is held there, not pushed out.
DEEP = 1.1
# The time of standing still of a disk that has a pose, and no more.
JUST_BEGUN = 1e-300


@outline
def add_link(state: State, kind: int, a: int, b: int, piece: int, image: int) -> Record:
    row = take_unused_row(state)
    link = state.links[row]
    link.kind, link.a, link.b, link.piece, link.bond = kind, a, b, piece, NONE
    link.periods = periods_for(state, a, b, image)
    link.length = link.force = link.kick = link.idle = 0.0
    link.friction = link.stiffness = link.damping = link.breaks_at = link.held = 0.0
    link.give = link.energy = link.rolling_resistance = 0.0
    link.friction_force = link.rolling_force = no_spin(link.periods)
    link.due, link.is_stiff = NEVER, False
    thread(state, row)
    return link


@inline
def roughness(state: State, disk: int, other: Record) -> tuple[float, float]:
    """The friction and the rolling resistance of a disk on a body or a piece."""
    own, scene = state.bodies[disk], state.settings
    resistance = combined(
        own.rolling_resistance, other.rolling_resistance, scene.rolling_resistance
    )
    return combined(own.friction, other.friction, scene.friction), resistance


@inline
def add_contact(world: World, a: int, b: int, piece: int, image: int, gap: float) -> None:
    state, obstacles, slack = world.state, world.obstacles, slack_of(world.state.settings)
    link = add_link(state, CONTACT, a, b, piece, image)
    link.length = gap if gap < -DEEP * slack else 0.0
    if piece >= 0:
        link.friction, link.rolling_resistance = roughness(state, a, obstacles.pieces[piece])
    else:
        link.friction, link.rolling_resistance = roughness(state, a, state.bodies[b])
    if piece >= 0 and is_piston(state, obstacles.pieces[piece]):
        link.friction = link.rolling_resistance = 0.0
    if piece >= 0 and shape_of(obstacles, obstacles.pieces[piece]).traits.is_thin:
        # A point has no depth to sink in, so it is held a little off.
        link.length += slack * (state.motions[a].radius == 0.0)


@outline
def remove_link(state: State, row: int) -> None:
    """Its disks must start new segments at this instant, since their predictions change."""
    for disk in (state.links[row].a, state.links[row].b):
        if is_movable(state, disk):
            state.ends[disk].is_queued = True  # the island may have come apart here
    unthread(state, row)


@inline
def tick_now(world: World, disk: int) -> None:
    """Has a ticked disk's island tick now, unless it already has."""
    end, now = world.state.ends[disk], now_of(world)
    if not is_same(world.state.contact_states[disk].ticked, now):
        end.time, end.is_queued = now, True
        mark_dirty(world, disk)


@inline
def tick_within(world: World, disk: int, wait: float) -> None:
    """Has it tick now, or after `wait` at the latest if it already has."""
    tick_now(world, disk)
    end, due = world.state.ends[disk], after(now_of(world), wait)
    if is_before(due, end.time):
        end.time, end.is_queued = due, True
        mark_dirty(world, disk)


@outline
def activate(world: World, disk: int, partner: int) -> None:
    """Makes a movable disk a ticked one, in step with `partner` if that is a ticked disk.

    One that wakes first ticks half a tick later, so that a shock can pass. The rest of its island
    wakes then, or when it is hit. The rest of a group on series joins it at once.
    """
    state, now = world.state, now_of(world)
    own, mode = state.contact_states[disk], state.status[disk].mode
    if mode == TICKED:
        return
    if mode != ASLEEP:
        own.natural_tick = natural_tick(state, disk, now, length(velocity_at(state, disk, now)))
        own.tick = min(own.natural_tick, state.settings.max_tick)
        own.calm_tick, own.surplus, own.push = 0.0, 0.0, zero(own.push)
        own.acceleration = own.table_force = own.push
        own.leader, own.rows, own.guards, own.calm = disk, 0, 0, 0
    due = after(now, 0.5 * own.tick)
    in_step = partner >= 0 and state.status[partner].mode == TICKED
    if in_step and is_before(state.ends[partner].time, after(now, own.tick)):
        due = state.ends[partner].time
    if in_step and mode != ASLEEP:
        theirs = state.contact_states[partner]
        own.leader, own.natural_tick = theirs.leader, min(own.natural_tick, theirs.natural_tick)
    own.was_hit = mode == ASLEEP and partner != NONE
    own.still = JUST_BEGUN if own.was_hit else 0.0
    state.ends[disk].time, state.ends[disk].is_queued = due, True
    change_mode(world, disk, TICKED)
    if mode == SERIES and (is_bonded(state, disk) or is_attracted(state, disk)):
        state.ends[disk].time = now
    elif mode != ASLEEP and not in_step:
        tick_now(world, disk)


@outline
def relink(world: World, disk: int) -> None:
    """Starts a new segment on the same path, after one of the disk's links has come or gone."""
    if is_movable(world.state, disk):
        activate(world, disk, NONE)
        change_velocity(world, VELOCITY, disk, velocity_at(world.state, disk, now_of(world)))


@outline
def end_link(world: World, row: int) -> None:
    """Removes a link between ticks. That takes up to four entries of the log."""
    a, b = world.state.links[row].a, world.state.links[row].b
    remove_link(world.state, row)
    for disk in (a, b):
        relink(world, disk)
        if is_movable(world.state, disk):  # the pieces' pushes cancel only while they tick together
            tick_now(world, disk)
