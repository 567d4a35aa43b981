"""Copying a game. A State holds no addresses, so its bytes are a clone, and all else is rebuilt from them."""

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import compiled, wipe
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import file_unit
from microvolve.engine.state.views import reopen_views
from microvolve.engine.view.sets import size_world
from microvolve.engine.view.spatial_index import rebuild_index


def clone_state(game: Game) -> NDArray[np.uint8]:
    return game.state_bytes.copy()


def restore_state(game: Game, clone: NDArray[np.uint8]) -> None:
    """Have a game go on from a clone of any game of the same model."""
    game.state_bytes[:] = clone
    rebuild(game)


@compiled
def clear_scratch(game: Game) -> None:
    """Size the world for the State, with nobody in any set."""
    world = game.world
    world.frame, world.changes, world.spell_count = game.state.frame, game.state.changes, game.state.spell_count
    size_world(world, game.state.unit_count)
    wipe(game.scratch)


@compiled
def rebuild(game: Game) -> None:
    clear_scratch(game)
    for unit in game.world.units[: game.world.unit_count]:
        file_unit(game, unit)
    rebuild_index(game.world)
    reopen_views(game)
