"""Cutting a map's tiles into regions as the game does: blocks of one kind of ground, grown to fill what is left."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, Grid, Record, compiled, linkable, plain, records
from microvolve.errors import InputError
from microvolve.scenario.ground.grids import count_by_tile
from microvolve.scenario.ground.schema import CELLS_PER_TILE, TILE_PX

CELLS_THAT_OPEN_A_TILE = 13
CLOSED = 3  # a tile's kind is this or, if it is open, its height
BLOCK_COLUMNS, BLOCK_ROWS, MOST_OBLONG = 8, 7, 3
OTHER_BLOCKS_TRIED = 25
SCRAP_TILES, LARGEST_SCRAP_TILES = 6, 64
MAX_OPEN_REGIONS = 2500
# A tile's neighbours as (dx, dy), in the order that settles ties between regions.
SIDES, CORNERS = ((0, -1), (-1, 0), (1, 0), (0, 1)), ((-1, -1), (1, -1), (-1, 1), (1, 1))


class Cut(NamedTuple):
    """Open regions have the lower numbers."""

    tiles: NDArray[np.int64]  # each tile's region
    centres: NDArray[np.int64]  # each region's, as (x, y)
    open_count: int
    pairs: NDArray[np.int64]  # the regions that touch, both ways round


class _Block(Record):
    """The rectangle of tiles from which a region grows. `right` and `bottom` are just outside it."""

    kind: int
    left: int
    top: int
    right: int
    bottom: int
    spreads: int  # how many tiles beyond the rectangle the region has been let grow


@compiled
def _next_unclaimed(tiles: Grid[int], place: int) -> int:
    """The first from this place on, in reading order and round again, or -1. Such a tile holds ~kind."""
    rows, columns = tiles.shape
    for step in range(rows * columns):
        found = (place + step) % (rows * columns)
        if tiles[found // columns, found % columns] < 0:
            return found
    return -1


@compiled
def _all_are(tiles: Grid[int], value: int, left: int, top: int, right: int, bottom: int) -> bool:
    for row in range(top, bottom):
        for column in range(left, right):
            if tiles[row, column] != value:
                return False
    return True


@compiled
def _block_size(tiles: Grid[int], left: int, top: int) -> tuple[int, int]:
    """A block grows both ways until its corner meets other ground, and then down, and then across."""
    rows, columns = tiles.shape
    value, right, bottom = tiles[top, left], left + 1, top + 1
    widens = deepens = squarely = True
    while (widens or deepens) and right < min(left + BLOCK_COLUMNS, columns) and bottom < min(top + BLOCK_ROWS, rows):
        widens = widens and _all_are(tiles, value, right, top, right + 1, bottom)
        deepens = deepens and _all_are(tiles, value, left, bottom, right, bottom + 1)
        squarely = squarely and tiles[bottom, right] == value
        right += widens and (squarely or not deepens)
        bottom += deepens
    return min(right - left, MOST_OBLONG * (bottom - top)), min(bottom - top, MOST_OBLONG * (right - left))


@compiled
def _choose_block(tiles: Grid[int], place: int, wanted: int, block: _Block) -> int:
    """Take the first block that has as many tiles as wanted, or else the largest of a few. Return its tiles."""
    columns, most = tiles.shape[1], 0
    for _ in range(1 + OTHER_BLOCKS_TRIED):
        place = _next_unclaimed(tiles, place)
        if place < 0 or most >= wanted:
            break
        top, left = place // columns, place % columns
        width, height = _block_size(tiles, left, top)
        if width * height > most:
            block.kind, most = ~tiles[top, left], width * height
            block.left, block.top, block.right, block.bottom = left, top, left + width, top + height
        place += width
    return most


@compiled
def _spread(tiles: Grid[int], block: _Block, region: int) -> None:
    """Take the adjoining tiles of the region's kind, up to one further from its block."""
    rows, columns = tiles.shape
    block.spreads += 1
    for _ in range(2):
        for row in range(max(block.top - block.spreads, 0), min(block.bottom + block.spreads, rows)):
            for column in range(max(block.left - block.spreads, 0), min(block.right + block.spreads, columns)):
                for dx, dy in SIDES:
                    on_map = 0 <= row + dy < rows and 0 <= column + dx < columns
                    if on_map and tiles[row, column] == ~block.kind and tiles[row + dy, column + dx] == region:
                        tiles[row, column] = region


@compiled
def _claim_tiles(tiles: Grid[int], blocks: Array[_Block], first: int) -> int:
    """Give every unclaimed tile a region, numbered from `first`. Return the number after the last."""
    columns = tiles.shape[1]
    place, size, has_spread_all = 0, BLOCK_COLUMNS * BLOCK_ROWS, False
    for region in range(first, len(blocks)):
        block = blocks[region]
        size = _choose_block(tiles, place, size, block)
        if size == 0:
            return region
        for row in range(block.top, block.bottom):
            for column in range(block.left, block.right):
                tiles[row, column] = region
        _spread(tiles, block, region)
        place = block.top * columns + block.right
        if size <= SCRAP_TILES and not has_spread_all:
            has_spread_all = True
            for earlier in range(first, region + 1):
                _spread(tiles, blocks[earlier], earlier)
    return len(blocks)


