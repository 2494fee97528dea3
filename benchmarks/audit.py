"""Runs the random scenes of tests/campaign.py on all cores, and prints the worst of each figure.

`python benchmarks/audit.py 3 0 100` takes those seeds in three dimensions. It fails if a scene
breaks a bound. Nothing is timed, so every machine prints the same figures.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from campaign import BOUNDS, audit, faults_in, trial_of

SEEDS = {2: range(5000), 3: range(2000)}


def figures_of(seed, dimensions):
    return audit(trial_of(seed, dimensions))


def count_faulty(dimensions, seeds):
    with ProcessPoolExecutor() as workers:
        found = workers.map(figures_of, seeds, repeat(dimensions), chunksize=10)
        results = dict(zip(seeds, found, strict=True))
    for name, bound in BOUNDS.items():
        seed = max(seeds, key=lambda seed: results[seed][name])
        print(f"  {name:<10} worst {results[seed][name]:<10.4g} bound {bound:<8g} seed {seed}")
    faulty = [seed for seed in seeds if faults_in(results[seed])]
    for seed in faulty:
        words = ", ".join(trial_of(seed, dimensions).words)
        print(f"  seed {seed}: {faults_in(results[seed])} in {words}")
    print(f"  {len(faulty)} of {len(seeds):,} scenes in {dimensions} dimensions break a bound")
    return len(faulty)


if __name__ == "__main__":
    chosen = {int(sys.argv[1]): range(*map(int, sys.argv[2:]))} if sys.argv[1:] else SEEDS
    sys.exit(sum(count_faulty(*each) for each in chosen.items()) > 0)
