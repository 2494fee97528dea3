"""Scenes of elastic impacts alone."""

import math

from liberty.scene import checks
from liberty.scene.scene import Scene
from liberty.scenes._common import BLUE, GOLD, GREEN, ORANGE, PLUM, RED, SLATE, TEAL

HALF_TABLE = (1.27, 0.635)
BALL_COLORS = (GOLD, BLUE, RED, PLUM, ORANGE, GREEN, TEAL)
# The numbers of the balls, from the tip of the rack back, with the 8 in the middle.
RACK = ((1,), (9, 2), (10, 8, 3), (11, 7, 14, 4), (5, 13, 15, 6, 12))


def pool_break(speed: float = 5.0, *, offset: float = 0.0, restitution: float = 1.0) -> Scene:
    """A cue ball breaks a tight rack on a nine-foot table without pockets, in metres.

    `offset` moves the cue ball sideways; at 0 the break is mirror-symmetric. The disks are named
    "cue" and "ball 1" to "ball 15".
    """
    scene = Scene(restitution=restitution)
    scene.add_box((-HALF_TABLE[0], -HALF_TABLE[1]), HALF_TABLE)
    add_rack(scene, speed, offset)
    return scene


def add_rack(scene: Scene, speed: float, offset: float) -> None:
    radius, mass = 0.028575, 0.17
    speed, offset = checks.number(speed, "speed"), checks.number(offset, "offset")
    scene.add_disk(
        (-0.635, offset), (speed, 0), radius=radius, mass=mass, name="cue", color="#ddd5c0"
    )
    for row, numbers in enumerate(RACK):
        for place, number in enumerate(numbers):
            scene.add_disk(
                (0.635 + row * math.sqrt(3) * radius, (2 * place - row) * radius),
                radius=radius,
                mass=mass,
                name=f"ball {number}",
                color="#474c57" if number == 8 else BALL_COLORS[number % 8 - 1],
            )


def cradle(n: int = 5, moving: int = 1, *, restitution: float = 1.0) -> Scene:
    """Newton's cradle in a box: of `n` balls in a row, `moving` run into the others at speed 1."""
    n = checks.whole(n, "n", 2, 10_000)
    moving = checks.whole(moving, "moving", 1, n - 1)
    scene = Scene(restitution=restitution)
    scene.add_box((-3.5, -1.5), (n + 2.5, 1.5))
    for ball in range(moving):
        scene.add_disk((ball - 2, 0), (1, 0), radius=0.5, color=ORANGE)
    for ball in range(moving, n):
        scene.add_disk((ball, 0), radius=0.5, color=SLATE)
    return scene


def pi_blocks(digits: int = 5) -> Scene:
    """Galperin's two blocks and a wall: the number of impacts is the first `digits` digits of π.

    The mass ratio is 100 to the power of `digits` - 1.
    """
    digits = checks.whole(digits, "digits", 1, 12)
    scene = Scene()
    scene.add_plane((0, 0), (1, 0))
    scene.add_disk((1.25, 0), radius=0.25, name="light", color=ORANGE)
    scene.add_disk((3.5, 0), (-1, 0), radius=1, mass=100 ** (digits - 1), name="heavy", color=BLUE)
    return scene
