"""Building the tables of the three neighbour searches. The engine fills them as it starts."""

import math
from typing import Any, NamedTuple

import numpy as np

from liberty.core.compile import NONE, Table, table
from liberty.core.compile.f64x4 import WIDTH
from liberty.core.maths.clock import INF
from liberty.core.model.events import IMAGES, OWN_IMAGE
from liberty.core.model.state import FREE, SERIES, TICKED, Tables, dimensions_of
from liberty.core.search.all_pairs import EVERYONE_HEAD, AllPairs
from liberty.core.search.cells.cell_list import FILTERED, CellList
from liberty.core.search.cells.filter import BOUNDS, USUAL_CELLS
from liberty.core.search.cells.homes import LEAST_LEEWAY
from liberty.core.search.cells.proxies import LONGEST_TIME_UNIT
from liberty.core.search.cells.slots import CELL, CELL_CURVE, FAR, HOME, LAYOUT, SLOTS, Lattice
from liberty.core.search.interface import Search, neighbour_of
from liberty.core.search.lists.grid import HASHING, LEVEL, SIZES, SORTS, Grid
from liberty.core.search.lists.neighbour_lists import LEAST_MARGIN, USUAL, NeighbourLists
from liberty.core.search.lists.pool import POOL_HEAD, Pool
from liberty.core.search.lists.skins import SKIN
from liberty.core.world import World
from liberty.engine.working import present_disks
from liberty.scene.obstacles.region import BALL

# The density is judged around this many disks, each out to this many others.
SAMPLES, SAMPLE_SIZE = 15, 24

# A typical skin is made to hold about this many neighbours: the measured best for a gas.
NEIGHBOURS = {2: 11, 3: 18}
# The typical skin is this share of its level's limit, so that similar disks share the level.
LEVEL_FILL = 0.8
# Each level's limit is this many times the one before. Every level in use costs every search.
LEVEL_STEP = 4.0

# A cell of the lattice is made to hold about this many disks: the measured best for a gas.
OCCUPANCY = 3.0
# At most this share of the disks is too large for one cell.
LARGE_SHARE = 0.02
# Limits for each disk, beyond which lists serve better: on slots taken, and on cells.
MOST_SLOTS, MOST_CELLS = 2.0, 1.5
# Lists serve piles and solids better: at most so many ticked disks for each free one.
TICKED_SHARE = 0.1
# A lattice flows with a cloud if that leaves at most this share of the squared speeds.
UNEXPLAINED = 0.5
# This share of the disks may lie beyond each edge of a flowing lattice.
STRAYS = 0.02


class Crowd(NamedTuple):
    """How a typical moving disk lives."""

    volume: float  # that it has to itself; in the plane, an area
    radius: float


class Flow(NamedTuple):
    """At a place p, a cloud moves at drift + growth·(p - middle)."""

    middle: Table
    drift: Table
    growth: float


def images_of(tables: Tables) -> Table:
    """The numbers of the periodic images that the scene has."""
    is_open = tables["settings"]["period"] == 0
    exists = abs(np.arange(IMAGES) - OWN_IMAGE) <= 3 ** dimensions_of(tables) // 2
    return np.flatnonzero(exists & ~((tables["images"]["across"] != 0) & is_open).any(axis=1))


def _places_of(tables: Tables, disks: Table) -> Table:
    """Roughly where disks are now, with a row for each axis: terms beyond t² are left out."""
    motions, curves = tables["motions"], tables["curves"]
    t = tables["clock"]["now"][0, 0] - motions["start"][disks, 0]
    velocity = motions["velocity"][disks].T + (t * curves["c2"][disks].T if len(curves) else 0)
    return np.ascontiguousarray(motions["position"][disks].T + t * velocity)


