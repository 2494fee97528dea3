"""Changing an obstacle's velocity in the midst of a run, as a hit does to a free piston."""

from liberty.core.apparatus.meeting import may_meet
from liberty.core.changes import mark_dirty
from liberty.core.compile import Vector, outline
from liberty.core.log.entries import DRIVE, apply_drive
from liberty.core.log.writer import write_vector
from liberty.core.maths.clock import FOREVER, between
from liberty.core.maths.geometry import dot
from liberty.core.model.devices import offset_at
from liberty.core.model.events import OBSTACLE, unpack
from liberty.core.model.paths import is_movable, is_present
from liberty.core.model.tolerances import LENIENCE, LENIENT_ROUNDOFFS, lenient_radius
from liberty.core.shapes.shape import piece_roundoff
from liberty.core.world import World, now_of

# Ruling a disk out costs about so many pair tests.
TEST_WORK = 3


@outline
def predict_anew(world: World, row: int) -> None:
    """For each disk whose pending event the piece may now come before, or no longer give."""
    state, piece, now = world.state, world.obstacles.pieces[row], now_of(world)
    moved, settings = offset_at(state, state.devices[piece.device], now), state.settings
    leeway = LENIENCE * settings.length + LENIENT_ROUNDOFFS * piece_roundoff(piece)
    for disk in range(len(state.motions)):
        if not (is_present(state, disk) and is_movable(state, disk)):
            continue
        pending, motion = world.queue.pending[disk], state.motions[disk]
        kind, _, met, _ = unpack(pending.key)
        reach = lenient_radius(settings, motion, moved.position, 0.0) + leeway
        horizon = min(between(now, pending.time), FOREVER)
        meets, _ = may_meet(world, disk, piece, moved, reach, horizon)
        if meets or (kind == OBSTACLE and met == row):
            mark_dirty(world, disk)
    world.loop.work += TEST_WORK * len(state.motions)


@outline
def drive(world: World, row: int, velocity: Vector) -> None:
    piece = world.obstacles.pieces[row]
    velocity = dot(velocity, piece.direction) * piece.direction
    apply_drive(world.state, write_vector(world.log, DRIVE, piece.device, velocity), now_of(world))
    predict_anew(world, row)
