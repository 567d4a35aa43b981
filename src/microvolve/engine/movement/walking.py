"""Setting out, following a route and coming to rest.

Each public function serves one state of a ground unit. It returns whether the next runs on the same frame.
"""

from microvolve.compiler import compiled, inlined
from microvolve.engine.chance import draw
from microvolve.engine.geometry import along, angle_between, direction, length
from microvolve.engine.model.unit_types import FINE, GLIDES, WALKS
from microvolve.engine.movement.crowds import can_take, forget_a_collision, give_up, is_hopeless, stop_if_jammed
from microvolve.engine.movement.obstacles import ALL_MOVERS, first_blocker, on_open_ground
from microvolve.engine.movement.routes import NEAR_GOAL_PX, extend_route, next_waypoint, plan_route
from microvolve.engine.movement.states import fall_asleep, go_on, wait_for
from microvolve.engine.movement.steering import Step, aim_at, at_goal, next_step, stop_dead, take_step, turn
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, MoveState, body_of, route_of
from microvolve.engine.terrain.regions import region_at
from microvolve.engine.view.world import NOBODY, Unit

MAX_START_DELAY = 2
LOST_COLLISIONS, RETRY_COLLISIONS = 10, 20  # a unit with no way counts from one to the other, and tries again
LEAST_SHORTENED_STEP = FINE // 8


@inlined
def _is_settled(unit: Unit, body: Body) -> bool:
    """Whether a unit at its goal has stopped, and has no more turning to do."""
    dx, dy = body.face_x - unit.x, body.face_y - unit.y
    return not body.moving and (dx | dy == 0 or unit.heading == unit.course == direction(dx, dy))


@inlined
def _coast(game: Game, unit: Unit) -> None:
    """Brake or turn on the spot. Anything in the way stops the unit dead."""
    body, step = body_of(unit), next_step(game, unit)
    if at_goal(unit, body) or can_take(game, unit, step):
        take_step(game, unit, step)
    else:
        take_step(game, unit, Step(body.fine_x, body.fine_y, 0, step.course))
        body.turning = True
        stop_dead(game, unit)


