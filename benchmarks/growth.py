"""How costs grow with walls, with bodies that come and go, and with the length of a file."""

import contextlib
import itertools
import math
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from _common import MIB, compare, cpu, judge, parser_for, run_sections

from liberty import Scene, SceneError, Simulation, measure, scenes

FRAME = 1 / 60


def with_gas(scene):
    places = 2.0 * np.indices((14, 14)).reshape(2, -1).T - 13
    scene.add_disks(places, np.random.default_rng(0).normal(size=places.shape), radius=0.5)
    return scene


def polygon(sides):
    scene, angles = Scene(), np.arange(sides) * math.tau / sides
    corners = 30 * np.column_stack([np.cos(angles), np.sin(angles)])
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        scene.add_wall(start, end)
    return with_gas(scene)


def piston(options):
    """the pressure of a gas whose wall moves, against that between still walls"""

    def cost(speed):
        scene = Scene()
        for way in ((1, 0), (0, 1), (0, -1)):
            scene.add_plane(np.multiply(way, -14), way)
        scene.add_plane((14, 0), (-1, 0), velocity=(speed, 0))
        return cpu(measure.pressure, Simulation(with_gas(scene)), 0, 200)

    sides = {f"a wall at {speed:g}": partial(cost, speed) for speed in (0, 0.001, 0.05)}
    compare(sides, options.rounds, "ms", 1e3, most=3)


def walls(options):
    """measurements within a polygon of ten times the walls"""
    counts = (30, 300) if options.quick else (300, 3000)
    for function in (measure.pressure, partial(measure.pair_correlation, samples=10)):
        runs = {f"{count:,} walls": Simulation(polygon(count)) for count in counts}
        sides = {name: partial(cpu, function, sim, 0, 50) for name, sim in runs.items()}
        compare(sides, options.rounds, "ms", 1e3, most=12)


def removal(options):
    """a frame in which one wall of many is removed"""
    sim, frames = Simulation(polygon(1000 if options.quick else 10_000)), itertools.count(1)

    def frame():
        sim.at((number := next(frames)) * FRAME).remove_obstacle(number)
        sim.positions(number * FRAME)

    judge("share of 1/60 s", np.median([cpu(frame) for _ in range(20)]) / FRAME, most=1)


def dumbbells(options):
    """the bytes for dumbbells that are added and removed, four at a time"""

    def size(count):
        sim = Simulation(Scene(), memory=math.inf)
        for number in range(count):
            editor = sim.at(number * FRAME)
            editor.add_chain((0, 0), (0, 0.5), 2, radius=0.1, velocity=(60, 0))
            if number >= 4:
                editor.remove([2 * number - 8, 2 * number - 7])
            sim.advance(number * FRAME)
        return sim.stats.bytes / MIB

    few, many = map(size, (20, 200) if options.quick else (100, 1000))
    print(f"  {few:.2f} and {many:.2f} MiB")
    judge("bytes for ten times as many", many / few, most=12)


def heap(options):
    """the refusal of 6,000 disks that all overlap"""
    scene = Scene()
    scene.add_disks(np.random.default_rng(0).uniform(0, 0.01, (6000, 2)), radius=1)

    def start():
        with contextlib.suppress(SceneError):
            Simulation(scene)

    judge("seconds", cpu(start), most=1)


def files(options):
    """the memory for the last frame of a long dump, and the size of a run's checkpoints"""
    frame = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1000\nITEM: BOX BOUNDS ff ff ff\n"
    frame += "0 1\n" * 3 + "ITEM: ATOMS x y z\n" + "0.125 0.25 0.5\n" * 1000
    with tempfile.TemporaryDirectory() as folder:
        path, peaks, sizes = Path(folder, "run"), [], []
        for count in (50, 500) if options.quick else (500, 5001):
            path.write_text(frame * count)
            tracemalloc.start()
            Scene.load(path, radius=0)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        judge("peak memory for ten times the frames", peaks[1] / peaks[0], most=1.1)
        sim = Simulation(scenes.gas(1000))
        sim.advance(600)
        for history in ("window", "checkpoints"):
            sim.save(path, history=history)
            sizes.append(path.stat().st_size / MIB)
    print(f"  1,000 disks: {sizes[0]:.1f} MiB with the window, {sizes[1]:.2f} with checkpoints")


if __name__ == "__main__":
    run_sections(parser_for(__doc__), [piston, walls, removal, dumbbells, heap, files], rounds=3)
