"""Each ready scene of rigid bodies shows the law that it is meant to teach."""

import math

import numpy as np
import pytest

from liberty import SceneError, Simulation, scenes

G = 9.81


@pytest.mark.parametrize("spacing", [0.5, 0.6])
def test_dominoes_fall_in_turn_and_rest_at_the_lean_of_their_spacing(spacing):
    sim = Simulation(scenes.dominoes(20, spacing=spacing))
    tipped = (sim.angles(np.linspace(0, 6, 600)) < -0.1).argmax(axis=0)
    assert (np.diff(tipped) > 0).all()
    assert not sim.velocities(20).any()
    assert -sim.angles(20)[6:14] == pytest.approx(math.acos(0.15 / spacing), abs=0.01)


@pytest.mark.parametrize("arm", [1.0, 1.5, 1.8])
def test_the_seesaw_starts_to_turn_by_the_law_of_the_lever(arm):
    torque = G * (3 * 0.5 - arm)
    plank = 2 * (4**2 + 0.1**2) / 12
    heavy = 3 * (0.5**2 / 6 + 0.5**2 + 0.3**2)
    light = 0.3**2 / 6 + arm**2 + 0.2**2
    acceleration = Simulation(scenes.seesaw(arm)).spins(1e-3, "plank") / 1e-3
    assert acceleration == pytest.approx(torque / (plank + heavy + light), rel=1e-5, abs=1e-9)


def test_the_ball_throws_the_light_crate_off_the_seesaw():
    sim, times = Simulation(scenes.seesaw()), np.linspace(0, 3, 300)
    assert sim.impacts(0, 1)["time"][0] == pytest.approx(math.sqrt(2 * (3.05 - 0.65) / G))
    assert sim.positions(times, "light")[:, 1].max() > 2
    assert sim.angles(times, "plank").max() == pytest.approx(0.25, abs=2e-3)


@pytest.mark.parametrize("width", [0.5, 0.8])
def test_the_rocking_block_loses_spin_as_housner_says(width):
    sim = Simulation(scenes.rocking_block(width=width))
    landings = np.unique(sim.impacts(0, 30)["time"])[:6]
    kept = sim.spins(landings + 1e-10, "block") / sim.spins(landings - 1e-10, "block")
    assert kept == pytest.approx([1 - 1.5 * math.sin(math.atan(width / 2)) ** 2] * 6, rel=1e-7)
    assert not sim.velocities(30).any()


@pytest.mark.parametrize(("share", "final"), [(0.99, 0), (1.01, math.pi / 2)])
def test_the_block_falls_if_its_centre_starts_beyond_its_corner(share, final):
    sim = Simulation(scenes.rocking_block(share * math.atan(0.25)))
    assert sim.angles(30, "block") == pytest.approx(final, abs=1e-6)


@pytest.mark.parametrize(("left", "right"), [(1.2, 1), (1, 5), (2, 2)])
def test_atwoods_machine_has_its_acceleration_and_tension(left, right):
    sim, t = Simulation(scenes.atwood(left, right)), 0.5
    speed = G * (left - right) / (left + right) * t
    assert sim.velocities(t) == pytest.approx(np.array([(0, -speed), (0, speed)]), abs=1e-12)
    assert sim.bond_forces(t)[0] == pytest.approx(2 * G * left * right / (left + right))


@pytest.mark.parametrize(("speed", "rod"), [(3, 1.2), (-20, 1.1), (1, 10)])
def test_the_piston_of_the_slider_crank_follows_its_closed_form(speed, rod):
    sim, times = Simulation(scenes.slider_crank(speed, rod=rod)), np.linspace(0, 8, 200)
    x = 0.4 * np.cos(speed * times) + np.sqrt(rod**2 - (0.4 * np.sin(speed * times)) ** 2)
    assert sim.positions(times, "piston") == pytest.approx(np.column_stack([x, 0 * x]), abs=1e-10)


def test_the_cart_speeds_up_crosses_the_hill_and_stops():
    sim = Simulation(scenes.cart())
    inertia = 4 + 2 * 1.5  # a disk that rolls counts for 1.5 times its mass
    assert sim.velocities(0.3, "chassis")[0] == pytest.approx(4 / 0.25 / inertia * 0.3)
    assert sim.velocities([0.9, 5.9], "chassis")[:, 0] == pytest.approx(1.5)
    assert sim.positions(8, "rear")[0] > 6.5
    assert sim.velocities(8) == pytest.approx(0, abs=1e-9)


