import math

import numpy as np
import pytest
from matplotlib.path import Path

from liberty import Scene, SceneError, Simulation
from liberty.scene.plan import BondKind

STAR = [
    (reach * math.sin(i * math.pi / 5), reach * math.cos(i * math.pi / 5))
    for i, reach in enumerate([0.6, 1.3] * 5)
]
POLYGONS = {
    "triangle": [(0, 0), (2, 0), (0.3, 1.5)],
    "clockwise L": [(0, 2), (0.8, 2), (0.8, 0.8), (2, 0.8), (2, 0), (0, 0)],
    "notch": [(0, 0), (2, 0), (2, 1.5), (1.2, 1.5), (1, 0.7), (0.8, 1.5), (0, 1.5), (0, 0)],
    "circle": [(math.cos(i * math.pi / 50), math.sin(i * math.pi / 50)) for i in range(100)],
    "star": STAR,
}


def free_motions(plan):
    """The ways to move without stretching a bond: 3 for a rigid body."""
    a, b, positions = plan.bonds.a, plan.bonds.b, plan.disks.position
    matrix = np.zeros((len(a), plan.count, 2))
    matrix[np.arange(len(a)), a] = positions[a] - positions[b]
    matrix[np.arange(len(a)), b] = positions[b] - positions[a]
    return 2 * plan.count - np.linalg.matrix_rank(matrix.reshape(len(a), -1))


def distances(points, others):
    return np.linalg.norm(points[:, None] - others, axis=-1)


def test_a_chain_runs_from_start_to_end():
    scene = Scene()
    scene.add_disk((9, 9), radius=1)
    chain = scene.add_chain((0, 0), (0, -4), 5, radius=0.1, anchor="start", mass=2, breaks_at=7)
    plan = scene._plan()
    assert chain.disks.tolist() == [1, 2, 3, 4, 5]
    assert plan.disks.position[chain.disks, 1].tolist() == [0, -1, -2, -3, -4]
    assert plan.disks.fixed.tolist() == [False, True, False, False, False, False]
    assert (plan.bonds.a.tolist(), plan.bonds.b.tolist()) == ([1, 2, 3, 4], [2, 3, 4, 5])
    assert set(plan.bonds.kind) == {BondKind.ROD}
    assert set(plan.bonds.breaks_at) == {7}


def test_a_block_is_rigid_symmetric_and_has_no_hole():
    scene = Scene()
    scene.add_block((-1, 0), (1, 1), radius=0.1, stiffness=50, damping=2, velocity=(1, 0))
    plan = scene._plan()
    positions = plan.disks.position
    assert np.allclose([positions.min(axis=0), positions.max(axis=0)], [(-0.9, 0.1), (0.9, 0.9)])
    ends = np.stack([positions[plan.bonds.a], positions[plan.bonds.b]], axis=1)
    bonds, mirrored = ({frozenset(map(tuple, e)) for e in ends * (side, 1)} for side in (1, -1))
    assert bonds == mirrored
    assert free_motions(plan) == 3
    probes = np.random.default_rng(0).uniform((-0.9, 0.1), (0.9, 0.9), (5000, 2))
    assert distances(probes, positions).min(axis=1).max() < 0.1
    assert set(plan.bonds.damping) == {2}


@pytest.mark.parametrize("name", POLYGONS)
def test_a_polygon_is_rigid_inside_its_outline_and_stops_every_ray(name):
    scene = Scene()
    scene.add_polygon(POLYGONS[name], radius=0.1)
    plan = scene._plan()
    positions = plan.disks.position
    assert free_motions(plan) == 3
    turn = np.linspace(0, 2 * np.pi, 40)
    edges = positions[:, None] + 0.0999 * np.column_stack([np.cos(turn), np.sin(turn)])
    assert Path(POLYGONS[name]).contains_points(edges.reshape(-1, 2)).all()
    for angle in turn:
        shadows = np.sort(positions @ (np.cos(angle), np.sin(angle)))
        assert np.diff(shadows).max() < 0.2


