"""Choosing what to use an ability on. Ties go to the closest, and then to the lowest id."""

from microvolve.compiler import compiled, inlined
from microvolve.controllers.shared.senses import around, health, kind_of, longest_range, prey_of, weapon_range
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import gap, square, squared_distance
from microvolve.engine.model.abilities import LAUNCHED, STASIS, Choice, Usage, Whose
from microvolve.engine.view.nearby import members, near
from microvolve.engine.view.sets import prey
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import has_traits
from microvolve.engine.view.world import ALL_UNITS, GLIMPSED_UNITS, NOBODY, Unit, World

CLUSTER_PX = 64
SMALLEST_CLUSTER = 2
FAR = 1 << 30  # more than any squared distance


@compiled
def _is_wanted(world: World, usage: Usage, unit: Unit) -> bool:
    """Whatever its side."""
    wounds = kind_of(world, unit).hp - unit.hp
    enough = health(unit) >= usage.least_health and unit.shields >= usage.least_shields and wounds >= usage.least_wounds
    return enough and not unit.status & STASIS and has_traits(world, unit, usage.among)


@compiled
def _is_candidate(world: World, squad: Squad, unit: Unit, usage: Usage, other: Unit, within: int) -> bool:
    spent = usage.once and squad.members[other.id].used_on
    return other.id != unit.id and not spent and gap(unit, other) <= within and _is_wanted(world, usage, other)


@inlined
def _side_sought(squad: Squad, usage: Usage) -> int:
    return squad.side if usage.among.side == Whose.OWN else prey(squad.enemy_side, True, True)


@compiled
def closest_candidate(world: World, squad: Squad, unit: Unit, usage: Usage, within: int) -> int:
    chosen, least = NOBODY, FAR
    for other in around(world, _side_sought(squad, usage), unit, within):
        if squared_distance(unit, other) < least and _is_candidate(world, squad, unit, usage, other, within):
            chosen, least = other.id, squared_distance(unit, other)
    return chosen


@compiled
def _cluster_size(world: World, squad: Squad, usage: Usage, centre: Unit) -> int:
    size = 0
    for other in near(world, ALL_UNITS, square(centre.x, centre.y, CLUSTER_PX)):
        counts = not kind_of(world, other).traits & LAUNCHED and squared_distance(centre, other) <= CLUSTER_PX**2
        if counts and _is_wanted(world, usage, other):
            size += 1 if other.side == centre.side else -int(usage.spares_friends)
    return size


@compiled
def best_candidate(world: World, squad: Squad, unit: Unit, usage: Usage) -> int:
    """The one with the most health, or at the centre of the largest cluster."""
    chosen, highest = NOBODY, 0
    for other in around(world, _side_sought(squad, usage), unit, usage.within):
        if _is_candidate(world, squad, unit, usage, other, usage.within):
            merit = health(other)
            if usage.choice == Choice.CLUSTER:
                merit = _cluster_size(world, squad, usage, other) - (SMALLEST_CLUSTER - 1)
            score = merit * FAR - squared_distance(unit, other)
            if score > highest:
                chosen, highest = other.id, score
    return chosen


@compiled
def has_prey_nearly_in_range(world: World, squad: Squad, unit: Unit, margin: int) -> bool:
    for enemy in around(world, prey_of(world, squad, unit), unit, longest_range(world, unit) + margin):
        if gap(unit, enemy) <= weapon_range(world, unit, enemy) + margin:
            return True
    return False


@compiled
def hidden_threat(world: World, squad: Squad, within: int) -> int:
    """The first enemy that is glimpsed but not detected, near a unit that has a weapon for it."""
    for enemy in members(world, GLIMPSED_UNITS):
        for unit in around(world, squad.side, enemy, within):
            if gap(unit, enemy) <= within and can_attack(world, unit, enemy):
                return enemy.id
    return NOBODY
