"""Giving every 8 px cell a region, and making regions of the narrow passages, which have no open tiles."""

from microvolve.compiler import Array, Grid, Int8, Int32, compiled
from microvolve.compiler.memory import Pool, new_int32s
from microvolve.engine.terrain.cutting import MAX_OPEN_REGIONS
from microvolve.engine.terrain.grids import SIDES, Layout, join, root_of, sort_by, sum_areas
from microvolve.engine.terrain.region_map import BREADTHS
from microvolve.scenario.ground.schema import CELL_PX, CELLS_PER_TILE

FRINGE_CELLS = 6  # walkable ground this near to an open tile belongs to its region
PASSAGE_CELLS = 16  # a passage is cut into pieces that lie within squares of this size
FEWEST_CELLS = 8  # in a piece that is worth a region
# A cell's room has a bit for each of BREADTHS, and then one which says that it is walkable.
NARROWEST, WALKABLE = 1 << len(BREADTHS) - 1, 1 << len(BREADTHS)
_UNCLAIMED = -1


@compiled
def measure_room(pool: Pool, layout: Layout, room: Grid[Int8]) -> None:
    """Note on which cells a square of each breadth can be centred. Walls off the grid get the benefit of the doubt."""
    rows, columns = room.shape
    cliffs = new_int32s(pool, (rows + 1, columns + 1))
    sum_areas(layout.cliffs, True, cliffs)
    for number in range(len(BREADTHS)):
        before, after = BREADTHS[number] // 2, (BREADTHS[number] - 1) // 2
        for row in range(before, rows - after):
            for column in range(before, columns - after):
                top, left, bottom, right = row - before, column - before, row + after + 1, column + after + 1
                if cliffs[bottom, right] - cliffs[top, right] == cliffs[bottom, left] - cliffs[top, left]:
                    room[row, column] |= 1 << number
        for wall in range(layout.obstacle_count, layout.walls.shape[0]):
            left, top = -(-layout.walls[wall, 0] // CELL_PX), -(-layout.walls[wall, 1] // CELL_PX)
            right, bottom = layout.walls[wall, 2] // CELL_PX, layout.walls[wall, 3] // CELL_PX
            for row in range(max(top - after, 0), min(bottom + before, rows)):
                for column in range(max(left - after, 0), min(right + before, columns)):
                    room[row, column] &= ~(1 << number)
    for row in range(rows):
        for column in range(columns):
            room[row, column] |= WALKABLE * int(layout.walkable[row, column])


@compiled
def _flood(claims: Grid[Int32], room: Grid[Int8], needed: int, steps: int, queue: Array[Int32]) -> None:
    """Spread from the cells with this room that have a region to those that have none, for up to so many steps."""
    rows, columns = claims.shape
    done = count = 0
    for row in range(rows):
        for column in range(columns):
            if room[row, column] & needed and claims[row, column] != _UNCLAIMED:
                queue[count], count = row * columns + column, count + 1
    while done < count and steps > 0:
        first, done, steps = done, count, steps - 1
        for place in range(first, done):
            row, column = int(queue[place]) // columns, int(queue[place]) % columns
            for dx, dy in SIDES:
                y, x = row + dy, column + dx
                if 0 <= y < rows and 0 <= x < columns and room[y, x] & needed and claims[y, x] == _UNCLAIMED:
                    claims[y, x], queue[count], count = claims[row, column], y * columns + x, count + 1


@compiled
def _find_pieces(claims: Grid[Int32], room: Grid[Int8], pieces: Array[Int32]) -> None:
    """Join the unclaimed cells that the narrowest unit can use, so that each piece is named by its first cell."""
    rows, columns = claims.shape
    for row in range(rows):
        for column in range(columns):
            cell = row * columns + column
            pieces[cell] = cell if room[row, column] & NARROWEST and claims[row, column] == _UNCLAIMED else _UNCLAIMED
            if pieces[cell] != _UNCLAIMED and column % PASSAGE_CELLS and pieces[cell - 1] != _UNCLAIMED:
                join(pieces, cell, cell - 1)
            if pieces[cell] != _UNCLAIMED and row % PASSAGE_CELLS and pieces[cell - columns] != _UNCLAIMED:
                join(pieces, cell, cell - columns)


@compiled
def _claim_passages(pool: Pool, claims: Grid[Int32], room: Grid[Int8], first: int, centres: Grid[int]) -> int:
    """Make regions of the pieces, the largest first, and return their count. `centres` begins with theirs."""
    columns, cells, count = claims.shape[1], claims.shape[0] * claims.shape[1], 0
    pieces, sizes, kept = new_int32s(pool, cells), new_int32s(pool, cells), new_int32s(pool, cells // FEWEST_CELLS)
    _find_pieces(claims, room, pieces)
    for cell in range(cells):
        if pieces[cell] != _UNCLAIMED:
            sizes[root_of(pieces, cell)] += 1
    for cell in range(cells):
        if sizes[cell] >= FEWEST_CELLS:
            kept[count], count = cell, count + 1
            sizes[cell] = PASSAGE_CELLS**2 - sizes[cell]  # so that the largest sorts first
    sort_by(pool, sizes, kept[:count], PASSAGE_CELLS**2)
    count = min(count, MAX_OPEN_REGIONS - first)
    for number in range(count):
        piece = int(kept[number])
        before_middle = (PASSAGE_CELLS**2 - int(sizes[piece])) // 2
        for cell in range(piece, min(piece + PASSAGE_CELLS * columns, cells)):
            if pieces[cell] != _UNCLAIMED and root_of(pieces, cell) == piece:
                claims[cell // columns, cell % columns] = first + number
                if before_middle == 0:
                    centres[number, 0], centres[number, 1] = cell % columns * CELL_PX, cell // columns * CELL_PX
                before_middle -= 1
    return count


@compiled
def claim_cells(
    pool: Pool, tiles: Grid[int], room: Grid[Int8], open_count: int, claims: Grid[Int32], centres: Grid[int]
) -> int:
    """Find each cell's region and the passages' centres, and return the count of passages.

    They are numbered after the open regions, so the closed ones get new numbers.
    """
    rows, columns = claims.shape
    queue = new_int32s(pool, rows * columns)
    for row in range(rows):
        for column in range(columns):
            region = tiles[row // CELLS_PER_TILE, column // CELLS_PER_TILE]
            claims[row, column] = region if region < open_count else _UNCLAIMED
    for number in range(len(BREADTHS)):
        _flood(claims, room, 1 << number, FRINGE_CELLS, queue)
    passages = _claim_passages(pool, claims, room, open_count, centres)
    for needed in (NARROWEST, WALKABLE):
        _flood(claims, room, needed, len(queue), queue)
    for row in range(tiles.shape[0]):
        for column in range(tiles.shape[1]):
            tiles[row, column] += passages * (tiles[row, column] >= open_count)
    for row in range(rows):
        for column in range(columns):
            if claims[row, column] == _UNCLAIMED:
                claims[row, column] = tiles[row // CELLS_PER_TILE, column // CELLS_PER_TILE]
    return passages
