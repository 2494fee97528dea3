"""Runs the random scenes of tests/campaign.py on all cores, and prints the worst of each figure.

`python benchmarks/audit.py 0 5000` takes those seeds, as it does by default. It fails if a scene
breaks a bound. Nothing is timed, so every machine prints the same figures.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from campaign import BOUNDS, audit, faults_in, trial_of


def figures_of(seed):
    return audit(trial_of(seed))


if __name__ == "__main__":
    seeds = range(*map(int, sys.argv[1:] or (0, 5000)))
    with ProcessPoolExecutor() as workers:
        results = dict(zip(seeds, workers.map(figures_of, seeds, chunksize=10), strict=True))
    for name, bound in BOUNDS.items():
        seed = max(seeds, key=lambda seed: results[seed][name])
        print(f"  {name:<10} worst {results[seed][name]:<10.4g} bound {bound:<8g} seed {seed}")
    faulty = [seed for seed in seeds if faults_in(results[seed])]
    for seed in faulty:
        print(f"  seed {seed}: {faults_in(results[seed])} in {', '.join(trial_of(seed).words)}")
    print(f"  {len(faulty)} of {len(seeds):,} scenes break a bound")
    sys.exit(bool(faulty))
