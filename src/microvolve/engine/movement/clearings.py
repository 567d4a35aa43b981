"""The open ground round one node of the search, and the points that can be reached straight across it.

Routes are planned for a unit's centre, so obstacles are their exclusions. From a node, the search looks a hop along
each axis. In each quadrant it then takes two clearings, a wide rectangle and a tall one beyond that, and goes on from
their corners and from those of the obstacles that bound them. It does not look again at ground that it has explored.
"""

from typing import NamedTuple

import numpy as np

from microvolve.compiler import inlined, lowest_bit, without_lowest_bit
from microvolve.engine.box_index import boxes_near, index_box, words_in
from microvolve.engine.boxes import Boxes, add_box_if, box_number
from microvolve.engine.geometry import Box, box_moved, contains, inside, overlap, square, widened
from microvolve.engine.movement.destinations import HOP_PX, Destination
from microvolve.engine.movement.obstacles import exclusion_of
from microvolve.engine.movement.steering import roaming_area
from microvolve.engine.state.game import MAX_NODES, Game, Search
from microvolve.engine.terrain.walls import list_walls
from microvolve.engine.view.nearby import overlapping
from microvolve.engine.view.world import NOBODY, WORD_BITS, Unit

QUADRANTS = ((1, -1), (1, 1), (-1, 1), (-1, -1))  # the signs of x and y in each, clockwise from the upper right


def _open_quadrants(covered: int) -> int:
    """`covered` has a bit for each of the 3 by 3 pixels round a point. A quadrant is shut if its three all are."""
    corners = [1 << 4 + dx | 1 << 4 + 3 * dy | 1 << 4 + dx + 3 * dy for dx, dy in QUADRANTS]
    return sum((covered & corner != corner) << number for number, corner in enumerate(corners))


_OPEN_QUADRANTS = np.array([_open_quadrants(covered) for covered in range(1 << 9)], np.int8)
_WEST_PIXELS, _NORTH_PIXELS = 0b001001001, 0b000000111
_SIGNS = np.array(QUADRANTS)


class _Quadrant(NamedTuple):
    x: int
    y: int
    across: int  # 1 or -1
    down: int


class _Reach(NamedTuple):
    """How far the ground is free along a quadrant's two axes."""

    x: int
    y: int
    corner_x: int  # where the obstacle that ends the line along y comes to its own end
    corner_y: int


@inlined
def _list_obstacles(game: Game, unit: Unit, destination: Destination, x: int, y: int) -> None:
    """Those within a hop. The unit that is sought is one, even if it moves or flies."""
    obstacles, area, sought = game.search.obstacles, widened(box_moved(unit, x, y), HOP_PX + 1), destination.sought
    obstacles.count = 0
    for other in overlapping(game.world, game.scratch.avoided, area):
        add_box_if(obstacles, exclusion_of(game, unit, other), other.id != sought)
    in_sight = overlap(destination.box, square(x, y, HOP_PX)) & (not inside(destination.box, x, y))
    add_box_if(obstacles, destination.box, in_sight & (sought != NOBODY))
    list_walls(game.terrain, game.world.types[unit.type], area, obstacles)


@inlined
def _covered_by(boxes: Boxes, number: int, x: int, y: int, inset: int) -> np.int16:
    """Which of the 3 by 3 pixels round a point lie in a box. It works in 16 bits, so a loop takes eight at a time."""
    west, north = np.int16(x - 1 - inset), np.int16(y - 1 - inset)
    east, south = np.int16(x + 1 + inset), np.int16(y + 1 + inset)
    left, right = np.int16(boxes.left[number] - west), np.int16(east - boxes.right[number])
    top, bottom = np.int16(boxes.top[number] - north), np.int16(south - boxes.bottom[number])
    columns = (left <= 0) & (right <= 2) | ((left <= 1) & (right <= 1)) << 1 | ((left <= 2) & (right <= 0)) << 2
    rows = (top <= 0) & (bottom <= 2) | ((top <= 1) & (bottom <= 1)) << 3 | ((top <= 2) & (bottom <= 0)) << 6
    return np.int16(columns * rows)


@inlined
def _outside(area: Box, x: int, y: int) -> int:
    """The same for the pixels beyond the rim of an area that holds the point."""
    sides = _WEST_PIXELS * (x <= area.left) | _WEST_PIXELS * (x >= area.right) << 2
    return sides | _NORTH_PIXELS * (y <= area.top) | _NORTH_PIXELS * (y >= area.bottom) << 6


@inlined
def explored_round(game: Game, unit: Unit, x: int, y: int) -> int:
    """The pixels round a point that are explored, or off the unit's ground."""
    explored, covered = game.search.explored, _outside(roaming_area(game, unit), x, y)
    for word in range(words_in(explored)):
        near = boxes_near(explored, word, x, y)
        while near:
            covered |= int(_covered_by(explored.boxes, word * WORD_BITS + lowest_bit(near), x, y, 0))
            near = without_lowest_bit(near)
    return covered


@inlined
def blocked_round(search: Search, x: int, y: int) -> int:
    """The pixels round a point that are inside the obstacles last listed."""
    covered = np.int16(0)
    for number in range(search.obstacles.count):
        covered = np.int16(covered | _covered_by(search.obstacles, number, x, y, 1))
    return int(covered)


@inlined
def is_shut(covered: int) -> bool:
    return bool(_OPEN_QUADRANTS[covered] == 0)


