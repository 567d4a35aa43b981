"""Finding units by place, at a cost that depends on how many are found and hardly on how many exist.

For each of a box's four edges and each pixel along its axis, the index keeps the set of units that have that edge
before the pixel. The units in any rectangle are then exactly four look-ups and four ANDs for each 64 units.
"""

from collections.abc import Iterable
from typing import NamedTuple

from microvolve.compiler import Grid, compiled, inlined, lowest_bit, walk, without_lowest_bit
from microvolve.engine.geometry import Box, nearest_in
from microvolve.engine.index import place_of, word_and_bit, word_count
from microvolve.engine.world import MARGIN_PX, NOBODY, WORD_BITS, Unit, World


class Roll(NamedTuple):
    """How far a walk through a set has come."""

    word: int
    bits: int  # what is left of that word
    group: int


class _Places(NamedTuple):
    """Where the sets for an area's edges begin."""

    west: int
    north: int
    east: int
    south: int


class _Search(NamedTuple):
    roll: Roll
    places: _Places
    left_out: int


@compiled
def _unit(world: World, unit_id: int) -> Unit:
    return world.units[unit_id]


@inlined
def _take(word: int, bits: int, group: int) -> tuple[int, Roll]:
    return word * WORD_BITS + lowest_bit(bits), Roll(word, without_lowest_bit(bits), group)


@inlined
def next_in(world: World, sets: Grid[int], roll: Roll) -> tuple[int, Roll]:
    """The number of the set's next bit, or NOBODY."""
    word, bits, group = roll
    while bits == 0:
        word += 1
        if word >= word_count(world):
            return NOBODY, roll
        bits = sets[group, word]
    return _take(word, bits, group)


@inlined
def _next_member(world: World, roll: Roll) -> tuple[int, Roll]:
    return next_in(world, world.index.sets[:], roll)


@compiled
def members(world: World, group: int) -> Iterable[Unit]:
    """The living units of a side or another of the index's sets, by rising id."""
    return walk(_next_member, _unit, world, Roll(0, world.index.sets[group, 0], group))


@inlined
def _found_in(world: World, word: int, group: int, places: _Places, left_out: int) -> int:
    index, (its_word, its_bit) = world.index, word_and_bit(left_out)
    across = index.left.before[places.east + word] & ~index.right.before[places.west + word]
    down = index.top.before[places.south + word] & ~index.bottom.before[places.north + word]
    return across & down & index.sets[group, word] & ~(its_bit if its_word == word and left_out != NOBODY else 0)


@inlined
def _next_found(world: World, search: _Search) -> tuple[int, _Search]:
    (word, bits, group), places, left_out = search
    while bits == 0:
        word += 1
        if word >= word_count(world):
            return NOBODY, search
        bits = _found_in(world, word, group, places, left_out)
    unit_id, roll = _take(word, bits, group)
    return unit_id, _Search(roll, places, left_out)


@inlined
def overlapping(world: World, group: int, area: Box, left_out: int) -> Iterable[Unit]:
    """Like `near`, without the unit of this id, for an area that is within MARGIN_PX of the map."""
    west, north = place_of(world, area.left), place_of(world, area.top)
    places = _Places(west, north, place_of(world, area.right + 1), place_of(world, area.bottom + 1))
    bits = _found_in(world, 0, group, places, left_out)
    return walk(_next_found, _unit, world, _Search(Roll(0, bits, group), places, left_out))


@inlined
def near(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members whose boxes reach into the area, by rising id."""
    indexed = Box(-MARGIN_PX, -MARGIN_PX, world.width + MARGIN_PX, world.height + MARGIN_PX)
    left, top = nearest_in(indexed, area.left, area.top)
    right, bottom = nearest_in(indexed, area.right, area.bottom)
    return overlapping(world, group, Box(left, top, right, bottom), NOBODY)
