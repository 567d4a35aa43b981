"""What compiled code needs when C calls it: reading what C points to, and keeping C's threads apart."""

from collections.abc import Callable
from typing import Any, get_args

from numba import types
from numba.core import cgutils
from numba.np import arrayobj

from microvolve.compiler.intrinsics import lowered_as
from microvolve.compiler.records import Array, dtype_of, numba_type


def reader(kind: Any) -> Callable[..., Any]:
    """A function that takes an address and returns the record there. For an `Array` it takes a count too."""

    def record(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(numba_type(kind)))

        return numba_type(kind)(types.int64), generate

    def items(typing_context: Any, address: Any, count: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            array = context.make_array(numba_type(kind))(context, builder)
            size = cgutils.intp_t(dtype_of(get_args(kind)[0]).itemsize)
            arrayobj.populate_array(array, builder.inttoptr(values[0], array.data.type), values[1:], [size], size, None)
            return array._getvalue()

        return numba_type(kind)(types.int64, types.int64), generate

    def read(*arguments: int) -> Any:
        raise TypeError("only an exported library reads memory by its address")

    return lowered_as(items if get_args(kind) else record)(read)


def _exchange(typing_context: Any, words: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.atomic_rmw(
            "xchg", context.make_array(words)(context, builder, values[0]).data, values[1], "seq_cst"
        )

    return types.int64(words, types.int64), generate


@lowered_as(_exchange)
def exchange(words: Array[int], value: int) -> int:
    """Set the first word and return what it held, in one step that no other thread can come between."""
    words[0], previous = value, words[0]
    return previous


def _first_byte(typing_context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, values[0]).data, cgutils.intp_t)

    return types.int64(array), generate


@lowered_as(_first_byte)
def address_of(array: Any) -> int:
    return int(array.ctypes.data)
