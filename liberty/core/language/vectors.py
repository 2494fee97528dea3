"""Vectors of two or three components, as values.

They support + - * / component by component, also with a number, and -v, abs, ==, len and v[axis].
Each component rounds as a single double does. The components may also be SIMD registers.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import register_model

from liberty.core.language.intrinsics import INT, Call, first, intrinsic
from liberty.core.language.simd import (
    ARITHMETIC,
    CodeModel,
    SimdType,
    calculate,
    on_each_lane,
    to_bits,
    wider,
)


def _by_component(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], "Vector"]:
    def method(own: "Vector", other: Any) -> "Vector":
        if type(other) is Vector:
            return Vector(map(operation, own, other))
        return Vector([operation(component, other) for component in own])

    return method


class Vector(tuple[Any, ...]):
    """A vector in plain Python. Its components are NumPy's, so that 1/0 raises nothing."""

    __slots__ = ()
    __array_ufunc__ = None  # otherwise a NumPy number on the left would make it an array

    __add__ = __radd__ = _by_component(operator.add)  # type: ignore[assignment]
    __mul__ = __rmul__ = _by_component(operator.mul)  # type: ignore[assignment]
    __sub__ = _by_component(operator.sub)
    __truediv__ = _by_component(operator.truediv)

    def __neg__(self) -> "Vector":
        return Vector(map(operator.neg, self))

    def __abs__(self) -> "Vector":
        return Vector(map(abs, self))


def vector(*components: Any) -> Vector:
    return Vector([np.float64(c) if type(c) is float else c for c in components])


def total(values: Vector) -> Any:
    """Adds the components in a fixed order, from the first to the last."""
    return reduce(operator.add, values)


def zero(like: Vector) -> Vector:
    return Vector([np.float64(0.0)] * len(like))


def with_component(values: Vector, axis: int, value: float) -> Vector:
    return Vector((*values[:axis], np.float64(value), *values[axis + 1 :]))


def negatives(values: Vector) -> int:
    """Returns a bit for each axis, which is set if that component is below 0."""
    return sum(1 << axis for axis, value in enumerate(values) if value < 0.0)


def by_sign(signs: Vector, negative: Vector, other: Vector) -> Vector:
    """Takes each component from `negative` where `signs` is below 0, and otherwise from `other`."""
    return Vector([a if s < 0.0 else b for s, a, b in zip(signs, negative, other, strict=True)])


# The compiled form


class VectorType(types.Type):
    """The Numba type of a vector. Doubles share one register, and SIMD components have one each."""

    def __init__(self, component: Any, count: int) -> None:
        self.component, self.count = component, count
        self.is_plain = not isinstance(component, SimdType)
        self.register = SimdType(ir.DoubleType(), count) if self.is_plain else component
        self.code = self.register.code if self.is_plain else ir.ArrayType(component.code, count)
        super().__init__(f"Vector({component}, {count})")

    def split(self, builder: Any, value: Any) -> list[Any]:
        if self.is_plain:
            return [builder.extract_element(value, INT(axis)) for axis in range(self.count)]
        return [builder.extract_value(value, axis) for axis in range(self.count)]

    def join(self, builder: Any, components: list[Any]) -> Any:
        value = self.code(ir.Undefined)
        for axis, component in enumerate(components):
            if self.is_plain:
                value = builder.insert_element(value, component, INT(axis))
            else:
                value = builder.insert_value(value, component, axis)
        return value


register_model(VectorType)(CodeModel)


def _combined(*kinds: Any) -> VectorType:
    count = next(kind.count for kind in kinds if isinstance(kind, VectorType))
    return VectorType(wider(*(getattr(kind, "component", kind) for kind in kinds)), count)


def _arithmetic(name: str, call: Call, *values: Any) -> Any:
    builder, result = call.builder, call.result
    if result.is_plain:
        return calculate(builder, name, result.register, *values)
    operands = [
        kind.split(builder, value) if isinstance(kind, VectorType) else [value] * result.count
        for kind, value in zip(call.arguments, values, strict=True)
    ]
    pairs = zip(*operands, strict=True)
    return result.join(builder, [calculate(builder, name, result.register, *p) for p in pairs])


