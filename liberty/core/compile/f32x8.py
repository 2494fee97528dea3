"""Eight single-precision numbers at once, from one field of a record.

They serve only for lenient tests, whose roundings never reach the motion, so the CPU may fuse
a product and a sum. When the core is not compiled, `Singles` are NumPy arrays.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from liberty.core.compile.decorators import INTERPRETED
from liberty.core.compile.simd import (
    INT,
    Mask,
    define_function,
    define_operator,
    define_vector,
    load,
    shuffle,
    spread,
    to_bits,
)
from liberty.core.compile.tables import Table

EIGHT = 8
Singles = Any

_SINGLES, _MASK = define_vector(ir.FloatType(), EIGHT, flags=("contract",))


def root(values: Singles) -> Singles:
    return np.sqrt(values)


def lesser(first: Singles, second: Singles) -> Singles:
    """In each lane; `second` if either is NaN."""
    return np.where(first < second, first, second)


def greater(first: Singles, second: Singles) -> Singles:
    """In each lane; `second` if either is NaN."""
    return np.where(first > second, first, second)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


define_function(root, _SINGLES, "sqrt")
define_operator(lesser, _SINGLES, _SINGLES, _lesser)
define_operator(greater, _SINGLES, _SINGLES, _greater)


def _start(context: Any, builder: Any, field: Any, value: Any) -> Any:
    return context.make_array(field)(context, builder, value).data


@intrinsic
def _eight(typing_context: Any, field: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return load(builder, _start(context, builder, field, values[0]), _SINGLES.code)

    return _SINGLES(field), generate


@intrinsic
def _store(typing_context: Any, field: Any, singles: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = _start(context, builder, field, values[0])
        builder.store(values[1], builder.bitcast(start, _SINGLES.code.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.void(field, _SINGLES), generate


@intrinsic
def _filled(typing_context: Any, number: Any) -> Any:
    return _SINGLES(types.float64), lambda _, builder, __, values: spread(
        builder, values[0], _SINGLES.code
    )


@intrinsic
def _holds(typing_context: Any, field: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = ir.VectorType(INT, EIGHT)
        held = load(builder, _start(context, builder, field, values[0]), code)
        return builder.icmp_signed("==", held, spread(builder, values[1], code))

    return _MASK(field, types.int32), generate


@intrinsic
def _count_below(typing_context: Any, table: Any, start: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = ir.VectorType(INT, EIGHT)
        held = load(
            builder, builder.gep(_start(context, builder, table, values[0]), [values[1]]), code
        )
        below = builder.icmp_signed("<", held, spread(builder, values[2], code))
        return builder.ctpop(to_bits(builder, below))

    return types.int64(table, types.int64, types.int32), generate


@intrinsic
def _unless(typing_context: Any, singles: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = ir.VectorType(INT, EIGHT)  # a lane with all its bits set is a NaN
        marked = builder.or_(builder.bitcast(values[0], code), builder.sext(values[1], code))
        return builder.bitcast(marked, _SINGLES.code)

    return _SINGLES(_SINGLES, _MASK), generate


@intrinsic
def _least(typing_context: Any, singles: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = values[0]
        for step in (4, 2, 1):
            swapped = shuffle(builder, value, value, [lane ^ step for lane in range(EIGHT)])
            value = _lesser(builder, value, swapped)
        return builder.fpext(builder.extract_element(value, INT(0)), ir.DoubleType())

    return types.float64(_SINGLES), generate


def eight(field: Table) -> Singles:
    return field.copy()


def store(field: Table, singles: Singles) -> None:
    field[:] = singles


def filled(number: float) -> Singles:
    return np.full(EIGHT, number, np.float32)


def holds(field: Table, number: int) -> Mask:
    """Which of a field's eight 32-bit integers equal a number."""
    return field == number


def count_below(table: Table, start: int, number: int) -> int:
    """How many of eight 32-bit integers, from `start` on, are less than a number."""
    return int((table[start : start + EIGHT] < number).sum())


def unless(singles: Singles, mask: Mask) -> Singles:
    """The same, but NaN in the lanes of the mask."""
    return np.where(mask, np.nan, singles)


def least(singles: Singles) -> float:
    """Of lanes that hold no NaN."""
    return float(singles.min())


if not INTERPRETED:
    eight, store, filled, unless, least = _eight, _store, _filled, _unless, _least
    holds, count_below = _holds, _count_below
