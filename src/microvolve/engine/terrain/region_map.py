"""The regions of a map with walls, and the ways between them."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Int32, Link, Record
from microvolve.engine.model.unit_types import Rectangle

# The game's long paths know only chains of open tiles. Where there is none, ours use a narrower pass, which units
# are sorted for by the 8 px cells that their narrower side takes.
BREADTHS = (4, 3, 2)
NO_REGION = NO_LANDMASS = -1


class Region(Record):
    x: int  # its centre
    y: int
    area: Rectangle  # round its tiles; as in the game, its right and bottom are just outside them
    first_border: int
    end_border: int
    # For each of BREADTHS, a number that the regions share between which such a unit can walk.
    landmass: Annotated[Array[int], len(BREADTHS)]


class Border(Record):
    """Where one region touches another."""

    region: int  # the other
    toll: int  # added to the length of a way through a narrow pass, so that any wider way is preferred


class RegionMap(Handle):
    by_cell: Link[Grid[Int32]]
    by_tile: Link[Grid[Int32]]  # an open one, if any of the tile's cells has one
    regions: Link[Array[Region]]  # the open ones first
    borders: Link[Array[Border]]
    distances: Link[Grid[int]]  # between open regions, from centre to centre along the shortest chain, in fine px
