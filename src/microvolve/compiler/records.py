"""Records: one annotated class gives NumPy its layout, Numba its type and mypy its fields."""

from collections.abc import Iterator
from enum import IntEnum
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Self,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numba
import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")

WORD_BYTES = 8
PADDING = "_padding"
_LINE_BYTES, _LARGE_BYTES = 64, 1024


# For grids and columns. Every other whole number is a 64-bit `int`, which no valid input can overflow.
Int8 = Annotated[int, np.dtype(np.int8)]
Int16 = Annotated[int, np.dtype(np.int16)]
Int32 = Annotated[int, np.dtype(np.int32)]
Float32 = Annotated[Any, np.dtype(np.float32)]


class Array(Generic[Item]):
    """Annotates a contiguous 1-D NumPy array. As a field it has a length: `Annotated[Array[int], 8]`."""

    dimensions: ClassVar[int] = 1

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Item | Self:
        raise NotImplementedError

    def __setitem__(self, index: int, value: Item) -> None:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Item]:
        raise NotImplementedError


class Grid(Generic[Item]):
    """Annotates a contiguous 2-D NumPy array. As a field it has a shape: `Annotated[Grid[int], (8, 8)]`."""

    dimensions: ClassVar[int] = 2
    shape: tuple[int, int]

    @overload
    def __getitem__(self, index: tuple[int, int]) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: tuple[int, int] | slice) -> Item | Self:
        raise NotImplementedError

    def __setitem__(self, index: tuple[int, int], value: Item) -> None:
        raise NotImplementedError


class Record:
    """Base of fixed-layout structures. Instances are NumPy records, passed by reference."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls, size: int = 0) -> None:
        """With a `size`, pad the record to that many bytes."""
        hints = get_type_hints(cls, include_extras=True)
        fields = [(name, dtype_of(hint)) for name, hint in hints.items() if get_origin(hint) is not ClassVar]
        for name, _ in fields:
            if hasattr(np.record, name):
                raise TypeError(f"{cls.__name__}.{name}: NumPy records already use that name; choose another")
        if size:
            # As a field, because NumPy spells out a gap byte by byte whenever a record is passed to compiled code.
            fields.append((PADDING, np.dtype((np.int64, (size - laid_out(fields).itemsize) // WORD_BYTES))))
        cls.dtype = np.dtype((np.record, laid_out(fields or [("_unused", np.dtype(np.int64))])))

    @classmethod
    def new(cls) -> Self:
        """Return one zeroed record."""
        return records(cls, 1)[0]  # type: ignore[no-any-return]


def records(kind: type[Record], count: int) -> Any:
    """Return a zeroed array of records."""
    return zeroed(kind.dtype, count)


def zeroed(dtype: np.dtype[Any], count: int) -> Any:
    """Return a zeroed array that starts on a cache line. The system gives a large one its pages as they are touched."""
    memory = np.zeros(count * dtype.itemsize + _LINE_BYTES, np.uint8)
    return np.frombuffer(memory, dtype, count, -memory.ctypes.data % _LINE_BYTES)


def plain(field: Array[Any] | Grid[Any]) -> NDArray[Any]:
    """Return an array field as the NumPy array that it is, for slicing outside compiled code."""
    return np.asarray(field)


def linkable(array: NDArray[Any]) -> Any:
    """The reverse: a NumPy array as the `Array` or `Grid` that a link or a routine takes."""
    return np.ascontiguousarray(array)


def numba_type(hint: Any) -> Any:
    """Return the Numba type of an annotated function argument."""
    if get_origin(hint) in (Array, Grid):
        return numba.types.Array(numba_type(get_args(hint)[0]), hint.dimensions, "C")
    if get_origin(hint) is Annotated and isinstance(get_args(hint)[1], numba.types.Type):
        return get_args(hint)[1]
    if isinstance(hint, type) and issubclass(hint, tuple):
        members = get_type_hints(hint, include_extras=True).values()
        return numba.types.BaseTuple.from_types(list(map(numba_type, members)), hint)
    return hint._numba_type_ if hasattr(hint, "links") else numba.from_dtype(dtype_of(hint))


def laid_out(fields: list[tuple[str, np.dtype[Any]]]) -> np.dtype[Any]:
    """Start a large field on a cache line, and any other but a flag or padding on a word.

    NumPy's own `align` forgets the needs of nested records.
    """
    offsets, end = [], 0
    for name, dtype in fields:
        large = dtype.itemsize > _LARGE_BYTES and name != PADDING
        step = 1 if dtype == np.bool_ else _LINE_BYTES if large else WORD_BYTES
        offsets.append(-(-end // step) * step)
        end = offsets[-1] + dtype.itemsize
    names, formats = zip(*fields, strict=True)
    size = -(-end // WORD_BYTES) * WORD_BYTES
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size}, align=True)


def dtype_of(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        base, detail = get_args(hint)[:2]
        if get_origin(base) in (Array, Grid):
            return np.dtype((dtype_of(get_args(base)[0]), detail))
        return detail if isinstance(detail, np.dtype) else dtype_of(base)
    if hasattr(hint, "dtype"):  # a record or a handle
        return hint.dtype  # type: ignore[no-any-return]
    return np.dtype({int: np.int64, float: np.float64, bool: np.bool_}[int if issubclass(hint, IntEnum) else hint])
