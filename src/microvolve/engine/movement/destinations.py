"""What one stretch of a route makes for: the goal, the outline of a unit, or a point on the way."""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import Box, box_at, box_moved, contains, exclusion, square, widened
from microvolve.engine.movement.obstacles import exclusion_of
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of
from microvolve.engine.terrain.goals import shifted_goal
from microvolve.engine.terrain.region_map import NO_REGION
from microvolve.engine.terrain.regions import follow_chain, region_centre
from microvolve.engine.terrain.walls import NOWHERE, building_under, has_walls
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
    """This also brings the unit's place on its chain of regions up to date."""
    body, kind = body_of(unit), game.world.types[unit.type]
    region = follow_chain(game.terrain, kind, body, unit.x, unit.y)
    if region != NO_REGION:
        x, y = region_centre(game.terrain, region)
        return Destination(x, y, square(x, y, 0), NOBODY, False)
    sought = _occupant(game, unit) if body.goal_unit == NOBODY else body.goal_unit
    x, y = body.goal_x, body.goal_y
    if sought != NOBODY:
        return Destination(x, y, exclusion_of(game, unit, game.world.units[sought]), sought, True)
    if has_walls(game.terrain):
        building = building_under(game.terrain, box_at(kind, x, y))
        if building != NOWHERE:
            return Destination(x, y, exclusion(kind, building), NOBODY, True)
        x, y = shifted_goal(game.terrain, kind, x, y)
    return Destination(x, y, square(x, y, 0), NOBODY, True)
