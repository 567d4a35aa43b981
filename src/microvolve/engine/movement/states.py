"""The kinds of `MoveState`, and the set of units in each, so that a stage visits only those with something to do."""

from collections.abc import Iterable

from microvolve.compiler import bits_of, compiled, inlined
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MoveState, body_of
from microvolve.engine.view.nearby import units_in
from microvolve.engine.view.sets import exclude, include, word_and_bit
from microvolve.engine.view.world import Unit, UnitSet

_WITHOUT_A_ROUTE = bits_of(MoveState.FLYING, MoveState.SLEEPING, MoveState.RESTING)
_UNDER_WAY = bits_of(MoveState.FOLLOWING, MoveState.CRUISING)
_WAITING_FOR_ROOM = bits_of(MoveState.WAITING, MoveState.QUEUEING)
_PLANNING = bits_of(MoveState.REPLANNING, MoveState.AVOIDING_MOVERS, MoveState.TURNING_BACK)
_OBSTRUCTED = bits_of(MoveState.BLOCKED, MoveState.SLIDING) | _WAITING_FOR_ROOM | _PLANNING


@inlined
def has_route(state: MoveState) -> bool:
    """Or is looking for one. A flyer needs none."""
    return _WITHOUT_A_ROUTE >> state & 1 == 0


@inlined
def is_under_way(state: MoveState) -> bool:
    return _UNDER_WAY >> state & 1 == 1


@inlined
def is_waiting_for_room(state: MoveState) -> bool:
    return _WAITING_FOR_ROOM >> state & 1 == 1


@inlined
def is_planning(state: MoveState) -> bool:
    return _PLANNING >> state & 1 == 1


@inlined
def is_obstructed(state: MoveState) -> bool:
    """It has run into something, and has not yet set out again."""
    return _OBSTRUCTED >> state & 1 == 1


@inlined
def _set_for(game: Game, state: MoveState) -> UnitSet:
    """The ways of planning share one, since they are served together."""
    return game.scratch.by_move_state[MoveState.REPLANNING if is_planning(state) else state]


@inlined
def in_move_state(game: Game, state: MoveState) -> Iterable[Unit]:
    return units_in(game.world, _set_for(game, state))


@inlined
def change_move_state(game: Game, unit: Unit, present: MoveState, state: MoveState) -> None:
    """`set_move_state`, for a caller that knows the present one."""
    exclude(_set_for(game, present), unit.id)
    include(_set_for(game, state), unit.id)
    body_of(unit).state = state


@inlined
def set_move_state(game: Game, unit: Unit, state: MoveState) -> None:
    change_move_state(game, unit, body_of(unit).state, state)


@compiled
def leave_move_state(game: Game, unit: Unit) -> None:
    """For a unit that will never move again."""
    exclude(_set_for(game, body_of(unit).state), unit.id)


@inlined
def wake_if(game: Game, unit: Unit, wanted: bool) -> None:
    """Have a sleeping unit rest instead. This is too frequent, and too hard to predict, for a branch."""
    body, (word, bit) = body_of(unit), word_and_bit(unit.id)
    wakes = wanted & (body.state == MoveState.SLEEPING)
    _set_for(game, MoveState.SLEEPING).words[word] &= ~(bit * wakes)
    _set_for(game, MoveState.RESTING).words[word] |= bit * wakes
    body.state = MoveState.RESTING if wakes else body.state
