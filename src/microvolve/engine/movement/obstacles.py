"""What is in a ground unit's way: walls, other units, and those of them that its route must avoid."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.geometry import Box, box_moved, box_of, exclusion
from microvolve.engine.state.game import Game
from microvolve.engine.terrain.walls import fits
from microvolve.engine.view.nearby import first_other, others_overlapping
from microvolve.engine.view.sets import bit_in, word_count
from microvolve.engine.view.world import NOBODY, Unit

ALL_MOVERS = -2
SIDEWAYS_FIRST = 1 << 16  # more than any step


@compiled
def exclusion_of(game: Game, unit: Unit, other: Unit) -> Box:
    return exclusion(game.world.types[unit.type], box_of(other))


@inlined
def on_open_ground(game: Game, unit: Unit, x: int, y: int) -> bool:
    return fits(game.terrain, box_moved(unit, x, y))


@inlined
def unit_under(game: Game, unit: Unit, x: int, y: int) -> int:
    """A ground unit that this one would overlap at (x, y), or NOBODY."""
    return first_other(game.world, game.scratch.solid, box_moved(unit, x, y), unit.id)


@inlined
def first_blocker(game: Game, unit: Unit, x: int, y: int) -> int:
    """The unit that a step to (x, y) runs into, or NOBODY.

    Of several, it is the nearest to the left or right, or else the nearest above or below.
    """
    first, nearest = NOBODY, 2 * SIDEWAYS_FIRST
    for other in others_overlapping(game.world, game.scratch.solid, box_moved(unit, x, y), unit.id):
        across = max(other.left - unit.right, unit.left - other.right)
        distance = across if across > 0 else SIDEWAYS_FIRST + max(other.top - unit.bottom, unit.top - other.bottom)
        if distance < nearest:
            first, nearest = other.id, distance
    return first


@inlined
def has_room(game: Game, unit: Unit, x: int, y: int) -> bool:
    return on_open_ground(game, unit, x, y) and unit_under(game, unit, x, y) == NOBODY


@compiled
def choose_units_to_avoid(game: Game, unit: Unit, mover: int) -> None:
    """Choose the units that this one's route must avoid.

    Units on the move are expected to be gone, except for `mover`, which may be NOBODY or ALL_MOVERS.
    """
    for word in range(word_count(game.world)):
        movers = -1 if mover == ALL_MOVERS else bit_in(word, mover)
        others = game.scratch.solid.words[word] & ~bit_in(word, unit.id)
        game.scratch.avoided.words[word] = (game.scratch.standing.words[word] | movers) & others
