"""How the core is compiled and cached.

The core uses only + - * / and sqrt, without fastmath, so every CPU gives the same bits. Only
the lenient tests in `singles` may round as the CPU likes.
"""

import contextlib
import gc
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic

from liberty.core.compile.pipelines import (
    EntryPipeline,
    InlinePipeline,
    OutlinePipeline,
    with_one_integer_type,
)
from liberty.core.compile.tables import CACHE_LINE

Function = TypeVar("Function", bound=Callable[..., Any])

INTERPRETED = bool(numba.config.DISABLE_JIT)

# `wide` gives any integer the one type that helpers are compiled for.
wide = cast(Callable[[Any], int], np.int64)
# An index of this type skips the test for a negative one. It is only for subscripts, since a sum
# of it and a signed integer is a float.
unsigned = cast(Callable[[Any], int], np.uint64)

# Without the runtime nothing can allocate, and passing an array counts no references.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_HELPER_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True}


def _source_hash() -> str:
    digest = hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


SOURCE_HASH = _source_hash()


def inline(function: Function) -> Function:
    """A helper that is merged into its callers. Only compiled code may call it."""
    compile_ = numba.njit(forceinline=True, pipeline_class=InlinePipeline, **_HELPER_OPTIONS)
    return cast(Function, with_one_integer_type(compile_(function)))


def outline(function: Function) -> Function:
    """A large or rarely used helper, compiled once. Only compiled code may call it."""
    # Unless it is stated, `forceinline` is inherited from the first caller.
    compile_ = numba.njit(forceinline=False, pipeline_class=OutlinePipeline, **_HELPER_OPTIONS)
    return cast(Function, with_one_integer_type(compile_(function)))


def uncompiled(helper: Function) -> Function:
    """A helper as Python may call it. It must call no other helper."""
    return getattr(helper, "py_func", helper)


def entry(function: Function) -> Function:
    """A function that Python calls. It releases the GIL and is cached on disk."""
    # Numba's cache does not notice edits to callees in other files, but it is keyed by this name.
    function.__qualname__ += f"_{SOURCE_HASH}"
    compiled = numba.njit(nogil=True, forceinline=False, pipeline_class=EntryPipeline, **_OPTIONS)(
        function
    )
    if not INTERPRETED:
        with contextlib.suppress(RuntimeError):  # no folder is writable
            compiled.enable_caching()
    return cast(Function, compiled)


@intrinsic
def _prefetch(typing_context: Any, table: Any, row: Any, line: Any = 0) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(table)(context, builder, arguments[0])
        address = builder.bitcast(builder.gep(array.data, [arguments[1]]), cgutils.voidptr_t)
        address = builder.gep(address, [builder.mul(arguments[2], arguments[2].type(CACHE_LINE))])
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, word(0), word(3), word(1)])  # read, keep, data
        return context.get_dummy_value()

    return numba.void(table, numba.intp, numba.intp), generate


# prefetch(table, row, line=0) asks the CPU for a cache line that will be needed soon, counted from
# the start of a row. Any numbers are safe.
prefetch: Callable[..., None] = (lambda table, row, line=0: None) if INTERPRETED else _prefetch


class _Announcer(event.Listener):
    """Explains the wait, once, when a slow part is not in the cache."""

    SLOW = ("liberty.core.loop", "liberty.core.lasting.handover")

    def __init__(self) -> None:
        self.waiting = set(self.SLOW)

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        module = function.__module__
        if module in self.waiting and function.__qualname__.endswith(SOURCE_HASH):
            self.waiting.remove(module)
            part = "engine" if module == self.SLOW[0] else "solver for lasting contact and bonds"
            print(f"liberty: compiling the {part}; this happens once.", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        pass


class _CollectorPause(event.Listener):
    """Stops the garbage collector while an entry point compiles. That saves a fifth."""

    def __init__(self) -> None:
        self.was_enabled: list[bool] = []  # for each compilation under way; they nest

    def on_start(self, started: Any) -> None:
        self.was_enabled.append(gc.isenabled())
        if started.data["dispatcher"].py_func.__qualname__.endswith(SOURCE_HASH):
            gc.disable()

    def on_end(self, ended: Any) -> None:
        if self.was_enabled.pop():
            gc.enable()


event.register("numba:compile", _Announcer())
event.register("numba:compile", _CollectorPause())