@np.errstate(all="ignore")
def crowd_of(tables: Tables) -> Crowd:
    present, length = present_disks(tables), tables["settings"][0].length
    dimensions = dimensions_of(tables)
    if len(present) < 2:
        return Crowd(length**dimensions, length)
    active = present[np.isin(tables["status"]["mode"][present], (FREE, SERIES, TICKED))]
    pool = active if len(active) else present
    # An irrational stride avoids falling in step with a lattice.
    samples = pool[(np.arange(SAMPLES) * 0.6180339887 % 1 * len(pool)).astype(int)]
    places, rank = _places_of(tables, present), min(SAMPLE_SIZE, len(present) - 1)
    squares = [
        np.partition(np.square(places - own[:, None]).sum(axis=0), rank)[rank]
        for own in _places_of(tables, samples).T
    ]
    volume = BALL[dimensions] * sorted(squares)[SAMPLES // 3] ** (dimensions / 2) / rank
    return Crowd(float(volume), float(np.sort(tables["motions"]["radius"][samples])[SAMPLES // 2]))


def _shared(world: World) -> dict[str, Any]:
    return {"state": world.state, "obstacles": world.obstacles, "queue": world.queue}


def all_pairs(tables: Tables, world: World) -> AllPairs:
    room = len(world.dirty) * len(images_of(tables)) + WIDTH
    everyone, head = np.zeros(room, np.int32), table(EVERYONE_HEAD, 1)
    search = AllPairs(room, everyone=everyone, head=head, **_shared(world))
    admit(search, tables, present_disks(tables))
    return search


def admit(search: Search, tables: Tables, disks: Table) -> bool:
    """Readies a search for new disks, which it has rows for. False if they don't suit it."""
    if isinstance(search, AllPairs):
        new = np.ravel(neighbour_of(disks[:, None], images_of(tables)))  # type: ignore[arg-type]
        search.everyone[search.head.count :][: len(new)] = new
        search.head.count += len(new)
    elif isinstance(search, CellList):
        layout, homes = search.lattice.layout, search.lattice.homes
        radii = tables["motions"]["radius"][disks]
        spreads = _spreads(radii, layout.side)
        if (spreads > layout.widest).any():
            return False
        homes["spread"][disks], homes["leeway"][disks] = (
            spreads,
            spreads + 0.5 - radii / layout.side,
        )
    return True


def neighbour_lists(tables: Tables, world: World, crowd: Crowd, room: int) -> NeighbourLists:
    """With a pool of `room` neighbours."""
    count, least = len(world.dirty), max(crowd.radius, tables["settings"][0].length)
    dimensions = world.dimensions
    reach = 0.5 * (NEIGHBOURS[dimensions] * crowd.volume / BALL[dimensions]) ** (1 / dimensions)
    margin = max(reach - crowd.radius, LEAST_MARGIN * least)
    limits = (crowd.radius + margin) / LEVEL_FILL * LEVEL_STEP ** (np.arange(SIZES) - SIZES // 3)
    limits = np.tile(limits, len(SORTS))
    levels = table(LEVEL[dimensions], len(limits), limit=limits, first=NONE, lower=INF, upper=-INF)
    levels["cells_per_length"] = 1.0 / limits
    # No query spans more cells than there are disks, so none meets a cell twice in this table.
    side = 1 << int((2 * count + 16) ** (1 / dimensions)).bit_length()
    grid = Grid(
        dimensions,
        skins=table(SKIN[dimensions], count, margin=margin, level=NONE),
        heads=np.full(side**dimensions, NONE, np.int32),
        levels=levels,
        hashing=table(HASHING, 1, stride=side + 1),
        visits=np.zeros(count + WIDTH, np.int32),
    )
    pool = Pool(dimensions, head=table(POOL_HEAD, 1), neighbours=table(np.int32, room))
    most_found = count * len(images_of(tables))
    usual = table(USUAL, 1, margin=margin, enough=NEIGHBOURS[dimensions] + 1)
    return NeighbourLists(most_found, grid=grid, pool=pool, usual=usual, **_shared(world))


def _is_open(tables: Tables) -> bool:
    return len(tables["pieces"]) + len(tables["wraps"]) == 0


def _flow_of(tables: Tables, disks: Table, places: Table) -> Flow | None:
    """The even expansion that fits the disks' velocities best, if it accounts for much of them."""
    if not _is_open(tables) or len(tables["curves"]):
        return None
    velocities = tables["motions"]["velocity"][disks].T
    middle, drift = places.mean(axis=1, keepdims=True), velocities.mean(axis=1, keepdims=True)
    offsets = places - middle
    growth = max((offsets * (velocities - drift)).sum() / np.square(offsets).sum(), 0.0)
    unexplained = np.square(velocities - drift - growth * offsets).sum()
    if not unexplained < UNEXPLAINED * np.square(velocities).sum():
        return None
    return Flow(middle[:, 0], drift[:, 0], float(growth))


def _divide(places: Table, period: float, side: float, strays: float) -> tuple[float, float, int]:
    """Where the cells along an axis start, their size and their number."""
    if period > 0:
        count = max(int(min(period / side, 2**31)), 1)
        return 0.0, period / count, count
    low, high = np.quantile(places, [strays, 1 - strays])
    return low - side, side, int(np.fmin((high - low) / side, 2**31)) + 3


def _spreads(radii: Table, side: float) -> Table:
    return np.maximum(np.ceil(radii / side - 0.5 + LEAST_LEEWAY), 0)


def _slots(spreads: Table) -> float:
    return float(np.square(2 * spreads + 1).sum())


@np.errstate(all="ignore")
def layout_for(tables: Tables, crowd: Crowd) -> Table | None:
    """The layout of a lattice, if one suits the scene."""
    settings, modes = tables["settings"][0], tables["status"]["mode"]
    is_pile = (modes == TICKED).sum() > TICKED_SHARE * np.isin(modes, (FREE, SERIES)).sum()
    # Lists know that points never meet each other.
    if is_pile or crowd.radius == 0 or settings.degree > 2 or dimensions_of(tables) != 2:
        return None
    disks = present_disks(tables)
    radii = tables["motions"]["radius"][disks]
    largest = float(np.quantile(radii, 1 - LARGE_SHARE))
    side = max(math.sqrt(OCCUPANCY * crowd.volume), largest / (0.5 - 1.01 * LEAST_LEEWAY))
    if not 1e-100 < side < 1e100:
        return None
    places = _places_of(tables, disks)
    flow, axes = _flow_of(tables, disks, places), zip(places, settings.period, strict=True)
    divided = [_divide(along, period, side, STRAYS if flow else 0.0) for along, period in axes]
    corner, size, counts = zip(*divided, strict=True)
    side = min(size)
    spreads = _spreads(radii, side)
    widest, slots = spreads.max(), _slots(spreads)
    if slots > MOST_SLOTS * len(disks) or math.prod(counts) > MOST_CELLS * len(disks):
        return None
    # No filter may meet a cell twice, and two disks that may meet must be the nearest images.
    for count, period in zip(counts, settings.period, strict=True):
        if count < (4 if period > 0 else 2) * widest + 3:
            return None
    # In open space it has room to spread, before distant disks share cells.
    room = math.sqrt(MOST_CELLS * len(disks) / math.prod(counts)) if _is_open(tables) else 1
    columns, rows = (int(room * count) for count in counts)
    layout = table(
        LAYOUT, 1, corner=corner, size=size, side=side, per_side=1 / side,
        sides=np.divide(size, side), columns=columns, rows=rows, widest=widest,
        spare=columns * rows, time_unit=LONGEST_TIME_UNIT, per_time_unit=1 / LONGEST_TIME_UNIT,
    )  # fmt: skip
    if flow:
        layout["flows"], layout["growth"], layout["laid"] = (
            True,
            flow.growth,
            tables["clock"]["now"],
        )
        layout["flow"] = flow.drift + flow.growth * (corner - flow.middle)
    return layout


def cell_list(tables: Tables, world: World, layout: Table) -> CellList:
    disks, side, used = present_disks(tables), layout[0].side, layout[0].spare
    spreads = _spreads(tables["motions"]["radius"][disks], side)
    homes = table(HOME, len(world.dirty), column=NONE)
    rows = used + int(_slots(spreads)) // SLOTS + 2
    cells = table(CELL, rows, position=FAR, disk=NONE)
    cells["disk"][used:-1, SLOTS] = ~np.arange(used + 1, rows)
    curves = table(CELL_CURVE, rows if len(tables["curves"]) else 0)
    search = CellList(
        SLOTS * rows,
        lattice=Lattice(2, layout=layout, cells=cells, curves=curves, homes=homes),
        filtered=table(FILTERED, 2),
        bounds=table(BOUNDS, 2 * (rows + USUAL_CELLS)),
        marks=np.zeros(len(homes), np.int8),
        **_shared(world),
    )
    admit(search, tables, disks)
    return search
