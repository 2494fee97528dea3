"""A saved run of another physics revision stays whole and usable."""

import pickle

import numpy as np
import pytest
from engine_checks import deepest_overlap
from golden import GOLDEN
from runs import Unpacked, gas, jammed_at, tight

from liberty import RevisionWarning, Scene, Simulation, StallError, cli, determinism, scenes, verify
from liberty.core.model.state import PHYSICS_REVISION
from liberty.timeline.history import retention

goes_on = pytest.mark.filterwarnings("ignore::liberty.RevisionWarning")


@pytest.fixture
def reopened(tmp_path):
    def reopened(sim, history="all"):
        sim.save(tmp_path / "run.liberty", history=history)
        run = Unpacked(tmp_path / "run.liberty")
        run["run.json"]["physics_revision"] = PHYSICS_REVISION - 1
        return Simulation.load(run.write(tmp_path / "run.liberty"))

    return reopened


def advanced(scene, t, **more):
    sim = Simulation(scene, **more)
    sim.advance(t)
    return sim


def test_an_exact_run_is_like_any_new_one(reopened):
    sim = tight(gas())
    sim.at(1).kick(0, (1, 0))
    sim.positions([-50, 600])
    loaded = reopened(sim, "window")
    assert loaded.stats[:2] == sim.stats[:2]
    for each in (sim, loaded):
        each.undo()
        each.at(300).kick(1, (0, 1))
    for t in (700, 5, -80, 299):
        assert loaded.fingerprint(t) == sim.fingerprint(t)
    assert loaded.stats.bytes <= loaded.max_bytes


def test_an_exact_run_whose_checkpoints_were_thinned_is_so_too(reopened):
    sim = tight(gas(), max_bytes=60_000)
    sim.positions(2000)
    sim.positions(50)
    loaded = reopened(sim, "window")
    assert sim._timeline.forward.store.stride > 1
    assert loaded.stats[:2] == sim.stats[:2]
    for each in (sim, loaded):
        each.at(60).kick(1, (0, 1))
    assert loaded.fingerprint(70) == sim.fingerprint(70)


ASKS = {
    "a later time": lambda sim: sim.positions(2),
    "contacts": lambda sim: sim.contacts(0.9),
    "bonds": lambda sim: sim.bonds(0.9),
    "an edit": lambda sim: sim.at(0.9).kick(0, (1, 0)),
    "an undo": lambda sim: sim.undo(),
    "the lookahead": lambda sim: sim.look_ahead(),
}


@pytest.mark.parametrize("first", ASKS)
def test_whatever_needs_the_engine_warns_once_at_the_users_line(first, reopened):
    scene = scenes.pour(8)
    scene.at(0.95).kick(1, (0, 1))
    loaded = reopened(advanced(scene, 1, lookahead=0.5))
    with pytest.warns(RevisionWarning, match=f"revision {PHYSICS_REVISION - 1}") as caught:
        ASKS[first](loaded)
    assert [each.filename for each in caught] == [__file__]
    for name, ask in ASKS.items():
        if name != "an undo":
            ask(loaded)


@goes_on
def test_stored_times_outlast_any_memory_an_edit_with_its_undo_and_more_files(reopened, tmp_path):
    sim = advanced(scenes.pour(20), 2, max_bytes=200_000)
    times = np.linspace(0, 2, 30)
    loaded = reopened(sim)
    # So that computing any of it again would show.
    run = Unpacked(tmp_path / "run.liberty")
    run.table(-3, "motions")["position"][0, 1] += 1e-5
    loaded = Simulation.load(run.write(tmp_path / "run.liberty"))
    times = np.append(times, run.chapters[-3]["start"][0] + 1e-6)
    expected = loaded.positions(times)
    assert not np.array_equal(expected, sim.positions(times))

    loaded.memory = 0
    later = loaded.fingerprint(4)
    loaded.at(1).kick(3, (2, 2))
    assert np.array_equal(loaded.positions(times[times < 1]), expected[times < 1])
    assert loaded.fingerprint(4) != later
    loaded.undo()
    assert loaded.stats.bytes > 1.5 * loaded.max_bytes
    loaded.save(tmp_path / "again.liberty")
    again = Simulation.load(tmp_path / "again.liberty")
    for twin in (loaded, loaded.copy(), pickle.loads(pickle.dumps(loaded)), again):
        assert twin.fingerprint(4) == later
        assert np.array_equal(twin.positions(times), expected)


@goes_on
@pytest.mark.parametrize("name", ["pour", "rolling", "snapping", "sticky", "double_pendulum"])
def test_it_goes_on_from_where_the_stored_motion_ends(name, reopened):
    case = GOLDEN[name]
    end, step = 3 * case.short, 0.01
    sim = advanced(case.build(), end)
    loaded = reopened(sim)
    assert loaded.stats[:2] == sim.stats[:2]
    speed = np.abs(sim.velocities(end)).max()
    assert np.allclose(loaded.positions(end + 1e-9), sim.positions(end), atol=1e-7)
    apart = loaded.positions(end + step, unwrapped=True) - sim.positions(end + step, unwrapped=True)
    assert np.abs(apart).max() < 0.1 * speed * step + 1e-3
    for t in (end, 0.7 * end):
        ours, theirs = (each.bonds(t)[["bond", "a", "b"]].tolist() for each in (loaded, sim))
        assert ours == theirs


