"""Cases that are lists of calls on a scene, with reference answers at one time."""

import json
from pathlib import Path

import numpy as np
import pytest

from liberty import Scene, Simulation


def cases_in(*names):
    files = [Path(__file__).parent / "data" / f"{name}.json" for name in names]
    cases = [case for path in files for case in json.loads(path.read_text())]
    return pytest.mark.parametrize("case", cases, ids=[case["name"] for case in cases])


def assert_exact(case):
    scene = Scene(**case["settings"])
    for method, arguments in case["calls"]:
        getattr(scene, method)(**arguments)
    sim = Simulation(scene)
    for query in {"positions", "velocities", "angles", "spins"} & case.keys():
        error = np.abs(getattr(sim, query)(case["time"]) - case[query]).max()
        assert error <= case["tolerance"], query
    assert "ticked" not in sim.modes(np.linspace(0, case["time"], 200))
