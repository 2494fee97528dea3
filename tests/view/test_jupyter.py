"""The widget in a real JupyterLab with a live kernel."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from runs import ROOT

from view import fumbling

GAS = """
import liberty
scene = liberty.scenes.gas(40, packing=0.2, periodic=False)
sim = liberty.Simulation(scene, memory=5, lookahead=5)
player = sim.show(height=320)
player
"""
SUBSHELLS = "@jupyterlab/apputils-extension:kernels-settings"


@pytest.fixture
def notebook(lab, new_tab):
    def run(*cells):
        tab = new_tab(offline=False, viewport={"width": 1300, "height": 1600})
        tab.name = lab.open(tab, *cells)
        lab.command(tab, "notebook:run-all-cells")
        tab.settle()
        return tab

    return run


def assert_drawn_is_true(lab, tab):
    tab.settle()
    fresh = f"liberty.Simulation(sim.scene).positions({tab.get('p.time')!r}).tolist()"
    np.testing.assert_allclose(tab.positions(), lab.python(tab, fresh), atol=1e-9)


def test_playing_scrubbing_jumping_and_editing(lab, notebook):
    tab = notebook(GAS)
    cell_count = "jupyterapp.shell.currentWidget.content.widgets.length"
    cells = tab.page.evaluate(cell_count)

    tab.click("Play")
    tab.wait("p.time > 0.5")
    assert lab.python(tab, "6 * 7") == 42
    tab.press("Space")
    assert not tab.get("p.playing")
    assert_drawn_is_true(lab, tab)

    tab.drag(tab.on_timeline(1), tab.on_timeline(12))
    assert tab.get("p.time") == pytest.approx(12, abs=0.1)
    assert_drawn_is_true(lab, tab)

    tab.press("Home", "Shift+ArrowRight")
    tab.wait("p.time > 0")
    assert tab.get("p.time") == lab.python(tab, "sim.impacts(0, 5)['time'][0]")
    tab.press("?")
    assert tab.root.get_by_role("region", name="Help").is_visible()
    # In the notebook these keys would add a cell and cut one.
    tab.press("Escape", "a", "x", "v")
    assert tab.page.evaluate(cell_count) == cells

    tab.type_time(5000)
    tab.settle()
    assert lab.python(tab, "sim.window[0]") > 4000
    assert_drawn_is_true(lab, tab)
    tab.type_time(1000)
    assert_drawn_is_true(lab, tab)
    assert lab.python(tab, "player.time") == 1000

    before = lab.python(tab, "liberty.Simulation(scene).fingerprint(1010)")
    grid = np.mgrid[1:11:0.25, 1:11:0.25].reshape(2, -1).T
    clearance = np.linalg.norm(grid[:, None] - np.array(tab.positions()), axis=2).min(axis=1)
    tab.gesture("Drop a disk", grid[clearance.argmax()].tolist())
    assert len(tab.positions()) == lab.python(tab, "sim.scene.count") == 41
    assert lab.python(tab, "sim.fingerprint(1010)") != before
    tab.press("Control+z")
    tab.settle()
    assert len(tab.positions()) == 40
    assert lab.python(tab, "sim.fingerprint(1010)") == before

    tab.page.locator(".jp-Cell .cm-content").last.click()
    tab.press("Space", "Home")
    assert tab.get("[p.playing, p.time]") == [False, 1000]


@pytest.mark.slow
@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_python_and_a_second_view_stay_in_step(lab, notebook, subshells):
    lab.setting(SUBSHELLS, commsOverSubshells=subshells)
    linked = """
