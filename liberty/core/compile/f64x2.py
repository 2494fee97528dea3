"""Two adjacent doubles of a record, such as x and y, moved and computed as one.

Each rounds as a lone double does. When the core is not compiled, `Twins` are NumPy arrays.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from liberty.core.compile.decorators import INTERPRETED
from liberty.core.compile.simd import INT, define_vector
from liberty.core.compile.tables import Record

Twins = Any

_TWINS, _ = define_vector(ir.DoubleType(), 2)


def _address(builder: Any, kind: Any, record: Any, field: Any) -> Any:
    start = builder.bitcast(record, ir.IntType(8).as_pointer())
    first = builder.gep(start, [INT(kind.offset(field.literal_value))])
    return builder.bitcast(first, _TWINS.code.as_pointer())


@intrinsic(prefer_literal=True)
def _twins(typing_context: Any, record: Any, field: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(builder, record, values[0], field), align=1)

    return _TWINS(record, field), generate


@intrinsic(prefer_literal=True)
def _set_twins(typing_context: Any, record: Any, field: Any, both: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(builder, record, values[0], field), align=1)
        return context.get_dummy_value()

    return types.void(record, field, _TWINS), generate


@intrinsic
def _parts(typing_context: Any, both: Any) -> Any:
    result = types.UniTuple(types.float64, 2)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        doubles = [builder.extract_element(values[0], INT(lane)) for lane in range(2)]
        return context.make_tuple(builder, result, doubles)

    return result(_TWINS), generate


@intrinsic
def _paired(typing_context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        half = builder.insert_element(_TWINS.code(None), values[0], INT(0))
        return builder.insert_element(half, values[1], INT(1))

    return _TWINS(types.float64, types.float64), generate


def _following(record: Record, field: str) -> str:
    return record.dtype.names[record.dtype.names.index(field) + 1]


def twins(record: Record, field: str) -> Twins:
    """A field and the one after it."""
    return np.array([record[field], record[_following(record, field)]])


def set_twins(record: Record, field: str, both: Twins) -> None:
    record[field], record[_following(record, field)] = both


def paired(first: float, second: float) -> Twins:
    return np.array([first, second])


def parts(both: Twins) -> tuple[float, float]:
    return both[0], both[1]


if not INTERPRETED:
    twins, set_twins, paired, parts = _twins, _set_twins, _paired, _parts
