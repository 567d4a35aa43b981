"""Cutting a map's tiles into regions as the game does: blocks of one kind of ground, grown to fill what is left."""

from microvolve.compiler import Array, Grid, Int8, Record, compiled
from microvolve.compiler.memory import Pool, allocator, new_flags, new_int32s, new_ints
from microvolve.engine.terrain.grids import NEIGHBOURS, SIDES, count_in_tile, root_of
from microvolve.scenario.ground.schema import CELLS_PER_TILE, TILE_PX

CELLS_THAT_OPEN_A_TILE = 13
CLOSED = 3  # a tile's kind is this or, if it is open, its height
BLOCK_COLUMNS, BLOCK_ROWS, MOST_OBLONG = 8, 7, 3
OTHER_BLOCKS_TRIED = 25
SCRAP_TILES, LARGEST_SCRAP_TILES = 6, 64
MAX_OPEN_REGIONS = 2500
QUARTER_CELLS = CELLS_PER_TILE // 2  # along the side of a quarter of a tile


class Neighbour(Record):
    """An entry in a region's list of neighbours. The array of them begins with an empty entry for each region."""

    region: int
    toll: int
    following: int  # the next entry, or 0 after the last


new_neighbours = allocator(Neighbour)


class _Block(Record):
    """The rectangle of tiles from which a region grows. `right` and `bottom` are just outside it."""

    kind: int
    left: int
    top: int
    right: int
    bottom: int
    spreads: int  # how many tiles beyond the rectangle the region has been let grow
    tile_count: int


_new_blocks = allocator(_Block)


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


@compiled
def add_neighbour(neighbours: Array[Neighbour], count: int, region: int, other: int, toll: int) -> int:
    """Add to the end of a region's list, unless the other is in it. Return how many entries are then in use."""
    entry = region
    while neighbours[entry].following:
        entry = neighbours[entry].following
        if neighbours[entry].region == other:
            return count
    neighbours[entry].following, neighbours[count].region, neighbours[count].toll = count, other, toll
    return count + 1


@compiled
def _quarter_is_walkable(walkable: Grid[bool], row: int, column: int) -> bool:
    top, left = row * QUARTER_CELLS, column * QUARTER_CELLS
    return walkable[top, left] & walkable[top + 1, left] & walkable[top, left + 1] & walkable[top + 1, left + 1]


@compiled
def _has_room_at_corner(walkable: Grid[bool], row: int, column: int, dx: int, dy: int) -> bool:
    y, x = 2 * row + max(dy, 0), 2 * column + max(dx, 0)
    across = _quarter_is_walkable(walkable, y, x) and _quarter_is_walkable(walkable, y + dy, x + dx)
    return across and (_quarter_is_walkable(walkable, y, x + dx) or _quarter_is_walkable(walkable, y + dy, x))


@compiled
def list_neighbours(tiles: Grid[int], is_open: Array[bool], walkable: Grid[bool], neighbours: Array[Neighbour]) -> int:
    """In the order in which they first touch. Open ones need room to pass at a corner. Return the entries in use."""
    (rows, columns), count = tiles.shape, len(is_open)
    for row in range(rows):
        for column in range(columns):
            for dx, dy in NEIGHBOURS:
                if 0 <= row + dy < rows and 0 <= column + dx < columns:
                    region, other = tiles[row, column], tiles[row + dy, column + dx]
                    needs_room = dx * dy != 0 and is_open[region] and is_open[other]
                    if region != other and (not needs_room or _has_room_at_corner(walkable, row, column, dx, dy)):
                        count = add_neighbour(neighbours, count, region, other, 0)
    return count


