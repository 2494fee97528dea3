"""Pictures show rigid bodies, joints and turning obstacles where geometry puts them."""

import math

import numpy as np
import pytest

from liberty import Scene, Simulation
from liberty.scene.obstacles.angles import obstacle_angles

SIDE, PIXELS = 4.0, 200
BOUNDS = ((0, 0), (SIDE, SIDE))
BRACKET = [(1, 1), (3, 1), (3, 2), (2, 2), (2, 3), (1, 3)]


def ink(sim, t, **options):
    """For each pixel, how far it is from white: 1 for all of a red body."""
    frame = sim.render(t, width=PIXELS, height=PIXELS, bounds=BOUNDS, theme="light", **options)
    return 1 - frame.min(axis=2) / 255


def near(image, point, reach=1):
    row, column = (int(x * PIXELS / SIDE) for x in (SIDE - point[1], point[0]))
    return image[row - reach : row + reach + 1, column - reach : column + reach + 1].max()


def area(image):
    return image.sum() * (SIDE / PIXELS) ** 2


@pytest.mark.parametrize("radius", [0, 0.3])
def test_a_turning_rectangle_covers_just_its_pixels(radius):
    scene = Scene()
    scene.add_rectangle((2, 2), (2, 1), radius=radius, angle=0.2, spin=1, color="red")
    centers = (np.arange(PIXELS) + 0.5) * SIDE / PIXELS - 2
    own = (centers - 1j * centers[:, None]) * np.exp(-0.7j)
    beyond = np.abs([own.real, own.imag]).T - (1, 0.5)
    gaps = (np.linalg.norm(beyond.clip(0), axis=2) + beyond.max(axis=2).clip(None, 0)).T - radius
    image = ink(Simulation(scene), 0.5)
    assert image[gaps < -0.02].min() == 1 and image[gaps > 0.02].max() == 0


@pytest.mark.parametrize("r", [0, 0.2])
def test_a_concave_body_has_its_area(r):
    scene = Scene()
    scene.add_body(BRACKET, radius=r, color="red")
    image = ink(Simulation(scene), 0)
    assert area(image) == pytest.approx(3 + 8 * r + (1.25 * math.pi - 1) * r * r, rel=0.003)
    assert near(image, (2.5, 2.5)) == 0


def test_a_needle_is_a_line_and_no_point():
    scene = Scene()
    scene.add_capsule((1, 1), (3, 3), radius=0, color="red")
    image = ink(Simulation(scene), 0)
    assert near(image, (1.1, 1.1)) > 0.5 and near(image, (2.1, 1.9)) == 0


def test_a_body_across_a_corner_of_the_seams_shows_whole():
    scene = Scene(periodic=(SIDE, SIDE))
    scene.add_rectangle((0.3, 0.2), (1.5, 0.8), angle=0.3, color="red")
    image = ink(Simulation(scene), 0)
    assert area(image[1:-1, 1:-1]) == pytest.approx(1.2, rel=0.1)
    assert near(image, (3.85, 3.9)) == 1


def test_a_ghost_has_its_own_outline_and_the_frame_holds_a_whole_body():
    scene = Scene()
    scene.add_rectangle((2, 2), (3, 0.4), color="red")
    sim = Simulation(scene)
    other = sim.copy()
    other.at(0).place(0, angle=math.pi / 2)
    image = ink(sim, 1, against=other)
    assert near(image, (2.2, 3)) > 0.1 and near(image, (2, 3)) == 0
    left, right = sim.plot(0).get_xlim()
    assert left < 0.5 and right > 3.5


def test_bonds_are_drawn_where_they_hold():
    scene = Scene()
    bar = scene.add_rectangle((1, 1), (1, 0.1))
    scene.add_rod(bar, at=((1.5, 1), (1.5, 3)))
    left, right = (scene.add_disk((x, 1), radius=0.1) for x in (2.5, 3.5))
    scene.add_rope(left, right, over=[(2.5, 3), (3.5, 3)])
    scene.add_hinge(scene.add_disk((0.5, 2.5), radius=0.1), at=(0.5, 3.5))
    image = ink(Simulation(scene), 0)
    assert min(near(image, at) for at in [(1.5, 2), (3, 3), (3.5, 2), (0.5, 3)]) > 0.1
    assert max(near(image, at) for at in [(1.2, 2), (3, 1)]) == 0
    assert near(ink(Simulation(scene), 0, bonds=False), (0.5, 3.5), 3) == 0


def test_a_force_chain_runs_to_the_corner_that_carries_it():
    scene = Scene((0, -1))
    scene.add_plane((0, 1), (0, 1))
    scene.add_rectangle((2, 1.5), (2, 1), color="red")
    frame = Simulation(scene).render(0.1, width=PIXELS, bounds=BOUNDS, contacts=True)
    dark = 1 - frame[..., 0] / 255
    assert near(dark, (1.5, 1.25)) > 0.5 and near(dark, (2, 1.2)) == 0


def test_obstacles_turn_about_their_travelling_pivots():
    scene = Scene()
    scene.add_wall((1, 2), (2, 2), spin=math.pi / 2, pivot=(1, 2), velocity=(1, 0))
    scene.add_box((0.5, 0.5), (3.5, 3.5), spin=math.pi / 4)
    image = ink(Simulation(scene), 1)
    assert near(image, (2, 2.8)) > 0.1 and near(image, (2.8, 2)) == 0
    assert near(image, (0.7, 0.7)) > 0 and near(image, (2, 3.8)) == 0


def test_an_angle_is_the_integral_of_the_spin():
    scene = Scene()
    scene.add_wall((0, 0), (1, 0), spin=2)
    late = scene.at(1).add_wall((0, 5), (1, 5), spin=1)
    scene.at(2).move_obstacle(late, spin=-3)
    scene.at(4).remove_obstacle(late)
    angles = obstacle_angles(Simulation(scene)._timeline.plan, np.array([-1, 1.5, 3, 4]))
    np.testing.assert_equal(angles.T, [[-2, 3, 6, 8], [np.nan, 0.5, -2, np.nan]])
