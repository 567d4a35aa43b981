"""Translating a checked map into the engine's terrain. The work is compiled, so that an exported library can do it."""

import numpy as np

from microvolve.compiler import Array, Grid, Int8, compile_together, compiled, linkable, records
from microvolve.compiler.memory import Pool, attach, new_flags, new_int32s, pool_for
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.terrain.cutting import MAX_OPEN_REGIONS
from microvolve.engine.terrain.faces import list_all_walls
from microvolve.engine.terrain.grids import Layout, count_in_tile, sum_areas
from microvolve.engine.terrain.linking import map_regions
from microvolve.engine.terrain.region_map import Border, Region
from microvolve.engine.terrain.surveying import survey, survey_map
from microvolve.engine.terrain.walls import Listing, Terrain
from microvolve.errors import InputError
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX


def fill_terrain(terrain: Terrain, ground: Ground) -> None:
    """The terrain must be new."""
    terrain.bounds.right, terrain.bounds.bottom = ground.width - 1, ground.height - 1
    terrain.heights, terrain.tile_heights = linkable(ground.cell_heights), linkable(ground.tile_heights)
    terrain.cliffs, terrain.cover = linkable(ground.cliffs), linkable(ground.cover)
    terrain.uneven = bool(np.ptp(ground.cell_heights) or ground.cover.any())
    walls = np.array([*(each.box for each in ground.obstacles), *ground.table.walls, *ground.rim], np.int64)
    has_walls = len(walls) or ground.cliffs[: ground.height // CELL_PX, : ground.width // CELL_PX].any()
    compile_together([build_walls, survey] if has_walls else [])
    terrain.view = survey_map(ground.walkable, ground.passable, ground.tile_heights)
    if not has_walls:
        _leave_open(terrain, ground)
        return
    grids = (linkable(grid.copy()) for grid in (ground.cliffs, ground.walkable, ground.passable, walls.reshape(-1, 4)))
    layout = Layout(ground.width, ground.height, *grids, len(ground.obstacles))  # type: ignore[call-arg]
    with pool_for(terrain, terrain.ways) as pool:
        check_region_count(build_walls(pool, terrain, layout, linkable(ground.tile_heights.copy())))


def check_region_count(count: int) -> None:
    if count > MAX_OPEN_REGIONS:
        raise InputError(f"map: the ground is in {count:,} small pieces, over the limit of {MAX_OPEN_REGIONS:,}")


def _leave_open(terrain: Terrain, ground: Ground) -> None:
    """Open ground has nothing to work out, and so need not wait for the compiler."""
    ways = terrain.ways
    terrain.listings, ways.regions, ways.borders = records(Listing, 0), records(Region, 0), records(Border, 0)
    terrain.first_listings, terrain.blocked_counts, ways.by_cell, ways.by_tile = (
        linkable(np.zeros((1, 1), np.int32)) for _ in range(4)
    )
    terrain.sealed, ways.distances = linkable(np.zeros_like(ground.cover)), linkable(np.zeros((1, 1), np.int64))


@compiled
def build_walls(pool: Pool, terrain: Terrain, layout: Layout, heights: Grid[Int8]) -> int:
    """Work out where units may stand and how they find their way. Return the count of open regions."""
    rows, columns = layout.passable.shape
    counts, sealed = new_int32s(pool, (rows + 1, columns + 1)), new_flags(pool, heights.shape)
    sum_areas(layout.passable, False, counts)
    for row in range(heights.shape[0]):
        for column in range(heights.shape[1]):
            sealed[row, column] = count_in_tile(layout.walkable, row, column) == 0
    attach(pool, terrain, "blocked_counts", counts)
    attach(pool, terrain, "sealed", sealed)
    list_all_walls(pool, terrain, layout)
    return map_regions(pool, terrain.ways, layout, heights)


@compiled
def fit_to_map(types: Array[UnitType], width: int, height: int) -> None:
    for kind in types:
        area = kind.area
        area.left, area.top, area.right, area.bottom = (
            kind.left,
            kind.up,
            width - 1 - kind.right,
            height - 1 - kind.down,
        )
