"""A small island that slides or rolls is exact, and `modes` says what is."""

import numpy as np
import pytest
from cases import assert_exact, cases_in
from small_scenes import G, floored

from liberty import Scene, Simulation, scenes


@cases_in("contact")
def test_a_reference_case(case):
    """Each answer is a closed form, or an integral of that scene's own equations."""
    assert_exact(case)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_bead_leaves_a_smooth_dome_at_two_thirds_of_its_height(dimensions):
    up, aside = np.eye(dimensions)[[-1, 0]]
    scene = Scene(-G * up, restitution=0.5, dimensions=dimensions)
    scene.add_disk(0 * up, radius=1, fixed=True)
    scene.add_disk(1.1 * (0.96 * up + 0.28 * aside), radius=0.1)
    sim, before, after = Simulation(scene), 0.1, 2.0
    for _ in range(50):
        time = (before + after) / 2
        before, after = (time, after) if len(sim.contacts(time)) else (before, time)
    assert sim.positions(after, 1) @ up == pytest.approx(2 / 3 * 1.1 * 0.96, abs=1e-8)


def test_the_modes_of_a_pour_from_flight_to_sleep():
    sim = Simulation(scenes.pour(100))
    first, middle, last = sim.modes([0, 1.2, 60])
    assert set(first) == {"exact"}
    assert "ticked" in middle
    assert "asleep" in last
    asleep = np.flatnonzero(last == "asleep")
    assert not sim.velocities(60, asleep).any()


def test_a_disk_is_absent_before_it_is_added_and_after_it_is_removed():
    scene = floored()
    scene.add_disk((0, 5), radius=0.1)
    late = scene.at(1).add_disk((3, 5), radius=0.1)
    scene.at(2).remove(late)
    assert Simulation(scene).modes([0.5, 1.5, 2.5], late).tolist() == ["absent", "exact", "absent"]
