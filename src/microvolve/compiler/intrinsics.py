"""The few machine operations that Numba has no spelling for. Each also has a meaning in plain Python."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.extending import _Intrinsic

from microvolve.compiler.aliasing import ITEMS, name_access
from microvolve.compiler.records import PADDING, Record, numba_type
from microvolve.compiler.routines import Routine

Kind = TypeVar("Kind", bound=Record)
Function = TypeVar("Function", bound=Callable[..., Any])

RUN = 4


class _Twofold(_Intrinsic):  # type: ignore[misc]
    python: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.python(*arguments)


def lowered_as(definition: Callable[..., Any]) -> Callable[[Function], Function]:
    """Decorates a function whose machine code is written by hand, as for `numba.extending.intrinsic`."""

    def decorate(function: Function) -> Function:
        both = _Twofold(function.__name__, definition)
        both.python = function
        both._register()
        return both

    return decorate


def _clear_lowest(typing_context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[0], values[0].type(1)))

    return types.int64(types.int64), generate


@lowered_as(_clear_lowest)
def without_lowest_bit(bits: int) -> int:
    """Numba's own `bits - 1` is undefined when the lowest set bit is the sign bit."""
    return bits & ~(np.int64(1) << lowest_bit(bits))  # type: ignore[return-value]


def _count_trailing_zeros(typing_context: Any, bits: Any) -> Any:
    signature = types.int64(types.int64)
    return signature, lambda context, builder, signature, values: builder.cttz(values[0], cgutils.true_bit)


@lowered_as(_count_trailing_zeros)
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit."""
    return (int(bits) & -int(bits)).bit_length() - 1


def _select(typing_context: Any, condition: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        choice = builder.select(*values)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), generate


@lowered_as(_select)
def either(condition: bool, one: int, other: int) -> int:
    """A choice that never becomes a branch, for a condition that the processor could not guess."""
    return one if condition else other


def _select_vector(typing_context: Any, column: Any, first: Any, bit: Any, pattern: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(cgutils.intp_t, RUN)
        target, source = (
            builder.bitcast(
                builder.gep(context.make_array(kind)(context, builder, array).data, [index]), vector.as_pointer()
            )
            for kind, array, index in ((column, *values[:2]), (pattern, *values[3:]))
        )
        items, wanted, bits = builder.load(target, align=8), builder.load(source, align=8), vector(None)
        for lane in range(RUN):
            bits = builder.insert_element(bits, values[2], cgutils.int32_t(lane))
        merged = builder.or_(builder.and_(items, builder.not_(bits)), builder.and_(wanted, bits))
        for access in (items, builder.store(merged, target, align=8)):
            name_access(builder, access, [ITEMS])
        return context.get_dummy_value()

    return types.none(column, types.int64, types.int64, pattern, types.int64), generate


@lowered_as(_select_vector)
def assign_run(column: Any, first: int, bit: int, pattern: Any, start: int) -> None:
    """Give one bit of RUN items of a column the values that it has in the pattern, as a few vector instructions."""
    column[first : first + RUN] = column[first : first + RUN] & ~bit | pattern[start : start + RUN] & bit


# The next five go by bytes and name no field, so LLVM knows that they may change any.


def _set_record_bytes(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.memset(builder, values[0], context.get_constant(types.intp, record.size), 0)
        return context.get_dummy_value()

    return types.none(record), generate


@lowered_as(_set_record_bytes)
def wipe(record: Any) -> None:
    """Set every field of a record to zero."""
    np.asarray(record)[()] = 0


def _add_at_offset(typing_context: Any, record: Any, word: Any, change: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = builder.gep(builder.bitcast(values[0], ir.IntType(64).as_pointer()), [values[1]])
        builder.store(builder.add(builder.load(place), values[2]), place)
        return context.get_dummy_value()

    return types.none(record, types.int64, types.int64), generate


@lowered_as(_add_at_offset)
def add_to_word(record: Any, word: int, change: int) -> None:
    """Add to whichever field lies in that word of a record."""
    np.asarray(record).reshape(1).view(np.int64)[word] += change


def _copy_record_bytes(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, *values, cgutils.intp_t(source.offset(PADDING)), 1)
        return context.get_dummy_value()

    return types.none(source, source), generate


@lowered_as(_copy_record_bytes)
def copy_public(target: Any, source: Any) -> None:
    """Copy a record, but not what lies in its padding."""
    for name in source.dtype.names[:-1]:
        target[name] = source[name]


def _item_bytes(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> tuple[Any, Any]:
    """An item's address and size, by the size that the array itself gives."""
    array = context.make_array(kind)(context, builder, array)
    start = builder.bitcast(array.data, cgutils.voidptr_t)
    return builder.gep(start, [builder.mul(index, array.itemsize)]), array.itemsize


def _set_item_bytes(typing_context: Any, items: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.memset(builder, *_item_bytes(context, builder, items, *values), 0)
        return context.get_dummy_value()

    return types.none(items, types.int64), generate


@lowered_as(_set_item_bytes)
def wipe_item(items: Any, index: int) -> None:
    """Set every field of one record in an array to zero. Its kind may be `Opaque`."""
    items[index] = 0


def _copy_item_bytes(typing_context: Any, items: Any, index: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target, size = _item_bytes(context, builder, items, *values[:2])
        source = cgutils.get_item_pointer(
            context, builder, rows, context.make_array(rows)(context, builder, values[2]), [values[3], size.type(0)]
        )
        cgutils.raw_memcpy(builder, target, source, size, 1)
        return context.get_dummy_value()

    return types.none(items, types.int64, rows, types.int64), generate


@lowered_as(_copy_item_bytes)
def fill_item(items: Any, index: int, rows: Any, row: int) -> None:
    """Fill one record in an array, all of whose fields are floats, from the start of a grid's row."""
    items[index] = np.frombuffer(rows[row], items.dtype, 1)[0]


def _call_address(typing_context: Any, address: Any, arguments: Any) -> Any:
    argument_types = tuple(arguments)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(types.none, argument_types)
        function = builder.inttoptr(values[0], ir.PointerType(function_type))
        status, _ = convention.call_function(
            builder, function, types.none, argument_types, cgutils.unpack_tuple(builder, values[1])
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, arguments), generate


@lowered_as(_call_address)
def call_routine(address: int, arguments: tuple[Any, ...]) -> None:
    """Call the routine at `address`. What it raises is raised here too.

    Numba passes every record as a pointer and every contiguous array in one form, so a controller can be given
    `Opaque` records and read them as the kinds that they really are. This lets one compiled engine serve them all.
    """
    Routine.at(address)(*arguments)


def private_part(public: type[Record], private: type[Record], name: str) -> Callable[[Any], Any]:
    """A function that takes a public record, and returns a field of the private one that lies in its padding.

    Compiled code cannot read padding by its own name, so these bytes are never seen as two kinds of record.
    """
    if private.dtype.itemsize > public.dtype[PADDING].itemsize:
        raise TypeError(f"{private.__name__} needs {private.dtype.itemsize} bytes of {public.__name__}'s padding")
    offset = numba_type(public).offset(PADDING) + numba_type(private).offset(name)

    def find(typing_context: Any, record: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            start = builder.gep(builder.bitcast(values[0], cgutils.voidptr_t), [cgutils.intp_t(offset)], inbounds=True)
            return builder.bitcast(start, context.get_value_type(signature.return_type))

        return numba_type(private).typeof(name)(numba_type(public)), generate

    def part(record: Any) -> Any:
        return np.frombuffer(record[PADDING], private.dtype, 1)[0][name]

    return lowered_as(find)(part)
