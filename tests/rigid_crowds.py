"""Gases and heaps of rigid bodies, for tests and benchmarks."""

import numpy as np

from liberty import Scene

ELL = np.array([(0, 0), (0.7, 0), (0.7, 0.25), (0.25, 0.25), (0.25, 0.7), (0, 0.7)]) - 0.3
TRIANGLE = np.array([(-0.45, -0.25), (0.5, -0.2), (0, 0.5)])


def add_mixed(scene, kind, place, **given):
    """One of six shapes, each of which lies within 0.62 of its place."""
    half = np.array([0.4, 0])
    match kind % 6:
        case 0:
            scene.add_rectangle(place, (0.8, 0.5), **given)
        case 1:
            scene.add_capsule(place - half, place + half, radius=0.15, **given)
        case 2:
            scene.add_body(place + TRIANGLE, radius=0.05, **given)
        case 3:
            scene.add_body(place + ELL, **given)
        case 4:
            scene.add_capsule(place - 1.4 * half, place + 1.4 * half, radius=0, **given)
        case _:
            scene.add_rectangle(place, (0.6, 0.6), **given)


def gas_on_a_lattice(count, spacing, add, seed=0):
    """An elastic periodic gas that starts with no spin. `add` is called as `add_mixed` is."""
    rng, columns = np.random.default_rng(seed), int(np.ceil(count**0.5))
    scene = Scene(periodic=(columns * spacing,) * 2)
    velocities = rng.normal(size=(count, 2))
    for k, velocity in enumerate(velocities - velocities.mean(axis=0)):
        place = spacing * (np.array(divmod(k, columns)) + 0.5)
        add(scene, k, place, velocity=velocity, angle=rng.uniform(0, 7))
    return scene


def mixed_gas(count, seed=0):
    return gas_on_a_lattice(count, 1.4, add_mixed, seed)


def gas_of_squares(count, packing=0.3):
    def add(scene, _, place, **given):
        scene.add_rectangle(place, (1, 1), **given)

    return gas_on_a_lattice(count, packing**-0.5, add)


def pour_of_boxes(count, seed=0):
    """Boxes with sides from 0.14 to 0.2 fall into a bin of three planes."""
    rng, columns = np.random.default_rng(seed), int(count**0.5)
    scene = Scene((0, -9.81), restitution=0.3, friction=0.5)
    for point, normal in [((0, 0), (0, 1)), ((0, 0), (1, 0)), ((0.32 * columns, 0), (-1, 0))]:
        scene.add_plane(point, normal)
    for k in range(count):
        place = 0.16 + 0.32 * (k % columns), 0.3 + 0.32 * (k // columns)
        size, velocity = rng.uniform(0.14, 0.2, 2), 0.3 * rng.normal(size=2)
        scene.add_rectangle(place, size, velocity, angle=rng.uniform(0, 3))
    return scene
