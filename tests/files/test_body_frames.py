"""Rigid bodies in exported frames, and in the frames of other programs."""

import math

import numpy as np
import pytest
from rigid_scenes import BRACKET

from liberty import Scene, SceneError, Simulation
from liberty.cli import main

hoomd = pytest.importorskip("gsd.hoomd")
fl = pytest.importorskip("gsd.fl")
pytestmark = pytest.mark.filterwarnings("error")


def mixed():
    scene = Scene(periodic=(30, 30))
    scene.add_rectangle((3, 3), (1, 0.3), (1, 0), angle=0.3, spin=1, mass=2)
    scene.add_disks([(9, 3), (9, 6)], radius=[0.5, 0])
    scene.add_body(np.add(BRACKET, 12), radius=0.05, spin=-2)
    scene.at(0.1).add_capsule((3, 20), (4, 21), radius=0, spin=1, fixed=True)
    return scene


def assert_same(scene, sim, t):
    again = Simulation(scene)
    assert again.radii(0).tolist() == sim.radii(t).tolist()
    for ours, theirs in zip(again.outlines(0.5), sim.outlines(t + 0.5), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-13)
    assert again.masses(0).tolist() == sim.masses(t).tolist()


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".npz", ".gsd"])
def test_bodies_come_back_with_their_shapes(suffix, tmp_path):
    sim, path = Simulation(mixed()), tmp_path / f"frames{suffix}"
    sim.export(path, 0, 2, step=1)
    assert_same(Scene.load(path, frame=1), sim, 1)
    assert len(Scene.load(path, frame=0).radii) == 4


def test_the_command_prints_the_corners(tmp_path, capsys):
    mixed().save(tmp_path / "scene.json")
    assert main(["run", str(tmp_path / "scene.json"), "--at", "1"]) == 0
    (tmp_path / "state.csv").write_text(capsys.readouterr().out)
    assert_same(Scene.load(tmp_path / "state.csv"), Simulation(mixed()), 1)


def test_xyz_refuses_to_give_bodies_back_as_disks(tmp_path):
    Simulation(mixed()).export(tmp_path / "frame.xyz", 1, 1)
    with pytest.raises(SceneError, match=r"rigid bodies.*pass a radius"):
        Scene.load(tmp_path / "frame.xyz")
    assert Scene.load(tmp_path / "frame.xyz", radius=0.1).radii.tolist() == [0.1] * 5


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("4", "corners like"),
        ("(0 0)", "at least 2"),
        ("(0 0) (1 1) (1 0) (0 1)", ""),
        ("(0 x)", ""),
    ],
)
def test_bad_corners_name_their_line(cell, words, tmp_path):
    (tmp_path / "bad.csv").write_text(f"x,y,radius,corners\n5,5,1,\n0,0,0,{cell}\n")
    with pytest.raises(SceneError, match=f"line 3.*{words}"):
        Scene.load(tmp_path / "bad.csv")


def test_the_gsd_package_reads_the_shapes(tmp_path):
    scene = Scene()
    scene.add_rectangle((0, 0), (2, 1), radius=0.25, angle=1, inertia=0.7)
    scene.add_disk((5, 0), radius=1)
    Simulation(scene).export(tmp_path / "frame.gsd", 0, 0)
    with hoomd.open(tmp_path / "frame.gsd") as frames:
        particles = frames[0].particles
    corners = [[-1, -0.5], [1, -0.5], [1, 0.5], [-1, 0.5]]
    polygon = {"type": "Polygon", "rounding_radius": 0.25, "vertices": corners}
    assert [particles.type_shapes[number] for number in particles.typeid] == [polygon, {}]
    assert particles.orientation[0] == pytest.approx([math.cos(0.5), 0, 0, math.sin(0.5)])
    assert particles.moment_inertia[0] == pytest.approx([0, 0, 0.7])
    assert Scene.load(tmp_path / "frame.gsd")._plan().disks.inertia.tolist() == [0.7, 0.5]


def quarter_turned(path, shapes=None):
    frame = hoomd.Frame()
    frame.configuration.box, frame.particles.N = [20, 20, 0, 0, 0, 0], 2
    frame.particles.position = [[-5, 0, 0], [5, 0, 0]]
    frame.particles.orientation = [[0.5**0.5, 0, 0, 0.5**0.5]] * 2
    frame.particles.types, frame.particles.typeid = ["A", "B"], [0, 1]
    frame.particles.type_shapes = shapes
    with hoomd.open(path, "w") as frames:
        frames.append(frame)
    return path


TRIANGLE, STICK = [[0, 0], [3, 0], [0, 1]], [[-1, 0], [1, 0]]


@pytest.mark.parametrize("is_state", [False, True])
def test_polygons_turn_about_the_origin_of_their_vertices(is_state, tmp_path):
    path = tmp_path / "run.gsd"
    if is_state:
        with fl.open(quarter_turned(tmp_path / "bare.gsd"), "r") as bare:
            chunks = {name: bare.read_chunk(0, name) for name in bare.find_matching_chunk_names("")}
        state = {"N": np.uint32([3, 2]), "vertices": np.float32(TRIANGLE + STICK)}
        state["sweep_radius"] = np.float32([0, 0.25])
        chunks |= {f"state/hpmc/convex_spheropolygon/{key}": own for key, own in state.items()}
        with fl.open(path, "w", "test", "hoomd", (1, 4)) as file:
            for name, values in chunks.items():
                file.write_chunk(name, values)
            file.end_frame()
    else:
        stick = {"type": "Polygon", "vertices": STICK, "rounding_radius": 0.25}
        quarter_turned(path, [{"type": "Polygon", "vertices": TRIANGLE}, stick])
    sim = Simulation(Scene.load(path))
    assert sim.outlines(0, 0) == pytest.approx(np.array([[5, 10], [5, 13], [4, 10]]), abs=1e-6)
    assert sim.outlines(0, 1) == pytest.approx(np.array([[15, 9], [15, 11]]), abs=1e-6)
    assert sim.radii(0).tolist() == [0, 0.25]
    disks = Simulation(Scene.load(path, radius=0.5))
    assert disks.outlines(0, 0).size == 0 and disks.positions(0).tolist() == [[5, 10], [15, 10]]
