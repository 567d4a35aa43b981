"""The game's own integer measures of length and direction."""

from typing import NamedTuple

import numpy as np

from microvolve.compiler import compiled, either
from microvolve.engine.model.unit_types import FINE, Rectangle, UnitType
from microvolve.engine.view.world import Unit, World

FULL_TURN, HALF_TURN, QUARTER_TURN, EIGHTH_TURN = 256, 128, 64, 32
UP, RIGHT, DOWN, LEFT = 0, 64, 128, 192

_ANGLES = np.arange(FULL_TURN) * (2 * np.pi / FULL_TURN)
SINE = np.rint(np.sin(_ANGLES) * FINE).astype(np.int64)
COSINE = np.rint(np.cos(_ANGLES) * FINE).astype(np.int64)

# Whole headings above the horizontal, by slope in 256ths.
_TANGENTS = np.ceil(np.tan(_ANGLES[1:QUARTER_TURN]) * FINE - 1e-6)
_STEEPEST = int(_TANGENTS[-1]) + 1
_ELEVATION = np.searchsorted(_TANGENTS, np.arange(_STEEPEST + 1)).astype(np.int8)


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@compiled
def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


@compiled
def length(dx: int, dy: int) -> int:
    """The game's estimate of a vector's length: from 8% short, on diagonals, to 1% long.

    It is never less than the longer side, so a square of one radius holds all that lies within it.
    """
    long, short = max(abs(dx), abs(dy)), min(abs(dx), abs(dy))
    slanted = long - (long >> 4) - (long >> 6) + (3 * short >> 3) + (3 * short >> 8)
    return either(short <= long >> 2, long, slanted)


@compiled
def fine_length(dx: int, dy: int) -> int:
    """The `length` of a vector of whole pixels, in 256ths."""
    return length(dx * FINE, dy * FINE)


@compiled
def direction(dx: int, dy: int) -> int:
    """Written without branches: which way a unit is going cannot be predicted."""
    slope = min(np.uint64(abs(dy) * FINE) // np.uint64(max(abs(dx), 1)), np.uint64(_STEEPEST))
    elevation = max(int(_ELEVATION[slope]), QUARTER_TURN * (dx == 0))
    horizontal = RIGHT if dx >= 0 else LEFT
    return horizontal + elevation if (dx >= 0) == (dy > 0) else horizontal - elevation


@compiled
def turn_between(heading: int, wanted: int) -> int:
    """The shorter turn from one heading to another: -128 to 127, clockwise positive."""
    return (wanted - heading + HALF_TURN) % FULL_TURN - HALF_TURN


@compiled
def angle_between(heading: int, other: int) -> int:
    return abs(turn_between(heading, other))


@compiled
def turned(heading: int, wanted: int, rate: int) -> int:
    return (heading + clamp(turn_between(heading, wanted), -rate, rate)) % FULL_TURN


@compiled
def quadrant(heading: int) -> tuple[int, int]:
    """The signs of a heading's x and y. Neither is 0: right and down stand in for it."""
    return -1 if heading > DOWN else 1, -1 if heading < RIGHT or heading > LEFT else 1


@compiled
def along(heading: int, distance: int) -> tuple[int, int]:
    """The vector of this heading and length, rounded down."""
    heading %= FULL_TURN
    return int(SINE[heading]) * distance // FINE, -int(COSINE[heading]) * distance // FINE


@compiled
def bearing(unit: Unit, other: Unit) -> int:
    return direction(other.x - unit.x, other.y - unit.y)


@compiled
def gap(unit: Unit, other: Unit) -> int:
    """The distance between two units, edge to edge, by which weapon ranges are measured."""
    dx = max(unit.left - other.right, other.left - unit.right, 1) - 1
    dy = max(unit.top - other.bottom, other.top - unit.bottom, 1) - 1
    return length(dx, dy)


@compiled
def gap_to_point(unit: Unit, x: int, y: int) -> int:
    return length(max(unit.left - x, x - unit.right - 1, 0), max(unit.top - y, y - unit.bottom - 1, 0))


@compiled
def squared_distance(unit: Unit, other: Unit) -> int:
    """The square of the true distance between two centres."""
    dx, dy = other.x - unit.x, other.y - unit.y
    return dx * dx + dy * dy


@compiled
def box_of(unit: Unit) -> Box:
    return Box(unit.left, unit.top, unit.right, unit.bottom)


@compiled
def as_box(rectangle: Rectangle) -> Box:
    return Box(rectangle.left, rectangle.top, rectangle.right, rectangle.bottom)


@compiled
def map_box(world: World) -> Box:
    return Box(0, 0, world.width - 1, world.height - 1)


@compiled
def box_at(kind: UnitType, x: int, y: int) -> Box:
    return Box(x - kind.left, y - kind.up, x + kind.right, y + kind.down)


@compiled
def box_moved(unit: Unit, x: int, y: int) -> Box:
    """The unit's box, were its centre at (x, y)."""
    dx, dy = x - unit.x, y - unit.y
    return Box(unit.left + dx, unit.top + dy, unit.right + dx, unit.bottom + dy)


@compiled
def square(x: int, y: int, radius: int) -> Box:
    return Box(x - radius, y - radius, x + radius, y + radius)


@compiled
def widened(box: Box, margin: int) -> Box:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


@compiled
def overlap(box: Box, other: Box) -> bool:
    across = (box.left <= other.right) & (box.right >= other.left)
    return across & (box.top <= other.bottom) & (box.bottom >= other.top)


@compiled
def encloses(box: Box, other: Box) -> bool:
    across = (box.left <= other.left) & (other.right <= box.right)
    return across & (box.top <= other.top) & (other.bottom <= box.bottom)


@compiled
def nearest_in(box: Box, x: int, y: int) -> tuple[int, int]:
    return clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)


@compiled
def contains(box: Box, x: int, y: int) -> bool:
    return overlap(box, Box(x, y, x, y))


@compiled
def inside(box: Box, x: int, y: int) -> bool:
    return (box.left < x) & (x < box.right) & (box.top < y) & (y < box.bottom)


@compiled
def exclusion(kind: UnitType, box: Box) -> Box:
    """An obstacle grown by a unit's own box. The unit's centre may lie on its outline, but not inside it."""
    left, top = box.left - kind.right - 1, box.top - kind.down - 1
    return Box(left, top, box.right + kind.left + 1, box.bottom + kind.up + 1)


@compiled
def put(world: World, unit: Unit, x: int, y: int) -> None:
    """Set a unit's centre and box. The spatial index is the caller's to update."""
    unit.x, unit.y = x, y
    unit.left, unit.top, unit.right, unit.bottom = box_at(world.types[unit.type], x, y)
