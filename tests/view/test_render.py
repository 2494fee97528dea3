"""Raw frames, against the areas and centres of the shapes that they show."""

import math

import matplotlib
import matplotlib.figure
import numpy as np
import pytest
from pytest import approx

from liberty import Scene, SceneError, Simulation, scenes

UNIT = ((0, 0), (1, 1))


def black(position, radius, velocity=None):
    scene = Scene(dimensions=len(position))
    scene.add_disk(position, velocity, radius=radius, color="black")
    return Simulation(scene)


def blot(cover):
    """The area in pixels, and the centroid's column and row, counted from the top left corner."""
    rows, columns = np.indices(cover.shape) + 0.5
    return cover.sum(), np.array([(cover * columns).sum(), (cover * rows).sum()]) / cover.sum()


def ink(frame):
    return 1 - frame[..., 0] / 255


@pytest.mark.parametrize(("width", "height"), [(256, 256), (301, 97), (64, 200), (2000, 1999)])
@pytest.mark.parametrize("radius", [0.03, 0.2])
def test_a_disk_has_its_area_and_its_place_to_a_fraction_of_a_pixel(width, height, radius):
    x, y = -0.3137, 2.7219
    frame = black((x, y), radius).render(0, width=width, height=height, bounds=((-1, 2), (0.5, 3)))
    assert (frame.shape, frame.dtype) == ((height, width, 3), np.uint8)
    area, centroid = blot(ink(frame))
    assert area == approx(math.pi * radius**2 * width / 1.5 * height, rel=0.02)
    assert centroid == approx([(x + 1) / 1.5 * width, (3 - y) * height], abs=0.02)


def test_a_tiny_disk_keeps_its_size_and_a_point_can_be_seen():
    tiny, point = (black((0.5, 0.5), r).render(0, width=256, bounds=UNIT) for r in (0.002, 0))
    assert ink(tiny).sum() == approx(math.pi * (0.002 * 256) ** 2, rel=0.15)
    assert ink(point).max() == 1


def test_many_times_come_in_their_order_with_the_radii_of_each():
    sim = black((0.2, 0.5), 0.1, (0.1, 0))
    sim.at(2).set_disk(0, radius=0.2)
    frames = sim.render([3, 0, 1], width=200, bounds=UNIT)
    assert sim.playhead == 1
    for frame, (x, radius) in zip(frames, [(100, 40), (40, 20), (60, 20)], strict=True):
        area, centroid = blot(ink(frame))
        assert (area, *centroid) == approx((math.pi * radius**2, x, 100), rel=0.005)
    assert sim.render([], width=8, height=4).shape == (0, 4, 8, 3)


def test_all_times_of_a_call_share_one_colour_scale():
    sim = black((0.5, 0.5), 0.4, (0.001, 0))
    sim.at(1).kick(0, (0.009, 0))
    options = {"width": 16, "bounds": UNIT, "color": "speed"}
    slow, fast = sim.render([0, 1], **options)[:, 8, 8].tolist()
    assert slow != fast == sim.render(1, **options)[8, 8].tolist()


def test_in_space_the_projection_of_the_bounds_fills_the_frame():
    sim, bounds = black((0.5, 1.25, 0.75), 0.2), ((0, 0, 0), (1, 2, 1))
    frame = sim.render(0, width=400, bounds=bounds, view=(0, 0))
    area, centroid = blot((frame[..., 0] < 200).astype(float))
    assert frame.shape == (200, 400, 3)
    assert (area, *centroid) == approx((math.pi * 40**2, 250, 50), rel=0.02)


def test_by_default_a_box_fills_the_frame():
    scene = Scene()
    scene.add_box((0, 0), (4, 2))
    scene.add_disk((1, 1.5), radius=0.25, color="#00ff00")
    frame = Simulation(scene).render(0)
    assert frame.shape == (256, 512, 3)
    assert blot((frame == (0, 255, 0)).all(axis=2))[1] == approx([128, 64], abs=0.1)
    assert Simulation(scene).render(0, height=10).shape == (10, 20, 3)
    square = Simulation(scene).render(0, width=512, height=512)  # it is widened, not stretched
    assert blot((square == (0, 255, 0)).all(axis=2))[1] == approx([128, 192], abs=0.1)


def test_the_users_matplotlib_settings_change_no_pixel():
    sim, options = Simulation(scenes.double_pendulum()), {"width": 128, "trails": 1}
    usual = sim.render(1, **options)
    settings = {"patch.antialiased": False, "lines.antialiased": False, "text.usetex": True}
    settings |= {"path.sketch": (5, 20, 2), "figure.autolayout": True, "figure.frameon": False}
    with matplotlib.rc_context(settings):
        assert np.array_equal(sim.render(1, **options), usual)
        assert not matplotlib.rcParams["patch.antialiased"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"width": 0}, "width must be a whole number"),
        ({"height": 10**6}, "height must be a whole number"),
        ({"width": 12.5}, "width must be a whole number"),
        ({"bounds": (0, 1)}, "bounds"),
        ({"bounds": ((0, 0), (1, 1e-6)), "width": 64, "height": 64}, "stretched"),
        ({"legend": True}, "no legend"),
        ({"widht": 64}, 'did you mean "width"'),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(SceneError, match=words):
        black((0, 0), 1).render(0, **options)


def test_too_many_pixels_are_refused_before_anything_is_computed():
    sim = Simulation(scenes.gas(100))
    with pytest.raises(SceneError, match="100,000 frames of 8000 × 8000"):
        sim.render(np.arange(1e5), width=8000)
    assert (sim.stats.impacts, sim.playhead) == (0, 0)


def test_a_plot_shows_a_disk_as_it_is_at_that_time():
    scene = Scene()
    scene.add_disk((0.5, 0.5), radius=0.1)
    scene.at(1).set_disk(0, radius=0.3, fixed=True)
    before, after = (
        Simulation(scene).plot(t, matplotlib.figure.Figure().subplots()).collections[0]
        for t in (0, 1)
    )
    assert (before.get_widths(), after.get_widths()) == (approx([0.2]), approx([0.6]))
    assert matplotlib.colors.to_hex(after.get_facecolor()[0]) == "#8691a4"
