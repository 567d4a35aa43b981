"""The few machine operations that Python has no spelling for. They work in compiled code only."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


def _without_lowest_bit(typing_context: Any, bits: Any) -> Any:
    """Clear the lowest set bit. Numba's own `bits - 1` is undefined when that is the sign bit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], builder.sub(values[0], values[0].type(1)))

    return types.int64(types.int64), generate


def _lowest_bit(typing_context: Any, bits: Any) -> Any:
    """Return the position of the lowest set bit."""
    signature = types.int64(types.int64)
    return signature, lambda context, builder, signature, values: builder.cttz(values[0], cgutils.true_bit)


def _at_most(typing_context: Any, column: Any, first: Any, limit: Any) -> Any:
    """Compare LANES items at once: bit n says whether `column[first + n] <= limit`. The limit must fit an item."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = context.get_data_type(column.dtype)
        row, lanes = ir.VectorType(item, LANES), ir.VectorType(ir.IntType(32), LANES)
        start = builder.gep(context.make_array(column)(context, builder, values[0]).data, [values[1]])
        items = builder.load(builder.bitcast(start, row.as_pointer()), align=item.width // 8)
        limits = builder.insert_element(row(None), builder.trunc(values[2], item), lanes.element(0))
        answers = builder.icmp_signed("<=", items, builder.shuffle_vector(limits, limits, lanes(None)))
        return builder.zext(builder.bitcast(answers, ir.IntType(LANES)), values[2].type)

    return types.int64(column, types.int64, types.int64), generate


def _call_controller(
    typing_context: Any, address: Any, world: Any, squad: Any, parameters: Any, notes: Any, plan: Any
) -> Any:
    """Call the routine at `address`. What it raises is raised here too.

    The last three arguments are raw memory. Numba passes every record as a pointer and every contiguous
    array in one form, so the controller reads them as the record types that it has declared. This is
    what lets one compiled engine serve every controller.
    """
    argument_types = (world, squad, parameters, notes, plan)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(types.none, argument_types)
        function = builder.inttoptr(values[0], ir.PointerType(function_type))
        status, _ = convention.call_function(builder, function, types.none, argument_types, values[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, *argument_types), generate


without_lowest_bit: Callable[[int], int] = intrinsic(_without_lowest_bit)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
at_most: Callable[[Any, int, int], int] = intrinsic(_at_most)
call_controller: Callable[[int, Any, Any, Any, Any, Any], None] = intrinsic(_call_controller)
