"""Choosing a target, and keeping count of the damage already meant for each enemy."""

import math
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, get_type_hints

from microvolve.compiler import Routine, compiled, inlined
from microvolve.controllers.shared.senses import around, closest_enemy, health
from microvolve.engine.arms import can_attack
from microvolve.engine.geometry import gap
from microvolve.engine.squad import Squad
from microvolve.engine.world import NOBODY, Unit, World

Context = ParamSpec("Context")

NEVER = math.inf


def chooser(
    cost: Routine[Concatenate[World, Squad, Unit, Unit, Context], float],
) -> Callable[Concatenate[World, Squad, Unit, int, Context], int]:
    """Turn `cost(world, squad, unit, enemy, context)` into `choose(world, squad, unit, radius, context)`.

    That returns the cheapest enemy within the radius, edge to edge, that the unit has a weapon for.
    Ties go to the lowest id. It returns NOBODY if there is none, or if all cost NEVER.
    """

    priced: Any = cost

    def choose(world: World, squad: Squad, unit: Unit, radius: int, context: Any) -> int:
        best, least = NOBODY, NEVER
        for enemy in around(world, squad.enemy_side, unit, radius):
            eligible = (gap(unit, enemy) <= radius) & can_attack(world, unit, enemy)
            price = priced(world, squad, unit, enemy, context)
            if eligible & (price < least):
                best, least = enemy.id, price
        return best

    choose.__annotations__["context"] = list(get_type_hints(cost.python).values())[4]
    return inlined(choose)  # type: ignore[return-value]


@compiled
def _gap_cost(world: World, squad: Squad, unit: Unit, enemy: Unit, unused: int) -> float:
    return float(gap(unit, enemy))


_least_gap = chooser(_gap_cost)


@compiled
def nearest_by_gap(world: World, squad: Squad, unit: Unit) -> int:
    """Like `closest_enemy`, but measured edge to edge."""
    member = squad.members[unit.id]
    if member.nearest == NOBODY or not world.units[member.nearest].alive:
        closest_enemy(world, squad, unit)
    if member.nearest != NOBODY:
        member.nearest = _least_gap(world, squad, unit, gap(unit, world.units[member.nearest]), 0)
    return member.nearest


@compiled
def unpledged_health(squad: Squad, enemy: Unit) -> int:
    """What the enemy would have left if every pledged attack landed. At 0 or less, more is overkill."""
    return health(enemy) - squad.members[enemy.id].pledged


@compiled
def withdraw_pledge(squad: Squad, unit: Unit) -> None:
    member = squad.members[unit.id]
    if member.promised_to != NOBODY:
        squad.members[member.promised_to].pledged -= member.promised
        member.promised_to = NOBODY


@compiled
def pledge(squad: Squad, unit: Unit, enemy: Unit, damage: int) -> None:
    """Count the unit's next attack against an enemy. A unit has one pledge at a time."""
    withdraw_pledge(squad, unit)
    member = squad.members[unit.id]
    member.promised_to, member.promised = enemy.id, damage
    squad.members[enemy.id].pledged += damage


@compiled
def withdraw_pledges_of_the_dead(world: World, squad: Squad) -> None:
    side = world.sides[squad.side]
    for unit in world.units[side.first : side.end]:
        if not unit.alive:
            withdraw_pledge(squad, unit)
