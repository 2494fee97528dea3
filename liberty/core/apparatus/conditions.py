"""Whether a disk goes through a selective wall or arc.

Nothing is remembered of a passage. A disk that is deeper than any lasting contact can be is on its
way through, and for any other that touches, the condition decides.
"""

from liberty.core.language import NONE, Record, Table, inline, outline
from liberty.core.lasting.hits import CRUSHING
from liberty.core.maths.clock import Time
from liberty.core.maths.geometry import length
from liberty.core.maths.polynomials import Path
from liberty.core.model import forces
from liberty.core.model.links import piece_link
from liberty.core.model.operations import value_of
from liberty.core.model.paths import path_at
from liberty.core.model.state import State
from liberty.core.model.tolerances import slack_of
from liberty.core.shapes.obstacles import separation_of
from liberty.core.world import World


@inline
def _input(state: State, operation: Record, disk: int, path: Path, time: Time) -> float:
    code = operation.code
    if code == forces.POSITION:
        return path.position[operation.a]
    if code == forces.VELOCITY:
        return path.velocity[operation.a]
    if code == forces.SPEED:
        return length(path.velocity)
    if code == forces.MASS:
        return state.bodies[disk].mass
    if code == forces.RADIUS:
        return state.motions[disk].radius
    return time[0] if code == forces.CLOCK_TIME else operation.number


@inline
def _holds(state: State, program: Table, values: Table, disk: int, path: Path, time: Time) -> bool:
    for index in range(len(program)):
        operation = program[index]
        if operation.code < forces.ADD:
            values[index] = _input(state, operation, disk, path, time)
            continue
        a, b = values[operation.a], values[operation.b]
        if operation.code >= forces.BELOW:
            values[index] = 1.0 if a < b or (operation.code == forces.AT_MOST and a == b) else 0.0
        else:
            values[index] = value_of(operation, a, b)[0]
    return values[len(program) - 1] != 0.0


@outline
def goes_through(world: World, values: Table, disk: int, row: int, time: Time) -> bool:
    """For a disk that touches or overlaps the piece then. `values` is scratch."""
    state, piece = world.state, world.obstacles.pieces[row]
    device = state.devices[piece.device]
    if device.operations == 0 or piece_link(state, disk, row) != NONE:
        return False
    path, first = path_at(state, disk, time), device.first_operation
    gap = separation_of(state, world.obstacles, disk, path.position, piece, time).gap
    if gap < -CRUSHING * slack_of(state.settings):
        return True
    return _holds(
        state, state.conditions[first : first + device.operations], values, disk, path, time
    )
