"""One frame of a flyer's movement. Flyers never collide, but those that share a cell drift apart."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import (
    EIGHTH_TURN,
    FULL_TURN,
    HALF_TURN,
    QUARTER_TURN,
    Box,
    along,
    contains,
    direction,
    nearest_in,
)
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.steering import Step, aim_at, at_goal, next_step, roaming_area, take_step
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.world import AIR_UNITS, NOBODY, Unit

DRIFT_CELL_PX = 48
DRIFT_FRAMES = 8
DRIFT_SPEED = FINE // 2
CLOSE_ENOUGH_PX = 24


@compiled
def _flyers_in_cell(game: Game, unit: Unit) -> int:
    left, top = unit.x - unit.x % DRIFT_CELL_PX, unit.y - unit.y % DRIFT_CELL_PX
    cell, count = Box(left, top, left + DRIFT_CELL_PX - 1, top + DRIFT_CELL_PX - 1), 0
    for other in near(game.world, AIR_UNITS, cell):
        count += contains(cell, other.x, other.y) & (other.carrier == NOBODY)
    return count


@compiled
def _drift(game: Game, unit: Unit, crowd: int) -> tuple[int, int]:
    """A flyer under way drifts between 45 and 90 degrees off its line; one at rest, faster in a crowd."""
    body = body_of(unit)
    resting = at_goal(unit, body)
    if body.drift_frames == 0 and not resting:
        onward = direction(body.goal_x - unit.x, body.goal_y - unit.y)
        off = (body.drift_course - onward) % FULL_TURN
        body.drift_course = onward + off % EIGHTH_TURN + (EIGHTH_TURN if off < HALF_TURN else -QUARTER_TURN)
    body.drift_frames = (body.drift_frames + 1) % DRIFT_FRAMES
    return along(body.drift_course, DRIFT_SPEED * (crowd // 4 + 1) // 2 if resting else DRIFT_SPEED)


@compiled
def fly(game: Game, unit: Unit) -> None:
    body = body_of(unit)
    fine_x, fine_y, speed, course = next_step(game, unit)
    cell, locked = (unit.x // DRIFT_CELL_PX, unit.y // DRIFT_CELL_PX), mind_of(unit).locked
    crowd = 1 if locked or unit.carrier != NOBODY else _flyers_in_cell(game, unit)
    if crowd > 1:
        dx, dy = _drift(game, unit, crowd)
        fine_x, fine_y = fine_x + dx, fine_y + dy
    x, y = nearest_in(roaming_area(game, unit), fine_x // FINE, fine_y // FINE)
    take_step(game, unit, Step(x * FINE + fine_x % FINE, y * FINE + fine_y % FINE, speed, course))
    if cell != (x // DRIFT_CELL_PX, y // DRIFT_CELL_PX) or (crowd == 1 and not locked):
        body.drift_frames = 0
    if crowd > 1 and max(abs(body.goal_x - x), abs(body.goal_y - y)) < CLOSE_ENOUGH_PX:
        aim_at(body, x, y)
