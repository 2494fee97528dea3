"""The view keeps the work in sight, and what it shows can be read."""

import numpy as np
import pytest
from tiers import first, slow

from liberty import Scene, Simulation, scenes
from liberty.view import palette

LANDSCAPE = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize("time", first(1, [0, 15]))
def test_a_table_whose_disks_fall_off_stays_framed(tab, time):
    scene = Scene()
    scene.at(0).add_wall((2, 2), (10, 2))
    scene.at(0).add_disks([(4, 5), (8, 5)], (3, 0), radius=0.4)
    scene.at(0).set_gravity((0, -9.81))
    sim = Simulation(scene)
    sim.playhead = time
    tab.show(sim)
    for _ in range(2):
        assert tab.on_stage((10, 2))[0] - tab.on_stage((2, 2))[0] > 150
        tab.seek(19)
        tab.click("Fit the scene")


@pytest.mark.parametrize("control", first(1, ["Restitution slider", "Playback rate"]))
def test_space_and_undo_work_after_a_click_on_a_control(tab, table, control):
    sim = Simulation(table)
    tab.show(sim).gesture("Drop a disk", (7, 2))
    tab.press("e")
    element = tab.root.get_by_label(control, exact=True)
    if "slider" in control:
        element.click()
    else:
        element.focus()
        element.select_option(index=5)
    tab.settle()
    count = len(sim.scene.to_dict()["edits"])
    tab.press("Control+z", "Space")
    tab.settle()
    assert (len(sim.scene.to_dict()["edits"]), tab.get("p.playing")) == (count - 1, True)


@pytest.mark.parametrize("charts", [slow(["energy"]), ["energy", "momentum", "position", "speed"]])
def test_play_stays_on_a_phone_that_lies_on_its_side(new_tab, table, tmp_path, charts):
    Simulation(table).export(tmp_path / "run.html", 0, 5, charts=charts)
    tab = new_tab(**LANDSCAPE).open(tmp_path / "run.html")
    play = tab.root.get_by_role("button", name="Play", exact=True).bounding_box()
    assert play["y"] + play["height"] <= 390
    tab.touch("touchStart", (400, 320))
    for y in range(300, 0, -20):
        tab.touch("touchMove", (400, y))
    tab.touch("touchEnd")
    tab.wait("p.charts.element.getBoundingClientRect().bottom <= p.transport.element.getBoundingClientRect().top + 1")  # noqa: E501 # fmt: skip


def test_the_legend_explains_apparatus(page_of):
    scene = Scene()
    scene.add_plane((0, 9), (0, -1), mass=5)
    for x, own in enumerate(
        [{"temperature": 3}, {"temperature": 1}, {"passes": "vx > 0"}, {"absorbs": True}]
    ):
        scene.add_wall((x, 0), (x, 5), **own)
    scene.add_gate((6, 0), (6, 5))
    scene.add_disk((8, 1), radius=0.3)
    legend = page_of(Simulation(scene), 0, 1).text("Legend", "group")
    for words in (
        "piston",
        "hot wall",
        "cold wall",
        "lets some disks through",
        "absorbing",
        "gate",
    ):
        assert words in legend


@pytest.mark.parametrize("theme", first(1, ["light", "dark"]))
def test_a_slack_bond_shows_on_the_table_and_on_its_disks(new_tab, tmp_path, theme):
    scene = Scene()
    scene.add_disks([(0, 0), (4, 0)], radius=1, color=["#ffbd45", "#c3cad8"])
    scene.add_rod(0, 1)
    Simulation(scene).export(tmp_path / "run.html", 0, 1, theme=theme)
    tab = new_tab(device_scale_factor=3).open(tmp_path / "run.html")
    for x in (0.5, 2, 3.5):
        column, row = (int(3 * pixel) for pixel in tab.on_stage((x, 0)))
        assert np.ptp(palette.lightness(tab.pixels()[row - 20 : row + 20, column] / 255)) > 0.4


def test_fit_leaves_the_colour_scale(page_of):
    tab = page_of(Simulation(scenes.pool_shot()), 0, 12, color="speed")
    tab.seek(3)
    scale = tab.text("Legend", "group").split("grid")[0]
    tab.press("f")
    assert tab.text("Legend", "group").split("grid")[0] == scale


