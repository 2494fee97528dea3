"""Sliding, rolling, piles and bodies in three dimensions."""

import math

import numpy as np
import pytest
from campaign import audit, faults_in, trial_of
from engine_checks import overlap_in_slops
from numpy.linalg import norm
from scipy.integrate import solve_ivp
from small_scenes import G
from tiers import first, only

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


@pytest.mark.parametrize(
    "seed", [*only([10_000, 10_001, 10_004, 10_005, 10_006, 10_007], range(10_000, 10_045)), 1969]
)
def test_a_random_scene_keeps_all_bounds(seed):
    assert faults_in(audit(trial_of(seed, 3))) == {}


def test_a_dumbbell_that_is_pulled_askew_slides_off_from_rest():
    scene = table(friction=0.5)
    ends = scene.add_spheres([(0, 0, 0.1), (1, 1, 0.1)], radius=0.1, force=(6, 0, 0))
    scene.add_rod(*ends)
    sim = Simulation(scene)
    assert sim.velocities(2) == pytest.approx(np.tile((2 * (6 - 0.5 * G), 0, 0), (2, 1)), abs=1e-11)


@pytest.mark.parametrize("seed", first(4, range(6)))
def test_a_block_slides_down_a_slope_that_is_askew_to_it(seed):
    rng = np.random.default_rng(seed)
    slope, turn, friction = rng.uniform(0.25, 0.4), rng.uniform(0, 7), rng.uniform(0.1, 0.24)
    downhill = np.array([math.cos(turn), math.sin(turn), 0])
    scene = Scene(
        G * (math.sin(slope) * downhill - math.cos(slope) * UP), dimensions=3, friction=friction
    )
    scene.add_plane((0, 0, 0), UP)
    scene.add_block((0, 0, 0), (0.6, 0.4, 0.4), radius=0.1)
    speed, sim = 2 * G * (math.sin(slope) - friction * math.cos(slope)), Simulation(scene)
    assert sim.velocities(2).mean(axis=0) == pytest.approx(speed * downhill, abs=1e-9)


def test_a_dumbbell_that_is_pulled_at_one_end_slews_round():
    scene = table(friction=0.5)
    scene.add_spheres([(0, 0, 0.1), (1, 1, 0.1)], radius=0.1, force=[(0, 0, 0), (20, 0, 0)])
    scene.add_rod(0, 1)

    def rates(_, state):
        places, velocities = state.reshape(2, 2, 2)
        line, passing = places[1] - places[0], velocities[1] - velocities[0]
        pulls = [(0, 0), (20, 0)] - 0.5 * G * velocities / norm(velocities, axis=1)[:, None]
        tension = (line @ (pulls[1] - pulls[0]) + passing @ passing) / (2 * line @ line)
        return np.ravel([velocities, pulls + np.outer((1, -1), tension * line)])

    # Any slight slip is soon forgotten.
    start = [0, 0, 1, 1, 1e-11, 1e-11, 2e-11, 0]
    wanted = solve_ivp(rates, (0, 1), start, "DOP853", rtol=1e-12, atol=1e-20).y[:4, -1]
    assert Simulation(scene).positions(1)[:, :2].ravel() == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize(("friction", "stands"), [(0.1, False), (0.3, False), (0.33, True)])
def test_four_cannonballs_stand_only_on_enough_friction(friction, stands):
    """They need tan(θ / 2) = √3 - √2, where θ is the angle of their contacts to the vertical."""
    scene, angles = table(friction=friction, restitution=0), np.arange(3) * math.tau / 3 + 0.3
    out = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) * 0.2 / math.sqrt(3)
    scene.add_spheres([*(out + 0.1 * UP), (0.1 + 0.2 * math.sqrt(2 / 3)) * UP], radius=0.1)
    height = Simulation(scene).positions(3, 3)[2]
    assert height == pytest.approx(0.1 + stands * 0.2 * math.sqrt(2 / 3), abs=1e-3)


@pytest.mark.parametrize("friction", [0.15, 0.3, 1])
def test_a_sphere_rolls_down_a_groove(friction):
    """It turns about a line through both contacts, which is r / √2 from its centre."""
    scene = Scene(G * np.array([math.sin(0.3), 0, -math.cos(0.3)]), dimensions=3, friction=friction)
    for side in (-1, 1):
        scene.add_plane((0, 0, 0), (0, side, 1))
    scene.add_sphere(RADIUS * math.sqrt(2) * UP, radius=RADIUS)
    assert Simulation(scene).velocities(1, 0)[0] == pytest.approx(G * math.sin(0.3) / 1.8, 1e-11)
