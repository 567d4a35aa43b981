"""The keys of a scenario's `[map]` table. `docs/terrain.md` describes them."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from microvolve import limits
from microvolve.errors import brief
from microvolve.files import Document, exactly
from microvolve.names import MAX_NAME_LENGTH

CELL_PX, TILE_PX = 8, 32
CELLS_PER_TILE = TILE_PX // CELL_PX
HEIGHTS = 3  # low, middle and high ground


def _as_lines(rows: object) -> object:
    return rows.split("\n") if isinstance(rows, str) else rows


def _cell_or_tile(px: int) -> int:
    if px not in (CELL_PX, TILE_PX):
        raise ValueError(f"must be {CELL_PX} or {TILE_PX}, not {brief(px)}")
    return px


Pixels = Annotated[int, Field(ge=0, le=limits.MAX_MAP_PX)]
Point = Annotated[list[Pixels], exactly(2)]


class ObstacleEntry(Document):
    type: Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
    at: Point


class Map(Document):
    size: Annotated[list[Annotated[Pixels, Field(ge=limits.MIN_MAP_PX)]], exactly(2)] = Field(default=[2048, 2048])
    border: Pixels = 0
    walls: Annotated[list[Annotated[list[Pixels], exactly(4)]], Field(max_length=limits.MAX_WALLS)] = Field(default=[])
    terrain: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    rows: Annotated[list[str], BeforeValidator(_as_lines)] | None = None
    cell: Annotated[int, AfterValidator(_cell_or_tile)] = CELL_PX
    crop: Annotated[list[Annotated[int, Field(ge=0)]], exactly(4)] | None = None
    obstacles: Annotated[list[ObstacleEntry], Field(max_length=limits.MAX_OBSTACLES)] = Field(default=[])
