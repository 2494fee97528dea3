"""Giving the core its solvers, and room for larger islands."""

import numpy as np

from liberty.core.constraints.constraint_rows import new_system
from liberty.core.constraints.islands import new_island
from liberty.core.impact.rods import BodyRods
from liberty.core.language import NONE, table
from liberty.core.lasting.handover import ContactSolver
from liberty.core.lasting.ticks.island import new_ticked_island
from liberty.core.model.state import Tables
from liberty.core.roots.series import SeriesRoots
from liberty.core.series.handover import TaylorSolver
from liberty.core.series.island import GROWING_TABLES, new_series_island
from liberty.core.world import CLEAR, World

FIRST_ROWS = 16


def needs_series_roots(tables: Tables) -> bool:
    return len(tables["series"]) > 0 or bool(tables["devices"]["frequency"].any())


def make_room_for_islands(world: World) -> None:
    """Grows the island's tables. Call it whenever there may be more disks or constraints."""
    disks, constraints, island = len(world.dirty), len(world.state.constraints), world.island
    if world.series and not (
        island and len(island.places) >= disks and len(island.constraints) > constraints
    ):
        world.island = new_island(world.dimensions, disks, constraints)
    if world.solver and len(world.solver.clear) < disks:
        world.solver.clear = table(CLEAR, disks, disks=NONE)


def add_series_solver(world: World) -> None:
    rods = _new_rods(world.dimensions, FIRST_ROWS, 0)
    island = new_series_island(world.state, {})
    world.series, world.impact_island.rods = (
        TaylorSolver(world.dimensions, island=island, rods=rods),
        rods,
    )
    world.series_roots = world.series_roots or SeriesRoots(world.dimensions)
    make_room_for_islands(world)


def add_contact_solver(world: World) -> None:
    island = new_ticked_island(world.dimensions, FIRST_ROWS, 0)
    world.solver = ContactSolver(world.dimensions, island=island, clear=table(CLEAR, 0))
    world.loop.has_solver = True
    make_room_for_islands(world)


def _enough(rows: int, needed: int) -> int:
    return max(needed, 2 * rows) if needed > rows else rows


def grow_series_island(world: World) -> None:
    assert isinstance(world.series, TaylorSolver)
    island = world.series.island
    sizes = {n: _enough(len(getattr(island, n)), int(island.head[n])) for n in GROWING_TABLES}
    world.series.island = new_series_island(world.state, sizes)


def grow_ticked_island(world: World) -> None:
    assert isinstance(world.solver, ContactSolver)
    system, found = world.solver.island.system, world.island.head
    size = _enough(len(system.rows), max(found.disks, found.constraints))
    entries = _enough(len(system.matrix), system.head.entries)
    world.solver.island = new_ticked_island(world.dimensions, size, entries)


def _new_rods(dimensions: int, size: int, entries: int) -> BodyRods:
    system = new_system(dimensions, size, entries)
    return BodyRods(dimensions, system=system, sources=np.zeros(size, np.int64))


def grow_rods(world: World) -> None:
    assert isinstance(world.series, TaylorSolver)
    system = world.series.rods.system
    size = len(system.rows) * (1 if system.head.entries else 2)
    entries = _enough(len(system.matrix), system.head.entries)
    world.series.rods = world.impact_island.rods = _new_rods(world.dimensions, size, entries)
