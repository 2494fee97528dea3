"""Finding an island, the disks that links and attraction join, and loading it for a solve."""

from liberty.core.language import (
    AXIAL,
    NONE,
    VECTOR,
    Record,
    Struct,
    Table,
    inline,
    one,
    outline,
    record,
    rows,
    table,
)
from liberty.core.language.tables import prefetch, prefetch_row
from liberty.core.language.vectors import zero
from liberty.core.lasting.linking import remove_link
from liberty.core.lasting.rolling import separation_now
from liberty.core.lasting.ticks.solver.packs import PACK
from liberty.core.lasting.ticks.solver.rows import GRIP, ROLLER, ROW, SOLVER_BODY
from liberty.core.lasting.ticks.solver.sweeps import TRAIL, System
from liberty.core.lasting.yielding import lead_now
from liberty.core.maths.axial import cross, no_spin, product, size_of
from liberty.core.maths.clock import INF, between
from liberty.core.maths.geometry import Separation, dot, is_zero, separation_from
from liberty.core.model.links import (
    first_link,
    is_bond,
    is_spring,
    link_shift,
    next_link,
    other_end,
)
from liberty.core.model.paths import (
    angle_at,
    charges_of,
    exposures_of,
    is_movable,
    is_present,
    path_at,
    position_at,
)
from liberty.core.model.springs import spring_energy
from liberty.core.model.state import ASLEEP, CONTACT, CONTACT_STATE, GHOST, SERIES, State
from liberty.core.model.time_scales import forced_tick
from liberty.core.model.tolerances import slack_of
from liberty.core.world import World, now_of

# The rest of what a tick knows of a solver body.
BODY_SCRATCH = record(
    disk="i8",  # NONE for a piece
    piece="i8",  # of an immovable body: NONE, unless that has a device
    position=VECTOR,
    angle=AXIAL,
    spin=AXIAL,
    velocity=VECTOR,  # before the tick; after the push, the true one
    rim=AXIAL,
    pull=VECTOR,  # its acceleration from fields, and from the kick on from all its own forces
    twist=AXIAL,  # that of its rim
    surplus_velocity=VECTOR,  # the part of its motion that the balance may slow
    surplus_rim=AXIAL,
    lead="f8",
    kick="f8",  # for how long the forces act at this tick
    stiffness="f8",  # the sums over its bonds, each over its mass
    damping="f8",
    tautness="f8",
    must_queue="?",  # whether it must have the next tick in the queue itself
)

# The sorts of constraint, in the order of their rows. The last has none.
BOND, SMOOTH, ROUGH, IDLE = range(4)

# What a tick knows of a link, beside its row.
CONSTRAINT = record(
    link="i8",  # NONE once it has ended
    a="i8",
    b="i8",
    normal=VECTOR,
    gap="f8",  # or a bond's stretch
    curvature="f8",
    opening="f8",  # the speeds before the tick
    passing2="f8",  # squared
    kick="f8",
    energy="f8",  # a spring's, after the tick
    breaks="?",
    sort="i1",
)

ISLAND_TOTALS = record(
    disks="i8",
    bodies="i8",  # the disks, and then the immovable ends of links
    constraints="i8",
    rows="i8",
    plain="i8",  # the rows with no friction, which come first
    sorts="i8",  # a bit for each that there is
    grips="i8",
    rollers="i8",
    bonds="i8",
    guards="i8",
    cold="i8",  # rigid rows that are at their first tick
    slowest="f8",  # the lowest of the springs' squared angular frequencies
    tautness="f8",  # the highest of the rods', in sideways vibration
    mass="f8",
    duration="f8",  # until the next tick
    surplus="f8",  # of energy, as `balance` counts it
    allowance="f8",
    is_anchored="?",  # whether it is linked to something immovable
    is_stirred="?",  # whether that moves, or a force varies, or a link has just ended
    has_fields="?",  # but for attraction among its own disks
    is_drawn_together="?",  # by attraction, and by no other force
    has_hub="?",  # a disk with a great many bonds
    is_leaving="?",  # whether this is its last tick
    is_resting="?",  # whether no disk is faster than the forces make it in a tick
)

