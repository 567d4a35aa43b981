"""Keeping the index that `search.py` reads, as units come, move, stand and die.

Entering a unit marks every place beyond its edges, which would be slow at full scale. So while units are being
placed they are entered on a rough map, with one place for 64 pixels. `finish_index` then draws the exact one.
"""

from microvolve.compiler import RUN, Condition, apart, compiled, flip_run, inlined
from microvolve.engine.geometry import Box, box_moved, box_of
from microvolve.engine.world import (
    AIR_UNITS,
    ALL_UNITS,
    FIRST_HEEDFUL,
    FIRST_PREY,
    GROUND_UNITS,
    MARGIN_PX,
    NUDGE_PX,
    ROUGH_PX,
    SET_COUNT,
    STANDING_UNITS,
    WORD_BITS,
    Edge,
    Index,
    Unit,
    World,
)


@Condition
def small_fight() -> bool:
    """The fight has at most WORD_BITS units, so that any set of them is one word."""
    return False


@inlined
def word_count(world: World) -> int:
    return 1 if small_fight() else world.index.words


@inlined
def word_and_bit(number: int) -> tuple[int, int]:
    return 0 if small_fight() else number // WORD_BITS, 1 << number % WORD_BITS


@inlined
def bit_in(word: int, unit_id: int) -> int:
    """The unit's part of one word of a set. NOBODY has none."""
    its_word, bit = word_and_bit(unit_id)
    return bit if (unit_id >= 0) & (its_word == word) else 0


@inlined
def place_of(world: World, px: int) -> int:
    """Where in an `Edge` the set for this pixel begins."""
    return (px + MARGIN_PX) * word_count(world)


@compiled
def _rough(px: int) -> int:
    return (px + MARGIN_PX) // ROUGH_PX - MARGIN_PX


@compiled
def on_rough_map(box: Box) -> Box:
    return Box(_rough(box.left), _rough(box.top), _rough(box.right), _rough(box.bottom))


@compiled
def _rough_end(world: World) -> int:
    return _rough(max(world.width, world.height) + MARGIN_PX + 1) + 1


@inlined
def _edges(index: Index) -> tuple[Edge, Edge, Edge, Edge]:
    """In the order of a box's fields."""
    return index.left, index.top, index.right, index.bottom


@inlined
def _slide(world: World, unit_id: int, first: Edge, first_px: int, last: Edge, last_px: int, moved: int) -> None:
    """Bring two opposite edges up to date, which have just moved this far."""
    word, bit = word_and_bit(unit_id)
    for offset in range(1 - max(moved, 0), 1 - min(moved, 0)):
        first.before[place_of(world, first_px + offset) + word] ^= bit
        last.before[place_of(world, last_px + offset) + word] ^= bit


@apart
def _move_edges(world: World, unit: Unit, dx: int, dy: int) -> None:
    _slide(world, unit.id, world.index.left, unit.left, world.index.right, unit.right, dx)
    _slide(world, unit.id, world.index.top, unit.top, world.index.bottom, unit.bottom, dy)


@inlined
def _nudge_edge(world: World, edge: Edge, unit_id: int, px: int, moved: int, skipped: int) -> None:
    first = place_of(world, px - max(moved, 0) + 1) + skipped
    flip_run(edge.before, first, world.index.ramps, (2 * unit_id + 1) * NUDGE_PX - abs(moved) + skipped)


@inlined
def _nudge_edges(world: World, unit: Unit, dx: int, dy: int, skipped: int) -> None:
    """RUN pixels of a short step in a small fight, with no branch. A unit's ramp is NUDGE_PX of its bit, then 0s."""
    index = world.index
    _nudge_edge(world, index.left, unit.id, unit.left, dx, skipped)
    _nudge_edge(world, index.right, unit.id, unit.right, dx, skipped)
    _nudge_edge(world, index.top, unit.id, unit.top, dy, skipped)
    _nudge_edge(world, index.bottom, unit.id, unit.bottom, dy, skipped)


@inlined
def relocate(world: World, unit: Unit, x: int, y: int) -> None:
    dx, dy = x - unit.x, y - unit.y
    unit.left, unit.top, unit.right, unit.bottom = box_moved(unit, x, y)
    unit.x, unit.y = x, y
    reach = max(abs(dx), abs(dy))
    if small_fight() and reach <= NUDGE_PX:
        _nudge_edges(world, unit, dx, dy, 0)
        if reach > RUN:
            _nudge_edges(world, unit, dx, dy, RUN)
    else:
        _move_edges(world, unit, dx, dy)


