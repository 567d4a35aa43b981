"""Finding room for a unit."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import Box, as_box, box_at, box_of, nearest_in, overlap, quadrant
from microvolve.engine.lines import Line
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.state.game import Game
from microvolve.engine.terrain.walls import fits, touches_wall, wall_between
from microvolve.engine.view.nearby import overlapping
from microvolve.engine.view.spatial_index import on_rough_map
from microvolve.engine.view.world import NOBODY

SEARCH_STEP_PX = 4
LOADING_SEARCH_RINGS = 512  # how far the search goes when a scenario is loaded
GAME_SEARCH_RINGS = 48  # and in each game


@compiled
def _is_free(game: Game, box: Box, rough: bool) -> bool:
    if not fits(game.terrain, box):
        return False
    for other in overlapping(game.world, game.scratch.solid, on_rough_map(box) if rough else box):
        if overlap(box, box_of(other)):
            return False
    return True


@compiled
def free_spot(game: Game, kind: UnitType, x: int, y: int, heading: int, rings: int, rough: bool) -> tuple[int, int]:
    """The free spot nearest to (x, y) with no wall between, or NOBODY twice. `rough` says that the index still is.

    Equally near spots are tried in an order that follows the unit's heading, so that mirrored armies are alike.
    """
    (x, y), (across, down) = nearest_in(as_box(kind.area), x, y), quadrant(heading)
    if kind.flyer:
        return x, y
    walled_in = touches_wall(game.terrain, box_at(kind, x, y))
    step = max(SEARCH_STEP_PX, min(kind.left + kind.right, kind.up + kind.down) // 4)
    for ring in range(rings * SEARCH_STEP_PX // step):
        for place in range(max(8 * ring, 1)):
            # Out from the middle of each of the ring's four sides in turn.
            offset = (place // 4 + 1) // 2 * (1 if place // 4 % 2 else -1)
            dx, dy = (ring, offset) if place % 2 else (-offset, ring)
            stride = step if place % 4 < 2 else -step
            to_x, to_y = x + stride * across * dx, y + stride * down * dy
            if _is_free(game, box_at(kind, to_x, to_y), rough) and (
                walled_in or not wall_between(game.terrain, kind, Line(x, y, to_x, to_y))
            ):
                return to_x, to_y
    return NOBODY, NOBODY


@compiled
def spot_for(
    game: Game, kind: UnitType, solid: bool, x: int, y: int, heading: int, rings: int, rough: bool
) -> tuple[int, int]:
    """Like `free_spot`, but a unit that is not solid needs only open ground."""
    x, y = nearest_in(as_box(kind.area), x, y)
    if not solid and fits(game.terrain, box_at(kind, x, y)):
        return x, y
    return free_spot(game, kind, x, y, heading, rings, rough)
