"""Taking a linkage through a pose in which its joints lose their hold, such as a flat one.

The motion is smooth there. But at a distance d from that pose, a rounding ε of the lengths L moves
the linkage by ε·L/d. That gives the series a false singular point, which its steps would approach
for ever. The first terms hardly show it, so a series of lower order leaps over it.
"""

import numpy as np

from liberty.core.language import outline
from liberty.core.maths.clock import EPSILON, INF
from liberty.core.series.island import SeriesIsland, members_in

# A leap may be off by ROUNDINGS times ε·L/d, but never by more than the share COARSEST of its way.
ROUNDINGS, COARSEST = 64.0, 2.0**-20
LEAST_ORDER = 3


@outline
def leap_step(island: SeriesIsland, step: float) -> float:
    """Returns `step`, or a longer one. For that it lowers the order, and sets `is_leaping`."""
    head, reach = island.head, 0.0
    # The last terms tell how far the nearest singular point is.
    leap = 2.0 * np.sqrt(np.sqrt(head.sizes[head.order - 4] / np.float64(head.sizes[head.order])))
    if not step < leap < INF:
        return step
    for member in members_in(island):
        reach = max(reach, member.radius if member.inverse_mass > 0.0 else 0.0)
    least, order, power = INF, head.order, 1.0
    for k in range(1, head.order):
        power *= leap
        error = power * max(head.sizes[k], leap * head.sizes[k + 1])
        least, order = (error, k) if k >= LEAST_ORDER and error < least else (least, order)
    travel = head.sizes[1] * leap
    if not least <= min(
        ROUNDINGS * EPSILON * reach * reach / np.float64(travel), COARSEST * travel
    ):
        return step
    head.order, head.is_leaping = order, True
    return leap
