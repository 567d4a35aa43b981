"""The open ground round one node of the search, and the points that can be reached straight across it.

Routes are planned for a unit's centre, so obstacles are their exclusions. From a node, the search looks a hop along
each axis. In each quadrant it then takes two clearings, a wide rectangle and a tall one beyond that, and goes on from
their corners and from those of the obstacles that bound them. It does not look again at ground that it has explored.
"""

from typing import NamedTuple

import numpy as np

from microvolve.compiler import (
    LANES,
    Lanes,
    Mask,
    as_bits,
    either,
    greater,
    inlined,
    lane_numbers,
    least,
    lesser,
    lowest_bit,
    only,
    union,
    without_lowest_bit,
)
from microvolve.engine.box_index import blocks_near
from microvolve.engine.boxes import Block, Boxes, add_box_if, block_at, box_number, listed_from, put_block
from microvolve.engine.geometry import Box, box_moved, contains, inside, overlap, square, widened
from microvolve.engine.movement.destinations import HOP_PX, Destination
from microvolve.engine.movement.obstacles import exclusion_of
from microvolve.engine.movement.steering import roaming_area
from microvolve.engine.state.game import MAX_NODES, Game, Search
from microvolve.engine.terrain.walls import list_walls
from microvolve.engine.view.nearby import overlapping
from microvolve.engine.view.world import NOBODY, Unit

QUADRANTS = ((1, -1), (1, 1), (-1, 1), (-1, -1))  # the signs of x and y in each, clockwise from the upper right


def _open_quadrants(covered: int) -> int:
    """`covered` has a bit for each of the 3 by 3 pixels round a point. A quadrant is shut if its three all are."""
    corners = [1 << 4 + dx | 1 << 4 + 3 * dy | 1 << 4 + dx + 3 * dy for dx, dy in QUADRANTS]
    return sum((covered & corner != corner) << number for number, corner in enumerate(corners))


_OPEN_QUADRANTS = np.array([_open_quadrants(covered) for covered in range(1 << 9)], np.int8)
_WEST_PIXELS, _NORTH_PIXELS = 0b001001001, 0b000000111
FAR = 1 << 14  # beyond any map
_ABOVE_A_HOP = 2 * HOP_PX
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
def _trimmed(pixels: int, bits_apart: int, before: Lanes, after: Lanes) -> Lanes:
    """What is left of a line of three pixels when so many are cut off at each end."""
    first, last = lesser(greater(before, 0), 3), lesser(greater(after, 0), 3)
    left: Lanes = pixels << bits_apart * first & pixels >> bits_apart * last
    return left


@inlined
def _covered_by(boxes: Boxes, first: int, x: int, y: int, inset: int) -> int:
    """Which of the 3 by 3 pixels round a point lie in a block of boxes."""
    block, rim = block_at(boxes, first), square(x, y, 1 + inset)
    columns = _trimmed(_NORTH_PIXELS, 1, block.left - rim.left, rim.right - block.right)
    rows = _trimmed(_WEST_PIXELS, 3, block.top - rim.top, rim.bottom - block.bottom)
    return union(only(listed_from(boxes, first), columns * rows, 0))


@inlined
def _outside(area: Box, x: int, y: int) -> int:
    """The same for the pixels beyond the rim of an area that holds the point."""
    sides = _WEST_PIXELS * (x <= area.left) | _WEST_PIXELS * (x >= area.right) << 2
    return sides | _NORTH_PIXELS * (y <= area.top) | _NORTH_PIXELS * (y >= area.bottom) << 6


@inlined
def explored_round(game: Game, unit: Unit, x: int, y: int) -> int:
    """The pixels round a point that are explored, or off the unit's ground."""
    explored, covered = game.search.explored, _outside(roaming_area(game, unit), x, y)
    blocks = blocks_near(explored, x, y)
    while blocks:
        covered |= _covered_by(explored.boxes, lowest_bit(blocks) * LANES, x, y, 0)
        blocks = without_lowest_bit(blocks)
    return covered


