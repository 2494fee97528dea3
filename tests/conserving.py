"""Random scenes in which a symmetry keeps something, and an audit that it does."""

from typing import NamedTuple

import numpy as np
from engine_checks import scatter
from numpy.linalg import norm

from liberty import Scene, Simulation, StallError

ROOM, DURATION, LOOKS = 10.0, 2.0, 101
SURROUNDINGS = ("floor", "box", "bowl", "pivot", "open", "ring", "shaken")
# The run that checks another has ticks so many times shorter, and is compared up to this time.
FINER, COMPARED = 30, 1.0
# A scene is chaotic if a nudge to its velocities, of this share, grows so many times by then.
NUDGE, GROWTH = 1e-3, 10.0

# What `audit` measures, and the most that each may be.
BOUNDS = {
    "energy": 0.02,  # gained or lost where nothing dissipates, over the peak kinetic energy
    "momentum": 1e-9,  # changed along a free direction, over the peak of Σm|v|
    "spin": 1e-12,  # changed where nothing is rough, over the fastest
    "angular": 0.01,  # momentum changed about a free axis, over the peak of Σm|r||v|
    "ticks": 0.05,  # root mean square distance from the finer run, over that of the travel
    "segments": 500_000,  # for each disk
    "stalls": 0,
}


class Trial(NamedTuple):
    scene: Scene
    is_conservative: bool
    is_smooth: bool
    free_axes: list[int]  # along which momentum is kept
    pivot: np.ndarray | None  # about which angular momentum is kept
    words: list[str]


class Builder:
    """The last axis is up."""

    def __init__(self, seed, dimensions):
        rng = self.rng = np.random.default_rng([seed, 24])
        self.dimensions, self.up = dimensions, np.eye(dimensions)[-1]
        self.kind = SURROUNDINGS[seed % len(SURROUNDINGS)]
        self.ratio, self.speed = self.pick(1, 10, 1e3, 1e6), self.pick(0.3, 1, 4)
        self.is_elastic, self.is_smooth = rng.uniform() < 0.6, rng.uniform() < 0.7
        self.has_gravity = self.kind not in ("open", "ring")
        self.scene = Scene(
            -9.81 * self.up * self.has_gravity,
            restitution=1 if self.is_elastic else self.pick(0, 0.3, 0.8),
            friction=0 if self.is_smooth else rng.uniform(0.1, 1),
            dimensions=dimensions,
        )
        self.words = [self.kind, f"masses {self.ratio:g} apart"]

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def masses(self, count=None):
        return self.ratio ** self.rng.uniform(0, 1, count)

    def velocity(self, *shape):
        return self.speed * self.rng.normal(size=(*shape, self.dimensions))

    def add_surroundings(self):
        """They are smooth, whatever the disks are."""
        scene, up, half = self.scene, self.up, np.full(self.dimensions, ROOM / 2)
        if self.kind in ("floor", "shaken"):
            shake = {"amplitude": self.pick(0.002, 0.05) * up, "angular_frequency": 20}
            behaviour = {"shake": shake} if self.kind == "shaken" else {}
            scene.add_plane(-half, up, friction=0, **behaviour)
        elif self.kind == "box":
            scene.add_box(-half, half, friction=0)
        elif self.kind in ("bowl", "ring"):
            scene.add_ring(0 * up, norm(half), friction=0)

    def bond_law(self):
        stiffness = self.pick(None, None, 1e2, 1e4, 1e6, 1e9)
        self.words.append(f"k={stiffness}")
        if stiffness is None:
            return {}
        return {"stiffness": stiffness, "damping": 0 if self.is_elastic else 0.1 * stiffness**0.5}

    def add_body(self, centre, reach):
        scene, shapes = self.scene, ("chain", "long chain", "block", "polygon", "ragdoll")
        shape = self.pick(*shapes[: 5 if self.dimensions == 2 else 3])
        self.words.append(shape)
        common = {"mass": self.masses(), "velocity": self.velocity(), **self.bond_law()}
        if "chain" in shape:
            count, way = self.pick(3, 6, 12) if shape == "chain" else 140, self.velocity()
            half, radius = 0.8 * reach * way / norm(way), 0.7 * reach / count
            scene.add_chain(centre - half, centre + half, count, radius=radius, **common)
        elif shape == "block":
            half = 0.55 * reach * self.rng.uniform(0.6, 1, self.dimensions)
            radius = reach * self.pick(0.25, 0.25, 0.06 if self.dimensions == 2 else 0.15)
            scene.add_block(centre - half, centre + half, radius=radius, **common)
        elif shape == "polygon":
            angles = self.rng.uniform(0, 7) + np.linspace(0, 2 * np.pi, self.pick(4, 6))[1:]
            corners = centre + 0.9 * reach * np.column_stack([np.cos(angles), np.sin(angles)])
            scene.add_polygon(corners, radius=0.15 * reach, **common)
        else:
            scene.add_ragdoll(centre - 0.8 * reach * self.up, height=1.6 * reach, **common)

    def add_hanging_chain(self):
        """From the origin, with a mass of its own for each disk."""
        count, way = self.pick(3, 10, 40, 150), self.velocity()
        points = np.linspace(0, 4 * way / norm(way), count)
        chain = self.scene.add_disks(
            points, radius=1 / count, mass=self.masses(count), fixed=np.arange(count) == 0, group=0
        )
        self.scene.add_rods(chain[:-1], chain[1:])
        self.words.append(f"{count} hanging")

    def add_things(self):
        rng, half = self.rng, np.full(self.dimensions, ROOM / 2)
        radii = rng.uniform(0.15, 0.5, self.pick(1, 3, 8))
        radii[1:] *= rng.uniform(size=len(radii) - 1) > self.pick(0, 0.4)
        reaches = np.concatenate([rng.uniform(1, 1.6, self.pick(0, 1, 1, 2)), radii])
        top = half - self.pick(0, 6) * self.up
        centres, reaches = scatter(rng, reaches, -half, top)
        for centre, reach in zip(centres, reaches, strict=True):
            if reach >= 1:
                self.add_body(centre, reach)
                continue
            spin = rng.normal(size=3 if self.dimensions == 3 else None) * (reach > 0)
            self.scene.add_disk(
                centre, self.velocity(), radius=reach, mass=self.masses(), spin=spin
            )


