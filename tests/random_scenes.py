"""Seeded random scenes that mix the features."""

import numpy as np
from engine_checks import obstacle_gaps, scatter

from liberty import Scene


def is_clear_of(scene, margin=1e-3):
    obstacles = scene._plan().obstacles
    return lambda point, radius: all(
        obstacle_gaps(point[None], radius, item)[0] > margin for item in obstacles
    )


def lively_scene(seed):
    """Elastic disks of very mixed sizes, in any container or none, under any forces."""
    rng = np.random.default_rng(seed)
    region = ["open", "box", "ring", "periodic", "strip"][seed % 5]
    forces = ["none", "gravity", "none", "constant", "cubic"][seed // 5 % 5]
    periodic = {"periodic": (10, 10), "strip": (10, None)}.get(region)
    scene = Scene((0.3, -1) if forces == "gravity" else (0, 0), periodic=periodic)
    if region == "box":
        scene.add_box((0, 0), (10, 10))
    elif region == "ring":
        scene.add_ring((5, 5), 5.5)
    elif region == "strip":
        scene.add_plane((0, 0), (0, 1), velocity=(0, 0.02))
        scene.add_plane((0, 10), (0, -1))
    for _ in range(rng.choice([0, 2, 30])):
        start = rng.uniform(0, 10, 2)
        scene.add_wall(start, start + rng.normal(size=2) * 0.5)
    radii = np.sort(0.02 * 60 ** rng.uniform(0, 1, 70) ** 2)[::-1] * (rng.uniform(size=70) > 0.1)
    positions, radii = scatter(rng, radii, (0, 0), (10, 10), is_clear_of(scene))
    count, terms = len(radii), {"constant": 1, "cubic": 4}.get(forces, 0)
    fixed = rng.uniform(size=count) < 0.1
    velocities = (
        rng.normal(size=(count, 2)) * 10 ** rng.uniform(-1, 1, (count, 1)) * ~fixed[:, None]
    )
    force = rng.normal(size=(count, terms, 2)) * 0.2 ** np.arange(terms)[:, None] if terms else None
    masses = 10 ** rng.uniform(-0.5, 1, count)
    scene.add_disks(positions, velocities, radius=radii, mass=masses, force=force, fixed=fixed)
    return scene


def settling_scene(seed):
    """Disks of any material that fall into a wedge, a funnel, a bowl or onto the ends of walls."""
    rng = np.random.default_rng(seed)
    restitution = rng.choice([0.0, 1.0, *rng.uniform(0, 1, 4)])
    scene = Scene(
        (0, -9.81), restitution=restitution, friction=rng.choice([0.0, *rng.uniform(0, 1.2, 3)])
    )
    scene.add_box((-2, -3), (2, 4))
    shape = seed % 4
    if shape == 0:
        for side in (-1, 1):
            scene.add_plane((0, -2.5), (side, rng.uniform(0.15, 1.5)))
    elif shape == 1:
        gap = rng.uniform(0.05, 0.6)
        for side in (-1, 1):
            scene.add_wall((2 * side, 0.5), (gap * side, -rng.uniform(0, 1.5)))
    elif shape == 2:
        scene.add_ring((0, 0.5), 2.0)
    else:
        for _ in range(8):
            start = rng.uniform((-2, -3), (2, 0))
            scene.add_wall(start, start + rng.normal(size=2) * 0.6)
    smallest = 0.05
    radii = np.sort(smallest * rng.choice([2, 10]) ** rng.uniform(0, 1, rng.integers(5, 50)))[::-1]
    positions, radii = scatter(rng, [*radii, smallest], (-2, -1), (2, 4), is_clear_of(scene))
    velocities = rng.normal(size=positions.shape)
    scene.add_disks(positions, velocities, radius=radii, mass=(radii / smallest) ** 2)
    return scene


def field_scene(seed):
    """A `lively_scene` in one or two fields that leave no contact to last."""
    rng, scene = np.random.default_rng(seed), lively_scene(seed)
    some = np.flatnonzero(rng.uniform(size=scene.count) < 0.6)
    adders = [
        lambda: scene.add_drag(*rng.uniform(0, 0.05, 2), wind=rng.normal(size=2), disks=some),
        lambda: scene.add_field(potential="mass*((x - 5)**2 + (y - 5)**2)/10"),
        lambda: scene.add_field(force=("3*mass*vy", "-3*mass*vx"), disks=some),
        lambda: scene.add_field(force=("sin(2*y + t)", "cos(x)*exp(-vx*vx)")),
        lambda: scene.add_attractor((5, -4), 30),
        lambda: scene.add_attraction(0.02, disks=some[scene.radii[some] > 0][:8]),
    ]
    for kind in rng.choice(len(adders) - bool(scene.periodic), 2):
        adders[kind]()
    return scene


def conservative_scene(seed):
    """A dozen elastic disks in a ring, in a well, a magnetic field and each other's attraction."""
    rng, scene = np.random.default_rng(seed), Scene((0, -(seed % 2)))
    scene.add_ring((0, 0), 6)
    positions, radii = scatter(rng, rng.uniform(0.1, 0.6, 12), (-4, -4), (4, 4))
    masses = 10 ** rng.uniform(-1, 1, len(radii))
    scene.add_disks(positions, 3 * rng.normal(size=positions.shape), radius=radii, mass=masses)
    constants = dict(zip("abc", rng.normal(size=3), strict=True))
    scene.add_field(potential="mass*(a*cos(x + y*y/4) + b*exp(-x*x))", constants=constants)
    scene.add_field(force=("c*vy", "-c*vx"), constants=constants)
    scene.add_attraction(rng.normal() / 4)
    return scene


def bonded_scene(seed, restitution=1.0, friction=0.0, kinds=("rod", "linear", "inverse")):
    """Small bodies, some of them hung, fly about in a box among free disks."""
    rng = np.random.default_rng(seed)
    scene = Scene((0, -2 * (seed % 2)), restitution=restitution, friction=friction)
    scene.add_box((0, 0), (8, 8))
    positions, radii = scatter(rng, rng.uniform(0.15, 0.4, 16), (0, 1), (8, 8))
    fixed = np.arange(len(radii)) < seed % 3
    velocities, masses = rng.normal(size=positions.shape) * 2, 10 ** rng.uniform(-1, 1, len(radii))
    scene.add_disks(positions, velocities * ~fixed[:, None], radius=radii, mass=masses, fixed=fixed)
    # Each bond joins two that are not yet joined, so no body locks itself.
    labels = np.where(fixed, 0, np.arange(len(radii)))
    for a in rng.permutation(len(radii))[:10]:
        distances = np.hypot(*(positions - positions[a]).T)
        b, kind = np.argmin(np.where(labels == labels[a], np.inf, distances)), rng.choice(kinds)
        labels[labels == labels[b]] = labels[a]
        if kind == "rod":
            scene.add_rod(a, b)
        elif kind == "rope":
            scene.add_rope(a, b, length=1.2 * distances[b])
        else:
            scene.add_spring(a, b, stiffness=10 ** rng.uniform(1.5, 3), law=str(kind))
    return scene
