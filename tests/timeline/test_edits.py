"""Edits on a live run, and the time before 0."""

import math

import numpy as np
import pytest
from runs import bouncer, gas, roomy, tight

import liberty
from liberty import Scene, SceneError, Simulation, TimeError
from liberty.engine import engine


@pytest.fixture
def engine_starts(monkeypatch):
    """The time of each checkpoint from which an engine is started."""
    starts, start = [], engine.Engine.__init__

    def spy(self, checkpoint, *rest):
        starts.append(float(checkpoint["clock"]["now"][0, 0]))
        start(self, checkpoint, *rest)

    monkeypatch.setattr(engine.Engine, "__init__", spy)
    return starts


@pytest.mark.parametrize("memory", [1, math.inf])
def test_an_edit_keeps_the_past_and_recomputes_from_the_checkpoint_before(memory, engine_starts):
    sim = Simulation(gas(100), memory=memory)
    past = [*np.linspace(0, 400, 20, endpoint=False), math.nextafter(400, 0)]
    before, future = [sim.fingerprint(t) for t in past], sim.fingerprint(600)
    checkpoints = [chapter.start[0] for chapter in sim._timeline.forward.store]
    nearest = max(t for t in checkpoints if t < 400)
    assert nearest > 300

    engine_starts.clear()
    sim.at(400).kick(0, (1, 0))
    changed = sim.fingerprint(600)
    assert min(engine_starts) == nearest
    assert future != changed == roomy(sim.scene).fingerprint(600)
    assert [sim.fingerprint(t) for t in past] == before
    sim.undo()
    assert sim.fingerprint(600) == future


def test_an_edit_in_the_future_recomputes_nothing(engine_starts):
    sim = Simulation(gas())
    sim.advance(10)
    engine_starts.clear()
    sim.at(20).kick(0, (1, 0))
    sim.advance(19)
    assert engine_starts == []


def test_a_kick_at_a_billion_seconds_does_what_it_does_at_zero():
    def kicked_at(time):
        scene = Scene()
        scene.add_box((0, 0), (8, 6))
        scene.add_disks([(1, 1), (3, 1.3), (5, 2), (4, 4.5), (6.5, 4)], radius=0.5)
        sim = Simulation(scene)
        sim.at(time).kick(0, (3.1, 0.7))
        return sim

    offsets = (1e9 + np.linspace(0, 8, 97)) - 1e9
    early, late = kicked_at(0), kicked_at(1e9)
    assert len(early.impacts(0, 8)) > 5
    assert np.abs(late.positions(1e9 + offsets) - early.positions(offsets)).max() < 1e-10


def test_edits_come_in_call_order_and_before_the_impacts_of_their_instant():
    sim = Simulation(bouncer())
    assert sim.velocities(1, "ball").tolist() == [-1, 0]
    sim.at(1).place("ball", velocity=(2, 0))
    sim.at(1).kick("ball", (1, 0))
    assert sim.velocities(1, "ball").tolist() == [-3, 0]
    assert sim.impacts(0, 1.5)["impulse"].tolist() == [6]


def test_an_edit_at_an_instant_in_whose_midst_the_work_paused(monkeypatch):
    scene = Scene()
    scene.add_plane((1.5, 0), (-1, 0))
    scene.add_disks([(0, 2 * row) for row in range(6)], [(1, 0)] * 6, radius=0.5)
    monkeypatch.setattr(engine, "WORK_PER_CALL", 1)
    sim = Simulation(scene)
    while sim.stats.impacts == 0:
        sim.look_ahead(0)
    assert sim.stats.impacts < 6
    for disk in range(6):
        sim.at(1).kick(disk, (1, 0))
    assert sim.velocities(1).tolist() == [[-2, 0]] * 6


def test_an_impossible_edit_raises_when_it_is_reached_until_it_is_undone():
    sim = Simulation(bouncer())
    sim.at(2).remove("ball")
    sim.at(4).kick("ball", (1, 0))
    assert np.isnan(sim.positions(3)).all()
    with pytest.raises(SceneError, match=r"kick at t = 4.*ball"):
        sim.positions(4)
    sim.undo()
    assert np.isnan(sim.positions(5)).all()
    sim.undo()
    assert sim.positions(5, 0).tolist() == [1, 0]
    with pytest.raises(SceneError, match="no edit"):
        sim.undo()


def test_a_copy_and_the_scene_are_independent():
    sim = Simulation(bouncer())
    sim.advance(0.5)
    twin, scene = sim.copy(), sim.scene
    twin.at(0.25).kick(0, (0, 1))
    scene.at(0.25).kick(0, (0, 2))
    assert (sim.positions(2.25, 0)[1], twin.positions(2.25, 0)[1]) == (0, 2)
    twin.undo()
    assert twin.fingerprint(9) == sim.fingerprint(9)


def test_the_past_of_a_later_state_is_the_start():
    first = gas(9)
    sim = Simulation(first)
    scene = Scene()
    scene.add_box((0, 0), first.to_dict()["boxes"][0]["upper"])
    scene.add_disks(sim.positions(2), sim.velocities(2), radius=0.5)
    back = Simulation(scene)
    assert len(back.impacts(-2, 0)) == len(sim.impacts(0, 2)) > 10
    assert np.abs(back.positions(-2) - sim.positions(0)).max() < 1e-9
    assert np.abs(back.velocities(-2) - sim.velocities(0)).max() < 1e-9
    for field in ("time", "a", "b", "obstacle", "point", "normal", "impulse"):
        shift = 2 * (field == "time")
        expected = sim.impacts(0, 2)[field]
        np.testing.assert_allclose(back.impacts(-2, 0)[field] + shift, expected, atol=1e-9)


