"""Things coming to rest, against closed forms and statics."""

import math

import numpy as np
import pytest
from engine_checks import deepest_overlap, overlap_in_slops
from small_scenes import G, floor_force, floored, is_still

from liberty import Scene, Simulation, scenes


def test_a_dropped_ball_bounces_at_the_closed_form_times_and_then_costs_nothing():
    scene = floored(restitution=0.5)
    scene.add_disk((0, 1.1), radius=0.1)
    sim = Simulation(scene)
    fall = math.sqrt(2 / G)
    expected = fall * (3 - 2 * 0.5 ** np.arange(6))
    assert sim.impacts(0, 2)["time"][:6] == pytest.approx(expected, abs=1e-14)
    assert is_still(sim, 1.36, 10)
    before = sim.stats.segments
    assert len(sim.segments(0, 10, 1e6)) == 1
    assert sim.stats.segments == before
    assert sim.positions(1e6, 0) == pytest.approx([0, 0.1], abs=1e-15)
    assert floor_force(sim, 5) == pytest.approx(G)


@pytest.mark.parametrize("obstacle", ["plane", "wall"])
@pytest.mark.parametrize(("degrees", "friction"), [(20, 0.5), (50, 0.4), (50, 0.39), (30, 0.0)])
def test_a_disk_on_a_slope_rolls_or_slides(degrees, friction, obstacle):
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    normal, down = np.array([sin, cos]), np.array([cos, -sin])
    scene = Scene((0, -G), friction=friction)
    scene.add_plane((0, 0), normal) if obstacle == "plane" else scene.add_wall(-down, 99 * down)
    scene.add_disk(0.1 * normal, radius=0.1)
    sim = Simulation(scene)
    expected = 2 / 3 * G * sin if sin / cos <= 3 * friction else G * (sin - friction * cos)
    assert sim.velocities(3, 0) == pytest.approx(3 * expected * down, rel=1e-9)
    assert sim.positions(3, 0) == pytest.approx(0.1 * normal + 4.5 * expected * down, rel=1e-9)
    assert sim.stats.segments <= 3


def test_an_elastic_ball_a_hair_above_the_floor_comes_to_rest():
    scene = floored()
    scene.add_disk((0, 0.1 + 1e-8), radius=0.1)
    assert is_still(Simulation(scene), 1, 1e6)


def test_a_thrown_disk_ends_rolling_at_two_thirds_of_its_speed():
    scene = floored(friction=0.3)
    scene.add_disk((0, 0.1), (3, 0), radius=0.1)
    sim = Simulation(scene)
    assert sim.velocities(100, 0) == pytest.approx([2, 0], rel=1e-13)
    assert sim.spins(100, 0) == pytest.approx(-20, rel=1e-13)
    assert sim.segments(0, 0, 100)[-1].start == pytest.approx(3 / (3 * 0.3 * G), rel=1e-13)


def test_a_disk_that_rolls_off_a_table_flies_on_the_exact_parabola():
    scene = Scene((0, -G))
    scene.add_wall((-1, 0), (1, 0))
    scene.add_disk((0, 0.1), (2, 0), radius=0.1)
    assert Simulation(scene).positions(1.5, 0) == pytest.approx([3, 0.1 - G / 2], abs=1e-11)


def test_a_point_with_friction_slides_to_a_stop():
    scene = Scene((0, -G), friction=0.5)
    scene.add_wall((-1, 0), (9, 0))
    scene.add_disk((0, 1e-13), (3, 0), radius=0)
    assert Simulation(scene).positions(50, 0) == pytest.approx([9 / G, 0], abs=1e-5)


def test_a_disk_slides_off_a_fixed_one_at_the_textbook_angle():
    scene = Scene((0, -G), restitution=0)
    scene.add_disk((0, 0), radius=1, fixed=True)
    scene.add_disk((1.1 * math.sin(0.01), 1.1 * math.cos(0.01)), radius=0.1)
    sim = Simulation(scene)
    times = np.linspace(0, 2.5, 25001)
    across = sim.velocities(times, 1)[:, 0]
    x, y = sim.positions(times[np.argmax(across > across[-1] * (1 - 1e-7))], 1)
    assert math.degrees(math.atan2(x, y)) == pytest.approx(48.19, abs=0.3)


