"""Which way to run: the least dangerous of 16 directions."""

from typing import Annotated

import numpy as np

from microvolve.compiler import Array, Float32, Record, compiled
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.threats import reach_of
from microvolve.controllers.shared.commands import explain, move, since_command
from microvolve.controllers.shared.ground import ground_height
from microvolve.controllers.shared.senses import cell_centre, clearance_at, kind_of
from microvolve.controllers.shared.wayfinding import in_sight
from microvolve.engine.geometry import COSINE, FULL_TURN, SINE, map_box, nearest_in, square
from microvolve.engine.model.unit_types import FINE, GLIDES
from microvolve.engine.view.nearby import near
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, GUARD, NOBODY, Unit, World

STEER_FRAMES = 3  # between changes of direction
DIRECTIONS = 16
ENEMY_RADIUS_PX, ALLY_RADIUS_PX = 320, 96  # beyond the probes
NEARNESS, SOFTENING = 10_000, 400  # a unit d px away costs NEARNESS / (d² + SOFTENING)
BLOCKED_COST = 1000
COHESION_PX = 256  # at this distance, the pull of the squad's centre is `cohesion`

_ACROSS = (SINE[:: FULL_TURN // DIRECTIONS] / FINE).astype(np.float32)
_DOWN = (-COSINE[:: FULL_TURN // DIRECTIONS] / FINE).astype(np.float32)


class Ground(Record):
    """The smallest rectangle that holds all walkable cells, the squad's centre, and work space."""

    left: int
    top: int
    right: int
    bottom: int
    centre_x: int
    centre_y: int
    walled: bool  # these two are found by the special rules
    uneven: bool
    danger: Annotated[Array[Float32], DIRECTIONS]


@compiled
def survey_ground(world: World, ground: Ground) -> None:
    ground.left, ground.top, ground.right, ground.bottom = world.width, world.height, 0, 0
    for row in range(world.height // CELL_PX):
        first, last = 0, world.width // CELL_PX - 1
        while first <= last and world.clearance[row, first] == 0:
            first += 1
        while last > first and world.clearance[row, last] == 0:
            last -= 1
        if first <= last:
            ground.left, ground.right = min(ground.left, cell_centre(first)), max(ground.right, cell_centre(last))
            ground.top, ground.bottom = min(ground.top, cell_centre(row)), cell_centre(row)


@compiled
def _add_unit(ground: Ground, unit: Unit, other: Unit, probe: float, weight: float) -> None:
    x, y = np.float32(other.x - unit.x), np.float32(other.y - unit.y)
    reach, strength = np.float32(probe), np.float32(weight * NEARNESS)
    for number in range(DIRECTIONS):
        dx, dy = x - reach * _ACROSS[number], y - reach * _DOWN[number]
        ground.danger[number] += strength / (dx * dx + dy * dy + np.float32(SOFTENING))


@compiled
def _closeness(distance: float, reach: float) -> float:
    return max(1 - distance / reach, 0.0) ** 2


@compiled
def _wall_danger(world: World, ground: Ground, unit: Unit, x: int, y: int, reach: float) -> float:
    """The nearer rim on each axis counts, so corners are worst. So does any wall that is nearer than the rim."""
    across, down = min(x - ground.left, ground.right - x), min(y - ground.top, ground.bottom - y)
    danger = _closeness(across, reach) + _closeness(down, reach)
    cells = clearance_at(world, *nearest_in(map_box(world), x, y))
    if not unit.flyer and cells * CELL_PX < min(across, down):
        danger += _closeness(cells * CELL_PX, reach / 2) if cells else BLOCKED_COST
    return danger


@compiled
def _stride(world: World, ground: Ground, unit: Unit, number: int, numbers: Numbers) -> float:
    """A glider brakes before a near goal, but a walker keeps its course better with one.

    A move to the far side of a wall could lead anywhere, so it stops short.
    """
    stride = numbers.stride * (1.0 if kind_of(world, unit).movement == GLIDES else numbers.walker_stride)
    while ground.walled and stride > numbers.probe:
        x, y = nearest_in(map_box(world), unit.x + int(stride * _ACROSS[number]), unit.y + int(stride * _DOWN[number]))
        if in_sight(world, unit, unit.x, unit.y, x, y):
            break
        stride = max(stride / 2, numbers.probe)
    return stride


@compiled
def _retreat_point(world: World, ground: Ground, unit: Unit, numbers: Numbers) -> tuple[int, int]:
    cohesion = numbers.cohesion / COHESION_PX if world.sides[unit.side].living > 1 else 0.0
    pull_x = numbers.momentum * SINE[unit.course] / FINE + cohesion * (ground.centre_x - unit.x)
    pull_y = numbers.momentum * -COSINE[unit.course] / FINE + cohesion * (ground.centre_y - unit.y)
    for number in range(DIRECTIONS):
        x, y = unit.x + int(numbers.probe * _ACROSS[number]), unit.y + int(numbers.probe * _DOWN[number])
        walls = numbers.wall_weight * _wall_danger(world, ground, unit, x, y, numbers.wall_reach)
        ground.danger[number] = walls - (pull_x * _ACROSS[number] + pull_y * _DOWN[number])
        if ground.uneven and not unit.flyer:
            ground.danger[number] -= numbers.height_weight * ground_height(world, x, y)
    for enemy in near(world, 1 - unit.side, square(unit.x, unit.y, ENEMY_RADIUS_PX + int(numbers.probe))):
        if reach_of(world, enemy, unit) != NOBODY:
            _add_unit(ground, unit, enemy, numbers.probe, numbers.idle_weight if enemy.order == GUARD else 1.0)
    for ally in near(world, unit.side, square(unit.x, unit.y, ALLY_RADIUS_PX + int(numbers.probe))):
        if ally.id != unit.id and ally.flyer == unit.flyer:
            _add_unit(ground, unit, ally, numbers.probe, numbers.ally_weight)
    best = 0
    for number in range(DIRECTIONS):
        best = number if ground.danger[number] < ground.danger[best] else best
    stride = _stride(world, ground, unit, best, numbers)
    return unit.x + int(stride * _ACROSS[best]), unit.y + int(stride * _DOWN[best])


@compiled
def retreat(world: World, squad: Squad, unit: Unit, numbers: Numbers, ground: Ground, reason: int, threat: int) -> None:
    if squad.members[unit.id].reason != reason or since_command(world, squad, unit) >= STEER_FRAMES:
        x, y = _retreat_point(world, ground, unit, numbers)
        move(world, squad, unit, x, y, reason)
    explain(squad, unit, reason, threat)
