"""Springs, rods, ropes and solids, against closed forms and high-precision integration."""

import math

import mpmath
import numpy as np
import pytest
from engine_checks import upward_crossings
from small_scenes import G, hanging_chain, mesh, oscillator, pendulum
from tiers import slow

from liberty import Scene, Simulation, StallError, scenes


def measured_period(sim, guess, disk=1, axis=1, middle=-1.0):
    times = np.linspace(0, 10.5 * guess, 20_000)
    crossings = upward_crossings(times, sim.positions(times, disk)[:, axis] - middle)
    return (crossings[-1] - crossings[0]) / (len(crossings) - 1)


@pytest.mark.parametrize("gravity", [0, G / 100, G])
@pytest.mark.parametrize("stiffness", [1, 1e2, 1e4, 1e6, 5e7])
def test_a_spring_has_the_right_period(stiffness, gravity):
    sim = oscillator(stiffness, gravity / stiffness + 0.1, (0, -gravity))
    period = 2 * math.pi / math.sqrt(stiffness)
    found = measured_period(sim, period, middle=-1 - gravity / stiffness)
    assert found == pytest.approx(period, rel=1e-4)


@pytest.mark.parametrize("stiffness", [1, 1e4, 5e7])
def test_a_damped_spring_decays_at_the_right_rate(stiffness):
    rate = 0.05 * math.sqrt(stiffness)
    period = 2 * math.pi / math.sqrt(stiffness - rate * rate)
    stretch = -1 - oscillator(stiffness, damping=2 * rate).positions(5 * period, 1)[1]
    assert stretch == pytest.approx(0.1 * math.exp(-rate * 5 * period), rel=0.01)


def test_a_spring_keeps_its_energy_and_reports_its_tension():
    sim = oscillator(400)
    assert sim.energy(np.linspace(0, 50, 300)) == pytest.approx(2, rel=1e-3)
    assert sim.bond_forces(0)[0] == pytest.approx(40)
    assert sim.bond_forces(math.pi / 20)[0] == pytest.approx(-40, rel=1e-3)


@pytest.mark.parametrize("far", [1.5, 4.0])
def test_the_inverse_law_has_the_right_period_at_large_amplitude(far):
    def potential(d):
        return 100 * (mpmath.log(d) + 1 / d - 1)

    with mpmath.workdps(30):
        top = potential(mpmath.mpf(far))
        near = mpmath.findroot(lambda d: potential(d) - top, (0.1, 0.99), solver="anderson")
        period = 2 * mpmath.quad(lambda d: abs(2 * (top - potential(d))) ** -0.5, [near, 1, far])
    sim = oscillator(100, far - 1, law="inverse")
    assert measured_period(sim, float(period)) == pytest.approx(float(period), rel=1e-3)
    assert sim.energy([0, 3, 7]) == pytest.approx(float(top), rel=2e-3)


@pytest.mark.parametrize("radius", [0.0, 0.02, 0.4])
@pytest.mark.parametrize("angle", [1.0, 2.8])
def test_a_pendulum_has_the_period_of_the_elliptic_integral(angle, radius):
    period = 4 / math.sqrt(G) * float(mpmath.ellipk(math.sin(angle / 2) ** 2))
    found = measured_period(pendulum(angle, radius), period, axis=0, middle=0)
    assert found == pytest.approx(period, rel=1e-3)


@pytest.mark.parametrize("angle", [math.pi / 2, 2.8])
def test_a_pendulum_keeps_its_energy_without_drift(angle):
    error = pendulum(angle).energy(np.linspace(0, 1000, 4000)) / G + math.cos(angle)
    assert np.abs(error).max() < 1e-3
    assert abs(error[-400:].mean() - error[:400].mean()) < 5e-5


def test_a_rope_goes_slack_and_taut_at_the_right_times():
    # Thrown from the bottom at √(3.5·g·L), it leaves the circle at 120° and lands at the bottom.
    speed = math.sqrt(3.5 * G)
    slack = float(
        mpmath.quad(
            lambda a: (speed**2 - 2 * G * (1 - mpmath.cos(a))) ** -0.5, [0, 2 * math.pi / 3]
        )
    )
    taut = slack + 4 * math.sqrt(G / 2) * math.sin(math.pi / 3) / G
    times = np.linspace(0, taut + 0.1, 5000)
    is_slack = pendulum(0, 0.05, "add_rope", speed).bond_forces(times)[:, 0] == 0
    assert times[is_slack][[0, -1]] == pytest.approx([slack, taut], abs=0.006)


@pytest.mark.parametrize("stiffness", [None, 1e3, slow(1e4), 1e6])
def test_each_link_of_a_chain_carries_the_weight_below_it(stiffness):
    sim, weights = hanging_chain(stiffness)
    assert sim.bond_forces(20) == pytest.approx(weights, rel=0.01)


