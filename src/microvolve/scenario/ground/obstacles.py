"""Buildings and resources that stand on the ground, neutral and indestructible."""

import re
from dataclasses import dataclass
from functools import cache

from microvolve.errors import InputError
from microvolve.names import match, unknown
from microvolve.scenario.catalogue import catalogue, vocabulary
from microvolve.scenario.ground.schema import ObstacleEntry

_RACE = re.compile(r"^\s*(terran|protoss|zerg|resource)[\s_-]*", re.IGNORECASE)
_MINERAL_FIELDS = ("mineral-field", "mineral-field-type-2", "mineral-field-type-3")
_RESOURCES = {name: [32, 16, 31, 15] for name in _MINERAL_FIELDS} | {"vespene-geyser": [64, 32, 63, 31]}


@dataclass(frozen=True)
class Obstacle:
    type: str
    at: tuple[int, int]
    box: tuple[int, int, int, int]  # left, top, right and bottom, as a wall's: the last two are just outside it


@cache
def obstacle_types() -> dict[str, list[int]]:
    """Each type's reach from its centre: left, up, right and down."""
    return {name: unit.box for name, unit in catalogue().units.items() if unit.building} | _RESOURCES


def place_obstacle(entry: ObstacleEntry) -> Obstacle:
    types = obstacle_types()
    name = match(_RACE.sub("", entry.type), types) or match(vocabulary().unit(entry.type) or "", types)
    if name is None:
        raise InputError(f"type: {unknown('building or resource', entry.type, types)}")
    (x, y), (left, up, right, down) = entry.at, types[name]
    return Obstacle(name, (x, y), (x - left, y - up, x + right + 1, y + down + 1))
