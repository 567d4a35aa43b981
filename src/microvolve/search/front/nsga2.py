"""NSGA-II, from the `pymoo` library, and the choice of a front among scored points."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.search.optimizers.contract import Optimizer, best_first
from microvolve.search.space import Floats

GENERATIONS = 30  # a budget is spread over about this many
SMALLEST_POPULATION, LARGEST_POPULATION = 8, 40
FEWEST_GAMES = 4  # for each point: a parent keeps its scores, so one lucky game would keep a poor one for good
MUTATED = 2  # how many of a child's numbers change, on average
# pymoo's indices of spread. Its defaults make steps that are too small to show through the luck of a few games.
CROSSOVER_INDEX, MUTATION_INDEX = 5, 3


class NSGA2(Optimizer):
    """It is told fitness by [point, measure]. Its first generation is the start, and points that keep some of it."""

    shares_games = False  # parents are compared with children of later generations, so shared luck would not cancel

    def __init__(self, start: Floats, measures: int, seed: int, budget: int, pairings: int) -> None:
        from pymoo.algorithms.moo import nsga2
        from pymoo.core.problem import Problem
        from pymoo.operators.crossover.sbx import SBX
        from pymoo.operators.mutation.pm import PM

        generation_games = budget / GENERATIONS
        self.games = math.ceil(max(generation_games / LARGEST_POPULATION, FEWEST_GAMES) / pairings) * pairings
        self.turns, self.score_shape = self.games, (measures,)
        population = max(int(generation_games / self.games), SMALLEST_POPULATION)
        random = np.random.default_rng(seed)
        redrawn = random.random((population, len(start))) < np.linspace(0, 1, population)[:, None] ** 2
        self._algorithm = nsga2.NSGA2(
            population,
            sampling=np.where(redrawn, random.random(redrawn.shape), start),
            crossover=SBX(eta=CROSSOVER_INDEX),
            mutation=PM(eta=MUTATION_INDEX, prob=1.0, prob_var=min(MUTATED / len(start), 0.5)),
            eliminate_duplicates=False,
            seed=seed,
        ).setup(Problem(len(start), measures, xl=0.0, xu=1.0), termination=("n_gen", budget))
        self._children: Any = None

    @property
    def standing(self) -> tuple[Floats, Floats]:
        """With the first measure."""
        return self._algorithm.pop.get("X"), -self._algorithm.pop.get("F")[:, 0]

    @property
    def finalists(self) -> Floats:
        points, fitness = self.standing
        return points[best_first(fitness)]

    def _propose(self) -> Floats:
        self._children = self._algorithm.ask()
        return np.asarray(self._children.get("X"))

    def _learn(self, points: Floats, fitness: Floats) -> None:
        self._algorithm.tell(self._children.set("F", -fitness))


def unbeaten(scores: Floats, most: int) -> NDArray[np.intp]:
    """The rows that no other matches in every column and beats in one, best at the first column first.

    Of equal rows, the first is taken. If there are too many, those in the most crowded stretches are left out.
    """
    from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
    from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

    rows = np.sort(np.unique(scores, axis=0, return_index=True)[1])
    rows = rows[np.sort(NonDominatedSorting().do(-scores[rows], only_non_dominated_front=True))]
    while len(rows) > most:
        rows = np.delete(rows, calc_crowding_distance(scores[rows]).argmin())
    return rows[best_first(scores[rows, 0])]
