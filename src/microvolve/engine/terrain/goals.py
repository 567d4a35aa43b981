"""What the game makes of a goal at which a unit does not fit."""

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.geometry import as_box, box_at, contains, encloses, nearest_in
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.terrain.chains import cell_region, journey_of, last_region
from microvolve.engine.terrain.walls import Terrain, has_walls, touches_cliff
from microvolve.engine.view.world import Unit
from microvolve.scenario.ground.schema import CELL_PX, TILE_PX

SHIFT_RINGS, TILE_RINGS = 4, 7  # how far the two searches go, in cells and in tiles


@compiled
def _on_ring(ring: int, place: int) -> tuple[int, int]:
    """The offsets of a square ring's places, clockwise from the top left."""
    side, along = place // max(2 * ring, 1), place % max(2 * ring, 1) - ring
    dx, dy = (ring, along) if side % 2 else (along, -ring)
    return (dx, dy) if side < 2 else (-dx, -dy)


@compiled
def _is_unsealed(terrain: Terrain, kind: UnitType, x: int, y: int) -> bool:
    box = box_at(kind, x, y)
    if not encloses(as_box(terrain.bounds), box):
        return False
    for row in range(box.top // TILE_PX, box.bottom // TILE_PX + 1):
        for column in range(box.left // TILE_PX, box.right // TILE_PX + 1):
            if terrain.sealed[row, column]:
                return False
    return True


@compiled
def shifted_goal(terrain: Terrain, kind: UnitType, x: int, y: int) -> tuple[int, int]:
    """A goal is shifted a little if that takes the unit's box off every tile that has no walkable cell."""
    if has_walls(terrain) and touches_cliff(terrain, box_at(kind, x, y)):
        for ring in range(SHIFT_RINGS + 1):
            for place in range(max(8 * ring, 1)):
                dx, dy = _on_ring(ring, place)
                if _is_unsealed(terrain, kind, x + CELL_PX * dx, y + CELL_PX * dy):
                    return x + CELL_PX * dx, y + CELL_PX * dy
    return x, y


@compiled
def _tile_of_region(terrain: Terrain, number: int, x: int, y: int) -> tuple[int, int]:
    """The middle of one of a region's tiles, near a point."""
    region = terrain.ways.regions[number]
    x, y = nearest_in(as_box(region.area), x, y)
    for ring in range(TILE_RINGS + 1):
        for place in range(max(8 * ring, 1)):
            dx, dy = _on_ring(ring, place)
            column, row = x // TILE_PX + dx, y // TILE_PX + dy
            on_map = contains(as_box(terrain.bounds), column * TILE_PX, row * TILE_PX)
            if on_map and terrain.ways.by_tile[row, column] == number:
                return column * TILE_PX + TILE_PX // 2, row * TILE_PX + TILE_PX // 2
    return region.x, region.y


@not_inlined
def _point_off_cliffs(terrain: Terrain, kind: UnitType, unit: Unit, x: int, y: int) -> tuple[int, int]:
    inner_x, inner_y = nearest_in(as_box(kind.area), x, y)
    if not touches_cliff(terrain, box_at(kind, inner_x, inner_y)):
        return x, y
    ways, journey = terrain.ways, journey_of(kind, inner_x, inner_y)
    last = last_region(ways, journey, cell_region(ways, unit.x, unit.y), unit.x, unit.y)
    x, y = nearest_in(as_box(kind.area), *_tile_of_region(terrain, last, inner_x, inner_y))
    return shifted_goal(terrain, kind, x, y)


@inlined
def commanded_point(terrain: Terrain, kind: UnitType, unit: Unit, x: int, y: int) -> tuple[int, int]:
    """Where a player's command sends a unit: off cliffs and walls, to the nearest region that it can reach."""
    return _point_off_cliffs(terrain, kind, unit, x, y) if has_walls(terrain) and not kind.flyer else (x, y)
