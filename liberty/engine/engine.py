"""The compiled core with its buffers: starts from a checkpoint, and grows whatever runs short."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from liberty.core import loop
from liberty.core.compile.tables import Table, copied, plain, resized, table
from liberty.core.lasting.handover import run_lasting
from liberty.core.lasting.island import new_island
from liberty.core.log import writer as journal
from liberty.core.log.entries import NOTE
from liberty.core.log.writer import DESK, Journal
from liberty.core.model.clock import HAIR, Time
from liberty.core.model.roots import new_scratch
from liberty.core.model.state import FIXED, ROD, ROPE, State, changing_tables, paths_of
from liberty.core.placing import OVERLAP, find_overlaps
from liberty.core.queue.calendar import new_queue
from liberty.core.response.reflections import MEMBER, TOUCH
from liberty.core.shapes.obstacles import Obstacles, index_obstacles
from liberty.core.world import OUTLOOK, World
from liberty.engine.draft import grown
from liberty.engine.searches import present_disks
from liberty.engine.tuning import Effort, Tuner

# One call does this much work, a few milliseconds, so that Ctrl-C and budgets answer at once.
WORK_PER_CALL = 1_000_000
# Room on a tape for the notes of the instant that fills it.
SPARE_NOTES = 64
FIRST_CLUSTER, QUICK_CLUSTER = 16, 256


class Engine:
    """Runs one state forward. It shares the tables that running cannot change."""

    def __init__(self, checkpoint: State, obstacles: Obstacles | None = None) -> None:
        self.state = _with_own_tables(checkpoint)
        state, count = self.state, len(checkpoint["motions"])
        if obstacles is None or obstacles.pieces is not state["pieces"]:
            obstacles = index_obstacles(state["pieces"])
        self._tuner = Tuner(state)
        self._desks = table(DESK, 1, noted_high=-np.inf, guarded=_may_have_rods(state))
        self.desk = plain(self._desks)
        self._clock = plain(state["clock"])
        queue = new_queue(count)
        notes, dirty = table(NOTE, SPARE_NOTES), np.zeros(count, np.int32)
        search, lattice = self._tuner.build(state)
        self.world = World(
            paths=paths_of(state),
            bodies=state["bodies"],
            loads=state["loads"],
            links=state["links"],
            rests=state["rests"],
            obstacles=obstacles,
            journal=Journal(state["clock"], self._desks, notes, dirty, queue.agenda),
            search=search,
            lattice=lattice,
            queue=queue,
            outlooks=table(OUTLOOK, 2),
            scratch=new_scratch(),
            members=table(MEMBER, 2 * FIRST_CLUSTER),
            touches=table(TOUCH, FIRST_CLUSTER),
        )
        self._island = new_island(FIRST_CLUSTER)
        self._predict_all()

    @property
    def now(self) -> Time:
        return float(self._clock["now_high"]), float(self._clock["now_low"])

    @property
    def tape(self) -> Table:
        """The buffer that holds `notes`."""
        return self.world.journal.notes

    @property
    def notes(self) -> Table:
        return self.tape[: self.desk["notes"]]

    def checkpoint(self) -> State:
        state = self.state | {"links": self.state["links"][: self._clock["links_used"]]}
        return state | {name: copied(state[name]) for name in changing_tables(state)}

    def new_tape(self, notes: int) -> None:
        """Starts a chapter that ends after about so many notes."""
        self.desk["notes"], self.desk["chapter_notes"] = 0, notes
        self._use_tape(np.empty(notes + SPARE_NOTES, NOTE))

    def run(self, limit: Time) -> int:
        """Works a little toward the events at `limit`, and returns one of `journal`'s statuses."""
        desk = self.desk
        desk["limit_high"], desk["limit_low"] = limit
        desk["work"], desk["work_limit"] = 0, WORK_PER_CALL
        desk["predictions"] = desk["renewals"] = desk["tests"] = 0
        status = self._call()
        while self._provide(status):
            status = self._call()
        effort = Effort(int(desk["predictions"]), int(desk["renewals"]), int(desk["tests"]))
        if status < journal.JAMMED and self._tuner.wants_change(self.state, effort):
            self._rebuild_search()
        return status

    def overlaps(self, least: float) -> Table:
        """All overlaps deeper than a share of the radius sum, sorted, before any event is run."""
        while self.desk["dirty"]:
            self.run((self.now[0], -HAIR))
        found, arguments = table(OVERLAP, 64), (self.world, self.now, least)
        with np.errstate(all="ignore"):
            count = find_overlaps(*arguments, found)
            if count > len(found):
                found = table(OVERLAP, count)
                find_overlaps(*arguments, found)
        found = found[:count]
        return found[np.lexsort([found[field] for field in ("image", "piece", "b", "a")])]

    def _call(self) -> int:
        if len(self.world.touches) <= QUICK_CLUSTER:
            return self._call_core()
        # One impact on thousands of touching disks can take seconds, so it runs beside this thread.
        with ThreadPoolExecutor(1) as worker:
            try:
                return worker.submit(self._call_core).result()
            except KeyboardInterrupt:
                self.world.touches["abandoned"] = 1  # and this engine is never used again
                raise

    @np.errstate(all="ignore")  # for the core when it is not compiled
    def _call_core(self) -> int:
        if len(self.world.rests):
            return run_lasting(self.world, self._island)
        return loop.run(self.world)

    def _provide(self, status: int) -> bool:
        """Supplies what the core stopped for, if that is why it stopped."""
        world = self.world
        if status == journal.SHORT_OF_TAPE:
            self._use_tape(resized(self.tape, len(self.tape) * 5 // 4 + SPARE_NOTES))
        elif status == journal.SHORT_OF_NEIGHBOURS:
            self._tuner.ran_short(self.now[0])
            self._rebuild_search()
        elif status == journal.SHORT_OF_CLUSTER:
            size = 4 * len(world.touches)
            self.world = world._replace(members=table(MEMBER, 2 * size), touches=table(TOUCH, size))
        elif status == journal.SHORT_OF_ISLAND:
            self._island = new_island(2 * len(self._island.ties))
        elif status == journal.SHORT_OF_LINKS:
            self.state["links"] = grown(
                world.links, "links", len(world.links) * 3 // 2 + FIRST_CLUSTER
            )
            self.world = world._replace(links=self.state["links"])
        elif status == journal.HANDOVER:
            self._begin_lasting_contact()
        else:
            return False
        return True

    def _begin_lasting_contact(self) -> None:
        self.state["rests"] = grown(self.state["rests"], "rests", len(self.state["motions"]))
        self.state = state = _with_own_tables(self.state) | {"clock": self.state["clock"]}
        self.world = self.world._replace(
            paths=paths_of(state), loads=state["loads"], links=state["links"], rests=state["rests"]
        )

    def _use_tape(self, notes: Table) -> None:
        self.world = self.world._replace(journal=self.world.journal._replace(notes=notes))

    def _rebuild_search(self) -> None:
        search, lattice = self._tuner.build(self.state)
        self.world = self.world._replace(search=search, lattice=lattice)
        self._predict_all()

    def _predict_all(self) -> None:
        disks = present_disks(self.state)[::-1]
        # The list is worked from its end, and movable disks then find the fixed ones listed.
        disks = disks[np.argsort(self.state["status"]["mode"][disks] == FIXED, kind="stable")]
        self.world.journal.dirty[: len(disks)] = disks
        self.world.queue.agenda["dirty"][disks] = self.world.queue.agenda["expired"][disks] = 1
        self.desk["dirty"] = len(disks)


def _may_have_rods(state: State) -> bool:
    has_rods = np.isin(state["links"]["kind"], (ROD, ROPE)).any()
    return bool(has_rods or state["bodies"]["sticky"].any())


def _with_own_tables(state: State) -> State:
    return state | {name: resized(state[name], len(state[name])) for name in changing_tables(state)}
