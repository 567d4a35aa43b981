"""Finding units by place, at a cost that depends on how many are found and hardly on how many exist.

For every 8 px band of the map the index keeps the set of units whose centres lie west of it, and the set
north of it. The units in any rectangle are then four look-ups and three ANDs for each 64 units, and a unit
that crosses a band flips one bit.
"""

from collections.abc import Iterable
from typing import NamedTuple

from microvolve.compiler import compiled, inlined, lowest_bit, walk, without_lowest_bit
from microvolve.engine.geometry import Box, clamp, widened
from microvolve.engine.world import (
    AIR_UNITS,
    ALL_UNITS,
    BAND_SHIFT,
    GROUND_UNITS,
    NOBODY,
    STANDING_UNITS,
    WORD_BITS,
    Bands,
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
def _next_in_area(world: World, cursor: _Cursor) -> tuple[int, _Cursor]:
    index = world.index
    word, bits = cursor.word, cursor.bits
    while bits == 0:
        word += 1
        if word >= index.words:
            return NOBODY, cursor
        columns = index.columns.before[cursor.east + word] & ~index.columns.before[cursor.west + word]
        rows = index.rows.before[cursor.south + word] & ~index.rows.before[cursor.north + word]
        left_out = 1 << cursor.left_out % WORD_BITS if cursor.left_out // WORD_BITS == word else 0
        bits = columns & rows & index.sets[cursor.group, word] & ~left_out
    return _take(cursor, word, bits)


@compiled
def members(world: World, group: int) -> Iterable[Unit]:
    """The living units of a side, or GROUND_UNITS, AIR_UNITS or ALL_UNITS, by rising id."""
    return walk(_next_member, _unit, world, _Cursor(-1, 0, group, NOBODY, 0, 0, 0, 0))


@inlined
def _search(world: World, group: int, area: Box, left_out: int) -> Iterable[Unit]:
    words = world.index.words
    west = clamp(area.left, 0, world.width - 1) >> BAND_SHIFT
    north = clamp(area.top, 0, world.height - 1) >> BAND_SHIFT
    east = (clamp(area.right, 0, world.width - 1) >> BAND_SHIFT) + 1
    south = (clamp(area.bottom, 0, world.height - 1) >> BAND_SHIFT) + 1
    return walk(
        _next_in_area,
        _unit,
        world,
        _Cursor(-1, 0, group, left_out, west * words, north * words, east * words, south * words),
    )


@inlined
def centred_in(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members whose centres are in the area, and perhaps some up to 7 px outside it."""
    return _search(world, group, area, NOBODY)


@inlined
def near_but(world: World, group: int, area: Box, unit: Unit) -> Iterable[Unit]:
    """Like `near`, without one unit."""
    return _search(world, group, widened(area, world.index.reach), unit.id)


@inlined
def near(world: World, group: int, area: Box) -> Iterable[Unit]:
    """The members whose boxes reach into the area, and perhaps some of their neighbours."""
    return centred_in(world, group, widened(area, world.index.reach))


@compiled
def _cross_bands(bands: Bands, words: int, unit_id: int, old_px: int, new_px: int) -> None:
    word, bit = unit_id // WORD_BITS, 1 << unit_id % WORD_BITS
    low, high = min(old_px, new_px) >> BAND_SHIFT, max(old_px, new_px) >> BAND_SHIFT
    # Most steps cross one band or none, unpredictably, so that case has no branch.
    bands.before[high * words + word] ^= bit if high > low else 0
    while high > low + 1:
        high -= 1
        bands.before[high * words + word] ^= bit


@compiled
def index_move(world: World, unit: Unit, x: int, y: int) -> None:
    """Note that a unit is about to move to (x, y)."""
    _cross_bands(world.index.columns, world.index.words, unit.id, unit.x, x)
    _cross_bands(world.index.rows, world.index.words, unit.id, unit.y, y)


@compiled
def _band_count(world: World) -> int:
    return ((max(world.width, world.height) - 1) >> BAND_SHIFT) + 2


@compiled
def _toggle(world: World, unit: Unit) -> None:
    word, bit = unit.id // WORD_BITS, 1 << unit.id % WORD_BITS
    world.index.sets[unit.side, word] ^= bit
    world.index.sets[AIR_UNITS if unit.flyer else GROUND_UNITS, word] ^= bit
    world.index.sets[ALL_UNITS, word] ^= bit


@compiled
def set_standing(world: World, unit: Unit, standing: bool) -> None:
    word, bit = unit.id // WORD_BITS, 1 << unit.id % WORD_BITS
    others = world.index.sets[STANDING_UNITS, word] & ~bit
    world.index.sets[STANDING_UNITS, word] = others | bit if standing and not unit.flyer else others


@compiled
def add_to_index(world: World, unit: Unit) -> None:
    """Bring a unit to life where it stands."""
    unit.alive = True
    _toggle(world, unit)
    set_standing(world, unit, True)
    world.sides[unit.side].living += 1
    word, bit = unit.id // WORD_BITS, 1 << unit.id % WORD_BITS
    for band in range((unit.x >> BAND_SHIFT) + 1, _band_count(world)):
        world.index.columns.before[band * world.index.words + word] |= bit
    for band in range((unit.y >> BAND_SHIFT) + 1, _band_count(world)):
        world.index.rows.before[band * world.index.words + word] |= bit
    kind = world.types[unit.type]
    world.index.reach = max(world.index.reach, kind.left, kind.up, kind.right, kind.down)


@compiled
def remove_from_index(world: World, unit: Unit) -> None:
    unit.alive = False
    _toggle(world, unit)
    set_standing(world, unit, False)
    world.sides[unit.side].living -= 1


@compiled
def clear_index(world: World) -> None:
    """Empty the index, and size it for the map and the sides' ids."""
    index = world.index
    index.words = (world.sides[1].end + WORD_BITS - 1) // WORD_BITS
    index.reach = world.sides[0].living = world.sides[1].living = 0
    for word in range(index.words):
        for group in range(STANDING_UNITS + 1):
            index.sets[group, word] = 0
    for place in range(_band_count(world) * index.words):
        index.columns.before[place] = index.rows.before[place] = 0
