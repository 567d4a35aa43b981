"""Choosing a ground unit's next waypoint.

The game's routes run in hops of 64 px along the axes and diagonals. A unit takes a short step on to each
waypoint, which is why it averages a little under its top speed.
"""

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import along, direction, length, nearest_in, rough_length
from microvolve.engine.lines import Line
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.detours import (
    NO_WAY,
    Destination,
    append_point,
    arrival_point,
    distance_left,
    has_arrived,
    plan_detour,
)
from microvolve.engine.movement.obstacles import (
    choose_units_to_avoid,
    exclusion_of,
    first_obstacle,
    is_clear,
    unit_under,
)
from microvolve.engine.movement.steering import aim_at, at_goal, halt_distance, roaming_area
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, route_of
from microvolve.engine.terrain.corners import corner_towards
from microvolve.engine.terrain.regions import NO_REGION, follow_chain, region_at, region_centre
from microvolve.engine.terrain.walls import nearest_open_ground, wall_between, wall_count
from microvolve.engine.view.world import NOBODY, Unit

HOP_PX = 64
OFF_CHAIN_COST = 2
NEAR_GOAL_PX = 16  # a glider brakes for a waypoint this close to its goal
LEAD_HALTS = 3  # a glider that catches up with a moving unit aims this many halt distances ahead of it
CHASED_WITHIN_PX = 2 * HOP_PX  # how far a sought unit may have left the goal and still be the one to reach


@compiled
def _destination(game: Game, unit: Unit, mover: int) -> Destination:
    """The goal, or the outline of the unit that is sought or that stands on it."""
    body = body_of(unit)
    x, y, sought = body.goal_x, body.goal_y, body.goal_unit
    if sought != NOBODY:
        other = game.world.units[sought]
        beyond_goal = rough_length(other.x - unit.x, other.y - unit.y) - rough_length(x - unit.x, y - unit.y)
        if other.flyer or beyond_goal > NEAR_GOAL_PX or rough_length(other.x - x, other.y - y) > CHASED_WITHIN_PX:
            sought = NOBODY
    elif max(abs(x - unit.x), abs(y - unit.y)) <= CHASED_WITHIN_PX:
        sought = unit_under(game, unit, x, y)
        if sought != NOBODY and sought != mover:
            other = game.world.units[sought]
            sought = sought if at_goal(other, body_of(other)) else NOBODY
    if sought == NOBODY:
        return Destination(x, y, x, y, NOBODY)
    left, top, right, bottom = exclusion_of(game, unit, game.world.units[sought])
    return Destination(left, top, right, bottom, sought)


@inlined
def _hop(game: Game, unit: Unit, destination: Destination) -> tuple[int, int]:
    """The destination's end if it is within a hop, or else the hop that leaves the shortest way in all."""
    body, area = body_of(unit), roaming_area(game, unit)
    x, y = arrival_point(destination, unit.x, unit.y)
    if max(abs(x - unit.x), abs(y - unit.y)) <= HOP_PX:
        return nearest_in(area, x, y)
    dx, dy = (destination.left + destination.right) // 2 - unit.x, (destination.top + destination.bottom) // 2 - unit.y
    across, down = HOP_PX if dx > 0 else -HOP_PX, HOP_PX if dy > 0 else -HOP_PX
    shortest, one_region = NO_WAY, body.region == body.next_region
    for hop_x, hop_y, span in ((across, 0, HOP_PX), (0, down, HOP_PX), (across, down, length(HOP_PX, HOP_PX))):
        region = region_at(unit.x + hop_x, unit.y + hop_y)
        on_chain = (region == body.region) | (region == body.next_region) | one_region
        total = span * (1 if on_chain else OFF_CHAIN_COST) + length(dx - hop_x, dy - hop_y)
        if total < shortest:
            x, y, shortest = unit.x + hop_x, unit.y + hop_y, total
    return nearest_in(area, x, y)


@compiled
def _hop_in_the_open(game: Game, unit: Unit, destination: Destination) -> tuple[int, int, Destination]:
    """The next hop, and the destination that it serves: the same one, or a region's centre on the way."""
    region = follow_chain(body_of(unit), unit.x, unit.y)
    if region != NO_REGION:
        x, y = region_centre(region)
        destination = Destination(x, y, x, y, NOBODY)
    x, y = _hop(game, unit, destination)
    return x, y, destination


@compiled
def _straight_hop(unit: Unit, x: int, y: int) -> tuple[int, int]:
    reach = max(abs(x - unit.x), abs(y - unit.y))
    if reach <= 2 * HOP_PX:
        return x, y
    return unit.x + (x - unit.x) * HOP_PX // reach, unit.y + (y - unit.y) * HOP_PX // reach


