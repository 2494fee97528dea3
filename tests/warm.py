"""Fills the compile cache, by asking every kind of question of the short golden scenes."""

from golden import GOLDEN

import liberty

for case in GOLDEN.values():
    sim, span = liberty.Simulation(case.build()), sorted((0, case.short))
    sim.fingerprint(case.short)
    sim.impacts(*span)
    sim.segments(0, *span)
    sim.energy(case.short)
    sim.contacts(case.short)
