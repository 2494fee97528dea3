"""Damaged input gives a scene that can be saved and loaded again, or a `SceneError`."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
from tiers import slow

from liberty import Scene, SceneError, Simulation, scenes

SAMPLE = Path(__file__).with_name("every_feature.json").read_text()
FILES = {
    "scene.json": SAMPLE,
    "table.csv": 'Run\nx;y;vx;radius;name;fixed\nm;m;m/s;m\n1,5;2;0;0,25;"a;b";no\n4;1;3;0,5;;1\n',
    "frames.tsv": "time\tdisk\tx\ty\tdiameter\n0\t0\t1.5\t2\t1\n1\t0\t2.5\t2\t1\n",
    "disks.txt": "2\n0.25 0.5 0.01 0 0.02 0.5 255 0 16\n0.75 0.125 0 1e-4 0.03 2 0 0 0\n",
    "spheres.csv": "name,x,y,z,vz,spin_x,radius\na,1,2,3,4,5,0.5\nb,4,1,0,0,0,0.25\n",
    "frames.xyz": 2
    * (
        '2\nLattice="4 0 0 0 5 0 0 0 6" Properties=species:S:1:pos:R:3:radius:R:1:fixed:L:1 '
        'pbc="T T F" Origin="0 0 1" Gravity="0 0 -1"\nAr 0 0.5 1 0.25 F\nAr 2.5 0 1 0.5 T\n'
    ),
    "frames.dump": 2
    * (
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n-2 2\n0 8\n2 10\n"
        "ITEM: ATOMS id xs yu z ix vx radius\n2 0.5 9 3 1 0 0.25\n1 0.25 1 4 0 2 0.5\n"
    ),
    "frames.sph": 2 * "&2 0.5\n9 8 7\na 1.5 2 3 0.75\nb 7 6 4 0.25\n",
    "listed.xyz": "2\ncolumns:id,x,y,vel,radius cell:9,9\nA 1 2 3 4 0.5\nA -1 -2 0 0 0.5\n",
    "tracks.txt": "# frame x y radius\n0 1 2 0.5\n1 2 2 0.5\n0 5 2 0.5\n1 6 2 0.5\n",
    "grains.data": (
        "title\n\n2 atoms\n0 9 xlo xhi\n\nAtoms # sphere\n\n1 1 1.5 25 1.5 2 3\n2 1 0.5 9 7 6 4\n"
        "\nVelocities\n\n1 1 2 3 4 5 6\n2 0 0 0 0 0 0\n"
    ),
}
SCRAPS = [*'",;\t\n\r []{}#-.e0\0é²', "1e999", "nan", "null", "true", "9" * 30, "x", "1,234", ""]
VALUES = [
    *(None, True, -1, 0, 3, 0.5, 1e308, 1e-320, 10**400, "", "cue", "kick", "add_rods", "\ud800"),
    *([], {}, [[]], [None, None], [0, 1], [[0, 1], [2]], [[[0, 1]]], ["cue", 1], {"a": 1}),
]
few_and_many = pytest.mark.parametrize("rounds", [100, slow(600)])

pytestmark = [pytest.mark.filterwarnings("error", "ignore::UserWarning")]


def refuses(make, source):
    try:
        scene = make(source)
    except SceneError as error:
        assert len(str(error)) < 600
        return True
    text = json.dumps(scene.to_dict(), allow_nan=False)
    assert json.dumps(Scene.from_dict(json.loads(text)).to_dict()) == text
    return False


@pytest.mark.parametrize("name", FILES)
@few_and_many
def test_damaged_files(tmp_path, name, rounds):
    chance, path, refused = random.Random(name), tmp_path / name, 0
    for _ in range(rounds):
        pieces = re.findall(r"[\w.]+|.", FILES[name], re.DOTALL)
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(pieces))
            pieces[start : start + chance.randint(0, 1)] = [chance.choice(SCRAPS)]
        data = bytearray("".join(pieces).encode(chance.choice(["utf-8", "utf-8", "utf-16"])))
        if chance.random() < 0.2:
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)
        refused += refuses(Scene.load, path)
    assert 0 < refused < rounds


@few_and_many
def test_damaged_arrays(tmp_path, rounds):
    chance, path, refused = random.Random(0), tmp_path / "run.npz", 0
    Simulation(scenes.gas(4)).export(path, 0, 1, samples=2)
    with np.load(path) as file:
        arrays, data = dict(file), path.read_bytes()
    for _ in range(rounds):
        name, damaged = chance.choice(sorted(arrays)), bytearray(data)
        other = chance.choice([*arrays.values(), np.array(1), np.array([["a"]])])
        np.savez(path, **arrays | {name: other})
        refused += refuses(Scene.load, path)
        damaged[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(damaged)
        refused += refuses(Scene.load, path)
    assert 0 < refused < 2 * rounds


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@few_and_many
def test_wrong_values_anywhere_in_a_scene(rounds):
    chance, refused = random.Random(0), 0
    for _ in range(2 * rounds):
        data = json.loads(SAMPLE)
        holder, key = chance.choice(list(places(data)))
        if chance.random() < 0.1:
            del holder[key]
        else:
            holder[key] = chance.choice(VALUES)
        refused += refuses(Scene.from_dict, data)
    assert 0 < refused < 2 * rounds
