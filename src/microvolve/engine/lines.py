"""What a ground unit would meet on a straight line: walls, and the units that its route must avoid."""

from typing import NamedTuple

from microvolve.compiler import apart, compiled, inlined
from microvolve.engine.geometry import Box, box_at, box_of, clamp, overlap
from microvolve.engine.index import bit_in, word_count
from microvolve.engine.obstacles import FIRST_WALL, as_box, exclusion, is_wall, wall_count
from microvolve.engine.search import others_overlapping, overlapping
from microvolve.engine.state import Game, Terrain, body_of
from microvolve.engine.world import GROUND_UNITS, MAX_UNITS, NOBODY, SOLID_UNITS, STANDING_UNITS, Unit, UnitType

NORTH, EAST, SOUTH, WEST = range(4)
ALL_MOVERS = -2
CLEAR_AHEAD_PX = 48

# A rank is lower for an obstacle that is met sooner, and holds its number too. So finding the first takes no branch.
OBSTACLE_NUMBERS = 2 * MAX_UNITS
MISSED = 1 << 60


class Line(NamedTuple):
    from_x: int
    from_y: int
    to_x: int
    to_y: int


@compiled
def mark_solid(game: Game, unit: Unit, mover: int) -> None:
    """Choose the units that this one's route must avoid.

    Units on the move are expected to be gone, except for the one that is sought and `mover`, which may
    be ALL_MOVERS.
    """
    sets, sought = game.world.index.sets, body_of(unit).goal_unit
    for word in range(word_count(game.world)):
        movers = -1 if mover == ALL_MOVERS else bit_in(word, mover) | bit_in(word, sought)
        others = sets[GROUND_UNITS, word] & ~bit_in(word, unit.id)
        sets[SOLID_UNITS, word] = (sets[STANDING_UNITS, word] | movers) & others


@inlined
def _swept(kind: UnitType, line: Line) -> Box:
    """All that the unit's box could cover on the way."""
    x, y, to_x, to_y = line
    return Box(min(x, to_x) - kind.left, min(y, to_y) - kind.up, max(x, to_x) + kind.right, max(y, to_y) + kind.down)


@inlined
def _straddles(line: Line, box: Box) -> bool:
    """Whether the box has corners on both sides of the line, were that endless.

    The line meets an obstacle if that is in the swept area and its exclusion straddles the line.
    """
    x, y, to_x, to_y = line
    dx, dy = to_x - x, to_y - y
    off_centre = dx * (box.top + box.bottom - 2 * y) - dy * (box.left + box.right - 2 * x)
    return abs(off_centre) < abs(dx) * (box.bottom - box.top) + abs(dy) * (box.right - box.left)


@compiled
def _meets_wall(terrain: Terrain, kind: UnitType, line: Line, swept: Box) -> bool:
    for wall in range(wall_count(terrain)):
        box = as_box(terrain.walls[wall])
        if overlap(swept, box) & _straddles(line, exclusion(kind, box)):
            return True
    return False


@inlined
def wall_between(terrain: Terrain, kind: UnitType, line: Line) -> bool:
    return _meets_wall(terrain, kind, line, _swept(kind, line))


@inlined
def _meets_nothing(game: Game, kind: UnitType, line: Line, swept: Box, left_out: int) -> bool:
    for other in others_overlapping(game.world, SOLID_UNITS, swept, left_out):
        if _straddles(line, exclusion(kind, box_of(other))):
            return False
    return not _meets_wall(game.terrain, kind, line, swept)


@inlined
def is_clear(game: Game, unit: Unit, line: Line) -> bool:
    """Whether no wall or solid unit is on the line."""
    kind = game.world.types[unit.type]
    return _meets_nothing(game, kind, line, _swept(kind, line), unit.id)


@inlined
def is_clear_ahead(game: Game, unit: Unit, line: Line, passed: int) -> bool:
    """The same within CLEAR_AHEAD_PX of its start, on each axis. `passed` is an obstacle known to be missed."""
    kind, (x, y, to_x, to_y) = game.world.types[unit.type], line
    dx, dy = clamp(to_x - x, -CLEAR_AHEAD_PX, CLEAR_AHEAD_PX), clamp(to_y - y, -CLEAR_AHEAD_PX, CLEAR_AHEAD_PX)
    swept = _swept(kind, Line(x, y, x + dx, y + dy))
    return _meets_nothing(game, kind, line, swept, unit.id if is_wall(passed) else passed)


