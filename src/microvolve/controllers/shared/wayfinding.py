"""Which way to go round walls and, for a wary unit, round ground that enemies can fire on."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Int16, Record, compiled
from microvolve.controllers.shared.senses import cell_centre, cell_walkable, clearance_at, kind_of, weapon_range
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import gap_to_point
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import CELL_PX, MAX_CELLS, NOBODY, Unit, World

FIELDS = 4
SHARED_WITHIN_CELLS = 8  # goals this close together, and in sight of each other, use one field
LOOK_AHEAD_CELLS = 4
BERTH_PX = 64  # beyond an enemy's reach: a cell's own width, and a fast unit's drift in a turn
STEPS_UNDER_FIRE = 16  # what a cell under fire counts for
REFRESH_FRAMES = 24
FURTHEST, UNREACHED, UNREACHED_UNDER_FIRE = 32_765, 32_766, 32_767
QUEUE_LENGTH = MAX_CELLS * MAX_CELLS


class Field(Record):
    column: int
    row: int
    wary_type: int  # the type of unit that it keeps out of fire, or NOBODY if it minds only walls
    frame: int  # when it was last checked against the enemies' places
    enemy_places: int
    steps: Annotated[Grid[Int16], (MAX_CELLS, MAX_CELLS)]  # to that cell, by [row, column]


class Wayfinder(Record):
    """Set `made` to 0 for a new map."""

    made: int
    fields: Annotated[Array[Field], FIELDS]
    queue: Annotated[Grid[Int16], (QUEUE_LENGTH, 2)]


@compiled
def in_sight(world: World, unit: Unit, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether no wall bars the line to this unit, its very ends aside. Open ground is crossed in long strides."""
    span = max(abs(to_x - x), abs(to_y - y))
    walked = CELL_PX // 2
    while walked < span - CELL_PX // 2 and not unit.flyer:
        along_x, along_y = x + (to_x - x) * walked // span, y + (to_y - y) * walked // span
        room = clearance_at(world, along_x, along_y)
        if room == 0:
            return False
        walked += max((room - 1) * CELL_PX, CELL_PX // 4)
    return True


@compiled
def _passable(world: World, unit: Unit, column: int, row: int) -> bool:
    on_map = 0 <= column * CELL_PX < world.width and 0 <= row * CELL_PX < world.height
    return on_map if unit.flyer else cell_walkable(world, column, row)


@compiled
def _berth(world: World, enemy: Unit, unit: Unit) -> int:
    """How far from the enemy's edge the unit's centre should stay, so as to be neither hit nor noticed."""
    if not can_attack(world, enemy, unit):
        return -1
    reach = max(weapon_range(world, enemy, unit), kind_of(world, enemy).acquisition)
    return reach + max(unit.right - unit.left, unit.bottom - unit.top) // 2 + BERTH_PX


@compiled
def _runs_a_gauntlet(world: World, unit: Unit, x: int, y: int) -> bool:
    """Whether the straight way to the point passes too near an enemy."""
    dx, dy = x - unit.x, y - unit.y
    for enemy in members(world, 1 - unit.side):
        share = ((enemy.x - unit.x) * dx + (enemy.y - unit.y) * dy) / max(dx * dx + dy * dy, 1)
        share = min(max(share, 0.0), 1.0)
        if gap_to_point(enemy, unit.x + int(dx * share), unit.y + int(dy * share)) <= _berth(world, enemy, unit):
            return True
    return False


@compiled
def _enemy_places(world: World, unit: Unit) -> int:
    """A number that changes when an enemy dies or changes cell."""
    total = 0
    for enemy in members(world, 1 - unit.side):
        total += (enemy.id + 1) * (1 + enemy.x // CELL_PX + enemy.y // CELL_PX * MAX_CELLS)
    return total


@compiled
def _mark_fire(world: World, unit: Unit, field: Field) -> None:
    for enemy in members(world, 1 - unit.side):
        berth = _berth(world, enemy, unit)
        span = berth + berth // 8  # the game's distances fall short of the true ones
        top, bottom = max(enemy.top - span, 0), min(enemy.bottom + span, world.height - 1)
        left, right = max(enemy.left - span, 0), min(enemy.right + span, world.width - 1)
        for row in range(top // CELL_PX, bottom // CELL_PX + 1):
            for column in range(left // CELL_PX, right // CELL_PX + 1):
                if gap_to_point(enemy, cell_centre(column), cell_centre(row)) <= berth:
                    field.steps[row, column] = UNREACHED_UNDER_FIRE


@compiled
def _queued_steps(finder: Wayfinder, field: Field, place: int, end: int) -> int:
    return UNREACHED if place == end else int(field.steps[finder.queue[place, 1], finder.queue[place, 0]])


@compiled
def _flood(world: World, finder: Wayfinder, unit: Unit, field: Field) -> None:
    """Dijkstra's algorithm. With only two costs, a plain queue for each stays sorted: they share one array,
    safe cells filling it from the front and cells under fire from the back."""
    for row in range((world.height - 1) // CELL_PX + 1):
        for column in range((world.width - 1) // CELL_PX + 1):
            field.steps[row, column] = UNREACHED
    if field.wary_type != NOBODY:
        _mark_fire(world, unit, field)
    field.steps[field.row, field.column] = 0
    finder.queue[0, 0], finder.queue[0, 1] = field.column, field.row
    safe, safe_end, risky, risky_end = 0, 1, QUEUE_LENGTH - 1, QUEUE_LENGTH - 1
    while safe != safe_end or risky != risky_end:
        if _queued_steps(finder, field, safe, safe_end) <= _queued_steps(finder, field, risky, risky_end):
            place, safe = safe, safe + 1
        else:
            place, risky = risky, risky - 1
        column, row = int(finder.queue[place, 0]), int(finder.queue[place, 1])
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if _passable(world, unit, column + dx, row + dy) and field.steps[row + dy, column + dx] > FURTHEST:
                if field.steps[row + dy, column + dx] == UNREACHED:
                    cost, place, safe_end = 1, safe_end, safe_end + 1
                else:
                    cost, place, risky_end = STEPS_UNDER_FIRE, risky_end, risky_end - 1
                field.steps[row + dy, column + dx] = min(int(field.steps[row, column]) + cost, FURTHEST)
                finder.queue[place, 0], finder.queue[place, 1] = column + dx, row + dy


@compiled
def _field_for(world: World, finder: Wayfinder, unit: Unit, x: int, y: int, wary_type: int) -> Field:
    for field in finder.fields[: min(finder.made, FIELDS)]:
        close = max(abs(field.column - x // CELL_PX), abs(field.row - y // CELL_PX)) <= SHARED_WITHIN_CELLS
        alike = close and field.wary_type == wary_type
        if alike and in_sight(world, unit, cell_centre(field.column), cell_centre(field.row), x, y):
            return field
    field = finder.fields[finder.made % FIELDS]
    finder.made += 1
    field.column, field.row, field.wary_type = x // CELL_PX, y // CELL_PX, wary_type
    field.frame, field.enemy_places = world.frame, _enemy_places(world, unit)
    _flood(world, finder, unit, field)
    return field


@compiled
def _refresh(world: World, finder: Wayfinder, unit: Unit, field: Field) -> None:
    places = _enemy_places(world, unit)
    if places != field.enemy_places:
        _flood(world, finder, unit, field)
    field.frame, field.enemy_places = world.frame, places


@compiled
def _downhill(world: World, unit: Unit, field: Field, column: int, row: int) -> tuple[int, int]:
    to_column, to_row = column, row
    for dx in range(-1, 2):
        for dy in range(-1, 2):
            passable = _passable(world, unit, column + dx, row + dy)
            if passable and field.steps[row + dy, column + dx] < field.steps[to_row, to_column]:
                to_column, to_row = column + dx, row + dy
    return to_column, to_row


@compiled
def waypoint(world: World, finder: Wayfinder, unit: Unit, x: int, y: int, wary: bool) -> tuple[int, int, bool]:
    """The destination if the way is clear, or else a point a few cells along the way round.

    The last value is False if there is no way as wide as a whole cell.
    """
    straight = in_sight(world, unit, unit.x, unit.y, x, y)
    if straight and not (wary and _runs_a_gauntlet(world, unit, x, y)):
        return x, y, True
    field = _field_for(world, finder, unit, x, y, unit.type if wary else NOBODY)
    if wary and world.frame - field.frame >= REFRESH_FRAMES:
        _refresh(world, finder, unit, field)
    column, row = unit.x // CELL_PX, unit.y // CELL_PX
    if straight and field.steps[row, column] <= field.steps[y // CELL_PX, x // CELL_PX]:
        return x, y, True  # a field that is shared with a neighbouring goal can lead no nearer
    for ahead in range(LOOK_AHEAD_CELLS):
        to_column, to_row = _downhill(world, unit, field, column, row)
        if ahead and not in_sight(world, unit, unit.x, unit.y, cell_centre(to_column), cell_centre(to_row)):
            break
        column, row = to_column, to_row
    return cell_centre(column), cell_centre(row), field.steps[row, column] <= FURTHEST
