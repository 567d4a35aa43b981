"""P(direction | senses): the product of the active factors over a grid of nearby points, normalised."""

import math
from typing import Annotated

import numpy as np

from microvolve.compiler import Array, Float32, Grid, Record, compiled
from microvolve.controllers.bayesian.tables import FREE_GROUND, NONE_PROBABILITY, TERRAIN, Tables
from microvolve.controllers.shared.senses import around, cell_centre, full_health, kind_of, raw_damage, top_speed
from microvolve.engine.arms import weapon_against
from microvolve.engine.chance import draw_fraction
from microvolve.engine.geometry import along, square
from microvolve.engine.search import near
from microvolve.engine.squad import Squad
from microvolve.engine.world import CELL_PX, FINE, GROUND_UNITS, SMALL, Unit, UnitType, World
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


@compiled
def _extent(kind: UnitType) -> tuple[int, int]:
    return kind.left + kind.right + 1, kind.up + kind.down + 1


@compiled
def grid_reach(kind: UnitType) -> tuple[int, int]:
    """The grid's spacing, and how many points it has to each side."""
    spacing = min(_extent(kind))
    return spacing, 3 if spacing < FINE_GRID_BELOW_PX else 2


@compiled
def _padded(count: int) -> int:
    return min((count + 3) // 4 * 4, MAX_DIRECTIONS)


@compiled
def _lay_grid(world: World, unit: Unit, directions: Directions, senses: Senses) -> None:
    spacing, points = grid_reach(kind_of(world, unit))
    pace, count = 1 / max(top_speed(world, unit), 1e-3), 0
    for row in range(-points, points + 1):
        for column in range(-points, points + 1):
            x, y = unit.x + column * spacing, unit.y + row * spacing
            directions.dx[count], directions.dy[count] = x - unit.x, y - unit.y
            senses.cell_x[count], senses.cell_y[count] = cell_centre(x // CELL_PX), cell_centre(y // CELL_PX)
            count += (x >= 0) & (x < world.width) & (y >= 0) & (y < world.height)
    directions.frame, directions.x, directions.y, directions.count = world.frame + 1, unit.x, unit.y, count
    for number in range(_padded(count)):
        dx, dy = directions.dx[number], directions.dy[number]
        senses.distance[number] = np.sqrt(dx * dx + dy * dy)
        senses.frames[number] = min(senses.distance[number] * pace, MAX_LOOK_AHEAD_FRAMES)
        senses.damage[number] = 0
        for row in range(BUILDINGS + 1):
            senses.crowding[row, number] = 0


@compiled
def _sense_crowding(world: World, unit: Unit, directions: Directions, senses: Senses) -> None:
    """Who will be at each point by the time that the unit could be, if they all keep their velocity."""
    width, height = _extent(kind_of(world, unit))
    spacing, points = grid_reach(kind_of(world, unit))
    touching = np.float32(width * width + height * height)
    reach = spacing * points + int(math.sqrt(touching)) + 1
    for other in near(world, GROUND_UNITS, square(unit.x, unit.y, reach + MAX_LOOK_AHEAD_FRAMES * MAX_SPEED_PX)):
        apart = max(abs(other.x - unit.x), abs(other.y - unit.y))
        if (other.id == unit.id) | (apart > reach + MAX_LOOK_AHEAD_FRAMES * other.fine_speed // FINE):
            continue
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
    spacing, points = grid_reach(kind_of(world, unit))
    for enemy in around(world, squad.enemy_side, unit, reach + spacing * points + CELL_PX):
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
    scale = 1 / max(math.sqrt(x * x + y * y), 1e-9)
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
def _weigh_terrain(world: World, unit: Unit, directions: Directions, senses: Senses) -> None:
    spacing, points = grid_reach(kind_of(world, unit))
    if world.clearance[unit.y // CELL_PX, unit.x // CELL_PX] > spacing * points // CELL_PX + 1:
        return
    for number in range(directions.count):
        if world.clearance[int(senses.cell_y[number]) // CELL_PX, int(senses.cell_x[number]) // CELL_PX] == 0:
            directions.factors[STATIC, number] = TERRAIN


@compiled
def _weigh_damage(full: int, tables: Tables, directions: Directions, senses: Senses) -> None:
    for number in range(directions.count):
        damage = senses.damage[number]
        risky = (
            tables.damage_low if damage <= full / 2 else tables.damage_medium if damage < full else tables.damage_high
        )
        directions.factors[DAMAGE, number] = NONE_PROBABILITY if damage == 0 else risky


@compiled
def _normalise(directions: Directions) -> None:
    for number in range(_padded(directions.count)):
        weight = np.float32(1)
        for row in range(len(FACTOR_NAMES)):
            weight *= directions.factors[row, number]
        directions.probability[number] = weight
    total = 0.0
    for number in range(directions.count):
        total += float(directions.probability[number])
    for number in range(_padded(directions.count)):
        directions.probability[number] *= 1 / total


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
            off = math.hypot(question.objective_x - directions.dx[number], question.objective_y - directions.dy[number])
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
        _weigh_terrain(world, unit, directions, senses)
    _normalise(directions)


@compiled
def choose_best(question: Question, directions: Directions, senses: Senses) -> int:
    """Ties go to the best aligned and then the longest; with no direction to go in, to the shortest."""
    x, y = _unit_vector(question.objective_x, question.objective_y)
    aimless = question.holding or (x == 0 and y == 0)
    highest = np.float32(0)
    for number in range(directions.count):
        highest = max(highest, directions.probability[number])
    best, best_merit = 0, -math.inf
    for number in range(directions.count):
        if directions.probability[number] >= highest * (1 - TIE):
            length = senses.distance[number]
            merit = -length if aimless else _agreement(x, y, directions, senses, number) + length * TIE
            if merit > best_merit:
                best, best_merit = number, merit
    return best


@compiled
def choose_sample(squad: Squad, directions: Directions) -> int:
    left = draw_fraction(squad.chance)
    for number in range(directions.count):
        left -= directions.probability[number]
        if left < 0:
            return number
    return directions.count - 1
