"""All that the event loop works on."""

from liberty.core.constraints.constraint_rows import ConstraintRow
from liberty.core.constraints.islands import Island
from liberty.core.hulls.geometry import Geometry
from liberty.core.language import (
    TIME,
    Plugin,
    Record,
    Struct,
    Table,
    Vector,
    inline,
    one,
    record,
    rows,
    virtual,
)
from liberty.core.log.watch import Watch
from liberty.core.log.writer import Log
from liberty.core.maths.axial import Axial
from liberty.core.maths.clock import Time
from liberty.core.model.events import Event
from liberty.core.model.state import State
from liberty.core.obstacles.index import Obstacles
from liberty.core.queue.calendar import Queue
from liberty.core.response.impact_island import ContactPoint, ImpactIsland
from liberty.core.roots.finder import RootFinder
from liberty.core.search.interface import Search

# The loop's `task`: what it has left to a solver.
NO_TASK = 0
PREDICT = 1  # predict for the dirty disks
HANDLE = 2  # handle the loop's `event`
# These are for the solver of series.
CONTINUE = 3  # continue the series that ends with the loop's `event`
RESTART = 4  # restart the series of the last impact island's disks
SETTLE = 5  # make constraints of that island's contacts that will last

# What a prediction costs apart from its tests, in pair tests.
PREDICTION_WORK = 20

LOOP_STATE = record(
    limit=TIME,  # events after this time wait
    event="i8",  # the key of the event being handled
    task="i8",
    dirty="i8",  # how many disks wait for a new prediction
    serial="i8",  # counts impacts, to tell which contacts each has resolved
    first_serial="i8",  # the first serial of this instant
    work="i8",  # roughly in pair tests, but without `tests`
    work_limit="i8",
    tests="i8",  # in predictions
    predictions="i8",
    renewals="i8",
    watched="i8",  # how many entries of the log have been checked for watched impacts
    zeno_events="i8",  # the sum of the disks' counts of Zeno events
    alarm=TIME,  # when the first timer is due, and whose it is
    alarmed="i8",
    # Compiled code cannot test a member of the world for None, so these say which it has.
    has_watch="?",
    has_tick_solver="?",
    has_devices="?",
)

# Some disks that a disk touches and cannot meet before its next tick. It is valid from the disk's
# tick until its prediction.
CLEAR = record(disks="8i4", turn="i4")  # they are written in turn, so a ninth replaces the first


class TickSolver(Plugin):
    """The interface of `ticks`, the solver of ticks, which is compiled when a run needs it."""

    clear: Table = rows(CLEAR)

    @virtual
    def take_over(self, world: "World") -> int:
        """Does the loop's task, and returns an outcome. If it is short of room, the task stays."""
        raise NotImplementedError


class SeriesSolver(Plugin):
    """The interface of `series`, which is compiled only for fields, bonds or lasting contact.

    The methods that return an outcome change nothing if they are short of room.
    """

    @virtual
    def take_over(self, world: "World") -> int:
        """Does the loop's task, as `TickSolver.take_over` does."""
        raise NotImplementedError

    @virtual
    def resolve(self, world: "World") -> int:
        """Resolves an impact island that has rods. It may instead break one, or return JAMMED."""
        raise NotImplementedError

    @virtual
    def respond(self, world: "World", is_trial: bool) -> int:
        """Puts what the contacts' impulses do to an island with rods into its members' `change`.

        Unless it is a trial, it may instead break a rod.
        """
        raise NotImplementedError

    @virtual
    def offer(self, world: "World") -> int:
        """Returns GOING if the island that has just been found is fit for series, or else UNFIT."""
        raise NotImplementedError

    @virtual
    def reaction(self, world: "World", row: int) -> tuple[float, Vector]:
        """Returns a contact's normal force now and its friction on b, or NaN if short of room."""
        raise NotImplementedError

    @virtual
    def smooth_time(self, world: "World", disk: int, velocity: Vector, time: float) -> float:
        """Returns `time`, or a shorter one in which a disk's formulas stay smooth along a line."""
        raise NotImplementedError

    @virtual
    def pull(
        self,
        world: "World",
        disk: int,
        position: Vector,
        velocity: Vector,
        spin: Axial,
        time: float,
    ) -> tuple[Vector, Axial]:
        """Returns how fast drags, attractors and formulas change a disk's velocity and spin."""
        raise NotImplementedError


class Devices(Plugin):
    """The interface of `devices`, which is compiled only for a scene with devices.

    In its methods, `row` is the row of a piece that has a device.
    """

    @virtual
    def piece_event(
        self, world: "World", disk: int, row: int, reach: float, event: Event
    ) -> tuple[Event, bool]:
        """Returns `event` or an earlier one with the piece, and whether that is in `reach` now."""
        raise NotImplementedError

    @virtual
    def intercept(self, world: "World") -> int:
        """Handles the loop's event if its disk passes or is absorbed, or else returns ORDINARY."""
        raise NotImplementedError

    @virtual
    def reflects(self, world: "World", disk: int, row: int) -> bool:
        """Whether the piece takes part in an impact on a disk that touches it."""
        raise NotImplementedError

    @virtual
    def passes(self, world: "World", disk: int, row: int, time: Time) -> bool:
        """Whether a disk that touches or overlaps the piece at that time goes through it."""
        raise NotImplementedError

    @virtual
    def gives_way(self, world: "World", disk: int, row: int, slow: float) -> bool:
        """Whether the piece lets a resting disk through. Speeds below `slow` count as 0."""
        raise NotImplementedError

    @virtual
    def describe(self, world: "World", contact: ContactPoint) -> None:
        """Completes a contact point with the piece, which has just been enrolled."""
        raise NotImplementedError

    @virtual
    def react(self, world: "World", heats: bool) -> None:
        """Heats disks and moves pistons, after an impact's impulses and before its new paths."""
        raise NotImplementedError

    @virtual
    def drive(self, world: "World", row: int, velocity: Vector) -> None:
        """Gives a free piston a new velocity."""
        raise NotImplementedError


