"""Measures of a run that use nothing of the engine but its answers."""

import numpy as np
from matplotlib.path import Path
from numpy.linalg import norm

from liberty.scene.plan import Arc, Box, Outline, Plane, Ring, Wall


def pair_gaps(positions, radii, periodic=(None, None)):
    """The gap of every pair at one time, and the pairs' radius sums."""
    a, b = np.triu_indices(len(radii), 1)
    apart = positions[a] - positions[b]
    for axis, period in enumerate(periodic or ()):
        if period:
            apart[:, axis] -= period * np.rint(apart[:, axis] / period)
    return norm(apart, axis=1) - radii[a] - radii[b], radii[a] + radii[b]


def distances_to(positions, start, end):
    span = np.subtract(end, start)
    along = np.clip((positions - start) @ span / (span @ span), 0, 1)
    return np.hypot(*(positions - start - along[:, None] * span).T)


def obstacle_gaps(positions, radii, obstacle):
    """An outline is taken for a container, and so is the whole circle of an arc."""
    match obstacle:
        case _ if obstacle.passes:
            return np.full(len(positions), np.inf)
        case Box(lower, upper):
            return np.minimum(positions - lower, upper - positions).min(axis=1) - radii
        case Ring(center, radius) | Arc(center, radius):
            return radius - norm(positions - center, axis=1) - radii
        case Plane(point, normal):
            return (positions - point) @ normal / norm(normal) - radii
        case Wall(start, end):
            return distances_to(positions, start, end) - radii
        case Outline(vertices):
            sides = zip(vertices, np.roll(vertices, 1, axis=0), strict=True)
            nearest = np.min([distances_to(positions, *side) for side in sides], axis=0)
            return np.where(Path(vertices).contains_points(positions), nearest, -nearest) - radii


def deepest_overlap(sim, times, sizes=None):
    """Among disks that are not both fixed nor in one solid, and of movable disks with obstacles.

    With a size for each disk, it is a share of the smaller one.
    """
    plan = sim.scene._plan()
    radii, fixed = plan.disks.radius, plan.disks.fixed
    sizes = np.ones(len(radii)) if sizes is None else sizes
    a, b = np.triu_indices(len(radii), 1)
    bonded = np.zeros((len(radii),) * 2, bool)
    bonded[plan.bonds.a, plan.bonds.b] = bonded[plan.bonds.b, plan.bonds.a] = True
    solid = pair_gaps(plan.disks.position, (1 + 1e-9) * radii)[0] < 0
    is_overlapping = pair_gaps(plan.disks.position, (1 - 1e-9) * radii)[0] < 0
    in_solid = np.isin(range(len(radii)), [a[is_overlapping], b[is_overlapping]]) & bonded.any(
        axis=0
    )
    bonded[a, b] |= solid & in_solid[a] & in_solid[b]
    can_meet, deepest = ~(fixed[a] & fixed[b] | bonded[a, b]), 0.0
    smaller = smaller_sizes(radii, sizes, a, b)
    for positions, offsets in zip(sim.positions(times), sim.obstacle_offsets(times), strict=True):
        gaps = [(pair_gaps(positions, radii, plan.settings.periodic)[0] / smaller)[can_meet]]
        for obstacle, offset in zip(plan.obstacles, offsets, strict=True):
            gaps.append((obstacle_gaps(positions - offset, radii, obstacle) / sizes)[~fixed])
        deepest = max(deepest, -np.nanmin(np.concatenate(gaps), initial=0.0))
    return deepest


def smaller_sizes(radii, sizes, a, b):
    """A point's size counts only against another point."""
    real = np.where(radii > 0, sizes, np.inf)
    smaller = np.minimum(real[a], real[b])
    return np.where(smaller < np.inf, smaller, sizes[a])


def slops_of(scene):
    """Each disk's own. A point's is at most this."""
    radii, places = scene.radii, scene._plan().disks.position
    extent = np.ptp(np.vstack([places, np.zeros(scene.dimensions)]), axis=0).max()
    return scene.max_overlap * np.where(radii > 0, radii, radii.max() or extent)


def overlap_in_slops(sim, times):
    return deepest_overlap(sim, times, slops_of(sim.scene))


def scatter(rng, radii, lower, upper, is_clear=lambda point, radius: True):
    """Positions in a box at which no two disks overlap. Disks that find none are left out."""
    points, kept = np.empty((0, len(lower))), []
    for radius in radii:
        for _ in range(200):
            point = rng.uniform(np.add(lower, radius), np.subtract(upper, radius))
            if (
                is_clear(point, radius)
                and (norm(points - point, axis=1) > np.add(kept, radius)).all()
            ):
                points = np.vstack([points, point])
                kept.append(radius)
                break
    return points, np.array(kept)


def upward_crossings(times, values):
    """The times at which sampled values rise through 0."""
    rows = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    share = values[rows] / (values[rows] - values[rows + 1])
    return times[rows] + share * (times[rows + 1] - times[rows])


def beyond(bounds, figures):
    """The figures of an audit that break their bounds, as NaN does."""
    return {name: value for name, value in figures.items() if not value <= bounds[name]}
