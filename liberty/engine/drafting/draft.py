"""A state that is being edited at one time."""

import itertools
import math

import numpy as np

from liberty.core.compile import NONE, Table, table
from liberty.core.compile.tables import resized
from liberty.core.editing import restart_disks
from liberty.core.maths.clock import Time
from liberty.core.model.events import MAX_ID
from liberty.core.model.state import (
    ABSENT,
    ASLEEP,
    CONTACT,
    FIXED,
    FREE,
    IMAGE,
    MATERIAL,
    ROLLING,
    TABLES,
    TICKED,
    Changes,
    Size,
    Tables,
    is_lasting,
    state_of,
)
from liberty.core.model.tolerances import CREEP
from liberty.errors import SceneError
from liberty.scene.plan import Plan

# Impacts after less travel than this share of the smallest radius count toward a stall. A piston
# never gives way, so with one there is no need to wait as long.
CRAMPED, CRAMPED_BY_PISTON = 1e-6, 1e-4
RATTLE_LIMIT = 2**20
# A scene of point particles takes this share of its size for its smallest radius.
POINT_SHARE = 0.01

# These get a row for each disk at the first lasting contact or bond.
LASTING_TABLES = tuple(
    name
    for name, kind in TABLES.items()
    if kind.changes is Changes.SOLVER and kind.size is Size.DISKS_IF_USED
)


def blank(name: str, dimensions: int, rows: int = 0) -> Table:
    kind = TABLES[name]
    return table(kind.stored(dimensions), 1 if kind.size is Size.ONE else rows, **kind.blank)


def grown(source: Table, name: str, rows: int) -> Table:
    """A copy of one of the state's tables, with blank rows added."""
    if rows > MAX_ID:
        raise SceneError(f"at most {MAX_ID:,} disks, walls, or contacts and bonds fit in one run")
    return resized(source, rows, **TABLES[name].blank)


def present_disks(tables: Tables) -> Table:
    return np.flatnonzero(tables["status"]["mode"] != ABSENT)


def empty_tables(plan: Plan) -> Tables:
    tables, given = {name: blank(name, plan.dimensions) for name in TABLES}, plan.settings
    settings = tables["settings"][0]
    settings.gravity, settings.period = given.gravity, [length or 0.0 for length in given.periodic]
    for name in MATERIAL:
        settings[name] = getattr(given, name)
    settings.seed = given.seed
    settings.max_overlap, settings.max_tick = given.max_overlap, given.max_tick or math.inf
    across = np.array(list(itertools.product((-1, 0, 1), repeat=3)))[:, ::-1][:, : plan.dimensions]
    shift = across * tables["settings"]["period"]
    return tables | {
        "images": table(IMAGE[plan.dimensions], len(across), across=across, shift=shift)
    }


def solid_pieces(tables: Tables) -> Table:
    pieces = tables["pieces"]
    return pieces[(pieces["form"] != NONE) & ~pieces["is_gate"]]


def counted_modes(tables: Tables) -> Table:
    """A checkpoint may come before or after an absorption, so absorbed disks still count."""
    modes, devices = tables["status"]["mode"], tables["devices"]
    if not devices["absorbs"].any():
        return modes
    usual = np.where(tables["motions"]["inverse_mass"] > 0, FREE, FIXED)
    return np.where(tables["bodies"]["mass"] > 0, usual, ABSENT)


def derive_settings(tables: Tables) -> None:
    """Sets those that follow from `length`, `degree` and the present disks and obstacles."""
    settings, modes, bodies = tables["settings"][0], counted_modes(tables), tables["bodies"]
    movable, settings.absorbs = (
        (modes != ABSENT) & (modes != FIXED),
        tables["devices"]["absorbs"].any(),
    )
    has_piston = (
        tables["motions"]["velocity"][modes == FIXED].any() or solid_pieces(tables)["sway"].any()
    )
    settings.cramped = settings.length * max(
        CRAMPED_BY_PISTON if has_piston else CRAMPED, CREEP * settings.max_overlap
    )
    # A heavy disk that squeezes a light one turns back within π·√(mass ratio) impacts.
    mobilities = tables["devices"]["inverse_mass"]
    masses = np.append(bodies["mass"][movable], 1 / mobilities[mobilities > 0])
    turning = 4 * math.sqrt(masses.max() / masses.min()) if len(masses) else 0
    settings.rattle_limit = RATTLE_LIMIT + 16 * len(masses) + int(min(turning, 2.0**40))
    settings.is_plain = (
        settings.degree <= 2
        and len(tables["turns"]) == 0
        and np.isnan(bodies["restitution"][movable]).all()
        and not bodies["sticky"][movable].any()
    )