# A lasting contact ends after it has carried nothing for this many natural ticks.
IDLE_TICKS = 8.0
# A disk with more bonds than this is a hub.
HUB_BONDS = 18
LEAST_PILE = 64


class Island(Struct):
    totals: Record = one(ISLAND_TOTALS)
    shared: Record = one(CONTACT_STATE)  # the part that all of its disks have alike
    bodies: Table = rows(SOLVER_BODY)
    scratch: Table = rows(BODY_SCRATCH)
    constraints: Table = rows(CONSTRAINT)
    sources: Table = rows("i8")  # each row's constraint
    grips: Table = rows(GRIP)
    rollers: Table = rows(ROLLER)
    packs: Table = rows(PACK)
    trails: Table = rows(TRAIL)
    waits: Table = rows("i4")
    rows: Table = rows(ROW)


def new_island(dimensions: int, size: int) -> Island:
    """Room for `size` links, and as many disks."""
    sizes = {"totals": 1, "shared": 1}
    sizes |= dict.fromkeys(("bodies", "scratch", "trails", "waits", "sources"), 2 * size)
    tables = {
        name: table(member.stored(dimensions), sizes.get(name, size))
        for name, member in Island.declared.items()
    }
    return Island(dimensions, **tables)


@inline
def constraints_of(island: Island) -> Table:
    return island.constraints[: island.totals.constraints]


@inline
def constraints_if_bonded(island: Island) -> Table:
    return island.constraints[: island.totals.constraints if island.totals.bonds else 0]


@inline
def grips_of(island: Island) -> Table:
    return island.grips[: island.totals.grips]


@inline
def rollers_of(island: Island) -> Table:
    return island.rollers[: island.totals.rollers]


@inline
def is_pile(island: Island) -> bool:
    """Whether it is many disks with no bonds, which lean on something."""
    totals = island.totals
    return totals.disks >= LEAST_PILE and totals.is_anchored and totals.bonds == 0


@inline
def system_of(island: Island, rows: int, plain: int, grips: int, rollers: int) -> System:
    """With so many of each."""
    return System(
        island.bodies[: island.totals.bodies], island.rows[:rows], plain, island.grips[:grips],
        island.rollers[:rollers], island.totals.has_hub, island.packs, island.trails, island.waits,
    )  # fmt: skip


@inline
def span_of(island: Island, link: Record, kick: float) -> float:
    """After a short kick, a jolt is spread over a whole tick, or it would pass for a huge force."""
    duration, yields = island.totals.duration, is_spring(link) and not link.is_stiff
    return kick if yields or kick >= 0.5 * duration else duration


@inline
def _enrolled(world: World, island: Island, disk: int) -> int:
    """A disk's row, which is a new one if it had none. A branch here would be hard to predict."""
    totals, pending = island.totals, world.queue.pending[disk]
    row = min(max(pending.member, 0), totals.disks)
    island.scratch[totals.disks].disk = disk
    row = pending.member = row if island.scratch[row].disk == disk else totals.disks
    totals.disks += row == totals.disks
    prefetch_row(world.state.contact_states, disk)
    return row


@outline
def _enrol_attracted(world: World, island: Island, disk: int) -> bool:
    state = world.state
    for own in exposures_of(state, disk):
        for other in charges_of(state, own):
            if is_movable(state, other.disk) and is_present(state, other.disk):
                if island.totals.disks == len(island.constraints):
                    return False
                _enrolled(world, island, other.disk)
    return True


@inline
def find_island(world: World, island: Island, disk: int) -> bool:
    """Lists the disks and links that connect to a disk. False if there is no room for them."""
    state, totals, done = world.state, island.totals, 0
    totals.disks = totals.constraints = totals.grips = 0
    _enrolled(world, island, disk)
    while done < totals.disks:
        disk = island.scratch[done].disk
        row = first_link(state, disk)
        prefetch(
            state.links, first_link(state, island.scratch[min(done + 2, totals.disks - 1)].disk), 0
        )
        while row >= 0:
            if max(totals.constraints, totals.disks) == len(island.constraints):
                return False
            other = other_end(state.links[row], disk)
            place = _enrolled(world, island, other) if is_movable(state, other) else totals.disks
            prefetch(state.links, next_link(state.links[row], other), 0)
            island.constraints[totals.constraints].link = row
            totals.constraints += place > done
            row = next_link(state.links[row], disk)
        if len(state.charges) and not _enrol_attracted(world, island, disk):
            return False
        done += 1
    return True


