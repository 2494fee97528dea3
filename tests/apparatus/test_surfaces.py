"""Thermal, absorbing and selective obstacles, gates and groups."""

import math

import numpy as np
import pandas
import pytest
from runs import tight
from scipy.optimize import brentq
from small_scenes import G, floor_force
from tiers import slow

from liberty import Scene, SceneError, Simulation, TimeError, first_difference, measure, scenes


def bath(dimensions=2, seed=0, temperature=2.5):
    data = scenes.gas(64, 0.02, periodic=False, dimensions=dimensions).to_dict() | {"seed": seed}
    data["boxes"][0]["temperature"] = temperature
    for disk in data["disks"][::2]:
        disk["mass"] = 4
    return Scene.from_dict(data)


@pytest.mark.parametrize("dimensions", [2, slow(3)])
def test_a_gas_takes_the_temperature_of_its_walls_and_maxwells_distribution(dimensions):
    sim = Simulation(bath(dimensions))
    scaled = sim.velocities(np.linspace(1e3, 2e5, 8000)) * np.sqrt(sim.scene.masses)[:, None]
    assert np.mean(scaled**2) == pytest.approx(2.5, rel=0.005)
    for limit in (0.5, 1, 2, 3):
        share = np.mean(abs(scaled) < limit * math.sqrt(2.5))
        assert share == pytest.approx(math.erf(limit / math.sqrt(2)), abs=0.002)


def test_a_point_leaves_a_hot_wall_with_the_velocities_of_a_flux():
    scene = Scene()
    scene.add_ring((0, 0), 1, temperature=3)
    scene.add_disk((0, 0), (1, 0), radius=0, mass=2)
    sim = Simulation(scene)
    hits = sim.impacts(0, 1e5)
    speeds = sim.velocities(hits["time"], 0)
    outward = -(speeds * hits["normal"]).sum(axis=1)
    assert outward.mean() == pytest.approx(math.sqrt(0.75 * math.pi), rel=0.01)
    assert np.mean(speeds**2) == pytest.approx(1.5 * 1.5, rel=0.01)
    assert abs(np.corrcoef(outward[1:], outward[:-1])[0, 1]) < 0.015


@pytest.mark.parametrize("breaks_at", [None, 1e-2])
def test_a_dumbbell_takes_half_a_kt_for_each_degree_of_freedom(breaks_at):
    scene = Scene()
    scene.add_box((0, 0), (4, 4), temperature=1e-6)
    scene.add_disks([(1, 1), (2, 1.5)], (1e-3, 5e-4), radius=0.3)
    scene.add_rod(0, 1, breaks_at=breaks_at)
    sim, times = Simulation(scene), np.linspace(0, 1e8, 10_000)
    assert sim.energy(times).mean() == pytest.approx(1.5e-6, rel=0.03)


def test_the_draws_depend_on_the_seed_and_the_impact_alone():
    beside = bath()
    beside.add_disk((-50, -50), radius=1, fixed=True)
    expected = Simulation(bath()).positions(300)
    assert np.array_equal(tight(beside).positions(300)[:-1], expected)
    assert not np.array_equal(Simulation(bath(seed=1)).positions(300), expected)


def test_the_heat_that_enters_is_the_heat_that_leaves():
    sim = Simulation(scenes.heat_flow(100))
    hot, cold, none = (measure.heat_flux(sim, 1e3, 3e4, wall, error=True) for wall in range(3))
    assert hot.value > 20 * hot.error and none.value == 0
    assert abs(hot.value + cold.value) < 2 * math.hypot(hot.error, cold.error)
    gained = sim.energy(3e4) - sim.energy(1e3)
    assert (hot.value + cold.value) * 29e3 == pytest.approx(gained, abs=1e-8)


def test_a_wall_at_temperature_0_stops_what_falls_on_it():
    scene = Scene((0, -G))
    scene.add_plane((0, 0), (0, 1), temperature=0)
    scene.add_disk((0, 1), (1, 0), radius=0.1)
    assert Simulation(scene).positions(99, 0) == pytest.approx([math.sqrt(1.8 / G), 0.1])


def test_a_gate_sees_a_throw_go_up_and_come_down_at_the_solved_times():
    scene = Scene((0, -2))
    gate = scene.add_gate((0, 3), (9, 3))
    scene.add_gate((4, 3), (9, 3))
    scene.add_disk((0, 0), (1, 4), radius=0.5)
    rows = Simulation(scene).crossings(-9, 9)
    assert rows[["time", "disk", "obstacle"]].tolist() == [(1, 0, gate), (3, 0, gate)]
    assert (rows["point"].tolist(), rows["velocity"].tolist()) == (
        [[1, 3], [3, 3]],
        [[1, 2], [1, -2]],
    )


