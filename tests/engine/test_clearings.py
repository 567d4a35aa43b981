"""The search reads boxes sixteen at a time, and through an index. Both must agree with a look at every box."""

import random

import pytest

from microvolve.compiler import LANES, compiled
from microvolve.engine.box_index import BoxIndex, blocks_near
from microvolve.engine.boxes import add_box_if
from microvolve.engine.geometry import Box
from microvolve.engine.movement.clearings import blocked_round
from microvolve.engine.state.game import Search


@compiled
def add_box(index: BoxIndex, search: Search, left: int, top: int, right: int, bottom: int) -> None:
    add_box_if(index.boxes, Box(left, top, right, bottom), True)
    add_box_if(search.obstacles, Box(left, top, right, bottom), True)


@pytest.mark.parametrize("span", [90, 2500])
def test_lanes_and_the_index_find_what_a_plain_loop_does(span):
    chance, index, search, boxes = random.Random(span), BoxIndex.new(), Search.new(), []
    for _ in range(400):
        left, top = chance.randrange(span), chance.randrange(span)
        boxes.append((left, top, left + chance.randrange(65), top + chance.randrange(65)))
        add_box(index, search, *boxes[-1])
        chosen = chance.choice(boxes)
        x, y = (chance.choice(chosen[axis::2]) + chance.randint(-2, 2) for axis in (0, 1))
        pixels = [(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
        inside = [any(a < px < c and b < py < d for a, b, c, d in boxes) for px, py in pixels]
        assert blocked_round(search, x, y) == sum(is_inside << bit for bit, is_inside in enumerate(inside))
        near = {n // LANES for n, (a, b, c, d) in enumerate(boxes) if a - 1 <= x <= c + 1 and b - 1 <= y <= d + 1}
        assert all(blocks_near(index, x, y) >> block & 1 for block in near)
