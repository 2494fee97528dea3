"""The tables of the three ways to find neighbours: all pairs, lists, and a lattice of cells."""

import math
from typing import NamedTuple

import numpy as np

from liberty.core.compile.f64x4 import WIDTH
from liberty.core.compile.tables import NONE, Table, table
from liberty.core.model.clock import INF
from liberty.core.model.events import HOME
from liberty.core.model.state import ABSENT, FREE, TICKED, State
from liberty.core.search.cells.filter import BLOCK
from liberty.core.search.cells.homes import LEAST_LEEWAY
from liberty.core.search.cells.proxies import LONGEST_BEAT
from liberty.core.search.cells.slots import (
    BEND,
    BERTH,
    CELL,
    FAR,
    LAYOUT,
    SIGHTING,
    SLOTS,
    Lattice,
)
from liberty.core.search.lists.grid import GRID, LEAST_MARGIN, LEVEL, SHELL, SHIFT, SIZES, Search

# The density is judged around this many disks, each out to this many others.
SAMPLES, SAMPLE_SIZE = 15, 24

# A typical shell is made to hold about this many neighbours: the measured best for a gas.
NEIGHBOURS = 11
# The typical shell is this share of its level's limit, so that similar disks share the level.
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


class Finder(NamedTuple):
    search: Search
    lattice: Lattice


class Crowd(NamedTuple):
    """How a typical moving disk lives."""

    area: float  # that it has to itself
    radius: float


class Flow(NamedTuple):
    """At a place p, a cloud moves at drift + growth·(p - middle)."""

    middle: Table
    drift: Table
    growth: float


def present_disks(state: State) -> Table:
    return np.flatnonzero(state["status"]["mode"] != ABSENT)


def images_of(state: State) -> list[int]:
    settings = state["settings"][0]
    along_x, along_y = (
        (-1, 0, 1) if p > 0 else (0,) for p in (settings.period_x, settings.period_y)
    )
    return [HOME + 3 * y + x for y in along_y for x in along_x]


