"""The overlap of rigid bodies, from their positions and angles alone."""

from itertools import product
from typing import NamedTuple

import numpy as np
from engine_checks import obstacle_gaps
from numpy.linalg import norm
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from liberty.engine.drafting.hulls import size_of
from liberty.scene.plan import Arc, Outline, Wall, pivot_of

# An arc is taken as so many straight sides.
ARC_SIDES = 256


def rotated(points, angles):
    x, y, cosine, sine = points[..., 0], points[..., 1], np.cos(angles), np.sin(angles)
    return np.stack([cosine * x - sine * y, sine * x + cosine * y], axis=-1)


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def slops_of(scene):
    """Each body's and disk's own. A point's is infinite, since the other side's counts."""
    disks = scene._plan().disks
    sizes = [
        size_of(hull, radius) if hull else radius or np.inf
        for hull, radius in zip(disks.hull, disks.radius, strict=True)
    ]
    return scene.max_overlap * np.array(sizes)


class Sides(NamedTuple):
    """The sides of all outlines. A disk has one, of length 0."""

    starts: np.ndarray
    ends: np.ndarray
    owners: np.ndarray


def sides_of(scene):
    outlines = [np.array(h.corners if h else [(0.0, 0.0)]) for h in scene._plan().disks.hull]
    return Sides(
        np.concatenate(outlines),
        np.concatenate([np.roll(corners, -1, axis=0) for corners in outlines]),
        np.repeat(np.arange(len(outlines)), list(map(len, outlines))),
    )


def to_segment(points, starts, ends):
    span = ends - starts
    along = ((points - starts) * span).sum(-1) / np.maximum((span * span).sum(-1), 1e-300)
    return norm(points - starts - np.clip(along, 0, 1)[..., None] * span, axis=-1)


def between_segments(a, b, c, d):
    """If they cross, it is minus the least move that frees an end."""
    least = np.min([to_segment(a, c, d), to_segment(b, c, d)], axis=0)
    least = np.min([least, to_segment(c, a, b), to_segment(d, a, b)], axis=0)
    crosses = np.sign(cross(b - a, c - a)) * np.sign(cross(b - a, d - a)) < 0
    crosses &= np.sign(cross(d - c, a - c)) * np.sign(cross(d - c, b - c)) < 0
    return np.where(crosses, -least, least)


def depth_within(points, starts, ends):
    """How deep each point is in one outline, or 0."""
    points = points[:, None]
    turning = np.arctan2(
        cross(starts - points, ends - points), ((starts - points) * (ends - points)).sum(-1)
    )
    return to_segment(points, starts, ends).min(axis=1) * (abs(turning.sum(axis=1)) > np.pi)


def near_pairs(places, reaches, periodic):
    """Yields each pair whose circles overlap, and the shift that brings the second to the first."""
    present = np.flatnonzero(np.isfinite(places[:, 0]))
    tree = cKDTree(places[present])
    for shift in product(*[(-side, 0, side) if side else (0,) for side in periodic]):
        found = tree.sparse_distance_matrix(
            cKDTree(places[present] + shift), 2 * reaches.max(), output_type="ndarray"
        )
        a, b = present[found["i"]], present[found["j"]]
        is_near = (a < b) & (found["v"] < reaches[a] + reaches[b])
        for pair in zip(a[is_near].tolist(), b[is_near].tolist(), strict=True):
            yield *pair, shift


def line_of(obstacle):
    """The corners of an obstacle that has two sides, or None."""
    match obstacle:
        case Wall(start, end):
            return np.array([start, end])
        case Outline(vertices, closed):
            return np.array(vertices + vertices[:closed])
        case Arc(center, radius, start):
            angles = start + np.linspace(0, obstacle.span, ARC_SIDES + 1)
            return center + rotated(np.array([radius, 0.0]), angles)
    return None


def obstacle_depths(obstacle, starts, ends, radii):
    if (line := line_of(obstacle)) is None or obstacle.passes:
        return -obstacle_gaps(starts, radii, obstacle)
    reaches = (norm(ends - starts, axis=1) + radii)[:, None] + norm(np.diff(line, axis=0), axis=1)
    own, other = np.nonzero(cdist(starts, line[:-1]) < reaches)
    gaps = np.full(len(starts), np.inf)
    np.minimum.at(gaps, own, between_segments(starts[own], ends[own], line[other], line[other + 1]))
    sagitta = obstacle.radius * (obstacle.span / ARC_SIDES) ** 2 / 8 if type(obstacle) is Arc else 0
    return radii - gaps - sagitta


def deepest_overlap(sim, times, sizes):
    """As a share of the smaller size. Things that a bond joins are left out."""
    plan, sides, deepest = sim.scene._plan(), sides_of(sim.scene), 0.0
    disks, owners = plan.disks, sides.owners
    bonded = {*zip(plan.bonds.a, plan.bonds.b, strict=True)}
    rows, is_free = np.searchsorted(owners, range(len(sizes) + 1)), ~disks.fixed[owners]
    for time in times:
        places, angles = sim.positions(time), sim.angles(time)
        starts, ends = (places[owners] + rotated(each, angles[owners]) for each in sides[:2])
        for a, b, shift in near_pairs(places, disks.reach, plan.settings.periodic):
            is_grouped = disks.group[a] is not None and disks.group[a] == disks.group[b]
            if {(a, b), (b, a)} & bonded or is_grouped or (disks.fixed[a] and disks.fixed[b]):
                continue
            own = starts[rows[a] : rows[a + 1]], ends[rows[a] : rows[a + 1]]
            other = starts[rows[b] : rows[b + 1]] + shift, ends[rows[b] : rows[b + 1]] + shift
            gap = between_segments(own[0][:, None], own[1][:, None], *other).min()
            inside = max(depth_within(own[0], *other).max(), depth_within(other[0], *own).max())
            depth = disks.radius[a] + disks.radius[b] - (min(gap, -inside) if inside else gap)
            deepest = max(deepest, depth / min(sizes[a], sizes[b]))
        for obstacle, offset in zip(plan.obstacles, sim.obstacle_offsets(time), strict=True):
            pivot, angle = np.array(pivot_of(obstacle)), obstacle.spin * time
            local = (pivot + rotated(each - offset - pivot, -angle) for each in (starts, ends))
            depths = obstacle_depths(obstacle, *local, disks.radius[owners]) / sizes[owners]
            deepest = max(deepest, np.nanmax(depths[is_free], initial=0.0))
    return deepest
