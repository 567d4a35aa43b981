"""Keeping the index of units' edges, which `nearby.py` reads, as units are placed and move.

Entering a unit marks every place beyond its edges, which would be slow for a whole army. So while one is being
placed, it is entered on a rough map with one place for 64 pixels, and `rebuild_index` then draws the exact one.
The dead stay in the index, and searches leave them out.
"""

import numpy as np

from microvolve.compiler import RUN, Array, assign_run, compiled, inlined, linkable, not_inlined
from microvolve.engine.geometry import Box, box_moved, box_of
from microvolve.engine.view.sets import small_fight, word_and_bit, word_count
from microvolve.engine.view.world import WORD_BITS, Unit, World

MARGIN_PX = 256  # the index reaches this far off the map, which is further than any route is tried
ROUGH_PX = 64
SHORT_STEP_PX = 2 * RUN

# The bits of a unit on the pixels before one of its edges, and on those after it.
_BEFORE_AND_AFTER = np.repeat([0, -1], SHORT_STEP_PX)


def link_index(world: World, slots: int) -> None:
    """Give a world, whose size is set, an index with room for this many units."""
    places = (max(world.width, world.height) + 2 * MARGIN_PX + ROUGH_PX) * -(-slots // WORD_BITS)
    world.left_edges, world.top_edges, world.right_edges, world.bottom_edges = linkable(np.zeros((4, places), np.int64))


@inlined
def place_of(world: World, px: int) -> int:
    """Where in an array of edges the set for this pixel begins."""
    return (px + MARGIN_PX) * word_count(world)


@inlined
def _last_px(world: World) -> int:
    return max(world.width, world.height) + MARGIN_PX + 1


@compiled
def _rough(px: int) -> int:
    return (px + MARGIN_PX) // ROUGH_PX - MARGIN_PX


@compiled
def on_rough_map(box: Box) -> Box:
    return Box(_rough(box.left), _rough(box.top), _rough(box.right), _rough(box.bottom))


@inlined
def _mark_pixels(world: World, edges: Array[int], unit_id: int, first_px: int, end_px: int, after: bool) -> None:
    """Say whether these pixels lie after the unit's edge."""
    word, bit = word_and_bit(unit_id)
    for px in range(first_px, end_px):
        place = place_of(world, px) + word
        edges[place] = edges[place] & ~bit | bit * after


@inlined
def _slide(
    world: World, unit_id: int, first: Array[int], first_px: int, last: Array[int], last_px: int, moved: int
) -> None:
    """Bring two opposite edges up to date, which have just moved this far."""
    word, bit = word_and_bit(unit_id)
    marked = bit if moved < 0 else 0
    for offset in range(1 - max(moved, 0), 1 - min(moved, 0)):
        one, other = place_of(world, first_px + offset) + word, place_of(world, last_px + offset) + word
        first[one], last[other] = first[one] & ~bit | marked, last[other] & ~bit | marked


@not_inlined
def _move_edges(world: World, unit: Unit, dx: int, dy: int) -> None:
    _slide(world, unit.id, world.left_edges, unit.left, world.right_edges, unit.right, dx)
    _slide(world, unit.id, world.top_edges, unit.top, world.bottom_edges, unit.bottom, dy)


@inlined
def _nudge_edge(world: World, edges: Array[int], bit: int, px: int, moved: int, skipped: int) -> None:
    passed = max(moved, 0) - skipped
    assign_run(edges, place_of(world, px - passed + 1), bit, _BEFORE_AND_AFTER, SHORT_STEP_PX - passed)


@inlined
def _nudge_edges(world: World, unit: Unit, dx: int, dy: int, skipped: int) -> None:
    """RUN pixels of a short step in a small fight, with no branch."""
    _, bit = word_and_bit(unit.id)
    _nudge_edge(world, world.left_edges, bit, unit.left, dx, skipped)
    _nudge_edge(world, world.right_edges, bit, unit.right, dx, skipped)
    _nudge_edge(world, world.top_edges, bit, unit.top, dy, skipped)
    _nudge_edge(world, world.bottom_edges, bit, unit.bottom, dy, skipped)


@inlined
def relocate(world: World, unit: Unit, x: int, y: int) -> None:
    dx, dy = x - unit.x, y - unit.y
    unit.left, unit.top, unit.right, unit.bottom = box_moved(unit, x, y)
    unit.x, unit.y = x, y
    reach = max(abs(dx), abs(dy))
    if small_fight() and reach <= SHORT_STEP_PX:
        _nudge_edges(world, unit, dx, dy, 0)
        if reach > RUN:
            _nudge_edges(world, unit, dx, dy, RUN)
    else:
        _move_edges(world, unit, dx, dy)


@compiled
def clear_rough_map(world: World) -> None:
    for place in range(place_of(world, _rough(_last_px(world)) + 1)):
        world.left_edges[place] = world.top_edges[place] = world.right_edges[place] = world.bottom_edges[place] = 0


@compiled
def _enter_edge(world: World, edges: Array[int], unit_id: int, px: int, last_px: int) -> None:
    _mark_pixels(world, edges, unit_id, -MARGIN_PX, px + 1, False)
    _mark_pixels(world, edges, unit_id, px + 1, last_px + 1, True)


@compiled
def _enter_box(world: World, unit_id: int, box: Box, last_px: int) -> None:
    _enter_edge(world, world.left_edges, unit_id, box.left, last_px)
    _enter_edge(world, world.top_edges, unit_id, box.top, last_px)
    _enter_edge(world, world.right_edges, unit_id, box.right, last_px)
    _enter_edge(world, world.bottom_edges, unit_id, box.bottom, last_px)


@compiled
def enter_on_rough_map(world: World, unit: Unit) -> None:
    _enter_box(world, unit.id, on_rough_map(box_of(unit)), _rough(_last_px(world)))


@compiled
def enter_in_index(world: World, unit: Unit) -> None:
    """For one unit that appears, jumps or changes its box while the game is under way."""
    _enter_box(world, unit.id, box_of(unit), _last_px(world))


@inlined
def _mark_edges(world: World, edges: Array[int], number: int) -> tuple[int, int]:
    """Enter each unit on the pixel after its edge alone. Return the first and last such places."""
    units, low, high = world.units[: world.unit_count], len(edges), 0
    for unit in units:
        if unit.alive:
            place = place_of(world, box_of(unit)[number] + 1)
            low, high = min(low, place), max(high, place)
    for place in range(high + word_count(world)):
        edges[place] = 0
    for unit in units:
        if unit.alive:
            word, bit = word_and_bit(unit.id)
            edges[place_of(world, box_of(unit)[number] + 1) + word] |= bit
    return low, high


@inlined
def _carry_marks(world: World, edges: Array[int], low: int, high: int, words: int) -> None:
    end = place_of(world, _last_px(world) + 1)
    for word in range(words):
        units = 0
        for step in range((high - low) // words + 1):
            units |= edges[low + step * words + word]
            edges[low + step * words + word] = units
        for step in range((end - high) // words):
            edges[high + step * words + word] = units


@compiled
def _rebuild_edges(world: World, edges: Array[int], number: int) -> None:
    """`number` is the edge's place in a box."""
    low, high = _mark_edges(world, edges, number)
    if world.word_count == 1:
        _carry_marks(world, edges, low, high, 1)  # spelt out, so that it vectorises
    else:
        _carry_marks(world, edges, low, high, world.word_count)


@compiled
def rebuild_index(world: World) -> None:
    """Draw the exact index of the living units."""
    _rebuild_edges(world, world.left_edges, 0)
    _rebuild_edges(world, world.top_edges, 1)
    _rebuild_edges(world, world.right_edges, 2)
    _rebuild_edges(world, world.bottom_edges, 3)
