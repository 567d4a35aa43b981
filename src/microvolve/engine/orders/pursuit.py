"""Going after another unit."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import along, contains, gap, length, nearest_in
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.obstacles import exclusion_of
from microvolve.engine.movement.steering import aim_at, at_goal, face, roaming_area, set_goal
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of
from microvolve.engine.view.world import NOBODY, Unit

INTERCEPTING_PX = 256


@compiled
def chase(game: Game, unit: Unit, target: Unit) -> None:
    """Plan afresh, unless the unit is already making for its target's centre or side.

    The game places the right and lower sides wrongly in this test, so it is only ever the left or upper one.
    """
    body, box = body_of(unit), exclusion_of(game, unit, target)
    x, y = body.goal_x, body.goal_y
    alongside = contains(box, x, y) and (y <= target.bottom if x == box.left else y == box.top or y == target.bottom)
    if body.goal_unit == target.id and (alongside or (x == target.x and y == target.y)):
        body.stuck = False
    else:
        set_goal(game, unit, target.x, target.y, target.id)


@compiled
def keep_chasing(game: Game, unit: Unit, target: Unit) -> None:
    """Unless the unit has only just stopped, or taken a new goal."""
    if game.world.frame >= body_of(unit).chase_frame:
        chase(game, unit, target)


@compiled
def meeting_point(game: Game, unit: Unit, target: Unit, fine_pace: int) -> tuple[int, int]:
    """Where the target would be, at its top speed, when the unit had come at this pace to where it is now."""
    body, dx, dy = body_of(target), 0, 0
    if body.braking:
        dx, dy = body.goal_x - target.x, body.goal_y - target.y
    elif not at_goal(target, body):
        frames = length(target.x - unit.x, target.y - unit.y) * FINE // max(fine_pace, 1)
        dx, dy = along(target.course, game.world.types[target.type].fine_slide_speed * frames // FINE)
    return nearest_in(roaming_area(game, unit), target.x + dx, target.y + dy)


@compiled
def intercept(game: Game, unit: Unit, target: Unit, fine_pace: int) -> None:
    """Steer straight to head off a target that is near and moving, whatever the route was. Chase any other."""
    if not body_of(target).moving or gap(unit, target) > INTERCEPTING_PX:
        keep_chasing(game, unit, target)
        return
    body, (x, y) = body_of(unit), meeting_point(game, unit, target, fine_pace)
    aim_at(body, x, y)
    body.goal_unit, body.braking, body.turning = NOBODY, False, True
    face(game, unit, x, y)
