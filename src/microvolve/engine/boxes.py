"""A short list of boxes, kept by columns so that it can be read in blocks, with a box to each lane."""

from typing import Annotated, NamedTuple

from microvolve.compiler import Array, Int16, Lanes, Mask, Record, inlined, lane_numbers, lanes_of, put_lanes
from microvolve.engine.geometry import Box

MAX_BOXES = 512


class Boxes(Record):
    count: int
    left: Annotated[Array[Int16], MAX_BOXES]
    top: Annotated[Array[Int16], MAX_BOXES]
    right: Annotated[Array[Int16], MAX_BOXES]
    bottom: Annotated[Array[Int16], MAX_BOXES]


class Block(NamedTuple):
    left: Lanes
    top: Lanes
    right: Lanes
    bottom: Lanes


@inlined
def add_box_if(boxes: Boxes, box: Box, wanted: bool) -> None:
    """A full list stays as it is."""
    number = boxes.count
    boxes.left[number], boxes.top[number], boxes.right[number], boxes.bottom[number] = box
    boxes.count = min(number + wanted, MAX_BOXES - 1)


@inlined
def _box(left: int, top: int, right: int, bottom: int) -> Box:
    return Box(int(left), int(top), int(right), int(bottom))


@inlined
def box_number(boxes: Boxes, number: int) -> Box:
    return _box(boxes.left[number], boxes.top[number], boxes.right[number], boxes.bottom[number])


@inlined
def block_at(boxes: Boxes, first: int) -> Block:
    left, right = lanes_of(boxes.left, first), lanes_of(boxes.right, first)
    return Block(left, lanes_of(boxes.top, first), right, lanes_of(boxes.bottom, first))


@inlined
def listed_from(boxes: Boxes, first: int) -> Mask:
    """The lanes of a block that hold boxes. Those past the end of the list hold anything."""
    return lane_numbers() < boxes.count - first


@inlined
def put_block(boxes: Boxes, first: int, block: Block) -> None:
    put_lanes(boxes.left, first, block.left)
    put_lanes(boxes.top, first, block.top)
    put_lanes(boxes.right, first, block.right)
    put_lanes(boxes.bottom, first, block.bottom)
