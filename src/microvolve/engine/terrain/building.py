"""Translating a checked map into the engine's terrain."""

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import linkable, records
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.world import CELL_PX, FAR_FROM_WALLS
from microvolve.scenario.ground.schema import Map


def clearance(walkable: NDArray[np.bool_]) -> NDArray[np.int8]:
    """King's moves from each cell to the nearest unwalkable one, as in `World.clearance`."""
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


def fill_terrain(terrain: Terrain, ground: Map) -> None:
    """A cell counts as walkable only if all of it is."""
    (width, height), border = ground.size, ground.border
    fill_rectangle(terrain.field, border, border, width - border - 1, height - border - 1)
    walkable = np.zeros((-(-height // CELL_PX), -(-width // CELL_PX)), bool)
    first = -(-border // CELL_PX)
    walkable[first : (height - border) // CELL_PX, first : (width - border) // CELL_PX] = True
    terrain.walls = records(Rectangle, len(ground.walls))
    for wall, (left, top, right, bottom) in zip(terrain.walls, ground.walls, strict=True):
        fill_rectangle(wall, left, top, right - 1, bottom - 1)
        walkable[top // CELL_PX : -(-bottom // CELL_PX), left // CELL_PX : -(-right // CELL_PX)] = False
    terrain.clearance = linkable(clearance(walkable))


def fill_rectangle(rectangle: Rectangle, left: int, top: int, right: int, bottom: int) -> None:
    rectangle.left, rectangle.top, rectangle.right, rectangle.bottom = left, top, right, bottom
