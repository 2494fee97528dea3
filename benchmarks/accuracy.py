"""Prints the errors in the tables of docs/accuracy.md.

The scenes are those of the tests, with default settings. Nothing is timed, so every machine
prints the same figures. `python benchmarks/accuracy.py bonds` prints those of one page, and
`--quick` the first row of each kind.
"""

import json
import math
import sys
from itertools import islice
from pathlib import Path

import mpmath
import numpy as np

from liberty import Scene, Simulation, scenes

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.append(str(TESTS))

from engine_checks import deepest_overlap  # noqa: E402
from random_scenes import bonded_scene, conservative_scene  # noqa: E402
from small_scenes import (  # noqa: E402
    G,
    floor_force,
    floored,
    flywheel,
    hanging_chain,
    mesh,
    oscillator,
    pendulum,
)

QUICK = "--quick" in sys.argv


def off(found, expected):
    """The largest relative error."""
    return float(np.abs(np.divide(found, expected) - 1).max())


def still_from(sim, stop):
    """The time, to a tenth, from which 95% of the disks stand still."""
    times = np.arange(0, stop, 0.1)
    moving = np.flatnonzero(sim.velocities(times).any(axis=2).mean(axis=1) > 0.05)
    if len(moving) == 0:
        return "the start"
    return f"t = {times[moving[-1]] + 0.1:.1f}" if moving[-1] < len(times) - 1 else "never"


def lone_disks():
    scene = floored(restitution=0.5)
    scene.add_disk((0, 1.1), radius=0.1)
    expected = math.sqrt(2 / G) * (3 - 2 * 0.5 ** np.arange(6))
    error = off(Simulation(scene).impacts(0, 2)["time"][:6], expected)
    yield "A dropped ball, restitution 0.5", "Times of six bounces", f"{error:.0e}"

    errors = []
    for angle, friction in ((0.35, 0.5), (0.9, 0.3)):
        sin, cos = math.sin(angle), math.cos(angle)
        scene = Scene((0, -G), friction=friction)
        scene.add_plane((0, 0), (sin, cos))
        scene.add_disk((0.1 * sin, 0.1 * cos), radius=0.1)
        expected = G * max(2 / 3 * sin, sin - friction * cos)
        errors.append(off(np.hypot(*Simulation(scene).velocities(3, 0)), 3 * expected))
    yield "Rolling, and sliding, down a slope", "Acceleration", f"{max(errors):.1g}"

    scene = floored(friction=0.5, rolling_resistance=0.05)
    scene.add_disk((0, 0.1), (2, 0), radius=0.1, spin=-20)
    error = off(Simulation(scene).positions(1e9, 0)[0], 3 / (0.05 * G))
    yield "Rolling against resistance", "Stopping distance", f"{error:.1g}"

    scene, (sin, cos) = Scene((0, -G), friction=0.8), (math.sin(0.3), math.cos(0.3))
    scene.add_plane((0, 0), (sin, cos))
    axles = 0.1 * np.array([sin, cos]) + np.outer([0, 0.6], [cos, -sin])
    scene.add_rod(*scene.add_disks(axles, radius=0.1, wheel=True))
    error = off(np.hypot(*Simulation(scene).velocities(3, 0)), 2 * G * sin)
    yield "Two wheels on a rod, down a slope", "Speed at t = 3", f"{error:.0e}"

    scene = Scene((0, -G), restitution=0)
    scene.add_disk((0, 0), radius=1, fixed=True)
    scene.add_disk((1.1 * math.sin(0.01), 1.1 * math.cos(0.01)), radius=0.1)
    cos = 2 / 3 * math.cos(0.01)  # where it leaves
    error = off(Simulation(scene).velocities(2.5, 1)[0], cos * math.sqrt(1.1 * G * cos))
    yield "Sliding off a fixed disk", "Sideways speed afterwards", f"{error:.0e}"

    scene = Scene((0, -G), restitution=0.5)
    scene.add_ring((0, 0), 1.1)
    scene.add_disk((math.sin(1.2), -math.cos(1.2)), radius=0.1)
    error = np.ptp(Simulation(scene).energy(np.linspace(0, 100, 500))) / G
    yield "A bead in a smooth bowl of radius R", "Range of energy to t = 100", f"{error:.0e} mgR"


def piles():
    cases = {}
    for count in (20, 100):
        cases[f"A column of {count}"] = scene = floored(restitution=0.5)
        scene.add_disks([(0, 0.1 + 0.2 * k) for k in range(count)], radius=0.1)
    cases["Mass 100 dropped on mass 1"] = scene = floored(restitution=0.3)
    scene.add_disks([(0, 0.1), (0, 0.8)], radius=0.1, mass=[1, 100])
    cases |= {"`pyramid(10)`": scenes.pyramid(10), "`pour(200)`": scenes.pour(200)}
    for name, scene in cases.items():
        sim = Simulation(scene)
        overlap = deepest_overlap(sim, np.linspace(0, 6, 300), scene.radii)
        rest = still_from(sim, 20)
        load = off(floor_force(sim, 20), scene.masses.sum() * G)
        yield name, f"{overlap:.2%} of r", f"{load:.0e}", rest


def energy_range(scene, stop):
    """As a share of the greatest kinetic energy."""
    parts = Simulation(scene).energy(np.linspace(0, stop, 1000), parts=True)
    return np.ptp(sum(parts)) / parts.kinetic.max()


