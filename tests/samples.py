"""Small runs as a release stored them, with its answers. Every later release must open them.

python tests/samples.py NAME    writes a new folder of that name under tests/data/samples

A release has the samples that were here when it was made, so add new ones and change none.
"""

import hashlib
import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import golden
import numpy as np

from liberty import Scene, Simulation, StallError, scenes

FOLDER = Path(__file__).parent / "data" / "samples"


class Sample(NamedTuple):
    build: Callable[[], Scene]
    stored: list[float]  # times that the file answers without computing; the last is the playhead
    others: list[float]  # times that were pruned, or never computed
    is_exact: bool  # whether it never has a lasting contact or a bond
    history: str = "all"
    memory: float = 60.0
    max_bytes: float = 2**29
    kick: tuple = (1, (0.25, 0.125))  # the edit that it takes after loading


def edited_gas():
    scene = scenes.gas(16)
    scene.at(2).kick(3, (1, -0.5))
    scene.at(5).remove(7)
    scene.at(11).set_force(2, (0.125, 0))
    scene.at(57).kick(0, (0, 1))
    return scene


def pile():
    scene = scenes.pour(6)
    scene.at(0.6).kick(0, (0.5, 0))
    return scene


def stall():
    """At t = 3 a disk strikes another, which fills the room between two walls."""
    scene = Scene()
    scene.add_plane((0, 0), (1, 0))
    scene.add_plane((1, 0), (-1, 0))
    scene.add_disk((0.5, 0), radius=0.5, name="nut")
    scene.add_disk((0.125, 3.5), (0, -1), radius=0.125)
    return scene


SAMPLES = {
    "pruned-gas": Sample(edited_gas, [58, 59.5, 60], [1, 30, 75], True, "window", 2, 100_000),
    "past": Sample(lambda: scenes.gas(9, periodic=False), [-12, -0.5, 0, 4], [-20, 9], True),
    "forces": Sample(golden.forces, [0, 3.3, 8], [12], True),
    "obstacles": Sample(golden.obstacles, [0, 2.5, 5], [8], True),
    "pile": Sample(pile, [0.2, 0.55, 0.7, 0.9], [1.5], False),
    "pruned-pile": Sample(pile, [1.19, 1.2], [0.1, 0.5, 0.8, 1.6], False, "window", 0.01, 100_000),
    "rolling": Sample(golden.rolling, [0.1, 1, 2], [4], False),
    "breaking": Sample(golden.snapping, [0, 0.13, 0.3, 0.5], [0.8], False),
    "sticky": Sample(golden.sticky, [0.05, 0.4, 0.6], [1], False),
    "stall": Sample(stall, [0, 2.5], [9], True),
    "fields": Sample(golden.fields, [0.1, 0.6, 0.8], [1], True),
    "apparatus": Sample(golden.apparatus, [0, 0.3, 0.8], [1.2], True),
    "billiard": Sample(golden.billiard, [0, 0.4, 1], [1.5], True, kick=(3, (0.25, 0.125))),
    "game": Sample(golden.game, [0, 0.3, 0.8], [1.2], True),
    "space": Sample(golden.space, [0, 0.1, 0.15], [0.2], False, kick=(5, (0.25, 0.125, 0.5))),
    "skating": Sample(golden.skating, [0, 0.2, 0.4], [0.6], False),
    "shapes": Sample(golden.shapes, [0, 0.6, 1], [1.5], True),
    "crates": Sample(golden.crates, [0, 0.2, 0.4], [0.6], False),
    "mechanism": Sample(golden.mechanism, [0, 0.1, 0.3], [0.4], False),
    "wells": Sample(golden.wells, [0, 0.3, 0.5], [0.8], False),
    "chemistry": Sample(golden.chemistry, [0, 1, 2], [3], True),
    "swelling": Sample(golden.swelling, [0, 0.7, 1.5], [2], True),
    "surfaces": Sample(golden.surfaces, [0, 0.3, 0.7], [0.9], False, kick=(1, (0.25, 0.125, 0.5))),
    "mixer": Sample(golden.mixer, [0, 0.4, 0.7], [1], False, kick=(1, (0.25, 0.125, 0.5))),
}


def digest(values):
    return hashlib.sha256(np.ascontiguousarray(values).tobytes()).hexdigest()[:16]


def playback(sim, times):
    """All that is answered from the stored segments alone."""
    span = min(times), max(times)
    return {
        "fingerprints": [sim.fingerprint(t) for t in times],
        "unwrapped": digest(np.nan_to_num(sim.positions(times, unwrapped=True))),
        "energy": sim.energy(times).tolist(),
        "momentum": sim.momentum(times).tolist(),
        "bond forces": digest(np.nan_to_num(sim.bond_forces(times), nan=-1.0)),
        "impacts": digest(sim.impacts(*span)),
        "breaks": sim.breaks(*span)["time"].tolist(),
        "segments": digest(np.vstack([s.coefficients for s in sim.segments(1, *span)])),
    }


def outcome(sim, t):
    try:
        return sim.fingerprint(t)
    except StallError as error:
        return str(error)


def computed(sim, sample):
    """All that needs the engine: constraints, other times, and the last of those after an edit."""
    last = sample.stored[-1]
    answers = {
        "contacts": digest(sim.contacts(last)),
        "bonds": digest(sim.bonds(last)),
        "others": [outcome(sim, t) for t in sample.others],
    }
    sim.at(last).kick(*sample.kick)
    answers["edited"] = outcome(sim, sample.others[-1])
    sim.undo()
    answers["undone"] = outcome(sim, sample.others[-1])
    return answers


def write(folder):
    folder.mkdir()
    answers = {}
    for name, sample in SAMPLES.items():
        sim = Simulation(sample.build(), memory=sample.memory, max_bytes=sample.max_bytes)
        sim.scene.save(folder / f"{name}.json")
        if name == "stall":
            sim.look_ahead()
        sim.positions(sample.stored)
        sim.save(folder / f"{name}.liberty", history=sample.history)
        if name == "pruned-gas":
            (folder / f"{name}.pickle").write_bytes(pickle.dumps(sim))
        answers[name] = {
            "playback": playback(sim, sample.stored),
            "computed": computed(sim, sample),
        }
    (folder / "answers.json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    write(FOLDER / sys.argv[1])
