"""Translating a checked map into the engine's terrain."""

import numpy as np

from microvolve.compiler import linkable, plain, records
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.terrain.faces import cliff_faces
from microvolve.engine.terrain.surveying import survey_map
from microvolve.engine.terrain.walls import Terrain
from microvolve.scenario.ground.ground import Ground


def fill_terrain(terrain: Terrain, ground: Ground) -> None:
    border = ground.table.border
    fill_rectangle(terrain.field, border, border, ground.width - border - 1, ground.height - border - 1)
    drawn = np.array([*ground.table.walls, *(each.box for each in ground.obstacles)], int).reshape(-1, 4)
    boxes = np.concatenate([drawn, cliff_faces(ground.cliffs)]) - (0, 0, 1, 1)
    terrain.walls = records(Rectangle, len(boxes))
    for name, edges in zip(("left", "top", "right", "bottom"), boxes.T, strict=True):
        plain(terrain.walls)[name] = edges
    terrain.heights, terrain.tile_heights = linkable(ground.cell_heights), linkable(ground.tile_heights)
    terrain.cover = linkable(ground.cover)
    terrain.uneven = bool(np.ptp(ground.cell_heights) or ground.cover.any())
    terrain.view = survey_map(ground.walkable, ground.passable, ground.tile_heights)


def fill_rectangle(rectangle: Rectangle, left: int, top: int, right: int, bottom: int) -> None:
    rectangle.left, rectangle.top, rectangle.right, rectangle.bottom = left, top, right, bottom
