"""How one unit turns, speeds up, brakes and steps towards its waypoint, with nothing in the way."""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import (
    EIGHTH_TURN,
    Box,
    along,
    angle_between,
    as_box,
    clamp,
    direction,
    length,
    nearest_in,
    turned,
)
from microvolve.engine.model.unit_types import FINE, GLIDES, WALKS, UnitType
from microvolve.engine.movement.states import has_route, is_obstructed, is_planning, set_move_state, wake_if
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, MoveState, body_of, mind_of
from microvolve.engine.view.spatial_index import relocate
from microvolve.engine.view.world import NOBODY, Unit

CREEP_SPEED = 192  # a glider that has arrived stops dead below this, in 256ths of a pixel
WIDE_TURN_PX = 32


class Step(NamedTuple):
    """Where one frame would take a unit."""

    fine_x: int
    fine_y: int
    fine_speed: int
    course: int
    wanted: int  # the direction that it is turning to


@compiled
def at_goal(unit: Unit, body: Body) -> bool:
    return (unit.x == body.goal_x) & (unit.y == body.goal_y)


@compiled
def roaming_area(game: Game, unit: Unit) -> Box:
    """Where the unit's centre may be, walls aside."""
    return as_box(game.world.types[unit.type].area)


@compiled
def halt_distance(kind: UnitType, fine_speed: int) -> int:
    """How far a unit slides when it stops, in 256ths of a pixel."""
    if kind.movement != GLIDES:
        return 0
    if fine_speed == kind.fine_speed:
        return kind.fine_halt_distance
    return fine_speed * fine_speed // kind.fine_acceleration // 2


@compiled
def turn_too_sharp(angle: int, turn_rate: int, fine_speed: int, distance: int) -> bool:
    """Whether something gliding must slow down if it is not to circle its waypoint."""
    if angle == 0 or distance >= WIDE_TURN_PX:
        return False
    return (2 * angle + turn_rate - 1) // turn_rate * fine_speed // FINE * 3 // 2 > distance


@compiled
def aim_at(body: Body, x: int, y: int) -> None:
    body.goal_x = body.waypoint_x = x
    body.goal_y = body.waypoint_y = y


@compiled
def face(game: Game, unit: Unit, x: int, y: int) -> None:
    body = body_of(unit)
    wake_if(game, unit, (x != body.face_x) | (y != body.face_y))
    body.face_x, body.face_y = x, y


@inlined
def _drop_route(game: Game, unit: Unit) -> None:
    """Have a ground unit plan afresh. Orders run after movement, so it does that on the next frame."""
    body = body_of(unit)
    state, obstructed = body.state, is_obstructed(body.state)
    planning = state if is_planning(state) else MoveState.TURNING_BACK if obstructed else MoveState.REPLANNING
    body.blocker = body.blocker if obstructed else NOBODY
    set_move_state(game, unit, MoveState.RESTING if (not has_route(state)) | at_goal(unit, body) else planning)


@compiled
def set_goal(game: Game, unit: Unit, x: int, y: int, goal_unit: int) -> None:
    """The goal that a unit has already changes nothing, except that a chaser plans afresh."""
    body = body_of(unit)
    moved = (x != body.goal_x) | (y != body.goal_y)
    if goal_unit == NOBODY and not moved:
        return
    if moved | (goal_unit != body.goal_unit):
        body.braking = body.stuck = False
    aim_at(body, *nearest_in(roaming_area(game, unit), x, y))
    body.goal_unit, body.goal_frame, body.futile_plans = goal_unit, game.world.frame, 0
    if not unit.flyer:
        _drop_route(game, unit)


