"""Edits of a disk's traits and labels."""

import csv
import math
import pickle

import numpy as np
import pytest
from golden import GOLDEN
from pytest import approx
from runs import bouncer, gas, jammed_at, roomy

import liberty
from liberty import OverlapWarning, Scene, SceneError, Simulation, StallError, measure, scenes


def lone(dimensions=2, **disk):
    scene = Scene(dimensions=dimensions)
    scene.add_disk((0,) * dimensions, **{"radius": 0.5, "name": "ball"} | disk)
    return scene


# The motion


@pytest.mark.parametrize("dimensions", [2, 3])
def test_an_impact_takes_the_new_mass_and_radius(dimensions):
    along = np.eye(dimensions)[0]
    scene = lone(dimensions, velocity=along)
    scene.add_disk(5 * along, radius=0.5)
    scene.at(1).set_disk("ball", mass=3, radius=1.5)
    sim = Simulation(scene)
    assert sim.impacts(0, 9)["time"] == approx([3])
    assert sim.velocities(4)[:, 0] == approx([(3 - 1) / 4, 2 * 3 / 4])
    assert sim.energy([0.5, 2, 4]) == approx([0.5, 1.5, 1.5])


def test_the_force_and_the_torque_stay_and_keep_their_clocks():
    scene = lone(force=[(0, 0), (6, 0)], torque=[0, 2], inertia=1)
    scene.at(1).set_disk(0, mass=2, radius=1)  # the inertia is then 8
    sim = Simulation(scene)
    assert sim.velocities(3, 0) == approx([3 + 3 * (9 - 1) / 2, 0])
    assert sim.spins(3, 0) == approx(1 + (9 - 1) / 8)


def test_a_pinned_disk_waits_and_then_feels_the_force_that_it_got_meanwhile():
    scene = lone(velocity=(1, 0), spin=2, force=(2, 0), torque=0.125)
    scene.at(1).set_disk(0, fixed=True)
    scene.at(2).set_force(0, [(0, 0), (0, 2)])
    scene.at(3).set_disk(0, fixed=False)
    sim = Simulation(scene)
    assert sim.positions([1, 3], 0).tolist() == [[2, 0], [2, 0]]
    assert sim.spins([2, 4], 0) == approx([0, 1])
    assert sim.velocities(4, 0) == approx([0, 2**2 - 1**2])


def test_a_fixed_disk_is_freed_with_its_velocity_and_then_feels_fields():
    scene = lone(velocity=(2, 0), fixed=True, mass=2)
    scene.add_drag(1)
    scene.at(0.5).set_disk(0, fixed=True)
    scene.at(1).set_disk(0, fixed=False)
    assert Simulation(scene).velocities([1, 3], 0)[:, 0] == approx([2, 2 / math.e])


def test_a_point_stops_spinning_and_grows_into_a_uniform_disk():
    scene = lone(spin=3)
    scene.add_disk((5, 0), radius=0)
    scene.at(1).set_disk(0, radius=0)
    scene.at(1).set_disk(1, radius=0.3, mass=7)
    assert Simulation(scene).spins([0.5, 2], 0).tolist() == [3, 0]
    assert scene._plan().disks_at(1).inertia.tolist() == [0, 0.5 * 7 * 0.3 * 0.3]


def test_a_pendulum_whose_bob_was_pinned_swings_as_one_released_there():
    def pendulum(place):
        scene = Scene(gravity=(0, -9.81))
        scene.add_rod(
            scene.add_disk((0, 0), radius=0, fixed=True), scene.add_disk(place, radius=0.1)
        )
        return Simulation(scene)

    sim = pendulum((1, 0))
    sim.at(0.3).set_disk(1, fixed=True)
    sim.at(1).set_disk(1, fixed=False, mass=5)
    place = sim.positions(0.3, 1)
    assert sim.positions(1, 1) == approx(place, abs=1e-15)
    assert sim.bond_forces([0.5, 1])[:, 0] == approx([0, -5 * 9.81 * place[1]])
    assert sim.positions(4, 1) == approx(pendulum(place).positions(3, 1), abs=1e-9)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("change", [{"mass": 5}, {"fixed": True}, {"radius": 0.1}], ids=str)
