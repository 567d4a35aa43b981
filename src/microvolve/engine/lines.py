"""A unit's box going along a straight line, and whether it meets another box."""

from typing import NamedTuple

from microvolve.compiler import inlined
from microvolve.engine.geometry import Box
from microvolve.engine.model.unit_types import UnitType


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
