"""What a jump into the pruned past costs, and whether `max_bytes` is honest.

    python benchmarks/replay.py [--quick] [MILLIONS OF IMPACTS ...]

Each length runs in a process of its own, so that the growth of its memory is its own.
`--quick` is too short for the limits to hold, and only shows that this runs.
"""

import multiprocessing
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from time import process_time

import psutil

import liberty

DISKS, CAP, JUMPS, MIB = 1000, 64 * 2**20, 60, 2**20
IMPACTS_PER_SECOND = 1.2 * DISKS  # of simulated time, at packing 0.3
STAGES = 200  # the memory is read after each


def cost_of(work, *arguments):
    began = process_time()
    work(*arguments)
    return process_time() - began


def measure(millions):
    scene, process = liberty.scenes.gas(DISKS), psutil.Process()
    liberty.Simulation(scene).positions(1)  # loads the compiled code
    baseline = process.memory_info().rss
    # With endless `memory`, only `max_bytes` holds the history back.
    sim = liberty.Simulation(scene, memory=float("inf"), max_bytes=CAP)
    held, grown = [], []

    def timed(work, t):
        cost = cost_of(work, t)
        held.append(sim.stats.bytes)
        grown.append(process.memory_info().rss - baseline)
        return cost

    end = millions * 1e6 / IMPACTS_PER_SECOND
    whole = sum(timed(sim.positions, end * (stage + 1) / STAGES) for stage in range(STAGES))
    chance = random.Random(0)
    jumps = [timed(sim.positions, chance.uniform(0, end)) / whole for _ in range(JUMPS)]
    print(f"{sim.stats.impacts:,} impacts of {DISKS:,} disks in {whole:.1f} CPU seconds")
    print(f"  a jump, as a share of the run: median {median(jumps):.2%}, worst {max(jumps):.2%}")
    print(f"  most stats.bytes: {max(held) / MIB:.1f} MiB, {max(held) / CAP:.2f} of the cap")
    print(f"  most growth of memory: {max(grown) / MIB:.1f} MiB, {max(grown) / CAP:.2f} of the cap")
    return max(jumps) < 0.01 and max(held) <= CAP and max(grown) <= 1.5 * CAP


def measure_file():
    sim = liberty.Simulation(liberty.scenes.gas(DISKS), memory=float("inf"))
    sim.positions(1)
    running = cost_of(sim.positions, 1e6 / IMPACTS_PER_SECOND)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.liberty"
        saving = cost_of(lambda: sim.save(path, history="all"))
        loading = cost_of(liberty.Simulation.load, path)
        each = path.stat().st_size / sim.stats.impacts
    print(f"a saved run of {sim.stats.impacts:,} impacts: {each:.1f} bytes an impact")
    print(
        f"  saving costs {saving / running:.1f} and loading {loading / running:.1f} times the run"
    )
    return each < 100


if __name__ == "__main__":
    quick, lengths = "--quick" in sys.argv, [word for word in sys.argv[1:] if word != "--quick"]
    results = [measure_file()]
    for millions in map(float, lengths or ((0.2,) if quick else (20, 200))):
        sys.stdout.flush()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results.append(pool.submit(measure, millions).result())
    sys.exit(None if quick or all(results) else "a limit was missed")
