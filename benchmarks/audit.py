"""Runs the random scenes of tests/campaign.py on all cores, and prints the worst of each figure.

`python benchmarks/audit.py 3 0 100` takes those seeds in three dimensions, and `--apparatus` those
of the scenes with apparatus. It fails if a scene breaks a bound.
Nothing is timed, so every machine prints the same figures.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from campaign import BOUNDS, audit, faults_in, trial_of

# The dimensions, whether there is apparatus, and the seeds.
CAMPAIGNS = [(2, False, 0, 5000), (3, False, 0, 2000), (2, True, 0, 1000), (3, True, 0, 300)]


def figures_of(seed, dimensions, apparatus):
    return audit(trial_of(seed, dimensions, apparatus))


def count_faulty(dimensions, apparatus, *span):
    seeds = range(*span)
    with ProcessPoolExecutor() as workers:
        found = workers.map(figures_of, seeds, repeat(dimensions), repeat(apparatus), chunksize=10)
        results = dict(zip(seeds, found, strict=True))
    for name, bound in BOUNDS.items():
        seed = max(seeds, key=lambda seed: results[seed][name])
        print(f"  {name:<10} worst {results[seed][name]:<10.4g} bound {bound:<8g} seed {seed}")
    faulty = [seed for seed in seeds if faults_in(results[seed])]
    for seed in faulty:
        words = ", ".join(trial_of(seed, dimensions, apparatus).words)
        print(f"  seed {seed}: {faults_in(results[seed])} in {words}")
    kind = f"in {dimensions} dimensions" + " with apparatus" * apparatus
    print(f"  {len(faulty)} of {len(seeds):,} scenes {kind} break a bound")
    return len(faulty)


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[1:] if word != "--apparatus"]
    chosen = [(numbers[0], "--apparatus" in sys.argv, *numbers[1:])] if numbers else CAMPAIGNS
    sys.exit(sum(count_faulty(*each) for each in chosen) > 0)
