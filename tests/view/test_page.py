"""The exported page, in a browser with no network."""

import numpy as np
import pytest
from tiers import first, slow

import liberty


def test_it_loads_nothing_but_itself(page_of, table):
    tab = page_of(liberty.Simulation(table), 0, 20)
    assert [url for url in tab.requests if not url.startswith(("data:", "blob:"))] == [tab.page.url]
    assert tab.root.get_by_role("toolbar").count() == 0


def test_the_pixels_show_the_disk_where_it_is(new_tab, table, tmp_path):
    liberty.Simulation(table).export(tmp_path / "run.html", 0, 20, legend=False)
    tab = new_tab(device_scale_factor=2).open(tmp_path / "run.html")
    tab.type_time(2)
    assert tab.color_at((6.5, 5)) == tab.color_at((6.95, 5)) == (255, 0, 0)
    assert tab.color_at((7.05, 5.1)) == tab.color_at((2.5, 5.1)) == (255, 255, 255)
    assert tab.get("p.stage.canvas.width / p.stage.canvas.clientWidth") == 2


def test_apparatus_is_drawn_in_its_place_and_colour(new_tab, rig, tmp_path):
    scene, colors = rig
    liberty.Simulation(scene).export(tmp_path / "run.html", 0, 3)
    tab = new_tab(device_scale_factor=3).open(tmp_path / "run.html")
    tab.type_time(2)
    for point, color in colors.items():
        assert tab.color_at(point) == pytest.approx(color, abs=16), point


def test_it_evaluates_series(page_of):
    scene = liberty.Scene((0, -1))
    scene.add_disks([(1, 0), (9, 1)], [(0, 1), (0, 0)], radius=0.1)
    scene.add_wall((8, 0.9), (10, 0.9))
    scene.add_field(force=("-2*x", "1"), disks=0)
    scene.add_field(force=(0, "-y"), disks=1)
    sim = liberty.Simulation(scene)
    tab = page_of(sim, 0, 9, forces=True)
    tab.type_time(7.3)
    tab.settle()
    x, y = sim.positions(7.3, 0)
    assert tab.get("[p.frame.x[0], p.frame.y[0]]") == pytest.approx([x, y], abs=1e-13)


def test_a_throw_is_framed_whole(page_of):
    tab = page_of(liberty.Simulation(liberty.scenes.projectile()), 0, 4)
    assert tab.get("p.source.setup.bounds")[2] > 60
    assert tab.get("p.rate") == 1


def test_it_plays_both_ways_and_stops_at_the_ends(page_of, table):
    tab = page_of(liberty.Simulation(table), 1, 3, rate=4)
    tab.press("Space")
    tab.wait("p.time > 1 && !p.playing")
    assert tab.get("p.time") == 3
    tab.press("r", "Space")
    tab.wait("p.time < 3 && !p.playing")
    assert tab.get("p.time") == 1


def test_dragging_and_keys_move_the_playhead(page_of, table):
    tab = page_of(liberty.Simulation(table), 0, 20)
    tab.drag(tab.on_timeline(1), tab.on_timeline(6))
    assert tab.get("p.time") == pytest.approx(6, abs=0.05)
    steps = {
        "Shift+ArrowRight": 8, "Shift+ArrowLeft": 3.5, "PageUp": 4.5, "ArrowLeft": 4.5 - 1 / 30,
        "End": 20, "Home": 0, "ArrowRight": 1 / 30,
    }  # fmt: skip
    for key, time in steps.items():
        tab.press(key)
        tab.settle()
        assert float(tab.root.get_by_role("slider").get_attribute("aria-valuenow")) == time
    tab.press("ArrowUp", "]")
    assert tab.get("[p.rate, p.timeline.length]") == [2, 10]


@pytest.mark.parametrize(
    ("text", "time"),
    [
        slow("1e1", 10),
        ("0:12.5", 12.5),
        slow("250 ms", 0.25),
        ("2.5 ps", 2.5e-12),
        slow("7fs", 7e-15),
    ],
)
def test_a_time_can_be_typed(page_of, table, text, time):
    tab = page_of(liberty.Simulation(table), 0, 20)
    tab.type_time(text)
    assert tab.get("p.time") == time
    tab.type_time("soon")
    assert "not a time" in tab.message()
    assert tab.get("p.time") == time


def test_the_view_pans_zooms_and_fits(page_of, table):
    tab = page_of(liberty.Simulation(table), 0, 1)
    corner, center = tab.on_stage((0, 0)), tab.on_stage((5, 5))
    tab.drag(center, (center[0] + 40, center[1] - 30))
    assert tab.on_stage((0, 0)) == pytest.approx((corner[0] + 40, corner[1] - 30), abs=1)
    tab.page.mouse.wheel(0, -300)
    tab.wait("p.stage.camera.scale > 70")
    assert tab.on_stage((5, 5)) == pytest.approx((center[0] + 40, center[1] - 30), abs=1)
    tab.press("f")
    assert tab.on_stage((0, 0)) == pytest.approx(corner)


