"""A sample of the audits of what symmetries keep, and of where damped bodies end."""

import conserving
import damped
import numpy as np
import pytest
from tiers import slow

from liberty import Simulation


@pytest.mark.parametrize("dimensions", [2, 3])
def test_small_scenes_keep_what_their_symmetries_do(dimensions):
    """Large scenes take seconds each, so most are left to the benchmark."""
    for seed in range(40 if dimensions == 2 else 15):
        trial = conserving.trial_of(seed, dimensions)
        if trial.scene.count < 40:
            assert conserving.faults_in(conserving.audit(trial)) == {}, seed


@pytest.mark.parametrize("seed", [51, 134])
def test_a_long_elastic_chain_keeps_its_energy_as_it_crumples(seed):
    trial = conserving.trial_of(seed)
    assert trial.is_conservative and trial.words[-2:] == ["long chain", "k=None"]
    assert conserving.audit(trial)["energy"] < 0.001


@pytest.mark.parametrize("seed", [slow(679), 1423])
def test_ringing_springs_keep_their_energy_through_hits(seed):
    trial = conserving.trial_of(seed)
    assert trial.is_conservative and trial.words[3] == "k=1000000.0"
    assert conserving.audit(trial)["energy"] < 0.005


def test_a_long_chain_of_unequal_masses_keeps_its_energy_as_it_whips():
    trial = conserving.trial_of(1361)
    assert trial.is_conservative and trial.words[1:] == ["masses 1000 apart", "150 hanging"]
    assert conserving.audit(trial)["energy"] < 0.005


def test_light_disks_between_heavy_ones_snap_straight_exactly():
    trial = conserving.trial_of(780)
    assert trial.words[1:] == ["masses 1e+06 apart", "40 hanging"]
    energies = Simulation(trial.scene).energy(np.linspace(0, 0.7, 8), parts=True)
    assert np.ptp(sum(energies)) < 1e-10 * energies.kinetic.max()


@pytest.mark.parametrize("seed", [55, 78])
def test_a_stiff_body_rebounds_alike_on_ticks_thirty_times_shorter(seed):
    trial = conserving.trial_of(seed)
    assert "k=1000000000.0" in trial.words
    assert conserving.audit(trial)["ticks"] < 0.01


def test_rods_that_stop_in_a_quadratic_drag_come_to_rest():
    """Their last speeds are only rounding, and pass through 0 again and again."""
    assert damped.faults_in(damped.audit(damped.Trial(300))) == {}


@pytest.mark.parametrize("dimensions", [2, 3])
def test_damped_bodies_in_a_wind_end_at_their_static_rest(dimensions):
    for seed in range(30):
        assert damped.faults_in(damped.audit(damped.Trial(seed, dimensions))) == {}, seed
