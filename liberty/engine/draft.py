"""A state that is being edited at one time."""

import math

import numpy as np

from liberty.core.compile.tables import NONE, Table, resized, table
from liberty.core.model.events import MAX_ID
from liberty.core.model.links import CREEP
from liberty.core.model.state import (
    ABSENT,
    ASLEEP,
    CONTACT,
    FIXED,
    FREE,
    GONE,
    PLANE,
    ROLLING,
    STATE,
    TICKED,
    State,
    paths_of,
)
from liberty.core.placing import restart_disks
from liberty.errors import SceneError
from liberty.scene.plan import Plan

# Impacts after less travel than this share of the smallest radius count toward a stall. A piston
# never gives way, so with one there is no need to wait as long.
CRAMPED, CRAMPED_BY_PISTON = 1e-6, 1e-4
RATTLE_LIMIT = 2**20
# A scene of point particles takes this share of its size for its smallest radius.
POINT_SHARE = 0.01

_BLANK: dict[str, dict[str, float]] = {
    "rests": {"first_link": NONE, "ticked_high": -math.inf},
    "loads": {"force": math.nan},
}


def grown(source: Table, name: str, rows: int) -> Table:
    """A copy of one of the state's tables, with blank rows added."""
    if rows > MAX_ID:
        raise SceneError(f"at most {MAX_ID:,} disks, walls, or contacts and bonds fit in one run")
    return resized(source, rows, **_BLANK.get(name, {}))


def empty_state(plan: Plan) -> State:
    state = {name: table(kind, 0) for name, kind in STATE.items()}
    given = plan.settings
    state["clock"] = table(STATE["clock"], 1, free_link=NONE)
    state["settings"] = table(
        STATE["settings"],
        1,
        gravity_x=given.gravity[0],
        gravity_y=given.gravity[1],
        period_x=given.periodic[0] or 0.0,
        period_y=given.periodic[1] or 0.0,
        restitution=given.restitution,
        friction=given.friction,
        max_overlap=given.max_overlap,
        max_tick=given.max_tick or math.inf,
        degree=1,
    )
    return state


class Draft:
    """Copies each table before its first change, so that checkpoints share all the others."""

    def __init__(self, state: State, plan: Plan, time: float) -> None:
        self.state, self.plan, self.time = dict(state), plan, time
        self._own: set[str] = set()
        self.placed: list[Table] = []  # disks whose overlaps are to be checked
        self.bonded: list[Table] = []  # disks that got a bond
        self.first_new_piece = len(state["pieces"])
        clock = self.change("clock")[0]
        clock.now_high, clock.now_low = time, 0.0

    @property
    def count(self) -> int:
        return len(self.state["motions"])

    @property
    def modes(self) -> Table:
        return self.state["status"]["mode"]

    def change(self, name: str, rows: int = 0) -> Table:
        """A table that may be written to, with at least `rows` rows."""
        if name not in self._own or rows > len(self.state[name]):
            self.state[name] = grown(self.state[name], name, max(rows, len(self.state[name])))
            self._own.add(name)
        return self.state[name]

    def use(self, name: str) -> Table:
        """Turns on a table that has a row for each disk."""
        return self.change(name, self.count)

    def restart(self, disks: Table) -> None:
        """Starts new segments now, under the forces as they are now. Rolling disks are set free."""
        motions = self.change("motions")
        is_old = (motions["start_high"][disks] != self.time) | (motions["start_low"][disks] != 0)
        self.change("clock")["segments"] += np.count_nonzero(is_old)
        if len(self.state["rests"]):
            self.change("status")["mode"][disks[self.modes[disks] == ROLLING]] = FREE
        self.change("curves")
        self.change("turns")
        with np.errstate(all="ignore"):
            restart_disks(paths_of(self.state), disks.astype(np.int64), (self.time, 0.0))

    def disturb(self, disks: Table) -> None:
        """Restarts disks, and makes those in islands tick now."""
        disks = disks[self.modes[disks] != ABSENT]
        self.restart(disks)
        self.tick_now(disks[np.isin(self.modes[disks], (TICKED, ASLEEP))])

    def tick_now(self, disks: Table) -> None:
        if len(disks):
            self.change("status")["mode"][disks] = TICKED
            rests = self.use("rests")
            rests["leader"][disks] = disks
            for field, value in dict(due_high=self.time, due_low=0, wakes=1, still=0).items():
                rests[field][disks] = value
            self.restart(disks)

    def finish(self) -> State:
        """Brings the settings that follow from the present disks up to date."""
        state, settings = self.state, self.change("settings")[0]
        present = self.modes != ABSENT
        movable = present & (self.modes != FIXED)
        old_slack = settings.max_overlap * settings.length
        settings.length = self._length(present)
        shrunk = old_slack - settings.max_overlap * settings.length
        if shrunk > CREEP * old_slack and len(state["links"]):
            links = self.change("links")
            links["length"][links["kind"] == CONTACT] -= shrunk
        motions, pieces, bodies = state["motions"], state["pieces"], state["bodies"]
        fixed = self.modes == FIXED
        movers = (motions["vx"][fixed], motions["vy"][fixed])
        planes = pieces[pieces["form"] == PLANE]
        has_piston = any(v.any() for v in (*movers, planes["vx"], planes["vy"]))
        settings.cramped = settings.length * max(
            CRAMPED_BY_PISTON if has_piston else CRAMPED, CREEP * settings.max_overlap
        )
        # A heavy disk that squeezes a light one turns back within π·√(mass ratio) impacts.
        masses = bodies["mass"][movable]
        turning = 4 * math.sqrt(masses.max() / masses.min()) if len(masses) else 0
        settings.rattle_limit = RATTLE_LIMIT + 16 * len(masses) + int(min(turning, 2.0**40))
        settings.plain = (
            settings.degree <= 2
            and len(state["turns"]) == 0
            and np.isnan(bodies["restitution"][movable]).all()
            and not bodies["sticky"][movable].any()
        )
        return state

    def _length(self, present: Table) -> float:
        motions, pieces = self.state["motions"], self.state["pieces"]
        radii = motions["radius"][present]
        if radii.any():
            return float(radii[radii > 0].min())
        pieces = pieces[pieces["form"] != GONE]
        sizes = [pieces["extent"].max(initial=0.0)]
        for axis in "xy":
            places = np.concatenate([motions[axis][present], pieces[axis]])
            sizes += [
                np.ptp(places) if len(places) else 0.0,
                self.state["settings"][0][f"period_{axis}"],
            ]
        return POINT_SHARE * float(max(sizes)) or 1.0
