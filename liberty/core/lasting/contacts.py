"""Listing the lasting contacts, with their forces."""

import numpy as np

from liberty.core.language import (
    AXIAL,
    NONE,
    Record,
    Table,
    Vector,
    for_each_space,
    inline,
    kernel,
    planar,
)
from liberty.core.lasting.rolling import separation_now
from liberty.core.lasting.ticks.island import link_separation
from liberty.core.log.spans import CONTACT_FIELDS, describe_contact
from liberty.core.log.states import put
from liberty.core.maths.axial import Axial, cross, turned
from liberty.core.maths.clock import Time
from liberty.core.maths.geometry import dot
from liberty.core.model.paths import applied_motion
from liberty.core.model.state import CONTACT, ROLLING
from liberty.core.world import World, now_of

CONTACT_ROW = for_each_space(
    lambda n: np.dtype([*CONTACT_FIELDS[n], ("force", "f8"), ("friction", AXIAL[n].stored)])
)


@planar
def _put_friction(friction: Axial, row: Record, normal: Vector) -> None:
    row["friction"] = friction


@_put_friction.spatial
def _(friction: Axial, row: Record, normal: Vector) -> None:
    put(row["friction"], 0, turned(friction, normal))


@inline
def _describe(row: Record, world: World, a: int, b: int, piece: int, normal: Vector) -> None:
    obstacle = world.obstacles.pieces[piece].obstacle if piece >= 0 else NONE
    describe_contact(row, world.state, a, b, obstacle, normal, now_of(world))


@kernel
def list_contacts(world: World, time: Time, out: Table) -> int:
    """The engine must have run up to and at `time`, and its clock is moved there."""
    state, count = world.state, 0
    state.clock.now = time
    for link in state.links[: state.link_pool.used]:
        if link.a != NONE and link.kind == CONTACT:
            row = out[count]
            normal, row["force"] = link_separation(world, link).normal, link.force
            _describe(row, world, link.a, link.b, link.piece, normal)
            _put_friction(link.friction_force, row, normal)
            count += 1
    for disk in range(len(state.contact_states)):
        if state.status[disk].mode == ROLLING:
            row, piece = out[count], state.contact_states[disk].piece
            normal = separation_now(world, disk, world.obstacles.pieces[piece]).normal
            _describe(row, world, disk, NONE, piece, normal)
            # The obstacle takes whatever part of the applied force does not move the disk.
            unmet = applied_motion(state, disk, time)[0].c2 - state.curves[disk].c2
            force = 2.0 * state.bodies[disk].mass * unmet
            row["force"] = dot(force, normal)
            _put_friction(cross(normal, force), row, normal)
            count += 1
    return count