@compiled
def _merge_scraps(
    pool: Pool, tiles: Grid[int], blocks: Array[_Block], neighbours: Array[Neighbour], scrap: int, first: int
) -> None:
    """Each region with fewer tiles than `scrap` joins its smallest neighbour of the same kind, the last one first."""
    (rows, columns), owners = tiles.shape, new_int32s(pool, len(blocks))
    for region in range(len(blocks)):
        owners[region] = region
    for region in range(len(blocks) - 1, first - 1, -1):
        smallest, entry = region, neighbours[region].following
        while entry and blocks[region].tile_count < scrap:
            other = neighbours[entry].region
            if other >= first and blocks[other].kind == blocks[region].kind and blocks[other].tile_count:
                smaller = smallest == region or blocks[other].tile_count < blocks[smallest].tile_count
                smallest = other if smaller else smallest
            entry = neighbours[entry].following
        if smallest != region:
            blocks[smallest].tile_count += blocks[region].tile_count
            blocks[region].tile_count, owners[region] = 0, smallest
    for row in range(rows):
        for column in range(columns):
            tiles[row, column] = root_of(owners, tiles[row, column])


@compiled
def _merge_until_few(pool: Pool, tiles: Grid[int], blocks: Array[_Block], walkable: Grid[bool], first: int) -> int:
    """Return how many open regions are left."""
    (rows, columns), is_open, open_count = tiles.shape, new_flags(pool, len(blocks)), 0
    for row in range(rows):
        for column in range(columns):
            block = blocks[tiles[row, column]]
            block.tile_count += 1
            is_open[tiles[row, column]] = block.kind != CLOSED
    neighbours = new_neighbours(pool, len(blocks) + len(NEIGHBOURS) * rows * columns)
    for scrap in range(SCRAP_TILES, LARGEST_SCRAP_TILES, 2):
        used, open_count = list_neighbours(tiles, is_open, walkable, neighbours), 0
        _merge_scraps(pool, tiles, blocks, neighbours, scrap, first)
        for region in range(len(blocks)):
            open_count += is_open[region] and blocks[region].tile_count > 0
        if open_count <= MAX_OPEN_REGIONS:
            break
        for entry in range(used):
            neighbours[entry].following = 0
    return open_count


@compiled
def _renumber(pool: Pool, tiles: Grid[int], blocks: Array[_Block], open_count: int, centres: Grid[int]) -> int:
    """Number the regions that are left, the open ones first. Return how many there are."""
    numbers, next_open, next_closed = new_ints(pool, len(blocks)), 0, open_count
    for region in range(len(blocks)):
        block = blocks[region]
        if block.tile_count:
            number = numbers[region] = next_closed if block.kind == CLOSED else next_open
            next_open, next_closed = next_open + (block.kind != CLOSED), next_closed + (block.kind == CLOSED)
            centres[number, 0] = (block.left + block.right) // 2 * TILE_PX + TILE_PX // 2
            centres[number, 1] = (block.top + block.bottom) // 2 * TILE_PX + TILE_PX // 2
    for row in range(tiles.shape[0]):
        for column in range(tiles.shape[1]):
            tiles[row, column] = numbers[tiles[row, column]]
    return next_closed


@compiled
def cut_regions(
    pool: Pool, walkable: Grid[bool], heights: Grid[Int8], tiles: Grid[int], centres: Grid[int]
) -> tuple[int, int]:
    """Find each tile's region and each region's centre. Return the counts of the open regions and of all."""
    rows, columns = tiles.shape
    for row in range(rows):
        for column in range(columns):
            is_open = count_in_tile(walkable, row, column) >= CELLS_THAT_OPEN_A_TILE
            tiles[row, column] = ~(int(heights[row, column]) if is_open else CLOSED)
    blocks = _new_blocks(pool, rows * columns)
    # The game shuts the bottom row, and makes it the first region.
    first = int(_all_are(tiles, ~CLOSED, 0, rows - 1, columns, rows))
    if first:
        floor = blocks[0]
        floor.kind, floor.top, floor.right, floor.bottom = CLOSED, rows - 1, columns, rows
        for column in range(columns):
            tiles[rows - 1, column] = 0
    blocks = blocks[: _claim_tiles(tiles, blocks, first)]
    open_count = _merge_until_few(pool, tiles, blocks, walkable, first)
    return open_count, _renumber(pool, tiles, blocks, open_count, centres)
