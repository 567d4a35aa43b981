"""Working out what controllers are told of a map, from the grids that a scenario or the real game gives."""

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Grid, Int8, compiled, linkable, records
from microvolve.compiler.memory import Pool, attach, new_int8s, pool_for
from microvolve.engine.terrain.chokes import find_chokes
from microvolve.engine.terrain.grids import count_in_tile
from microvolve.engine.view.map_view import BUILDING, FREE, UNWALKABLE, Choke, MapView
from microvolve.engine.view.world import FAR_FROM_WALLS
from microvolve.scenario.ground.schema import CELLS_PER_TILE


def survey_map(walkable: NDArray[np.bool_], passable: NDArray[np.bool_], tile_heights: NDArray[np.int8]) -> MapView:
    """The grids are as in `Ground`. Open ground needs no survey, and so no wait for the compiler."""
    view = MapView()
    if passable.all():
        view.occupation, view.heights = linkable(np.full(passable.shape, FREE, np.int8)), linkable(tile_heights.copy())
        view.clearance, view.chokes = linkable(np.full_like(view.heights, FAR_FROM_WALLS)), records(Choke, 0)
        return view
    with pool_for(view) as pool:
        survey(pool, view, *(linkable(grid.copy()) for grid in (walkable, passable, tile_heights)))
    return view


@compiled
def survey(pool: Pool, view: MapView, walkable: Grid[bool], passable: Grid[bool], heights: Grid[Int8]) -> None:
    occupation, clearance = new_int8s(pool, walkable.shape), new_int8s(pool, heights.shape)
    for row in range(walkable.shape[0]):
        for column in range(walkable.shape[1]):
            occupation[row, column] = (
                FREE if passable[row, column] else BUILDING if walkable[row, column] else UNWALKABLE
            )
    for row in range(heights.shape[0]):
        for column in range(heights.shape[1]):
            clearance[row, column] = FAR_FROM_WALLS * (count_in_tile(passable, row, column) == CELLS_PER_TILE**2)
    spread_clearance(clearance)
    attach(pool, view, "occupation", occupation)
    attach(pool, view, "heights", heights)
    attach(pool, view, "clearance", clearance)
    find_chokes(pool, view, passable)


@compiled
def spread_clearance(clearance: Grid[Int8]) -> None:
    """Given 0 for each blocked tile and FAR_FROM_WALLS for the rest, count the king's moves to the nearest blocked."""
    rows, columns = clearance.shape
    for way in (1, -1):  # in reading order, and then backwards
        for step in range(rows * columns):
            tile = step if way == 1 else rows * columns - 1 - step
            row, column = tile // columns, tile % columns
            for dx, dy in ((-1, 0), (-1, -1), (0, -1), (1, -1)):
                y, x = row + way * dy, column + way * dx
                if 0 <= y < rows and 0 <= x < columns and clearance[y, x] < clearance[row, column]:
                    clearance[row, column] = clearance[y, x] + 1
