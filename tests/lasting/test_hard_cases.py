"""Scenes in which a solver of contact or bonds easily goes wrong, each against its physics."""

import math

import numpy as np
import pytest
from small_scenes import G, floored

from liberty import Scene, Simulation, StallError, measure, scenes


def glass_bead(radius):
    """Its mass, and its drag in glycerol."""
    return 2500 * 4 / 3 * math.pi * radius**3, 6 * math.pi * 1.4 * radius


def test_atwoods_machine_on_a_light_chain():
    angles, heights = np.linspace(math.pi, 0, 40), np.linspace(-1, 0, 40, endpoint=False)
    left = np.column_stack([np.full(40, -0.21), heights])
    over = 0.21 * np.column_stack([np.cos(angles), np.sin(angles)])
    masses = np.array([2, *[1e-3] * 118, 1])
    scene = Scene((0, -G), restitution=0)
    scene.add_disk((0, 0), radius=0.2, fixed=True)
    chain = scene.add_disks([*left, *over, *left[::-1] * (-1, 1)], radius=0.01, mass=masses)
    scene.add_rods(chain[:-1], chain[1:])
    fall = -1 - Simulation(scene).positions(0.5, chain[0])[1]
    assert fall == pytest.approx(0.5 * G / masses.sum() * 0.5**2, rel=0.03)


def test_a_smooth_shaken_floor_leaves_gliding_and_spin_alone():
    rate = 60 * math.pi
    scene = Scene((0, 0, -G), restitution=0.3, dimensions=3)
    shake = {"amplitude": (0, 0, 1.5 * G / rate**2), "angular_frequency": rate}
    scene.add_plane((0, 0, 0), (0, 0, 1), shake=shake)
    scene.add_sphere((0, 0, 0.01), (0.05, 0, 0), radius=0.01, spin=(0, 0, 20))
    sim = Simulation(scene)
    assert sim.velocities(15, 0)[0] == pytest.approx(0.05, rel=1e-12)
    assert sim.spins(15, 0)[2] == pytest.approx(20, rel=1e-12)


def test_a_long_chain_swings_and_keeps_its_energy():
    scene = Scene((0, -G))
    scene.add_chain((0, 0), (19.9, 0), 200, radius=0.05, anchor="start", group=0)
    fall = G * 0.1 * sum(range(200))
    assert abs(Simulation(scene).energy(4)) < 0.02 * fall


def test_dominoes_of_disks_all_fall_and_gain_no_energy():
    scene = Scene((0, -G), friction=0.2, restitution=0.3)
    scene.add_plane((0, 0), (0, 1), friction=0.8)
    tops = [
        scene.add_block((x, 0), (x + 0.0075, 0.048), radius=0.0015, mass=1e-4).disks[-1]
        for x in 0.03 * np.arange(6)
    ]
    scene.at(0).kick(tops[0], (9.2e-4, 0))
    sim = Simulation(scene)
    assert (sim.positions(0.5, tops)[:, 1] < 0.03).all()
    assert np.diff(sim.energy(np.linspace(0, 0.5, 51))).max() < 1e-3 * sim.energy(0)


@pytest.mark.parametrize(("side", "stiffness"), [(1.61, None), (0.63, 1e8), (1.75, 1e6)])
def test_a_large_or_stiff_block_rebounds(side, stiffness):
    scene = floored()
    scene.add_block((0, 1), (side, 1 + side), radius=0.1, stiffness=stiffness)
    sim = Simulation(scene)
    assert abs(sim.energy(0.8) - sim.energy(0)) < 0.02 * G * scene.count


def test_a_long_chain_of_springs_goes_on_ringing():
    scene = Scene()
    scene.add_chain((0, 0), (59.7, 0), 200, radius=0.1, stiffness=1e4)
    scene.at(0).kick(0, (1, 0))
    assert Simulation(scene).energy([1, 10]) == pytest.approx(0.5, rel=0.02)