def test_the_past_under_forces_is_the_same_polynomial():
    scene = Scene(gravity=(0, -2))
    scene.add_disk((1, 2), (3, 4), radius=1, mass=2, force=[(4, 0), (12, 0)], spin=5, torque=[0, 6])
    sim, t = Simulation(scene), -1.5
    assert sim.positions(t, 0).tolist() == [1 + 3 * t + t**2 + t**3, 2 + 4 * t - t**2]
    assert sim.velocities(t, 0).tolist() == [3 + 2 * t + 3 * t**2, 4 - 2 * t]
    assert (sim.angles(t, 0), sim.spins(t, 0)) == (5 * t + t**3, 5 + 3 * t**2)
    assert sim.momentum(t).tolist() == (2 * sim.velocities(t, 0)).tolist()


def test_edits_leave_the_past_alone():
    sim = Simulation(gas())
    before = sim.fingerprint(-5)
    sim.at(0).kick(0, (1, 1))
    added = sim.at(1).add_disk((0.1, 0.1), radius=0)
    assert sim.fingerprint(-5) == before == Simulation(sim.scene).fingerprint(-5)
    assert np.isnan(sim.positions(-5, added)).all()


def test_the_past_is_pruned_and_replayed_like_the_future():
    sim, full = tight(gas()), roomy(gas())
    for t in (-3000, 3000, -20, -2999):
        assert sim.fingerprint(t) == full.fingerprint(t)
        assert t - 300 < sim.window[0] <= t <= sim.window[1] < t + 300
        assert sim.stats.bytes <= sim.max_bytes < full.stats.bytes


@pytest.mark.parametrize(
    ("scene", "reason"),
    [(Scene(restitution=0.9), "restitution"), (Scene(friction=0.1), "friction")],
)
def test_an_irreversible_scene_has_no_past(scene, reason):
    sim = Simulation(scene)
    for ask in (
        sim.positions,
        sim.advance,
        lambda t: sim.impacts(t, 1),
        lambda t: sim.energy([t, 1]),
    ):
        with pytest.raises(TimeError, match=reason):
            ask(-1)
    with pytest.raises(liberty.TimeError):
        sim.at(-1)
    assert sim.playhead == 0


def test_a_new_restitution_holds_from_its_time_on():
    sim = Simulation(bouncer())
    sim.at(2).set_restitution(0.5)
    assert sim.velocities([1.5, 4, 8], "ball")[:, 0].tolist() == [-1, 0.5, -0.25]


def test_new_friction_grips_a_disk_that_slides_and_lets_a_sleeping_pile_go():
    scene = Scene(gravity=(0, -10))
    scene.add_plane((0, 0), (0, 1))
    scene.add_disk((0, 0.5), (3, 0), radius=0.5)
    scene.at(1).set_friction(0.1)
    # It slows at μg until it rolls, with two thirds of its speed.
    speeds = Simulation(scene).velocities([1, 1.5, 4], 0)[:, 0]
    assert speeds == pytest.approx([3, 2.5, 2], rel=1e-12)

    sim = Simulation(liberty.scenes.pyramid(2, chocks=False))
    height = sim.positions(2)[:, 1].max()
    assert sim.positions(4)[:, 1].max() == pytest.approx(height, rel=0.01)
    sim.at(2).set_friction(0)
    assert sim.positions(4)[:, 1].max() < 0.5 * height


def test_a_removal_that_cancels_leaves_the_later_edits_of_others(tmp_path):
    scene, expected = gas(), gas()
    for each in (scene, expected):
        wall, drag = each.add_wall((0, 0.01), (0.01, 0)), each.add_drag(0.01)
    scene.at(2).kick([1, 2, 3], [(1, 0), (2, 0), (3, 0)])
    scene.at(3).add_ropes([2, 4], [5, 5])
    scene.at(4).remove(2)
    scene.at(4).move_obstacle(wall, velocity=(0, 0.01))
    scene.at(4).remove_field(drag)
    expected.at(2).kick([1, 3], [(1, 0), (3, 0)])
    expected.at(3).add_rope(4, 5)
    sim = Simulation(scene)
    before = sim.fingerprint(5)
    for editor, cancel in ((sim.at(1), True), (expected.at(1), False)):
        editor.remove(2, cancel=cancel)
        editor.remove_obstacle(wall, cancel=cancel)
        editor.remove_field(drag, cancel=cancel)
    after = Simulation(expected).fingerprint(5)
    assert sim.fingerprint(5) == after
    assert np.isnan(sim.bond_forces(5)).tolist() == [True, False]
    sim.save(tmp_path / "run.liberty")
    sim = Simulation.load(tmp_path / "run.liberty")
    assert sim.fingerprint(5) == after
    for step, fingerprint in ((sim.undo, before), (sim.redo, after)):
        for _ in range(3):
            step()
        assert sim.fingerprint(5) == fingerprint
