"""UAlbertaBot's micro, as of September 2014, without its decision to retreat."""

from typing import Annotated

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.definition import Controller, Nothing, Parameter
from microvolve.controllers.shared.commands import attack, attack_move, explain, mid_attack, move, point_away
from microvolve.controllers.shared.senses import (
    ANYWHERE,
    around,
    distance,
    enemies,
    friends,
    kind_of,
    longest_range,
    top_speed,
    weapon_range,
)
from microvolve.controllers.shared.targets import NEVER, chooser, nearest_by_gap
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import gap, gap_to_point
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World

MELEE_RANGE_PX = 32
OUT_OF_RANGE_COST = 1 << 20  # more than any hit points
RANK_COST = 1 << 22

REASONS = (
    "advancing: no enemy near",
    "attacking {subject} at {gap} px",
    "kiting: {subject} at {gap} px",
)
ADVANCING, ATTACKING, KITING = range(len(REASONS))


class Parameters(Record):
    awareness: Annotated[
        float, Parameter(0, 2047, 800, "px", "Enemies this near a unit or the destination count", shared=True)
    ]
    too_close: Annotated[float, Parameter(0, 255, 64, "px", "Step back, even loaded, from a target this near")]


class Notes(Record):
    noticed: bool


@compiled
def _rank(world: World, unit: Unit, enemy: Unit) -> int:
    """0 for the highest priority."""
    worker, melee = kind_of(world, enemy).worker, longest_range(world, unit) <= MELEE_RANGE_PX
    if can_attack(world, enemy, unit) and not (worker and melee):
        return 0
    return 1 if worker else 2


@compiled
def _cost(world: World, squad: Squad, unit: Unit, enemy: Unit, notes: Array[Notes]) -> float:
    if not notes[enemy.id].noticed:
        return NEVER
    shoots_it = gap(unit, enemy) <= weapon_range(world, unit, enemy) > MELEE_RANGE_PX
    return float(
        _rank(world, unit, enemy) * RANK_COST + (enemy.hp if shoots_it else OUT_OF_RANGE_COST + gap(unit, enemy))
    )


_choose = chooser(_cost)


@compiled
def _is_noticed(world: World, squad: Squad, enemy: Unit, radius: int) -> bool:
    destination = squad.members[squad.leader]
    if gap_to_point(enemy, destination.goal_x, destination.goal_y) <= radius:
        return True
    for unit in around(world, squad.side, enemy, radius):
        if gap(unit, enemy) <= radius:
            return True
    return False


@compiled
def _target(world: World, squad: Squad, unit: Unit, notes: Array[Notes]) -> int:
    nearest = nearest_by_gap(world, squad, unit)
    if nearest == NOBODY:
        return NOBODY
    target = _choose(world, squad, unit, max(longest_range(world, unit), gap(unit, world.units[nearest])), notes)
    if target == NOBODY or _rank(world, unit, world.units[target]) > 0:
        return _choose(world, squad, unit, ANYWHERE, notes)
    return target


@compiled
def _should_kite(world: World, unit: Unit, target: Unit, too_close: float) -> bool:
    reach, apart = weapon_range(world, unit, target), gap(unit, target)
    if reach <= max(weapon_range(world, target, unit), MELEE_RANGE_PX) or top_speed(world, unit) == 0:
        return False
    return apart < too_close or unit.cooldown > max(0.0, (apart - reach) / top_speed(world, unit))


@compiled
def decide(world: World, squad: Squad, parameters: Array[Parameters], notes: Array[Notes], plan: Nothing) -> None:
    for enemy in enemies(world, squad):
        notes[enemy.id].noticed = _is_noticed(world, squad, enemy, int(parameters[enemy.id].awareness))
    for unit in friends(world, squad):
        if mid_attack(world, unit):
            continue
        target_id = _target(world, squad, unit, notes)
        if target_id == NOBODY:
            member = squad.members[unit.id]
            attack_move(world, squad, unit, member.goal_x, member.goal_y, ADVANCING)
            continue
        target = world.units[target_id]
        if _should_kite(world, unit, target, parameters[unit.id].too_close):
            x, y = point_away(unit, target, distance(unit, target))
            move(world, squad, unit, x, y, KITING)
            explain(squad, unit, KITING, target_id)
        else:
            attack(world, squad, unit, target, ATTACKING)


UALBERTABOT = Controller("ualbertabot", "UAlbertaBot: focus fire, and kiting of what it outranges", decide, REASONS)
