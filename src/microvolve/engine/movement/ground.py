"""Moving all ground units, one state at a time, so that the processor need not guess each unit's state.

A unit that passes to a state further down this file goes on in the same frame. One that passes to a state further up
waits for the next. The order is therefore part of the rules.
"""

from microvolve.compiler import inlined, not_inlined
from microvolve.engine.movement.crowds import is_jammed, keep_queueing, respond_to_blocker, slide, wait_for_room
from microvolve.engine.movement.cruising import cruise
from microvolve.engine.movement.states import change_move_state, in_move_state
from microvolve.engine.movement.steering import at_goal
from microvolve.engine.movement.walking import face_waypoint, follow, hesitate, replan, rest, retry
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MoveState, body_of
from microvolve.engine.view.sets import include_only_if
from microvolve.engine.view.world import Unit


@inlined
def note_standing(game: Game, unit: Unit) -> None:
    body = body_of(unit)
    include_only_if(game.state.standing, unit.id, at_goal(unit, body) | is_jammed(body))


@inlined
def _pass_on(game: Game, unit: Unit, present: MoveState, state: MoveState) -> None:
    """For the states in which a unit can start or stop being in the way of routes."""
    change_move_state(game, unit, present, state)
    note_standing(game, unit)


@not_inlined
def _cruise(game: Game) -> None:
    for unit in in_move_state(game, MoveState.CRUISING):
        state = cruise(game, unit)
        if state != MoveState.CRUISING:
            change_move_state(game, unit, MoveState.CRUISING, state)


@inlined
def _set_out(game: Game) -> None:
    for unit in in_move_state(game, MoveState.RETRYING):
        _pass_on(game, unit, MoveState.RETRYING, retry(game, unit))
    for unit in in_move_state(game, MoveState.RESTING):
        _pass_on(game, unit, MoveState.RESTING, rest(game, unit))
    for unit in in_move_state(game, MoveState.DELAYED):
        change_move_state(game, unit, MoveState.DELAYED, hesitate(game, unit))
    for unit in in_move_state(game, MoveState.FACING):
        change_move_state(game, unit, MoveState.FACING, face_waypoint(game, unit))
    for unit in in_move_state(game, MoveState.REPLANNING):
        _pass_on(game, unit, MoveState.REPLANNING, replan(game, unit))


@not_inlined
def _steer(game: Game) -> None:
    for unit in in_move_state(game, MoveState.FOLLOWING):
        state = follow(game, unit)
        change_move_state(game, unit, MoveState.FOLLOWING, state)
        if state == MoveState.RESTING:
            note_standing(game, unit)


@inlined
def _jostle(game: Game) -> None:
    for unit in in_move_state(game, MoveState.SLIDING):
        _pass_on(game, unit, MoveState.SLIDING, slide(game, unit))
    for unit in in_move_state(game, MoveState.QUEUEING):
        change_move_state(game, unit, MoveState.QUEUEING, keep_queueing(game, unit))
    for unit in in_move_state(game, MoveState.WAITING):
        _pass_on(game, unit, MoveState.WAITING, wait_for_room(game, unit))
    for unit in in_move_state(game, MoveState.BLOCKED):
        _pass_on(game, unit, MoveState.BLOCKED, respond_to_blocker(game, unit))


@inlined
def move_on_ground(game: Game) -> None:
    _cruise(game)
    _set_out(game)
    _steer(game)
    _jostle(game)
