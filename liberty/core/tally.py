"""Adding up the impulses of bonds and lasting contacts that are neither impacts nor smooth forces.

Only the engine of a measurement keeps this tally. It changes no motion.
"""

from liberty.core.language import Record, inline
from liberty.core.model.state import CONTACT
from liberty.core.world import World


@inline
def tally(world: World, constraint: Record, impulse: float, stretch: float) -> None:
    """`impulse` pushes the ends apart, and `stretch` is how far a bond is beyond its length."""
    totals, motions = world.tally, world.state.motions
    if len(totals) == 0:
        return
    distance = constraint.length + stretch
    if constraint.kind == CONTACT:
        distance = motions[constraint.a].radius + (
            motions[constraint.b].radius if constraint.b >= 0 else 0.0
        )
    totals[len(totals) - 1] += impulse * distance
    if constraint.piece >= 0:
        totals[constraint.piece] += impulse
