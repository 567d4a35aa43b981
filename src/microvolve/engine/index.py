"""Keeping the index that `search.py` reads, as units come, move, stand and die."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import put
from microvolve.engine.world import (
    AIR_UNITS,
    ALL_UNITS,
    BAND_SHIFT,
    FIRST_PREY,
    GROUND_UNITS,
    MAX_SCANNED,
    SET_COUNT,
    STANDING_UNITS,
    WORD_BITS,
    Bands,
    Edges,
    Unit,
    World,
)


@compiled
def _word_and_bit(unit_id: int) -> tuple[int, int]:
    return unit_id // WORD_BITS, 1 << unit_id % WORD_BITS


@compiled
def _cross_bands(bands: Bands, words: int, unit_id: int, old_px: int, new_px: int) -> None:
    word, bit = _word_and_bit(unit_id)
    low, high = min(old_px, new_px) >> BAND_SHIFT, max(old_px, new_px) >> BAND_SHIFT
    # Most steps cross one band or none, unpredictably, so that case has no branch.
    bands.before[high * words + word] ^= bit if high > low else 0
    while high > low + 1:
        high -= 1
        bands.before[high * words + word] ^= bit


@inlined
def _copy_edges(edges: Edges, unit: Unit) -> None:
    edges.left[unit.id], edges.top[unit.id] = unit.left, unit.top
    edges.right[unit.id], edges.bottom[unit.id] = -unit.right, -unit.bottom


@inlined
def relocate(world: World, unit: Unit, x: int, y: int) -> None:
    index, old_x, old_y = world.index, unit.x, unit.y
    put(world, unit, x, y)
    _cross_bands(index.columns, index.words, unit.id, old_x, x)
    _cross_bands(index.rows, index.words, unit.id, old_y, y)
    if index.scanned:
        _copy_edges(index.edges, unit)


@compiled
def _band_count(world: World) -> int:
    return ((max(world.width, world.height) - 1) >> BAND_SHIFT) + 2


@compiled
def prey(side: int, hits_ground: bool, hits_air: bool) -> int:
    """The set of a side's units that such weapons can hit."""
    return FIRST_PREY + 4 * side + 2 * hits_air + hits_ground


@compiled
def _toggle(world: World, unit: Unit) -> None:
    word, bit = _word_and_bit(unit.id)
    world.index.changes += 1
    layer, hit_by_own = AIR_UNITS if unit.flyer else GROUND_UNITS, prey(unit.side, not unit.flyer, unit.flyer)
    for group in (unit.side, layer, ALL_UNITS, hit_by_own, prey(unit.side, True, True)):
        world.index.sets[group, word] ^= bit


@compiled
def set_member(world: World, group: int, unit_id: int, member: bool) -> None:
    word, bit = _word_and_bit(unit_id)
    others = world.index.sets[group, word] & ~bit
    world.index.sets[group, word] = others | bit if member else others


@compiled
def copy_set(world: World, source: int, group: int) -> None:
    for word in range(world.index.words):
        world.index.sets[group, word] = world.index.sets[source, word]


@compiled
def set_standing(world: World, unit: Unit, standing: bool) -> None:
    set_member(world, STANDING_UNITS, unit.id, standing > unit.flyer)


@compiled
def add_to_index(world: World, unit: Unit) -> None:
    """Bring a unit to life where it stands."""
    unit.alive = True
    _toggle(world, unit)
    set_standing(world, unit, True)
    world.sides[unit.side].living += 1
    if world.index.scanned:
        _copy_edges(world.index.edges, unit)
    word, bit = _word_and_bit(unit.id)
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
    index.scanned = world.sides[1].end <= MAX_SCANNED
    index.reach = world.sides[0].living = world.sides[1].living = 0
    for word in range(index.words):
        for group in range(SET_COUNT):
            index.sets[group, word] = 0
    for place in range(_band_count(world) * index.words):
        index.columns.before[place] = index.rows.before[place] = 0
