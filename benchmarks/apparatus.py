"""The cost of thermal, shaken and free obstacles, and a long run in the stadium."""

import math
from functools import partial

import numpy as np
from _common import Run, compare, judge, parser_for, run_sections

from liberty import Scene, Simulation, measure, scenes


def _gas(count, lid=None, **behaviour):
    data = scenes.gas(count, 0.1, periodic=False).to_dict()
    data["boxes"][0] |= behaviour
    scene, side = Scene.from_dict(data), data["boxes"][0]["upper"][0]
    if lid:
        scene.add_plane((0, side), (0, -1), mass=lid, force=2 * count / side)
    return scene


def _compare(options, runs, **goal):
    impacts = 2000 if options.quick else 300_000
    sides = {name: partial(Run(scene, impacts).cost, impacts) for name, scene in runs.items()}
    compare(sides, options.rounds, "ns", 1e9, **goal)


def thermal(options):
    """the cost of an impact at packing 0.1, in a box at the gas's kT and in a plain one"""
    for count in (100,) if options.quick else (100, 1000, 10_000):
        runs = {f"{count} plain": _gas(count), f"{count} thermal": _gas(count, temperature=1)}
        _compare(options, runs, most=1.5)


def moving(options):
    """the same for 1,000 disks, in a box that is shaken gently and under a free piston"""
    shake = {"amplitude": (0, 0.01), "angular_frequency": 1}
    runs = {"plain": _gas(1000), "shaken": _gas(1000, shake=shake), "piston": _gas(1000, lid=100)}
    _compare(options, runs)


def stadium(options):
    """1e8 impacts of points in the stadium, of which four start toward its joints"""
    scene, wanted = scenes.stadium(n=1), 1e4 if options.quick else 1e8
    joints = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) - np.array([0.1, 0.3])
    scene.add_disks([(0.1, 0.3)] * 4, joints / np.hypot(*joints.T)[:, None], radius=0)
    sim, path = Simulation(scene), math.pi * (4 + math.pi) / (4 + math.tau)
    until, count, furthest = 1.001 * wanted * path / 5, 0, 0.0
    for hits in measure.impact_batches(sim, 0, until, progress=False):
        x, y = hits["point"].T
        off = abs(np.hypot(np.maximum(abs(x) - 1, 0), y) - 1)
        count, furthest = count + len(hits), off.max(initial=furthest)
    print(f"  {count:,} impacts, at most {furthest:.1e} off the edge")
    judge("points that have left", (abs(sim.positions(until)) > 2).any(axis=1).sum(), most=0)
    judge("mean free path off by, in %", 100 * abs(5 * until / count / path - 1), most=0.2)
    span = 100 if options.quick else 1e6
    exponent = measure.lyapunov(Simulation(scenes.stadium(n=1)), 0, span, error=True)
    print(f"  Lyapunov exponent {exponent}")


if __name__ == "__main__":
    run_sections(parser_for(__doc__), [thermal, moving, stadium])
