"""A run from a snapshot follows the run that it was taken from."""

import math

import law_games
import numpy as np
import pytest
import rigid_scenes
from golden import GOLDEN
from tiers import only

from liberty import OverlapWarning, Scene, SceneError, Simulation


def check_follows(scene, t, duration):
    sim = Simulation(scene)
    snapshot = sim.snapshot(t)
    assert snapshot.to_dict()["edits"] == []
    later, present = Simulation(Scene.from_dict(snapshot.to_dict())), sim.modes(t) != "absent"
    for name in ("positions", "velocities", "spins", "radii", "masses"):
        expected = getattr(sim, name)(t + duration, present)
        np.testing.assert_allclose(getattr(later, name)(duration), expected, atol=1e-7)
    assert later.kinds(duration).tolist() == sim.kinds(t + duration, present).tolist()
    return later


EXACT = ["forces", "obstacles", "sticky", "snapping", "fields", "mechanism", "piston_in_space"]
MORE = ["materials", "rolling", "huddle", "tumbling", "space", "planets", "skating"]


@pytest.mark.parametrize("name", only(EXACT, EXACT + MORE))
def test_it_follows_a_golden_scene(name):
    scene = GOLDEN[name].build()
    later = [edit.time for edit in scene._plan().changes if edit.time > 0.731]
    check_follows(scene, 0.731, 0.99 * (min([1.0, *later]) - 0.731))


def test_it_follows_disks_that_ticks_have_pressed_into_a_floor():
    with pytest.warns(OverlapWarning, match="2 pairs overlap"):
        check_follows(GOLDEN["weather"].build(), 0.731, 0.266)


@pytest.mark.parametrize("name", ["wells", "growth", "planets"])
def test_it_follows_steps_growth_and_mergers(name):
    data = law_games.SCENES[name]().to_dict()
    data["reactions"] = [law for law in data.get("reactions", ()) if "rate" not in law]
    check_follows(Scene.from_dict(data), 0.9, 0.6)


def test_it_follows_from_the_past():
    check_follows(law_games.wells(growth=0.05, gravity=(0, -1)), -0.4, 0.7)


@pytest.mark.parametrize("name", ["flying", "machine"])
def test_it_follows_bodies_and_joints(name):
    check_follows(rigid_scenes.SCENES[name](), 0.731, 0.05)


def test_limits_count_from_the_new_pose():
    scene = Scene()
    door = scene.add_rectangle((1, 0), (2, 0.2), (0, 1), spin=1)
    scene.add_hinge(door, at=(0, 0), limits=(-0.5, 1))
    cart = scene.add_rectangle((9, 0), (1, 1), (1, 1))
    scene.add_slider(cart, direction=(1, 1), limits=(-0.5, 1.5))
    check_follows(scene, 0.7, 2.5)


def test_what_depends_on_the_time_goes_on_from_there():
    scene = Scene()
    scene.at(0.2).add_disk((0, 0), radius=1, force=[(1, 0), (0, 2), (1, 1), (1, -1)], torque=[0, 1])
    scene.add_disk((-50, 0), radius=1)
    scene.at(0.5).set_force(1, [(0, 0), (-1, 0)])
    scene.add_field(force=("sin(t)", "-tilt*t**2"), constants={"tilt": 0.5})
    scene.add_wall((-99, -2), (-9, -2), passes="t < 1.5")
    check_follows(scene, 1, 2)


@pytest.mark.parametrize("shape", ["box", "arc", "plane"])
def test_an_obstacle_goes_on_turning_about_its_pivot(shape):
    scene, motion = Scene(), {"spin": 9, "pivot": (0.2, 0), "velocity": (0.3, 0.1)}
    geometry = {"box": ((-3, -2), (3, 2)), "arc": ((0, 0), 3, 0.3, 6), "plane": ((0, -1), (0, 1))}
    getattr(scene, f"add_{shape}")(*geometry[shape], **motion)
    scene.at(0.8).add_disk((0.5, 0), (9, -9), radius=0.3)
    assert len(check_follows(scene, 0.81, 0.4).impacts(0, 0.4))


def test_absent_things_and_later_edits_are_left_out():
    scene = Scene()
    scene.add_disks([(0, 0), (4, 0), (8, 0)], radius=1, name=["a", "b", "c"], kind=[*"ABB"])
    scene.add_attraction(1, charges=[1, 2, 3])
    scene.add_drag(1, disks="A")
    scene.add_reaction(["A", "B"], ["C", "C"])
    scene.add_reaction(["B", "B"], ["D", "D"], heat=2)
    scene.add_reaction(["D"], [], rate=1)
    scene.add_spring("b", "c", stiffness=1, length=5)
    scene.at(0.1).remove("a")
    scene.at(0.1).relabel("b", name="early")
    scene.at(0.1).set_restitution(0.5)
    scene.at(2).relabel("c", name="late")
    scene.at(2).set_gravity((0, -1))
    snapshot = Simulation(scene).snapshot(0.2)
    data = snapshot.to_dict()
    assert (snapshot.names, snapshot.restitution) == (("early", "c"), 0.5)
    assert (data["gravity"], data["drags"]) == ([0, 0], [])
    assert data["attractions"][0]["charges"] == [2, 3]
    assert [law["reactants"] for law in data["reactions"]] == [["B", "B"], ["D"]]
    assert [data["springs"][0][key] for key in ("a", "b", "length")] == [0, 1, 5]


def test_a_thermostat_and_an_empty_scene_are_carried():
    data = Simulation(law_games.chemistry()).snapshot(1).to_dict()
    assert data["thermostats"] == [{"id": 0, "temperature": 6, "rate": 0.5}]
    assert Simulation(Scene()).snapshot(1).count == 0


def test_a_shaken_obstacle_must_be_at_the_middle_of_its_swing():
    scene = Scene(gravity=(0, -10))
    scene.add_plane((0, 0), (0, 1), shake={"amplitude": (0, 0.2), "angular_frequency": math.pi})
    scene.add_disk((0, 2), radius=0.5)
    with pytest.raises(SceneError, match=r"obstacle 0 is shaken.*such as 1\.0"):
        Simulation(scene).snapshot(0.3)
    check_follows(scene, 1, 1.5)


def test_what_a_new_scene_would_get_wrong_is_refused():
    sim = Simulation(law_games.wells())
    rows = sim.impacts(0, 1)
    with pytest.raises(SceneError, match="are on a step just then"):
        sim.snapshot(rows["time"][rows["step"] > 0][0])
    scene = Scene(periodic=(10, 10))
    scene.add_disks([(1, 1), (2, 1)], [(0, 0), (1, 0)], radius=0.1)
    scene.add_spring(0, 1, stiffness=1e-6)
    with pytest.raises(SceneError, match="bond 0 spans over half a period"):
        Simulation(scene).snapshot(6)
    scene = Scene(friction=0.5)
    scene.add_disk((0, 0), radius=0, growth=1)
    with pytest.raises(SceneError, match="has grown from a point"):
        Simulation(scene).snapshot(1)
    scene = Scene()
    scene.at(0.5).set_disk(scene.add_body([(0, 0), (4, 0), (0, 1)]), radius=1)
    with pytest.raises(SceneError, match="another rounding"):
        Simulation(scene).snapshot(1)
