"""Tables with curved edges or pockets."""

import math

import numpy as np

from liberty.scene import checks
from liberty.scene.scene import Scene
from liberty.scenes._common import MOST_DISKS, RAINBOW, stripes
from liberty.scenes._impacts import HALF_TABLE, add_rack
from liberty.scenes._portable import cos_sin

# The mouth of a pocket, as the length of cushion that it takes on either side.
CORNER_MOUTH, SIDE_MOUTH = 0.082, 0.065
# So many radians at each end of a pocket reflect, so that a ball which grazes it is not sunk.
JAW = 0.55


def _add_fan(scene: Scene, n: int, spread: float, start: tuple[float, float], angle: float) -> None:
    """Points at speed 1 from one place, in directions that are `spread` apart."""
    ranks = np.arange(checks.whole(n, "n", 1, MOST_DISKS))
    angles = (angle + checks.number(spread, "spread") * ranks + math.pi) % math.tau - math.pi
    velocities, colors = np.column_stack(cos_sin(angles)), stripes(RAINBOW, 4 * ranks)
    scene.add_disks(np.broadcast_to(start, (n, 2)), velocities, radius=0, color=colors)


def stadium(length: float = 2.0, *, n: int = 2, spread: float = 1e-6) -> Scene:
    """Bunimovich's stadium: straight sides of that length between half circles of radius 1.

    `n` points start together at speed 1, in directions `spread` apart. At length 0 it is a circle.
    """
    half, scene = 0.5 * checks.number(length, "length", checks.SIZE), Scene()
    scene.add_arc((half, 0), 1, -0.5 * math.pi, 0.5 * math.pi)
    scene.add_arc((-half, 0), 1, 0.5 * math.pi, 1.5 * math.pi)
    for y in (-1, 1) if half else ():
        scene.add_wall((-half, y), (half, y))
    _add_fan(scene, n, spread, (0.3, 0.2), 0.9)
    return scene


def sinai(radius: float = 0.4, *, n: int = 2, spread: float = 1e-6) -> Scene:
    """Sinai's billiard: a fixed disk in the middle of a square of side 2. See `stadium`."""
    scene = Scene()
    scene.add_box((-1, -1), (1, 1))
    _add_fan(scene, n, spread, (-0.9, -0.8), 0.5)
    scene.add_disk((0, 0), radius=checks.number(radius, "radius", checks.SHARE), fixed=True)
    return scene


def pool_table(speed: float = 7.0, *, offset: float = 0.012, deceleration: float = 0.15) -> Scene:
    """`pool_shot` on a table with six pockets.

    They are the obstacles 0 to 5: lower left, upper left, lower right, upper right, then the
    middles of the lower and the upper side.
    """
    scene, (x, y) = Scene(restitution=0.93), HALF_TABLE
    # The centre, the mouth, the way out and half the angle of each.
    pockets = [
        ((a * x, b * y), CORNER_MOUTH, b * (2 - a) * math.pi / 4, 0.75 * math.pi)
        for a in (-1, 1)
        for b in (-1, 1)
    ]
    pockets += [((0, b * y), SIDE_MOUTH, b * math.pi / 2, math.pi / 2) for b in (-1, 1)]
    for center, mouth, outward, half in pockets:
        scene.add_arc(center, mouth, outward - half + JAW, outward + half - JAW, absorbs=True)
    for center, mouth, outward, half in pockets:
        scene.add_arc(center, mouth, outward - half, outward - half + JAW)
        scene.add_arc(center, mouth, outward + half - JAW, outward + half)
    for a in (-1, 1):
        scene.add_wall((a * x, CORNER_MOUTH - y), (a * x, y - CORNER_MOUTH))
        for b in (-1, 1):
            scene.add_wall((a * SIDE_MOUTH, b * y), (a * (x - CORNER_MOUTH), b * y))
    add_rack(scene, speed, offset)
    scene.add_table_friction(deceleration)
    return scene
