"""Keeping an optimiser to the numbers that can act, so that it spends no games on the others."""

import numpy as np
from numpy.typing import NDArray

from microvolve.search.optimizers.contract import Optimizer
from microvolve.search.space import Floats


class Restricted(Optimizer):
    """`inner` searches the numbers that are `free`. The others keep the values of the start."""

    def __init__(self, inner: Optimizer, start: Floats, free: NDArray[np.bool_]) -> None:
        self._inner, self._start, self._free = inner, start, free
        self.games, self.turns, self.races = inner.games, inner.turns, inner.races
        self.score_shape = inner.score_shape

    @property
    def standing(self) -> tuple[Floats, Floats]:
        points, fitness = self._inner.standing
        return self._whole(points), fitness

    @property
    def finalists(self) -> Floats:
        return self._whole(self._inner.finalists)

    def _propose(self) -> Floats:
        points = self._whole(self._inner.ask())
        self.games, self.shares_games = self._inner.games, self._inner.shares_games
        return points

    def _learn(self, points: Floats, fitness: Floats) -> None:
        self._inner.tell(fitness)

    def _whole(self, parts: Floats) -> Floats:
        points = np.repeat(self._start[None], len(parts), axis=0)
        points[:, self._free] = parts
        return points
