"""Rolling resistance, tangential restitution and wheels, against closed forms."""

import math

import numpy as np
import pytest
from small_scenes import G, floored, is_still

from liberty import Scene, SceneError, Simulation, TimeError


def slope(angle, **materials):
    """A plane that falls to the right, with its normal and the way down."""
    normal = np.array([math.sin(angle), math.cos(angle)])
    scene = Scene((0, -G), **materials)
    scene.add_plane((0, 0), normal)
    return scene, normal, normal[::-1] * (1, -1)


@pytest.mark.parametrize(("speed", "resistance"), [(2, 0.05), (-0.3, 0.001), (40, 0.3)])
def test_a_rolling_disk_stops_at_the_closed_form_place_and_time(speed, resistance):
    scene = floored(friction=0.5, rolling_resistance=resistance)
    scene.add_disk((0, 0.1), (speed, 0), radius=0.1, mass=3, spin=-speed / 0.1)
    sim, stop = Simulation(scene), 1.5 * abs(speed) / (resistance * G)
    way = 3 * speed * abs(speed) / (4 * resistance * G)
    assert sim.positions(1e9, 0) == pytest.approx([way, 0.1], rel=1e-12)
    assert sim.segments(0, 0, 1e9)[-1].start == pytest.approx(stop, rel=1e-12)
    assert sim.spins(1e9, 0) == 0


def test_a_ticked_disk_stops_at_the_same_place():
    scene = floored(friction=0.5, rolling_resistance=0.05)
    scene.add_disk((0, 0.1), (2, 0), radius=0.1, spin=-20)
    scene.add_drag(1e-12)
    assert Simulation(scene).positions(99, 0)[0] == pytest.approx(3 / (0.05 * G), rel=1e-3)


@pytest.mark.parametrize("angle", [0.09, 0.11, 0.4])
def test_a_disk_stands_on_a_slope_up_to_its_resistance(angle):
    scene, normal, down = slope(angle, friction=0.6, rolling_resistance=0.1)
    scene.add_disk(0.1 * normal, radius=0.1)
    expected = max(2 / 3 * G * (math.sin(angle) - 0.1 * math.cos(angle)), 0)
    gained = np.diff(Simulation(scene).velocities([1, 3], 0), axis=0)[0]
    assert gained == pytest.approx(2 * expected * down, abs=1e-12)


def test_an_obstacle_may_have_a_resistance_of_its_own():
    scene = Scene((0, -G), friction=0.5)
    scene.add_plane((0, 0), (0, 1), rolling_resistance=0.1)
    scene.add_disk((0, 0.1), (1, 0), radius=0.1, spin=-10)
    assert Simulation(scene).positions(99, 0)[0] == pytest.approx(3 / (0.4 * G), rel=1e-12)


@pytest.mark.parametrize(("resistance", "stands"), [(0.1, True), (0, False)])
def test_a_heap_stands_on_an_open_floor_only_with_resistance(resistance, stands):
    scene = floored(restitution=0.2, friction=0.8, rolling_resistance=resistance)
    for k, x in enumerate(np.random.default_rng(0).uniform(-0.1, 0.1, 60)):
        scene.at(0.5 * k).add_disk((x, 2), radius=0.1)
    sim = Simulation(scene)
    assert is_still(sim, 50, 51) == stands
    assert sim.positions(50)[:, 1].max() > 0.6 or not stands


def superball(friction, **materials):
    scene = floored(friction=friction, **materials)
    scene.add_disk((0, 1), (7, 0), radius=0.1, inertia=0.4 * 0.1**2)
    return Simulation(scene)


def test_a_superball_leaves_with_three_sevenths_of_its_speed_and_all_its_energy():
    sim = superball(2.0, tangential_restitution=1)
    assert sim.velocities(0.5, 0)[0] == pytest.approx(3, rel=1e-14)
    assert sim.spins(0.5, 0) == pytest.approx(-100, rel=1e-14)
    assert sim.energy(20) == pytest.approx(sim.energy(0), rel=1e-13)


def test_coulombs_law_limits_the_rebound_of_the_slip():
    impulse = 2 * math.sqrt(2 * G * 0.9)
    sim = superball(0.3, tangential_restitution=1)
    assert sim.velocities(0.5, 0)[0] == pytest.approx(7 - 0.3 * impulse, rel=1e-14)


