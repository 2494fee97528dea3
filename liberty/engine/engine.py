"""The compiled core with its buffers: starts from a checkpoint, and grows whatever runs short."""

from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np

from liberty.core import loop
from liberty.core.devices.handover import ObstacleDevices
from liberty.core.editing import log_edits
from liberty.core.editing.overlaps import OVERLAP, find_overlaps
from liberty.core.language import NONE, Table, table
from liberty.core.language.tables import joined, raw, resized
from liberty.core.log.entries import ENTRY
from liberty.core.log.playback import Playback
from liberty.core.log.watch import Watch
from liberty.core.log.writer import LOG_HEAD, Log
from liberty.core.maths.clock import HAIR, Time
from liberty.core.model import outcomes
from liberty.core.model.events import opposite
from liberty.core.model.state import (
    ABSENT,
    ASLEEP,
    FIXED,
    GROWN_TABLES,
    TICKED,
    Tables,
    is_lasting,
    live_tables,
)
from liberty.core.obstacles.index import Obstacles, index_obstacles
from liberty.core.queries.states import read_states
from liberty.core.queue.calendar import new_queue
from liberty.core.response.impact_island import new_impact_island
from liberty.core.roots.polynomial import PolynomialRoots
from liberty.core.roots.series import SeriesRoots
from liberty.core.world import World
from liberty.engine.drafting.draft import LASTING_TABLES, Draft, merged
from liberty.engine.parts import laws, solvers
from liberty.engine.parts.surfaces import add_surfaces
from liberty.engine.search.tuning import Effort, Tuner, admit
from liberty.engine.working import Working

# One call does this much work, a few milliseconds, so that Ctrl-C and budgets answer at once.
WORK_PER_CALL, INTERPRETED_WORK_PER_CALL = 1_000_000, 1000
# After TRIAL_SECONDS of interpreting, the engine waits for the compiler if the rest would take more
# than COMPILE_SECONDS at that pace.
TRIAL_SECONDS, COMPILE_SECONDS = 1.0, 10.0
# It waits at once if more disks than this need their first prediction.
MOST_INTERPRETED_DISKS = 1000
# Room in a log for the entries of the instant that fills it.
SPARE_ENTRIES = 64
FIRST_ENTRIES, ENTRIES_PER_DISK = 32_768, 100
FIRST_CONTACTS, QUICK_CONTACTS = 16, 256
SUPPLIERS = {
    outcomes.SHORT_OF_TICK_SOLVER: solvers.add_tick_solver,
    outcomes.SHORT_OF_TICKED_ISLAND: solvers.grow_ticked_island,
    outcomes.SHORT_OF_SERIES_ISLAND: solvers.grow_series_island,
    outcomes.SHORT_OF_RODS: solvers.grow_rods,
    outcomes.SHORT_OF_LEVERS: solvers.grow_levers,
    outcomes.SHORT_OF_LEVELS: laws.grow_levels,
}


