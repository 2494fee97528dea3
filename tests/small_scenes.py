"""Scenes of piles and bonds that tests and benchmarks share, and what they ask of them."""

import math

import numpy as np

from liberty import Scene, Simulation

G = 9.81


def floored(**settings):
    scene = Scene((0, -G), **settings)
    scene.add_plane((0, 0), (0, 1))
    return scene


def is_still(sim, start, stop):
    return (
        np.array_equal(sim.positions(start), sim.positions(stop)) and not sim.velocities(stop).any()
    )


def floor_force(sim, t):
    contacts = sim.contacts(t)
    on_obstacles = contacts[contacts["b"] == -1]
    normal, rubbing = on_obstacles["normal"], on_obstacles["friction"]
    return -(on_obstacles["force"] * normal[:, 1] + rubbing * normal[:, 0]).sum()


def oscillator(stiffness, stretch=0.1, gravity=(0, 0), **spring):
    scene = Scene(gravity)
    scene.add_disk((0, 0), radius=0.1, fixed=True)
    scene.add_disk((0, -1 - stretch), radius=0.1)
    scene.add_spring(0, 1, stiffness=stiffness, length=1, **spring)
    return Simulation(scene)


def pendulum(angle, radius=0.1, bond="add_rod", speed=0.0):
    scene = Scene((0, -G))
    scene.add_disk((0, 0), radius=radius, fixed=True)
    scene.add_disk((math.sin(angle), -math.cos(angle)), (speed, 0), radius=radius)
    getattr(scene, bond)(0, 1)
    return Simulation(scene)


def hanging_chain(stiffness, breaks_at=None, force=None):
    scene = Scene((0, -G) if force is None else (0, 0))
    scene.add_disk((0, 0), radius=0.05, fixed=True)
    below = np.arange(50, 0, -1)
    sag = np.cumsum(below * G / stiffness) if stiffness and stiffness < 1e5 else 0
    heights = -0.2 * np.arange(1, 51) - 0.9 * sag
    scene.add_disks(np.column_stack([np.zeros(50), heights]), radius=0.05, force=force)
    for link in range(50):
        bond = {"length": 0.2, "breaks_at": breaks_at if link == 10 else None}
        if stiffness:
            scene.add_spring(
                link, link + 1, stiffness=stiffness, damping=20 * stiffness**0.5, **bond
            )
        else:
            scene.add_rod(link, link + 1, **bond)
    return Simulation(scene), below * G


def flywheel(rim, is_fixed=True):
    """A hub with a spoke to each disk of the rim, and rods round that, at 10 radians a second."""
    angles = np.arange(rim) * math.tau / rim
    out = np.column_stack([np.cos(angles), np.sin(angles)]) * rim / 17
    scene = Scene()
    hub = scene.add_disk((0, 0), radius=0.1, fixed=is_fixed)
    disks = scene.add_disks(out, 10 * out[:, ::-1] * (-1, 1), radius=0.1)
    scene.add_rods(np.full(rim, hub), disks)
    scene.add_rods(disks, np.roll(disks, 1))
    return scene


def mesh(stiffness, side=20, seed=None, gravity=G, velocities=None, lossy=True, **bond):
    scene = Scene((0, -gravity), restitution=0.5 if lossy else 1, friction=0.3 * lossy)
    if gravity:
        scene.add_plane((0, 0), (0, 1))
    ids = np.arange(side * side).reshape(side, side)
    grid = np.column_stack([ids.ravel() % side, ids.ravel() // side])
    scene.add_disks(0.2 * grid + (0, 1.1), velocities, radius=0.1)
    pairs = [(ids[:, :-1], ids[:, 1:]), (ids[:-1], ids[1:])]
    pairs += [(ids[:-1, :-1], ids[1:, 1:]), (ids[:-1, 1:], ids[1:, :-1])]
    a, b = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in (0, 1))
    order = np.arange(len(a)) if seed is None else np.random.default_rng(seed).permutation(len(a))
    if stiffness:
        scene.add_springs(a[order], b[order], stiffness=stiffness, **bond)
    else:
        scene.add_rods(a[order], b[order], **bond)
    return scene
