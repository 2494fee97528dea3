"""A sweep on two workers against a plain loop, in wall time, with the workers' start counted.

python benchmarks/sweep.py            16 gases of 1,000 disks, 7 million impacts each
python benchmarks/sweep.py --until 50 shorter runs
"""

import argparse
import time

import liberty

SEEDS = range(16)


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--until", type=float, default=6000)
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    options = parser.parse_args()
    until = 10 if options.quick else options.until

    def fingerprint(seed, until=until):
        return liberty.Simulation(liberty.scenes.gas(1000, seed=seed)).fingerprint(until)

    fingerprint(0, 1)  # loads the engine
    plain, alone = timed(lambda: [fingerprint(seed) for seed in SEEDS])
    swept, shared = timed(lambda: liberty.sweep(fingerprint, SEEDS, workers=2))
    if swept != plain:
        raise SystemExit("the fingerprints differ")
    print(f"plain loop {alone:.1f} s, sweep {shared:.1f} s, the same {len(plain)} fingerprints")
    print(f"speed-up on two workers: {alone / shared:.2f} (target: at least 1.7)")
