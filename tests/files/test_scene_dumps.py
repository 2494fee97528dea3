"""XYZ files and LAMMPS dumps, against ASE and against what they spell out."""

import ase
import ase.io
import numpy as np
import pytest

from liberty import Scene, SceneError, Simulation

POINTS = np.array([(-1, 2.5, 3), (1.5, 1, 7), (0, 5, 4.25)])
LOWER, SIDES, IMAGES = np.array([-2, 0, 2]), np.array([4, 8, 8]), np.array([(1, 0, -2)] * 3)
COLUMNS = {"id": [3, 1, 2], "type": [1, 1, 1], "radius": [0.1, 0.2, 0.3], "mass": [4, 5, 6]}
for axis, name in enumerate("xyz"):
    scaled, images = ((POINTS - LOWER) / SIDES)[:, axis], IMAGES[:, axis]
    COLUMNS |= {name: POINTS[:, axis], f"{name}s": scaled, f"{name}su": scaled + images}
    COLUMNS |= {f"{name}u": (POINTS + IMAGES * SIDES)[:, axis], f"i{name}": images}
    COLUMNS |= {f"v{name}": [axis, 1, 2], f"omega{name}": [7, axis, 9]}
BY_ID = [1, 2, 0]


def dump(titles, bounds="pp pp pp\n-2 2\n0 8\n2 10"):
    rows = zip(*(COLUMNS[title] for title in titles.split()), strict=True)
    head = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS {bounds}\nITEM: ATOMS "
    return head + titles + "\n" + "".join(" ".join(map(str, row)) + " \n" for row in rows)


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, name="run.dump", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return Scene.load(tmp_path / name, **options)

    return write_and_load


@pytest.mark.parametrize(
    "titles", ["id type x y z", "zs xs type id ys", "id xu yu zu", "xsu ysu zsu id", "id x ys zu"]
)
def test_every_kind_of_coordinate_gives_the_same_places(load, titles):
    scene = load(dump(titles), radius=0.25)
    assert scene.periodic == (4, 8, 8)
    assert Simulation(scene).positions(0) == pytest.approx((POINTS - LOWER)[BY_ID])


def test_a_dump_has_the_places_that_ase_reads(load, tmp_path):
    scene = load(dump("id type xs ys zs"), radius=0.25)
    atoms = ase.io.read(tmp_path / "run.dump", format="lammps-dump-text")
    assert scene.periodic == tuple(atoms.cell.lengths())
    assert Simulation(scene).positions(0) == pytest.approx(atoms.positions)


def test_a_granular_dump_gives_sizes_masses_and_spins(load):
    titles = "id x y z vx vy vz omegax omegay omegaz radius mass"
    sim = Simulation(load(dump(titles, "pp pp fm\n-2 2\n0 8\n2 10")))
    assert sim.scene.periodic == (4, 8, None)
    assert (sim.scene.radii.tolist(), sim.scene.masses.tolist()) == ([0.2, 0.3, 0.1], [5, 6, 4])
    assert sim.positions(0, 2).tolist() == [1, 2.5, 3]
    assert (sim.velocities(0, 2).tolist(), sim.spins(0, 0).tolist()) == ([0, 1, 2], [0, 1, 2])


def test_a_dump_without_z_is_planar(load):
    scene = load(dump("id x y radius", "pp pp pp\n-2 2\n0 8\n-0.5 0.5"))
    assert (scene.dimensions, scene.periodic) == (2, (4, 8))


def test_a_frame_before_a_cut_one_still_loads(load):
    text = dump("id x y z radius") + dump("id x y z radius")[:-20]
    assert load(text, frame=0).count == 3
    with pytest.raises(SceneError, match=r"cut off|columns"):
        load(text)


@pytest.mark.parametrize("form", ["extxyz", "xyz"])
def test_a_file_that_ase_wrote_loads_as_ase_reads_it(tmp_path, form):
    frames = [ase.Atoms("ArHe2", POINTS + k, cell=[9, 8, 11], pbc=[1, 0, 1]) for k in (2, 3)]
    frames[1].set_masses([2, 3, 4])
    frames[1].set_velocities(POINTS)
    ase.io.write(tmp_path / "run.xyz", frames, format=form)
    sim = Simulation(Scene.load(tmp_path / "run.xyz", radius=0.2))
    atoms = ase.io.read(tmp_path / "run.xyz")
    assert sim.positions(0) == pytest.approx(atoms.positions)
    assert sim.velocities(0) == pytest.approx(atoms.get_velocities())
    assert sim.scene.periodic == ((9, None, 11) if form == "extxyz" else None)


PLAIN = "2\nTwo atoms, in Å\nAr 0 0.5 1\nAr 2.5 0 1e0\n"
EXTENDED = (
    '2\nLattice="4 0 0 0 5 0 0 0 6" Properties=species:S:1:pos:R:3\nAr 0 0.5 1\nAr 2.5 0 1e0\n'
)
HABITS = {
    "Windows lines": lambda text: text.replace("\n", "\r\n"),
    "old Mac lines": lambda text: text.replace("\n", "\r"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "blank lines around": lambda text: "\n" + text + "\n\n",
    "no last newline": str.rstrip,
    "tabs": lambda text: text.replace(" ", "\t"),
    "indented": lambda text: text.replace("\n", " \n  "),
    "decimal commas": lambda text: text.replace(".", ","),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("text", [PLAIN, EXTENDED, dump("id x y z")], ids=["xyz", "extxyz", "dump"])
@pytest.mark.parametrize("name", ["run.xyz", "run.txt"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, name, text, habit):
    clean = load(text, name, radius=0.1).to_dict()
    assert load(HABITS[habit](text), name, radius=0.1).to_dict() == clean
    assert load(text, name, "utf-16", radius=0.1).to_dict() == clean


def test_a_flat_file_is_planar_unless_the_caller_says_otherwise(load):
    text = "2\n\nC 0 0 0\nC 1 0 0\n"
    assert load(text, radius=0.1).dimensions == 2
    assert load(text, radius=0.1, dimensions=3).dimensions == 3
    assert load(text, radius=0.1, gravity=(0, 0, -1)).dimensions == 3


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (PLAIN, {"radius": None}, "no sizes; pass a radius"),
        (PLAIN, {"dimensions": 2}, "has 3 dimensions"),
        (PLAIN.replace("2.5", "far"), {}, "line 4, column 2"),
        (PLAIN.replace("2\n", "1\n"), {}, "line 4: expected the count"),
        (PLAIN.replace("2\n", "9" * 14 + "\n"), {}, "cut off"),
        (EXTENDED.replace("4 0 0 0", "4 0 0 1"), {}, "tilt"),
        (dump("id x y z", "xy xz yz pp pp pp\n-2 2 0.5\n0 8 0\n2 10 0"), {}, "tilt"),
        (dump("id type z"), {}, "none of the columns x, xs"),
    ],
)
def test_what_cannot_be_read_is_named(load, text, options, words):
    with pytest.raises(SceneError, match=words):
        load(text, "run.xyz", **{"radius": 0.1} | options)
