"""A still picture of a game that is under way. The view never moves, so that pictures can be compared."""

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.arena import Arena
from microvolve.engine.view.world import NOBODY, World
from microvolve.viewer.painter import Painter, Piece
from microvolve.viewer.palette import PLAYERS
from microvolve.viewer.replay.scene import SHOT_FRAMES

PICTURE_PX = 768  # along the map's longer side


def picture_of(world: World, arena: Arena) -> NDArray[np.uint8]:
    ground = arena.scenario.file.map
    scale = PICTURE_PX / max(ground.size)
    painter = Painter([round(side * scale) for side in ground.size], (0, 0), scale, line_px=1)
    painter.ground(ground)
    living = [unit for unit in world.units[: world.unit_count] if unit.alive]
    for unit in living:
        if unit.target != NOBODY and world.frame - unit.shot_frame < SHOT_FRAMES:
            target = world.units[unit.target]
            painter.shot((unit.x, unit.y), (target.x, target.y), PLAYERS[unit.side], arena.kinds[target.type])
    painter.units(
        Piece(
            arena.kinds[unit.type],
            PLAYERS[unit.side],
            unit.x,
            unit.y,
            int(unit.heading),
            unit.hp,
            unit.shields,
            unit.cooldown,
        )
        for unit in living
    )
    return np.array(painter.picture)
