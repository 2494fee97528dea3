"""The one model of bodies and constraints that impacts, series and ticks share.

- `islands` finds the disks that are joined to each other.
- `bodies` has the solver's body, and the equation that holds two bodies in one direction.
- `friction` has Coulomb's law, for sliding and for rolling.
- `rows` has a system of constraints whose impulses have bounds, and `solver` solves it. That uses
  `sweeps` over `packs` of rows, and the factorisation in `direct` where sweeps converge too slowly.
"""
