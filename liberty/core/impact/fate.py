"""What an impact leads to: a bounce, a contact that lasts, a sticky bond, or a stall."""

from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.linking import link_of
from liberty.core.maths.axial import product
from liberty.core.maths.clock import INF, between
from liberty.core.maths.geometry import dot, norm1
from liberty.core.model.events import OBSTACLE, unpack
from liberty.core.model.paths import on_series, path_at
from liberty.core.model.state import State
from liberty.core.model.tolerances import CREEP, size_between, slop_for
from liberty.core.progress import BY_CHANCE, CROWDED, is_cramped, is_crowded, stalls
from liberty.core.response.cluster import PASSING, WILL_LAST, is_movable_disk
from liberty.core.response.pair import CLOSING, closing_speed, sliding_speed
from liberty.core.world import World


@inline
def age_of(state: State, members: Table, touch: Record) -> float:
    """The time since either movable side of a contact started its segment."""
    age = INF
    for row in (touch.a, touch.b):
        if is_movable_disk(members[row]):
            age = min(age, between(state.motions[members[row].disk].start, state.clock.now))
    return age


@inline
def disks_met(touch: Record) -> tuple[int, int]:
    """The second is NONE for a piece."""
    kind, first, second, _ = unpack(touch.key)
    return first, NONE if kind == OBSTACLE else second


@inline
def size_at(state: State, touch: Record) -> float:
    first, second = disks_met(touch)
    return size_between(state, first, second)


@inline
def is_crowded_at(state: State, touch: Record) -> bool:
    first, second = disks_met(touch)
    return is_crowded(state, first) or is_crowded(state, second)


@inline
def stalls_at(world: World, touch: Record, travel: float) -> bool:
    """Counts an impact that came after this much travel. A sticky one counts for each disk."""
    state, (first, second) = world.state, disks_met(touch)
    count = world.cluster.head.members - 1 if sticking_force(state, touch) > 0.0 else 1
    is_so = is_cramped(state.settings, size_at(state, touch), travel)
    return stalls(world, first, second, count if is_so else 0)


@inline
def is_collapse(state: State, touch: Record, age: float, travel: float) -> bool:
    """Lossy impacts that follow each other with no room between.

    A few may do so by chance, and at an `age` of 0 many.
    """
    if not (touch.restitution < 1.0 and travel <= CREEP * slop_for(state, size_at(state, touch))):
        return False
    first, second = disks_met(touch)
    count = state.progress[first].count + (state.progress[second].count if second != NONE else 0)
    return count > (BY_CHANCE if age > 0.0 else CROWDED)


@inline
def sticking_force(state: State, touch: Record) -> float:
    """The force that breaks the bond which this contact forms, or 0 if it forms none."""
    kind, first, second, _ = unpack(touch.key)
    return 0.0 if kind == OBSTACLE else min(state.bodies[first].sticky, state.bodies[second].sticky)


@inline
def pressing_at(state: State, members: Table, touch: Record) -> float:
    """The acceleration with which a contact's gap closes, on the present segments."""
    sliding = sliding_speed(members, touch)
    pressing, noise = product(-touch.curvature * sliding, sliding), 0.0
    for row, sign in ((touch.a, 2.0), (touch.b, -2.0)):
        if members[row].disk == NONE:
            pressing += sign * dot(members[row].c2, touch.normal)
        elif members[row].inverse_mass > 0.0:
            c2 = path_at(state, members[row].disk, state.clock.now).c2
            pressing += sign * dot(c2, touch.normal)
            if on_series(state, members[row].disk):  # whose forces cancel only to rounding
                noise += CLOSING * (norm1(c2) + norm1(state.settings.gravity))
    return pressing if abs(pressing) > noise else 0.0


@inline
def rebound_at(members: Table, touch: Record) -> float:
    return max(-closing_speed(members, touch), touch.heat)


@inline
def _is_last_bounce(state: State, members: Table, touch: Record, pressing: float) -> bool:
    """One that is far too low to see is left out, and so is one that would end in a stall.

    Ticks follow a contact with a free piston, so there a lossy one need only be within the slop.
    """
    rebound, size = rebound_at(members, touch), size_at(state, touch)
    height = 0.5 * rebound * rebound / pressing
    other = members[touch.b]
    is_ticked = other.disk == NONE and other.inverse_mass > 0.0 and touch.restitution < 1.0
    if height <= (0.125 if is_ticked else CREEP) * slop_for(state, size):
        return True
    return is_cramped(state.settings, size, height) and is_crowded_at(state, touch)


@outline
def judge_contacts(state: State, members: Table, touches: Table) -> bool:
    """Marks the contacts that will last, once the new paths are known, and says if any will.

    Once some hold, others may be pressed as hard. So those that are as slow last with them.
    """
    hardest, lasts = 0.0, False
    for touch in touches:
        pressing = pressing_at(state, members, touch) if touch.fate == PASSING else 0.0
        is_free = pressing > 0.0 and link_of(state, touch.key) == NONE
        if is_free and _is_last_bounce(state, members, touch, pressing):
            touch.fate, hardest = WILL_LAST, max(hardest, pressing)
        lasts |= touch.fate == WILL_LAST
    for touch in touches[: len(touches) if hardest > 0.0 else 0]:
        if touch.fate == PASSING and _is_last_bounce(state, members, touch, hardest):
            touch.fate = WILL_LAST
    return lasts
