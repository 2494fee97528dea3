import math

import numpy as np
import pytest

from liberty import Scene, SceneError, Simulation

fl, hoomd = pytest.importorskip("gsd.fl"), pytest.importorskip("gsd.hoomd")
pytestmark = pytest.mark.filterwarnings("ignore:this frame stores no", "ignore:ignored the")


def write(path, box=(8, 6, 0, 0, 0, 0), shape=None):
    with hoomd.open(path, "w") as file:
        for x in (-1.0, 2.0):
            frame = hoomd.Frame()
            frame.configuration.box = box
            frame.particles.N = 2
            frame.particles.position = [(x, 0.5, 0), (0, -2, 0)]
            frame.particles.velocity = [(1, 2, 0), (0, 0, 0)]
            frame.particles.diameter = None if shape else [0.5, 1]
            frame.particles.type_shapes = shape and [shape]
            # A quarter turn, and an angular momentum of 6.
            half = math.sqrt(0.5)
            frame.particles.orientation = [(half, 0, 0, half), (1, 0, 0, 0)]
            frame.particles.angmom = [(-12 * half, 0, 0, 12 * half), (0, 0, 0, 0)]
            frame.particles.moment_inertia = [(0, 0, 2), (0, 0, 0)]
            file.append(frame)
    return path


def test_a_plain_frame_is_a_periodic_region_from_the_origin(tmp_path):
    path = write(tmp_path / "run.gsd")
    scene = Scene.load(path)
    disks = scene._plan().disks
    assert scene.periodic == (8, 6)
    assert disks.position.tolist() == [[6, 3.5], [4, 1]]
    assert disks.velocity.tolist() == [[1, 2], [0, 0]]
    assert disks.radius.tolist() == [0.25, 0.5]
    assert np.allclose([disks.angle, disks.spin], [(math.pi / 2, 0), (3, 0)])
    assert Scene.load(path, frame=0)._plan().disks.position[0, 0] == 3
    with pytest.raises(SceneError, match="from -2 to 1, got 2"):
        Scene.load(path, frame=2)


def test_a_frame_in_space_has_its_spins_in_the_axes_of_the_box(tmp_path):
    sim = Simulation(Scene.load(write(tmp_path / "run.gsd", (8, 6, 5, 0, 0, 0))))
    assert sim.scene.periodic == (8, 6, 5)
    assert sim.positions(0).tolist() == [[6, 3.5, 2.5], [4, 1, 2.5]]
    assert sim.spins(0, 0) == pytest.approx([0, 0, 3], abs=1e-6)


@pytest.mark.parametrize("box", [(8, 6, 0, 0.5, 0, 0), (8, 6, 5, 0, 0, 0.25)])
def test_a_tilted_box_is_refused(tmp_path, box):
    with pytest.raises(SceneError, match="tilt"):
        Scene.load(write(tmp_path / "run.gsd", box))


def test_sizes_come_from_shapes_or_from_the_caller(tmp_path):
    path = write(tmp_path / "run.gsd", shape={"type": "Sphere", "diameter": 0.4})
    assert Scene.load(path).radii.tolist() == [0.2, 0.2]
    assert Scene.load(path, radius=0.1).radii.tolist() == [0.1, 0.1]
    with pytest.raises(SceneError, match=r"Ellipsoid.*pass a radius"):
        Scene.load(write(path, shape={"type": "Ellipsoid", "a": 2, "b": 1, "c": 1}))
    assert Scene.load(path, radius=0.1).radii.tolist() == [0.1, 0.1]


def append(path, chunks):
    with fl.open(path, "a" if path.exists() else "w", "test", "hoomd", (1, 4)) as file:
        for name, values in chunks.items():
            file.write_chunk(name, values)
        file.end_frame()


def test_a_frame_that_another_program_appended_is_not_the_stale_one(tmp_path):
    scene, path = Scene(periodic=(8, 6)), tmp_path / "run.gsd"
    scene.add_disks([(1 / 3, 1), (5.1, 4.1)], (0.1, 0), radius=0.1)
    Simulation(scene).export(path, 0, 0)
    append(path, {"particles/position": np.float32([(-1, 2, 0), (1.1, 1.1, 0)])})
    sim = Simulation(Scene.load(path))
    assert sim.positions(0).tolist() == [[3, 5], [5.1, 4.1]]
    assert sim.velocities(0, 0).tolist() == [0.1, 0]


def test_angles_in_double_precision_stay_so(tmp_path):
    chunks = {
        "configuration/box": np.array([8.0, 6, 0, 0, 0, 0]),
        "particles/N": np.uint32([1]),
        "particles/orientation": np.array([(math.cos(1.15), 0, 0, math.sin(1.15))]),
    }
    append(tmp_path / "run.gsd", chunks)
    assert Simulation(Scene.load(tmp_path / "run.gsd")).angles(0, 0) == pytest.approx(2.3, 1e-15)


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
def test_a_damaged_file_gives_only_scene_errors(tmp_path):
    data = np.fromfile(write(tmp_path / "run.gsd"), np.uint8)
    used, random, refused = np.flatnonzero(data), np.random.default_rng(0), 0
    for _ in range(300):
        damaged = data[: random.choice([len(data)] * 4 + [random.integers(len(data))])].copy()
        places = random.choice(used, 2) + random.integers(0, 4, 2)
        damaged[places[places < len(damaged)]] = random.integers(256)
        damaged.tofile(tmp_path / "damaged.gsd")
        try:
            Scene.load(tmp_path / "damaged.gsd")
        except SceneError:
            refused += 1
    assert 50 < refused < 300


def monte_carlo(path, **state):
    chunks = {"particles/N": np.uint32([2]), "particles/position": np.float32(np.eye(3)[:2])}
    chunks |= {"configuration/box": np.float32([8, 8, 8, 0, 0, 0])}
    append(path, chunks | {name.replace("__", "/"): np.float32(v) for name, v in state.items()})
    return path


@pytest.mark.filterwarnings("error")
def test_the_shapes_of_a_monte_carlo_state_count(tmp_path):
    axes = {f"state__hpmc__ellipsoid__{axis}": [0.25] for axis in "abc"}
    assert Scene.load(monte_carlo(tmp_path / "round.gsd", **axes)).radii.tolist() == [0.25] * 2
    long = axes | {"state__hpmc__ellipsoid__a": [0.5]}
    for name, state in (("Ellipsoid", long), ("polyhedron", {"state__hpmc__polyhedron__N": [8]})):
        with pytest.raises(SceneError, match=f"{name}.*pass a radius"):
            Scene.load(monte_carlo(tmp_path / f"{name}.gsd", **state))


@pytest.mark.parametrize(
    ("chunks", "words"),
    [
        ({"bonds__N": [1]}, "chunks 'bonds'"),
        ({"particles__body": [0, 0]}, "chunks 'body'"),
        ({"particles__moment_inertia": np.full((2, 3), 7)}, "chunks 'moment_inertia'"),
    ],
)
def test_what_a_frame_has_beyond_free_spheres_is_named(tmp_path, chunks, words):
    with pytest.warns(UserWarning, match=words):
        Scene.load(monte_carlo(tmp_path / "run.gsd", particles__diameter=[1, 1], **chunks))


@pytest.mark.filterwarnings("error")
def test_sizes_are_not_invented_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="no sizes"):
        Scene.load(monte_carlo(tmp_path / "run.gsd"))
    Scene.load(tmp_path / "run.gsd", radius=0.1)
