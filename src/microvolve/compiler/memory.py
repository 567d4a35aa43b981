"""Memory that compiled code takes for itself, to prepare a map or in an exported library, and never in a game.

An exported library has no Python to make its arrays, so they come from the C library, through a `Pool`.
"""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, get_args

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np import arrayobj

from microvolve.compiler.handles import Handle
from microvolve.compiler.intrinsics import lowered_as
from microvolve.compiler.records import WORD_BYTES, Int8, Int32, Record, dtype_of, numba_type, zeroed
from microvolve.compiler.routines import compiled

_HEADER_BYTES = 2 * WORD_BYTES  # of a block, which begins with the address of the block before it
_WORD, _POINTER = ir.IntType(64), cgutils.voidptr_t


class Pool(Record):
    """Two chains of blocks, each by the address of its last."""

    scratch: int  # work space
    kept: int  # what links refer to


def _word_at(builder: Any, pointer: Any, offset: int) -> Any:
    return builder.bitcast(builder.gep(builder.bitcast(pointer, _POINTER), [_WORD(offset)]), _WORD.as_pointer())


def _take_block(context: Any, builder: Any, pool: Any, chain: str, size: Any) -> Any:
    """Sizes are passed as pointers, which are as wide as a `size_t` on whichever processor the code is meant for."""
    calloc = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_POINTER, [_POINTER] * 2), "calloc")
    sizes = _WORD(1), builder.add(size, _WORD(_HEADER_BYTES))
    block = builder.call(calloc, [builder.inttoptr(each, _POINTER) for each in sizes])
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, block)):
        context.call_conv.return_user_exc(builder, MemoryError, ("there is not enough memory for the map",))
    last = _word_at(builder, pool, numba_type(Pool).offset(chain))
    builder.store(builder.load(last), _word_at(builder, block, 0))
    builder.store(builder.ptrtoint(block, _WORD), last)
    return builder.gep(block, [_WORD(_HEADER_BYTES)])


def allocator(item: Any) -> Callable[[Pool, int | tuple[int, int]], Any]:
    """A function that takes a pool and a length or a shape, and returns zeroed work space with such items."""
    dtype = dtype_of(item)

    def define(typing_context: Any, pool: Any, shape: Any) -> Any:
        is_grid = isinstance(shape, types.BaseTuple)
        kind = types.Array(numba_type(item), 1 + is_grid, "C")

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lengths = cgutils.unpack_tuple(builder, values[1]) if is_grid else [values[1]]
            item_bytes = _WORD(dtype.itemsize)
            strides = [builder.mul(lengths[1], item_bytes), item_bytes] if is_grid else [item_bytes]
            block = _take_block(context, builder, values[0], "scratch", builder.mul(lengths[0], strides[0]))
            array = context.make_array(kind)(context, builder)
            arrayobj.populate_array(array, builder.bitcast(block, array.data.type), lengths, strides, item_bytes, None)
            return array._getvalue()

        return kind(pool, types.UniTuple(types.int64, 2) if is_grid else types.int64), generate

    def allocate(pool: Pool, shape: int | tuple[int, int]) -> Any:
        return zeroed(dtype, int(np.prod(shape))).reshape(shape)

    return lowered_as(define)(allocate)


new_flags, new_int8s, new_int32s, new_ints = map(allocator, (bool, Int8, Int32, int))


def _keep(typing_context: Any, pool: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(_take_block(context, builder, values[0], "kept", values[1]), _WORD)

    return types.int64(pool, types.int64), generate


@lowered_as(_keep)
def keep(pool: Pool, size: int) -> int:
    """The address of this many zeroed bytes, which last until the pool is drained."""
    raise TypeError("only an exported library keeps memory by its address")


def _write_link(builder: Any, handle: Any, offset: int, words: list[Any]) -> None:
    for number, word in enumerate(words):
        builder.store(word, _word_at(builder, handle, offset + number * WORD_BYTES))


def _attach(typing_context: Any, pool: Any, handle: Any, name: Any, array: Any) -> Any:
    if not isinstance(name, types.StringLiteral) or handle.typeof(name.literal_value) != array:
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[3])
        rows, row_bytes = builder.extract_value(source.shape, 0), builder.extract_value(source.strides, 0)
        size = builder.mul(rows, row_bytes)
        block = _take_block(context, builder, values[0], "kept", size)
        cgutils.raw_memcpy(builder, block, builder.bitcast(source.data, _POINTER), size, 1)
        words = [builder.ptrtoint(block, _WORD), rows, row_bytes]
        _write_link(builder, values[1], handle.offset(name.literal_value), words)
        return context.get_dummy_value()

    return types.none(pool, handle, name, array), generate


@lowered_as(_attach)
def attach(pool: Pool, handle: Handle, name: str, array: Any) -> None:
    """Have a link refer to a lasting copy of an array.

    LLVM is told that links never change, so a program that sets one must not also follow it.
    """
    setattr(handle, name, np.array(array))


def _share(typing_context: Any, handle: Any, name: Any, source: Any, source_name: Any) -> Any:
    if not (isinstance(name, types.StringLiteral) and isinstance(source_name, types.StringLiteral)):
        return None
    if handle.typeof(name.literal_value) != source.typeof(source_name.literal_value):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = source.offset(source_name.literal_value)
        words = [builder.load(_word_at(builder, values[2], start + number * WORD_BYTES)) for number in range(3)]
        _write_link(builder, values[0], handle.offset(name.literal_value), words)
        return context.get_dummy_value()

    return types.none(handle, name, source, source_name), generate


@lowered_as(_share)
def share(handle: Handle, name: str, source: Handle, source_name: str) -> None:
    """Have a link refer to the same memory as another, which may have just been attached."""
    setattr(handle, name, getattr(source, source_name))


def _free(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        free = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.VoidType(), [_POINTER]), "free")
        block = builder.inttoptr(values[0], _POINTER)
        previous = builder.load(_word_at(builder, block, 0))
        builder.call(free, [block])
        return previous

    return types.int64(types.int64), generate


@lowered_as(_free)
def _free_block(address: int) -> int:
    """Return the address of the block before it. Plain Python takes no blocks."""
    return 0


@compiled
def drop_scratch(pool: Pool) -> None:
    while pool.scratch:
        pool.scratch = _free_block(pool.scratch)


@compiled
def drain(pool: Pool) -> None:
    drop_scratch(pool)
    while pool.kept:
        pool.kept = _free_block(pool.kept)


@contextmanager
def pool_for(*handles: Handle) -> Iterator[Pool]:
    """A pool for a call from Python, after which Python owns what was attached to these new handles."""
    pool = Pool.new()
    try:
        yield pool
        for handle in handles:
            _adopt_links(handle)
    finally:
        drain(pool)


def _adopt_links(handle: Handle) -> None:
    for name, hint in handle.links.items():
        address, rows, row_bytes = handle._memory[name][0].tolist()
        if address and name not in vars(handle):
            item = dtype_of(get_args(hint)[0])
            array = zeroed(item, rows * row_bytes // item.itemsize)
            ctypes.memmove(array.ctypes.data, address, array.nbytes)
            setattr(handle, name, array.reshape(rows, row_bytes // item.itemsize) if hint.dimensions == 2 else array)
