"""A run starts interpreted, and goes on compiled, with the same bits."""

import os
import random
import signal
import time
from contextlib import suppress

import psutil
import pytest
from golden import GOLDEN, recorded, result
from runs import python, start_python
from tiers import slow

from liberty.core.language import kernels
from liberty.engine import engine

LONG = ("driven", "huddle", "pour")


@pytest.mark.parametrize("name", [slow(name) if name in LONG else name for name in GOLDEN])
def test_switching_at_random_keeps_the_golden_bits(name, monkeypatch):
    rng, interpreted = random.Random(name), []

    def missing_for(own, arguments, really=kernels.missing_for):
        return really(own, arguments) or [own] * (rng.random() < 0.3)

    monkeypatch.setattr(kernels, "missing_for", missing_for)
    monkeypatch.setattr(kernels.compiler, "note", lambda units, _: interpreted.extend(units))
    monkeypatch.setattr(engine, "WORK_PER_CALL", 100)
    monkeypatch.setattr(engine, "INTERPRETED_WORK_PER_CALL", 30)
    assert result(name, "short") == recorded()["cases"][name]["short"]
    assert interpreted


@pytest.mark.slow
def test_a_small_scene_waits_for_no_compiler(tmp_path):
    script = """
from golden import recorded, result
from liberty.core.compile.background import compiler
compiler.wait_for = None
assert result("pool_break", "short") == recorded()["cases"]["pool_break"]["short"]
assert compiler.interpreted > 0
"""
    assert python("-c", script, env={"NUMBA_CACHE_DIR": str(tmp_path)}) == (0, "", "")


def test_after_the_command_compile_nothing_is_interpreted():
    script = """
import liberty
from golden import GOLDEN
from liberty.cli import main
from liberty.core.compile.background import compiler
assert main(["compile"]) == 0
before = compiler.interpreted
for case in GOLDEN.values():
    sim, span = liberty.Simulation(case.build()), sorted((0, case.short))
    for query in (sim.fingerprint, sim.energy, sim.contacts, sim.bonds, sim.obstacle_offsets):
        query(case.short)
    sim.impacts(*span), sim.crossings(*span), sim.segments(0, *span)
assert compiler.interpreted == before, [unit.name for unit in compiler.asked]
"""
    status, _, errors = python("-c", script)
    assert status == 0, errors


LARGE = """
import signal, liberty
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
try:
    liberty.Simulation(liberty.scenes.gas(5000))
except KeyboardInterrupt:
    print("interrupted", flush=True)
"""


def workers_of(process):
    while not (workers := psutil.Process(process.pid).children()):
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)
    return workers


def has_ended(worker):
    with suppress(psutil.NoSuchProcess):
        return worker.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_no_process_is_left_behind(how, tmp_path):
    with start_python("-c", LARGE, env={"NUMBA_CACHE_DIR": str(tmp_path)}) as process:
        workers = workers_of(process)
        time.sleep(0.5)
        process.send_signal(getattr(signal, how))
        assert process.communicate() == ("interrupted\n" * (how == "SIGINT"), "")
    for _ in range(6000):
        if all(map(has_ended, workers)):
            break
        time.sleep(0.05)
    assert all(map(has_ended, workers))
    assert any(tmp_path.rglob("*-*/*-*[!k]")), "each finishes the unit that it has"
