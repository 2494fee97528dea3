"""The campaign's random scenes, in apparatus."""

import pytest
from campaign import audit, faults_in, trial_of
from tiers import slow


@pytest.mark.parametrize(("dimensions", "count"), [(2, 6), (3, 3), slow(2, 40), slow(3, 10)])
def test_random_scenes_keep_all_bounds(dimensions, count):
    for seed in range(10_000, 10_000 + count):
        assert faults_in(audit(trial_of(seed, dimensions, apparatus=True))) == {}, seed
