"""The marks of joints, which plots and the player share.

Each is some lines about its point, in radii of a hinge's mark. A closed line is filled.
"""

import math

from liberty.scene.plan import Point

Line = list[Point]


def _arc(radius: float, start: float, stop: float) -> Line:
    """Between two angles in degrees, in steps of 15."""
    angles = (math.radians(degrees % 360) for degrees in range(int(start), int(stop) + 1, 15))
    return [(round(radius * math.cos(a), 3), round(radius * math.sin(a), 3)) for a in angles]


def _box(x: float, y: float) -> Line:
    return [(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)]


MARKS: dict[str, list[Line]] = {
    "hinge": [_arc(1, 0, 360)],
    "slider": [_box(1.5, 0.7)],
    "weld": [_box(0.9, 0.9), [(-0.9, -0.9), (0.9, 0.9)], [(-0.9, 0.9), (0.9, -0.9)]],
    "ground": [[(0, 0), (-1.4, -2.2), (1.4, -2.2), (0, 0)]],
    "pulley": [_arc(1.3, 0, 360), _arc(0.2, 0, 360)],
    "eye": [_arc(0.5, 0, 360)],  # where a spring, a rod or a rope holds
    # The motors, for a speed above 0.
    "turning": [_arc(2.2, -15, 180), [(-2.9, 0.9), (-2.2, 0), (-1.4, 0.8)]],
    "pushing": [[(-1.5, 1.8), (1.5, 1.8)], [(0.7, 2.4), (1.5, 1.8), (0.7, 1.2)]],
}
# A slider's rail reaches so many of those radii beyond it, on a side that has no limit.
RAIL = 5.0
