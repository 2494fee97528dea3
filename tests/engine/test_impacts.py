"""Impacts: what they conserve, what they count, and where they must stop."""

from itertools import pairwise

import numpy as np
import pytest
from engine_checks import deepest_overlap, overlap_in_slops
from random_scenes import settling_scene
from tiers import first, slow

from liberty import OverlapWarning, Scene, SceneError, Simulation, StallError, TimeError


def touching_island(rng, **materials):
    """Disks that each touch an earlier one; on a lattice, many contacts are redundant."""
    points, radii = [np.zeros(2)], [0.5]
    on_lattice = rng.uniform() < 0.5
    while len(points) < 14:
        radius = 0.5 if on_lattice else rng.uniform(0.2, 0.8)
        angle = rng.integers(6) * np.pi / 3 if on_lattice else rng.uniform(0, 2 * np.pi)
        host = rng.integers(len(points))
        point = points[host] + (radius + radii[host]) * np.array([np.cos(angle), np.sin(angle)])
        if (np.hypot(*(points - point).T) > np.add(radii, radius) - 1e-9).all():
            points.append(point)
            radii.append(radius)
    velocities, masses = rng.normal(size=(14, 2)), 10 ** rng.uniform(-1.5, 1.5, 14)
    scene = Scene()
    scene.add_disks(points, velocities, radius=radii, mass=masses, **materials)
    return scene, masses @ velocities, 0.5 * masses @ (velocities**2).sum(axis=1)


@pytest.mark.parametrize("seed", first(15, range(60)))
@pytest.mark.parametrize("material", ["elastic", "lossy", "plastic", "mixed", "rough"])
def test_touching_islands_keep_momentum_and_never_gain_energy(seed, material):
    rng = np.random.default_rng(seed)
    materials = {
        "elastic": {},
        "lossy": {"restitution": rng.uniform()},
        "plastic": {"restitution": 0},
        "mixed": {"restitution": rng.uniform(size=14)},
        "rough": {"restitution": rng.uniform(size=14), "friction": rng.uniform(size=14)},
    }[material]
    scene, momentum, energy = touching_island(rng, **materials)
    sim = Simulation(scene)
    assert len(sim.impacts(0, 1e-9)) > 0
    assert sim.momentum([1e-9, 1]) == pytest.approx(np.tile(momentum, (2, 1)), abs=1e-11)
    if material == "elastic":
        assert sim.energy([1e-9, 1]) == pytest.approx(energy, rel=1e-13)
    assert sim.energy(1e-9) <= energy * (1 + 1e-13)
    assert overlap_in_slops(sim, np.linspace(0, 1, 20)) <= 1.01
    assert material != "elastic" or deepest_overlap(sim, np.linspace(0, 1, 20)) <= 1e-11


def test_a_large_free_lattice_comes_apart_with_its_energy():
    scene, (column, row) = Scene(), np.indices((25, 25)).reshape(2, -1)
    scene.add_disks(np.column_stack([column + row % 2 / 2, row * 3**0.5 / 2]), radius=0.5)
    scene.add_disk((-3, 1.9), (5, 0), radius=0.5)
    sim = Simulation(scene)
    assert sim.energy(2) == pytest.approx(12.5, rel=1e-13)
    assert deepest_overlap(sim, [0.5, 2]) < 1e-11


@pytest.mark.parametrize(("digits", "count"), [(1, 3), (2, 31), (4, 3141), slow(7, 3141592)])
def test_two_blocks_count_pi(digits, count):
    scene = Scene()
    scene.add_plane((0, 0), (1, 0))
    scene.add_disks([(3, 0), (6, 0)], [(0, 0), (-1, 0)], radius=0.5, mass=[1, 100 ** (digits - 1)])
    sim = Simulation(scene)
    sim.advance(1e4)
    assert sim.stats.impacts == count


@pytest.mark.parametrize(("friction", "friction_impulse"), [(0.1, 0.1 * 1.5 * 2), (1.0, 3 / 3)])
def test_friction_at_an_impact_follows_coulomb(friction, friction_impulse):
    scene = Scene(restitution=0.5, friction=friction)
    scene.add_plane((0, 0), (0, 1))
    scene.add_disk((0, 1), (3, -2), radius=0.5)
    sim = Simulation(scene)
    assert sim.velocities(1, 0) == pytest.approx([3 - friction_impulse, 1])
    assert sim.spins(1, 0) == pytest.approx(-2 * friction_impulse / 0.5)


@pytest.mark.parametrize(
    ("of_disk", "of_floor", "expected"),
    [(None, None, 0.5), (0.9, None, 0.9), (None, 0.8, 0.8), (0.7, 0.9, 0.7)],
)
def test_a_stated_restitution_holds_and_of_two_the_smaller(of_disk, of_floor, expected):
    scene = Scene(restitution=0.5)
    scene.add_plane((0, 0), (0, 1), restitution=of_floor)
    scene.add_disk((0, 1), (0, -1), radius=0.5, restitution=of_disk)
    assert Simulation(scene).velocities(1, 0)[1] == pytest.approx(expected)


