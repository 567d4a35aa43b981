"""The ECSL paper's genetic algorithm. Its "CHC" is only the survival of the best of parents and children."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from microvolve.controllers.definition import Parameter
from microvolve.controllers.genome import bit_widths, decode
from microvolve.search.optimizers.contract import Optimizer, best_first
from microvolve.search.space import Floats

Bits = NDArray[np.uint8]

CUTS = 3
SCALING = 1.2
PAPER_BUDGET = 3100  # games: the first generation and 30 more


def roulette_weights(fitness: Floats) -> Floats:
    """Linear scaling: the best is SCALING times as likely to breed as the average."""
    mean, best, worst = fitness.mean(), fitness.max(), fitness.min()
    if not worst < mean < best:
        return np.ones(len(fitness))
    weights = 1 + (SCALING - 1) * (fitness - mean) / (best - mean)
    return weights if weights.min() >= 0 else (fitness - worst) / (mean - worst)  # type: ignore[no-any-return]


class CHC(Optimizer):
    """The defaults are the paper's. It starts from random bits."""

    def __init__(
        self,
        parameters: Sequence[Parameter],
        seed: int,
        budget: int = PAPER_BUDGET,
        *,
        population: int = 20,
        crossover: float = 0.88,
        mutation: float = 0.01,
        games: int = 5,
    ) -> None:
        self.games, self.turns = games, budget // (population * games) * games
        self._widths, self._random = bit_widths(parameters), np.random.default_rng(seed)
        self._size, self._crossover, self._mutation = population, crossover, mutation
        self._parents = self._children = np.empty((0, sum(self._widths)), np.uint8)
        self._fitness = np.empty(0)

    @property
    def standing(self) -> tuple[Floats, Floats]:
        return self.finalists, self._fitness

    @property
    def finalists(self) -> Floats:
        return decode(self._parents, self._widths)

    def _propose(self) -> Floats:
        if len(self._parents):
            self._children = self._breed()
        else:
            self._children = self._random.integers(0, 2, (self._size, sum(self._widths)), np.uint8)
        return decode(self._children, self._widths)

    def _breed(self) -> Bits:
        weights, length = roulette_weights(self._fitness), sum(self._widths)
        couples = self._random.choice(self._size, ((self._size + 1) // 2, 2), p=weights / weights.sum())
        children = self._parents[couples]
        for couple in children:
            if self._random.random() < self._crossover:
                cuts = np.unique(self._random.integers(0, length, CUTS))
                exchanged = np.searchsorted(cuts, np.arange(length), side="right") % 2 == 1
                couple[:, exchanged] = couple[::-1, exchanged]
        brood = children.reshape(-1, length)[: self._size]
        return brood ^ (self._random.random(brood.shape) < self._mutation)

    def _learn(self, points: Floats, fitness: Floats) -> None:
        """Parents keep their old scores, and win ties."""
        everyone, scores = (
            np.concatenate([self._parents, self._children]),
            np.concatenate([self._fitness, fitness]),
        )
        survivors = best_first(scores)[: self._size]
        self._parents, self._fitness = everyone[survivors], scores[survivors]
