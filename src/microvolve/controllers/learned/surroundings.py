"""The ground round an agent, for the environments that ask for it."""

from microvolve.compiler import Array, Float32, compiled, not_inlined
from microvolve.controllers.shared.ground import ground_height, is_walkable
from microvolve.engine.view.world import CELL_PX, Unit, World

MAX_TERRAIN_RADIUS = 16
_LAYERS = 2  # walkability, and then height
_GREATEST_RISE = 2


@compiled
def terrain_size(radius: int) -> int:
    return _LAYERS * (2 * radius + 1) * (2 * radius + 1) if radius else 0


@not_inlined
def show_terrain(world: World, unit: Unit, radius: int, seen: Array[Float32]) -> None:
    """By [feature, row, column] of points a tile apart, with the agent in the middle."""
    side, own_height = 2 * radius + 1, ground_height(world, unit.x, unit.y)
    for row in range(side):
        for column in range(side):
            x, y = unit.x + (column - radius) * CELL_PX, unit.y + (row - radius) * CELL_PX
            seen[row * side + column] = is_walkable(world, x, y)
            seen[(side + row) * side + column] = (ground_height(world, x, y) - own_height) / _GREATEST_RISE
