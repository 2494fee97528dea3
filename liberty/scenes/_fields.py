"""Scenes with force fields."""

import math

from liberty.scene import checks
from liberty.scene.scene import Scene
from liberty.scenes._bonded import HALF_TURN
from liberty.scenes._common import BLUE, GOLD, GRAVITY, GREEN, ORANGE, RED, SLATE, TEAL
from liberty.scenes._impacts import pool_break
from liberty.scenes._portable import cos_sin

# Each planet's semi-major axis in AU, eccentricity, mass in suns, and longitude of perihelion.
PLANETS = {
    "Mercury": (0.3871, 0.2056, 1.66e-7, 1.352, SLATE),
    "Venus": (0.7233, 0.0068, 2.448e-6, 2.297, ORANGE),
    "Earth": (1.0, 0.0167, 3.04e-6, 1.797, BLUE),
    "Mars": (1.5237, 0.0934, 3.23e-7, -0.418, RED),
}


def projectile(speed: float = 25.0, angle: float = 0.8, drag: float = 0.012) -> Scene:
    """Two balls are thrown alike: one "in air", with this quadratic `drag`, and one "in a vacuum".

    They are points of 0.43 kg, so they never meet. The default is the drag of a football.
    """
    cos, sin = cos_sin(checks.number(angle, "angle", HALF_TURN))
    speed = checks.number(speed, "speed")
    scene = Scene(GRAVITY, restitution=0.0, friction=2.0)
    scene.add_plane((0, 0), (0, 1))
    for name, color in (("in a vacuum", BLUE), ("in air", ORANGE)):
        scene.add_disk(
            (0, 1), (speed * cos, speed * sin), radius=0, mass=0.43, name=name, color=color
        )
    scene.add_drag(quadratic=drag, disks="in air")
    return scene


def planets() -> Scene:
    """The "Sun" and the four inner planets, by name, in AU, years and solar masses.

    Each starts at its perihelion, and all attract each other. Their sizes are not to scale.
    """
    gravitation = 4 * math.pi * math.pi
    scene, momentum = Scene(), [0.0, 0.0]
    for name, (axis, eccentricity, mass, longitude, color) in PLANETS.items():
        (cos, sin), distance = cos_sin(longitude), axis * (1 - eccentricity)
        speed = math.sqrt(gravitation * (1 + mass) * (1 + eccentricity) / distance)
        position, velocity = (distance * cos, distance * sin), (-speed * sin, speed * cos)
        scene.add_disk(position, velocity, radius=0.035, mass=mass, name=name, color=color)
        momentum = [total + mass * part for total, part in zip(momentum, velocity, strict=True)]
    scene.add_disk((0, 0), [-part for part in momentum], radius=0.12, name="Sun", color=GOLD)
    scene.add_attraction(gravitation)
    return scene


def three_body(nudge: float = 0.0) -> Scene:
    """Three equal masses chase each other round a figure of eight, with a period of 6.3259.

    This is the orbit of Moore, and of Chenciner and Montgomery. `nudge` moves one body along x.
    """
    (x, y), (vx, vy) = (0.97000436, -0.24308753), (0.466203685, 0.43236573)
    scene = Scene()
    scene.add_disks(
        [(x + checks.number(nudge, "nudge"), y), (-x, -y), (0, 0)],
        [(vx, vy), (vx, vy), (-2 * vx, -2 * vy)],
        radius=0.05,
        color=[ORANGE, BLUE, GREEN],
    )
    scene.add_attraction(1.0)
    return scene


def magnetic_field(strength: float = 2.0) -> Scene:
    """Unit charges circle in a uniform magnetic field, and skip along the wall of their ring.

    The red ones are positive, and the teal ones negative. They meet only by impacts.
    """
    strength = checks.number(strength, "strength")
    scene = Scene()
    scene.add_ring((0, 0), 3)
    for side, color in ((1, RED), (-1, TEAL)):
        disks = scene.add_disks(
            [(0.6 * side, 0.2), (1.2 * side, -1.1), (2.5 * side, 0.5)],
            [(0, 1.0), (1.5 * side, 0.3), (1.2 * side, 1.2)],
            radius=0.12,
            mass=[1, 2, 1],
            color=color,
        )
        constants = {"q": side, "B": strength}
        scene.add_field(force=("q*B*vy", "-q*B*vx"), constants=constants, disks=disks)
    return scene


def pool_shot(speed: float = 5.0, *, offset: float = 0.01, deceleration: float = 0.15) -> Scene:
    """`pool_break` on cloth: the balls lose a little at each impact, slow down and stop."""
    scene = pool_break(speed, offset=offset, restitution=0.93)
    scene.add_table_friction(deceleration)
    return scene
