"""Saving, loading and pickling runs."""

import copy
import itertools
import json
import math
import pickle
import signal
import tracemalloc
import zipfile

import numpy as np
import pytest
from golden import CALM, GOLDEN
from runs import Unpacked, bouncer, ctrl_c_at, gas, jammed_at, python, roomy, tight
from tiers import slow, varied

import liberty
from liberty import Scene, SceneError, Simulation, StallError
from liberty.engine import engine
from liberty.timeline.history import retention


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.liberty"


@pytest.mark.parametrize("name", varied(CALM))
@pytest.mark.parametrize("kept", ["window", "all"])
def test_a_loaded_run_has_the_same_past_and_future(name, kept, path, monkeypatch):
    monkeypatch.setattr(retention, "USUAL_ENTRIES", 100)
    case = GOLDEN[name]
    sim = Simulation(case.build(), memory=0.5, lookahead=3)
    sim.advance(3 * case.short)
    sim.save(path, history=kept)
    loaded = Simulation.load(path)
    assert (loaded.playhead, loaded.memory, loaded.lookahead) == (3 * case.short, 0.5, 3)
    assert loaded.stats[:2] == sim.stats[:2]
    assert loaded.scene.to_dict() == sim.scene.to_dict()
    for t in np.array([3, 5, 0, 2]) * case.short:
        assert loaded.fingerprint(t) == sim.fingerprint(t)


@pytest.mark.parametrize("kept", ["window", "all"])
def test_what_is_stored_is_answered_without_computing(kept, path, monkeypatch):
    sim = Simulation(gas(100), memory=5)
    times = np.linspace(-50 if kept == "all" else 195, 200, 30)
    expected = sim.positions(times)
    sim.save(path, history=kept)
    assert sim.window[0] > 100
    monkeypatch.setattr(engine.Engine, "run", lambda *_: pytest.fail("it computed"))
    loaded = Simulation.load(path)
    assert loaded.window == (sim.window if kept == "window" else (pytest.approx(-50), 200))
    assert np.array_equal([loaded.positions(t) for t in times[::-1]], expected[::-1])


