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
    """A thin gas under a free piston, obstacle 0, on a floor that holds it at kT = 1.

    The force on the piston is `load` times what an ideal gas would bear at first.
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
    """A thin gas between a hot wall on the left and a cold one on the right: obstacles 0 and 1."""
    scene = Scene(seed=seed, dimensions=dimensions)
    side = _add_gas(scene, n, seed)
    for axis, way in enumerate(np.eye(dimensions)):
        scene.add_plane(0 * way, way, temperature=None if axis else hot)
        scene.add_plane(side * way, 0.0 - way, temperature=None if axis else cold)
    return scene


def demon(n: int = 200, *, speed: float = 1.3, seed: int = 0) -> Scene:
    """Maxwell's demon is the wall, obstacle 0, between two gases.

    It lets disks that are faster than `speed` go to the right, and slower ones to the left.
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
