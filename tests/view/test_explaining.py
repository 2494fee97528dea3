"""Charts, ghosts, the user's own colours, and a view that keeps the action in sight."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgb
from tiers import first, slow

import liberty
from liberty import Scene, SceneError, Simulation, scenes
from liberty.view import palette


def charted(tab, name):
    tab.settle()
    return tab.get("p.charts.all[arg].values", name)


def ghosts(tab):
    return tab.get("Array.from(p.frame.ghosts.x, (_, i) => p.frame.ghosts.position(i))")


def test_a_click_on_a_chart_moves_the_playhead(page_of, table):
    tab = page_of(Simulation(table), 0, 2, charts="energy")
    plot = tab.root.locator(".lb-plot:visible").first.bounding_box()
    tab.page.mouse.click(tab.on_timeline(1.5)[0], plot["y"] + 20)
    assert tab.get("p.time") == pytest.approx(1.5, abs=0.01)


@pytest.fixture
def twins():
    sim = Simulation(scenes.gas(30))
    other = sim.copy()
    other.at(1.5).kick(3, (1e-9, 0))
    return sim, other


@pytest.mark.parametrize("is_live", [True, False])
def test_ghosts_are_the_other_run_with_its_first_difference(tab, page_of, twins, is_live):
    sim, other = twins
    tab = tab.show(sim, against=other) if is_live else page_of(sim, 0, 20, against=other)
    tab.wait("p.timeline.marks.length")
    (mark,) = tab.get("p.timeline.marks")
    assert (mark["time"], mark["label"]) == (1.5, "the two runs first differ (kick of disk 3)")
    side = sim.scene.periodic[0]
    for time in (1, 4, 19):
        tab.seek(time)
        np.testing.assert_allclose(ghosts(tab), other.positions(time), atol=1e-12)
        apart = (sim.positions(time) - other.positions(time) + side / 2) % side - side / 2
        rms = np.sqrt((apart**2).sum(axis=1).mean())
        assert charted(tab, "distance") == pytest.approx([rms], rel=1e-6, abs=1e-13)
    with_ghosts = tab.get("p.stage.canvas.toDataURL()")
    assert tab.get("(p.frame.ghosts.mode.fill(0), p.stage.draw(), p.stage.canvas.toDataURL())") != with_ghosts  # noqa: E501 # fmt: skip


def test_an_edit_of_the_other_run_renews_the_comparison(tab, twins):
    sim, other = twins
    tab.show(sim, against=other).rest()
    other.undo()
    tab.get("p.source.command({ kind: 'status' })")
    tab.root.get_by_text("the same from 0 up to").wait_for()
    assert tab.get("(p.draw(), p.timeline.marks)") == []


def test_the_distance_says_how_many_disks_it_leaves_out(tab, table):
    sim = Simulation(table)
    tab.show(sim, against=sim.copy()).gesture("Drop a disk", (7, 2))
    assert "leaving out 1 in only one of the runs" in tab.text("Distance chart", "group")


def test_a_span_may_begin_before_time_0(tab, table):
    tab.show(Simulation(table), span=(-5, 10))
    assert tab.get("[p.timeline.start, p.timeline.stop]") == [-5, 10]


@pytest.mark.parametrize("is_live", [slow(True), False])
def test_ghosts_end_where_the_other_run_does(tab, page_of, table, is_live):
    sim, other = Simulation(table), Simulation(table)
    other.at(3).add_disk((99, 0), radius=1)
    tab = tab.show(sim, against=other) if is_live else page_of(sim, 0, 9, against=other)
    for time, modes in ((5, [0, 0, 0]), (2, [1, 1, 0]), (8, [0, 0, 0])):
        tab.seek(time)
        assert tab.get("[...p.frame.ghosts.mode]") == modes
        np.testing.assert_array_equal(tab.positions(), sim.positions(time))


def test_disks_are_coloured_by_the_users_numbers(page_of, table, tmp_path):
    table.add_disk((8, 2), radius=0.5)
    sim, charges = Simulation(table), pd.Series([-2, 5, np.nan], name="charge $_$ <b>")
    colors = [palette.VALUES[0], palette.VALUES[-1], palette.THEMES["light"]["fixed"]]
    expected = 255 * np.array([to_rgb(color) for color in colors])
    tab = page_of(sim, 0, 1, color=charges)
    np.testing.assert_allclose([tab.color_at(point) for point in sim.positions(0)], expected)
    assert tab.text("Legend", "group").startswith("charge $_$ <b>\n−2\n5")

    ax = sim.plot(0, color=charges)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3]
    drawn = [pixels[int(y), int(x)] for x, y in ax.transData.transform(sim.positions(0))]
    pyplot.close(ax.figure)
    np.testing.assert_allclose(drawn, expected, atol=1)
    sim.export(
        tmp_path / "run.gif", 0, 0.1, color=[True, False, True], against=sim, follow=0, rate=1
    )


def test_a_plot_draws_ghosts_and_centres_on_a_disk(twins):
    sim, other = twins
    ax = sim.plot(15, against=other, follow=4)
    np.testing.assert_array_equal(ax.collections[-1].get_offsets(), other.positions(15))
    assert np.mean([ax.get_xlim(), ax.get_ylim()], axis=1) == pytest.approx(sim.positions(15, 4))
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"color": [1, 2, 3]}, "a number for each of 2 disks"),
        ({"color": ["red", "blue"]}, "color must hold numbers"),
        ({"charts": "energies"}, "charts must be one of"),
        ({"charts": ["distance"]}, "give against="),
        ({"against": Scene()}, "another Simulation"),
        ({"against": Simulation(Scene(dimensions=3))}, "2 dimensions"),
        ({"follow": "siter"}, "sitter"),
        ({"follow": 2}, "follow"),
    ],
)
def test_wrong_options_are_refused(table, tmp_path, options, words):
    for call in (Simulation.show, lambda sim, **o: sim.export(tmp_path / "a.html", 0, 1, **o)):
        with pytest.raises(SceneError, match=words):
            call(Simulation(table), **options)


@pytest.fixture
def throw():
    scene = Scene(gravity=(0, -9.81))
    scene.add_plane((0, 0), (0, 1))
    scene.add_disk((0, 1), (8, 12), radius=0.2, name="ball")
    return Simulation(scene)


def is_in_view(tab, point):
    stage, (x, y) = tab.root.locator(".lb-stage").bounding_box(), tab.on_stage(point)
    return 0 < x - stage["x"] < stage["width"] and 0 < y - stage["y"] < stage["height"]


@pytest.mark.parametrize("is_live", first(1, [True, False]))
def test_a_thrown_ball_is_in_view_for_the_whole_span(tab, page_of, throw, is_live):
    tab = tab.show(throw) if is_live else page_of(throw, 0, 20)
    assert all(
        is_in_view(tab, point) for point in throw.positions(np.linspace(0, 20, 50), 0).tolist()
    )


@pytest.mark.parametrize("span", [None, (0, 4)])
def test_a_throw_plays_in_real_time(tab, span):
    tab.show(Simulation(scenes.projectile()), span=span)
    assert tab.get("[p.rate, p.timeline.stop]") == [1, 4 if span else 20]


def test_a_block_that_springs_back_from_rest_plays_in_real_time(page_of):
    assert page_of(Simulation(scenes.twisted_block()), 0, 0.2).get("p.rate") == 1


def test_a_disk_is_followed_until_the_view_is_moved(page_of, throw):
    tab = page_of(throw, 0, 20)
    tab.page.mouse.click(*tab.on_stage((0, 1)))
    tab.root.get_by_role("checkbox", name="Follow").check()
    tab.settle()
    middle = tab.on_stage((0, 1))
    tab.seek(7)
    assert tab.on_stage(throw.positions(7, 0)) == pytest.approx(middle)
    assert tab.get("p.stage.circles.radius[0]") == pytest.approx(8)
    tab.root.press("f")
    tab.seek(9)
    assert tab.on_stage(throw.positions(9, 0)) != pytest.approx(middle, abs=5)
    tab = page_of(throw, 3, 20, follow="ball")
    assert tab.on_stage(throw.positions(3, 0)) == pytest.approx(middle)


def test_a_page_in_femtoseconds_with_a_field(page_of):
    scene = liberty.Scene()
    scene.add_disk((1e-10, 0), (0, 1e5), radius=1e-11)
    scene.add_attractor((0, 0), 1.0)
    tab = page_of(Simulation(scene), 0, 1e-14)
    tab.type_time("2 fs")
    tab.settle()
    assert np.array(tab.positions()[0]) * 1e10 == pytest.approx([np.cos(2), np.sin(2)], abs=1e-12)
