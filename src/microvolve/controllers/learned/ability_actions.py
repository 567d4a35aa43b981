"""The features and actions that the option `abilities` adds.

After the attacks come the actions for transports: to unload all, and to board each friend. Then, for each place in a
type's list of abilities: to use it, to undo it, to use it on each friend, and to use it on each enemy.
"""

from microvolve.compiler import Array, Float32, compiled, inlined
from microvolve.controllers.learned.actions import USING
from microvolve.controllers.shared.ability_commands import (
    can_use,
    load,
    revert,
    tech_of,
    unload_all,
    use,
    use_at,
    use_on,
)
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    CARRIED,
    CLOAKED,
    DISABLED,
    ENSNARE,
    IRRADIATE,
    MATRIX,
    PLAGUE,
    STIM,
    UNDER_SWARM,
    UNDER_WEB,
    Ability,
    Action,
    Aim,
)
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import ability_number, can_board, qualifies, space_used, takes_commands
from microvolve.engine.view.world import NOBODY, Unit, World

ABILITY_FEATURES = (
    "energy",
    "ammo",
    "changed_form",
    "cloaked",
    "carried",
    "disabled",
    "stimmed",
    "afflicted",
    "sheltered",
)
ABILITY_COLUMNS = len(ABILITY_FEATURES)
AFFLICTIONS = ENSNARE | IRRADIATE | PLAGUE | ACID_SPORES | UNDER_WEB
USE_IT, UNDO_IT, FIRST_TARGET = range(3)


@compiled
def describe_abilities(world: World, unit: Unit, row: Array[Float32]) -> None:
    kind = world.types[unit.type]
    row[0], row[1], row[2] = unit.energy / max(kind.energy, 1), unit.ammo / max(kind.ammo, 1), kind.is_changed
    for column, status in enumerate((CLOAKED, CARRIED, DISABLED, STIM, AFFLICTIONS, MATRIX | UNDER_SWARM)):
        row[3 + column] = unit.status & status != 0


@compiled
def ability_action_count(places: int, slots: int) -> int:
    """`slots` is the number that the larger side has."""
    return 1 + slots + places * (FIRST_TARGET + 2 * slots)


@inlined
def slot_id(world: World, side: int, slot: int) -> int:
    """The id of one of the units that a side began with, or NOBODY if that is dead, hidden or no longer its own."""
    unit_id = world.sides[side].first + slot
    if unit_id >= world.sides[side].end:
        return NOBODY
    return unit_id if world.units[unit_id].alive & (world.units[unit_id].side == side) else NOBODY


@compiled
def _decode(world: World, unit: Unit, slots: int, action: int) -> tuple[int, int, int]:
    """For an action past those for transports: its tech, which of its tech's actions it is, and its target."""
    place, choice = divmod(action - 1 - slots, FIRST_TARGET + 2 * slots)
    hostile, slot = divmod(max(choice - FIRST_TARGET, 0), slots)
    return tech_of(world, unit, place), choice, slot_id(world, unit.side ^ hostile, slot)


@compiled
def _suits(world: World, unit: Unit, ability: Ability, choice: int, target_id: int) -> bool:
    in_force = world.types[unit.type].is_changed if ability.action != Action.CLOAK else unit.status & CLOAKED != 0
    reversible = ability.aim == Aim.SELF and ability.action != Action.CAST
    if choice == UNDO_IT:
        return reversible and in_force
    if not can_use(world, unit, ability.tech) or ability.patient_comes:
        return False
    if choice == USE_IT:
        return ability.aim != Aim.UNIT and not (reversible and in_force)
    if target_id == NOBODY or target_id == unit.id or ability.aim == Aim.SELF:
        return False
    target = world.units[target_id]
    return target.targetable and (ability.aim == Aim.POINT or qualifies(world, unit.side, target, ability.affects))


@compiled
def may_take(world: World, unit: Unit, slots: int, action: int) -> bool:
    if not takes_commands(world, unit):
        return False
    if action == 0:
        return world.types[unit.type].room > 0 and space_used(world, unit) > 0
    if action <= slots:
        carrier = slot_id(world, unit.side, action - 1)
        return carrier != NOBODY and can_board(world, unit, world.units[carrier])
    tech, choice, target = _decode(world, unit, slots, action)
    number = ability_number(world, unit, tech)
    return number != NOBODY and _suits(world, unit, world.abilities[number], choice, target)


@compiled
def take(world: World, squad: Squad, unit: Unit, slots: int, action: int) -> None:
    """The action must be one that the unit `may_take`."""
    if action == 0:
        unload_all(world, squad, unit, unit.x, unit.y, USING)
    elif action <= slots:
        load(world, squad, unit, world.units[slot_id(world, unit.side, action - 1)], USING)
    else:
        tech, choice, target = _decode(world, unit, slots, action)
        if choice == UNDO_IT:
            revert(world, squad, unit, tech, USING)
        elif choice != USE_IT:
            use_on(world, squad, unit, tech, world.units[target], USING)
        elif world.abilities[ability_number(world, unit, tech)].aim == Aim.POINT:
            use_at(world, squad, unit, tech, unit.x, unit.y, USING)
        else:
            use(world, squad, unit, tech, USING)
