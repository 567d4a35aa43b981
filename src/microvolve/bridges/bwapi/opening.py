"""What the game shows as a match starts: its names, its ground, and the units that are already there."""

import math
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.bridges.bwapi import layout
from microvolve.bridges.bwapi.connection import ServerError
from microvolve.engine.view.map_view import WALK_CELL_PX
from microvolve.limits import MAX_MAP_PX, MAX_OBSTACLES
from microvolve.scenario.armies import Point, Soldier
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.ground.obstacles import obstacle_types
from microvolve.scenario.loading import Scenario


class Opening:
    """Make it on the exchange that brings MatchStart, from that exchange's events."""

    def __init__(self, data: Any, events: list[list[int]]) -> None:
        self._data, self._player, enemy = data, int(data["self"]), int(data["enemy"])
        if not 0 <= self._player < layout.UNIT_DATA["isVisible"].shape[0]:
            raise ServerError("the game has no player for the client to control; it may be showing a replay")
        self.size = int(data["mapWidth"]) * layout.TILE_PX, int(data["mapHeight"]) * layout.TILE_PX
        self.latency = int(data["latencyFrames"])
        self.map_name = PureWindowsPath(_text(data["mapFileName"])).stem or "the real game"
        self.opponent = _text(data["players"][enemy]["name"]) if 0 <= enemy < layout.MAX_PLAYERS else ""
        ids = [unit for event, unit, _ in events if event == layout.UNIT_DISCOVER and 0 <= unit < layout.MAX_UNIT_IDS]
        self._units = [
            (owner, kind, x, y)
            for owner, kind, x, y in data["units"][ids][["player", "type", "positionX", "positionY"]].tolist()
            if 0 <= owner < layout.MAX_PLAYERS and 0 <= x < self.size[0] and 0 <= y < self.size[1]
        ]

    @property
    def walkable(self) -> Any:
        return self._data["isWalkable"][: self.size[0] // WALK_CELL_PX, : self.size[1] // WALK_CELL_PX]

    @property
    def heights(self) -> Any:
        """An odd height marks a doodad."""
        return self._data["getGroundHeight"][: self._data["mapWidth"], : self._data["mapHeight"]] // 2

    @property
    def obstacles(self) -> NDArray[np.int64]:
        """The boxes of the neutral resources and buildings."""
        names = {kind.bwapi_id: name for name, kind in catalogue().units.items() if kind.building} | layout.RESOURCES
        boxes = [
            (x, y, x, y) + np.array(obstacle_types()[names[kind]]) * (-1, -1, 1, 1)
            for owner, kind, x, y in self._units
            if kind in names and self._data["players"][owner]["isNeutral"]
        ]
        return np.array(boxes[:MAX_OBSTACLES], np.int64).reshape(-1, 4).clip(0, np.array(self.size * 2) - 1)

    def side_in(self, scenario: Scenario, corner: tuple[int, int]) -> int:
        """Which of the scenario's armies the client has been given: the one with such units nearer to its own."""
        own = [(kind, (x - corner[0], y - corner[1])) for owner, kind, x, y in self._units if owner == self._player]
        misses = [sum(_distance_to_like(army, kind, at) for kind, at in own) for army in scenario.armies]
        return int(misses[1] < misses[0])


def _distance_to_like(army: list[Soldier], kind: int, at: Point) -> float:
    """The type matters, since a flyer may start right above an enemy."""
    return min((math.dist(at, each.at) for each in army if each.kind.bwapi_id == kind), default=2 * MAX_MAP_PX)


def _text(field: bytes) -> str:
    return field.split(b"\0")[0].decode(errors="replace")