@inlined
def blocked_round(search: Search, x: int, y: int) -> int:
    """The pixels round a point that are inside the obstacles last listed."""
    covered = 0
    for first in range(0, search.obstacles.count, LANES):
        covered |= _covered_by(search.obstacles, first, x, y, 1)
    return covered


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
def _seen_from(quadrant: _Quadrant, boxes: Boxes, first: int) -> Block:
    """A block as it would lie if the quadrant were the lower right one of the origin. Boxes behind it go far away."""
    (x, y, across, down), block = quadrant, block_at(boxes, first)
    west, east = (block.left - x) * across, (block.right - x) * across
    north, south = (block.top - y) * down, (block.bottom - y) * down
    right, bottom = greater(west, east), greater(north, south)
    is_ahead = listed_from(boxes, first) & (right > 0) & (bottom > 0)
    return Block(only(is_ahead, lesser(west, east), FAR), only(is_ahead, lesser(north, south), FAR), right, bottom)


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
    add_box_if(search.explored.boxes, box, True)
    in_view = contains(box, destination.x, destination.y)
    _add_node_if(search, quadrant, across * (destination.x - x), down * (destination.y - y), in_view)


@inlined
def _cut_short(edges: Lanes, ends: Lanes, reach: int, corner: int) -> tuple[int, int]:
    """How far an axis is free of these edges too, and where the last box that stops it comes to its own end."""
    nearest, last_first = least(edges), lesser(ends, HOP_PX) - lane_numbers() * _ABOVE_A_HOP
    end = least(only(edges == nearest, last_first, FAR)) % _ABOVE_A_HOP
    return min(nearest, reach), either(nearest <= reach, end, corner)


@inlined
def _look_along_axes(search: Search, quadrant: _Quadrant, area: Box) -> _Reach:
    """This also lists the obstacles as seen from the quadrant, in whole blocks."""
    x = min(either(quadrant.across > 0, area.right - quadrant.x, quadrant.x - area.left), HOP_PX)
    y = min(either(quadrant.down > 0, area.bottom - quadrant.y, quadrant.y - area.top), HOP_PX)
    ahead, corner_x, corner_y = search.ahead, HOP_PX, HOP_PX
    ahead.count = search.obstacles.count
    for first in range(0, ahead.count, LANES):
        block = _seen_from(quadrant, search.obstacles, first)
        put_block(ahead, first, block)
        x, corner_y = _cut_short(only(block.top < 0, block.left, FAR), block.bottom, x, corner_y)
        y, corner_x = _cut_short(only(block.left < 0, block.top, FAR), block.right, y, corner_x)
    return _Reach(x, y, corner_x, corner_y)


@inlined
def _wide_clearing(search: Search, destination: Destination, quadrant: _Quadrant, reach: _Reach) -> tuple[int, int]:
    """Take all of the width that the axis has. Return how much of that goes on beyond it, and its height."""
    ahead, width, height = search.ahead, reach.x, min(reach.y, reach.corner_y)
    for first in range(0, ahead.count, LANES):
        block = block_at(ahead, first)
        height = min(height, least(only(block.left < reach.x, block.top, FAR)))
    _add_node_if(search, quadrant, reach.x, height, height > 0)
    for first in range(0, ahead.count, LANES):
        block = block_at(ahead, first)
        bounding = as_bits((block.top == height) & (block.left < reach.x))
        while bounding:
            box, bounding = box_number(ahead, first + lowest_bit(bounding)), without_lowest_bit(bounding)
            width = min(width, max(box.left, 0))
            _add_node_if(search, quadrant, box.left, height, box.left >= 0)
            _add_node_if(search, quadrant, box.right, height, box.right < reach.x)
    _add_clearing(search, destination, quadrant, Box(0, 0, reach.x, height))
    return width, height


@inlined
def _is_level_with(block: Block, room: Box) -> Mask:
    return (block.top < room.bottom) & (block.bottom > room.top)


@inlined
def _tall_clearing(search: Search, destination: Destination, quadrant: _Quadrant, room: Box) -> None:
    """Take all of the room's height, and as much of its width as is free."""
    ahead, width = search.ahead, room.right
    for first in range(0, ahead.count, LANES):
        block = block_at(ahead, first)
        width = min(width, least(only(_is_level_with(block, room), block.left, FAR)))
    _add_node_if(search, quadrant, width, room.bottom, width > 0)
    for first in range(0, ahead.count, LANES):
        block = block_at(ahead, first)
        bounding = as_bits((block.left == width) & _is_level_with(block, room))
        while bounding:
            box, bounding = box_number(ahead, first + lowest_bit(bounding)), without_lowest_bit(bounding)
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
