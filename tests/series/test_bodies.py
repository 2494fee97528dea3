"""Small bodies on series: periods, energy, impacts, and the times of breaks and snaps."""

import math

import mpmath
import numpy as np
import pytest

from liberty import Scene, Simulation, scenes
from liberty.core.model.state import SERIES, TICKED
from liberty.timeline.queries import modes

G = 9.81


def test_a_pendulum_has_the_period_of_the_elliptic_integral():
    period = 4 / math.sqrt(G) * float(mpmath.ellipk(mpmath.sin(mpmath.mpf(1.4)) ** 2))
    sim, t = Simulation(scenes.pendulum(2.8)), 2.25 * period
    late = sim.positions(t, "bob")[0] / sim.velocities(t, "bob")[0]
    assert abs(late / t) < 1e-12


def test_a_chaotic_double_pendulum_keeps_its_energy():
    energy = Simulation(scenes.double_pendulum()).energy(np.linspace(0, 1000, 5000))
    assert energy == pytest.approx(energy[0], rel=1e-11)


def test_a_hung_cradle_with_gaps_keeps_its_energy():
    scene = Scene((0, -G))
    for ball in range(5):
        x, angle = 0.251 * ball, -0.6 * (ball == 0)
        pivot = scene.add_disk((x, 0), radius=0.01, fixed=True)
        scene.add_rod(pivot, scene.add_disk((x + math.sin(angle), -math.cos(angle)), radius=0.125))
    sim = Simulation(scene)
    swing = G * (1 - math.cos(0.6))
    assert np.ptp(sim.energy(np.linspace(0, 60, 3000))) < 1e-9 * swing
    assert sim.stats.impacts > 200


def test_a_rod_reports_its_tension_at_any_time():
    sim, times = Simulation(scenes.pendulum(2.0)), np.linspace(0, 5, 40)
    tension = G * (-3 * sim.positions(times, "bob")[:, 1] - 2 * math.cos(2.0))
    assert sim.bond_forces(times)[:, 0] == pytest.approx(tension, abs=1e-11)
    assert sim.bonds(times[7])["force"] == pytest.approx(tension[7], abs=1e-11)


def test_a_rod_that_sticky_disks_form_reports_its_tension_too():
    scene = Scene((0, -G))
    scene.add_disks(
        [(0, 0), (1.5, 0.5)], [(0, 0), (-5, 0)], radius=0.5, sticky=True, fixed=[True, False]
    )
    sim = Simulation(scene)
    for t in (0.77, 1.9):
        (_, y), velocity = sim.positions(t, 1), sim.velocities(t, 1)
        assert sim.bonds(t)["force"] == pytest.approx(velocity @ velocity - G * y, abs=1e-9)


def test_a_dumbbell_that_lands_on_its_end_bounces_back_up():
    scene = Scene((0, -G))
    scene.add_plane((0, 0), (0, 1))
    scene.add_rod(*scene.add_disks([(0, 1.1), (0, 2.1)], radius=0.1))
    top = Simulation(scene).positions(2 * math.sqrt(2 / G))
    assert top == pytest.approx(np.array([(0, 1.1), (0, 2.1)]), abs=1e-13)


def test_a_ball_that_hits_a_bob_off_centre_keeps_the_energy_and_the_angular_momentum():
    scene = Scene()
    scene.add_disks([(0, 0), (0, -1)], radius=0.1, fixed=[True, False], mass=2)
    scene.add_rod(0, 1)
    scene.add_disk((-1, -1.12), (3, 0), radius=0.1)
    sim = Simulation(scene)
    (x, y), (vx, vy) = sim.positions(0.5).T, sim.velocities(0.5).T
    assert len(sim.impacts(0, 0.5)) == 1
    assert sim.energy(0.5) == pytest.approx(4.5, rel=1e-14)
    assert scene.masses @ (x * vy - y * vx) == pytest.approx(3 * 1.12, rel=1e-14)


