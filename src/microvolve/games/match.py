"""A match: one game with its two bots."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, Handle, inlined
from microvolve.controllers.bot import Bot, memory_of, restore_memory
from microvolve.engine.state.cloning import clone_state, restore_state
from microvolve.engine.state.game import Game


class Match(Handle):
    swapped: bool  # our player has the scenario's second side
    game: Game
    bots: Annotated[Array[Bot], 2]  # ours and then theirs, whichever sides they play


@inlined
def bot_for(match: Match, side: int) -> Bot:
    return match.bots[side ^ match.swapped]


@dataclass(frozen=True)
class SavedMatch:
    """A clone of a match, which any match of the same pairing can go on from."""

    swapped: bool
    state: NDArray[np.uint8]
    memories: list[list[Any]]

    @classmethod
    def of(cls, match: Match) -> "SavedMatch":
        return cls(bool(match.swapped), clone_state(match.game), [memory_of(bot) for bot in match.bots])

    def restore(self, match: Match) -> None:
        match.swapped = self.swapped
        restore_state(match.game, self.state)
        for bot, memory in zip(match.bots, self.memories, strict=True):
            restore_memory(bot, memory)
