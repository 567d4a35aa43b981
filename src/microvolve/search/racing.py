"""A race: entrants play in rounds, and only those still in doubt play on."""

import numpy as np
from numpy.typing import NDArray

from microvolve.search.optimizers.contract import best_first
from microvolve.search.space import Floats

CONTENDER_SHARE = 4  # of a generation whose close places are raced, at most one point in this many plays again


class Race:
    """It keeps the scores. Its owner plays the games, which must be the same for all the runners of a round."""

    def __init__(self, entrants: int) -> None:
        self.fitness = np.zeros(entrants)  # each entrant's mean, on the scale of the first round's games
        self.runners: NDArray[np.intp] = np.arange(entrants)
        self._games = 0

    def record(self, fitness: Floats, games: int) -> None:
        """Take each runner's mean over a round. Its games may be easier or harder, so it counts only between them."""
        surprise = fitness - self.fitness[self.runners]
        if self._games:
            surprise -= surprise.mean()
        self._games += games
        self.fitness[self.runners] += surprise * (games / self._games)

    def keep_best(self, count: int) -> None:
        """The runners are left in order, best first."""
        self.runners = self.runners[best_first(self.fitness[self.runners])[:count]]

    def keep_near(self, level: float, doubt: float, most: int) -> None:
        """Keep the runners that may yet end on either side of a level, nearest first."""
        distance = np.abs(self.fitness[self.runners] - level)
        nearest = np.argsort(distance, kind="stable")[:most]
        self.runners = self.runners[nearest[distance[nearest] < doubt]]
