"""Springs on ticks.

One that the tick can follow acts by the midpoint rule, and keeps its energy. A stiffer one acts by
backward Euler, which takes out its vibration. What the sweeps leave undone of that goes into the
length that it is `held` at, for the push to put right, and so never becomes energy.
"""

from liberty.core.language import Record, inline
from liberty.core.lasting.ticks.island import Island, span_of
from liberty.core.lasting.ticks.solver.rows import opening_speed
from liberty.core.maths.geometry import length
from liberty.core.model.springs import spring_energy, spring_force, spring_stiffness

# A spring is followed while a tick takes it, with those at its ends, through at most this angle.
FOLLOWED_PHASE = 2.5


@inline
def _lead_of(island: Island, constraint: Record) -> float:
    a, b = island.scratch[constraint.a], island.scratch[constraint.b]
    return a.lead if a.kick >= b.kick and constraint.a < island.totals.disks else b.lead


@inline
def spring_row(island: Island, row: Record, constraint: Record, link: Record) -> None:
    """Its force is a known part, and a `drag` times the speed at which it will open."""
    a, b, totals = island.scratch[constraint.a], island.scratch[constraint.b], island.totals
    kick, lead, stretch = constraint.kick, _lead_of(island, constraint), constraint.gap
    phase2 = totals.duration * totals.duration * (a.stiffness + b.stiffness)
    link.is_stiff = phase2 > FOLLOWED_PHASE * FOLLOWED_PHASE and not totals.is_leaving
    # Moving sideways for a time t lengthens it by this times t².
    bulge = 0.5 * constraint.curvature * constraint.passing2
    if link.is_stiff:
        ahead, stretch = totals.duration, stretch + bulge * totals.duration * totals.duration
    else:
        behind, ahead = lead - kick, 0.5 * lead
        stretch += 0.5 * (behind * constraint.opening + bulge * (behind * behind + lead * lead))
    damped = max(1.0 - 1.0 / (kick * (a.damping + b.damping)), 0.5) if link.damping > 0.0 else 0.0
    force = spring_force(link, stretch) + link.damping * (1.0 - damped) * constraint.opening
    force += link.damping * (2.0 * damped - 1.0) * bulge * totals.duration
    time = span_of(island, link, kick)
    drag = time * ahead * spring_stiffness(link, stretch) + kick * link.damping * damped
    row.softness = 1.0 / (1.0 + drag * row.weight)
    row.mass, row.bias = drag * row.softness, -kick * force * row.softness
    row.aim = row.swing = 0.0
    row.most = link.breaks_at * time if time > 0.0 else 0.0
    row.least = -row.most


@inline
def undone_speed(island: Island, row: Record) -> float:
    """By how much faster a stiff spring opens than its impulse accounts for."""
    return opening_speed(island.bodies, row) - (row.bias - row.softness * row.impulse) / row.mass


@inline
def energy_ahead(island: Island, constraint: Record, link: Record) -> float:
    """What a spring holds once its ends have gone on for their lead."""
    if link.is_stiff:
        return 0.5 * link.force * link.force / link.stiffness
    velocity = island.bodies[constraint.b].velocity - island.bodies[constraint.a].velocity
    line = (link.held + constraint.gap) * constraint.normal
    return spring_energy(link, length(line + _lead_of(island, constraint) * velocity) - link.held)