@inline
def _load_disk(state: State, body: Record, scratch: Record, disk: int) -> None:
    now, motion = state.clock.now, state.motions[disk]
    path, angle = path_at(state, disk, now), angle_at(state, disk, now)
    scratch.disk, scratch.position, scratch.must_queue = disk, path.position, False
    scratch.angle, scratch.spin, scratch.pull = angle.value, angle.slope, zero(path.position)
    scratch.stiffness = scratch.damping = scratch.tautness = 0.0
    scratch.lead, scratch.twist = lead_now(state, disk), no_spin(path.position)
    body.velocity, body.rim = path.velocity, angle.slope * motion.radius
    body.mobility = motion.inverse_mass
    body.rim_mobility = state.bodies[disk].inverse_inertia * motion.radius * motion.radius


@inline
def _merge(shared: Record, own: Record) -> None:
    """An island takes the shortest ticks that its disks have had, and the largest one's counts."""
    shared.calm_tick = min(shared.calm_tick, own.calm_tick)
    shared.tick = min(shared.tick, own.tick)
    if own.rows >= shared.rows:
        shared.rows, shared.calm = own.rows, own.calm


@inline
def load_disks(state: State, island: Island) -> float:
    """Fills the bodies of the island's disks, and what they share. Returns the forced tick."""
    totals, shared = island.totals, island.shared
    totals.bodies, totals.guards, totals.has_hub = totals.disks, 0, False
    totals.is_anchored = totals.is_stirred = totals.has_fields = totals.is_drawn_together = False
    shared.calm_tick = shared.tick = tick = INF
    shared.calm = shared.rows = 0
    totals.mass = totals.surplus = 0.0
    for row in range(totals.disks):
        body, scratch, disk = island.bodies[row], island.scratch[row], island.scratch[row].disk
        own = state.contact_states[disk]
        _load_disk(state, body, scratch, disk)
        body.velocity -= own.push
        if own.bonds > 0 and not state.bodies[disk].wheel:
            body.rim, body.rim_mobility = no_spin(body.velocity), 0.0
        if state.status[disk].mode == ASLEEP:  # it wakes with the disk whose tick this is
            scratch.lead = min(island.scratch[0].lead, 0.0)
        elif state.status[disk].mode == SERIES:  # it joins with the rest of its group
            own.calm_tick = own.surplus = 0.0
        if row == 0 or len(state.drives):
            tick = min(tick, forced_tick(state, disk, state.clock.now))
        totals.guards += own.guards
        totals.has_hub |= own.bonds > HUB_BONDS
        totals.mass += 1.0 / body.mobility
        totals.surplus += own.surplus
        if own.calm_tick > 0.0:
            _merge(shared, own)
    return tick


@inline
def _reach_of(state: State, link: Record) -> float:
    if is_bond(link):
        return link.length
    return state.motions[link.a].radius + state.motions[link.b].radius


@outline
def link_separation(world: World, link: Record) -> Separation:
    """How a link's ends stand now. A bond's gap is its stretch."""
    state, now = world.state, now_of(world)
    if link.piece >= 0:
        return separation_now(world, link.a, world.obstacles.pieces[link.piece])
    line = position_at(state, link.b, now) - position_at(state, link.a, now)
    return separation_from(line + link_shift(state, link), _reach_of(state, link))


