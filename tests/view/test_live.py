"""The live player in a browser, with its messages passed straight to Python."""

import numpy as np
import pytest

import liberty
from liberty.core.compile.background import compiler
from liberty.core.language import kernels


class Unready:
    def is_ready(self):
        return False


def edits(sim):
    return sim.scene.to_dict().get("edits", [])


@pytest.mark.slow
def test_drawn_positions_agree_with_the_simulation_at_random_times(tab):
    scene = liberty.Scene(gravity=(0, -0.002))
    scene.add_box((0, 0), (10, 10))
    for i in range(4):
        scene.add_disk((2 + 2 * i, 3 + i), (0.1, 0.03 * i), radius=0.6, mass=1 + i, spin=i)
    scene.at(30).set_force(0, [(1e-3, 0), (0, 1e-5), (1e-7, 0), (0, -1e-9)])
    scene.at(90).set_force(0, None)
    sim, reference = liberty.Simulation(scene), liberty.Simulation(scene)
    tab.show(sim)
    times = [*np.random.default_rng(1).uniform(0, 200, 99), 1_234_567.891]
    worst = 0.0
    for time in times:
        tab.get("p.seek(arg)", time)
        tab.settle()
        # The circles are what goes to the canvas.
        drawn = tab.get("[0, 1, 2, 3].map((i) => p.stage.camera.toScene({x: p.stage.circles.x[i], y: p.stage.circles.y[i]}))")  # noqa: E501 # fmt: skip
        worst = max(worst, np.abs(drawn - reference.positions(time)).max())
    print(f"worst error: {worst / 10:.1e} of the box")
    assert worst < 1e-9 * 10


def test_dragging_in_the_loaded_span_sends_nothing(tab):
    sim = liberty.Simulation(liberty.scenes.gas(1000))
    tab.show(sim, span=(0, 10)).rest()
    tab.messages.clear()
    tab.drag(tab.on_timeline(1), tab.on_timeline(9), release=False)
    tab.settle()
    np.testing.assert_allclose(tab.positions(), sim.positions(tab.get("p.time")), atol=1e-9)
    assert tab.get("p.time") == pytest.approx(9, abs=0.05)
    assert tab.messages == []


def test_a_wide_busy_span_is_frames_and_a_pause_is_exact(tab):
    sim = liberty.Simulation(liberty.scenes.gas(50, packing=0.5), lookahead=2000, memory=2000)
    tab.show(sim, span=(0, 2000), rate=10).rest()
    tab.drag(tab.on_timeline(100), tab.on_timeline(1500), release=False)
    tab.settle()
    assert tab.get("p.frame.clip.step") > 0
    np.testing.assert_array_equal(tab.positions(), sim.positions(tab.get("p.frame.time")))
    tab.page.mouse.up()
    tab.settle()
    assert tab.get("p.frame.time === p.time")
    tab.press(*"]" * 8)
    tab.rest()
    steps = tab.get("p.source.library.pieces(p.timeline.start, p.timeline.stop).map((s) => s.clip.step)")  # noqa: E501 # fmt: skip
    assert set(steps) == {0}


def test_a_far_jump_says_so_and_can_be_given_up(tab):
    sim = liberty.Simulation(liberty.scenes.gas(200))
    tab.show(sim).type_time("1e9")
    tab.root.get_by_role("status").filter(has_text="Computing to t = 1e9").wait_for()
    tab.type_time(1)
    tab.settle()
    np.testing.assert_allclose(tab.positions(), sim.positions(1), atol=1e-12)


def test_the_player_answers_while_the_engine_is_compiled(tab, table, monkeypatch):
    sim = liberty.Simulation(table)
    tab.show(sim).rest()
    with monkeypatch.context() as slow:
        slow.setattr(kernels, "MOST_INTERPRETED_ROWS", 0)
        slow.setattr(kernels, "missing_for", lambda own, arguments: [Unready()])
        slow.setattr(compiler, "note", lambda *_: None)
        slow.setattr(type(compiler), "is_busy", True)
        tab.type_time(1000)
        tab.root.get_by_role("status").filter(has_text="Compiling").wait_for()
        tab.type_time(1)
        tab.settle()
        tab.type_time(2000)
    tab.settle()
    np.testing.assert_allclose(tab.positions(), sim.positions(2000), atol=1e-9)


def test_holding_the_playhead_beyond_the_end_computes_on(tab, table):
    sim = liberty.Simulation(table)
    x, y = tab.show(sim).on_timeline(20)
    tab.drag((x - 50, y), (x + 20, y), release=False)
    tab.wait("p.time > 22")
    tab.page.mouse.up()
    tab.settle()
    np.testing.assert_allclose(tab.positions(), sim.positions(tab.get("p.time")), atol=1e-12)


