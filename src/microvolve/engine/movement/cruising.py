"""Most steps are straight on with nothing in the way, and need no steering.

The game aims afresh on each frame, with a whole heading that falls now to one side of the line to the waypoint and now
to the other. A cruising unit keeps to the line itself. Its place is measured back from the waypoint, so it ends there.
"""

import numpy as np

from microvolve.compiler import inlined
from microvolve.engine.geometry import box_moved, contains
from microvolve.engine.model.unit_types import FINE, WALKS
from microvolve.engine.movement.obstacles import unit_under
from microvolve.engine.movement.steering import faces_waypoint, next_stride, roaming_area, shift
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MoveState, body_of, mind_of
from microvolve.engine.terrain.walls import touches_wall
from microvolve.engine.view.world import NOBODY, Unit

LAST_PIXEL = 3 * FINE // 2  # a unit this near may be on its waypoint already, which is for steering to find out
FINAL_APPROACH_FRAMES = 2


@inlined
def _plan_pace(game: Game, unit: Unit) -> None:
    """This is done a frame ahead, when the processor has nothing that must wait for the result."""
    body, kind = body_of(unit), game.world.types[unit.type]
    body.next_stride = next_stride(body, kind)
    body.next_speed = kind.fine_strides[body.next_stride]
    left = max(body.run_left - body.next_speed, 0)
    body.next_x = body.waypoint_x * FINE - int(body.run_x * left)
    body.next_y = body.waypoint_y * FINE - int(body.run_y * left)


@inlined
def _keeps_pace(game: Game, unit: Unit) -> bool:
    body, kind = body_of(unit), game.world.types[unit.type]
    if kind.movement == WALKS:
        return body.striding and (body.moving or not mind_of(unit).attacking)
    return body.moving and body.passing and unit.fine_speed == kind.fine_speed


@inlined
def begin_run(game: Game, unit: Unit) -> bool:
    """After a step: return whether the unit would now go on at this course and pace, and if so ready it to cruise."""
    body = body_of(unit)
    if not faces_waypoint(unit) or not _keeps_pace(game, unit):
        return False
    if not contains(roaming_area(game, unit), body.waypoint_x, body.waypoint_y):
        return False
    dx, dy = np.float32(body.waypoint_x * FINE - body.fine_x), np.float32(body.waypoint_y * FINE - body.fine_y)
    distance = max(np.sqrt(dx * dx + dy * dy), np.float32(1))
    body.run_left, body.run_x, body.run_y = int(distance), float(dx / distance), float(dy / distance)
    body.run_end = LAST_PIXEL if body.passing else FINAL_APPROACH_FRAMES * game.world.types[unit.type].fine_speed
    body.moving, body.collisions = True, 0
    _plan_pace(game, unit)
    return True


@inlined
def cruise(game: Game, unit: Unit) -> MoveState:
    body = body_of(unit)
    if body.run_left <= body.run_end:
        return MoveState.FOLLOWING
    x, y = body.next_x // FINE, body.next_y // FINE
    blocker = unit_under(game, unit, x, y)
    if blocker != NOBODY:
        body.blocker = blocker
        return MoveState.BLOCKED
    if touches_wall(game.terrain, box_moved(unit, x, y)):
        return MoveState.FOLLOWING
    body.stride, unit.fine_speed = body.next_stride, body.next_speed
    body.run_left -= body.next_speed
    shift(game, unit, body.next_x, body.next_y)
    _plan_pace(game, unit)
    return MoveState.CRUISING