def test_bonded_disks_in_fields_go_on_as_a_new_scene_does(change, dimensions):
    def build(positions, velocities, traits):
        scene = Scene(dimensions=dimensions)
        for disk, state in enumerate(zip(positions, velocities, strict=True)):
            scene.add_disk(*state, **{"radius": 0.25} | (traits if disk == 1 else {}))
        scene.add_spring(0, 1, stiffness=3, length=2)
        scene.add_attraction(0.5)
        scene.add_drag(0.1)
        return Simulation(scene)

    places, speeds = np.array(
        [[(0, 0, 0), (2, 0, 1), (0, 5, 0)], [(0, 1, 0), (0, -1, 0), (1, 0, 1)]]
    )
    sim = build(places[:, :dimensions], speeds[:, :dimensions], {})
    positions, velocities = sim.positions(1), sim.velocities(1)
    velocities[1] *= "fixed" not in change
    sim.at(1).set_disk(1, **change)
    fresh = build(positions, velocities, change)
    assert sim.positions(3) == approx(fresh.positions(2), abs=1e-10)
    assert sim.energy(3) == approx(fresh.energy(2))


def test_a_sliding_disk_that_gets_friction_rolls_at_two_thirds_of_its_speed():
    scene = Scene(gravity=(0, -10), restitution=0)
    scene.add_plane((0, 0), (0, 1))
    scene.add_disk((0, 0.5), (3, 0), radius=0.5)
    scene.at(1).set_disk(0, friction=0.5)
    assert Simulation(scene).velocities([1, 1.1, 2], 0)[:, 0] == approx([3, 2.5, 2])


def test_a_restitution_of_none_is_the_scenes_again():
    scene = bouncer()
    scene.at(0.5).set_disk(0, restitution=0.5)
    scene.at(2).set_disk(0, restitution=None)
    assert Simulation(scene).velocities([2, 6], 0)[:, 0] == approx([-0.5, 0.5])


@pytest.mark.parametrize("change", [{"radius": 0.05}, {"mass": 30}], ids=str)
def test_a_sleeping_pile_settles_anew_and_the_floor_carries_it(change):
    scene = Scene(gravity=(0, -10), restitution=0.1, friction=0.3)
    scene.add_box((0, 0), (1.33, 5))
    scene.add_disks(
        [(0.12 + 0.21 * (k % 6) + 0.03 * (k // 6 % 2), 0.11 + 0.21 * (k // 6)) for k in range(48)],
        radius=0.1,
    )
    sim = roomy(scene)
    assert set(sim.modes(20)) == {"asleep"}
    sim.at(20).set_disk(14, **change)
    assert "ticked" not in sim.modes(40)
    places, radii, contacts = sim.positions(40), sim.radii(40), sim.contacts(40)
    gaps = np.linalg.norm(places[:, None] - places, axis=2) - radii[:, None] - radii
    assert gaps[np.triu_indices(48, 1)].min() > -1.01 * scene.max_overlap * 0.1
    own = contacts[(contacts["a"] == 14) | (contacts["b"] == 14)]
    assert len(own) and np.abs(gaps[own["a"], own["b"]]).max() < 0.002
    walls = contacts[contacts["obstacle"] == 0]
    carried = -(walls["force"] @ walls["normal"][:, 1] + walls["friction"] @ walls["normal"][:, 0])
    assert carried == approx(10 * sim.masses(40).sum(), rel=0.01)


# Checks


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "give a radius"),
        ({"radius": -1}, "radius must be at least 0"),
        ({"radius": None}, "radius must be a number"),
        ({"radius": 5}, "half the period"),
        ({"mass": 0}, "mass must be above 0"),
        ({"mass": 1e-60}, "force / mass"),
        ({"radius": 1e-40}, "torque / inertia"),
        ({"fixed": 1}, "True or False"),
        ({"restitution": 2}, "between 0 and 1"),
    ],
)
def test_a_bad_trait_is_refused_and_leaves_no_edit(given, words):
    scene = Scene(periodic=(10, None))
    scene.add_disk((0, 0), radius=1, force=(1e50, 0), torque=1e50, name="ball")
    with pytest.raises(SceneError, match=rf'set_disk of disk 0 \("ball"\) at t = 1.0: .*{words}'):
        scene.at(1).set_disk(0, **given)
    assert scene.to_dict()["edits"] == []


