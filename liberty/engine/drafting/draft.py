"""A state that is being edited at one time."""

import itertools
import math
from functools import cache

import numpy as np

from liberty.core.editing.restarts import restart_disks
from liberty.core.language import NONE, Table, table
from liberty.core.maths.clock import Time
from liberty.core.model.records.materials import MATERIAL
from liberty.core.model.state import (
    ABSENT,
    ASLEEP,
    CONTACT_PATHS,
    DISK_TABLES,
    FIXED,
    IMAGE,
    SOLVER_TABLES,
    TABLES,
    TICKED,
    Tables,
    is_lasting,
)
from liberty.core.model.tolerances import CREEP
from liberty.core.obstacles.shape import Shape
from liberty.core.obstacles.triangle import Triangle
from liberty.core.solvers.series.island import MOST_BONDED, MOST_CONTACTS
from liberty.engine.working import Working, blank
from liberty.scene.plan import Plan

# An impact after less travel than this share of the smallest radius is a Zeno event, and counts
# toward a stall. A moving obstacle or fixed disk never gives way, so then the run waits less.
ZENO_TRAVEL, ZENO_TRAVEL_BY_MOVING_STOP = 1e-6, 1e-4
# Growth heats the disks as it jams them, so that the last of the room would take endless impacts.
ZENO_TRAVEL_BY_GROWTH = 1e-3
MOST_ZENO_EVENTS = 2**20
# A scene of point particles takes this share of its size for its smallest radius.
POINT_SHARE = 0.01

# These get a row for each disk at the first lasting contact or bond.
LASTING_TABLES = (*CONTACT_PATHS, *(name for name in SOLVER_TABLES if name in DISK_TABLES))
# Edits to these tables can go into the log. An edit to any other starts a new chapter, since no
# entry can describe it.
LOGGABLE = frozenset((
    "settings", "clock", "images", "motions", "status", "bodies", "groups", "curves", "series",
    "turns", "rolls", "progress", "wraps", "drives", "loads", "tensions", "devices",
    "field_targets", "target_ranges", "ends", "constraints", "constraint_pool", "contact_states",
))  # fmt: skip
NO_IDS = np.arange(0)
# For each periodic image, how many periods away it is along each axis.
ACROSS = np.array(list(itertools.product((-1, 0, 1), repeat=3)))[:, ::-1]


@cache
def _blank_tables(dimensions: int) -> Tables:
    """All runs share those that have no rows."""
    return {name: blank(name, dimensions) for name in TABLES}


def empty_tables(plan: Plan) -> Tables:
    singles = {name: blank(name, plan.dimensions) for name in TABLES if TABLES[name].is_single}
    tables, given = _blank_tables(plan.dimensions) | singles, plan.settings
    settings = tables["settings"][0]
    settings.gravity, settings.period = given.gravity, [length or 0.0 for length in given.periodic]
    for name in MATERIAL:
        settings[name] = getattr(given, name)
    settings.seed = given.seed
    settings.most_bonded, settings.most_contacts = MOST_BONDED, MOST_CONTACTS
    settings.max_overlap, settings.max_tick = given.max_overlap, given.max_tick or math.inf
    across = ACROSS[:, : plan.dimensions]
    shift = across * tables["settings"]["period"]
    return tables | {
        "images": table(IMAGE[plan.dimensions], len(across), across=across, shift=shift)
    }


def containing_pieces(tables: Tables) -> Table:
    """Returns those that can hold a disk in. A mesh's many triangles each can't."""
    pieces = tables["pieces"]
    return pieces[~pieces["is_gate"] & (pieces["form"] != Triangle.form)]


def _merging(tables: Tables) -> Table:
    """Returns a mask of the reactions that are mergers."""
    is_decay = np.zeros(len(tables["reactions"]), bool)
    for first, count in tables["species"][["first_reaction", "reactions"]].tolist():
        is_decay[first : first + count] = True
    return (tables["reactions"]["second"] == NONE) & ~is_decay


def removes_disks(tables: Tables) -> bool:
    """Whether an obstacle or a reaction can take a disk out of the run."""
    vanishes = _merging(tables) | (tables["reactions"]["first"] == NONE)
    return bool(tables["devices"]["absorbs"].any() or vanishes.any())


