"""The summed influence maps, descent on them, and the gathering point. Higher is more dangerous."""

import math
from typing import Annotated

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.built_in.ecsl.genes import Genes
from microvolve.controllers.shared.cell_map import (
    BLANK,
    MARGIN,
    STENCIL_WIDTH,
    CellMap,
    Stencil,
    clear_map,
    draw_unit,
    value_at,
)
from microvolve.controllers.shared.senses import cell_centre, cell_walkable, enemies, health, kind_of
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, FAR_FROM_WALLS, World

UNSET = 1 << 30
MAX_DESCENT = 1024


class Influence(Record):
    frame: int  # when the enemies were last drawn
    terrain: Annotated[Array[int], FAR_FROM_WALLS + 1]  # by clearance
    enemy: CellMap  # each stencil's number is its weight
    visited: Annotated[Array[int], MAX_DESCENT]


@compiled
def clear_influence(influence: Influence, world: World, genes: Genes) -> None:
    influence.frame = -1
    clear_map(influence.enemy, world)
    weight, radius = int(genes.terrain_weight), int(genes.terrain_radius)
    for cells in range(FAR_FROM_WALLS + 1):
        influence.terrain[cells] = weight * max(radius - cells, 0) // radius


@compiled
def _cut(stencil: Stencil, weight: int, radius: int) -> None:
    stencil.radius = radius
    for row in range(MARGIN - radius + 1, MARGIN + radius):
        for column in range(STENCIL_WIDTH):
            cells = math.ceil(math.sqrt((row - MARGIN) ** 2 + (column - MARGIN) ** 2))
            stencil.weights[row, column] = weight * (radius - cells) // radius if cells < radius else 0


@compiled
def update_influence(influence: Influence, world: World, squad: Squad, genes: Genes) -> None:
    if influence.frame == world.frame:
        return
    influence.frame = world.frame
    for enemy in world.units[: world.unit_count]:
        weight, full_hp = int(genes.enemy_weight), kind_of(world, enemy).hp
        if not enemy.alive or enemy.side != squad.enemy_side:
            weight = BLANK
        elif enemy.hp < full_hp:
            # The author's code divides by the present shields, not the most. Published genomes rely on it.
            weight = weight * health(enemy) // (full_hp + enemy.shields)
        if weight != BLANK and influence.enemy.stencils[weight].radius == 0:
            _cut(influence.enemy.stencils[weight], weight, int(genes.enemy_radius))
        draw_unit(influence.enemy, enemy, weight)


@compiled
def influence_at(influence: Influence, world: World, column: int, row: int) -> int:
    return value_at(influence.enemy, column, row) + influence.terrain[world.clearance[row, column]]


@compiled
def descend(influence: Influence, world: World, column: int, row: int) -> tuple[int, int]:
    """The lowest walkable neighbour, even if it is uphill. Ties go to the least x, then the least y."""
    best_column, best_row, lowest = column, row, UNSET
    for to_column in range(column - 1, column + 2):
        for to_row in range(row - 1, row + 2):
            if (to_column != column or to_row != row) and cell_walkable(world, to_column, to_row):
                value = influence_at(influence, world, to_column, to_row)
                if value < lowest:
                    best_column, best_row, lowest = to_column, to_row, value
    return best_column, best_row


@compiled
def retreat_point(influence: Influence, world: World, x: int, y: int, steps: int) -> tuple[int, int]:
    column, row = x // CELL_PX, y // CELL_PX
    for _ in range(steps):
        column, row = descend(influence, world, column, row)
        if influence_at(influence, world, column, row) == 0:
            break
    return cell_centre(column), cell_centre(row)


@compiled
def _first_visit(influence: Influence, count: int, cell: int) -> bool:
    for earlier in range(count - 1, -1, -1):
        if influence.visited[earlier] == cell:
            return False
    influence.visited[count] = cell
    return True


@compiled
def gathering_point(influence: Influence, world: World, squad: Squad) -> tuple[int, int]:
    """Descend from the least supported enemy until the map is zero, or the descent repeats itself."""
    column, row, lowest = 0, 0, UNSET
    for enemy in enemies(world, squad):
        value = influence_at(influence, world, enemy.x // CELL_PX, enemy.y // CELL_PX)
        if value < lowest:
            column, row, lowest = enemy.x // CELL_PX, enemy.y // CELL_PX, value
    best_column, best_row = column, row
    for count in range(MAX_DESCENT):
        if lowest == 0 or not _first_visit(influence, count, row * world.width + column):
            break
        column, row = descend(influence, world, column, row)
        value = influence_at(influence, world, column, row)
        if value < lowest:
            best_column, best_row, lowest = column, row, value
    return cell_centre(best_column), cell_centre(best_row)
