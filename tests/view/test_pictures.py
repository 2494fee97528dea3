"""Plots, pictures and movies, checked by their pixels."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgb
from PIL import Image

import liberty
from liberty.scenes._catalog import READY
from liberty.view import palette
from liberty.view.pictures import shapes

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
EVERY_LAYER = dict.fromkeys(["velocities", "forces", "spin", "impacts", "contacts", "images"], True)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def color_at(ax, point):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    x, y = ax.transData.transform(point)
    return tuple(pixels[len(pixels) - 1 - int(y), int(x), :3].tolist())


def as_bytes(color):
    return pytest.approx([255 * channel for channel in to_rgb(color)], abs=12)


def center_of(image, color):
    distance = np.abs(np.asarray(image.convert("RGB")).astype(int) - color).sum(axis=2)
    return np.argwhere(distance < 90).mean(axis=0)[::-1]


def test_a_plot_has_each_disk_in_its_place_size_and_colour(table):
    ax = liberty.Simulation(table).plot(2)
    assert color_at(ax, (6.5, 5)) == color_at(ax, (6.5, 5.45)) == RED
    assert color_at(ax, (5.65, 8)) == BLUE
    assert color_at(ax, (6.5, 5.56)) == color_at(ax, (2.5, 5)) == WHITE


def test_a_plot_goes_into_given_axes_and_under_what_the_user_adds(table):
    _, (left, right) = pyplot.subplots(1, 2)
    assert liberty.Simulation(table).plot(0, right) is right
    right.scatter([5], [8], color="#00ff00")
    assert color_at(right, (5, 8)) == (0, 255, 0)
    assert not left.collections


def test_a_disk_on_a_seam_shows_at_both_sides():
    scene = liberty.Scene(periodic=(10, 6))
    scene.add_disk((0.2, 3), radius=1, color="red")
    ax = liberty.Simulation(scene).plot(0)
    assert color_at(ax, (0.5, 3)) == color_at(ax, (9.6, 3)) == RED


def test_a_piston_is_drawn_where_it_has_got_to(crushed):
    ax = liberty.Simulation(crushed).plot(2, bounds=((-1, -2), (5, 2)))
    assert color_at(ax, (1.9, 1)) == WHITE
    assert color_at(ax, (2.1, 1)) == as_bytes(palette.THEMES["light"]["outside"]) != WHITE


def test_apparatus_is_drawn_in_its_place_and_colour(rig):
    scene, colors = rig
    ax = liberty.Simulation(scene).plot(2)
    ax.figure.set_dpi(300)
    assert {point: color_at(ax, point) for point in colors} == colors


def test_colours_follow_speed_and_mass(table):
    sim = liberty.Simulation(table)
    ax = sim.plot(0, color="speed")
    assert color_at(ax, (5, 8)) == as_bytes(palette.SPEED[0])
    assert color_at(ax, (2.5, 5)) == as_bytes(palette.SPEED[-1])
    assert color_at(sim.plot(0, color="mass"), (5, 8)) == as_bytes(palette.MASS[-1])


def test_bonds_are_red_when_pulled_and_blue_when_pushed():
    scene = liberty.Scene()
    scene.add_disks([(0, 0), (1, 0), (0, 1), (1, 1)], radius=0.46, color="white")
    scene.add_spring(0, 1, stiffness=2, length=0.5)
    scene.add_spring(2, 3, stiffness=2, length=1.5)
    ax = liberty.Simulation(scene).plot(0)
    ax.figure.set_dpi(300)
    assert color_at(ax, (0.25, 0)) == as_bytes(palette.TENSION)
    assert color_at(ax, (0.25, 1)) == as_bytes(palette.COMPRESSION)


def test_a_solids_pixels_take_the_colour_of_the_nearest_disk():
    scene = liberty.Scene()
    scene.add_disks([(0, 0), (1, 0)], radius=1, color=["red", "blue"])
    scene.add_rod(0, 1)
    ax = liberty.Simulation(scene).plot(0, sleep=False)
    (red, _, no_blue), (no_red, _, blue) = color_at(ax, (0.45, 0.4)), color_at(ax, (0.55, 0.4))
    assert min(red, blue) > 200
    assert no_blue == no_red == 0


def test_cells_agree_with_a_search_for_the_nearest_centre():
    centers = np.random.default_rng(0).uniform(0, 5, (60, 2))
    corners = shapes.nearest_cells(centers, np.full(60, 0.6))
    own = np.linalg.norm(corners - centers[:, None], axis=2)
    distances = np.linalg.norm(corners[:, :, None] - centers, axis=3)
    distances[np.arange(60), :, np.arange(60)] = np.inf
    np.testing.assert_allclose(own, np.minimum(distances.min(axis=2), 0.6), atol=1e-9)


@pytest.mark.parametrize("name", READY)
def test_every_ready_scene_draws_with_every_layer(name):
    ax = liberty.Simulation(READY[name].build()).plot(0.1, trails=0.1, **EVERY_LAYER)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[..., :3].astype(int)
    assert (np.ptp(pixels, axis=2) > 80).sum() > 50


def test_an_empty_scene_draws_in_every_format(tmp_path):
    sim = liberty.Simulation(liberty.Scene())
    for suffix in (".png", ".svg", ".gif", ".html"):
        sim.export(tmp_path / f"empty{suffix}", 0, 0.002, **EVERY_LAYER, **({"rate": 1} if suffix == ".gif" else {}))  # noqa: E501 # fmt: skip
    assert len(list(tmp_path.iterdir())) == 4


def test_a_picture_shows_the_end_of_its_span(table, tmp_path):
    sim = liberty.Simulation(table)
    sim.export(tmp_path / "end.PNG", 0, 1.25, width=300, height=333, trails=0)
    image = Image.open(tmp_path / "end.PNG")
    assert image.size == (300, 333)
    assert center_of(image, RED)[0] == pytest.approx(center_of(image, BLUE)[0], abs=1)
    assert sim.playhead == 0


def test_an_svg_is_well_formed_and_the_same_each_time(table, tmp_path):
    for name in "ab":
        liberty.Simulation(table).export(tmp_path / f"{name}.svg", 0, 5, title="<a & $b$>")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_a_gif_has_evenly_spaced_frames(table, tmp_path):
    liberty.Simulation(table).export(tmp_path / "run.gif", 0, 2, fps=3, width=240)
    with Image.open(tmp_path / "run.gif") as gif:
        places, length = [], 0
        for frame in range(gif.n_frames):
            gif.seek(frame)
            places.append(center_of(gif, RED)[0])
            length += gif.info["duration"]
    assert length == 2000
    assert np.diff(places) == pytest.approx([240 / 10.5 * 2 / 3] * 5, abs=1)


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg on the PATH")
def test_an_mp4_has_the_frames_asked_for(table, tmp_path):
    liberty.Simulation(table).export(tmp_path / "run.mp4", 0, 4, fps=5, rate=2, width=201)
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", tmp_path / "run.mp4"]
    (stream,) = json.loads(subprocess.check_output(command))["streams"]
    assert (stream["nb_frames"], stream["width"], stream["pix_fmt"]) == ("10", 200, "yuv420p")


def test_an_mp4_without_ffmpeg_says_what_to_do(table, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(liberty.LibertyError, match=r"ffmpeg.*install it, or export a \.gif"):
        liberty.Simulation(table).export(tmp_path / "run.mp4", 0, 1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "span", "options", "words"),
    [
        ("a.png", (0, 1), {"colour": "speed"}, 'did you mean "color"'),
        ("a.png", (0, 1), {"color": "red"}, 'one of "speed"'),
        ("a.png", (0, 1), {"trails": True}, "the time that a trail covers"),
        ("a.png", (0, 1), {"bounds": (0, 0, 1, 1)}, "bounds must be"),
        ("a.png", (0, 1), {"width": 10**6}, "width must be"),
        ("a.gif", (1, 1), {}, "stop must be after start"),
        ("a.gif", (0, float("nan")), {}, "stop must be .*finite"),
        ("a.gif", (0, 1), {"rate": 0}, "rate"),
        ("a.gif", (0, 1000), {"rate": 1}, "too big; raise rate"),
        ("a.html", (0, 100), {"max_bytes": 100}, "raise max_bytes"),
    ],
)
def test_a_refused_export_leaves_the_old_file(table, tmp_path, name, span, options, words):
    (tmp_path / name).write_text("old")
    with pytest.raises(liberty.LibertyError, match=words):
        liberty.Simulation(table).export(tmp_path / name, *span, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_widget_carries_a_picture_and_checks_its_time(table):
    sim = liberty.Simulation(table)
    player = sim.show()
    assert "image/png" in player._repr_mimebundle_()[0]
    player.time = 4
    assert sim.playhead == 4
    with pytest.raises(liberty.TimeError):
        player.time = float("nan")
    assert player.time == 4
    player.close()


@pytest.mark.skipif(os.name != "posix", reason="stands in for ffmpeg with a shell script")
@pytest.mark.parametrize("encoder", ["libopenh264", "mpeg4"])
def test_an_mp4_is_h264_or_refused(table, tmp_path, monkeypatch, encoder):
    script = f'[ "$2" = -encoders ] && echo " V....D {encoder} x" || echo "$@" > {tmp_path}/asked'
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    if encoder == "mpeg4":
        with pytest.raises(liberty.LibertyError, match=r"no H\.264 encoder"):
            liberty.Simulation(table).export(tmp_path / "run.mp4", 0, 1, fps=1)
    else:
        liberty.Simulation(table).export(tmp_path / "run.mp4", 0, 1, fps=1)
        assert "-c:v libopenh264" in (tmp_path / "asked").read_text()


@pytest.mark.parametrize("suffix", [".png", ".svg", ".gif"])
def test_pictures_are_the_same_for_one_who_sets_text_with_latex(table, tmp_path, suffix):
    sim, options = (
        liberty.Simulation(table),
        {"title": "50% of a_b", "color": "speed", "width": 200},
    )
    options |= {"rate": 1} if suffix == ".gif" else {}
    sim.export(tmp_path / f"plain{suffix}", 0, 0.1, **options)
    with pyplot.rc_context({"text.usetex": True}):
        sim.export(tmp_path / f"latex{suffix}", 0, 0.1, **options)
        sim.show().close()
    assert (tmp_path / f"latex{suffix}").read_bytes() == (tmp_path / f"plain{suffix}").read_bytes()
