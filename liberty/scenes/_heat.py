"""Gases among hot walls, pistons and demons. Disks have diameter 1 and mass 1."""

import math

import numpy as np

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.scene import Scene
from liberty.scenes._gas import gas

# The share of the room that the disks fill.
THIN = 0.05


def _add_gas(scene: Scene, n: int, seed: int, shift: float = 0.0) -> float:
    """At kT = 1, in a square or a cube that starts `shift` along x. Returns its side."""
    plan = gas(n, THIN, seed=seed, periodic=False, dimensions=scene.dimensions)._plan()
    places = plan.disks.position + shift * np.eye(scene.dimensions)[0]
    scene.add_disks(places, plan.disks.velocity, radius=0.5)
    return vars(plan.obstacles[0])["upper"][0]


def piston(
    n: int = 200, *, load: float = 2.0, mass: float = 100.0, seed: int = 0, dimensions: int = 2
) -> Scene:
    """Builds a thin gas under a loaded piston, on a floor that holds it at kT = 1.

    The piston is obstacle 0 and the floor is obstacle 1. There is no gravity, and a constant force
    pushes the piston down. The disks have diameter 1 and mass 1, and no names.

    Args:
        n: The number of disks.
        load: The force on the piston, as a multiple of what an ideal gas would bear at the start.
            At 2, an ideal gas would settle at half its volume.
        mass: The piston's mass, in units of one disk's.
        seed: A whole number that fixes the random start. The same seed gives the same scene.
        dimensions: 2 for disks in a plane, or 3 for spheres.

    Returns:
        A new scene.

    Examples:
        >>> sim = liberty.Simulation(liberty.scenes.piston(20))
        >>> bool(sim.obstacle_offsets(20)[0, 1] < 0)  # the piston has sunk
        True
    """
    scene = Scene(seed=seed, dimensions=dimensions)
    side, (*ways, up) = _add_gas(scene, n, seed), np.eye(dimensions)
    scene.add_plane(side * up, 0.0 - up, mass=mass, force=checks.number(load, "load") * n / side)
    scene.add_plane(0 * up, up, temperature=1)
    for way in ways:
        scene.add_plane(0 * way, way)
        scene.add_plane(side * way, 0.0 - way)
    return scene


def heat_flow(
    n: int = 400, *, hot: float = 3.0, cold: float = 0.3, seed: int = 0, dimensions: int = 2
) -> Scene:
    """Builds a thin gas that carries heat from a hot wall on the left to a cold one on the right.

    The hot wall is obstacle 0 and the cold wall is obstacle 1. The gas starts at kT = 1. The disks
    have diameter 1 and mass 1, and no names.

    Args:
        n: The number of disks.
        hot: The temperature of the left wall, as kT.
        cold: The temperature of the right wall, as kT.
        seed: A whole number that fixes the random start. The same seed gives the same scene.
        dimensions: 2 for disks in a plane, or 3 for spheres.

    Returns:
        A new scene.

    Examples:
        >>> sim = liberty.Simulation(liberty.scenes.heat_flow(20))
        >>> x, kT = liberty.measure.profile(sim, 50, 250, what="temperature", bins=2)
        >>> bool(kT[0] > kT[1])
        True
    """
    scene = Scene(seed=seed, dimensions=dimensions)
    side = _add_gas(scene, n, seed)
    for axis, way in enumerate(np.eye(dimensions)):
        scene.add_plane(0 * way, way, temperature=None if axis else hot)
        scene.add_plane(side * way, 0.0 - way, temperature=None if axis else cold)
    return scene


def demon(n: int = 200, *, speed: float = 1.3, seed: int = 0) -> Scene:
    """Builds Maxwell's demon, a wall between two gases that sorts their disks by speed.

    The demon is obstacle 0. It lets fast disks through to the right and slow ones to the left, so
    the right side warms up. Both gases start at kT = 1. The disks have diameter 1 and mass 1, and
    no names.

    Args:
        n: The number of disks on both sides together, at least 4.
        speed: The speed that divides fast disks from slow ones.
        seed: A whole number that fixes the random start. The same seed gives the same scene.

    Returns:
        A new scene.

    Examples:
        >>> passed = liberty.Simulation(liberty.scenes.demon(20)).crossings(0, 50)
        >>> len(passed)  # the disks that it has let through
        15
    """
    if checks.whole(n, "n", 0, 2**53) < 4:
        raise SceneError(f"n must be at least 4, got {n}")
    speed, scene = checks.number(speed, "speed", checks.SIZE), Scene()
    side = _add_gas(scene, math.ceil(n / 2), seed)
    _add_gas(scene, n // 2, seed + 1, shift=side)
    rule = f"vx > 0 and speed > {speed!r} or vx < 0 and speed < {speed!r}"
    scene.add_wall((side, 0), (side, side), passes=rule)
    scene.add_box((0, 0), (2 * side, side))
    return scene
