import copy
import json
import math
import pickle
import tracemalloc

import numpy as np
import pytest

from liberty import Scene, SceneError

NAN, INF = math.nan, math.inf


def text(scene):
    """Unlike ==, this tells -0.0 from 0.0."""
    return json.dumps(scene.to_dict(), allow_nan=False)


def two_disks(**settings):
    scene = Scene(**settings)
    scene.add_disk((1, 1), radius=0.5, name="cue")
    scene.add_disk((3, 1), radius=0.5)
    return scene


def test_disks_obstacles_and_bonds_are_counted_apart():
    scene = two_disks()
    assert scene.add_wall((0, 0), (1, 0)) == 0
    assert scene.add_ring((0, 0), 9) == 1
    assert scene.add_rod("cue", 1) == 0
    assert scene.add_springs([0, 1], [1, "cue"], stiffness=[1, 2]).tolist() == [1, 2]
    assert scene.add_disks([(5, 1), (7, 1)], radius=[0.1, 0.2], mass=3).tolist() == [2, 3]
    assert scene.radii.tolist() == [0.5, 0.5, 0.1, 0.2]
    assert scene.masses.tolist() == [1, 1, 3, 3]
    assert scene.names == ("cue", None, None, None)
    assert scene._plan().label(0) == 'disk 0 ("cue")'


def test_arrays_give_the_same_disks_as_single_calls():
    n, rng = 5, np.random.default_rng(0)
    columns = {
        **{key: rng.uniform(0.1, 1, n) for key in ("radius", "mass", "angle", "spin", "inertia")},
        **{key: rng.uniform(0, 1, n) for key in ("restitution", "friction")},
        "force": rng.normal(size=(n, 3, 2)),
        "torque": rng.normal(size=(n, 2)),
        "fixed": np.array([True, False, False, True, False]),
        "sticky": np.array([True, False, True, False, False]),
        "name": np.array(list("abcde")),
        "color": rng.uniform(0, 1, (n, 3)),
    }
    columns["radius"][1] = 0
    positions, velocities = rng.normal(size=(2, n, 2))
    many, single = Scene(), Scene()
    many.add_disks(positions, velocities, **columns)
    for i in range(n):
        single.add_disk(positions[i], velocities[i], **{k: v[i] for k, v in columns.items()})
    assert text(many) == text(single)


def test_the_first_axis_of_a_force_is_the_disk():
    scene = Scene()
    scene.add_disk((0, 0), radius=1, force=[(1, 2), (3, 4)], torque=[5, 6])
    scene.add_disks([(3, 0), (6, 0)], radius=1, force=[(1, 2), (3, 4)], torque=[5, 6])
    disks = scene._plan().disks
    assert disks.force[:, :2].tolist() == [[[1, 2], [3, 4]], [[1, 2], [0, 0]], [[3, 4], [0, 0]]]
    assert disks.torque[:, :2].tolist() == [[5, 6], [5, 0], [6, 0]]


def test_points_do_not_spin_and_fixed_disks_feel_nothing():
    scene = Scene()
    scene.add_disk((0, 0), radius=0, spin=3, torque=1, force=(1, 0))
    scene.add_disk((3, 0), radius=2, mass=3, spin=3, torque=1, force=(1, 0), fixed=True)
    disks = scene._plan().disks
    assert disks.spin.tolist() == [0, 3]
    assert disks.inertia.tolist() == [0, 6]
    assert disks.force[:, 0, 0].tolist() == [1, 0]
    assert not disks.torque.any()


