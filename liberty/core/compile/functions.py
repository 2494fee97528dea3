"""The kinds of compiled function, and the cache.

None of them may allocate. There is no fastmath, so + - * / and sqrt give the same bits on every
CPU. Arguments go by position. `NUMBA_DISABLE_JIT=1` runs everything as plain Python.
"""

import contextlib
import functools
import gc
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import event
from numba.core.typing.templates import infer_global
from numba.extending import lower_builtin

from liberty.core.compile.intrinsics import template
from liberty.core.compile.linking import KernelPipeline, compile_helper
from liberty.core.compile.vectors import Vector, VectorType

Function = TypeVar("Function", bound=Callable[..., Any])

INTERPRETED = bool(numba.config.DISABLE_JIT)


def _source_hash() -> str:
    digest = hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


SOURCE_HASH = _source_hash()


def kernel(function: Function) -> Function:
    """A function that Python calls in compiled form. It releases the GIL and is cached on disk."""
    if INTERPRETED:  # compiled arithmetic overflows and divides by 0 in silence
        return np.errstate(all="ignore")(function)
    compiled = functools.cache(functools.partial(_dispatcher, function))

    @functools.wraps(function)
    def call(first: Any, *rest: Any) -> Any:
        return compiled(getattr(first, "dimensions", 0))(first, *rest)

    return cast(Function, call)


def cache_folder() -> Path | None:
    """Where compiled code is kept, if anywhere."""
    folder = None if INTERPRETED else _dispatcher(cache_folder, 0).stats.cache_path
    return Path(folder) if folder else None


def _dispatcher(function: Any, dimensions: int) -> Any:
    """Numba's cache is keyed by a function's name, and notices no edits to callees in other files.

    Each space has a name too, or two processes that compile at once could mix up their files.
    """
    own = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    own.__module__ = function.__module__
    own.__qualname__ = f"{function.__qualname__}_{dimensions}_{SOURCE_HASH}"
    options = {"error_model": "numpy", "nogil": True, "pipeline_class": KernelPipeline}
    compiled = numba.njit(no_cfunc_wrapper=True, **options)(own)
    with contextlib.suppress(RuntimeError):  # no folder is writable
        compiled.enable_caching()
    return compiled


def inline(function: Function) -> Function:
    """A helper that is merged into its compiled callers. Python calls it as it is written."""
    return _helper(function, "alwaysinline")


def outline(function: Function) -> Function:
    """A large or rarely used helper, of which a kernel holds one copy."""
    return _helper(function, "noinline")


def planar(in_plane: Callable[..., Any]) -> Any:
    """An inline helper that has another body, marked `@name.spatial`, for three dimensions.

    Its first argument decides: a vector, or an axial one, which is a number in the plane.
    """
    bodies = [in_plane]

    @functools.wraps(in_plane)
    def either(first: Any, *rest: Any) -> Any:
        return bodies[isinstance(first, Vector) and len(first) == 3](first, *rest)

    def body_for(kind: Any) -> Any:
        return bodies[isinstance(kind, VectorType) and kind.count == 3]

    either.spatial = bodies.append  # type: ignore[attr-defined]
    return _helper(either, "alwaysinline", body_for)


def _helper(function: Function, attribute: str, body_for: Any = None) -> Function:
    def compiled(*arguments: Any) -> Any:
        body = body_for(arguments[0]) if body_for else function
        return compile_helper(body, tuple(map(_widened, arguments)), None, attribute)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        helper = compiled(*signature.args)
        context.add_linking_libs([helper.library])
        return context.call_internal(builder, helper.fndesc, signature, values)

    typing = template(function, lambda *arguments: compiled(*arguments).signature)
    infer_global(function, types.Function(typing))
    return function


def _widened(kind: Any) -> Any:
    """Or a helper would be compiled again for each constant and each size of integer."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def _kernel_of(compiling: Any) -> Any:
    function = compiling.data["dispatcher"].py_func
    return function if function.__qualname__.endswith(SOURCE_HASH) else None


class _Announcer(event.Listener):
    """Explains each of the long waits, once."""

    def __init__(self) -> None:
        self.announced: set[str] = set()

    def on_start(self, compiling: Any) -> None:
        function = _kernel_of(compiling)
        module = function.__module__ if function else ""
        if module.startswith("liberty.core.lasting.handover"):
            self._announce("solver for lasting contact")
        elif module.startswith("liberty.core.series.handover"):
            self._announce("solver for fields and bonds")
        elif module.startswith(("liberty.core.loop", "liberty.core.search")):
            self._announce("engine")

    def on_end(self, compiled: Any) -> None:
        pass

    def _announce(self, part: str) -> None:
        if part not in self.announced:
            self.announced.add(part)
            print(f"liberty: compiling the {part}; this happens once.", file=sys.stderr, flush=True)


class _CollectorPause(event.Listener):
    """Stops the garbage collector while a kernel compiles. That saves a fifth of the time."""

    def __init__(self) -> None:
        self.was_enabled: list[bool] = []  # for each compilation under way; they nest

    def on_start(self, compiling: Any) -> None:
        self.was_enabled.append(gc.isenabled())
        if _kernel_of(compiling):
            gc.disable()

    def on_end(self, compiled: Any) -> None:
        if self.was_enabled.pop():
            gc.enable()


event.register("numba:compile", _Announcer())
event.register("numba:compile", _CollectorPause())
