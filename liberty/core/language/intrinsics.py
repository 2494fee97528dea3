"""Giving a Python function, or an operator, a compiled form that is written in LLVM's terms."""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

BYTE, INT, LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
ADDRESS = BYTE.as_pointer()


class Call(NamedTuple):
    """The place at which code is being emitted, and the Numba types of the call there."""

    context: Any
    builder: Any
    arguments: tuple[Any, ...]
    result: Any


def template(key: Any, signature_for: Callable[..., Any]) -> type:
    """Makes a Numba template, whose `signature_for` takes the argument types.

    It refuses keywords.
    """

    def generic(self: Any, arguments: Any, keywords: Any) -> Any:
        return None if keywords else signature_for(*arguments)

    return type("Template", (AbstractTemplate,), {"key": key, "generic": generic})


def intrinsic(function: Any, *patterns: type, result: Any) -> Callable[[Any], Any]:
    """Decorates `emit(call, *values)`, which stands for `function` on types of these classes.

    `result` is the type of the result, or a function from the argument types to it.
    """

    def signature_for(*arguments: Any) -> Any:
        if len(arguments) != len(patterns) or not all(map(isinstance, arguments, patterns)):
            return None
        return (result if isinstance(result, types.Type) else result(*arguments))(*arguments)

    def register(emit: Any) -> Any:
        @lower_builtin(function, *patterns)
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            value = emit(Call(context, builder, signature.args, signature.return_type), *values)
            return context.get_dummy_value() if value is None else value

        infer_global(function, types.Function(template(function, signature_for)))
        return emit

    return register


def first(kind: Any, *_: Any) -> Any:
    """Pass this as `result` if the result has the type of the first argument."""
    return kind


def llvm_call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def lowest_bit(number: int) -> int:
    """Returns the place of the lowest bit that is set. The number must not be 0."""
    return int(number & -number).bit_length() - 1


@intrinsic(lowest_bit, types.Integer, result=types.int64)
def _lowest_bit(call: Call, number: Any) -> Any:
    return call.builder.cttz(number, cgutils.true_bit)


def assume(holds: bool) -> None:
    """Tells the compiler that a condition holds, so that it can drop the branches it rules out."""
    assert holds


@intrinsic(assume, types.Boolean, result=types.void)
def _assume(call: Call, holds: Any) -> None:
    call.builder.assume(holds)
