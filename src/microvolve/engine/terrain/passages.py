"""Giving every 8 px cell a region, and making regions of the narrow passages, which have no open tiles."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from microvolve.compiler import Array, Int32, compiled, linkable
from microvolve.engine.terrain.cutting import MAX_OPEN_REGIONS, Cut
from microvolve.engine.terrain.region_map import BREADTHS
from microvolve.scenario.ground.grids import enlarged
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX, CELLS_PER_TILE

FRINGE_CELLS = 6  # walkable ground this near to an open tile belongs to its region
PASSAGE_CELLS = 16  # a passage is cut into pieces that lie within squares of this size
FEWEST_CELLS = 8  # in a piece that is worth a region
_UNCLAIMED = -1


def claim_cells(ground: Ground, cut: Cut) -> tuple[Cut, NDArray[np.int32], list[NDArray[np.bool_]]]:
    """Return the cut with the passages among its open regions, each cell's region, and its room for each breadth."""
    rooms = [_room(ground, breadth) for breadth in BREADTHS]
    claims = enlarged(np.where(cut.tiles < cut.open_count, cut.tiles, _UNCLAIMED).astype(np.int32), CELLS_PER_TILE)
    for room in rooms:
        claims = _spread_claims(claims, room, FRINGE_CELLS)
    pieces, centres = _pieces(rooms[-1] & (claims == _UNCLAIMED), MAX_OPEN_REGIONS - cut.open_count)
    claims = np.where(pieces == _UNCLAIMED, claims, pieces + np.int32(cut.open_count))
    for room in (rooms[-1], ground.walkable):
        claims = _spread_claims(claims, room, claims.size)
    tiles, pairs = (np.where(each < cut.open_count, each, each + len(centres)) for each in (cut.tiles, cut.pairs))
    cut = Cut(tiles, np.insert(cut.centres, cut.open_count, centres, axis=0), cut.open_count + len(centres), pairs)
    return cut, np.where(claims == _UNCLAIMED, enlarged(tiles.astype(np.int32), CELLS_PER_TILE), claims), rooms


def _room(ground: Ground, breadth: int) -> NDArray[np.bool_]:
    """The cells on which a square of so many cells can be centred. Walls off the grid get the benefit of the doubt."""
    before, after = breadth // 2, (breadth - 1) // 2
    rows, columns = ground.cliffs.shape
    blocked = np.pad(ground.cliffs, (before, after), constant_values=True)
    blocked = np.logical_or.reduce([blocked[shift : shift + rows] for shift in range(breadth)])
    blocked = np.logical_or.reduce([blocked[:, shift : shift + columns] for shift in range(breadth)])
    for left, top, right, bottom in (*ground.table.walls, *ground.rim):
        first_row, first_column = (max(-(-edge // CELL_PX) - after, 0) for edge in (top, left))
        blocked[first_row : bottom // CELL_PX + before, first_column : right // CELL_PX + before] = True
    return np.asarray(~blocked)


def _pieces(cells: NDArray[np.bool_], most: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Each cell's piece, and a point in each piece. If there are too many, the largest are kept."""
    rows, columns = np.nonzero(cells)
    apart = rows + rows // PASSAGE_CELLS, columns + columns // PASSAGE_CELLS  # with an empty line between squares
    spaced = np.zeros([side + side // PASSAGE_CELLS for side in cells.shape], bool)
    spaced[apart] = True
    labels = ndimage.label(spaced)[0][apart]
    sizes = np.bincount(labels, minlength=1)
    kept = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes >= FEWEST_CELLS), most)]
    numbers, pieces = np.full(len(sizes), _UNCLAIMED), np.full(cells.shape, _UNCLAIMED, np.int32)
    numbers[kept] = np.arange(len(kept))
    pieces[rows, columns] = numbers[labels]
    middles = np.argsort(labels, kind="stable")[(sizes.cumsum() - (sizes + 1) // 2)[kept]]
    return pieces, np.stack([columns[middles], rows[middles]], axis=1) * CELL_PX


def _spread_claims(claims: NDArray[np.int32], room: NDArray[np.bool_], steps: int) -> NDArray[np.int32]:
    """From the cells with room that have a region to those that have none, for up to so many steps."""
    padded = np.pad(claims, 1, constant_values=_UNCLAIMED)
    queue = np.empty(padded.size, np.int32)
    _flood(linkable(padded.ravel()), linkable(np.pad(room, 1).ravel()), padded.shape[1], steps, linkable(queue))
    return padded[1:-1, 1:-1]


@compiled
def _flood(claims: Array[Int32], room: Array[bool], row_length: int, steps: int, queue: Array[Int32]) -> None:
    done = count = 0
    for cell in range(len(claims)):
        if room[cell] and claims[cell] != _UNCLAIMED:
            queue[count], count = cell, count + 1
    while done < count and steps > 0:
        first, done, steps = done, count, steps - 1
        for place in range(first, done):
            cell = int(queue[place])
            for neighbour in (cell - row_length, cell - 1, cell + 1, cell + row_length):
                if room[neighbour] and claims[neighbour] == _UNCLAIMED:
                    claims[neighbour], queue[count], count = claims[cell], neighbour, count + 1
