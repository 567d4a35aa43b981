"""The ground of a live match, from the grids that a bot has or from a scenario."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from microvolve.bridges.setting import chart_terrain, size_of, terrain_of
from microvolve.engine.terrain.walls import Terrain
from microvolve.errors import InputError
from microvolve.scenario.loading import Scenario

Box = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Field:
    terrain: Terrain
    obstacles: list[Box]  # the outermost pixels of each: left, top, right and bottom

    @classmethod
    def of(
        cls,
        map_size: tuple[int, int] | None,
        walkable: ArrayLike | None,
        heights: ArrayLike | None,
        obstacles: ArrayLike,
        scenario: Scenario | None,
    ) -> Self:
        """With no size, the map is the scenario's."""
        if map_size is not None:
            terrain = chart_terrain(map_size, walkable, heights, obstacles)
            rows = np.asarray(obstacles, np.int64).reshape(-1, 4).tolist()
            return cls(terrain, [(left, top, right, bottom) for left, top, right, bottom in rows])
        if scenario is None or walkable is not None or heights is not None or np.size(obstacles):
            raise InputError("map_size: is required, unless the whole map is to be a scenario's")
        boxes = (obstacle.box for obstacle in scenario.ground.obstacles)
        outermost = [(left, top, right - 1, bottom - 1) for left, top, right, bottom in boxes]
        return cls(terrain_of(scenario.ground), outermost)

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.terrain)
