"""A still picture of a game that is under way. The view never moves, so that pictures can be compared."""

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.arena import Arena
from microvolve.engine.state.private import turret_of
from microvolve.engine.view.world import NOBODY, USE, Unit, World
from microvolve.viewer.painter import Painter, Piece
from microvolve.viewer.palette import PLAYERS
from microvolve.viewer.replay.fog import lit_tiles
from microvolve.viewer.replay.scene import SHOT_FRAMES
from microvolve.viewer.spells import spell_looks

PICTURE_PX = 768  # along the map's longer side


def picture_of(world: World, arena: Arena) -> NDArray[np.uint8]:
    ground = arena.scenario.ground
    scale = PICTURE_PX / max(ground.width, ground.height)
    painter = Painter([round(side * scale) for side in (ground.width, ground.height)], (0, 0), scale, line_px=1)
    painter.ground(ground)
    if world.foggy:
        painter.fog(lit_tiles(world, 0))
    looks = spell_looks(arena)
    for spell in world.spells[: world.spell_count]:
        if spell.landed and (zone := looks[spell.ability].zone):
            painter.mark(zone, (spell.x, spell.y), looks[spell.ability].reach)
    living = [unit for unit in world.units[: world.unit_count] if unit.alive]
    painter.units(_piece(unit, arena) for unit in living)
    for unit in living:
        if unit.target != NOBODY and unit.order != USE and world.frame - unit.shot_frame < SHOT_FRAMES:
            painter.shot(_piece(unit, arena), _piece(world.units[unit.target], arena))
    return np.array(painter.picture)


def _piece(unit: Unit, arena: Arena) -> Piece:
    x, y, heading, hp, shields, cooldown = map(
        int, (unit.x, unit.y, unit.heading, unit.hp, unit.shields, unit.cooldown)
    )
    return Piece(
        arena.kinds[unit.type],
        PLAYERS[unit.side],
        x,
        y,
        heading,
        hp,
        shields,
        cooldown,
        int(turret_of(unit).heading),
        int(unit.status),
        int(unit.energy),
    )