def test_a_gate_counts_an_orbit_in_both_directions_of_time():
    scene = Scene()
    scene.add_attractor((0, 0), 1)
    scene.add_gate((0, 0), (0, 2))
    scene.add_disk((1, 0), (0, 1), radius=0)
    rows = Simulation(scene).crossings(-20, 20)
    assert rows["time"] == pytest.approx(math.pi / 2 + math.tau * np.arange(-3, 3), abs=1e-12)
    assert rows["velocity"][:, 0] == pytest.approx(-1)


def test_a_shaken_gate_sweeps_over_a_disk_at_rest():
    scene = Scene()
    scene.add_gate((0, -1), (0, 1), shake={"amplitude": (2, 0), "angular_frequency": 1})
    scene.add_disk((1, 0), radius=0.1)
    expected = np.array([13, 17, 25]) * math.pi / 6
    assert Simulation(scene).crossings(3, 14)["time"] == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("make", [lambda: scenes.gas(50, periodic=False), lambda: scenes.pour(30)])
def test_a_gate_changes_nothing_and_its_crossings_add_up(make):
    scene = make()
    level = np.median(scene._plan().disks.position[:, 1]) + 0.01
    scene.add_gate((-99, level), (99, level))
    sim = tight(scene, max_bytes=400_000)
    assert first_difference(scene, make(), 6) is None
    rows = np.concatenate([sim.crossings(t, t + 0.75) for t in np.arange(0, 6, 0.75)])
    assert np.array_equal(rows, Simulation(scene).crossings(0, 6)) and len(rows) > 10
    above = (sim.positions([0, 6])[..., 1] > level).astype(int)
    net = np.bincount(rows["disk"], np.sign(rows["velocity"][:, 1]), scene.count)
    assert np.array_equal(net, above[1] - above[0])
    disk, gate = rows[0]["disk"], rows[0]["obstacle"]
    chosen = sim.crossings(0, 6, disks=disk, obstacle=gate)
    assert np.array_equal(chosen, rows[rows["disk"] == disk]) and len(chosen) < len(rows)
    assert len(sim.crossings(0, 6, obstacle=0)) == 0


def test_a_ball_that_grazes_the_jaw_of_a_pocket_is_not_sunk():
    def sunk(position, velocity):
        scene = scenes.pool_table()
        scene.at(0).remove(range(1, scene.count))
        scene.at(0).place(0, position=position, velocity=velocity)
        return Simulation(scene).crossings(0, 0.2)["obstacle"].tolist()

    assert sunk((0.14, -0.586425), (-2, -0.2)) == []
    assert sunk((0, -0.4), (0, -2)) == [4]
    assert sunk((1.17, 0.535), (1, 1)) == [3]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_an_absorbed_disk_is_gone_from_the_time_that_it_touches(dimensions):
    way, scene = np.eye(dimensions)[0], Scene(dimensions=dimensions)
    sink = scene.add_plane(5 * way, -way, absorbs=True)
    scene.add_disks([0 * way, -9 * way], 2 * way, radius=1)
    sim = Simulation(scene)
    assert sim.crossings(0, 9)[["time", "disk", "obstacle"]].tolist() == [
        (2, 0, sink),
        (6.5, 1, sink),
    ]
    assert np.isnan(sim.positions([np.nextafter(2, 0), 2], 0)[:, 0]).tolist() == [False, True]
    assert (sim.energy(3), len(sim.impacts(0, 9)), sim.segments(0, 0, 9)[-1].end) == (2, 0, 2)
    with pytest.raises(TimeError, match="absorbing"):
        sim.positions(-1)


def test_a_silos_discharge_can_be_counted(tmp_path):
    scene = scenes.hourglass(80)
    neck = np.array([wall[end] for wall in scene.to_dict()["walls"] for end in ("start", "end")])
    level = neck[abs(neck[:, 0]).argmin(), 1]
    sink = scene.add_wall((-9, level - 1), (9, level - 1), absorbs=True)
    sim = tight(scene, max_bytes=2**21)
    rows = sim.crossings(0, 4)
    assert len(rows) > 20 and set(rows["obstacle"]) == {sink}
    for t in (1, 2, 4):
        gone = np.flatnonzero(np.isnan(sim.positions(t)[:, 0]))
        assert sorted(rows["disk"][rows["time"] <= t]) == gone.tolist()
    sim.export(tmp_path / "out.csv", 0, 4, what="crossings")
    assert pandas.read_csv(tmp_path / "out.csv").disk.tolist() == rows["disk"].tolist()


