"""How far obstacles have turned. That follows from the scene alone."""

import math
from typing import NamedTuple

import numpy as np

from liberty.scene.obstacles.turned import Turning
from liberty.scene.plan import Floats, Plan


class Turn(NamedTuple):
    """From a time on, an obstacle turns steadily from the angle that it has then."""

    since: float
    angle: float
    spin: float


def obstacle_turns(plan: Plan) -> dict[int, list[Turn]]:
    """For each obstacle that ever turns, by time. The first also holds before time 0."""
    turning = Turning(plan)
    turns = {number: [Turn(0.0, 0.0, plan.obstacles[number].spin)] for number in turning.ids}
    for edit in plan.changes:
        if edit.do in ("add_obstacle", "move_obstacle") and (number := edit.values["id"]) in turns:
            turns[number].append(Turn(edit.time, *turning.at(number, edit.time)))
    return turns


def obstacle_angles(plan: Plan, times: Floats) -> Floats:
    """By time and obstacle, anticlockwise about its pivot. NaN while it is absent."""
    angles = np.zeros((len(times), len(plan.obstacles)))
    for number, turns in obstacle_turns(plan).items():
        since, angle, spin = np.array(turns).T
        rows = np.searchsorted(since[1:], times, side="right")
        angles[:, number] = angle[rows] + spin[rows] * (times - since[rows])
    for edit in plan.changes:
        if edit.do == "add_obstacle":
            angles[times < edit.time, edit.values["id"]] = math.nan
        elif edit.do == "remove_obstacle":
            angles[times >= edit.time, edit.values["id"]] = math.nan
    return angles