def test_playback_that_outruns_the_simulation_waits_and_shows_only_true_states(tab):
    sim = liberty.Simulation(liberty.scenes.gas(200))
    tab.show(sim, rate=1e5).click("Play")
    tab.root.get_by_role("status").filter(has_text="can't keep up").wait_for()
    time, drawn = tab.get("[p.frame.time, Array.from(p.frame.x), p.pause()]")[:2]
    np.testing.assert_allclose(drawn, sim.positions(time)[:, 0], atol=1e-9)


def test_backward_playback_halts_at_zero_and_then_goes_on(tab, table):
    sim = liberty.Simulation(table)
    sim.playhead = 2
    tab.show(sim, rate=-10).click("Play")
    tab.wait("p.time < 2 && !p.playing")
    assert tab.get("p.time") == 0
    tab.click("Play")
    tab.wait("p.time < -25")
    tab.click("Pause")
    tab.settle()
    np.testing.assert_allclose(tab.positions(), sim.positions(tab.get("p.time")), atol=1e-12)


def test_steps_find_impacts_that_are_not_loaded(tab):
    scene = liberty.Scene()
    scene.add_plane((1e6 + 1, 0), (-1, 0))
    scene.add_disk((0, 0), (1, 0), radius=1)
    tab.show(liberty.Simulation(scene)).click("Next impact")
    tab.wait("p.time === 1e6")
    for direction, words in (("Next", "no impact from here"), ("Previous", "no earlier")):
        tab.click(f"{direction} impact")
        tab.root.get_by_role("alert").filter(has_text=words).wait_for()
    assert tab.get("p.time") == 1e6


def test_an_empty_table_can_be_built_on_and_saved(tab, tmp_path):
    sim = liberty.Simulation(liberty.Scene())
    tab.show(sim)
    tab.gesture("Draw a wall", (12, 1), (12, 7))
    tab.type_time(1)
    tab.settle()
    tab.gesture("Drop a disk", (4, 4), (6, 4))
    assert [(edit["time"], edit["do"]) for edit in edits(sim)] == [(0, "add_wall"), (1, "add_disk")]
    assert tab.positions() == [pytest.approx([4, 4], abs=0.05)]
    assert sim.impacts(0, 10)["obstacle"].tolist() == [0]
    sim.scene.save(tmp_path / "built.json")
    again = liberty.Simulation(liberty.Scene.load(tmp_path / "built.json"))
    assert again.fingerprint(10) == sim.fingerprint(10)


def test_each_tool_makes_its_edit_and_undo_takes_it_back(tab, table):
    sim = liberty.Simulation(table)
    before = sim.fingerprint(9)
    sim.playhead = 1
    tab.show(sim)
    tab.gesture("Fling a disk", (5, 8), (5, 6))
    vx, vy = sim.velocities(1, "sitter")
    assert abs(vx) < 0.05 * -vy
    tab.click("Move a disk")
    tab.drag(tab.on_stage((5.2, 8)), tab.on_stage((2.2, 2)), release=False)
    tab.page.wait_for_timeout(200)  # at rest, or it would be thrown
    tab.page.mouse.up()
    tab.settle()
    assert sim.positions(1, "sitter") == pytest.approx([2, 2], abs=0.05)
    assert sim.velocities(1, "sitter")[1] == vy
    tab.gesture("Apply a force", (2, 2), (4, 2))
    assert sim.velocities(1.1, "sitter")[0] > vx
    tab.gesture("Apply a force", (8, 8), (8, 6))
    assert sim.velocities(1.1, "runner")[1] < 0
    tab.gesture("Delete", (4.5, 5))
    assert np.isnan(tab.positions()[0]).all()
    tab.gesture("Delete", (10, 5))
    done = ["place", "place", "set_force", "set_gravity", "remove", "remove_obstacle"]
    assert [(edit["time"], edit["do"]) for edit in edits(sim)] == [(1, do) for do in done]
    tab.press(*["Control+z"] * len(done))
    tab.settle()
    assert sim.fingerprint(9) == before
    assert tab.root.get_by_role("button", name="Undo").is_disabled()


def test_the_time_before_an_edit_loads_again(tab, table):
    sim = liberty.Simulation(table)
    tab.show(sim).rest()
    sim.at(4).remove("runner")
    tab.type_time(1)
    tab.get("p.source.command({ kind: 'status' })")
    tab.settle()
    assert tab.get("[p.frame.scene.edits.length, p.frame.x[0]]") == [1, 4.5]