@pytest.mark.slow
def test_the_energy_of_a_squeezed_block_is_in_proportion_to_its_stiffness():
    soft, stiff = (
        Simulation(scenes.compressed_block(stiffness=k)).energy(1.9, parts=True).springs / k
        for k in (1e5, 1e8)
    )
    assert stiff == pytest.approx(soft, rel=0.03)


def test_a_disk_that_is_pushed_through_a_fluid_creeps_on():
    scene = floored(restitution=0.5)
    scene.add_disk((0, 0.1), radius=0.1, force=(0.1, 0))
    scene.add_drag(linear=100)
    assert Simulation(scene).positions(200, 0)[0] == pytest.approx(1e-3 * (200 - 0.01), rel=1e-9)


@pytest.mark.slow
def test_a_long_chain_sinks_at_its_terminal_speed():
    mass, drag = glass_bead(1e-3)
    scene = Scene((0, -G))
    scene.add_drag(linear=drag)
    scene.add_chain((0, 0), (0.256, 0), 129, radius=1e-4, mass=mass)
    assert Simulation(scene).positions(20, 0)[1] == pytest.approx(-20 * mass * G / drag, rel=1e-3)


def test_a_tiny_bead_creeps_down_a_slope_in_a_fluid():
    (mass, drag), normal = glass_bead(1e-4), np.array([0.5, math.sqrt(0.75)])
    scene = Scene((0, -G), restitution=0.5)
    scene.add_plane((0, 0), normal)
    scene.add_drag(linear=drag)
    scene.add_disk(1e-4 * normal, radius=1e-4, mass=mass)
    way = math.dist(Simulation(scene).positions(60, 0), 1e-4 * normal)
    assert way == pytest.approx(60 * 0.5 * mass * G / drag, rel=1e-3)


def test_a_resting_disk_gets_the_whole_impulse_of_a_short_pulse():
    scene = floored(restitution=0.5)
    scene.add_disk((0, 0.1), radius=0.1)
    scene.add_field(force=("exp(-((t - 1)/w)**2)/w/sqrt(pi)", "0"), constants={"w": 1e-3})
    assert Simulation(scene).velocities(2, 0)[0] == pytest.approx(1, rel=1e-9)


def test_a_bob_on_a_rope_settles_in_a_wind():
    scene = Scene((0, -G))
    scene.add_disks([(0, 0), (0.5, 0)], radius=0.05, fixed=[True, False])
    scene.add_rope(0, 1, length=1)
    scene.add_drag(linear=0.5, wind=(1, 0))
    rest = np.array([0.5, -G]) / math.hypot(0.5, G)
    assert Simulation(scene).positions(200, 1) == pytest.approx(rest, abs=1e-9)


def test_a_spring_of_no_length_settles():
    scene = Scene()
    scene.add_disks([(1, 1), (0, 1)], radius=0.1)
    scene.add_spring(0, 1, stiffness=100, damping=1, length=0)
    assert np.abs(Simulation(scene).positions(100) - (0.5, 1)).max() < 1e-9


def test_an_orbit_that_decays_onto_its_attractor_stalls():
    scene = Scene()
    scene.add_disk((1, 0), (0, 1), radius=0.01)
    scene.add_attractor((0, 0), 1)
    scene.add_drag(linear=0.1)
    with pytest.raises(StallError, match="ever faster and smaller"):
        Simulation(scene).positions(100)


def test_a_position_that_overflows_stalls():
    scene = Scene()
    scene.add_disk((1, 0), radius=0.1)
    scene.add_field(force=("x", "0"))
    with pytest.raises(StallError, match="floating point"):
        Simulation(scene).positions(1000)


