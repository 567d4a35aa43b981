"""From regions of tiles to a RegionMap: the borders that units cross and the shortest chains."""

from microvolve.compiler import Array, Grid, Int8, Int32, compiled
from microvolve.compiler.memory import Pool, allocator, attach, new_flags, new_int8s, new_int32s, new_ints
from microvolve.engine.geometry import fine_length
from microvolve.engine.terrain.cutting import (
    MAX_OPEN_REGIONS,
    Neighbour,
    add_neighbour,
    cut_regions,
    list_neighbours,
    new_neighbours,
)
from microvolve.engine.terrain.grids import NEIGHBOURS, Layout, join, root_of
from microvolve.engine.terrain.passages import NARROWEST, WALKABLE, claim_cells, measure_room
from microvolve.engine.terrain.region_map import BREADTHS, NO_LANDMASS, Border, Region, RegionMap
from microvolve.scenario.ground.schema import CELLS_PER_TILE, TILE_PX

TOLLS = (1 << 26, 1 << 32, 1 << 38)  # for each of BREADTHS
NO_WAY = 1 << 52
# Two open regions' contact has the bits of the room that there is where they meet, and this if their tiles adjoin.
_SIDE_BY_SIDE = 2 * WALKABLE

_new_regions, _new_borders = allocator(Region), allocator(Border)


