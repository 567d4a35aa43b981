"""Nova's kiting by a danger map (Uriarte and Ontañón), without Spider Mines. Every unit plays as its Vultures do."""

import math

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.definition import Controller, Nothing
from microvolve.controllers.shared.cell_map import (
    BLANK,
    MARGIN,
    STENCIL_WIDTH,
    CellMap,
    clear_map,
    draw_unit,
    value_at,
)
from microvolve.controllers.shared.commands import attack, explain, is_idle, last_order, mid_attack, move, patrol
from microvolve.controllers.shared.senses import (
    ANYWHERE,
    cell_centre,
    cell_walkable,
    distance,
    enemies,
    friends,
    health,
    kind_of,
    longest_range,
)
from microvolve.controllers.shared.stock import MARINE, VULTURE, ZEALOT, ZERGLING
from microvolve.controllers.shared.targets import NEVER, chooser
from microvolve.engine.combat.weapons import can_attack, is_armed, size_quarters, weapon_against
from microvolve.engine.geometry import gap
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import ATTACK, CELL_PX, NOBODY, PATROL, Unit, World

FRAMES_A_SECOND = 24
THREAT_WEIGHT, DISTANCE_WEIGHT = 10_000, 0.1
ZEALOT_BONUS, SHORT_SIGHTED_BONUS, SHORT_SIGHT_PX = 2500, 200, 50
MELEE_DANGER_CELLS, DANGER_MARGIN_CELLS, MARINE_MARGIN_CELLS = 7, 5, 4
ZEALOT_TOO_CLOSE_PX = 130
PATROL_COSINE, PATROL_SINE = (math.sqrt(6) + math.sqrt(2)) / 4, (math.sqrt(6) - math.sqrt(2)) / 4  # of 15 degrees
CORRIDOR_CELLS = 2
MAX_SPIRAL_LEG = 4 * MARGIN

REASONS = (
    "attacking its best-rated target: {subject} at {gap} px",
    "firing at {subject} at {gap} px",
    "patrolling past {subject} at {gap} px, to fire on the move",
    "leaving danger",
)
RETARGETING, FIRING, PATROLLING, ESCAPING = range(len(REASONS))


class Notes(Record):
    score: float  # of an enemy
    has_target: bool
    target: int
    refuge_version: int  # the map and cell for which the refuge was found
    from_column: int
    from_row: int
    refuge_column: int
    refuge_row: int


@compiled
def _damage_rate(world: World, unit: Unit, other: Unit) -> tuple[int, int]:
    """Damage a second, as a numerator and a denominator, so that a target's score takes one division."""
    weapon = weapon_against(world, unit, other)
    quarters = size_quarters(weapon.damage_type, kind_of(world, other).size_class)
    return weapon.damage * weapon.hits * FRAMES_A_SECOND * quarters, 4 * max(weapon.cooldown, 1)


@compiled
def rate_enemies(world: World, squad: Squad, unit: Unit, notes: Array[Notes]) -> tuple[int, float]:
    """Note all of each enemy's score but its distance, for units of this one's type.

    Return the favourite among those that the unit can attack, and the highest score of the rest.
    """
    favourite, highest, next_highest = NOBODY, -NEVER, -NEVER
    for enemy in enemies(world, squad):
        kind = kind_of(world, enemy)
        (theirs, their_time), (ours, our_time) = _damage_rate(world, enemy, unit), _damage_rate(world, unit, enemy)
        score = THREAT_WEIGHT * float(theirs * ours) / (their_time * our_time * health(enemy))
        if kind_of(world, unit).bwapi_id == VULTURE:
            short_sighted = is_armed(kind) and kind.acquisition < SHORT_SIGHT_PX
            score += ZEALOT_BONUS if kind.bwapi_id == ZEALOT else SHORT_SIGHTED_BONUS if short_sighted else 0
        notes[enemy.id].score = score
        if can_attack(world, unit, enemy):
            next_highest = max(next_highest, min(score, highest))
            if score > highest:
                favourite, highest = enemy.id, score
    return favourite, next_highest


@compiled
def _cost(world: World, squad: Squad, unit: Unit, enemy: Unit, notes: Array[Notes]) -> float:
    return DISTANCE_WEIGHT * gap(unit, enemy) - notes[enemy.id].score


_cheapest = chooser(_cost)


@compiled
def choose_target(
    world: World, squad: Squad, unit: Unit, notes: Array[Notes], favourite: int, next_highest: float
) -> int:
    """The cheapest enemy anywhere. Only a near one can beat both the favourite and the last target."""
    note, bar = notes[unit.id], _cost(world, squad, unit, world.units[favourite], notes)
    known, last = bar, world.units[note.target]
    if note.has_target and last.alive and can_attack(world, unit, last):
        known = min(known, _cost(world, squad, unit, last, notes))
    radius = min((known + next_highest) / DISTANCE_WEIGHT + 1, ANYWHERE)
    rival = _cheapest(world, squad, unit, int(radius), notes) if radius >= 0 else NOBODY
    if rival == NOBODY or (bar, favourite) < (_cost(world, squad, unit, world.units[rival], notes), rival):
        return favourite
    return rival


