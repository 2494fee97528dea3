"""Eight single-precision numbers at once, from one field of a record.

They serve only for lenient tests, whose roundings never reach the motion, so the CPU may fuse
a product and a sum.
"""

from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from liberty.core.compile.fields import Field, field_of, load, store
from liberty.core.compile.intrinsics import INT, LONG, Call, first, intrinsic
from liberty.core.compile.simd import (
    Mask,
    SimdType,
    broadcast,
    mask_for,
    on_each_lane,
    shuffle,
    to_bits,
)
from liberty.core.compile.table_types import RecordType, TableType
from liberty.core.compile.tables import Record, Table
from liberty.core.compile.vectors import Vector, VectorType

EIGHT = 8
F32x8 = Any

_F32X8 = SimdType(ir.FloatType(), EIGHT, flags=("contract",))
_I32X8 = Field(np.dtype(("i4", EIGHT)), SimdType(INT, EIGHT), np.array)

# Fields that hold eight numbers, and eight planar vectors by their axes.
NUMBERS_X8 = Field(np.dtype(("f4", EIGHT)), _F32X8, np.array)
VECTORS_X8 = Field(
    np.dtype(("f4", (2, EIGHT))),
    VectorType(_F32X8, 2),
    lambda values: Vector(values.copy()),
)


def set_lane(row: Record, field: str, lane: int, value: float | Vector) -> None:
    row[field][..., lane] = value


@intrinsic(set_lane, RecordType, types.StringLiteral, types.Integer, types.Type, result=types.void)
def _set_lane(call: Call, row: Any, _: Any, lane: Any, value: Any) -> None:
    builder, (record, name, _, kind) = call.builder, call.arguments
    start, single = record.address_of(builder, row, name.literal_value), field_of("f4")
    parts = kind.split(builder, value) if isinstance(kind, VectorType) else [value]
    for axis, part in enumerate(parts):
        offset = builder.mul(builder.add(lane, LONG(axis * EIGHT)), LONG(single.stored.itemsize))
        store(builder, builder.gep(start, [offset]), single, part)


def filled(number: float) -> F32x8:
    return np.full(EIGHT, number, np.float32)


@intrinsic(filled, types.Float, result=_F32X8)
def _filled(call: Call, number: Any) -> Any:
    return broadcast(call.builder, number, _F32X8.code)


def root(values: F32x8) -> F32x8:
    return np.sqrt(values)


@intrinsic(root, SimdType, result=first)
def _root(call: Call, values: Any) -> Any:
    return on_each_lane(call.builder, "sqrt", values)


def lesser(left: F32x8, right: F32x8) -> F32x8:
    """In each lane; `right` if either is NaN."""
    return np.where(left < right, left, right)


def greater(left: F32x8, right: F32x8) -> F32x8:
    """In each lane; `right` if either is NaN."""
    return np.where(left > right, left, right)


def _choose(sign: str, call: Call, left: Any, right: Any) -> Any:
    return call.builder.select(call.builder.fcmp_ordered(sign, left, right), left, right)


intrinsic(lesser, SimdType, SimdType, result=first)(partial(_choose, "<"))
intrinsic(greater, SimdType, SimdType, result=first)(partial(_choose, ">"))


def least(values: F32x8) -> float:
    """Of lanes that hold no NaN."""
    return np.float64(values.min())


@intrinsic(least, SimdType, result=types.float64)
def _least(call: Call, values: Any) -> Any:
    for step in (4, 2, 1):
        swapped = shuffle(call.builder, values, values, [lane ^ step for lane in range(EIGHT)])
        values = _choose("<", call, values, swapped)
    return call.builder.fpext(call.builder.extract_element(values, INT(0)), ir.DoubleType())


def unless(values: F32x8, mask: Mask) -> F32x8:
    """The same, but NaN in the lanes of the mask."""
    return np.where(mask, np.nan, values)


@intrinsic(unless, SimdType, SimdType, result=first)
def _unless(call: Call, values: Any, mask: Any) -> Any:
    builder, code = call.builder, _I32X8.kind.code  # a lane with all its bits set is a NaN
    marked = builder.or_(builder.bitcast(values, code), builder.sext(mask, code))
    return builder.bitcast(marked, _F32X8.code)


def _compare_whole(call: Call, sign: str, table: Any, start: Any, number: Any) -> Any:
    builder = call.builder
    eight = load(builder, call.arguments[0].address_of(builder, table, start), _I32X8)
    return builder.icmp_signed(sign, eight, broadcast(builder, number, eight.type))


def holds(table: Table, number: int) -> Mask:
    """Which of a table's eight 32-bit integers equal a number."""
    return table == number


@intrinsic(holds, TableType, types.Integer, result=mask_for(_F32X8))
def _holds(call: Call, table: Any, number: Any) -> Any:
    return _compare_whole(call, "==", table, LONG(0), number)


def count_below(table: Table, start: int, number: int) -> int:
    """How many of eight 32-bit integers, from `start` on, are less than a number."""
    return int((table[start : start + EIGHT] < number).sum())


@intrinsic(count_below, TableType, types.Integer, types.Integer, result=types.int64)
def _count_below(call: Call, table: Any, start: Any, number: Any) -> Any:
    below = _compare_whole(call, "<", table, start, number)
    return call.builder.ctpop(to_bits(call.builder, below))