@inline
def _body_for(world: World, island: Island, disk: int, piece: int) -> int:
    """A link's end: one of the island's disks, or a new body for something immovable."""
    if is_movable(world.state, disk):
        return world.queue.pending[disk].member
    totals = island.totals
    body, scratch = island.bodies[totals.bodies], island.scratch[totals.bodies]
    if disk >= 0:
        _load_disk(world.state, body, scratch, disk)
    else:
        body.velocity = world.obstacles.pieces[piece].velocity
        body.rim, body.mobility, body.rim_mobility = no_spin(body.velocity), 0.0, 0.0
        scratch.disk, scratch.stiffness, scratch.damping, scratch.tautness = NONE, 0.0, 0.0, 0.0
    scratch.lead, scratch.piece = 0.0, NONE
    scratch.kick, scratch.velocity, scratch.rim = 0.0, body.velocity, body.rim
    totals.bodies += 1
    totals.is_anchored = True
    totals.is_stirred |= size_of(body.rim) > 0.0 or not is_zero(body.velocity)
    return totals.bodies - 1


@inline
def _has_ended(settings: Record, link: Record, gap: float, natural: float) -> bool:
    if link.kind == GHOST:
        return gap > settings.length
    slack = slack_of(settings)
    is_idle = link.idle > IDLE_TICKS * min(natural, settings.max_tick) and gap > -0.5 * slack
    return link.kind == CONTACT and (gap - max(link.length, 0.0) > slack or is_idle)


@inline
def held_now(state: State, link: Record) -> float:
    if link.give == 0.0:
        return link.held
    disk = link.a if is_movable(state, link.a) else link.b
    return link.held + link.give * between(state.contact_states[disk].ticked, state.clock.now)


@inline
def _load_spring(state: State, island: Island, constraint: Record, link: Record) -> None:
    """Its gap counts from the length that it is held at."""
    link.held = link.length if island.totals.is_leaving else held_now(state, link)
    link.give, constraint.gap = 0.0, constraint.gap + (link.length - link.held)
    if link.kick == 0.0:
        link.energy = spring_energy(link, constraint.gap)
    elif link.is_stiff:
        # What hits have stretched it by since would be energy that nothing paid for.
        most = abs(link.force) / link.stiffness
        paid = min(max(constraint.gap, -most), most)
        link.held, constraint.gap = link.held + (constraint.gap - paid), paid


@inline
def load_constraints(world: World, island: Island) -> None:
    """Measures the links, and ends the contacts that have parted or long carried nothing."""
    state, bodies = world.state, island.bodies
    natural, island.totals.sorts = state.contact_states[island.scratch[0].disk].natural_tick, 0
    for constraint in constraints_of(island):
        link = state.links[constraint.link]
        constraint.a = _body_for(world, island, link.a, link.piece)
        constraint.b = _body_for(world, island, link.b, link.piece)
        a, b = island.scratch[constraint.a], island.scratch[constraint.b]
        if link.piece >= 0:
            apart = link_separation(world, link)
        else:
            line = (b.position - a.position) + link_shift(state, link)
            apart = separation_from(line, _reach_of(state, link))
        constraint.normal, constraint.gap, constraint.curvature = apart
        velocity = bodies[constraint.b].velocity - bodies[constraint.a].velocity
        constraint.opening, passing = dot(velocity, apart.normal), cross(velocity, apart.normal)
        constraint.passing2, constraint.breaks = product(passing, passing), False
        of_contact = ROUGH if link.friction > 0.0 else SMOOTH
        constraint.sort = of_contact if link.kind == CONTACT else BOND if is_bond(link) else IDLE
        island.totals.sorts |= 1 << constraint.sort
        if _has_ended(state.settings, link, apart.gap, natural):
            remove_link(state, constraint.link)
            constraint.link, constraint.sort = NONE, IDLE
            a.must_queue = b.must_queue = island.totals.is_stirred = True
        elif link.kind == CONTACT:
            if link.length < 0.0:  # a deep contact that has risen may not sink back
                link.length = min(max(link.length, apart.gap), 0.0)
            constraint.gap -= link.length
        elif is_spring(link):
            _load_spring(state, island, constraint, link)
        elif link.kick == 0.0 or abs(apart.gap) < abs(link.held - link.length):
            link.held = link.length + apart.gap  # the nearest that it has come to its length
