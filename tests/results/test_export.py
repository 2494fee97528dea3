"""Exported files, opened by the tools that they are for."""

import csv
import sys
import tracemalloc

import ase.io
import gsd.hoomd
import numpy as np
import pandas
import pytest
from runs import jammed_at

from liberty import Scene, SceneError, Simulation, StallError, scenes

NAMES = ["=1+1", 'a "b", c', "Zoë"]


@pytest.fixture
def sim():
    scene = Scene(gravity=(0, -1))
    scene.add_box((-3, 1), (7, 9))
    scene.add_disks(
        [(0, 3), (2, 3.1), (5, 7)],
        [(2, 0), (-1, 0.3), (0.1, 0.7)],
        radius=[0.5, 0.3, 0.1],
        mass=[1, 2, 1 / 3],
        spin=[1, 0, -2],
        name=NAMES,
        color="#336699",
    )
    scene.add_disk((4, 4), radius=0.2, fixed=True)
    scene.at(1).remove(1)
    scene.at(2).add_disks([(-2, 8), (6, 8)], radius=0.25)
    return Simulation(scene)


def present(sim, t):
    return np.flatnonzero(~np.isnan(sim.angles(t)))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "gsd", "xyz", "npz", "CSV"])
def test_every_frame_loads_back_to_the_bit(sim, tmp_path, suffix):
    path = tmp_path / f"run.{suffix}"
    sim.export(path, 0, 3, step=0.7)
    for frame in range(5):
        scene, t = Scene.load(path, frame=frame), frame * 0.7
        assert Simulation(scene).fingerprint(0) == sim.fingerprint(t)
        assert np.array_equal(scene.radii, sim.scene.radii[present(sim, t)])
        assert np.array_equal(scene.masses, sim.scene.masses[present(sim, t)])
    if suffix in ("gsd", "xyz"):
        np.testing.assert_allclose(
            Simulation(scene).positions(4), sim.positions(t + 4)[present(sim, t)], atol=1e-9
        )
    else:
        assert list(Scene.load(path, frame=0).names[:3]) == NAMES


@pytest.mark.parametrize("periodic", [True, False])
@pytest.mark.parametrize("suffix", ["csv", "gsd", "xyz", "npz"])
def test_spheres_load_back_to_the_bit(tmp_path, suffix, periodic):
    data = scenes.gas(32, periodic=periodic, dimensions=3).to_dict()
    sim = Simulation(Scene.from_dict(data | {"friction": 0.3}))
    sim.export(tmp_path / f"run.{suffix}", 2, 2)
    loaded = Simulation(Scene.load(tmp_path / f"run.{suffix}"))
    assert sim.spins(2).any() and loaded.fingerprint(0) == sim.fingerprint(2)
    if suffix in ("gsd", "xyz"):
        loaded = Simulation(Scene.load(tmp_path / f"run.{suffix}", friction=0.3))
        assert loaded.positions(1) == pytest.approx(sim.positions(3), abs=1e-9)


def test_spheres_open_in_gsd_and_ase(tmp_path):
    sim = Simulation(scenes.gas(32, dimensions=3))
    sides = np.array(sim.scene.periodic)
    sim.export(tmp_path / "run.gsd", 2, 2)
    sim.export(tmp_path / "run.xyz", 2, 2)
    with gsd.hoomd.open(tmp_path / "run.gsd") as frames:
        assert frames[0].configuration.dimensions == 3
        assert frames[0].particles.position + sides / 2 == pytest.approx(sim.positions(2), abs=1e-6)
    atoms = ase.io.read(tmp_path / "run.xyz")
    assert atoms.pbc.all() and np.array_equal(atoms.cell.lengths(), sides)
    assert np.array_equal(atoms.positions, sim.positions(2))


def test_gsd_opens_a_run_whose_first_disk_comes_late(tmp_path):
    scene = Scene(periodic=(4, 4))
    scene.at(1).add_disk((1, 3), radius=0.5)
    Simulation(scene).export(tmp_path / "run.gsd", 0, 2, samples=2)
    with gsd.hoomd.open(tmp_path / "run.gsd") as frames:
        assert [frame.particles.position.tolist() for frame in frames] == [[], [[-1, 1, 0]]]


