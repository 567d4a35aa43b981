"""Which tiles a side can see. Each side has a row of bits for each line of tiles, with a margin all round."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.view.world import WORD_BITS, World
from microvolve.limits import MAX_FOG_SIGHT_PX
from microvolve.scenario.ground.schema import TILE_PX

MIDDLE = MAX_FOG_SIGHT_PX // TILE_PX + 1  # the margin, which is also the greatest radius, in tiles


@compiled
def lit_words(width: int) -> int:
    return (width // TILE_PX + 2 * MIDDLE) // WORD_BITS + 2


def light_shape(width: int, height: int) -> tuple[int, int]:
    """The rows and the words that one side needs."""
    return height // TILE_PX + 2 * MIDDLE + 1, lit_words.python(width)


@inlined
def is_tile_lit(world: World, side: int, column: int, line: int) -> bool:
    bit = MIDDLE + column
    return world.lit[side * world.lit_rows + MIDDLE + line, bit // WORD_BITS] >> bit % WORD_BITS & 1 == 1


@compiled
def is_lit(world: World, side: int, x: int, y: int) -> bool:
    """Whether a side can see the point. Off the map it cannot."""
    on_map = 0 <= x < world.width and 0 <= y < world.height
    return on_map and (not world.foggy or is_tile_lit(world, side, x // TILE_PX, y // TILE_PX))
