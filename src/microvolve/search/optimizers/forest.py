"""A genetic search that asks a random forest which children are worth a game.

One game says little about a point, but a forest fitted to every game so far pools the luck of similar points.
So each point needs few games, and the search can afford to look widely. It ends with a race among the best.
"""

import math
import random as global_random
from functools import cache
from typing import Any

import numpy as np

from microvolve.search.optimizers.contract import Optimizer, best_first
from microvolve.search.racing import Race
from microvolve.search.space import Floats

GENERATIONS = 30  # a budget is spread over this many; a larger one buys more points, and then more games for each
SMALLEST_POPULATION, LARGEST_POPULATION = 8, 96
SCOUTING_SHARE = 0.15  # of the generations, drawn at random
RACE_SHARE = 0.2  # of the budget

TREES, LEAF_POINTS, MOST_SPLITS_TRIED = 20, 2, 16
PARENTS = 80
CHILDREN_A_PLACE = 15
DARING = 3.5  # the trees' disagreement counts this much in a child's favour at first, and nothing by the end
REDRAWN = 2  # how many of a child's numbers are drawn afresh, on average
NUDGED_SHARE, NUDGE = 0.2, 0.12
RIM = 0.25  # draws reach this far past each bound: a bound often turns a rule off, or fully on
LUCK_ERRORS = 2  # the standard errors by which a generation may miss its forecast through luck alone

ROUNDS, ROUND_SURVIVORS, FEWEST_CONTENDERS = 3, 0.6, 4


@cache
def _forest_class() -> Any:
    """Importing scikit-learn imports rich, which draws from Python's global generator. That is undone here."""
    state = global_random.getstate()
    from sklearn.ensemble import ExtraTreesRegressor

    global_random.setstate(state)
    return ExtraTreesRegressor


class Forest(Optimizer):
    # Until the race. Similar points on one game share their luck, which the forest would take for agreeing opinions.
    shares_games = False

    def __init__(self, start: Floats, seed: int, budget: int, pairings: int = 1) -> None:
        self._round_games = int(budget * RACE_SHARE) // ROUNDS
        breeding_games = budget - ROUNDS * self._round_games
        self._generations = min(GENERATIONS, breeding_games // SMALLEST_POPULATION)
        self.games = math.ceil(max(breeding_games / LARGEST_POPULATION, pairings) / self._generations)
        self._generations = max(min(self._generations, breeding_games // SMALLEST_POPULATION // self.games), 1)
        self._population = breeding_games // self._generations // self.games
        self.turns = self._generations * self.games if self._population >= SMALLEST_POPULATION else 0
        self._start, self._random, self._told = start, np.random.default_rng(seed), 0
        self._points, self._scores = np.empty((0, len(start))), np.empty(0)
        self._standing = self._points, self._scores
        self._leaders = self._entrants = start[None]
        self._race = Race(1)
        self._trees: list[Any] = []
        self._forecast = 0.0  # the mean score of the points last asked

    @property
    def standing(self) -> tuple[Floats, Floats]:
        return self._standing

    @property
    def finalists(self) -> Floats:
        return self._leaders

    def _propose(self) -> Floats:
        if self._told >= self._generations:
            self.games, self.shares_games = max(self._round_games // len(self._leaders), 1), True
            return self._leaders
        return self._scouts() if self._told < SCOUTING_SHARE * self._generations else self._best_children()

    def _scouts(self) -> Floats:
        """Half are anywhere, and half keep most of the start."""
        random, count = self._random, self._population
        self._forecast = float(self._scores.mean()) if len(self._scores) else 0.0
        redrawn = np.where(np.arange(count) % 2, 1, random.uniform(0, 0.5, count))
        shape = count, len(self._start)
        return np.where(random.random(shape) < redrawn[:, None], self._anywhere(shape), self._start)

    def _anywhere(self, shape: tuple[int, int]) -> Floats:
        return np.clip(self._random.uniform(-RIM, 1 + RIM, shape), 0, 1)

    def _best_children(self) -> Floats:
        children = self._breed(self._population * CHILDREN_A_PLACE)
        opinions, daring = self._opinions(children), DARING * (1 - self._told / self._generations)
        chosen = best_first(opinions.mean(axis=0) + daring * opinions.std(axis=0))[: self._population]
        self._forecast = float(opinions[:, chosen].mean())
        return np.take(children, chosen, axis=0)

    def _breed(self, count: int) -> Floats:
        random, shape = self._random, (count, len(self._start))
        mothers, fathers = self._leaders[random.integers(len(self._leaders), size=(2, count))]
        children: Floats = np.where(random.random(shape) < 0.5, mothers, fathers)
        children += random.normal(0, NUDGE, shape) * (random.random(shape) < NUDGED_SHARE)
        redrawn = random.random(shape) < min(REDRAWN / shape[1], NUDGED_SHARE)
        return np.clip(np.where(redrawn, self._anywhere(shape), children), 0, 1)

    def _opinions(self, points: Floats) -> Floats:
        """By [tree, point]."""
        narrow = points.astype(np.float32)
        return np.array([tree.predict(narrow, check_input=False) for tree in self._trees])

    def _learn(self, points: Floats, fitness: Floats) -> None:
        self._standing, self._told = (points, fitness), self._told + 1
        if self._told > self._generations:
            self._drop_the_slowest(fitness)
            return
        self._scores = np.append(self._scores, fitness - self._change_of_level(fitness))
        self._points = np.concatenate([self._points, points])
        self._fit()
        if self._told == self._generations:
            self._line_up()

    def _change_of_level(self, fitness: Floats) -> float:
        """Generations can meet different scenarios or stronger rivals, which is no merit or fault of their points."""
        if not len(self._scores):
            return 0.0
        surprise, luck = fitness.mean() - self._forecast, LUCK_ERRORS * fitness.std() / math.sqrt(len(fitness))
        return float(surprise - np.clip(surprise, -luck, luck))

    def _fit(self) -> None:
        forest = _forest_class()(
            TREES,
            min_samples_leaf=LEAF_POINTS,
            max_features=min(math.ceil(len(self._start) / 2), MOST_SPLITS_TRIED),
            random_state=self._random.integers(2**32),
        )
        self._trees = forest.fit(self._points, self._scores).estimators_
        self._leaders = self._points[best_first(self._opinions(self._points).mean(axis=0))[:PARENTS]]

    def _line_up(self) -> None:
        """The middle of the leaders is often better than any of them."""
        middles = [self._leaders.mean(axis=0), np.median(self._leaders, axis=0)]
        self._leaders = self._entrants = np.concatenate([middles, self._leaders])[: self._round_games]
        self._race = Race(len(self._entrants))

    def _drop_the_slowest(self, fitness: Floats) -> None:
        self._race.record(fitness, self.games)
        self._race.keep_best(max(int(len(fitness) * ROUND_SURVIVORS), FEWEST_CONTENDERS))
        self._leaders = self._entrants[self._race.runners]
