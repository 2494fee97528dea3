"""Arcs, outlines, ellipses and cusps, against the known results of billiards."""

import contextlib
import math

import numpy as np
import pytest
from numpy.linalg import norm
from small_scenes import G, is_still

from liberty import Scene, SceneError, Simulation, StallError, measure, scenes


def beyond_stadium(points):
    return (np.hypot(np.maximum(abs(points[..., 0]) - 1, 0), points[..., 1]) - 1).max()


def exponent_of_a_wave_front(sim, until):
    """Its curvature relaxes in flight, and each of the stadium's arcs focuses it like a mirror."""
    hits, curvature, growth = sim.impacts(0, until), 0.0, 0.0
    cosines = abs((sim.velocities(hits["time"], 0) * hits["normal"]).sum(axis=1))
    powers = np.where(hits["obstacle"] < 2, 2 / cosines, 0)
    for flight, power in zip(
        np.diff(hits["time"], prepend=0).tolist(), powers.tolist(), strict=True
    ):
        growth += math.log(abs(1 + flight * curvature))
        curvature = curvature / (1 + flight * curvature) - power
    return growth / until


def test_the_stadium_has_its_mean_free_path_and_its_exponent():
    sim = Simulation(scenes.stadium(n=1))
    path = measure.mean_free_path(sim, 0, 1e6, obstacles=True)
    assert path == pytest.approx(math.pi * (4 + math.pi) / (4 + math.tau), rel=0.002)
    assert exponent_of_a_wave_front(sim, 1e6) == pytest.approx(0.43, rel=0.03)
    expected = exponent_of_a_wave_front(sim, 5e3)
    assert measure.lyapunov(sim, 0, 5e3) == pytest.approx(expected, rel=0.005)


def test_a_circle_has_no_exponent_and_a_saddle_has_its_own():
    assert measure.lyapunov(Simulation(scenes.stadium(0, n=1)), 0, 1e4) < 0.01
    scene = Scene()
    scene.add_disk((0, 0), radius=1)
    scene.add_field(force=("4*x", "-y"))
    assert measure.lyapunov(Simulation(scene), 0, 200) == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize("radius", [0, 0.1])
@pytest.mark.parametrize("shift", [0, 1000.1])
def test_nothing_leaks_at_the_joints_of_a_stadium(radius, shift):
    rng, data = np.random.default_rng(0), scenes.stadium().to_dict() | {"disks": []}
    for item, key in [(item, key) for item in data["walls"] for key in ("start", "end")]:
        item[key][0] += shift
    for item in data["arcs"]:
        item["center"][0] += shift
    scene, starts = Scene.from_dict(data), rng.uniform(-0.8, 0.8, (400, 2))
    aims = rng.choice([-1, 1], (400, 2)) * (1.0, 1 - radius)
    aims[:, 0] += rng.choice([0, 1e-16, 1e-14, 1e-12], 400) * rng.normal(size=400)
    scene.add_disks(starts + np.array([shift, 0]), aims - starts, radius=radius, group=0)
    sim = Simulation(scene)
    places = sim.positions(np.linspace(0, 50, 101)) - (shift, 0)
    assert beyond_stadium(places) <= 1e-9 - radius
    assert sim.energy(50) == pytest.approx(sim.energy(0), rel=1e-13)


@pytest.mark.parametrize(("axes", "angle"), [((2, 1), 0), ((1, 5), 0.7)])
@pytest.mark.parametrize("velocity", [(1, 0.2), (0.1, 1)])
def test_an_ellipse_keeps_the_product_of_the_momenta_about_its_foci(axes, angle, velocity):
    scene = Scene()
    scene.add_ellipse((0, 0), axes, angle=angle)
    scene.add_disk((0.1, 0.6), velocity, radius=0)
    sim = Simulation(scene)
    times = sim.impacts(0, 1e5)["time"][:10_000]
    focus = np.exp(1j * angle) * np.emath.sqrt(axes[0] ** 2 - axes[1] ** 2)
    place, speed = (ask(times, 0) @ (1, 1j) for ask in (sim.positions, sim.velocities))
    product = ((place - focus).conj() * speed).imag * ((place + focus).conj() * speed).imag
    assert len(times) == 10_000 and np.ptp(product) < 1e-10 * abs(product[0])


@pytest.mark.parametrize("drag", [0, 0.01])
def test_a_point_keeps_to_its_side_of_an_ellipse_under_forces(drag):
    scene = Scene((0.3, -1))
    scene.add_box((-4, -4), (4, 4))
    scene.add_ellipse((0, 0), (3, 1))
    scene.add_disks([(0, 0.5), (0.5, 3)], (1, 0), radius=0)
    scene.add_drag(drag)
    sim = Simulation(scene)
    hits = sim.impacts(0, 100)
    hits = hits[hits["obstacle"] == 1]
    assert set(hits["a"]) == {0, 1} and norm(hits["point"] / (3, 1), axis=1) == pytest.approx(1)
    sizes = norm(sim.positions(np.linspace(0, 100, 999)) / (3, 1), axis=2)
    assert sizes[:, 0].max() < 1 < sizes[:, 1].min()


