"""What is in a ground unit's way.

Routes are planned for the unit's centre, so each obstacle is grown by the unit's own box. A centre may
lie on the outline of such an *exclusion*, where the two boxes touch, but not inside it.
"""

from typing import NamedTuple

from microvolve.compiler import compiled
from microvolve.engine.geometry import Box, box_at, box_of, contains, overlap
from microvolve.engine.search import near
from microvolve.engine.state import Game, Rectangle, Terrain
from microvolve.engine.steering import at_goal, roaming_area
from microvolve.engine.world import GROUND_UNITS, MAX_UNITS, NOBODY, Unit, UnitType

FIRST_WALL = MAX_UNITS  # obstacles are numbered: units by their ids, and then walls
ALL_MOVERS = -2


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


@compiled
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


@compiled
def entry(line: Line, box: Box) -> tuple[float, bool]:
    """For a line that crosses the box: the share of it that lies before, and whether it enters by a side."""
    dx, dy = line.to_x - line.from_x, line.to_y - line.from_y
    to_side = max(box.left - line.from_x, line.from_x - box.right)
    to_end = max(box.top - line.from_y, line.from_y - box.bottom)
    by_side = to_side / abs(dx) if dx != 0 and to_side >= 0 else -1.0
    by_end = to_end / abs(dy) if dy != 0 and to_end >= 0 else -1.0
    return max(by_side, by_end), by_side > by_end


@compiled
def wall_under(terrain: Terrain, box: Box) -> int:
    for wall in range(terrain.wall_count):
        if overlap(box, as_box(terrain.walls[wall])):
            return FIRST_WALL + wall
    return NOBODY


@compiled
def on_open_ground(game: Game, unit: Unit, x: int, y: int) -> bool:
    if not contains(roaming_area(game, unit), x, y):
        return False
    return wall_under(game.terrain, box_at(game.world.types[unit.type], x, y)) == NOBODY


@compiled
def unit_under(game: Game, unit: Unit, x: int, y: int) -> int:
    """A ground unit that this one would overlap at (x, y), or NOBODY."""
    box = box_at(game.world.types[unit.type], x, y)
    for other in near(game.world, GROUND_UNITS, box):
        if overlap(box, box_of(other)) & (other.id != unit.id):
            return other.id
    return NOBODY


@compiled
def has_room(game: Game, unit: Unit, x: int, y: int) -> bool:
    return on_open_ground(game, unit, x, y) and unit_under(game, unit, x, y) == NOBODY


@compiled
def wall_between(terrain: Terrain, kind: UnitType, line: Line) -> bool:
    for wall in range(terrain.wall_count):
        if crosses(line, exclusion(kind, as_box(terrain.walls[wall]))):
            return True
    return False


@compiled
def first_obstacle(game: Game, unit: Unit, line: Line, mover: int) -> int:
    """The first wall or standing unit on the line, or NOBODY.

    Units on the move are expected to be gone, except for the one that is sought and `mover`, which may
    be ALL_MOVERS.
    """
    kind, sought = game.world.types[unit.type], game.bodies[unit.id].goal_unit
    x, y, to_x, to_y = line
    left, top = min(x, to_x) - kind.left, min(y, to_y) - kind.up
    swept = Box(left, top, max(x, to_x) + kind.right, max(y, to_y) + kind.down)
    first, soonest = NOBODY, 2.0
    for other in near(game.world, GROUND_UNITS, swept):
        counts = (mover == ALL_MOVERS) | (other.id == mover) | (other.id == sought)
        counts |= at_goal(other, game.bodies[other.id])
        box = exclusion(kind, box_of(other))
        if counts & (other.id != unit.id) & crosses(line, box):
            share = entry(line, box)[0]
            if share < soonest:
                first, soonest = other.id, share
    for wall in range(FIRST_WALL, FIRST_WALL + game.terrain.wall_count):
        box = exclusion_of(game, unit, wall)
        if crosses(line, box) and entry(line, box)[0] < soonest:
            first, soonest = wall, entry(line, box)[0]
    return first
