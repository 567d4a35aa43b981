"""The way round standing units: feel along their joint outline, to each hand, until the way is clear.

This is also how a crowd surrounds its target, since an outline that meets the target ends there.
"""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import Box, clamp, contains, length, nearest_in
from microvolve.engine.obstacles import Line, entry, exclusion_of, first_along_axis, inside, is_clear
from microvolve.engine.state import MAX_ROUTE, Game, Route, route_of
from microvolve.engine.steering import roaming_area
from microvolve.engine.world import NOBODY, Unit

NORTH, EAST, SOUTH, WEST = range(4)
CLOCKWISE, ANTICLOCKWISE = 1, -1
FULL_CIRCLE = 4  # quarter turns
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


class _Way(NamedTuple):
    cost: int  # its length; or with no way, NO_WAY plus how near it came
    enclosed: bool  # the outline shuts the unit in, so the other hand would find the same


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
    if (dy == 0) | ((dx != 0) & (to_side > to_end)):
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


@inlined
def _in_the_clear(game: Game, unit: Unit, errand: Errand, box: Box, obstacle: int, x: int, y: int) -> bool:
    """Whether a detour is over at this corner of an obstacle."""
    to_x, to_y = arrival_point(errand, x, y)
    if inside(box, clamp(to_x, x - 1, x + 1), clamp(to_y, y - 1, y + 1)):
        return False
    return is_clear(game, game.world.types[unit.type], _way_on(errand, x, y), obstacle)


@compiled
def _trace(game: Game, unit: Unit, errand: Errand, line: Line, obstacle: int, hand: int, limit: int) -> _Way:
    """Follow the outline from where the line meets the obstacle, and leave the corners passed in that hand's trail.

    A way of `limit` or more counts as none. The trail is then cut at its point nearest to the errand's end.
    """
    trail, kind = game.trails[0 if hand == CLOCKWISE else 1], game.world.types[unit.type]
    box, area = exclusion_of(game, unit, obstacle), roaming_area(game, unit)
    x, y, way = _first_contact(line, box)
    trail.count = 0
    append_point(trail, x, y)
    walked, inward_turns, way = 0, 0, (way - hand) % 4
    nearest, nearest_count = distance_left(errand, x, y), 1
    while trail.count < MAX_ROUTE and inward_turns < FULL_CIRCLE:
        to_x, to_y = _edge_point(box, x, y, way)
        blocker = first_along_axis(game, kind, Line(x, y, to_x, to_y))
        if blocker != NOBODY:
            obstacle, box = blocker, exclusion_of(game, unit, blocker)
            to_x, to_y = _edge_point(box, x, y, (way + 2) % 4)
        walked += abs(to_x - x) + abs(to_y - y)
        x, y, left = to_x, to_y, distance_left(errand, to_x, to_y)
        if (walked + left >= limit) | (not contains(area, x, y)):
            break
        append_point(trail, x, y)
        if left == 0 or (blocker == NOBODY and _in_the_clear(game, unit, errand, box, obstacle, x, y)):
            return _Way(walked + left, False)
        nearest, nearest_count = min(nearest, left), trail.count if left < nearest else nearest_count
        inward = -1 if blocker == NOBODY else 1
        way, inward_turns = (way - hand * inward) % 4, inward_turns + inward
    trail.count = nearest_count
    return _Way(NO_WAY + nearest, inward_turns == FULL_CIRCLE)


@compiled
def plan_detour(game: Game, unit: Unit, errand: Errand, line: Line, obstacle: int) -> bool:
    """Give the unit a route round the obstacle on its line. Return False if none would bring it nearer."""
    clockwise, enclosed = _trace(game, unit, errand, line, obstacle, CLOCKWISE, NO_WAY)
    anticlockwise = clockwise + 1
    if not enclosed:
        anticlockwise = _trace(game, unit, errand, line, obstacle, ANTICLOCKWISE, clockwise + unit.id % 2).cost
    if min(clockwise, anticlockwise) > NO_WAY + distance_left(errand, unit.x, unit.y) - WORTHWHILE_PX:
        return False
    trail, route = game.trails[1 if anticlockwise <= clockwise else 0], route_of(unit)
    # Go straight to the last of the first corners that are in plain sight.
    skipped = 0
    while skipped + 1 < trail.count:
        point = trail.points[skipped + 1]
        if not is_clear(game, game.world.types[unit.type], Line(unit.x, unit.y, point.x, point.y), NOBODY):
            break
        skipped += 1
    for number in range(skipped, trail.count):
        append_point(route, trail.points[number].x, trail.points[number].y)
    return True
