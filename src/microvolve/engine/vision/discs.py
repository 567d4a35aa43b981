"""The tiles that a unit lights, as a row of bits for each line of tiles. Bit MIDDLE is the unit's own column."""

from functools import cache
from typing import Any

import numpy as np

from microvolve.compiler import Grid, compiled
from microvolve.engine.state.game import Game
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.light import MIDDLE
from microvolve.scenario.ground.schema import TILE_PX


def disc_tiles(radius: int, flyer: bool) -> set[tuple[int, int]]:
    """A flyer's disc lacks nine tiles: its leftmost column, its bottom row from the left, and its rightmost column."""
    span = range(-radius, radius + 1)
    half = {(dx, dy) for dx in span for dy in span if abs(dx) <= round((radius**2 - dy**2) ** 0.5)}
    tiles = half | {(dy, dx) for dx, dy in half}
    edges = [(-radius, dy) for dy in span] + [(dx, radius) for dx in span] + [(radius, dy) for dy in span]
    return tiles - set([tile for tile in dict.fromkeys(edges) if tile in tiles][: 9 * flyer])


def _rows(radius: int, flyer: bool) -> list[int]:
    tiles = disc_tiles(radius, flyer)
    return [
        sum(1 << MIDDLE + dx for dx in range(-radius, radius + 1) if (dx, dy) in tiles)
        for dy in range(-MIDDLE, MIDDLE + 1)
    ]


@cache
def disc_table() -> Any:
    """By twice the radius, plus one for a flyer; and then by row, with the unit's own at MIDDLE."""
    return np.array([_rows(radius, flyer) for radius in range(MIDDLE + 1) for flyer in (False, True)])


@compiled
def radius_of(sight_px: int) -> int:
    return min(sight_px // TILE_PX + 1, MIDDLE)


@compiled
def _passes_light(
    terrain: Terrain, rows: Grid[int], entry: int, reach: int, x: int, y: int, dx: int, dy: int, height: int
) -> bool:
    """Whether the tile at this offset is lit, and is no higher than the unit."""
    lit = rows[entry, reach + dy] >> MIDDLE + dx & 1 == 1
    return lit and terrain.tile_heights[y + dy, x + dx] <= height


@compiled
def cast_light(game: Game, entry: int, x: int, y: int, height: int) -> None:
    """Work out which tiles a ground unit at this height, in this tile, could light however far it saw.

    A tile is lit if the one a step nearer on both axes passes light, or the one a step nearer on its longer axis.
    """
    rows, reach, terrain = game.sight_masks, game.model.sight_tiles, game.terrain
    columns, lines = (game.world.width + TILE_PX - 1) // TILE_PX, (game.world.height + TILE_PX - 1) // TILE_PX
    for down in range(reach + 1):
        for across in range(reach + 1):
            for sign_x, sign_y in ((1, 1), (-1, 1), (1, -1), (-1, -1)):
                dx, dy = across * sign_x, down * sign_y
                if not (0 <= x + dx < columns and 0 <= y + dy < lines):
                    continue
                near_x, near_y = max(across - 1, 0) * sign_x, max(down - 1, 0) * sign_y
                lit = max(across, down) <= 1 or _passes_light(terrain, rows, entry, reach, x, y, near_x, near_y, height)
                if not lit and across != down and across and down:
                    other_x, other_y = (near_x, dy) if across > down else (dx, near_y)
                    lit = _passes_light(terrain, rows, entry, reach, x, y, other_x, other_y, height)
                rows[entry, reach + dy] |= int(lit) << MIDDLE + dx
