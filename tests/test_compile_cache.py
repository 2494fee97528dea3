"""Compiled code is cached, and an edit to any file of the core is noticed."""

import shutil

from runs import ROOT, python

# One small entry point, whose callees are in other files.
SCRIPT = """
import numpy as np
from liberty.core.model import state
from liberty.core import placing
from liberty.core.compile.tables import table
tables = {name: table(kind, 1) for name, kind in state.STATE.items()}
tables["motions"]["vx"] = 2
placing.restart_disks(state.paths_of(tables), np.arange(1), (3.0, 0.0))
print(tables["motions"]["x"][0], sum(placing.restart_disks.stats.cache_hits.values()))
"""


def test_an_edit_to_a_callee_in_another_file_invalidates_the_cache(tmp_path):
    package = tmp_path / "liberty"
    shutil.copytree(ROOT / "liberty", package, ignore=shutil.ignore_patterns("__pycache__"))
    env = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def position_and_cache_hits():
        status, out, errors = python(
            "-c", SCRIPT, env=env | {"NUMBA_DISABLE_JIT": "0"}, cwd=tmp_path
        )
        assert status == 0, errors
        return out.split()

    assert position_and_cache_hits() == ["6.0", "0"]
    assert position_and_cache_hits() == ["6.0", "1"]
    clock = package / "core" / "model" / "clock.py"
    clock.write_text(
        clock.read_text("utf-8").replace("(stop[0] - start[0])", "(stop[0] + 1.0)"), "utf-8"
    )
    assert position_and_cache_hits() == ["8.0", "0"]
