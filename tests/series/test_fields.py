"""Drag, orbits, formulas and tables, against closed forms."""

import math

import numpy as np
import pytest
from engine_checks import deepest_overlap, pair_gaps

from liberty import Scene, SceneError, Simulation, StallError, TimeError, measure, scenes

G = 9.81


def lone(position=(0, 0), velocity=(0, 0), gravity=(0, 0), **disk):
    scene = Scene(gravity)
    scene.add_disk(position, velocity, **{"radius": 0.1, "name": "ball", **disk})
    return scene


def orbit(eccentricity):
    """Of semi-major axis 1 and period 2π, from its nearest point."""
    speed = math.sqrt((1 + eccentricity) / (1 - eccentricity))
    scene = lone((1 - eccentricity, 0), (0, speed), radius=0.01)
    scene.add_attractor((0, 0), 1)
    return scene


def test_an_orbit_is_back_at_its_start_after_100_periods():
    sim = Simulation(orbit(0.5))
    assert sim.positions(200 * math.pi, 0) == pytest.approx([0.5, 0], abs=1e-10, rel=0)
    assert sim.energy(np.linspace(0, 600, 500)) == pytest.approx(-0.5, abs=1e-13, rel=0)


def test_an_orbit_has_a_past():
    sim, times = Simulation(orbit(0.7)), np.linspace(0.1, 20, 30)
    assert sim.positions(-times, 0) == pytest.approx(sim.positions(times, 0) * (1, -1), abs=1e-12)


def test_a_formula_has_a_past_in_which_time_and_velocity_run_backward():
    scene, t = lone(velocity=(1, 0)), -np.linspace(0, 3, 7)
    scene.add_field(force=("-vx", "sin(t)"))
    expected = np.column_stack([1 - np.exp(-t), t - np.sin(t)])
    assert Simulation(scene).positions(t, 0) == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("add", [Scene.add_drag, Scene.add_table_friction])
def test_losses_have_no_past(add):
    scene = lone()
    add(scene, 0.5)
    with pytest.raises(TimeError, match="drag or table friction"):
        Simulation(scene).positions(-1)


def test_a_fall_through_air_follows_its_closed_form_and_then_costs_nothing():
    scene, terminal = lone(gravity=(0, -G), mass=2), math.sqrt(2 * G / 0.3)
    scene.add_drag(quadratic=0.3)
    sim, t = Simulation(scene), np.linspace(0, 30, 61)
    fallen = terminal**2 / G * np.log(np.cosh(G * t / terminal))
    assert -sim.positions(t, 0)[:, 1] == pytest.approx(fallen, rel=1e-14, abs=1e-15)
    assert sim.velocities(1e9, 0) == pytest.approx([0, -terminal], rel=1e-14)
    assert sim.stats.segments < 300


def test_linear_drag_brings_a_disk_to_rest_for_good():
    scene = lone((1, 1), (3, 4), mass=2)
    scene.add_drag(0.5)
    sim = Simulation(scene)
    assert sim.positions(1e9, 0) == pytest.approx([13, 17], rel=1e-14)
    assert sim.stats.segments < 300


FORCES = {
    "sqrt(x)": lambda x: np.sqrt(x),
    "x**2.5 - x**-3 + 2**3": lambda x: x**2.5 - x**-3 + 8,
    "-x**2": lambda x: -(x**2),
    "2**-x**0 * sin(pi*x)/x": lambda x: 0.5 * np.sin(np.pi * x) / x,
    "cos(x)*exp(-x/mass) - log(radius*x)": lambda x: np.cos(x) * np.exp(-x / 3) - np.log(0.1 * x),
    "1 - x - 2 / x / 3e0": lambda x: 1 - x - 2 / x / 3,
}


@pytest.mark.parametrize("text", FORCES)
def test_a_formula_means_what_it_does_in_python_as_a_potential_and_as_a_force(text):
    """The work of the force is the change of the kinetic energy, and so is the potential's."""
    times, (nodes, weights) = np.linspace(0, 0.4, 9), np.polynomial.legendre.leggauss(40)
    pushed, rolled = (lone((1.5, 0), (2, 0), mass=3) for _ in range(2))
    pushed.add_field(force=(text, 0))
    sim = Simulation(pushed)
    half = (sim.positions(times, 0)[:, 0] - 1.5) / 2
    work = half * (FORCES[text](1.5 + half[:, None] * (1 + nodes)) @ weights)
    assert sim.energy(times) - 6 == pytest.approx(work, abs=1e-13)
    rolled.add_field(potential=text)
    sim = Simulation(rolled)
    parts = sim.energy(times, parts=True)
    assert parts.fields == pytest.approx(FORCES[text](sim.positions(times, 0)[:, 0]), abs=1e-13)
    assert parts.kinetic + parts.fields == pytest.approx(6 + FORCES[text](1.5), abs=1e-13)


