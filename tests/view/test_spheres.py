"""Spheres in plots, movies and the player."""

import io

import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

import liberty

FROM_ABOVE, FROM_BELOW = (-90, 90), (-90, -90)


@pytest.fixture
def sim():
    """Red lies straight above blue, which moves."""
    scene = liberty.Scene(dimensions=3)
    scene.add_box((0, 0, 0), (10, 10, 10))
    scene.add_sphere((5, 5, 8), radius=1, name="red", color="#ff0000")
    scene.add_sphere((5, 5, 2), (0, 0, 0.25), radius=1, name="blue", color="#0000ff")
    return liberty.Simulation(scene)


def hue(pixel):
    red, green, blue = map(int, pixel[:3])
    return "red" if red > green + 60 else "blue" if blue > green + 60 else None


@pytest.mark.parametrize(
    ("options", "seen"),
    [
        ({"view": FROM_ABOVE}, "red"),
        ({"view": FROM_BELOW}, "blue"),
        ({"view": FROM_ABOVE, "slab": ("z", 0, 5)}, "blue"),
        ({"view": FROM_ABOVE, "slab": ("x", 0, 1)}, None),
    ],
)
def test_a_plot_shows_the_nearest_sphere_of_the_slab(sim, options, seen):
    ax = sim.plot(1, legend=False, **options)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    x, y = ax.transAxes.transform((0.5, 0.5))
    pyplot.close(ax.figure)
    assert hue(pixels[len(pixels) - int(y), int(x)]) == seen


def test_a_movie_shows_a_sphere_move(sim, tmp_path):
    sim.export(tmp_path / "run.gif", 0, 12, rate=12, fps=3, width=200, view=(-90, 0), legend=False)
    heights = []
    with Image.open(tmp_path / "run.gif") as movie:
        for frame in range(3):
            movie.seek(frame)
            pixels = np.asarray(movie.convert("RGB"), int)
            heights.append(np.argwhere(pixels[..., 2] > pixels[..., 1] + 100)[:, 0].mean())
    assert heights[0] > heights[1] + 10 > heights[2] + 20


@pytest.mark.parametrize("options", [{"view": (1, 2, 3)}, {"slab": ("w", 0, 1)}, {"slab": 3}])
def test_bad_options_are_named(sim, options):
    with pytest.raises(liberty.SceneError, match=next(iter(options))):
        sim.plot(0, **options)


def pixel_of(tab, point):
    box = tab.root.locator(".lb-stage").bounding_box()
    return tuple(np.add(tab.get("p.stage.camera.pixel(arg)", point), (box["x"], box["y"])).tolist())


def hue_at(tab, point):
    tab.settle()
    return hue(Image.open(io.BytesIO(tab.page.screenshot())).getpixel(pixel_of(tab, point)))


def test_the_player_orbits_pans_zooms_and_picks_the_nearest(tab, sim):
    tab.show(sim, view=FROM_ABOVE)
    middle = pixel_of(tab, [5, 5, 5])
    for name, up in (("red", 0), ("blue", 2000)):
        tab.drag(middle, (middle[0], middle[1] - up))
        assert hue_at(tab, [5, 5, 5]) == name
        tab.page.mouse.click(*middle)
        tab.settle()
        assert name in tab.root.get_by_role("region", name="Selected disk").inner_text()
    tab.page.keyboard.down("Shift")
    tab.drag(middle, (middle[0] + 40, middle[1]))
    tab.page.keyboard.up("Shift")
    assert pixel_of(tab, [5, 5, 5]) == pytest.approx((middle[0] + 40, middle[1]), abs=1)
    scale = tab.get("p.stage.camera.scale")
    tab.press("+")
    assert tab.get("p.stage.camera.scale") > scale


def test_the_player_cuts_a_slab(tab, sim):
    tab.show(sim, view=FROM_ABOVE)
    tab.root.locator(".lb-stage").click(position={"x": 90, "y": 90})
    tab.press("l")
    tab.root.get_by_role("combobox", name="Slab across").select_option("z")
    assert hue_at(tab, [5, 5, 5]) is None
    tab.root.get_by_role("slider", name="Its place").fill("0.2")
    assert hue_at(tab, [5, 5, 5]) == "blue"


def test_a_page_has_the_places_of_the_run(tab, tmp_path):
    sim = liberty.Simulation(liberty.scenes.pour(12, dimensions=3))
    sim.export(tmp_path / "run.html", 0, 2)
    tab.open(tmp_path / "run.html")
    for time in (0.2, 0.77, 1.9):
        tab.type_time(time)
        tab.settle()
        drawn = tab.get("Array.from(p.frame.mode, (_, disk) => p.frame.position(disk))")
        np.testing.assert_allclose(drawn, sim.positions(time), atol=1e-12)
