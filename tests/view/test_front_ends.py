"""The page and the widget in Firefox, and the widget in Notebook 7 and marimo."""

import contextlib
import os
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
from runs import ROOT

from view.browsing import browser_required
from view.firefox import find_firefox, firefox
from view.lab import running_lab

SCENE = """
import liberty
scene = liberty.Scene()
scene.add_box((0, 0), (10, 10))
scene.add_disks([(2.5, 5), (5, 8)], [(2, 0), (0, 0)], radius=0.5)
sim = liberty.Simulation(scene)
"""
SHOW = 'sim.show(charts="energy")'


@pytest.fixture
def fox(tmp_path):
    if not find_firefox():
        (pytest.fail if browser_required() else pytest.skip)("needs firefox-esr on the PATH")
    (tmp_path / "profile").mkdir()
    with firefox(tmp_path / "profile") as running:
        yield running


def play_in_firefox(fox):
    fox.wait("p.settled")
    fox.click_at(5, 8)
    fox.wait("p.selected === 1")
    fox.press(" ")
    fox.wait("p.time > 0.3")
    fox.press(" ")
    fox.wait("!p.playing && p.settled")
    assert fox.get("p.frame.x[0]") == pytest.approx(2.5 + 2 * fox.get("p.time"))
    assert fox.get("p.charts.all.energy.values[0]") == pytest.approx(2)


@pytest.mark.slow
def test_the_page_in_firefox(fox, tmp_path):
    exec(SCENE, names := {})
    names["sim"].export(tmp_path / "run.html", 0, 3, play=False, charts="energy", color=[0, 1])
    fox.goto((tmp_path / "run.html").as_uri())
    play_in_firefox(fox)
    middle = "p.stage.camera.pixel([5, 8]).map((x) => x * devicePixelRatio)"
    pixel = fox.get(f"[...p.stage.surface.context.getImageData(...{middle}, 1, 1).data]")
    assert pixel == [0xFF, 0xB0, 0x2E, 0xFF]
    assert fox.errors == []


@pytest.mark.slow
def test_the_widget_in_firefox(fox, lab):
    lab.open(fox, SCENE + SHOW)
    lab.command(fox, "notebook:run-all-cells")
    play_in_firefox(fox)
    fox.press("d")
    fox.click_at(2, 2)  # clear of the open card
    fox.wait("p.frame.scene.count === 3")
    assert lab.python(fox, "sim.positions(3, 2).tolist()") == pytest.approx([2, 2], abs=0.05)


def play_and_edit(tab):
    tab.settle()
    tab.click("Play")
    tab.wait("p.time > 0.3")
    tab.click("Pause")
    tab.gesture("Drop a disk", (8, 2))
    tab.seek(3)
    np.testing.assert_allclose(tab.positions(), [(8.5, 5), (5, 8), (8, 2)], atol=0.05)


@pytest.mark.slow
def test_the_widget_in_notebook_7(new_tab, tmp_path):
    with running_lab(tmp_path, "notebook") as notebook:
        tab = new_tab(offline=False, viewport={"width": 1200, "height": 1300})
        notebook.open(tab, SCENE + SHOW)
        notebook.command(tab, "notebook:run-all-cells")
        play_and_edit(tab)
        assert notebook.python(tab, "sim.scene.count") == 3
        # Notebook logs errors of its own. The player's code is loaded from a blob.
        errors = [error for error in tab.errors if "blob:" in error]
        tab.page.close()
    tab.errors[:] = errors


MARIMO = """
import marimo
app = marimo.App()

@app.cell
def _():
    import marimo as mo
{scene}
    button = mo.ui.run_button(label="Remove one")
    button
    return button, sim

@app.cell
def _(sim):
    {show}

@app.cell
def _(button, sim):
    if button.value:
        sim.at(1).remove(1)
"""


@contextlib.contextmanager
def running_marimo(folder):
    scene = "\n".join(f"    {line}" for line in SCENE.strip().splitlines())
    (folder / "app.py").write_text(MARIMO.format(scene=scene, show=SHOW))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    own = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(folder))
    environment = os.environ | own | {"PYTHONPATH": str(ROOT), "MARIMO_SKIP_UPDATE_CHECK": "1"}
    command = [sys.executable, "-m", "marimo", "run", "app.py", "--headless", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while True:
                assert server.poll() is None
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.mark.slow
def test_the_widget_in_marimo_hears_of_an_edit_in_a_cell(new_tab, tmp_path):
    with running_marimo(tmp_path) as url:
        tab = new_tab(offline=False, viewport={"width": 1200, "height": 1300})
        tab.page.goto(url)
        tab.root = tab.page.locator(".lb-player")  # only a locator sees into a shadow tree
        play_and_edit(tab)
        tab.page.get_by_text("Remove one").click()
        tab.wait("Number.isNaN(p.frame.x[1])")
        tab.page.close()
