"""What one stretch of a route makes for: the goal, the outline of a unit, or a point on the way."""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import Box, box_moved, contains, square, widened
from microvolve.engine.movement.obstacles import exclusion_of
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of
from microvolve.engine.terrain.corners import point_on_the_way
from microvolve.engine.terrain.regions import NO_REGION, follow_chain, region_at, region_centre
from microvolve.engine.terrain.walls import nearest_open_ground, wall_count
from microvolve.engine.view.nearby import overlapping
from microvolve.engine.view.world import NOBODY, Unit

HOP_PX = 64


class Destination(NamedTuple):
    x: int  # the point that the search aims at
    y: int
    box: Box  # any point of this will do as well
    sought: int  # the unit whose exclusion that box is, or NOBODY
    final: bool  # the point is the unit's goal, and not one on the way


@inlined
def is_reached(destination: Destination, x: int, y: int) -> bool:
    return contains(destination.box, x, y) | ((x == destination.x) & (y == destination.y))


@compiled
def _occupant(game: Game, unit: Unit) -> int:
    """The leftmost avoided unit that this one would overlap or touch at its goal, or NOBODY."""
    body, first, leftmost = body_of(unit), NOBODY, game.world.width
    for other in overlapping(game.world, game.scratch.avoided, widened(box_moved(unit, body.goal_x, body.goal_y), 1)):
        if other.left < leftmost:
            first, leftmost = other.id, other.left
    return first


@compiled
def next_destination(game: Game, unit: Unit) -> Destination:
    """This also brings the unit's place on its chain of regions up to date, and moves a goal out of a wall."""
    body = body_of(unit)
    if wall_count(game.terrain):
        if body.goal_unit == NOBODY:
            kind = game.world.types[unit.type]
            body.goal_x, body.goal_y = nearest_open_ground(game.terrain, kind, unit, body.goal_x, body.goal_y)
        body.region = body.next_region = body.region_after = region_at(unit.x, unit.y)
        x, y = point_on_the_way(game, unit, body.goal_x, body.goal_y)
        if x != body.goal_x or y != body.goal_y:
            return Destination(x, y, square(x, y, HOP_PX), NOBODY, False)
    else:
        region = follow_chain(body, unit.x, unit.y)
        if region != NO_REGION:
            x, y = region_centre(region)
            return Destination(x, y, square(x, y, 0), NOBODY, False)
    x, y = body.goal_x, body.goal_y
    sought = _occupant(game, unit) if body.goal_unit == NOBODY else body.goal_unit
    box = square(x, y, 0) if sought == NOBODY else exclusion_of(game, unit, game.world.units[sought])
    return Destination(x, y, box, sought, True)