@goes_on
def test_an_edit_acts_on_the_stored_state_of_its_time(reopened):
    sim = advanced(scenes.double_pendulum(), 5)
    loaded = reopened(sim)
    for each in (sim, loaded):
        each.at(3.3).kick(2, (0.5, 0))
    assert np.allclose(loaded.positions([3.3, 3.5]), sim.positions([3.3, 3.5]), atol=0.01)


@goes_on
@pytest.mark.parametrize("t", [1.5, 14])
def test_the_contacts_of_a_stored_pile_are_found_again(t, reopened):
    scene = scenes.pour(30)
    sim = advanced(scene, 15)
    ours, theirs = (each.contacts(t) for each in (reopened(sim), sim))
    loaded = theirs[theirs["force"] > 0.1]
    assert len(set(loaded[["a", "b"]].tolist()) - set(ours[["a", "b"]].tolist())) <= 0.1 * len(
        loaded
    )
    on_walls = ours[ours["obstacle"] >= 0]
    held = (
        on_walls["friction"] * on_walls["normal"][:, 0]
        + on_walls["force"] * on_walls["normal"][:, 1]
    )
    if t > 10:
        assert -held.sum() == pytest.approx(9.81 * scene.masses.sum(), rel=0.05)


@goes_on
def test_a_stored_pile_stays_at_rest(reopened):
    sim = advanced(scenes.pour(30), 15)
    loaded = reopened(sim)
    assert np.abs(loaded.positions(20) - sim.positions(15)).max() < 0.005
    assert deepest_overlap(loaded, np.linspace(15, 20, 50)) < 0.001


@goes_on
def test_pruned_times_do_not_depend_on_the_order_of_asking(reopened, monkeypatch):
    monkeypatch.setattr(retention, "USUAL_ENTRIES", 2000)
    sim = advanced(scenes.pour(12), 2, memory=0.1)
    first, second = reopened(sim, "window"), reopened(sim, "window")
    second.memory = 0
    times = np.linspace(0, 2.5, 26).tolist()
    expected = {t: first.fingerprint(t) for t in times}
    for t in np.random.default_rng(0).permutation(2 * times).tolist():
        assert second.fingerprint(t) == expected[t]
    assert expected[0.1] == sim.fingerprint(0.1)  # before any contact
    assert np.abs(first.positions(times[:21]) - sim.positions(times[:21])).max() < 0.05
    assert (np.diff(first.impacts(0, 2.5)["time"]) >= 0).all()


@goes_on
def test_a_stall_of_lasting_contact_is_left_to_the_present_physics(reopened):
    scene = Scene((0, -1), restitution=0)
    scene.add_plane((0, 0), (0, 1))
    scene.add_plane((0, 3), (0, -1), velocity=(0, -1))
    scene.add_disk((0, 0.5), radius=0.5)
    sim = Simulation(scene)
    sim.look_ahead()
    loaded = reopened(sim)
    assert loaded.fingerprint(1.9) == sim.fingerprint(1.9)
    with pytest.raises(StallError) as stall:
        loaded.positions(5)
    assert stall.value.time == pytest.approx(2, abs=0.02)


@goes_on
def test_a_pile_that_a_piston_squeezes_goes_on_and_has_its_contacts(reopened):
    sim = advanced(scenes.compressed_block(), 1.5)
    loaded = reopened(sim)
    assert len(loaded.contacts(1.4)) >= 0.9 * len(sim.contacts(1.4)) > 10
    assert np.array_equal(loaded.bonds(1.4)["force"], sim.bond_forces(1.4))
    assert np.abs(loaded.positions(1.9) - sim.positions(1.9)).max() < 0.01


def test_the_whole_window_is_read_without_a_warning(reopened, monkeypatch):
    monkeypatch.setattr(retention, "USUAL_ENTRIES", 2000)
    sim = advanced(scenes.pour(12), 2, memory=0.5)
    loaded = reopened(sim, "window")
    assert loaded.impacts(*loaded.window).tobytes() == sim.impacts(*loaded.window).tobytes()


def test_a_stall_before_time_0_is_worded_so_after_loading(reopened):
    data = jammed_at(3).to_dict()
    data["disks"][1]["velocity"] = [0, 1]
    sim = Simulation(Scene.from_dict(data))
    with pytest.raises(StallError, match=r"at t = -[23]\..*Later times") as first:
        sim.positions(-9)
    with pytest.raises(StallError) as again:
        reopened(sim).positions(-9)
    assert (str(again.value), again.value.time) == (str(first.value), first.value.time)
    assert first.value.time < 0


def test_verify_and_info_say_which_part_is_of_other_physics(
    reopened, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(determinism, "_in_fresh_process", determinism._reruns)
    scene = scenes.pour(8)
    scene.at(0.125).set_gravity((0, -9))  # which starts a chapter
    reopened(advanced(scene, 1))
    path = tmp_path / "run.liberty"
    result = verify(path, samples=2)
    assert result
    assert "same         the stored history as far as t = 0.125" in str(result)
    assert "from t = 0.125 on: its lasting contact or bonds are of physics" in str(result)
    assert cli.main(["info", str(path)]) == 0
    assert "lasting contact goes on under" in capsys.readouterr().out

    run = Unpacked(path)
    run.table(0, "motions")["velocity"][3] += 1
    assert not verify(run.write(path), samples=2)
