"""The compiled form of tables: an address and a length. A record is an address.

A table takes len, iteration, slices and subscripts. No subscript may be negative, and none is
checked unless `NUMBA_BOUNDSCHECK=1`.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from liberty.core.language.fields import Field, field_of, load, store
from liberty.core.language.intrinsics import ADDRESS, INT, LONG, Call, first, intrinsic, llvm_call
from liberty.core.language.simd import CodeModel
from liberty.core.language.tables import CACHE_LINE, prefetch, prefetch_row


class RecordType(types.Type):
    code = ADDRESS

    def __init__(self, stored: Any) -> None:
        self.stored = stored
        self.fields: dict[str, Field] = stored.type.declared_fields
        super().__init__(f"Record({', '.join(self.fields)})")

    @property
    def key(self) -> Any:
        return self.stored.type

    def address_of(self, builder: Any, row: Any, name: str) -> Any:
        return builder.gep(row, [LONG(self.stored.fields[name][1])], inbounds=True)


class TableType(types.IterableType):
    code = ir.LiteralStructType([ADDRESS, LONG])

    def __init__(self, stored: np.dtype) -> None:
        self.stored, self.field = stored, None if stored.names else field_of(stored)
        self.row = RecordType(stored) if self.field is None else self.field.kind
        super().__init__(f"Table({self.row if self.field is None else stored})")

    @property
    def key(self) -> Any:
        return self.stored.type

    @property
    def iterator_type(self) -> "_IteratorType":
        return _IteratorType(self)

    def make(self, builder: Any, start: Any, length: Any) -> Any:
        value = builder.insert_value(self.code(ir.Undefined), start, 0)
        return builder.insert_value(value, length, 1)

    def address_of(self, builder: Any, table: Any, row: Any) -> Any:
        offset = builder.mul(row, LONG(self.stored.itemsize))
        return builder.gep(builder.extract_value(table, 0), [offset])

    def read(self, builder: Any, table: Any, row: Any) -> Any:
        address = self.address_of(builder, table, row)
        return address if self.field is None else load(builder, address, self.field)


class _IteratorType(types.SimpleIteratorType):
    def __init__(self, table: TableType) -> None:
        self.table = table
        super().__init__(f"Iterator({table})", table.row)

    @property
    def key(self) -> Any:
        return self.table


register_model(RecordType)(CodeModel)
register_model(TableType)(CodeModel)


@register_model(_IteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("table", kind.table), ("row", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


# Records


@infer_getattr
class _RecordAttributes(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> Any:
        field = kind.fields.get(name)
        if field is None:
            return None
        return TableType(field.stored.base) if field.kind is None else field.kind


@lower_getattr_generic(RecordType)
def _read_field(context: Any, builder: Any, kind: RecordType, row: Any, name: str) -> Any:
    field, address = kind.fields[name], kind.address_of(builder, row, name)
    if field.kind is None:
        return TableType(field.stored.base).make(builder, address, LONG(field.stored.shape[0]))
    return load(builder, address, field)


@lower_setattr_generic(RecordType)
def _write_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind = signature.args[0]
    store(builder, kind.address_of(builder, values[0], name), kind.fields[name], values[1])


# Tables


def _checked(call: Call, table: Any, row: Any) -> Any:
    builder = call.builder
    row = call.context.cast(builder, row, call.arguments[1], types.int64)
    if numba.config.BOUNDSCHECK:
        with builder.if_then(builder.icmp_unsigned(">=", row, builder.extract_value(table, 1))):
            problem = f"no such row in {call.arguments[0]}"
            call.context.call_conv.return_user_exc(builder, IndexError, (problem,))
    return row


@intrinsic(len, TableType, result=types.int64)
def _len(call: Call, table: Any) -> Any:
    return call.builder.extract_value(table, 1)


@intrinsic(operator.getitem, TableType, types.Integer, result=lambda kind, _: kind.row)
def _read_row(call: Call, table: Any, row: Any) -> Any:
    return call.arguments[0].read(call.builder, table, _checked(call, table, row))


@intrinsic(operator.setitem, TableType, types.Integer, types.Number, result=types.void)
def _write_row(call: Call, table: Any, row: Any, value: Any) -> None:
    kind, builder = call.arguments[0], call.builder
    value = call.context.cast(builder, value, call.arguments[2], kind.row)
    store(builder, kind.address_of(builder, table, _checked(call, table, row)), kind.field, value)


@intrinsic(operator.getitem, TableType, types.SliceType, result=first)
def _slice(call: Call, table: Any, part: Any) -> Any:
    builder, kind = call.builder, call.result
    part = call.context.make_helper(builder, call.arguments[1], part)
    stop = llvm_call(builder, "llvm.smin.i64", LONG, part.stop, builder.extract_value(table, 1))
    start = kind.address_of(builder, table, part.start)
    return kind.make(builder, start, builder.sub(stop, part.start))


@lower_builtin("getiter", TableType)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.table, iterator.row = values[0], cgutils.alloca_once_value(builder, LONG(0))
    return iterator._getvalue()


@lower_builtin("iternext", _IteratorType)
@iternext_impl(RefType.UNTRACKED)
def _next_row(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], values[0])
    row = builder.load(iterator.row)
    is_left = builder.icmp_signed("<", row, builder.extract_value(iterator.table, 1))
    result.set_valid(is_left)
    with builder.if_then(is_left):
        result.yield_(signature.args[0].table.read(builder, iterator.table, row))
        builder.store(builder.add(row, LONG(1), flags=["nsw"]), iterator.row)


@intrinsic(prefetch, TableType, types.Integer, types.Integer, result=types.void)
def _prefetch(call: Call, table: Any, row: Any, line: Any) -> None:
    builder = call.builder
    address = call.arguments[0].address_of(builder, table, row)
    address = builder.gep(address, [builder.mul(line, LONG(CACHE_LINE))])
    for_reading, to_keep, as_data = INT(0), INT(3), INT(1)
    llvm_call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, to_keep, as_data)


@intrinsic(prefetch_row, TableType, types.Integer, result=types.void)
def _prefetch_row(call: Call, table: Any, row: Any) -> None:
    for line in range(-(-call.arguments[0].stored.itemsize // CACHE_LINE)):
        _prefetch(call, table, row, LONG(line))
