"""Four doubles at once, gathered from four records.

Each lane rounds as a lone double does. When the core is not compiled, `Lanes` are NumPy arrays.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from liberty.core.compile.decorators import INTERPRETED
from liberty.core.compile.simd import INT, bits, define_vector, load, shuffle, spread, to_bits
from liberty.core.compile.tables import Table

WIDTH = 4
Lanes = Any
Four = tuple[int, int, int, int]

_LANES, _ = define_vector(ir.DoubleType(), WIDTH)


@intrinsic
def _columns(typing_context: Any, table: Any, rows: Any, part: Any) -> Any:
    result = types.UniTuple(_LANES, WIDTH)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = context.make_array(table)(context, builder, values[0]).data
        a, b, c, d = (
            load(builder, builder.gep(start, [row]), _LANES.code, values[2])
            for row in cgutils.unpack_tuple(builder, values[1])
        )
        columns = []
        for half in ([0, 1, 4, 5], [2, 3, 6, 7]):
            first, second = shuffle(builder, a, c, half), shuffle(builder, b, d, half)
            columns += [shuffle(builder, first, second, o) for o in ([0, 4, 2, 6], [1, 5, 3, 7])]
        return context.make_tuple(builder, result, columns)

    return result(table, types.UniTuple(types.int64, WIDTH), types.int64), generate


@intrinsic
def _matches(typing_context: Any, table: Any, start: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = context.make_array(table)(context, builder, values[0]).data
        four = load(builder, builder.gep(first, [values[1]]), ir.VectorType(INT, WIDTH))
        wanted = spread(builder, values[2], four.type)
        return to_bits(builder, builder.icmp_signed("==", four, wanted))

    return types.int64(table, types.int64, types.int32), generate


def columns(table: Table, rows: Four, part: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Doubles 4·part to 4·part + 3 of four records: one `Lanes` for each of those fields."""
    doubles = [np.frombuffer(table[row], float, WIDTH, 8 * WIDTH * part) for row in rows]
    return tuple(np.array(doubles).T)


def matches(table: Table, start: int, value: int) -> int:
    """The bits of those of four 32-bit integers, from `start` on, that equal `value`."""
    return bits(table[start : start + WIDTH] == value)


if not INTERPRETED:
    columns, matches = _columns, _matches