class Draft:
    """Copies each table before its first change, so that checkpoints share all the others."""

    def __init__(self, tables: Tables, plan: Plan, now: Time) -> None:
        self.tables, self.plan, self.now, self.time = dict(tables), plan, now, now[0]
        self._own: set[str] = set()
        self.placed: list[Table] = []  # disks whose overlaps are to be checked
        self.bonded: list[Table] = []  # disks that got a bond
        self.arrived: list[int] = []  # obstacles whose overlaps are
        self.change("clock")["now"] = now

    @property
    def count(self) -> int:
        return len(self.tables["motions"])

    @property
    def modes(self) -> Table:
        return self.tables["status"]["mode"]

    @property
    def field_ids(self) -> list[int]:
        return self.tables["fields"]["id"].tolist()

    def change(self, name: str, rows: int = 0) -> Table:
        """A table that may be written to, with at least `rows` rows."""
        if name not in self._own or rows > len(self.tables[name]):
            self.tables[name] = grown(self.tables[name], name, max(rows, len(self.tables[name])))
            self._own.add(name)
        return self.tables[name]

    def use(self, name: str) -> Table:
        """Turns on a table that has a row for each disk."""
        return self.change(name, self.count)

    def make_lasting(self) -> None:
        for name in LASTING_TABLES:
            self.use(name)

    def restart(self, disks: Table) -> None:
        """Starts new segments now, under the forces as they are now. Rolling disks are set free."""
        is_old = (self.change("motions")["start"][disks] != self.now).any(axis=1)
        self.change("clock")["segments"] += np.count_nonzero(is_old)
        if is_lasting(self.tables):
            self.change("status")["mode"][disks[self.modes[disks] == ROLLING]] = FREE
        for name in ("curves", "series", "turns"):
            self.change(name)
        restart_disks(state_of(self.tables), disks.astype(np.int64), self.now)

    def disturb(self, disks: Table) -> None:
        """Restarts disks, and makes those in islands tick now."""
        disks = disks[self.modes[disks] != ABSENT]
        self.restart(disks)
        self.tick_now(disks[np.isin(self.modes[disks], (TICKED, ASLEEP))])

    def tick_now(self, disks: Table) -> None:
        if len(disks):
            self.make_lasting()
            self.change("status")["mode"][disks] = TICKED
            own, ends = self.tables["contact_states"], self.tables["ends"]
            own["leader"][disks], own["still"][disks] = disks, 0.0
            ends["time"][disks], ends["is_queued"][disks] = self.now, True
            self.restart(disks)

    def finish(self) -> Tables:
        """Brings the settings that follow from the present disks up to date."""
        settings = self.change("settings")[0]
        old_slack = settings.max_overlap * settings.length
        settings.length = self._length()
        shrunk = old_slack - settings.max_overlap * settings.length
        if shrunk > CREEP * old_slack and len(self.tables["links"]):
            links = self.change("links")
            links["length"][links["kind"] == CONTACT] -= shrunk
        derive_settings(self.tables)
        return self.tables

    def _length(self) -> float:
        motions, present = self.tables["motions"], self.modes != ABSENT
        radii = motions["radius"][present]
        if radii.any():
            return float(radii[radii > 0].min())
        pieces = solid_pieces(self.tables)
        places = np.concatenate([motions["position"][present], pieces["origin"]])
        sizes = [*pieces["extent"], *self.tables["settings"][0].period]
        sizes += [np.ptp(places, axis=0).max()] if len(places) else []
        return POINT_SHARE * float(max(sizes)) or 1.0