def test_a_bead_in_a_smooth_bowl_keeps_its_energy():
    scene = Scene((0, -G), restitution=0.5)
    scene.add_ring((0, 0), 1.1)
    scene.add_disk((math.sin(1.2), -math.cos(1.2)), radius=0.1)
    energy = Simulation(scene).energy(np.linspace(0, 100, 500))
    assert np.ptp(energy) < 2e-3 * G


def test_a_rising_floor_carries_a_stack():
    scene = Scene((0, -G), restitution=0.2)
    scene.add_plane((0, 0), (0, 1), velocity=(0, 0.5))
    scene.add_disks([(0, 0.1 + 0.25 * k) for k in range(3)], radius=0.1)
    sim = Simulation(scene)
    assert sim.positions(10)[:, 1] == pytest.approx([5.1, 5.3, 5.5], abs=2e-3)
    assert floor_force(sim, 10) == pytest.approx(3 * G, rel=0.01)


def test_a_belt_drags_a_disk_to_a_third_of_its_speed():
    scene = Scene((0, -G), friction=0.4)
    scene.add_plane((0, 0), (0, 1), velocity=(3, 0))
    scene.add_disk((0, 0.1), radius=0.1)
    assert Simulation(scene).velocities(5, 0) == pytest.approx([1, 0])


def test_a_growing_force_lifts_a_disk_off_the_floor():
    scene = floored()
    scene.add_disk((0, 0.1), radius=0.1, force=[(0, 0), (0, G)])
    assert Simulation(scene).positions([0.9, 3], 0)[:, 1] == pytest.approx(
        [0.1, 0.1 + 8 * G / 6], abs=1e-3
    )


def test_a_row_that_collapses_moves_on_together():
    scene = Scene(restitution=0.02)
    scene.add_disks(
        [(1.5 * k, 0) for k in range(5)],
        [(k == 0, 0) for k in np.arange(5.0)] * np.ones(2),
        radius=0.5,
    )
    assert Simulation(scene).velocities(100)[:, 0] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("periodic", [True, False])
def test_a_very_lossy_gas_does_not_stall(periodic):
    description = scenes.gas(400, periodic=periodic).to_dict() | {"restitution": 0.1}
    sim = Simulation(Scene.from_dict(description))
    times = np.linspace(0, 50, 51)
    assert deepest_overlap(sim, times) <= 0.01 * 0.5
    assert (np.diff(sim.energy(times)) < 1e-6 * sim.energy(0)).all()
    assert sim.stats.segments < 2_000_000


@pytest.mark.parametrize("restitution", [0.5, 1.0])
@pytest.mark.parametrize("count", [20, 100])
def test_a_column_stands_and_sleeps(count, restitution):
    scene = floored(restitution=restitution)
    scene.add_disks([(0, 0.1 + 0.2 * k) for k in range(count)], radius=0.1)
    sim = Simulation(scene)
    assert is_still(sim, 10, 1e6)
    assert floor_force(sim, 10) == pytest.approx(count * G, rel=0.01)
    assert deepest_overlap(sim, np.linspace(0, 10, 200)) <= 0.01 * 0.1


@pytest.mark.parametrize(("rows", "chocks"), [(10, True), (4, False), (10, False)])
def test_a_pyramid_stands_and_sleeps(rows, chocks):
    scene = scenes.pyramid(rows, chocks=chocks)
    sim = Simulation(scene)
    assert is_still(sim, 10, 1e6)
    assert np.abs(sim.positions(10) - sim.positions(0)).max() < 0.2 * scene.radii.min()
    assert floor_force(sim, 10) == pytest.approx(scene.masses.sum() * G, rel=0.01)


@pytest.mark.parametrize("drop", [0, 0.5])
def test_a_heavy_disk_rests_on_a_light_one(drop):
    scene = floored(restitution=0.3)
    scene.add_disks([(0, 0.1), (0, 0.3 + drop)], radius=0.1, mass=[1, 100])
    sim = Simulation(scene)
    assert is_still(sim, 5, 1e6)
    assert deepest_overlap(sim, np.linspace(0, 5, 500)) <= 0.01 * 0.1
    assert floor_force(sim, 5) == pytest.approx(101 * G, rel=0.01)


