"""Lasting contact: pours against other engines, a sleeping pile, and separate piles."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import _box2d
import numpy as np
from _common import (
    MIB,
    Run,
    compare,
    cpu,
    fresh_process,
    in_turns,
    judge,
    parser_for,
    peak_bytes,
    run_sections,
    seconds_to,
    show,
)
from _pymunk import LOOKS, OVERLAP, Twin, add_options, overlap, race

from liberty import Scene, Simulation, scenes
from liberty.core.model.state import ASLEEP, SUPPORTED
from liberty.scene.plan import Plane
from liberty.timeline.queries import modes


def asleep(sim, t):
    """A lone disk that has stopped on a floor counts too: it is exact, and costs no events."""
    sim.advance(t, progress=False)
    mode, still = modes(sim._timeline, t), ~sim.velocities(t).any(axis=1) & (sim.spins(t) == 0)
    return (mode == ASLEEP) | ((mode == SUPPORTED) & still)


def deepest(sim, plan, times):
    return max(overlap(plan, sim.positions(t)) for t in times)


def chosen_pour(options):
    n, until = (60, 1.0) if options.quick else (900, 5.0)
    scene = Scene.load(options.scene) if options.scene else scenes.pour(n)
    plan = scene._plan()
    planes = plan.obstacles and all(isinstance(each, Plane) for each in plan.obstacles)
    if not planes or plan.edits or plan.disks.fixed.any():
        raise SystemExit("--scene must hold only planes and free disks, and no edits")
    return scene, plan, until


def pour(options):
    """the first seconds of a pour, against pymunk at the largest step that holds 1% of overlap"""
    scene, plan, until = chosen_pour(options)
    sim = Simulation(scene)
    worst = deepest(sim, plan, np.arange(until * LOOKS + 1) / LOOKS)
    print(f"  {scene.count:,} disks for {until:g} s")
    judge("Liberty's overlap, % of the radius", 100 * worst, most=100 * OVERLAP)
    judge("% asleep at t = 15", 100 * asleep(sim, 15.0).mean(), least=99)

    def error(twin):
        return overlap(plan, twin.read("position"))

    race(options, scene, partial(Twin, plan), error, until, most=0.25)


def box2d(options):
    """the same pour against Box2D 3, at equal overlap and at equal cost"""
    scene, _, until = chosen_pour(options)
    seconds_to(scene, until)
    _box2d.race(options, scene, until)


# It uses only what every release has, and keeps all of the history.
POUR = """
import sys, time, liberty
n, until = int(sys.argv[1]), float(sys.argv[2])
for scene in (liberty.scenes.pour(300), liberty.scenes.pour(n)):
    sim, began = liberty.Simulation(scene, max_bytes=4e9), time.process_time()
    sim.advance(until)
print(time.process_time() - began, sim.stats.bytes)
"""


def earlier(options):
    """both pours against another release, whose checkout --earlier names"""
    if not options.earlier:
        return print("  none was named")

    def seconds_and_bytes(folder, n, until):
        call = [sys.executable, "-c", POUR, str(n), str(until)]
        return [*map(float, subprocess.check_output(call, cwd=folder).split())]

    folders = {"that release": options.earlier, "this one": Path(__file__).parents[1]}
    for n, until in [(60, 1.0)] if options.quick else [(900, 5.0), (9000, 5.0)]:
        sides = {name: partial(seconds_and_bytes, at, n, until) for name, at in folders.items()}
        samples = in_turns(sides, options.rounds)
        for name, runs in samples.items():
            show(
                f"{n:,} disks, {name}, in {runs[0][1] / MIB:.0f} MiB", [run[0] for run in runs], "s"
            )
        old, new = (np.median(runs, axis=0) for runs in samples.values())
        judge("share of the time", new[0] / old[0], most=1.1)
        print(f"  share of the bytes: {new[1] / old[1]:.2f}")


def pour_in_worker(n, until):
    seconds_to(scenes.pour(20), 2.0)
    idle, scene = peak_bytes(), scenes.pour(n)
    sim, plan, seconds, worst = Simulation(scene), scene._plan(), 0.0, 0.0
    for t in np.linspace(0, until, 101)[1:]:
        seconds += cpu(sim.advance, t)
        worst = max(worst, overlap(plan, sim.positions(t)))
    return seconds, worst, sim.stats.bytes, idle, peak_bytes()


def large(options):
    """one run of a large pour, in a process of its own"""
    n, until = (300, 1.0) if options.quick else (9000, 5.0)
    with fresh_process() as worker:
        seconds, worst, history, idle, peak = worker.submit(pour_in_worker, n, until).result()
    print(f"  {n:,} disks for {until:g} s: {seconds:.3g} CPU s; history {history / MIB:.0f} MiB")
    print(f"  peak memory {peak / MIB:.0f} MiB, of which {idle / MIB:.0f} before the scene")
    judge("overlap at 100 times, % of the radius", 100 * worst, most=100 * OVERLAP)


def enclose(scene, left, right, top, **material):
    """Four walls, since a scene's box must hold all of its disks."""
    corners = [(left, 0), (right, 0), (right, top), (left, top)]
    for k in range(4):
        scene.add_wall(corners[k - 1], corners[k], **material)


def piles(count, n):
    """Copies of a pour side by side, each in a box, at x > 0."""
    plan = scenes.pour(n)._plan()
    disks, half = plan.disks, plan.obstacles[2].point[0]
    scene = Scene((0, -9.81), restitution=0.5, friction=0.3)
    for middle in (1 + np.arange(count)) * (2 * half + 1):
        enclose(scene, middle - half, middle + half, disks.position[:, 1].max() + 1)
        places = disks.position + np.array([middle, 0])
        scene.add_disks(places, disks.velocity, radius=disks.radius, mass=disks.mass)
    return scene


def with_gas(scene, n):
    """Adds a hot, elastic gas of grains in a box at x < 0."""
    plan = scenes.gas(n, periodic=False)._plan()
    side, elastic = 0.2 * plan.obstacles[0].upper[0], {"restitution": 1.0, "friction": 0.0}
    enclose(scene, -side, 0, side, **elastic)
    places = 0.2 * plan.disks.position - (side, 0)
    scene.add_disks(places, 10 * plan.disks.velocity, radius=0.1, **elastic)
    return scene


def sleeping(options):
    """an elastic gas, alone and beside a pile that has fallen asleep"""
    n, impacts = (60, 20_000) if options.quick else (900, 400_000)
    alone, beside = (Run(with_gas(piles(count, n), n), 1) for count in (0, 1))
    alone.sim.advance(15.0, progress=False)
    judge("% of the pile asleep", 100 * asleep(beside.sim, 15.0)[:n].mean(), least=99)
    sides = {"alone": partial(alone.cost, impacts), "beside": partial(beside.cost, impacts)}
    compare(sides, 2 * options.rounds, "µs an impact", 1e6, most=1.1)


def separate(options):
    """copies of one pour, each in its own box"""
    n, until = (30, 1.5) if options.quick else (200, 5.0)
    seconds_to(piles(1, 20), 2.0)
    sides = {"one pile": piles(1, n), "ten piles": piles(10, n)}
    sides = {name: partial(seconds_to, scene, until) for name, scene in sides.items()}
    compare(sides, options.rounds, "s", most=12)


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--scene", metavar="FILE", help="a pour to use in place of the ready one")
    parser.add_argument("--earlier", metavar="FOLDER", help="a checkout of another release")
    add_options(parser)
    run_sections(parser, [pour, box2d, sleeping, separate, large, earlier], rounds=3)
