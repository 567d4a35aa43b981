"""An evolution strategy that follows the gradient of fitness, for the many numbers of array parameters.

Each generation tries pairs of points on opposite sides of its mean, on the same games. The ranks of their scores
give an estimate of the gradient, and the mean climbs that with momentum. This is the method of Salimans and others,
"Evolution Strategies as a Scalable Alternative to Reinforcement Learning" (2017), with the step sizes of Adam. Its
work grows in step with the count of numbers, where that of a covariance matrix or a forest grows much faster.
"""

import math

import numpy as np

from microvolve.search.optimizers.contract import Optimizer
from microvolve.search.space import Floats

GENERATIONS = 200  # a budget is spread over this many; a larger one buys more pairs, and then more games for each
FEWEST_PAIRS, MOST_PAIRS = 8, 64
FEWEST_GAMES = 2  # one from each end

SPREAD = 0.08  # of each range, at first; with half this, a network often learns only to run away
LEAST_SPREAD_STEPS = 0.7  # or a number on a coarse grid would always be rounded back to where it was
LEARNING_RATE = 0.15  # times the spread
LAST_SPREAD, LAST_RATE = 0.5, 0.2  # shares of the first ones
MOMENTUM, SCALE_MEMORY = 0.8, 0.99  # Adam's two betas
PAST_MEANS = 6


def centred_ranks(fitness: Floats) -> Floats:
    """From -0.5 for the worst to 0.5 for the best. Equal scores share a rank, so that a tie moves nothing."""
    ordered = np.sort(fitness)
    ranks = (np.searchsorted(ordered, fitness, "left") + np.searchsorted(ordered, fitness, "right") - 1) / 2
    return ranks / (len(fitness) - 1) - 0.5


class ES(Optimizer):
    """`steps` is the step of each number's grid, as a share of its range."""

    def __init__(self, start: Floats, steps: Floats, seed: int, budget: int, pairings: int = 1) -> None:
        generation_games = budget / GENERATIONS
        self.games = max(math.ceil(generation_games / (2 * MOST_PAIRS)), FEWEST_GAMES, -(-pairings // GENERATIONS))
        self._pairs = max(int(generation_games / self.games / 2), FEWEST_PAIRS)
        self._generations = budget // (2 * self._pairs * self.games)
        self.turns = self._generations * self.games
        self._random, self._least_spread = np.random.default_rng(seed), LEAST_SPREAD_STEPS * steps
        self._means = [start]
        self._noise = np.empty((0, len(start)))
        self._velocity, self._scale = np.zeros(len(start)), 0.0
        self._standing = self._noise, np.empty(0)

    @property
    def standing(self) -> tuple[Floats, Floats]:
        return self._standing

    @property
    def finalists(self) -> Floats:
        """The latest mean, the average of the last few, and some from the second half of the search."""
        latest = len(self._means) - 1
        past = [self._means[place] for place in np.linspace(latest // 2, latest, PAST_MEANS, endpoint=False, dtype=int)]
        return np.array([self._means[-1], np.mean(self._means[-PAST_MEANS:], axis=0), *past[::-1]])

    def _fading(self, last: float) -> float:
        """A factor that falls from 1 to `last` over the search."""
        return 1 + (last - 1) * min((len(self._means) - 1) / max(self._generations, 1), 1)

    @property
    def _spread(self) -> Floats:
        return np.maximum(SPREAD * self._fading(LAST_SPREAD), self._least_spread)

    def _propose(self) -> Floats:
        self._noise = self._random.standard_normal((self._pairs, len(self._velocity)))
        offsets = self._noise * self._spread
        return np.clip(self._means[-1] + np.concatenate([offsets, -offsets]), 0, 1)  # type: ignore[no-any-return]

    def _learn(self, points: Floats, fitness: Floats) -> None:
        """All of the numbers share one scale, because the noise in the gradient is the same in each."""
        forward, backward = centred_ranks(fitness).reshape(2, -1)
        gradient, count = ((forward - backward)[:, None] * self._noise).mean(axis=0), len(self._means)
        self._velocity += (1 - MOMENTUM) * (gradient - self._velocity)
        self._scale += (1 - SCALE_MEMORY) * (float(np.mean(gradient**2)) - self._scale)
        scale = math.sqrt(self._scale / (1 - SCALE_MEMORY**count)) or 1.0
        step = LEARNING_RATE * self._fading(LAST_RATE) * self._spread * self._velocity / (1 - MOMENTUM**count) / scale
        self._means.append(np.clip(self._means[-1] + step, 0, 1))
        self._standing = points, fitness
