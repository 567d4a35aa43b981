"""Finding chokes by a watershed: areas grow from the most open ground outwards, and a choke is where two meet."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, compiled, linkable, records
from microvolve.engine.view.map_view import WALK_CELL_PX, Choke

NARROWEST_PX, WIDEST_PX = 16, 320
NARROWING_PERCENT = 70  # a choke has at most this share of the room that each of its areas has
SMALLEST_AREA_ROOM_PX = 48  # a place with less room round it is part of a passage
SURROUNDINGS_CELLS = 33
_NO_AREA = -1


@compiled
def _area_of(parents: Array[int], cell: int) -> int:
    """An area is named by its most open cell."""
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@compiled
def _grow_areas(order: Array[int], room: Array[int], row_length: int, parents: Array[int], meets: Array[bool]) -> None:
    """Cells join in `order`. `meets` marks those that lie between two areas which stay apart."""
    for cell in order:
        parents[cell] = cell
        for neighbour in (cell - row_length, cell - 1, cell + 1, cell + row_length):
            if parents[neighbour] == _NO_AREA:
                continue
            own, other = _area_of(parents, cell), _area_of(parents, neighbour)
            lesser, greater = (own, other) if room[own] <= room[other] else (other, own)
            narrows = 100 * room[cell] <= NARROWING_PERCENT * room[lesser] and 2 * room[cell] <= WIDEST_PX
            if own != other and narrows and room[lesser] >= SMALLEST_AREA_ROOM_PX:
                meets[cell] = True
            else:
                parents[lesser] = greater


def find_chokes(free: NDArray[np.bool_]) -> Any:
    """The chokes of a grid of 8 px cells, from the top of the map down."""
    rows, columns = (np.flatnonzero(free.any(axis=axis)) for axis in (1, 0))
    if np.count_nonzero(free) == len(rows) * len(columns) and not np.any(np.diff(np.r_[rows, columns]) > 1):
        return records(Choke, 0)  # one open rectangle
    from scipy import ndimage

    padded = np.pad(free, 1)
    room = (ndimage.distance_transform_edt(padded) * WALK_CELL_PX).astype(np.int64)
    # Of cells with equal room, those with more round them go first, so areas meet in the middle of a passage.
    ranks = room * room.max() + ndimage.uniform_filter(room, SURROUNDINGS_CELLS, mode="constant")
    order = np.argsort(-ranks, axis=None, kind="stable")[: np.count_nonzero(free)]
    meets = np.zeros(padded.shape, bool)
    parents = np.full(room.size, _NO_AREA)
    _grow_areas(linkable(order), linkable(room.ravel()), padded.shape[1], linkable(parents), linkable(meets.ravel()))
    frontiers, _ = ndimage.label(meets, np.ones((3, 3)))
    on_frontier = order[meets.ravel()[order]]
    middles = np.sort(on_frontier[np.unique(frontiers.ravel()[on_frontier], return_index=True)[1]])
    found = [_measure(padded, room, *divmod(int(cell), padded.shape[1])) for cell in middles]
    found = [choke for choke in found if choke[2] >= NARROWEST_PX]
    chokes = records(Choke, len(found))
    chokes[:] = found
    return chokes


def _measure(padded: NDArray[np.bool_], room: NDArray[np.int64], row: int, column: int) -> tuple[int, int, int]:
    """A choke's middle and width, from the nearest wall and the nearest that faces it."""
    reach = int(room[row, column]) // WALK_CELL_PX + 3
    top, left = max(row - reach, 0), max(column - reach, 0)
    walls = np.argwhere(~padded[top : row + reach + 1, left : column + reach + 1]) + np.array(
        [top - row, left - column]
    )
    walls = walls[np.argsort((walls**2).sum(axis=1), kind="stable")]
    near, facing = walls[0], walls[walls @ walls[0] < 0]
    far = facing[0] if len(facing) else -near
    y, x = (2 * np.array([row, column]) - 1 + near + far) * WALK_CELL_PX // 2
    return int(x), int(y), int(np.hypot(*np.maximum(abs(far - near) - 1, 0)) * WALK_CELL_PX)