@pytest.mark.parametrize("stiffness", [None, 1e6])
@pytest.mark.parametrize(("margin", "breaks"), [(0.95, True), (1.05, False)])
def test_a_bond_breaks_under_its_load_and_holds_over_it(stiffness, margin, breaks):
    # The load rises as 3t² - 2t³ over 2 s and then stays.
    ramp = [(0, 0), (0, 0), (0, -3 * G / 4), (0, 2 * G / 8)]
    sim, _ = hanging_chain(stiffness, margin * 40 * G, np.tile(ramp, (50, 1, 1)))
    for disk in range(1, 51):
        sim.at(2).set_force(disk, (0, -G))
    assert sim.breaks(0, 4)["bond"].tolist() == ([10] if breaks else [])
    assert np.isnan(sim.bond_forces(4)[10]) == breaks


@pytest.mark.parametrize(("side", "seed"), [(10, 1), slow(20, None), slow(20, 1)])
@pytest.mark.parametrize("stiffness", [1e2, 1e4, 1e6, 1e8, 1e12, None])
def test_a_dropped_mesh_neither_explodes_nor_wanders(stiffness, side, seed):
    sim, times = Simulation(mesh(stiffness, side, seed)), np.linspace(0, 2, 400)
    energy = sim.energy(times)
    assert energy.max() <= 1.02 * energy[0]
    width = 0.2 * (side - 1)
    drift = sim.positions(times)[..., 0].mean(axis=1) - width / 2
    assert np.abs(drift).max() < 0.05 * width


@pytest.mark.parametrize("side", [10, slow(20)])
@pytest.mark.parametrize("stiffness", [1e3, 3e3, 1e5, 1e9])
def test_an_elastic_mesh_that_is_crushed_by_its_fall_keeps_its_energy(stiffness, side):
    sim, times = Simulation(mesh(stiffness, side, seed=2, lossy=False)), np.linspace(0, 1.5, 300)
    energy, peak = sim.energy(times), sim.energy(times, parts=True).kinetic.max()
    assert energy.max() <= 1.05 * energy[0]
    assert energy.min() >= energy[0] - 0.02 * peak


# The softest loses 16% where its own disks collide. Rods keep only the motion of the whole.
@pytest.mark.parametrize(
    ("stiffness", "kept"), [(1e2, 0.82), (1e4, 0.999), (1e12, 0.999), (None, 0)]
)
def test_a_free_mesh_keeps_its_momentum_and_its_energy(stiffness, kept):
    velocities = np.random.default_rng(0).normal(size=(64, 2))
    sim = Simulation(mesh(stiffness, 8, gravity=0, velocities=velocities))
    assert sim.momentum(3) == pytest.approx(velocities.sum(axis=0), abs=1e-10)
    energy, given = sim.energy(np.linspace(0, 3, 100)), 0.5 * (velocities**2).sum()
    assert energy.max() < 1.02 * given
    x, y = (sim.positions(0) - sim.positions(0).mean(axis=0)).T
    turning = (x * velocities[:, 1] - y * velocities[:, 0]).sum()
    rigid = 0.5 * ((velocities.sum(axis=0) ** 2).sum() / 64 + turning**2 / (x * x + y * y).sum())
    assert energy.min() >= 0.98 * max(kept * given, rigid)
    assert energy[-1] >= kept * given


def test_a_taut_string_of_stiff_springs_does_not_explode():
    scene = Scene((0, -G))
    scene.add_disks(
        [(0.3 * k, 0) for k in range(12)], radius=0.1, fixed=np.isin(range(12), (0, 11))
    )
    scene.add_springs(range(11), range(1, 12), stiffness=1e9, length=0.2)
    assert np.abs(Simulation(scene).positions(np.linspace(0, 0.2, 100))[..., 1]).max() < 1e-5


def test_a_hung_cradle_sends_out_one_ball():
    scene = scenes.hung_cradle()
    balls = np.flatnonzero(~scene._plan().disks.fixed)
    heights = Simulation(scene).positions(np.linspace(0, 1.6, 1000), balls)[..., 1]
    rise = heights.max(axis=0) - heights.min()
    assert rise[-1] >= 0.99 * rise[0]
    assert rise[1:-1].max() < 0.01 * rise[0]


def shot_block(height, **bond):
    scene = Scene()
    block = scene.add_block((0, -0.5), (0.6, 0.5), radius=0.05, **bond)
    bullet = scene.add_disk((-1, height), (1e6, 0), radius=0.01)
    return Simulation(scene), block, bullet


@pytest.mark.parametrize("height", [0.0, 0.031, 0.2])
def test_a_bullet_cannot_pass_through_a_solid(height):
    sim, block, bullet = shot_block(height)
    positions = sim.positions(np.linspace(0, 2e-5, 400))
    assert (positions[:, bullet, 0] < positions[:, block.disks, 0].mean(axis=1)).all()
    assert sim.momentum(2e-5) == pytest.approx([1e6, 0], abs=1e-6)


def test_a_bullet_shatters_a_weak_solid_without_adding_energy():
    sim, block, _ = shot_block(0.031, breaks_at=100)
    assert len(sim.breaks(0, 1e-4)) > len(block.bonds) / 4
    assert sim.energy(np.linspace(0, 1e-4, 100)).max() <= 0.5e12 * (1 + 1e-6)


