"""`bond_order` against the values of perfect crystals, and `profile` against closed forms."""

import itertools
import math

import numpy as np
import pytest
from tiers import slow

from liberty import Scene, SceneError, Simulation, measure, scenes

CELLS = {
    "hexagonal": ((1, math.sqrt(3)), [(0, 0), (0.5, 0.5)]),
    "square": ((1, 1), [(0, 0)]),
    "cubic": ((1, 1, 1), [(0, 0, 0)]),
    "fcc": ((1, 1, 1), [(0, 0, 0), (0.5, 0.5, 0), (0.5, 0, 0.5), (0, 0.5, 0.5)]),
    "bcc": ((1, 1, 1), [(0, 0, 0), (0.5, 0.5, 0.5)]),
}


def crystal(name):
    sides, basis = map(np.array, CELLS[name])
    cells = np.array(list(itertools.product(range(4), repeat=len(sides))))
    scene = Scene(periodic=4 * sides, dimensions=len(sides))
    scene.add_disks((cells[:, None] + basis).reshape(-1, len(sides)) * sides, radius=0.1)
    return Simulation(scene)


# q6 is from Steinhardt, Nelson and Ronchetti, Physical Review B 28, 784 (1983).
@pytest.mark.parametrize(
    ("name", "options", "order"),
    [
        ("hexagonal", {}, 1),
        ("square", {"neighbours": 4}, 0),
        ("fcc", {}, 0.57452),
        ("bcc", {"neighbours": 14}, 0.51069),
        ("cubic", {"max_distance": 1.2}, 0.35355),
    ],
)
def test_a_crystal_has_its_known_order(name, options, order):
    sim = crystal(name)
    assert measure.bond_order(sim, 0, **options) == pytest.approx(order, abs=1e-5)
    assert measure.bond_order(sim, 0, each=True, **options) == pytest.approx(order, abs=1e-5)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_each_disks_order_is_that_of_its_nearest_neighbours(dimensions):
    sim = Simulation(scenes.gas(120, 0.2, periodic=False, dimensions=dimensions))
    apart = sim.positions(30)[None] - sim.positions(30)[:, None]
    nearest = np.argsort(np.linalg.norm(apart, axis=2))[:, 1 : 6 * dimensions - 5]
    ways = np.take_along_axis(apart, nearest[..., None], axis=1)
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    # The addition theorem: the square of the order is a mean over pairs of bonds.
    series = np.polynomial.Chebyshev if dimensions == 2 else np.polynomial.Legendre
    expected = np.sqrt(series.basis(6)(ways @ ways.mT).mean(axis=(1, 2)))
    assert measure.bond_order(sim, 30, each=True) == pytest.approx(expected, abs=1e-12)
    assert measure.bond_order(sim, 30, 40, samples=20, error=True).value < 0.15


def test_a_disk_with_no_neighbour_has_no_order():
    scene = Scene()
    scene.add_disks([(0, 0), (1, 0), (9, 9)], radius=0.1)
    order = measure.bond_order(Simulation(scene), 0, each=True, max_distance=2)
    assert order == pytest.approx([1, 1, np.nan], nan_ok=True)


@pytest.mark.parametrize("dimensions", [2, slow(3)])
def test_a_thin_gas_under_gravity_is_barometric_and_equally_warm(dimensions):
    up, rng = np.eye(dimensions)[-1], np.random.default_rng(0)
    side = 300 if dimensions == 2 else 20
    scene = Scene(-up, periodic=[side] * (dimensions - 1) + [None], dimensions=dimensions)
    scene.add_plane(0 * up, up)
    sites = np.indices((300, 1) if dimensions == 2 else (17, 17, 1)).reshape(dimensions, -1).T
    scene.add_disks(sites + 0.5 + 10 * up, 3 * rng.normal(size=sites.shape), radius=0.1)
    sim, options = Simulation(scene), {"axis": dimensions - 1, "samples": 3000}
    options["bins"] = np.linspace(1, 21, 6)
    heights, density = measure.profile(sim, 1000, 7000, **options)
    _, temperature = measure.profile(sim, 1000, 7000, what="temperature", **options)
    kt = temperature.mean()
    assert temperature == pytest.approx(kt, rel=0.03)
    expected = scene.count / side ** (dimensions - 1) / kt * np.exp(-heights / kt)
    assert density == pytest.approx(expected, rel=0.04)