def trial_of(seed, dimensions=2):
    builder = Builder(seed, dimensions)
    scene, kind = builder.scene, builder.kind
    builder.add_surroundings()
    builder.add_hanging_chain() if kind == "pivot" else builder.add_things()
    has_drag = builder.rng.uniform() < 0.15
    if has_drag:
        scene.add_drag(builder.pick(0.1, 3, 100), builder.pick(0, 1))
        builder.words.append("drag")
    axes = {"floor": dimensions - 1, "shaken": dimensions - 1, "open": dimensions}.get(kind, 0)
    turns = kind in ("open", "ring") or (dimensions == 3 and kind != "box")
    # Friction does not turn a bonded disk, so there it takes angular momentum.
    turns &= builder.is_smooth or not len(scene._plan().bonds.a)
    return Trial(
        scene,
        builder.is_elastic and builder.is_smooth and kind != "shaken" and not has_drag,
        builder.is_smooth,
        [] if has_drag else list(range(axes)),
        np.zeros(dimensions) if turns and not has_drag else None,
        builder.words,
    )


def angular_change(sim, times):
    """About the vertical through the origin, or in a plane about the origin."""
    disks, places, speeds = sim.scene._plan().disks, sim.positions(times), sim.velocities(times)
    spins = sim.spins(times).reshape(*places.shape[:2], -1)[..., -1]
    orbits = places[..., 0] * speeds[..., 1] - places[..., 1] * speeds[..., 0]
    scale = (norm(places, axis=2) * norm(speeds, axis=2) @ disks.mass).max()
    return np.ptp(orbits @ disks.mass + spins @ disks.inertia) / scale


def variant(scene, nudge=0.0, **settings):
    described, rng = scene.to_dict() | settings, np.random.default_rng(0)
    changed = Scene.from_dict(described)
    disks = scene._plan().disks
    speed = max(norm(disks.velocity, axis=1).max(), 1.0)
    for disk in np.flatnonzero(~disks.fixed) if nudge else ():
        impulse = nudge * speed * disks.mass[disk] * rng.normal(size=scene.dimensions)
        changed.at(0).kick(disk, impulse)
    return Simulation(changed)


def distance(first, second, masses):
    return np.sqrt(np.average(((first - second) ** 2).sum(axis=1), weights=masses))


def shortest_mean_tick(sim, ticked):
    """Of a few of the ticked disks, each over the time for which it was."""
    disks = np.flatnonzero(ticked.any(axis=0))
    return min(
        COMPARED * ticked[:, disk].mean() / len(sim.segments(disk, 0, COMPARED))
        for disk in disks[:: max(len(disks) // 3, 1)]
    )


def error_of_ticks(sim):
    """NaN if nothing is ticked, if the scene is chaotic, or if the finer run would be too long."""
    scene, times = sim.scene, np.linspace(0, COMPARED, LOOKS)
    ticked = sim.modes(times) == "ticked"
    if not ticked.any():
        return np.nan
    end, tick = sim.positions(COMPARED), shortest_mean_tick(sim, ticked) / FINER
    travel = max(
        distance(places, sim.positions(0), scene.masses) for places in sim.positions(times)
    )
    if ticked.sum() / LOOKS * COMPARED / tick > 3e6:
        return np.nan
    nudged = variant(scene, NUDGE).positions(COMPARED)
    if distance(nudged, end, scene.masses) > GROWTH * NUDGE * travel:
        return np.nan
    return distance(variant(scene, max_tick=tick).positions(COMPARED), end, scene.masses) / travel


def audit(trial):
    """The figures that `BOUNDS` names; NaN for those that don't apply to the scene."""
    scene, sim = trial.scene, Simulation(trial.scene, memory=np.inf, max_bytes=2**31)
    figures, times = dict.fromkeys(BOUNDS, np.nan), np.linspace(0, DURATION, LOOKS)
    try:
        for time in times:
            sim.advance(time, progress=False)
            figures["segments"] = sim.stats.segments / scene.count
            if figures["segments"] > BOUNDS["segments"]:
                return figures
        figures["ticks"], figures["stalls"] = error_of_ticks(sim), 0
    except StallError:
        return figures | {"stalls": 1}
    if trial.is_conservative:
        parts = sim.energy(times, parts=True)
        figures["energy"] = np.abs(sum(parts) - sum(parts)[0]).max() / parts.kinetic.max()
    if trial.free_axes:
        scale = (norm(sim.velocities(times), axis=2) @ scene.masses).max()
        figures["momentum"] = np.ptp(sim.momentum(times)[:, trial.free_axes], axis=0).max() / scale
    if trial.is_smooth and (spins := sim.spins(times)).any():
        figures["spin"] = np.ptp(spins, axis=0).max() / np.abs(spins).max()
    if trial.pivot is not None:
        figures["angular"] = angular_change(sim, times)
    return figures


def faults_in(figures):
    return {name: value for name, value in figures.items() if value > BOUNDS[name]}
