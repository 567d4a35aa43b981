"""Sets of units, a bit for each, and which of a world's sets each unit belongs to."""

import numpy as np

from microvolve.compiler import Condition, compiled, inlined
from microvolve.engine.model.abilities import CARRIED, LAUNCHED
from microvolve.engine.view.world import (
    AIR_UNITS,
    ALL_UNITS,
    GLIMPSED_UNITS,
    GROUND_UNITS,
    LAUNCHED_UNITS,
    LIVING_UNITS,
    NOBODY,
    OWNED_SETS,
    PASSENGERS,
    PREY_SETS,
    WORD_BITS,
    Unit,
    UnitSet,
    World,
)

_ONE: int = np.int64(1)  # type: ignore[assignment]  # so that plain Python shifts it into the sign bit too


@Condition
def small_fight() -> bool:
    """The fight has at most WORD_BITS units, so that any set of them is one word."""
    return False


@inlined
def word_count(world: World) -> int:
    return 1 if small_fight() else world.word_count


@inlined
def word_and_bit(number: int) -> tuple[int, int]:
    return 0 if small_fight() else number // WORD_BITS, _ONE << number % WORD_BITS


@inlined
def bit_in(word: int, unit_id: int) -> int:
    """The unit's part of one word of a set. NOBODY has none."""
    its_word, bit = word_and_bit(unit_id)
    return bit if (unit_id >= 0) & (its_word == word) else 0


@inlined
def includes(units: UnitSet, number: int) -> bool:
    """The number may be NOBODY."""
    word, bit = word_and_bit(max(number, 0))
    return (number != NOBODY) & (units.words[word] & bit != 0)


@inlined
def include(units: UnitSet, number: int) -> None:
    word, bit = word_and_bit(number)
    units.words[word] |= bit


@inlined
def exclude(units: UnitSet, number: int) -> None:
    word, bit = word_and_bit(number)
    units.words[word] &= ~bit


@inlined
def include_only_if(units: UnitSet, number: int, wanted: bool) -> None:
    word, bit = word_and_bit(number)
    units.words[word] = units.words[word] & ~bit | bit * wanted


@compiled
def empty(world: World, units: UnitSet) -> None:
    for word in range(word_count(world)):
        units.words[word] = 0


@compiled
def owned_by(side: int) -> int:
    """The set of a side's units, living and dead."""
    return OWNED_SETS + side


@compiled
def prey(side: int, hits_ground: bool, hits_air: bool) -> int:
    """The set of a side's targetable units that such weapons can hit."""
    return PREY_SETS + 4 * side + 2 * hits_air + hits_ground


@compiled
def size_world(world: World, unit_count: int) -> None:
    """Give a world this many slots, with nobody in any set."""
    world.unit_count, world.word_count = unit_count, (unit_count + WORD_BITS - 1) // WORD_BITS
    world.sides[0].living = world.sides[1].living = 0
    for units in world.sets:
        empty(world, units)


@compiled
def classify(world: World, unit: Unit) -> None:
    """Put a unit in just those of the world's sets that its fields say that it belongs to, and count the sides."""
    sets, present = world.sets, unit.alive and not unit.status & CARRIED
    ground, air = present and not unit.flyer, present and unit.flyer
    launched = present and world.types[unit.type].traits & LAUNCHED != 0
    open_to_attack = unit.targetable and unit.seen and (world.omniscient or not launched)
    include_only_if(sets[LIVING_UNITS], unit.id, unit.alive)
    include_only_if(sets[ALL_UNITS], unit.id, present)
    include_only_if(sets[GROUND_UNITS], unit.id, ground)
    include_only_if(sets[AIR_UNITS], unit.id, air)
    include_only_if(sets[PASSENGERS], unit.id, unit.alive and not present)
    include_only_if(sets[LAUNCHED_UNITS], unit.id, launched)
    include_only_if(sets[GLIMPSED_UNITS], unit.id, unit.glimpsed)
    for side in range(2):
        owned = unit.side == side
        enlisted, exposed = owned and present and not launched, owned and open_to_attack
        world.sides[side].living += int(enlisted) - int(includes(sets[side], unit.id))
        include_only_if(sets[owned_by(side)], unit.id, owned)
        include_only_if(sets[side], unit.id, enlisted)
        include_only_if(sets[prey(side, True, False)], unit.id, exposed and ground)
        include_only_if(sets[prey(side, False, True)], unit.id, exposed and air)
        include_only_if(sets[prey(side, True, True)], unit.id, exposed and present)
