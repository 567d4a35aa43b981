"""Planning a ground unit's route: a stretch at a time, and what its end does to the unit's goal."""

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.geometry import contains, inside, length
from microvolve.engine.movement.destinations import Destination, is_reached, next_destination
from microvolve.engine.movement.hops import MAX_HOPS, is_pursuing, plan_hops
from microvolve.engine.movement.obstacles import choose_units_to_avoid
from microvolve.engine.movement.paths import Ending, find_path
from microvolve.engine.movement.steering import point_ahead_of, roaming_area
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, route_of
from microvolve.engine.terrain.region_map import NO_REGION
from microvolve.engine.terrain.walls import has_walls
from microvolve.engine.view.world import NOBODY, Unit

NEAR_GOAL_PX = 16  # a glider brakes for a waypoint this close to its goal


@inlined
def _plan_stretch(game: Game, unit: Unit, destination: Destination) -> Ending:
    route = route_of(unit)
    if destination.final and is_reached(destination, unit.x, unit.y) and not inside(destination.box, unit.x, unit.y):
        route.count, route.x[0], route.y[0], route.end_x, route.end_y = 1, unit.x, unit.y, unit.x, unit.y
    elif not plan_hops(game, unit, destination):
        return find_path(game, unit, destination)
    elif has_walls(game.terrain) and route.count == MAX_HOPS:  # among ragged regions, hops can go to and fro
        route.count = 0
        return find_path(game, unit, destination)
    return (
        Ending.AT_GOAL if destination.final and is_reached(destination, route.end_x, route.end_y) else Ending.ON_THE_WAY
    )


@compiled
def _settle_goal(game: Game, unit: Unit, stuck: bool) -> None:
    """The route ends short of the goal. Make its end the goal, unless the unit that is sought is moving."""
    body, route = body_of(unit), route_of(unit)
    x, y = route.end_x, route.end_y
    if body.goal_unit != NOBODY and body_of(game.world.units[body.goal_unit]).moving:
        ahead_x, ahead_y = point_ahead_of(game, unit, game.world.units[body.goal_unit])
        if contains(roaming_area(game, unit), ahead_x, ahead_y):
            x, y = ahead_x, ahead_y
    body.goal_x, body.goal_y, body.stuck = x, y, stuck


@inlined
def next_waypoint(unit: Unit) -> bool:
    """Move on to the route's next point. Return False if it has no more."""
    body, route = body_of(unit), route_of(unit)
    if body.route_next >= route.count:
        return False
    x, y = int(route.x[body.route_next]), int(route.y[body.route_next])
    body.route_next += 1
    body.waypoint_x = body.face_x = x
    body.waypoint_y = body.face_y = y
    is_goal = (x == body.goal_x) & (y == body.goal_y)
    body.passing, body.turning = not is_goal and length(route.end_x - x, route.end_y - y) >= NEAR_GOAL_PX, True
    return True


@not_inlined
def extend_route(game: Game, unit: Unit, mover: int) -> bool:
    """Plan the next stretch and set out on it. Return False if there is no way at all."""
    body, route = body_of(unit), route_of(unit)
    body.route_frame, body.route_stale, body.route_next, route.count = game.world.frame, False, 0, 0
    choose_units_to_avoid(game, unit, mover)
    destination = next_destination(game, unit)
    ending = _plan_stretch(game, unit, destination)
    body.failed_searches += ending == Ending.ASTRAY and mover == NOBODY
    if ending == Ending.ON_THE_WAY or ending == Ending.ASTRAY:
        route.end_x, route.end_y = body.goal_x, body.goal_y
        if destination.final and is_pursuing(game, unit):
            _settle_goal(game, unit, False)
    elif ending != Ending.NOWHERE and (route.end_x != body.goal_x or route.end_y != body.goal_y):
        _settle_goal(game, unit, ending == Ending.SHUT_OFF)
    return next_waypoint(unit)


@inlined
def plan_route(game: Game, unit: Unit, mover: int) -> bool:
    """Drop the unit's route and begin another."""
    body = body_of(unit)
    body.region = body.next_region = NO_REGION
    return extend_route(game, unit, mover)
