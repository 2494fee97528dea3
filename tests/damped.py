"""Small damped bodies that hang in a wind, and a check that they end where statics says."""

from functools import partial

import numpy as np
from engine_checks import beyond
from numpy.linalg import norm

from liberty import Scene, Simulation, StallError

END = 1000.0
# What `audit` measures, and the most that each may be.
BOUNDS = {
    "place": 1e-4,  # from where statics puts it, in scenes about 1 across
    "speed": 1e-5,
    "segments": 500_000,  # for each disk
    "stalls": 0,
}


class Trial:
    """A tree of ropes, springs and rods from a fixed disk. Its disks don't meet each other."""

    def __init__(self, seed, dimensions=2):
        rng = np.random.default_rng([seed, 500])
        count, self.gravity = rng.integers(2, 6), -9.81 * np.eye(dimensions)[-1]
        self.wind = rng.normal(size=dimensions) * rng.choice([0, 1, 5])
        self.linear, self.quadratic = rng.uniform(0.3, 3), rng.choice([0, 0.3])
        scene = self.scene = Scene(self.gravity, dimensions=dimensions)
        scene.add_drag(self.linear, self.quadratic, wind=self.wind)
        places, masses = rng.uniform(-1, 1, (count, dimensions)), rng.uniform(0.3, 3, count)
        scene.add_disks(places, radius=0.02, mass=masses, fixed=np.arange(count) == 0, group=0)
        self.bonds, self.words = [], []
        for disk in range(1, count):
            parent, kind = rng.integers(disk), rng.choice(["rope", "rope", "spring", "rod"])
            length, stiffness = norm(places[disk] - places[parent]), rng.choice([30, 1e3, 1e5])
            if kind == "rope":
                length *= rng.choice([1, 1.5])
                scene.add_rope(parent, disk, length=length)
            elif kind == "spring":
                damping = rng.choice([0, 0.1]) * stiffness**0.5
                scene.add_spring(parent, disk, stiffness=stiffness, damping=damping)
            else:
                scene.add_rod(parent, disk)
            self.bonds.append((parent, disk, length, stiffness if kind == "spring" else np.inf))
            self.words.append(kind)

    def loads(self):
        """On each disk at rest: its own, and those of all that hang from it."""
        blown = (self.linear + self.quadratic * norm(self.wind)) * self.wind
        loads = np.outer(self.scene.masses, self.gravity) + blown
        for parent, disk, *_ in reversed(self.bonds):
            loads[parent] += loads[disk]
        return loads

    def rest(self, origin):
        """Each bond lies along its load."""
        places, loads = [origin], self.loads()
        for parent, disk, length, stiffness in self.bonds:
            places.append(
                places[parent] + loads[disk] * (length / norm(loads[disk]) + 1 / stiffness)
            )
        return np.array(places)


def audit(trial):
    sim = Simulation(trial.scene, memory=0)
    try:
        rest = trial.rest(sim.positions(0, 0))
        for time in np.linspace(0, END, 101):
            sim.advance(time, progress=False)
            if sim.stats.segments > BOUNDS["segments"] * trial.scene.count:
                break
    except StallError:
        return {"stalls": 1}
    return {
        "place": norm(sim.positions(time) - rest, axis=1).max(),
        "speed": norm(sim.velocities(time), axis=1).max(),
        "segments": sim.stats.segments / trial.scene.count,
        "stalls": 0,
    }


faults_in = partial(beyond, BOUNDS)
