"""Whether a squad that was sent to a goal has reached it."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import box_of, length, widened
from microvolve.engine.lines import Line
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mission_of
from microvolve.engine.terrain.walls import wall_between
from microvolve.engine.view.nearby import members, near
from microvolve.engine.view.squad import FIGHT
from microvolve.engine.view.world import Unit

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
def _is_shut_out(game: Game, unit: Unit) -> bool:
    """Whether the unit has found no way to its place, and is beside a member of its squad that has arrived."""
    if body_of(unit).stuck or body_of(unit).failed_searches:
        for mate in near(game.world, unit.side, widened(box_of(unit), BESIDE_PX)):
            between = Line(unit.x, unit.y, mate.x, mate.y)
            is_there = mission_of(mate).task != FIGHT and _has_arrived(mate)
            if is_there and not wall_between(game.terrain, game.world.types[unit.type], between):
                return True
    return False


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
