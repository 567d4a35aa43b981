"""How one unit turns, speeds up, brakes and steps towards its waypoint, with nothing in the way."""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import (
    EIGHTH_TURN,
    Box,
    along,
    angle_between,
    as_box,
    direction,
    length,
    nearest_in,
    turned,
)
from microvolve.engine.model.unit_types import FINE, GLIDES, WALKS, UnitType
from microvolve.engine.movement.states import wake
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, body_of, mind_of
from microvolve.engine.view.sets import include_only_if
from microvolve.engine.view.spatial_index import relocate
from microvolve.engine.view.world import NOBODY, Unit

CREEP_SPEED = 192  # a glider that has arrived stops dead below this, in 256ths of a pixel
WIDE_TURN_PX = 32
NEVER = 1 << 40
LEAD_HALTS = 3
CHASE_FRAMES = 15  # for this long after a unit stops or takes a new goal, it does not follow its target


class Step(NamedTuple):
    """Where one frame would take a unit."""

    fine_x: int
    fine_y: int
    fine_speed: int
    course: int


@compiled
def at_goal(unit: Unit, body: Body) -> bool:
    return (unit.x == body.goal_x) & (unit.y == body.goal_y)


@inlined
def note_standing(game: Game, unit: Unit) -> None:
    include_only_if(game.scratch.standing, unit.id, at_goal(unit, body_of(unit)))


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
    body.face_x, body.face_y = x, y
    wake(game, unit)


@compiled
def set_goal(game: Game, unit: Unit, x: int, y: int, goal_unit: int) -> None:
    """Send the unit to a point, or to another unit that is there. The goal that it has already changes nothing."""
    body = body_of(unit)
    if x == body.goal_x and y == body.goal_y and (goal_unit == NOBODY or goal_unit == body.goal_unit):
        return
    body.route_stale, body.stuck, body.chase_frame = True, False, game.world.frame + CHASE_FRAMES
    x, y = nearest_in(roaming_area(game, unit), x, y)
    if x != body.goal_x or y != body.goal_y or goal_unit != NOBODY:
        aim_at(body, x, y)
        body.goal_unit, body.braking, body.turning = goal_unit, False, True
        body.futile_plans = body.failed_searches = 0
        wake(game, unit)


