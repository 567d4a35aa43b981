"""What is in a ground unit's way.

Routes are planned for the unit's centre, so each obstacle is grown by the unit's own box. A centre may
lie on the outline of such an *exclusion*, where the two boxes touch, but not inside it.
"""

from microvolve.compiler import Condition, compiled, inlined
from microvolve.engine.geometry import Box, box_moved, box_of, encloses, overlap
from microvolve.engine.search import first_other
from microvolve.engine.state import Game, Rectangle, Terrain
from microvolve.engine.world import GROUND_UNITS, MAX_UNITS, NOBODY, Unit, UnitType

FIRST_WALL = MAX_UNITS  # obstacles are numbered: units by their ids, and then walls


@Condition
def no_walls() -> bool:
    """The map has no walls."""
    return False


@inlined
def wall_count(terrain: Terrain) -> int:
    return 0 if no_walls() else terrain.wall_count


@inlined
def is_wall(obstacle: int) -> bool:
    return not no_walls() and obstacle >= FIRST_WALL


@compiled
def as_box(rectangle: Rectangle) -> Box:
    return Box(rectangle.left, rectangle.top, rectangle.right, rectangle.bottom)


@compiled
def exclusion(kind: UnitType, box: Box) -> Box:
    left, top = box.left - kind.right - 1, box.top - kind.down - 1
    return Box(left, top, box.right + kind.left + 1, box.bottom + kind.up + 1)


@compiled
def obstacle_box(game: Game, obstacle: int) -> Box:
    if is_wall(obstacle):
        return as_box(game.terrain.walls[obstacle - FIRST_WALL])
    return box_of(game.world.units[obstacle])


@compiled
def exclusion_of(game: Game, unit: Unit, other: Unit) -> Box:
    return exclusion(game.world.types[unit.type], box_of(other))


@compiled
def inside(box: Box, x: int, y: int) -> bool:
    return (box.left < x) & (x < box.right) & (box.top < y) & (y < box.bottom)


@compiled
def wall_under(terrain: Terrain, box: Box) -> int:
    for wall in range(wall_count(terrain)):
        if overlap(box, as_box(terrain.walls[wall])):
            return FIRST_WALL + wall
    return NOBODY


@inlined
def on_open_ground(game: Game, unit: Unit, x: int, y: int) -> bool:
    box = box_moved(unit, x, y)
    return encloses(as_box(game.terrain.field), box) and wall_under(game.terrain, box) == NOBODY


@inlined
def unit_under(game: Game, unit: Unit, x: int, y: int) -> int:
    """A ground unit that this one would overlap at (x, y), or NOBODY."""
    return first_other(game.world, GROUND_UNITS, box_moved(unit, x, y), unit.id)


@inlined
def has_room(game: Game, unit: Unit, x: int, y: int) -> bool:
    return on_open_ground(game, unit, x, y) and unit_under(game, unit, x, y) == NOBODY
