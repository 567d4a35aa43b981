"""The few machine operations that Python has no spelling for. They work in compiled code only."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from microvolve.compiler.aliasing import ITEMS, name_access
from microvolve.compiler.records import Record, numba_type

Kind = TypeVar("Kind", bound=Record)

RUN = 4


def _without_lowest_bit(typing_context: Any, bits: Any) -> Any:
    """Clear the lowest set bit. Numba's own `bits - 1` is undefined when that is the sign bit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[0], values[0].type(1)))

    return types.int64(types.int64), generate


def _lowest_bit(typing_context: Any, bits: Any) -> Any:
    """Return the position of the lowest set bit."""
    signature = types.int64(types.int64)
    return signature, lambda context, builder, signature, values: builder.cttz(values[0], cgutils.true_bit)


def _flip_run(typing_context: Any, column: Any, first: Any, masks: Any, start: Any) -> Any:
    """`column[first : first + RUN] ^= masks[start : start + RUN]`, as a few vector instructions.

    The masks must not change while the program runs.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = context.get_data_type(column.dtype)
        row, size = ir.VectorType(item, RUN).as_pointer(), item.width // 8
        target, source = (
            builder.bitcast(builder.gep(context.make_array(kind)(context, builder, array).data, [index]), row)
            for kind, array, index in ((column, *values[:2]), (masks, *values[2:]))
        )
        items, flips = builder.load(target, align=size), builder.load(source, align=size)
        flips.set_metadata("invariant.load", builder.module.add_metadata([]))
        for access in (items, builder.store(builder.xor(items, flips), target, align=size)):
            name_access(builder, access, [ITEMS])
        return context.get_dummy_value()

    return types.none(column, types.int64, masks, types.int64), generate


def _wipe(typing_context: Any, record: Any) -> Any:
    """Set every field of a record to zero."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cgutils.memset(builder, values[0], context.get_constant(types.intp, record.size), 0)
        return context.get_dummy_value()

    return types.none(record), generate


def _call_routine(typing_context: Any, address: Any, arguments: Any) -> Any:
    """Call the routine at `address`. What it raises is raised here too.

    Numba passes every record as a pointer and every contiguous array in one form, so a controller can be
    given raw memory and read it as the record types that it has declared. This is what lets one compiled
    engine serve every controller.
    """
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


def companion(layout: type[Record], kind: type[Kind]) -> Callable[[Any], Kind]:
    """A function that takes its record to be the start of this layout, and returns the layout's field of a kind."""
    (offset,) = (place for dtype, place, *_ in (layout.dtype.fields or {}).values() if dtype == kind.dtype)

    def find(typing_context: Any, record: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            start = builder.gep(builder.bitcast(values[0], cgutils.voidptr_t), [cgutils.intp_t(offset)], inbounds=True)
            return builder.bitcast(start, context.get_value_type(signature.return_type))

        return numba_type(kind)(record), generate

    return intrinsic(find)  # type: ignore[no-any-return]


without_lowest_bit: Callable[[int], int] = intrinsic(_without_lowest_bit)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
flip_run: Callable[[Any, int, Any, int], None] = intrinsic(_flip_run)
wipe: Callable[[Any], None] = intrinsic(_wipe)
call_routine: Callable[[int, tuple[Any, ...]], None] = intrinsic(_call_routine)
