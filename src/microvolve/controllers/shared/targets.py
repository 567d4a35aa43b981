"""Choosing a target, and keeping count of the damage already meant for each enemy."""

import math
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, get_type_hints

import numpy as np

from microvolve.compiler import Routine, compiled, inlined
from microvolve.controllers.shared.senses import UNRANKED, around, closest_enemy, health, prey_of
from microvolve.engine.geometry import gap
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import includes, owned_by
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import MAX_UNITS, NOBODY, Unit, World

Context = ParamSpec("Context")

NEVER = math.inf
_LEAST_PRICE = np.array([-NEVER, NEVER])  # within the radius and beyond it: a look-up spares a branch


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
        for enemy in around(world, prey_of(world, squad, unit), unit, radius):
            price = max(priced(world, squad, unit, enemy, context), _LEAST_PRICE[int(gap(unit, enemy) > radius)])
            best, least = enemy.id if price < least else best, min(least, price)
        return best

    choose.__annotations__["context"] = list(get_type_hints(cost.python).values())[4]
    return inlined(choose)  # type: ignore[return-value]


@compiled
def nearest_by_gap(world: World, squad: Squad, unit: Unit) -> int:
    """Like `closest_enemy`, but measured edge to edge."""
    member = squad.members[unit.id]
    if not includes(world.sets[prey_of(world, squad, unit)], member.nearest):
        closest_enemy(world, squad, unit)
    if member.nearest != NOBODY:
        least = UNRANKED
        for enemy in around(world, prey_of(world, squad, unit), unit, gap(unit, world.units[member.nearest])):
            least = min(least, gap(unit, enemy) * MAX_UNITS + enemy.id)
        member.nearest = least % MAX_UNITS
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
    for unit in members(world, owned_by(squad.side)):
        if not unit.alive:
            withdraw_pledge(squad, unit)