@compiled
def stop(game: Game, unit: Unit) -> None:
    """Make the goal the nearest place at which the unit can halt."""
    body, kind = body_of(unit), game.world.types[unit.type]
    body.goal_frame = game.world.frame
    if body.braking:
        return
    body.passing = False
    body.goal_unit = NOBODY
    set_move_state(game, unit, MoveState.RESTING if has_route(body.state) else body.state)
    aim_at(body, unit.x, unit.y)
    if body.moving and kind.movement == GLIDES:
        dx, dy = along(unit.course, halt_distance(kind, unit.fine_speed))
        x, y = nearest_in(roaming_area(game, unit), (body.fine_x + dx) // FINE, (body.fine_y + dy) // FINE)
        aim_at(body, x, y)
        body.braking = not at_goal(unit, body)


@inlined
def wanted_course(unit: Unit, body: Body) -> int:
    dx, dy = body.waypoint_x - unit.x, body.waypoint_y - unit.y
    if dx | dy == 0:
        dx, dy = body.face_x - unit.x, body.face_y - unit.y
        if dx | dy == 0:
            return unit.heading
    return direction(dx, dy)


@inlined
def faces_waypoint(unit: Unit) -> bool:
    return (unit.course == body_of(unit).wanted) & (unit.heading == body_of(unit).wanted)


@inlined
def _gliding_speed(unit: Unit, body: Body, kind: UnitType, angle_left: int, fine_remaining: int) -> int:
    speed = unit.fine_speed
    if at_goal(unit, body) and speed < CREEP_SPEED:
        return 0
    arriving = not body.passing and halt_distance(kind, speed) >= fine_remaining
    if arriving or turn_too_sharp(angle_left, kind.turn_rate, speed, fine_remaining // FINE):
        return max(speed - kind.fine_acceleration, 0)
    return clamp(speed + kind.fine_acceleration, 0, kind.fine_speed)


@inlined
def next_step(game: Game, unit: Unit, wanted: int) -> Step:
    """`wanted` is the `wanted_course`, which a unit that has a route keeps in its body."""
    body, kind = body_of(unit), game.world.types[unit.type]
    remaining = length(body.waypoint_x * FINE - body.fine_x, body.waypoint_y * FINE - body.fine_y)
    if kind.movement == GLIDES:
        course = turned(unit.course, wanted, (kind.turn_rate + 1) // 2)
        speed = _gliding_speed(unit, body, kind, angle_between(course, wanted), remaining)
    else:
        course = turned(unit.course, wanted, kind.turn_rate)
        speed = unit.fine_speed if angle_between(unit.heading, wanted) < EIGHTH_TURN else 0
    if speed == 0 or at_goal(unit, body):
        return Step(body.fine_x, body.fine_y, speed, course, wanted)
    if speed >= remaining:
        return Step(body.waypoint_x * FINE, body.waypoint_y * FINE, speed, course, wanted)
    dx, dy = along(course, speed)
    return Step(body.fine_x + dx, body.fine_y + dy, speed, course, wanted)


@compiled
def turn(game: Game, unit: Unit, step: Step) -> None:
    """Take only the turn of a step."""
    unit.course = step.course
    unit.heading = turned(unit.heading, step.wanted, game.world.types[unit.type].turn_rate)


@inlined
def shift(game: Game, unit: Unit, fine_x: int, fine_y: int) -> None:
    body = body_of(unit)
    body.fine_x, body.fine_y = fine_x, fine_y
    relocate(game.world, unit, fine_x // FINE, fine_y // FINE)


@inlined
def sidestep(game: Game, unit: Unit, fine_x: int, fine_y: int) -> None:
    """A `shift` that is not towards the waypoint, whose direction therefore changes."""
    shift(game, unit, fine_x, fine_y)
    body_of(unit).wanted = wanted_course(unit, body_of(unit))


@compiled
def set_in_motion(game: Game, unit: Unit, course: int, fine_speed: int) -> None:
    """For a unit that joins the game while it is already moving."""
    body = body_of(unit)
    unit.course, unit.fine_speed = course, min(fine_speed, game.world.types[unit.type].fine_speed)
    body.moving = body.striding = True
    wake_if(game, unit, True)


@inlined
def _animate_legs(game: Game, unit: Unit, step: Step) -> None:
    """Start or stop the walking animation.

    An attack replaces that animation. A walker that fires without having stopped still counts as moving,
    so nothing starts its legs again until it stops or turns sharply: the game's frozen Dragoon.
    """
    body, mind, kind = body_of(unit), mind_of(unit), game.world.types[unit.type]
    walks = kind.movement == WALKS
    if at_goal(unit, body):
        body.moving = body.striding = False
        return
    if walks and angle_between(unit.heading, step.wanted) >= EIGHTH_TURN:
        body.moving = False
    if not body.moving:
        busy = mind.attacking and not mind.turreted
        body.moving = not (walks and busy)
        if not busy and not body.striding:
            body.striding, body.stride, mind.in_stance = True, 0, False


@inlined
def take_step(game: Game, unit: Unit, step: Step) -> None:
    _animate_legs(game, unit, step)
    unit.fine_speed = step.fine_speed
    turn(game, unit, step)
    if step.fine_speed or unit.flyer:  # which may drift
        shift(game, unit, step.fine_x, step.fine_y)


@compiled
def next_stride(body: Body, kind: UnitType) -> int:
    return body.stride + 1 if body.stride + 1 < kind.stride_count else 0


@compiled
def pick_stride(unit: Unit, body: Body, kind: UnitType) -> None:
    """Set a walker's speed for this frame from its animation."""
    body.stride = next_stride(body, kind)
    walking, gliding = kind.fine_strides[body.stride] * body.striding, unit.fine_speed
    unit.fine_speed = walking if kind.movement == WALKS else gliding
