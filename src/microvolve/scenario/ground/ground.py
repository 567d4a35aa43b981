"""A checked map."""

from pathlib import Path

from microvolve import limits
from microvolve.errors import InputError
from microvolve.scenario.ground.schema import Map
from microvolve.scenario.specs import UnitSpec


class Ground:
    """The ground that a `[map]` table describes. Paths in the table are relative to `folder`."""

    def __init__(self, table: Map, folder: Path = Path()) -> None:
        self.table = table  # names no file, so it can be stored and sent
        self.width, self.height = table.size
        self._check_walls()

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

    def obstruction(self, kind: UnitSpec, x: int, y: int) -> str | None:
        """Why a unit cannot stand at a point, in words that follow "would be", or None if it can."""
        left, top, right, bottom = x - kind.box[0], y - kind.box[1], x + kind.box[2], y + kind.box[3]
        margin = min(left, top, self.width - 1 - right, self.height - 1 - bottom)
        if margin < 0:
            return f"off the {self.width} x {self.height} map"
        if kind.flyer:
            return None
        if margin < self.table.border:
            return "inside the map's border"
        for number, wall in enumerate(self.table.walls):
            if left < wall[2] and right >= wall[0] and top < wall[3] and bottom >= wall[1]:
                return f"inside map.walls[{number}]"
        return None
