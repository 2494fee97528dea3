"""Helpers: the functions that kernels call.

No compiled function may allocate. There is no fastmath, so + - * / and sqrt give the same bits on
every CPU. Arguments go by position.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core.typing.templates import infer_global
from numba.extending import lower_builtin

from liberty.core.compile.linking import compile_helper
from liberty.core.language.intrinsics import template
from liberty.core.language.vectors import Vector, VectorType

Function = TypeVar("Function", bound=Callable[..., Any])


def inline(function: Function) -> Function:
    """Marks a helper that is inlined into its compiled callers.

    Python calls it as it is written.
    """
    return _helper(function, "alwaysinline")


def outline(function: Function) -> Function:
    """Marks a large or rarely used helper, of which a kernel holds only one copy."""
    return _helper(function, "noinline")


def planar(in_plane: Callable[..., Any]) -> Any:
    """Marks an inline helper that has a second body, `@name.spatial`, for three dimensions.

    The first argument decides which body runs. It is a vector, or an axial vector, which is a
    number in the plane.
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
    """Widens a type, so that a helper is not recompiled for each constant or integer size."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)
