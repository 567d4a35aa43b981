"""The shortest way round walls: A* over their corners."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import box_at, exclusion, length, widened
from microvolve.engine.lines import Line
from microvolve.engine.state.game import Game
from microvolve.engine.terrain.walls import fits, nearest_open_ground, wall_between, wall_box, wall_count
from microvolve.engine.view.world import NOBODY, Unit

CORNER_MARGIN_PX = 2  # whole headings cannot follow a line exactly, so corners are rounded with room to spare
LOOK_AHEAD_PX = 256
UNREACHED = 1 << 40
UNKNOWN, CLEAR, BARRED = range(3)


@compiled
def _list_corners(game: Game, unit: Unit) -> int:
    count, kind = 0, game.world.types[unit.type]
    for wall in range(wall_count(game.terrain)):
        for which in range(4):
            for margin in (CORNER_MARGIN_PX, 0):
                box = widened(exclusion(kind, wall_box(game.terrain, wall)), margin)
                x, y = box.left if which % 2 else box.right, box.top if which < 2 else box.bottom
                if fits(game.terrain, box_at(kind, x, y)):
                    corner = game.corners[count]
                    corner.x, corner.y, corner.cost, corner.settled = x, y, UNREACHED, False
                    count += 1
                    break
    return count


@compiled
def _relax_from(game: Game, unit: Unit, count: int, origin: int) -> None:
    """Offer each corner the way through `origin`, which is a corner or, as NOBODY, the unit itself."""
    kind = game.world.types[unit.type]
    x, y, cost = unit.x, unit.y, 0
    if origin != NOBODY:
        source = game.corners[origin]
        x, y, cost = source.x, source.y, source.cost
    for number in range(count):
        corner = game.corners[number]
        total = cost + length(corner.x - x, corner.y - y)
        if corner.settled or not 0 < total < corner.cost:
            continue
        pair = max(origin, 0) * count + number
        sight = UNKNOWN if origin == NOBODY else game.sight_lines[unit.type, pair]
        if sight == UNKNOWN:
            sight = BARRED if wall_between(game.terrain, kind, Line(x, y, corner.x, corner.y)) else CLEAR
            if origin != NOBODY:
                game.sight_lines[unit.type, pair] = sight
        if sight == CLEAR:
            corner.cost, corner.parent = total, origin


@compiled
def _last_corner(game: Game, unit: Unit, x: int, y: int) -> int:
    """The last corner on the shortest way to a point out of sight, or NOBODY if walls shut it off."""
    kind = game.world.types[unit.type]
    count = _list_corners(game, unit)
    current = NOBODY
    while True:
        _relax_from(game, unit, count, current)
        current, lowest = NOBODY, UNREACHED
        for number in range(count):
            corner = game.corners[number]
            estimate = corner.cost + length(x - corner.x, y - corner.y)
            if not corner.settled and estimate < lowest:
                current, lowest = number, estimate
        if current == NOBODY:
            return NOBODY
        corner = game.corners[current]
        corner.settled = True
        if not wall_between(game.terrain, kind, Line(corner.x, corner.y, x, y)):
            return current


@compiled
def point_on_the_way(game: Game, unit: Unit, goal_x: int, goal_y: int) -> tuple[int, int]:
    """The point LOOK_AHEAD_PX along the shortest way round the walls, or the goal if that is not much further."""
    to_x, to_y = nearest_open_ground(game.terrain, game.world.types[unit.type], unit, goal_x, goal_y)
    number = NOBODY
    if wall_between(game.terrain, game.world.types[unit.type], Line(unit.x, unit.y, to_x, to_y)):
        number = _last_corner(game, unit, to_x, to_y)
    reach = 2 * LOOK_AHEAD_PX
    while number != NOBODY and game.corners[number].cost > LOOK_AHEAD_PX:
        corner = game.corners[number]
        to_x, to_y, number, reach = corner.x, corner.y, corner.parent, 0
    x, y, cost = unit.x, unit.y, 0
    if number != NOBODY:
        x, y, cost = game.corners[number].x, game.corners[number].y, game.corners[number].cost
    leg = length(to_x - x, to_y - y)
    if cost + leg <= reach:
        return goal_x, goal_y
    return x + (to_x - x) * (LOOK_AHEAD_PX - cost) // leg, y + (to_y - y) * (LOOK_AHEAD_PX - cost) // leg
