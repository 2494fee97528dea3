"""Putting a stall into words."""

from liberty.core.compile.decorators import uncompiled
from liberty.core.log import writer as journal
from liberty.core.model.clock import rounded_up
from liberty.core.model.events import GUARD, PAIR, unpack
from liberty.engine.engine import Engine
from liberty.errors import StallError
from liberty.scene.plan import Plan

NAMED_DISKS = 6

_REASONS = {
    journal.JAMMED: "the contacts lock each other, so the impact never ends; leave more room",
    journal.RATTLING: "impacts follow each other with no room between, as when a piston crushes",
    journal.CRUSHED: "the contacts cannot all be kept apart, as when a piston crushes",
    journal.OVERFLOWED: "a speed or a position has grown beyond the range of floating point",
}
_PULLED_APART = "the rod or rope between them cannot keep its length; give it a `breaks_at`"


def stall_error(engine: Engine, status: int, plan: Plan) -> StallError:
    kind, first, second, _ = uncompiled(unpack)(int(engine.desk["event"]))
    disks = {first}
    if status == journal.JAMMED:
        disks |= {
            disk for disk in engine.world.members["disk"][: engine.desk["members"]] if disk >= 0
        }
    elif kind in (PAIR, GUARD):
        disks.add(second if kind == PAIR else engine.world.links[second].b)
    ids = sorted(int(disk) for disk in disks)
    names = ", ".join(plan.label(disk) for disk in ids[:NAMED_DISKS])
    if len(ids) > NAMED_DISKS:
        names += f" and {len(ids) - NAMED_DISKS} more"
    time = float(uncompiled(rounded_up)(engine.now))
    reason = _PULLED_APART if kind == GUARD and status == journal.RATTLING else _REASONS[status]
    message = f"{names} stalled at t = {time!r}: {reason}. Earlier times can be read."
    return StallError(message, time, ids)
