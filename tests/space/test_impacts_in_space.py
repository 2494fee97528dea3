"""Spheres against reference answers, planar answers and symmetry."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from engine_checks import deepest_overlap
from tiers import slow

from liberty import Scene, SceneError, Simulation, scenes, verify

DATA = Path(__file__).parents[1] / "data"
SPHERES, PLANAR = (json.loads((DATA / f"{name}.json").read_text()) for name in ("spheres", "exact"))
VECTORS = {"position", "velocity", "point", "normal", "center", "gravity", "force"}
# Orthonormal, with no axis of space in the plane of the first two.
TILTED = np.array([(2, 3, 6), (3, -6, 2), (6, 2, -3)]) / 7


def names(cases):
    return [case["name"] for case in cases]


def mapped(value, rows, key=None):
    """A scene's dictionary with all its vectors multiplied by a matrix."""
    if isinstance(value, dict):
        return {key: mapped(part, rows, key) for key, part in value.items()}
    if key in VECTORS and not isinstance(value[0], str):
        return (np.array(value) @ rows).tolist()
    return [mapped(part, rows) for part in value] if isinstance(value, list) else value


def assert_agrees(scene, case, rows, leeway=1):
    sim = Simulation(Scene.from_dict(scene))
    for quantity in ("positions", "velocities"):
        error = np.abs(getattr(sim, quantity)(case["time"]) - case[quantity] @ rows).max()
        assert error <= leeway * case[f"{quantity}_tolerance"], quantity


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))), ids=str)
@pytest.mark.parametrize("case", SPHERES, ids=names(SPHERES))
def test_spheres_agree_with_the_reference_whichever_axis_is_which(case, order):
    rows = np.eye(3)[list(order)]
    scene, renamed = mapped(case["scene"], rows), {120 + k: "xyz"[order[k]] for k in range(3)}
    for field in scene.get("fields", []):
        formulas = [str(formula).translate(renamed) for formula in field["force"]]
        field["force"] = [formulas[axis] for axis in np.argsort(order)]
    assert_agrees(scene, case, rows)


def with_planes_for_boxes(scene):
    sides = [
        {"point": box[corner], "normal": (sign * way).tolist()}
        for box in scene.get("boxes", [])
        for corner, sign in (("lower", 1), ("upper", -1))
        for way in np.eye(2)
    ]
    return scene | {"boxes": [], "planes": scene.get("planes", []) + sides}


TILTABLE = [case for case in PLANAR if not case["scene"].keys() & {"walls", "periodic"}]


@pytest.mark.parametrize("case", TILTABLE, ids=names(TILTABLE))
def test_a_planar_case_in_a_tilted_plane_gives_the_planar_answer(case):
    scene = mapped(with_planes_for_boxes(case["scene"]), TILTED[:2])
    assert_agrees(scene | {"dimensions": 3}, case, TILTED[:2])


@pytest.mark.parametrize("rows", [np.eye(3), TILTED], ids=["upright", "tilted"])
@pytest.mark.parametrize("count", [3, 4])
def test_a_sphere_that_hits_several_at_once_keeps_the_symmetry(count, rows):
    angles, sin, cos = np.arange(count) * math.tau / count, 0.8, 0.6
    ways = np.column_stack([sin * np.cos(angles), sin * np.sin(angles), np.full(count, cos)])
    scene = Scene(dimensions=3)
    scene.add_sphere(-2 * rows[2], rows[2], radius=0.5)
    scene.add_spheres(ways @ rows, radius=0.5)
    speed = 2 * cos / (1 + count * cos**2)  # of each, from momentum and energy
    expected = np.vstack([(0, 0, 1 - count * speed * cos), speed * ways]) @ rows
    assert Simulation(scene).velocities(5) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize(
    "wraps",
    [
        wraps if wraps == (True, False, True) else slow(wraps)
        for wraps in itertools.product([False, True], repeat=3)
    ],
    ids=str,
)
def test_mixed_sizes_move_as_they_do_with_all_pairs_in_any_mix_of_seams(wraps):
    rng = np.random.default_rng(sum(wraps))
    scene = Scene(periodic=[10 if wrap else None for wrap in wraps], dimensions=3)
    for way in np.eye(3)[~np.array(wraps)]:
        scene.add_plane(0 * way, way)
        scene.add_plane(10 * way, -way)
    sites = np.array(list(itertools.product(np.arange(1, 10, 2), repeat=3)))
    radii = rng.choice([0, 0.05, 0.3, 0.9], len(sites))
    scene.add_spheres(sites, rng.normal(size=sites.shape), radius=radii, mass=0.1 + radii)
    sim = Simulation(scene)
    assert len(sim.impacts(0, 20)) > 500
    assert sim.energy(20) == pytest.approx(sim.energy(0), rel=1e-13)
    assert deepest_overlap(sim, np.linspace(0, 20, 200)) < 1e-12
    assert verify(scene, 20)


