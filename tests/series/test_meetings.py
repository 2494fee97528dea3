"""Times of impact on series against mpmath, and random scenes in which nothing may tunnel."""

from itertools import pairwise

import mpmath
import numpy as np
import pytest
from engine_checks import deepest_overlap
from random_scenes import bonded_scene, conservative_scene, field_scene
from tiers import first

from liberty import Scene, Simulation


@pytest.fixture(autouse=True)
def forty_digits():
    with mpmath.workdps(40):
        yield


class Orbit:
    """A disk of mass m under the force -k·z - (b + i·w)·v, with z and v as complex numbers."""

    def __init__(self, position, velocity, mass, k, b, w):
        self.position, self.velocity, self.mass = position, velocity, mass
        z, v, slope = mpmath.mpc(*position), mpmath.mpc(*velocity), mpmath.mpc(b, w)
        root = mpmath.sqrt(slope**2 - 4 * mpmath.mpf(k) * mass)
        self.rates = first, second = [(sign * root - slope) / (2 * mass) for sign in (1, -1)]
        self.sizes = (v - second * z) / (first - second), (first * z - v) / (first - second)

    def at(self, t, order=0):
        parts = zip(self.sizes, self.rates, strict=True)
        return sum(size * rate**order * mpmath.exp(rate * t) for size, rate in parts)


def first_root(gap, times):
    """Among these times, which must include those at which the gap is least."""
    for early, late in pairwise(times):
        if gap(late) < 0:
            return float(mpmath.findroot(gap, (early, late), solver="anderson", tol=1e-60))
    return None


def minima_of(distance, slope, times):
    """The times of the minima in between, the lowest first."""
    signs = [slope(t) for t in times]
    spans = [(times[i], times[i + 1]) for i in range(len(times) - 1) if signs[i] < 0 < signs[i + 1]]
    return sorted((mpmath.findroot(slope, span, solver="anderson") for span in spans), key=distance)


@pytest.mark.parametrize("depth", first(2, [1e-11, -1e-11, 0.3, 1e-4, 1e-8, -1e-8]))
@pytest.mark.parametrize("other", ["disk", "fixed disk", "plane", "wall", "ring"])
def test_impacts_and_grazes_come_when_they_should(other, depth):
    rng, compared = np.random.default_rng(len(other)), 0
    for _ in range(6):
        field = dict(k=rng.uniform(0.5, 3), b=rng.uniform(0, 0.1), w=rng.normal())
        a, b = (Orbit(*rng.normal(size=(2, 2)), rng.uniform(0.5, 2), **field) for _ in range(2))
        times = [mpmath.mpf(t) for t in np.linspace(0, 12, 241)]

        def line(t, order=0, a=a, b=b):
            still = mpmath.mpc(*b.position) * (order == 0) if other == "fixed disk" else 0
            return a.at(t, order) - (b.at(t, order) if other == "disk" else still)

        def distance(t):
            if other in ("plane", "wall"):
                return line(t).imag + 9
            return 9 - abs(line(t)) if other == "ring" else abs(line(t))

        minima = minima_of(distance, lambda t: mpmath.diff(distance, t), times)
        nearest = minima[0]
        room = float(min(distance(0), distance(12)) - distance(nearest))
        if room < 0.01:
            continue
        radius = float(distance(nearest) + depth * min(room, 1))
        scene = Scene()
        scene.add_disk(a.position, a.velocity, radius=radius, mass=a.mass)
        if "disk" in other:
            is_fixed = other == "fixed disk"
            scene.add_disk(
                b.position, b.velocity * (not is_fixed), radius=0, mass=b.mass, fixed=is_fixed
            )
        elif other == "ring":
            scene.add_ring((0, 0), 9)
        else:
            scene.add_plane((0, -9), (0, 1)) if other == "plane" else scene.add_wall(
                (-50, -9), (50, -9)
            )
        scene.add_field(force=("-k*x - b*vx + w*vy", "-k*y - b*vy - w*vx"), constants=field)
        expected = first_root(lambda t, radius=radius: distance(t) - radius, sorted(times + minima))
        found = Simulation(scene).impacts(0, 12 if expected is None else expected + 1e-3)["time"]
        assert (expected is None) == (depth < 0) == (len(found) == 0)
        if expected is not None:
            # A rounding of the gap moves a near-double root by that over the root of the depth.
            assert found[0] == pytest.approx(expected, abs=5e-14 / (depth * min(room, 1)) ** 0.5)
        compared += 1
    assert compared >= 2


@pytest.mark.parametrize("seed", first(4, range(30)))
def test_nothing_overlaps_in_random_fields(seed):
    sim = Simulation(field_scene(seed))
    assert deepest_overlap(sim, np.linspace(0, 4, 300)) < 1e-11
    assert sim.stats.impacts > 0


@pytest.mark.parametrize("seed", first(4, range(20)))
@pytest.mark.parametrize("build", [bonded_scene, conservative_scene])
def test_random_elastic_scenes_keep_their_energy_and_never_overlap(build, seed):
    scene, times = build(seed), np.linspace(0, 6, 300)
    sim = Simulation(scene)
    parts = sim.energy(times, parts=True)
    assert np.ptp(sum(parts)) < 1e-11 * parts.kinetic.max()
    assert deepest_overlap(sim, times) < 1e-11
    assert sim.stats.impacts > 0
