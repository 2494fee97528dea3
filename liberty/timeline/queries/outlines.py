"""The corners of rigid bodies at given times."""

import numpy as np

from liberty.scene.obstacles.turned import rotated
from liberty.scene.plan import Floats, Ids
from liberty.timeline.arguments import require_room
from liberty.timeline.queries.answers import state_parts, states
from liberty.timeline.timeline import Timeline


def outlines(timeline: Timeline, times: Floats, disks: Ids | None = None) -> list[Floats]:
    """Returns an array by time and corner for each disk. One that is no body has no corners."""
    hulls = timeline.plan.disks.hull if disks is None else timeline.plan.disks.hull[disks]
    corners = [hull.corners if hull else np.empty((0, 2)) for hull in hulls]
    require_room(16 * len(times) * sum(map(len, corners)), f"the corners at {len(times):,} times")
    positions, _, angles, _ = state_parts(states(timeline, times, disks))
    return [
        positions[:, row, None] + rotated(own, angles[:, row, None])
        for row, own in enumerate(corners)
    ]
