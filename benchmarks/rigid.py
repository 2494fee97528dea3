"""Rigid bodies: the cost and the bytes of an impact, gases of rods, and a pour of boxes."""

import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from _box2d import Twin, seconds_at
from _common import (
    Run,
    compare,
    in_turns,
    judge,
    parser_for,
    run_sections,
    seconds_to,
    show,
)

from liberty import Simulation, scenes

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from outline_checks import deepest_overlap, rotated, slops_of
from rigid_crowds import gas_of_squares, gas_on_a_lattice, pour_of_boxes

# The steps a second that are tried for Box2D, which takes 4 substeps in each.
RATES = [60 * 2**k for k in range(10)]
HALF = np.array([0.5, 0])


def squares(options):
    """an impact in a gas of squares at packing 0.3, against one of disks"""
    few, many, impacts = (100, 1000, 5000) if options.quick else (1000, 100_000, 300_000)
    runs = {
        f"{few:,} disks": Run(scenes.gas(few, 0.3), 20 * few),
        f"{few:,} squares": Run(gas_of_squares(few), 20 * few),
        f"{many:,} squares": Run(gas_of_squares(many), 5 * many),
    }
    sides = [(name, partial(run.cost, impacts)) for name, run in runs.items()]
    compare(dict(sides[:2]), options.rounds, "µs an impact", 1e6, most=20)
    compare(dict(sides[1:]), options.rounds, "µs an impact", 1e6, most=2.5)


def history(options):
    """the bytes of history for each impact, in the same two gases"""
    count, until, each = *((100, 50) if options.quick else (1000, 500)), {}
    for name, scene in {"disks": scenes.gas(count, 0.3), "squares": gas_of_squares(count)}.items():
        sim = Simulation(scene, memory=np.inf, max_bytes=2**32)
        sim.advance(until, progress=False)
        each[name] = sim.stats.bytes / sim.stats.impacts
        print(f"  {name}: {each[name]:.1f} bytes an impact")
    judge("squares / disks", each["squares"] / each["disks"], most=2)


def add_needle(scene, _, place, *, velocity, angle):
    scene.add_capsule(place - HALF, place + HALF, velocity, radius=0, angle=angle)


def add_capsule(scene, _, place, *, velocity, angle):
    given = {"radius": 0.5, "angle": angle, "inertia": 0.375}
    scene.add_capsule(place - HALF, place + HALF, velocity, **given)


def add_dumbbell(scene, _, place, *, velocity, angle):
    half = rotated(HALF, angle)
    scene.add_weld(*scene.add_disks([place - half, place + half], velocity, radius=0.5, mass=0.5))


def peer_seconds(command, shape, scene, until):
    """The peer gets the state of a scene with one body for each particle."""
    disks = scene._plan().disks
    with TemporaryDirectory() as folder:
        path = Path(folder, "gas.npz")
        state = {"positions": disks.position, "velocities": disks.velocity, "angles": disks.angle}
        np.savez(path, side=scene.periodic[0], inertia=disks.inertia[0], **state)
        out = subprocess.check_output([*shlex.split(command), shape, path, str(until)], text=True)
    return float(out.split()[-1])


def rods(options):
    """gases of needles and of dumbbells, against the program that --peer names"""
    count, until = (64, 2.0) if options.quick else (1024, 20.0)
    spacing = (np.pi / 2 / 0.3) ** 0.5
    gases = {
        "needles": {"needles": gas_on_a_lattice(count, 1.02, add_needle)},
        "dumbbells": {
            "capsules": gas_on_a_lattice(count, spacing, add_capsule),
            "welded disks": gas_on_a_lattice(count, spacing, add_dumbbell),
        },
    }
    for shape, own in gases.items():
        sides = {name: partial(seconds_to, scene, until) for name, scene in own.items()}
        if options.peer:
            single = next(iter(own.values()))
            sides["the peer"] = partial(peer_seconds, options.peer, shape, single, until)
        samples = in_turns(sides, options.rounds)
        for name, seconds in samples.items():
            show(f"{shape}: {name}", seconds, "s")
        for name in own if options.peer else ():
            ratio = median(samples["the peer"]) / median(samples[name])
            judge(f"the peer / {name}", ratio, least=2)


def boxes(options):
    """a pour of boxes, against Box2D 3 at the largest step that gives no deeper an overlap"""
    count, until = (30, 1.0) if options.quick else (500, 5.0)
    scene = pour_of_boxes(count)
    plan, sizes = scene._plan(), slops_of(scene) / scene.max_overlap
    times = np.arange(1, round(until * 10)) / 10
    own = deepest_overlap(Simulation(scene), times, sizes)
    print(f"  Liberty's deepest overlap is {own:.2%} of a box's half width")
    sides = {"Liberty": partial(seconds_to, scene, until)}
    for rate in RATES[: 3 if options.quick else None]:
        depth = deepest_overlap(Twin(plan).followed(scene, rate, 4), times, sizes)
        sides[f"Box2D, {rate:,} steps: overlap {depth:.2%}"] = partial(
            seconds_at, plan, until, rate, 4
        )
        if depth <= max(own, scene.max_overlap):
            break
    samples = in_turns(sides, options.rounds)
    for name, seconds in samples.items():
        show(name, seconds, "s")
    costs = [median(seconds) for seconds in samples.values()]
    judge("Liberty / Box2D, at equal overlap", costs[0] / costs[-1], most=1)


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--peer", metavar="CMD", help="see docs/performance.md")
    run_sections(parser, [squares, history, rods, boxes], rounds=3)
