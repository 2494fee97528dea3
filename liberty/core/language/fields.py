"""The kinds of field that a record can have: how each is stored, and what reading it gives.

A NumPy code such as "f8", "i4" or "?" is a field too. Whatever its size, it reads as a double,
a 64-bit integer or a truth value. One with a count, such as "8i4", reads as a table, and so
does a NumPy type of several records.

A field or a record whose size depends on the number of dimensions is a dict by that number.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from liberty.core.language.intrinsics import BYTE, INT, LONG
from liberty.core.language.simd import SimdType
from liberty.core.language.vectors import Vector, VectorType


class Field(NamedTuple):
    stored: np.dtype
    kind: Any  # the Numba type of its value, or None for a table
    read: Callable[[Any], Any]  # gives its value in plain Python, from what NumPy gives


def _as_it_is(value: Any) -> Any:
    return value


def for_each_space(make: Callable[[int], Any]) -> dict[int, Any]:
    return {dimensions: make(dimensions) for dimensions in (2, 3)}


def in_space(kind: Any, dimensions: int) -> Any:
    """Returns the variant of a field or a record for these dimensions, if it has variants."""
    return kind[dimensions] if isinstance(kind, dict) else kind


def several(kind: dict[int, np.dtype], count: int) -> dict[int, np.dtype]:
    """Declares a field that holds `count` records."""
    return for_each_space(lambda n: np.dtype((kind[n], count)))


def _as_vector(short: Any) -> Vector:
    return Vector(short.astype(float))


VECTOR = for_each_space(lambda n: Field(np.dtype(("f8", n)), VectorType(types.float64, n), Vector))
# A vector of whole numbers, in half the room.
COUNTS = for_each_space(lambda n: Field(np.dtype(("i4", n)), VECTOR[n].kind, _as_vector))
# A spin, a torque or the like: a number in the plane, and a vector in space.
AXIAL = {2: Field(np.dtype("f8"), types.float64, np.float64), 3: VECTOR[3]}
# VECTOR and AXIAL, stored in single precision.
SHORT_VECTOR = for_each_space(lambda n: Field(np.dtype(("f4", n)), VECTOR[n].kind, _as_vector))
SHORT_AXIAL = {2: Field(np.dtype("f4"), types.float64, np.float64), 3: SHORT_VECTOR[3]}
TIME = Field(np.dtype(("f8", 2)), types.UniTuple(types.float64, 2), tuple)


def field_of(given: Field | str | np.dtype) -> Field:
    if isinstance(given, Field):
        return given
    stored = np.dtype(given)
    if stored.shape:
        return Field(stored, None, _as_it_is)
    if stored.kind == "f":
        return Field(stored, types.float64, np.float64)
    return (
        Field(stored, types.boolean, bool)
        if stored.kind == "b"
        else Field(stored, types.int64, int)
    )


def _code(stored: np.dtype) -> Any:
    """The LLVM type of one stored number."""
    if stored.base.kind == "f":
        return ir.DoubleType() if stored.base.itemsize == 8 else ir.FloatType()
    return ir.IntType(8 * stored.base.itemsize)


def _places(builder: Any, address: Any, code: Any, count: int) -> list[Any]:
    start = builder.bitcast(address, code.as_pointer())
    return [builder.gep(start, [INT(index)]) for index in range(count)]


def load(builder: Any, address: Any, field: Field) -> Any:
    """Emits the code that reads a field. Records have no gaps, so it assumes no alignment."""

    def read(code: Any, count: int = 1) -> list[Any]:
        return [builder.load(place, align=1) for place in _places(builder, address, code, count)]

    kind, code = field.kind, _code(field.stored)
    if isinstance(kind, SimdType):
        return read(kind.code)[0]
    if isinstance(kind, VectorType) and not kind.is_plain:
        return kind.join(builder, read(kind.register.code, kind.count))
    if isinstance(kind, VectorType):
        value = read(ir.VectorType(code, kind.count))[0]
        return (builder.sitofp if field.stored.base.kind == "i" else builder.fpext)(
            value, kind.code
        )
    if isinstance(kind, types.UniTuple):
        value = ir.ArrayType(code, kind.count)(ir.Undefined)
        for index, part in enumerate(read(code, kind.count)):
            value = builder.insert_value(value, part, index)
        return value
    value = read(code)[0]
    if kind == types.boolean:
        return builder.icmp_unsigned("!=", value, BYTE(0))
    if kind == types.float64:
        return builder.fpext(value, ir.DoubleType())
    return (builder.zext if field.stored.kind == "u" else builder.sext)(value, LONG)


def store(builder: Any, address: Any, field: Field, value: Any) -> None:
    """Emits the code that writes a value of the field's own type."""
    kind, code = field.kind, _code(field.stored)
    if isinstance(kind, types.UniTuple):
        parts = [builder.extract_value(value, index) for index in range(kind.count)]
    elif isinstance(kind, VectorType) and kind.is_plain:
        narrowed = builder.fptosi if field.stored.base.kind == "i" else builder.fptrunc
        parts = [narrowed(value, ir.VectorType(code, kind.count))]
    elif isinstance(kind, SimdType | VectorType):
        parts = [value]
    elif kind == types.float64:
        parts = [builder.fptrunc(value, code)]
    else:
        parts = [(builder.zext if kind == types.boolean else builder.trunc)(value, code)]
    places = _places(builder, address, parts[0].type, len(parts))
    for part, place in zip(parts, places, strict=True):
        builder.store(part, place, align=1)
