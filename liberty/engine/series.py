"""Giving the core its solver of series, and room for larger groups."""

from liberty.core.model.state import Tables
from liberty.core.series.group import GROWING_TABLES, Group, new_group
from liberty.core.series.handover import TaylorSolver
from liberty.core.series.impacts import GroupRods
from liberty.core.world import World


def needs_series_roots(tables: Tables) -> bool:
    return len(tables["series"]) > 0 or bool(tables["devices"]["frequency"].any())


def add_series_solver(world: World) -> None:
    _equip(world, new_group(world.state, len(world.dirty), {}))


def grow_group(world: World) -> None:
    assert isinstance(world.series, TaylorSolver)
    group, sizes = world.series.group, {}
    for name in GROWING_TABLES:
        rows, needed = len(getattr(group, name)), int(group.head[name])
        sizes[name] = max(needed, 2 * rows) if needed > rows else rows
    _equip(world, new_group(world.state, len(world.dirty), sizes))


def _equip(world: World, group: Group) -> None:
    world.series = TaylorSolver(world.dimensions, group=group)
    world.cluster.rods = GroupRods(world.dimensions, group=group)
