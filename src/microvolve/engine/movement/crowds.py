"""What a ground unit does on running into another. Nobody pushes: it waits, slides past or goes round.

The functions that serve a state return whether the next runs on the same frame.
"""

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.chance import draw
from microvolve.engine.geometry import (
    DOWN,
    EIGHTH_TURN,
    FULL_TURN,
    HALF_TURN,
    LEFT,
    QUARTER_TURN,
    RIGHT,
    UP,
    angle_between,
    bearing,
    box_at,
    box_moved,
    box_of,
    clamp,
    direction,
    inside,
    overlap,
    widened,
)
from microvolve.engine.model.unit_types import FINE, GLIDES
from microvolve.engine.movement.obstacles import exclusion_of, first_blocker, has_room, on_open_ground, unit_under
from microvolve.engine.movement.states import go_on, wait_for
from microvolve.engine.movement.steering import (
    Step,
    at_goal,
    gliding_speed,
    next_course,
    next_step,
    shift,
    start_legs,
    step_along,
    stop_dead,
    stop_legs,
    take_step,
    turn,
    wanted_course,
)
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, MoveState, body_of, mind_of
from microvolve.engine.view.sets import includes
from microvolve.engine.view.world import NOBODY, Unit

FEW_COLLISIONS = 2
PATIENT_COLLISIONS = 25
JAMMED_COLLISIONS = 30
FRESH_ROUTE_FRAMES = 7  # a unit that runs into another does not give up a route this young at once
OLD_ROUTE_FRAMES = 150  # nor does it go back to one this old after a slide
MAX_FUTILE_PLANS, STALL_PX = 48, 128
MAX_FAILED_SEARCHES = 12
SLIDE_ANGLE = 80
NO_SLIDE = -1


@compiled
def give_up(game: Game, unit: Unit, stuck: bool) -> bool:
    """Take where the unit stands for its goal."""
    body = body_of(unit)
    stop_dead(game, unit)
    body.stuck, body.player_ordered = stuck, False
    return wait_for(body, MoveState.ARRIVED)


@inlined
def stop_if_jammed(unit: Unit) -> None:
    """Stop the legs of a unit that keeps being blocked."""
    body = body_of(unit)
    if body.moving and body.collisions > FEW_COLLISIONS and not mind_of(unit).locked:
        stop_legs(unit)


@inlined
def forget_a_collision(body: Body) -> None:
    body.collisions = clamp(body.collisions - 1, 0, FEW_COLLISIONS)


@inlined
def is_hopeless(unit: Unit, body: Body) -> bool:
    """Count a plan. Units would otherwise get in each other's way, or circle a crowd, for ever."""
    if (body.futile_plans == 0) | (max(abs(unit.x - body.stall_x), abs(unit.y - body.stall_y)) > STALL_PX):
        body.futile_plans, body.stall_x, body.stall_y = 0, unit.x, unit.y
    body.futile_plans += 1
    return (body.futile_plans > MAX_FUTILE_PLANS) | (body.failed_searches > MAX_FAILED_SEARCHES)


