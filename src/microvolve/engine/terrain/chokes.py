"""Finding chokes by a watershed: areas grow from the most open ground outwards, and a choke is where two meet.

Cells are numbered in reading order, on a grid that has a line of walls all round the map.
"""

import math

from microvolve.compiler import Array, Grid, Int32, compiled
from microvolve.compiler.memory import Pool, allocator, attach, new_flags, new_int32s, new_ints
from microvolve.engine.terrain.grids import NEIGHBOURS, is_set, join, root_of, sort_by
from microvolve.engine.view.map_view import WALK_CELL_PX, Choke, MapView

NARROWEST_PX, WIDEST_PX = 16, 320
NARROWING_PERCENT = 70  # a choke has at most this share of the room that each of its areas has
SMALLEST_AREA_ROOM_PX = 48  # a place with less room round it is part of a passage
SURROUNDINGS_CELLS = 33
_NO_AREA = -1
_FAR = 1 << 40

_new_chokes = allocator(Choke)


@compiled
def _spread_along_row(room: Array[Int32], squares: Array[int], sources: Array[int], starts: Array[int]) -> None:
    """Turn cells to the nearest wall in each column into px to the nearest of all, as Meijster and others do."""
    top = 0  # of a stack of columns, each with the place from which its wall is the nearest
    for column in range(len(room)):
        squares[column] = int(room[column]) ** 2 + column**2
    for column in range(1, len(room)):
        while squares[sources[top]] - squares[column] > 2 * starts[top] * (sources[top] - column):
            top -= 1  # never the first, which is itself a wall
        start = 1 + (squares[column] - squares[sources[top]]) // (2 * (column - sources[top]))
        if start < len(room):
            top += 1
            sources[top], starts[top] = column, start
    for column in range(len(room) - 1, -1, -1):
        room[column] = int(math.sqrt(squares[sources[top]] + column * (column - 2 * sources[top])) * WALK_CELL_PX)
        top -= column == starts[top]


