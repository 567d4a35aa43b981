"""A map's ground: the sections that come from a user's own map, or from none."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from chklib import Chk, Dimensions, ValidationCode, terrain_for, view_for
from chklib.enums import Tileset
from chklib.mpq import MpqError, read_scenario
from chklib.pkware import PkwareError

from microvolve.errors import InputError
from microvolve.files import read_bytes
from microvolve.limits import MAX_MAP_PX
from microvolve.scenario.ground.schema import TILE_PX

MAX_MAP_BYTES = 32 * 2**20
MAX_TILES = MAX_MAP_PX // TILE_PX
DIRT = (0x20, 0x30)  # the two halves of a patch of low, walkable ground in the Badlands
UNWALKABLE_ROWS = 2  # at the bottom of every map: all of the last, and the ends of the one above
_NEEDED = ("DIM", "ERA", "VCOD")
_FOR_EDITORS = ("TILE", "ISOM")


@dataclass(frozen=True)
class Land:
    size: tuple[int, int]  # in px
    sections: dict[str, bytes]


def flat_land(width: int, height: int) -> Land:
    """Open ground of at least this many px. Only OpenBW opens a map whose validation code is blank."""
    columns, rows = -(-width // TILE_PX), min(-(-height // TILE_PX) + UNWALKABLE_ROWS, MAX_TILES)
    tiles = np.tile(np.resize(DIRT, columns), rows).astype("<u2").tobytes()
    return Land(
        (columns * TILE_PX, rows * TILE_PX),
        {
            "VCOD": bytes(ValidationCode.NOMINAL),
            "ERA": Tileset.Badlands.to_bytes(2, "little"),
            "DIM": np.array([columns, rows], "<u2").tobytes(),
            "MTXM": tiles,
            "TILE": tiles,
        },
    )


def land_of(path: Path) -> Land:
    """Its tiles and its validation code, without its units, sprites, triggers or settings."""
    try:
        chk = Chk.from_bytes(read_scenario(read_bytes(path, MAX_MAP_BYTES)))
    except (MpqError, PkwareError, KeyError, ValueError, OSError, zlib.error) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: is not a StarCraft map that can be read: {error}") from None
    sections = {name: section.data for name in (*_NEEDED, *_FOR_EDITORS) if (section := chk.last(name))}
    tiles, size = terrain_for(chk), view_for(chk, "DIM")
    if tiles is None or not isinstance(size, Dimensions) or not sections.keys() >= set(_NEEDED):
        raise InputError(f"{path}: lacks one of the sections {', '.join(_NEEDED)} and MTXM")
    if not (0 < size.tile_width <= MAX_TILES and 0 < size.tile_height <= MAX_TILES):
        raise InputError(f"{path}: is {size.tile_width} x {size.tile_height} tiles; the limit is {MAX_TILES} each way")
    return Land((size.pixel_width, size.pixel_height), sections | {"MTXM": tiles.to_bytes(normalize=True)})
