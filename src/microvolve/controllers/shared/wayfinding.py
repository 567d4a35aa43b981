"""Which way to go round walls, from the walkable cells that any bot can see."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Int16, Record, compiled
from microvolve.controllers.shared.senses import cell_centre, cell_walkable
from microvolve.engine.world import CELL_PX, MAX_CELLS, Unit, World

FIELDS = 4
SHARED_WITHIN_CELLS = 8  # goals this close together, and in sight of each other, use one field
LOOK_AHEAD_CELLS = 4
UNREACHED = 32_767


class Field(Record):
    column: int
    row: int
    steps: Annotated[Grid[Int16], (MAX_CELLS, MAX_CELLS)]  # to that cell, by [row, column]


class Wayfinder(Record):
    """Set `made` to 0 for a new map."""

    made: int
    fields: Annotated[Array[Field], FIELDS]
    queue: Annotated[Grid[Int16], (MAX_CELLS * MAX_CELLS, 2)]


@compiled
def in_sight(world: World, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether the line is walkable, its very ends aside. Open ground is crossed in long strides."""
    span = max(abs(to_x - x), abs(to_y - y))
    walked = CELL_PX // 2
    while walked < span - CELL_PX // 2:
        room = world.clearance[
            (y + (to_y - y) * walked // span) // CELL_PX, (x + (to_x - x) * walked // span) // CELL_PX
        ]
        if room == 0:
            return False
        walked += max((room - 1) * CELL_PX, CELL_PX // 4)
    return True


@compiled
def _flood(world: World, finder: Wayfinder, field: Field, column: int, row: int) -> None:
    field.column, field.row = column, row
    for each_row in range((world.height - 1) // CELL_PX + 1):
        for each_column in range((world.width - 1) // CELL_PX + 1):
            field.steps[each_row, each_column] = UNREACHED
    field.steps[row, column] = 0
    finder.queue[0, 0], finder.queue[0, 1] = column, row
    done, count = 0, 1
    while done < count:
        column, row = int(finder.queue[done, 0]), int(finder.queue[done, 1])
        done += 1
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if cell_walkable(world, column + dx, row + dy) and field.steps[row + dy, column + dx] == UNREACHED:
                field.steps[row + dy, column + dx] = min(field.steps[row, column] + 1, UNREACHED - 1)
                finder.queue[count, 0], finder.queue[count, 1] = column + dx, row + dy
                count += 1


@compiled
def _field_for(world: World, finder: Wayfinder, x: int, y: int) -> Field:
    for field in finder.fields[: min(finder.made, FIELDS)]:
        close = max(abs(field.column - x // CELL_PX), abs(field.row - y // CELL_PX)) <= SHARED_WITHIN_CELLS
        if close and in_sight(world, cell_centre(field.column), cell_centre(field.row), x, y):
            return field
    field = finder.fields[finder.made % FIELDS]
    finder.made += 1
    _flood(world, finder, field, x // CELL_PX, y // CELL_PX)
    return field


@compiled
def waypoint(world: World, finder: Wayfinder, unit: Unit, x: int, y: int) -> tuple[int, int]:
    """The destination if the way is straight, or else a point a few cells along the way round."""
    if unit.flyer or in_sight(world, unit.x, unit.y, x, y):
        return x, y
    field = _field_for(world, finder, x, y)
    column, row = unit.x // CELL_PX, unit.y // CELL_PX
    for ahead in range(LOOK_AHEAD_CELLS):
        to_column, to_row = column, row
        for dx in range(-1, 2):
            for dy in range(-1, 2):
                if (
                    cell_walkable(world, column + dx, row + dy)
                    and field.steps[row + dy, column + dx] < field.steps[to_row, to_column]
                ):
                    to_column, to_row = column + dx, row + dy
        if ahead and not in_sight(world, unit.x, unit.y, cell_centre(to_column), cell_centre(to_row)):
            break
        column, row = to_column, to_row
    return cell_centre(column), cell_centre(row)