def test_a_kick_must_suit_the_new_mass_in_either_order():
    first, second = lone(), lone()
    first.at(2).kick(0, (1e60, 0))
    second.at(1).set_disk(0, mass=1e-60)
    with pytest.raises(SceneError, match="impulse / mass"):
        first.at(1).set_disk(0, mass=1e-60)
    with pytest.raises(SceneError, match="impulse / mass"):
        second.at(2).kick([0], (1e60, 0))


def test_a_disk_that_grows_or_is_freed_is_checked_as_a_placed_one():
    scene = lone()
    scene.add_ring((0, 0), 4)
    scene.add_disk((2, 0), radius=0.5)
    scene.add_disk((9, 0), radius=0.5, fixed=True)
    sim = Simulation(scene)
    sim.at(1).set_disk(0, radius=1.75)
    with pytest.warns(OverlapWarning):
        sim.advance(1)
    for disk, change, words in [(0, {"radius": 5}, "too big"), (2, {"fixed": False}, "outside")]:
        sim.at(2).set_disk(disk, **change)
        with pytest.raises(SceneError, match=words):
            sim.advance(2)
        sim.undo()


# The timeline and files


def test_traits_by_time_are_nan_while_a_disk_is_absent():
    scene = lone()
    scene.at(3).set_disk(0, radius=2)
    scene.at(1).set_disk(0, radius=1, mass=4)
    scene.at(2).add_disk((9, 9), radius=0.25)
    scene.at(5).set_disk(0, mass=9)
    scene.at(4).remove(0, cancel=True)
    sim, plan, nan = Simulation(scene), scene._plan(), math.nan
    expected = [[2, 0.25], [0.5, nan], [1, nan], [nan, 0.25]]
    np.testing.assert_array_equal(sim.radii([3, -1, 1, 6]), expected)
    assert (sim.masses(1, "ball"), sim.masses([]).shape) == (4, (0, 2))
    assert scene.radii.tolist() == [0.5, 0.25]
    assert [plan.disks_at(t).radius[0] for t in (3, 1, 0, 9)] == [2, 1, 0.5, 2]
    assert plan.disks_at(0.5) is plan.disks and plan.disks_at(1) is plan.disks_at(2)


def test_a_scene_file_keeps_what_is_cleared_apart_from_what_is_left_out(tmp_path):
    scene = lone(friction=0.5, color="red")
    scene.at(1).set_disk(0, friction=None, fixed=False)
    scene.at(2).relabel(0, name="cue", color=None)
    scene.save(tmp_path / "scene.json")
    back = Scene.load(tmp_path / "scene.json")
    assert back.to_dict()["edits"] == [
        {"time": 1, "do": "set_disk", "disk": 0, "fixed": False, "friction": None},
        {"time": 2, "do": "relabel", "disk": 0, "name": "cue", "color": None},
    ]
    assert (back.names, back.colors, back._disk_id("ball")) == (("cue",), (None,), 0)