@pytest.mark.parametrize("tie", ["rod", "attraction"])
def test_what_an_absorbed_disk_held_goes_straight_on(tie):
    scene = Scene()
    scene.add_wall((0.9, 0.2), (0.9, 0.6), absorbs=True)
    scene.add_disks([(1, 0), (-1, 0)], [(0, 0.5), (0, -0.5)], radius=0.01)
    scene.add_rod(0, 1) if tie == "rod" else scene.add_attraction(1)
    sim = Simulation(scene)
    (time,) = sim.crossings(0, 9)["time"]
    angle = 0.5 * time
    assert sim.velocities(9, 1) == pytest.approx([0.5 * math.sin(angle), -0.5 * math.cos(angle)])
    assert sim.energy(9) == pytest.approx(0.125)


def test_the_demon_sorts_a_gas():
    sim = Simulation(scenes.demon(100))
    middle, rows = sim.scene.to_dict()["walls"][0]["start"][0], sim.crossings(0, 1500)
    before, after = (sim.positions(t)[:, 0] > middle for t in (0, 1500))
    hot, cold = (measure.temperature(sim, 1500, disks=side) for side in (after, ~after))
    assert hot > 1.5 * cold and sim.energy(1500) == pytest.approx(100, rel=1e-12)
    net = np.bincount(rows["disk"], np.sign(rows["velocity"][:, 0]), 100)
    assert np.array_equal(net, after.astype(int) - before)


@pytest.mark.parametrize("radius", [0, 0.3])
@pytest.mark.parametrize(
    ("condition", "passes"),
    [
        ("vx > 0 and speed > 1", True),
        ("vx < 0 or speed > 2", False),
        ("not (vx < 0 or speed > 2)", True),
        ("(vx + 1) * 2 >= 6 and 0 < t < 9", True),
        ("mass != 3", False),
        ("mass == 3 and not not sin(y) > 0", True),
    ],
)
def test_a_condition_decides_who_goes_through(condition, passes, radius):
    scene = Scene()
    scene.add_wall((1, 0), (1, 2), passes=condition)
    scene.add_disk((0, 1), (2, 0), radius=radius, mass=3)
    sim = Simulation(scene)
    assert sim.positions(5, 0)[0] == pytest.approx(10 if passes else -8 - 2 * radius)
    assert sim.crossings(0, 5)["time"] == pytest.approx([0.5] * passes)


@pytest.mark.parametrize("radius", [0, 0.2])
def test_a_round_trap_lets_a_disk_in_and_never_out(radius):
    scene = Scene()
    scene.add_arc((0, 0), 1, 0, math.tau, passes="x*vx + y*vy < 0")
    scene.add_disk((-3, 0.4), (1, 0), radius=radius)
    sim = Simulation(scene)
    assert np.hypot(*sim.positions(np.linspace(5, 99, 200), 0).T).max() <= 1 - radius
    assert sim.crossings(0, 99)["time"] == pytest.approx([3 - math.sqrt(0.84)])


def test_disks_that_jump_up_through_a_shelf_come_to_rest_on_it():
    scene = Scene((0, -G), restitution=0.4)
    scene.add_wall((-1, 1), (1, 1), passes="vy > 0")
    scene.add_disks([(0, 0), (0, 0.5)], (0, 6), radius=0.1)
    sim = Simulation(scene)
    assert sim.positions(20)[:, 1] == pytest.approx([1.1, 1.3], abs=1e-3)
    assert floor_force(sim, 20) == pytest.approx(2 * G, rel=0.01)


