"""What a controller knows of the map. It is the same for both sides, and never changes in a game."""

from microvolve.compiler import Array, Grid, Handle, Int8, Link, Record
from microvolve.scenario.ground.schema import CELL_PX

WALK_CELL_PX = CELL_PX
FREE, BUILDING, UNWALKABLE = range(3)


class Choke(Record):
    """A place where the ground narrows between two wider areas."""

    x: int
    y: int
    width: int


class MapView(Handle):
    occupation: Link[Grid[Int8]]  # by [row, column] of 8 px cell: FREE, BUILDING or UNWALKABLE
    heights: Link[Grid[Int8]]  # by [row, column] of 32 px tile: 0 to 2
    clearance: Link[Grid[Int8]]  # see `World`
    chokes: Link[Array[Choke]]
