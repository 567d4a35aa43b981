"""The evolution loop with NSGA-II in it, and the way from its last population to a front."""

from dataclasses import replace

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.files import json_text
from microvolve.games.flat_tables import FlatTable, csv_text, table_of
from microvolve.search.assessment.comparison import PooledResult, games_for_each, play
from microvolve.search.champion import Allowance, evolved_policy
from microvolve.search.evolution import Evolution
from microvolve.search.folder import POLICY_FILE
from microvolve.search.front.nsga2 import FEWEST_GAMES, NSGA2, SMALLEST_POPULATION, unbeaten
from microvolve.search.front.result import Front, TradeOff
from microvolve.search.optimizers.contract import Optimizer
from microvolve.search.optimizers.restricted import Restricted
from microvolve.search.space import Floats

FRONT_FILE = "front.csv"
MOST_MEMBERS = 10
CHOOSING = Allowance(0.01, 32, 1000)  # for each point of the last population
TEST = Allowance(0.04, 200, 2000)  # for each that is chosen, and the start


class FrontEvolution(Evolution):
    def front(self) -> Front:
        """Few games flatter the lucky, so the front is chosen on new games, and then measured on others again."""
        evaluator, settings = self._evaluator, self._settings
        finalists = np.concatenate([[evaluator.space.start], self.search()])
        games = games_for_each(evaluator.pairings, CHOOSING.of(settings.budget)) * len(evaluator.pairings)
        progress = self._stages.begin("choosing", games * len(finalists))
        scores = evaluator.scores(finalists, self._seeds.playoff, 0, games, progress).mean(axis=1)
        chosen = [evaluator.space.policy(finalists[row]) for row in unbeaten(scores, MOST_MEMBERS) if row]
        start, *tested = entrants = self._test([evaluator.start, *chosen])
        means = np.array([[score.value for score in each.scores.values()] for each in entrants])
        members = [
            replace(entrants[row], policy=evolved_policy(entrants[row].policy, evaluator, settings, self._played))
            for row in unbeaten(means, len(tested) + 1)
        ]
        out = self._folder.path if self._folder else None
        front = Front(members, start, self._played, self._progress(), self._notes, settings, out)
        if self._folder:
            for name, policy in [*zip(front.files, front.policies, strict=True), (POLICY_FILE, front.policy)]:
                self._folder.finish(name, json_text(policy.to_dict()))
            self._folder.finish(FRONT_FILE, csv_text(front.table))
        return front

    def _new_optimizer(self, start: Floats, budget: int) -> tuple[Optimizer, int]:
        evaluator, pairings = self._evaluator, len(self._evaluator.pairings)
        budget = max(budget, SMALLEST_POPULATION * -(-FEWEST_GAMES // pairings) * pairings)
        free = evaluator.space.can_act if evaluator.space.can_act.any() else ~evaluator.space.can_act
        optimizer = NSGA2(start[free], len(evaluator.fitnesses), self._seeds.optimizer, budget, pairings)
        return Restricted(optimizer, start, free), budget

    def _test(self, policies: list[Policy]) -> list[TradeOff]:
        evaluator, tested = self._evaluator, []
        games = games_for_each(evaluator.pairings, TEST.of(self._settings.budget))
        progress = self._stages.begin("testing", games * len(evaluator.pairings) * len(policies))
        for policy in policies:
            played = play(evaluator.runner, evaluator.seated(policy), policy, games, self._seeds.test, progress)
            scores = {
                each.name: PooledResult([result.scored_by(each) for result in played.results]).fitness
                for each in evaluator.fitnesses
            }
            tested.append(TradeOff(policy, scores, played.win_rate, played.results))
        return tested

    def _progress(self) -> FlatTable:
        """Of the points that each generation played."""
        rows, names = [], [each.name for each in self._evaluator.fitnesses]
        for generation in self._generations:
            row: dict[str, float] = {"games": generation.games}
            for name, scores in zip(names, np.reshape(generation.fitness, (-1, len(names))).T, strict=True):
                row |= {f"{name}_best": scores.max(), f"{name}_mean": scores.mean()}
            rows.append(row)
        return table_of(rows)
