"""CMA-ES, from the `cmaes` library."""

import math

import numpy as np

from microvolve.search.optimizer import Optimizer
from microvolve.search.space import Floats

GENERATIONS = 40  # a budget is spread over about this many at least; a larger one buys larger generations
SMALLEST_POPULATION, LARGEST_POPULATION = 8, 96
FEWEST_GAMES = 1
SPREAD = 0.2
RIM = 0.0
FULL_COVARIANCE_DIMENSIONS = 100
PAST_MEANS = 6
BEST_POINTS = 4


def _fold(points: Floats) -> Floats:
    """Reflect into the unit cube. The search itself is unbounded, which keeps its sampling unbiased."""
    return np.clip(np.abs((points + 1) % 2 - 1) * (1 + 2 * RIM) - RIM, 0, 1)


class CMA(Optimizer):
    """Starts at a known point, and sizes its generations to the budget of games."""

    races = True

    def __init__(self, start: Floats, seed: int, budget: int, *, pairings: int = 1) -> None:
        import cmaes

        generation_games = max(budget / GENERATIONS, SMALLEST_POPULATION)
        self.games = max(math.ceil(generation_games / LARGEST_POPULATION), min(pairings, 2), FEWEST_GAMES)
        population = max(round(generation_games / self.games), SMALLEST_POPULATION)
        self._dimensions = len(start)
        mean = np.append((start + RIM) / (1 + 2 * RIM), [0.5] * (len(start) == 1))  # the library needs two dimensions
        strategy = cmaes.CMA if len(start) <= FULL_COVARIANCE_DIMENSIONS else cmaes.SepCMA
        self._strategy = strategy(mean, SPREAD, seed=seed % 2**32, population_size=population)
        self._samples = np.empty((0, len(mean)))
        self._means = [start]
        self._standing = np.empty((0, len(start))), np.empty(0)

    @property
    def standing(self) -> tuple[Floats, Floats]:
        return self._standing

    @property
    def finalists(self) -> Floats:
        """The mean is usually better than any sample. The start is there so that a run never does harm."""
        points, fitness = self._standing
        recent = np.mean(self._means[-PAST_MEANS:], axis=0)
        past = np.linspace(len(self._means) - 1, 0, PAST_MEANS).round().astype(int)
        best = points[np.argsort(-fitness, kind="stable")[:BEST_POINTS]]
        return np.concatenate([[recent], np.array(self._means)[past], best])

    def _propose(self) -> Floats:
        self._samples = np.array([self._strategy.ask() for _ in range(self._strategy.population_size)])
        return _fold(self._samples[:, : self._dimensions])

    def _learn(self, points: Floats, fitness: Floats) -> None:
        self._strategy.tell(list(zip(self._samples, -fitness, strict=True)))
        self._means.append(_fold(self._strategy.mean[: self._dimensions]))
        self._standing = points, fitness
