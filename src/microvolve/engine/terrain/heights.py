"""How high a point of the map is, and whether it gives cover."""

from microvolve.compiler import inlined
from microvolve.engine.terrain.walls import Terrain
from microvolve.scenario.ground.schema import CELL_PX, TILE_PX


@inlined
def height_at(terrain: Terrain, x: int, y: int) -> int:
    """The height of the 8 px cell, which is that of a unit whose centre is on it."""
    return int(terrain.heights[y // CELL_PX, x // CELL_PX])


@inlined
def gives_cover(terrain: Terrain, x: int, y: int) -> bool:
    return terrain.cover[y // TILE_PX, x // TILE_PX]
