"""Looking changes nothing: the window, the lookahead, pruning, threads and Ctrl-C."""

import itertools
import math
import random
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from golden import GOLDEN
from runs import bouncer, ctrl_c_at, gas, jammed_at, roomy, start_python, tight
from tiers import slow, varied

import liberty
from liberty import SceneError, Simulation, StallError
from liberty.engine import engine
from liberty.timeline.history import retention
from liberty.timeline.queries import impact_rows


@pytest.fixture
def forbid_computing(monkeypatch):
    def forbid():
        monkeypatch.setattr(engine.Engine, "run", lambda *_: pytest.fail("it computed"))

    return forbid


def test_ten_hours_are_the_same_with_any_memory():
    sims = [Simulation(gas(25), memory=memory) for memory in (1, 60, math.inf)]
    early = {sim.fingerprint(7.5) for sim in sims}
    assert len({sim.fingerprint(36_000) for sim in sims}) == 1
    assert abs(sims[0].energy(36_000) / 25 - 1) < 1e-11
    assert max(sim.stats.bytes for sim in sims[:2]) < sims[2].stats.bytes / 20
    assert sims[1].window[0] > 30_000
    assert {sim.fingerprint(7.5) for sim in sims} == early
    assert len(early) == 1


@pytest.mark.parametrize("name", varied(GOLDEN))
def test_no_order_of_queries_pauses_or_buffer_sizes_changes_a_bit(name, monkeypatch):
    case, chance = GOLDEN[name], random.Random(name)
    end = case.short * (1 if name in ("pi_blocks", "huddle", "pour_in_space") else 5)
    times, span = np.linspace(0, end, 12).tolist(), sorted((0, end))
    straight = roomy(case.build())
    expected, impacts = {t: straight.fingerprint(t) for t in times}, straight.impacts(*span)
    for _ in range(3):
        monkeypatch.setattr(engine, "WORK_PER_CALL", chance.choice([300, 5000, 500_000]))
        monkeypatch.setattr(engine, "SPARE_ENTRIES", chance.choice([8, 64]))
        monkeypatch.setattr(engine, "FIRST_CONTACTS", chance.choice([2, 16]))
        monkeypatch.setattr(retention, "USUAL_ENTRIES", chance.choice([8, 100, 1000]))
        monkeypatch.setattr(retention, "LOG_PER_CHECKPOINT", chance.choice([0.05, 2]))
        monkeypatch.setattr(impact_rows, "IMPACT_BATCH", chance.choice([3, 1000]))
        sim = Simulation(case.build(), memory=chance.choice([0, 1]), lookahead=abs(end) / 7)
        for t in chance.sample(times, len(times)):
            sim.advance(t * chance.random())
            sim.look_ahead(chance.choice([0, None]))
            assert sim.fingerprint(t) == expected[t]
        assert sim.impacts(*span).tobytes() == impacts.tobytes()


def test_a_query_computes_only_as_far_as_it_needs():
    sim = Simulation(bouncer())
    assert (sim.playhead, sim.window, sim.stats[:2]) == (0, (0, 0), (0, 1))
    sim.positions([6, 2])
    assert (sim.playhead, sim.window, sim.stats[:2]) == (2, (0, 6), (3, 4))
    sim.playhead = 100
    assert (sim.window, sim.stats.impacts) == ((100, 100), 3)


def test_the_window_holds_memory_and_is_answered_without_computing(forbid_computing):
    sim = Simulation(gas(100), memory=60)
    sim.advance(500)
    oldest, newest = sim.window
    assert 300 < oldest <= 440
    assert newest == 500
    forbid_computing()
    sim.positions(np.linspace(oldest, newest, 50))
    sim.impacts(math.nextafter(oldest, math.inf), newest)
    sim.memory = 0
    assert sim.window[0] > oldest


def test_the_window_reaches_across_zero(forbid_computing):
    sim = Simulation(gas())
    sim.positions([-4, 3])
    oldest, newest = sim.window
    assert (oldest, newest) == (pytest.approx(-4), 3)
    sim.playhead = -1
    assert sim.window == (oldest, newest)
    forbid_computing()
    sim.positions([oldest, newest])


@pytest.mark.parametrize("start", [0, 40, -4, -40])
def test_the_lookahead_fills_its_lead_and_then_rests_until_two_thirds_are_left(start):
    sim = Simulation(gas(), lookahead=15)
    sim.playhead = start
    assert sim.look_ahead() is False
    reached = sim.window[1]
    assert reached >= start + 15
    sim.playhead = start + 4.9
    assert (sim.look_ahead(), sim.window[1]) == (False, reached)
    sim.playhead = start + 5.1
    sim.look_ahead()
    assert sim.window[1] >= start + 20.1


