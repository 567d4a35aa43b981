"""CMA-ES, from the `cmaes` library."""

import math
from typing import Any

import numpy as np

from microvolve.search.optimizers.contract import Optimizer, best_first
from microvolve.search.racing import CONTENDER_SHARE
from microvolve.search.space import Floats

GENERATIONS = 40  # a budget is spread over about this many; a larger one buys larger generations
FEWEST_GENERATIONS = 32  # if every one has all the close contenders that it may
SMALLEST_POPULATION, LARGEST_POPULATION = 8, 96
FEWEST_GAMES = 2
RACING_ALLOWANCE = 1.15  # a generation's games with its close contenders' second ones, over those without
FULL_COVARIANCE_DIMENSIONS = 100
# Luck keeps the library from narrowing its search in so few generations, so it is restarted, narrower each
# time, from where it had got to: the spread to use from each generation on.
SPREADS = {0: 0.25, 14: 0.13, 26: 0.07}
RIM = 0.1  # the search runs this far past each bound, so that the bounds themselves get tried
PAST_MEANS = 6
BEST_POINTS = 8


def _shares(points: Floats) -> Floats:
    """Reflect into the unit cube. The search itself is unbounded, which keeps its sampling unbiased."""
    return np.clip(np.abs((points + 1) % 2 - 1) * (1 + 2 * RIM) - RIM, 0, 1)


class CMA(Optimizer):
    """Starts at a known point, and sizes its generations to the budget of games."""

    races = True

    def __init__(self, start: Floats, seed: int, budget: int, pairings: int = 1) -> None:
        generation_games = budget / GENERATIONS
        self.games = max(math.ceil(generation_games / LARGEST_POPULATION), FEWEST_GAMES)
        self.games = max(self.games, math.ceil(pairings / FEWEST_GENERATIONS))
        self._population = max(round(generation_games / self.games / RACING_ALLOWANCE), SMALLEST_POPULATION)
        self.turns = int(budget / (self._population * self.games * (1 + 1 / CONTENDER_SHARE))) * self.games
        self._seed, self._dimensions = seed, len(start)
        self._means = [start]
        # The library needs two dimensions.
        self._strategy = self._restart(np.append((start + RIM) / (1 + 2 * RIM), [0.5] * (len(start) == 1)))
        self._samples = np.empty((0, len(start)))
        self._standing = np.empty((0, len(start))), np.empty(0)

    @property
    def standing(self) -> tuple[Floats, Floats]:
        return self._standing

    @property
    def finalists(self) -> Floats:
        """The mean is usually better than any sample."""
        points, fitness = self._standing
        recent = np.mean(self._means[-PAST_MEANS:], axis=0)
        past = np.linspace(len(self._means) - 1, 0, PAST_MEANS).round().astype(int)
        best = points[best_first(fitness)[:BEST_POINTS]]
        return np.concatenate([[recent], np.array(self._means)[past], best])

    def _restart(self, mean: Floats) -> Any:
        import cmaes

        generation = len(self._means) - 1
        strategy = cmaes.CMA if len(mean) <= FULL_COVARIANCE_DIMENSIONS else cmaes.SepCMA
        return strategy(
            mean, SPREADS[generation], seed=(self._seed + generation) % 2**32, population_size=self._population
        )

    def _propose(self) -> Floats:
        self._samples = np.array([self._strategy.ask() for _ in range(self._population)])
        return _shares(self._samples[:, : self._dimensions])

    def _learn(self, points: Floats, fitness: Floats) -> None:
        self._strategy.tell(list(zip(self._samples, -fitness, strict=True)))
        self._means.append(_shares(self._strategy.mean[: self._dimensions]))
        self._standing = points, fitness
        if len(self._means) - 1 in SPREADS:
            self._strategy = self._restart(self._strategy.mean)
