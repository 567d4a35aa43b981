"""Keeping the index that `search.py` reads, as units come, move, stand and die.

Entering a unit marks every place beyond its edges, which would be slow at full scale. So units are entered
on a rough map, with one place for 64 pixels, and `finish_index` then draws that out to one place a pixel.
"""

from microvolve.compiler import RUN, Condition, apart, compiled, flip_run, inlined
from microvolve.engine.geometry import Box, box_moved, box_of
from microvolve.engine.world import (
    AIR_UNITS,
    ALL_UNITS,
    FIRST_PREY,
    GROUND_UNITS,
    MARGIN_PX,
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
def _flip(world: World, edge: Edge, unit_id: int, from_px: int, end_px: int) -> None:
    word, bit = word_and_bit(unit_id)
    for px in range(from_px, end_px):
        edge.before[place_of(world, px) + word] ^= bit


@inlined
def _slide(world: World, unit_id: int, first: Edge, first_px: int, last: Edge, last_px: int, moved: int) -> None:
    """Move two opposite edges from where they were."""
    word, bit = word_and_bit(unit_id)
    for offset in range(min(moved, 0) + 1, max(moved, 0) + 1):
        first.before[place_of(world, first_px + offset) + word] ^= bit
        last.before[place_of(world, last_px + offset) + word] ^= bit


@apart
def _move_edges(world: World, unit: Unit, dx: int, dy: int) -> None:
    _slide(world, unit.id, world.index.left, unit.left, world.index.right, unit.right, dx)
    _slide(world, unit.id, world.index.top, unit.top, world.index.bottom, unit.bottom, dy)


@inlined
def _nudge_edge(world: World, edge: Edge, unit_id: int, old_px: int, moved: int) -> None:
    """The same for a short step in a small fight, with no branch. The unit's ramp holds RUN of its bit, then RUN 0s."""
    first = place_of(world, old_px + min(moved, 0) + 1)
    flip_run(edge.before, first, world.index.ramps, (2 * unit_id + 1) * RUN - abs(moved))


@inlined
def relocate(world: World, unit: Unit, x: int, y: int) -> None:
    index, dx, dy, box = world.index, x - unit.x, y - unit.y, box_moved(unit, x, y)
    if small_fight() and max(abs(dx), abs(dy)) <= RUN:
        _nudge_edge(world, index.left, unit.id, unit.left, dx)
        _nudge_edge(world, index.right, unit.id, unit.right, dx)
        _nudge_edge(world, index.top, unit.id, unit.top, dy)
        _nudge_edge(world, index.bottom, unit.id, unit.bottom, dy)
    else:
        _move_edges(world, unit, dx, dy)
    unit.x, unit.y = x, y
    unit.left, unit.top, unit.right, unit.bottom = box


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
def set_member(world: World, group: int, unit_id: int, member: bool) -> None:
    word, bit = word_and_bit(unit_id)
    others = world.index.sets[group, word] & ~bit
    world.index.sets[group, word] = others | bit if member else others


@compiled
def copy_set(world: World, source: int, group: int) -> None:
    for word in range(word_count(world)):
        world.index.sets[group, word] = world.index.sets[source, word]


@compiled
def set_standing(world: World, unit: Unit, standing: bool) -> None:
    set_member(world, STANDING_UNITS, unit.id, standing > unit.flyer)


@compiled
def remove_from_index(world: World, unit: Unit) -> None:
    unit.alive = False
    _toggle(world, unit)
    set_standing(world, unit, False)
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
    set_standing(world, unit, True)
    world.sides[unit.side].living += 1
    for number, edge in enumerate(_edges(world.index)):
        _flip(world, edge, unit.id, box[number] + 1, _rough_end(world))


@inlined
def _draw_out(world: World, edge: Edge, words: int) -> None:
    """Give each pixel the set of its rough place. Going backwards, that is never overwritten before it is read."""
    for place in range(_rough_end(world) + MARGIN_PX - 1, -1, -1):
        for word in range(words):
            units = edge.before[place * words + word]
            for offset in range(ROUGH_PX):
                edge.before[(place * ROUGH_PX + offset) * words + word] = units


@compiled
def finish_index(world: World) -> None:
    """Make the index ready for searches, once all units are in."""
    index = world.index
    for edge in _edges(index):
        if index.words == 1:
            _draw_out(world, edge, 1)  # spelt out, so that it vectorises
        else:
            _draw_out(world, edge, index.words)
    for unit in world.units[: world.sides[1].end]:
        if unit.alive:
            for number, edge in enumerate(_edges(index)):
                px = box_of(unit)[number]
                _flip(world, edge, unit.id, px + 1, (px // ROUGH_PX + 1) * ROUGH_PX)
        if unit.id < WORD_BITS:
            for place in range(RUN):
                index.ramps[2 * unit.id * RUN + place] = 1 << unit.id