def has_own_sizes(tables: Tables) -> bool:
    """Whether growth or mergers may have made the radii, masses or inertias not the scene's."""
    return len(tables["growths"]) > 0 or bool(tables["settings"][0].merges)


def room_in_period(tables: Tables) -> float:
    """Returns the radius at which a disk could meet itself, or be in the steps of two images."""
    settings = tables["settings"][0]
    share = 0.25 / settings.range if len(tables["steps"]) else 0.5
    return share * min(filter(None, settings.period), default=math.inf)


def _derive_from_laws(tables: Tables) -> None:
    settings, pieces = tables["settings"][0], containing_pieces(tables)
    settings.merges, settings.range = (
        _merging(tables).any(),
        tables["steps"]["distance"].max(initial=1),
    )
    if len(tables["timers"]):
        radii = [
            shape.largest_radius(pieces[pieces["form"] == shape.form]) for shape in Shape.forms
        ]
        settings.largest_radius = np.concatenate(radii).min(initial=room_in_period(tables))


def _zeno_share(tables: Tables, fixed: Table) -> float:
    """Returns the share of the smallest radius below which travel makes a Zeno event."""
    if (tables["growths"]["rate"] > 0).any():
        return ZENO_TRAVEL_BY_GROWTH
    sways = tables["pieces"]["sway"][~tables["pieces"]["is_gate"]]
    has_moving_stop = tables["motions"]["velocity"][fixed].any() or sways.any()
    return ZENO_TRAVEL_BY_MOVING_STOP if has_moving_stop else ZENO_TRAVEL


def derive_settings(tables: Tables, present: Table) -> None:
    """Sets the settings that follow from `length`, `degree` and the present disks and obstacles."""
    settings, bodies = tables["settings"][0], tables["bodies"]
    is_fixed = tables["status"]["mode"][present] == FIXED
    movable, settings.absorbs = present[~is_fixed], removes_disks(tables)
    _derive_from_laws(tables)
    share = _zeno_share(tables, present[is_fixed])
    settings.zeno_travel = settings.length * max(share, CREEP * settings.max_overlap)
    # A heavy disk that squeezes a light one turns back within π·√(mass ratio) impacts.
    inverse_masses = tables["devices"]["inverse_mass"]
    masses = np.append(bodies["mass"][movable], 1 / inverse_masses[inverse_masses > 0])
    turning = 4 * math.sqrt(masses.max() / masses.min()) if len(masses) else 0
    settings.most_zeno_events = MOST_ZENO_EVENTS + 16 * len(masses) + int(min(turning, 2.0**40))
    settings.has_simple_impacts = (
        settings.degree <= 2
        and len(tables["turns"]) == 0
        and np.isnan(bodies["restitution"][movable]).all()
        and np.isnan(tables["laws"]["restitution"]).all()
        and not bodies["sticky"][movable].any()
    )


def size_of_points(tables: Tables, positions: Table, velocities: Table) -> Table:
    """Returns what stands for the radius among points alone, in one case or in each of many."""
    pieces, origins = tables["pieces"][["origin", "extent"]], tables["pieces"]["origin"]
    is_solid = ~tables["pieces"]["is_gate"]
    low = np.minimum(positions.min(-2, initial=np.inf), origins[is_solid].min(0, initial=np.inf))
    high = np.maximum(positions.max(-2, initial=-np.inf), origins[is_solid].max(0, initial=-np.inf))
    least = pieces["extent"][is_solid].max(initial=max(tables["settings"][0].period))
    size = np.maximum((high - low).max(-1), least)
    for own in (positions, velocities) if len(tables["fields"]) else ():  # as for a single point
        size = np.where(size > 0, size, abs(own).max((-2, -1), initial=0))
    return np.where(POINT_SHARE * size > 0, POINT_SHARE * size, 1.0)


def merged(parts: list[Table]) -> Table:
    """Returns each id once from some arrays, none of which has repeats of its own."""
    if len(parts) < 2:
        return parts[0] if parts else NO_IDS
    return np.unique(np.concatenate(parts))


