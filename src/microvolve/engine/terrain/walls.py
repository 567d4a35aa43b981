"""Where a ground unit's box may be, and what it would meet on its way. Only this module reads the walls."""

from microvolve.compiler import Array, Condition, Grid, Handle, Int8, Link, compiled, inlined
from microvolve.engine.boxes import Boxes, add_box_if
from microvolve.engine.geometry import Box, as_box, box_at, encloses, exclusion, length, overlap
from microvolve.engine.lines import Line, straddles, swept_box
from microvolve.engine.model.unit_types import Rectangle, UnitType
from microvolve.engine.view.map_view import MapView
from microvolve.engine.view.world import Unit


class Terrain(Handle):
    field: Rectangle  # the ground inside the border
    walls: Link[Array[Rectangle]]
    uneven: bool  # it has more than one height, or cover
    heights: Link[Grid[Int8]]  # by [row, column] of 8 px cell
    tile_heights: Link[Grid[Int8]]  # these two by 32 px tile
    cover: Link[Grid[bool]]
    view: Link[MapView]


@Condition
def no_walls() -> bool:
    """The map has no walls."""
    return False


@inlined
def wall_count(terrain: Terrain) -> int:
    return 0 if no_walls() else len(terrain.walls)


@compiled
def wall_box(terrain: Terrain, wall: int) -> Box:
    return as_box(terrain.walls[wall])


@compiled
def touches_wall(terrain: Terrain, box: Box) -> bool:
    for wall in range(wall_count(terrain)):
        if overlap(box, as_box(terrain.walls[wall])):
            return True
    return False


@inlined
def fits(terrain: Terrain, box: Box) -> bool:
    return encloses(as_box(terrain.field), box) and not touches_wall(terrain, box)


@inlined
def wall_between(terrain: Terrain, kind: UnitType, line: Line) -> bool:
    swept = swept_box(kind, line)
    for wall in range(wall_count(terrain)):
        box = as_box(terrain.walls[wall])
        if overlap(swept, box) & straddles(line, exclusion(kind, box)):
            return True
    return False


@inlined
def list_walls(terrain: Terrain, kind: UnitType, area: Box, boxes: Boxes) -> None:
    """Add to a list the exclusions of the walls that reach into an area."""
    for wall in range(wall_count(terrain)):
        box = as_box(terrain.walls[wall])
        add_box_if(boxes, exclusion(kind, box), overlap(area, box))


@compiled
def nearest_open_ground(terrain: Terrain, kind: UnitType, unit: Unit, x: int, y: int) -> tuple[int, int]:
    """The point itself if the unit fits there, or else the nearest at which it does along a wall's face."""
    if fits(terrain, box_at(kind, x, y)):
        return x, y
    best_x, best_y = unit.x, unit.y
    for wall in range(wall_count(terrain)):
        box = exclusion(kind, as_box(terrain.walls[wall]))
        for other_x, other_y in ((box.left, y), (box.right, y), (x, box.top), (x, box.bottom)):
            nearer = length(other_x - x, other_y - y) < length(best_x - x, best_y - y)
            if nearer and fits(terrain, box_at(kind, other_x, other_y)):
                best_x, best_y = other_x, other_y
    return best_x, best_y
