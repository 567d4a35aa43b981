"""The commands for abilities and transports, and what a controller asks before it gives them.

An ability is named by its `tech`. Stim Pack, cloaks and `unload` act at once and leave the unit's order as it is, so a
unit may be given one of those and an order on the same frame.
"""

from collections.abc import Iterable

from microvolve.compiler import compiled
from microvolve.controllers.shared.commands import explain, give_command, list_as_commanded
from microvolve.engine.model.abilities import MATRIX, STIM, Aim, Zone
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import Squad, write_command
from microvolve.engine.view.traits import ability_number, can_afford, is_instant, takes_commands, traits_of
from microvolve.engine.view.world import (
    GLIMPSED_UNITS,
    LAUNCHED_UNITS,
    LOAD,
    NOBODY,
    PASSENGERS,
    REVERT,
    UNLOAD,
    UNLOAD_ALL,
    USE,
    Unit,
    World,
)


@compiled
def can_use(world: World, unit: Unit, tech: int) -> bool:
    """It has the ability, can pay for it, and is able to take a command."""
    number = ability_number(world, unit, tech)
    return number != NOBODY and takes_commands(world, unit) and can_afford(unit, world.abilities[number])


@compiled
def tech_of(world: World, unit: Unit, place: int) -> int:
    """The unit's ability at this place in its type's list, counting from 0, or NOBODY past the last."""
    kind = world.types[unit.type]
    return world.abilities[kind.first_ability + place].tech if 0 <= place < kind.ability_count else NOBODY


@compiled
def _give_instant(world: World, squad: Squad, unit: Unit, order: int, target: int, tech: int) -> None:
    member = squad.members[unit.id]
    if unit.side == squad.side and not member.reserved:
        list_as_commanded(world, squad, unit)
        write_command(member.instant, order, target, 0, 0)
        member.instant.ability, member.instant_frame = tech, world.frame


@compiled
def _switch(world: World, squad: Squad, unit: Unit, order: int, tech: int, reason: int) -> None:
    number = ability_number(world, unit, tech)
    if number == NOBODY:
        return
    if is_instant(world.abilities[number]):
        _give_instant(world, squad, unit, order, NOBODY, tech)
    elif world.abilities[number].aim == Aim.SELF:
        explain(squad, unit, reason, NOBODY)
        give_command(world, squad, unit, order, NOBODY, 0, 0, tech)


@compiled
def use(world: World, squad: Squad, unit: Unit, tech: int, reason: int) -> None:
    """Stim, cloak, siege or burrow."""
    _switch(world, squad, unit, USE, tech, reason)


@compiled
def revert(world: World, squad: Squad, unit: Unit, tech: int, reason: int) -> None:
    """Decloak, unsiege or unburrow."""
    _switch(world, squad, unit, REVERT, tech, reason)


@compiled
def use_on(world: World, squad: Squad, unit: Unit, tech: int, target: Unit, reason: int) -> None:
    """Cast on a unit or at its place, heal it or repair it; or, if it is a Shield Battery, go to it."""
    explain(squad, unit, reason, target.id)
    give_command(world, squad, unit, USE, target.id, target.x, target.y, tech)


@compiled
def use_at(world: World, squad: Squad, unit: Unit, tech: int, x: int, y: int, reason: int) -> None:
    explain(squad, unit, reason, NOBODY)
    give_command(world, squad, unit, USE, NOBODY, x, y, tech)


@compiled
def load(world: World, squad: Squad, unit: Unit, carrier: Unit, reason: int) -> None:
    """Send the unit aboard a transport, or into a Bunker."""
    explain(squad, unit, reason, carrier.id)
    give_command(world, squad, unit, LOAD, carrier.id, 0, 0, NOBODY)


@compiled
def unload(world: World, squad: Squad, unit: Unit, passenger: Unit) -> None:
    if passenger.carrier == unit.id:
        _give_instant(world, squad, unit, UNLOAD, passenger.id, NOBODY)


@compiled
def unload_all(world: World, squad: Squad, unit: Unit, x: int, y: int, reason: int) -> None:
    """A Bunker ignores the point."""
    explain(squad, unit, reason, NOBODY)
    give_command(world, squad, unit, UNLOAD_ALL, NOBODY, x, y, NOBODY)


@compiled
def passengers(world: World) -> Iterable[Unit]:
    """The squad's units that are inside another, which is their `carrier`."""
    return members(world, PASSENGERS)


@compiled
def launched_units(world: World) -> Iterable[Unit]:
    """The mines, scarabs and interceptors of both sides that are in view."""
    return members(world, LAUNCHED_UNITS)


@compiled
def glimpsed_enemies(world: World) -> Iterable[Unit]:
    """Those whose place and type show, though they are not detected and so are not `alive`."""
    return members(world, GLIMPSED_UNITS)


@compiled
def has(world: World, unit: Unit, traits: int) -> bool:
    """Whether the unit has any of these traits or effects."""
    return traits_of(world, unit) & traits != 0


@compiled
def danger_at(world: World, x: int, y: int, margin: int) -> int:
    """The tech of a harmful area spell, landed or on its way, that comes within the margin of a point; or NOBODY."""
    for spell in world.spells[: world.spell_count]:
        ability = world.abilities[spell.ability]
        harmful = ability.damage > 0 or ability.zone == Zone.DISARM or ability.effect & ~(STIM | MATRIX) != 0
        inside = abs(x - spell.x) <= ability.radius + margin and abs(y - spell.y) <= ability.half_height + margin
        if spell.released and ability.radius and harmful and inside:
            return ability.tech
    return NOBODY
