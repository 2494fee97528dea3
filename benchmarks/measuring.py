"""What measuring costs in time beside only running, and in memory as the span grows tenfold.

python benchmarks/measuring.py                 10 and 100 million impacts
python benchmarks/measuring.py --impacts 1e7   a tenth of that
"""

import argparse
import math
import resource
import sys
import time

import liberty
from liberty import measure

DISKS, DENSITY, Z = 4000, 0.6, 3.66369
RATE = 2 * DISKS * (Z - 1) / math.sqrt(math.pi)
TASKS = {
    "advance": lambda sim, start, stop: sim.advance(stop),
    "pressure": measure.pressure,
    "impact_rate": measure.impact_rate,
    "mean_free_path": measure.mean_free_path,
    "speed_distribution": measure.speed_distribution,
    "pair_correlation": measure.pair_correlation,
    "mean_squared_displacement": measure.mean_squared_displacement,
}


def cost(task, impacts):
    """CPU seconds and peak MiB, in a process of its own."""

    def work(_):
        scene = liberty.scenes.gas(DISKS, DENSITY * math.pi / 4)
        TASKS[task](liberty.Simulation(scene), 0, 1)
        sim, began = liberty.Simulation(scene), time.process_time()
        TASKS[task](sim, 0, impacts / RATE)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.process_time() - began, peak / 2 ** (20 if sys.platform == "darwin" else 10)

    return liberty.sweep(work, [None], progress=False)[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--impacts", type=float, default=1e8)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    options = parser.parse_args()
    long = 2e5 if options.quick else options.impacts
    print(f"{DISKS:,} disks at density {DENSITY}, default history\n")
    print("impacts      task                       CPU s   over advance  peak MiB")
    costs = {}
    for impacts, tasks in ((long / 10, TASKS), (long, ("advance", "pressure"))):
        for task in tasks:
            seconds, peak = costs[impacts, task] = cost(task, impacts)
            ratio = seconds / costs[impacts, "advance"][0]
            print(
                f"{impacts:<12,.0f} {task:<26} {seconds:<7.2f} {ratio:<13.2f} {peak:.0f}",
                flush=True,
            )
    slower = costs[long, "pressure"][0] / costs[long, "advance"][0]
    larger = costs[long, "pressure"][1] / costs[long / 10, "pressure"][1]
    print(f"\npressure over advance, in time: {slower:.2f} (target: at most 1.5)")
    print(f"ten times the impacts, in memory: {larger:.2f} (target: 1)")