def test_table_opens_in_pandas_and_names_stay_text(sim, tmp_path):
    sim.export(tmp_path / "run.csv", 0, 3, step=0.1)
    table = pandas.read_csv(tmp_path / "run.csv")
    assert table.time.unique().tolist() == [k / 10 for k in range(30)]
    assert table.name[:3].tolist() == ["'=1+1", *NAMES[1:]]
    second = table[table.disk == 1]
    np.testing.assert_allclose(second[["x", "y"]], sim.positions(np.arange(10) / 10, 1), 1e-12)


def test_npz_holds_the_queries_arrays(sim, tmp_path):
    sim.export(tmp_path / "run.npz", 0, 3, samples=700, disks=["Zoë", 1])
    with np.load(tmp_path / "run.npz") as data:
        times = data["times"]
        np.testing.assert_allclose(times, np.linspace(0, 3, 700, endpoint=False))
        for name in ("positions", "velocities", "angles", "spins"):
            np.testing.assert_array_equal(data[name], getattr(sim, name)(times, [2, 1]))
        assert data["names"].tolist() == [NAMES[2], NAMES[1]]
        assert data["radii"].tolist() == [0.1, 0.3]


def test_xyz_opens_in_ase(sim, tmp_path):
    sim.export(tmp_path / "run.xyz", 0, 3, samples=3)
    frames = ase.io.read(tmp_path / "run.xyz", ":")
    assert [atoms.info["Time"] for atoms in frames] == [0, 1, 2]
    for t, atoms in enumerate(frames):
        ids = present(sim, t)
        assert np.array_equal(atoms.arrays["id"], ids)
        assert np.array_equal(atoms.positions[:, :2], sim.positions(t, ids))
        np.testing.assert_allclose(atoms.get_velocities()[:, :2], sim.velocities(t, ids))
        assert np.array_equal(atoms.arrays["radius"], sim.scene.radii[ids])
        assert atoms.cell.lengths()[:2].tolist() == [10, 8] and not atoms.pbc.any()
        assert atoms.info["Origin"][:2].tolist() == [-3, 1]


def test_gsd_opens_in_gsd(sim, tmp_path):
    sim.export(tmp_path / "run.gsd", 0, 3, samples=3)
    with gsd.hoomd.open(tmp_path / "run.gsd") as frames:
        assert len(frames) == 3
        for t, frame in enumerate(frames):
            frame.validate()
            ids, particles = present(sim, t), frame.particles
            assert frame.configuration.dimensions == 2 and frame.log["liberty/time"] == t
            assert frame.configuration.box.tolist() == [10, 8, 0, 0, 0, 0]
            centred = sim.positions(t, ids) - (2, 5)
            np.testing.assert_allclose(particles.position[:, :2], centred, atol=1e-6)
            np.testing.assert_allclose(particles.diameter, 2 * sim.scene.radii[ids], rtol=1e-6)


def test_periodic_regions_keep_their_box_and_images(tmp_path):
    scene = Scene(periodic=(4, 6))
    scene.add_disks([(1, 1), (4 - 1e-12, 3)], [(7, -5), (0, 0)], radius=0)
    sim = Simulation(scene)
    sim.export(tmp_path / "run.gsd", 2, 2, unwrapped=True)
    sim.export(tmp_path / "run.xyz", 2, 2)
    with gsd.hoomd.open(tmp_path / "run.gsd") as frames:
        particles = frames[0].particles
    assert particles.image.tolist() == [[3, -2, 0], [0, 0, 0]]
    assert particles.position[0].tolist() == [1, 0, 0] and particles.position[1, 0] < 2
    assert Scene.load(tmp_path / "run.gsd").periodic == (4, 6)
    atoms = ase.io.read(tmp_path / "run.xyz")
    assert atoms.pbc.tolist() == [True, True, False]
    assert atoms.positions[0] == pytest.approx([3, 3, 0])


