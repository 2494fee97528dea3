"""The same pour in Box2D 3, at several steps."""

import math
from statistics import median
from types import SimpleNamespace

import numpy as np
import pyb2d3 as b2d
from _common import cpu, in_turns, judge, seconds_to, show
from _pymunk import LOOKS, OVERLAP, overlap

# Steps a second, and substeps in each.
LADDER = ((60, 4), (250, 4), (500, 4), (1000, 2), (2000, 2), (4000, 2), (8000, 2))
# Box2D's slop is 0.005 of its unit of length. This makes that 0.25% of the smallest radius.
SMALLEST_RADIUS = 2.0


class Twin:
    """Free disks or rectangles, and still planes, of one material with the stiffest contacts."""

    def __init__(self, plan):
        disks, settings = plan.disks, plan.settings
        self.scale = scale = SMALLEST_RADIUS / disks.reach.min()
        self.world = world = b2d.World(
            gravity=tuple(scale * np.array(settings.gravity)), maximum_linear_speed=1e6,
            restitution_threshold=0.1 * scale,
        )  # fmt: skip
        world.set_contact_tuning(1e9, 10.0, 3.0 * scale)  # it takes as much as its substep allows
        material = b2d.surface_material(
            friction=settings.friction, restitution=settings.restitution
        )
        self.bodies = []
        for k, hull in enumerate(disks.hull):
            body = world.create_dynamic_body(
                position=tuple(scale * disks.position[k]), rotation=disks.angle[k],
                linear_velocity=tuple(scale * disks.velocity[k]),
            )  # fmt: skip
            if hull:
                x, y = scale * np.max(hull.corners, axis=0)
                outline, area = b2d.box(hx=x, hy=y), 4 * x * y
            else:
                outline = b2d.circle(radius=scale * disks.radius[k])
                area = math.pi * (scale * disks.radius[k]) ** 2
            shape = b2d.shape_def(density=disks.mass[k] / area, material=material)
            body.create_shape(shape, outline)
            self.bodies.append(body)
        half = 2 * scale * np.ptp(disks.position)
        for plane in plan.obstacles:  # as a thick box, which nothing can pass
            normal = np.array(plane.normal) / math.hypot(*plane.normal)
            body = world.create_static_body(
                position=tuple(scale * (plane.point - normal)), rotation=math.atan2(*normal[::-1])
            )
            body.create_shape(b2d.shape_def(material=material), b2d.box(hx=scale, hy=half))

    def run(self, steps, rate, substeps):
        for _ in range(steps):
            self.world.step(1 / rate, substeps)

    def positions(self):
        return np.array([tuple(body.position) for body in self.bodies]) / self.scale

    def followed(self, scene, rate, substeps):
        """Answers as a simulation of the scene does, if the times come in order."""
        steps = 0

        def positions(time):
            nonlocal steps
            self.run(round(time * rate) - steps, rate, substeps)
            steps = round(time * rate)
            return self.positions()

        return SimpleNamespace(
            scene=scene,
            positions=positions,
            angles=lambda _: np.array([body.angle for body in self.bodies]),
            obstacle_offsets=lambda _: np.zeros((len(scene._plan().obstacles), 2)),
        )


def deepest(plan, until, rate, substeps):
    twin, steps, worst = Twin(plan), max(rate // LOOKS, 1), 0.0
    for _ in range(round(until * rate / steps)):
        twin.run(steps, rate, substeps)
        worst = max(worst, overlap(plan, twin.positions()))
    twin.world.destroy()
    return worst


def seconds_at(plan, until, rate, substeps):
    twin = Twin(plan)
    seconds = cpu(twin.run, round(until * rate), rate, substeps)
    twin.world.destroy()
    return seconds


def race(options, scene, until):
    """Climbs the ladder until the overlap is small enough, and times all its rungs in turns."""
    plan, depths, sides = scene._plan(), {}, {"Liberty": lambda: seconds_to(scene, until)}
    for rung in LADDER:
        depth = deepest(plan, until, *rung)
        name = f"Box2D, {rung[0]:,} steps of {rung[1]}: overlap {depth:.1%}"
        depths[name], sides[name] = depth, lambda rung=rung: seconds_at(plan, until, *rung)
        if depth <= OVERLAP:
            break
    samples = in_turns(sides, options.rounds)
    for name, seconds in samples.items():
        show(name, seconds, "s")
    own, *_ = costs = [median(seconds) for seconds in samples.values()]
    if depth <= OVERLAP:
        judge("Liberty / Box2D, at equal overlap", own / costs[-1], most=1)
    else:
        print("  Box2D is not good enough at any step of the ladder")
    at_equal_cost = np.exp(np.interp(np.log(own), np.log(costs[1:]), np.log([*depths.values()])))
    judge("Box2D's overlap at equal cost, %", 100 * at_equal_cost)