def test_a_braced_square_spins_as_a_rigid_body():
    corners, scene = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]), Scene()
    scene.add_disks(corners, corners[:, ::-1] * (-2, 2), radius=0.1)
    scene.add_rods([0, 1, 2, 3, 0, 1], [1, 2, 3, 0, 2, 3])
    assert Simulation(scene).positions(50 * math.pi) == pytest.approx(corners, abs=1e-11)


def swing(bond, speed, **more):
    scene = Scene((0, -G))
    scene.add_disks([(0, 0), (0, -1)], [(0, 0), (speed, 0)], radius=0.05, fixed=[True, False])
    getattr(scene, bond)(0, 1, **more)
    return Simulation(scene)


def test_a_rope_goes_slack_and_snaps_taut_at_the_right_times():
    # Thrown from the bottom at √(3.5·g·L), it leaves the circle at 120° and lands at the bottom.
    sim = swing("add_rope", math.sqrt(3.5 * G))
    slack = float(mpmath.quad(lambda a: (G * (1.5 + 2 * mpmath.cos(a))) ** -0.5, [0, math.tau / 3]))
    taut = slack + 4 * math.sqrt(G / 2) * math.sin(math.pi / 3) / G
    forces = sim.bond_forces([slack - 1e-10, slack + 1e-10, taut - 1e-10, taut + 1e-10])[:, 0]
    assert (forces > 0).tolist() == [True, False, False, True]
    after = sim.velocities(taut + 1e-10, 1)
    assert after == pytest.approx([-0.5 * math.sqrt(G / 2), 0], abs=1e-8)


def test_a_spring_breaks_when_its_force_reaches_the_limit():
    scene = Scene()
    scene.add_disks([(0, 0), (1, 0)], [(0, 0), (3, 0)], radius=0.1, fixed=[True, False])
    scene.add_spring(0, 1, stiffness=4, breaks_at=3)
    sim = Simulation(scene)
    assert sim.breaks(0, 9)["time"] == pytest.approx([math.pi / 12], rel=1e-14)
    assert sim.velocities(9, 1) == pytest.approx([3 * math.cos(math.pi / 6), 0], rel=1e-14)
    assert len(sim.segments(1, 1, 1e9)) == 1


def test_a_rod_breaks_where_its_tension_reaches_the_limit():
    scene = Scene((0, -G))
    scene.add_disks([(0, 0), (1, 0)], radius=0.05, fixed=[True, False])
    scene.add_rod(0, 1, breaks_at=1.5 * G)
    sim = Simulation(scene)
    assert sim.positions(sim.breaks(0, 9)["time"][0], 1)[1] == pytest.approx(-0.5, rel=1e-13)


def test_a_body_that_hangs_still_costs_nothing():
    scene = Scene((0, -G))
    scene.add_chain((0, 0), (0, -3), 10, radius=0.1, anchor="start")
    sim = Simulation(scene)
    assert np.array_equal(sim.positions(1e9), sim.positions(0))
    assert sim.bond_forces(1e9) == pytest.approx(G * np.arange(9, 0, -1), rel=1e-13)


@pytest.mark.parametrize(
    ("count", "stiffness", "mode"),
    [(100, None, SERIES), (140, None, TICKED), (10, 1e4, SERIES), (10, 1e12, TICKED)],
)
def test_only_a_large_or_stiff_body_is_ticked(count, stiffness, mode):
    scene = Scene((0, -G))
    scene.add_chain((0, 0), (3, 0), count, radius=0.01, anchor="start", stiffness=stiffness)
    assert set(modes(Simulation(scene)._timeline, 0.02)[1:]) == {mode}


def test_a_body_that_leaves_the_floor_is_exact_again():
    scene = Scene((0, -G), restitution=0)
    scene.add_plane((0, 0), (0, 1))
    scene.add_rod(*scene.add_disks([(0, 0.1), (1, 0.1)], radius=0.1))
    scene.at(1).kick(0, (0, 30))
    scene.at(1).kick(1, (0, 20))
    sim = Simulation(scene)
    assert np.ptp(sim.energy(np.linspace(1.5, 5, 100))) < 1e-10