def cut_regions(walkable: NDArray[np.bool_], tile_heights: NDArray[np.int8]) -> Cut:
    kinds = np.where(count_by_tile(walkable) >= CELLS_THAT_OPEN_A_TILE, tile_heights, CLOSED).astype(np.int64)
    tiles, blocks = ~kinds, records(_Block, kinds.size)
    has_floor = bool((kinds[-1] == CLOSED).all())  # the game shuts the bottom row, and makes it the first region
    if has_floor:
        tiles[-1], blocks[0] = 0, (CLOSED, 0, len(tiles) - 1, tiles.shape[1], len(tiles), 0)
    blocks = plain(blocks)[: _claim_tiles(linkable(tiles), blocks, int(has_floor))]
    is_open = blocks["kind"] != CLOSED
    for scrap in range(SCRAP_TILES, LARGEST_SCRAP_TILES, 2):
        tiles = _without_scraps(tiles, blocks["kind"], _touching(tiles, is_open, walkable), scrap, int(has_floor))
        kept = np.unique(tiles)
        open_count = int(is_open[kept].sum())
        if open_count <= MAX_OPEN_REGIONS:
            break
    else:
        raise InputError(f"map: the ground is in {open_count:,} small pieces, over the limit of {MAX_OPEN_REGIONS:,}")
    kept = kept[np.argsort(~is_open[kept], kind="stable")]
    numbers = np.zeros(len(blocks), np.int64)
    numbers[kept] = np.arange(len(kept))
    centres = np.stack([blocks["left"] + blocks["right"], blocks["top"] + blocks["bottom"]], axis=1)[kept] // 2
    return Cut(
        numbers[tiles], centres * TILE_PX + TILE_PX // 2, open_count, numbers[_touching(tiles, is_open, walkable)]
    )


def _touching(tiles: NDArray[np.int64], is_open: NDArray[np.bool_], walkable: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Pairs of regions, in the order in which they first touch. Open ones need room to pass at a corner."""
    rows, columns = tiles.shape
    padded = np.pad(tiles, 1, constant_values=-1)
    quarters = np.pad(walkable[::2, ::2] & walkable[1::2, ::2] & walkable[::2, 1::2] & walkable[1::2, 1::2], 1)
    across = CELLS_PER_TILE // 2

    def quarter(dx: int, dy: int) -> NDArray[np.bool_]:
        """For each tile, whether the 16 px square this far from its first is walkable."""
        return quarters[1 + dy :: across, 1 + dx :: across][:rows, :columns]

    others = []
    for dx, dy in (*SIDES, *CORNERS):
        other = padded[1 + dy : 1 + dy + rows, 1 + dx : 1 + dx + columns]
        if dx and dy:
            x, y = max(dx, 0), max(dy, 0)
            passable = quarter(x, y) & quarter(x + dx, y + dy) & (quarter(x + dx, y) | quarter(x, y + dy))
            other = np.where(passable | ~is_open[tiles] | ~is_open[other], other, -1)
        others.append(other)
    far = np.stack(others, axis=2)
    near = np.broadcast_to(tiles[..., None], far.shape)
    differs = (far >= 0) & (far != near)
    pairs = np.stack([near[differs], far[differs]], axis=1)
    return pairs[np.sort(np.unique(pairs[:, 0] * len(is_open) + pairs[:, 1], return_index=True)[1])]


def _without_scraps(
    tiles: NDArray[np.int64], kinds: NDArray[np.int64], pairs: NDArray[np.int64], scrap: int, first: int
) -> NDArray[np.int64]:
    """Each region with fewer tiles than `scrap` joins its smallest neighbour of the same kind, the last one first."""
    sizes, owners = np.bincount(tiles.ravel(), minlength=len(kinds)).tolist(), np.arange(len(kinds))
    neighbours: dict[int, list[int]] = {}
    for region, other in pairs[(kinds[pairs[:, 0]] == kinds[pairs[:, 1]]) & (pairs.min(axis=1) >= first)].tolist():
        neighbours.setdefault(region, []).append(other)
    joined = []
    for region in sorted(neighbours, reverse=True):
        if sizes[region] < scrap and (left := [other for other in neighbours[region] if sizes[other]]):
            smallest = min(left, key=sizes.__getitem__)
            sizes[smallest], sizes[region] = sizes[smallest] + sizes[region], 0
            joined.append((region, smallest))
    for region, other in reversed(joined):
        owners[region] = owners[other]
    return owners[tiles]