@compiled
def _danger_radius(world: World, enemy: Unit) -> int:
    stock = kind_of(world, enemy).bwapi_id
    if stock == ZEALOT or stock == ZERGLING:
        return MELEE_DANGER_CELLS
    margin = MARINE_MARGIN_CELLS if stock == MARINE else DANGER_MARGIN_CELLS
    return min(longest_range(world, enemy) // CELL_PX + margin, MARGIN - 1)


@compiled
def _mark_danger(world: World, squad: Squad, danger: CellMap) -> None:
    """Each stencil is the disc whose radius is its number."""
    for enemy in world.units[: world.unit_count]:
        radius = _danger_radius(world, enemy) if enemy.alive and enemy.side == squad.enemy_side else BLANK
        stencil = danger.stencils[radius]
        if radius != BLANK and stencil.radius == 0:
            stencil.radius = radius + 1
            for row in range(STENCIL_WIDTH):
                for column in range(STENCIL_WIDTH):
                    stencil.weights[row, column] = (row - MARGIN) ** 2 + (column - MARGIN) ** 2 <= radius * radius
        draw_unit(danger, enemy, radius)


@compiled
def _is_refuge(world: World, danger: CellMap, column: int, row: int) -> bool:
    if not cell_walkable(world, column, row) or value_at(danger, column, row) > 0:
        return False
    step = CORRIDOR_CELLS
    across = cell_walkable(world, column - step, row) or cell_walkable(world, column + step, row)
    return across and (cell_walkable(world, column, row - step) or cell_walkable(world, column, row + step))


@compiled
def _find_refuge(world: World, danger: CellMap, column: int, row: int) -> tuple[int, int]:
    """The first safe cell on a square spiral that starts downward and then turns right; or the same cell."""
    to_column, to_row = column, row
    for leg in range(1, MAX_SPIRAL_LEG):
        sign = 1 if leg % 2 else -1
        for step in range(2 * leg):
            if step < leg:
                to_row += sign
            else:
                to_column += sign
            if _is_refuge(world, danger, to_column, to_row):
                return to_column, to_row
    return column, row


@compiled
def _escape(world: World, squad: Squad, unit: Unit, note: Notes, danger: CellMap) -> None:
    column, row = unit.x // CELL_PX, unit.y // CELL_PX
    if note.refuge_version != danger.version or note.from_column != column or note.from_row != row:
        note.refuge_version, note.from_column, note.from_row = danger.version, column, row
        note.refuge_column, note.refuge_row = _find_refuge(world, danger, column, row)
    move(world, squad, unit, cell_centre(note.refuge_column), cell_centre(note.refuge_row), ESCAPING)


@compiled
def _fire(world: World, squad: Squad, unit: Unit, target: Unit) -> None:
    if (last_order(squad, unit) == ATTACK or last_order(squad, unit) == PATROL) and not is_idle(world, squad, unit):
        return
    if kind_of(world, target).bwapi_id != ZEALOT:
        attack(world, squad, unit, target, FIRING)
        return
    dx, dy = target.x - unit.x, target.y - unit.y
    x, y = (
        unit.x + int(dx * PATROL_COSINE - dy * PATROL_SINE),
        unit.y + int(dx * PATROL_SINE + dy * PATROL_COSINE),
    )
    patrol(world, squad, unit, x, y, PATROLLING)
    explain(squad, unit, PATROLLING, target.id)


@compiled
def decide(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Notes], danger: CellMap) -> None:
    if squad.fresh:
        clear_map(danger, world)
    _mark_danger(world, squad, danger)
    rated_for, favourite, next_highest = NOBODY, NOBODY, 0.0
    for unit in friends(world, squad):
        if unit.type != rated_for:
            rated_for = unit.type
            favourite, next_highest = rate_enemies(world, squad, unit, notes)
        if favourite == NOBODY or mid_attack(world, unit):
            continue
        target_id = choose_target(world, squad, unit, notes, favourite, next_highest)
        note, target = notes[unit.id], world.units[target_id]
        in_danger = value_at(danger, unit.x // CELL_PX, unit.y // CELL_PX) > 0
        if not in_danger and not (note.has_target and note.target == target_id):
            attack(world, squad, unit, target, RETARGETING)
        note.has_target, note.target = True, target_id
        pressed = kind_of(world, target).bwapi_id == ZEALOT and distance(unit, target) < ZEALOT_TOO_CLOSE_PX
        if unit.cooldown == 0 and not pressed:
            _fire(world, squad, unit, target)
        elif in_danger:
            _escape(world, squad, unit, note, danger)


NOVA = Controller("nova", "Nova: fires when loaded, and otherwise leaves the danger map", decide, REASONS)
