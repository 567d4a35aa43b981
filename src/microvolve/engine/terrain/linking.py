"""From regions of tiles to a RegionMap: every cell's region, the borders that units cross, and the shortest chains."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csgraph, csr_array

from microvolve.compiler import Array, Int32, compiled, linkable, plain, records
from microvolve.engine.geometry import fine_length
from microvolve.engine.terrain.cutting import Cut, cut_regions
from microvolve.engine.terrain.region_map import BREADTHS, NO_LANDMASS, Border, Region, RegionMap
from microvolve.scenario.ground.grids import enlarged
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX, CELLS_PER_TILE, TILE_PX

TOLLS = (1 << 26, 1 << 32, 1 << 38)  # for each of BREADTHS
NO_WAY = 1 << 52
_UNCLAIMED = -1


def fill_regions(region_map: RegionMap, ground: Ground) -> None:
    cut = cut_regions(ground.walkable, ground.tile_heights)
    by_cell, passes = _claim_cells(ground, cut)
    regions = _describe_regions(cut)
    pairs, tolls = _link(cut, passes, regions["landmass"][: cut.open_count])
    borders = plain(records(Border, len(pairs)))
    borders["region"], borders["toll"] = pairs[:, 1], tolls
    ends = np.searchsorted(pairs[:, 0], np.arange(len(regions) + 1))
    regions["first_border"], regions["end_border"] = ends[:-1], ends[1:]
    rows, columns = cut.tiles.shape
    by_tile = by_cell.reshape(rows, CELLS_PER_TILE, columns, CELLS_PER_TILE).min(axis=1).min(axis=2)
    region_map.by_cell, region_map.by_tile = linkable(by_cell), linkable(by_tile)
    region_map.regions, region_map.borders = linkable(regions), linkable(borders)
    steps = (cut.centres[pairs[:, 1]] - cut.centres[pairs[:, 0]]) * TILE_PX
    lengths = tolls + np.array([fine_length.python(dx, dy) for dx, dy in steps.tolist()], np.int64)
    distances = csgraph.dijkstra(_graph(pairs, lengths, cut.open_count))
    region_map.distances = linkable(np.minimum(distances, NO_WAY).astype(np.int64))


def _describe_regions(cut: Cut) -> NDArray[Any]:
    regions = plain(records(Region, len(cut.centres)))
    regions["x"], regions["y"] = (cut.centres * TILE_PX + TILE_PX // 2).T
    regions["area"] = [
        tuple(TILE_PX * edge for edge in (columns.start, rows.start, columns.stop, rows.stop))
        for rows, columns in ndimage.find_objects(cut.tiles + 1)
    ]
    regions["landmass"] = NO_LANDMASS
    return regions


def _link(
    cut: Cut, passes: list[NDArray[np.int64]], landmasses: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The pairs of regions that have a border, by the first of each, and their tolls. This fills `landmasses`."""

    def among(others: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.isin(cut.pairs @ (len(cut.centres), 1), others @ (len(cut.centres), 1))

    # Open tiles can lie side by side with no room between them for any unit.
    shut = among(_contacts(cut.tiles, cut.tiles < cut.open_count)) & ~among(passes[-1])
    pairs = cut.pairs[~shut]
    tolls, landmass = np.zeros(len(pairs), np.int64), _landmasses(pairs, cut.open_count)
    for breadth, (contacts, toll) in enumerate(zip(passes, TOLLS, strict=True)):
        only_ways = contacts[landmass[contacts[:, 0]] != landmass[contacts[:, 1]]]
        pairs, tolls = np.concatenate([pairs, only_ways]), np.concatenate([tolls, np.full(len(only_ways), toll)])
        landmasses[:, breadth] = landmass = _landmasses(pairs, cut.open_count)
    order = np.argsort(pairs[:, 0], kind="stable")
    return pairs[order], tolls[order]


def _graph(pairs: NDArray[np.int64], lengths: NDArray[np.int64], open_count: int) -> csr_array:
    both_open = pairs.max(axis=1) < open_count
    return csr_array((lengths[both_open], pairs[both_open].T.astype(np.int32)), (open_count, open_count))


def _landmasses(pairs: NDArray[np.int64], open_count: int) -> NDArray[np.int32]:
    return np.asarray(csgraph.connected_components(_graph(pairs, np.ones(len(pairs), np.int64), open_count))[1])


def _claim_cells(ground: Ground, cut: Cut) -> tuple[NDArray[np.int32], list[NDArray[np.int64]]]:
    """Each cell's region, and for each breadth the pairs of open regions between which such a unit can step.

    The walkable part of a closed tile goes to the nearest open region, by the broadest way there.
    """
    by_tile = enlarged(cut.tiles.astype(np.int32), CELLS_PER_TILE)
    claims = np.pad(np.where(by_tile < cut.open_count, by_tile, _UNCLAIMED), 1, constant_values=_UNCLAIMED)
    queue, passes = np.empty(claims.size, np.int32), []
    for room in (*(_room(ground, breadth) for breadth in BREADTHS), ground.walkable):
        padded = np.pad(room, 1)
        _flood(linkable(claims.ravel()), linkable(padded.ravel()), claims.shape[1], linkable(queue))
        passes.append(_contacts(claims, padded & (claims != _UNCLAIMED)))
    return np.where(claims[1:-1, 1:-1] == _UNCLAIMED, by_tile, claims[1:-1, 1:-1]), passes[:-1]


def _room(ground: Ground, breadth: int) -> NDArray[np.bool_]:
    """The cells on which a square of so many cells can be centred. Walls off the grid get the benefit of the doubt."""
    before, after = breadth // 2, (breadth - 1) // 2
    rows, columns = ground.cliffs.shape
    blocked = np.pad(ground.cliffs, (before, after), constant_values=True)
    blocked = np.logical_or.reduce([blocked[shift : shift + rows] for shift in range(breadth)])
    blocked = np.logical_or.reduce([blocked[:, shift : shift + columns] for shift in range(breadth)])
    border, width, height = ground.table.border, ground.width, ground.height
    rim = (
        [0, 0, border, height],
        [0, 0, width, border],
        [width - border, 0, width, height],
        [0, height - border, width, height],
    )
    for left, top, right, bottom in (*ground.table.walls, *rim):
        first_row, first_column = (max(-(-edge // CELL_PX) - after, 0) for edge in (top, left))
        blocked[first_row : bottom // CELL_PX + before, first_column : right // CELL_PX + before] = True
    return np.asarray(~blocked)


@compiled
def _flood(claims: Array[Int32], room: Array[bool], row_length: int, queue: Array[Int32]) -> None:
    """Spread the claims on cells with room to all such cells that they can reach. The rim must have none."""
    done = count = 0
    for cell in range(len(claims)):
        if room[cell] and claims[cell] != _UNCLAIMED:
            queue[count], count = cell, count + 1
    while done < count:
        cell, done = int(queue[done]), done + 1
        for neighbour in (cell - row_length, cell - 1, cell + 1, cell + row_length):
            if room[neighbour] and claims[neighbour] == _UNCLAIMED:
                claims[neighbour], queue[count], count = claims[cell], neighbour, count + 1


def _contacts(regions: NDArray[np.integer], counts: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The pairs of regions, both ways round, that have squares which count side by side."""
    found = []
    for grid, mask in ((regions, counts), (regions.T, counts.T)):
        meets = mask[:-1] & mask[1:] & (grid[:-1] != grid[1:])
        found.append(np.stack([grid[:-1][meets], grid[1:][meets]], axis=1))
    pairs = np.concatenate(found).astype(np.int64)
    keys = np.unique(np.concatenate([pairs, pairs[:, ::-1]]) @ (regions.size, 1))
    return np.stack(np.divmod(keys, regions.size), axis=1)
