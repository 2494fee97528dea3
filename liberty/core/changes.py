"""Changing a disk's path. Each change is logged and applied, and voids the disk's predictions."""

from liberty.core.language import NONE, Record, Vector, inline, outline
from liberty.core.log.entries import (
    CROSS,
    MODE,
    PARABOLA,
    SPIN,
    TURNING,
    apply_change,
    apply_entry,
    apply_load,
    starts_segment,
)
from liberty.core.log.writer import (
    has_room,
    write_axial,
    write_change,
    write_instant,
    write_numbers,
    write_vector,
)
from liberty.core.maths.axial import Axial, size_of
from liberty.core.maths.clock import is_same
from liberty.core.maths.geometry import norm1
from liberty.core.model.events import NO_EVENT
from liberty.core.model.outcomes import CHAPTER_FULL, GOING, SHORT_OF_LOG
from liberty.core.model.state import TICKED
from liberty.core.queue.calendar import post
from liberty.core.world import World, now_of

# This many entries hold an instant and a simple event. Larger events ask for more room.
USUAL_ENTRIES = 8
# Single precision is trusted for sizes between the inverse of this number and the number itself.
SINGLE_RANGE = 1e30


@inline
def open_instant(world: World) -> int:
    """Readies the log for an event at this time. A full chapter ends here, before the event."""
    log, now = world.log, now_of(world)
    is_new = not is_same(log.head.instant, now)
    if is_new and log.head.count >= log.head.full:
        return CHAPTER_FULL
    if not has_room(log, USUAL_ENTRIES):
        return SHORT_OF_LOG
    if is_new:
        write_instant(log, now)
        world.loop.first_serial = world.loop.serial + 1
    return GOING


@inline
def mark_dirty(world: World, disk: int) -> None:
    """Asks for a disk's next event to be predicted again."""
    if not world.queue.pending[disk].dirty:
        world.queue.pending[disk].dirty = True
        world.dirty[world.loop.dirty] = disk
        world.loop.dirty += 1


@inline
def void_predictions(world: World, disk: int) -> None:
    """Voids a disk's own pending event, and those that other disks have predicted with it."""
    pending = world.queue.pending[disk]
    pending.version += 1
    pending.resolved = NONE
    mark_dirty(world, disk)


@inline
def forget(world: World, disk: int) -> None:
    """Takes a removed disk off the dirty stack, and out of the queue and the search."""
    pending, kept = world.queue.pending[disk], 0
    if pending.dirty:
        for other in world.dirty[: world.loop.dirty]:
            world.dirty[kept] = other
            kept += int(other != disk)
        world.loop.dirty, pending.dirty = kept, False
    pending.version += 1
    post(world.queue, disk, NO_EVENT)
    world.search.remove(disk)


@outline
def apply(world: World, entry: Record) -> None:
    state, now = world.state, now_of(world)
    if starts_segment(entry.kind):
        state.clock.segments += not is_same(state.motions[entry.subject].start, now)
        void_predictions(world, entry.subject)
    apply_entry(state, entry, now)


@inline
def change_velocity(world: World, kind: int, disk: int, velocity: Vector) -> None:
    """Gives a disk a new velocity. `kind` is the kind of log entry, which records the cause."""
    apply(world, write_vector(world.log, kind, disk, velocity))


@inline
def _fits_single(size: float) -> bool:
    return (size < SINGLE_RANGE) & ((size > 1.0 / SINGLE_RANGE) | (size == 0.0))


@inline
def change_in_pile(world: World, kind: int, disk: int, velocity: Vector, spin: Axial) -> bool:
    """Logs a new velocity and spin as one entry, with their changes in single precision.

    Returns False if it cannot. The rounding loses momentum, so this is only for disks in a pile,
    which something immovable holds anyway.
    """
    state, now = world.state, now_of(world)
    if len(state.turns) == 0 or state.status[disk].mode != TICKED:
        return False
    velocity, spin = velocity - state.motions[disk].velocity, spin - state.turns[disk].spin
    if not (_fits_single(norm1(velocity)) & _fits_single(size_of(spin))):
        return False
    state.clock.segments += not is_same(state.motions[disk].start, now)
    void_predictions(world, disk)
    apply_change(state, write_change(world.log, kind, disk, velocity, spin), now)
    return True


@inline
def change_mode(world: World, disk: int, mode: int) -> None:
    apply(world, write_numbers(world.log, MODE, disk, float(mode), 0.0))


@inline
def change_spin(world: World, disk: int, spin: Axial) -> None:
    """Sets the spin of a segment that has just started."""
    apply(world, write_axial(world.log, SPIN, disk, spin))


@inline
def change_parabola(world: World, disk: int, c2: Vector, turning: Axial) -> None:
    """Makes the path and the angle of a supported segment that has just started into parabolas."""
    apply(world, write_vector(world.log, PARABOLA, disk, c2))
    if size_of(turning) > 0.0:
        apply(world, write_axial(world.log, TURNING, disk, turning))


@inline
def cross_seam(world: World, disk: int, image: int) -> None:
    """Moves a disk that has left the periodic region back into it."""
    pending = world.queue.pending[disk]
    resolved = pending.resolved
    apply(world, write_vector(world.log, CROSS, disk, world.state.images[image].across))
    pending.resolved, pending.expired = resolved, True


@inline
def change_load(world: World, kind: int, bond: int, first: float, second: float) -> None:
    entry = write_numbers(world.log, kind, bond, first, second)
    if bond != NONE:
        apply_load(world.state, entry)
