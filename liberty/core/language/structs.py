"""Structs: named tables, records and other structs, which compiled code takes as one pointer.

Python may replace a member between calls of kernels. Compiled code changes only their contents.
"""

import inspect
from array import array
from dataclasses import dataclass
from typing import Any, ClassVar, Self, get_args, get_origin

import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    register_model,
    typeof_impl,
    unbox,
)

from liberty.core.language.fields import for_each_space, in_space
from liberty.core.language.intrinsics import ADDRESS, LONG
from liberty.core.language.simd import CodeModel
from liberty.core.language.table_types import RecordType, TableType
from liberty.core.language.tables import Table, allocate


@dataclass(frozen=True)
class Rows:
    kind: Any
    is_single: bool

    def stored(self, dimensions: int) -> np.dtype:
        return np.dtype(in_space(self.kind, dimensions))


def rows(kind: Any) -> Any:
    """Declares a member that is a table of these records or numbers."""
    return Rows(kind, False)


def one(kind: Any) -> Any:
    """Declares a member that is given as a table of one row, and reads as that record."""
    return Rows(kind, True)


class Struct:
    """A member is declared with `rows` or `one`, or annotated as a struct or a tuple of them.

    A table may be given as a number of rows, which then start as zeros. A member struct may be
    None, as long as compiled code does not use it. The number of dimensions is part of a struct's
    type, so any function that takes one is compiled for each space.
    """

    declared: ClassVar[dict[str, Any]] = {}
    words: ClassVar[dict[str, int]] = {}  # where each member's slot starts
    nested: ClassVar[list[str]] = []  # the members that are structs, or tuples of them
    dtypes: ClassVar[dict[int, dict[str, np.dtype]]] = {}  # of the tables, in each space
    address: int
    dimensions: int

    def __init_subclass__(cls) -> None:
        annotated = inspect.get_annotations(cls).items()
        own = {name: vars(cls).get(name, kind) for name, kind in annotated}
        cls.declared = cls.declared | {
            name: own[name] for name, kind in annotated if get_origin(kind) is not ClassVar
        }
        cls.words = {name: 2 * place for place, name in enumerate(cls.declared)}
        cls.nested = [name for name, kind in cls.declared.items() if not isinstance(kind, Rows)]
        tables = {name: kind for name, kind in cls.declared.items() if name not in cls.nested}
        cls.dtypes = for_each_space(lambda n: {name: tables[name].stored(n) for name in tables})

    def __init__(self, dimensions: int, /, **values: Any) -> None:
        if values.keys() != self.declared.keys():
            raise TypeError(f"{type(self).__name__} takes {[*self.declared]}, got {[*values]}")
        words = array("q", bytes(16 * len(values)))  # for each member, an address and a length
        vars(self).update(address=words.buffer_info()[0], _words=words, _held={})
        vars(self)["dimensions"] = dimensions
        self._set(values)

    def __setattr__(self, name: str, value: Any) -> None:
        self._set({name: value})

    def _set(self, values: dict[str, Any]) -> None:
        own, dtypes = vars(self), self.dtypes[self.dimensions]
        words, held = own["_words"], own["_held"]
        for name, value in values.items():
            word = self.words[name]
            if name in dtypes:
                is_single = self.declared[name].is_single
                memory, address = _table_of(name, value, dtypes[name], is_single)
                value, slot = memory[0] if is_single else memory, (address, len(memory))
            elif isinstance(value, tuple):
                memory = array("q", [0 if part is None else part.address for part in value])
                slot = memory.buffer_info()
            else:
                assert value is None or value.dimensions == self.dimensions
                memory, slot = value, (0 if value is None else value.address, 1)
            words[word], words[word + 1] = slot
            own[name], held[name] = value, memory

    @classmethod
    def stand_in(cls, dimensions: int) -> Self:
        """Returns a struct with no members, of which only the type may be used."""
        empty = object.__new__(cls)
        vars(empty).update(address=0, dimensions=dimensions)
        return empty

    def held(self, name: str) -> Table:
        """Returns a member's table, even if it reads as one record."""
        return vars(self)["_held"][name]

    def __reduce__(self) -> Any:
        raise TypeError("a struct holds addresses, so it cannot be copied or pickled")


def _table_of(name: str, value: Any, stored: np.dtype, is_single: bool) -> tuple[Any, int]:
    """Returns a member's table and its address. It checks the type, as compiled code does not."""
    if not isinstance(value, np.ndarray):
        return allocate(stored, int(value))
    if value.dtype is stored and value.shape == (0,) and not is_single:
        return value, 0
    is_of_kind = value.dtype is stored or value.dtype == stored
    is_whole = value.ndim == 1 and value.flags.c_contiguous
    if not (is_of_kind and is_whole and (len(value) == 1 or not is_single)):
        raise TypeError(f"{name} must be a table of {stored}, got {value.dtype}")
    return value, value.ctypes.data if len(value) else 0


# The compiled form


class StructType(types.Type):
    code = ADDRESS

    def __init__(self, struct: type[Struct], dimensions: int) -> None:
        self.struct, self.dimensions = struct, dimensions
        super().__init__(f"{struct.__module__}.{struct.__qualname__}[{dimensions}]")

    def member_type(self, name: str) -> Any:
        member = self.struct.declared[name]
        if isinstance(member, Rows):
            return (RecordType if member.is_single else TableType)(member.stored(self.dimensions))
        if get_origin(member) is tuple:
            return types.CPointer(StructType(get_args(member)[0], self.dimensions))
        return StructType(member, self.dimensions)

    def read(self, context: Any, builder: Any, struct: Any, name: str) -> Any:
        kind, slot = self.member_type(name), self.struct.words[name]
        start = load_constant(builder, struct, slot, ADDRESS)
        if isinstance(kind, TableType):
            return kind.make(builder, start, load_constant(builder, struct, slot + 1, LONG))
        return builder.bitcast(start, context.get_value_type(kind))


def load_constant(builder: Any, words: Any, index: int, code: Any) -> Any:
    """Loads a word that no kernel changes, so the compiler may keep it or load it again."""
    value = builder.load(builder.gep(builder.bitcast(words, code.as_pointer()), [LONG(index)]))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


register_model(StructType)(CodeModel)


@typeof_impl.register(Struct)
def _type_of(struct: Struct, _: Any) -> StructType:
    return StructType(type(struct), struct.dimensions)


@unbox(StructType)
def _unbox(kind: StructType, struct: Any, unboxer: Any) -> Any:
    number = unboxer.pyapi.object_getattr_string(struct, "address")
    address = unboxer.pyapi.long_as_voidptr(number)
    unboxer.pyapi.decref(number)
    return NativeValue(address)


@infer_getattr
class _Members(AttributeTemplate):
    key = StructType

    def generic_resolve(self, kind: StructType, name: str) -> Any:
        return kind.member_type(name) if name in kind.struct.declared else None


@lower_getattr_generic(StructType)
def _read_member(context: Any, builder: Any, kind: StructType, struct: Any, name: str) -> Any:
    return kind.read(context, builder, struct, name)
