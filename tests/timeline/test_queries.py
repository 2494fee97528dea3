"""Shapes, spans, segments, impacts, and what a query refuses."""

import hashlib
import itertools
import math
import tracemalloc

import numpy as np
import pytest
from golden import GOLDEN
from runs import bouncer, gas, roomy, tight

from liberty import Scene, SceneError, Simulation, TimeError, scenes
from liberty.timeline import arguments
from liberty.timeline.queries import frames


def test_one_time_and_one_disk_each_drop_an_axis():
    sim = Simulation(gas(5))
    for ask, tail in (
        (sim.positions, (2,)),
        (sim.velocities, (2,)),
        (sim.angles, ()),
        (sim.spins, ()),
    ):
        assert ask(1).shape == (5, *tail)
        assert ask([1, 0, 1]).shape == (3, 5, *tail)
        assert ask([], [0, 1]).shape == (0, 2, *tail)
        assert ask(np.float32(1), 3).shape == tail
        assert ask(range(4), np.int64(3)).shape == (4, *tail)
        assert ask(1, []).shape == (0, *tail)
    assert isinstance(sim.energy(1), float)
    assert (sim.energy([1]).shape, sim.momentum(1).shape) == ((1,), (2,))
    times = [3, -1, 0.5, 3, 0]
    one_by_one = [[sim.positions(t, disk) for disk in (4, 0, 4)] for t in times]
    assert np.array_equal(sim.positions(times, [4, 0, 4]), one_by_one)


def test_an_empty_scene_runs():
    sim = Simulation(Scene())
    assert sim.positions([-1, 1e50]).shape == (2, 0, 2)
    assert (sim.energy(3), len(sim.impacts(-5, 5))) == (0, 0)


def test_the_fingerprint_hashes_what_the_queries_return():
    sim, t = Simulation(GOLDEN["edited"].build()), 2.0
    state = np.column_stack([sim.positions(t), sim.angles(t), sim.velocities(t), sim.spins(t)])
    assert np.isnan(state[0]).all()
    assert (
        sim.fingerprint(t) == hashlib.sha256((state[1:] + 0.0).astype("<f8").tobytes()).hexdigest()
    )


@pytest.mark.parametrize(("t", "after"), [(1, -1), (3, 1), (-1, 1), (-3, -1)])
def test_at_an_impact_a_query_gives_the_value_after_it(t, after):
    sim = Simulation(bouncer())
    assert sim.velocities([math.nextafter(t, -math.inf), t], 0)[:, 0].tolist() == [-after, after]


def test_a_span_includes_its_start_and_not_its_stop():
    sim = Simulation(bouncer())
    for start, stop in itertools.combinations_with_replacement(range(-5, 6), 2):
        assert sim.impacts(start, stop)["time"].tolist() == [t for t in range(start, stop) if t % 2]
    assert sim.impacts(-1, 2)[["a", "b", "obstacle", "impulse"]].tolist() == [(0, -1, 0, 2)] * 2
    assert sim.impacts(-1, 2)["point"].tolist() == [[-1.5, 0], [1.5, 0]]
    assert sim.impacts(-1, 2)["normal"].tolist() == [[-1, 0], [1, 0]]


def test_spans_cut_at_impacts_add_up_and_each_impact_is_seen_at_its_time():
    sim = tight(gas())
    whole = roomy(gas()).impacts(-60, 60)
    assert (np.diff(whole["time"]) >= 0).all()
    cuts = [-60, *whole["time"][5::97], 60]
    parts = [sim.impacts(start, stop) for start, stop in itertools.pairwise(cuts)]
    assert np.concatenate(parts).tobytes() == whole.tobytes()
    for row in whole[::41]:
        before, after = sim.velocities(
            [math.nextafter(row["time"], -math.inf), row["time"]], row["a"]
        )
        np.testing.assert_allclose(before - after, row["impulse"] * row["normal"], atol=1e-12)


def test_segments_start_at_impacts_and_end_at_the_stop():
    sim = Simulation(bouncer())
    found = sim.segments("ball", 0.5, 4)
    assert [segment[:2] for segment in found] == [(0, 1), (1, 3), (3, 4)]
    assert found[1].coefficients.tolist() == [[1, 0, 0], [-1, 0, 0]]
    assert [segment[:2] for segment in sim.segments(0, 1, 3)] == [(1, 3)]
    past = sim.segments(0, -4, 0.5)
    assert [segment[:2] for segment in past] == [(-4, -3), (-3, -1), (-1, 0), (0, 0.5)]
    assert past[1].coefficients.tolist() == [[1, 0, 0], [-1, 0, 0]]
    assert sim.segments(0, 2, 2) == sim.segments(0, -2, -2) == []


@pytest.mark.parametrize("name", ["past", "falling", "forces", "edited"])
def test_segments_tile_a_span_and_give_the_positions(name):
    sim = tight(GOLDEN[name].build())
    found = sim.segments(5, -30, 30)
    assert (found[0].start, found[-1].end) == (-30, 30)
    assert all(first.end == second.start for first, second in itertools.pairwise(found))
    for start, end, coefficients in found:
        t = (start + end) / 2
        value = np.polynomial.polynomial.polyval(t - start, coefficients)
        np.testing.assert_allclose(value, [*sim.positions(t, 5), sim.angles(t, 5)], atol=1e-10)


