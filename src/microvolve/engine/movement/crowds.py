"""What a ground unit does on running into another. Nobody pushes: it waits, slides past or goes round."""

from microvolve.compiler import compiled, inlined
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
    along,
    angle_between,
    bearing,
    box_at,
    box_moved,
    box_of,
    clamp,
    inside,
    overlap,
    turned,
    widened,
)
from microvolve.engine.model.unit_types import FINE, GLIDES
from microvolve.engine.movement.obstacles import exclusion_of, has_room
from microvolve.engine.movement.states import is_obstructed, is_planning, is_under_way, is_waiting_for_room
from microvolve.engine.movement.steering import (
    aim_at,
    at_goal,
    faces_waypoint,
    next_step,
    sidestep,
    take_step,
    turn,
    wanted_course,
)
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, MoveState, body_of, mind_of
from microvolve.engine.view.world import NOBODY, Unit

FEW_COLLISIONS = 2
PATIENCE_FRAMES = 25
JAMMED_COLLISIONS = 30
FRESH_ROUTE_FRAMES = 7  # a unit that runs into another does not give up a route this young at once
JAM_FRAMES = 6  # and this much older, for each earlier one that left the unit within JAM_PX
JAM_PX = 8
MAX_JAMS = 4
SLIDE_ANGLE = 80
MAX_SLIDES = 5  # to one waypoint; a unit could otherwise go up and down one face for ever
NO_SLIDE = -1


@compiled
def give_up(game: Game, unit: Unit, stuck: bool) -> MoveState:
    body = body_of(unit)
    aim_at(body, unit.x, unit.y)
    body.goal_unit, body.goal_frame = NOBODY, game.world.frame
    body.stuck, body.passing, body.player_ordered = stuck, False, False
    unit.fine_speed = 0
    return MoveState.RESTING


@compiled
def stop_legs(game: Game, unit: Unit) -> None:
    """Stop the legs of a unit that keeps being blocked."""
    body = body_of(unit)
    if body.collisions > FEW_COLLISIONS and not mind_of(unit).locked:
        body.moving = body.striding = False
        unit.fine_speed *= game.world.types[unit.type].movement == GLIDES


@compiled
def forget_a_collision(body: Body) -> None:
    body.collisions = clamp(body.collisions - 1, 0, FEW_COLLISIONS)


@compiled
def note_jam(unit: Unit, body: Body) -> None:
    """A chaser that plans again and again at one place, deep in a crowd, keeps each route for longer."""
    if body.goal_unit != NOBODY and abs(unit.x - body.jam_x) + abs(unit.y - body.jam_y) < JAM_PX:
        body.jams = min(body.jams + 1, MAX_JAMS)
    else:
        body.jams, body.jam_x, body.jam_y = 0, unit.x, unit.y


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
    wanted = body.wanted
    side = _side_towards(unit, blocker)
    quarter = (wanted - side) % FULL_TURN // QUARTER_TURN
    if angle_between(unit.course, wanted) >= SLIDE_ANGLE or quarter == 1 or quarter == 2:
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
    if other.collisions >= JAMMED_COLLISIONS or overlap(its_goal, box_at(world.types[unit.type], x, y)):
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
        if other.collisions <= FEW_COLLISIONS and not at_goal(blocker, other) and not is_waiting_for_room(other.state):
            return MoveState.WAITING if is_under_way(other.state) else MoveState.AVOIDING_MOVERS
    body.slide_course = _slide_course(game, unit, blocker) if body.slides < MAX_SLIDES else NO_SLIDE
    body.slides += body.slide_course != NO_SLIDE
    return MoveState.TURNING_BACK if body.slide_course == NO_SLIDE else MoveState.SLIDING


