import importlib.util
import math

import matplotlib
import pytest

import liberty
from liberty.view import palette
from view.browsing import Tab, browser_required, chromium, find_chromium
from view.lab import running_lab

matplotlib.use("Agg")


@pytest.fixture(scope="package")
def browser():
    missing = None
    if not find_chromium():
        missing = "browser tests need chromium on the PATH"
    elif not importlib.util.find_spec("playwright"):
        missing = "browser tests need the package playwright"
    if missing and browser_required():
        pytest.fail(f"{missing}, and LIBERTY_REQUIRE_BROWSER=1")
    if missing:
        pytest.skip(missing)
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def new_tab(browser):
    """Opens tabs, and fails the test if one of them met an error."""
    tabs = []

    def open_tab(**options):
        tabs.append(Tab(browser, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.close()
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def table():
    """A box of 10 with a disk that meets the right wall at t = 3.5, 12.5, …, and one at rest."""
    scene = liberty.Scene()
    scene.add_box((0, 0), (10, 10))
    scene.add_disk((2.5, 5), (2, 0), radius=0.5, name="runner", color="#ff0000")
    scene.add_disk((5, 8), radius=0.7, mass=3, name="sitter", color="#0000ff")
    return scene


@pytest.fixture
def rig():
    """Apparatus, and for t = 2 the theme's colour at some points of the scene."""
    scene = liberty.Scene()
    scene.add_box((0, 0), (10, 10))
    scene.add_disk((9, 1), radius=0.2)
    scene.add_arc((2, 2), 1, 0, math.pi, velocity=(1, 0), temperature=2)
    shake = {"amplitude": (0, 1), "angular_frequency": math.pi / 4}
    scene.add_wall((1, 5), (3, 5), temperature=1, shake=shake)
    scene.add_wall((6, 5), (8, 5), absorbs=True)
    scene.at(1).move_obstacle(3, offset=(0, 3))
    now = {(4, 3): "danger", (2, 6): "accent", (7, 8): "force"}
    colors = now | dict.fromkeys([(2, 3), (4, 1), (2, 5), (7, 5)], "table")
    light = palette.THEMES["light"]
    return scene, {point: tuple(bytes.fromhex(light[name][1:])) for point, name in colors.items()}


@pytest.fixture
def crushed():
    """A piston that leaves its disk no room at t = 3."""
    scene = liberty.Scene()
    scene.add_plane((0, 0), (1, 0))
    scene.add_plane((4, 0), (-1, 0), velocity=(-1, 0))
    scene.add_disk((1, 0), radius=0.5)
    return scene


@pytest.fixture
def page_of(tab, tmp_path):
    def export_and_open(sim, start, stop, **options):
        sim.export(tmp_path / "run.html", start, stop, **options)
        return tab.open(tmp_path / "run.html")

    return export_and_open
