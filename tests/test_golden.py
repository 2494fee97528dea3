"""The motion has not changed, and does not depend on how the core is compiled.

These detect change; they don't show that a result is right. `make goldens` records them anew.
"""

import pytest
from golden import GOLDEN, recorded, result
from runs import ROOT, python
from tiers import slow

from liberty.core.model.state import PHYSICS_REVISION

SCRIPT = ROOT / "tests" / "golden.py"


def test_the_record_is_of_this_physics_and_passes_a_million_impacts():
    record = recorded()
    assert (record["revision"], list(record["cases"])) == (PHYSICS_REVISION, list(GOLDEN))
    assert sum(case["long"]["impacts"] for case in record["cases"].values()) > 10**6


@pytest.mark.parametrize("name", GOLDEN)
def test_compiled(name):
    for length, expected in recorded()["cases"][name].items():
        assert result(name, length) == expected


@pytest.mark.parametrize("names", [["pool_break", "rolling", "fields"], slow(list(GOLDEN))])
def test_interpreted(names):
    status, out, errors = python(SCRIPT, "--short", *names, env={"NUMBA_DISABLE_JIT": "1"})
    assert (status, out.count("same")) == (0, len(names)), out + errors


@pytest.mark.slow
def test_compiled_for_a_generic_cpu():
    status, out, errors = python(SCRIPT, env={"NUMBA_CPU_NAME": "generic"})
    assert (status, out.count("same")) == (0, 2 * len(GOLDEN)), out + errors
