"""Translating a checked map into the engine's terrain."""

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import linkable, plain, records
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.terrain.faces import cliff_faces
from microvolve.engine.terrain.region_map import Border, Region
from microvolve.engine.terrain.surveying import survey_map
from microvolve.engine.terrain.walls import BUCKET_PX, Listing, Terrain
from microvolve.scenario.ground.grids import count_by_tile
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX


def fill_terrain(terrain: Terrain, ground: Ground) -> None:
    fill_rectangle(terrain.bounds, 0, 0, ground.width - 1, ground.height - 1)
    drawn = np.array([*(each.box for each in ground.obstacles), *ground.table.walls, *ground.rim], int).reshape(-1, 4)
    walls = np.concatenate([drawn, cliff_faces(ground.cliffs[: ground.height // CELL_PX, : ground.width // CELL_PX])])
    _list_walls(terrain, walls - np.array([0, 0, 1, 1]), ground)
    terrain.cliffs, terrain.sealed = linkable(ground.cliffs), linkable(count_by_tile(ground.walkable) == 0)
    if len(walls):
        from microvolve.engine.terrain.linking import fill_regions  # which brings in SciPy

        counts = np.pad(~ground.passable, (1, 0)).cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
        terrain.blocked_counts = linkable(counts)
        fill_regions(terrain.ways, ground)
    else:
        ways = terrain.ways
        terrain.blocked_counts, ways.by_cell, ways.by_tile = (linkable(np.zeros((1, 1), np.int32)) for _ in range(3))
        ways.regions, ways.borders = records(Region, 0), records(Border, 0)
        ways.distances = linkable(np.zeros((1, 1), np.int64))
    terrain.heights, terrain.tile_heights = linkable(ground.cell_heights), linkable(ground.tile_heights)
    terrain.cover = linkable(ground.cover)
    terrain.uneven = bool(np.ptp(ground.cell_heights) or ground.cover.any())
    terrain.view = survey_map(ground.walkable, ground.passable, ground.tile_heights)


def _list_walls(terrain: Terrain, walls: NDArray[np.int64], ground: Ground) -> None:
    """Put each wall, as its outermost pixels, in the list of every bucket that it reaches. Obstacles are first."""
    left, top, right, bottom = walls.T // BUCKET_PX
    across, counts = right - left + 1, (right - left + 1) * (bottom - top + 1)
    numbers = np.arange(len(walls)).repeat(counts)
    down, along = np.divmod(np.arange(len(numbers)) - (counts.cumsum() - counts)[numbers], across[numbers])
    rows, columns = top[numbers] + down, left[numbers] + along
    shape = -(-ground.height // BUCKET_PX), -(-ground.width // BUCKET_PX) + 1
    buckets = rows * shape[1] + columns
    order = np.argsort(buckets, kind="stable")
    terrain.listings = records(Listing, len(order))
    listings = plain(terrain.listings)
    listings["bucket_left"], listings["bucket_top"] = columns[order] * BUCKET_PX, rows[order] * BUCKET_PX
    listings["is_building"] = numbers[order] < len(ground.obstacles)
    for name, edges in zip(("left", "top", "right", "bottom"), walls[numbers[order]].T, strict=True):
        listings["wall"][name] = edges
    firsts = np.searchsorted(buckets[order], np.arange(shape[0] * shape[1]))
    terrain.first_listings = linkable(firsts.reshape(shape).astype(np.int32))


def fill_rectangle(rectangle: Rectangle, left: int, top: int, right: int, bottom: int) -> None:
    rectangle.left, rectangle.top, rectangle.right, rectangle.bottom = left, top, right, bottom
