"""Piles and bodies make no energy, and elastic ones keep theirs."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from campaign import audit, faults_in, trial_of
from engine_checks import upward_crossings
from small_scenes import G, flywheel, is_still, mesh
from tiers import first, slow

from liberty import Scene, Simulation, scenes
from liberty.core.model.state import ASLEEP, SERIES
from liberty.timeline.queries import modes

CASES = json.loads((Path(__file__).parents[1] / "data" / "energy.json").read_text())
LONG = ("a rubber block bounces", "a small rubber block bounces", "a flywheel of 120 disks")
each_case = pytest.mark.parametrize(
    "case",
    [slow(case) if case["name"].startswith(LONG) else case for case in CASES],
    ids=[case["name"] for case in CASES],
)

# Seeds of the campaign that have shown a fault of a kind of their own.
HARD_SEEDS = [97, 101, 115, 137, 245, 280, 388, 395, 607, 659, 867, 1066, 2365, 3072, 3158]
HARD_SEEDS += [4587, 4849, slow(1586)]


@pytest.fixture
def ticks_only(monkeypatch):
    monkeypatch.setattr("liberty.engine.drafting.draft.MOST_BONDED", 0)
    monkeypatch.setattr("liberty.engine.drafting.draft.MOST_CONTACTS", 0)


def changes(sim, stop):
    """Of the energy since the start, as shares of the peak kinetic energy."""
    parts = sim.energy(np.linspace(0, stop, 501), parts=True)
    return (sum(parts) - sum(parts)[0]) / parts.kinetic.max()


@each_case
def test_no_energy_is_made_and_elastic_scenes_keep_theirs(case):
    change = changes(Simulation(Scene.from_dict(case["scene"])), case["time"])
    assert change.max() <= 0.01
    assert change.min() >= -0.02 or not case["keeps"]


@each_case
def test_ticks_alone_make_no_energy(case, ticks_only):
    sim = Simulation(Scene.from_dict(case["scene"]))
    assert changes(sim, case["time"]).max() <= 0.01
    assert SERIES not in modes(sim._timeline, case["time"])


@pytest.mark.parametrize("seed", [*first(20, range(10_000, 10_180)), *HARD_SEEDS])
def test_a_random_scene_keeps_all_bounds(seed):
    assert faults_in(audit(trial_of(seed))) == {}


@pytest.mark.slow
def test_a_large_elastic_block_keeps_its_energy_through_five_bounces():
    sim = Simulation(mesh(1e4, lossy=False))
    times = np.linspace(0, 6, 601)
    assert len(upward_crossings(times, sim.momentum(times)[:, 1])) >= 5
    assert np.abs(changes(sim, 6)).max() < 0.02


@pytest.mark.parametrize("turns", [1, slow(10)])
@pytest.mark.parametrize("is_fixed", [True, False])
def test_a_large_flywheel_keeps_its_energy_and_its_pace(is_fixed, turns):
    sim, turn = Simulation(flywheel(250, is_fixed)), math.tau / 10
    assert np.abs(changes(sim, turns * turn)).max() < 1e-4
    assert sim.positions((turns + 0.25) * turn, 1) == pytest.approx([0, 250 / 17], abs=0.1)


@pytest.mark.parametrize(
    "bonds",
    [(1e4, {"damping": 600}), slow((1e7, {"damping": 1e4})), slow((1e12, {})), (None, {})],
    ids=str,
)
def test_a_lossy_block_comes_to_rest_and_sleeps(bonds):
    sim = Simulation(mesh(bonds[0], **bonds[1]))
    assert is_still(sim, 30, 1e6)
    assert (modes(sim._timeline, 30) == ASLEEP).all()


@pytest.mark.parametrize("count", [100, 400])
def test_a_periodic_lossy_gas_keeps_its_momentum(count):
    sim = Simulation(Scene.from_dict(scenes.gas(count).to_dict() | {"restitution": 0.1}))
    times = np.linspace(0, 100, 2001)
    total = np.hypot(*sim.velocities(0).T).sum()
    assert np.abs(sim.momentum(times) - sim.momentum(0)).max() < 1e-12 * total
    assert any(len(sim.contacts(time)) for time in times[::50])


def test_a_ticked_pendulum_keeps_its_energy_when_hits_make_its_ticks_uneven(ticks_only):
    scene = Scene((0, -G))
    scene.add_disks([(0, 0), (1, 0)], radius=0.1, fixed=[True, False])
    scene.add_rod(0, 1)
    for time in np.random.default_rng(0).uniform(0, 20, 500):
        scene.at(time).kick(1, (0, 0))
    assert np.abs(changes(Simulation(scene), 20)).max() < 0.02
