"""Putting a stall into words."""

from liberty.core.model import outcomes
from liberty.core.model.clock import Time, rounded_up
from liberty.core.model.events import GUARD, PAIR, unpack
from liberty.core.response.cluster import members_of
from liberty.engine.engine import Engine
from liberty.errors import StallError
from liberty.scene.plan import Plan

NAMED_DISKS = 6

_REASONS = {
    outcomes.JAMMED: "the contacts lock each other, so the impact never ends; leave more room",
    outcomes.RATTLING: "impacts follow each other with no room between, as when a piston crushes",
    outcomes.CRUSHED: "the contacts cannot all be kept apart, as when a piston crushes",
    outcomes.OVERFLOWED: "a speed or a position has grown beyond the range of floating point",
}
_PULLED_APART = "the rod or rope between them cannot keep its length; give it a `breaks_at`"


def stall_of(engine: Engine, outcome: int) -> tuple[list[int], str]:
    """The disks of the stall that an engine has met, and its reason."""
    world = engine.world
    kind, first, second, _ = unpack(world.loop.event)
    disks = {first}
    if outcome == outcomes.JAMMED:
        disks |= {disk for disk in members_of(world.cluster)["disk"].tolist() if disk >= 0}
    elif kind in (PAIR, GUARD):
        disks.add(second if kind == PAIR else world.state.links[second].b)
    is_bond = kind == GUARD and outcome == outcomes.RATTLING
    return sorted(disks), _PULLED_APART if is_bond else _REASONS[outcome]


def stall_error(plan: Plan, sign: float, now: Time, disks: list[int], reason: str) -> StallError:
    """`sign` is -1 for the mirrored run, whose `now` is a time before 0."""
    names = ", ".join(plan.label(disk) for disk in disks[:NAMED_DISKS])
    if len(disks) > NAMED_DISKS:
        names += f" and {len(disks) - NAMED_DISKS} more"
    time, readable = sign * rounded_up(now), "Earlier" if sign > 0 else "Later"
    message = f"{names} stalled at t = {time!r}: {reason}. {readable} times can be read."
    return StallError(message, time, disks)
