"""Compiling leaves the interpreter as it found it."""

import gc

import pytest
from numba.core.errors import TypingError

from liberty.core.compile import kernel


def never_cached(source):
    return kernel(eval(source))


def test_the_garbage_collector_runs_again_after_compiling_even_if_that_fails():
    assert never_cached("lambda x: x + 1")(1) == 2
    assert gc.isenabled()
    with pytest.raises(TypingError):
        never_cached("lambda x: x.missing")(1)
    assert gc.isenabled()


def test_a_stopped_garbage_collector_stays_stopped():
    gc.disable()
    try:
        assert never_cached("lambda x: x + 1")(1) == 2
        assert not gc.isenabled()
    finally:
        gc.enable()
