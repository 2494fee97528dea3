"""Fills the compile cache, by asking every kind of question of the short golden scenes."""

from concurrent.futures import ProcessPoolExecutor

from golden import GOLDEN

import liberty


def warm(dimensions):
    for case in GOLDEN.values():
        if case.build().dimensions == dimensions:
            sim, span = liberty.Simulation(case.build()), sorted((0, case.short))
            sim.fingerprint(case.short)
            sim.impacts(*span)
            sim.segments(0, *span)
            sim.energy(case.short)
            sim.contacts(case.short)
            sim.crossings(*span)
            sim.obstacle_offsets(case.short)


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as workers:
        list(workers.map(warm, (2, 3)))
