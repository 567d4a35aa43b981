"""An outline for each kind of unit, which the page and the GIF both draw."""

from functools import lru_cache

from microvolve.scenario.specs import UnitSpec

Outline = tuple[tuple[float, float], ...]

# The right half of each, as x,y in tenths of the unit's radius. It faces up, and y runs down.
_HALVES = {
    "marine": "2,-13 2,-7 6,-5 8,0 6,6 2,8",
    "firebat": "0,-4 3,-5 3,-12 7,-12 9,0 7,7 3,9",
    "ghost": "1,-15 1,-6 7,1 0,9",
    "scv": "0,-5 4,-5 4,-10 9,-7 9,8 4,8 4,5",
    "vulture": "0,-13 3,-4 8,9 0,5",
    "goliath": "3,-7 5,-3 6,-10 10,-10 10,4 5,4 4,8",
    "siege-tank": "5,-8 5,-10 9,-10 9,10 5,10 5,8",
    "siege-tank-sieged": "3,-7 9,-11 11,-9 7,-3 7,3 11,9 9,11 3,7",
    "wraith": "0,-11 2,-2 8,1 9,-6 11,7 3,5 0,9",
    "battlecruiser": "0,-11 7,-9 7,-6 2,-5 3,1 10,3 10,7 4,7 3,10",
    "missile-turret": "0,-4 3,-4 3,-10 9,-10 9,6 3,6 3,9",
    "probe": "0,-11 7,-2 4,3 7,9 0,6",
    "zealot": "0,-6 4,-5 7,-13 10,-1 6,7 0,9",
    "dragoon": "2,-13 2,-8 6,-5 7,-1 12,2 7,3 9,11 3,7",
    "archon": "0,-13 3,-7 8,-8 7,-3 11,0 7,3 8,8 3,7 0,11",
    "scout": "0,-12 3,-3 11,3 5,4 6,10 0,6",
    "photon-cannon": "0,-11 9,-5 9,5 0,11",
    "drone": "0,-6 4,-10 5,-3 11,1 4,4 0,10",
    "zergling": "0,-12 4,-4 10,-6 5,4 0,12",
    "hydralisk": "0,-10 8,-6 9,0 3,2 0,14",
    "ultralisk": "0,-6 5,-6 3,-13 10,-7 7,-1 9,5 5,10",
    "mutalisk": "0,-8 3,-3 11,-7 9,3 2,2 0,10",
    "guardian": "0,-9 7,-7 11,0 10,8 6,2 3,7",
    "overlord": "3,-10 8,-6 9,1 7,10 4,6 2,11 0,7",
    "sunken-colony": "0,-13 4,-4 11,6 5,6 0,10",
    "spore-colony": "4,-10 4,-4 10,-4 10,4 4,4 4,10",
}
_ARROWHEAD = "0,-11 9,9 0,5"


def radius_of(kind: UnitSpec) -> float:
    """Half the mean side of its box."""
    return (sum(kind.box) + 2) / 4


def outline_of(kind: UnitSpec) -> Outline:
    """In pixels from its centre, when it faces up. A user's unit looks like the one that it is based on."""
    return _outline(kind.stock_name, radius_of(kind))


@lru_cache(maxsize=256)
def _outline(stock_name: str, radius: float) -> Outline:
    corners = (corner.split(",") for corner in _HALVES.get(stock_name, _ARROWHEAD).split())
    half = [(round(int(x) * radius / 10, 1), round(int(y) * radius / 10, 1)) for x, y in corners]
    return (*half, *((-x, y) for x, y in reversed(half) if x))
