"""One frame of a ground unit's movement. Each public function serves one state, and returns the next."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.chance import draw
from microvolve.engine.crowds import (
    forget_a_collision,
    give_up,
    is_hopeless,
    mark_time,
    note_jam,
)
from microvolve.engine.cruising import begin_run
from microvolve.engine.geometry import angle_between, clamp, length
from microvolve.engine.lines import ALL_MOVERS
from microvolve.engine.obstacles import has_room, on_open_ground, unit_under
from microvolve.engine.routes import NEAR_GOAL_PX, extend_route, next_waypoint, plan_route
from microvolve.engine.state import (
    AVOIDING_MOVERS,
    BLOCKED,
    CRUISING,
    DELAYED,
    FACING,
    FOLLOWING,
    REPLANNING,
    RESTING,
    RETRYING,
    SLEEPING,
    TURNING_BACK,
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
    next_stride,
    pick_stride,
    shift,
    take_step,
    turn,
    wanted_course,
)
from microvolve.engine.world import FINE, GLIDES, NOBODY, WALKS, Unit

MAX_START_DELAY = 2
RETRY_FRAMES = 10
RETRY_COLLISIONS = 10  # what having no way counts as


@inlined
def _after_planning(game: Game, unit: Unit, planned: bool, state: int) -> int:
    body = body_of(unit)
    if planned:
        return RESTING if at_goal(unit, body) else state
    body.delay, body.collisions = RETRY_FRAMES, RETRY_COLLISIONS
    mark_time(game, unit)
    return RETRYING


@inlined
def rest(game: Game, unit: Unit) -> int:
    """Brake, turn on the spot, set out or fall asleep."""
    body, walks = body_of(unit), game.world.types[unit.type].movement == WALKS
    unit.fine_speed *= not walks
    if not (at_goal(unit, body) or body.braking):
        forget_a_collision(body)
        body.delay = draw(game.chance, 0, MAX_START_DELAY) if body.player_ordered and walks else 0
        body.player_ordered = False
        return _after_planning(game, unit, plan_route(game, unit, NOBODY), DELAYED)
    body.collisions, body.passing = 0, False
    body.waypoint_x, body.waypoint_y = body.goal_x, body.goal_y
    wanted = wanted_course(unit, body)
    if not (body.braking or body.moving) and unit.heading == wanted and unit.course == wanted:
        unit.fine_speed = 0
        return SLEEPING
    step = next_step(game, unit, wanted)
    if at_goal(unit, body):
        body.braking &= unit.fine_speed >= CREEP_SPEED
    elif not has_room(game, unit, step.fine_x // FINE, step.fine_y // FINE):
        aim_at(body, unit.x, unit.y)
        body.braking = False
        step = Step(body.fine_x, body.fine_y, 0, step.course, step.wanted)
    take_step(game, unit, step)
    return RESTING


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
def _scrape_wall(game: Game, unit: Unit, step: Step) -> int:
    """Turn, and once facing the waypoint edge towards it along whichever axis is free."""
    body = body_of(unit)
    body.collisions += 1
    turn(game, unit, step)
    if step.course != step.wanted:
        return FOLLOWING
    reach = max(step.fine_speed, FINE)
    dx = clamp(body.waypoint_x * FINE - body.fine_x, -reach, reach)
    dy = clamp(body.waypoint_y * FINE - body.fine_y, -reach, reach)
    for fine_x, fine_y in ((body.fine_x + dx, body.fine_y), (body.fine_x, body.fine_y + dy)):
        x, y = fine_x // FINE, fine_y // FINE
        if (x != unit.x or y != unit.y) and has_room(game, unit, x, y):
            shift(game, unit, fine_x, fine_y)
            body.wanted = wanted_course(unit, body)
            return FOLLOWING
    unit.fine_speed //= 2
    body.blocker = NOBODY
    return REPLANNING


@inlined
def follow(game: Game, unit: Unit) -> int:
    body = body_of(unit)
    pick_stride(unit, body, game.world.types[unit.type])
    if _reached_waypoint(game, unit, body) and not next_waypoint(game, unit):
        if is_hopeless(unit, body):
            return give_up(game, unit, True)
        state = _after_planning(game, unit, extend_route(game, unit, NOBODY), FOLLOWING)
        if state != FOLLOWING:
            return state
    step = next_step(game, unit, body.wanted)
    x, y = step.fine_x // FINE, step.fine_y // FINE
    if (x != unit.x) | (y != unit.y):
        blocker = unit_under(game, unit, x, y)
        if blocker != NOBODY:
            body.blocker, body.next_x, body.next_y, body.next_speed = blocker, step.fine_x, step.fine_y, step.fine_speed
            return BLOCKED
        if not on_open_ground(game, unit, x, y):
            return _scrape_wall(game, unit, step)
        forget_a_collision(body)
    take_step(game, unit, step)
    if at_goal(unit, body):
        return RESTING
    if begin_run(game, unit):
        return CRUISING
    if step.fine_speed:
        body.wanted = wanted_course(unit, body)
    return FOLLOWING


@inlined
def face_waypoint(game: Game, unit: Unit) -> int:
    if unit.course == body_of(unit).wanted:
        return FOLLOWING
    turn(game, unit, next_step(game, unit, body_of(unit).wanted))
    return FACING


@inlined
def hesitate(game: Game, unit: Unit) -> int:
    """Legs that are going go on meanwhile."""
    body = body_of(unit)
    body.delay -= 1
    if body.delay < 0:
        return FOLLOWING
    body.stride = next_stride(body, game.world.types[unit.type])
    return DELAYED


@compiled
def retry(game: Game, unit: Unit) -> int:
    """There was no way at all. Try once more after a while, then give up."""
    body = body_of(unit)
    unit.fine_speed = 0
    body.delay -= 1
    if body.delay >= 0:
        return RETRYING
    if not plan_route(game, unit, NOBODY):
        return give_up(game, unit, True)
    return RESTING if at_goal(unit, body) else FOLLOWING


@inlined
def replan(game: Game, unit: Unit) -> int:
    body = body_of(unit)
    state = body.state
    if is_hopeless(unit, body):
        return give_up(game, unit, True)
    note_jam(unit, body)
    planned = plan_route(game, unit, ALL_MOVERS if state == AVOIDING_MOVERS else body.blocker)
    if state == AVOIDING_MOVERS and not planned:
        return TURNING_BACK
    after = _after_planning(game, unit, planned, FOLLOWING if state == REPLANNING else FACING)
    turns_at_once = (state == AVOIDING_MOVERS) & (after == FACING)
    return face_waypoint(game, unit) if turns_at_once else after
