"""Records: one annotated class gives NumPy its layout, Numba its type and mypy its fields."""

import mmap
import sys
from collections.abc import Iterator
from contextlib import suppress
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
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000)  # Python names it from 3.13

# For grids and columns. Every other whole number is a 64-bit `int`, which no valid input can overflow.
Int8 = Annotated[int, np.dtype(np.int8)]
Int16 = Annotated[int, np.dtype(np.int16)]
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
        fields = [(name, _dtype_of(hint)) for name, hint in hints.items() if get_origin(hint) is not ClassVar]
        for name, _ in fields:
            if hasattr(np.record, name):
                raise TypeError(f"{cls.__name__}.{name}: NumPy records already use that name; choose another")
        if size:
            # As a field, because NumPy spells out a gap byte by byte whenever a record is passed to compiled code.
            fields.append((PADDING, np.dtype((np.int64, (size - _laid_out(fields).itemsize) // WORD_BYTES))))
        cls.dtype = np.dtype((np.record, _laid_out(fields or [("_unused", np.dtype(np.int64))])))

    @classmethod
    def new(cls) -> Self:
        """Return one zeroed record."""
        return records(cls, 1)[0]  # type: ignore[no-any-return]


def records(kind: type[Record], count: int) -> Any:
    """Return a zeroed array of records. Pages never touched cost no memory, so capacities can be generous."""
    size = max(count, 1) * kind.dtype.itemsize
    if sys.platform != "linux":
        return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), kind.dtype, count)
    # Private, so that a forked process has its own. Linux would refuse thousands of games unless told not
    # to set memory aside, and huge pages would make all of it real.
    memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE | _NO_RESERVE)
    with suppress(OSError):  # a kernel without huge pages
        memory.madvise(mmap.MADV_NOHUGEPAGE)
    return np.frombuffer(memory, kind.dtype, count)


def plain(field: Array[Any] | Grid[Any]) -> NDArray[Any]:
    """Return an array field as the NumPy array that it is, for slicing outside compiled code."""
    return np.asarray(field)


def numba_type(hint: Any) -> Any:
    """Return the Numba type of an annotated function argument."""
    if get_origin(hint) in (Array, Grid):
        return numba.types.Array(numba.from_dtype(_dtype_of(get_args(hint)[0])), hint.dimensions, "C")
    if isinstance(hint, type) and issubclass(hint, tuple):
        return numba.types.BaseTuple.from_types([numba_type(h) for h in get_type_hints(hint).values()], hint)
    return numba.from_dtype(_dtype_of(hint))


def _laid_out(fields: list[tuple[str, np.dtype[Any]]]) -> np.dtype[Any]:
    """Start a large field on a cache line, and any other but a flag on a word.

    NumPy's own `align` forgets the needs of nested records.
    """
    offsets, end = [], 0
    for _, dtype in fields:
        step = 1 if dtype == np.bool_ else _LINE_BYTES if dtype.itemsize > _LARGE_BYTES else WORD_BYTES
        offsets.append(-(-end // step) * step)
        end = offsets[-1] + dtype.itemsize
    names, formats = zip(*fields, strict=True)
    size = -(-end // WORD_BYTES) * WORD_BYTES
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size}, align=True)


def _dtype_of(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        base, detail = get_args(hint)[:2]
        if get_origin(base) in (Array, Grid):
            return np.dtype((_dtype_of(get_args(base)[0]), detail))
        return detail if isinstance(detail, np.dtype) else _dtype_of(base)
    if issubclass(hint, Record):
        return hint.dtype  # type: ignore[no-any-return]
    return np.dtype({int: np.int64, float: np.float64, bool: np.bool_}[hint])