@inlined
def respond_to_blocker(game: Game, unit: Unit) -> MoveState:
    world, body = game.world, body_of(unit)
    blocker = world.units[body.blocker]
    body.collisions += 1
    if not (blocker.alive & blocker.solid):
        return MoveState.FOLLOWING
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
    if is_planning(response) and world.frame - body.route_frame < FRESH_ROUTE_FRAMES + body.jams * JAM_FRAMES:
        stop_legs(game, unit)
        response = MoveState.BLOCKED
    elif response == MoveState.TURNING_BACK:
        unit.fine_speed = 0
    elif response == MoveState.SLIDING and world.types[unit.type].movement == GLIDES:
        unit.fine_speed = max(body.next_speed // 2, min(body.next_speed, FINE))
    return MoveState.QUEUEING if (response == MoveState.WAITING) & faces_waypoint(unit) else response


@inlined
def _still_blocked(game: Game, unit: Unit) -> bool:
    body = body_of(unit)
    blocker = game.world.units[body.blocker]
    return (
        blocker.alive
        & blocker.solid
        & overlap(box_moved(unit, body.next_x // FINE, body.next_y // FINE), box_of(blocker))
    )


@inlined
def wait_for_room(game: Game, unit: Unit) -> MoveState:
    body = body_of(unit)
    body.collisions += 1
    unit.fine_speed = body.next_speed
    step = next_step(game, unit, body.wanted)
    body.next_x, body.next_y = step.fine_x, step.fine_y
    blocked = _still_blocked(game, unit)
    if not blocked and has_room(game, unit, step.fine_x // FINE, step.fine_y // FINE):
        take_step(game, unit, step)
        body.wanted = wanted_course(unit, body)
        return MoveState.FOLLOWING
    settled = faces_waypoint(unit)
    stop_legs(game, unit)
    unit.fine_speed = 0
    turn(game, unit, step)
    if body.collisions >= PATIENCE_FRAMES:
        return MoveState.TURNING_BACK if draw(game.state.chance, 0, 1) else MoveState.AVOIDING_MOVERS
    return MoveState.QUEUEING if blocked & settled else MoveState.WAITING


@inlined
def keep_queueing(game: Game, unit: Unit) -> MoveState:
    """Count the frames on which `wait_for_room` would change nothing else, and leave the others to it."""
    body = body_of(unit)
    legs_going = body.moving | body.striding
    marks_time = (body.collisions == FEW_COLLISIONS) | ((body.collisions > FEW_COLLISIONS) & legs_going)
    gives_up = body.collisions + 1 >= PATIENCE_FRAMES
    waits = _still_blocked(game, unit) & (not (marks_time | gives_up))
    body.collisions += waits
    unit.fine_speed = 0
    return MoveState.QUEUEING if waits else MoveState.WAITING


@compiled
def is_jammed(body: Body) -> bool:
    """A chaser that keeps being blocked will not be gone soon, so routes go round it."""
    return (body.goal_unit != NOBODY) & is_obstructed(body.state) & (body.collisions > FEW_COLLISIONS)


@compiled
def slide(game: Game, unit: Unit) -> MoveState:
    """Edge along the blocker's face until a step towards the waypoint would clear it."""
    body, kind = body_of(unit), game.world.types[unit.type]
    body.collisions += 1
    unit.heading = turned(unit.heading, body.slide_course, kind.turn_rate)
    if kind.movement == GLIDES:
        unit.fine_speed = min(unit.fine_speed + kind.fine_acceleration, kind.fine_speed)
    speed = unit.fine_speed if kind.movement == GLIDES else kind.fine_speed
    box = exclusion_of(game, unit, game.world.units[body.blocker])
    ahead_x, ahead_y = along(body.wanted, speed)
    fine_x, fine_y, cleared = body.fine_x, body.fine_y, False
    while speed > 0 and not cleared:
        dx, dy = along(body.slide_course, min(speed, FINE))
        fine_x, fine_y, speed = fine_x + dx, fine_y + dy, speed - FINE
        cleared = not inside(box, (fine_x + ahead_x) // FINE, (fine_y + ahead_y) // FINE)
    if not has_room(game, unit, fine_x // FINE, fine_y // FINE):
        unit.fine_speed = 0
        return MoveState.TURNING_BACK
    sidestep(game, unit, fine_x, fine_y)
    return MoveState.FOLLOWING if cleared or not game.world.units[body.blocker].alive else MoveState.SLIDING
