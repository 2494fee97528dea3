"""Sliding, rolling, piles and bodies in three dimensions."""

import math

import numpy as np
import pytest
from campaign import audit, faults_in, trial_of
from engine_checks import overlap_in_slops
from numpy.linalg import norm
from small_scenes import G

from liberty import Scene, Simulation, scenes

UP, RADIUS = np.array([0, 0, 1.0]), 0.03


def table(**materials):
    scene = Scene(-G * UP, dimensions=3, **materials)
    scene.add_plane((0, 0, 0), UP)
    return scene


@pytest.mark.parametrize("seed", range(12))
def test_a_sliding_sphere_follows_a_parabola_and_ends_rolling(seed):
    rng, scene = np.random.default_rng(seed), table(friction=0.2)
    velocity, spin = rng.normal(size=3) * (1, 1, 0), rng.normal(size=3) * 60
    scene.add_sphere(RADIUS * UP, velocity, radius=RADIUS, mass=0.17, spin=spin)
    rolled = RADIUS * np.cross(spin, UP)
    slip, sim = velocity - rolled, Simulation(scene)
    times = np.linspace(0, 2 * norm(slip) / (7 * 0.2 * G), 9)[:, None]
    parabola = RADIUS * UP + velocity * times - 0.1 * G * slip / norm(slip) * times**2
    assert sim.positions(times[:, 0], 0) == pytest.approx(parabola, abs=1e-12)
    final = 5 / 7 * velocity + 2 / 7 * rolled
    assert sim.velocities(99, 0) == pytest.approx(final, abs=1e-12)
    assert sim.spins(99, 0) == pytest.approx(np.cross(UP, final) / RADIUS + spin * UP, abs=1e-10)


def test_a_rolling_sphere_stops_at_the_closed_form_place():
    scene, velocity = table(friction=0.3, rolling_resistance=0.02), np.array([0.6, -0.8, 0])
    scene.add_sphere(RADIUS * UP, velocity, radius=RADIUS, spin=np.cross(UP, velocity) / RADIUS)
    way = 0.7 / (0.02 * G)
    assert Simulation(scene).positions(1e6, 0) == pytest.approx(RADIUS * UP + way * velocity, 1e-12)


def test_a_sphere_rolls_down_a_slope_at_five_sevenths():
    normal, scene = np.array([0.3, 0.4, math.sqrt(0.75)]), Scene(-G * UP, dimensions=3, friction=1)
    scene.add_plane((0, 0, 0), normal)
    scene.add_sphere(RADIUS * normal, radius=RADIUS)
    gained = np.diff(Simulation(scene).velocities([1, 2], 0), axis=0)[0]
    assert gained == pytest.approx(5 / 7 * G * (normal[2] * normal - UP), rel=1e-12)


def test_an_impact_with_friction_keeps_the_angular_momentum():
    scene, masses = Scene(friction=0.4, restitution=0.8, dimensions=3), np.array([1, 3])
    places, spins = [(0, 0, 0), (3, 0.5, -0.3)], [(4, -9, 2), (0, 1, 7)]
    scene.add_spheres(places, [(2, 0, 0), (0, 0, 0)], radius=0.5, mass=masses, spin=spins)
    sim, times = Simulation(scene), [0, 5]
    each = np.cross(sim.positions(times), sim.velocities(times)) + 0.1 * sim.spins(times)
    assert masses @ each[1] == pytest.approx(masses @ each[0], abs=1e-13)
    assert norm(sim.spins(5, 0) - spins[0]) > 1


def test_draw_brings_the_cue_ball_back_and_follow_takes_it_on():
    scene = scenes.draw_and_follow()
    sim = Simulation(scene)
    hits = sim.impacts(0, 5)
    hits = hits[hits["b"] >= 0][:3]
    onward = [sim.velocities(hit["time"] + 0.4, hit["a"]) @ hit["normal"] for hit in hits]
    assert min(onward) < -0.1 and max(onward) > 0.1


def test_a_pour_keeps_the_overlap_bound_carries_its_weight_and_sleeps():
    scene = scenes.pour(200, dimensions=3)
    sim = Simulation(scene, memory=np.inf)
    assert overlap_in_slops(sim, np.linspace(0, 8, 100)) <= 1.01
    # A few roll about in their cages, and wake the others now and then.
    times = np.linspace(20, 30, 41)
    is_asleep = (sim.modes(times) == "asleep").mean(axis=1) > 0.95
    assert is_asleep.mean() > 0.5
    held = sim.contacts(times[is_asleep][-1])
    held = held[held["b"] == -1]
    carried = (held["force"][:, None] * held["normal"] + held["friction"]).sum(axis=0)
    assert carried == pytest.approx(scene.masses.sum() * np.array(scene.gravity), 0.01, 0.01)


@pytest.mark.parametrize("seed", [*range(10_000, 10_045), 1969])
def test_a_random_scene_keeps_all_bounds(seed):
    assert faults_in(audit(trial_of(seed, 3))) == {}
