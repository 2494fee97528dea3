"""The exact engine against PyPI's billiards, against its own size and against NumPy."""

import billiards as peer
import numpy as np
from _common import Run, compare, cpu, parser_for, quadratic, run_sections

import liberty
from liberty.scenes import gas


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


if __name__ == "__main__":
    run_sections(parser_for(__doc__), [billiards, size, positions])