@inlined
def look_around(game: Game, unit: Unit, destination: Destination, x: int, y: int) -> int:
    """Return a bit for each quadrant round a point that has ground to explore. If there is any, list the obstacles."""
    covered = explored_round(game, unit, x, y)
    if is_shut(covered):
        return 0
    _list_obstacles(game, unit, destination, x, y)
    return int(_OPEN_QUADRANTS[covered | blocked_round(game.search, x, y)])


@inlined
def _seen_from(quadrant: _Quadrant, box: Box) -> Box:
    """The box as it would lie if the quadrant were the lower right one of the origin."""
    x, y, across, down = quadrant
    left, right = (box.left - x, box.right - x) if across > 0 else (x - box.right, x - box.left)
    top, bottom = (box.top - y, box.bottom - y) if down > 0 else (y - box.bottom, y - box.top)
    return Box(left, top, right, bottom)


@inlined
def _add_node_if(search: Search, quadrant: _Quadrant, dx: int, dy: int, wanted: bool) -> None:
    number = search.node_count
    search.x[number], search.y[number] = quadrant.x + quadrant.across * dx, quadrant.y + quadrant.down * dy
    search.node_count = min(number + (wanted & (dx | dy != 0)), MAX_NODES - 1)


@inlined
def _add_clearing(search: Search, destination: Destination, quadrant: _Quadrant, clearing: Box) -> None:
    x, y, across, down = quadrant
    far_x, near_y, far_y = x + across * clearing.right, y + down * clearing.top, y + down * clearing.bottom
    box = Box(min(x, far_x), min(near_y, far_y), max(x, far_x), max(near_y, far_y))
    index_box(search.explored, box)
    in_view = contains(box, destination.x, destination.y)
    _add_node_if(search, quadrant, across * (destination.x - x), down * (destination.y - y), in_view)


@inlined
def _look_along_axes(search: Search, quadrant: _Quadrant, area: Box) -> _Reach:
    """This also lists the obstacles that reach into the quadrant, as seen from it."""
    limit = _seen_from(quadrant, area)
    x, y, corner_x, corner_y = min(limit.right, HOP_PX), min(limit.bottom, HOP_PX), HOP_PX, HOP_PX
    search.ahead.count = 0
    for number in range(search.obstacles.count):
        box = _seen_from(quadrant, box_number(search.obstacles, number))
        is_ahead = (box.right > 0) & (box.bottom > 0)
        add_box_if(search.ahead, box, is_ahead)
        x, corner_y = (box.left, box.bottom) if is_ahead & (box.top < 0) & (box.left <= x) else (x, corner_y)
        y, corner_x = (box.top, box.right) if is_ahead & (box.left < 0) & (box.top <= y) else (y, corner_x)
    return _Reach(x, y, corner_x, corner_y)


@inlined
def _wide_clearing(search: Search, destination: Destination, quadrant: _Quadrant, reach: _Reach) -> tuple[int, int]:
    """Take all of the width that the axis has. Return how much of that goes on beyond it, and its height."""
    ahead, width, height = search.ahead, reach.x, min(reach.y, reach.corner_y)
    for number in range(ahead.count):
        box = box_number(ahead, number)
        height = min(height, box.top) if box.left < reach.x else height
    _add_node_if(search, quadrant, reach.x, height, height > 0)
    for number in range(ahead.count):
        box = box_number(ahead, number)
        if (box.top == height) & (box.left < reach.x):
            width = min(width, max(box.left, 0))
            _add_node_if(search, quadrant, box.left, height, box.left >= 0)
            _add_node_if(search, quadrant, box.right, height, box.right < reach.x)
    _add_clearing(search, destination, quadrant, Box(0, 0, reach.x, height))
    return width, height


@inlined
def _tall_clearing(search: Search, destination: Destination, quadrant: _Quadrant, room: Box) -> None:
    """Take all of the room's height, and as much of its width as is free."""
    ahead, width = search.ahead, room.right
    for number in range(ahead.count):
        box = box_number(ahead, number)
        width = min(width, box.left) if (box.top < room.bottom) & (box.bottom > room.top) else width
    _add_node_if(search, quadrant, width, room.bottom, width > 0)
    for number in range(ahead.count):
        box = box_number(ahead, number)
        if (box.left == width) & (box.top < room.bottom) & (box.bottom > room.top):
            _add_node_if(search, quadrant, width, box.top, box.top > room.top)
            _add_node_if(search, quadrant, width, box.bottom, box.bottom < room.bottom)
    _add_clearing(search, destination, quadrant, Box(0, room.top, width, room.bottom))


@inlined
def survey(game: Game, unit: Unit, destination: Destination, x: int, y: int, quadrants: int) -> None:
    """After `look_around`: add the nodes that follow this point, and count the ground between as explored."""
    search, remaining = game.search, quadrants
    while remaining:
        number, done = lowest_bit(remaining), quadrants & ~remaining
        remaining = without_lowest_bit(remaining)
        quadrant = _Quadrant(x, y, int(_SIGNS[number, 0]), int(_SIGNS[number, 1]))
        reach = _look_along_axes(search, quadrant, roaming_area(game, unit))
        # Each half of an axis is shared by two quadrants.
        _add_node_if(search, quadrant, 0, reach.y, done >> 3 - number & 1 == 0)
        _add_node_if(search, quadrant, reach.x, 0, done >> (number ^ 1) & 1 == 0)
        width, height = _wide_clearing(search, destination, quadrant, reach) if reach.x > 0 else (0, 0)
        if height < reach.y:
            _tall_clearing(search, destination, quadrant, Box(0, height, min(width, reach.corner_x), reach.y))