import ipywidgets
slider = ipywidgets.FloatSlider(max=100)
ipywidgets.link((player, "time"), (slider, "value"))
sim.show(height=200)
"""
    tab = notebook(GAS, linked)
    lab.setting(SUBSHELLS)
    first, second = tab.root, tab.page.locator(".lb-player").nth(1)
    lab.python(tab, before="slider.value = 7.5")
    tab.wait("p.time === 7.5")
    tab.type_time(3)
    assert_drawn_is_true(lab, tab)
    assert lab.python(tab, "slider.value") == 3

    lab.python(tab, before="sim.at(0).remove(0)")
    for tab.root in (second, first):
        tab.wait("Number.isNaN(p.frame.x[0])")
        assert_drawn_is_true(lab, tab)
    tab.click("Undo the last edit")
    tab.root = second
    tab.wait("!Number.isNaN(p.frame.x[0])")

    lab.command(tab, "apputils:change-theme", theme="JupyterLab Dark")
    tab.wait("p.root.dataset.theme === 'dark'")
    lab.command(tab, "apputils:change-theme", theme="JupyterLab Light")


@pytest.mark.slow
def test_a_saved_notebook_without_its_kernel_shows_the_picture(lab, notebook, new_tab):
    tab = notebook(
        "import liberty\nscene = liberty.Scene()\n"
        "scene.add_disk((0, 0), radius=1, color='#ff0000')\nliberty.Simulation(scene).show()"
    )
    lab.command(tab, "docmanager:save")
    tab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    assert '"image/png"' in (lab.folder / tab.name).read_text()

    later = new_tab(offline=False)
    lab.open(later, name=tab.name)
    output = later.page.get_by_text("model not found")
    picture = np.asarray(Image.open(io.BytesIO(output.screenshot())).convert("RGB")).astype(int)
    assert (np.abs(picture - (255, 0, 0)).sum(axis=2) < 20).sum() > 5000
    assert output.evaluate("(element) => getComputedStyle(element).fontSize") == "0px"
    # JupyterLab logs this for any widget whose kernel is gone.
    later.errors[:] = [error for error in later.errors if "model not found" not in error]


def start_busy_cell(tab, code=""):
    """It runs the code, and then on until `end_busy_cell`."""
    code += "\nimport os, time\nwhile not os.path.exists('go'): time.sleep(0.05)\nos.remove('go')"
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    tab.page.evaluate(f"(code) => void {kernel}.requestExecute({{ code }})", code)


def end_busy_cell(lab):
    (lab.folder / "go").touch()


@pytest.mark.slow
def test_after_a_restart_it_says_so_and_takes_no_edits(notebook):
    tab = notebook(GAS)
    tab.click("Draw a wall")
    tab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    tab.says("kernel has restarted")
    tools = tab.root.get_by_role("toolbar").get_by_role("button")
    assert all(tools.evaluate_all("(all) => all.map((button) => button.disabled)"))
    tab.press("w")
    assert tab.get("p.tools.current") == "select"


@pytest.mark.slow
@pytest.mark.parametrize("end", ["restartKernel", "shutdown"])
def test_every_tab_says_that_the_kernel_has_gone(lab, notebook, new_tab, end):
    first = notebook(GAS)
    lab.command(first, "docmanager:save")
    second = new_tab(offline=False)
    lab.open(second, name=first.name)
    second.settle()
    first.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{end}()")
    for tab in (first, second):
        tab.says("kernel has restarted or gone")
        assert tab.root.get_by_role("button", name="Drop a disk").is_disabled()
    for tab in (first, second):
        tab.page.close()  # Jupyter itself goes on complaining about messages for the old kernel
        tab.errors[:] = [error for error in tab.errors if "Comm not found" not in error]


@pytest.mark.slow
def test_ctrl_s_in_the_player_saves_the_notebook(lab, notebook):
    tab = notebook(GAS)
    tab.click("Draw a wall")
    tab.press("Control+s")
    tab.page.wait_for_function(
        "!jupyterapp.shell.currentWidget.context.model.dirty", timeout=20_000
    )
    assert json.loads((lab.folder / tab.name).read_text())["cells"][0]["outputs"]


@pytest.mark.slow
def test_an_edit_while_a_cell_runs_shows_as_pending(lab, notebook):
    tab = notebook(GAS)
    tab.rest()
    start_busy_cell(tab)
    tab.click("Delete")
    tab.page.mouse.click(*tab.on_stage(tab.positions()[3]))
    tab.says("The edit is pending", role="status")
    tab.click("Play")
    tab.page.wait_for_timeout(300)
    assert tab.get("p.time") == 0
    end_busy_cell(lab)
    tab.wait("p.time > 0 && Number.isNaN(p.frame.x[3])")


@pytest.mark.slow
def test_a_cell_that_edits_and_runs_on_marks_the_view_stale(lab, notebook):
    tab = notebook(GAS)
    tab.rest()
    start_busy_cell(tab, "sim.at(0.5).remove(0)")
    tab.says("Stale from t = 0.5 on", role="status")
    tab.click("Play")
    tab.wait("p.time === 0.5")
    tab.page.wait_for_timeout(300)
    assert tab.get("[p.time, p.root.classList.contains('lb-behind')]") == [0.5, True]
    end_busy_cell(lab)
    tab.wait("p.time > 0.6 && Number.isNaN(p.frame.x[0])")
    tab.root.get_by_role("status").wait_for(state="hidden")


@pytest.mark.slow
def test_a_slider_that_follows_never_moves_the_playhead(lab, notebook):
    linked = """
import ipywidgets
slider = ipywidgets.FloatSlider(max=10)
ipywidgets.link((player, "time"), (slider, "value"))
slider
"""
    tab = notebook(GAS, linked)
    handle = tab.page.locator(".noUi-handle")
    handle.wait_for()
    tab.get("{ const seek = p.seek.bind(p); p.seeks = []; p.seek = (t) => (p.seeks.push(t), seek(t)); }")  # noqa: E501 # fmt: skip
    tab.click("Play")
    tab.wait("p.time > 1.5")
    tab.type_time(1.234)
    tab.page.wait_for_function("document.querySelector('.widget-readout').innerText < 1.25")
    for _ in range(3):  # time for any echo to come round
        tab.page.wait_for_timeout(150)
        assert lab.python(tab, "player.time") == 1.234
    assert tab.get("p.seeks") == [1.234]
    handle.press("ArrowRight")
    tab.wait("Math.abs(p.time - 1.3) < 1e-9")


@pytest.mark.slow
def test_a_new_view_opens_while_another_is_on_a_far_jump(lab, notebook):
    tab = notebook(GAS)
    tab.type_time("1e12")
    tab.says("Computing to t = 1e12", role="status")
    assert lab.python(tab, "sim.show().time") == 1e12


@pytest.mark.slow
def test_running_the_tour_again_keeps_what_was_built(lab, new_tab):
    shutil.copy(ROOT / "notebooks" / "tour.ipynb", lab.folder)
    tab = new_tab(offline=False, viewport={"width": 1300, "height": 1600})
    lab.open(tab, name="tour.ipynb")
    lab.command(tab, "notebook:run-all-cells")
    assert lab.python(tab, "table.scene.count") == 0
    tab.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(99)")
    tab.root = tab.page.locator(".lb-player[data-tool=add]")
    tab.root.scroll_into_view_if_needed()
    tab.gesture("Drop a disk", (4, 4))
    lab.command(tab, "notebook:run-all-cells")
    assert lab.python(tab, "table.positions(0).tolist()") == [[4, 4]]
    assert (lab.folder / "tour.html").exists()


@pytest.mark.slow
def test_random_gestures_never_stop_the_run(lab, notebook):
    """benchmarks/player.py makes 500."""
    kinds = fumbling.fumble(lab, notebook(fumbling.TABLE), seed=1, turns=70)
    assert len(kinds) >= 6
