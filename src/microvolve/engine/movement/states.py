"""Passing from one `MoveState` to the next, and which units the stage of movement visits."""

from microvolve.compiler import inlined
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, MoveState
from microvolve.engine.view.sets import exclude, include
from microvolve.engine.view.world import Unit


@inlined
def go_on(body: Body, state: MoveState) -> bool:
    """Pass to a state that runs on this same frame. A state's function returns what this does."""
    body.state = state
    return True


@inlined
def wait_for(body: Body, state: MoveState) -> bool:
    """Pass to a state that runs on the next frame."""
    body.state = state
    return False


@inlined
def wake(game: Game, unit: Unit) -> None:
    include(game.scratch.awake, game.turns[unit.id])


@inlined
def fall_asleep(game: Game, unit: Unit) -> None:
    """Leave out a unit that has nothing to do, until it is given a goal or something to face."""
    exclude(game.scratch.awake, game.turns[unit.id])