def fields():
    errors = []
    for case in json.loads((TESTS / "data" / "forces.json").read_text()):
        found = Simulation(Scene.from_dict(case["scene"])).positions(case["time"])
        errors.append(np.abs(found - case["positions"]).max() / np.abs(case["positions"]).max())
    yield f"{len(errors)} scenes integrated in 80-bit floats", "Positions", f"{max(errors):.0e}"

    scene, terminal = Scene((0, -G)), math.sqrt(G / 0.1)
    scene.add_disk((0, 0), radius=0.1)
    scene.add_drag(quadratic=0.1)
    fallen = terminal**2 / G * math.log(math.cosh(5 * G / terminal))
    error = off(Simulation(scene).positions(5, 0)[1], -fallen)
    yield "A fall with quadratic drag", "Distance at t = 5", f"{error:.0e}"

    for eccentricity in (0.5, 0.99):
        scene, far = Scene(), 1 + eccentricity
        scene.add_disk((far, 0), (0, math.sqrt((1 - eccentricity) / far)), radius=1e-3)
        scene.add_attractor((0, 0), 1)
        error = math.dist(Simulation(scene).positions(100 * math.tau, 0), (far, 0))
        yield (
            f"An orbit of eccentricity {eccentricity}",
            "Position after 100 periods",
            f"{error:.0e}",
        )

    scene = Scene()
    scene.add_disk((0, 0), (3, 0), radius=0.1)
    scene.add_table_friction(0.7)
    error = off(Simulation(scene).positions(1e9, 0)[0], 9 / 1.4)
    yield "A disk on a table", "Stopping distance", f"{error:.0e}"
    error = max(energy_range(conservative_scene(seed), 20) for seed in range(200))
    yield "200 random elastic scenes in fields", "Range of energy to t = 20", f"{error:.0e}"


def springs():
    errors = []
    for stiffness in (1, 1e2, 1e4, 1e6, 5e7):
        rate = 0.05 * math.sqrt(stiffness)
        late = 5 * math.tau / math.sqrt(stiffness - rate * rate)
        stretch = -1 - oscillator(stiffness, damping=2 * rate).positions(late, 1)[1]
        errors.append(off(stretch, 0.1 * math.exp(-rate * late)))
    yield "A damped spring, k/m from 1 to 5e7", "Stretch after five periods", f"{max(errors):.0e}"

    def potential(d):
        return 100 * (mpmath.log(d) + 1 / d - 1)

    with mpmath.workdps(30):
        top = potential(mpmath.mpf(4))
        near = mpmath.findroot(lambda d: potential(d) - top, (0.1, 0.99), solver="anderson")
        half = mpmath.quad(lambda d: abs(2 * (top - potential(d))) ** -0.5, [near, 1, 4])
    sim, late = oscillator(100, 3, law="inverse"), 20 * float(half)
    error = abs(sim.velocities(late, 1)[1] / sim.bond_forces(late)[0]) / late
    yield "The inverse law, from 4 lengths", "Period", f"{error:.0e}"


def rods():
    late = 10.25 * 4 / math.sqrt(G) * float(mpmath.ellipk(mpmath.sin(mpmath.mpf(1.4)) ** 2))
    sim = pendulum(2.8)
    error = abs(sim.positions(late, 1)[0] / sim.velocities(late, 1)[0]) / late
    yield "A rod pendulum from 2.8 radians", "Period", f"{error:.0e}"
    for name in ("double_pendulum", "hung_cradle"):
        error = energy_range(getattr(scenes, name)(), 1000)
        yield f"`{name}()`", "Range of energy to t = 1,000", f"{error:.0e}"
    error = max(energy_range(bonded_scene(seed), 20) for seed in range(200))
    yield "200 random elastic scenes of small bodies", "Range of energy to t = 20", f"{error:.0e}"
    for name, stiffness in (("rods", None), ("springs, k/m = 1e6", 1e6)):
        sim, weights = hanging_chain(stiffness)
        yield (
            f"A hanging chain of 50 {name}",
            "Tensions",
            f"{off(sim.bond_forces(20), weights):.0e}",
        )


def large_bodies():
    error = energy_range(mesh(1e4, lossy=False), 6)
    yield (
        "An elastic block of 400 disks, k/m = 1e4",
        "Range of energy in five bounces",
        f"{error:.0e}",
    )
    error = energy_range(flywheel(1000), math.tau)
    yield "A flywheel of 1,000 disks and rods", "Range of energy in 10 turns", f"{error:.0e}"


def meshes():
    for stiffness in (1e2, 1e4, 1e6, 1e12, None):
        energy = Simulation(mesh(stiffness, seed=1)).energy(np.linspace(0, 2, 400))
        velocities = np.random.default_rng(0).normal(size=(64, 2))
        free = Simulation(mesh(stiffness, 8, gravity=0, velocities=velocities))
        kept = free.energy(3) / (0.5 * (velocities**2).sum())
        name = f"{stiffness:.0e}" if stiffness else "Rods"
        yield name, f"{energy.max() / energy[0] - 1:.2%}", f"{kept:.1%}"


def print_table(header, *sources):
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for rows in sources:
        for row in islice(rows, 1 if QUICK else None):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    wanted = [word for word in sys.argv[1:] if word != "--quick"] or ["fields", "contact", "bonds"]
    if "fields" in wanted:
        print_table(("Scene", "Quantity", "Error"), fields())
    if "contact" in wanted:
        print_table(("Scene", "Quantity", "Error"), lone_disks())
        print_table(("Scene", "Deepest overlap", "Error of the load", "Still from"), piles())
    if "bonds" in wanted:
        print_table(("Scene", "Quantity", "Error"), springs(), rods(), large_bodies())
        print_table(("k/m", "Dropped: most energy gained", "Free: energy kept"), meshes())
