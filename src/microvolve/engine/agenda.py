"""Which units act on which frame.

These rosters have a bit for each turn, not each id, so that units act in an order that is drawn for each game.
Of any two, each comes first in half of all games. It is a few bit operations, because a look-up would delay every unit.
"""

from collections.abc import Iterable

from microvolve.compiler import compiled, inlined, walk
from microvolve.engine.chance import draw
from microvolve.engine.geometry import clamp
from microvolve.engine.index import word_and_bit, word_count
from microvolve.engine.rosters import next_on_roster
from microvolve.engine.search import Roll
from microvolve.engine.state import ACTING, AGENDA, AGENDA_FRAMES, URGENT, Game, mind_of
from microvolve.engine.world import WORD_BITS, Unit


@compiled
def draw_order(game: Game) -> None:
    game.turn_mask, game.turns_backwards = draw(game.chance, 0, WORD_BITS - 1), draw(game.chance, 0, 1) == 1


@inlined
def turn_of(game: Game, unit_id: int) -> int:
    """This is its own inverse."""
    word, _ = word_and_bit(unit_id)
    mirrored = word_count(game.world) - 1 - word if game.turns_backwards else word
    return (unit_id + (mirrored - word) * WORD_BITS) ^ game.turn_mask


@compiled
def _enter(game: Game, roster: int, unit: Unit) -> None:
    word, bit = word_and_bit(mind_of(unit).turn)
    game.rosters[roster, word] |= bit


@compiled
def summon(game: Game, unit: Unit) -> None:
    """Have the unit act at the next chance."""
    _enter(game, URGENT, unit)


@compiled
def book(game: Game, unit: Unit, frame: int) -> None:
    """Have the unit act on a later frame. If that is far off it acts sooner too, and must book again."""
    now = game.world.frame
    _enter(game, AGENDA + clamp(frame, now + 1, now + AGENDA_FRAMES) % AGENDA_FRAMES, unit)


@compiled
def _unit(game: Game, turn: int) -> Unit:
    return game.world.units[turn_of(game, turn)]


@inlined
def call_actors(game: Game) -> Iterable[Unit]:
    """The units that are due on this frame, which uses up their bookings."""
    today, rosters = AGENDA + game.world.frame % AGENDA_FRAMES, game.rosters
    for word in range(word_count(game.world)):
        rosters[ACTING, word] = rosters[today, word] | rosters[URGENT, word]
        rosters[today, word] = rosters[URGENT, word] = 0
    return walk(next_on_roster, _unit, game, Roll(0, rosters[ACTING, 0], ACTING))