def test_a_ragdoll_has_its_height_and_nine_joints():
    scene = Scene()
    scene.add_ragdoll((5, 1), height=2)
    plan = scene._plan()
    positions, radii = plan.disks.position, plan.disks.radius
    assert (positions[:, 1] - radii).min() == pytest.approx(1)
    assert positions[0, 1] + radii[0] == pytest.approx(3)
    assert free_motions(plan) == 3 + 9
    overlapping = np.argwhere(np.triu(distances(positions, positions) < radii[:, None] + radii, 1))
    assert set(map(tuple, overlapping)) <= set(zip(plan.bonds.a, plan.bonds.b, strict=True))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.add_chain((0, 0), (0, 0), radius=1), "must differ"),
        (lambda s: s.add_chain((0, 0), (1, 0), 1, radius=1), "count"),
        (lambda s: s.add_chain((0, 0), (1, 0), radius=1, anchor="top"), "anchor"),
        (lambda s: s.add_block((0, 0), (1, 1), radius=0.6), "too short"),
        (lambda s: s.add_block((0, 0), (1, 1), radius=1e-5), "limit"),
        (lambda s: s.add_block((0, 0), (1, 1), radius=0.1, damping=1), "give a stiffness"),
        (lambda s: s.add_block((0, 0), (1, 1), radius=0.1, stiffness=-1), "stiffness"),
        (lambda s: s.add_polygon([(0, 0), (2, 2), (2, 0), (0, 3)], radius=0.1), "crosses"),
        (lambda s: s.add_polygon([(0, 0), (1, 1), (2, 2)], radius=0.1), "one line"),
        (lambda s: s.add_polygon([], radius=0.1), "at least 3"),
        (lambda s: s.add_polygon(STAR, radius=1), "too thin"),
        (lambda s: s.add_ragdoll((0, 0), height=0), "height"),
    ],
)
def test_a_bad_body_adds_nothing(call, words):
    scene = Scene()
    with pytest.raises(SceneError, match=words):
        call(scene)
    assert scene.to_dict() == Scene().to_dict()


def test_a_block_starts_turned_and_spinning_as_a_whole():
    scene = Scene()
    body = scene.add_block((0, 0), (2, 1), radius=0.25, angle=0.4, spin=3, velocity=(1, 0))
    plain = Scene()
    plain.add_block((0, 0), (2, 1), radius=0.25)
    arms = Simulation(plain).positions(0) @ (1, 1j) - (1 + 0.5j)
    sim = Simulation(scene)
    wanted = 3 + 0.5j + arms * np.exp(6.4j)
    assert sim.positions(2, body.disks) @ (1, 1j) == pytest.approx(wanted, abs=1e-10)
    assert sim.angles(2) == pytest.approx(6.4)


def test_a_chain_turns_about_its_anchor_and_a_block_in_space_about_its_centre_of_mass():
    scene = Scene()
    scene.add_chain((1, 1), (3, 1), 3, radius=0.1, anchor="start", angle=np.pi / 2, spin=2)
    sim = Simulation(scene)
    assert sim.positions(0) == pytest.approx(np.array([(1, 1), (1, 2), (1, 3)]))
    assert sim.velocities(0)[:, 0] == pytest.approx([0, -2, -4])
    scene = Scene(dimensions=3)
    scene.add_block((0, 0, 0), (1, 1, 1), radius=0.3, spin=(0, 2, 0), mass=np.arange(1, 9))
    sim = Simulation(scene)
    assert sim.momentum(0) == pytest.approx([0] * 3, abs=1e-12)
    assert np.diff(sim.velocities(0, [0, 1]), axis=0)[0] == pytest.approx([0, 0, -0.8])


def test_a_list_of_spins_is_for_the_disks_themselves():
    scene = Scene()
    scene.add_chain((0, 0), (1, 0), 2, radius=0.1, wheel=True, spin=[1, 2], torque=[0, 0.005])
    sim = Simulation(scene)
    assert sim.spins(1) == pytest.approx([1, 3]) and not sim.velocities(1).any()


def test_a_block_that_is_too_thin_to_be_braced_is_refused():
    with pytest.raises(SceneError, match=r"add_block: .*one disk thick"):
        Scene().add_block((0, 0), (3, 0.2), radius=0.1)


@pytest.mark.parametrize(
    ("radius", "mode", "error"), [(0.25, "exact", 1e-10), (0.06, "ticked", 2e-3)]
)
def test_a_torque_turns_a_block_as_a_whole(tmp_path, radius, mode, error):
    scene = Scene()
    scene.add_block((0, 0), (2, 1), radius=radius, torque=7, mass=0.1)
    scene.save(tmp_path / "block.json")
    sim = Simulation(Scene.load(tmp_path / "block.json"))
    arms = sim.positions(0) @ (1, 1j) - (1 + 0.5j)
    angle = 0.5 * 7 / (0.1 * np.sum(abs(arms) ** 2)) * 1.5**2
    assert sim.positions(1.5) @ (1, 1j) == pytest.approx(
        1 + 0.5j + arms * np.exp(1j * angle), abs=error
    )
    assert sim.modes(1.5, 0) == mode


def test_a_torque_gives_a_chain_of_springs_its_angular_momentum():
    scene = Scene()
    scene.add_chain((0, 0), (2, 0), 3, radius=0.1, stiffness=20, torque=3, mass=[1, 2, 3])
    sim = Simulation(scene)
    (x, y), (vx, vy) = sim.positions(4).T, sim.velocities(4).T
    assert (x * vy - y * vx) @ [1, 2, 3] == pytest.approx(12, 1e-12)
    with pytest.raises(SceneError, match="in place of a torque"):
        Scene(dimensions=3).add_chain((0, 0, 0), (2, 0, 0), 3, radius=0.1, torque=(0, 0, 1))
