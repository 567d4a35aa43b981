"""A list of small boxes that finds the few which are near a point, however many it holds."""

from typing import Annotated, Any

import numpy as np

from microvolve.compiler import Grid, Record, inlined
from microvolve.engine.boxes import MAX_BOXES, Boxes, add_box_if
from microvolve.engine.geometry import Box
from microvolve.engine.view.world import WORD_BITS

BAND_PX, BANDS = 32, 32  # the bands of an axis are used again every 1,024 px
_ONE: Any = np.int64(1)  # so that the last bit is the sign, compiled or not
_WORDS = MAX_BOXES // WORD_BITS


class BoxIndex(Record):
    """Set `boxes.count` to 0 to empty it."""

    boxes: Boxes
    # By [word, band]: a bit for each box that reaches to within a pixel of the band.
    columns: Annotated[Grid[int], (_WORDS, BANDS)]
    rows: Annotated[Grid[int], (_WORDS, BANDS)]


@inlined
def index_box(index: BoxIndex, box: Box) -> None:
    number = index.boxes.count
    word, bit = number // WORD_BITS, _ONE << number % WORD_BITS
    if number % WORD_BITS == 0:
        for band in range(BANDS):
            index.columns[word, band] = index.rows[word, band] = 0
    if number < MAX_BOXES - 1:
        add_box_if(index.boxes, box, True)
        for band in range((box.left - 1) // BAND_PX, (box.right + 1) // BAND_PX + 1):
            index.columns[word, band % BANDS] |= bit
        for band in range((box.top - 1) // BAND_PX, (box.bottom + 1) // BAND_PX + 1):
            index.rows[word, band % BANDS] |= bit


@inlined
def words_in(index: BoxIndex) -> int:
    return (index.boxes.count + WORD_BITS - 1) // WORD_BITS


@inlined
def boxes_near(index: BoxIndex, word: int, x: int, y: int) -> int:
    """One word of a set of bits that includes every box within a pixel of the point."""
    return index.columns[word, x // BAND_PX % BANDS] & index.rows[word, y // BAND_PX % BANDS]
