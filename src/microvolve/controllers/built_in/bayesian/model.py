"""P(direction | senses): the product of the active factors over a grid of nearby points, normalised."""

import math
from typing import Annotated

import numpy as np

from microvolve.compiler import Array, Float32, Grid, Record, compiled
from microvolve.controllers.built_in.bayesian.tables import FREE_GROUND, NONE_PROBABILITY, TERRAIN, Tables
from microvolve.controllers.shared.arithmetic import magnitude
from microvolve.controllers.shared.ground import occupation_at
from microvolve.controllers.shared.senses import (
    around,
    cell_centre,
    clearance_at,
    full_health,
    kind_of,
    raw_damage,
    top_speed,
)
from microvolve.engine.chance import draw_fraction
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import along, encloses, map_box, square
from microvolve.engine.model.unit_types import FINE, SMALL, UnitType
from microvolve.engine.view.map_view import BUILDING, FREE
from microvolve.engine.view.nearby import near
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, GROUND_UNITS, MAX_UNITS, Unit, World
from microvolve.limits import MAX_SPEED_PX

FACTOR_NAMES = ("objective", "damage", "allies", "enemies", "terrain", "flock")
OBJECTIVE, DAMAGE, ALLIES, ENEMIES, STATIC, FLOCK = range(len(FACTOR_NAMES))
MAX_DIRECTIONS = 52  # 7 by 7, padded to whole vectors
FINE_GRID_BELOW_PX = 24
MAX_LOOK_AHEAD_FRAMES = 24
SLOT_PULL_PX = 11.32
TIE = 1e-6

# The rows of `Senses.crowding` after those of the two sides.
BUILDINGS = 2

# Each point's place in the grid, by how many points the grid has to each side.
_ROWS, _COLUMNS = (
    np.array(
        [np.subtract(np.divmod(np.arange(MAX_DIRECTIONS), 2 * points + 1), points) for points in range(4)], np.float32
    )
    .transpose(1, 0, 2)
    .copy()
)


class Question(Record):
    """Which factors are active, and what they are told."""

    objective_x: float  # zero for no objective
    objective_y: float
    holding: bool  # the objective is the offset of a slot to keep to, rather than a direction
    wary: bool  # damage counts
    flocking: bool
    flock_x: float
    flock_y: float


class Directions(Record):
    """One decision. An inactive factor is 1 everywhere."""

    frame: int  # when it was made, plus one
    x: int
    y: int
    count: int
    chosen: int
    highest: Float32  # of the probabilities
    dx: Annotated[Array[Float32], MAX_DIRECTIONS]
    dy: Annotated[Array[Float32], MAX_DIRECTIONS]
    probability: Annotated[Array[Float32], MAX_DIRECTIONS]
    factors: Annotated[Grid[Float32], (len(FACTOR_NAMES), MAX_DIRECTIONS)]


class Senses(Record):
    """Work space. The loops over these columns are branch-free, so that they vectorise."""

    distance: Annotated[Array[Float32], MAX_DIRECTIONS]
    frames: Annotated[Array[Float32], MAX_DIRECTIONS]
    cell_x: Annotated[Array[Float32], MAX_DIRECTIONS]
    cell_y: Annotated[Array[Float32], MAX_DIRECTIONS]
    damage: Annotated[Array[Float32], MAX_DIRECTIONS]
    crowding: Annotated[Grid[Float32], (BUILDINGS + 1, MAX_DIRECTIONS)]  # 1 for a small unit, 2 for another
    listed: Annotated[Array[int], MAX_UNITS]  # the units or directions that have passed a test


@compiled
def _extent(kind: UnitType) -> tuple[int, int]:
    return kind.left + kind.right + 1, kind.up + kind.down + 1


@compiled
def grid_reach(kind: UnitType) -> tuple[int, int]:
    """The grid's spacing, and how many points it has to each side."""
    spacing = min(_extent(kind))
    return spacing, 3 if spacing < FINE_GRID_BELOW_PX else 2


@compiled
def grid_radius(kind: UnitType) -> int:
    spacing, points = grid_reach(kind)
    return spacing * points


@compiled
def squared_diagonal(kind: UnitType) -> int:
    width, height = _extent(kind)
    return width * width + height * height


