"""Heights, and the way from 8 px cells to 32 px tiles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.scenario.ground.reading import CLIFF, HIGH, MIDDLE
from microvolve.scenario.ground.schema import CELLS_PER_TILE, HEIGHTS

CELLS_THAT_RAISE_A_TILE = 12
_FAR = 1 << 20


def enlarged(grid: NDArray[Any], factor: int) -> NDArray[Any]:
    return grid.repeat(factor, axis=0).repeat(factor, axis=1)


def count_by_tile(cells: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """How many of each tile's cells are true."""
    rows = cells.reshape(-1, CELLS_PER_TILE, cells.shape[1]).sum(axis=1, dtype=np.uint8)
    return np.asarray(sum(rows[:, column::CELLS_PER_TILE] for column in range(CELLS_PER_TILE)))


def heights_of_cells(squares: NDArray[np.uint8]) -> NDArray[np.int8]:
    """A cliff has the height of the nearest walkable cell by |dx| + |dy|, and the highest on a tie."""
    heights: NDArray[np.int8] = (squares == MIDDLE).astype(np.int8) + 2 * (squares == HIGH).astype(np.int8)
    if not heights.any():
        return heights
    # The lowest rank wins: distance counts for most, and then depth below the top.
    ranks = np.where(squares == CLIFF, np.int32(_FAR), HEIGHTS - 1 - heights)
    for _ in range(4):  # from each side in turn
        steps = HEIGHTS * np.arange(ranks.shape[1], dtype=np.int32)
        ranks = np.rot90(np.minimum.accumulate(ranks - steps, axis=1) + steps)
    return np.ascontiguousarray(HEIGHTS - 1 - ranks % HEIGHTS, np.int8)


def heights_of_tiles(cell_heights: NDArray[np.int8]) -> NDArray[np.int8]:
    middle, high = (count_by_tile(cell_heights >= level) >= CELLS_THAT_RAISE_A_TILE for level in (1, 2))
    return middle.astype(np.int8) + high.astype(np.int8)