def test_an_absent_disk_has_no_segments():
    sim = Simulation(bouncer())
    disk = sim.at(2).add_disk((0, 5), (0, 1), radius=0.5)
    sim.at(3).remove(disk)
    assert [segment[:2] for segment in sim.segments(disk, -5, 9)] == [(2, 3)]


@pytest.mark.parametrize(
    ("t", "words"),
    [
        (math.nan, "nan"),
        (math.inf, "inf"),
        (10**400, "finite"),
        ("3", "'3'"),
        (None, "None"),
        (True, "True"),
        (1j, "1j"),
        ([0, 1, math.nan], r"t\[2\].*nan"),
        ([[0, 1], [2, 3]], "flat list"),
        ([0, [1, 2]], "flat list"),
        (["a"], "'a'"),
    ],
)
def test_a_bad_time_is_named(t, words):
    sim = Simulation(bouncer())
    sim.advance(2)
    with pytest.raises(TimeError, match=words):
        sim.positions(t)
    for ask in (sim.fingerprint, sim.advance, lambda t: sim.impacts(0, t), sim.at):
        with pytest.raises((TimeError, SceneError)):
            ask(t)
    assert sim.playhead == 2


def test_bad_spans_disks_and_settings_are_named():
    sim = Simulation(bouncer())
    with pytest.raises(TimeError, match=r"start 2.0 and stop 1.0"):
        sim.impacts(2, 1)
    for disks, words in (
        (1, "no disk 1"),
        ([0, -1], "no disk -1"),
        ("bal", '"ball"'),
        (0.5, "0.5"),
    ):
        with pytest.raises(SceneError, match=words):
            sim.positions(0, disks)
    for name, value in itertools.product(("memory", "lookahead", "max_bytes"), (-1, math.nan, "9")):
        with pytest.raises(SceneError, match=f"{name}.*{value}"):
            Simulation(bouncer(), **{name: value})


@pytest.mark.parametrize("times", [np.broadcast_to(1.0, 10**8), range(10**8), range(10**30)])
def test_an_oversize_query_is_refused_before_it_allocates(times):
    sim = Simulation(gas(2000))
    tracemalloc.start()
    try:
        with pytest.raises(TimeError, match=r"GiB.*fewer times"):
            sim.positions(times)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()
    assert sim.stats.impacts == 0


def test_too_many_impacts_or_segments_are_refused(monkeypatch):
    sim = Simulation(gas())
    monkeypatch.setattr(arguments, "MAX_RESULT", 2**20)
    with pytest.raises(TimeError, match="these impacts"):
        sim.impacts(0, 1e6)
    with pytest.raises(TimeError, match="these segments"):
        sim.segments(0, 0, 1e6)
    with pytest.raises(TimeError, match=r"[\d,]+ impacts"):
        sim.impacts(0, 1e6)


@pytest.mark.parametrize("query", ["positions", "velocities", "energy"])
def test_threads_give_what_single_times_give(query, monkeypatch):
    times = np.random.default_rng(0).uniform(-30, 60, 300)
    alone = getattr(Simulation(gas()), query)
    expected = np.array([alone(t) for t in times])
    readers, read = set(), frames._read_part
    monkeypatch.setattr(frames, "_read_part", lambda *a: readers.add(a[-1]) or read(*a))
    for name, value in (("THREADS", 3), ("ROWS_FOR_THREADS", 1), ("ROWS_PER_CALL", 200)):
        monkeypatch.setattr(frames, name, value)
    assert np.array_equal(getattr(tight(gas()), query)(times), expected)
    assert len(readers) >= 3


@pytest.mark.parametrize("periodic", [True, False])
def test_all_disks_at_once_are_where_each_is_alone(periodic):
    scene = scenes.gas(300, periodic=periodic)
    scene.at(3).remove(7)
    sim = Simulation(scene)
    for t in np.random.default_rng(0).uniform(0, 60, 40):
        assert np.array_equal(sim.positions(t), sim.positions(t, range(300)), equal_nan=True)
    assert np.isnan(sim.positions(5)[7]).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda sim: sim.at(1).add_disks(np.broadcast_to((1.0, 2.0), (10**10, 2)), radius=0.1),
        lambda sim: sim.at(1).kick(0, np.broadcast_to(1.0, 10**10)),
        lambda sim: sim.at(1).remove(range(10**30)),
        lambda sim: sim.positions(1, range(10**12)),
        lambda sim: sim.positions(1, np.broadcast_to(0, 10**12)),
        lambda sim: sim.positions(range(10**12)),
        lambda sim: sim.plot(1, bounds=((0, 0), (5e-324, 5e-324))),
        lambda sim: sim.plot(1, bounds=((0, 0), (1, 5e-324))),
    ],
)
def test_input_of_absurd_size_is_refused(call):
    with pytest.raises((SceneError, TimeError)):
        call(Simulation(gas()))