def test_sticky_disks_join_and_keep_their_momentum():
    scene = Scene()
    scene.add_disks([(0, 0), (3, 0.4)], [(2, 0), (0, 0)], radius=0.5, mass=[1, 3], sticky=True)
    sim = Simulation(scene)
    a, b = sim.positions(np.linspace(2, 50, 50)).transpose(1, 0, 2)
    assert np.hypot(*(a - b).T) == pytest.approx(1, abs=1e-3)
    assert sim.momentum(50) == pytest.approx([2, 0], abs=1e-12)
    assert sim.bonds(50)[["bond", "a", "b"]].tolist() == [(-1, 0, 1)]


def test_overlapping_disks_part_without_gaining_energy_when_their_bond_is_cut():
    scene = Scene((0, -G), restitution=0.5)
    scene.add_plane((0, 0), (0, 1))
    scene.add_disks([(0, 0.1), (0.02, 0.2)], radius=0.1)
    scene.at(0.1).cut(scene.add_rod(0, 1))
    sim = Simulation(scene)
    assert sim.energy(np.linspace(0, 3, 300)).max() < sim.energy(0) * (1 + 1e-3)
    assert np.ptp(sim.positions(3)[:, 0]) > 0.2


def test_a_bond_holds_across_a_seam_as_it_travels():
    scene = Scene(periodic=(4, 4))
    scene.add_disks([(3.8, 2), (0.2, 2)], [(1, 0.3), (1, 0.9)], radius=0.1)
    scene.add_rod(0, 1)
    a, b = Simulation(scene).positions(np.linspace(0, 30, 200), unwrapped=True).transpose(1, 0, 2)
    assert np.hypot(*(b - a + (4, 0)).T) == pytest.approx(0.4, abs=1e-3)


def test_a_body_that_only_drifts_costs_nothing_until_it_is_hit():
    scene = Scene()
    scene.add_disks([(0, 0), (0.3, 0)], [(1, 0)] * 2, radius=0.1)
    scene.add_spring(0, 1, stiffness=100)
    scene.add_disk((1e6, 0), radius=0.1)
    sim = Simulation(scene)
    assert sim.impacts(0, 1e6)["time"][0] == pytest.approx(1e6 - 0.5, rel=1e-15)
    assert sim.stats.segments < 2000
    assert sim.momentum(1e6 + 3) == pytest.approx([2, 0])
    assert sim.energy(1e6 + 3) == pytest.approx(1, rel=0.01)


def test_removing_a_disk_removes_its_bonds():
    sim = pendulum(0)
    sim.at(2).remove(0)
    assert np.isnan(sim.bond_forces([1, 2])[:, 0]).tolist() == [False, True]
    assert sim.positions(3, 1) == pytest.approx([0, -1 - G / 2], abs=1e-3)


def test_rods_that_cannot_all_be_met_stay_bounded():
    scene = Scene((0, -G))
    scene.add_disks([(0, 0), (2, 0), (1, 0.1)], radius=0.1, fixed=[True, True, False])
    scene.add_rods([0, 1], [2, 2], length=0.5)
    assert np.abs(Simulation(scene).positions(np.linspace(0, 5, 50), 2) - (1, 0)).max() < 1.1


def test_a_rod_that_is_pulled_apart_stalls():
    scene = Scene()
    scene.add_disks(
        [(0, 0), (2, 0), (1, 0)], [(0, 0), (1, 0), (0, 0)], radius=0.1, fixed=[True, True, False]
    )
    scene.add_rods([0, 1], [2, 2])
    with pytest.raises(StallError, match=r"disk 2.*rod or rope"):
        Simulation(scene).positions(5)


def static_energy(sim, stiffness, squeezed):
    """The least that the springs hold, with each disk that touches a piston at its x."""
    bonds, start, now = sim.bonds(0), sim.positions(0), sim.positions(squeezed)
    a, b = bonds["a"], bonds["b"]
    rest = np.linalg.norm(start[a] - start[b], axis=1)
    is_free = np.ones(now.shape, bool)
    is_free[abs(now[:, 0]) > abs(now[:, 0]).max() - 0.002, 0] = False
    for _ in range(20_000):
        lines = now[b] - now[a]
        lengths = np.linalg.norm(lines, axis=1)
        pulls, steps = lines * (1 - rest / lengths)[:, None], np.zeros(now.shape)
        np.add.at(steps, a, pulls)
        np.add.at(steps, b, -pulls)
        now = now + 0.2 * steps * is_free
    return 0.5 * stiffness * ((lengths - rest) ** 2).sum()


@pytest.mark.parametrize("stiffness", [1e4, slow(1e6)])
def test_a_weightless_block_that_is_squeezed_slowly_holds_the_energy_of_statics(stiffness):
    sim = Simulation(scenes.compressed_block(stiffness=stiffness))
    energy = sim.energy(1.5, parts=True).springs
    assert energy == pytest.approx(static_energy(sim, stiffness, 1.5), rel=0.03)
