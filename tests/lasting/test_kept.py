"""A sample of the audits of what symmetries keep, and of where damped bodies end."""

import conserving
import damped
import pytest


@pytest.mark.parametrize("dimensions", [2, 3])
def test_small_scenes_keep_what_their_symmetries_do(dimensions):
    """The long chains, which take seconds each, are left to the benchmark."""
    for seed in range(40 if dimensions == 2 else 15):
        trial = conserving.trial_of(seed, dimensions)
        if trial.scene.count < 40:
            assert conserving.faults_in(conserving.audit(trial)) == {}, seed


@pytest.mark.parametrize("dimensions", [2, 3])
def test_damped_bodies_in_a_wind_end_at_their_static_rest(dimensions):
    for seed in range(30):
        assert damped.faults_in(damped.audit(damped.Trial(seed, dimensions))) == {}, seed
