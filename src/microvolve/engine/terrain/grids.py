"""What the stages that prepare a map have in common: its layout, and small algorithms on grids and graphs."""

from typing import NamedTuple

from microvolve.compiler import Array, Grid, Int32, compiled
from microvolve.compiler.memory import Pool, new_int32s, new_ints
from microvolve.scenario.ground.schema import CELLS_PER_TILE

# A square's neighbours as (dx, dy), in the order that settles ties between regions.
SIDES, CORNERS = ((0, -1), (-1, 0), (1, 0), (0, 1)), ((-1, -1), (1, -1), (-1, 1), (1, 1))
NEIGHBOURS = (*SIDES, *CORNERS)
_DIGIT_BITS = 8


class Layout(NamedTuple):
    """A map as it is given. The grids are those of `Ground`."""

    width: int
    height: int
    cliffs: Grid[bool]
    walkable: Grid[bool]
    passable: Grid[bool]
    walls: Grid[int]  # rows of left, top, right and bottom, which are just outside the wall
    obstacle_count: int  # of the walls, from the first


@compiled
def count_in_tile(cells: Grid[bool], row: int, column: int) -> int:
    count = 0
    for cell in range(CELLS_PER_TILE**2):
        count += cells[row * CELLS_PER_TILE + cell // CELLS_PER_TILE, column * CELLS_PER_TILE + cell % CELLS_PER_TILE]
    return count


@compiled
def is_set(cells: Grid[bool], row: int, column: int, outside: bool) -> bool:
    rows, columns = cells.shape
    return cells[row, column] if 0 <= row < rows and 0 <= column < columns else outside


@compiled
def sum_areas(cells: Grid[bool], wanted: bool, counts: Grid[Int32]) -> None:
    """Count the cells with this value above and to the left of each. `counts` has one more row and column."""
    for row in range(cells.shape[0]):
        in_row = 0
        for column in range(cells.shape[1]):
            in_row += cells[row, column] == wanted
            counts[row + 1, column + 1] = counts[row, column + 1] + in_row


@compiled
def root_of(parents: Array[Int32], item: int) -> int:
    """The item that names the set which this one has been joined to."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = int(parents[item])
    return item


@compiled
def join(parents: Array[Int32], one: int, other: int) -> None:
    """Each set is named by its lowest item."""
    one, other = root_of(parents, one), root_of(parents, other)
    parents[max(one, other)] = min(one, other)


@compiled
def sort_by(pool: Pool, keys: Array[Int32], items: Array[Int32], highest: int) -> None:
    """Put items, which index the keys, in order of keys from 0 to `highest`. This radix sort keeps ties in order."""
    spare, shift = new_int32s(pool, len(items)), 0
    while highest >> shift:
        places = new_ints(pool, 2**_DIGIT_BITS + 1)
        for number in range(len(items)):
            spare[number] = items[number]
            places[(int(keys[items[number]]) >> shift) % 2**_DIGIT_BITS + 1] += 1
        for digit in range(2**_DIGIT_BITS):
            places[digit + 1] += places[digit]
        for item in spare:
            digit = (int(keys[item]) >> shift) % 2**_DIGIT_BITS
            items[places[digit]] = item
            places[digit] += 1
        shift += _DIGIT_BITS
