"""The compiled core with its buffers: starts from a checkpoint, and grows whatever runs short."""

from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np

from liberty.core import loop
from liberty.core.apparatus.handover import Devices
from liberty.core.compile import NONE, Table, table
from liberty.core.compile.tables import copied, resized
from liberty.core.editing import OVERLAP, find_overlaps
from liberty.core.lasting.handover import ContactSolver
from liberty.core.lasting.ticks.island import new_island
from liberty.core.log.entries import ENTRY
from liberty.core.log.writer import LOG_HEAD, Log
from liberty.core.maths.clock import HAIR, Time
from liberty.core.model import outcomes
from liberty.core.model.state import FIXED, HELD, Tables, is_lasting, live_tables, state_of
from liberty.core.queue.calendar import new_queue
from liberty.core.response.cluster import new_cluster
from liberty.core.roots.polynomial import PolynomialRoots
from liberty.core.roots.series import SeriesRoots
from liberty.core.shapes.obstacles import Obstacles, index_obstacles
from liberty.core.world import LOOP_STATE, World
from liberty.engine.drafting.draft import LASTING_TABLES, grown, present_disks, solid_pieces
from liberty.engine.series import add_series_solver, grow_group, needs_series_roots
from liberty.engine.tuning import Effort, Tuner

# One call does this much work, a few milliseconds, so that Ctrl-C and budgets answer at once.
WORK_PER_CALL, INTERPRETED_WORK_PER_CALL = 1_000_000, 1000
# Interpreting is given up after so many seconds, if at that pace compiling is quicker.
TRIAL_SECONDS, COMPILE_SECONDS = 1.0, 10.0
# Or at once, if so many disks wait for their first prediction.
MOST_INTERPRETED_DISKS = 2000
# Room in a log for the entries of the instant that fills it.
SPARE_ENTRIES = 64
FIRST_CLUSTER, QUICK_CLUSTER = 16, 256