@compiled
def _describe_regions(regions: Array[Region], tiles: Grid[int]) -> None:
    for region in regions:
        region.area.left = region.area.right = region.x  # a passage has no tiles
        region.area.top = region.area.bottom = region.y
        for breadth in range(len(BREADTHS)):
            region.landmass[breadth] = NO_LANDMASS
    for y in range(0, tiles.shape[0] * TILE_PX, TILE_PX):
        for x in range(0, tiles.shape[1] * TILE_PX, TILE_PX):
            area = regions[tiles[y // TILE_PX, x // TILE_PX]].area
            if area.left == area.right:
                area.left, area.top, area.right = x, y, x
            area.left, area.right, area.bottom = min(area.left, x), max(area.right, x + TILE_PX), y + TILE_PX


@compiled
def _note_contact(contacts: Grid[Int8], one: int, other: int, bits: int) -> None:
    if one != other and max(one, other) < contacts.shape[0]:
        contacts[one, other] |= bits
        contacts[other, one] |= bits


@compiled
def _find_contacts(contacts: Grid[Int8], tiles: Grid[int], by_cell: Grid[Int32], room: Grid[Int8]) -> None:
    for dx, dy in ((1, 0), (0, 1)):
        for row in range(dy, tiles.shape[0]):
            for column in range(dx, tiles.shape[1]):
                _note_contact(contacts, tiles[row, column], tiles[row - dy, column - dx], _SIDE_BY_SIDE)
        for row in range(dy, room.shape[0]):
            for column in range(dx, room.shape[1]):
                bits = int(room[row, column] & room[row - dy, column - dx])
                _note_contact(contacts, int(by_cell[row, column]), int(by_cell[row - dy, column - dx]), bits)


@compiled
def _drop_shut_borders(neighbours: Array[Neighbour], contacts: Grid[Int8], landmasses: Array[Int32]) -> None:
    """Open tiles can lie side by side with no room between them for any unit. The others join their landmasses."""
    for region in range(len(landmasses)):
        entry = neighbours[region]
        while entry.following:
            following = neighbours[entry.following]
            is_open = following.region < len(landmasses)
            if is_open and contacts[region, following.region] & (_SIDE_BY_SIDE | NARROWEST) == _SIDE_BY_SIDE:
                entry.following = following.following
                continue
            if is_open:
                join(landmasses, region, following.region)
            entry = following


@compiled
def _add_passes(
    pool: Pool, regions: Array[Region], neighbours: Array[Neighbour], used: int, contacts: Grid[Int8]
) -> int:
    """Link landmasses by the widest passes between them, and number those that each breadth leaves."""
    open_count = contacts.shape[0]
    landmasses, before = new_int32s(pool, open_count), new_ints(pool, open_count)
    for region in range(open_count):
        landmasses[region] = region
    _drop_shut_borders(neighbours, contacts, landmasses)
    for breadth in range(len(BREADTHS)):
        count = 0
        for region in range(open_count):
            before[region] = root_of(landmasses, region)
        for region in range(open_count):
            for other in range(open_count):
                if contacts[region, other] >> breadth & 1 and before[region] != before[other]:
                    used = add_neighbour(neighbours, used, region, other, TOLLS[breadth])
                    join(landmasses, region, other)
        for region in range(open_count):
            root = root_of(landmasses, region)
            regions[region].landmass[breadth] = count if root == region else regions[root].landmass[breadth]
            count += root == region
    return used


@compiled
def _write_borders(regions: Array[Region], neighbours: Array[Neighbour], borders: Array[Border]) -> int:
    count = 0
    for number in range(len(regions)):
        regions[number].first_border, entry = count, neighbours[number]
        while entry.following:
            entry = neighbours[entry.following]
            borders[count].region, borders[count].toll = entry.region, entry.toll
            count += 1
        regions[number].end_border = count
    return count


@compiled
def _measure_chains(pool: Pool, regions: Array[Region], borders: Array[Border], distances: Grid[int]) -> None:
    """From each open region in turn, by Bellman and Ford's method with a queue."""
    count, lengths = distances.shape[0], new_ints(pool, len(borders))
    queue, queued = new_ints(pool, count), new_flags(pool, count)
    for region in regions:
        for number in range(region.first_border, region.end_border):
            other = regions[borders[number].region]
            lengths[number] = borders[number].toll + fine_length(other.x - region.x, other.y - region.y)
    for start in range(count):
        for near in range(count):
            distances[start, near] = NO_WAY
        distances[start, start], queue[0], done, end = 0, start, 0, 1
        while done < end:
            near, done = queue[done % count], done + 1
            queued[near] = False
            for number in range(regions[near].first_border, regions[near].end_border):
                far, distance = borders[number].region, distances[start, near] + lengths[number]
                if far < count and distance < distances[start, far]:
                    distances[start, far] = distance
                    if not queued[far]:
                        queue[end % count], queued[far], end = far, True, end + 1


@compiled
def _link(
    pool: Pool, ways: RegionMap, regions: Array[Region], tiles: Grid[int], contacts: Grid[Int8], walkable: Grid[bool]
) -> None:
    open_count, is_open = contacts.shape[0], new_flags(pool, len(regions))
    most = len(regions) + len(NEIGHBOURS) * tiles.shape[0] * tiles.shape[1]
    for region in range(open_count):
        is_open[region] = True
        for other in range(open_count):
            most += contacts[region, other] != 0
    neighbours = new_neighbours(pool, most)
    used = _add_passes(pool, regions, neighbours, list_neighbours(tiles, is_open, walkable, neighbours), contacts)
    borders, distances = _new_borders(pool, used), new_ints(pool, (open_count, open_count))
    borders = borders[: _write_borders(regions, neighbours, borders)]
    _measure_chains(pool, regions, borders, distances)
    attach(pool, ways, "regions", regions)
    attach(pool, ways, "borders", borders)
    attach(pool, ways, "distances", distances)


@compiled
def _attach_grids(pool: Pool, ways: RegionMap, by_cell: Grid[Int32]) -> None:
    rows, columns = by_cell.shape
    by_tile = new_int32s(pool, (rows // CELLS_PER_TILE, columns // CELLS_PER_TILE))
    for row in range(rows):
        for column in range(columns):
            y, x = row // CELLS_PER_TILE, column // CELLS_PER_TILE
            if (row | column) % CELLS_PER_TILE == 0 or by_cell[row, column] < by_tile[y, x]:
                by_tile[y, x] = by_cell[row, column]
    attach(pool, ways, "by_cell", by_cell)
    attach(pool, ways, "by_tile", by_tile)


@compiled
def map_regions(pool: Pool, ways: RegionMap, layout: Layout, heights: Grid[Int8]) -> int:
    """Return the count of open regions. If that is over MAX_OPEN_REGIONS, the map is left unmade."""
    tiles, centres = new_ints(pool, heights.shape), new_ints(pool, (heights.shape[0] * heights.shape[1], 2))
    open_count, count = cut_regions(pool, layout.walkable, heights, tiles, centres)
    if open_count > MAX_OPEN_REGIONS:
        return open_count
    room, by_cell = new_int8s(pool, layout.cliffs.shape), new_int32s(pool, layout.cliffs.shape)
    middles = new_ints(pool, (MAX_OPEN_REGIONS, 2))
    measure_room(pool, layout, room)
    passages = claim_cells(pool, tiles, room, open_count, by_cell, middles)
    regions = _new_regions(pool, count + passages)
    for number in range(count):
        region = regions[number + passages * (number >= open_count)]
        region.x, region.y = centres[number, 0], centres[number, 1]
    for number in range(passages):
        regions[open_count + number].x, regions[open_count + number].y = middles[number, 0], middles[number, 1]
    _describe_regions(regions, tiles)
    contacts = new_int8s(pool, (open_count + passages, open_count + passages))
    _find_contacts(contacts, tiles, by_cell, room)
    _link(pool, ways, regions, tiles, contacts, layout.walkable)
    _attach_grids(pool, ways, by_cell)
    return open_count + passages
