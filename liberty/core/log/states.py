"""The query kernel for the state at given times."""

from typing import Any

import numpy as np

from liberty.core.compile import DIMENSIONS, Table, Vector, inline, kernel
from liberty.core.compile.vectors import zero
from liberty.core.log.playback import Playback, play_to
from liberty.core.model.clock import Time, after, between
from liberty.core.model.geometry import dot
from liberty.core.model.paths import angle_at, path_at, wrapped
from liberty.core.model.state import ABSENT, FIXED, TICKED, State

# What `read_states` writes for each time. The first three have a row for each disk.
POSITIONS, VELOCITIES = 0, 1
EVERYTHING = 2  # the position, the angle, the velocity and the spin
TOTALS = 3  # one row: the energy and the momentum
BOND_FORCES = 4  # a row for each bond


@inline
def put(row: Table, start: int, vector: Vector) -> None:
    for axis in range(len(vector)):
        row[start + axis] = vector[axis]


@inline
def _unwrapped(state: State, disk: int, position: Vector) -> Vector:
    if len(state.wraps) == 0:
        return position
    return position + state.wraps[disk].crossings * state.settings.period


@inline
def _write_straight_positions(state: State, time: Time, out: Table) -> None:
    """What `_write_disks` does for the positions of all disks on straight paths, but faster."""
    period, is_periodic = state.settings.period, len(state.wraps) > 0
    for disk in range(len(out)):
        motion = state.motions[disk]
        position = motion.position + between(motion.start, time) * motion.velocity
        if state.status[disk].mode == ABSENT:
            position = position * np.nan
        elif is_periodic:
            position = wrapped(position, period)
        put(out[disk], 0, position)


@inline
def _write_disks(
    state: State, time: Time, disks: Table, what: int, unwrapped: bool, out: Table
) -> None:
    for index in range(len(out)):
        disk, row = disks[index] if len(disks) else index, out[index]
        if disk >= len(state.motions) or state.status[disk].mode == ABSENT:
            for column in range(len(row)):
                row[column] = np.nan
            continue
        path = path_at(state, disk, time)
        if what == VELOCITIES:
            put(row, 0, path.velocity)
        elif unwrapped:
            put(row, 0, _unwrapped(state, disk, path.position))
        else:
            put(row, 0, wrapped(path.position, state.settings.period))
        if what == EVERYTHING:
            angle = angle_at(state, disk, time)
            row[DIMENSIONS], row[2 * DIMENSIONS + 1] = angle.value, angle.slope
            put(row, DIMENSIONS + 1, path.velocity)


@inline
def _add(total: tuple[Any, Any], term: Any) -> tuple[Any, Any]:
    """A sum with the roundings that it has lost so far."""
    rough = total[0] + term
    share = rough - total[0]
    return rough, total[1] + ((total[0] - (rough - share)) + (term - share))


@inline
def _write_totals(state: State, time: Time, out: Table) -> None:
    gravity = state.settings.gravity
    energy, momentum = (0.0, 0.0), (zero(gravity), zero(gravity))
    for disk in range(len(state.motions)):
        body, status = state.bodies[disk], state.status[disk]
        if status.mode == ABSENT or status.mode == FIXED:
            continue
        # A ticked disk's velocity belongs to the middle of its tick, so its height is taken there.
        when = after(state.motions[disk].start, status.lead) if status.mode == TICKED else time
        path = path_at(state, disk, when)
        fallen = gravity * _unwrapped(state, disk, path.position)
        own = 0.5 * dot(path.velocity, path.velocity)
        for axis in range(len(fallen)):
            own -= fallen[axis]
        own *= body.mass
        if body.inverse_inertia > 0.0:
            spin = angle_at(state, disk, time).slope
            own += 0.5 * spin * spin / body.inverse_inertia
        energy, momentum = _add(energy, own), _add(momentum, body.mass * path.velocity)
    for load in state.loads:
        energy = _add(energy, load.energy)
    out[0] = energy[0] + energy[1]
    put(out, 1, momentum[0] + momentum[1])


@inline
def _write_frame(
    state: State, time: Time, disks: Table, what: int, unwrapped: bool, out: Table
) -> None:
    is_whole = len(disks) == 0 and len(out) == len(state.motions)
    if what == TOTALS:
        _write_totals(state, time, out[0])
    elif what == BOND_FORCES:
        for bond in range(len(out)):
            out[bond, 0] = state.loads[bond].force if bond < len(state.loads) else np.nan
    elif is_whole and what == POSITIONS and not unwrapped and len(state.curves) == 0:
        _write_straight_positions(state, time, out)
    else:
        _write_disks(state, time, disks, what, unwrapped, out)


@kernel
def read_states(
    playback: Playback,
    times: Table,
    low: float,
    frames: Table,
    disks: Table,
    what: int,
    unwrapped: bool,
    out: Table,
) -> None:
    """Writes into out[frames[k]] the state at times[k], which ascend, after events to (that, low).

    If `disks` is empty, each row of a frame is for the disk of that id.
    """
    for index in range(len(times)):
        play_to(playback, (times[index], low))
        time, frame = (times[index], 0.0), out[frames[index]]
        _write_frame(playback.state, time, disks, what, unwrapped, frame)
