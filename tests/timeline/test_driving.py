"""What a loop that drives a run needs: the next impact, edits of many disks, redo and threads."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from golden import GOLDEN
from runs import bouncer, gas, roomy, tight

from liberty import Scene, SceneError, Simulation, StallError, TimeError


def test_the_next_impact_is_the_first_after_a_time():
    sim = Simulation(bouncer())
    found = [sim.next_impact(after)["time"] for after in (0, 1, 0.999, 1e6, -3, -3.5, -1)]
    assert found == [1, 3, 1, 1e6 + 1, -1, -3, 1]
    assert sim.next_impact(1, until=3)["time"] == sim.playhead == 3
    assert sim.next_impact(1, until=2.9) is None
    sim.lookahead = 0.5
    assert sim.next_impact(1) is None
    with pytest.raises(TimeError, match="until must not be before after"):
        sim.next_impact(2, until=1)


def test_it_computes_no_further_than_it_must():
    sim = Simulation(gas(100))
    hit = sim.next_impact(0, disks=7, until=1e9)
    assert sim.window[1] == hit["time"]
    assert sim.stats.impacts == len(sim.impacts(0, math.nextafter(hit["time"], math.inf)))


def test_it_gives_an_impact_before_a_stall_and_then_the_stall():
    sim = Simulation(pinned_ball(restitution=1))
    assert sim.next_impact(0, until=100)["time"] == 1.5
    with pytest.raises(StallError):
        sim.next_impact(1.99999999, until=100)


@pytest.mark.parametrize("name", ["obstacles", "cradle", "past", "apparatus", "game", "space"])
def test_filters_pick_the_rows_that_numpy_does(name):
    scene = GOLDEN[name].build()
    span = {"past": (-3, 3), "space": (0, 1)}.get(name, (0, 6))
    rows, sim = roomy(scene).impacts(*span), tight(scene)
    disks, obstacle = [int(rows["a"][0]), scene.count - 1], int(rows["obstacle"].max())
    of_disks = np.isin(rows["a"], disks) | np.isin(rows["b"], disks)
    filters = [({"disks": disks}, of_disks), ({"disks": []}, of_disks & False)]
    if obstacle >= 0:
        on_it = rows["obstacle"] == obstacle
        filters += [({"obstacle": obstacle}, on_it)]
        filters += [({"obstacle": obstacle, "disks": disks}, on_it & of_disks)]
    for given, wanted in filters:
        assert sim.impacts(*span, **given).tobytes() == rows[wanted].tobytes()
        t, fresh = span[0], tight(scene)
        for row in rows[wanted][np.unique(rows["time"][wanted], return_index=True)[1]]:
            if row["time"] > t:
                assert fresh.next_impact(t, **given, until=span[1]).tobytes() == row.tobytes()
                t = row["time"]
        assert fresh.next_impact(t, **given, until=math.nextafter(span[1], 0)) is None


def test_an_edit_of_many_disks_is_that_of_each_and_one_step_of_undo():
    one, many, before = Simulation(gas()), Simulation(gas()), Simulation(gas()).fingerprint(9)
    ids, pushes = [5, 2, 9], np.array([(1, 0), (0, 2), (-3, 0.5)])
    spots = one.positions(2, ids) + 1e-3
    for disk, push, spot in zip(ids, pushes, spots, strict=True):
        one.at(2).kick(disk, push)
        one.at(2).place(disk, spot)
        one.at(3).place(disk, velocity=(1, 1))
        one.at(4).remove(disk)
    many.at(2).kick(ids, pushes)
    many.at(2).place(np.array(ids), spots)
    many.at(3).place(np.isin(np.arange(16), ids).tolist(), velocity=(1, 1))
    many.at(4).remove(ids)
    many.at(5).remove([])
    assert many.fingerprint(9) == one.fingerprint(9) != before
    assert Simulation(Scene.from_dict(many.scene.to_dict())).fingerprint(9) == one.fingerprint(9)
    for _ in range(4):
        many.undo()
    assert many.fingerprint(9) == before


@pytest.mark.parametrize(
    ("disks", "impulse", "words"),
    [
        ([1, 2, 1], (1, 0), "disk 1 is listed more than once"),
        ([1, 2], [(1, 0)] * 3, "impulse"),
        ([1, 2], [(1, 0), (math.nan, 0)], "kick of disk 2"),
        ([1, 16], (1, 0), "16"),
        ([True, False], (1, 0), "one flag for each of 16 disks"),
        (np.ones(15, bool), (1, 0), "one flag for each of 16 disks"),
        (slice("a", "c"), (1, 0), "no slice of ids"),
    ],
)
def test_a_bad_edit_of_many_disks_changes_nothing(disks, impulse, words):
    sim = Simulation(gas())
    with pytest.raises(SceneError, match=words):
        sim.at(1).kick(disks, impulse)
    assert sim.scene.to_dict() == gas().to_dict()


def test_redo_makes_the_undone_edits_again_until_a_new_one_is_made():
    sim, scenes = Simulation(gas()), [gas().to_dict()]
    for edit in (
        lambda: sim.at(1).add_disk((0.1, 0.1), radius=0.05, name="late"),
        lambda: sim.at(2).add_rope("late", 0),
        lambda: sim.at(1.5).add_wall((0, 0.01), (0.01, 0)),
        lambda: sim.at(0.5).add_drag(0.1),
    ):
        edit()
        scenes.append(sim.scene.to_dict())
    edited = sim.fingerprint(3)
    for _ in scenes[1:]:
        sim.undo()
    for scene in scenes[1:]:
        sim.fingerprint(3)
        sim.redo()
        assert sim.scene.to_dict() == scene
    assert sim.fingerprint(3) == edited
    sim.undo()
    sim.at(1).kick(0, (1, 0))
    with pytest.raises(SceneError, match="no edit to redo"):
        sim.redo()


def test_threads_that_query_edit_and_undo_lose_nothing():
    scene = Scene()
    scene.add_disk((0, -5), radius=0.1)
    sim, interval = Simulation(scene), sys.getswitchinterval()

    def work(thread):
        added = {}
        for turn in range(60):
            name = f"{thread} {turn}"
            added[name] = sim.at(turn % 7).add_disk((thread, turn), radius=0.1, name=name)
            assert sim.positions(7, name).tolist() == [thread, turn]
        return added

    def kick_and_undo(thread):
        undone = 0
        for turn in range(60):
            sim.at(turn % 5).kick(0, (1, 0))
            sim.velocities(9)
            if (turn + thread) % 3 == 0:
                sim.undo()
                undone += 1
        return 60 - undone

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            added = {name: id for each in pool.map(work, range(4)) for name, id in each.items()}
            kicks = sum(pool.map(kick_and_undo, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert sorted(added.values()) == list(range(1, 241))
    assert all(sim.scene.names[id] == name for name, id in added.items())
    assert sim.velocities(9, 0).tolist() == [kicks, 0]
    assert sim.fingerprint(9) == Simulation(sim.scene).fingerprint(9)


def test_threads_that_mix_all_three_give_the_run_of_the_order_that_they_took():
    sim, order = Simulation(gas()), []

    def logged(time, really=sim._timeline._edited):
        really(time)
        order.append(sim.scene.to_dict().get("edits", []))

    def work(thread):
        made = 0
        for turn in range(40):
            sim.positions(turn % 6)
            sim.at(1 + turn % 4).kick(thread, (0.01 * turn, 0))
            made += 1
            if turn % 3 == 0:
                sim.undo()
                made -= 1
        return made

    sim._timeline._edited = logged
    with ThreadPoolExecutor(4) as pool:
        made = sum(pool.map(work, range(4)))
    assert len(order[-1]) == made
    for before, after in zip([[], *order], order, strict=False):
        assert before == after[:-1] or after == before[:-1]
    assert sim.fingerprint(9) == Simulation(sim.scene).fingerprint(9)


def fountain(disks):
    scene = Scene(gravity=(0, -9.81))
    scene.add_plane((0, 0), (0, 1))
    sim = roomy(scene)
    for frame in range(disks):
        now = sim.at(frame / 60)
        if (disk := now.add_disk((0, 1), (math.sin(frame), 6), radius=0.02)) >= 20:
            now.remove(disk - 20)
        sim.advance(now.time)
    return sim


def test_a_fountain_holds_no_bytes_for_the_disks_that_have_gone():
    sim = fountain(3000)
    assert sim.stats.bytes < 16 * 2**20
    assert np.isfinite(sim.positions(25.005)[:, 0]).nonzero()[0].tolist() == [*range(1481, 1501)]


def test_a_removed_obstacle_leaves_the_engine():
    sim = Simulation(gas())
    wall = sim.at(0).add_wall((0, 0.01), (0.01, 0), velocity=(0, 0.01))
    for frame in range(1, 50):
        sim.at(frame / 60).remove_obstacle(wall)
        wall = sim.at(frame / 60).add_wall((0, 0.01), (0.01, 0), velocity=(0, 0.01))
    offsets = sim.obstacle_offsets([0.5, 1])
    assert [np.isfinite(row[:, 0]).nonzero()[0].tolist() for row in offsets] == [[0, 31], [0, 50]]
    tables = sim._timeline.forward.chapter_at((1.0, 0.0)).checkpoint
    assert (len(tables["pieces"]), len(tables["devices"])) == (5, 1)


def pinned_ball(**more):
    """The paddle meets the ball at t = 1.5, and leaves it no room at t = 2."""
    scene = Scene(**more)
    scene.add_box((0, 0), (10, 10))
    scene.add_disk((1, 5), radius=0.5)
    scene.at(0).move_obstacle(scene.add_wall((3, 4), (3, 6)), velocity=(-1, 0))
    return scene


@pytest.mark.parametrize("restitution", [1, 0.9, 0.5, 0])
def test_a_paddle_that_pins_a_ball_stalls_after_few_events(restitution):
    sim = Simulation(pinned_ball(restitution=restitution))
    with pytest.raises(StallError) as stall:
        sim.advance(3)
    assert stall.value.time == pytest.approx(2, abs=0.011)
    assert list(stall.value.disks) == [0]
    assert sim.stats.segments < 20_000


def test_a_paddle_that_turns_back_in_time_does_not_stall():
    sim = Simulation(pinned_ball())
    with suppress(StallError):
        sim.advance(3)
    sim.at(1.98).move_obstacle(1, velocity=(1, 0))
    assert sim.positions(3, 0)[0] >= 0.5
