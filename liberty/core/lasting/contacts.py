"""Listing the lasting contacts, with their forces."""

import numpy as np

from liberty.core.compile.decorators import entry, inline, wide
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.lasting.island import link_touch
from liberty.core.lasting.rolling import touch_now
from liberty.core.log.replay import wrapped
from liberty.core.log.writer import now_of
from liberty.core.model.clock import Time
from liberty.core.model.paths import applied_terms, state_at
from liberty.core.model.state import CONTACT, ROLLING
from liberty.core.shapes.shape import Touch
from liberty.core.world import World

CONTACT_ROW = np.dtype(
    [
        ("a", "i8"),
        ("b", "i8"),
        ("obstacle", "i8"),
        ("point", "f8", 2),
        ("normal", "f8", 2),
        ("force", "f8"),
        ("friction", "f8"),
    ]
)


@inline
def _describe(world: World, row: Record, a: int, b: int, piece: int, touch: Touch) -> None:
    settings, radius = world.paths.settings[0], world.paths.motions[a].radius
    x, y, _, _ = state_at(world.paths, a, now_of(world.journal))
    row.a, row.b = a, b
    row.obstacle = world.obstacles.pieces[piece].obstacle if piece >= 0 else NONE
    row.normal[0], row.normal[1] = touch.nx, touch.ny
    row.point[0] = wrapped(x + radius * touch.nx, settings.period_x)
    row.point[1] = wrapped(y + radius * touch.ny, settings.period_y)


@entry
def list_contacts(world: World, time: Time, out: Table) -> int:
    """The engine must have run up to and at `time`, and its clock is moved there."""
    paths, clock, count = world.paths, world.journal.clock[0], 0
    clock.now_high, clock.now_low = time
    for link in world.links[: clock.links_used]:
        if link.a != NONE and link.kind == CONTACT:
            a, b, piece = wide(link.a), wide(link.b), wide(link.piece)
            _describe(world, out[count], a, b, piece, link_touch(world, link))
            out[count].force, out[count].friction = link.force, link.friction_force
            count += 1
    for disk in range(len(world.rests)):
        if paths.status[disk].mode == ROLLING:
            piece = wide(world.rests[disk].piece)
            touch = touch_now(world, disk, world.obstacles.pieces[piece])
            _describe(world, out[count], disk, wide(NONE), piece, touch)
            # The obstacle takes whatever part of the applied force does not move the disk.
            (ax, ay, _), curve = applied_terms(paths, disk, time), paths.curves[disk]
            mass = world.bodies[disk].mass
            x, y = 2.0 * mass * (ax[0] - curve.x2), 2.0 * mass * (ay[0] - curve.y2)
            out[count].force = x * touch.nx + y * touch.ny
            out[count].friction = y * touch.nx - x * touch.ny
            count += 1
    return count
