"""Working out what controllers are told of a map, from the grids that a scenario or the real game gives."""

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import linkable
from microvolve.engine.terrain.chokes import find_chokes
from microvolve.engine.view.map_view import BUILDING, FREE, UNWALKABLE, MapView
from microvolve.engine.view.world import FAR_FROM_WALLS
from microvolve.scenario.ground.grids import count_by_tile


def survey_map(walkable: NDArray[np.bool_], passable: NDArray[np.bool_], tile_heights: NDArray[np.int8]) -> MapView:
    """The grids are as in `Ground`."""
    view = MapView()
    view.occupation = linkable(np.where(passable, np.int8(FREE), np.where(walkable, np.int8(BUILDING), UNWALKABLE)))
    view.heights = linkable(tile_heights.copy())
    view.clearance = linkable(clearance(count_by_tile(~passable) == 0))
    view.chokes = find_chokes(passable)
    return view


def clearance(walkable: NDArray[np.bool_]) -> NDArray[np.int8]:
    """King's moves from each cell to the nearest unwalkable one."""
    distances = np.zeros(walkable.shape, np.int8)
    inner = walkable
    for _ in range(FAR_FROM_WALLS):
        distances += inner
        padded = np.pad(inner, 1, constant_values=True)
        rows = padded[:-2] & padded[1:-1] & padded[2:]
        shrunk = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
        if np.array_equal(shrunk, inner):
            break
        inner = shrunk
    distances[inner] = FAR_FROM_WALLS
    return distances
