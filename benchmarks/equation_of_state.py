"""The pressure against published values, and its error bar against the real scatter.

python benchmarks/equation_of_state.py          about 150 million impacts
python benchmarks/equation_of_state.py --quick  a smaller gas, which proves nothing
"""

import argparse
import math
import sys

import numpy as np

import liberty
from liberty import measure

# Z by disks per squared diameter: Kolafa and Rottner, Molecular Physics 104, 3435 (2006).
PUBLISHED = {0.4: 2.15144, 0.6: 3.66369, 0.8: 7.47649}
# Z of spheres by packing: the virial series of Clisby and McCoy, J. Stat. Phys. 122, 15 (2006).
VIRIAL = {0.2: 2.4094, 0.3: 3.984}
SEEDS = 20


def implied_rate(disks, z):
    """The whole gas's impacts per unit time, for unit diameter, mass and kT."""
    return 2 * disks * (z - 1) / math.sqrt(math.pi)


def run(disks, density, melting, measuring, **options):
    """A gas, and a span of so many impacts a disk that starts once its lattice has melted."""
    scene = liberty.scenes.gas(disks, density * math.pi / 4, **options)
    free_time = 1 / implied_rate(1, PUBLISHED[density])
    # The whole span is kept, so the second measurement replays nothing where it fits.
    sim = liberty.Simulation(scene, memory=math.inf, max_bytes=2**31)
    return sim, melting * free_time, (melting + measuring) * free_time


def check_pressure(disks, impacts):
    print(f"{disks:,} disks, {disks * impacts:,} impacts measured for each density")
    print("density  Z                  published  off by   rate off by")
    passed = True
    for density, published in PUBLISHED.items():
        sim, start, stop = run(disks, density, impacts / 10, impacts)
        pressure = measure.pressure(sim, start, stop, error=True)
        ideal = density * measure.temperature(sim, stop)
        z = measure.Estimate(pressure.value / ideal, pressure.error / ideal)
        off = z.value / published - 1
        rate_off = measure.impact_rate(sim, start, stop) / implied_rate(disks, published) - 1
        print(f"{density:<8} {z!s:<18} {published:<10} {off:+.3%}  {rate_off:+.3%}", flush=True)
        passed &= abs(off) <= 0.001 and abs(rate_off) <= 0.005
    return passed


def check_spheres(count, duration):
    print(f"\n{count:,} spheres\npacking  Z                  series     off by")
    passed = True
    for packing, series in VIRIAL.items():
        sim = liberty.Simulation(liberty.scenes.gas(count, packing, dimensions=3))
        pressure = measure.pressure(sim, 0.1 * duration, 1.1 * duration, error=True)
        ideal = 6 * packing / math.pi * measure.temperature(sim, 1.1 * duration)
        z = measure.Estimate(pressure.value / ideal, pressure.error / ideal)
        print(f"{packing:<8} {z!s:<18} {series:<10} {z.value / series - 1:+.3%}", flush=True)
        passed &= abs(z.value / series - 1) <= 0.001
    return passed


def check_errors(disks, impacts):
    print(f"\nMean reported error over the scatter of {SEEDS} seeds")
    print(f"density 0.6, {disks:,} disks, {disks * impacts:,} impacts a seed")
    passed = True
    for periodic in (True, False):
        found = {measure.pressure: [], measure.impact_rate: []}
        for seed in range(SEEDS):
            sim, start, stop = run(disks, 0.6, impacts / 3, impacts, seed=seed, periodic=periodic)
            for quantity, estimates in found.items():
                estimates.append(quantity(sim, start, stop, error=True))
        for quantity, estimates in found.items():
            values, errors = np.array(estimates).T
            ratio = errors.mean() / values.std(ddof=1)
            where = "periodic" if periodic else "in a box"
            print(f"{quantity.__name__:<12} {where}  {ratio:.2f}", flush=True)
            passed &= 1 / 1.5 <= ratio <= 1.5
    return passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    results = [
        check_pressure(400, 500) if quick else check_pressure(4000, 5000),
        check_spheres(500, 50) if quick else check_spheres(4000, 500),
        check_errors(100, 200) if quick else check_errors(1000, 1000),
    ]
    print("\nTargets: Z to 0.1%, the rate to 0.5%, errors to a factor of 1.5:", end=" ")
    print("met" if all(results) else "NOT met")
    sys.exit(not (quick or all(results)))