def test_a_torque_turns_a_disk_through_impacts():
    scene = Scene()
    scene.add_box((0, 0), (3, 3))
    scene.add_disk((1, 1), (2, 1), radius=0.5, inertia=2, angle=1, spin=-1, torque=[4, 0, 0, 8])
    assert Simulation(scene).angles(5, 0) == pytest.approx(1 - 5 + 25 + 0.2 * 5**5, rel=1e-13)


@pytest.mark.parametrize("far", [1, 1e6])
def test_points_never_leak_through_walls(far):
    scene, angles = Scene(), 2 * np.pi * np.arange(8) / 7
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) + far
    for start, end in pairwise(corners):
        scene.add_wall(start, end)
    velocities = np.vstack([corners - far, np.random.default_rng(0).normal(size=(40, 2))])
    scene.add_disks(np.full((48, 2), far), velocities, radius=0)
    assert np.hypot(*(Simulation(scene).positions(2000) - far).T).max() <= 1


def test_a_disk_meets_its_partner_both_ways_round_a_small_period():
    scene = Scene(periodic=(2.5, None))
    scene.add_disks([(0.5, 0), (1.75, 0)], [(1, 0), (0, 0)], radius=0.5)
    assert Simulation(scene).impacts(0, 2)["time"] == pytest.approx([0.25, 0.75, 1.25, 1.75])


def test_deep_overlaps_warn_once_and_never_deepen():
    scene = Scene()
    scene.add_disks([(0, 0), (0.1, 0), (5, 0), (5.5, 0)], [(1, 0), (0, 0)] * 2, radius=0.5)
    with pytest.warns(OverlapWarning, match=r"2 pairs .* disk 0 and disk 1, by 90%") as caught:
        sim = Simulation(scene)
    assert [warning.filename for warning in caught] == [__file__]
    assert sim.positions(1)[:2, 0] == pytest.approx([0, 1.1])


@pytest.mark.parametrize(
    ("position", "radius", "message"),
    [
        ((1, 1), 0.2, r"disk 0 and disk 1 have the same centre"),
        ((-1, 1), 0.2, r"disk 1 has its centre outside obstacle 0, a box"),
        ((3.5, 3), 0.2, r"disk 1 has its centre on the wall"),
    ],
)
def test_impossible_places_are_refused(position, radius, message):
    scene = Scene()
    scene.add_box((0, 0), (5, 5))
    scene.add_wall((3, 3), (4, 3))
    scene.add_disks([(1, 1), position], radius=radius)
    with pytest.raises(SceneError, match=message):
        Simulation(scene)


def test_a_path_that_overflows_is_refused():
    scene = Scene()
    scene.add_disk((0, 0), radius=1, force=[(0, 0), (0, 0), (0, 0), (1, 0)])
    with pytest.raises(TimeError, match="range of floating point"):
        Simulation(scene).positions(1e90)


def test_a_disk_as_wide_as_its_box_stalls():
    scene = Scene()
    scene.add_box((0, 0), (1, 5))
    scene.add_disk((0.5, 1), (0, 1), radius=0.5, name="wide")
    scene.at(2).kick("wide", (1, 0))
    sim = Simulation(scene)
    with pytest.raises(StallError, match=r'disk 0 \("wide"\) stalled at t = 2'):
        sim.positions(3)
    assert sim.positions(1.5, 0) == pytest.approx([0.5, 2.5])


@pytest.mark.parametrize("restitution", [1.0, 0.5, 0.0])
@pytest.mark.parametrize("radius", [0.5, 0.0])
def test_a_piston_that_crushes_stalls(restitution, radius):
    scene = Scene(restitution=restitution)
    scene.add_plane((0, 0), (1, 0))
    scene.add_plane((4, 0), (-1, 0), velocity=(-1, 0))
    scene.add_disk((2, 0), (0.3, 0), radius=radius)
    sim = Simulation(scene)
    with pytest.raises(StallError, match="disk 0") as caught:
        sim.positions(5)
    assert caught.value.time == pytest.approx(4 - 2 * radius, abs=0.02)
    assert sim.positions(0.5, 0) == pytest.approx([2.15, 0])


@pytest.mark.parametrize("seed", first(8, range(40)))
def test_random_piles_neither_stall_nor_leak_nor_gain_energy(seed):
    scene = settling_scene(seed)
    sim, times, smallest = Simulation(scene), np.linspace(0, 4, 300), scene.radii.min()
    assert overlap_in_slops(sim, times) <= 1.01
    energy = sim.energy(times)
    rise = (energy - np.minimum.accumulate(energy)).max()
    assert rise <= 0.05 * scene.masses.sum() * 9.81 * smallest
