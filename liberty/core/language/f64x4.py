"""Four doubles at once, from four records or one. Each lane rounds as a single double does."""

import operator
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from liberty.core.language import Table
from liberty.core.language.fields import Field, for_each_space, load, store
from liberty.core.language.intrinsics import INT, Call, intrinsic
from liberty.core.language.simd import SimdType, bits, broadcast, shuffle, to_bits
from liberty.core.language.table_types import TableType
from liberty.core.language.vectors import Vector, VectorType

WIDTH = 4
F64x4 = Any
Four = tuple[int, int, int, int]

_F64X4 = SimdType(ir.DoubleType(), WIDTH)
_I32X4 = Field(np.dtype(("i4", WIDTH)), SimdType(INT, WIDTH), np.array)

# Fields that hold four numbers, and four vectors or axial ones by their axes.
NUMBERS_X4 = Field(np.dtype(("f8", WIDTH)), _F64X4, np.array)
VECTORS_X4 = for_each_space(
    lambda n: Field(np.dtype(("f8", (n, WIDTH))), VectorType(_F64X4, n), lambda v: Vector(v.copy()))
)
AXIALS_X4 = {2: NUMBERS_X4, 3: VECTORS_X4[3]}


def in_four(number: float) -> F64x4:
    return np.full(WIDTH, number)


@intrinsic(in_four, types.Float, result=_F64X4)
def _in_four(call: Call, number: Any) -> Any:
    return broadcast(call.builder, number, _F64X4.code)


def lanes_sum(values: F64x4) -> float:
    """Adds the lanes in a fixed order, from the first to the last."""
    return reduce(operator.add, values)


@intrinsic(lanes_sum, SimdType, result=types.float64)
def _lanes_sum(call: Call, values: Any) -> Any:
    lanes = [call.builder.extract_element(values, INT(lane)) for lane in range(WIDTH)]
    return reduce(call.builder.fadd, lanes)


def lanes_most(values: F64x4) -> float:
    return reduce(lambda most, value: value if value > most else most, values)


@intrinsic(lanes_most, SimdType, result=types.float64)
def _lanes_most(call: Call, values: Any) -> Any:
    builder = call.builder
    most, *others = (builder.extract_element(values, INT(lane)) for lane in range(WIDTH))
    for value in others:
        most = builder.select(builder.fcmp_ordered(">", value, most), value, most)
    return most


def gather(table: Table, rows: Four, field: str) -> Any:
    """Reads one field of four records. A vector or a time gets a register for each of its parts."""
    values = table[field][list(rows)]
    return values if values.ndim == 1 else Vector(values.T)


def _gathered(table: Any, _: Any, name: Any) -> Any:
    field = table.row.fields[name.literal_value]
    if isinstance(field.kind, VectorType):
        return VectorType(_F64X4, field.kind.count)
    return types.UniTuple(_F64X4, field.kind.count) if field.stored.shape else _F64X4


@intrinsic(gather, TableType, types.UniTuple, types.StringLiteral, result=_gathered)
def _gather(call: Call, table: Any, rows: Any, _: Any) -> Any:
    builder, kind, name = call.builder, call.arguments[0], call.arguments[2].literal_value
    stored, offset = kind.stored.fields[name][:2]
    count = stored.itemsize // 8
    # One load of four numbers is quicker than two loads for three, if the record is long enough.
    width = WIDTH if count == 3 and offset + 8 * WIDTH <= kind.stored.itemsize else count
    field, parts = Field(stored, SimdType(ir.DoubleType(), width), np.array), []
    for lane in range(WIDTH):
        row = kind.address_of(builder, table, builder.extract_value(rows, lane))
        parts.append(load(builder, kind.row.address_of(builder, row, name), field))
    # In this order, the last shuffles of a planar vector stay within each half of the register.
    both = list(range(2 * width))
    even, odd = (shuffle(builder, parts[side], parts[side + 2], both) for side in (0, 1))
    columns = [
        shuffle(builder, even, odd, [axis + width * place for place in (0, 2, 1, 3)])
        for axis in range(count)
    ]
    if isinstance(call.result, VectorType):
        return call.result.join(builder, columns)
    return call.context.make_tuple(builder, call.result, columns) if stored.shape else columns[0]


def scatter(table: Table, rows: Four, field: str, values: Any) -> None:
    """Writes a number or a vector to one field of four records."""
    table[field][list(rows)] = np.transpose(values)


@intrinsic(scatter, TableType, types.UniTuple, types.StringLiteral, types.Type, result=types.void)
def _scatter(call: Call, table: Any, rows: Any, _: Any, values: Any) -> None:
    builder, (kind, _, name, given) = call.builder, call.arguments
    field = kind.row.fields[name.literal_value]
    for lane in range(WIDTH):
        if isinstance(given, VectorType):
            parts = [
                builder.extract_element(axis, INT(lane)) for axis in given.split(builder, values)
            ]
            value = field.kind.join(builder, parts)
        else:
            value = builder.extract_element(values, INT(lane))
        row = kind.address_of(builder, table, builder.extract_value(rows, lane))
        store(builder, kind.row.address_of(builder, row, name.literal_value), field, value)


def matches(table: Table, start: int, value: int) -> int:
    """Returns a bit for each of the four 32-bit integers from `start` on that equals `value`."""
    return bits(table[start : start + WIDTH] == value)


@intrinsic(matches, TableType, types.Integer, types.Integer, result=types.int64)
def _matches(call: Call, table: Any, start: Any, value: Any) -> Any:
    builder = call.builder
    four = load(builder, call.arguments[0].address_of(builder, table, start), _I32X4)
    return to_bits(builder, builder.icmp_signed("==", four, broadcast(builder, value, four.type)))
