"""The nodes of the short-range search: their places, their costs, and whose turn it is."""

from microvolve.compiler import LANES, inlined, lane_numbers, lanes_of, least, lesser, only
from microvolve.engine.box_index import empty_index
from microvolve.engine.geometry import fine_length
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.state.game import MAX_NODES, Search
from microvolve.engine.state.private import route_of
from microvolve.engine.view.world import NOBODY, Unit

COST_SCALE = 16  # costs are in 16ths of a pixel, so that a key has room for the node's number too
WORST_COST = 16384 * COST_SCALE
CLOSED = 2**31 - 1  # the key of a node that has had its turn


@inlined
def wide(value: int) -> int:
    return int(value)


@inlined
def node_point(search: Search, number: int) -> tuple[int, int]:
    return wide(search.x[number]), wide(search.y[number])


@inlined
def cost_between(x: int, y: int, to_x: int, to_y: int) -> int:
    return fine_length(to_x - x, to_y - y) // (FINE // COST_SCALE)


@inlined
def key_of(promise: int, number: int) -> int:
    """Of two nodes that promise the same, the newer comes first. That is common, as length ignores slight slants."""
    return promise * MAX_NODES + MAX_NODES - 1 - number


@inlined
def number_in(key: int) -> int:
    return MAX_NODES - 1 - key % MAX_NODES


@inlined
def take_best(search: Search) -> int:
    """Close the open node that promises the shortest way, and return it or NOBODY. They are too few for a heap."""
    last = search.node_count // LANES * LANES
    keys = only(lane_numbers() < search.node_count - last, lanes_of(search.key, last), CLOSED)
    for first in range(0, last, LANES):
        keys = lesser(keys, lanes_of(search.key, first))
    best = least(keys)
    number = number_in(best)
    search.key[number] = CLOSED
    return NOBODY if best == CLOSED else number


@inlined
def begin_search(search: Search, unit: Unit) -> None:
    """The first node is the end of the unit's route so far."""
    route = route_of(unit)
    search.node_count, search.cost[0], search.key[0] = 1, 0, CLOSED
    empty_index(search.explored)
    search.x[0], search.y[0] = unit.x, unit.y
    if route.count:
        search.x[0], search.y[0] = route.x[route.count - 1], route.y[route.count - 1]
