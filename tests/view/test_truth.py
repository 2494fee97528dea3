"""The player says and shows nothing false."""

import base64
import shutil
import stat
import warnings

import numpy as np
import pytest
from tiers import first

import liberty
from liberty import Scene, Simulation, cli


@pytest.fixture
def sampled(page_of):
    sim = Simulation(liberty.scenes.gas(300, packing=0.5))
    with pytest.warns(UserWarning, match="sampled down"):
        return sim, page_of(sim, 0, 20, max_bytes=500_000, trails=1)


@pytest.mark.slow
def test_the_bridge_steps_to_its_real_impacts(tab, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert cli.main(["view", "bridge", "-o", str(tmp_path / "b.html"), "--no-open"]) == 0
    sim = Simulation(liberty.scenes.bridge())
    times = np.unique(sim.impacts(0, 6)["time"])
    tab.open(tmp_path / "b.html").press("End", "Shift+ArrowLeft")
    assert tab.get("p.time") == times[-1]
    tab.press("Home", "Shift+ArrowRight", "Shift+ArrowRight")
    assert tab.get("p.time") == times[1]
    for time in (0.3, 2.71, 5.9):
        tab.seek(time)
        np.testing.assert_allclose(tab.positions(), sim.positions(time), atol=1e-6)
        drawn = tab.get("Array.from(p.frame.vx, (vx, i) => (p.frame.mode[i] ? vx : NaN))")
        np.testing.assert_allclose(drawn, sim.velocities(time)[:, 0], rtol=1e-5, atol=1e-5)


def test_sampled_frames_say_that_they_cannot_step_to_impacts(sampled):
    _, tab = sampled
    for keys, time in ((("End", "Shift+ArrowLeft"), 20), (("Home", "Shift+ArrowRight"), 0)):
        tab.press(*keys)
        tab.says("can't step to the impacts")
        assert tab.get("p.time") == time


def test_sampled_frames_have_no_trails_and_say_why(sampled):
    _, tab = sampled
    tab.seek(10)
    assert "No trails here" in tab.root.inner_text()
    tab.press("Escape")  # the notice takes room from the scene
    tab.page.wait_for_timeout(200)
    with_trails = tab.get("p.stage.canvas.toDataURL()")
    tab.press("t")
    assert tab.get("(p.draw(), p.stage.canvas.toDataURL())") == with_trails


def test_an_arrow_steps_one_frame(sampled):
    _, tab = sampled
    frames = tab.get("p.source.library.clips.flatMap((c) => [...(c.motion.times ?? [c.start])])")
    press = "p.root.dispatchEvent(new KeyboardEvent('keydown', { key: arg }))"
    step = f"({press}, p.draw(), p.frame.time)"
    assert [tab.get(step, "ArrowRight") for _ in frames[1:]] == frames[1:]
    assert [tab.get(step, "ArrowLeft") for _ in frames[1:]] == frames[-2::-1]


def test_a_pages_statistics_say_what_they_are_of_and_mark_estimates(sampled):
    sim, tab = sampled
    tab.press("s")
    text = tab.text("Statistics")
    assert "per s\n" not in text
    whole = text.partition("In the whole page")[2]
    count = float(whole.partition("Impacts in all\n≈ ")[2].split()[0].replace(",", ""))
    assert count == pytest.approx(len(sim.impacts(0, 20)), rel=0.1)


def test_a_gas_seen_from_afar_has_its_true_mix_of_colours(page_of):
    tab, means = page_of(Simulation(liberty.scenes.gas(5000)), 0, 0.01, legend=False), []
    side = tab.get("p.frame.scene.periodic[0]")
    for zoom in (1, 1 / 16):
        tab.get("p.stage.zoom(arg)", zoom)
        tab.settle()
        (left, bottom), (right, top) = (tab.on_stage((side * x, side * x)) for x in (0.1, 0.9))
        patch = tab.pixels()[int(top) : int(bottom), int(left) : int(right)].reshape(-1, 3)
        ink = 255 - patch.mean(axis=0)
        means.append(ink / ink.sum())
    assert means[1] == pytest.approx(means[0], abs=0.02)


def test_a_far_disk_has_digits_enough_to_be_seen_moving(page_of):
    scene = Scene()
    scene.add_disk((1e6, 0), (1, 0), radius=1)
    tab = page_of(Simulation(scene), 0, 5)
    tab.page.mouse.click(*tab.on_stage((1e6, 0)))
    for time, x in ((2, "1000002"), (2.25, "1000002.25")):
        tab.seek(time)
        assert f"Position\n{x}, 0\n" in tab.text("Selected disk")


def test_the_legend_marks_both_breaking_ends_and_sleep(page_of):
    scene = Scene(gravity=(0, -10), restitution=0)
    scene.add_plane((0, 0), (0, 1))
    scene.add_disks([(3, 0.5), (5, 0.5)], radius=0.5)
    scene.add_rod(0, 1, breaks_at=100)
    scene.add_disks([(0, 0.5 + row) for row in range(20)], radius=0.5)  # too many to be exact
    tab = page_of(Simulation(scene), 0, 10)
    tab.seek(10)
    legend = tab.text("Legend", "group")
    assert all(words in legend for words in ("breaks, pushed", "breaks, pulled", "asleep"))


def test_a_message_goes_when_it_stops_being_true_and_covers_nothing(page_of, table):
    tab = page_of(Simulation(table), 0, 5)
    tab.press("End", "Shift+ArrowRight")
    tab.says("no later impact")
    stage = tab.root.locator(".lb-stage").bounding_box()
    assert tab.root.get_by_role("alert").bounding_box()["y"] >= stage["y"] + stage["height"]
    tab.press("Shift+ArrowLeft")
    tab.settle()
    tab.page.wait_for_timeout(100)
    assert tab.root.get_by_role("alert").count() == 0


def test_the_note_of_an_overlap_goes_with_its_edit(tab, table):
    tab.show(Simulation(table)).gesture("Drop a disk", (5.9, 8))
    tab.says("overlap")
    tab.click("Undo the last edit")
    tab.settle()
    assert "overlap" not in tab.root.inner_text()


COLOR_OF_MOVIE = """
async (source) => {
  const video = Object.assign(document.createElement("video"), { src: source, muted: true });
  await new Promise((done) => (video.requestVideoFrameCallback(done), video.play()));
  const context = new OffscreenCanvas(9, 9).getContext("2d");
  context.drawImage(video, 0, 0, 9, 9);
  return [...context.getImageData(4, 4, 1, 1).data.slice(0, 3)];
}
"""


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize("width", first(1, [320, 1080]))
def test_a_movie_has_the_colours_of_the_picture(tab, tmp_path, width):
    scene = Scene()
    scene.add_disk((0, 0), radius=1, color="#00aa00")
    Simulation(scene).export(tmp_path / "green.mp4", 0, 0.2, rate=1, width=width)
    source = base64.b64encode((tmp_path / "green.mp4").read_bytes()).decode()
    seen = tab.page.evaluate(COLOR_OF_MOVIE, f"data:video/mp4;base64,{source}")
    assert seen == pytest.approx([0, 170, 0], abs=6)  # Chromium's own decoder is 5 off in blue


@pytest.mark.parametrize(
    ("script", "words"),
    [("kill -9 $$", "signal 9, Killed"), ("exit 3", "exit status 3"), ("echo full >&2", "full")],
)
def test_a_failure_of_ffmpeg_says_why(script, words, table, tmp_path, monkeypatch):
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "ffmpeg").chmod(stat.S_IRWXU)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(liberty.LibertyError, match=f"ffmpeg failed: {words}"):
        Simulation(table).export(tmp_path / "run.mp4", 0, 0.1, rate=1, width=64)


def test_the_command_takes_the_limit_that_its_warning_names(tab, tmp_path, capsys):
    words = ["view", "gas", "n=100", "-o", str(tmp_path / "gas.html"), "--no-open", "--max-bytes"]
    for limit, is_sampled in (("1e5", True), ("1e7", False)):
        with warnings.catch_warnings(record=True):
            assert cli.main([*words, limit]) == 0
        assert ("sampled down" in tab.open(tmp_path / "gas.html").root.inner_text()) == is_sampled
