"""Which tiles our side can see under fog, which tells a controller where it has already looked."""

from microvolve.compiler import Grid, compiled
from microvolve.engine.view.light import MIDDLE
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import WORD_BITS, Unit, World
from microvolve.engine.vision.discs import radius_of
from microvolve.scenario.ground.schema import TILE_PX


@compiled
def _shine(world: World, discs: Grid[int], unit: Unit) -> None:
    """A ground unit lights no tile that is higher than its own."""
    heights, radius = world.map.heights, radius_of(world.types[unit.type].sight)
    column, line = unit.x // TILE_PX, unit.y // TILE_PX
    for y in range(max(line - radius, 0), min(line + radius + 1, heights.shape[0])):
        disc = discs[2 * radius + unit.flyer, MIDDLE + y - line]
        for x in range(max(column - radius, 0), min(column + radius + 1, heights.shape[1])):
            if disc >> MIDDLE + x - column & 1 and (unit.flyer or heights[y, x] <= heights[line, column]):
                world.lit[MIDDLE + y, (MIDDLE + x) // WORD_BITS] |= 1 << (MIDDLE + x) % WORD_BITS


@compiled
def light_our_side(world: World, discs: Grid[int]) -> None:
    for line in range(world.lit_rows):
        for word in range(world.lit.shape[1]):
            world.lit[line, word] = 0
    for unit in members(world, 0):
        _shine(world, discs, unit)