@pytest.mark.parametrize("tail", [0, 140], ids=["on series", "on ticks"])
def test_bonded_disks_that_attract_until_their_centres_meet_stall(tail):
    scene = Scene()
    pair = scene.add_disks([(0, 0), (1, 0)], radius=0.1)
    scene.add_spring(*pair, stiffness=0.1)
    scene.add_attraction(1, disks=pair)
    if tail:
        chain = scene.add_chain((2, 0), (2 + tail, 0), tail, radius=0.1, stiffness=0.1)
        scene.add_spring(pair[1], chain.disks[0], stiffness=0.1)
    sim = Simulation(scene)
    assert sim.modes(0.3, 0) == ("ticked" if tail else "exact")
    with pytest.raises(StallError, match="singular"):
        sim.positions(2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_belt_that_is_flush_with_a_floor_carries_its_load(order):
    scene = Scene((0, -G), friction=0.5, restitution=0, rolling_resistance=1)
    for half, behaviour in [(50, {}), (20, {"surface_speed": 1})][::order]:
        scene.add_wall((-half, 0), (half, 0), **behaviour)
    scene.add_disk((0, 0.3), radius=0.1)
    assert Simulation(scene).velocities(5, 0)[0] == pytest.approx(1, rel=1e-9)


def test_a_hot_floor_heats_a_disk_that_rests_on_it():
    scene = Scene((0, -G))
    scene.add_plane((0, 0), (0, 1), temperature=10)
    scene.add_disk((0, 0.1), radius=0.1)
    assert measure.temperature(Simulation(scene), 1, 2000) == pytest.approx(10, rel=0.15)


def test_a_trapdoor_opens_under_a_resting_disk():
    scene = Scene((0, -G), restitution=0.3)
    scene.add_wall((-1, 0), (1, 0), passes="t > 3")
    scene.add_disk((0, 0.5), radius=0.1)
    assert Simulation(scene).positions(4, 0)[1] == pytest.approx(0.1 - G / 2, rel=1e-6)


def test_a_tiny_disk_far_away_changes_no_bit_of_a_pile():
    def pile(radius):
        scene = scenes.pour(30)
        scene.add_disk((0, 140), radius=radius, fixed=True)
        return Simulation(scene).positions(3)

    assert np.array_equal(pile(0.1), pile(0.01))


@pytest.mark.parametrize(("far_radius", "max_overlap"), [(0.1, 0.008), (1e-4, 0.008), (0.1, 1e-4)])
@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_jolt_breaks_a_rope_that_cannot_take_up_its_energy(share, far_radius, max_overlap):
    """At its breaking force the rope is 1% longer, and holds half of force times stretch."""
    energy = G * 0.1
    scene = Scene((0, -G), max_overlap=max_overlap)
    scene.add_disks([(0, 0), (0, -0.9)], radius=0.1, fixed=[True, False])
    scene.add_rope(0, 1, length=1, breaks_at=share * energy / (0.5 * 0.01))
    scene.add_disk((0, 140), radius=far_radius, fixed=True)
    assert len(Simulation(scene).breaks(0, 2)) == (share < 1)


@pytest.mark.parametrize(("pull", "speed"), [(3e-4, 0), (0, 1e-4), (-3e-4, 1e-3), (2e-6, 0)])
def test_a_chain_that_creeps_over_ice_is_not_put_to_sleep(pull, speed):
    scene = Scene((pull, -G), restitution=0)
    scene.add_plane((0, 0), (0, 1))
    scene.add_chain((0, 0.1), (4, 0.1), 17, radius=0.1, velocity=(speed, 0))
    sim = Simulation(scene)
    assert sim.positions(30, 0)[0] == pytest.approx(30 * speed + 450 * pull, rel=1e-3)
    assert sim.modes(30, 0) == "ticked"


@pytest.mark.parametrize("aside", 10.0 ** -np.arange(2, 10, 0.5))
def test_a_puck_that_is_sent_nearly_straight_up_a_steep_table_comes_back(aside):
    scene = Scene((0, -3))
    scene.add_table_friction(1)
    scene.add_disk((5, 5), (aside, 4), radius=0.1)
    assert Simulation(scene).velocities(3, 0)[1] == pytest.approx(-4, abs=1e-3)
