"""Most steps are straight on with nothing in the way, and need no steering."""

from microvolve.compiler import inlined
from microvolve.engine.crowds import forget_a_collision
from microvolve.engine.geometry import along, length
from microvolve.engine.obstacles import has_room
from microvolve.engine.state import Body, Game, Pace
from microvolve.engine.steering import Step, next_stride, shift
from microvolve.engine.world import FINE, WALKS, Unit, UnitType


@inlined
def straight_run(unit: Unit, body: Body, kind: UnitType, step: Step) -> int:
    """After a step: how far the unit would now go on at this course and pace, if it is on an axis or diagonal."""
    dx, dy = abs(body.waypoint_x - unit.x), abs(body.waypoint_y - unit.y)
    aligned = (unit.course == step.wanted) & (unit.heading == step.wanted) & ((min(dx, dy) == 0) | (abs(dx - dy) <= 1))
    steady = body.striding if kind.movement == WALKS else body.passing & (unit.fine_speed == kind.fine_speed)
    return (length(dx, dy) - 1) * FINE if aligned & steady & body.moving else 0


@inlined
def plan_pace(game: Game, unit_id: int, pace: Pace) -> bool:
    """Work out the next step of a straight run. Return False if the run is over, and the unit must steer."""
    unit, body = game.world.units[unit_id], game.bodies[unit_id]
    kind = game.world.types[unit.type]
    pace.unit, pace.stride = unit_id, next_stride(body, kind)
    walking, gliding = kind.fine_strides[pace.stride] * body.striding, unit.fine_speed
    pace.fine_speed = walking if kind.movement == WALKS else gliding
    dx, dy = along(unit.course, pace.fine_speed)
    pace.fine_x, pace.fine_y = body.fine_x + dx, body.fine_y + dy
    return (pace.fine_speed > 0) & (pace.fine_speed < body.clear_run)


@inlined
def take_pace(game: Game, pace: Pace) -> bool:
    """Return False, with nothing changed, if something is in the way."""
    unit, body = game.world.units[pace.unit], game.bodies[pace.unit]
    if not has_room(game, unit, pace.fine_x // FINE, pace.fine_y // FINE):
        return False
    body.stride, unit.fine_speed = pace.stride, pace.fine_speed
    body.clear_run -= pace.fine_speed
    forget_a_collision(body)
    shift(game, unit, pace.fine_x, pace.fine_y)
    return True
