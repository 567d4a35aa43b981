"""The way round standing units: feel along their joint outline, to each hand, until the way is clear.

This is also how a crowd surrounds its target, since an outline that meets the target ends there.
"""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.geometry import Box, clamp, contains, exclusion, nearest_in, rough_length
from microvolve.engine.lines import EAST, NORTH, SOUTH, WEST, Line, entry
from microvolve.engine.movement.obstacles import is_clear, is_clear_ahead, obstacle_box, skirt
from microvolve.engine.movement.steering import roaming_area
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MAX_ROUTE, Route, body_of, route_of
from microvolve.engine.view.world import NOBODY, Unit

CLOCKWISE, ANTICLOCKWISE = 1, -1
FULL_CIRCLE = 4  # quarter turns
STRAYING = 2  # an outline is given up once it leads this many times as far from the destination's end as it has been
NO_WAY = 1 << 40


class Destination(NamedTuple):
    """Where a unit is going: to any point of a box, which is a sought unit's exclusion or a single point."""

    left: int
    top: int
    right: int
    bottom: int
    sought: int


class _Contact(NamedTuple):
    """Where a line meets an obstacle's exclusion."""

    obstacle: int
    x: int
    y: int
    way: int  # in which it was going


class _Way(NamedTuple):
    cost: int  # its length; or with no way, NO_WAY plus how near it came
    enclosed: bool  # the outline shuts the unit in, so the other hand would find the same


@compiled
def arrival_point(destination: Destination, x: int, y: int) -> tuple[int, int]:
    return nearest_in(Box(destination.left, destination.top, destination.right, destination.bottom), x, y)


@compiled
def distance_left(destination: Destination, x: int, y: int) -> int:
    to_x, to_y = arrival_point(destination, x, y)
    return rough_length(to_x - x, to_y - y)


@compiled
def has_arrived(destination: Destination, x: int, y: int) -> bool:
    to_x, to_y = arrival_point(destination, x, y)
    return (to_x - x) | (to_y - y) == 0


@compiled
def append_point(route: Route, x: int, y: int) -> None:
    point = route.points[route.count]
    point.x, point.y = x, y
    route.count += 1


@inlined
def _first_contact(game: Game, unit: Unit, line: Line, obstacle: int) -> _Contact:
    box = exclusion(game.world.types[unit.type], obstacle_box(game, obstacle))
    to_side, to_end = entry(line, box)
    dx, dy = line.to_x - line.from_x, line.to_y - line.from_y
    if (dy == 0) | ((dx != 0) & (to_side > to_end)):
        x = box.left if dx > 0 else box.right
        y = clamp(line.from_y + int(dy * (x - line.from_x) / dx), box.top, box.bottom)
        return _Contact(obstacle, x, y, EAST if dx > 0 else WEST)
    y = box.top if dy > 0 else box.bottom
    x = clamp(line.from_x + int(dx * (y - line.from_y) / dy), box.left, box.right)
    return _Contact(obstacle, x, y, SOUTH if dy > 0 else NORTH)


@inlined
def _room_to_roam(area: Box, x: int, y: int) -> int:
    return min(x - area.left, y - area.top, area.right - x, area.bottom - y)


@inlined
def _in_the_clear(game: Game, unit: Unit, destination: Destination, obstacle: int, x: int, y: int) -> bool:
    """Whether a detour is over at this corner of an obstacle."""
    box, (to_x, to_y) = obstacle_box(game, obstacle), arrival_point(destination, x, y)
    heads_into_it = ((to_x - x) * (box.left - x) > 0) & ((to_y - y) * (box.top - y) > 0)
    return not heads_into_it and is_clear_ahead(game, unit, Line(x, y, to_x, to_y), obstacle)


@inlined
def _trace(game: Game, unit: Unit, destination: Destination, contact: _Contact, hand: int, limit: int) -> _Way:
    """Follow the outline from the contact, and leave the corners passed in that hand's trail.

    A way of `limit` or more counts as none. The trail is then cut at its point nearest to the destination's end.
    """
    trail, kind = game.scratch.trails[0 if hand == CLOCKWISE else 1], game.world.types[unit.type]
    obstacle, x, y, way = contact
    trail.count = 0
    append_point(trail, x, y)
    walked, inward_turns, way, room = 0, 0, (way - hand) % 4, _room_to_roam(roaming_area(game, unit), x, y)
    nearest, nearest_count = distance_left(destination, x, y), 1
    while trail.count < MAX_ROUTE and inward_turns < FULL_CIRCLE:
        to_x, to_y, blocker = skirt(game, kind, x, y, obstacle_box(game, obstacle), way)
        walked += abs(to_x - x + to_y - y)
        x, y, left = to_x, to_y, distance_left(destination, to_x, to_y)
        if (walked + left >= limit) | (left > STRAYING * nearest):
            break
        if walked > room and not contains(roaming_area(game, unit), x, y):
            break
        append_point(trail, x, y)
        if left == 0:
            return _Way(walked, False)
        nearest, nearest_count = min(nearest, left), trail.count if left < nearest else nearest_count
        if blocker != NOBODY:
            obstacle, way, inward_turns = blocker, (way - hand) % 4, inward_turns + 1
        elif _in_the_clear(game, unit, destination, obstacle, x, y):
            return _Way(walked + left, False)
        else:
            way, inward_turns = (way + hand) % 4, inward_turns - 1
    trail.count = nearest_count
    return _Way(NO_WAY + nearest, inward_turns == FULL_CIRCLE)


@inlined
def _take_trail(game: Game, unit: Unit, trail: Route) -> None:
    """Make it the unit's route, going straight to the last of its first corners that are in plain sight."""
    route, first = route_of(unit), 0
    while first + 1 < trail.count:
        point = trail.points[first + 1]
        if not is_clear(game, unit, Line(unit.x, unit.y, point.x, point.y)):
            break
        first += 1
    for number in range(MAX_ROUTE):
        route.points[number].x, route.points[number].y = trail.points[number].x, trail.points[number].y
    route.count, body_of(unit).route_next = trail.count, first


@not_inlined
def plan_detour(game: Game, unit: Unit, destination: Destination, line: Line, obstacle: int) -> bool:
    """Give the unit a route round the obstacle on its line. Return False if none would bring it nearer."""
    contact = _first_contact(game, unit, line, obstacle)
    clockwise, enclosed = _trace(game, unit, destination, contact, CLOCKWISE, NO_WAY)
    anticlockwise = clockwise + 1
    if not enclosed:
        anticlockwise = _trace(game, unit, destination, contact, ANTICLOCKWISE, clockwise + unit.id % 2).cost
    if min(clockwise, anticlockwise) >= NO_WAY + distance_left(destination, unit.x, unit.y):
        return False
    _take_trail(game, unit, game.scratch.trails[1 if anticlockwise <= clockwise else 0])
    return True