@compiled
def _padded(count: int) -> int:
    return min((count + 3) // 4 * 4, MAX_DIRECTIONS)


@compiled
def _drop_points_off_the_map(world: World, unit: Unit, directions: Directions) -> None:
    kept = 0
    for number in range(directions.count):
        dx, dy = directions.dx[number], directions.dy[number]
        directions.dx[kept], directions.dy[kept] = dx, dy
        kept += (0 <= unit.x + dx < world.width) & (0 <= unit.y + dy < world.height)
    directions.count = kept


@compiled
def _cell_centre(px: Float32) -> Float32:
    return np.floor(px / np.float32(CELL_PX)) * np.float32(CELL_PX) + np.float32(cell_centre(0))


@compiled
def _lay_grid(world: World, unit: Unit, directions: Directions, senses: Senses) -> None:
    spacing, points = grid_reach(kind_of(world, unit))
    directions.frame, directions.x, directions.y = world.frame + 1, unit.x, unit.y
    directions.count = (2 * points + 1) ** 2
    for number in range(_padded(directions.count)):
        directions.dx[number] = _COLUMNS[points, number] * np.float32(spacing)
        directions.dy[number] = _ROWS[points, number] * np.float32(spacing)
    if not encloses(map_box(world), square(unit.x, unit.y, spacing * points)):
        _drop_points_off_the_map(world, unit, directions)
    x, y, pace = np.float32(unit.x), np.float32(unit.y), np.float32(1 / max(top_speed(world, unit), 1e-3))
    for number in range(_padded(directions.count)):
        dx, dy = directions.dx[number], directions.dy[number]
        senses.cell_x[number], senses.cell_y[number] = _cell_centre(x + dx), _cell_centre(y + dy)
        senses.distance[number] = np.sqrt(dx * dx + dy * dy)
        senses.frames[number] = min(senses.distance[number] * pace, np.float32(MAX_LOOK_AHEAD_FRAMES))
    for number in range(MAX_DIRECTIONS):
        senses.damage[number] = 0
        for row in range(BUILDINGS + 1):
            senses.crowding[row, number] = 0


@compiled
def _list_neighbours(world: World, unit: Unit, reach: int, senses: Senses) -> int:
    """The other ground units that could come within reach in time. Return how many there are."""
    count = 0
    for other in near(world, GROUND_UNITS, square(unit.x, unit.y, reach + MAX_LOOK_AHEAD_FRAMES * MAX_SPEED_PX)):
        apart = max(abs(other.x - unit.x), abs(other.y - unit.y))
        senses.listed[count] = other.id
        count += (other.id != unit.id) & (apart <= reach + MAX_LOOK_AHEAD_FRAMES * other.fine_speed // FINE)
    return count


@compiled
def _sense_crowding(world: World, unit: Unit, directions: Directions, senses: Senses) -> None:
    """Who will be at each point by the time that the unit could be, if they all keep their velocity."""
    touching = np.float32(squared_diagonal(kind_of(world, unit)))
    reach = grid_radius(kind_of(world, unit)) + int(math.sqrt(touching)) + 1
    for place in range(_list_neighbours(world, unit, reach, senses)):
        other = world.units[senses.listed[place]]
        kind = kind_of(world, other)
        row = BUILDINGS if kind.building else int(other.side != unit.side)
        fine_x, fine_y = along(other.course, other.fine_speed)
        x, y = np.float32(other.x - unit.x), np.float32(other.y - unit.y)
        speed_x, speed_y = np.float32(fine_x / FINE), np.float32(fine_y / FINE)
        bulk = np.float32(1 if kind.size_class == SMALL else 2)
        for number in range(_padded(directions.count)):
            dx = x + speed_x * senses.frames[number] - directions.dx[number]
            dy = y + speed_y * senses.frames[number] - directions.dy[number]
            senses.crowding[row, number] += bulk if dx * dx + dy * dy <= touching else np.float32(0)


@compiled
def threat_ring(world: World, enemy: Unit, unit: Unit) -> tuple[int, int]:
    """The squares of the distances, centre to centre, between which the enemy marks the damage map."""
    weapon = weapon_against(world, enemy, unit)
    inner = weapon.min_range**2 if weapon.min_range else -1
    return inner, (weapon.range + _extent(kind_of(world, enemy))[0]) ** 2


@compiled
def _sense_damage(world: World, squad: Squad, unit: Unit, reach: int, directions: Directions, senses: Senses) -> None:
    for enemy in around(world, squad.enemy_side, unit, reach + grid_radius(kind_of(world, unit)) + CELL_PX):
        ring = threat_ring(world, enemy, unit)
        inner, outer, volley = (
            np.float32(ring[0]),
            np.float32(ring[1]),
            np.float32(raw_damage(world, enemy, unit)),
        )
        x, y = np.float32(enemy.x), np.float32(enemy.y)
        for number in range(_padded(directions.count)):
            dx, dy = senses.cell_x[number] - x, senses.cell_y[number] - y
            squared = dx * dx + dy * dy
            senses.damage[number] += volley if (squared > inner) & (squared <= outer) else np.float32(0)


@compiled
def _agreement(x: Float32, y: Float32, directions: Directions, senses: Senses, number: int) -> Float32:
    """The cosine between a unit vector and a direction; 0 for staying."""
    return (x * directions.dx[number] + y * directions.dy[number]) / max(senses.distance[number], np.float32(1))


@compiled
def _unit_vector(x: float, y: float) -> tuple[Float32, Float32]:
    scale = 1 / max(magnitude(x, y), 1e-9)
    return np.float32(x * scale), np.float32(y * scale)


@compiled
def _weigh_direction(row: int, x: float, y: float, floor: float, directions: Directions, senses: Senses) -> None:
    (across, down), least, rest = _unit_vector(x, y), np.float32(floor), np.float32(1 - floor)
    for number in range(_padded(directions.count)):
        agreement = _agreement(across, down, directions, senses, number)
        directions.factors[row, number] = least + rest * max(agreement, np.float32(0))


@compiled
def _by_bulk(bulk: Float32, small: Float32, big: Float32) -> Float32:
    occupied = small if bulk == np.float32(1) else big
    return np.float32(NONE_PROBABILITY) if bulk == np.float32(0) else occupied


@compiled
def _weigh_occupation(tables: Tables, directions: Directions, senses: Senses) -> None:
    factors, building, free = directions.factors, np.float32(tables.building), np.float32(FREE_GROUND)
    allies = np.float32(tables.ally_small), np.float32(tables.ally_big)
    enemies = np.float32(tables.enemy_small), np.float32(tables.enemy_big)
    for number in range(_padded(directions.count)):
        factors[ALLIES, number] = _by_bulk(senses.crowding[0, number], *allies)
        factors[ENEMIES, number] = _by_bulk(senses.crowding[1, number], *enemies)
        factors[STATIC, number] = building if senses.crowding[BUILDINGS, number] > np.float32(0) else free


@compiled
def _weigh_terrain(world: World, unit: Unit, tables: Tables, directions: Directions) -> None:
    if clearance_at(world, unit.x, unit.y) > grid_radius(kind_of(world, unit)) // CELL_PX + 1:
        return
    for number in range(directions.count):
        occupation = occupation_at(world, unit.x + int(directions.dx[number]), unit.y + int(directions.dy[number]))
        if occupation != FREE:
            directions.factors[STATIC, number] = tables.building if occupation == BUILDING else TERRAIN


@compiled
def _weigh_damage(full: int, tables: Tables, directions: Directions, senses: Senses) -> None:
    low, medium, high = np.float32(tables.damage_low), np.float32(tables.damage_medium), np.float32(tables.damage_high)
    for number in range(_padded(directions.count)):
        damage = senses.damage[number]
        grave = medium if damage < np.float32(full) else high
        risky = low if damage <= np.float32(full / 2) else grave
        directions.factors[DAMAGE, number] = np.float32(NONE_PROBABILITY) if damage == np.float32(0) else risky


@compiled
def _normalise(directions: Directions) -> None:
    for number in range(_padded(directions.count)):
        weight = np.float32(1)
        for row in range(len(FACTOR_NAMES)):
            weight *= directions.factors[row, number]
        directions.probability[number] = weight
    total = highest = np.float32(0)
    for number in range(directions.count):
        total, highest = total + directions.probability[number], max(highest, directions.probability[number])
    directions.highest = highest * (np.float32(1) / total)
    for number in range(_padded(directions.count)):
        directions.probability[number] *= np.float32(1) / total


@compiled
def weigh(
    world: World,
    squad: Squad,
    unit: Unit,
    tables: Tables,
    question: Question,
    directions: Directions,
    senses: Senses,
    enemy_reach: int,
) -> None:
    """Fill in every factor and the probabilities. No enemy's damage reaches further than `enemy_reach`."""
    _lay_grid(world, unit, directions, senses)
    for row in range(len(FACTOR_NAMES)):
        for number in range(MAX_DIRECTIONS):
            directions.factors[row, number] = 1
    if question.holding:
        for number in range(directions.count):
            off = magnitude(question.objective_x - directions.dx[number], question.objective_y - directions.dy[number])
            directions.factors[OBJECTIVE, number] = SLOT_PULL_PX / max(off, SLOT_PULL_PX)
    else:
        _weigh_direction(
            OBJECTIVE, question.objective_x, question.objective_y, tables.objective_floor, directions, senses
        )
    if question.flocking:
        _weigh_direction(FLOCK, question.flock_x, question.flock_y, tables.objective_floor, directions, senses)
    if question.wary:
        _sense_damage(world, squad, unit, enemy_reach, directions, senses)
        _weigh_damage(full_health(world, unit), tables, directions, senses)
    if not unit.flyer:
        _sense_crowding(world, unit, directions, senses)
        _weigh_occupation(tables, directions, senses)
        _weigh_terrain(world, unit, tables, directions)
    _normalise(directions)


@compiled
def choose_best(question: Question, directions: Directions, senses: Senses) -> int:
    """Ties go to the best aligned and then the longest; with no direction to go in, to the shortest."""
    x, y = _unit_vector(question.objective_x, question.objective_y)
    aimless = question.holding or (x == 0 and y == 0)
    good_enough, count = np.float32(np.float64(directions.highest) * (1 - TIE)), 0
    for number in range(directions.count):
        senses.listed[count] = number
        count += directions.probability[number] >= good_enough
    if count == 1:
        return senses.listed[0]
    best, best_merit = 0, -math.inf
    for place in range(count):
        number = senses.listed[place]
        length = np.float64(senses.distance[number])
        merit = -length if aimless else _agreement(x, y, directions, senses, number) + length * TIE
        best, best_merit = number if merit > best_merit else best, max(merit, best_merit)
    return best


@compiled
def choose_sample(squad: Squad, directions: Directions) -> int:
    left = draw_fraction(squad.chance)
    for number in range(directions.count):
        left -= np.float64(directions.probability[number])
        if left < 0:
            return number
    return directions.count - 1