@compiled
def stop(game: Game, unit: Unit) -> None:
    """Make the goal the nearest place at which the unit can halt."""
    body, kind = body_of(unit), game.world.types[unit.type]
    body.chase_frame = game.world.frame + CHASE_FRAMES
    if body.braking:
        return
    body.passing, body.goal_unit = False, NOBODY
    aim_at(body, unit.x, unit.y)
    if body.moving and kind.movement == GLIDES:
        dx, dy = along(unit.course, halt_distance(kind, unit.fine_speed))
        x, y = nearest_in(roaming_area(game, unit), (body.fine_x + dx) // FINE, (body.fine_y + dy) // FINE)
        aim_at(body, x, y)
        body.braking = not at_goal(unit, body)


@compiled
def stop_dead(game: Game, unit: Unit) -> None:
    """For a unit that is stopped in the stage of movement, before the game has counted this frame off its timers."""
    body = body_of(unit)
    unit.fine_speed, body.braking = 0, False
    stop(game, unit)
    body.chase_frame -= 1


@compiled
def set_in_motion(game: Game, unit: Unit, course: int, fine_speed: int) -> None:
    """For a unit that joins the game while it is already moving."""
    body = body_of(unit)
    unit.course, unit.fine_speed = course, min(fine_speed, game.world.types[unit.type].fine_speed)
    body.moving = body.striding = True
    wake(game, unit)


@compiled
def point_ahead_of(game: Game, unit: Unit, other: Unit) -> tuple[int, int]:
    """Where a unit aims to catch one that is moving. Only a glider, which has to brake, aims ahead of it."""
    dx, dy = along(other.course, LEAD_HALTS * halt_distance(game.world.types[unit.type], unit.fine_speed))
    return other.x + dx // FINE, other.y + dy // FINE


@inlined
def wanted_course(unit: Unit, body: Body) -> int:
    """The direction of the waypoint, or from on top of that, of what the unit is to face."""
    dx, dy = body.waypoint_x - unit.x, body.waypoint_y - unit.y
    if dx | dy == 0:
        dx, dy = body.face_x - unit.x, body.face_y - unit.y
        if dx | dy == 0:
            return unit.heading
    return direction(dx, dy)


@inlined
def next_course(unit: Unit, kind: UnitType, wanted: int) -> int:
    """A glider's course turns half as fast as its heading."""
    return turned(unit.course, wanted, kind.turn_rate // 2 if kind.movement == GLIDES else kind.turn_rate)


@inlined
def _fine_remaining(body: Body) -> int:
    return length(body.waypoint_x * FINE - body.fine_x, body.waypoint_y * FINE - body.fine_y)


@inlined
def gliding_speed(unit: Unit, body: Body, kind: UnitType, course: int) -> int:
    speed = unit.fine_speed
    if at_goal(unit, body) and speed < CREEP_SPEED:
        return 0
    distance = length(body.waypoint_x - unit.x, body.waypoint_y - unit.y)
    arriving = not body.passing and halt_distance(kind, speed) >= _fine_remaining(body)
    if arriving or turn_too_sharp(angle_between(course, body.wanted), kind.turn_rate, speed, distance):
        return max(speed - kind.fine_acceleration, 0)
    return min(speed + kind.fine_acceleration, kind.fine_speed)


@inlined
def _is_pivoting(unit: Unit, body: Body) -> bool:
    """Whether a walker must stand and turn."""
    return body.moving and body.turning and angle_between(unit.heading, body.wanted) >= EIGHTH_TURN


@inlined
def _legs_busy(unit: Unit) -> bool:
    mind = mind_of(unit)
    return mind.attacking and not mind.turreted


@inlined
def step_along(body: Body, course: int, fine_speed: int) -> Step:
    """A step that would pass the waypoint ends on it, whatever its direction."""
    if fine_speed > 0 and fine_speed >= _fine_remaining(body):
        return Step(body.waypoint_x * FINE, body.waypoint_y * FINE, fine_speed, course)
    dx, dy = along(course, fine_speed)
    return Step(body.fine_x + dx, body.fine_y + dy, fine_speed, course)


@inlined
def next_step(game: Game, unit: Unit) -> Step:
    """Aim at the waypoint, and return the step that follows. Nothing but the aim changes until the step is taken."""
    body, kind = body_of(unit), game.world.types[unit.type]
    body.wanted = wanted_course(unit, body)
    course = next_course(unit, kind, body.wanted)
    if kind.movement == GLIDES:
        speed = gliding_speed(unit, body, kind, course)
        if at_goal(unit, body):
            return Step(body.fine_x, body.fine_y, speed, course)
    elif at_goal(unit, body) or _is_pivoting(unit, body) or (not body.moving and _legs_busy(unit)):
        return Step(body.fine_x, body.fine_y, 0, course)
    else:
        speed = unit.fine_speed
    return step_along(body, course, speed)


@inlined
def turn(game: Game, unit: Unit, course: int) -> None:
    """Once a moving unit faces its waypoint, its heading is left as it is until it has another."""
    body = body_of(unit)
    unit.course = course
    if body.turning or not body.moving:
        unit.heading = turned(unit.heading, body.wanted, game.world.types[unit.type].turn_rate)
        body.turning &= (course != body.wanted) | (unit.heading != body.wanted)


@inlined
def shift(game: Game, unit: Unit, fine_x: int, fine_y: int) -> None:
    body = body_of(unit)
    body.fine_x, body.fine_y = fine_x, fine_y
    relocate(game.world, unit, fine_x // FINE, fine_y // FINE)


@inlined
def stop_legs(unit: Unit) -> None:
    """The standing animation replaces whichever was running.

    If that was an attack, its shot is lost and it never ends. The unit can then neither fire nor walk until its
    next order.
    """
    body, mind = body_of(unit), mind_of(unit)
    body.moving = body.striding = False
    mind.in_stance &= mind.turreted
    if _legs_busy(unit):
        mind.animation_frame = NEVER


@compiled
def break_stride(game: Game, unit: Unit) -> None:
    """An attack replaces the walking animation, before that has set the next stride."""
    body = body_of(unit)
    if body.striding and game.world.types[unit.type].movement == WALKS:
        unit.fine_speed = body.unspent_speed
    body.striding = False


@inlined
def start_legs(game: Game, unit: Unit) -> None:
    """Begin to move, and to walk unless an attack is under way.

    A walker that fires without having stopped still counts as moving, so nothing starts its legs again until it
    stops or turns sharply. That is the game's frozen Dragoon.
    """
    body, mind = body_of(unit), mind_of(unit)
    kind, busy = game.world.types[unit.type], _legs_busy(unit)
    body.moving = not (busy and kind.movement == WALKS)
    if not (busy or body.striding):
        body.striding, body.stride = True, 0
        unit.fine_speed = kind.fine_strides[0] if kind.movement == WALKS else unit.fine_speed
        mind.in_stance &= mind.turreted


@inlined
def take_step(game: Game, unit: Unit, step: Step) -> None:
    body, walks = body_of(unit), game.world.types[unit.type].movement == WALKS
    arrived, last_speed = at_goal(unit, body), unit.fine_speed
    if not walks:
        unit.fine_speed = step.fine_speed
    elif arrived or body.moving or not _legs_busy(unit):  # a walker that its attack holds still keeps its stride
        unit.fine_speed = 0
    if arrived:
        body.braking &= last_speed >= CREEP_SPEED
        if body.moving and not _legs_busy(unit):
            stop_legs(unit)
        body.moving = False
    elif not body.moving or (walks and _is_pivoting(unit, body)):
        start_legs(game, unit)
    turn(game, unit, step.course)
    shift(game, unit, step.fine_x, step.fine_y)


@inlined
def pick_stride(game: Game, unit: Unit) -> None:
    """A walker's animation sets the length of its next step, whether or not it took the last."""
    body, kind = body_of(unit), game.world.types[unit.type]
    if body.striding and kind.movement == WALKS:
        body.stride = body.stride + 1 if body.stride + 1 < kind.stride_count else 0
        body.unspent_speed, unit.fine_speed = unit.fine_speed, kind.fine_strides[body.stride]
