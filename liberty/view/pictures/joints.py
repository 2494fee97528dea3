"""The lines that show joints, pulleys, and the points at which other bonds hold."""

import math
from collections.abc import Iterator

import numpy as np

from liberty.scene.obstacles.turned import rotated
from liberty.scene.plan import BondKind, Floats, Joint
from liberty.view.holds import Holds
from liberty.view.marks import MARKS, RAIL


def rail_of(holds: Holds, row: int, joint: Joint, size: float) -> Floats:
    """The two ends of a slider's way."""
    travel, limits = holds.travels[row], np.array(joint.limits or (-math.inf, math.inf))
    along = np.where(np.isfinite(limits), limits - travel, np.sign(limits) * RAIL * size)
    return holds.starts[row] + np.outer(along, holds.axes[row])


def marks_of(
    holds: Holds, row: int, joint: Joint, is_grounded: bool, size: float
) -> Iterator[Floats]:
    """From the lowest line to the topmost."""

    def mark(name: str, point: Floats, angle: float = 0.0, way: float = 1.0) -> Iterator[Floats]:
        return (point + size * rotated(np.multiply(line, (way, 1)), angle) for line in MARKS[name])

    kind, start, speed = BondKind(holds.kinds[row]), holds.starts[row], holds.speeds[row]
    end, is_slider = holds.ends[row], kind == BondKind.SLIDER
    if kind < BondKind.HINGE:
        x, y = end - (start, *joint.over)[-1]
        if is_grounded:
            yield from mark("ground", end, math.atan2(x, -y))
        for pulley in joint.over:
            yield from mark("pulley", np.array(pulley))
        for point in (start, end):
            yield from mark("eye", point)
        return
    if is_grounded and not is_slider:
        yield from mark("ground", end)
    angle = math.atan2(*holds.axes[row, ::-1]) if is_slider else 0.0
    yield from mark(kind.name.lower(), start, angle)
    if not math.isnan(speed):
        yield from mark("pushing" if is_slider else "turning", start, angle, -1 if speed < 0 else 1)