def test_a_heavy_disk_rebounds_from_a_light_one_on_the_floor():
    scene = floored()
    scene.add_disks([(0, 0.1), (0, 1.3)], radius=0.1, mass=[1, 100])
    assert Simulation(scene).positions(2 * math.sqrt(2 / G), 1)[1] > 1.2


def test_a_pour_keeps_its_overlap_bound_and_falls_asleep():
    scene = scenes.pour(200)
    sim = Simulation(scene)
    assert overlap_in_slops(sim, np.linspace(0, 6, 300)) <= 1.01
    # A few disks roll about in gaps, and may wake the pile for a moment when they get to an end.
    still = (sim.velocities(np.linspace(20, 40, 101)) == 0).all(axis=2).mean(axis=1)
    assert (still >= 0.95).mean() >= 0.9


def sleeping_pyramid():
    sim = Simulation(scenes.pyramid(4))
    assert is_still(sim, 4, 5)
    return sim, sim.scene.radii[0]


def test_a_bullet_hits_a_sleeping_pile_at_the_exact_time_and_passes_through_nothing():
    sim, radius = sleeping_pyramid()
    top = int(np.argmax(sim.positions(5)[:, 1]))
    bullet = sim.at(5).add_disk(np.add(sim.positions(5, top), (0, 10)), (0, -1e6), radius=radius)
    way = 10 - 2 * radius
    expected = 2 * way / (1e6 + math.sqrt(1e12 + 2 * G * way))
    first = sim.impacts(5, 5 + 2e-5)[0]
    assert (first["a"], first["b"]) == (top, bullet)
    assert first["time"] - 5 == pytest.approx(expected, abs=2e-15)
    assert deepest_overlap(sim, 5 + np.linspace(0, 3e-5, 3000)) <= 0.01 * radius


def test_removing_what_a_sleeping_stack_lies_on_wakes_it():
    scene = Scene((0, -G), restitution=0.2)
    shelf = scene.add_wall((-1, 0), (1, 0))
    scene.add_disks([(0, 0.1 + 0.2 * k) for k in range(4)], radius=0.1)
    sim = Simulation(scene)
    assert is_still(sim, 3, 5)
    sim.at(5).remove(0)
    assert sim.positions(9)[1:, 1] == pytest.approx([0.1, 0.3, 0.5], abs=2e-3)
    sim.at(10).remove_obstacle(shelf)
    assert sim.positions(11)[1:, 1] - sim.positions(10)[1:, 1] == pytest.approx(-G / 2, abs=1e-3)


def test_piles_apart_do_not_affect_each_other():
    def stacks(places):
        scene = floored(restitution=0.4, friction=0.3)
        for x, drop in places:
            scene.add_disks([(x + 0.001 * k, drop + 0.25 * k) for k in range(3)], radius=0.1)
        return Simulation(scene).positions(1.5)[:3]

    assert np.array_equal(stacks([(0, 0.2)]), stacks([(0, 0.2), (50, 0.7)]))


def test_a_pile_rests_across_a_periodic_seam():
    scene = Scene((0, -G), restitution=0.3, friction=0.5, periodic=(0.4, None))
    scene.add_wall((0, 0), (0.4, 0))
    scene.add_disks([(0.05, 0.1), (0.25, 0.1), (0.36, 0.6)], [(0.3, 0)] * 3, radius=0.0999)
    sim = Simulation(scene)
    assert deepest_overlap(sim, np.linspace(0, 20, 500)) <= 0.01 * 0.0999
    assert sim.positions(20)[:, 1] == pytest.approx([0.1, 0.1, 0.273], abs=2e-3)


def test_a_pile_sleeps_while_a_smooth_disk_in_it_spins_on():
    scene = floored()
    scene.add_disks([(0, 0.1), (0, 0.3)], radius=0.1, spin=[5, 0])
    sim = Simulation(scene)
    assert len(sim.segments(0, 5, 1e6)) == 1
    assert sim.angles(1e6) == pytest.approx([5e6, 0], rel=1e-6)  # the energy balance takes a little