def test_a_click_shows_the_disks_polynomial(page_of):
    scene = liberty.Scene(gravity=(0, -2))
    scene.add_box((0, 0), (10, 10))
    scene.add_disk((1, 8), (3, 0.5), radius=0.5, name="ball")
    tab = page_of(liberty.Simulation(scene), 0, 2)
    tab.type_time(1)
    tab.settle()
    tab.page.mouse.click(*tab.on_stage((4, 7.5)))
    tab.settle()
    text = tab.root.get_by_role("region", name="Selected disk").inner_text().replace("\xa0", " ")
    for line in ("ball (disk 0)", "4, 7.5", "3, −1.5", "x = 1 + 3 τ", "y = 8 + 0.5 τ − 1 τ²"):
        assert line in text


def test_markup_in_names_colours_and_titles_stays_text(page_of):
    name, color = "</script><script>alert(1)</script>", '"><img src=x onerror=alert(2)>'
    scene = liberty.Scene()
    scene.add_disk((0, 0), radius=1, name=name, color=color)
    scene.at(0.5).kick(0, (1, 0))
    tab = page_of(liberty.Simulation(scene), 0, 1, title=f"</title>{name} $script")
    tab.page.mouse.click(*tab.on_stage((0, 0)))
    tab.settle()
    text = tab.root.get_by_role("region", name="Selected disk").inner_text()
    assert name in text
    assert color in text
    assert tab.page.title() == f"</title>{name} $script"
    assert tab.page.locator("img, .lb-player script").count() == 0


def test_every_control_has_a_name_and_a_tooltip(tab, table):
    tab.show(liberty.Simulation(table))
    controls = tab.root.locator("button, input, select, [role=slider]")
    labels = controls.evaluate_all("(all) => all.map((e) => [e.ariaLabel, e.title])")
    assert len(labels) > 40
    assert [pair for pair in labels if not all(pair)] == []


@pytest.mark.parametrize("scheme", first(1, ["light", "dark"]))
def test_it_fits_a_phone_in_either_theme(new_tab, table, scheme):
    tab = new_tab(viewport={"width": 360, "height": 700}, color_scheme=scheme)
    tab.show(liberty.Simulation(table))
    assert tab.root.get_attribute("data-theme") == scheme
    assert (sum(tab.color_at((3.3, 7.3))) < 100) == (scheme == "dark")
    edges = tab.root.locator("button:visible, input:visible").evaluate_all(
        "(all) => all.map((e) => e.getBoundingClientRect().right)"
    )
    assert max(edges) <= 360


def test_each_layer_changes_the_picture(page_of):
    scene = liberty.scenes.gas(12, seed=1)
    scene.at(0).set_force(0, (1, 0))
    tab = page_of(liberty.Simulation(scene), 0, 10, impacts=False)
    tab.type_time(5)
    tab.press("Shift+ArrowRight", "l")
    seen = {tab.get("(p.draw(), p.stage.canvas.toDataURL())")}
    layers = ["Trails", "Velocities", "Forces", "Spin", "Impact points", "Periodic images"]
    for layer in layers:
        tab.root.get_by_role("checkbox", name=layer).check()
        seen.add(tab.get("(p.draw(), p.stage.canvas.toDataURL())"))
    for by in ("speed", "mass"):
        tab.root.get_by_role("combobox", name="Colour").select_option(by)
        seen.add(tab.get("(p.draw(), p.stage.canvas.toDataURL())"))
        assert by in tab.root.get_by_role("group", name="Legend").inner_text()
    assert len(seen) == len(layers) + 3


def test_a_page_that_is_too_big_holds_true_frames_and_says_so(page_of):
    sim = liberty.Simulation(liberty.scenes.gas(100, packing=0.5))
    with pytest.warns(UserWarning, match="sampled down"):
        tab = page_of(sim, 0, 100, max_bytes=300_000)
    assert "sampled down" in tab.root.inner_text()
    assert tab.get("p.source.library.bytes") <= 300_000
    tab.type_time(41.3)
    tab.settle()
    shown = tab.get("p.frame.time")
    assert 38 < shown <= 41.3
    np.testing.assert_array_equal(tab.positions(), sim.positions(shown))


@pytest.mark.filterwarnings("ignore:.*sampled down")
def test_a_page_ends_at_a_stall_and_shows_it(page_of, crushed):
    with pytest.warns(UserWarning, match="ends early"):
        tab = page_of(liberty.Simulation(crushed), 0, 10)
    assert "disk 0" in tab.message()
    tab.press("End")
    assert tab.get("p.time") == pytest.approx(3, abs=1e-3)
    tab.type_time(1)
    tab.settle()
    assert tab.positions() == [[1, 0]]


def test_a_page_shows_disks_come_and_go_and_times_before_zero(page_of, table):
    table.at(2).add_disk((5, 2), radius=0.3)
    table.at(4).remove("sitter")
    sim = liberty.Simulation(table)
    tab = page_of(sim, -6, 6)
    for time in (-6, -1.5, 0, np.nextafter(2, 0), 2, 3.9, 4, 6):
        tab.get("p.seek(arg)", float(time))
        tab.settle()
        np.testing.assert_allclose(tab.positions(), sim.positions(time), atol=1e-12)
