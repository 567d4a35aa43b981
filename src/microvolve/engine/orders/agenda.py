"""Which units act on which frame.

These sets have a bit for each turn, not each id, so that units act in an order that is drawn for each game.
Of any two, each comes first in half of all games. It is a few bit operations, because a look-up would delay every unit.
"""

from collections.abc import Iterable

from microvolve.compiler import compiled, inlined, walk
from microvolve.engine.chance import draw
from microvolve.engine.geometry import clamp
from microvolve.engine.state.game import AGENDA_FRAMES, Game
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import Cursor, first_word, next_member
from microvolve.engine.view.sets import include, word_and_bit, word_count
from microvolve.engine.view.world import WORD_BITS, Unit, UnitSet

ORDER_CYCLE_FRAMES = 9


@compiled
def draw_turns(game: Game) -> None:
    game.state.turn_mask, game.state.turns_backwards = (
        draw(game.state.chance, 0, WORD_BITS - 1),
        draw(game.state.chance, 0, 1) == 1,
    )


@inlined
def turn_of(game: Game, unit_id: int) -> int:
    """This is its own inverse."""
    word, _ = word_and_bit(unit_id)
    mirrored = word_count(game.world) - 1 - word if game.state.turns_backwards else word
    return (unit_id + (mirrored - word) * WORD_BITS) ^ game.state.turn_mask


@compiled
def summon(game: Game, unit: Unit) -> None:
    """Have the unit act at the next chance."""
    include(game.state.urgent, mind_of(unit).turn)


@compiled
def book(game: Game, unit: Unit, frame: int) -> None:
    """Have the unit act on a later frame. If that is far off it acts sooner too, and must book again."""
    now = game.world.frame
    include(game.state.agenda[clamp(frame, now + 1, now + AGENDA_FRAMES) % AGENDA_FRAMES], mind_of(unit).turn)


@inlined
def think_sooner_if_eager(game: Game, unit: Unit) -> None:
    if game.world.types[unit.type].eager:
        mind_of(unit).think_frame = min(mind_of(unit).think_frame, game.world.frame + unit.cooldown)


@compiled
def _unit(game: Game, turn: int) -> Unit:
    return game.world.units[turn_of(game, turn)]


@inlined
def _next_turn(game: Game, turns: UnitSet, cursor: Cursor) -> tuple[int, Cursor]:
    return next_member(game.world, turns, cursor)


@inlined
def call_actors(game: Game) -> Iterable[Unit]:
    """The units that are due on this frame, which uses up their bookings."""
    today, urgent = game.state.agenda[game.world.frame % AGENDA_FRAMES], game.state.urgent
    acting = game.scratch.acting
    for word in range(word_count(game.world)):
        acting.words[word] = today.words[word] | urgent.words[word]
        today.words[word] = urgent.words[word] = 0
    return walk(_next_turn, _unit, game, acting, first_word(acting))
