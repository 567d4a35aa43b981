"""Who has something to do in each stage of a frame, so that the others cost nothing. A roster has a bit for each id."""

from collections.abc import Iterable

from microvolve.compiler import compiled, inlined, walk
from microvolve.engine.index import word_and_bit, word_count
from microvolve.engine.search import Roll, next_in
from microvolve.engine.state import REPLANNING, RESTING, ROSTER_COUNT, SLEEPING, Game, body_of
from microvolve.engine.world import Unit


@inlined
def next_on_roster(game: Game, roll: Roll) -> tuple[int, Roll]:
    return next_in(game.world, game.rosters[:], roll)


@compiled
def _unit(game: Game, unit_id: int) -> Unit:
    return game.world.units[unit_id]


@compiled
def on_roster(game: Game, roster: int) -> Iterable[Unit]:
    """By rising id. The unit in hand may leave the roster meanwhile."""
    return walk(next_on_roster, _unit, game, Roll(0, game.rosters[roster, 0], roster))


@compiled
def enrol(game: Game, roster: int, unit: Unit) -> None:
    word, bit = word_and_bit(unit.id)
    game.rosters[roster, word] |= bit


@compiled
def keep_if(game: Game, roster: int, unit: Unit, wanted: bool) -> None:
    word, bit = word_and_bit(unit.id)
    game.rosters[roster, word] &= ~(0 if wanted else bit)


@inlined
def change_state(game: Game, unit: Unit, present: int, state: int) -> None:
    """`set_state`, for a caller that knows the present one."""
    keep_if(game, min(present, REPLANNING), unit, False)
    enrol(game, min(state, REPLANNING), unit)
    body_of(unit).state = state


@inlined
def set_state(game: Game, unit: Unit, state: int) -> None:
    change_state(game, unit, body_of(unit).state, state)


@inlined
def wake_if(game: Game, unit: Unit, wanted: bool) -> None:
    """Have a sleeping unit rest instead, with no branch. Nothing reads the roster of the sleeping."""
    body, (word, bit) = body_of(unit), word_and_bit(unit.id)
    wakes = wanted & (body.state == SLEEPING)
    game.rosters[RESTING, word] |= bit * wakes
    body.state += (RESTING - SLEEPING) * wakes


@compiled
def clear_rosters(game: Game) -> None:
    for roster in range(ROSTER_COUNT):
        for word in range(word_count(game.world)):
            game.rosters[roster, word] = 0
