"""The game's short-range pathfinder: A* across the clearings between standing units and walls, on a small budget.

The budget is part of the rules. A unit whose target is surrounded uses it up, and makes for a point on the rim of what
it has explored, which is why such units wander round a crowd. The game counts 150, 200 and 250 distinct nodes.
Here a node is not checked until its turn comes, so the budget counts the surveys that find about as many.
"""

from enum import auto

from microvolve.compiler import LANES, Enum, as_bits, compiled, inlined, lanes_of, lowest_bit, not_inlined
from microvolve.engine.movement.clearings import look_around, survey
from microvolve.engine.movement.destinations import Destination, is_reached
from microvolve.engine.movement.nodes import (
    CLOSED,
    WORST_COST,
    begin_search,
    cost_between,
    key_of,
    node_point,
    number_in,
    take_best,
    wide,
)
from microvolve.engine.movement.wall_search import is_open_goal, nearest_if_surrounded, search_among_walls
from microvolve.engine.state.game import Game, Search
from microvolve.engine.state.private import MAX_ROUTE, Body, Route, body_of, route_of
from microvolve.engine.terrain.regions import is_beside_chain, is_off_chain, is_onward, region_at
from microvolve.engine.terrain.walls import has_walls
from microvolve.engine.view.world import NOBODY, Unit

SURVEYS_FOR_GOAL = 75  # after this many, a way into the next region will do
SURVEYS_IN_REGION = 92  # after this many, the search ends at its first node in a region beside that one
MAX_SURVEYS = 128
DEAD_END_FACTOR = 32


class Ending(Enum):
    """Where a stretch of route ends."""

    AT_GOAL = auto()
    ON_THE_WAY = auto()
    ASTRAY = auto()  # the search gave out, and this is where it looked most promising
    SHUT_OFF = auto()  # as near as the unit can get
    NOWHERE = auto()  # it cannot move at all


@inlined
def _open_nodes(game: Game, body: Body, destination: Destination, parent: int, first: int) -> tuple[int, bool]:
    """Price the new nodes. Return the best that ends the search, or NOBODY; and whether any is in the next region."""
    search = game.search
    (from_x, from_y), end_key, onward = node_point(search, parent), CLOSED, False
    for number in range(first, search.node_count):
        x, y = node_point(search, number)
        region = region_at(game.terrain, x, y)
        cost = wide(search.cost[parent]) + (cost_between(from_x, from_y, x, y) << is_off_chain(body, region))
        key = key_of(cost + cost_between(x, y, destination.x, destination.y), number)
        search.parent[number], search.cost[number], search.key[number] = parent, cost, min(key, CLOSED)
        end_key = min(end_key, key) if is_reached(destination, x, y) else end_key
        onward |= is_onward(body, region)
    return NOBODY if end_key == CLOSED else number_in(end_key), onward


@inlined
def _search(game: Game, unit: Unit, destination: Destination) -> int:
    """Search from the end of the route so far. Return the node at which the path ends, or NOBODY if it gave out."""
    search, body = game.search, body_of(unit)
    begin_search(search, unit)
    number, surveys, found_next_region = 0, 0, False
    while number != NOBODY and surveys < MAX_SURVEYS:
        x, y = node_point(search, number)
        quadrants = look_around(game, unit, destination, x, y)
        settles = found_next_region and (surveys >= SURVEYS_FOR_GOAL or not destination.final)
        if quadrants and (settles or surveys >= SURVEYS_IN_REGION):
            if is_onward(body, region_at(game.terrain, x, y)):
                return number
            if is_beside_chain(game.terrain, body, region_at(game.terrain, x, y)):
                break
        elif quadrants:
            first = search.node_count
            survey(game, unit, destination, x, y, quadrants)
            end, onward = _open_nodes(game, body, destination, number, first)
            if end != NOBODY:
                return end
            surveys, found_next_region = surveys + 1, found_next_region | onward
        number = take_best(search)
    return NOBODY


