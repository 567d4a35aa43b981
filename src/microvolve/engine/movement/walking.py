"""One frame of a ground unit's movement. Each public function serves one state, and returns the next."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.chance import draw
from microvolve.engine.geometry import angle_between, clamp, length
from microvolve.engine.model.unit_types import FINE, GLIDES, WALKS
from microvolve.engine.movement.crowds import forget_a_collision, give_up, note_jam, stop_legs
from microvolve.engine.movement.cruising import begin_run
from microvolve.engine.movement.obstacles import ALL_MOVERS, has_room, on_open_ground, unit_under
from microvolve.engine.movement.routes import NEAR_GOAL_PX, extend_route, next_waypoint, plan_route
from microvolve.engine.movement.steering import (
    CREEP_SPEED,
    Step,
    aim_at,
    at_goal,
    next_step,
    next_stride,
    pick_stride,
    sidestep,
    take_step,
    turn,
    wanted_course,
)
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, MoveState, body_of
from microvolve.engine.view.world import NOBODY, Unit

MAX_START_DELAY = 2
RETRY_FRAMES = 10
RETRY_COLLISIONS = 10  # what having no way counts as
MAX_FUTILE_PLANS, STALL_PX = 48, 128


@inlined
def _after_planning(game: Game, unit: Unit, planned: bool, state: MoveState) -> MoveState:
    body = body_of(unit)
    if planned:
        return MoveState.RESTING if at_goal(unit, body) else state
    body.delay, body.collisions = RETRY_FRAMES, RETRY_COLLISIONS
    stop_legs(game, unit)
    return MoveState.RETRYING


@inlined
def _loses_hope(game: Game, unit: Unit) -> bool:
    """Count a plan, and give up after too many near one place, or units could go to and fro for ever."""
    body = body_of(unit)
    if (body.futile_plans == 0) | (max(abs(unit.x - body.stall_x), abs(unit.y - body.stall_y)) > STALL_PX):
        body.futile_plans, body.stall_x, body.stall_y = 0, unit.x, unit.y
    body.futile_plans += 1
    if body.futile_plans > MAX_FUTILE_PLANS:
        give_up(game, unit, True)
    return body.futile_plans > MAX_FUTILE_PLANS


@inlined
def rest(game: Game, unit: Unit) -> MoveState:
    """Brake, turn on the spot, set out or fall asleep."""
    body, walks = body_of(unit), game.world.types[unit.type].movement == WALKS
    unit.fine_speed *= not walks
    if not (at_goal(unit, body) or body.braking):
        forget_a_collision(body)
        body.delay = draw(game.state.chance, 0, MAX_START_DELAY) if body.player_ordered and walks else 0
        body.player_ordered = False
        return _after_planning(game, unit, plan_route(game, unit, NOBODY), MoveState.DELAYED)
    body.collisions, body.passing = 0, False
    body.waypoint_x, body.waypoint_y = body.goal_x, body.goal_y
    wanted = wanted_course(unit, body)
    if not (body.braking or body.moving) and unit.heading == wanted and unit.course == wanted:
        unit.fine_speed = 0
        return MoveState.SLEEPING
    step = next_step(game, unit, wanted)
    if at_goal(unit, body):
        body.braking &= unit.fine_speed >= CREEP_SPEED
    elif not has_room(game, unit, step.fine_x // FINE, step.fine_y // FINE):
        aim_at(body, unit.x, unit.y)
        body.braking = False
        step = Step(body.fine_x, body.fine_y, 0, step.course, step.wanted)
    take_step(game, unit, step)
    return MoveState.RESTING


@compiled
def _reached_waypoint(game: Game, unit: Unit, body: Body) -> bool:
    """A glider also leaves a waypoint that is too close to turn on to."""
    dx, dy = body.waypoint_x - unit.x, body.waypoint_y - unit.y
    if dx | dy == 0:
        return True
    if game.world.types[unit.type].movement != GLIDES or not body.passing or max(abs(dx), abs(dy)) > NEAR_GOAL_PX:
        return False
    return angle_between(unit.course, body.wanted) > 2 * length(dx, dy)


@compiled
def _scrape_wall(game: Game, unit: Unit, step: Step) -> MoveState:
    """Turn, and once facing the waypoint edge towards it along whichever axis is free."""
    body = body_of(unit)
    body.collisions += 1
    turn(game, unit, step)
    if step.course != step.wanted:
        return MoveState.FOLLOWING
    reach = max(step.fine_speed, FINE)
    dx = clamp(body.waypoint_x * FINE - body.fine_x, -reach, reach)
    dy = clamp(body.waypoint_y * FINE - body.fine_y, -reach, reach)
    for fine_x, fine_y in ((body.fine_x + dx, body.fine_y), (body.fine_x, body.fine_y + dy)):
        x, y = fine_x // FINE, fine_y // FINE
        if (x != unit.x or y != unit.y) and has_room(game, unit, x, y):
            sidestep(game, unit, fine_x, fine_y)
            return MoveState.FOLLOWING
    unit.fine_speed //= 2
    body.blocker = NOBODY
    return MoveState.REPLANNING


@inlined
def follow(game: Game, unit: Unit) -> MoveState:
    body = body_of(unit)
    pick_stride(unit, body, game.world.types[unit.type])
    if _reached_waypoint(game, unit, body) and not next_waypoint(game, unit):
        state = _after_planning(
            game, unit, _loses_hope(game, unit) or extend_route(game, unit, NOBODY), MoveState.FOLLOWING
        )
        if state != MoveState.FOLLOWING:
            return state
    step = next_step(game, unit, body.wanted)
    x, y = step.fine_x // FINE, step.fine_y // FINE
    if (x != unit.x) | (y != unit.y):
        blocker = unit_under(game, unit, x, y)
        if blocker != NOBODY:
            body.blocker, body.next_x, body.next_y, body.next_speed = blocker, step.fine_x, step.fine_y, step.fine_speed
            return MoveState.BLOCKED
        if not on_open_ground(game, unit, x, y):
            return _scrape_wall(game, unit, step)
        forget_a_collision(body)
    take_step(game, unit, step)
    if at_goal(unit, body):
        return MoveState.RESTING
    if begin_run(game, unit):
        return MoveState.CRUISING
    if step.fine_speed:
        body.wanted = wanted_course(unit, body)
    return MoveState.FOLLOWING


@inlined
def face_waypoint(game: Game, unit: Unit) -> MoveState:
    if unit.course == body_of(unit).wanted:
        return MoveState.FOLLOWING
    turn(game, unit, next_step(game, unit, body_of(unit).wanted))
    return MoveState.FACING


@inlined
def hesitate(game: Game, unit: Unit) -> MoveState:
    """Legs that are going go on meanwhile."""
    body = body_of(unit)
    body.delay -= 1
    if body.delay < 0:
        return MoveState.FOLLOWING
    body.stride = next_stride(body, game.world.types[unit.type])
    return MoveState.DELAYED


@compiled
def retry(game: Game, unit: Unit) -> MoveState:
    """There was no way at all. Try once more after a while, then give up."""
    body = body_of(unit)
    unit.fine_speed = 0
    body.delay -= 1
    if body.delay >= 0:
        return MoveState.RETRYING
    return (
        _after_planning(game, unit, True, MoveState.FOLLOWING)
        if plan_route(game, unit, NOBODY)
        else give_up(game, unit, True)
    )


@inlined
def replan(game: Game, unit: Unit) -> MoveState:
    body = body_of(unit)
    state = body.state
    if _loses_hope(game, unit):
        return MoveState.RESTING
    note_jam(unit, body)
    planned = plan_route(game, unit, ALL_MOVERS if state == MoveState.AVOIDING_MOVERS else body.blocker)
    if state == MoveState.AVOIDING_MOVERS and not planned:
        return MoveState.TURNING_BACK
    after = _after_planning(
        game, unit, planned, MoveState.FOLLOWING if state == MoveState.REPLANNING else MoveState.FACING
    )
    turns_at_once = (state == MoveState.AVOIDING_MOVERS) & (after == MoveState.FACING)
    return face_waypoint(game, unit) if turns_at_once else after
