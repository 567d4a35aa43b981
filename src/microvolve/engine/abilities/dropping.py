"""Where a passenger lands. If its carrier is over a unit, the game tries ever larger rectangles round that place.

It begins each at the bottom left and goes anticlockwise, so a passenger tends to land to the south-west.
"""

from microvolve.compiler import compiled
from microvolve.engine.geometry import Box, as_box, box_at, nearest_in, square
from microvolve.engine.lines import Line
from microvolve.engine.state.game import Game
from microvolve.engine.terrain.walls import fits, touches_wall, wall_between
from microvolve.engine.view.nearby import first_other
from microvolve.engine.view.world import NOBODY, Unit

GRID_PX = 8  # the places that are tried are multiples of this
GROWTH_PX = 16  # from one rectangle to the next, on each side
REACH_PX = 128
CLEARANCE_PX = 2


@compiled
def _rounded_up(length: int) -> int:
    return -(-length // GRID_PX) * GRID_PX


@compiled
def _can_land(game: Game, unit: Unit, way: Line) -> bool:
    kind, terrain = game.world.types[unit.type], game.terrain
    box = box_at(kind, way.to_x, way.to_y)
    if not fits(terrain, box) or first_other(game.world, game.scratch.solid, box, unit.id) != NOBODY:
        return False
    return touches_wall(terrain, box_at(kind, way.from_x, way.from_y)) or not wall_between(terrain, kind, way)


@compiled
def _round_the_edge(edge: Box, along: int) -> tuple[int, int]:
    """The point that is so far anticlockwise from the bottom left corner."""
    width, height = edge.right - edge.left, edge.bottom - edge.top
    if along <= width:
        return edge.left + along, edge.bottom
    if along <= width + height:
        return edge.right, edge.bottom - (along - width)
    if along <= 2 * width + height:
        return edge.right - (along - width - height), edge.top
    return edge.left, edge.top + (along - 2 * width - height)


@compiled
def _rectangle(x: int, y: int, across: int, down: int) -> Box:
    """Widened to the grid, and cut to the search's reach."""
    reach = square(x, y, REACH_PX)
    left, top = nearest_in(reach, -_rounded_up(across - x), -_rounded_up(down - y))
    right, bottom = nearest_in(reach, _rounded_up(x + across), _rounded_up(y + down))
    return Box(left, top, right, bottom)


@compiled
def landing_place(game: Game, unit: Unit) -> tuple[int, int]:
    """Or NOBODY twice, if there is no room."""
    kind = game.world.types[unit.type]
    x, y = nearest_in(as_box(kind.area), unit.x, unit.y)
    if _can_land(game, unit, Line(x, y, x, y)):
        return x, y
    across = down = GRID_PX
    blocker = first_other(game.world, game.scratch.solid, box_at(kind, x, y), unit.id)
    if blocker != NOBODY:
        other = game.world.types[game.world.units[blocker].type]
        across, down = kind.left + other.right + CLEARANCE_PX, kind.up + other.down + CLEARANCE_PX
    breadth = kind.left + kind.right + 1
    for growth in range(0, REACH_PX + GROWTH_PX - min(across, down), GROWTH_PX):
        edge = _rectangle(x, y, across + growth, down + growth)
        skipped = _rounded_up(breadth) if across + growth > breadth else 0  # the game starts this far from the corner
        for along in range(skipped, 2 * (edge.right - edge.left + edge.bottom - edge.top) + 1, GRID_PX):
            to_x, to_y = _round_the_edge(edge, along)
            if _can_land(game, unit, Line(x, y, to_x, to_y)):
                return to_x, to_y
    return NOBODY, NOBODY