def test_a_speed_that_is_spelt_out_may_pass_through_0():
    thrown = [lone(velocity=(0, 5), gravity=(0, -G)) for _ in range(2)]
    thrown[0].add_drag(quadratic=0.2)
    thrown[1].add_field(force=[f"-0.2*sqrt(vx**2 + vy*vy)*{part}" for part in ("vx", "vy")])
    first, second = (Simulation(scene).positions([0.3, 2]) for scene in thrown)
    assert first == pytest.approx(second, abs=1e-14)


@pytest.mark.parametrize("potential", ["-exp(-50*(x - 30)**2)", "(x/35)**40", "x**9/1e14"])
def test_a_force_that_is_at_first_too_weak_to_see_is_not_missed(potential):
    scene = lone(velocity=(1, 0))
    scene.add_field(potential=potential)
    sim = Simulation(scene)
    parts = sim.energy(np.linspace(0, 60, 2000), parts=True)
    assert np.abs(parts.fields).max() > 0.4
    assert parts.kinetic + parts.fields == pytest.approx(0.5, abs=1e-12)


@pytest.mark.parametrize("potential", ["1/(1 + x**20)", "1/(1 + exp(50*(x - 30)))"])
def test_a_disk_that_leaves_a_flat_top_gains_its_height(potential):
    scene = lone(velocity=(2, 0))
    scene.add_field(potential=potential)
    speed = Simulation(scene).velocities(100, 0)[0]
    assert speed == pytest.approx(math.sqrt(6), rel=1e-13)


def test_a_potential_with_a_cosine_counts_in_the_energy():
    scene = lone((1, 0))
    scene.add_field(potential="1 - cos(x)")
    assert Simulation(scene).energy([0, 9]) == pytest.approx(1 - math.cos(1), rel=1e-13)


def test_an_overdamped_trap_brings_a_disk_to_rest_for_good():
    scene = lone((1, 0.5))
    scene.add_field(potential="(x*x + y*y)/2")
    scene.add_drag(3)
    sim = Simulation(scene)
    assert sim.positions(1e9, 0) == pytest.approx([0, 0], abs=1e-15)


def test_a_force_that_jumps_at_a_seam_stalls_by_name():
    scene = Scene(periodic=(4, None))
    scene.add_disk((1, 0), radius=0.1)
    scene.add_field(force=("x - 2", 0))
    scene.add_drag(1)
    with pytest.raises(StallError, match=r"disk 0 .* seam"):
        Simulation(scene).positions(1e3)


def test_the_parts_of_the_energy_are_named_and_add_up():
    scene = Scene((0, -2))
    scene.add_disks(
        [(0, 1), (3, 5), (3, 1)], (1, 0), radius=0.5, mass=[2, 4, 8], fixed=[False, False, True]
    )
    scene.add_spring(0, 1, stiffness=6, length=4)
    scene.add_attraction(0.5)
    scene.add_attractor((0, 0), 3, disks=0)
    scene.add_drag(1)
    sim = Simulation(scene)
    parts = sim.energy(0, parts=True)
    fields = -0.5 * (8 / 5 + 16 / 3 + 32 / 4) - 6
    assert parts._asdict() == pytest.approx(dict(kinetic=3, gravity=44, springs=3, fields=fields))
    assert sum(sim.energy([0, 1], parts=True)) == pytest.approx(sim.energy([0, 1]), rel=1e-14)


def test_segments_give_the_whole_series():
    sim = Simulation(orbit(0.5))
    found = sim.segments(0, 0.3, 7)
    assert max(len(segment.coefficients) for segment in found) > 15
    for start, end, coefficients in found:
        place = np.polynomial.polynomial.polyval(end - start, coefficients)[:2]
        assert place == pytest.approx(sim.positions(end, 0), abs=1e-14)


def test_fields_come_and_go_and_reach_later_disks_but_no_fixed_one():
    scene = lone(velocity=(1, 0))
    scene.add_disk((0, 5), (1, 0), radius=0.1, fixed=True)
    drag = scene.at(1).add_drag(math.log(2))
    scene.at(2).add_disk((0, 9), (1, 0), radius=0.1)
    scene.at(3).remove_field(drag)
    sim = Simulation(scene)
    assert sim.velocities([1, 3, 50])[..., 0] == pytest.approx(
        np.array([(1, 1, np.nan), (0.25, 1, 0.5), (0.25, 1, 0.5)]), rel=1e-15, nan_ok=True
    )
    assert len(sim.segments(0, 3, 50)) == 1
    sim.at(4).remove_field(drag)
    with pytest.raises(SceneError, match="field 0 is not there"):
        sim.positions(5)


