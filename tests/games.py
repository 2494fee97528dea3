"""Driving a run frame by frame, with seeded random edits at its frontier."""

from contextlib import suppress

import numpy as np
from golden import GOLDEN
from random_scenes import bonded_scene, field_scene, lively_scene, settling_scene

from liberty import LibertyError, SceneError, scenes

FRAME = 1 / 32
UNPLAYABLE = ("pi_blocks", "planets", "game", "weather", "changeling")
SCENES = {
    **{name: case.build for name, case in GOLDEN.items() if name not in UNPLAYABLE},
    "large gas": lambda: scenes.gas(900, periodic=False),
    **{
        f"{build.__name__} {seed}": lambda build=build, seed=seed: build(seed)
        for build in (lively_scene, settling_scene, field_scene, bonded_scene)
        for seed in (1, 3, 7, 20)
    },
}


def random_edit(sim, t, rng, with_arrays=True):
    positions, scene, editor = sim.positions(t), sim.scene, sim.at(t)
    present = np.flatnonzero(~np.isnan(positions[:, 0]))
    disk, size = int(rng.choice(present)), max(scene.radii[present].max(), 0.01)
    disks = rng.permutation(present)[:3] if with_arrays and rng.random() < 0.3 else disk
    vector, near = rng.normal(size=(2, scene.dimensions)) * size
    obstacle = int(rng.integers(len(scene._plan().obstacles) + 1))
    push, spot = scene.masses[disk] * vector, positions[disk] + near
    more = [{}, {}, {"force": vector}, {"fixed": True}, {"friction": 0.3}, {"group": "a"}]
    radius = size * rng.choice([0.3, 0.5, 1])
    choices = [
        (4, lambda: editor.kick(disks, push)),
        (1, lambda: editor.place(disks, velocity=vector)),
        (1, lambda: editor.place(disks, positions[disks] + near / 4)),
        (1, lambda: editor.set_force(disk, [push, push / 8][: rng.integers(1, 3)])),
        (2 * (len(present) > 4), lambda: editor.remove(disks)),
        (3, lambda: editor.add_disk(spot, vector, radius=radius, **rng.choice(more))),
        (2, lambda: editor.move_obstacle(obstacle, velocity=vector / 16)),
        (1, lambda: editor.move_obstacle(obstacle, offset=near / 64)),
        (0.3, lambda: editor.add_wall(spot + 2 * near, spot + 3 * near, velocity=vector)),
        (0.3, lambda: editor.remove_obstacle(obstacle)),
        (0.1, lambda: editor.set_gravity(vector)),
        (0.5, lambda: editor.add_spring(disk, rng.choice(present), stiffness=scene.masses[disk])),
        (0.5, lambda: editor.add_chain(spot, spot + 2 * near, 2, radius=radius)),
    ]  # fmt: skip
    weights = np.array([weight for weight, _ in choices])
    choices[rng.choice(len(choices), p=weights / weights.sum())][1]()


def play(sim, seed, frames, with_arrays=True):
    """Returns the last time that can be read. An edit that proves impossible is undone."""
    rng, t = np.random.default_rng(seed), 0.0
    for frame in range(1, frames + 1):
        try:
            hit = sim.next_impact(t, until=frame * FRAME) if rng.random() < 0.2 else None
            sim.advance(now := frame * FRAME if hit is None else float(hit["time"]))
        except LibertyError:
            break
        t = now
        if rng.random() < 0.1:
            sim.look_ahead(0)
        for _ in range(rng.choice([0, 1, 1, 2, 3])):
            with suppress(SceneError, ValueError):  # no such obstacle, or no disk is left
                random_edit(sim, t, rng, with_arrays)
                try:
                    sim.advance(t)
                    if rng.random() < 0.1:
                        sim.undo()
                except LibertyError:
                    sim.undo()
    return t
