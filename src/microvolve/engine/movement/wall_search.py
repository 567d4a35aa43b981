"""The short-range search on a map with walls, where its budget is counted in nodes, as the game counts it.

On open ground a survey finds about two nodes, and `paths.py` counts surveys. Along a cliff it finds anything from
none to a dozen.
"""

from microvolve.compiler import inlined, not_inlined
from microvolve.engine.geometry import box_at, square
from microvolve.engine.movement.clearings import blocked_round, explored_round, is_shut, look_around, survey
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
from microvolve.engine.state.game import NODE_SLOTS, Game, Search
from microvolve.engine.state.private import body_of
from microvolve.engine.terrain.chains import can_reach, journey_of
from microvolve.engine.terrain.regions import is_beside_chain, is_off_chain, is_onward, region_at
from microvolve.engine.terrain.walls import fits
from microvolve.engine.view.nearby import first_other
from microvolve.engine.view.world import NOBODY, Unit

NODES_FOR_GOAL = 150  # after this many, an open node in the next region will do
NODES_IN_REGION = 200  # after this many, an open node in a region beside that one ends the search
MOST_NODES = 250
QUIET_PX = 128
SLOTS_A_ROW = 1237


@inlined
def _slot(x: int, y: int) -> int:
    return (x + SLOTS_A_ROW * y) % NODE_SLOTS


@inlined
def _find_node(search: Search, count: int, x: int, y: int) -> int:
    """The node at a point, among the first so many, or NOBODY.

    Each writes its number in its slot, so what an earlier search left there never matches. Should a later node take
    the slot, the point is only kept twice.
    """
    number = wide(search.by_place[_slot(x, y)])
    return number if (number < count) & (search.x[number] == x) & (search.y[number] == y) else NOBODY


@inlined
def _keep_nodes(game: Game, unit: Unit, destination: Destination, parent: int, first: int) -> tuple[int, int, int, int]:
    """Price a survey's nodes, and drop those that are known or lie on explored ground.

    Return the best that ends the search, or NOBODY; and how many were opened in all, in the next region and beside it.
    """
    search, kept, end_key, opened, onward, beside = game.search, first, CLOSED, 0, 0, 0
    body, (from_x, from_y) = body_of(unit), node_point(search, parent)
    for found in range(first, search.node_count):
        x, y = node_point(search, found)
        region, number = region_at(game.terrain, x, y), _find_node(search, kept, x, y)
        cost = wide(search.cost[parent]) + (cost_between(from_x, from_y, x, y) << is_off_chain(body, region))
        if number != NOBODY and cost >= search.cost[number]:
            continue
        is_end, explored = is_reached(destination, x, y), explored_round(game, unit, x, y)
        if not is_end and is_shut(explored):
            continue
        if number == NOBODY:
            number, kept, is_open = kept, kept + 1, is_end or not is_shut(explored | blocked_round(search, x, y))
            search.x[number], search.y[number], search.by_place[_slot(x, y)] = x, y, number
            opened += is_open
            onward += is_open & is_onward(body, region)
            beside += is_open and is_beside_chain(game.terrain, body, region)
        else:
            is_open = search.key[number] != CLOSED
        key = key_of(cost + cost_between(x, y, destination.x, destination.y), number)
        search.parent[number], search.cost[number] = parent, cost
        search.key[number] = min(key, CLOSED) if is_open else CLOSED
        end_key = min(end_key, key) if is_end else end_key
    search.node_count = kept
    return NOBODY if end_key == CLOSED else number_in(end_key), opened, onward, beside


@inlined
def search_among_walls(game: Game, unit: Unit, destination: Destination) -> int:
    """Search from the end of the route so far. Return the node at which the path ends, or NOBODY if it gave out."""
    search, body = game.search, body_of(unit)
    begin_search(search, unit)
    search.by_place[_slot(*node_point(search, 0))] = 0
    number, nodes, onward, beside, tired = 0, 1, 0, 0, False
    while number != NOBODY and (nodes < MOST_NODES or onward > 0):
        x, y = node_point(search, number)
        tired |= onward > 0 and (nodes >= NODES_FOR_GOAL or not destination.final)
        tired |= beside > 0 and nodes >= NODES_IN_REGION
        if number:
            region = region_at(game.terrain, x, y)
            is_next, is_beside = is_onward(body, region), is_beside_chain(game.terrain, body, region)
            if tired and (is_next or is_beside):
                return number if is_next else NOBODY
            onward, beside = onward - is_next, beside - is_beside
        quadrants = 0 if tired else look_around(game, unit, destination, x, y)
        if quadrants:
            first = search.node_count
            survey(game, unit, destination, x, y, quadrants)
            end, opened, more_onward, more_beside = _keep_nodes(game, unit, destination, number, first)
            if end != NOBODY:
                return end
            nodes, onward, beside = nodes + opened, onward + more_onward, beside + more_beside
        number = take_best(search)
    return NOBODY


@inlined
def _has_node_in(game: Game, region: int) -> bool:
    for number in range(1, game.search.node_count):
        if region_at(game.terrain, *node_point(game.search, number)) == region:
            return True
    return False


@not_inlined
def nearest_if_surrounded(game: Game, unit: Unit, destination: Destination) -> int:
    """After a search for the goal gave out: the nearest node, if the goal seems shut off, or else NOBODY.

    It seems so if the search has been into every region round the one that it was making for, and little is left open
    in the goal's own.
    """
    search, ways, body = game.search, game.terrain.ways, body_of(unit)
    last = region_at(game.terrain, body.goal_x, body.goal_y)
    middle = ways.regions[body.next_region]
    for border in ways.borders[middle.first_border : middle.end_border]:
        if (
            border.toll == 0
            and is_beside_chain(game.terrain, body, border.region)
            and not _has_node_in(game, border.region)
        ):
            return NOBODY
    best, nearest, unsure = 0, WORST_COST, 0
    for number in range(search.node_count):
        x, y = node_point(search, number)
        region, remaining = region_at(game.terrain, x, y), cost_between(x, y, destination.x, destination.y)
        unsure += 2 * (
            region == last and search.key[number] != CLOSED and not is_shut(explored_round(game, unit, x, y))
        )
        unsure -= is_beside_chain(game.terrain, body, region)
        if remaining < nearest:
            best, nearest = number, remaining
    return best if unsure <= 0 else NOBODY


@not_inlined
def is_open_goal(game: Game, unit: Unit, destination: Destination) -> bool:
    """Whether the goal is free ground that the unit can walk to, with nobody standing near it.

    The game gives up on such a goal too if its search does. Here the unit goes on and tries again.
    """
    terrain, kind, x, y = game.terrain, game.world.types[unit.type], destination.x, destination.y
    if destination.sought != NOBODY or not fits(terrain, box_at(kind, x, y)):
        return False
    is_quiet = first_other(game.world, game.scratch.avoided, square(x, y, QUIET_PX), unit.id) == NOBODY
    return is_quiet and can_reach(terrain.ways, journey_of(kind, x, y), body_of(unit).region)
