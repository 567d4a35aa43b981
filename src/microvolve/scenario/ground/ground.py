"""A checked map, and its grids."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from microvolve import limits
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.scenario.ground.grids import count_by_tile, heights_of_cells, heights_of_tiles
from microvolve.scenario.ground.obstacles import Obstacle, place_obstacle
from microvolve.scenario.ground.reading import CLIFF, COVER, LOW
from microvolve.scenario.ground.schema import CELL_PX, CELLS_PER_TILE, TILE_PX, Map
from microvolve.scenario.ground.terrain import load_terrain
from microvolve.scenario.specs import UnitSpec


class Ground:
    """The ground that a `[map]` table describes. Paths in the table are relative to `folder`.

    Its grids go by [row, column], of 8 px cells or 32 px tiles, and reach to the end of the last tile.
    """

    def __init__(self, table: Map, folder: Path = Path()) -> None:
        self._terrain = load_terrain(table, folder)
        # It names no file, so it can be stored and sent.
        self.table = self._terrain.written_into(table) if self._terrain else table
        self.width, self.height = self.table.size
        self._check_walls()
        self.obstacles = self._place_obstacles()

    @property
    def rim(self) -> list[list[int]]:
        """The border as four walls, or none."""
        border, width, height = self.table.border, self.width, self.height
        sides = [[0, 0, border, height], [width - border, 0, width, height]]
        return [*sides, [0, 0, width, border], [0, height - border, width, height]] if border else []

    @cached_property
    def cliffs(self) -> NDArray[np.bool_]:
        """By cell: where the terrain has `#`."""
        return np.equal(self._cells, CLIFF)

    @cached_property
    def walkable(self) -> NDArray[np.bool_]:
        """By cell: clear of cliffs, and wholly clear of walls and the border. Obstacles do not count."""
        border, walkable = self.table.border, np.zeros_like(self.cliffs)
        first = -(-border // CELL_PX)
        walkable[first : (self.height - border) // CELL_PX, first : (self.width - border) // CELL_PX] = True
        for wall in self.table.walls:
            walkable[_cells_under(*wall)] = False
        return walkable & ~self.cliffs

    @cached_property
    def passable(self) -> NDArray[np.bool_]:
        """By cell: walkable, and wholly clear of obstacles."""
        passable = self.walkable.copy()
        for obstacle in self.obstacles:
            passable[_cells_under(*obstacle.box)] = False
        return passable

    @cached_property
    def cell_heights(self) -> NDArray[np.int8]:
        return heights_of_cells(self._cells)

    @cached_property
    def tile_heights(self) -> NDArray[np.int8]:
        return heights_of_tiles(self.cell_heights)

    @cached_property
    def cover(self) -> NDArray[np.bool_]:
        """By tile."""
        return count_by_tile(self._cells == COVER) > 0

    def obstruction(self, kind: UnitSpec, x: int, y: int) -> str | None:
        """Why a unit cannot stand at a point, in words that follow "would be", or None if it can."""
        left, top, right, bottom = box = x - kind.box[0], y - kind.box[1], x + kind.box[2] + 1, y + kind.box[3] + 1
        margin = min(left, top, self.width - right, self.height - bottom)
        if margin < 0:
            return f"off the {self.width} x {self.height} map"
        if kind.flyer:
            return None
        if margin < self.table.border:
            return "inside the map's border"
        for number, wall in enumerate(self.table.walls):
            if left < wall[2] and right > wall[0] and top < wall[3] and bottom > wall[1]:
                return f"inside map.walls[{number}]"
        for obstacle in self.obstacles:
            if (
                left < obstacle.box[2]
                and right > obstacle.box[0]
                and top < obstacle.box[3]
                and bottom > obstacle.box[1]
            ):
                return f"inside the {obstacle.type} at {obstacle.at}"
        if self._terrain and (under := self.cliffs[_cells_under(*box)]).any():
            row, column = np.argwhere(under)[0]
            return f"on unwalkable ground ({self._terrain.place(top // CELL_PX + row, left // CELL_PX + column)})"
        return None

    @cached_property
    def _cells(self) -> NDArray[np.uint8]:
        shape = [-(-side // TILE_PX) * CELLS_PER_TILE for side in (self.height, self.width)]
        if self._terrain is None:
            return np.full(shape, LOW, np.uint8)
        padding = [(0, whole - part) for whole, part in zip(shape, self._terrain.cells.shape, strict=True)]
        return np.pad(self._terrain.cells, padding, constant_values=CLIFF)

    def _check_walls(self) -> None:
        size = f"{self.width} x {self.height}"
        if 2 * self.table.border >= min(self.width, self.height):
            raise InputError(f"map.border: {self.table.border} px leaves no ground on a {size} map")
        for number, (left, top, right, bottom) in enumerate(self.table.walls):
            if min(right - left, bottom - top) < limits.MIN_WALL_PX:
                rule = f"must be [left, top, right, bottom], at least {limits.MIN_WALL_PX} px each way"
                raise InputError(f"map.walls[{number}]: {rule}")
            if right > self.width or bottom > self.height:
                raise InputError(f"map.walls[{number}]: reaches outside the {size} map")

    def _place_obstacles(self) -> list[Obstacle]:
        if len(self.table.obstacles) > limits.MAX_OBSTACLES:
            raise InputError(
                f"map.obstacles: with the terrain's own, they are over the limit of {limits.MAX_OBSTACLES}"
            )
        obstacles = []
        for number, entry in enumerate(self.table.obstacles):
            with blame(f"map.obstacles[{number}]"):
                obstacle = place_obstacle(entry)
                left, top, right, bottom = obstacle.box
                if min(left, top, self.width - right, self.height - bottom) < 0:
                    size = f"{self.width} x {self.height}"
                    raise InputError(f"at: a {obstacle.type} at {obstacle.at} would be off the {size} map")
            obstacles.append(obstacle)
        return obstacles


def _cells_under(left: int, top: int, right: int, bottom: int) -> tuple[slice, slice]:
    return slice(top // CELL_PX, -(-bottom // CELL_PX)), slice(left // CELL_PX, -(-right // CELL_PX))