def test_removing_or_moving_a_disk_changes_its_pull_at_once():
    scene = lone((1, 0), (0, 1), mass=1e-30)
    sun = scene.add_disk((0, 0), radius=0.1, fixed=True)
    scene.add_attraction(1)
    scene.at(math.pi).place(sun, (-2, 0))
    scene.at(2 * math.pi).remove(sun)
    places = Simulation(scene).positions([math.pi, 2 * math.pi, 2 * math.pi + 5], 0)
    assert places == pytest.approx(np.array([(-1, 0), (-3, 0), (-3, 5)]), abs=1e-13)


def test_a_disk_on_a_table_stops_where_it_should_and_then_costs_nothing():
    scene = lone(velocity=(3, 4))
    scene.add_table_friction(0.7)
    sim = Simulation(scene)
    assert sim.positions(1e9, 0) == pytest.approx(np.array([3, 4]) * 5 / 1.4, rel=1e-12)
    assert sim.velocities(5 / 0.7 + 1e-9, 0).tolist() == [0, 0]
    assert sim.stats.segments <= 3


def test_a_table_holds_a_disk_until_a_larger_pull_moves_it():
    scene = lone(force=[(0, 0), (1, 0)])
    scene.add_table_friction(2)
    moved = Simulation(scene).positions([1.9, 5], 0)[:, 0]
    assert moved == pytest.approx([0, 27 / 6], rel=1e-12)


def test_a_disk_that_crosses_a_tilted_table_keeps_the_known_invariant():
    """With a deceleration equal to the slope's pull, speed + downhill velocity is constant."""
    scene = lone(velocity=(2, 0), gravity=(0, -1))
    scene.add_table_friction(1)
    vx, vy = Simulation(scene).velocities(np.linspace(0, 40, 50), 0).T
    assert np.hypot(vx, vy) - vy == pytest.approx(2, rel=1e-12)


def test_a_spring_on_a_table_loses_the_same_amplitude_at_each_swing():
    scene = lone((10.5, 0))
    scene.add_field(potential="x*x/2")
    scene.add_table_friction(1)
    turns = Simulation(scene).positions([*(math.pi * np.arange(6)), 1e6], 0)[:, 0]
    assert turns == pytest.approx([10.5, -8.5, 6.5, -4.5, 2.5, -0.5, -0.5], abs=1e-11)


def assert_comes_to_rest(scene, by):
    sim = Simulation(scene)
    assert not sim.velocities(by).any()
    assert deepest_overlap(sim, np.linspace(0, by, 200)) <= 0.008 * scene.radii.min()
    segments = sim.stats.segments
    assert np.array_equal(sim.positions(1e9), sim.positions(by))
    assert sim.stats.segments == segments
    return sim


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_touching_disks_on_a_table_come_to_rest(restitution):
    scene = scenes.pool_break(restitution=restitution)
    scene.add_table_friction(0.5)
    assert_comes_to_rest(scene, 30)


def test_disks_that_move_as_one_on_a_table_share_their_friction():
    scene = Scene(restitution=0)
    scene.add_disks([(0, 0), (1, 0)], (3, 0), radius=0.5)
    scene.add_table_friction(2, disks=1)
    assert Simulation(scene).positions(20, 0)[0] == pytest.approx(4.5, abs=0.02)


@pytest.mark.parametrize(("count", "friction"), [(2, 0), (3, 0), (7, 0.5)])
def test_disks_that_attraction_has_pulled_together_come_to_rest(count, friction):
    scene, angles = Scene(restitution=0.5, friction=friction), np.arange(count) * math.tau / count
    scene.add_disks(3 * np.column_stack([np.cos(angles), np.sin(angles)]), radius=0.5)
    scene.add_attraction(1)
    sim = Simulation(scene)
    assert np.abs(sim.velocities(300)).max() < 1e-9
    segments = sim.stats.segments
    assert pair_gaps(sim.positions(1e6), scene.radii)[0].min() == pytest.approx(0, abs=0.004)
    assert sim.stats.segments == segments


def test_drag_acts_on_a_disk_that_slides_on_a_floor():
    scene = lone((0, 0.1), (2, 0), (0, -G))
    scene.add_plane((0, 0), (0, 1))
    scene.at(1).add_drag(0.5)
    sim = Simulation(scene)
    assert sim.velocities(3, 0)[0] == pytest.approx(2 / math.e, rel=5e-3)
    assert sim.positions(100, 0) == pytest.approx([6, 0.1], abs=0.02)