def test_an_ellipse_refuses_disks_with_a_radius():
    scene = Scene()
    scene.add_ellipse((0, 0), (2, 1))
    scene.add_disk((0, 0), radius=0.1)
    with pytest.raises(SceneError, match=r"disk 0 has a radius.*only for point particles"):
        Simulation(scene)


@pytest.mark.parametrize(
    ("start", "velocity", "time", "after"),
    [
        ((0, 0), (0.6, 0.8), 1.5, (-0.6, -0.8)),  # the inside
        ((3, 4), (-0.6, -0.8), 2.5, (0.6, 0.8)),  # the outside
        ((2.3, -3), (0, 1), 2.6, (0.96, -0.28)),  # an end
        ((-3, -4), (0.6, 0.8), 6.5, (-0.6, -0.8)),  # in through the opening
    ],
)
def test_a_disk_meets_an_arc_on_either_side_and_at_its_ends(start, velocity, time, after):
    scene = Scene()
    scene.add_arc((0, 0), 2, 0, math.pi / 2)
    scene.add_disk(start, velocity, radius=0.5)
    sim = Simulation(scene)
    assert sim.impacts(0, 99)["time"] == pytest.approx([time], rel=1e-14)
    assert sim.velocities(99, 0) == pytest.approx(after, abs=1e-14)


def test_a_disk_rolls_in_a_bowl_with_the_period_of_a_rolling_pendulum():
    scene = Scene((0, -G), friction=1, restitution=0)
    scene.add_arc((0, 0), 1.1, math.pi, math.tau)
    scene.add_disk((math.sin(0.05), -math.cos(0.05)), radius=0.1)
    period = math.tau * math.sqrt(1.5 / G)
    x = Simulation(scene).positions(period * np.array([2, 2.25, 2.5]), 0)[:, 0]
    assert x == pytest.approx([0.05, 0, -0.05], abs=5e-4)


def test_a_disk_rolls_from_a_ramp_through_a_bend_and_keeps_its_energy():
    scene = Scene((0, -G), friction=1, restitution=0.3)
    scene.add_wall((-9, 0), (0, 0))
    scene.add_arc((0, 2), 2, -math.pi / 2, 0)
    scene.add_disk((-1, 0.1), (2, 0), radius=0.1, spin=-20)
    sim = Simulation(scene)
    assert sim.positions(np.linspace(0, 3, 301), 0)[:, 1].max() == pytest.approx(0.1 + 3 / G, 0.01)
    assert sim.velocities(4, 0) == pytest.approx([-2, 0], abs=0.02)


def test_disks_come_to_rest_in_a_bowl():
    scene = Scene((0, -G), friction=0.5, restitution=0.3, rolling_resistance=0.05)
    scene.add_arc((0, 0), 1, 3, 0.2)
    scene.add_disks([(x, y) for x in (-0.3, 0.01, 0.3) for y in (-0.3, 0, 0.3)], radius=0.1)
    sim = Simulation(scene)
    assert is_still(sim, 20, 1e3) and norm(sim.positions(20), axis=1).max() < 0.9 + 1e-3


@pytest.mark.parametrize("radius", [0, 0.05])
def test_nothing_leaks_from_the_corners_of_an_outline(radius):
    angles = np.arange(10) * math.tau / 10
    star = np.column_stack([np.cos(angles), np.sin(angles)]) * np.resize([2, 0.7], (10, 1))
    scene = Scene()
    outline = scene.add_outline(star)
    scene.add_disks(np.zeros((10, 2)), star, radius=radius, group="rays")
    sim = Simulation(scene)
    assert set(sim.impacts(0, 200)["obstacle"]) == {outline}
    assert norm(sim.positions(200), axis=1).max() < 2


def cusp(kind):
    """Two things that touch at (0.3, 0.1), and a gap between them along x."""
    scene = Scene()
    scene.add_disk((0.3, 0.8), radius=0.7, fixed=True)
    if kind == "pegs":
        scene.add_disk((0.3, -0.2), radius=0.3, fixed=True)
    elif kind == "plane":
        scene.add_plane((0, 0.1), (0, 1))
    elif kind == "wall":
        scene.add_wall((-1, 0.1), (2, 0.1))
    else:
        scene.add_arc((0.3, -0.9), 1, 0, math.pi)
    return scene


