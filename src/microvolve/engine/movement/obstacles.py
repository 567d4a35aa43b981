"""What is in a ground unit's way: walls, other units, and those of them that its route must avoid."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import Box, box_at, box_moved, box_of, clamp, exclusion
from microvolve.engine.lines import (
    EAST,
    MISSED,
    NORTH,
    OBSTACLE_NUMBERS,
    SOUTH,
    WEST,
    Line,
    front,
    rank_on_line,
    rear,
    straddles,
    stretched,
    swept_box,
)
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of
from microvolve.engine.terrain.walls import (
    fits,
    is_wall,
    meets_wall,
    rank_walls_ahead,
    rank_walls_on_line,
    wall_box,
    wall_count,
)
from microvolve.engine.view.nearby import first_other, others_overlapping, overlapping
from microvolve.engine.view.sets import bit_in, word_count
from microvolve.engine.view.world import NOBODY, Unit

ALL_MOVERS = -2
CLEAR_AHEAD_PX = 48


@compiled
def obstacle_box(game: Game, obstacle: int) -> Box:
    if is_wall(obstacle):
        return wall_box(game.terrain, obstacle)
    return box_of(game.world.units[obstacle])


@compiled
def exclusion_of(game: Game, unit: Unit, other: Unit) -> Box:
    return exclusion(game.world.types[unit.type], box_of(other))


@inlined
def on_open_ground(game: Game, unit: Unit, x: int, y: int) -> bool:
    return fits(game.terrain, box_moved(unit, x, y))


@inlined
def unit_under(game: Game, unit: Unit, x: int, y: int) -> int:
    """A ground unit that this one would overlap at (x, y), or NOBODY."""
    return first_other(game.world, game.scratch.solid, box_moved(unit, x, y), unit.id)


@inlined
def has_room(game: Game, unit: Unit, x: int, y: int) -> bool:
    return on_open_ground(game, unit, x, y) and unit_under(game, unit, x, y) == NOBODY


@compiled
def choose_units_to_avoid(game: Game, unit: Unit, mover: int) -> None:
    """Choose the units that this one's route must avoid.

    Units on the move are expected to be gone, except for the one that is sought and `mover`, which may
    be ALL_MOVERS.
    """
    sought = body_of(unit).goal_unit
    for word in range(word_count(game.world)):
        movers = -1 if mover == ALL_MOVERS else bit_in(word, mover) | bit_in(word, sought)
        others = game.scratch.solid.words[word] & ~bit_in(word, unit.id)
        game.scratch.avoided.words[word] = (game.state.standing.words[word] | movers) & others


@inlined
def _meets_nothing(game: Game, kind: UnitType, line: Line, swept: Box, left_out: int) -> bool:
    for other in others_overlapping(game.world, game.scratch.avoided, swept, left_out):
        if straddles(line, exclusion(kind, box_of(other))):
            return False
    return not meets_wall(game.terrain, kind, line, swept)


@inlined
def is_clear(game: Game, unit: Unit, line: Line) -> bool:
    """Whether no wall or avoided unit is on the line."""
    kind = game.world.types[unit.type]
    return _meets_nothing(game, kind, line, swept_box(kind, line), unit.id)


@inlined
def is_clear_ahead(game: Game, unit: Unit, line: Line, passed: int) -> bool:
    """The same within CLEAR_AHEAD_PX of its start, on each axis. `passed` is an obstacle known to be missed."""
    kind, (x, y, to_x, to_y) = game.world.types[unit.type], line
    dx, dy = clamp(to_x - x, -CLEAR_AHEAD_PX, CLEAR_AHEAD_PX), clamp(to_y - y, -CLEAR_AHEAD_PX, CLEAR_AHEAD_PX)
    swept = swept_box(kind, Line(x, y, x + dx, y + dy))
    return _meets_nothing(game, kind, line, swept, unit.id if is_wall(passed) else passed)


@inlined
def first_obstacle(game: Game, unit: Unit, line: Line) -> int:
    """The first wall or avoided unit on the line, or NOBODY."""
    kind, first = game.world.types[unit.type], MISSED
    swept = swept_box(kind, line)
    for other in overlapping(game.world, game.scratch.avoided, swept):
        first = min(first, rank_on_line(line, exclusion(kind, box_of(other)), other.id))
    first = min(first, rank_walls_on_line(game.terrain, kind, line, swept))
    return NOBODY if first == MISSED else first % OBSTACLE_NUMBERS


@inlined
def _skirt(game: Game, kind: UnitType, x: int, y: int, box: Box, way: int) -> tuple[int, int, int]:
    own, first = box_at(kind, x, y), MISSED
    distance = front(box, way) - rear(own, way) + 1
    swept = stretched(own, way, distance)
    for other in overlapping(game.world, game.scratch.avoided, swept):
        first = min(first, rear(box_of(other), way) * OBSTACLE_NUMBERS + other.id)
    if wall_count(game.terrain):
        first = min(first, rank_walls_ahead(game.terrain, swept, way))
    across, down = (way == EAST) - (way == WEST), (way == SOUTH) - (way == NORTH)
    if first == MISSED:
        return x + across * distance, y + down * distance, NOBODY
    distance = first // OBSTACLE_NUMBERS - front(own, way) - 1
    return x + across * distance, y + down * distance, first % OBSTACLE_NUMBERS


@inlined
def skirt(game: Game, kind: UnitType, x: int, y: int, box: Box, way: int) -> tuple[int, int, int]:
    """Go along a side of the box until past it. Return where that ends, and the obstacle that cut it short or NOBODY.

    The ways are spelt out so that each gets machine code of its own.
    """
    if way % 2:
        return _skirt(game, kind, x, y, box, EAST) if way == EAST else _skirt(game, kind, x, y, box, WEST)
    return _skirt(game, kind, x, y, box, SOUTH) if way == SOUTH else _skirt(game, kind, x, y, box, NORTH)