def test_an_edit_that_is_refused_shows_why(tab, table):
    sim = liberty.Simulation(table)
    tab.show(sim).click("Drop a disk")
    tab.root.get_by_role("textbox", name="Radius").fill("-2")
    tab.gesture("Drop a disk", (7, 2))
    assert "radius must be at least 0, got -2" in tab.message()
    assert edits(sim) == []


def test_a_disk_dropped_on_another_gives_a_note(tab, table):
    tab.show(liberty.Simulation(table)).gesture("Drop a disk", (5.9, 8))
    assert "overlap" in tab.message()


def test_playback_stops_at_a_stall_and_the_past_can_be_scrubbed(tab, crushed):
    tab.show(liberty.Simulation(crushed), rate=5).click("Play")
    tab.wait("p.time > 2 && !p.playing")
    tab.settle()
    assert "disk 0" in tab.message()
    assert tab.get("p.time") == pytest.approx(3, abs=1e-3)
    tab.drag(tab.on_timeline(10), tab.on_timeline(1))
    tab.settle()
    assert tab.positions() == [[1, 0]]


def test_statistics_are_the_simulations_and_set_its_memory(tab):
    scene = liberty.Scene(restitution=0.5)
    scene.add_plane((2, 0), (-1, 0))
    scene.add_disk((0, 0), (1, 0), radius=1)
    sim = liberty.Simulation(scene)
    tab.show(sim).type_time(1.5)
    tab.press("s")
    for name, text in (("Memory", "2 min"), ("Lookahead", "7"), ("Lookahead", "-1")):
        tab.root.get_by_role("textbox", name=name).fill(text)
        tab.press("Enter")
    assert "lookahead" in tab.message()
    assert (sim.memory, sim.lookahead) == (120, 7)
    tab.settle()
    text = tab.root.get_by_role("region", name="Statistics").inner_text()
    assert "Energy drift\n−75%" in text
    assert "Impacts in all\n1\n" in text


def test_disks_are_joined_and_bonds_cut_with_the_mouse(tab, table):
    sim = liberty.Simulation(table)
    tab.show(sim).click("Join two disks")
    tab.root.get_by_role("combobox", name="Kind of a new bond").select_option("rod")
    tab.gesture("Join two disks", (2.5, 5), (5, 8))
    apart = np.hypot(2.5, 3)
    assert np.linalg.norm(np.subtract(*sim.positions(1))) == pytest.approx(apart, rel=0.01)
    assert tab.get("p.stage.loads.hasBonds")
    tab.gesture("Cut bonds", (3, 7.5), (5, 6))
    assert [edit["do"] for edit in edits(sim)] == ["add_rod", "cut"]
    assert not tab.get("p.stage.loads.hasBonds")


def test_a_break_is_marked_on_the_timeline(tab):
    scene = liberty.Scene()
    scene.add_disk((0, 0), radius=0.1, fixed=True)
    scene.add_disk((1, 0), (1, 0), radius=0.1)
    scene.add_spring(0, 1, stiffness=1, breaks_at=0.5)
    tab.show(liberty.Simulation(scene)).rest()
    tab.settle()
    (mark,) = tab.get("p.timeline.marks")
    assert mark["time"] == pytest.approx(np.pi / 6, abs=0.05)
    for time, held in ((mark["time"] - 1e-3, True), (mark["time"], False)):
        tab.get("p.seek(arg)", time)
        tab.settle()
        assert tab.get("p.stage.loads.hasBonds") == held


def test_a_bond_that_sticky_disks_form_is_drawn_across_a_seam(tab):
    scene = liberty.Scene(periodic=(10, 4))
    scene.add_disks([(8.5, 2), (1.5, 2)], [(1, 0), (-1, 0)], radius=0.5, sticky=True)
    tab.show(liberty.Simulation(scene))
    assert not tab.get("p.stage.loads.hasBonds")
    tab.type_time(2)
    tab.settle()
    assert tab.get("p.stage.loads.hasBonds")
    tab.gesture("Cut bonds", (9.8, 2))
    assert "can't be cut" in tab.message()


def test_a_column_shows_its_weight_as_a_chain(tab):
    scene = liberty.Scene(gravity=(0, -10), restitution=0)
    scene.add_plane((0, 0), (0, 1))
    scene.add_disks([(0, 0.5), (0, 1.5), (0, 2.5)], radius=0.5)
    sim = liberty.Simulation(scene)
    sim.playhead = 10
    tab.show(sim, contacts=True)
    assert sorted(tab.contact_forces()) == pytest.approx([10, 20, 30], rel=0.02)
    assert tab.get("p.stage.loads.hasContacts")
    tab.page.mouse.click(*tab.on_stage((0, 2.5)))
    tab.settle()
    assert "in contact" in tab.root.get_by_role("region", name="Selected disk").inner_text()