@pytest.mark.parametrize("history", ["all", "checkpoints"])
def test_a_run_saved_amid_such_edits_goes_on_to_the_same_bits(history, tmp_path):
    scene = GOLDEN["changeling"].build()
    scene.add_drag(0.125)
    scene.at(2.25).add_disk((0.5, 8.5), radius=0.125)
    sim, path = roomy(scene), tmp_path / "run.liberty"
    sim.advance(2.5)
    sim.save(path, history=history)
    for other in (Simulation.load(path), pickle.loads(pickle.dumps(sim))):
        for t in (0.15, 2.4, 5):
            assert (other.fingerprint(t), other.energy(t)) == (sim.fingerprint(t), sim.energy(t))
    assert liberty.verify(path)


def test_the_first_difference_of_a_pinned_disk_is_that_edit():
    first, second = bouncer(), bouncer()
    first.at(2).set_disk(0, fixed=True)
    second.at(2).set_disk(0, mass=1)
    difference = liberty.first_difference(first, second, 5)
    assert (difference.time, difference.disk, difference.event) == (2, 0, "set_disk")


@pytest.mark.parametrize("suffix", ["csv", "npz", "xyz", "gsd"])
def test_each_exported_frame_has_the_traits_of_its_time(suffix, tmp_path):
    sim, path = Simulation(bouncer()), tmp_path / f"frames.{suffix}"
    sim.at(0.5).set_disk(0, radius=0.25, mass=3, fixed=True)
    sim.export(path, 0, 1, samples=400)
    for frame, expected in [(199, (0.5, 1, False)), (200, (0.25, 3, True))]:
        disks = Scene.load(path, frame=frame)._plan().disks
        assert (disks.radius[0], disks.mass[0], disks.fixed[0]) == expected


def test_an_npz_gives_traits_an_axis_of_time_only_if_they_change(tmp_path):
    sim, path = Simulation(gas(4)), tmp_path / "frames.npz"
    sim.at(1).set_disk(0, mass=3)
    sim.at(2).set_disk(0, mass=3, friction=0.5)
    cases = [((0, 1), None, [1] * 4), ((1, 3), None, [3, 1, 1, 1]), ((0, 2), [1], [1])]
    for span, disks, masses in [*cases, ((0, 2), [0], [[1], [3]])]:
        sim.export(path, *span, samples=2, disks=disks)
        with np.load(path) as data:
            assert data["masses"].tolist() == masses
            assert data["radii"].shape == data["fixed"].shape == np.shape(masses)


# Measurements


def test_measurements_after_the_edits_are_those_of_a_scene_with_such_disks():
    def build(radius, mass, fixed):
        scene, disks = Scene(periodic=old.periodic), old._plan().disks
        velocities = np.where(np.arange(36)[:, None] == 0, 0, disks.velocity)
        scene.add_disks(disks.position, velocities, radius=radius, mass=mass, fixed=fixed)
        return scene

    old, masses = scenes.gas(36), 1.0 + np.arange(36) % 3
    edited, fresh = build(0.25, 1, False), build(0.5, masses, np.arange(36) == 0)
    for disk, mass in enumerate(masses):
        edited.at(0).set_disk(disk, radius=0.5, mass=mass, fixed=disk == 0)
    sims = roomy(edited), roomy(fresh)
    for ask in (
        lambda sim: measure.temperature(sim, 1),
        lambda sim: measure.mean_free_path(sim, 0, 5),
        lambda sim: measure.bond_order(sim, 1),
        lambda sim: measure.pair_correlation(sim, 0, 2, samples=3)[1],
        lambda sim: measure.speed_distribution(sim, 1)[1],
        lambda sim: measure.mean_squared_displacement(sim, 0, 2)[1],
        lambda sim: measure.profile(sim, 1, bins=2)[1],
        lambda sim: measure.profile(sim, 1, bins=2, what="temperature")[1],
        lambda sim: measure.pressure(sim, 0, 5),
        lambda sim: measure.lyapunov(sim, 0, 2),
    ):
        assert ask(sims[0]) == approx(ask(sims[1]), rel=1e-9)