class Rigid(Plugin):
    """The interface of `rigid`, which is compiled only for a scene with lever arms.

    A `key` is that of an impact in which a rigid body or a turning piece takes part.
    """

    spaces = (2,)
    geometry: Geometry

    @virtual
    def next_event(self, world: "World", key: int, stay: float, event: Event) -> Event:
        """Returns `event`, or an earlier one for the key's two sides within `stay` from now."""
        raise NotImplementedError

    @virtual
    def gap(self, world: "World", key: int, time: Time) -> float:
        """Returns the least gap between the two sides, if that is about 0 or below."""
        raise NotImplementedError

    @virtual
    def pick(self, world: "World", contact: ContactPoint) -> None:
        """Finds where the impact that was predicted happens. Only the contact's key is known."""
        raise NotImplementedError

    @virtual
    def spread(self, world: "World", start: int) -> bool:
        """Replaces the keys among the impact's contacts from `start` on by their contact points.

        Returns False if there is no room.
        """
        raise NotImplementedError

    @virtual
    def describe(self, world: "World", contact: ContactPoint) -> None:
        """Gives a contact point its normal, gap and lever arms, once its sides are enrolled."""
        raise NotImplementedError

    @virtual
    def pressing(self, world: "World", contact: ContactPoint) -> float:
        """Returns the acceleration with which a contact point closes, or 0 if that is rounding."""
        raise NotImplementedError

    @virtual
    def measure(self, world: "World", row: int, out: ConstraintRow) -> float:
        """Gives `out` a bond's normal and lever arms, and returns the value that it measures."""
        raise NotImplementedError

    @virtual
    def time_in_slop(self, world: "World", disk: int) -> float:
        """Returns how soon one of a ticked disk's bonds with lever arms could give way too far."""
        raise NotImplementedError

    @virtual
    def locate(self, world: "World", row: int) -> tuple[Vector, Vector]:
        """Returns a lasting contact's point, from a's centre, and its normal."""
        raise NotImplementedError

    @virtual
    def resolve_pair(self, world: "World", contact: ContactPoint, restitution: float) -> None:
        """Does what `response.pair.resolve_pair` does, for a contact with lever arms."""
        raise NotImplementedError

    @virtual
    def load_friction(self, world: "World") -> bool:
        """Readies `rub` for the impact island, and returns whether there is room."""
        raise NotImplementedError

    @virtual
    def rub(self, world: "World") -> None:
        """Adds friction to an impact island that has been resolved without it."""
        raise NotImplementedError


class Laws(Plugin):
    """The interface of `laws`, which is compiled only for a scene with timers.

    The methods that return an outcome change nothing if they are short of room.
    """

    @virtual
    def next_pair_event(self, world: "World", key: int, partner: int, event: Event) -> Event:
        """Returns `event`, or an earlier one at a step between the pair with this key."""
        raise NotImplementedError

    @virtual
    def usual_event(self, world: "World", side: int, disk: int, parted: int) -> tuple[Event, float]:
        """Returns a disk's first event with its one candidate, if any, or the neighbour `parted`.

        The second result is the time until the other of the two events.
        """
        raise NotImplementedError

    @virtual
    def cross_step(self, world: "World") -> int:
        """Handles the loop's event, in which a pair has come to a step."""
        raise NotImplementedError

    @virtual
    def react(self, world: "World") -> int:
        """Lets the pair of the loop's event react. After ORDINARY the impact is still to do."""
        raise NotImplementedError

    @virtual
    def fire_timer(self, world: "World", disk: int) -> int:
        """Does what a disk's timer was set for."""
        raise NotImplementedError

    @virtual
    def release(self, world: "World", disk: int) -> None:
        """Stops a disk's timer, and takes it out of all steps."""
        raise NotImplementedError


class World(Struct):
    state: State
    loop: Record = one(LOOP_STATE)
    log: Log
    queue: Queue
    dirty: Table = rows("i4")  # a stack of disks
    search: Search
    obstacles: Obstacles
    roots: RootFinder
    impact_island: ImpactIsland
    island: Island  # None unless the state has a table of series
    ticks: TickSolver  # None until a task needs it
    series: SeriesSolver  # None unless the state has a table of series
    series_roots: RootFinder  # None unless it has that table, or something is shaken
    watch: Watch  # the loop stops soon after an impact that this selects
    devices: Devices  # None unless a piece that stops disks has a device
    rigid: Rigid  # None unless the state has a table of hulls
    laws: Laws  # None unless the state has a table of timers
    tally: Table = rows("f8")  # empty, or the impulse on each piece and then the virial


@inline
def now_of(world: World) -> Time:
    return world.state.clock.now


@inline
def is_lasting(world: World) -> bool:
    """Whether the run has had a lasting contact or a bond."""
    return len(world.state.contact_states) > 0


@inline
def work_done(world: World) -> int:
    return world.loop.work + world.loop.tests + PREDICTION_WORK * world.loop.predictions


@inline
def is_budget_spent(world: World) -> bool:
    return work_done(world) >= world.loop.work_limit
