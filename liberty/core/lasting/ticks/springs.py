"""Springs on ticks.

A spring acts with the mean of its forces at the two ends of a kick, which keeps its energy at any
stiffness. One that the tick can follow takes its stretch from where its disks are. A stiff one
keeps a stretch of its own, which changes as its disks' velocities say, and the push moves them to
agree. So the small errors of their places never become energy.
"""

import numpy as np

from liberty.core.constraints.rows import opening_speed
from liberty.core.language import Record, inline
from liberty.core.lasting.ticks.island import TickedIsland, implicit_share, lead_at
from liberty.core.maths.clock import INF
from liberty.core.maths.geometry import length
from liberty.core.model.springs import spring_force, spring_stiffness

# While an island hardly vibrates, the end of a kick has this share in what its stiff springs and
# its rods do. That is a little over a half, so the vibration dies out.
RIGID_SHARE = 0.55


@inline
def stretch_after(constraint: Record, opening: float, time: float) -> float:
    """From where its disks are, if they go on for that time."""
    return constraint.gap + time * (
        opening + 0.5 * time * constraint.curvature * constraint.passing2
    )


@inline
def _first_stretch(constraint: Record, link: Record, behind: float) -> float:
    if link.is_stiff and link.kick > 0.0:
        return link.stretch
    return stretch_after(constraint, constraint.opening, -behind)


@inline
def spring_law(island: TickedIsland, constraint: Record, link: Record) -> tuple[float, float]:
    """Its row's aim and compliance. That is infinite if it does nothing."""
    a, b, kick = island.scratch[constraint.a], island.scratch[constraint.b], constraint.kick
    share = implicit_share(a.damping + b.damping, kick) if link.damping > 0.0 else 0.5
    if link.is_stiff and island.shared.vibration <= island.totals.slow:
        share = max(share, RIGID_SHARE)
    # It lengthens at this mean rate, and `share` of its new opening speed.
    rate = (1.0 - share) * (constraint.opening - constraint.turned) + share * constraint.to_turn
    first = _first_stretch(constraint, link, kick - lead_at(island, constraint))
    constraint.stretch, constraint.weight = first + kick * rate, kick * share
    mean = first + share * kick * rate
    drag = constraint.weight * (spring_stiffness(link, mean) * constraint.weight + link.damping)
    if not drag > 0.0:
        return 0.0, INF
    return -kick * (spring_force(link, mean) + link.damping * rate) / drag, 1.0 / drag


@inline
def keep_stretch(island: TickedIsland, row: Record, constraint: Record, link: Record) -> None:
    """A stiff one's is that which its impulse stands for, even if the solve has not converged."""
    a, b, lead = (
        island.scratch[constraint.a],
        island.scratch[constraint.b],
        lead_at(island, constraint),
    )
    opening = opening_speed(island.system.bodies, row)
    first = _first_stretch(constraint, link, constraint.kick - lead)
    if link.is_stiff:
        meant = (
            row.aim - row.compliance * row.impulse
            if row.least < row.impulse < row.most
            else opening
        )
        link.stretch = constraint.stretch + constraint.weight * meant
        swing = opening - constraint.opening + constraint.turned + constraint.to_turn
        swing = max(abs(swing), np.sqrt(a.stiffness + b.stiffness) * abs(link.stretch - first))
        island.shared.vibration = max(island.shared.vibration, 0.5 * swing)
    else:
        velocity = island.system.bodies[row.b].velocity - island.system.bodies[row.a].velocity
        line = (link.length + constraint.gap) * constraint.normal + lead * velocity
        link.stretch = length(line) - link.length


@inline
def hidden_speed(island: TickedIsland, constraint: Record, link: Record) -> float:
    """That of the vibration of a stiff spring, were its stretch taken from its disks."""
    a, b = island.scratch[constraint.a], island.scratch[constraint.b]
    if not (link.is_stiff and link.kick > 0.0):
        return 0.0
    lead = a.last_lead if constraint.a < island.totals.disks else b.last_lead
    hidden = stretch_after(constraint, constraint.opening, lead) - link.stretch
    return abs(hidden) * np.sqrt(a.stiffness + b.stiffness)