@inlined
def can_take(game: Game, unit: Unit, step: Step) -> bool:
    return has_room(game, unit, step.fine_x // FINE, step.fine_y // FINE)


@compiled
def _side_towards(unit: Unit, other: Unit) -> int:
    if other.right < unit.left:
        return LEFT
    if other.left > unit.right:
        return RIGHT
    return UP if other.bottom < unit.top else DOWN


@compiled
def _slide_course(game: Game, unit: Unit, blocker: Unit) -> int:
    """Along the blocker's face towards a free corner, by preference the one nearer the waypoint."""
    body = body_of(unit)
    wanted = direction(body.waypoint_x - unit.x, body.waypoint_y - unit.y)
    course, side = next_course(unit, game.world.types[unit.type], wanted), _side_towards(unit, blocker)
    quarter = (wanted - side) % FULL_TURN // QUARTER_TURN
    if angle_between(course, wanted) >= SLIDE_ANGLE or quarter == 1 or quarter == 2:
        return NO_SLIDE
    box = exclusion_of(game, unit, blocker)
    preferred = side + QUARTER_TURN if quarter == 0 else side - QUARTER_TURN
    for course in (preferred % FULL_TURN, (preferred + HALF_TURN) % FULL_TURN):
        x = box.left if side == RIGHT or course == LEFT else box.right
        y = box.top if side == DOWN or course == UP else box.bottom
        if has_room(game, unit, x, y):
            return course
    return NO_SLIDE


@compiled
def _response_to_occupant(game: Game, unit: Unit, blocker: Unit, x: int, y: int) -> MoveState:
    """The blocker is on the spot that the unit is making for."""
    world, other = game.world, body_of(blocker)
    its_goal = box_at(world.types[blocker.type], other.goal_x, other.goal_y)
    if other.collisions >= JAMMED_COLLISIONS or overlap(its_goal, box_moved(unit, x, y)):
        return MoveState.REPLANNING
    its_way = (blocker.course + EIGHTH_TURN) // QUARTER_TURN * QUARTER_TURN
    return (
        MoveState.AVOIDING_MOVERS
        if angle_between(its_way, bearing(unit, blocker)) > QUARTER_TURN
        else MoveState.WAITING
    )


@compiled
def _response_to_passer(game: Game, unit: Unit, blocker: Unit) -> MoveState:
    """The blocker is merely in the way."""
    body, other = body_of(unit), body_of(blocker)
    if other.moving:
        if angle_between(blocker.course, _side_towards(unit, blocker)) <= QUARTER_TURN:
            return MoveState.WAITING
        if other.collisions <= FEW_COLLISIONS and not at_goal(blocker, other) and other.state != MoveState.WAITING:
            return MoveState.WAITING if other.state == MoveState.FOLLOWING else MoveState.AVOIDING_MOVERS
    body.slide_course = _slide_course(game, unit, blocker)
    return MoveState.TURNING_BACK if body.slide_course == NO_SLIDE else MoveState.SLIDING


@not_inlined
def respond_to_blocker(game: Game, unit: Unit) -> bool:
    world, body = game.world, body_of(unit)
    blocker = world.units[body.blocker]
    body.collisions += 1
    if not includes(game.scratch.solid, blocker.id):
        return wait_for(body, MoveState.FOLLOWING)
    if body.goal_unit != NOBODY and overlap(widened(box_of(unit), 1), box_of(world.units[body.goal_unit])):
        return give_up(game, unit, False)
    box = exclusion_of(game, unit, blocker)
    if inside(box, body.goal_x, body.goal_y):
        response = _response_to_occupant(game, unit, blocker, body.goal_x, body.goal_y)
        if response == MoveState.REPLANNING and body.goal_unit == NOBODY:
            return give_up(game, unit, True)
    elif inside(box, body.waypoint_x, body.waypoint_y):
        response = _response_to_occupant(game, unit, blocker, body.waypoint_x, body.waypoint_y)
    else:
        response = _response_to_passer(game, unit, blocker)
    plans = response != MoveState.WAITING and response != MoveState.SLIDING
    if plans and world.frame - body.route_frame < FRESH_ROUTE_FRAMES:
        stop_if_jammed(unit)
        return False
    if response == MoveState.TURNING_BACK:
        unit.fine_speed = 0
    elif response == MoveState.SLIDING and world.types[unit.type].movement == GLIDES:
        unit.fine_speed = max(body.blocked_speed // 2, min(body.blocked_speed, FINE))
    return wait_for(body, response)


@inlined
def wait_for_room(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    body.collisions += 1
    unit.fine_speed = body.blocked_speed
    step = next_step(game, unit)
    x, y = step.fine_x // FINE, step.fine_y // FINE
    if unit_under(game, unit, x, y) == NOBODY:
        if not on_open_ground(game, unit, x, y):
            return wait_for(body, MoveState.REPLANNING)
        take_step(game, unit, step)
        return wait_for(body, MoveState.FOLLOWING)
    stop_if_jammed(unit)
    unit.fine_speed = 0
    if unit.course != body.wanted:
        turn(game, unit, step.course)
    if body.collisions >= PATIENT_COLLISIONS:
        body.state = MoveState.AVOIDING_MOVERS if draw(game.state.chance, 0, 1) else MoveState.BACKING_OFF
    return False


@compiled
def back_off(unit: Unit) -> bool:
    """Stop, and plan again with no thought of the blocker."""
    body = body_of(unit)
    body.collisions += 1
    if at_goal(unit, body) or body.braking:
        return wait_for(body, MoveState.ARRIVED)
    unit.fine_speed, body.blocker = 0, NOBODY
    return go_on(body, MoveState.TURNING_BACK)


@not_inlined
def slide(game: Game, unit: Unit) -> bool:
    """Edge along the blocker's face, a pixel at a time, until a step towards the waypoint would clear it."""
    body, kind = body_of(unit), game.world.types[unit.type]
    body.collisions += 1
    body.turning, body.wanted = True, body.slide_course
    turn(game, unit, next_course(unit, kind, body.wanted))
    speed = gliding_speed(unit, body, kind, unit.course) if kind.movement == GLIDES else kind.fine_slide_speed
    unit.fine_speed, body.turning, ahead = speed, False, NOBODY
    blocker = body.blocker if includes(game.scratch.solid, body.blocker) else NOBODY
    for left in range(speed, 0, -FINE):
        if not body.moving:
            start_legs(game, unit)
            unit.fine_speed = speed
        step = step_along(body, body.slide_course, min(left, FINE) * body.moving)
        if not can_take(game, unit, step):
            return wait_for(body, MoveState.BACKING_OFF)
        shift(game, unit, step.fine_x, step.fine_y)
        body.wanted = wanted_course(unit, body)
        onward = step_along(body, next_course(unit, kind, body.wanted), speed)
        ahead = first_blocker(game, unit, onward.fine_x // FINE, onward.fine_y // FINE)
        if ahead != blocker:
            break
    if ahead == NOBODY:
        body.turning = True
        body.state = (
            MoveState.FOLLOWING if game.world.frame - body.route_frame < OLD_ROUTE_FRAMES else MoveState.TURNING_BACK
        )
    return False
