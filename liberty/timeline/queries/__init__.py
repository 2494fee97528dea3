"""Answers from a timeline.

The names here give states and events, and never move the playhead. `segments` gives whole paths,
`probe` the contacts and bonds, `fields` their pulls, `obstacles` what those do, and `streams` a
span of any length in batches.
"""

from liberty.timeline.queries.answers import (
    Energy,
    Stretch,
    bond_forces,
    breaks,
    energy,
    find_chapter,
    has_lasting_contact,
    impact_batches,
    impacts,
    impacts_so_far,
    modes,
    momentum,
    positions,
    state_parts,
    states,
    stretches,
    velocities,
)

__all__ = [
    "Energy",
    "Stretch",
    "bond_forces",
    "breaks",
    "energy",
    "find_chapter",
    "has_lasting_contact",
    "impact_batches",
    "impacts",
    "impacts_so_far",
    "modes",
    "momentum",
    "positions",
    "state_parts",
    "states",
    "stretches",
    "velocities",
]
