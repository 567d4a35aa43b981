"""A map of 32 px cells that is the sum of one stencil for each enemy.

Only an enemy that has changed cell or stencil is redrawn, so reading a cell costs one look-up and the
upkeep does not grow with the number of readers.
"""

from typing import Annotated

from microvolve.compiler import Array, Grid, Int16, Record, compiled
from microvolve.engine.view.world import CELL_PX, MAX_CELLS, MAX_UNITS, Unit, World

MARGIN = 20  # cells; the furthest that a stencil reaches, and the map's padding
STENCIL_WIDTH = 2 * MARGIN
MAX_STENCILS = 33
BLANK = 0


class Mark(Record):
    """Where an enemy was last drawn."""

    stencil: int
    column: int
    row: int


class Stencil(Record):
    radius: int  # it is zero from here out; 0 until it has been cut
    weights: Annotated[Grid[Int16], (STENCIL_WIDTH, STENCIL_WIDTH)]  # centred on [MARGIN, MARGIN]


class CellMap(Record):
    version: int  # rises whenever a cell may have changed
    marks: Annotated[Array[Mark], MAX_UNITS]
    stencils: Annotated[Array[Stencil], MAX_STENCILS]
    cells: Annotated[Grid[Int16], (MAX_CELLS + STENCIL_WIDTH, MAX_CELLS + STENCIL_WIDTH)]


@compiled
def clear_map(cells: CellMap, world: World) -> None:
    cells.version = 1
    for stencil in cells.stencils:
        stencil.radius = 0
    for mark in cells.marks:
        mark.stencil = BLANK
    for row in range((world.height - 1) // CELL_PX + STENCIL_WIDTH):
        for column in range((world.width - 1) // CELL_PX + STENCIL_WIDTH):
            cells.cells[row, column] = 0


@compiled
def value_at(cells: CellMap, column: int, row: int) -> int:
    return int(cells.cells[row + MARGIN, column + MARGIN])


@compiled
def _stamp(cells: CellMap, mark: Mark, sign: int) -> None:
    stencil = cells.stencils[mark.stencil]
    top, left = mark.row, mark.column
    for row in range(MARGIN - stencil.radius + 1, MARGIN + stencil.radius):
        for column in range(STENCIL_WIDTH):
            cells.cells[top + row, left + column] += sign * stencil.weights[row, column]


@compiled
def draw_unit(cells: CellMap, unit: Unit, stencil: int) -> None:
    """Move the unit's mark to where it is now, or erase it with BLANK."""
    mark, column, row = cells.marks[unit.id], unit.x // CELL_PX, unit.y // CELL_PX
    if stencil == mark.stencil and (stencil == BLANK or (column == mark.column and row == mark.row)):
        return
    _stamp(cells, mark, -1)
    mark.stencil, mark.column, mark.row = stencil, column, row
    _stamp(cells, mark, 1)
    cells.version += 1