class Draft:
    """Changes the tables of a `Working`, and keeps track of what it has changed."""

    def __init__(self, working: Working, plan: Plan, now: Time, is_recast: bool = True) -> None:
        self.working, self.tables = working, working.tables
        self.plan, self.now, self.time = plan, now, now[0]
        self.is_recast = is_recast  # whether more than the course of movable things has changed
        self.is_loggable = True  # as far as is known yet
        self.changed: set[str] = set()
        self.touched: list[Table] = []  # disks with new segments
        self.added: list[Table] = []
        self.placed: list[Table] = []  # disks whose overlaps are to be checked
        self.posed: list[Table] = []  # and those whose joints are
        self.retimed: list[Table] = []  # disks whose timers are to be set afresh
        self.altered: list[Table] = []  # and those whose levels are to be found too
        self.has_new_laws = False
        self.bonded: list[Table] = []  # disks that got a bond
        self.loaded: list[Table] = []  # bonds that have come or gone
        self.new_bonds: list[Table] = []  # the constraints of the bonds that were added
        self.arrived: list[int] = []  # obstacles whose overlaps are to be checked
        self.moved: list[Table] = []  # devices that were moved
        clock = self.change("clock")[0]
        clock.now, self.segments_before = now, clock.segments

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
        """Returns a table that may be written to, with at least `rows` rows."""
        self._note(name, rows)
        return self.working.change(name, rows)

    def replace(self, name: str, values: Table) -> None:
        self._note(name, len(values))
        self.working.share(name, values)

    def _note(self, name: str, rows: int) -> None:
        self.changed.add(name)
        is_turned_on = rows and name in DISK_TABLES and len(self.tables[name]) == 0
        if is_turned_on or name not in LOGGABLE:
            self.is_loggable = False

    def use(self, name: str) -> Table:
        """Turns on a table that has a row for each disk."""
        return self.change(name, self.count)

    def make_lasting(self) -> None:
        for name in LASTING_TABLES:
            self.use(name)

    def restart(self, disks: Table) -> None:
        """Starts new segments now, under the forces as they are now."""
        for name in ("motions", "status", "curves", "series", "turns", "rolls"):
            self.working.change(name)
        self.touched.append(disks.astype(np.int64, copy=False))
        restart_disks(self.working.state, self.touched[-1])

    def disturb(self, disks: Table) -> None:
        """Restarts those of the disks that are present, and makes the ticked ones tick now."""
        modes = self.modes[disks]
        self.restart(disks[modes != ABSENT])
        if is_lasting(self.tables):
            self.tick_now(disks[(modes == TICKED) | (modes == ASLEEP)])

    def tick_now(self, disks: Table) -> None:
        if len(disks):
            self.make_lasting()
            self.change("status")["mode"][disks] = TICKED
            own, ends = self.change("contact_states"), self.change("ends")
            own["leader"][disks], own["still"][disks] = disks, 0.0
            ends["time"][disks], ends["is_queued"][disks] = self.now, True
            self.restart(disks)

    def finish(self) -> Tables:
        """Brings the settings that follow from the present disks up to date."""
        if not (self.is_recast or self.working.has_only_points()):
            return self.tables
        settings, present = self.change("settings")[0], self.working.present()
        settings.length = self.least_size()
        derive_settings(self.tables, present)
        return self.tables

    def are_bodies(self, disks: Table) -> Table:
        hulls = self.tables["hulls"]
        if len(hulls) == 0:
            return np.zeros(len(disks), bool)
        return (disks < len(hulls)) & (hulls["parts"].take(disks, mode="clip") > 0)

    def sizes_of(self, disks: Table) -> Table:
        """Returns the disks' radii, and for bodies the sizes that stand for those."""
        motions, growths = self.tables["motions"], self.tables["growths"]
        sizes, is_body = motions["radius"][disks], self.are_bodies(disks)
        if len(growths):
            sizes += growths["rate"][disks] * (self.time - motions["start"][disks, 0])
        sizes[is_body] = self.tables["hulls"]["size"][disks[is_body]]
        return sizes

    def least_size(self) -> float:
        """Returns the smallest radius above 0, or a stand-in for it."""
        motions, present = self.tables["motions"], self.working.present()
        radii = self.sizes_of(present)
        if radii.any():
            return float(radii[radii > 0].min())
        own = motions[present]
        return float(size_of_points(self.tables, own["position"], own["velocity"]))