def test_all_history_streams_in_under_100_bytes_an_impact(path):
    sim = Simulation(liberty.scenes.gas(400), memory=math.inf, max_bytes=2**21)
    sim.advance(800)
    tracemalloc.start()
    try:
        sim.save(path, history="all")
        loaded = Simulation.load(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 30 < path.stat().st_size / sim.stats.impacts < 100
    assert peak < path.stat().st_size / 2
    assert loaded.stats.bytes <= 2**21
    assert loaded.window[0] < loaded.window[1] == 800
    assert loaded.fingerprint(10) == sim.fingerprint(10)


SAME_CALLS = """
import sys, time, golden, liberty
time.time = lambda: float(sys.argv[2])
sim = liberty.Simulation(golden.edited(), memory=5, max_bytes=300_000)
sim.positions([200, -20, 90])
sim.at(80).add_disk((0.2, 0.2), radius=0.01, name="dot", color="red")
sim.advance(120, progress=True)
sim.look_ahead()
for history in ("window", "all"):
    sim.save(f"{sys.argv[1]}{history}.liberty", history=history)
"""


def test_the_same_calls_write_the_same_bytes(tmp_path):
    for seed in (1, 2):
        status, _, errors = python(
            "-c", SAME_CALLS, tmp_path / str(seed), seed * 1e9, env={"PYTHONHASHSEED": str(seed)}
        )
        assert status == 0, errors
    for kept in ("window", "all"):
        first, second = (tmp_path / f"{seed}{kept}.liberty" for seed in (1, 2))
        assert first.read_bytes() == second.read_bytes()
        Simulation.load(first).save(second, history=kept)
        assert Unpacked(first).keys() == Unpacked(second).keys()


def test_numpy_reads_the_file_without_pickle(path):
    sim = Simulation(bouncer())
    sim.advance(2)
    sim.save(path)
    with np.load(path, allow_pickle=False) as members:
        assert members["forward/0/motions"]["velocity"].tolist() == [[1, 0]]
        assert Scene.from_dict(json.loads(members["scene.json"])).names == ("ball",)


def test_the_future_that_an_edit_took_away_is_not_saved(path):
    sim = Simulation(bouncer())
    sim.advance(50)
    sim.at(4).kick(0, (1, 0))
    sim.save(path)
    log = Unpacked(path).table(0, "log")
    assert log["first"][log["kind"] == 0].tolist() == [1, 3]
    loaded = Simulation.load(path)
    loaded.undo()
    assert loaded.fingerprint(50) == Simulation(bouncer()).fingerprint(50)


def test_runs_that_have_computed_nothing_are_saved_too(path):
    edited = Simulation(bouncer(), memory=math.inf, max_bytes=math.inf)
    edited.at(0).kick(0, (1, 0))
    for sim in (Simulation(Scene()), Simulation(bouncer()), edited):
        for kept in ("window", "all"):
            sim.save(path, history=kept)
            loaded = Simulation.load(path)
            assert (loaded.memory, loaded.max_bytes) == (sim.memory, sim.max_bytes)
            assert loaded.fingerprint(2) == sim.copy().fingerprint(2)


def test_a_stall_survives(path, monkeypatch):
    sim = Simulation(jammed_at(3))
    with pytest.raises(StallError) as first:
        sim.advance(9)
    sim.save(path)
    with monkeypatch.context() as patch:
        patch.setattr(engine.Engine, "run", lambda *_: pytest.fail("it computed"))
        for twin in (Simulation.load(path), pickle.loads(pickle.dumps(sim)), copy.deepcopy(sim)):
            with pytest.raises(StallError) as again:
                twin.positions(9)
            assert (str(again.value), vars(again.value)) == (str(first.value), vars(first.value))
            assert twin.fingerprint(2) == sim.fingerprint(2)
    loaded = Simulation.load(path)
    loaded.at(1).remove_obstacle(1)
    assert np.isfinite(loaded.positions(9)).all()


def test_a_run_goes_on_when_this_release_cuts_chapters_elsewhere(path, monkeypatch):
    sim, full = tight(gas(), memory=60), roomy(gas())
    sim.advance(200)
    sim.save(path)
    for share in (0.05, 0.2):
        monkeypatch.setattr(retention, "LOG_SHARE", share)
        loaded = Simulation.load(path)
        assert loaded.impacts(0, 250).tobytes() == full.impacts(0, 250).tobytes()
        starts = [[s.start for s in each.segments(3, 0, 250)] for each in (loaded, full)]
        assert starts[0] == starts[1]


def test_tables_are_matched_by_the_names_of_their_columns(path):
    sim = Simulation(GOLDEN["forces"].build())
    sim.advance(9)
    sim.save(path)
    run = Unpacked(path)
    for name, values in run.items():
        if name.endswith("npy"):
            fields = values.dtype.names[::-1]
            layout = [(field, values.dtype[field].newbyteorder(">")) for field in fields]
            run[name] = np.zeros(len(values), [("unknown", "f4"), *layout])
            for field in fields:
                run[name][field] = values[field]
    loaded = Simulation.load(run.write(path))
    assert [loaded.fingerprint(t) for t in (9, 12)] == [sim.fingerprint(t) for t in (9, 12)]


@pytest.mark.parametrize("name", CALM)
def test_a_loaded_checkpoint_is_the_one_that_was_saved(name, path, monkeypatch):
    """This fails if a record has gained a field that is neither saved nor rebuilt."""
    monkeypatch.setattr(retention, "USUAL_ENTRIES", 100)
    sim = roomy(GOLDEN[name].build())
    sim.advance(3 * abs(GOLDEN[name].short))
    sim.save(path)
    stores = (each._timeline.forward.store for each in (sim, Simulation.load(path)))
    for saved, loaded in zip(*stores, strict=True):
        assert loaded.resumable
        for table, values in saved.checkpoint.items():
            assert loaded.checkpoint[table].tobytes() == values.tobytes(), table


FAILING_SAVE = """
import os, resource, signal, sys, liberty
from liberty.files.runs import container
sim = liberty.Simulation(liberty.scenes.gas(100))
sim.advance(100)
if sys.argv[2] == "killed":
    def table(self, name, values, write=container.ZipWriter.table):
        write(self, name, values)
        if name.endswith("1/log.npy"):
            os.kill(os.getpid(), signal.SIGKILL)
    container.ZipWriter.table = table
for room in (0, 100, 3000, 100_000) if sys.argv[2] == "full" else (-1,):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, -1))
    try:
        sim.save(sys.argv[1], history="all")
    except OSError as error:
        print(error.filename)
"""


def test_a_save_that_is_killed_or_runs_out_of_room_leaves_the_old_file_whole(path):
    Simulation(bouncer()).save(path)
    old = path.read_bytes()
    assert python("-c", FAILING_SAVE, path, "full")[:2] == (0, f"{path}\n" * 4)
    assert list(path.parent.iterdir()) == [path]
    assert python("-c", FAILING_SAVE, path, "killed")[0] == -signal.SIGKILL
    assert path.read_bytes() == old


def test_bad_arguments_are_named(path):
    sim = Simulation(bouncer())
    with pytest.raises(SceneError, match="'everything'"):
        sim.save(path, history="everything")
    with pytest.raises(SceneError, match="export"):
        sim.save(path.with_suffix(".csv"))
    with pytest.raises(SceneError, match="None"):
        Simulation.load(None)
    with pytest.raises(FileNotFoundError):
        Simulation.load(path)
    assert not list(path.parent.iterdir())
    sim.scene.save(path.with_suffix(".json"))
    with pytest.raises(liberty.FileFormatError, match=r"not a saved run.*Scene.load"):
        Simulation.load(path.with_suffix(".json"))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", "a")
    with pytest.raises(liberty.FileFormatError, match="not a saved run"):
        Simulation.load(path)


@pytest.mark.parametrize("stride", [205, slow(41)])
def test_ctrl_c_at_any_line_of_save_is_raised_and_leaves_the_old_file(tmp_path, stride):
    sim, path = Simulation(gas(4)), tmp_path / "run.liberty"
    sim.save(path)
    old = path.read_bytes()
    sim.advance(5)

    def is_of_zip(frame):  # Python ignores any error in a `__del__`
        names = frame.f_code.co_name, frame.f_back.f_code.co_name
        return "zipfile" in frame.f_code.co_filename and "__del__" not in names

    for last_line in itertools.count(1, stride):
        try:
            with ctrl_c_at(last_line, is_of_zip):
                sim.save(path)
            break
        except KeyboardInterrupt:
            assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], old)
    assert last_line > 500
    assert Simulation.load(path).playhead == 5
