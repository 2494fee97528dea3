"""Teaching Numba to compute in vector registers. LLVM does not find these forms by itself.

A vector takes + - * / and abs, also with a double, and compares to a mask, which takes & and |.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from liberty.core.compile.decorators import INTERPRETED

Mask = Any
INT = ir.IntType(32)


class VectorType(types.Type):
    def __init__(self, element: Any, width: int) -> None:
        self.code = ir.VectorType(element, width)
        super().__init__(f"Vector({element}, {width})")


@register_model(VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.code)


def shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(order)), order))


def spread(builder: Any, value: Any, code: Any) -> Any:
    """A vector as it is, or a number in every lane."""
    if value.type == code:
        return value
    if value.type != code.element:
        value = builder.fptrunc(value, code.element)
    one = builder.insert_element(code(None), value, INT(0))
    return shuffle(builder, one, one, [0] * code.count)


def load(builder: Any, address: Any, code: Any, part: Any = 0) -> Any:
    """The `part`-th vector from an address on."""
    part = INT(part) if isinstance(part, int) else part
    return builder.load(builder.gep(builder.bitcast(address, code.as_pointer()), [part]), align=4)


def to_bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), ir.IntType(64))


def define_function(function: Any, vector: VectorType, name: str) -> None:
    """Makes a function of one vector stand for the LLVM intrinsic of that name."""
    code = vector.code
    name = f"llvm.{name}.v{code.count}{code.element.intrinsic_name}"

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = cgutils.get_or_insert_function(builder.module, ir.FunctionType(code, [code]), name)
        return builder.call(callee, values)

    type_callable(function)(lambda _: lambda value: vector if value == vector else None)
    lower_builtin(function, vector)(emit)


def define_operator(
    operation: Any, operand: VectorType, result: VectorType, emit: Callable[..., Any]
) -> None:
    """An operation on two vectors, or on a vector and a double."""
    pairs = [(operand, operand), (operand, types.float64), (types.float64, operand)]

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(spread(builder, value, operand.code) for value in values))

    type_callable(operation)(lambda _: lambda a, b: result if (a, b) in pairs else None)
    for pair in pairs:
        lower_builtin(operation, *pair)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def define_vector(
    element: Any, width: int, flags: tuple[str, ...] = ()
) -> tuple[VectorType, VectorType]:
    """The types of a vector of floating-point numbers and of its mask."""
    vector, mask = VectorType(element, width), VectorType(ir.IntType(1), width)
    define_operator(operator.add, vector, vector, partial(ir.IRBuilder.fadd, flags=flags))
    define_operator(operator.sub, vector, vector, partial(ir.IRBuilder.fsub, flags=flags))
    define_operator(operator.mul, vector, vector, partial(ir.IRBuilder.fmul, flags=flags))
    define_operator(operator.truediv, vector, vector, ir.IRBuilder.fdiv)
    define_operator(operator.le, vector, mask, _comparison("<="))
    define_operator(operator.lt, vector, mask, _comparison("<"))
    define_operator(operator.ge, vector, mask, _comparison(">="))
    define_operator(operator.gt, vector, mask, _comparison(">"))
    define_operator(operator.and_, mask, mask, ir.IRBuilder.and_)
    define_operator(operator.or_, mask, mask, ir.IRBuilder.or_)
    define_function(abs, vector, "fabs")
    return vector, mask


@intrinsic
def _bits(typing_context: Any, mask: Any) -> Any:
    return types.int64(mask), lambda _, builder, __, values: to_bits(builder, values[0])


@intrinsic
def _lowest_bit(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.cttz(
        values[0], cgutils.true_bit
    )


def bits(mask: Mask) -> int:
    """A mask as a number, with lane 0 the lowest bit."""
    return sum(1 << lane for lane, is_set in enumerate(mask) if is_set)


def lowest_bit(number: int) -> int:
    return int(number & -number).bit_length() - 1


if not INTERPRETED:
    bits, lowest_bit = _bits, _lowest_bit