def test_a_field_wakes_a_pile_and_adds_to_its_weight():
    scene = Scene((0, -G), restitution=0)
    scene.add_box((0, 0), (1, 9))
    scene.add_disks([(0.5, 0.5), (0.5, 1.5)], radius=0.5)
    scene.at(5).add_field(force=(0, "-3*mass"))
    scene.at(10).add_field(force=(0, 30))
    sim = Simulation(scene)
    assert sim.contacts(9)["force"].max() == pytest.approx(2 * (G + 3), rel=1e-3)
    assert sim.positions(20)[:, 1] == pytest.approx([7.5, 8.5], abs=0.01)


SINGULAR = {
    "1/(1 - t)": 1.0,
    "sqrt(1 - t)": 1.0,
    "log(2 - t)": 2.0,
    "(1 - t)**1.5": 1.0,
    "vx**2": 1.0,
    "1/y": 0.0,
    "log(y - 1)": 0.0,
    "1/(mass - 1)": 0.0,
    "log(x - 3)": 0.0,
    "sqrt(mass - 5)": 0.0,
    "exp(exp(exp(t)))": None,
}


@pytest.mark.parametrize("text", SINGULAR)
def test_a_formula_that_becomes_singular_stalls_by_name(text):
    scene = lone(velocity=(1, 0))
    scene.add_drag(wind=(1, 0), disks=[])
    scene.add_field(force=(text, 0))
    sim = Simulation(scene)
    with pytest.raises(StallError, match=r'disk 0 \("ball"\).*field 1 is singular') as stall:
        sim.positions(10)
    if SINGULAR[text] is not None:
        assert stall.value.time == pytest.approx(SINGULAR[text], abs=1e-6)
    times = np.linspace(0, stall.value.time, 50)
    assert np.isfinite(sim.positions(times[times < stall.value.time])).all()


def test_a_fall_onto_an_attractor_stalls_when_it_arrives():
    scene = lone((1, 0))
    scene.add_attractor((0, 0), 1)
    with pytest.raises(StallError, match=r"attractor \(field 0\)") as stall:
        Simulation(scene).positions(2)
    assert stall.value.time == pytest.approx(math.pi / math.sqrt(8), rel=1e-9)


def test_a_singular_force_on_a_resting_disk_stalls_too():
    scene = lone((0, 0.1), gravity=(0, -G))
    scene.add_plane((0, 0), (0, 1))
    scene.add_field(force=(0, "-sqrt(1 - t)"))
    with pytest.raises(StallError, match="field 0") as stall:
        Simulation(scene).positions(2)
    assert stall.value.time == pytest.approx(1, abs=0.01)


def test_too_many_attracting_disks_are_refused():
    scene = scenes.gas(501, periodic=False)
    scene.add_attraction(1)
    with pytest.raises(SceneError, match="501 disks, and the limit is 500"):
        Simulation(scene)


def test_the_virial_is_refused_under_attraction():
    scene = scenes.gas(9, periodic=False)
    scene.add_attraction(0.1)
    with pytest.raises(SceneError, match="attraction"):
        measure.pressure(Simulation(scene), 0, 1, method="virial")


def test_the_ready_scenes_show_what_they_say():
    dance = Simulation(scenes.three_body())
    assert dance.positions(6.32591398) == pytest.approx(dance.positions(0), abs=1e-6)
    sky = Simulation(scenes.planets())
    assert sky.positions(1, "Earth") == pytest.approx(sky.positions(0, "Earth"), abs=1e-3)
    throws = Simulation(scenes.projectile()).positions(20)[:, 0]
    assert 0.4 < throws[1] / throws[0] < 0.7
    assert not Simulation(scenes.pool_shot()).velocities(12).any()
    assert np.ptp(Simulation(scenes.magnetic_field()).energy([-20, 0, 20])) < 1e-12


@pytest.mark.parametrize("size", [1e-30, 1e-90, 1e40])
def test_a_lone_point_moves_at_any_scale(size):
    orbiting, slowing = Scene(), Scene()
    orbiting.add_disk((size, 0), (0, size), radius=0)
    orbiting.add_field(force=("-x", "-y"))
    slowing.add_disk((0, 0), (0, size), radius=0)
    slowing.add_drag(1)
    assert Simulation(orbiting).positions(np.pi / 2, 0) / size == pytest.approx([0, 1], abs=1e-14)
    assert Simulation(slowing).positions(1, 0)[1] / size == pytest.approx(1 - 1 / np.e, abs=1e-14)


def test_segments_in_attoseconds_are_finite():
    scene, unit = Scene(), 1e-18
    scene.add_disk((1, 0), (0, 1 / unit), radius=0)
    scene.add_attractor((0, 0), 1 / unit**2)
    for start, end, terms in Simulation(scene).segments(0, 0, unit):
        x, y, _ = np.polynomial.polynomial.polyval(end - start, terms)
        assert (x, y) == pytest.approx((np.cos(end / unit), np.sin(end / unit)), abs=1e-12)