def test_colours_are_text_or_become_hex():
    scene = Scene()
    scene.add_disks([(0, 0), (1, 0), (2, 0)], radius=0, color=(1, 0.5, 0))
    scene.add_disks([(0, 1), (1, 1), (2, 1)], radius=0, color=["<b>", None, (0, 0, 1, 0.5)])
    assert scene.colors == ("#ff8000",) * 3 + ("<b>", None, "#0000ff")
    assert list(scene._plan().disks.colors) == [0, 1, 2, 3, 5]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"radius": -0.5, "name": "x"}, r'disk 2 \("x"\): radius must be at least 0, got -0.5'),
        ({"radius": "1"}, "radius must be a number, got '1'"),
        ({"radius": True}, "radius must be a number"),
        ({"radius": 5}, "radius must be below half the period of 10.0, got 5.0"),
        ({"mass": 0}, "mass must be above 0, got 0"),
        ({"mass": 5e-324}, "mass must be at least 1e-100"),
        ({"mass": 10**5000}, "mass must be at most"),
        ({"position": (1, NAN)}, "position y must be finite, got nan"),
        ({"position": (1, 2, 3)}, "position must be a pair"),
        ({"position": "12"}, "position must be a pair"),
        ({"position": {1, 2}}, "position must be a pair"),
        ({"velocity": (1e308, 0)}, r"velocity x must be at most 1e\+100"),
        ({"velocity": (1j, 0)}, "velocity x must be a number"),
        ({"force": [(1, 0)] * 5}, "at most 4 coefficients"),
        ({"force": (INF, 0)}, "force must be finite"),
        ({"force": [(1, 0), (1,)]}, "force must have rows of one length"),
        ({"force": (1e90, 0), "mass": 1e-90}, "force / mass"),
        ({"torque": [[1]]}, "torque must be a number or a list"),
        ({"inertia": 0}, "inertia must be above 0"),
        ({"restitution": 1.1}, "restitution must be between 0 and 1, got 1.1"),
        ({"friction": -1}, "friction must be at least 0"),
        ({"fixed": "no"}, "fixed must be True or False"),
        ({"sticky": -1}, "sticky"),
        ({"name": "cue"}, "already taken"),
        ({"name": 7}, "name must be text"),
        ({"color": (255, 0, 0)}, "color must be between 0 and 1, got 255"),
    ],
)
def test_a_bad_disk_is_named_and_changes_nothing(arguments, words):
    scene = two_disks(periodic=(10, None))
    before = text(scene)
    with pytest.raises(SceneError, match=words):
        scene.add_disk(**{"position": (5, 5), "radius": 0.5} | arguments)
    assert text(scene) == before


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.add_disks([(0, 5), (2, 5)], radius=[1, -1]), "disk 3: radius .* got -1"),
        (lambda s: s.add_disks([(0, 5), (2, NAN)], radius=1), r"disk 3: .* got \[2.0, nan\]"),
        (lambda s: s.add_disks([(0, 5), (2, "5")], radius=1), "only numbers, got '5'"),
        (
            lambda s: s.add_disks((0, 5), radius=1),
            r"shape \(n, 2\) in 2 dimensions, got shape \(2,\)",
        ),
        (lambda s: s.add_disks([(0, 5)], radius=[1, 1]), r"shape \(1,\), got shape \(2,\)"),
        (lambda s: s.add_disks([(0, 5), (2, 5)], radius=1, name=["a", "a"]), "already taken"),
        (lambda s: s.add_wall((1, 1), (1, 1)), "start and end must differ"),
        (lambda s: s.add_wall((0, 0), (16, 0)), "within half a period"),
        (lambda s: s.add_plane((0, 0), (0, 0)), "normal must not be zero"),
        (lambda s: s.add_plane((0, 0), (1, 1)), "periodic x axis"),
        (lambda s: s.add_box((0, 5), (5, 0)), "lower must be below upper"),
        (lambda s: s.add_box((0, 0), (11, 5)), "inside the periodic region"),
        (lambda s: s.add_ring((1, 1), 2), "inside the periodic region"),
        (lambda s: s.add_ring((5, 1), 0), r"ring \(obstacle 0\): radius must be above 0"),
        (lambda s: s.add_rod(0, "cue"), "bonded to itself"),
        (lambda s: s.add_rod(0, 2), "there is no disk 2"),
        (lambda s: s.add_rod(0, -1), "there is no disk -1"),
        (lambda s: s.add_rod(0, True), "whole number, got True"),
        (lambda s: s.add_rod(1, "que"), 'did you mean "cue"'),
        (lambda s: s.add_rope(0, 1, length=-1), "length must be above 0"),
        (lambda s: s.add_spring(0, 1, stiffness=-1), "stiffness must be at least 0"),
        (lambda s: s.add_spring(0, 1, stiffness=1, law="cubic"), "law must be"),
        (lambda s: s.add_rods([0, 1], [1, 1]), r"rod \(bond 1\): .* itself"),
        (lambda s: s.add_rods([0, 1], [1]), "one length"),
        (lambda s: s.add_rods(np.array([0]), np.array([2])), "there is no disk 2"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(call, words):
    scene = two_disks(periodic=(10, None))
    before = text(scene)
    with pytest.raises(SceneError, match=words):
        call(scene)
    assert text(scene) == before


@pytest.mark.parametrize(
    "setting",
    [
        {"gravity": -9.81},
        {"restitution": NAN},
        {"friction": -0.1},
        {"periodic": True},
        {"periodic": (0, 1)},
        {"max_overlap": 0.2},
        {"max_tick": 0},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(SceneError, match=next(iter(setting))):
        Scene(**setting)


@pytest.mark.parametrize("length", [2.0**-40, 2.0**40])
@pytest.mark.parametrize("time", [2.0**-40, 2.0**40])
def test_scaled_scenes_are_in_range(length, time):
    force = [(100 * length / time ** (2 + k), 0) for k in range(4)]
    torque = [100 * length**2 / time ** (2 + k) for k in range(4)]
    scene = Scene((0, -9.81 * length / time**2))
    scene.add_disk((length, 0), (length / time, 0), radius=length, force=force, torque=torque)
    scene.add_disk((0, 0), (500, 0), radius=1.7e-10, mass=6.6e-26)
    assert scene._plan().disks.force[0, 3, 0] == force[3][0]


def test_the_scene_does_not_share_the_callers_arrays():
    positions, radii = np.zeros((2, 2)), np.ones(2)
    scene = Scene()
    scene.add_disks(positions, radius=radii)
    positions += 1
    radii += 1
    assert not scene._plan().disks.position.any()
    assert scene.radii.tolist() == [1, 1]
    with pytest.raises(ValueError, match="read-only"):
        scene.radii[0] = 3


@pytest.mark.parametrize(
    "duplicate", [Scene.copy, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_copies_and_old_plans_are_independent(duplicate):
    scene = Scene()
    for i in range(8):
        scene.add_disk((i, 0), radius=0.1)
    plan, twin = scene._plan(), duplicate(scene)
    scene.add_disk((100, 0), radius=0.1, name="new")
    twin.add_disk((200, 0), radius=0.1, name="new")
    assert plan.disks.position[:, 0].tolist() == [*range(8)]
    assert scene._plan().disks.position[:, 0].tolist() == [*range(8), 100]
    assert twin._plan().disks.position[:, 0].tolist() == [*range(8), 200]


def test_shared_values_take_no_memory():
    n = 200_000
    positions = np.zeros((n, 2))
    tracemalloc.start()
    scene = Scene()
    scene.add_disks(positions, positions, radius=0.5, color="red", force=(1, 0))
    plans = scene._plan(), scene.copy()._plan()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 33 * n
    assert plans[1].disks.colors[n - 1] == "red"
    assert len(pickle.dumps(scene)) < 33 * n


def test_single_calls_move_the_rows_only_now_and_then():
    scene, homes = Scene(), []
    for i in range(2000):
        scene.add_disk((i, 0), radius=0.1)
        homes.append(scene._plan().disks.position)
    assert len({home.ctypes.data for home in homes}) < 25
