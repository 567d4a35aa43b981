"""A picture of a map's terrain: its heights, ramps, cliffs and cover. Walls and obstacles are drawn over it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from microvolve.scenario.ground.grids import enlarged
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX, HEIGHTS, TILE_PX
from microvolve.viewer.palette import TERRAIN

Mask = NDArray[np.bool_]

MOST_PIXELS = 1024  # along a side, unless even one for each cell is more
RAMP_PX, STRIPE_PX = 32, 8  # how far a ramp's stripes reach from the change of height, and how far apart they are
RIM_PX, SHADOW_PX, LEAF_PX = 4, 8, 16
LEVEL, STRIPE, SHADOW, COVER, LEAF, CLIFF, RIM = range(len(TERRAIN[0]))


class Relief(NamedTuple):
    picture: Image.Image
    step_px: int  # of the map, to each of its pixels
    features: list[str]  # those of ramp, cliff and cover that it shows
    heights: list[int]


@lru_cache(maxsize=4)
def relief_of(ground: Ground) -> Relief | None:
    """None for a map with no terrain."""
    if not ground.table.rows:
        return None
    step = next((each for each in (2, 4) if max(ground.width, ground.height) <= each * MOST_PIXELS), CELL_PX)
    cliffs, heights = (enlarged(cells, CELL_PX // step) for cells in (ground.cliffs, ground.cell_heights))
    cover, stripes = enlarged(ground.cover, TILE_PX // step), _ramp_stripes(heights, ~cliffs, step)
    y, x = (axis * step for axis in np.ogrid[: cliffs.shape[0], : cliffs.shape[1]])
    inks = np.full(cliffs.shape, LEVEL, np.uint8)
    inks[_shadows(cliffs, max(SHADOW_PX // step, 1))] = SHADOW
    inks[cover] = COVER
    inks[cover & (y % (LEAF_PX // 2) < RIM_PX) & ((x + y // (LEAF_PX // 2) * LEAF_PX // 2) % LEAF_PX < RIM_PX)] = LEAF
    inks[stripes] = STRIPE
    inks[cliffs] = CLIFF
    inks[cliffs & _grown(~cliffs, max(RIM_PX // step, 1))] = RIM
    indices = (inks + len(TERRAIN[0]) * heights).astype(np.uint8)
    picture = Image.fromarray(indices[: -(-ground.height // step), : -(-ground.width // step)])
    picture.putpalette(bytes.fromhex("".join(colour[1:] for level in TERRAIN for colour in level)))
    features = [name for name, mask in {"ramp": stripes, "cliff": cliffs, "cover": cover}.items() if mask.any()]
    return Relief(picture, step, features, np.unique(ground.cell_heights[~ground.cliffs]).tolist())


def _grown(mask: Mask, pixels: int = 1) -> Mask:
    """By this many pixels each way, diagonals included."""
    for _ in range(pixels):
        wide = np.pad(mask, 1)
        tall = wide[:-2] | wide[1:-1] | wide[2:]
        mask = tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]
    return mask


def _shadows(cliffs: Mask, pixels: int) -> Mask:
    """The light comes from the top left."""
    return np.pad(cliffs, (pixels, 0))[:-pixels, :-pixels]


def _ramp_stripes(heights: NDArray[np.int8], walkable: Mask, step: int) -> Mask:
    """Lines across the walkable ground on both sides of each place where two heights touch."""
    levels = [walkable & (heights == height) for height in range(HEIGHTS)]
    reached = np.logical_or.reduce([level & _grown(walkable & ~level) for level in levels])
    stripes = reached.copy()
    for distance in range(1, RAMP_PX // step):
        further = _grown(reached) & walkable
        if distance % max(STRIPE_PX // step, 2) == 0:
            stripes |= further & ~reached
        reached = further
    return stripes  # type: ignore[no-any-return]