class Engine:
    """Runs one state forward. It shares the tables that running cannot change."""

    def __init__(self, checkpoint: Tables, obstacles: Obstacles | None = None) -> None:
        self.working = Working(checkpoint)
        self.tables = self.working.tables
        self.grown_tables: Tables = {}  # empty unless the log has edits
        for name in live_tables(checkpoint, is_lasting(checkpoint)):
            self.working.change(name)
        if obstacles is None or obstacles.pieces is not checkpoint["pieces"]:
            obstacles = index_obstacles(checkpoint["pieces"], obstacles)
            add_surfaces(obstacles)
        state = self.working.state
        count, dimensions = len(state.motions), state.dimensions
        head = table(LOG_HEAD, 1, instant=(-np.inf, 0.0))
        self._tuner = Tuner(self.tables)
        self._interpreted = np.zeros(2)  # seconds of wall time, and of simulated time
        self.world = World(
            dimensions,
            state=state,
            loop=1,
            log=Log(dimensions, head=head, entries=SPARE_ENTRIES),
            queue=new_queue(dimensions, count),
            dirty=count,
            search=None,
            obstacles=obstacles,
            roots=PolynomialRoots(dimensions),
            impact_island=new_impact_island(dimensions, FIRST_CONTACTS, None),
            island=None,
            ticks=None,
            series=None,
            series_roots=SeriesRoots(dimensions)
            if solvers.needs_series_roots(checkpoint)
            else None,
            watch=None,
            devices=None,
            rigid=None,
            laws=None,
            tally=0,
        )
        if ((checkpoint["pieces"]["device"] != NONE) & ~checkpoint["pieces"]["is_gate"]).any():
            self.world.devices = ObstacleDevices(dimensions, values=len(state.conditions))
            self.world.loop.has_devices = True
        if len(checkpoint["hulls"]):
            solvers.add_rigid(self.world)
        if len(checkpoint["timers"]):
            laws.add_laws(self.world)
        if len(checkpoint["series"]):
            solvers.add_series_solver(self.world)
        modes = checkpoint["status"]["mode"]
        if is_lasting(checkpoint) and np.isin(modes, (TICKED, ASLEEP)).any():
            solvers.add_tick_solver(self.world)
        progress = self.working.change("progress", count)
        self.world.loop.zeno_events = progress["count"].sum()
        self.search_anew()

    @property
    def now(self) -> Time:
        high, low = self.world.state.clock.now
        return float(high), float(low)

    @property
    def limit(self) -> Time:
        """The limit of the last run."""
        high, low = self.world.loop.limit
        return float(high), float(low)

    @property
    def buffer(self) -> Table:
        """The array that holds the log, including its unused room."""
        return self.world.log.entries

    @property
    def log(self) -> Table:
        return self.buffer[: self.world.log.head.count]

    def trimmed(self) -> Working:
        """Returns the tables with the present levels, and no rows of constraints never used."""
        if is_lasting(self.tables):
            self.working.shorten("constraints", self.world.state.constraint_pool.used)
        if len(self.tables["steps"]):
            self.working.share("levels", laws.levels_of(self.world))
        return self.working

    def checkpoint(self) -> Tables:
        return kept(self.trimmed().snapshot(live_tables(self.tables, is_lasting(self.tables))))

    def new_log(self, entries: int, start: Table | None = None) -> None:
        """Starts a chapter that ends after about `entries` entries.

        It begins with those in `start`.
        """
        log, count = self.world.log, 0 if start is None else len(start)
        log.head.count, log.head.full, self.grown_tables = count, entries, {}
        # If disks come and go, the log may stay far shorter than it is allowed to be.
        room = min(entries, max(FIRST_ENTRIES, ENTRIES_PER_DISK * len(self.working.present())))
        log.entries = np.empty(max(room, count) + SPARE_ENTRIES, ENTRY[log.dimensions])
        if start is not None and count:
            raw(self.log)[:] = raw(start)

    def is_before_events_at(self, time: Time) -> bool:
        """Whether edits at `time` would have the same effect now as before all else there."""
        if self.now > time or self.world.log.head.instant < time:
            return self.now <= time
        has_solvers = is_lasting(self.tables) or len(self.tables["series"]) > 0
        has_solvers |= len(self.tables["timers"]) > 0
        return self.world.loop.event == NONE and not has_solvers

    def take_up(self, draft: Draft) -> bool:
        """Logs what a draft has done to this engine's tables, and goes on. False if it cannot."""
        world, log = self.world, self.world.log.head
        added, touched, moved = merged(draft.added), merged(draft.touched), merged(draft.moved)
        entries = log_edits.INSTANT_ENTRIES + log_edits.DISK_ENTRIES * len(touched)
        bonds = merged(draft.loaded).copy()
        entries += log.count + log_edits.DEVICE_ENTRIES * len(moved) + len(bonds)
        if not draft.is_loggable or entries > log.full:
            return False
        while entries > len(self.buffer):
            self.provide(outcomes.SHORT_OF_LOG)
        if draft.count > len(world.dirty):
            self._make_room(draft.count * 3 // 2)
        elif draft.changed & {"settings", "constraints"} and not self._search_serves(draft, added):
            self._tuner = Tuner(self.tables)
            self.search_anew()
        solvers.make_room_for_islands(world)
        segments = world.state.clock.segments - draft.segments_before
        log_edits.log_edits(
            world, added, touched, moved, bonds, "drives" in draft.changed, segments
        )
        if len(added) or not self.grown_tables:
            self.grown_tables = self.grown_tables | {
                name: self.tables[name] for name in GROWN_TABLES
            }
        for constraints in draft.new_bonds:
            self.grown_tables = self.grown_tables | {
                "constraints": joined(
                    self.grown_tables.get("constraints", constraints[:0]), constraints
                )
            }
        return True

    def run(self, limit: Time, watch: Watch | None = None) -> int:
        """Works a little toward the events at `limit`, and returns one of the `outcomes`.

        After an impact that `watch` selects, it arrives at an earlier `limit`.
        """
        state = self.world.loop
        if watch or self.world.watch:
            self.world.watch, state.has_watch = watch, watch is not None  # type: ignore[assignment]
            state.watched = self.world.log.head.count
        state.limit, state.work_limit = limit, WORK_PER_CALL
        state.work = state.predictions = state.renewals = state.tests = 0
        while True:
            outcome = self._call() if loop.run.is_compiled(self.world) else self._interpret()
            if not self.provide(outcome):
                break
        effort = Effort(state.predictions, state.renewals, state.tests)
        if not outcomes.is_stall(outcome) and self._tuner.wants_change(self.tables, effort):
            self.search_anew()
        return outcome

    def compile_if_far(self, distance: float) -> None:
        """Waits for the compiler, if that is the quicker way through this much simulated time."""
        seconds, simulated = self._interpreted
        if seconds > TRIAL_SECONDS and distance * seconds > COMPILE_SECONDS * simulated:
            loop.run.compile(self.world)

    def dirty_disks(self) -> Table:
        return self.world.dirty[: self.world.loop.dirty].astype(np.int64)

    def overlaps(self, disks: Table, least: float) -> Table:
        """Returns these disks' overlaps deeper than a share of the radius sum, sorted.

        No event runs.
        """
        found = np.zeros(64, OVERLAP)
        if len(disks) > MOST_INTERPRETED_DISKS:
            find_overlaps.request(self.world, disks, least, found)
            loop.run.compile(self.world)
            find_overlaps.compile(self.world, disks, least, found)
        while self.world.loop.dirty:
            self.run((self.now[0], -HAIR))
        while (count := find_overlaps(self.world, disks, least, found)) > len(found):
            found = np.zeros(count, OVERLAP)
        return _each_once(found[:count], disks) if count else found[:0]

    def _interpret(self) -> int:
        self.world.loop.work_limit, began = INTERPRETED_WORK_PER_CALL, (perf_counter(), self.now[0])
        outcome = self._call()
        self._interpreted += np.subtract((perf_counter(), self.now[0]), began)
        return outcome

    def _call(self) -> int:
        if len(self.world.impact_island.contacts) <= QUICK_CONTACTS:
            return loop.run(self.world)
        # One impact on thousands of touching disks can take seconds, so it runs in another thread.
        with ThreadPoolExecutor(1) as worker:
            try:
                return worker.submit(loop.run, self.world).result()
            except KeyboardInterrupt:
                self.world.impact_island.head.is_abandoned = True  # this engine is never used again
                raise

    def provide(self, outcome: int) -> bool:
        """Supplies what the core ran short of, and returns whether that was why it stopped."""
        world = self.world
        if outcome == outcomes.SHORT_OF_LOG:
            world.log.entries = resized(self.buffer, len(self.buffer) * 5 // 4 + SPARE_ENTRIES)
        elif outcome == outcomes.SHORT_OF_NEIGHBOURS:
            self._tuner.ran_short(self.now[0])
            self.search_anew()
        elif outcome == outcomes.SHORT_OF_IMPACT_ISLAND:
            contacts = 4 * len(world.impact_island.contacts)
            world.impact_island = new_impact_island(
                world.dimensions, contacts, world.impact_island.rods
            )
        elif outcome == outcomes.SHORT_OF_CONSTRAINTS:
            self.working.change(
                "constraints", len(self.tables["constraints"]) * 3 // 2 + FIRST_CONTACTS
            )
            solvers.make_room_for_islands(world)
        elif outcome == outcomes.SHORT_OF_LASTING:
            self._make_lasting()
        elif outcome in SUPPLIERS:
            SUPPLIERS[outcome](world)
        else:
            return False
        return True

    def _make_lasting(self) -> None:
        for name in live_tables(self.tables, lasting=True):
            self.working.change(name, len(self.tables["motions"]) if name in LASTING_TABLES else 0)
        if not self.world.series:
            solvers.add_series_solver(self.world)
            self.search_anew()

    def _make_room(self, disks: int) -> None:
        world = self.world
        world.queue, world.dirty = new_queue(world.dimensions, disks), np.zeros(disks, np.int32)
        self._tuner = Tuner(self.tables)
        self.search_anew()

    def _search_serves(self, draft: Draft, added: Table) -> bool:
        """Whether the search and its predictions are still valid after a draft.

        Every prediction depends on the scene's length, and a guard's also on the rows of the
        constraints.
        """
        if "constraints" in draft.changed or self.world.state.settings.length != self._length:
            return False
        added = added[draft.modes[added] != ABSENT]
        is_as_full = self._tuner.serves(len(self.working.present()))
        return is_as_full and admit(self.world.search, self.tables, added)

    def search_anew(self) -> None:
        """Builds a new search.

        It is empty, so every disk must be placed in it and predicted again.
        """
        world = self.world
        world.search = self._tuner.build(self.tables, world)
        disks, self._length = self.working.present()[::-1], world.state.settings.length
        world.queue.pending["dirty"][self.dirty_disks()] = False
        # The stack is worked from its end, so the fixed disks are placed before the movable ones.
        disks = disks[np.argsort(self.tables["status"]["mode"][disks] == FIXED, kind="stable")]
        world.dirty[: len(disks)] = disks
        world.queue.pending["dirty"][disks] = world.queue.pending["expired"][disks] = True
        world.loop.dirty = len(disks)


def request_kernels(dimensions: int) -> None:
    """Asks for the two slowest kernels early, so that they compile beside those needed first."""
    times, ids = np.zeros(1), np.zeros(1, np.int64)
    loop.run.request(World.stand_in(dimensions))
    read_states.request(
        Playback.stand_in(dimensions), times, 0.0, ids, ids, 0, False, np.zeros((1, 1, 1))
    )


def kept(tables: Tables) -> Tables:
    """Returns the tables without that of progress if it is blank, as it is in most checkpoints."""
    progress = tables["progress"]
    return tables if raw(progress).any() else tables | {"progress": progress[:0].copy()}


def _each_once(found: Table, disks: Table) -> Table:
    """Drops the repeats of pairs that were found from both disks, and puts each lower id first."""
    is_turned = (found["b"] != NONE) & (found["b"] < found["a"])
    is_repeat, turned = is_turned & np.isin(found["b"], disks), found[is_turned]
    found["a"][is_turned], found["b"][is_turned] = turned["b"], turned["a"]
    found["image"][is_turned] = opposite(turned["image"])  # type: ignore[arg-type]
    found = found[~is_repeat]
    return found[np.lexsort([found[field] for field in ("image", "piece", "b", "a")])]