@compiled
def _measure_room(pool: Pool, free: Grid[bool], room: Array[Int32], row_length: int) -> None:
    """The distance from each cell to the nearest that is not free, in px."""
    for cell in range(len(room)):
        if is_set(free, cell // row_length - 1, cell % row_length - 1, False):
            room[cell] = room[cell - row_length] + 1
    for cell in range(len(room) - row_length - 1, -1, -1):
        room[cell] = min(int(room[cell]), int(room[cell + row_length]) + 1)
    squares, sources, starts = new_ints(pool, row_length), new_ints(pool, row_length), new_ints(pool, row_length)
    for first in range(0, len(room), row_length):
        _spread_along_row(room[first : first + row_length], squares, sources, starts)


@compiled
def _blur(values: Array[Int32], means: Array[Int32], first: int, step: int, length: int) -> None:
    """Along one line of cells, take the mean of the SURROUNDINGS_CELLS round each."""
    reach, total = SURROUNDINGS_CELLS // 2, 0
    for place in range(-reach, length):
        if place + reach < length:
            total += int(values[first + (place + reach) * step])
        if place > reach:
            total -= int(values[first + (place - reach - 1) * step])
        if place >= 0:
            means[first + place * step] = total // SURROUNDINGS_CELLS


@compiled
def _order_cells(pool: Pool, room: Array[Int32], row_length: int, order: Array[Int32]) -> int:
    """List and count the free cells, the most open first.

    Of cells with equal room, those with more round them go first, so areas meet in the middle of a passage.
    """
    rows, most, count = len(room) // row_length, 0, 0
    half_blurred, ranks = new_int32s(pool, len(room)), new_int32s(pool, len(room))
    for column in range(row_length):
        _blur(room, half_blurred, column, row_length, rows)
    for row in range(rows):
        _blur(half_blurred, ranks, row * row_length, 1, row_length)
    for cell in range(len(room)):
        most = max(most, int(room[cell]))
    for cell in range(len(room)):
        ranks[cell] = (most - int(room[cell]) + 1) * most - int(ranks[cell])
        if room[cell]:
            order[count], count = cell, count + 1
    sort_by(pool, ranks, order[:count], (most + 1) * most)
    return count


@compiled
def _grow_areas(pool: Pool, order: Array[Int32], room: Array[Int32], row_length: int, meets: Array[bool]) -> None:
    """Cells join in `order`, and an area is named by its most open. `meets` marks those between two that stay apart."""
    parents = new_int32s(pool, len(room))
    for cell in range(len(room)):
        parents[cell] = _NO_AREA
    for place in range(len(order)):
        cell = int(order[place])
        parents[cell] = cell
        for neighbour in (cell - row_length, cell - 1, cell + 1, cell + row_length):
            if parents[neighbour] == _NO_AREA:
                continue
            own, other = root_of(parents, cell), root_of(parents, neighbour)
            lesser, greater = (own, other) if room[own] <= room[other] else (other, own)
            narrows = 100 * room[cell] <= NARROWING_PERCENT * room[lesser] and 2 * room[cell] <= WIDEST_PX
            if own != other and narrows and room[lesser] >= SMALLEST_AREA_ROOM_PX:
                meets[cell] = True
            else:
                parents[lesser] = greater


@compiled
def _keep_middles(pool: Pool, order: Array[Int32], row_length: int, meets: Array[bool]) -> int:
    """Of each line of cells where areas meet, keep only the most open. Return how many that leaves."""
    lines, taken, count = new_int32s(pool, len(meets)), new_flags(pool, len(meets)), 0
    for cell in range(len(meets)):
        lines[cell] = cell
        for dx, dy in NEIGHBOURS:
            neighbour = cell + dy * row_length + dx
            if meets[cell] and neighbour < cell and meets[neighbour]:
                join(lines, cell, neighbour)
    for place in range(len(order)):
        cell = int(order[place])
        if meets[cell]:
            line = root_of(lines, cell)
            meets[cell], taken[line] = not taken[line], True
            count += meets[cell]
    return count


@compiled
def _nearest_wall(room: Array[Int32], row_length: int, cell: int, near_x: int, near_y: int) -> tuple[int, int]:
    """The way to it from a cell. Unless it is (0, 0), the near wall's way rules out all that do not face it."""
    row, column, reach = cell // row_length, cell % row_length, int(room[cell]) // WALK_CELL_PX + 3
    least, best_x, best_y = _FAR, -near_x, -near_y
    for dy in range(-min(reach, row), min(reach + 1, len(room) // row_length - row)):
        for dx in range(-min(reach, column), min(reach + 1, row_length - column)):
            counts = near_x | near_y == 0 or dx * near_x + dy * near_y < 0
            if counts and room[cell + dy * row_length + dx] == 0 and dx * dx + dy * dy < least:
                least, best_x, best_y = dx * dx + dy * dy, dx, dy
    return best_x, best_y


@compiled
def _measure(choke: Choke, room: Array[Int32], row_length: int, cell: int) -> None:
    """A choke's middle and width, from the nearest wall and the nearest that faces it."""
    near_x, near_y = _nearest_wall(room, row_length, cell, 0, 0)
    far_x, far_y = _nearest_wall(room, row_length, cell, near_x, near_y)
    choke.x = (2 * (cell % row_length) - 1 + near_x + far_x) * WALK_CELL_PX // 2
    choke.y = (2 * (cell // row_length) - 1 + near_y + far_y) * WALK_CELL_PX // 2
    across, down = max(abs(far_x - near_x) - 1, 0), max(abs(far_y - near_y) - 1, 0)
    choke.width = int(math.sqrt(across * across + down * down) * WALK_CELL_PX)


@compiled
def find_chokes(pool: Pool, view: MapView, free: Grid[bool]) -> None:
    """Give a view the chokes of a grid of 8 px cells, from the top of the map down."""
    row_length, count = free.shape[1] + 2, 0
    cells = (free.shape[0] + 2) * row_length
    room, order, meets = new_int32s(pool, cells), new_int32s(pool, cells), new_flags(pool, cells)
    _measure_room(pool, free, room, row_length)
    order = order[: _order_cells(pool, room, row_length, order)]
    _grow_areas(pool, order, room, row_length, meets)
    chokes = _new_chokes(pool, _keep_middles(pool, order, row_length, meets))
    for cell in range(cells):
        if meets[cell]:
            _measure(chokes[count], room, row_length, cell)
            count += chokes[count].width >= NARROWEST_PX
    attach(pool, view, "chokes", chokes[:count])
