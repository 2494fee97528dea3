"""Compiled code is cached, and an edit to any file of the core is noticed."""

import shutil

from runs import ROOT, python

# One small kernel, whose callees are in other files.
SCRIPT = """
import numpy as np
from numba.core import event
from liberty.core.compile import table
from liberty.core.editing import restart_disks
from liberty.core.model.state import TABLES, State
state = State(2, **{name: table(kind.stored(2), 1) for name, kind in TABLES.items()})
state.motions["velocity"] = 2
with event.install_recorder("numba:compile") as compiled:
    restart_disks(state, np.arange(1), (3.0, 0.0))
print(state.motions["position"][0, 0], int(not compiled.buffer))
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
    clock = package / "core" / "maths" / "clock.py"
    clock.write_text(
        clock.read_text("utf-8").replace("(stop[0] - start[0])", "(stop[0] + 1.0)"), "utf-8"
    )
    assert position_and_cache_hits() == ["8.0", "0"]