def test_a_budget_returns_with_work_left():
    sim = Simulation(gas(400), lookahead=100)
    calls = next(count for count in itertools.count() if not sim.look_ahead(0))
    assert calls > 2
    assert sim.window == (0, 100)


def least_bytes(scene):
    with pytest.raises(SceneError, match="max_bytes must be at least") as refusal:
        Simulation(scene, max_bytes=1000)
    return int(re.search(r"at least (\d+)", str(refusal.value))[1])


@pytest.mark.parametrize("factor", [1, 1.5, 4])
def test_the_least_max_bytes_works_and_holds(factor):
    least, full = least_bytes(gas(64)), roomy(gas(64))
    with pytest.raises(SceneError):
        Simulation(gas(64), max_bytes=least - 1)
    sim = Simulation(gas(64), memory=math.inf, lookahead=math.inf, max_bytes=least * factor)
    for t in (60, 3, -20, 59, -1, 30):
        assert sim.fingerprint(t) == full.fingerprint(t)
        assert sim.stats.bytes <= sim.max_bytes
        assert any(not sim.look_ahead(0) for _ in range(2000))
        assert sim.stats.bytes <= sim.max_bytes


def test_checkpoints_thin_out_evenly():
    sim = Simulation(gas(100), memory=0, max_bytes=2**20)
    sim.advance(3000)
    gaps = np.diff([chapter.start[0] for chapter in sim._timeline.forward.store])[:-2]
    assert sim._timeline.forward.store.stride > 1
    assert len(gaps) > 15
    assert gaps.max() < 1.5 * np.median(gaps)


def test_stats_count_each_impact_and_segment_once():
    sim = tight(gas())
    sim.advance(300)
    impacts = sim.impacts(0, 300)
    counts = len(impacts), 16 + len(impacts) + np.count_nonzero(impacts["b"] >= 0)
    sim.positions([5, -40, 100])
    assert sim.stats[:2] == counts
    assert sim.stats.speed > 0
    sim.at(99.5).kick(0, (1, 0))
    assert sim.stats.impacts == np.count_nonzero(impacts["time"] < 99.5)


def test_the_lookahead_stops_quietly_at_a_stall_and_a_failed_query_leaves_the_playhead():
    sim = Simulation(jammed_at(3))
    assert sim.look_ahead() is False
    sim.advance(1)
    with pytest.raises(StallError, match="nut") as stall:
        sim.positions(10)
    assert sim.playhead == 1
    assert stall.value.time == pytest.approx(3, abs=1e-2)
    assert np.isfinite(sim.positions(math.nextafter(stall.value.time, 0))).all()
    with pytest.raises(StallError):
        sim.positions(stall.value.time)


def test_threads_take_turns():
    sim, times = tight(gas()), np.random.default_rng(0).uniform(-100, 300, 80).tolist()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sim.fingerprint, times)) == list(map(roomy(gas()).fingerprint, times))


@pytest.mark.parametrize("stride", [5, slow(1)])
def test_ctrl_c_at_any_line_leaves_the_same_run(monkeypatch, stride):
    monkeypatch.setattr(retention, "USUAL_ENTRIES", 16)
    expected = [roomy(GOLDEN["edited"].build()).fingerprint(t) for t in (8, 1, -1)]
    folders = tuple(str(Path(liberty.__file__).parent / name) for name in ("timeline", "engine"))
    for last_line in (step * step for step in itertools.count(1, stride)):
        sim = tight(GOLDEN["edited"].build(), memory=0)
        try:
            with ctrl_c_at(last_line, lambda frame: frame.f_code.co_filename.startswith(folders)):
                sim.positions([8, 1, -1])
        except KeyboardInterrupt:
            pass
        else:
            break
        assert [sim.fingerprint(t) for t in (8, 1, -1)] == expected
        for own, _ in sim._timeline.directions():
            assert own.store.bytes == own.copy().store.bytes  # a copy counts them anew
    assert last_line > 1000


ENDLESS = """
import signal, liberty
signal.signal(signal.SIGINT, signal.default_int_handler)
sim = liberty.Simulation(liberty.scenes.gas(400))
sim.positions(1)
try:
    sim.advance(1e9, progress=True)
except KeyboardInterrupt:
    t = sim._timeline.frontier + 5
    print(t, sim.fingerprint(t))
"""


def test_ctrl_c_ends_an_endless_advance_which_then_goes_on_to_the_same_bits():
    with start_python("-c", ENDLESS) as process:
        try:
            shown = ""
            while shown.count("simulating") < 3 and process.poll() is None:
                shown += process.stderr.read(1)
            process.send_signal(signal.SIGINT)
            t, fingerprint = process.communicate(timeout=300)[0].split()
        finally:
            process.kill()
    assert Simulation(liberty.scenes.gas(400)).fingerprint(float(t)) == fingerprint