@np.errstate(all="ignore")
def crowd_of(state: State) -> Crowd:
    present, motions, length = present_disks(state), state["motions"], state["settings"][0].length
    if len(present) < 2:
        return Crowd(length * length, length)
    active = present[np.isin(state["status"]["mode"][present], (FREE, TICKED))]
    pool = active if len(active) else present
    # An irrational stride avoids falling in step with a lattice.
    samples = pool[(np.arange(SAMPLES) * 0.6180339887 % 1 * len(pool)).astype(int)]
    x, y, rank = *places_of(state, present), min(SAMPLE_SIZE, len(present) - 1)
    squares = [
        np.partition(np.square(x - own_x) + np.square(y - own_y), rank)[rank]
        for own_x, own_y in zip(*places_of(state, samples), strict=True)
    ]
    area = math.pi * sorted(squares)[SAMPLES // 3] / rank
    return Crowd(float(area), float(np.sort(motions["radius"][samples])[SAMPLES // 2]))


def places_of(state: State, disks: Table) -> tuple[Table, Table]:
    """Roughly where disks are now: terms beyond t² are left out."""
    motions, curves = state["motions"], state["curves"]
    t = state["clock"]["now_high"][0] - motions["start_high"][disks]
    x, y = (
        motions[axis][disks]
        + t * (motions["v" + axis][disks] + (t * curves[axis + "2"][disks] if len(curves) else 0))
        for axis in "xy"
    )
    return x, y


def _search(state: State, shells: Table, entries: Table, side: int, most_found: int) -> Search:
    settings = state["settings"][0]
    across = np.array([(image % 3 - 1, image // 3 - 1) for image in range(9)])
    return Search(
        shells=shells,
        entries=entries,
        cells=np.full(side * side, NONE, np.int32),
        levels=table(LEVEL, 3 * SIZES, first=NONE, left=INF, right=-INF, bottom=INF, top=-INF),
        grid=table(GRID, 1, stride=side + 1),
        shifts=table(
            SHIFT, 9, x=across[:, 0] * settings.period_x, y=across[:, 1] * settings.period_y
        ),
        found=np.zeros((2, most_found + 1), np.int32),
        visits=np.zeros(len(shells) + WIDTH, np.int32),
    )


def _lattice(layout: Table, rows: int, berths: Table, is_curved: bool) -> Lattice:
    return Lattice(
        layout=layout,
        cells=table(CELL, rows, x=FAR, disk=NONE),
        bends=table(BEND, rows if is_curved else 0),
        berths=berths,
        sightings=table(SIGHTING, 2 * (rows + BLOCK)),
        marks=np.zeros(len(berths), np.int8),
    )


def _with_shells(state: State, shells: Table, entries: Table, side: int) -> Finder:
    search = _search(state, shells, entries, side, len(shells) * len(images_of(state)))
    return Finder(search, _lattice(table(LAYOUT, 1), 0, table(BERTH, 0), False))


def all_pairs(state: State) -> Finder:
    """Every disk is everyone's neighbour, for good."""
    entries = (16 * present_disks(state)[:, None] + images_of(state)).astype(np.int32).ravel()
    shells = table(SHELL, len(state["motions"]), margin=math.inf, count=len(entries))
    return _with_shells(state, shells, np.pad(entries, (0, WIDTH)), 1)


def neighbour_lists(state: State, crowd: Crowd, room: int) -> Finder:
    """Empty lists, with a pool of `room` entries, that the engine fills as it starts."""
    count, least = len(state["motions"]), max(crowd.radius, state["settings"][0].length)
    reach = 0.5 * math.sqrt(NEIGHBOURS * crowd.area / math.pi)
    margin = max(reach - crowd.radius, LEAST_MARGIN * least)
    shells = table(SHELL, count, margin=margin, level=NONE)
    # No query spans more cells than there are disks, so none meets a cell twice in this table.
    side = 1 << math.isqrt(2 * count + 16).bit_length()
    finder = _with_shells(state, shells, table(np.dtype(np.int32), room), side)
    limits = (crowd.radius + margin) / LEVEL_FILL * LEVEL_STEP ** (np.arange(SIZES) - SIZES // 3)
    finder.search.levels["limit"] = np.tile(limits, 3)
    finder.search.levels["cells_per_length"] = np.tile(1.0 / limits, 3)
    finder.search.grid["margin"] = margin
    return finder


def _is_open(state: State) -> bool:
    return len(state["pieces"]) + len(state["wraps"]) == 0


def flow_of(state: State, disks: Table, places: Table) -> Flow | None:
    """The even expansion that fits the disks' velocities best, if it accounts for much of them."""
    if not _is_open(state) or len(state["curves"]):
        return None
    motions = state["motions"]
    velocities = np.array([motions["vx"][disks], motions["vy"][disks]])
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
def layout_for(state: State, crowd: Crowd) -> Table | None:
    """The layout of a lattice, if one suits the scene."""
    settings, modes = state["settings"][0], state["status"]["mode"]
    is_pile = (modes == TICKED).sum() > TICKED_SHARE * (modes == FREE).sum()
    # Lists know that points never meet each other.
    if is_pile or crowd.radius == 0 or settings.degree > 2:
        return None
    disks = present_disks(state)
    radii = state["motions"]["radius"][disks]
    largest = float(np.quantile(radii, 1 - LARGE_SHARE))
    side = max(math.sqrt(OCCUPANCY * crowd.area), largest / (0.5 - 1.01 * LEAST_LEEWAY))
    if not 1e-100 < side < 1e100:
        return None
    x, y = places_of(state, disks)
    flow = flow_of(state, disks, np.array([x, y]))
    left, width, columns = _divide(x, settings.period_x, side, STRAYS if flow else 0.0)
    bottom, height, rows = _divide(y, settings.period_y, side, STRAYS if flow else 0.0)
    side = min(width, height)
    spreads = _spreads(radii, side)
    widest, slots = spreads.max(), _slots(spreads)
    if slots > MOST_SLOTS * len(disks) or columns * rows > MOST_CELLS * len(disks):
        return None
    # No scan may meet a cell twice, and two disks that may meet must be the nearest images.
    for count, period in ((columns, settings.period_x), (rows, settings.period_y)):
        if count < (4 if period > 0 else 2) * widest + 3:
            return None
    if _is_open(state):  # room to spread, before distant disks share cells
        room = math.sqrt(MOST_CELLS * len(disks) / (columns * rows))
        columns, rows = int(room * columns), int(room * rows)
    layout = table(
        LAYOUT, 1, left=left, bottom=bottom, width=width, height=height, per_side=1 / side,
        sides_wide=width / side, sides_high=height / side, columns=columns, rows=rows,
        widest=widest, spare=columns * rows, beat=LONGEST_BEAT, per_beat=1 / LONGEST_BEAT,
    )  # fmt: skip
    if flow:
        layout["flows"], layout["growth"] = 1, flow.growth
        layout["flow_x"], layout["flow_y"] = flow.drift + flow.growth * (
            (left, bottom) - flow.middle
        )
        layout["laid_high"], layout["laid_low"] = state["clock"][["now_high", "now_low"]].item()
    return layout


def lattice_of(state: State, layout: Table) -> Finder:
    """Empty cells, that the engine fills as it starts."""
    disks, side = present_disks(state), min(layout["width"][0], layout["height"][0])
    radii = state["motions"]["radius"][disks]
    spreads, berths = _spreads(radii, side), table(BERTH, len(state["motions"]), column=NONE)
    berths["spread"][disks], berths["leeway"][disks] = spreads, (spreads + 0.5) - radii / side
    used = int(layout["spare"][0])
    rows = used + int(_slots(spreads)) // SLOTS + 2
    lattice = _lattice(layout, rows, berths, len(state["curves"]) > 0)
    lattice.cells["disk"][used:-1, SLOTS] = ~np.arange(used + 1, rows)
    return Finder(_search(state, table(SHELL, 0), np.zeros(0, np.int32), 1, SLOTS * rows), lattice)