def test_a_shear_flow_has_its_velocity_and_no_temperature():
    scene, heights = Scene(periodic=(8, 4)), np.arange(4) + 0.5
    for x, mass in ((1, 1), (5, 3)):
        scene.add_disks([(x, y) for y in heights], [(y, 0) for y in heights], radius=0, mass=mass)
    sim, options = Simulation(scene), {"axis": "y", "bins": 4}
    assert measure.profile(sim, 0, 9, **options)[1] == pytest.approx(0.25)
    places, velocity = measure.profile(sim, 0, 9, what="velocity", **options)
    assert velocity == pytest.approx(np.outer(heights, (1, 0))) and (places == heights).all()
    assert measure.profile(sim, 1, what="temperature", **options)[1] == pytest.approx(0, abs=1e-14)


def test_the_density_in_a_spherical_container_counts_each_slabs_volume():
    scene = Scene(dimensions=3)
    scene.add_ring((0, 0, 0), 2)
    scene.add_spheres([(0, 0, -1.5), (0, 0, 0.5)], radius=0.1)
    cap, band = 5 * math.pi / 3, 11 * math.pi / 3
    density = measure.profile(Simulation(scene), 0, axis="z", bins=4)[1]
    assert density == pytest.approx([1 / cap, 0, 1 / band, 0])


@pytest.mark.parametrize("periodic", [True, False])
def test_a_gas_of_spheres_has_the_pressure_and_the_pairs_of_the_virial_series(periodic):
    sim = Simulation(scenes.gas(500, 0.2, periodic=periodic, dimensions=3))
    density = 0.2 / (4 / 3 * math.pi * sim.scene.radii[0] ** 3)
    z = measure.pressure(sim, 20, 220) / (density * measure.temperature(sim, 20))
    if not periodic:  # the walls keep the centres from part of the volume
        assert 2.4094 < z < 1.5 * 2.4094
        return
    assert z == pytest.approx(2.4094, rel=0.01)
    distances, g = measure.pair_correlation(sim, 20, 220)
    assert g[distances > 3].mean() == pytest.approx(1, abs=0.01)
    assert 1.5 < g.max() < 1.4094 / 0.8  # it falls off from that value at contact


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (measure.profile, {"axis": "z"}, "axis must be one of x, y"),
        (measure.profile, {"what": "heat"}, "density, velocity, temperature"),
        (measure.bond_order, {"neighbours": 0}, "neighbours"),
        (measure.bond_order, {"neighbours": 3, "max_distance": 1}, "not both"),
        (measure.bond_order, {"max_distance": 3}, "half the period"),
    ],
)
def test_bad_options_are_named(function, options, words):
    with pytest.raises(SceneError, match=words):
        function(crystal("square"), 0, **options)


def test_the_slabs_of_an_open_region_hold_every_disk_for_the_whole_span():
    scene = Scene(gravity=(0, -1), periodic=(4, None))
    scene.add_plane((0, 0), (0, 1))
    scene.add_disks([(1, 0.5), (3, 0.5)], [(0, 3), (0, 1)], radius=0.1)
    y, density = measure.profile(Simulation(scene), 0, 6, axis="y", bins=5)
    assert (density * 4 * (y[1] - y[0])).sum() == pytest.approx(2)
    assert y[-1] + (y[1] - y[0]) / 2 == pytest.approx(0.5 + 3**2 / 2 + 0.1, abs=0.01)
