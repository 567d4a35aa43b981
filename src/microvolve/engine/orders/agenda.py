"""The order in which units move and act, which is drawn for each game, and which of them act on which frame.

The sets here have a bit for each turn, not each id.
"""

from collections.abc import Iterable

from microvolve.compiler import compiled, inlined, lowest_bit, walk
from microvolve.engine.geometry import clamp
from microvolve.engine.state.game import AGENDA_FRAMES, Game
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import Cursor, first_word, next_member
from microvolve.engine.view.sets import exclude, include, word_count
from microvolve.engine.view.world import NOBODY, WORD_BITS, Unit, UnitSet

SCAN_FRAMES = 15  # between looks for an enemy, at the least


@compiled
def summon(game: Game, unit: Unit) -> None:
    """Have the unit act on its next turn, which may be on this frame."""
    include(game.state.urgent, game.turns[unit.id])


@compiled
def book(game: Game, unit: Unit, frame: int) -> None:
    """Have the unit act on a later frame. If that is far off it acts sooner too, and must book again."""
    now = game.world.frame
    include(game.state.agenda[clamp(frame, now + 1, now + AGENDA_FRAMES - 1) % AGENDA_FRAMES], game.turns[unit.id])


@inlined
def think_sooner_if_eager(game: Game, unit: Unit) -> None:
    if game.world.types[unit.type].eager:
        mind_of(unit).think_frame = min(mind_of(unit).think_frame, game.world.frame + unit.cooldown)


@compiled
def _unit(game: Game, turn: int) -> Unit:
    return game.world.units[game.shuffled[turn]]


@inlined
def _next_turn(game: Game, turns: UnitSet, cursor: Cursor) -> tuple[int, Cursor]:
    return next_member(game.world, turns, cursor)


@inlined
def in_turn(game: Game, turns: UnitSet) -> Iterable[Unit]:
    """The unit in hand may leave the set meanwhile."""
    return walk(_next_turn, _unit, game, turns, first_word(turns))


@inlined
def _next_actor(game: Game, today: UnitSet, first: int) -> tuple[int, int]:
    urgent = game.state.urgent
    for word in range(first // WORD_BITS, word_count(game.world)):
        passed = max(first - word * WORD_BITS, 0)
        due = (today.words[word] | urgent.words[word]) >> passed
        if due:
            turn = word * WORD_BITS + passed + lowest_bit(due)
            exclude(today, turn)
            exclude(urgent, turn)
            return turn, turn + 1
    return NOBODY, first


@inlined
def _actors_from(game: Game, first: int) -> Iterable[Unit]:
    return walk(_next_actor, _unit, game, game.state.agenda[game.world.frame % AGENDA_FRAMES], first)


@inlined
def call_actors(game: Game) -> Iterable[Unit]:
    """The units that are due on this frame, which uses up their bookings."""
    return _actors_from(game, 0)
