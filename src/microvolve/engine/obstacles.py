"""What is in a ground unit's way.

Routes are planned for the unit's centre, so each obstacle is grown by the unit's own box. A centre may
lie on the outline of such an *exclusion*, where the two boxes touch, but not inside it.
"""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import Box, box_at, box_moved, box_of, encloses, overlap
from microvolve.engine.index import copy_set, set_member
from microvolve.engine.search import overlapping
from microvolve.engine.state import Game, Rectangle, Terrain, body_of
from microvolve.engine.world import GROUND_UNITS, MAX_UNITS, NOBODY, SOLID_UNITS, STANDING_UNITS, Unit, UnitType

FIRST_WALL = MAX_UNITS  # obstacles are numbered: units by their ids, and then walls
ALL_MOVERS = -2
OBSTACLE_NUMBERS = 2 * MAX_UNITS
MISSED = 1 << 60


class Line(NamedTuple):
    from_x: int
    from_y: int
    to_x: int
    to_y: int


@compiled
def as_box(rectangle: Rectangle) -> Box:
    return Box(rectangle.left, rectangle.top, rectangle.right, rectangle.bottom)


@compiled
def exclusion(kind: UnitType, box: Box) -> Box:
    left, top = box.left - kind.right - 1, box.top - kind.down - 1
    return Box(left, top, box.right + kind.left + 1, box.bottom + kind.up + 1)


@compiled
def exclusion_of(game: Game, unit: Unit, obstacle: int) -> Box:
    kind = game.world.types[unit.type]
    if obstacle >= FIRST_WALL:
        return exclusion(kind, as_box(game.terrain.walls[obstacle - FIRST_WALL]))
    return exclusion(kind, box_of(game.world.units[obstacle]))


@compiled
def inside(box: Box, x: int, y: int) -> bool:
    return (box.left < x) & (x < box.right) & (box.top < y) & (y < box.bottom)


@inlined
def crosses(line: Line, box: Box) -> bool:
    """Whether the line passes through the inside of the box. Touching the outline does not count."""
    x, y, to_x, to_y = line
    across = (min(x, to_x) < box.right) & (max(x, to_x) > box.left)
    down = (min(y, to_y) < box.bottom) & (max(y, to_y) > box.top)
    # The box must also have corners on both sides of the line.
    dx, dy = to_x - x, to_y - y
    off_centre = dx * (box.top + box.bottom - 2 * y) - dy * (box.left + box.right - 2 * x)
    straddles = abs(off_centre) < abs(dx) * (box.bottom - box.top) + abs(dy) * (box.right - box.left)
    return across & down & straddles


@inlined
def entry(line: Line, box: Box) -> tuple[int, int]:
    """How soon the line comes level with the box's sides, and with its ends. The scale is the line's own."""
    to_side = max(box.left - line.from_x, line.from_x - box.right)
    to_end = max(box.top - line.from_y, line.from_y - box.bottom)
    return to_side * max(abs(line.to_y - line.from_y), 1), to_end * max(abs(line.to_x - line.from_x), 1)


@inlined
def _rank(line: Line, box: Box, obstacle: int) -> int:
    """Lower for an obstacle that the line meets sooner. One number, so that finding the first takes no branch."""
    to_side, to_end = entry(line, box)
    rank = max(to_side, to_end) * OBSTACLE_NUMBERS + obstacle
    return rank if crosses(line, box) else MISSED


@compiled
def wall_under(terrain: Terrain, box: Box) -> int:
    for wall in range(terrain.wall_count):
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
    box = box_moved(unit, x, y)
    for other in overlapping(game.world, GROUND_UNITS, box, unit.id):
        return other.id
    return NOBODY


@inlined
def has_room(game: Game, unit: Unit, x: int, y: int) -> bool:
    return on_open_ground(game, unit, x, y) and unit_under(game, unit, x, y) == NOBODY


@compiled
def wall_between(terrain: Terrain, kind: UnitType, line: Line) -> bool:
    for wall in range(terrain.wall_count):
        if crosses(line, exclusion(kind, as_box(terrain.walls[wall]))):
            return True
    return False


@compiled
def mark_solid(game: Game, unit: Unit, mover: int) -> None:
    """Choose the units that this one's route must avoid.

    Units on the move are expected to be gone, except for the one that is sought and `mover`, which may
    be ALL_MOVERS.
    """
    world = game.world
    copy_set(world, GROUND_UNITS if mover == ALL_MOVERS else STANDING_UNITS, SOLID_UNITS)
    for other_id in (mover, body_of(unit).goal_unit):
        if other_id >= 0:
            set_member(world, SOLID_UNITS, other_id, world.units[other_id].alive > world.units[other_id].flyer)
    set_member(world, SOLID_UNITS, unit.id, False)


@inlined
def _swept(kind: UnitType, line: Line) -> Box:
    """All that the unit's box could cover on the way."""
    x, y, to_x, to_y = line
    return Box(min(x, to_x) - kind.left, min(y, to_y) - kind.up, max(x, to_x) + kind.right, max(y, to_y) + kind.down)


@inlined
def _rank_ahead(start: Box, box: Box, obstacle: int) -> int:
    across = max(box.left - start.right, start.left - box.right)
    down = max(box.top - start.bottom, start.top - box.bottom)
    return max(across, down) * OBSTACLE_NUMBERS + obstacle


@inlined
def first_along_axis(game: Game, kind: UnitType, line: Line) -> int:
    """Like `first_obstacle`, for a line that is level or upright: it meets all that its box sweeps over."""
    start, swept, first = box_at(kind, line.from_x, line.from_y), _swept(kind, line), MISSED
    for other in overlapping(game.world, SOLID_UNITS, swept, NOBODY):
        first = min(first, _rank_ahead(start, box_of(other), other.id))
    for wall in range(game.terrain.wall_count):
        box = as_box(game.terrain.walls[wall])
        first = min(first, _rank_ahead(start, box, FIRST_WALL + wall) if overlap(swept, box) else MISSED)
    return NOBODY if first == MISSED else first % OBSTACLE_NUMBERS


@inlined
def is_clear(game: Game, kind: UnitType, line: Line, passed: int) -> bool:
    """Whether no wall or solid unit is on the line. `passed` is an obstacle known to be missed, or NOBODY."""
    for other in overlapping(game.world, SOLID_UNITS, _swept(kind, line), passed if passed < FIRST_WALL else NOBODY):
        if crosses(line, exclusion(kind, box_of(other))):
            return False
    return not wall_between(game.terrain, kind, line)


@inlined
def first_obstacle(game: Game, unit: Unit, line: Line) -> int:
    """The first wall or solid unit on the line, or NOBODY."""
    kind, first = game.world.types[unit.type], MISSED
    for other in overlapping(game.world, SOLID_UNITS, _swept(kind, line), NOBODY):
        first = min(first, _rank(line, exclusion(kind, box_of(other)), other.id))
    for wall in range(FIRST_WALL, FIRST_WALL + game.terrain.wall_count):
        first = min(first, _rank(line, exclusion_of(game, unit, wall), wall))
    return NOBODY if first == MISSED else first % OBSTACLE_NUMBERS
