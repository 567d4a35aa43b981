"""A short list of boxes, kept by columns so that a loop over it vectorises."""

from typing import Annotated

from microvolve.compiler import Array, Int16, Record, inlined
from microvolve.engine.geometry import Box

MAX_BOXES = 512


class Boxes(Record):
    count: int
    left: Annotated[Array[Int16], MAX_BOXES]
    top: Annotated[Array[Int16], MAX_BOXES]
    right: Annotated[Array[Int16], MAX_BOXES]
    bottom: Annotated[Array[Int16], MAX_BOXES]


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
