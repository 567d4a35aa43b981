"""Making a terrain from the grids that a bot reads off a real game. Python and an exported library both use this."""

from typing import NamedTuple

from microvolve.compiler import Array, Grid, Int8, compiled
from microvolve.compiler.memory import Pool, attach, new_flags, new_int8s, new_ints
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.terrain.building import build_walls
from microvolve.engine.terrain.grids import Layout
from microvolve.engine.terrain.surveying import survey
from microvolve.engine.terrain.walls import Terrain
from microvolve.scenario.ground.schema import CELL_PX, CELLS_PER_TILE, HEIGHTS, TILE_PX


class Sketch(NamedTuple):
    """A map as a bot gives it. Its heights go beside it, with one for each tile, whether or not that is whole.

    Both grids are in reading order, and are empty for ground that is open or flat.
    """

    width: int
    height: int
    walkable: Array[bool]  # for each whole cell
    obstacles: Array[Rectangle]


@compiled
def grid_lengths(width: int, height: int) -> tuple[int, int]:
    """Of a sketch's two grids."""
    return width // CELL_PX * (height // CELL_PX), -(-width // TILE_PX) * -(-height // TILE_PX)


@compiled
def is_on_map(box: Rectangle, width: int, height: int) -> bool:
    return 0 <= box.left <= box.right < width and 0 <= box.top <= box.bottom < height


@compiled
def is_sound(sketch: Sketch, levels: Array[Int8]) -> bool:
    for level in levels:
        if not 0 <= level < HEIGHTS:
            return False
    for box in sketch.obstacles:
        if not is_on_map(box, sketch.width, sketch.height):
            return False
    return True


@compiled
def _lay_out(pool: Pool, sketch: Sketch, tiles: Grid[Int8]) -> Layout:
    shape = tiles.shape[0] * CELLS_PER_TILE, tiles.shape[1] * CELLS_PER_TILE
    cliffs, walkable, passable = new_flags(pool, shape), new_flags(pool, shape), new_flags(pool, shape)
    rows, columns = sketch.height // CELL_PX, sketch.width // CELL_PX
    for row in range(shape[0]):
        for column in range(shape[1]):
            inside, is_drawn = row < rows and column < columns, len(sketch.walkable) > 0
            walkable[row, column] = inside and (not is_drawn or sketch.walkable[row * columns + column])
            passable[row, column], cliffs[row, column] = walkable[row, column], is_drawn and not walkable[row, column]
    walls = new_ints(pool, (len(sketch.obstacles), 4))
    for number in range(len(sketch.obstacles)):
        box = sketch.obstacles[number]
        walls[number, 0], walls[number, 1] = box.left, box.top
        walls[number, 2], walls[number, 3] = box.right + 1, box.bottom + 1
        for row in range(box.top // CELL_PX, box.bottom // CELL_PX + 1):
            for column in range(box.left // CELL_PX, box.right // CELL_PX + 1):
                passable[row, column] = False
    return Layout(sketch.width, sketch.height, cliffs, walkable, passable, walls, len(sketch.obstacles))


@compiled
def _raise_ground(pool: Pool, terrain: Terrain, levels: Array[Int8], tiles: Grid[Int8]) -> None:
    rows, columns = tiles.shape
    cells = new_int8s(pool, (rows * CELLS_PER_TILE, columns * CELLS_PER_TILE))
    for tile in range(len(levels)):
        tiles[tile // columns, tile % columns] = levels[tile]
        terrain.uneven |= levels[tile] != levels[0]
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cells[row, column] = tiles[row // CELLS_PER_TILE, column // CELLS_PER_TILE]
    attach(pool, terrain, "heights", cells)
    attach(pool, terrain, "tile_heights", tiles)
    attach(pool, terrain, "cover", new_flags(pool, tiles.shape))


@compiled
def chart(pool: Pool, terrain: Terrain, sketch: Sketch, levels: Array[Int8]) -> int:
    """The sketch must be sound, and the terrain new but for a new view. Return the count of open regions."""
    heights = new_int8s(pool, (-(-sketch.height // TILE_PX), -(-sketch.width // TILE_PX)))
    layout = _lay_out(pool, sketch, heights)
    terrain.bounds.right, terrain.bounds.bottom = sketch.width - 1, sketch.height - 1
    _raise_ground(pool, terrain, levels, heights)
    attach(pool, terrain, "cliffs", layout.cliffs)
    survey(pool, terrain.view, layout.walkable, layout.passable, heights)
    return build_walls(pool, terrain, layout, heights)
