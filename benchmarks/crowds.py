"""Scenes in which most disks never meet: none may cost time in n²."""

import math
import time
from functools import partial

import numpy as np
from _common import Run, compare, cpu, judge, parser_for, run_sections

from liberty import Scene, Simulation
from liberty.scenes import gas

PITCH, PEGS = 3.0, 10  # of the Lorentz gas, whose pegs have radius 1
FAR_STRAYS = [(-1e6, 20), (25, 3e4), (1e9, 1e9)]


def lorentz(n, **kind):
    """Particles that start between fixed disks, in a periodic square."""
    random, sites = np.random.default_rng(0), PITCH * np.indices((PEGS, PEGS)).reshape(2, -1).T
    places = random.choice(sites, n) + random.uniform(0.1, 0.6, (n, 2))
    angles = random.uniform(0, 2 * math.pi, n)
    scene = Scene(periodic=(PITCH * PEGS, PITCH * PEGS))
    scene.add_disks(places, np.column_stack([np.cos(angles), np.sin(angles)]), **kind)
    scene.add_disks(sites + 0.5 * PITCH, radius=1, fixed=True)
    return scene


def compare_numbers(options, **kind):
    impacts, sizes = (5000, (100, 3000)) if options.quick else (300_000, (100, 10_000, 100_000))
    runs = {f"{n:,}": Run(lorentz(n, **kind), impacts) for n in sizes}
    sides = {name: partial(run.cost, impacts) for name, run in runs.items()}
    compare(sides, options.rounds, "µs an impact", 1e6, most=3)


def points(options):
    """points in a periodic Lorentz gas"""
    compare_numbers(options, radius=0)


def group(options):
    """disks of one group, among the same pegs"""
    compare_numbers(options, radius=0.1, group=1)


def cloud(n, gravity=0.0, has_floor=False, strays=()):
    disks = gas(n, 0.3, periodic=False)._plan().disks
    scene = Scene((0, -gravity))
    scene.add_disks(disks.position, disks.velocity, radius=0.5)
    if has_floor:
        scene.add_plane((0, 0), (0, 1))
    for place in strays:
        scene.add_disk(place, radius=0.5)
    return scene


def clouds_of(n):
    return {
        "free": cloud(n),
        "gravity": cloud(n, gravity=9.81),
        "floor": cloud(n, has_floor=True),
        "far strays": cloud(n, strays=FAR_STRAYS),
    }


def cost_of_cloud(scene):
    sim = Simulation(scene)
    return cpu(partial(sim.advance, 1e5, progress=False)) / sim.stats.impacts


def clouds(options):
    """a gas with no container, from its start until t = 1e5, when nearly all impacts are over"""
    cost_of_cloud(cloud(1000))
    for n in (2000,) if options.quick else (10_000, 100_000):
        sides = {f"{n:,}, {name}": partial(cost_of_cloud, s) for name, s in clouds_of(n).items()}
        compare(sides, options.rounds, "µs an impact", 1e6, most=3)


def budget(options):
    """the longest of 300 calls of look_ahead(0.01), in wall time"""
    n = 2000 if options.quick else 100_000
    scenes = {"points": lorentz(n, radius=0), "group": lorentz(n, radius=0.1, group=1)}
    for name, scene in (scenes | clouds_of(n)).items():
        sim, longest = Simulation(scene, lookahead=1e5), 0.0
        for _ in range(300):
            began = time.perf_counter()
            sim.look_ahead(0.01)
            longest = max(longest, time.perf_counter() - began)
        judge(f"{n:,}, {name}: ms", 1e3 * longest, most=100)


if __name__ == "__main__":
    run_sections(parser_for(__doc__), [points, group, clouds, budget], rounds=3)