@pytest.mark.parametrize(("groups", "meet"), [((0, 0), False), (("a", "a"), False), ((0, 1), True)])
@pytest.mark.parametrize("later", [False, True])
def test_disks_of_one_group_never_meet(groups, meet, later):
    scene = Scene()
    scene.add_disk((9, 9), radius=1)
    adder = scene.at(1) if later else scene
    adder.add_disks([(0, 0), (3, 0)], [(1, 0), (0, 0)], radius=1, group=groups)
    assert len(Simulation(Scene.from_dict(scene.to_dict())).impacts(0, 9)) == meet


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.add_arc((0, 0), 1, 2, 2), "no length"),
        (lambda s: s.add_arc((0, 0), 1, math.tau, 0), "no length"),
        (lambda s: s.add_arc((0, 0), 1, 0, 90), "radians"),
        (lambda s: s.add_arc((0, 0), 0, 0, 1), "radius"),
        (lambda s: s.add_outline([(0, 0), (1, 1), (0, 0)]), "3 different vertices"),
        (lambda s: s.add_outline([(0, 0), (1, math.nan)], closed=False), "each vertex"),
        (lambda s: s.add_ellipse((0, 0), (1, 0)), "semi_axes"),
        (lambda s: s.add_gate((0, 0), (0, 0)), "must differ"),
        (lambda s: s.add_ring((0, 0), 1, temperature=-1), "temperature"),
        (lambda s: s.add_ring((0, 0), 1, temperature=1, absorbs=True), "choose one"),
        (lambda s: s.add_ring((0, 0), 1, shake=(0, 1)), "angular_frequency"),
        (lambda s: s.add_ring((0, 0), 1, shake={"amplitude": 1, "angular_frequency": 1}), "amplit"),
        (lambda s: s.add_plane((0, 0), (0, 1), force=1), "needs a mass"),
        (lambda s: s.add_plane((0, 0), (0, 1), mass=0), "mass must be above 0"),
        (lambda s: s.add_plane((0, 0), (0, 1), mass=1, temperature=0), "no temperature"),
        (lambda s: s.add_wall((0, 0), (0, 1), passes="vx"), "expected a comparison"),
        (lambda s: s.add_wall((0, 0), (0, 1), passes="vx = 0"), "write a comparison as =="),
        (lambda s: s.add_wall((0, 0), (0, 1), passes="vx > 0 and"), "the end"),
        (lambda s: s.add_wall((0, 0), (0, 1), passes="(x > 0) + 1 > 0"), "character 9"),
        (lambda s: s.add_wall((0, 0), (0, 1), passes="sped > 1"), "speed"),
        (lambda s: s.add_wall((0, 0), (0, 1), passes="not " * 99 + "x > 0"), "nested"),
        (lambda s: s.add_wall((0, 0), (0, 1), passes=True), "a condition"),
        (lambda s: s.add_disk((0, 0), radius=1, group=1.5), "group"),
        (lambda s: s.at(1).move_obstacle(0, (1, 1)), "no obstacle 0"),
        (lambda s: Scene(seed=-1), "seed"),
        (lambda s: Scene(periodic=(4, 4)).add_wall((0, 0), (0, 1), velocity=(1, 0)), "periodic x"),
        (lambda s: Scene(dimensions=3).add_arc((0, 0, 0), 1, 0, 1), "3 dimensions"),
        (lambda s: Scene(dimensions=3).add_ring((0, 0, 0), 1, surface_speed=1), "3 dimensions"),
        (lambda s: measure.lyapunov(Simulation(bath()), 0, 1), "thermal"),
        (lambda s: measure.heat_flux(Simulation(bath()), 0, 1, 3), "no obstacle 3"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, words):
    scene = Scene()
    with pytest.raises(SceneError, match=words):
        call(scene)
    assert scene.to_dict() == Scene().to_dict()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_thermal_plane_on_a_side_of_the_box_bears_pressure(dimensions):
    rng, corner = np.random.default_rng(0), np.zeros(dimensions)
    scene = Scene(dimensions=dimensions)
    scene.add_box(corner, corner + 1)
    scene.add_plane(corner, np.eye(dimensions)[0], temperature=1)
    velocities = rng.normal(size=(2000, dimensions))
    scene.add_disks(rng.uniform(size=(2000, dimensions)), velocities, radius=0, mass=1)
    assert measure.pressure(Simulation(scene), 0, 50) == pytest.approx(2000, rel=0.03)


def box_with_floor(is_box_first, **behaviour):
    scene = Scene()
    steps = [
        lambda: scene.add_box((0, 0), (5, 5)),
        lambda: scene.add_wall((0, 0), (5, 0), **behaviour),
    ]
    for step in steps if is_box_first else steps[::-1]:
        step()
    return scene


@pytest.mark.parametrize("is_box_first", [True, False])
def test_a_wall_on_the_floor_of_a_box_absorbs(is_box_first):
    scene = box_with_floor(is_box_first, absorbs=True)
    rng = np.random.default_rng(0)
    places, velocities = rng.uniform(1, 4, (30, 2)), rng.uniform((0, -2), (0.1, -1), (30, 2))
    scene.add_disks(places, velocities, radius=0.1, group=1)
    rows = np.sort(Simulation(scene).crossings(0, 9), order="disk")
    assert rows["time"] == pytest.approx((0.1 - places[:, 1]) / velocities[:, 1], rel=1e-14)


