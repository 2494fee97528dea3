"""Sweeps against a plain loop. The cases are closures, as a notebook's functions travel."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from runs import python

import liberty
from liberty import SceneError, SweepError, sweep

SEEDS = range(8)
LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
LOOPBACK["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def fingerprinter(marker=None):
    """With a marker, the first worker to get seed 4 is killed, and leaves that file behind."""

    def fingerprint(seed):
        if marker and seed == 4 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return liberty.Simulation(liberty.scenes.gas(50, seed=seed)).fingerprint(20)

    return fingerprint


@pytest.fixture(scope="module")
def plain():
    found = list(map(fingerprinter(), SEEDS))
    assert len(set(found)) == len(SEEDS)
    return found


def test_default_gives_the_plain_loops_bits_though_a_worker_is_killed(plain, tmp_path):
    before = set(multiprocessing.active_children())
    assert sweep(fingerprinter(tmp_path / "killed"), iter(SEEDS), workers=2) == plain
    assert (tmp_path / "killed").exists()
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.slow
def test_dask_gives_the_plain_loops_bits_though_a_worker_is_killed(plain, tmp_path):
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster) as client,
    ):
        assert sweep(fingerprinter(), SEEDS, executor=client.get_executor()) == plain
        assert sweep(fingerprinter(tmp_path / "killed"), SEEDS, executor=client) == plain
        assert (tmp_path / "killed").exists()


def test_dask_neither_merges_equal_cases_nor_runs_one_that_looks_like_a_task():
    with (
        LocalCluster(n_workers=1, processes=False, protocol="tcp://", **LOOPBACK) as cluster,
        Client(cluster) as client,
    ):
        assert sweep(abs, [-1, -2], executor=client.get_executor()) == [1, 2]
        assert len(set(sweep(lambda _: os.urandom(8), [0, 0, 0], executor=client))) == 3
        assert sweep(lambda case: case, [(abs, -1)], executor=client) == [(abs, -1)]


def test_the_standard_executors_take_lambdas():
    lock = threading.Lock()
    with ThreadPoolExecutor(2) as threads:
        assert sweep(lambda n: (n, lock), [1, 2], executor=threads) == [(1, lock), (2, lock)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert sweep(lambda n: -n, [1, 2], executor=processes) == [-1, -2]
        assert processes.submit(abs, -1).result() == 1


def test_failures_of_every_kind_are_named_and_the_rest_is_kept():
    def work(case):
        class Awkward(Exception):
            def __init__(self, one, two):
                super().__init__(f"{one} and {two}")

        if case == "crash":
            os._exit(3)
        if case == "awkward":
            raise Awkward(1, 2)
        return threading.Lock() if case == "lock" else 6 // case

    with pytest.raises(SweepError, match=r"4 of 6 .*\n  case 1 \(0\): ZeroDivisionError") as caught:
        sweep(work, [1, 0, "crash", "awkward", "lock", 3], workers=2)
    error = caught.value
    assert error.results == [6, None, None, None, None, 2]
    assert list(error.failures) == [1, 2, 3, 4]
    assert "case 2 ('crash')" in str(error) and "Awkward: 1 and 2" in str(error)
    assert "in work" in error.failures[1].__notes__[0]


def test_an_error_of_a_class_from_the_script_comes_back_as_that_class(tmp_path):
    # The script has no guard for __main__.
    script = """
import liberty

class TooHot(ValueError):
    def __init__(self, degrees, limit):
        super().__init__(f"{degrees} is above {limit}")
        self.degrees = degrees

class Plain(Exception):
    pass

def heat(case):
    raise TooHot(case, 5) if case else Plain("cold")

try:
    liberty.sweep(heat, [0, 7], workers=1)
except liberty.SweepError as error:
    plain, hot = error.failures.values()
    print(type(plain) is Plain, type(hot) is TooHot, hot.degrees, hot)
"""
    (tmp_path / "script.py").write_text(script)
    assert python("script.py", cwd=tmp_path) == (0, "True True 7 7 is above 5\n", "")


def test_progress_bar_counts_cases(capsys):
    with ThreadPoolExecutor(1) as threads:
        sweep(abs, [1, 2, 3], executor=threads, progress=True)
    assert "3/3" in capsys.readouterr().err
    assert sweep(abs, []) == []


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (([1], abs), {}, "a function and then the cases"),
        ((abs, 5), {}, "cases must be a list"),
        ((abs, {"n": [1, 2]}), {}, "cases must be a list"),
        ((abs, [1]), {"executor": ThreadPoolExecutor}, "running executor"),
        ((abs, [1]), {"workers": 0}, "workers"),
    ],
)
def test_bad_arguments_are_named(arguments, options, words):
    with pytest.raises(SceneError, match=words):
        sweep(*arguments, **options)
