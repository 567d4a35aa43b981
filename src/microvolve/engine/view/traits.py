"""Questions about a unit's status, traits and abilities. Public: controllers ask them too."""

from collections.abc import Iterable

from microvolve.compiler import compiled, inlined, walk
from microvolve.engine.model.abilities import (
    BLIND,
    BURROWED,
    CARRIED,
    CHANGING_FORM,
    DETECTOR,
    DISABLED,
    HALLUCINATION,
    LAUNCHED,
    TERRAN,
    Ability,
    Action,
    Aim,
    Filter,
    Whose,
)
from microvolve.engine.model.unit_types import FIXED, UnitType
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import NOBODY, PASSENGERS, USE, Unit, World


@inlined
def traits_of(world: World, unit: Unit) -> int:
    """Its type's traits together with its own status."""
    return world.types[unit.type].traits | unit.status


@compiled
def has_traits(world: World, unit: Unit, wanted: Filter) -> bool:
    """Whether the unit passes a filter, whatever its side."""
    traits = traits_of(world, unit)
    has_one = wanted.one_of == 0 or traits & wanted.one_of != 0
    return has_one and traits & wanted.required == wanted.required and traits & wanted.barred == 0


@inlined
def is_ability_order(order: int) -> bool:
    return order >= USE


@compiled
def qualifies(world: World, side: int, unit: Unit, wanted: Filter) -> bool:
    """Whether the unit passes a filter that this side applies."""
    return wanted.side != (Whose.ENEMY if unit.side == side else Whose.OWN) and has_traits(world, unit, wanted)


@inlined
def _next_ability(world: World, kind: UnitType, number: int) -> tuple[int, int]:
    return (number if number < kind.first_ability + kind.ability_count else NOBODY), number + 1


@inlined
def _ability(world: World, number: int) -> Ability:
    return world.abilities[number]


@inlined
def abilities_of(world: World, kind: UnitType) -> Iterable[Ability]:
    """For a `for` loop over a type's abilities."""
    return walk(_next_ability, _ability, world, kind, kind.first_ability)


@compiled
def ability_number(world: World, unit: Unit, tech: int) -> int:
    """The index in `world.abilities` of the unit's ability, or NOBODY if it has no such. A hallucination has none."""
    kind = world.types[unit.type]
    for number in range(kind.first_ability, kind.first_ability + kind.ability_count):
        if world.abilities[number].tech == tech and not unit.status & HALLUCINATION:
            return number
    return NOBODY


@compiled
def is_instant(ability: Ability) -> bool:
    """It acts at once, and leaves the unit's order as it is."""
    return ability.action == Action.CLOAK or (ability.action == Action.CAST and ability.aim == Aim.SELF)


@compiled
def can_afford(unit: Unit, ability: Ability) -> bool:
    return unit.energy >= ability.energy and unit.hp > ability.hp_cost and (unit.ammo > 0 or not ability.uses_ammo)


@inlined
def takes_commands(world: World, unit: Unit) -> bool:
    return traits_of(world, unit) & (DISABLED | CARRIED | CHANGING_FORM | LAUNCHED) == 0


@compiled
def is_detector(world: World, unit: Unit) -> bool:
    return traits_of(world, unit) & (DETECTOR | DISABLED | BLIND | HALLUCINATION | CARRIED) == DETECTOR


@compiled
def space_used(world: World, carrier: Unit) -> int:
    used = 0
    for passenger in members(world, PASSENGERS):
        used += world.types[passenger.type].space * (passenger.carrier == carrier.id)
    return used


@compiled
def can_board(world: World, unit: Unit, carrier: Unit) -> bool:
    """A shelter takes only the smallest Terrans."""
    kind, its_kind = world.types[unit.type], world.types[carrier.type]
    if its_kind.shelter_range and not (kind.space == 1 and kind.traits & TERRAN):
        return False
    able = not (unit.status & (BURROWED | HALLUCINATION) or carrier.status & (DISABLED | HALLUCINATION))
    fits = kind.space > 0 and space_used(world, carrier) + kind.space <= its_kind.room
    return able and fits and unit.side == carrier.side and carrier.alive and kind.movement != FIXED
