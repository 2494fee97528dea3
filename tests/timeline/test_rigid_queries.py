"""Queries of rigid bodies and joints, against closed forms."""

import math

import numpy as np
import pytest
from rigid_scenes import flying, resting

from liberty import Scene, SceneError, Simulation
from liberty.cli import main


def test_outlines_follow_the_pose_at_any_time():
    scene = Scene()
    scene.add_rectangle((0, 0), (4, 2), (1, 0), spin=math.pi / 2, radius=0.5, name="crate")
    scene.add_disk((0, 50), radius=1)
    scene.at(1).add_capsule((0, 20), (2, 20), radius=0)
    sim = Simulation(scene)
    crate, disk, needle = sim.outlines([-1, 1])
    assert crate[0] == pytest.approx(np.array([[-2, 2], [-2, -2], [0, -2], [0, 2]]))
    assert crate[1] == pytest.approx(np.array([[2, -2], [2, 2], [0, 2], [0, -2]]))
    assert disk.shape == (2, 0, 2) and sim.outlines(0, 1).shape == (0, 2)
    assert np.isnan(needle[0]).all() and needle[1].tolist() == [[0, 20], [2, 20]]
    assert (sim.outlines(1, "crate") == crate[1]).all()
    assert [own.shape for own in sim.outlines(1, [2, 0])] == [(2, 2), (4, 2)]
    assert sim.outlines(1, []) == [] and sim.outlines([], 0).shape == (0, 4, 2)
    assert sim.radii(1).tolist() == [0.5, 1, 0]


def test_spheres_have_no_outlines():
    with pytest.raises(SceneError, match="outlines"):
        Simulation(Scene(dimensions=3)).outlines(0)


def test_a_joint_is_one_bond_and_breaks_once():
    scene = Scene()
    plate = scene.add_rectangle((0, 0), (2, 1), force=[(0, 0), (1.2, 1.6)])  # a pull of 2t
    scene.add_weld(plate, breaks_at=6)
    sim = Simulation(scene)
    assert sim.bonds(1).tolist() == [(0, plate, -1, pytest.approx(2))]
    assert sim.breaks(0, 5).tolist() == [(pytest.approx(3), 0, plate, -1)]
    assert len(sim.bonds(4)) == 0


def test_a_plank_rests_on_its_two_ends():
    rows = Simulation(resting()).contacts(0.1)
    rows = np.sort(rows[rows["a"] == 1], order="point")
    assert rows["point"] == pytest.approx(np.array([[3, 0], [4, 0]]), abs=1e-9)
    assert rows["force"] == pytest.approx([10, 10])


def test_segments_give_the_angle_of_a_pendulum():
    scene = Scene(gravity=(0, -10))
    scene.add_hinge(scene.add_capsule((0, 0), (1, 0), radius=0), at=(0, 0))
    for start, end, terms in Simulation(scene).segments(0, 0, 0.3):
        x, y, angle = np.polynomial.polynomial.polyval((end - start) / 2, terms)
        assert (2 * x, 2 * y) == pytest.approx((math.cos(angle), math.sin(angle)))
    assert angle < -0.1


def test_the_past_leads_back_to_the_start():
    def build(position, velocity, angle, spin, turned):
        scene, end = Scene(), np.array([math.cos(turned), math.sin(turned)])
        scene.add_wall(-2 * end, 2 * end, spin=0.3)
        scene.add_rectangle(position, (1, 0.5), velocity, angle=angle, spin=spin)
        return Simulation(scene)

    sim = build((0.5, 1), (0, 3), 0.2, 1, 0)
    reads = sim.positions, sim.velocities, sim.angles, sim.spins
    earlier = build(*(read(-1, 0) for read in reads), -0.3)
    assert earlier.outlines(1, 0) == pytest.approx(sim.outlines(0, 0))
    ours, theirs = sim.impacts(-1, 0), earlier.impacts(0, 1)
    assert len(ours) > 0
    for field in ("point", "normal", "impulse"):
        assert ours[field] == pytest.approx(theirs[field])


def test_info_counts_bodies_and_joints(tmp_path, capsys):
    scene = flying()
    scene.add_hinge(2, at=(2.6, -1.8))
    scene.save(tmp_path / "scene.json")
    assert main(["info", str(tmp_path / "scene.json")]) == 0
    printed = capsys.readouterr().out
    assert "7 (rigid bodies: 5)" in printed and "1 (joints: 1)" in printed
