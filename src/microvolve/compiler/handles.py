"""Handles: records that can also refer to memory elsewhere, such as arrays that are sized for one fight.

A field annotated `Link[...]` holds an address, which Python sets and compiled code can only follow. Any other field
is stored in the handle itself, as in a record. Compiled code passes a handle as one pointer.
"""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args, get_origin, get_type_hints
from weakref import WeakValueDictionary

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic
from numba.extending import NativeValue, models, register_model, unbox
from numba.np import arrayobj

from microvolve.compiler.records import Array, Record, dtype_of, laid_out, numba_type, zeroed

Target = TypeVar("Target")

_LINK = "link"
Link = Annotated[Target, _LINK]
"""Annotates a handle's reference to a record, to another handle, or to an `Array` or `Grid` of any size."""

_ADDRESS, _ROWS, _ROW_BYTES = range(3)  # the words of a link
_LINK_DTYPE = np.dtype((np.int64, 3))

_by_address: WeakValueDictionary[tuple[type, int], Any] = WeakValueDictionary()


class Opaque(Record):
    """A record of a kind that this program does not know. It can only be passed on, wiped or filled as bytes."""


class Handle:
    """Base of handles. A new one is zeroed, and each of its links must be set before compiled code follows it."""

    dtype: ClassVar[np.dtype[Any]]
    links: ClassVar[dict[str, Any]]  # each link's annotation
    _parts: ClassVar[dict[str, type["Handle"]]]  # the fields that are handles, or arrays of them
    _numba_type_: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        hints = {name: hint for name, hint in get_type_hints(cls, include_extras=True).items() if _is_field(hint)}
        cls.links = {name: get_args(hint)[0] for name, hint in hints.items() if _LINK in get_args(hint)}
        stored = {name: hint for name, hint in hints.items() if name not in cls.links}
        cls._parts = {name: part for name, hint in stored.items() if (part := _handle_in(hint))}
        fields = [(name, dtype_of(hint) if name in stored else _LINK_DTYPE) for name, hint in hints.items()]
        cls.dtype = np.dtype((np.record, laid_out(fields)))
        cls._numba_type_ = HandleType(cls)
        for name in hints.keys() - cls._parts.keys():
            setattr(cls, name, _LinkField(name, cls.links[name]) if name in cls.links else _StoredField(name))

    def __init__(self, memory: Any = None) -> None:
        """`memory` is an array whose first item it occupies, if it is part of something else."""
        self._memory = memory = zeroed(self.dtype, 1) if memory is None else memory
        self._address = _address_of(memory)
        _by_address[type(self), self._address] = self
        for name, part in self._parts.items():
            field = memory[name]
            setattr(self, name, part(field) if field.ndim == 1 else HandleArray(part, field[0]))

    @classmethod
    def many(cls, count: int) -> Array[Self]:
        return HandleArray(cls, zeroed(cls.dtype, count))  # type: ignore[return-value]

    @classmethod
    def at(cls, address: int) -> Self:
        """The living handle whose address compiled code has handed over."""
        return _by_address[cls, address]  # type: ignore[no-any-return]

    def linked_memory(self) -> Iterator[tuple[str, Any]]:
        """Every record and array that compiled code can reach from here, with the name of its link."""
        for name in (*self.links, *self._parts):
            target = getattr(self, name)
            if isinstance(target, Handle | HandleArray):
                for handle in target if isinstance(target, HandleArray) else [target]:
                    yield from handle.linked_memory()
            else:
                yield name, target

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} holds addresses, and so cannot be copied or pickled")


class HandleArray(list[Any]):
    """Handles that lie side by side, which compiled code sees as an array."""

    def __init__(self, kind: type[Handle], memory: Any) -> None:
        super().__init__(kind(memory[number : number + 1]) for number in range(len(memory)))
        self.memory = memory


class _StoredField:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, handle: Any, kind: type) -> Any:
        return self if handle is None else handle._memory[self._name][0]

    def __set__(self, handle: Any, value: Any) -> None:
        handle._memory[self._name][0] = value


