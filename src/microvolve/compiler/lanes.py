"""Lanes: sixteen small whole numbers that compiled code works on at once, as it would on a NumPy array.

A loop over a short list spends most of its time on wrong guesses at its length, and LLVM's own vectors add more
branches than they save. Lanes take such a list in one pass, with none. They have NumPy's operators, with other lanes
or with a number, and in plain Python they are NumPy arrays. No result may overflow the column that they came from.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import models, register_model
from numpy.typing import NDArray

from microvolve.compiler.intrinsics import lowered_as

LANES = 16


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"lanes({bits})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), LANES)


_MASK, _SHORT = _LanesType(1), _LanesType(16)
Lanes = Annotated[NDArray[Any], _SHORT]  # those of a 32-bit column can be used, but not passed to a routine
Mask = Annotated[NDArray[np.bool_], _MASK]


@register_model(_LanesType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


def _in_every_lane(builder: Any, value: Any, vector: Any) -> Any:
    if value.type == vector:
        return value
    first = builder.insert_element(vector(None), builder.trunc(value, vector.element), cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))


def _lane_by_lane(combine: Callable[[Any, Any, Any], Any], gives_mask: bool = False) -> Callable[..., Any]:
    """The definition of an operation on two sets of lanes, or on one and a number."""

    def definition(typing_context: Any, one: Any, other: Any) -> Any:
        kind = one if isinstance(one, _LanesType) else other
        if not isinstance(kind, _LanesType):
            return None
        operands = [types.int64 if isinstance(each, types.Integer) else kind for each in (one, other)]
        return (_MASK if gives_mask else kind)(*operands), generate

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = next(kind.vector for kind in signature.args if isinstance(kind, _LanesType))
        return combine(builder, *(_in_every_lane(builder, value, vector) for value in values))

    return definition


def _define_operator(function: Any, definition: Callable[..., Any]) -> None:
    @infer_global(function)
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, operands: Any, keywords: Any) -> Any:
            return (definition(self.context, *operands) or [None])[0]

    _, generate = definition(None, _MASK, _MASK)
    for operands in ((_LanesType, _LanesType), (_LanesType, types.Integer), (types.Integer, _LanesType)):
        lower_builtin(function, *operands)(generate)


def _comparison(sign: str) -> Callable[..., Any]:
    return _lane_by_lane(lambda builder, one, other: builder.icmp_signed(sign, one, other), gives_mask=True)


def _winner(sign: str) -> Callable[..., Any]:
    return _lane_by_lane(lambda builder, one, other: builder.select(builder.icmp_signed(sign, one, other), one, other))


for _name, _instruction in {
    "add": "add",
    "sub": "sub",
    "mul": "mul",
    "and_": "and_",
    "or_": "or_",
    "lshift": "shl",
    "rshift": "ashr",
}.items():
    _define_operator(getattr(operator, _name), _lane_by_lane(getattr(ir.IRBuilder, _instruction)))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    _define_operator(getattr(operator, _name), _comparison(_sign))


@lowered_as(_winner("<"))
def lesser(one: Lanes, other: Lanes | int) -> Lanes:
    return np.minimum(one, other)


@lowered_as(_winner(">"))
def greater(one: Lanes, other: Lanes | int) -> Lanes:
    return np.maximum(one, other)


def _select(typing_context: Any, mask: Any, lanes: Any, filler: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], values[1], _in_every_lane(builder, values[2], lanes.vector))

    return lanes(_MASK, lanes, types.int64), generate


@lowered_as(_select)
def only(mask: Mask, lanes: Lanes, filler: int) -> Lanes:
    """The lanes in the mask, with the filler in place of the others."""
    return np.where(mask, lanes, filler)


def _address(context: Any, builder: Any, column: Any, array: Any, first: Any) -> Any:
    item = builder.gep(context.make_array(column)(context, builder, array).data, [first])
    return builder.bitcast(item, _LanesType(column.dtype.bitwidth).vector.as_pointer())


def _load(typing_context: Any, column: Any, first: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, column, *values), align=column.dtype.bitwidth // 8)

    return _LanesType(column.dtype.bitwidth)(column, types.int64), generate


@lowered_as(_load)
def lanes_of(column: Any, first: int) -> Lanes:
    """The items of a column from this one on. The column must have room for all the lanes."""
    return np.array(column[first + np.arange(LANES)], np.int64)


def _store(typing_context: Any, column: Any, first: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, column, *values[:2]), align=lanes.bits // 8)
        return context.get_dummy_value()

    return types.none(column, types.int64, _LanesType(column.dtype.bitwidth)), generate


@lowered_as(_store)
def put_lanes(column: Any, first: int, lanes: Lanes) -> None:
    column[first + np.arange(LANES)] = lanes


def _count_off(typing_context: Any) -> Any:
    return _SHORT(), lambda context, builder, signature, values: _SHORT.vector(list(range(LANES)))


@lowered_as(_count_off)
def lane_numbers() -> Lanes:
    return np.arange(LANES)


def _reduction(name: str) -> Callable[..., Any]:
    def definition(typing_context: Any, lanes: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kind = ir.FunctionType(lanes.vector.element, [lanes.vector])
            symbol = f"llvm.vector.reduce.{name}.v{LANES}i{lanes.bits}"
            result = builder.call(cgutils.get_or_insert_function(builder.module, kind, symbol), values)
            return builder.sext(result, ir.IntType(64))

        return types.int64(lanes), generate

    return definition


@lowered_as(_reduction("smin"))
def least(lanes: Lanes) -> int:
    return int(lanes.min())


@lowered_as(_reduction("or"))
def union(lanes: Lanes) -> int:
    """The bits that are set in any lane."""
    return int(np.bitwise_or.reduce(lanes))


def _pack(typing_context: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(_MASK), generate


@lowered_as(_pack)
def as_bits(mask: Mask) -> int:
    """A bit for each lane in the mask, the first lane's lowest."""
    return int(mask @ (1 << np.arange(LANES)))
