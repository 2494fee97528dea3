"""The exact engine against PyPI's billiards, against its own size and against NumPy; start-up."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from statistics import median

import billiards as peer
import numpy as np
from _common import Run, compare, cpu, judge, parser_for, quadratic, run_sections, show

import liberty
from liberty.scenes import gas

FIRST_ANSWERS = {
    "gas": "import liberty; liberty.Simulation(liberty.scenes.gas(100)).positions(1.0)",
    "pile": "import liberty; liberty.Simulation(liberty.scenes.pour(100)).positions(3.0)",
}


def billiards(options):
    """impacts of a gas in a box at packing 0.3, with Liberty's history on"""
    n, ours, span = (64, 30_000, 1.0) if options.quick else (1024, 1_000_000, 0.08)
    scene = gas(n, periodic=False)
    run = Run(scene, 5 * n)
    side = scene._plan().obstacles[0].upper[0]
    corners = [(0, 0), (side, 0), (side, side), (0, side)]
    table = peer.Billiard([peer.InfiniteWall(corners[k - 1], corners[k]) for k in range(4)])
    now = run.sim.playhead  # the peer starts from the warmed-up state
    for position, velocity in zip(run.sim.positions(now), run.sim.velocities(now), strict=True):
        table.add_ball(position, velocity, radius=0.5)

    def theirs():
        impacts = []
        return cpu(lambda: impacts.extend(table.evolve(table.time + span))) / len(impacts)

    sides = {"Liberty": lambda: run.cost(ours), "billiards": theirs}
    compare(sides, options.rounds, "µs an impact", 1e6, least=5000)


def size(options):
    """a periodic gas at packing 0.3"""
    large, impacts = (10_000, 50_000) if options.quick else (100_000, 1_000_000)
    runs = {f"{n:,} disks": Run(gas(n), 5 * n) for n in (1000, large)}
    sides = {name: lambda run=run: run.cost(impacts) for name, run in runs.items()}
    compare(sides, options.rounds, "µs an impact", 1e6, most=4)


def positions(options):
    """1,000 times over 50 s inside the window, against a quadratic of the same shape"""
    n = 256 if options.quick else 1024
    sim, times = liberty.Simulation(gas(n, periodic=False)), np.linspace(0, 50, 1000)
    sim.positions(times)
    evaluate = quadratic((n, 2))
    sides = {
        "NumPy": lambda: cpu(evaluate, times[:, None, None]),
        "positions": lambda: cpu(sim.positions, times),
    }
    compare(sides, 3 * options.rounds, "ms", 1e3, most=10)


def first_answer(scene, **environment):
    """The CPU and wall seconds of a new Python that gives one answer, and what it said."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", FIRST_ANSWERS[scene]],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise SystemExit(done.stderr)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall, done.stderr


def cold(options):
    """from starting Python to the first answer, with an empty compile cache"""
    if options.quick and not options.sections:
        print("  skipped in quick mode, unless it is named")
        return
    for scene in FIRST_ANSWERS:
        with tempfile.TemporaryDirectory() as cache:
            seconds, wall, said = first_answer(scene, NUMBA_CACHE_DIR=cache)
        print(f"  {wall:.1f} s of wall time; it said: {' '.join(said.split()) or 'NOTHING'}")
        judge(f"CPU seconds for a {scene}", seconds, most=60)


def warm(options):
    """from starting Python to the first answer, with the engine in the cache"""
    first_answer("gas")
    seconds, wall, _ = zip(*(first_answer("gas") for _ in range(options.rounds)), strict=True)
    show("CPU time", seconds, "s")
    show("wall time", wall, "s")
    judge("CPU seconds", median(seconds), most=2)


if __name__ == "__main__":
    run_sections(parser_for(__doc__), [billiards, size, positions, cold, warm])
