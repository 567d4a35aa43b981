"""A list of small boxes that finds the few blocks of them which are near a point, however many it holds."""

from typing import Annotated

import numpy as np

from microvolve.compiler import LANES, Array, Int16, Record, as_bits, inlined, lanes_of, not_inlined
from microvolve.engine.boxes import MAX_BOXES, Boxes, box_number

BAND_PX, BANDS = 32, 32  # the bands of an axis are used again every 1,024 px
MOST_BANDS = 4  # that a box reaches on one axis, which limits its sides to 95 px
FEW_BLOCKS = 5  # so many are quicker to read every time than to index
_BLOCKS = MAX_BOXES // LANES
_BIT_OF_LANE = (1 << np.arange(LANES)).astype(np.int16)


class BoxIndex(Record):
    boxes: Boxes
    entered: int  # how many of them are in the index, which catches up when it is needed
    # By band and then by block: a bit for each box that reaches to within a pixel of the band.
    columns: Annotated[Array[Int16], BANDS * _BLOCKS]
    rows: Annotated[Array[Int16], BANDS * _BLOCKS]


@inlined
def _start_of(px: int) -> int:
    return px // BAND_PX % BANDS * _BLOCKS


@inlined
def _enter(index: BoxIndex, number: int) -> None:
    box, block, bit = box_number(index.boxes, number), number // LANES, _BIT_OF_LANE[number % LANES]
    for step in range(MOST_BANDS):
        index.columns[_start_of(min(box.left - 1 + step * BAND_PX, box.right + 1)) + block] |= bit
        index.rows[_start_of(min(box.top - 1 + step * BAND_PX, box.bottom + 1)) + block] |= bit


@not_inlined
def _catch_up(index: BoxIndex) -> None:
    if index.entered == 0:
        for place in range(BANDS * _BLOCKS):
            index.columns[place] = index.rows[place] = 0
    for number in range(index.entered, index.boxes.count):
        _enter(index, number)
    index.entered = index.boxes.count


@inlined
def empty_index(index: BoxIndex) -> None:
    index.boxes.count = index.entered = 0


@inlined
def blocks_near(index: BoxIndex, x: int, y: int) -> int:
    """A set of bits that includes every block with a box within a pixel of the point."""
    count, blocks = (index.boxes.count + LANES - 1) // LANES, 0
    if count <= FEW_BLOCKS:
        return (1 << count) - 1
    if index.entered < index.boxes.count:
        _catch_up(index)
    for first in range(0, _BLOCKS, LANES):
        near = lanes_of(index.columns, _start_of(x) + first) & lanes_of(index.rows, _start_of(y) + first)
        blocks |= as_bits(near != 0) << first
    return blocks
