"""A unit's box going along a straight line, and how soon it meets another box."""

from typing import NamedTuple

from microvolve.compiler import inlined
from microvolve.engine.geometry import Box
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.world import MAX_UNITS

NORTH, EAST, SOUTH, WEST = range(4)

# A rank is lower for an obstacle that is met sooner, and holds its number too. So finding the first takes no branch.
OBSTACLE_NUMBERS = 2 * MAX_UNITS
MISSED = 1 << 60


class Line(NamedTuple):
    from_x: int
    from_y: int
    to_x: int
    to_y: int


@inlined
def swept_box(kind: UnitType, line: Line) -> Box:
    """All that the unit's box could cover on the way."""
    x, y, to_x, to_y = line
    return Box(min(x, to_x) - kind.left, min(y, to_y) - kind.up, max(x, to_x) + kind.right, max(y, to_y) + kind.down)


@inlined
def straddles(line: Line, box: Box) -> bool:
    """Whether the box has corners on both sides of the line, were that endless.

    The line meets an obstacle if that is in the swept area and its exclusion straddles the line.
    """
    x, y, to_x, to_y = line
    dx, dy = to_x - x, to_y - y
    off_centre = dx * (box.top + box.bottom - 2 * y) - dy * (box.left + box.right - 2 * x)
    return abs(off_centre) < abs(dx) * (box.bottom - box.top) + abs(dy) * (box.right - box.left)


@inlined
def entry(line: Line, box: Box) -> tuple[int, int]:
    """How soon the line comes level with the box's sides, and with its ends. The scale is the line's own."""
    to_side = max(box.left - line.from_x, line.from_x - box.right)
    to_end = max(box.top - line.from_y, line.from_y - box.bottom)
    return to_side * max(abs(line.to_y - line.from_y), 1), to_end * max(abs(line.to_x - line.from_x), 1)


@inlined
def rank_on_line(line: Line, box: Box, obstacle: int) -> int:
    to_side, to_end = entry(line, box)
    rank = max(to_side, to_end) * OBSTACLE_NUMBERS + obstacle
    return rank if straddles(line, box) else MISSED


@inlined
def front(box: Box, way: int) -> int:
    """How far the box reaches in one of the four directions."""
    if way % 2:
        return box.right if way == EAST else -box.left
    return box.bottom if way == SOUTH else -box.top


@inlined
def rear(box: Box, way: int) -> int:
    return -front(box, (way + 2) % 4)


@inlined
def stretched(box: Box, way: int, distance: int) -> Box:
    west, north = distance * (way == WEST), distance * (way == NORTH)
    east, south = distance * (way == EAST), distance * (way == SOUTH)
    return Box(box.left - west, box.top - north, box.right + east, box.bottom + south)
