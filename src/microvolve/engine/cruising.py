"""Most steps are straight on with nothing in the way, and need no steering.

The game aims afresh on each frame, with a whole heading that falls now to one side of the line to the waypoint and now
to the other. A cruising unit keeps to the line itself. Its steps round towards zero, so it never leaves the field.
"""

import numpy as np

from microvolve.compiler import apart, inlined
from microvolve.engine.crowds import forget_a_collision
from microvolve.engine.geometry import box_moved, contains
from microvolve.engine.obstacles import unit_under, wall_under
from microvolve.engine.rosters import on_roster, set_routine
from microvolve.engine.state import CRUISING, STEERING, Game, Pace, body_of, mind_of
from microvolve.engine.steering import Step, next_stride, roaming_area, shift
from microvolve.engine.world import FINE, NOBODY, WALKS, Unit


@inlined
def begin_run(game: Game, unit: Unit, step: Step) -> None:
    """After a step: cruise, if the unit would now go on at this course and pace."""
    body, kind = body_of(unit), game.world.types[unit.type]
    dx, dy = body.waypoint_x * FINE - body.fine_x, body.waypoint_y * FINE - body.fine_y
    aligned = (unit.course == step.wanted) & (unit.heading == step.wanted)
    walking = body.striding & (body.moving | (not mind_of(unit).attacking))
    gliding = body.moving & body.passing & (unit.fine_speed == kind.fine_speed)
    in_the_field = contains(roaming_area(game, unit), body.waypoint_x, body.waypoint_y)
    if aligned & in_the_field & (walking if kind.movement == WALKS else gliding):
        distance = np.sqrt(np.float32(max(dx * dx + dy * dy, 1)))
        body.clear_run, body.run_x, body.run_y = int(distance), np.float32(dx) / distance, np.float32(dy) / distance
        set_routine(game, unit, CRUISING)


@inlined
def _plan_pace(game: Game, unit: Unit, pace: Pace) -> bool:
    """Work out the next step of a straight run. Return False if the run is over."""
    body, kind = body_of(unit), game.world.types[unit.type]
    pace.unit, pace.stride = unit.id, next_stride(body, kind)
    pace.fine_speed = kind.fine_strides[pace.stride]
    dx, dy = int(body.run_x * pace.fine_speed), int(body.run_y * pace.fine_speed)
    pace.fine_x, pace.fine_y = body.fine_x + dx, body.fine_y + dy
    # Steering takes the last step, once the game's measure of length, up to 8% short, puts the waypoint in reach.
    return pace.fine_speed + pace.fine_speed // 8 < body.clear_run


@inlined
def _take_pace(game: Game, unit: Unit, pace: Pace) -> None:
    body = body_of(unit)
    body.stride, body.moving, unit.fine_speed = pace.stride, True, pace.fine_speed
    body.clear_run -= pace.fine_speed
    forget_a_collision(body)
    shift(game, unit, pace.fine_x, pace.fine_y)


@apart
def cruise(game: Game) -> None:
    """Units whose straight run has ended, or is blocked, join those that steer."""
    count = 0
    for unit in on_roster(game, CRUISING):
        if _plan_pace(game, unit, game.paces[count]):
            count += 1
        else:
            set_routine(game, unit, STEERING)
    for place in range(count):
        pace = game.paces[place]
        unit = game.world.units[pace.unit]
        x, y = pace.fine_x // FINE, pace.fine_y // FINE
        if unit_under(game, unit, x, y) == NOBODY and wall_under(game.terrain, box_moved(unit, x, y)) == NOBODY:
            _take_pace(game, unit, pace)
        else:
            set_routine(game, unit, STEERING)