def test_two_superballs_keep_their_energy_and_angular_momentum():
    scene = Scene(friction=5, tangential_restitution=1)
    scene.add_disks([(0, 0), (3, 0.5)], [(2, 0), (0, 0)], radius=0.5, mass=[1, 3], spin=[4, 0])
    sim, masses = Simulation(scene), np.array([1, 3])
    (x, y), (vx, vy) = sim.positions(5).T, sim.velocities(5).T
    assert masses @ (x * vy - y * vx + 0.125 * sim.spins(5)) == pytest.approx(0.5, rel=1e-13)
    assert sim.energy(5) == pytest.approx(sim.energy(0), rel=1e-14)
    assert sim.spins(5, 1) != 0


def cart(angle, wheel):
    """Two wheels of mass 1 under a load of mass 4."""
    scene, normal, down = slope(angle, friction=0.8)
    wheels = scene.add_disks(0.1 * normal + np.outer([0, 0.6], down), radius=0.1, wheel=wheel)
    load = scene.add_disk(0.3 * normal + 0.3 * down, radius=0.05, mass=4)
    scene.add_rods([wheels[0], load, load], [wheels[1], *wheels])
    return Simulation(scene), down


@pytest.mark.parametrize("angle", [0.05, 0.3])
def test_a_cart_rolls_down_a_slope(angle):
    sim, down = cart(angle, wheel=True)
    expected = 6 / (6 + 2 * 0.5) * G * math.sin(angle)
    gained = (sim.velocities(3) - sim.velocities(1)) @ down
    assert gained == pytest.approx(2 * expected, rel=1e-3)
    assert sim.spins(3)[:2] == pytest.approx(-3 * expected / 0.1, rel=2e-3)


def test_a_cart_whose_disks_are_no_wheels_stands():
    assert is_still(cart(0.3, wheel=False)[0], 3, 1e6)


@pytest.mark.parametrize(
    ("name", "value"),
    [("rolling_resistance", -0.1), ("tangential_restitution", 1.5), ("wheel", "yes")],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(SceneError, match=name):
        Scene().add_disk((0, 0), radius=1, **{name: value})


@pytest.mark.parametrize("where", ["scene", "disk", "plane", "later"])
@pytest.mark.parametrize("name", ["rolling_resistance", "tangential_restitution"])
def test_a_material_goes_through_a_file_of_format_2(where, name, tmp_path):
    given = {where: {name: 0.25}}
    scene = Scene(**given.get("scene", {}))
    scene.add_plane((0, 0), (0, 1), **given.get("plane", {}))
    scene.add_disk((0, 1), radius=0.1, **given.get("disk", {}))
    scene.at(1).add_disks([(1, 1), (2, 1)], radius=0.1, **given.get("later", {}))
    scene.save(tmp_path / "scene.json")
    assert name in (tmp_path / "scene.json").read_text()
    assert Scene.load(tmp_path / "scene.json").to_dict() == scene.to_dict()


def test_rolling_resistance_has_no_past():
    scene = floored(rolling_resistance=0.1)
    scene.add_disk((0, 1), radius=0.1)
    with pytest.raises(TimeError, match="rolling resistance"):
        Simulation(scene).positions(-1)


@pytest.mark.parametrize("seed", range(10))
def test_a_disk_rolls_over_a_point_that_is_caught_under_it(seed):
    rng = np.random.default_rng(seed)
    speed, sunk, start = rng.uniform(3, 6), 10 ** rng.uniform(-10, -8), rng.uniform(0.01, 0.1)
    scene = floored(
        restitution=0, friction=1.2, rolling_resistance=0.16, tangential_restitution=0.36
    )
    scene.add_disk((start, 0.3 - sunk), (-speed, 0), spin=speed / 0.3, radius=0.3, mass=1)
    alone = Simulation(scene).positions(0.2, 0)
    scene.add_disk((0, 0), radius=0, mass=0.25)
    sim = Simulation(scene)
    assert sim.positions(0.2, 0) == pytest.approx(alone, abs=0.02)
    assert sim.energy(0.2) < sim.energy(0)
