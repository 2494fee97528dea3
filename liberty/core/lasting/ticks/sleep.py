"""When an island sleeps: it is held and has stayed still, or it drifts as one with no force."""

import numpy as np

from liberty.core.language import Record, Vector, inline
from liberty.core.language.vectors import zero
from liberty.core.lasting.linking import JUST_BEGUN
from liberty.core.lasting.ticks.island import Island
from liberty.core.lasting.ticks.tick_length import Needs
from liberty.core.maths.axial import no_spin, size_of
from liberty.core.maths.clock import INF, between
from liberty.core.maths.geometry import length, norm1
from liberty.core.model.state import State
from liberty.core.model.tolerances import roundoff_at, slack_of

# An island sleeps once each disk has stayed within this many slacks for so many natural ticks.
STILL, STILL_TICKS = 0.25, 128.0
# And for so many radians of its slowest spring, which may just be turning.
STILL_PHASE = 4.0
# A steady spin is kept in sleep if it takes a rim nearly as far in that time, or further.
SPINNING = 0.9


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
def _time_still(state: State, scratch: Record, drift: Vector, tick: float, wait: float) -> float:
    """For how long a disk has kept its pose, but for the drift and a steady spin."""
    own, radius = state.contact_states[scratch.disk], state.motions[scratch.disk].radius
    reach, waited = STILL * slack_of(state.settings), between(own.ticked, state.clock.now)
    if own.still > 0.0:
        own.pose, own.pose_angle = (
            own.pose + drift * waited,
            own.pose_angle + own.pose_spin * waited,
        )
        moved, turn = scratch.position - own.pose, size_of(scratch.angle - own.pose_angle)
        speed = norm1(scratch.velocity - drift) + radius * size_of(scratch.spin - own.pose_spin)
        if max(length(moved), radius * turn, speed * tick) <= reach:
            # A tap that has left it no more than a creep need not keep its whole pile awake.
            is_back = own.was_hit and speed * wait <= reach
            own.still = wait if is_back else own.still + (tick if own.was_hit else waited)
            return own.still
    is_spinning = radius * size_of(scratch.spin) * wait > SPINNING * reach
    own.pose_spin = scratch.spin if is_spinning else no_spin(drift)
    own.pose, own.pose_angle, own.still = scratch.position, scratch.angle, JUST_BEGUN
    own.was_hit = False
    return own.still


@inline
def falls_asleep(state: State, island: Island, needs: Needs, tick: float) -> bool:
    """Also keeps each disk's time of standing still. The bodies hold the push by now."""
    totals, drift, still, motionless = island.totals, drift_of(island), INF, not needs.forced
    wait = max(STILL_TICKS * needs.natural, STILL_PHASE / np.sqrt(totals.slowest))
    for row in range(totals.disks):
        scratch, push = island.scratch[row], island.bodies[row].velocity
        still = min(still, _time_still(state, scratch, drift, min(tick, needs.natural), wait))
        speed = norm1(scratch.velocity - drift) + size_of(scratch.rim) + norm1(push)
        motionless &= speed * tick <= roundoff_at(state.settings, scratch.position)
    is_held = totals.is_anchored or totals.has_fields or totals.is_drawn_together
    return not totals.is_stirred and (motionless or (is_held and still >= wait))