@pytest.mark.parametrize("off", [0, 1e-16, 1e-14, 1e-12, 1e-9, 1e-6])
@pytest.mark.parametrize("kind", ["pegs", "plane", "wall", "arc"])
def test_no_point_gets_through_a_cusp(kind, off):
    scene = cusp(kind)
    point = scene.add_disk((-2, 0.1 + off), (1, 0), radius=0)
    with contextlib.suppress(StallError):
        assert Simulation(scene).positions(9, point)[0] < 0.3


def test_a_point_that_is_aimed_exactly_into_a_cusp_comes_straight_back():
    scene = Scene()
    scene.add_disks([(0, 1), (0, -1)], radius=1, fixed=True)
    scene.add_disk((-2, 0), (1, 0), radius=0)
    assert Simulation(scene).positions(5, 2) == pytest.approx([-3, 0], abs=1e-5)


def test_a_point_that_grazes_one_peg_keeps_its_segment():
    scene = Scene()
    scene.add_disks([(0, 1), (0, -1 - 1e-9)], radius=1, fixed=True)
    scene.add_disk((-2, 0), (1, 0), radius=0)
    assert len(Simulation(scene).segments(2, 0, 9)) == 1


@pytest.mark.parametrize("shape", ["stadium", "ellipse", "outline"])
def test_points_in_a_curved_container_have_the_pressure_of_an_ideal_gas(shape):
    scene = (
        Scene.from_dict(scenes.stadium().to_dict() | {"disks": []})
        if shape == "stadium"
        else Scene()
    )
    area = {"stadium": 4 + math.pi, "ellipse": 1.1 * math.pi, "outline": 3}[shape]
    if shape == "ellipse":
        scene.add_ellipse((0, 0), (1.1, 1))
    elif shape == "outline":
        scene.add_outline([(-1, -1), (1, -1), (1, 1), (0, 1), (0, 0), (-1, 0)])
    rng = np.random.default_rng(0)
    scene.add_disks(
        rng.uniform((0.1, -0.6), (0.6, 0), (200, 2)), rng.normal(size=(200, 2)), radius=0
    )
    sim = Simulation(scene)
    ideal = sim.energy(0) / area
    assert measure.pressure(sim, 10, 200) == pytest.approx(ideal, rel=0.02)
    assert measure.pressure(sim, 10, 200, method="virial") == pytest.approx(ideal, rel=1e-9)


def square(low, high):
    return [(low, low), (high, low), (high, high), (low, high)]


def test_the_pressure_is_that_of_the_room_that_the_disks_have():
    scene, rng = Scene(), np.random.default_rng(0)
    scene.add_box((-9, -9), (9, 9))
    for corners in (square(-8, -7), square(-5, 5), square(0, 4), square(0.5, 3.5), square(1, 2)):
        scene.add_outline(corners)
    scene.add_arc((-2, 2), 1, 0, math.tau)
    scene.add_disks(rng.uniform(-4, -1, (200, 2)), rng.normal(size=(200, 2)), radius=0)
    sim = Simulation(scene)
    ideal = sim.energy(0) / (100 - 16 - math.pi)
    assert measure.pressure(sim, 100, 900) == pytest.approx(ideal, rel=0.02)
    assert measure.pressure(sim, 100, 900, method="virial") == pytest.approx(ideal, rel=1e-9)


@pytest.mark.parametrize("stop", [60, 200])
def test_an_impact_at_the_end_of_a_block_does_not_hold_up_the_exponent(stop):
    scene = Scene()
    scene.add_box((0, 0), (1, 1))
    scene.add_disk((0.3, 0.2), (0.61, 0.8), radius=0.1)
    expected = math.log(stop) / stop  # nearby runs part linearly
    assert measure.lyapunov(Simulation(scene), 0, stop) == pytest.approx(expected, abs=2 / stop)


def test_the_exponent_is_the_same_far_from_the_origin_or_is_refused():
    def exponent(shift):
        scene = Scene()
        scene.add_box((shift - 1,) * 2, (shift + 1,) * 2)
        scene.add_disk((shift, shift), radius=0.7, fixed=True)
        scene.add_disk((shift + 0.8, shift), (0.6, 0.8), radius=0)
        return measure.lyapunov(Simulation(scene), 0, 3000)

    assert exponent(1e4) == pytest.approx(exponent(0), rel=0.05)
    with pytest.raises(SceneError, match="move it nearer"):
        exponent(1e6)


@pytest.mark.parametrize(("start", "words"), [(0, "there is none"), (-1, "a start of at least 0")])
def test_an_exponent_needs_a_disk_and_a_future(start, words):
    scene = Scene()
    scene.add_plane((0, 0), (1, 0), absorbs=True)
    scene.add_disk((1, 0), (-1, 0), radius=0)
    with pytest.raises(SceneError, match=words):
        measure.lyapunov(Simulation(scene), start, 10)
