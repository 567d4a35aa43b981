"""Whether a squad that was sent to a goal has reached it."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import box_moved, length, widened
from microvolve.engine.lines import Line
from microvolve.engine.movement.obstacles import unit_under
from microvolve.engine.movement.steering import at_goal
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mission_of
from microvolve.engine.terrain.walls import wall_between
from microvolve.engine.view.nearby import members, near
from microvolve.engine.view.squad import FIGHT
from microvolve.engine.view.world import NOBODY, Unit

ARRIVAL_PX = 48
BESIDE_PX = 96  # a unit that finds no way circles the crowd at about this distance


@compiled
def _distance_left(unit: Unit) -> int:
    mission = mission_of(unit)
    return length(mission.goal_x - unit.x, mission.goal_y - unit.y)


@compiled
def _has_arrived(unit: Unit) -> bool:
    return _distance_left(unit) <= ARRIVAL_PX + mission_of(unit).shortfall


@compiled
def _is_beside_squad(game: Game, unit: Unit, x: int, y: int) -> bool:
    """Whether, at this point, the unit would be beside another of its squad that has arrived."""
    for mate in near(game.world, unit.side, widened(box_moved(unit, x, y), BESIDE_PX)):
        is_there = mission_of(mate).task != FIGHT and _has_arrived(mate)
        if is_there and not wall_between(game.terrain, game.world.types[unit.type], Line(x, y, mate.x, mate.y)):
            return True
    return False


@compiled
def _is_shut_out(game: Game, unit: Unit) -> bool:
    """Whether the unit has come up to its squad, and has found its place among them taken or out of reach."""
    body, mission = body_of(unit), mission_of(unit)
    taken = at_goal(unit, body) and unit_under(game, unit, mission.goal_x, mission.goal_y) != NOBODY
    if not (taken or body.stuck or body.failed_searches):
        return False
    return _is_beside_squad(game, unit, unit.x, unit.y) and _is_beside_squad(game, unit, mission.goal_x, mission.goal_y)


@compiled
def note_arrival(game: Game, side: int) -> None:
    all_there = True
    for unit in members(game.world, side):
        if mission_of(unit).task != FIGHT and not _has_arrived(unit):
            if _is_shut_out(game, unit):
                mission_of(unit).shortfall = _distance_left(unit)
            else:
                all_there = False
    if all_there:
        game.state.totals[side].arrival_frame = game.world.frame