class Engine:
    """Runs one state forward. It shares the tables that running cannot change."""

    def __init__(self, checkpoint: Tables, obstacles: Obstacles | None = None) -> None:
        own = live_tables(checkpoint, is_lasting(checkpoint))
        self.tables = checkpoint | {name: _aligned_copy(checkpoint[name]) for name in own}
        if obstacles is None or obstacles.pieces is not checkpoint["pieces"]:
            obstacles = index_obstacles(checkpoint["pieces"])
        state = state_of(self.tables)
        count, dimensions = len(state.motions), state.dimensions
        head = table(LOG_HEAD, 1, instant=(-np.inf, 0.0))
        self._tuner = Tuner(self.tables)
        self._interpreted = np.zeros(2)  # seconds of wall time, and of simulated time
        self.world = World(
            dimensions,
            state=state,
            loop=table(LOOP_STATE, 1),
            log=Log(dimensions, head=head, entries=table(ENTRY[dimensions], SPARE_ENTRIES)),
            queue=new_queue(dimensions, count),
            dirty=np.zeros(count, np.int32),
            search=None,
            obstacles=obstacles,
            roots=PolynomialRoots(dimensions),
            cluster=new_cluster(dimensions, FIRST_CLUSTER, None),
            solver=None,
            series=None,
            series_roots=SeriesRoots(dimensions) if needs_series_roots(checkpoint) else None,
            apparatus=None,
        )
        if (solid_pieces(checkpoint)["device"] != NONE).any():
            self.world.apparatus = Devices(dimensions, values=np.zeros(len(state.conditions)))
            self.world.loop.has_apparatus = True
        if len(checkpoint["series"]):
            add_series_solver(self.world)
        if is_lasting(checkpoint) and np.isin(checkpoint["status"]["mode"], HELD).any():
            self._add_contact_solver()
        self._build_search()

    @property
    def now(self) -> Time:
        high, low = self.world.state.clock.now
        return float(high), float(low)

    @property
    def buffer(self) -> Table:
        """That which holds the log."""
        return self.world.log.entries

    @property
    def log(self) -> Table:
        return self.buffer[: self.world.log.head.count]

    def checkpoint(self) -> Tables:
        tables = self.tables | {"links": self.tables["links"][: self.world.state.link_pool.used]}
        own = live_tables(tables, is_lasting(tables))
        return tables | {name: copied(tables[name]) for name in own}

    def new_log(self, entries: int) -> None:
        """Starts a chapter that ends after about so many entries."""
        log = self.world.log
        log.head.count, log.head.full = 0, entries
        log.entries = np.empty(entries + SPARE_ENTRIES, ENTRY[log.dimensions])

    def run(self, limit: Time) -> int:
        """Works a little toward the events at `limit`, and returns one of the `outcomes`."""
        state, is_compiled = self.world.loop, loop.run.is_compiled(self.world)
        state.limit, state.work_limit = (
            limit,
            WORK_PER_CALL if is_compiled else INTERPRETED_WORK_PER_CALL,
        )
        state.work = state.predictions = state.renewals = state.tests = 0
        began = None if is_compiled else (perf_counter(), self.now[0])
        outcome = self._call()
        while self._provide(outcome):
            if not loop.run.is_compiled(self.world):
                state.work_limit = INTERPRETED_WORK_PER_CALL
            outcome = self._call()
        if began:
            self._interpreted += np.subtract((perf_counter(), self.now[0]), began)
        effort = Effort(state.predictions, state.renewals, state.tests)
        if not outcomes.is_stall(outcome) and self._tuner.wants_change(self.tables, effort):
            self._build_search()
        return outcome

    def compile_if_far(self, distance: float) -> None:
        """Waits for the compiler, if that is the quicker way through so much simulated time."""
        seconds, simulated = self._interpreted
        if seconds > TRIAL_SECONDS and distance * seconds > COMPILE_SECONDS * simulated:
            loop.run.compile(self.world)

    def overlaps(self, least: float) -> Table:
        """All overlaps deeper than a share of the radius sum, sorted, before any event is run."""
        if self.world.loop.dirty > MOST_INTERPRETED_DISKS:
            loop.run.compile(self.world)
        while self.world.loop.dirty:
            self.run((self.now[0], -HAIR))
        found, arguments = np.zeros(64, OVERLAP), (self.world, self.now, least)
        count = find_overlaps(*arguments, found)
        if count > len(found):
            found = np.zeros(count, OVERLAP)
            find_overlaps(*arguments, found)
        found = found[:count]
        return found[np.lexsort([found[field] for field in ("image", "piece", "b", "a")])]

    def _call(self) -> int:
        if len(self.world.cluster.touches) <= QUICK_CLUSTER:
            return loop.run(self.world)
        # One impact on thousands of touching disks can take seconds, so it runs beside this thread.
        with ThreadPoolExecutor(1) as worker:
            try:
                return worker.submit(loop.run, self.world).result()
            except KeyboardInterrupt:
                self.world.cluster.head.is_abandoned = True  # and this engine is never used again
                raise

    def _provide(self, outcome: int) -> bool:
        """Supplies what the core stopped for, if that is why it stopped."""
        world = self.world
        if outcome == outcomes.SHORT_OF_LOG:
            world.log.entries = resized(self.buffer, len(self.buffer) * 5 // 4 + SPARE_ENTRIES)
        elif outcome == outcomes.SHORT_OF_NEIGHBOURS:
            self._tuner.ran_short(self.now[0])
            self._build_search()
        elif outcome == outcomes.SHORT_OF_CLUSTER:
            touches = 4 * len(world.cluster.touches)
            world.cluster = new_cluster(world.dimensions, touches, world.cluster.rods)
        elif outcome == outcomes.SHORT_OF_GROUP:
            grow_group(world)
        elif outcome == outcomes.SHORT_OF_ISLAND:
            assert isinstance(world.solver, ContactSolver)
            world.solver.island = new_island(
                world.dimensions, 2 * len(world.solver.island.constraints)
            )
        elif outcome == outcomes.SHORT_OF_LINKS:
            self._grow("links", len(self.tables["links"]) * 3 // 2 + FIRST_CLUSTER)
        elif outcome == outcomes.SHORT_OF_SOLVER:
            self._add_contact_solver()
        else:
            return False
        return True

    def _grow(self, name: str, rows: int) -> None:
        self.tables[name] = grown(self.tables[name], name, rows)
        setattr(self.world.state, name, self.tables[name])

    def _add_contact_solver(self) -> None:
        dimensions = self.world.dimensions
        self.world.solver = ContactSolver(dimensions, island=new_island(dimensions, FIRST_CLUSTER))
        self.world.loop.has_solver = True
        for name in () if is_lasting(self.tables) else live_tables(self.tables, lasting=True):
            self._grow(name, len(self.tables["motions" if name in LASTING_TABLES else name]))

    def _build_search(self) -> None:
        """A new search is empty, so every disk must be placed in it and predicted anew."""
        world = self.world
        world.search = self._tuner.build(self.tables, world)
        disks = present_disks(self.tables)[::-1]
        # The stack is worked from its end, and movable disks then find the fixed ones placed.
        disks = disks[np.argsort(self.tables["status"]["mode"][disks] == FIXED, kind="stable")]
        world.dirty[: len(disks)] = disks
        world.queue.pending["dirty"][disks] = world.queue.pending["expired"][disks] = True
        world.loop.dirty = len(disks)


def _aligned_copy(source: Table) -> Table:
    return resized(source, len(source))
