"""The keys of a scenario's `[map]` table. `docs/terrain.md` describes them."""

from typing import Annotated

from pydantic import Field

from microvolve import limits
from microvolve.files import Document, exactly

Pixels = Annotated[int, Field(ge=0, le=limits.MAX_MAP_PX)]
Point = Annotated[list[Pixels], exactly(2)]
Rectangle = Annotated[list[Pixels], exactly(4)]


class Map(Document):
    size: Annotated[list[Annotated[Pixels, Field(ge=limits.MIN_MAP_PX)]], exactly(2)] = Field(default=[2048, 2048])
    border: Pixels = 0
    walls: Annotated[list[Rectangle], Field(max_length=limits.MAX_WALLS)] = Field(default=[])
