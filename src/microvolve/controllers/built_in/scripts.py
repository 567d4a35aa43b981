"""The plain scripts of the recordings, exactly as they were played in the real engine.

They never give orders to a unit that cannot move.
"""

from typing import Annotated

from microvolve.compiler import Array, Record, compiled, inlined
from microvolve.controllers.definition import Controller, Nothing, Parameter
from microvolve.controllers.shared.commands import (
    attack,
    attack_move,
    commanded_target,
    explain,
    hold,
    is_idle,
    last_order,
    move,
    point_away,
    since_command,
    windup,
)
from microvolve.controllers.shared.senses import (
    closest_enemy,
    friends,
    health,
    kind_of,
    longest_range,
    weapon_range,
)
from microvolve.controllers.shared.targets import NEVER, chooser
from microvolve.engine.geometry import clamp, gap, length, squared_distance
from microvolve.engine.model.unit_types import FIXED, LAUNCHING
from microvolve.engine.view.squad import FIGHT, Squad
from microvolve.engine.view.world import GUARD, MOVE, NOBODY, Unit, World

KITING_RANGE_PX = 96
EDGE_PX, BOTTOM_EDGE_PX = 32, 96
ARRIVED_PX = 16
TIE_BREAK = 1 << 28  # more than any squared distance

REASONS = (
    "holding position",
    "advancing on the goal",
    "hunting {subject} at {gap} px",
    "attacking {subject} at {gap} px",
    "kiting: reloading, {subject} at {gap} px",
    "marching to the goal",
)
HOLDING, ADVANCING, HUNTING, ATTACKING, KITING, MARCHING = range(len(REASONS))

Period = Annotated[float, Parameter(1, 32, 8, "frames", "Time between choices of target", shared=True)]


class ClosestParameters(Record):
    period: Period


class WeakestParameters(Record):
    period: Period
    margin: Annotated[float, Parameter(0, 255, 0, "px", "How far beyond weapon range a target may be")]


class KiteParameters(Record):
    period: Period
    k: Annotated[float, Parameter(0, 31, 4, "frames", "Turn back to fire when this much cooldown is left")]
    flee: Annotated[float, Parameter(1, 256, 128, "px", "Length of each step back")]
    radius: Annotated[float, Parameter(0, 511, 0, "px", "Step back only from an enemy this near; 0 for any")]


@compiled
def _takes_orders(world: World, unit: Unit) -> bool:
    return kind_of(world, unit).movement != FIXED and world.frame - unit.shot_frame >= windup(world, unit)


@compiled
def _on_the_beat(world: World, period: float) -> bool:
    return world.frame % int(period) == 0


@compiled
def _choice_due(world: World, squad: Squad, unit: Unit, on_the_beat: bool) -> bool:
    return on_the_beat or commanded_target(world, squad, unit) == NOBODY


@compiled
def _rest_until_the_beat(world: World, squad: Squad, period: float) -> None:
    """For a squad whose units all have targets: there is nothing to do sooner, unless a unit comes or goes."""
    squad.rest_until = (world.frame // int(period) + 1) * int(period)


@inlined
def _attack_closest(world: World, squad: Squad, unit: Unit) -> bool:
    """Return whether there is an enemy that the unit can attack."""
    enemy = closest_enemy(world, squad, unit)
    under_way = (enemy == squad.members[unit.id].command.target) & (unit.order != GUARD)  # `attack` is slower to see it
    if (enemy != NOBODY) & (not under_way):
        attack(world, squad, unit, world.units[enemy], ATTACKING)
    return enemy != NOBODY


@compiled
def guard(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Nothing], plan: Nothing) -> None:
    pass


@compiled
def hold_once(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Nothing], plan: Nothing) -> None:
    for unit in friends(world, squad):
        if last_order(squad, unit) == GUARD and _takes_orders(world, unit):
            hold(world, squad, unit, HOLDING)


@compiled
def advance(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Nothing], plan: Nothing) -> None:
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        if kind_of(world, unit).movement == FIXED:
            continue
        if last_order(squad, unit) == GUARD and (squad.fresh or member.task != FIGHT):
            attack_move(world, squad, unit, member.goal_x, member.goal_y, ADVANCING)
        elif is_idle(world, squad, unit) and member.task == FIGHT:
            enemy = closest_enemy(world, squad, unit)
            if enemy != NOBODY:
                attack_move(world, squad, unit, world.units[enemy].x, world.units[enemy].y, HUNTING)
                explain(squad, unit, HUNTING, enemy)


