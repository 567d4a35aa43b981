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


class _Query(NamedTuple):
    west: int  # where the sets for an area's edges begin
    north: int
    east: int
    south: int
    left_out_word: int
    left_out_bit: int


class _Search(NamedTuple):
    roll: Roll
    query: _Query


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
def _found_in(world: World, word: int, group: int, query: _Query) -> int:
    index = world.index
    across = index.left.before[query.east + word] & ~index.right.before[query.west + word]
    down = index.top.before[query.south + word] & ~index.bottom.before[query.north + word]
    return across & down & index.sets[group, word] & ~(query.left_out_bit if word == query.left_out_word else 0)


@inlined
def _next_found(world: World, search: _Search) -> tuple[int, _Search]:
    (word, bits, group), query = search
    while bits == 0:
        word += 1
        if word >= word_count(world):
            return NOBODY, search
        bits = _found_in(world, word, group, query)
    unit_id, roll = _take(word, bits, group)
    return unit_id, _Search(roll, query)


@inlined
def _begin_search(world: World, group: int, area: Box, left_out_word: int, left_out_bit: int) -> _Search:
    west, north = place_of(world, area.left), place_of(world, area.top)
    east, south = place_of(world, area.right + 1), place_of(world, area.bottom + 1)
    query = _Query(west, north, east, south, left_out_word, left_out_bit)
    return _Search(Roll(0, _found_in(world, 0, group, query), group), query)


@inlined
def overlapping(world: World, group: int, area: Box) -> Iterable[Unit]:
    """Like `near`, for an area that is within MARGIN_PX of the map."""
    return walk(_next_found, _unit, world, _begin_search(world, group, area, 0, 0))


@inlined
def others_overlapping(world: World, group: int, area: Box, unit_id: int) -> Iterable[Unit]:
    return walk(_next_found, _unit, world, _begin_search(world, group, area, *word_and_bit(unit_id)))


@inlined
def first_other(world: World, group: int, area: Box, unit_id: int) -> int:
    """The id of the first of `others_overlapping`, or NOBODY."""
    return _next_found(world, _begin_search(world, group, area, *word_and_bit(unit_id)))[0]


@inlined
def near(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members whose boxes reach into the area, by rising id."""
    indexed = Box(-MARGIN_PX, -MARGIN_PX, world.width + MARGIN_PX, world.height + MARGIN_PX)
    left, top = nearest_in(indexed, area.left, area.top)
    right, bottom = nearest_in(indexed, area.right, area.bottom)
    return overlapping(world, group, Box(left, top, right, bottom))
