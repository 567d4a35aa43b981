"""Finding units by place, at a cost that depends on how many are found and hardly on how many exist.

For each of a box's four edges and each pixel along its axis, the index keeps the set of units that have that edge
before the pixel. The units in any rectangle are then exactly four look-ups and four ANDs for each 64 units.
"""

from collections.abc import Iterable
from typing import NamedTuple

from microvolve.compiler import Routine, compiled, inlined, lowest_bit, walk, without_lowest_bit
from microvolve.engine.geometry import Box, nearest_in
from microvolve.engine.view.sets import word_and_bit, word_count
from microvolve.engine.view.spatial_index import MARGIN_PX, place_of
from microvolve.engine.view.world import NOBODY, WORD_BITS, Unit, UnitSet, World


class _Area(NamedTuple):
    west: int  # where in the index the sets for its edges begin
    north: int
    east: int
    south: int
    left_out_word: int
    left_out_bit: int


class Cursor(NamedTuple):
    """How far a walk through a set has come."""

    word: int
    bits: int  # what is left of that word
    area: _Area  # if it is a search


@compiled
def _unit(world: World, unit_id: int) -> Unit:
    return world.units[unit_id]


@inlined
def _whole_word(world: World, units: UnitSet, word: int, area: _Area) -> int:
    return units.words[word]


@inlined
def _word_in_area(world: World, units: UnitSet, word: int, area: _Area) -> int:
    across = world.left_edges[area.east + word] & ~world.right_edges[area.west + word]
    down = world.top_edges[area.south + word] & ~world.bottom_edges[area.north + word]
    return across & down & units.words[word] & ~(area.left_out_bit if word == area.left_out_word else 0)


def _stepper(
    read_word: Routine[[World, UnitSet, int, _Area], int],
) -> Routine[[World, UnitSet, Cursor], tuple[int, Cursor]]:
    """A routine that returns the number of the next bit in the words that are read, or NOBODY."""

    def next_bit(world: World, units: UnitSet, cursor: Cursor) -> tuple[int, Cursor]:
        word, bits, area = cursor
        while bits == 0:
            word += 1
            if word >= word_count(world):
                return NOBODY, cursor
            bits = read_word(world, units, word, area)
        return word * WORD_BITS + lowest_bit(bits), Cursor(word, without_lowest_bit(bits), area)

    return inlined(next_bit)


next_member, _next_in_area = _stepper(_whole_word), _stepper(_word_in_area)


@inlined
def first_word(units: UnitSet) -> Cursor:
    return Cursor(0, units.words[0], _Area(0, 0, 0, 0, 0, 0))


@compiled
def units_in(world: World, units: UnitSet) -> Iterable[Unit]:
    """By rising id. The unit in hand may leave the set meanwhile."""
    return walk(next_member, _unit, world, units, first_word(units))


@compiled
def members(world: World, group: int) -> Iterable[Unit]:
    """The units of a side, or of another of the world's sets, by rising id."""
    return units_in(world, world.sets[group])


@inlined
def _begin_search(world: World, units: UnitSet, box: Box, left_out_word: int, left_out_bit: int) -> Cursor:
    west, north = place_of(world, box.left), place_of(world, box.top)
    east, south = place_of(world, box.right + 1), place_of(world, box.bottom + 1)
    area = _Area(west, north, east, south, left_out_word, left_out_bit)
    return Cursor(0, _word_in_area(world, units, 0, area), area)


@inlined
def overlapping(world: World, units: UnitSet, area: Box) -> Iterable[Unit]:
    """Like `near`, for any set, and an area that is within MARGIN_PX of the map."""
    return walk(_next_in_area, _unit, world, units, _begin_search(world, units, area, 0, 0))


@inlined
def others_overlapping(world: World, units: UnitSet, area: Box, unit_id: int) -> Iterable[Unit]:
    return walk(_next_in_area, _unit, world, units, _begin_search(world, units, area, *word_and_bit(unit_id)))


@inlined
def first_other(world: World, units: UnitSet, area: Box, unit_id: int) -> int:
    """The id of the first of `others_overlapping`, or NOBODY."""
    return _next_in_area(world, units, _begin_search(world, units, area, *word_and_bit(unit_id)))[0]


@inlined
def near(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members of one of the world's sets whose boxes reach into the area, by rising id."""
    indexed = Box(-MARGIN_PX, -MARGIN_PX, world.width + MARGIN_PX, world.height + MARGIN_PX)
    left, top = nearest_in(indexed, area.left, area.top)
    right, bottom = nearest_in(indexed, area.right, area.bottom)
    return overlapping(world, world.sets[group], Box(left, top, right, bottom))
