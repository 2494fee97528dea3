"""Compiled code is cached, and the cache is never in the way."""

import os
import shutil
import sys

import pytest
from filelock import FileLock
from runs import ROOT, python, start_python

from liberty.core.compile import cache

# One small kernel, whose callees are in other files. It prints a position, and how often a worker
# was asked.
SCRIPT = """
import numpy as np
from liberty.core.compile import background
from liberty.core.language import table
from liberty.core.editing.restarts import restart_disks
from liberty.core.model.state import TABLES, State
asked, compiled_by = [], background._compiled_by
background._compiled_by = lambda *given: asked.append(1) or compiled_by(*given)
state = State(2, **{name: table(kind.stored(2), 1) for name, kind in TABLES.items()})
state.motions["velocity"] = 2
state.clock.now = (3.0, 0.0)
restart_disks.compiled(state, np.arange(1))
assert restart_disks.is_compiled(state, np.arange(1))
print(state.motions["position"][0, 0], len(asked))
"""
# For a sitecustomize. It notes each time that any process puts compiled code in place.
COUNTING = """
import os, sys
def note(event, arguments):
    if event == "os.rename" and "restart_disks" in str(arguments[1]):
        with open(os.path.join(os.path.dirname(__file__), "written"), "a") as file:
            file.write("once")
sys.addaudithook(note)
"""


def run(folder, before="", **more):
    env = {"NUMBA_CACHE_DIR": str(folder), "NUMBA_DISABLE_JIT": "0", **more.pop("env", {})}
    status, out, errors = python("-c", before + SCRIPT, env=env, **more)
    assert (status, errors) == (0, "")
    return out.strip()


@pytest.mark.slow
def test_an_edit_to_a_callee_in_another_file_is_noticed(tmp_path):
    package = tmp_path / "liberty"
    shutil.copytree(ROOT / "liberty", package, ignore=shutil.ignore_patterns("__pycache__"))
    where = {"env": {"PYTHONPATH": str(tmp_path)}, "cwd": tmp_path}
    assert run(tmp_path / "cache", **where) == "6.0 1"
    assert run(tmp_path / "cache", **where) == "6.0 0"
    clock = package / "core" / "maths" / "clock.py"
    clock.write_text(
        clock.read_text("utf-8").replace("(stop[0] - start[0])", "(stop[0] + 1.0)"), "utf-8"
    )
    assert run(tmp_path / "cache", **where) == "8.0 1"


@pytest.mark.slow
def test_a_damaged_file_is_compiled_again(tmp_path):
    run(tmp_path)
    (file,) = (path for path in tmp_path.rglob("restart_disks*") if path.suffix != ".lock")
    whole = file.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:999] + bytes(40) + whole[1039:]):
        file.write_bytes(damaged)
        assert run(tmp_path) == "6.0 1"
    assert run(tmp_path) == "6.0 0"


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_only_costs_the_cache(tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    assert run(tmp_path, full) == "6.0 1"
    assert [path.suffix for path in tmp_path.rglob("*") if path.is_file()] == [".lock"]


@pytest.mark.slow
def test_a_cache_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file" / "cache") == "6.0 1"


@pytest.mark.slow
def test_where_no_worker_can_start_this_process_compiles(tmp_path):
    lost = f"import sys; sys.executable = {str(tmp_path / 'no-python')!r}"
    after = SCRIPT + "import gc; assert gc.isenabled()"
    status, out, errors = python("-c", lost + after, env={"NUMBA_CACHE_DIR": str(tmp_path)})
    assert (status, out, errors) == (0, "6.0 0\n", "")
    assert run(tmp_path) == "6.0 0"


@pytest.mark.slow
def test_of_two_processes_that_start_cold_together_one_compiles(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(COUNTING)
    env = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    with start_python("-c", SCRIPT, env=env) as one, start_python("-c", SCRIPT, env=env) as other:
        assert [process.communicate()[0][:3] for process in (one, other)] == ["6.0"] * 2
    assert (tmp_path / "written").read_text() == "once"


def test_a_worker_may_print_as_it_starts(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('I', end='', flush=True); print('(hello')")
    assert run(tmp_path, env={"PYTHONPATH": str(tmp_path)}) == "I(hello\n6.0 1"


def test_a_damaged_file_or_a_folder_that_cannot_be_made_reads_as_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    cache.write("unit", code := bytes(range(256)) * 9)
    assert cache.read("unit") == code
    whole = (tmp_path / "unit").read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:99] + bytes(40) + whole[139:]):
        (tmp_path / "unit").write_bytes(damaged)
        assert cache.read("unit") is None
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "unit" / "cache")
    with cache.turn("unit"):
        cache.write("unit", code)
    assert cache.read("unit") is None


def test_a_process_that_keeps_its_turn_is_not_waited_for_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "LONGEST_TURN", 0.1)
    with FileLock(tmp_path / "unit.lock"), cache.turn("unit"):
        cache.write("unit", b"code")
    assert cache.read("unit") == b"code"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder")
def test_the_cache_is_the_users_and_keeps_the_versions_last_used(tmp_path):
    root = tmp_path / "liberty"
    for age in range(9):
        (root / f"liberty-{age:016x}").mkdir(parents=True)
        os.utime(root / f"liberty-{age:016x}", (0, 1000 - age))
    (root / "liberty-notes").mkdir()
    run("", env={"XDG_CACHE_HOME": str(tmp_path)})
    kept = {path.name.removeprefix("liberty-").lstrip("0") for path in root.iterdir()}
    assert len(kept) == 7 and kept > {"", "1", "2", "3", "4", "notes"}