@compiled
def march(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Nothing], plan: Nothing) -> None:
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        away = length(member.goal_x - unit.x, member.goal_y - unit.y) > ARRIVED_PX
        if away and kind_of(world, unit).movement != FIXED:
            move(world, squad, unit, member.goal_x, member.goal_y, MARCHING)


@compiled
def attack_closest(
    world: World, squad: Squad, parameters: Array[ClosestParameters], notes: Array[Nothing], plan: Nothing
) -> None:
    period = parameters[squad.leader].period
    on_the_beat, all_busy = _on_the_beat(world, period), True
    for unit in friends(world, squad):
        chooses = _choice_due(world, squad, unit, on_the_beat) and _takes_orders(world, unit)
        if not (chooses and _attack_closest(world, squad, unit)):
            all_busy &= commanded_target(world, squad, unit) != NOBODY
    if all_busy:
        _rest_until_the_beat(world, squad, period)


@compiled
def _health_cost(world: World, squad: Squad, unit: Unit, enemy: Unit, margin: int) -> float:
    if gap(unit, enemy) > weapon_range(world, unit, enemy) + margin:
        return NEVER
    return float(health(enemy) * TIE_BREAK + squared_distance(unit, enemy))


_weakest = chooser(_health_cost)


@compiled
def attack_weakest(
    world: World, squad: Squad, parameters: Array[WeakestParameters], notes: Array[Nothing], plan: Nothing
) -> None:
    on_the_beat = _on_the_beat(world, parameters[squad.leader].period)
    for unit in friends(world, squad):
        if _choice_due(world, squad, unit, on_the_beat) and _takes_orders(world, unit):
            margin = int(parameters[unit.id].margin)
            enemy = _weakest(world, squad, unit, longest_range(world, unit) + margin, margin)
            if enemy == NOBODY:
                _attack_closest(world, squad, unit)
            else:
                attack(world, squad, unit, world.units[enemy], ATTACKING)


@compiled
def _step_back(world: World, squad: Squad, unit: Unit, own: KiteParameters) -> bool:
    """Return whether the unit is fleeing."""
    weapon = kind_of(world, unit).ground_weapon
    if weapon.range < KITING_RANGE_PX or unit.cooldown <= own.k or weapon.delivery == LAUNCHING:
        return False
    due = last_order(squad, unit) != MOVE or since_command(world, squad, unit) >= own.period
    if not due and own.radius == 0:
        return True
    enemy = closest_enemy(world, squad, unit)
    if enemy == NOBODY or 0 < own.radius < gap(unit, world.units[enemy]):
        return False
    if due:
        x, y = point_away(unit, world.units[enemy], own.flee)
        x, y = (
            clamp(x, EDGE_PX, world.width - EDGE_PX - 1),
            clamp(y, EDGE_PX, world.height - BOTTOM_EDGE_PX - 1),
        )
        move(world, squad, unit, x, y, KITING)
        explain(squad, unit, KITING, enemy)
    return True


@compiled
def kite(world: World, squad: Squad, parameters: Array[KiteParameters], notes: Array[Nothing], plan: Nothing) -> None:
    on_the_beat = _on_the_beat(world, parameters[squad.leader].period)
    for unit in friends(world, squad):
        own = parameters[unit.id]
        stands = _takes_orders(world, unit) and not _step_back(world, squad, unit, own)
        if stands and _choice_due(world, squad, unit, on_the_beat):
            _attack_closest(world, squad, unit)


GUARD_SCRIPT = Controller("guard", "Gives no orders: units fight only when provoked", guard, REASONS)
HOLD_SCRIPT = Controller("hold", "Holds position", hold_once, REASONS)
ADVANCE = Controller("advance", "Attack-moves to the enemy's start, then to the closest enemy", advance, REASONS)
MARCH = Controller("march", "Walks straight to the goal, ignoring enemies", march, REASONS)
ATTACK_CLOSEST = Controller("attack-closest", "Attacks the closest enemy", attack_closest, REASONS)
ATTACK_WEAKEST = Controller("attack-weakest", "Attacks the weakest enemy in range", attack_weakest, REASONS)
KITE = Controller("kite", "Attacks the closest enemy and runs from it while reloading", kite, REASONS)