class _LinkField:
    """Python reads the target from the handle's dictionary, which also keeps it alive."""

    def __init__(self, name: str, hint: Any) -> None:
        self._name, self._item = name, dtype_of(get_args(hint)[0] if get_origin(hint) else hint)

    def __set__(self, handle: Any, target: Any) -> None:
        memory = target.memory if isinstance(target, HandleArray) else target
        if isinstance(memory, Handle):
            memory = memory._memory
        if self._item not in (memory.dtype, Opaque.dtype) or not memory.flags.c_contiguous:
            raise TypeError(f"{type(handle).__name__}.{self._name} cannot refer to memory of another layout")
        rows = len(memory) if memory.ndim else 1
        handle._memory[self._name][0] = _address_of(memory), rows, memory.nbytes // max(rows, 1)
        vars(handle)[self._name] = target


def _address_of(memory: Any) -> int:
    return int(np.asarray(memory).ctypes.data)


def _is_field(hint: Any) -> bool:
    return get_origin(hint) is not ClassVar


def _handle_in(hint: Any) -> type[Handle] | None:
    while get_origin(hint):
        hint = get_args(hint)[0]
    return hint if issubclass(hint, Handle) else None


class HandleType(types.Record):  # type: ignore[misc]
    """To Numba a handle is a record, except that a link's field has the type of its target."""

    def __init__(self, kind: type[Handle]) -> None:
        self._dtype, self.links = kind.dtype, frozenset(kind.links)
        plain = numba.from_dtype(kind.dtype)
        fields = {name: field._asdict() for name, field in plain.fields.items()}
        for name, hint in kind.links.items():
            fields[name]["type"] = numba_type(hint)
        for name, part in kind._parts.items():
            shape = kind.dtype[name].shape
            fields[name]["type"] = types.NestedArray(part._numba_type_, shape) if shape else part._numba_type_
        super().__init__(list(fields.items()), plain.size, plain.aligned)
        self.name = f"{kind.__module__}.{kind.__qualname__}"

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    def __repr__(self) -> str:
        """Numba asks for this at every turn, and a record's own would spell out every field."""
        return str(self.name)


register_model(HandleType)(models.RecordModel)


def _unbox(kind: HandleType, handle: Any, boxer: Any) -> Any:
    address = boxer.pyapi.object_getattr_string(handle, "_address")
    pointer = boxer.builder.bitcast(boxer.pyapi.long_as_voidptr(address), boxer.context.get_value_type(kind))
    boxer.pyapi.decref(address)
    return NativeValue(pointer)


def _read_field(context: Any, builder: Any, kind: HandleType, handle: Any, name: str) -> Any:
    if name not in kind.links:
        return arrayobj.record_getattr(context, builder, kind, handle, name)

    def word(number: int, word_type: Any) -> Any:
        place = cgutils.get_record_member(
            builder, handle, kind.offset(name) + number * _LINK_DTYPE.base.itemsize, word_type
        )
        value = builder.load(place)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # compiled code cannot set a link
        return value

    target = kind.typeof(name)
    if isinstance(target, types.Record):
        return word(_ADDRESS, context.get_value_type(target))
    item_type = context.get_data_type(target.dtype)
    rows, row_bytes = word(_ROWS, cgutils.intp_t), word(_ROW_BYTES, cgutils.intp_t)
    if target.ndim == 1:
        item_bytes, shape, strides = row_bytes, [rows], [row_bytes]
    else:
        item_bytes = cgutils.intp_t(context.get_abi_sizeof(item_type))
        shape, strides = [rows, builder.udiv(row_bytes, item_bytes)], [row_bytes, item_bytes]
    array = context.make_array(target)(context, builder)
    arrayobj.populate_array(array, word(_ADDRESS, item_type.as_pointer()), shape, strides, item_bytes, None)
    return array._getvalue()


unbox(HandleType)(_unbox)
lower_getattr_generic(HandleType)(_read_field)
