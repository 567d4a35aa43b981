"""Images: a handle and all that it links to, as one block of memory that a library can copy to any address.

Python lays the memory out, once, as it does for its own use. The library then needs to know nothing of its shape.
"""

import bisect
import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import WORD_BYTES, Handle
from microvolve.compiler.handles import HandleArray

LINE_BYTES = 64  # what lay on a cache line still does, if the block starts on one


@dataclass(frozen=True)
class Image:
    words: NDArray[np.int64]
    links: NDArray[np.int64]  # the words that hold an offset in the block, which must become an address
    programs: dict[int, int]  # by word, this process's address of the program that belongs there
    handles: dict[Handle, int]  # the offset of each, in bytes


def take_image(root: Handle) -> Image:
    """A field holds a program's address if its name is `address` or ends in `_address`."""
    handles = list(_handles_under(root, set()))
    links = {place: span for handle in handles for place, span in _links_of(handle)}
    spans = _merged([*links.values(), *((each._address, each.dtype.itemsize) for each in handles)])
    starts, offsets, size = [start for start, _ in spans], [], 0
    for start, length in spans:
        offsets.append(size + start % LINE_BYTES)
        size = -(-(offsets[-1] + length) // LINE_BYTES) * LINE_BYTES

    def offset_at(address: int) -> int:
        number = bisect.bisect_right(starts, address) - 1
        return offsets[number] + address - starts[number]

    words = np.zeros(size // WORD_BYTES, np.int64)
    for offset, (start, length) in zip(offsets, spans, strict=True):
        ctypes.memmove(words.ctypes.data + offset, start, length)
    linked = np.array([offset_at(place) // WORD_BYTES for place in links], np.int64)
    words[linked] = [offset_at(start) for start, _ in links.values()]
    programs = {offset_at(place) // WORD_BYTES: address for each in handles for place, address in _programs_of(each)}
    words[list(programs)] = 0
    return Image(words, linked, programs, {handle: offset_at(handle._address) for handle in handles})


def _handles_under(handle: Handle, seen: set[int]) -> Iterator[Handle]:
    if id(handle) not in seen:
        seen.add(id(handle))
        yield handle
        for name in (*handle.links, *handle._parts):
            target = vars(handle).get(name)
            for each in target if isinstance(target, HandleArray) else [target]:
                if isinstance(each, Handle):
                    yield from _handles_under(each, seen)


def _place_of(handle: Handle, field: str) -> int:
    fields: Any = handle.dtype.fields
    return handle._address + int(fields[field][1])


def _links_of(handle: Handle) -> Iterator[tuple[int, tuple[int, int]]]:
    """The address of each link that is set, with the start and length of its target."""
    for name in handle.links:
        address, rows, row_bytes = handle._memory[name][0].tolist()
        if address:
            yield _place_of(handle, name), (address, rows * row_bytes)


def _programs_of(handle: Handle) -> Iterator[tuple[int, int]]:
    for name in handle.dtype.names or ():
        if name.rpartition("_")[2] == "address" and getattr(handle, name):
            yield _place_of(handle, name), int(getattr(handle, name))


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Spans that overlap become one, so that memory which was shared still is."""
    merged: list[tuple[int, int]] = []
    for start, length in sorted(spans):
        if merged and start < sum(merged[-1]):
            first, so_far = merged[-1]
            merged[-1] = first, max(so_far, start + length - first)
        else:
            merged.append((start, length))
    return merged
