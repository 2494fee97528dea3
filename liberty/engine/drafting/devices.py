"""Giving obstacles their devices, and moving them."""

import math
from typing import Any

import numpy as np

from liberty.core.editing.restarts import restart_devices
from liberty.core.language import NONE, Table
from liberty.core.language.tables import without
from liberty.core.model.devices import angle_of
from liberty.core.model.turning import composed, inverse_of, orientation_of, turn_since_0
from liberty.core.obstacles.shape import Shape
from liberty.engine.drafting.draft import Draft
from liberty.engine.drafting.fields import operation_table
from liberty.engine.drafting.forms import direction_of
from liberty.engine.drafting.hulls import use_levers
from liberty.scene.formulas.programs import condition_of
from liberty.scene.plan import Obstacle, Plane, Point


def needs_device(obstacle: Obstacle) -> bool:
    """Whether an obstacle needs a device. A plane can have a velocity without one."""
    is_driven = obstacle.mass if isinstance(obstacle, Plane) else any(obstacle.velocity or ())
    does = (is_driven, obstacle.shake, obstacle.surface_speed, obstacle.absorbs, obstacle.passes)
    return (
        any(does)
        or obstacle.spin != 0
        or obstacle.temperature is not None
        or obstacle.noun == "gate"
    )


def add_device(draft: Draft, rows: Table) -> None:
    """Gives the pieces of one obstacle a device, which takes over the motion that they had."""
    pieces, number = draft.change("pieces"), len(draft.tables["devices"])
    piece, device = pieces[rows[0]], draft.change("devices", number + 1)[number]
    obstacle = draft.plan.obstacles[piece.obstacle]
    device.obstacle, device.since = piece.obstacle, (piece.since, 0.0)
    device.surface_speed, device.absorbs = obstacle.surface_speed, obstacle.absorbs
    device.temperature = math.nan if obstacle.temperature is None else obstacle.temperature
    device.accommodation, device.first_cosine = obstacle.accommodation, 1.0
    pieces["device"][rows], pieces["velocity"][rows] = number, 0.0
    if isinstance(obstacle, Plane) and obstacle.mass:
        device.direction, device.inverse_mass = piece.direction, 1.0 / obstacle.mass
        device.force, pieces["sway"][rows] = obstacle.force or 0.0, math.inf
    if obstacle.shake and any(obstacle.shake.amplitude):
        device.amplitude, device.frequency = obstacle.shake
        pieces["sway"][rows] += max(map(abs, obstacle.shake.amplitude))
    if obstacle.passes:
        first = len(draft.tables["conditions"])
        program = operation_table(condition_of(obstacle.passes, draft.plan.dimensions))
        draft.change("conditions", first + len(program))[first:] = program
        device.first_operation, device.operations = first, len(program)
    _set(draft, number, "velocity", obstacle.velocity)
    if obstacle.spin:
        set_spin(draft, rows, obstacle.spin)
        rows = rows if draft.plan.dimensions == 2 else rows[pieces["is_swung"][rows]]
        arms = abs(pieces["origin"][rows] - pieces["pivot"][rows]).sum(axis=1)
        pieces["sway"][rows] += 2 * (arms + pieces["extent"][rows])


def set_spin(draft: Draft, rows: Table, spin: Any) -> None:
    """Has an obstacle that has a device turn on from where it is."""
    number = draft.tables["pieces"]["device"][rows[0]]
    if not (spin or draft.tables["devices"][number].spin):
        return
    device = draft.change("devices")[number]
    if draft.plan.dimensions == 2:
        device.angle, device.turned, device.spin = angle_of(device, draft.now), draft.time, spin
        use_levers(draft)
        return
    turn = orientation_of(device.axis, device, draft.now)
    device.axis, device.spin = direction_of(spin) if spin else (device.axis, 0.0)
    device.first_cosine, device.first_sine = composed(
        inverse_of(turn_since_0(device, draft.now)), turn
    )
    pieces, form = draft.change("pieces"), draft.tables["pieces"]["form"][rows[0]]
    pieces["is_swung"][rows] |= ~Shape.forms[form].spins_in_place(
        pieces[rows], np.array(device.axis)
    )


def _set(draft: Draft, number: int, name: str, vector: Point | None) -> None:
    """Sets a device's offset or velocity. A free piston takes only the part along its normal."""
    devices = draft.change("devices")
    direction = devices["direction"][number]
    if vector is not None:
        is_piston = devices["inverse_mass"][number] > 0
        devices[name][number] = math.fsum(direction * vector) * direction if is_piston else vector


def drop_device(draft: Draft, number: int) -> None:
    devices, conditions = draft.tables["devices"], draft.tables["conditions"]
    first, count = devices[number].first_operation, devices[number].operations
    draft.replace("devices", without(devices, np.array([number])))
    draft.replace("conditions", without(conditions, np.arange(first, first + count)))
    firsts, numbers = draft.change("devices")["first_operation"], draft.change("pieces")["device"]
    firsts[firsts > first] -= count
    numbers[numbers > number] -= 1


def restart(draft: Draft, numbers: Table) -> None:
    draft.change("devices")
    restart_devices(draft.working.state, numbers)


def make_movable(draft: Draft, rows: Table) -> None:
    if draft.tables["pieces"]["device"][rows[0]] == NONE:
        add_device(draft, rows)
    if draft.tables["pieces"]["sway"][rows[0]] < math.inf:
        draft.change("pieces")["sway"][rows] = math.inf


def move(draft: Draft, rows: Table, offset: Point | None, velocity: Point | None) -> None:
    make_movable(draft, rows)
    numbers = draft.tables["pieces"]["device"][rows[:1]].astype(np.int64)
    restart(draft, numbers)
    _set(draft, numbers[0], "offset", offset)
    _set(draft, numbers[0], "velocity", velocity)
    draft.moved.append(numbers)
    # The log has no entry for a spin, and predictions are renewed only for pieces that don't turn.
    device = draft.tables["devices"][numbers[0]]
    has_turned = device.spin or device.angle or draft.tables["pieces"]["is_swung"][rows].any()
    draft.is_loggable &= not has_turned
