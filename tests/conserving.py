"""Random scenes in which a symmetry keeps something, and an audit that it does."""

from functools import partial
from typing import NamedTuple

import numpy as np
from engine_checks import beyond, scatter
from numpy.linalg import norm

from liberty import Scene, Simulation, StallError

ROOM, DURATION, LOOKS = 10.0, 2.0, 101
SURROUNDINGS = ("floor", "box", "bowl", "pivot", "open", "ring", "shaken")
# A run is followed for at most so many segments. A long chain that crumples uses them up early.
BUDGET = 1_500_000
# The run that checks another has ticks so many times shorter.
FINER = 30
# A scene is chaotic once a nudge to its velocities, of this share, has grown so many times.
NUDGE, GROWTH = 1e-3, 10.0

# What `audit` measures, and the most that each may be.
BOUNDS = {
    "energy": 0.02,  # gained or lost where nothing dissipates, over the peak kinetic energy
    "momentum": 1e-9,  # changed along a free direction, over the peak of Σm|v|
    "spin": 1e-12,  # changed where nothing is rough, over the fastest
    "angular": 0.01,  # momentum changed about a free axis, over the peak of Σm|r||v|
    "ticks": 0.25,  # root mean square distance from the finer run, over that of the travel
    "segments": 100_000,  # for each disk from one look to the next; more would be a hang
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


def top_speed(scene):
    return max(norm(scene._plan().disks.velocity, axis=1).max(), 1.0)


def variant(scene, nudge=0.0, **settings):
    described, rng = scene.to_dict() | settings, np.random.default_rng(0)
    changed = Scene.from_dict(described)
    disks, speed = scene._plan().disks, top_speed(scene)
    for disk in np.flatnonzero(~disks.fixed) if nudge else ():
        impulse = nudge * speed * disks.mass[disk] * rng.normal(size=scene.dimensions)
        changed.at(0).kick(disk, impulse)
    return Simulation(changed, memory=0, lookahead=0)


def distance(first, second, masses):
    return np.sqrt(np.average(((first - second) ** 2).sum(axis=1), weights=masses))


def finer_tick(sim, times):
    """It goes by the shortest mean tick among a few of the disks. Also gives what it would cost."""
    ticked, end = sim.modes(times) == "ticked", times[-1]
    disks = np.flatnonzero(ticked.any(axis=0))
    means = [
        end * ticked[:, disk].mean() / len(sim.segments(disk, 0, end))
        for disk in disks[:: max(len(disks) // 3, 1)]
    ]
    tick = min(means, default=np.inf) / FINER
    return tick, ticked.sum(axis=1).mean() * end / tick


def error_of_ticks(sim, times):
    """Over as much of the run as is not chaotic, and can be afforded. None if that has no ticks."""
    scene, start = sim.scene, sim.positions(0)
    while len(times) > 2 and finer_tick(sim, times)[1] > BUDGET:
        times = times[: 3 * len(times) // 4]
    if not 0 < finer_tick(sim, times)[1] <= BUDGET:
        return None
    nudged, travel = variant(scene, NUDGE), 0.0
    for look, time in enumerate(times[1:], start=1):
        places = sim.positions(time)
        travel = max(travel, distance(places, start, scene.masses))
        scale = max(travel, top_speed(scene) * time)
        if distance(nudged.positions(time), places, scene.masses) > GROWTH * NUDGE * scale:
            times = times[:look]
            break
    tick, end = finer_tick(sim, times)[0] if len(times) > 1 else np.inf, times[-1]
    if tick == np.inf:
        return None
    finer = variant(scene, max_tick=tick).positions(end)
    return distance(finer, sim.positions(end), scene.masses) / travel


def follow(sim, figures):
    """Returns the times of the looks that the budget allows."""
    times, before = np.linspace(0, DURATION, LOOKS), 0
    for look, time in enumerate(times):
        sim.advance(time, progress=False)
        made, before = (sim.stats.segments - before) / sim.scene.count, sim.stats.segments
        figures["segments"] = max(figures["segments"], made)
        if before > BUDGET and look > 0:
            return times[: look + 1]
    return times


def audit(trial):
    """Those of the figures that `BOUNDS` names which apply to the scene."""
    scene, figures = trial.scene, {"segments": 0, "stalls": 0}
    sim = Simulation(scene, memory=np.inf, max_bytes=2**31, lookahead=0)
    try:
        times = follow(sim, figures)
        if (error := error_of_ticks(sim, times)) is not None:
            figures["ticks"] = error
    except StallError:
        return {"stalls": 1}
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


faults_in = partial(beyond, BOUNDS)
