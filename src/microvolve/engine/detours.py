"""The way round standing units: feel along their joint outline, to each hand, until the way is clear.

This is also how a crowd surrounds its target, since an outline that meets the target ends there.
"""

from typing import NamedTuple

from microvolve.compiler import compiled
from microvolve.engine.geometry import Box, clamp, contains, length, nearest_in
from microvolve.engine.obstacles import Line, crosses, entry, exclusion_of, first_obstacle
from microvolve.engine.state import MAX_ROUTE, Game, Route
from microvolve.engine.steering import roaming_area
from microvolve.engine.world import NOBODY, Unit

NORTH, EAST, SOUTH, WEST = range(4)
CLOCKWISE, ANTICLOCKWISE = 1, -1
CLEAR_AHEAD_PX = 64
NO_WAY = 1 << 40
WORTHWHILE_PX = 4  # with no way through, a unit still moves if that brings it this much nearer


class Errand(NamedTuple):
    """Where a unit is going: to any point of a box, which is a sought unit's exclusion or a single point."""

    left: int
    top: int
    right: int
    bottom: int
    sought: int


@compiled
def arrival_point(errand: Errand, x: int, y: int) -> tuple[int, int]:
    return nearest_in(Box(errand.left, errand.top, errand.right, errand.bottom), x, y)


@compiled
def distance_left(errand: Errand, x: int, y: int) -> int:
    to_x, to_y = arrival_point(errand, x, y)
    return length(to_x - x, to_y - y)


@compiled
def append_point(route: Route, x: int, y: int) -> None:
    point = route.points[route.count]
    point.x, point.y = x, y
    route.count += 1


@compiled
def _first_contact(line: Line, box: Box) -> tuple[int, int, int]:
    """Where the line meets the box's outline, and which way it was going into it."""
    to_side, to_end = entry(line, box)
    dx, dy = line.to_x - line.from_x, line.to_y - line.from_y
    if dy == 0 or (dx != 0 and to_side > to_end):
        x = box.left if dx > 0 else box.right
        return x, clamp(line.from_y + int(dy * (x - line.from_x) / dx), box.top, box.bottom), EAST if dx > 0 else WEST
    y = box.top if dy > 0 else box.bottom
    return clamp(line.from_x + int(dx * (y - line.from_y) / dy), box.left, box.right), y, SOUTH if dy > 0 else NORTH


@compiled
def _edge_point(box: Box, x: int, y: int, side: int) -> tuple[int, int]:
    """The point level with (x, y) on one side of the box."""
    if side % 2:
        return box.right if side == EAST else box.left, y
    return x, box.top if side == NORTH else box.bottom


@compiled
def _way_on(errand: Errand, x: int, y: int) -> Line:
    """As much of the line to the errand's end as must be clear for a detour to be over."""
    to_x, to_y = arrival_point(errand, x, y)
    span = max(abs(to_x - x), abs(to_y - y), CLEAR_AHEAD_PX)
    return Line(x, y, x + (to_x - x) * CLEAR_AHEAD_PX // span, y + (to_y - y) * CLEAR_AHEAD_PX // span)


@compiled
def _trace(game: Game, unit: Unit, errand: Errand, line: Line, obstacle: int, hand: int, limit: int) -> int:
    """Follow the outline from where the line meets the obstacle. Return the length to the errand's end.

    The corners passed are left in that hand's trail. Returns NO_WAY if it would be `limit` or more.
    """
    trail = game.trails[0 if hand == CLOCKWISE else 1]
    box = exclusion_of(game, unit, obstacle)
    x, y, way = _first_contact(line, box)
    trail.count = 0
    append_point(trail, x, y)
    walked, way = 0, (way - hand) % 4
    while trail.count < MAX_ROUTE:
        to_x, to_y = _edge_point(box, x, y, way)
        blocker = first_obstacle(game, unit, Line(x, y, to_x, to_y), obstacle)
        if blocker != NOBODY:
            obstacle, box = blocker, exclusion_of(game, unit, blocker)
            to_x, to_y = _edge_point(box, x, y, (way + 2) % 4)
        walked += abs(to_x - x) + abs(to_y - y)
        x, y = to_x, to_y
        total = walked + distance_left(errand, x, y)
        if total >= limit or not contains(roaming_area(game, unit), x, y):
            break
        append_point(trail, x, y)
        if total == walked:
            return total
        if blocker == NOBODY:
            onward = _way_on(errand, x, y)
            if not crosses(onward, box) and first_obstacle(game, unit, onward, obstacle) == NOBODY:
                return total
        way = (way + hand if blocker == NOBODY else way - hand) % 4
    return NO_WAY


@compiled
def _cut_at_nearest(trail: Route, errand: Errand) -> int:
    """End a trail that led nowhere at its point nearest to the errand's end, and return that distance."""
    nearest, count = NO_WAY, 0
    for number in range(trail.count):
        distance = distance_left(errand, trail.points[number].x, trail.points[number].y)
        if distance < nearest:
            nearest, count = distance, number + 1
    trail.count = count
    return nearest


@compiled
def plan_detour(game: Game, unit: Unit, errand: Errand, line: Line, obstacle: int) -> bool:
    """Give the unit a route round the obstacle on its line. Return False if none would bring it nearer."""
    clockwise = _trace(game, unit, errand, line, obstacle, CLOCKWISE, NO_WAY)
    anticlockwise = _trace(game, unit, errand, line, obstacle, ANTICLOCKWISE, clockwise + unit.id % 2)
    if min(clockwise, anticlockwise) >= NO_WAY:
        clockwise = _cut_at_nearest(game.trails[0], errand)
        anticlockwise = _cut_at_nearest(game.trails[1], errand)
        if min(clockwise, anticlockwise) > distance_left(errand, unit.x, unit.y) - WORTHWHILE_PX:
            return False
    trail, route = game.trails[1 if anticlockwise <= clockwise else 0], game.routes[unit.id]
    # Go straight to the last of the first corners that are in plain sight.
    skipped = 0
    while skipped + 1 < trail.count:
        point = trail.points[skipped + 1]
        if first_obstacle(game, unit, Line(unit.x, unit.y, point.x, point.y), NOBODY) != NOBODY:
            break
        skipped += 1
    for number in range(skipped, trail.count):
        append_point(route, trail.points[number].x, trail.points[number].y)
    return True
