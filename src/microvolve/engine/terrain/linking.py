"""From regions of tiles to a RegionMap: the borders that units cross and the shortest chains."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csgraph, csr_array

from microvolve.compiler import linkable, plain, records
from microvolve.engine.geometry import fine_length
from microvolve.engine.terrain.cutting import Cut, cut_regions
from microvolve.engine.terrain.passages import claim_cells
from microvolve.engine.terrain.region_map import NO_LANDMASS, Border, Region, RegionMap
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELLS_PER_TILE, TILE_PX

TOLLS = (1 << 26, 1 << 32, 1 << 38)  # for each of BREADTHS
NO_WAY = 1 << 52


def fill_regions(region_map: RegionMap, ground: Ground) -> None:
    cut, by_cell, rooms = claim_cells(ground, cut_regions(ground.walkable, ground.tile_heights))
    passes = [_contacts(by_cell, room & (by_cell < cut.open_count)) for room in rooms]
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
    steps = cut.centres[pairs[:, 1]] - cut.centres[pairs[:, 0]]
    lengths = tolls + np.array([fine_length.python(dx, dy) for dx, dy in steps.tolist()], np.int64)
    distances = csgraph.dijkstra(_graph(pairs, lengths, cut.open_count))
    region_map.distances = linkable(np.minimum(distances, NO_WAY).astype(np.int64))


def _describe_regions(cut: Cut) -> NDArray[Any]:
    regions = plain(records(Region, len(cut.centres)))
    regions["x"], regions["y"] = cut.centres.T
    regions["area"] = [(x, y, x, y) for x, y in cut.centres.tolist()]  # a passage has no tiles
    for number, found in enumerate(ndimage.find_objects(cut.tiles + 1)):
        if found:
            rows, columns = found
            regions["area"][number] = tuple(TILE_PX * np.array([columns.start, rows.start, columns.stop, rows.stop]))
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


def _contacts(regions: NDArray[np.integer], counts: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The pairs of regions, both ways round, that have squares which count side by side."""
    found = []
    for grid, mask in ((regions, counts), (regions.T, counts.T)):
        meets = mask[:-1] & mask[1:] & (grid[:-1] != grid[1:])
        found.append(np.stack([grid[:-1][meets], grid[1:][meets]], axis=1))
    pairs = np.concatenate(found).astype(np.int64)
    keys = np.unique(np.concatenate([pairs, pairs[:, ::-1]]) @ (regions.size, 1))
    return np.stack(np.divmod(keys, regions.size), axis=1)
