"""Finding units by place, at a cost that depends on how many are found and hardly on how many exist.

For every 8 px band of the map the index keeps the set of units whose centres lie west of it, and the set
north of it. The units in any rectangle are then four look-ups and three ANDs for each 64 units, and a unit
that crosses a band flips one bit.

The bands also yield close neighbours, and in a crowd, ruling those out is most of a collision test. So in a
small fight `near_but` compares all boxes at once instead.
"""

from collections.abc import Iterable
from typing import NamedTuple

from microvolve.compiler import LANES, at_most, compiled, inlined, lowest_bit, walk, without_lowest_bit
from microvolve.engine.geometry import Box, clamp, widened
from microvolve.engine.world import (
    BAND_SHIFT,
    NOBODY,
    WORD_BITS,
    Edges,
    Unit,
    World,
)


class _Cursor(NamedTuple):
    word: int
    bits: int
    group: int
    left_out: int
    west: int  # where each edge's band begins in the index
    north: int
    east: int
    south: int


@compiled
def _bit_in(word: int, unit_id: int) -> int:
    """The unit's bit, or 0 if that is in another word."""
    return int(unit_id // WORD_BITS == word) << unit_id % WORD_BITS


@compiled
def _unit(world: World, unit_id: int) -> Unit:
    return world.units[unit_id]


@compiled
def _take(cursor: _Cursor, word: int, bits: int) -> tuple[int, _Cursor]:
    _, _, group, left_out, west, north, east, south = cursor
    rest = _Cursor(word, without_lowest_bit(bits), group, left_out, west, north, east, south)
    return word * WORD_BITS + lowest_bit(bits), rest


@inlined
def _next_member(world: World, cursor: _Cursor) -> tuple[int, _Cursor]:
    word, bits = cursor.word, cursor.bits
    while bits == 0:
        word += 1
        if word >= world.index.words:
            return NOBODY, cursor
        bits = world.index.sets[cursor.group, word]
    return _take(cursor, word, bits)


@inlined
def _in_area(world: World, cursor: _Cursor, word: int) -> int:
    index = world.index
    columns = index.columns.before[cursor.east + word] & ~index.columns.before[cursor.west + word]
    rows = index.rows.before[cursor.south + word] & ~index.rows.before[cursor.north + word]
    return columns & rows & index.sets[cursor.group, word] & ~_bit_in(word, cursor.left_out)


@inlined
def _next_in_area(world: World, cursor: _Cursor) -> tuple[int, _Cursor]:
    word, bits = cursor.word, cursor.bits
    while bits == 0:
        word += 1
        if word >= world.index.words:
            return NOBODY, cursor
        bits = _in_area(world, cursor, word)
    return _take(cursor, word, bits)


@compiled
def members(world: World, group: int) -> Iterable[Unit]:
    """The living units of a side, or GROUND_UNITS, AIR_UNITS or ALL_UNITS, by rising id."""
    return walk(_next_member, _unit, world, _Cursor(0, world.index.sets[group, 0], group, NOBODY, 0, 0, 0, 0))


@inlined
def _look_up(world: World, group: int, area: Box, left_out: int) -> _Cursor:
    words = world.index.words
    west = clamp(area.left, 0, world.width - 1) >> BAND_SHIFT
    north = clamp(area.top, 0, world.height - 1) >> BAND_SHIFT
    east = (clamp(area.right, 0, world.width - 1) >> BAND_SHIFT) + 1
    south = (clamp(area.bottom, 0, world.height - 1) >> BAND_SHIFT) + 1
    west, north, east, south = west * words, north * words, east * words, south * words
    bits = _in_area(world, _Cursor(0, 0, group, left_out, west, north, east, south), 0)
    return _Cursor(0, bits, group, left_out, west, north, east, south)


@inlined
def _overlapping(edges: Edges, first: int, area: Box) -> int:
    across = at_most(edges.left, first, area.right) & at_most(edges.right, first, -area.left)
    return (across & at_most(edges.top, first, area.bottom) & at_most(edges.bottom, first, -area.top)) << first


@inlined
def _scan(world: World, group: int, area: Box, left_out: int) -> _Cursor:
    bits = _overlapping(world.index.edges, 0, area)
    if world.sides[1].end > LANES:
        bits |= _overlapping(world.index.edges, LANES, area)
    return _Cursor(0, bits & world.index.sets[group, 0] & ~_bit_in(0, left_out), group, NOBODY, 0, 0, 0, 0)


@inlined
def centred_in(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members whose centres are in the area, and perhaps some up to 7 px outside it."""
    return walk(_next_in_area, _unit, world, _look_up(world, group, area, NOBODY))


@inlined
def near(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members whose boxes reach into the area, and perhaps some of their neighbours."""
    return centred_in(world, group, widened(area, world.index.reach))


@inlined
def near_but(world: World, group: int, area: Box, left_out: int) -> Iterable[Unit]:
    """Like `near`, without the unit of this id. For the engine only: its neighbours depend on the fight's size."""
    if world.index.scanned:
        cursor = _scan(world, group, area, left_out)
    else:
        cursor = _look_up(world, group, widened(area, world.index.reach), left_out)
    return walk(_next_in_area, _unit, world, cursor)
