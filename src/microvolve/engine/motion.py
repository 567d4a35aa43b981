"""One frame of a ground unit's movement. Each stage returns whether the next may run on the same frame."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.chance import draw
from microvolve.engine.crowds import (
    forget_a_collision,
    give_up,
    is_jammed,
    mark_time,
    note_jam,
    respond_to_blocker,
    slide,
    wait_for_room,
)
from microvolve.engine.cruising import begin_run
from microvolve.engine.geometry import angle_between, clamp, length
from microvolve.engine.index import set_standing
from microvolve.engine.obstacles import ALL_MOVERS, has_room, on_open_ground, unit_under
from microvolve.engine.rosters import set_routine
from microvolve.engine.routes import NEAR_GOAL_PX, extend_route, next_waypoint, plan_route
from microvolve.engine.state import (
    AVOIDING_MOVERS,
    BLOCKED,
    DELAYED,
    FACING,
    FOLLOWING,
    REPLANNING,
    RESTING,
    RETRYING,
    SLEEPING,
    SLIDING,
    TURNING_BACK,
    WAITING,
    Body,
    Game,
    body_of,
)
from microvolve.engine.steering import (
    CREEP_SPEED,
    Step,
    aim_at,
    at_goal,
    next_step,
    pick_stride,
    shift,
    take_step,
    turn,
    wanted_course,
)
from microvolve.engine.world import FINE, GLIDES, NOBODY, WALKS, Unit

MAX_START_DELAY = 2
RETRY_FRAMES = 10


@compiled
def _follow_plan(game: Game, unit: Unit, planned: bool, state: int) -> None:
    body = body_of(unit)
    body.state = state
    if not planned:
        body.state, body.delay, body.collisions = RETRYING, RETRY_FRAMES, RETRY_FRAMES
        mark_time(game, unit)


@compiled
def _rest(game: Game, unit: Unit) -> bool:
    """Brake, turn on the spot, set out or fall asleep."""
    body = body_of(unit)
    if not (at_goal(unit, body) or body.braking):
        forget_a_collision(body)
        hesitates = body.player_ordered and game.world.types[unit.type].movement == WALKS
        body.player_ordered = False
        body.delay = draw(game.chance, 0, MAX_START_DELAY) if hesitates else 0
        _follow_plan(game, unit, plan_route(game, unit, NOBODY), DELAYED)
        return body.state == DELAYED
    body.collisions, body.passing = 0, False
    body.waypoint_x, body.waypoint_y = body.goal_x, body.goal_y
    wanted = wanted_course(unit, body)
    if not (body.braking or body.moving) and unit.heading == wanted and unit.course == wanted:
        unit.fine_speed = 0
        set_routine(game, unit, SLEEPING)
        return False
    step = next_step(game, unit)
    if at_goal(unit, body):
        body.braking &= unit.fine_speed >= CREEP_SPEED
    elif not has_room(game, unit, step.fine_x // FINE, step.fine_y // FINE):
        aim_at(body, unit.x, unit.y)
        body.braking = False
        step = Step(body.fine_x, body.fine_y, 0, step.course, step.wanted)
    take_step(game, unit, step)
    return False


@compiled
def _reached_waypoint(game: Game, unit: Unit, body: Body) -> bool:
    """A glider also leaves a waypoint that is too close to turn on to."""
    dx, dy = body.waypoint_x - unit.x, body.waypoint_y - unit.y
    if dx | dy == 0:
        return True
    if game.world.types[unit.type].movement != GLIDES or not body.passing or max(abs(dx), abs(dy)) > NEAR_GOAL_PX:
        return False
    return angle_between(unit.course, wanted_course(unit, body)) > 2 * length(dx, dy)


@compiled
def _scrape_wall(game: Game, unit: Unit, step: Step) -> None:
    """Turn, and once facing the waypoint edge towards it along whichever axis is free."""
    body = body_of(unit)
    body.collisions += 1
    turn(game, unit, step)
    if step.course != step.wanted:
        return
    reach = max(step.fine_speed, FINE)
    dx = clamp(body.waypoint_x * FINE - body.fine_x, -reach, reach)
    dy = clamp(body.waypoint_y * FINE - body.fine_y, -reach, reach)
    for fine_x, fine_y in ((body.fine_x + dx, body.fine_y), (body.fine_x, body.fine_y + dy)):
        x, y = fine_x // FINE, fine_y // FINE
        if (x != unit.x or y != unit.y) and has_room(game, unit, x, y):
            shift(game, unit, fine_x, fine_y)
            return
    unit.fine_speed //= 2
    body.blocker, body.state = NOBODY, REPLANNING


@compiled
def _follow(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    if _reached_waypoint(game, unit, body) and not next_waypoint(game, unit):
        _follow_plan(game, unit, extend_route(game, unit, NOBODY), FOLLOWING)
        if body.state != FOLLOWING or at_goal(unit, body):
            note_standing(game, unit)
            return False
    step = next_step(game, unit)
    x, y = step.fine_x // FINE, step.fine_y // FINE
    if (x != unit.x) | (y != unit.y):
        blocker = unit_under(game, unit, x, y)
        if blocker != NOBODY:
            body.blocker, body.blocked_speed, body.state = blocker, step.fine_speed, BLOCKED
            return True
        if not on_open_ground(game, unit, x, y):
            _scrape_wall(game, unit, step)
            return False
        forget_a_collision(body)
    take_step(game, unit, step)
    if at_goal(unit, body):
        body.state = RESTING
        note_standing(game, unit)
    else:
        begin_run(game, unit, step)
    return False


@compiled
def _face_waypoint(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    if unit.course == wanted_course(unit, body):
        body.state = FOLLOWING
        return True
    turn(game, unit, next_step(game, unit))
    return False


@compiled
def _retry(game: Game, unit: Unit) -> bool:
    """There was no way at all. Try once more after a while, then give up."""
    body = body_of(unit)
    unit.fine_speed = 0
    body.delay -= 1
    if body.delay >= 0:
        return False
    if plan_route(game, unit, NOBODY):
        body.state = FOLLOWING
        return True
    give_up(game, unit, True)
    return False


@compiled
def _replan(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    state = body.state
    note_jam(unit, body)
    planned = plan_route(game, unit, ALL_MOVERS if state == AVOIDING_MOVERS else body.blocker)
    if state == AVOIDING_MOVERS and not planned:
        body.state = TURNING_BACK
        return False
    _follow_plan(game, unit, planned, FOLLOWING if state == REPLANNING else FACING)
    return planned and state != TURNING_BACK


@compiled
def _run_stage(game: Game, unit: Unit) -> bool:
    """Any stage but the usual one, which is following a route that still holds."""
    body = body_of(unit)
    if body.state == RESTING or at_goal(unit, body) or body.braking:
        body.state = RESTING
        return _rest(game, unit)
    if body.route_stale and body.state < REPLANNING:
        if body.state >= BLOCKED:
            body.state = TURNING_BACK
        else:
            body.blocker, body.state = NOBODY, REPLANNING
    state = body.state
    if state == DELAYED:
        body.delay -= 1
        body.state = FOLLOWING if body.delay < 0 else DELAYED
        return body.delay < 0
    if state == FACING:
        return _face_waypoint(game, unit)
    if state == RETRYING:
        return _retry(game, unit)
    if state == BLOCKED:
        respond_to_blocker(game, unit)
    elif state == WAITING:
        wait_for_room(game, unit)
    elif state == SLIDING:
        slide(game, unit)
    else:
        return _replan(game, unit)
    return False


@compiled
def note_standing(game: Game, unit: Unit) -> None:
    body = body_of(unit)
    set_standing(game.world, unit, at_goal(unit, body) | is_jammed(body))


@inlined
def move_on_ground(game: Game, unit: Unit) -> None:
    body, kind = body_of(unit), game.world.types[unit.type]
    pick_stride(unit, body, kind)
    going_on = True
    while going_on:
        if (body.state != FOLLOWING) | body.route_stale | body.braking | at_goal(unit, body):
            going_on = _run_stage(game, unit)
            note_standing(game, unit)
        else:
            going_on = _follow(game, unit)
