"""Rigid bodies in flight and in impacts."""

from types import SimpleNamespace

import numpy as np
import pytest
from cases import assert_exact, cases_in
from outline_checks import cross, deepest_overlap, rotated
from rigid_crowds import mixed_gas
from tiers import slow

from liberty import Scene, Simulation


@cases_in("bodies")
def test_a_reference_case(case):
    assert_exact(case)


@pytest.mark.parametrize("spin", [1e-3, 1.0, 1e3, 1e6])
def test_a_spinning_needle_meets_a_floor_when_its_tip_first_does(spin):
    scene = Scene()
    scene.add_plane((0, 0), (0, 1))
    scene.add_capsule((-1, 1.5), (1, 1.5), (0, -1), radius=0, spin=spin)
    time = Simulation(scene).next_impact(0, until=2)["time"]

    def height(t):
        return 1.5 - t - abs(np.sin(spin * t))

    assert height(time) == pytest.approx(0, abs=1e-14 * (1 + spin))
    assert height(np.linspace(0.5, time, 100_000)[:-1]).min() > 0


@pytest.mark.parametrize("speed", [1.0, 1e6, 1e12])
def test_needles_do_not_tunnel(speed):
    scene = Scene()
    scene.add_capsule((-1, 0), (0, 0), (speed, 0), radius=0)
    scene.add_capsule((3, -1), (3, 1), radius=0)
    assert Simulation(scene).velocities(4 / speed) / speed == pytest.approx(
        np.array([(0, 0), (1, 0)]), abs=1e-12
    )


def test_a_box_that_lands_flat_rebounds_without_turning():
    scene = Scene(restitution=0.5)
    scene.add_plane((0, 0), (0, 1))
    scene.add_rectangle((0, 2), (3, 1), (0, -2))
    sim = Simulation(scene)
    assert sim.velocities(1, 0) == pytest.approx([0, 1], abs=1e-14)
    assert sim.spins(1, 0) == pytest.approx(0, abs=1e-14)
    assert sorted(sim.impacts(0, 1)["point"][:, 0]) == pytest.approx([-1.5, 1.5])


def test_bodies_meet_across_a_seam_as_they_do_in_the_open():
    def spins(shift, **settings):
        scene = Scene(**settings)
        scene.add_rectangle((9 + shift, 5), (1, 0.5), (1, 0), spin=0.7)
        scene.add_rectangle(((11.5 + shift) % 10 if settings else 11.5, 5.2), (0.5, 1), (-1, 0))
        return Simulation(scene).spins(2)

    assert spins(0)[1] != 0
    assert spins(0, periodic=(10, 10)) == pytest.approx(spins(0), abs=1e-12)


def test_friction_makes_no_energy_in_any_impact_off_centre():
    """Newton's and Coulomb's laws alone gain energy in some of these, as Kane found."""
    rng, gains_by_newton = np.random.default_rng(0), 0
    for _ in range(200):
        scene = Scene(restitution=rng.choice([1, 0.8]), friction=rng.uniform(0, 3))
        scene.add_plane((0, 0), (0, 1))
        arm = rotated(np.array([-1.0, 0]), rng.uniform(0.3, 2.8))
        centre, velocity = np.array([0, 1e-9 - arm[1]]), np.array([3 * rng.normal(), -1])
        scene.add_capsule(centre + arm, centre - arm, velocity, radius=0)
        sim = Simulation(scene)
        assert len(sim.impacts(0, 1e-8)) == 1
        assert sim.energy(1e-8) <= sim.energy(0) * (1 + 1e-14)
        levers = cross(arm, np.eye(2))
        impulse = np.linalg.solve(
            np.eye(2) + 3 * np.outer(levers, levers), -velocity * (1, 1 + scene.restitution)
        )
        gain = impulse @ (0, -1 + scene.restitution) + impulse[0] * velocity[0]
        gains_by_newton += gain > 0 and abs(impulse[0]) < scene.friction * impulse[1]
    assert gains_by_newton > 5


@pytest.mark.parametrize(("count", "impacts"), [(144, 100_000), slow(1000, 10_000_000)])
def test_a_gas_of_mixed_shapes_keeps_its_energy_and_shares_it_with_rotation(count, impacts):
    scene = mixed_gas(count)
    sim, inertias, shares, time = Simulation(scene), scene._plan().disks.inertia, [], 0.0
    energy = sim.energy(0)
    while sim.stats.impacts < impacts:
        time += 10
        shares.append(0.5 * inertias @ sim.spins(time) ** 2 / energy)
        assert sim.energy(time) == pytest.approx(energy, rel=1e-11)
        if len(shares) % 10 == 0:
            assert deepest_overlap(sim, [time], np.ones(count)) < 1e-9
    assert len(shares) > 30
    error = np.std(shares) / len(shares) ** 0.5
    assert np.mean(shares[1:]) == pytest.approx(count / (3 * count - 2), abs=4 * error)


def test_the_check_of_overlap_sees_crossed_needles_and_a_sunken_corner():
    def scene_of(group):
        scene = Scene()
        scene.add_capsule((-1, 0), (1, 0), radius=0, group=group)
        scene.add_capsule((0, 1), (0, 3), (0, -1), radius=0, group=group)
        scene.add_rectangle((5, 0), (2, 2), group=group)
        scene.add_rectangle((5, 3), (1, 1), (0, -1), group=group)
        return scene

    ghosts = Simulation(scene_of(1))
    queries = {name: getattr(ghosts, name) for name in ("positions", "angles", "obstacle_offsets")}
    sim = SimpleNamespace(scene=scene_of(None), **queries)
    depths = [deepest_overlap(sim, [time], np.ones(4)) for time in (0.9, 1.25, 2.9)]
    assert depths == pytest.approx([0, 0.25, 0.5])
