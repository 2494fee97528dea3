"""Runs the random scenes of tests/campaign.py on all cores, and prints the worst of each figure.

`python benchmarks/audit.py 3 0 100` takes those seeds in three dimensions. With `--apparatus` or
`--piles` they are of those scenes. It fails if a scene breaks a bound.
Nothing is timed, so every machine prints the same figures.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import repeat
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from campaign import BOUNDS, audit, faults_in, pile_trial, trial_of

KINDS = {"mixed": trial_of, "apparatus": partial(trial_of, apparatus=True), "piles": pile_trial}
# The kind, the dimensions and the seeds.
CAMPAIGNS = [
    *[("mixed", 2, 0, 5000), ("mixed", 3, 0, 2000)],
    *[("apparatus", 2, 0, 1000), ("apparatus", 3, 0, 300)],
    *[("piles", 2, 0, 150), ("piles", 3, 0, 50)],
]


def figures_of(seed, kind, dimensions):
    return audit(KINDS[kind](seed, dimensions))


def count_faulty(kind, dimensions, *span):
    seeds = range(*span)
    with ProcessPoolExecutor() as workers:
        found = workers.map(figures_of, seeds, repeat(kind), repeat(dimensions), chunksize=5)
        results = dict(zip(seeds, found, strict=True))
    for name, bound in BOUNDS.items():
        seed = max(seeds, key=lambda seed: results[seed][name])
        print(f"  {name:<10} worst {results[seed][name]:<10.4g} bound {bound:<8g} seed {seed}")
    faulty = [seed for seed in seeds if faults_in(results[seed])]
    for seed in faulty:
        words = ", ".join(KINDS[kind](seed, dimensions).words)
        print(f"  seed {seed}: {faults_in(results[seed])} in {words}")
    print(
        f"  {len(faulty)} of {len(seeds):,} scenes ({kind}, {dimensions} dimensions) break a bound"
    )
    return len(faulty)


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[1:] if not word.startswith("--")]
    named = next((kind for kind in KINDS if f"--{kind}" in sys.argv), "mixed")
    chosen = [(named, *numbers)] if numbers else CAMPAIGNS
    sys.exit(sum(count_faulty(*each) for each in chosen) > 0)