@compiled
def prey(side: int, hits_ground: bool, hits_air: bool) -> int:
    """The set of a side's units that such weapons can hit."""
    return FIRST_PREY + 4 * side + 2 * hits_air + hits_ground


@compiled
def _toggle(world: World, unit: Unit) -> None:
    word, bit = word_and_bit(unit.id)
    world.index.changes += 1
    layer, hit_by_own = AIR_UNITS if unit.flyer else GROUND_UNITS, prey(unit.side, not unit.flyer, unit.flyer)
    for group in (unit.side, layer, ALL_UNITS, hit_by_own, prey(unit.side, True, True)):
        world.index.sets[group, word] ^= bit


@compiled
def set_member(world: World, group: int, unit: Unit, member: bool) -> None:
    word, bit = word_and_bit(unit.id)
    world.index.sets[group, word] = world.index.sets[group, word] & ~bit | bit * member


@compiled
def set_heedful(world: World, unit: Unit, heedful: bool) -> None:
    set_member(world, FIRST_HEEDFUL + unit.side, unit, heedful)


@compiled
def remove_from_index(world: World, unit: Unit) -> None:
    unit.alive = False
    _toggle(world, unit)
    set_heedful(world, unit, False)
    world.sides[unit.side].living -= 1


@compiled
def clear_index(world: World) -> None:
    """Begin an empty rough map, sized for the world and the sides' ids."""
    index = world.index
    index.words = (world.sides[1].end + WORD_BITS - 1) // WORD_BITS
    world.sides[0].living = world.sides[1].living = 0
    for word in range(index.words):
        for group in range(SET_COUNT):
            index.sets[group, word] = 0
    for edge in _edges(index):
        for place in range(place_of(world, _rough_end(world))):
            edge.before[place] = 0


@compiled
def add_to_index(world: World, unit: Unit) -> None:
    """Bring a unit to life where it stands, on the rough map."""
    unit.alive, box = True, on_rough_map(box_of(unit))
    _toggle(world, unit)
    set_member(world, STANDING_UNITS, unit, True)
    world.sides[unit.side].living += 1
    word, bit = word_and_bit(unit.id)
    for number, edge in enumerate(_edges(world.index)):
        for px in range(box[number] + 1, _rough_end(world)):
            edge.before[place_of(world, px) + word] |= bit


@inlined
def _mark_edges(world: World, edge: Edge, number: int) -> tuple[int, int]:
    """Enter each unit on the pixel after its edge alone. Return the first and last such places."""
    units, low, high = world.units[: world.sides[1].end], len(edge.before), 0
    for unit in units:
        if unit.alive:
            place = place_of(world, box_of(unit)[number] + 1)
            low, high = min(low, place), max(high, place)
    for place in range(high + word_count(world)):
        edge.before[place] = 0
    for unit in units:
        if unit.alive:
            word, bit = word_and_bit(unit.id)
            edge.before[place_of(world, box_of(unit)[number] + 1) + word] |= bit
    return low, high


@inlined
def _carry_marks(world: World, edge: Edge, low: int, high: int, words: int) -> None:
    end = place_of(world, max(world.width, world.height) + MARGIN_PX + 2)
    for word in range(words):
        units = 0
        for step in range((high - low) // words + 1):
            units |= edge.before[low + step * words + word]
            edge.before[low + step * words + word] = units
        for step in range((end - high) // words):
            edge.before[high + step * words + word] = units


@compiled
def finish_index(world: World) -> None:
    """Make the index ready for searches, once all units are in."""
    index = world.index
    for number, edge in enumerate(_edges(index)):
        low, high = _mark_edges(world, edge, number)
        if index.words == 1:
            _carry_marks(world, edge, low, high, 1)  # spelt out, so that it vectorises
        else:
            _carry_marks(world, edge, low, high, index.words)
    for unit_id in range(min(world.sides[1].end, WORD_BITS)):
        for place in range(NUDGE_PX):
            index.ramps[2 * unit_id * NUDGE_PX + place] = 1 << unit_id
