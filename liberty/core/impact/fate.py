"""What an impact leads to: a bounce, a contact that lasts, a sticky bond, or a stall."""

from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.maths.axial import product
from liberty.core.maths.clock import INF, between
from liberty.core.maths.geometry import dot, norm1
from liberty.core.model.events import OBSTACLE, unpack
from liberty.core.model.paths import on_series, path_at
from liberty.core.model.state import ROLLING, State
from liberty.core.model.tolerances import CREEP, slack_of
from liberty.core.response.cluster import WILL_LAST, is_movable_disk
from liberty.core.response.pair import CLOSING, closing_speed, sliding_speed

# A lossy bounce that would rise by less than this share of the slack is the last one.
LAST_BOUNCE = 1.0 / 8.0
# So many cramped impacts are no coincidence.
LONG_RATTLE = 1000


@inline
def age_of(state: State, members: Table, touch: Record) -> float:
    """The time since either movable side of a contact started its segment."""
    age = INF
    for row in (touch.a, touch.b):
        if is_movable_disk(members[row]):
            age = min(age, between(state.motions[members[row].disk].start, state.clock.now))
    return age


@inline
def is_rattling(state: State, travel: float) -> bool:
    """Counts an impact that came after this much travel. True once too many were cramped."""
    clock, settings = state.clock, state.settings
    clock.rattle = clock.rattle + 1 if travel <= settings.cramped else max(clock.rattle - 1, 0)
    return clock.rattle > settings.rattle_limit


@inline
def is_collapse(state: State, pair: Table, touch: Record, age: float, travel: float) -> bool:
    """Lossy impacts that follow each other with no room between. Those with an `age` of 0 are not
    that, unless a rolling disk's own changes of grip keep bringing them."""
    follows = age > 0.0
    if state.clock.rattle > LONG_RATTLE:
        for member in pair:
            follows |= is_movable_disk(member) and state.status[member.disk].mode == ROLLING
    return touch.restitution < 1.0 and follows and travel <= CREEP * slack_of(state.settings)


@inline
def sticking_force(state: State, touch: Record) -> float:
    """The force that breaks the bond which this contact forms, or 0 if it forms none."""
    kind, first, second, _ = unpack(touch.key)
    return 0.0 if kind == OBSTACLE else min(state.bodies[first].sticky, state.bodies[second].sticky)


@inline
def _pressing(state: State, members: Table, touch: Record) -> float:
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
    return pressing if pressing > noise else 0.0


@outline
def will_last(state: State, members: Table, touch: Record) -> bool:
    """Whether a contact that has had its impulse would part by too little to follow."""
    pressing, rebound = _pressing(state, members, touch), max(-closing_speed(members, touch), 0.0)
    settings = state.settings
    height = LAST_BOUNCE * slack_of(settings)
    if touch.restitution == 1.0:
        # An elastic bounce is kept unless it is far too low to see, or would end in a stall.
        is_rattle = state.clock.rattle > LONG_RATTLE
        height = min(height, settings.cramped) if is_rattle else CREEP * slack_of(settings)
    return pressing > 0.0 and rebound * rebound <= 2.0 * pressing * height


@inline
def judge_contacts(state: State, members: Table, touches: Table) -> bool:
    """Marks the contacts that will last, once the new paths are known, and says if any will."""
    lasts = False
    for touch in touches:
        if touch.fate == WILL_LAST or will_last(state, members, touch):
            touch.fate, lasts = WILL_LAST, True
    return lasts
