"""A still picture of a game that is under way. The view never moves, so that pictures can be compared."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from microvolve.engine.geometry import FULL_TURN
from microvolve.engine.setup import Arena
from microvolve.engine.world import NOBODY, World
from microvolve.viewer.palette import FIELD, PLAYERS
from microvolve.viewer.scene import SHOT_FRAMES
from microvolve.viewer.shapes import outline_of, radius_of

PICTURE_PX = 768  # along the map's longer side
LEAST_RADIUS_PX = 5


def picture_of(world: World, arena: Arena) -> NDArray[np.uint8]:
    ground = arena.scenario.file.map
    scale, size = PICTURE_PX / max(ground.size), np.array(ground.size)
    picture = Image.new("RGB", tuple(np.rint(size * scale).astype(int).tolist()), FIELD["wall"])
    pen = ImageDraw.Draw(picture)
    pen.rectangle((np.array([ground.border, ground.border, *(size - ground.border)]) * scale).tolist(), FIELD["ground"])
    for wall in ground.walls:
        pen.rectangle([edge * scale for edge in wall], FIELD["wall"])
    for unit in sorted(world.units[: world.sides[1].end], key=lambda unit: unit.flyer):
        if not unit.alive:
            continue
        kind, x, y, colour = arena.kinds[unit.type], unit.x * scale, unit.y * scale, PLAYERS[unit.side]
        radius = max(radius_of(kind) * scale, LEAST_RADIUS_PX)
        if unit.target != NOBODY and world.frame - unit.shot_frame < SHOT_FRAMES:
            pen.line([x, y, world.units[unit.target].x * scale, world.units[unit.target].y * scale], FIELD["faint"])
        turn = np.exp(2j * np.pi * unit.heading / FULL_TURN) * radius / radius_of(kind)
        corners = np.array(outline_of(kind)) @ [1, 1j] * turn + complex(x, y)
        pen.polygon([(corner.real, corner.imag) for corner in corners], colour)
        length, top = 2 * radius * (unit.hp + unit.shields) / (kind.hp + kind.shields), y - 1.5 * radius
        pen.line([x - radius, top, x - radius + length, top], FIELD["health"])
    return np.array(picture)