@inlined
def entry(line: Line, box: Box) -> tuple[int, int]:
    """How soon the line comes level with the box's sides, and with its ends. The scale is the line's own."""
    to_side = max(box.left - line.from_x, line.from_x - box.right)
    to_end = max(box.top - line.from_y, line.from_y - box.bottom)
    return to_side * max(abs(line.to_y - line.from_y), 1), to_end * max(abs(line.to_x - line.from_x), 1)


@inlined
def _rank(line: Line, box: Box, obstacle: int) -> int:
    to_side, to_end = entry(line, box)
    rank = max(to_side, to_end) * OBSTACLE_NUMBERS + obstacle
    return rank if _straddles(line, box) else MISSED


@inlined
def first_obstacle(game: Game, unit: Unit, line: Line) -> int:
    """The first wall or solid unit on the line, or NOBODY."""
    kind, first = game.world.types[unit.type], MISSED
    swept = _swept(kind, line)
    for other in overlapping(game.world, SOLID_UNITS, swept):
        first = min(first, _rank(line, exclusion(kind, box_of(other)), other.id))
    for wall in range(wall_count(game.terrain)):
        box = as_box(game.terrain.walls[wall])
        first = min(first, _rank(line, exclusion(kind, box), FIRST_WALL + wall) if overlap(swept, box) else MISSED)
    return NOBODY if first == MISSED else first % OBSTACLE_NUMBERS


@inlined
def _front(box: Box, way: int) -> int:
    """How far the box reaches in one of the four directions."""
    if way % 2:
        return box.right if way == EAST else -box.left
    return box.bottom if way == SOUTH else -box.top


@inlined
def _rear(box: Box, way: int) -> int:
    return -_front(box, (way + 2) % 4)


@inlined
def _stretched(box: Box, way: int, distance: int) -> Box:
    west, north = distance * (way == WEST), distance * (way == NORTH)
    east, south = distance * (way == EAST), distance * (way == SOUTH)
    return Box(box.left - west, box.top - north, box.right + east, box.bottom + south)


@apart
def _rank_walls_ahead(terrain: Terrain, swept: Box, way: int) -> int:
    first = MISSED
    for wall in range(wall_count(terrain)):
        box = as_box(terrain.walls[wall])
        first = min(first, _rear(box, way) * OBSTACLE_NUMBERS + FIRST_WALL + wall if overlap(swept, box) else MISSED)
    return first


@inlined
def _skirt(game: Game, kind: UnitType, x: int, y: int, box: Box, way: int) -> tuple[int, int, int]:
    own, first = box_at(kind, x, y), MISSED
    distance = _front(box, way) - _rear(own, way) + 1
    swept = _stretched(own, way, distance)
    for other in overlapping(game.world, SOLID_UNITS, swept):
        first = min(first, _rear(box_of(other), way) * OBSTACLE_NUMBERS + other.id)
    if wall_count(game.terrain):
        first = min(first, _rank_walls_ahead(game.terrain, swept, way))
    across, down = (way == EAST) - (way == WEST), (way == SOUTH) - (way == NORTH)
    if first == MISSED:
        return x + across * distance, y + down * distance, NOBODY
    distance = first // OBSTACLE_NUMBERS - _front(own, way) - 1
    return x + across * distance, y + down * distance, first % OBSTACLE_NUMBERS


@inlined
def skirt(game: Game, kind: UnitType, x: int, y: int, box: Box, way: int) -> tuple[int, int, int]:
    """Go along a side of the box until past it. Return where that ends, and the obstacle that cut it short or NOBODY.

    The ways are spelt out so that each gets machine code of its own.
    """
    if way % 2:
        return _skirt(game, kind, x, y, box, EAST) if way == EAST else _skirt(game, kind, x, y, box, WEST)
    return _skirt(game, kind, x, y, box, SOUTH) if way == SOUTH else _skirt(game, kind, x, y, box, NORTH)
