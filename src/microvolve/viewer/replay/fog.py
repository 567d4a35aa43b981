"""Which tiles each player could see."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import plain
from microvolve.engine.view.light import MIDDLE
from microvolve.engine.view.world import World
from microvolve.games.match import Match
from microvolve.scenario.ground.schema import TILE_PX
from microvolve.viewer.packing import pack

MAX_FOG_TILES = 50_000_000  # over all of a player's maps; beyond it, each map serves several samples


def lit_tiles(world: World, side: int) -> NDArray[np.bool_]:
    """By [row, column]."""
    rows, columns, first = -(-world.height // TILE_PX), -(-world.width // TILE_PX), side * world.lit_rows + MIDDLE
    bits = np.unpackbits(plain(world.lit)[first : first + rows].view(np.uint8), axis=1, bitorder="little")
    return bits[:, MIDDLE : MIDDLE + columns].astype(bool)


class Fog:
    def __init__(self, match: Match, samples: int) -> None:
        self._match = match
        rows, self._columns = lit_tiles(match.game.world, 0).shape
        self.stride = -(-samples * rows * self._columns // MAX_FOG_TILES)
        self._maps = np.zeros((2, -(-samples // self.stride), rows, -(-self._columns // 8)), np.uint8)

    def note_state(self, sample: int) -> None:
        for player in range(2) if sample % self.stride == 0 else ():
            lit = lit_tiles(self._match.game.world, player ^ int(self._match.swapped))
            self._maps[player, sample // self.stride] = np.packbits(lit, axis=1, bitorder="little")

    def lit(self, player: int, sample: int) -> NDArray[np.bool_]:
        return np.unpackbits(self._maps[player, sample // self.stride], 1, self._columns, "little").astype(bool)

    def document(self) -> dict[str, Any]:
        """For `templates/replay/drawing/fog.js`."""
        _, _, rows, row_bytes = self._maps.shape
        shape = {"tile_px": TILE_PX, "rows": rows, "columns": self._columns, "stride": self.stride}
        return shape | {"maps": [pack(maps.view(np.int8), lag=rows * row_bytes) for maps in self._maps]}
