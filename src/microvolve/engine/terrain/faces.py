"""Listing a map's walls by bucket. A cliff is listed as its faces, which are all of it that a unit can meet."""

from microvolve.compiler import Grid, compiled
from microvolve.compiler.memory import Pool, allocator, attach, new_flags, new_int32s, new_ints
from microvolve.engine.terrain.grids import Layout, is_set
from microvolve.engine.terrain.walls import BUCKET_PX, Listing, Terrain
from microvolve.scenario.ground.schema import CELL_PX

_new_listings = allocator(Listing)


@compiled
def _drop_lone_cells(cells: Grid[bool], others: Grid[bool], dx: int, dy: int) -> None:
    """A face of one cell needs no rectangle if that of another face holds it."""
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            if others[row, column] and not is_set(cells, row - dy, column - dx, False):
                cells[row, column] &= is_set(cells, row + dy, column + dx, False)


@compiled
def _mark_faces(cliffs: Grid[bool], faces: Grid[bool], dx: int, dy: int) -> int:
    """Mark and count the cliffs' cells that lack a cliff on one of these two sides."""
    rows, columns = faces.shape
    count = 0
    for row in range(rows):
        for column in range(columns):
            before = row < dy or column < dx or cliffs[row - dy, column - dx]
            after = row + dy == rows or column + dx == columns or cliffs[row + dy, column + dx]
            faces[row, column] = cliffs[row, column] and not (before and after)
            count += faces[row, column]
    return count


@compiled
def _add_runs(faces: Grid[bool], upright: bool, walls: Grid[int], count: int) -> int:
    """Each straight face becomes one wall, a cell thick. Return how many walls there then are."""
    rows, columns = faces.shape
    for line in range(columns if upright else rows):
        for place in range(rows if upright else columns):
            row, column = (place, line) if upright else (line, place)
            if faces[row, column]:
                if place == 0 or not faces[row - upright, column - (not upright)]:
                    walls[count, 0], walls[count, 1] = column * CELL_PX, row * CELL_PX
                    count += 1
                walls[count - 1, 2], walls[count - 1, 3] = (column + 1) * CELL_PX, (row + 1) * CELL_PX
    return count


@compiled
def _list_by_bucket(pool: Pool, terrain: Terrain, layout: Layout, walls: Grid[int], count: int) -> None:
    """Put each wall, as its outermost pixels, in the list of every bucket that it reaches."""
    shape = -(-layout.height // BUCKET_PX), -(-layout.width // BUCKET_PX) + 1
    firsts, total = new_int32s(pool, shape), 0
    for number in range(count):
        for row in range(walls[number, 1] // BUCKET_PX, (walls[number, 3] - 1) // BUCKET_PX + 1):
            for column in range(walls[number, 0] // BUCKET_PX, (walls[number, 2] - 1) // BUCKET_PX + 1):
                firsts[row, column] += 1
    for row in range(shape[0]):
        for column in range(shape[1]):
            total += int(firsts[row, column])
            firsts[row, column] = total  # the list's end, from which it is filled backwards
    listings = _new_listings(pool, total)
    for number in range(count - 1, -1, -1):
        left, top, right, bottom = walls[number, 0], walls[number, 1], walls[number, 2] - 1, walls[number, 3] - 1
        for row in range(top // BUCKET_PX, bottom // BUCKET_PX + 1):
            for column in range(left // BUCKET_PX, right // BUCKET_PX + 1):
                firsts[row, column] -= 1
                listing = listings[firsts[row, column]]
                listing.wall.left, listing.wall.top, listing.wall.right, listing.wall.bottom = left, top, right, bottom
                listing.bucket_left, listing.bucket_top = column * BUCKET_PX, row * BUCKET_PX
                listing.is_building = number < layout.obstacle_count
    attach(pool, terrain, "listings", listings)
    attach(pool, terrain, "first_listings", firsts)


@compiled
def list_all_walls(pool: Pool, terrain: Terrain, layout: Layout) -> None:
    shape, count = (layout.height // CELL_PX, layout.width // CELL_PX), layout.walls.shape[0]
    level, upright = new_flags(pool, shape), new_flags(pool, shape)
    most = count + _mark_faces(layout.cliffs, level, 0, 1) + _mark_faces(layout.cliffs, upright, 1, 0)
    _drop_lone_cells(upright, level, 0, 1)
    _drop_lone_cells(level, upright, 1, 0)
    walls = new_ints(pool, (most, 4))
    for number in range(count):
        for edge in range(4):
            walls[number, edge] = layout.walls[number, edge]
    count = _add_runs(upright, True, walls, _add_runs(level, False, walls, count))
    _list_by_bucket(pool, terrain, layout, walls, count)
