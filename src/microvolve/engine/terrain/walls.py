"""Where a ground unit's box may be, and what it would meet on its way. Only this module reads the walls.

A wall is a rectangle: one that a scenario lists, an obstacle's box, or a face of a cliff. The map is divided into
square buckets, each with a list of the walls that reach into it.
"""

from microvolve.compiler import Array, Condition, Grid, Handle, Int8, Int32, Link, Record, compiled, inlined
from microvolve.engine.boxes import Boxes, add_box_if
from microvolve.engine.geometry import Box, as_box, encloses, exclusion, overlap
from microvolve.engine.lines import Line, straddles, swept_box
from microvolve.engine.model.unit_types import Rectangle, UnitType
from microvolve.engine.terrain.region_map import RegionMap
from microvolve.engine.view.map_view import MapView
from microvolve.scenario.ground.schema import CELL_PX

BUCKET_PX = 64
NOWHERE = Box(-1, -1, -1, -1)


class Listing(Record):
    """A wall in a bucket's list."""

    wall: Rectangle
    is_building: bool
    bucket_left: int
    bucket_top: int


class Terrain(Handle):
    """Its grids go by [row, column]."""

    bounds: Rectangle  # the whole map
    listings: Link[Array[Listing]]  # bucket by bucket, in reading order
    first_listings: Link[Grid[Int32]]  # by bucket, with a column more for where each row's end
    blocked_counts: Link[Grid[Int32]]  # how many cells above and to the left of each are not wholly free
    cliffs: Link[Grid[bool]]  # by 8 px cell
    sealed: Link[Grid[bool]]  # by 32 px tile: it has no walkable cell
    ways: RegionMap  # if there are walls
    uneven: bool  # it has more than one height, or cover
    heights: Link[Grid[Int8]]  # by cell
    tile_heights: Link[Grid[Int8]]
    cover: Link[Grid[bool]]  # by tile
    view: Link[MapView]


@Condition
def no_walls() -> bool:
    """The map has no walls."""
    return False


@inlined
def has_walls(terrain: Terrain) -> bool:
    return not no_walls() and len(terrain.listings) > 0


@inlined
def _on_map(terrain: Terrain, area: Box) -> Box:
    return Box(
        max(area.left, 0),
        max(area.top, 0),
        min(area.right, terrain.bounds.right),
        min(area.bottom, terrain.bounds.bottom),
    )


@inlined
def _may_hold_walls(terrain: Terrain, area: Box) -> bool:
    """The area must be on the map. The answer is False for most, at the cost of four look-ups."""
    if not has_walls(terrain):
        return False
    left, top, right, bottom = (
        area.left // CELL_PX,
        area.top // CELL_PX,
        area.right // CELL_PX + 1,
        area.bottom // CELL_PX + 1,
    )
    counts = terrain.blocked_counts
    return counts[bottom, right] - counts[top, right] != counts[bottom, left] - counts[top, left]


@inlined
def _listings(terrain: Terrain, area: Box, row: int) -> range:
    """The numbers of the listings of the buckets in one row that the area reaches into."""
    first, end = area.left // BUCKET_PX, area.right // BUCKET_PX + 1
    return range(terrain.first_listings[row, first], terrain.first_listings[row, end])


@compiled
def _overlaps_wall(terrain: Terrain, box: Box, buildings_count: bool) -> bool:
    for row in range(box.top // BUCKET_PX, box.bottom // BUCKET_PX + 1):
        for number in _listings(terrain, box, row):
            listing = terrain.listings[number]
            if overlap(box, as_box(listing.wall)) & (buildings_count | (not listing.is_building)):
                return True
    return terrain.cliffs[box.top // CELL_PX, box.left // CELL_PX]  # it may be deep in one


@inlined
def touches_wall(terrain: Terrain, box: Box) -> bool:
    """The box must be on the map."""
    return _may_hold_walls(terrain, box) and _overlaps_wall(terrain, box, True)


@inlined
def touches_cliff(terrain: Terrain, box: Box) -> bool:
    """The same, for every wall but an obstacle."""
    return _may_hold_walls(terrain, box) and _overlaps_wall(terrain, box, False)


@inlined
def fits(terrain: Terrain, box: Box) -> bool:
    return encloses(as_box(terrain.bounds), box) and not touches_wall(terrain, box)


@inlined
def wall_between(terrain: Terrain, kind: UnitType, line: Line) -> bool:
    swept = _on_map(terrain, swept_box(kind, line))
    if _may_hold_walls(terrain, swept):
        for row in range(swept.top // BUCKET_PX, swept.bottom // BUCKET_PX + 1):
            for number in _listings(terrain, swept, row):
                listing = terrain.listings[number]
                if overlap(swept, as_box(listing.wall)) & straddles(line, exclusion(kind, as_box(listing.wall))):
                    return True
    return False


@inlined
def list_walls(terrain: Terrain, kind: UnitType, area: Box, boxes: Boxes) -> None:
    """Add to a list the exclusions of the walls that reach into an area, each from the first bucket where it does."""
    part = _on_map(terrain, area)
    if _may_hold_walls(terrain, part):
        for row in range(part.top // BUCKET_PX, part.bottom // BUCKET_PX + 1):
            for number in _listings(terrain, part, row):
                listing = terrain.listings[number]
                wall = as_box(listing.wall)
                is_first = (max(wall.left, part.left) >= listing.bucket_left) & (
                    max(wall.top, part.top) >= listing.bucket_top
                )
                add_box_if(boxes, exclusion(kind, wall), is_first & overlap(part, wall))


@compiled
def building_under(terrain: Terrain, box: Box) -> Box:
    """The box of an obstacle that this one, which must be on the map, overlaps. With none, it is NOWHERE."""
    if _may_hold_walls(terrain, box):
        for row in range(box.top // BUCKET_PX, box.bottom // BUCKET_PX + 1):
            for number in _listings(terrain, box, row):
                listing = terrain.listings[number]
                if listing.is_building and overlap(box, as_box(listing.wall)):
                    return as_box(listing.wall)
    return NOWHERE
