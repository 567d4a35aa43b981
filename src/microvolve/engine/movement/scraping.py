"""What a ground unit does on running into a wall: it faces its waypoint, and slides along until the way is free."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import DOWN, HALF_TURN, LEFT, RIGHT, UP, direction
from microvolve.engine.model.unit_types import FINE, GLIDES
from microvolve.engine.movement.crowds import can_take, stop_if_jammed
from microvolve.engine.movement.obstacles import on_open_ground
from microvolve.engine.movement.states import wait_for
from microvolve.engine.movement.steering import Step, gliding_speed, next_course, next_step, step_along, take_step, turn
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MoveState, body_of
from microvolve.engine.view.world import Unit


@compiled
def _course_along_wall(game: Game, unit: Unit, step: Step) -> int:
    x, y = step.fine_x // FINE, step.fine_y // FINE
    if x != unit.x and (y == unit.y or not on_open_ground(game, unit, x, unit.y)):
        return DOWN if RIGHT <= step.course < LEFT else UP
    return RIGHT if step.course < HALF_TURN else LEFT


@compiled
def scrape_wall(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    body.collisions += 1
    unit.fine_speed = body.blocked_speed
    step = next_step(game, unit)
    if can_take(game, unit, step):
        take_step(game, unit, step)
        body.turning = True
        return wait_for(body, MoveState.FOLLOWING)
    stop_if_jammed(unit)
    if unit.course != body.wanted:
        turn(game, unit, step.course)
        return False
    body.slide_course = _course_along_wall(game, unit, step)
    return wait_for(body, MoveState.WALL_SLIDING)


@compiled
def slide_along_wall(game: Game, unit: Unit) -> bool:
    body, kind = body_of(unit), game.world.types[unit.type]
    body.collisions += 1
    speed = gliding_speed(unit, body, kind, body.slide_course) if kind.movement == GLIDES else unit.fine_speed
    step = step_along(body, body.slide_course, speed)
    if not can_take(game, unit, step):
        return wait_for(body, MoveState.BACKING_OFF)
    body.wanted = body.slide_course
    take_step(game, unit, Step(step.fine_x, step.fine_y, speed, next_course(unit, kind, body.wanted)))
    onward = step_along(body, direction(body.waypoint_x - unit.x, body.waypoint_y - unit.y), body.blocked_speed)
    if on_open_ground(game, unit, onward.fine_x // FINE, onward.fine_y // FINE):
        body.turning, body.state = True, MoveState.FOLLOWING
    return False