def test_a_point_in_a_spherical_container_keeps_its_angular_momentum():
    scene = Scene(dimensions=3)
    scene.add_ring((1, 2, 3), 2)
    scene.add_sphere((1.5, 2, 3.5), (1, 2, -0.5), radius=0)
    sim = Simulation(scene)
    momenta = np.cross(sim.positions([0, 1000], 0) - (1, 2, 3), sim.velocities([0, 1000], 0))
    assert momenta[1] == pytest.approx(momenta[0], rel=1e-10)


def test_the_densest_gas_starts_apart_and_has_its_packing():
    scene = scenes.gas(256, 0.7, dimensions=3)
    assert (4 / 3 * math.pi * scene.radii**3).sum() == pytest.approx(0.7 * np.prod(scene.periodic))
    assert deepest_overlap(Simulation(scene), np.linspace(0, 0.1, 5)) < 1e-12


def test_a_saved_run_of_spheres_goes_on_to_the_same_bits(tmp_path):
    sim = Simulation(scenes.pour(30, dimensions=3))
    sim.advance(1.5)
    sim.save(tmp_path / "run.liberty")
    loaded = Simulation.load(tmp_path / "run.liberty")
    assert [loaded.fingerprint(t) for t in (1, 3)] == [sim.fingerprint(t) for t in (1, 3)]
    assert verify(tmp_path / "run.liberty")


def test_queries_have_three_numbers_for_each_vector():
    scene = Scene((0, 0, -2), dimensions=3)
    scene.add_sphere((1, 2, 3), (4, 5, 6), radius=1, mass=5, spin=(1, 0, 0), torque=(0, 4, 0))
    sim = Simulation(scene)
    assert sim.segments(0, 0, 1)[0].coefficients.tolist() == [[1, 2, 3], [4, 5, 6], [0, 0, -1]]
    assert sim.spins(3).tolist() == [[1, 6, 0]]
    assert sim.momentum(1).tolist() == [20, 25, 20]
    assert sim.energy(0) == 2.5 * 77 + 1 + 30
    with pytest.raises(SceneError, match="only a sphere's spin"):
        sim.angles(0)


WITH_A_VECTOR = {
    "position": lambda scene, good, bad: scene.add_disk(bad, radius=1),
    "positions": lambda scene, good, bad: scene.add_disks([bad, bad], radius=1),
    "velocity": lambda scene, good, bad: scene.add_disk(good, bad, radius=1),
    "force": lambda scene, good, bad: scene.add_disk(good, radius=1, force=bad),
    "normal": lambda scene, good, bad: scene.add_plane(good, bad),
    "upper": lambda scene, good, bad: scene.add_box(good, bad),
    "center": lambda scene, good, bad: scene.add_ring(bad, 1),
    "wind": lambda scene, good, bad: scene.add_drag(1, wind=bad),
    "formulas": lambda scene, good, bad: scene.add_field(force=bad),
    "kick": lambda scene, good, bad: scene.at(1).kick(scene.add_disk(good, radius=1), bad),
    "gravity": lambda scene, good, bad: Scene(bad, dimensions=scene.dimensions),
    "periodic": lambda scene, good, bad: Scene(periodic=bad, dimensions=scene.dimensions),
}


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", WITH_A_VECTOR)
def test_a_vector_of_the_wrong_length_is_refused_with_the_dimensions(name, dimensions):
    good, bad = (1,) * dimensions, (2,) * (5 - dimensions)
    with pytest.raises(SceneError, match=f"{dimensions} dimensions"):
        WITH_A_VECTOR[name](Scene(dimensions=dimensions), good, bad)


def test_what_has_no_meaning_in_space_is_refused():
    with pytest.raises(SceneError, match="dimensions"):
        Scene(dimensions=3).add_wall((0, 0, 0), (1, 0, 0))
    with pytest.raises(SceneError, match="dimensions"):
        Scene(dimensions=4)
    with pytest.raises(SceneError, match="z"):
        Scene().add_field(potential="z")
