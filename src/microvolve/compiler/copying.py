"""Copying between two handles of one kind, by bytes, so that what they hold may be `Opaque`."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from microvolve.compiler.handles import Handle
from microvolve.compiler.intrinsics import lowered_as
from microvolve.compiler.records import WORD_BYTES


def _copy_field_bytes(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for name in source.dtype.names:
            if name not in source.links:
                ends = (
                    cgutils.get_record_member(builder, each, source.offset(name), cgutils.int8_t) for each in values
                )
                cgutils.raw_memcpy(builder, *ends, cgutils.intp_t(source.dtype[name].itemsize), 1)
        return context.get_dummy_value()

    return types.none(source, source), generate


@lowered_as(_copy_field_bytes)
def copy_fields(target: Handle, source: Handle) -> None:
    """Copy all that is stored in a handle, and leave its links. It must have no handle inside it."""
    for name in source.dtype.names or ():
        if name not in source.links:
            setattr(target, name, getattr(source, name))


def _copy_linked_bytes(typing_context: Any, target: Any, source: Any, name: Any, count: Any) -> Any:
    if not isinstance(name, types.StringLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def link_of(handle: Any) -> list[Any]:
            """Its address, rows and bytes for each row."""
            offsets = (source.offset(name.literal_value) + word * WORD_BYTES for word in range(3))
            return [builder.load(cgutils.get_record_member(builder, handle, each, cgutils.intp_t)) for each in offsets]

        links = link_of(values[0]), link_of(values[1])
        ends = (builder.inttoptr(link[0], cgutils.voidptr_t) for link in links)
        cgutils.raw_memcpy(builder, *ends, builder.mul(values[3], links[1][2]), 1)
        return context.get_dummy_value()

    return types.none(source, source, name, types.int64), generate


@lowered_as(_copy_linked_bytes)
def copy_linked(target: Handle, source: Handle, name: str, count: int) -> None:
    """Copy the first `count` items that one handle's link refers to over the other's. A record is one item."""
    into, out_of = (np.asarray(getattr(each, name)).reshape(-1) for each in (target, source))
    into[:count] = out_of[:count]
