"""Where each unit of a group should stand when it reaches its goal."""

import math
from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np

from microvolve.errors import InputError
from microvolve.scenario.ground.schema import TILE_PX

Point = tuple[float, float]

PITCH_MARGIN_PX = 24
LINE_MARGIN_PX = 16
SPARE_SLOTS = 8  # times the number of units: how many slots are tried in place of unwalkable ones


def slots(
    formation: str,
    starts: list[Point],
    goal: Point,
    focus: Point,
    breadth: int,
    walkable: Callable[[int, int], bool],
) -> list[tuple[int, int]]:
    """Return a slot for each unit. A line faces the way that it came, and an arc faces the focus."""
    pitch = breadth + PITCH_MARGIN_PX
    if formation == "square":
        pattern = _square(goal, math.isqrt(len(starts)) + 1 if len(starts) > 1 else 1, pitch)
    elif formation == "line":
        across = _across(tuple(np.mean(starts, axis=0)), goal)
        pattern = _line(goal, across, math.ceil(breadth / TILE_PX) * TILE_PX + LINE_MARGIN_PX)
    else:
        pattern = _arc(goal, focus, pitch)
    tried = ((round(x), round(y)) for x, y in islice(pattern, SPARE_SLOTS * len(starts)))
    free = list(islice((slot for slot in tried if walkable(*slot)), len(starts)))
    if len(free) < len(starts):
        raise InputError(f"there is no room for a {formation} of {len(starts)} units")
    return _assigned(starts, free)


def _square(centre: Point, side: int, pitch: int) -> Iterator[Point]:
    """A centred grid, and then ring after ring around it."""
    middle = (side - 1) / 2
    for ring in count():
        span = range(-ring, side + ring)
        for row in span:
            for column in span:
                if ring == 0 or {row, column} & {span[0], span[-1]}:
                    yield centre[0] + (column - middle) * pitch, centre[1] + (row - middle) * pitch


def _across(start: Point, end: Point) -> Point:
    """The unit vector square to the way from start to end. Trigonometry would round differently on each platform."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = math.sqrt(dx * dx + dy * dy)
    return (-dy / length, dx / length) if length else (0, 1)


def _line(centre: Point, across: Point, pitch: int) -> Iterator[Point]:
    for number in count():
        offset = (number + 1) // 2 * pitch * (-1) ** number
        yield centre[0] + offset * across[0], centre[1] + offset * across[1]


def _arc(anchor: Point, focus: Point, pitch: int) -> Iterator[Point]:
    yield anchor
    ends = {1: anchor, -1: anchor}
    while True:
        for hand, (x, y) in ends.items():
            across = _across((x, y), focus)
            ends[hand] = x + hand * pitch * across[0], y + hand * pitch * across[1]
            yield ends[hand]


def _assigned(starts: list[Point], free: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Pair units with slots that lie the same way from their centres, best agreement first."""
    units, places = (np.array(points) - np.mean(points, axis=0) for points in (starts, free))
    agreement = np.round(units @ places.T, 3)
    assigned = list(free)
    for _ in starts:
        unit, place = np.unravel_index(agreement.argmax(), agreement.shape)
        assigned[unit] = free[place]
        agreement[unit, :] = agreement[:, place] = -np.inf
    return assigned