def test_a_weak_cart_does_not_reach_the_top():
    x = Simulation(scenes.cart(1)).positions(np.linspace(0, 6, 100), "rear")[:, 0]
    assert x[-1] < x.max() < 3.7


def test_the_pinball_paddle_returns_balls_by_newtons_law_in_its_own_frame():
    sim = Simulation(scenes.pinball())
    hits = [row for row in sim.impacts(0, 20) if row["obstacle"] == 0 and row["impulse"] > 1e-3]
    assert len(hits) >= 3
    for hit in hits:
        x, y = hit["point"] - (0, 0.42)
        velocities = sim.velocities(hit["time"] + np.array([-1e-9, 1e-9]), hit["a"])
        before, after = (velocities - (-5 * y, 5 * x)) @ hit["normal"]
        assert after == pytest.approx(-0.5 * before, abs=1e-7)


def test_the_flippers_swing_between_their_limits_and_send_balls_back_up():
    sim, times = Simulation(scenes.pinball()), np.linspace(0, 20, 2001)
    lifts = sim.angles(times, ["left", "right"]) * (1, -1)
    assert lifts.min(axis=0) == pytest.approx(0, abs=2e-3)
    assert lifts.max(axis=0) == pytest.approx(0.8, abs=2e-3)
    heights = sim.positions(times, [0, 1, 2])[:, :, 1]
    has_been_down = np.minimum.accumulate(heights) < 0.2
    assert (has_been_down & (heights > 0.6)).any()


def test_the_arch_stands_and_the_ground_carries_it():
    sim = Simulation(scenes.arch())
    assert set(sim.modes(10)) == {"asleep"}
    assert sim.positions(10)[:-1] == pytest.approx(sim.positions(0)[:-1], abs=0.01)
    contacts = sim.contacts(10)
    load = contacts["force"][contacts["obstacle"] == 0].sum()
    assert load == pytest.approx((11 * 20 + 5) * G, rel=0.01)


@pytest.mark.parametrize("flaw", [{"thickness": 0.18}, {"friction": 0.1}])
def test_an_arch_falls_if_it_is_too_thin_or_too_smooth(flaw):
    # The least thickness of a half circle that carries itself is 0.107 of its radius.
    assert Simulation(scenes.arch(**flaw)).positions(5)[:, 1].max() < 1


def test_a_third_of_the_needles_energy_goes_into_rotation():
    n, times = 200, np.linspace(5, 25, 100)
    sim = Simulation(scenes.needle_gas(n))
    assert sim.energy([0, 25]) == pytest.approx((3 * n - 2) / 2, rel=1e-12)
    assert not sim.spins(0).any()
    rotation = (sim.spins(times) ** 2 / 24).sum(axis=1).mean()
    assert rotation / sim.energy(0) == pytest.approx(1 / 3, abs=0.015)


@pytest.mark.parametrize(("n", "density"), [(50, 10), (51, 0.001), (333, 4)])
def test_no_needles_cross_at_the_start(n, density):
    scene = scenes.needle_gas(n, density)
    ends = np.array(Simulation(scene).outlines(0))
    lower, upper = ends.min(axis=1), ends.max(axis=1)
    boxes_meet = ((lower[:, None] <= upper) & (lower <= upper[:, None])).all(axis=-1)
    assert boxes_meet.sum() == n
    assert 0 < lower.min() < upper.max() < scene.periodic[0] == math.sqrt(n / density)


@pytest.mark.parametrize(
    ("build", "name", "value"),
    [
        (scenes.dominoes, "count", 0),
        (scenes.dominoes, "spacing", 0.1),
        (scenes.seesaw, "arm", 2),
        (scenes.rocking_block, "tilt", 12),
        (scenes.rocking_block, "width", "wide"),
        (scenes.atwood, "right", 0),
        (scenes.slider_crank, "rod", 0.3),
        (scenes.cart, "max_torque", -1),
        (scenes.cart, "speed", math.nan),
        (scenes.pinball, "balls", 2.5),
        (scenes.arch, "stones", 2),
        (scenes.arch, "friction", -1),
        (scenes.needle_gas, "density", 0),
    ],
)
def test_a_bad_argument_is_named(build, name, value):
    with pytest.raises(SceneError, match=f"{name}.*got"):
        build(**{name: value})