def test_the_temperature_follows_a_change_of_mass_and_a_pinned_end_of_a_rod():
    scene = Scene()
    scene.add_rod(*scene.add_disks([(0, 0), (1, 0)], (0, 2), radius=0.1))
    scene.at(1).set_disk(1, mass=5)
    scene.at(2).set_disk(0, fixed=True)
    found = measure.temperature(Simulation(scene), [0.5, 1.5, 2.5])
    assert found == approx([2 * 4 / 3, 6 * 4 / 3, 5 * 4 / 1])


def test_a_measurement_of_the_moving_disks_refuses_a_span_in_which_one_is_pinned():
    sim = Simulation(gas())
    sim.at(1).set_disk(3, fixed=True)
    for ask in (measure.speed_distribution, measure.mean_free_path, measure.lyapunov):
        with pytest.raises(SceneError, match=r"disk 3 is pinned at t = 1\.0"):
            ask(sim, 0, 2)
        ask(sim, 0, 1), ask(sim, 1, 2)
    assert measure.mean_free_path(sim, 0, 2, disks=range(4, 16)) > 0


# Labels


@pytest.mark.parametrize("name", ["gas", "pour", "double_pendulum"])
def test_a_label_changes_no_bit_and_costs_no_computing(name):
    plain, sim = (roomy(GOLDEN[name].build()) for _ in range(2))
    sim.advance(2)
    before = sim.window, sim.stats[:3]
    sim.at(0.7).relabel(1, name="Ada", color=(1, 0, 0))
    assert (sim.window, sim.stats[:3]) == before
    rerun = roomy(sim.scene)
    assert rerun.fingerprint(2) == plain.fingerprint(2)
    assert rerun.stats[:2] == plain.stats[:2]
    assert (rerun.scene.names[1], rerun.scene.colors[1]) == ("Ada", "#ff0000")


@pytest.mark.parametrize("name", ["ball", "cue", "white"])
def test_a_picture_follows_a_disk_by_any_name_that_it_has_had(name):
    sim = Simulation(lone(velocity=(3, 0)))
    sim.at(1).relabel("ball", name="cue")
    sim.at(2).relabel("cue", name="white")
    assert np.mean(sim.plot(10, follow=name).get_xlim()) == approx(30)


def test_former_names_stay_with_their_disk_until_they_are_undone():
    sim = Simulation(lone())
    sim.at(5).relabel("ball", name="cue")
    sim.at(0).add_disk((3, 0), radius=0.5, name="other")
    sim.at(1).relabel("cue", name="ball")
    sim.at(0.5).remove("cue", cancel=True)
    assert sim.scene.names == ("ball", "other")
    for take in (
        lambda e: e.relabel(1, name="cue"),
        lambda e: e.add_disk((9, 0), radius=0, name="cue"),
    ):
        with pytest.raises(SceneError, match="already taken"):
            take(sim.at(0))
    for names in [("ball", "other"), ("cue", "other"), ("cue",), ("ball",)]:
        sim.undo()
        assert sim.scene.names == names
        assert sim.positions(0, "ball").tolist() == [0, 0]
    with pytest.raises(SceneError, match="no disk named"):
        sim.positions(0, "cue")
    sim.redo()
    assert pickle.loads(pickle.dumps(sim)).scene.names == ("cue",)


@pytest.mark.parametrize("given", [{}, {"name": ""}, {"name": ["a"]}, {"color": 3}], ids=str)
def test_a_bad_label_is_refused(given):
    with pytest.raises(SceneError, match="relabel of disk 0"):
        lone().at(1).relabel(0, **given)


def test_errors_and_exports_show_the_latest_name_at_all_times(tmp_path):
    sim = Simulation(jammed_at(2))
    with pytest.raises(StallError, match="nut"):
        sim.advance(3)
    sim.at(9).relabel("nut", name="bolt")
    with pytest.raises(StallError, match="bolt"):
        sim.advance(3)
    sim.export(tmp_path / "frames.csv", 0, 1, samples=1)
    with (tmp_path / "frames.csv").open() as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["bolt", ""]
