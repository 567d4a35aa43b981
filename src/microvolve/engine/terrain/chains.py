"""The shortest chain of regions on a map with walls, measured from a unit through their centres to its goal.

A goal that the unit cannot reach ends the chain on the shore that is nearest, by a measure in which the ground beyond
counts double.
"""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.geometry import clamp, fine_length
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.terrain.region_map import BREADTHS, NO_LANDMASS, NO_REGION, RegionMap
from microvolve.scenario.ground.schema import CELL_PX

FURTHEST = 1 << 60
BROADEST, NARROWEST = BREADTHS[0], BREADTHS[-1]


class Journey(NamedTuple):
    goal_x: int
    goal_y: int
    breadth: int  # the unit's place in BREADTHS


@inlined
def journey_of(kind: UnitType, goal_x: int, goal_y: int) -> Journey:
    cells = min(kind.left + kind.right, kind.up + kind.down) // CELL_PX + 1
    return Journey(goal_x, goal_y, BROADEST - clamp(cells, NARROWEST, BROADEST))


@inlined
def cell_region(ways: RegionMap, x: int, y: int) -> int:
    return int(ways.by_cell[y // CELL_PX, x // CELL_PX])


@compiled
def are_linked(ways: RegionMap, region: int, other: int) -> bool:
    """Whether two regions touch, and the second is open."""
    for border in ways.borders[ways.regions[region].first_border : ways.regions[region].end_border]:
        if border.region == other:
            return ways.regions[other].landmass[0] != NO_LANDMASS
    return False


@inlined
def _are_joined(ways: RegionMap, journey: Journey, region: int, other: int) -> bool:
    return ways.regions[region].landmass[journey.breadth] == ways.regions[other].landmass[journey.breadth]


@compiled
def can_reach(ways: RegionMap, journey: Journey, here: int) -> bool:
    last = cell_region(ways, journey.goal_x, journey.goal_y)
    return _are_joined(ways, journey, here, last) and ways.regions[last].landmass[0] != NO_LANDMASS


@inlined
def _from_centre(ways: RegionMap, region: int, x: int, y: int) -> int:
    return fine_length(ways.regions[region].x - x, ways.regions[region].y - y)


@compiled
def _first_step(ways: RegionMap, journey: Journey, here: int, x: int, y: int, end: int) -> tuple[int, int]:
    """The neighbour that begins the shortest way from a point to another region's centre, and that way's length."""
    best, shortest = NO_REGION, FURTHEST
    for border in ways.borders[ways.regions[here].first_border : ways.regions[here].end_border]:
        if _are_joined(ways, journey, here, border.region):
            total = _from_centre(ways, border.region, x, y) + border.toll + ways.distances[end, border.region]
            if total < shortest:
                best, shortest = border.region, total
    return best, shortest


@compiled
def _nearest_shore(ways: RegionMap, journey: Journey, here: int) -> int:
    best, shortest = here, FURTHEST
    for number in range(len(ways.regions)):
        shore = ways.regions[number]
        if _are_joined(ways, journey, here, number):
            for border in ways.borders[shore.first_border : shore.end_border]:
                if not _are_joined(ways, journey, here, border.region):
                    beyond = 2 * _from_centre(ways, border.region, journey.goal_x, journey.goal_y)
                    total = ways.distances[here, number] + _from_centre(ways, border.region, shore.x, shore.y) + beyond
                    if total < shortest:
                        best, shortest = number, total
    return best


@not_inlined
def following_region(ways: RegionMap, journey: Journey, here: int, x: int, y: int) -> int:
    """The next region on the chain from a point in this one, or this one if the chain ends with it."""
    last = cell_region(ways, journey.goal_x, journey.goal_y)
    if last == here or ways.regions[here].landmass[journey.breadth] == NO_LANDMASS:
        return here
    if are_linked(ways, here, last) and _are_joined(ways, journey, here, last):
        return last
    best, shortest = NO_REGION, FURTHEST
    for border in ways.borders[ways.regions[last].first_border : ways.regions[last].end_border]:
        if border.region == here:
            return here
        if _are_joined(ways, journey, here, border.region):
            step, total = _first_step(ways, journey, here, x, y, border.region)
            total += border.toll + _from_centre(ways, border.region, journey.goal_x, journey.goal_y)
            if total < shortest:
                best, shortest = step, total
    if best != NO_REGION:
        return best
    shore = _nearest_shore(ways, journey, here)
    return here if shore == here else _first_step(ways, journey, here, x, y, shore)[0]


@compiled
def last_region(ways: RegionMap, journey: Journey, here: int, x: int, y: int) -> int:
    """The region with which the chain from a point in this one ends."""
    if can_reach(ways, journey, here):
        return cell_region(ways, journey.goal_x, journey.goal_y)
    for _ in range(len(ways.regions)):
        following = following_region(ways, journey, here, x, y)
        if following == here:
            break
        here, x, y = following, ways.regions[following].x, ways.regions[following].y
    return here
