"""Moving all ground units, one state at a time, so that the processor need not guess each unit's state.

A unit that passes to a state further down this file goes on in the same frame. One that passes to a state further up
waits for the next. The order is therefore part of the rules.
"""

from microvolve.compiler import apart, inlined
from microvolve.engine.crowds import is_jammed, keep_queueing, respond_to_blocker, slide, wait_for_room
from microvolve.engine.cruising import cruise
from microvolve.engine.index import set_member
from microvolve.engine.motion import face_waypoint, follow, hesitate, replan, rest, retry
from microvolve.engine.rosters import change_state, on_roster
from microvolve.engine.state import (
    BLOCKED,
    CRUISING,
    DELAYED,
    FACING,
    FOLLOWING,
    QUEUEING,
    REPLANNING,
    RESTING,
    RETRYING,
    SLIDING,
    WAITING,
    Game,
    body_of,
)
from microvolve.engine.steering import at_goal
from microvolve.engine.world import STANDING_UNITS, Unit


@inlined
def note_standing(game: Game, unit: Unit) -> None:
    body = body_of(unit)
    set_member(game.world, STANDING_UNITS, unit, at_goal(unit, body) | is_jammed(body))


@inlined
def _pass_on(game: Game, unit: Unit, present: int, state: int) -> None:
    """For the states in which a unit can start or stop being in the way of routes."""
    change_state(game, unit, present, state)
    note_standing(game, unit)


@apart
def _cruise(game: Game) -> None:
    for unit in on_roster(game, CRUISING):
        state = cruise(game, unit)
        if state != CRUISING:
            change_state(game, unit, CRUISING, state)


@inlined
def _set_out(game: Game) -> None:
    for unit in on_roster(game, RETRYING):
        _pass_on(game, unit, RETRYING, retry(game, unit))
    for unit in on_roster(game, RESTING):
        _pass_on(game, unit, RESTING, rest(game, unit))
    for unit in on_roster(game, DELAYED):
        change_state(game, unit, DELAYED, hesitate(game, unit))
    for unit in on_roster(game, FACING):
        change_state(game, unit, FACING, face_waypoint(game, unit))
    for unit in on_roster(game, REPLANNING):
        _pass_on(game, unit, REPLANNING, replan(game, unit))


@apart
def _steer(game: Game) -> None:
    for unit in on_roster(game, FOLLOWING):
        state = follow(game, unit)
        change_state(game, unit, FOLLOWING, state)
        if state == RESTING:
            note_standing(game, unit)


@inlined
def _jostle(game: Game) -> None:
    for unit in on_roster(game, SLIDING):
        _pass_on(game, unit, SLIDING, slide(game, unit))
    for unit in on_roster(game, QUEUEING):
        change_state(game, unit, QUEUEING, keep_queueing(game, unit))
    for unit in on_roster(game, WAITING):
        _pass_on(game, unit, WAITING, wait_for_room(game, unit))
    for unit in on_roster(game, BLOCKED):
        _pass_on(game, unit, BLOCKED, respond_to_blocker(game, unit))


@inlined
def move_on_ground(game: Game) -> None:
    _cruise(game)
    _set_out(game)
    _steer(game)
    _jostle(game)