@compiled
def _hop_among_walls(game: Game, unit: Unit, destination: Destination) -> tuple[int, int, Destination]:
    """The next hop, and the destination that it serves: the same one, or the corner to be rounded first."""
    kind, body = game.world.types[unit.type], body_of(unit)
    to_x, to_y = arrival_point(destination, unit.x, unit.y)
    if wall_between(game.terrain, kind, Line(unit.x, unit.y, to_x, to_y)):
        to_x, to_y = nearest_open_ground(game.terrain, kind, unit, body.goal_x, body.goal_y)
        if wall_between(game.terrain, kind, Line(unit.x, unit.y, to_x, to_y)):
            to_x, to_y = corner_towards(game, unit, to_x, to_y)
        destination = Destination(to_x, to_y, to_x, to_y, NOBODY)
    x, y = _hop(game, unit, destination)
    there, onward = Line(unit.x, unit.y, x, y), Line(x, y, to_x, to_y)
    if wall_between(game.terrain, kind, there) or wall_between(game.terrain, kind, onward):
        x, y = _straight_hop(unit, to_x, to_y)
        if wall_between(game.terrain, kind, Line(unit.x, unit.y, x, y)):
            x, y = to_x, to_y
    return x, y, destination


@compiled
def _line_to_check(game: Game, unit: Unit, destination: Destination, x: int, y: int) -> Line:
    """The hop to (x, y); or the whole way to a sought unit, if others already stand just beyond that hop."""
    if destination.sought != NOBODY and 0 < distance_left(destination, x, y) <= CHASED_WITHIN_PX:
        to_x, to_y = arrival_point(destination, x, y)
        if not is_clear(game, unit, Line(x, y, to_x, to_y)):
            x, y = arrival_point(destination, unit.x, unit.y)
    return Line(unit.x, unit.y, x, y)


@compiled
def _settle_goal(game: Game, unit: Unit, destination: Destination, x: int, y: int) -> None:
    """The route ends at (x, y), touching the sought unit: make that the goal, unless that unit is moving."""
    body, other = body_of(unit), game.world.units[destination.sought]
    if body.goal_unit != NOBODY and body_of(other).moving:
        lead = LEAD_HALTS * halt_distance(game.world.types[unit.type], unit.fine_speed) // FINE
        dx, dy = along(other.course, lead)
        x, y = nearest_in(roaming_area(game, unit), other.x + dx, other.y + dy)
    body.goal_x, body.goal_y = x, y


@compiled
def next_waypoint(game: Game, unit: Unit) -> bool:
    """Move on to the route's next point. Return False if it has no more."""
    body, route = body_of(unit), route_of(unit)
    while body.route_next < route.count:
        point = route.points[body.route_next]
        body.route_next += 1
        if point.x != unit.x or point.y != unit.y:
            body.waypoint_x = body.face_x = point.x
            body.waypoint_y = body.face_y = point.y
            body.passing = rough_length(body.goal_x - point.x, body.goal_y - point.y) >= NEAR_GOAL_PX
            body.wanted, body.slides = direction(point.x - unit.x, point.y - unit.y), 0
            return True
    return False


@compiled
def extend_route(game: Game, unit: Unit, mover: int) -> bool:
    """Plan the next hop or detour and set out on it. Return False if the unit can get no nearer."""
    body, route = body_of(unit), route_of(unit)
    route.count = body.route_next = 0
    if wall_count(game.terrain) and body.goal_unit == NOBODY:
        body.goal_x, body.goal_y = nearest_open_ground(
            game.terrain, game.world.types[unit.type], unit, body.goal_x, body.goal_y
        )
    destination = _destination(game, unit, mover)
    if has_arrived(destination, unit.x, unit.y):
        aim_at(body, unit.x, unit.y)
        return True
    if wall_count(game.terrain):
        x, y, destination = _hop_among_walls(game, unit, destination)
    else:
        x, y, destination = _hop_in_the_open(game, unit, destination)
    choose_units_to_avoid(game, unit, mover)
    line = _line_to_check(game, unit, destination, x, y)
    obstacle = first_obstacle(game, unit, line)
    if obstacle == NOBODY:
        append_point(route, line.to_x, line.to_y)
    elif not plan_detour(game, unit, destination, line, obstacle):
        return False
    end = route.points[route.count - 1]
    if destination.sought != NOBODY and has_arrived(destination, end.x, end.y):
        _settle_goal(game, unit, destination, end.x, end.y)
    return next_waypoint(game, unit)


@compiled
def plan_route(game: Game, unit: Unit, mover: int) -> bool:
    """Drop the unit's route and begin another."""
    body = body_of(unit)
    body.route_frame = game.world.frame
    body.region = body.next_region = NO_REGION
    return extend_route(game, unit, mover)
