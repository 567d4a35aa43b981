"""Who has something to do in each stage of a frame, so that the others cost nothing.

A roster has a bit for each turn. Its units therefore come in the order that was drawn for the game.
"""

from collections.abc import Iterable

from microvolve.compiler import compiled, inlined, walk
from microvolve.engine.geometry import clamp
from microvolve.engine.index import word_and_bit, word_count
from microvolve.engine.search import Roll, next_in
from microvolve.engine.state import (
    ACTING,
    AGENDA,
    AGENDA_FRAMES,
    ROSTER_COUNT,
    STEERING,
    URGENT,
    Game,
    body_of,
    mind_of,
)
from microvolve.engine.world import Unit


@inlined
def _next_turn(game: Game, roll: Roll) -> tuple[int, Roll]:
    return next_in(game.world, game.rosters[:], roll)


@compiled
def _unit(game: Game, turn: int) -> Unit:
    return game.world.units[game.turns[turn]]


@compiled
def on_roster(game: Game, roster: int) -> Iterable[Unit]:
    """The unit in hand may leave the roster meanwhile."""
    return walk(_next_turn, _unit, game, Roll(0, game.rosters[roster, 0], roster))


@compiled
def enrol(game: Game, roster: int, unit: Unit) -> None:
    word, bit = word_and_bit(mind_of(unit).turn)
    game.rosters[roster, word] |= bit


@compiled
def keep_if(game: Game, roster: int, unit: Unit, wanted: bool) -> None:
    word, bit = word_and_bit(mind_of(unit).turn)
    game.rosters[roster, word] &= ~(0 if wanted else bit)


@compiled
def set_routine(game: Game, unit: Unit, routine: int) -> None:
    body = body_of(unit)
    keep_if(game, body.routine, unit, False)
    enrol(game, routine, unit)
    body.routine = routine


@compiled
def interrupt(game: Game, unit: Unit) -> None:
    """Have a unit that is cruising or queueing steer again."""
    set_routine(game, unit, min(body_of(unit).routine, STEERING))


@compiled
def book(game: Game, unit: Unit, frame: int) -> None:
    """Have the unit act on a later frame. If that is far off it acts sooner too, and must book again."""
    now = game.world.frame
    enrol(game, AGENDA + clamp(frame, now + 1, now + AGENDA_FRAMES) % AGENDA_FRAMES, unit)


@compiled
def call_actors(game: Game) -> None:
    """Fill the ACTING roster for this frame."""
    today, rosters = AGENDA + game.world.frame % AGENDA_FRAMES, game.rosters
    for word in range(word_count(game.world)):
        rosters[ACTING, word] = rosters[today, word] | rosters[URGENT, word]
        rosters[today, word] = rosters[URGENT, word] = 0


@compiled
def clear_rosters(game: Game) -> None:
    for roster in range(ROSTER_COUNT):
        for word in range(word_count(game.world)):
            game.rosters[roster, word] = 0