_OPERANDS: list[tuple[type, type]] = [(VectorType, VectorType)]
_OPERANDS += [(VectorType, scalar) for scalar in (types.Float, SimdType)]
for _pair in (*_OPERANDS, (types.Float, VectorType), (SimdType, VectorType)):
    for _operation, _name in ARITHMETIC.items():
        intrinsic(_operation, *_pair, result=_combined)(partial(_arithmetic, _name))
for _operation, _name in ((operator.iadd, "fadd"), (operator.isub, "fsub")):
    intrinsic(_operation, VectorType, VectorType, result=_combined)(partial(_arithmetic, _name))


@intrinsic(operator.neg, VectorType, result=first)
def _negative(call: Call, value: Any) -> Any:
    return call.builder.fneg(value)


@intrinsic(abs, VectorType, result=first)
def _abs(call: Call, value: Any) -> Any:
    builder, kind = call.builder, call.result
    if kind.is_plain:
        return on_each_lane(builder, "fabs", value)
    return kind.join(
        builder, [on_each_lane(builder, "fabs", c) for c in kind.split(builder, value)]
    )


def _equality(sign: str, call: Call, left: Any, right: Any) -> Any:
    unequal = to_bits(call.builder, call.builder.fcmp_unordered("!=", left, right))
    return call.builder.icmp_signed(sign, unequal, unequal.type(0))


intrinsic(operator.eq, VectorType, VectorType, result=types.boolean)(partial(_equality, "=="))
intrinsic(operator.ne, VectorType, VectorType, result=types.boolean)(partial(_equality, "!="))


@intrinsic(len, VectorType, result=types.int64)
def _len(call: Call, _: Any) -> Any:
    return call.context.get_constant(types.int64, call.arguments[0].count)


@intrinsic(operator.getitem, VectorType, types.Integer, result=lambda kind, _: kind.component)
def _component(call: Call, value: Any, axis: Any) -> Any:
    builder, kind = call.builder, call.arguments[0]
    if kind.is_plain:
        return builder.extract_element(value, axis)
    chosen, *others = kind.split(builder, value)
    for place, other in enumerate(others, 1):
        chosen = builder.select(builder.icmp_signed("==", axis, axis.type(place)), other, chosen)
    return chosen


def _vector(call: Call, *components: Any) -> Any:
    return call.result.join(call.builder, list(components))


for _count in (2, 3):
    _patterns = [types.Type] * _count
    intrinsic(vector, *_patterns, result=lambda *all: VectorType(wider(*all), len(all)))(_vector)


@intrinsic(total, VectorType, result=lambda kind: kind.component)
def _total(call: Call, value: Any) -> Any:
    kind = call.arguments[0]
    add = partial(call.builder.fadd, flags=kind.register.flags)
    return reduce(add, kind.split(call.builder, value))


@intrinsic(zero, VectorType, result=first)
def _zero(call: Call, _: Any) -> Any:
    return call.result.code(None)


@intrinsic(with_component, VectorType, types.Integer, types.Float, result=first)
def _with_component(call: Call, values: Any, axis: Any, value: Any) -> Any:
    return call.builder.insert_element(values, value, axis)


def _below_zero(builder: Any, values: Any) -> Any:
    return builder.fcmp_ordered("<", values, values.type(None))


@intrinsic(negatives, VectorType, result=types.int64)
def _negatives(call: Call, values: Any) -> Any:
    return to_bits(call.builder, _below_zero(call.builder, values))


@intrinsic(by_sign, VectorType, VectorType, VectorType, result=first)
def _by_sign(call: Call, signs: Any, negative: Any, other: Any) -> Any:
    return call.builder.select(_below_zero(call.builder, signs), negative, other)