@pytest.mark.parametrize("friction", [0, 0.5])
def test_a_disk_that_moves_along_a_floor_is_absorbed_by_a_drain_in_it(friction):
    scene = Scene(gravity=(0, -G), friction=friction)
    scene.add_box((0, 0), (9, 5))
    scene.add_wall((4, 0), (5, 0), absorbs=True)
    scene.add_disk((1, 0.5), (1, 0), radius=0.5, spin=-2)
    assert Simulation(scene).crossings(0, 9)["time"] == pytest.approx([3], rel=1e-6)


@pytest.mark.parametrize("is_box_first", [True, False])
def test_a_thermal_wall_on_the_floor_of_a_box_bears_pressure(is_box_first):
    scene, rng = box_with_floor(is_box_first, temperature=3), np.random.default_rng(0)
    scene.add_disks(rng.uniform(1, 4, (200, 2)), rng.normal(size=(200, 2)), radius=0, mass=1)
    assert measure.pressure(Simulation(scene), 200, 900) == pytest.approx(200 * 3 / 25, rel=0.03)


@pytest.mark.parametrize("is_box_first", [True, False])
def test_a_belt_on_the_floor_of_a_box_drags_a_disk_along(is_box_first):
    """Friction stops the slip, and a disk then has a third of the belt's speed."""
    scene = box_with_floor(is_box_first, surface_speed=0.3)
    scene.add_disk((2, 0.1), radius=0.1, force=(0, -1), friction=0.5, restitution=0)
    assert Simulation(scene).velocities(3, 0) == pytest.approx([0.1, 0], abs=1e-12)


@pytest.mark.parametrize("ends", [[(3.5, 0), (3.5, 4)], [(3.5, 4), (3.5, 0)]])
def test_a_centre_that_only_touches_a_gate_does_not_cross_it(ends):
    scene = Scene()
    scene.add_box((0, 0), (4, 4))
    scene.add_gate(*ends)
    scene.add_disk((2, 1), (1, 0), radius=0.5)
    assert len(Simulation(scene).crossings(-20, 20)) == 0


@pytest.mark.parametrize("ends", [[(1, -1), (1, 1)], [(1, 1), (1, -1)]])
def test_a_centre_that_halts_on_a_gate_crosses_it_once(ends):
    scene = Scene()
    scene.add_gate(*ends)
    scene.add_disks([(0, 0), (2, 0)], [(1, 0), (0, 0)], radius=0.5)
    scene.at(2).kick(0, (1, 0))
    assert Simulation(scene).crossings(0, 3)["velocity"].tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("condition", "time"),
    [
        ("sin(t) < -0.5", 7 * math.pi / 6),
        ("exp(t) > 20", math.log(20)),
        ("t**9 > 512", 2),
        ("cos(50 * t) * t > 5", None),
        ("log(1 + t) > 2", math.e**2 - 1),
    ],
)
def test_a_trapdoor_opens_under_a_resting_disk_at_the_solved_time(condition, time):
    time = time or brentq(lambda t: math.cos(50 * t) * t - 5, 5, 80 * math.pi / 50)
    scene = Scene((0, -G), restitution=0)
    scene.add_wall((-1, 0), (1, 0), passes=condition)
    scene.add_disk((0, 0.1), radius=0.1)
    assert Simulation(scene).velocities(time + 0.001, 0)[1] == pytest.approx(-0.001 * G, abs=1e-7)


@pytest.mark.parametrize("stacked", [1, 20])
@pytest.mark.parametrize("order", ["first", "second", "edit"])
@pytest.mark.parametrize("behaviour", [{"temperature": 5}, {"absorbs": True}], ids=str)
def test_a_wall_that_is_flush_with_a_floor_acts_on_what_rests_there(behaviour, order, stacked):
    scene, time = Scene((0, -G), restitution=0), 3 * (order == "edit")
    if order == "first":
        scene.add_wall((-1, 0), (1, 0), **behaviour)
    scene.add_plane((0, 0), (0, 1))
    scene.add_disks([(0, 0.1 + 0.2 * row) for row in range(stacked)], radius=0.1)
    if order != "first":
        (scene.at(time) if time else scene).add_wall((-1, 0), (1, 0), **behaviour)
    sim = Simulation(scene)
    if "absorbs" in behaviour:
        assert sim.modes(time + 0.01, 0) == "absent"
    else:
        assert abs(sim.velocities(time + 0.01, 0)[0]) > 0.01