@pytest.mark.parametrize("ring", [False, True])
def test_other_shapes_get_a_box_around_them(tmp_path, ring):
    scene = Scene()
    scene.add_disk((0, 0), (1, 0), radius=0.5)
    scene.at(1).remove(0)
    if ring:
        scene.add_ring((0, 0), 3)
    Simulation(scene).export(tmp_path / "run.gsd", 0, 2, samples=2)
    with gsd.hoomd.open(tmp_path / "run.gsd") as frames:
        assert frames[0].configuration.box[:2].tolist() == [6 if ring else 1] * 2
        assert frames[1].particles.N == 0
    assert Scene.load(tmp_path / "run.gsd").count == 0
    assert Simulation(Scene.load(tmp_path / "run.gsd", frame=0)).positions(9, 0).tolist() == [9, 0]


def test_impacts_as_tables(sim, tmp_path):
    impacts = sim.impacts(0, 30)
    frame = pandas.DataFrame(sim.impacts(0, 30, flat=True))
    assert len(frame) > 10 and np.array_equal(frame[["normal_x", "normal_y"]], impacts["normal"])
    sim.export(tmp_path / "hits.csv", 0, 30, what="impacts")
    table = pandas.read_csv(tmp_path / "hits.csv")
    pandas.testing.assert_frame_equal(table[frame.columns], frame, rtol=1e-12)
    assert set(table.a_name[table.a == 0]) == {"'=1+1"} and table.b_name[table.b < 0].isna().all()
    sim.export(tmp_path / "hits.npz", 0, 30, what="impacts", disks=2)
    own = impacts[(impacts["a"] == 2) | (impacts["b"] == 2)]
    with np.load(tmp_path / "hits.npz") as data:
        assert len(own) and all(np.array_equal(data[name], own[name]) for name in own.dtype.names)


def test_a_span_without_impacts_gives_empty_tables(sim, tmp_path):
    sim.export(tmp_path / "none.npz", 0, 0.01, what="impacts")
    sim.export(tmp_path / "none.tsv", 0, 0.01, what="impacts")
    with np.load(tmp_path / "none.npz") as data:
        assert data["point"].shape == (0, 2)
    rows = list(
        csv.reader((tmp_path / "none.tsv").read_text("utf-8-sig").splitlines(), "excel-tab")
    )
    assert len(rows) == 1 and rows[0][:3] == ["time", "a", "b"]


def test_a_file_is_far_larger_than_the_memory_it_takes(tmp_path):
    sim = Simulation(scenes.gas(500))
    sim.export(tmp_path / "run.npz", 0, 1)
    tracemalloc.start()
    sim.export(tmp_path / "run.npz", 0, 1, samples=1500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "run.npz").stat().st_size / 10


@pytest.mark.parametrize("suffix", ["csv", "npz", "xyz", "gsd"])
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"run.{suffix}"
    path.write_text("old")
    sim = Simulation(jammed_at(2))
    with pytest.raises(StallError):
        sim.export(path, 1, 4)
    assert sim.playhead == 0
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("run.xlsx", {}, r"\.csv, .*\.gsd, .*\.html"),
        ("run.json", {}, "scene.save"),
        ("run.csv", {"stp": 1}, 'did you mean "step"'),
        ("run.csv", {"fps": 1}, "the options are"),
        ("run.csv", {"step": 1, "samples": 3}, "not both"),
        ("run.csv", {"step": 1e-30}, "limit"),
        ("run.csv", {"what": "hits"}, "'hits'"),
        ("run.csv", {"what": "impacts", "step": 1}, "unknown option 'step'"),
        ("run.gsd", {"what": "impacts"}, "not into .gsd"),
        ("run.npz", {"disks": "nobody"}, "nobody"),
        ("run.png", {"step": 1}, "unknown option 'step'"),
    ],
)
def test_bad_requests_are_named_and_write_nothing(sim, tmp_path, name, options, words):
    with pytest.raises(SceneError, match=words):
        sim.export(tmp_path / name, 0, 1, **options)
    assert not list(tmp_path.iterdir())


def test_gsd_says_what_it_lacks(sim, tmp_path, monkeypatch):
    scene = Scene()
    scene.add_disk((0, 0), radius=1, mass=1e50)
    with pytest.raises(SceneError, match=r"mass of 1e\+50 is beyond"):
        Simulation(scene).export(tmp_path / "run.gsd", 0, 1)
    monkeypatch.setitem(sys.modules, "gsd.fl", None)
    with pytest.raises(SceneError, match="pip install gsd"):
        sim.export(tmp_path / "run.gsd", 0, 1)
