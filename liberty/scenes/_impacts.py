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
    """Builds a cue ball that breaks a tight rack, on a nine-foot table with no pockets or friction.

    The units are metres, kilograms and seconds, and the origin is the middle of the table. The
    disks are named "cue" and "ball 1" to "ball 15". With no `offset` the break is mirror-symmetric.

    Args:
        speed: The cue ball's speed along x, in m/s.
        offset: How far the cue ball starts to the side of the table's centre line, in metres.
        restitution: The coefficient of restitution of all impacts, from 0 to 1.

    Returns:
        A new scene.

    Examples:
        >>> sim = liberty.Simulation(liberty.scenes.pool_break())
        >>> round(sim.next_impact(0, disks="cue")["time"].item(), 4)
        0.2426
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
    """Builds Newton's cradle as a row of balls between two walls, with no gravity.

    The balls have diameter 1 and mass 1, in arbitrary units. They have no names, and are numbered
    from left to right.

    Args:
        n: The number of balls, at least 2.
        moving: How many balls on the left run into the others at speed 1, from 1 to n - 1.
        restitution: The coefficient of restitution of all impacts, from 0 to 1.

    Returns:
        A new scene.

    Examples:
        >>> sim = liberty.Simulation(liberty.scenes.cradle(5, moving=2))
        >>> sim.velocities(3)[:, 0].tolist()
        [0.0, 0.0, 0.0, 1.0, 1.0]
    """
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
    """Builds Galperin's two blocks and a wall, whose number of impacts spells the digits of π.

    The disk named "heavy" runs at speed 1 into the disk named "light", which has mass 1 and lies
    between it and the wall. The units are arbitrary.

    Args:
        digits: How many digits of π to count, from 1 to 12. The heavy disk's mass is
            `100 ** (digits - 1)`, and each further digit takes ten times as many impacts.

    Returns:
        A new scene.

    Examples:
        >>> len(liberty.Simulation(liberty.scenes.pi_blocks(4)).impacts(0, 100))
        3141
    """
    digits = checks.whole(digits, "digits", 1, 12)
    scene = Scene()
    scene.add_plane((0, 0), (1, 0))
    scene.add_disk((1.25, 0), radius=0.25, name="light", color=ORANGE)
    scene.add_disk((3.5, 0), (-1, 0), radius=1, mass=100 ** (digits - 1), name="heavy", color=BLUE)
    return scene
