"""The samples still open in a core that `changed_core/sitecustomize.py` has changed."""

import os
import shutil

import pytest
import samples
from runs import ROOT, python

from liberty import Simulation, scenes
from liberty.core.model.state import PHYSICS_REVISION

PROBE = """
from liberty import Simulation, scenes
from liberty.core.model.state import PHYSICS_REVISION, TABLES
print(sum("gained" in (kind.stored(2).names or ()) for kind in TABLES.values()))
print(PHYSICS_REVISION, Simulation(scenes.pour(8)).fingerprint(1))
"""
WRITE = "import pathlib, sys, samples; samples.write(pathlib.Path(sys.argv[1]))"
TEST_SAMPLES = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/files/test_samples.py")
each_change = pytest.mark.parametrize("change", ["records", "revision"])


def changed(change, folder):
    """The environment of a changed core."""
    paths = [ROOT / "tests" / "files" / "changed_core", ROOT, ROOT / "tests"]
    path = os.pathsep.join(map(str, paths))
    return {"PYTHONPATH": path, "CHANGED_CORE": change, "CHANGED_CORE_CACHE": str(folder / "cache")}


@pytest.mark.slow
@each_change
def test_the_change_takes_effect(change, tmp_path):
    env = changed(change, tmp_path) | {"NUMBA_DISABLE_JIT": "1"}
    status, out, errors = python("-c", PROBE, env=env)
    assert status == 0, errors
    records, revision, fingerprint = out.split()
    is_other = change == "revision"
    assert int(records) > 10
    assert int(revision) == PHYSICS_REVISION + is_other
    assert (fingerprint != Simulation(scenes.pour(8)).fingerprint(1)) == is_other


@pytest.mark.slow
@each_change
def test_old_and_present_files_open_after_a_change_of(change, tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "tests", tmp_path / "tests", ignore=ignore)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    folder, env = tmp_path / "tests" / "data" / "samples", changed(change, tmp_path)
    samples.write(folder / "present")
    passes(*TEST_SAMPLES, env=env, cwd=tmp_path)
    assert list((tmp_path / "cache").rglob("run-*")), "the changed core was not the one that ran"

    if change == "records":  # seen from the changed core's files, this core has lost fields
        passes("-c", WRITE, folder / "wider", env=env)
        passes(*TEST_SAMPLES, "-k", "wider", cwd=tmp_path)


def passes(*arguments, **more):
    status, out, errors = python(*arguments, **more)
    assert status == 0, out + errors