@inlined
def rest(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    arrived = at_goal(unit, body)
    forget_a_collision(body)
    body.collisions = 0 if arrived else body.collisions
    if body.braking or (arrived and not _is_settled(unit, body)):
        _coast(game, unit)
    elif arrived:
        unit.fine_speed, body.face_x, body.face_y = 0, unit.x, unit.y
        fall_asleep(game, unit)
    if at_goal(unit, body) or body.braking:
        return False
    if not plan_route(game, unit, NOBODY):
        return wait_for(body, MoveState.LOST)
    hesitates = body.player_ordered and game.world.types[unit.type].movement == WALKS
    body.delay = draw(game.state.chance, 0, MAX_START_DELAY) if hesitates else 0
    body.player_ordered = False
    return go_on(body, MoveState.DELAYED)


@inlined
def hesitate(body: Body) -> bool:
    body.delay -= 1
    return body.delay < 0 and go_on(body, MoveState.FOLLOWING)


@inlined
def arrive(unit: Unit) -> bool:
    """A unit that has been given another goal meanwhile takes a frame to plan."""
    body = body_of(unit)
    aim_at(body, body.goal_x, body.goal_y)
    return go_on(body, MoveState.RESTING if at_goal(unit, body) or body.braking else MoveState.RESUMING)


@inlined
def _reached_waypoint(game: Game, unit: Unit, body: Body) -> bool:
    """A glider also leaves a waypoint that is too close to turn on to."""
    dx, dy = body.waypoint_x - unit.x, body.waypoint_y - unit.y
    if dx | dy == 0:
        return True
    if game.world.types[unit.type].movement != GLIDES or max(abs(dx), abs(dy)) > NEAR_GOAL_PX:
        return False
    distance, is_goal = length(dx, dy), body.waypoint_x == body.goal_x and body.waypoint_y == body.goal_y
    if is_goal or distance > NEAR_GOAL_PX or angle_between(unit.course, body.wanted) <= 2 * distance:
        return False
    return body.route_next < route_of(unit).count or region_at(game.terrain, unit.x, unit.y) == body.region


@compiled
def _shortened(game: Game, unit: Unit, step: Step) -> Step:
    """The half or quarter of a glider's step that is free, or else the whole.

    The game tests the velocity and not its size, so only a unit that is going right or down tries this.
    """
    body, (dx, dy) = body_of(unit), along(step.course, step.fine_speed)
    snaps = step.fine_x != body.fine_x + dx or step.fine_y != body.fine_y + dy
    if snaps or max(dx, dy) < LEAST_SHORTENED_STEP:
        return step
    for parts in (2, 4):
        shorter = Step(body.fine_x + int(dx / parts), body.fine_y + int(dy / parts), step.fine_speed, step.course)
        if can_take(game, unit, shorter):
            return shorter
    return step


@inlined
def follow(game: Game, unit: Unit) -> bool:
    body, glides = body_of(unit), game.world.types[unit.type].movement == GLIDES
    if _reached_waypoint(game, unit, body) and not next_waypoint(unit):
        if is_hopeless(unit, body):
            return give_up(game, unit, True)
        if not extend_route(game, unit, NOBODY):
            return wait_for(body, MoveState.LOST)
    step = next_step(game, unit)
    x, y = step.fine_x // FINE, step.fine_y // FINE
    if (x != unit.x) | (y != unit.y):
        blocker = first_blocker(game, unit, x, y)
        if blocker != NOBODY:
            shorter = _shortened(game, unit, step) if glides else step
            if shorter == step:
                body.blocker, body.blocked_speed = blocker, step.fine_speed
                return go_on(body, MoveState.BLOCKED)
            step = shorter
        elif not on_open_ground(game, unit, x, y):
            body.blocked_speed = step.fine_speed
            return go_on(body, MoveState.SCRAPING)
        forget_a_collision(body)
    take_step(game, unit, step)
    return at_goal(unit, body) and wait_for(body, MoveState.ARRIVED)


@inlined
def face_waypoint(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    dx, dy = body.waypoint_x - unit.x, body.waypoint_y - unit.y
    if dx | dy == 0 or unit.course == direction(dx, dy):
        return go_on(body, MoveState.FOLLOWING)
    turn(game, unit, next_step(game, unit).course)
    return False


@compiled
def resume(game: Game, unit: Unit) -> bool:
    return wait_for(body_of(unit), MoveState.FOLLOWING if plan_route(game, unit, NOBODY) else MoveState.LOST)


@compiled
def replan(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    if is_hopeless(unit, body):
        return give_up(game, unit, True)
    return go_on(body, MoveState.FOLLOWING if plan_route(game, unit, body.blocker) else MoveState.LOST)


@compiled
def turn_back(game: Game, unit: Unit) -> bool:
    """Plan a way round the blocker, and face it before moving off."""
    body = body_of(unit)
    if at_goal(unit, body) or body.braking:
        return go_on(body, MoveState.ARRIVED)
    if is_hopeless(unit, body):
        return give_up(game, unit, True)
    return wait_for(body, MoveState.FACING) if plan_route(game, unit, body.blocker) else go_on(body, MoveState.LOST)


@compiled
def avoid_movers(game: Game, unit: Unit) -> bool:
    """Plan a way round moving units too. With none, keep the goal and go round the blocker alone."""
    body = body_of(unit)
    x, y, goal_unit = body.goal_x, body.goal_y, body.goal_unit
    if is_hopeless(unit, body):
        return give_up(game, unit, True)
    if plan_route(game, unit, ALL_MOVERS) and not body.stuck:
        return go_on(body, MoveState.FACING)
    body.goal_x, body.goal_y, body.goal_unit = x, y, goal_unit
    return wait_for(body, MoveState.TURNING_BACK)


@compiled
def lose_way(unit: Unit) -> bool:
    body = body_of(unit)
    body.collisions = LOST_COLLISIONS
    stop_if_jammed(unit)
    return wait_for(body, MoveState.RETRYING)


@compiled
def retry(game: Game, unit: Unit) -> bool:
    """There was no way at all. Try once more after a while, then give up."""
    body = body_of(unit)
    if at_goal(unit, body) or body.braking:
        return go_on(body, MoveState.ARRIVED)
    if body.collisions < RETRY_COLLISIONS:
        body.collisions += 1
        return False
    return go_on(body, MoveState.FOLLOWING) if plan_route(game, unit, NOBODY) else give_up(game, unit, True)