@compiled
def _promise(game: Game, body: Body, destination: Destination, number: int) -> int:
    """How poor an end a node makes for a search that gave out."""
    search = game.search
    x, y = node_point(search, number)
    region, remaining = region_at(game.terrain, x, y), cost_between(x, y, destination.x, destination.y)
    if region == region_at(game.terrain, body.goal_x, body.goal_y) or is_onward(body, region):
        return remaining + wide(search.cost[number]) // 2
    if is_beside_chain(game.terrain, body, region):
        return remaining * 3 // 2
    return remaining * (2 if region == body.region else 4)


@not_inlined
def _most_promising(game: Game, unit: Unit, destination: Destination) -> tuple[int, bool]:
    """The node to make for instead, and whether any has unexplored ground beyond it. Those that have are preferred."""
    search, best, lowest, any_leads_on = game.search, 0, WORST_COST, False
    for number in range(1, search.node_count):
        cost = _promise(game, body_of(unit), destination, number)
        if cost < lowest:
            x, y = node_point(search, number)
            leads_on = search.key[number] != CLOSED and look_around(game, unit, destination, x, y) != 0
            cost *= 1 if leads_on else DEAD_END_FACTOR
            any_leads_on |= leads_on
        if cost < lowest:
            best, lowest = number, cost
    return best, any_leads_on


@compiled
def _nearest_in_region(game: Game, body: Body, destination: Destination) -> int:
    search, best, nearest = game.search, 0, WORST_COST
    for number in range(search.node_count):
        x, y = node_point(search, number)
        remaining = cost_between(x, y, destination.x, destination.y)
        if region_at(game.terrain, x, y) == body.region and remaining < nearest:
            best, nearest = number, remaining
    return best


@inlined
def _first_way_to(search: Search, number: int) -> int:
    """The node from which this one's point was first reached as cheaply."""
    (x, y), cost, first, same = node_point(search, number), wide(search.cost[number]), -LANES, 0
    while not same:
        first += LANES
        is_here = (lanes_of(search.x, first) == x) & (lanes_of(search.y, first) == y)
        same = as_bits(is_here & (lanes_of(search.cost, first) <= cost))
    earliest = first + lowest_bit(same)
    return wide(search.parent[earliest]) if earliest else 0


@inlined
def _add_to_route(search: Search, route: Route, last: int) -> None:
    """Add the way to this node, or as much of it as a route holds."""
    first, count, number = route.count, route.count, last
    while number > 0:
        search.parent[number] = _first_way_to(search, number)
        count, number = count + 1, wide(search.parent[number])
    route.count, number = min(count, MAX_ROUTE), last
    route.end_x, route.end_y = node_point(search, last)
    for place in range(count - 1, first - 1, -1):
        if place < MAX_ROUTE:
            route.x[place], route.y[place] = node_point(search, number)
        number = wide(search.parent[number])


@not_inlined
def find_path(game: Game, unit: Unit, destination: Destination) -> Ending:
    """Carry the unit's route on towards the destination."""
    search, body, route = game.search, body_of(unit), route_of(unit)
    last = search_among_walls(game, unit, destination) if has_walls(game.terrain) else _search(game, unit, destination)
    ending = Ending.ON_THE_WAY
    if last == NOBODY:
        last, leads_on = _most_promising(game, unit, destination)
        if not (destination.final or leads_on):
            last, ending = _nearest_in_region(game, body, destination), Ending.SHUT_OFF
        else:
            ending = Ending.SHUT_OFF if destination.final and body.next_region == body.region else Ending.ASTRAY
        if has_walls(game.terrain) and destination.final:
            if leads_on and is_open_goal(game, unit, destination):
                ending = Ending.ASTRAY
            else:
                nearest = nearest_if_surrounded(game, unit, destination)
                last, ending = (last, ending) if nearest == NOBODY else (nearest, Ending.SHUT_OFF)
    _add_to_route(search, route, last)
    if destination.final and is_reached(destination, route.end_x, route.end_y):
        ending = Ending.AT_GOAL
    return ending if route.count else Ending.NOWHERE