@pytest.mark.parametrize("way", first(1, ["key", "tap", "legend"]))
def test_the_first_difference_is_reached_and_picks_its_disk(new_tab, tmp_path, way):
    sim = Simulation(scenes.gas(30))
    other = sim.copy()
    other.at(1.5).kick(3, (1e-9, 0))
    sim.export(tmp_path / "run.html", 0, 20, against=other)
    tab = new_tab(has_touch=True).open(tmp_path / "run.html")
    x, y = tab.on_timeline(1.5)
    if way == "key":
        tab.press(".")
    elif way == "tap":
        tab.page.touchscreen.tap(x + 14, y - 8)
    else:
        tab.click("Go to the first difference")
    tab.settle()
    assert tab.get("[p.time, p.selected]") == [1.5, 3]


@pytest.mark.parametrize("is_live", first(1, [True, False]))
def test_ghosts_are_unlike_impact_rings_and_say_why_they_end(tab, page_of, crushed, is_live):
    scene = Scene()
    scene.add_disk((3, 0), radius=0.5)
    sim, options = Simulation(scene), {"against": Simulation(crushed), "bounds": ((0, -1), (4, 1))}
    tab = tab.show(sim, **options) if is_live else page_of(sim, 0, 5, **options)
    pixels, ring = tab.pixels(), np.linspace(0, 2 * np.pi, 400)
    around = (tab.on_stage((1.5, 0))[0] - (center := tab.on_stage((1, 0)))[0]) * np.exp(1j * ring)
    seen = pixels[(center[1] + around.imag).astype(int), (center[0] + around.real).astype(int)]
    assert 0.3 < (seen[:, 1] - seen[:, 0] > 50).mean() < 0.8  # green, in dashes
    tab.seek(4)
    legend = tab.text("Legend", "group")
    assert "has stopped" in legend
    assert "disk 0" in legend


def test_a_slab_has_numbers_and_says_what_it_hides(page_of):
    sim = Simulation(scenes.gas(100, 0.2, dimensions=3))
    tab = page_of(sim, 0, 1, slab=("z", 1, 3))
    tab.press("l")
    place = tab.root.get_by_role("textbox", name="Its place")
    tab.settle()
    assert place.input_value() == "2"
    place.fill("2.5")
    tab.press("Enter")
    hidden = (np.abs(sim.positions(0)[:, 2] - 2.5) > 1).sum()
    assert f"{hidden} of 100 spheres are hidden" in tab.text("Legend", "group")


def test_keys_orbit_and_the_ring_shows_among_spheres_of_its_own_colour(page_of):
    scene = Scene(dimensions=3)
    scene.add_spheres(
        [(0, 0, 0), (-9, 0, 0)], radius=[1, 5], color=palette.THEMES["light"]["accent"]
    )
    tab = page_of(Simulation(scene), 0, 1, view=(0, 0))
    before = tab.pixels()
    tab.get("(p.selected = 0)")
    assert (np.abs(tab.pixels() - before).max(axis=2) > 120).sum() > 300
    tab.press("6", "8")
    azimuth, elevation = tab.get("p.stage.camera.view")
    assert azimuth != 0 != elevation


def test_the_clock_tells_neighbouring_impacts_apart(page_of):
    sim = Simulation(scenes.pi_blocks())
    times = sim.impacts(0, 8)["time"]
    tab, shown = page_of(sim, 0, 8), []
    tab.seek(float(times[np.diff(times).argmin() - 3]))
    for _ in range(6):
        tab.press("Shift+ArrowRight")
        tab.settle()
        shown.append(float(tab.get("p.transport.clock.value")))
    assert (np.diff(shown) > 0).all()
    tab.type_time("1.96261")
    tab.settle()
    assert float(tab.get("p.transport.clock.value")) == 1.96261


def test_spokes_appear_when_friction_is_turned_on(tab, table):
    tab.show(Simulation(table)).click("Restitution, friction, gravity and drag")
    assert tab.color_at((5.4, 8)) == (0, 0, 255)
    tab.root.get_by_role("textbox", name="Friction").fill("0.3")
    tab.press("Enter")
    assert tab.color_at((5.4, 8))[0] > 80
