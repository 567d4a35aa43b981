"""A map's terrain from whichever keys give it: found, read and cropped."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from microvolve import limits
from microvolve.errors import InputError
from microvolve.files import blame, looks_like_a_file, read_toml
from microvolve.names import match, one_line, unknown
from microvolve.scenario.ground.grids import enlarged
from microvolve.scenario.ground.obstacles import place_obstacle
from microvolve.scenario.ground.reading import Sheet, parse_rows, read_sheet
from microvolve.scenario.ground.schema import CELL_PX, Map, ObstacleEntry

_BUILT_IN = Path(__file__).parent / "maps"


@dataclass(frozen=True, eq=False)
class CroppedTerrain:
    sheet: Sheet
    square_px: int
    crop: list[int]
    obstacles: list[ObstacleEntry]  # those that come with a built-in map, before cropping

    @property
    def size(self) -> list[int]:
        left, top, right, bottom = self.crop
        return [right - left, bottom - top]

    @cached_property
    def cells(self) -> NDArray[np.uint8]:
        """The text format's character for each 8 px cell."""
        return self._squares(CELL_PX)

    def place(self, row: int, column: int) -> str:
        """Where a cell was written."""
        left, top, _, _ = self.crop
        return self.sheet.place((top + row * CELL_PX) // self.square_px, (left + column * CELL_PX) // self.square_px)

    def written_into(self, table: Map) -> Map:
        """The same map with its rows inline, so that it needs no file."""
        px = CELL_PX if any(edge % self.square_px for edge in self.crop) else self.square_px
        rows = [row.tobytes().decode() for row in self._squares(px)]
        keys = {"size": self.size, "terrain": None, "rows": rows, "cell": px, "crop": None}
        return table.model_copy(update=keys | {"obstacles": [*table.obstacles, *self._obstacles_kept()]})

    def _squares(self, px: int) -> NDArray[np.uint8]:
        left, top, right, bottom = (edge // px for edge in self.crop)
        return enlarged(self.sheet.squares, self.square_px // px)[top:bottom, left:right]

    def _obstacles_kept(self) -> list[ObstacleEntry]:
        left, top, right, bottom = self.crop
        return [
            ObstacleEntry(type=each.type, at=[each.at[0] - left, each.at[1] - top])
            for each in map(place_obstacle, self.obstacles)
            if min(each.box[0] - left, each.box[1] - top, right - each.box[2], bottom - each.box[3]) >= 0
        ]


def built_in_maps() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUILT_IN.glob("*.toml"))}


def load_terrain(table: Map, folder: Path) -> CroppedTerrain | None:
    """None if the map is flat and open but for its walls."""
    if table.terrain is not None and table.rows is not None:
        raise InputError("map: give `terrain` or `rows`, not both")
    if table.rows is not None:
        return _cropped(table, parse_rows(table.rows, "map.rows"), table.cell, [])
    if table.terrain is None:
        if table.crop is not None or table.cell != CELL_PX:
            raise InputError(f"map.{'crop' if table.crop else 'cell'}: needs `terrain` or `rows`")
        return None
    text = table.terrain.strip()
    if name := match(text, built_in_maps()):
        drawn = Map.check(read_toml(built_in_maps()[name]), name)
        if "cell" in table.model_fields_set and table.cell != drawn.cell:
            raise InputError(f"map.cell: the map {name!r} has cells of {drawn.cell} px; leave `cell` out")
        return _cropped(table, parse_rows(drawn.rows or [], f"the map {name!r}"), drawn.cell, drawn.obstacles)
    with blame("map.terrain"):
        if not looks_like_a_file(text, folder):
            raise InputError(unknown("map", text, built_in_maps()))
        sheet = read_sheet(folder / text, one_line(text))
    return _cropped(table, sheet, table.cell, [])


def _cropped(table: Map, sheet: Sheet, square_px: int, obstacles: list[ObstacleEntry]) -> CroppedTerrain:
    height, width = (square_px * side for side in sheet.squares.shape)
    left, top, right, bottom = crop = table.crop or [0, 0, width, height]
    if left >= right or top >= bottom or any(edge % CELL_PX for edge in crop):
        raise InputError(f"map.crop: must be [left, top, right, bottom] in multiples of {CELL_PX} px")
    if right > width or bottom > height:
        raise InputError(f"map.crop: reaches outside {sheet.source}, which is {width} x {height} px")
    terrain = CroppedTerrain(sheet, square_px, crop, obstacles)
    size = f"{right - left} x {bottom - top} px"
    if max(terrain.size) > limits.MAX_MAP_PX:
        beyond = limits.MAX_MAP_PX // CELL_PX
        place = terrain.place(0, beyond) if right - left > limits.MAX_MAP_PX else terrain.place(beyond, 0)
        raise InputError(f"{place}: the map is {size}, over the limit of {limits.MAX_MAP_PX}; `crop` can keep a part")
    if min(terrain.size) < limits.MIN_MAP_PX:
        place = "map.crop" if table.crop else sheet.source
        raise InputError(
            f"{place}: at {square_px} px a cell the map is {size}; the least is {limits.MIN_MAP_PX} each way"
        )
    if "size" in table.model_fields_set and table.size != terrain.size:
        raise InputError(f"map.size: the terrain is {size}; leave `size` out")
    return terrain
