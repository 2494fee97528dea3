"""When an island sleeps: it is held and has stayed still, or it drifts as one with no force."""

import numpy as np

from liberty.core.compile import Vector, inline
from liberty.core.compile.vectors import zero
from liberty.core.lasting.ticks.island import Island
from liberty.core.lasting.ticks.tick_length import Needs
from liberty.core.model.clock import INF, between
from liberty.core.model.geometry import dot, is_zero, norm1
from liberty.core.model.state import State
from liberty.core.model.tolerances import roundoff_at, slack_of

# An island sleeps once each disk has stayed within this many slacks for so many natural ticks.
STILL, STILL_TICKS = 0.25, 128.0
# And for so many radians of its slowest spring, which may just be turning.
STILL_PHASE = 4.0


@inline
def drift_of(island: Island) -> Vector:
    """The velocity that an island keeps in its sleep: that of its centre of mass, unless held."""
    mass, momentum = 0.0, zero(island.scratch[0].velocity)
    if island.totals.is_anchored or island.totals.has_fields:
        return momentum
    for row in range(island.totals.disks):
        own = 1.0 / island.bodies[row].mobility
        mass, momentum = mass + own, momentum + own * island.scratch[row].velocity
    return momentum / mass


@inline
def spins_idly(island: Island, row: int) -> bool:
    """Whether nothing acts on a disk's spin. It then keeps that in its sleep."""
    scratch = island.scratch[row]
    return scratch.twist == 0.0 and not (
        scratch.is_rubbed and island.bodies[row].rim_mobility > 0.0
    )


@inline
def falls_asleep(state: State, island: Island, needs: Needs, tick: float) -> bool:
    """Also keeps each disk's time of standing still. The bodies hold the push by now."""
    totals, settings = island.totals, state.settings
    reach, drift = STILL * slack_of(settings), drift_of(island)
    still, motionless = INF, not needs.forced
    for row in range(totals.disks):
        scratch, push = island.scratch[row], island.bodies[row].velocity
        own = state.contact_states[scratch.disk]
        radius = 0.0 if spins_idly(island, row) else state.motions[scratch.disk].radius
        if not is_zero(drift) and own.still > 0.0:
            own.pose += drift * between(own.ticked, state.clock.now)
        moved, turn = scratch.position - own.pose, scratch.angle - own.pose_angle
        speed = norm1(scratch.velocity - drift) + abs(scratch.spin * radius)
        is_near = max(dot(moved, moved), turn * turn * radius * radius) <= reach * reach
        if is_near and speed * tick <= reach and own.still > 0.0:
            own.still += between(own.ticked, state.clock.now)
        else:
            own.pose, own.pose_angle, own.still = scratch.position, scratch.angle, 1e-300
        still = min(still, own.still)
        motionless &= (speed + norm1(push)) * tick <= roundoff_at(settings, scratch.position)
    wait = max(STILL_TICKS * needs.natural, STILL_PHASE / np.sqrt(totals.slowest))
    is_held = totals.is_anchored or totals.has_fields or totals.is_drawn_together
    return not totals.is_stirred and (motionless or (is_held and still >= wait))
